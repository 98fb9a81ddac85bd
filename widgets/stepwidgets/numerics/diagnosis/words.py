"""The sentences that say how a student's formula differs from the intended one."""

import re
from collections.abc import Sequence

from ...wording import fraction
from .formula import Formula, Sum, differing, is_equal

ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
H_POWERS = {-1: "/h", 0: "", 1: "h", 2: "h²", 3: "h³"}
DIGITS = 6  # of a coefficient that is not a simple fraction
MOST_PLACES = 3  # that are described; a mistake in one line often shows in the later lines too
STAGE = {
    "t": "The {name} is taken at the time {got}, but it should be taken at {wanted}.",
    "y": "The {name} is taken at the state {got}, but it should be taken at {wanted}.",
    "x": "The {name} is taken at the position {got}, but it should be taken at {wanted}.",
    "v": "The {name} is taken with the velocity {got}, but it should be taken with {wanted}.",
}
RESULT = {
    "y": "The new state is {got}, but it should be {wanted}.",
    "x": "The new position is {got}, but it should be {wanted}.",
    "v": "The new velocity is {got}, but it should be {wanted}.",
}


def slope_name(symbol: str) -> str:
    """Return a name such as "third slope, k3," or "slope f[n]"."""
    thing = "acceleration" if symbol[0] == "a" else "slope"
    if not symbol[1:].isdigit() or int(symbol[1:]) > len(ORDINALS):
        return f"{thing} {symbol}"
    return f"{ORDINALS[int(symbol[1:]) - 1]} {thing}, {symbol},"


def written(terms: Sum) -> str:
    """Return a sum as a student would write it, such as y + h·k1/2."""
    text = ""
    for symbol, power in sorted(
        terms, key=lambda key: (key[0].startswith("J"), not key[0], key[0].startswith(("k", "a", "f")))
    ):
        coefficient = terms[symbol, power]
        top, _, bottom = fraction(abs(coefficient), DIGITS).partition("/")
        factors = [top if top != "1" else "", H_POWERS.get(max(power, 0), f"h^{power}"), symbol]
        term = (
            ("·".join(filter(None, factors)) or "1")
            + (f"/{bottom}" if bottom else "")
            + "/h" * max(-power, 0)
        )
        text += f" {'−' if coefficient < 0 else '+'} {term}"
    return text.removeprefix(" + ").replace(" − ", "−", text.startswith(" − ")) or "0"


def cause(got: Sum, wanted: Sum) -> str:
    """Return a sentence on the kind of difference between two sums, if one kind explains all of it."""
    keys = differing(got, wanted)
    extra = {key: got[key] - wanted.get(key, 0) for key in keys if key in got}
    lacking = {key: wanted[key] for key in keys if key not in got}
    names = ", ".join(dict.fromkeys(symbol for symbol, _ in keys if symbol))
    if len(lacking) == len(keys) == 1:
        return f"The term {written(lacking)} is missing."
    if all(abs(got.get(key, 0) + wanted.get(key, 0)) < 1e-9 for key in keys):
        return f"The sign of the term {written({key: wanted[key] for key in keys})} is wrong."
    for change, sentence in (
        (-1, "A factor h is missing from {}."),
        (1, "There is an extra factor h in the term with {}."),
    ):
        should_have = {(symbol, power + change): value for (symbol, power), value in lacking.items()}
        if names and lacking and extra.keys() == should_have.keys():
            is_only_cause = not differing(extra, should_have)
            return sentence.format(names) + ("" if is_only_cause else " Its coefficient is wrong too.")
    if len(lacking) == len(extra) == 1 and list(lacking.values()) == list(extra.values()):
        (used, _), (needed, _) = *extra, *lacking
        return f"The code uses {used} where it should use {needed}." if used and needed else ""
    return ""


def compared(template: str, got: Sum, wanted: Sum, **names: str) -> str:
    return (
        f"{template.format(got=written(got), wanted=written(wanted), **names)} {cause(got, wanted)}".strip()
    )


def differences(got: Formula, wanted: Formula) -> list[str]:
    """Return the sentences for each place where two formulas differ."""
    thing = "acceleration" if got.letter == "a" else "slope"
    found: list[str] = []
    if len(got.stages) != len(wanted.stages):
        found.append(
            f"The number of different {thing}s in one step is {len(got.stages)}, but it should be {len(wanted.stages)}."
        )
    if len(got.stages) + 1 == len(wanted.stages):
        point = written(wanted.stages[-1].get("y") or wanted.stages[-1]["x"])
        found[0] += f" The last {thing}, {got.symbol(len(got.stages))}, should be taken at {point}."
    pairs = list(zip(got.stages, wanted.stages, strict=False))
    wrong_times = [
        index
        for index, (mine, right) in enumerate(pairs)
        if "t" in mine and not is_equal(mine["t"], right["t"])
    ]
    is_one_time = len(wrong_times) > 1 and all(
        is_equal(stage["t"], got.stages[0]["t"]) for stage in got.stages
    )
    if is_one_time:
        times = ", ".join(written(stage["t"]) for stage in wanted.stages)
        found.append(
            f"Every {thing} is taken at the time {written(got.stages[0]['t'])}, but the times should be {times}."
        )
    for index, (mine, right) in enumerate(pairs):
        name = slope_name(got.symbol(index))
        wrong = [part for part in mine if not is_equal(mine[part], right[part])]
        parts = [part for part in wrong if part != "t" or not is_one_time]
        found += [compared(STAGE[part], mine[part], right[part], name=name) for part in parts]
    for part, terms in got.results.items():
        if not is_equal(terms, wanted.results[part]):
            sentences = compared(RESULT[part], terms, wanted.results[part]), weights(terms)
            found.append(" ".join(sentences).strip())
    return found


def weights(terms: Sum) -> str:
    """Return a sentence which says that the weights of the slopes do not sum to 1.

    Return "" if they do sum to 1, if there are no slopes, or if a slope is not multiplied by h exactly once.
    """
    slopes = {key: value for key, value in terms.items() if key[0].startswith("k")}
    total = sum(slopes.values())
    if not slopes or any(power != 1 for _, power in slopes) or abs(total - 1) < 1e-5:
        return ""
    return f"The weights of the slopes sum to {fraction(total, DIGITS)}, but they must sum to 1."


def cost(order: int, intended: int | None, only_in_time: bool = False) -> str:
    """Return a sentence on what the mistakes do to the order."""
    if order == 0 and only_in_time:
        return "So the code does not converge wherever f depends on t: no step size is small enough."
    if order == 0:
        return "So the code does not converge: no step size is small enough to give the exact solution."
    if intended is None or order >= intended:
        return f"The code has order {order}."
    if only_in_time:
        return f"This lowers the order from {intended} to {order} wherever f depends on t."
    return f"This lowers the order from {intended} to {order}."


def symbols(text: str) -> str:
    """Return a sentence that says what the symbols in a report's formulas stand for, or an empty text if it has none."""
    if re.search(r"\bk\d", text):
        return "In these formulas, h is the step size, k1 is the first slope that f returns in a step, and so on."
    if re.search(r"\ba\d", text):
        return "In these formulas, h is the step size, a1 is the first acceleration in a step, and so on."
    if "Δy" in text:
        return "In these formulas, h is the step size, J is the Jacobian, and Δy is the solution of the linear system."
    if "linear system" in text:
        return "In these formulas, h is the step size, I is the identity matrix, J is the Jacobian, and f is the slope."
    if "[n" in text:
        return "In these formulas, h is the step size, y[n] is the state after n steps, and f[n] is the slope at that state."
    return "In these formulas, h is the step size." if "h·" in text else ""


def first_places(sentences: Sequence[str]) -> list[str]:
    more = ["There are further differences in later lines, which may follow from these."]
    return [*sentences[:MOST_PLACES], *(more if len(sentences) > MOST_PLACES else [])]
