"""Putting each word's meaning in its place, or saying what to do about a word that has none."""

import difflib
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NoReturn

from .derivatives import is_letter
from .doubts import SWITCH
from .functions import FUNCTIONS
from .names import Scope, meaning, pieces
from .numerals import LOST_POWER, raised
from .source import Source, Token, added, swap


def resolved(source: Source, tokens: Sequence[Token], scope: Scope) -> list[Token]:
    """The tokens with each word replaced by its meaning."""
    done: list[Token] = []
    for i, token in enumerate(tokens):
        if token.kind != "name" or token.order:
            done.append(token)
            continue
        parts = meaning(token.text, scope)
        if parts is None:
            _refuse_unknown(source, tokens, i, scope)
        _refuse_double_meaning(source, token, scope)
        for part in pieces(token, parts):
            if part.text in scope:
                done.append(part)
            else:
                done.append(replace(part, kind="number" if part.text.isdecimal() else "function"))
    return done


def _refuse_double_meaning(source: Source, token: Token, scope: Scope) -> None:
    """Refuse Acos(t) where A is defined, since acos is also a function."""
    word = token.text
    if word not in scope and word.lower() in FUNCTIONS and word[0] in scope.names and word[1:] in FUNCTIONS:
        product, inverse = f"{word[0]} {word[1:]}", f"arc{word[1:]}"
        problem = f"{word} could be {product} or {inverse}. Write one of those."
        source.fail(token, problem, swap(token, product), swap(token, inverse))


def _missing_part(word: str, scope: Scope) -> str:
    """The k of kx, where x is known. Otherwise the whole word."""
    if not is_letter(word) and len(word) <= 8:
        for size in range(1, len(word)):
            for part, rest in ((word[:size], word[size:]), (word[-size:], word[:-size])):
                is_short = len(word) <= 3 or rest in FUNCTIONS or rest in scope.names
                if is_short and is_letter(part) and part not in scope and meaning(rest, scope):
                    return part
    return word


def _refuse_habit(source: Source, tokens: Sequence[Token], i: int, scope: Scope) -> None:
    """Steps, lost powers, impulses and the like, which have advice of their own."""
    token, word = tokens[i], tokens[i].text
    following = [then.text for then in tokens[i + 1 : i + 4]]
    called, of_the_clock = following[:1] == ["("], following == ["(", scope.clock, ")"]
    unknown = f"Unknown name {word[:40]!r}."
    if word in ("if", "else", "otherwise"):
        source.fail(token, SWITCH)
    if called and (word == "H" or (word in ("u", "U", "θ", "Θ") and not of_the_clock)):
        source.fail(token, f"{unknown} The unit step is called heaviside.", swap(token, "heaviside"))
    if of_the_clock and re.fullmatch("u_[0-9]+", word):
        step = f"heaviside({scope.clock} - {word[2:]})"
        source.fail(token, f"{unknown} A unit step is written {step}.", swap(token, step, tokens[i + 3]))
    if called and word.lower() in ("δ", "delta", "dirac", "diracdelta"):
        pulse = "exp(-100(t - 1)^2)*10/sqrt(pi)"
        source.fail(token, f"No step can resolve an impulse. Use a narrow pulse, such as {pulse}.")
    if re.fullmatch("Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec", word):
        source.fail(token, "A spreadsheet has turned this number into a date. Type the number again.")
    if word in ("acot", "arccot"):
        source.fail(token, f"Books define {word} in two ways. Write atan(1/y) or pi/2 - atan(y).")
    if re.fullmatch("log_?[0-9]+", word):
        source.fail(token, f"{unknown} For another base, write ln(y)/ln({word[3:].lstrip('_')}).")
    _refuse_lost_power(source, tokens, i, scope)
    splits = [(word[:size], word[size:]) for size in range(2, min(len(word), 10)) if word[:size] in FUNCTIONS]
    calls = [f"{name}({rest})" for name, rest in splits if meaning(rest.lstrip("0123456789") or "e", scope)]
    if calls:
        fixes = [] if called else [swap(token, call) for call in calls]
        source.fail(token, f"{unknown} Put a function's argument in brackets, and a power after ^.", *fixes)


def _refuse_lost_power(source: Source, tokens: Sequence[Token], i: int, scope: Scope) -> None:
    """Refuse y2, t2y and e2t, and offer the powers that they were before they were copied."""
    token, word = tokens[i], tokens[i].text
    following = [then.text for then in tokens[i + 1 : i + 3]]
    unknown = f"Unknown name {word[:40]!r}."
    if (
        i > 1 and tokens[i - 1].text == "-" and tokens[i - 2].text in ("e", "te") and word[-1].isdecimal()
    ):  # e−t2
        source.fail(token, f"{unknown} {LOST_POWER}", *raised(source, tokens[i - 2].end))
    if (power := re.fullmatch(r"(\D*)e[0-9]\w*", word)) and meaning(power[1] or "e", scope):  # te2t
        source.fail(token, f"{unknown} {LOST_POWER}", *raised(source, token.start + power.end(1) + 1))
    is_base = [
        meaning(base, scope) or (base == "x" and scope.unlabelled) for base in re.findall(r"\D+", word)
    ]
    if all(is_base) and re.fullmatch(r"\D+[1-9]/[2-9]", word + "".join(following[:2])) and len(following) > 1:
        base, top = word[:-1], word[-1]  # y3/2
        root = swap(token, f"{base}^({top}/{following[1]})", tokens[i + 2])
        source.fail(token, f"{unknown} {LOST_POWER}", root, swap(token, f"{base}^{top}"))
    is_call = re.search(r"(?:sin|cos|tan|log)[0-9]+\D", word)  # log2t
    if all(is_base) and not is_call and re.fullmatch(r"(?:\D+[2-9])+\D*", word):
        powers = re.sub("([2-9])", r"^\1 ", word).strip()
        source.fail(token, f"{unknown} {LOST_POWER} A power is written {powers}.", swap(token, powers))


def _refuse_unknown(source: Source, tokens: Sequence[Token], i: int, scope: Scope) -> NoReturn:
    _refuse_habit(source, tokens, i, scope)
    token, word = tokens[i], tokens[i].text
    following = [then.text for then in tokens[i + 1 : i + 4]]
    called, of_the_clock = following[:1] == ["("], following == ["(", scope.clock, ")"]
    unknown = f"Unknown name {word[:40]!r}."
    if near := _near_name(word, scope, called):
        source.fail(token, f"{unknown} Did you mean {near!r}?", swap(token, near))
    name = _missing_part(word, scope)
    if name != word:
        unknown = f"Unknown name {name!r} in {word!r}."
    if source.name == "y0":
        source.fail(token, f"{unknown} Give numbers, as in 1, 0, or name them, as in x(0) = 1, v(0) = 0.")
    if source.name != "text":
        source.fail(token, f"{unknown} Give numbers, such as 0.5, 1/3 or sqrt(2).")
    if name == "x" and scope.unlabelled:
        derivative = scope.unlabelled
        power = f"^{derivative.order}" if derivative.order > 1 else ""
        leibniz = f"d{power}{derivative.text}/dx{power}"
        glued = source.text[: derivative.start][-1:].isalnum()
        source.fail(
            token,
            f"{unknown} If x is the independent variable, write {leibniz} in place of {derivative.symbol}. "
            "Otherwise give x a line of its own.",
            swap(derivative, f" {leibniz}" if glued else leibniz),
        )
    if name == "t" and scope.clock:
        source.fail(
            token,
            f"{unknown} The independent variable here is {scope.clock}.",
            swap(token, word.replace("t", scope.clock)),
        )
    defines = f"{name[:40]} = 2"
    if of_the_clock:
        defines = f"{name[:40]}({scope.clock}) = sin({scope.clock})"
    elif called and len(name) > 2 and not is_letter(name):
        functions = "sin, cos, tan, exp, ln, sqrt, abs, sign, heaviside, min and max"
        source.fail(token, f"{unknown} The functions include {functions}.")
    names = ", ".join([*scope.names[:12], "pi", "e"])
    source.fail(
        token,
        f"{unknown} The names here are {names}. A line such as {defines} defines another.",
        added(source, defines),
    )


def _near_name(word: str, scope: Scope, called: bool) -> str:
    """A known word of which this looks like a slip."""
    if is_letter(word) or len(word) < 3:
        return next((name for name in [*scope.orders, scope.clock] if name.lower() == word.lower()), "")
    choices = [*scope.names, *(FUNCTIONS if called else [])]
    near = difflib.get_close_matches(word[:80], [name for name in choices if len(name) > 2], n=1, cutoff=0.7)
    return near[0] if near else ""
