"""Report on a step whose formula has been read."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..equation import Vector
from ..method import Method
from ..order_conditions import order_of
from . import words
from .formula import Formula, differing, is_equal, tableau
from .known import Known, known_methods, named
from .problem import Problem, order_from
from .reading import formula_to_compare
from .report import Report

ITERATION = (
    "The code makes a fixed number of passes of an iteration, and does not solve the implicit equation. "
    "So it is an explicit method with {} stages, and it has a stability limit."
)
ROUNDED = (
    "Some coefficients are rounded decimals. This adds a small error, which matters when h is small. "
    "Write them as fractions, such as 1/3."
)
KNOWN_SLOPES = "The new state is {}. This formula uses only slopes of this step that are already known."


@dataclass(frozen=True)
class Pairing:
    """The code's formula next to a known one. They differ in this many places and terms."""

    known: Known
    got: Formula
    wanted: Formula
    places: float
    terms: int

    @property
    def distance(self) -> float:
        """The sum of the differences between the coefficients of the two results."""
        pairs = ((terms, self.wanted.results[part]) for part, terms in self.got.results.items())
        return sum(abs(got.get(key, 0) - wanted.get(key, 0)) for got, wanted in pairs for key in got | wanted)

    @property
    def starts_alike(self) -> bool:
        """Whether the first slope is taken at the right state."""
        pairs = zip(self.got.stages[:1], self.wanted.stages, strict=False)
        return all(is_equal(got[part], wanted[part]) for got, wanted in pairs for part in got if part != "t")

    @property
    def is_only_rounded(self) -> bool:
        """Whether the formulas differ, but only because the code has coefficients with few decimals, such as 0.3333."""
        if len(self.got.stages) != len(self.wanted.stages) or not self.terms:
            return False
        pairs = [
            *zip(self.got.stages, self.wanted.stages, strict=True),
            (self.got.results, self.wanted.results),
        ]
        return all(
            _is_rounded(got[part].get(key, 0), wanted[part].get(key, 0))
            for got, wanted in pairs
            for part in got
            for key in differing(got[part], wanted[part])
        )

    @property
    def only_lacks_last_slope(self) -> bool:
        """Whether the code is the known formula without its last slope. Half an Euler step is too little to tell that."""
        got, wanted, last = self.got, self.wanted, self.wanted.symbol(len(self.wanted.stages) - 1)
        if len(got.stages) + 1 != len(wanted.stages) or (len(got.stages) == 1 and got.letter == "k"):
            return False
        missing = [key for part in got.results for key in differing(got.results[part], wanted.results[part])]
        return self.terms == len(missing) > 0 and all(symbol == last for symbol, _ in missing)

    @property
    def only_times_differ(self) -> bool:
        return not words.differences(self.got.without_parts(["t"]), self.wanted.without_parts(["t"]))


def explicit_report(
    method: Method, formula: Formula, problem: Problem, meant: Sequence[Known], hint: Known | None
) -> Report | None:
    """Return the report on code that is not one of the `meant` methods. `hint` is the method that its name suggests.

    The result is None if the formula, which is that of the first step, does not show the mistake.
    """
    unused = [part for part, is_used in (("t", problem.is_timed), ("v", problem.is_damped)) if not is_used]
    formula = formula.without_parts(unused)
    simplest = formula.without_repeats().without_unused()
    coefficients = tableau(simplest)
    order = order_of(*coefficients) if coefficients else order_from(problem.errors(method))
    A, b, c = coefficients or (None, None, None)
    summary = f"This is an explicit method of order {order}."
    report = Report(order > 0 and not meant, summary, order=order, A=A, b=b, c=c, formulas=(simplest, None))
    report = replace(report, comparison=(problem, method, meant[0].method if meant else None))
    is_iteration = bool(coefficients and _is_iteration(*coefficients[:2]))
    pairings = list(_pairings(method, formula, meant or known_methods()))
    if not pairings:  # the intended method is implicit, or it uses earlier steps
        if meant[0].is_implicit and is_iteration:
            slip = ITERATION.format(len(simplest.stages))
        else:
            slip = KNOWN_SLOPES.format(words.written(next(iter(simplest.results.values()))))
        slips, cost = list(filter(None, [slip, meant[0].idea])), words.cost(order, meant[0].order)
        return replace(report, summary=f"This is not {meant[0].label}.", slips=slips, cost=cost)

    if rounded := next((pairing for pairing in pairings if pairing.is_only_rounded), None):
        right = named(rounded.known, meant)
        return replace(
            report,
            is_right=True,
            summary=right.summary,
            method=right.method,
            order=right.order,
            remarks=[ROUNDED],
        )

    # A variant takes its first slope at another point. Code that does not do that was not meant to be the variant.
    intended = [pairing for pairing in pairings if meant and pairing.known is meant[0]]
    if intended and intended[0].starts_alike:
        pairings = intended

    def rank(pairing: Pairing) -> tuple[float, ...]:
        is_hinted = pairing.known is (meant[0] if meant else hint) and pairing.places <= 2
        is_one_mistake = (
            (is_hinted and not meant) or pairing.only_times_differ or pairing.only_lacks_last_slope
        )
        places = min(pairing.places, 1) if is_one_mistake else pairing.places
        if meant and pairing.known is not meant[0] and places > 1:  # a variant must be close to be preferred
            places += 1
        is_general = not pairing.known.method.mechanical
        return places, not is_hinted, pairing.terms, -pairing.known.order, pairing.distance, is_general

    nearest = min(pairings, key=rank)
    known, places = nearest.known, rank(nearest)[0]
    if not places:
        return None
    # Code that converges may be a method that is not known here. Its name alone does not show a mistake.
    if report and not (order < known.order and places <= 1):
        return report
    slips = words.first_places(words.differences(nearest.got, nearest.wanted))
    if b is not None and is_iteration and b[-1] == 1 and not meant:
        slips.append(f"If you meant implicit Euler, the step is still wrong. {ITERATION.format(len(b))}")
    if places <= 2 and len(nearest.got.stages) == len(nearest.wanted.stages):
        summary = f"This is {known.label}, except that it has a mistake."
    else:
        summary = f"This is not {known.label}." if meant else f"The nearest known method is {known.label}."
    A, b, c = tableau(nearest.got) or (None, None, None)
    report = Report(
        False, summary, slips, words.cost(order, known.order, nearest.only_times_differ), order=order
    )
    formulas, comparison = (nearest.got, nearest.wanted), (problem, method, known.method)
    return replace(report, A=A, b=b, c=c, formulas=formulas, comparison=comparison)


def _is_rounded(got: float, wanted: float) -> bool:
    """Return whether `got` is a number that has no short decimal form, written with 3 to 8 decimals."""
    return abs(wanted - round(wanted, 8)) > 1e-12 and any(
        abs(got - round(got, places)) < 1e-12 and abs(got - wanted) < 10.0**-places for places in range(3, 9)
    )


def _is_iteration(A: Vector, b: Vector) -> bool:
    """Return whether the last stage is a guess of the new state, as in a fixed-point iteration."""
    return len(b) > 1 and b[-1] > 0 and A[-1].sum() == 1 and (len(b) == 2 or np.allclose(A[-1, -2], b[-1]))


def _pairings(method: Method, formula: Formula, knowns: Sequence[Known]) -> Iterator[Pairing]:
    """Yield each way to set the formula next to that of a known explicit method."""
    is_mechanical = formula.letter == "a"
    # A mechanical step is always given the present acceleration, whether it asks for that or not.
    as_written = formula.without_unused(among=1) if is_mechanical and len(formula.stages) > 1 else formula
    versions = [formula.without_repeats().without_unused(), as_written.without_repeats(), as_written]
    absent = [part for part in ("t", "v") if part not in formula.stages[0]]
    for known in knowns:
        if not (right := formula_to_compare(method, known, is_mechanical)):
            continue
        ignored = [*absent, "v"] if known.method.mechanical else absent
        wanted = right.without_parts(ignored)
        for got in (version.without_parts(ignored) for version in versions):
            pairs = [*zip(got.stages, wanted.stages, strict=False), (got.results, wanted.results)]
            terms = [sum(len(differing(mine[part], theirs[part])) for part in mine) for mine, theirs in pairs]
            if _repeats_last_stage(got, wanted):
                terms.pop()
            places = float(np.count_nonzero(terms)) + 1.5 * abs(len(got.stages) - len(wanted.stages))
            yield Pairing(known, got, wanted, places, sum(terms))


def _repeats_last_stage(got: Formula, wanted: Formula) -> bool:
    """Return whether the results are wrong only in a value that the last stage also uses.

    Velocity Verlet takes its second acceleration at the new position, so one wrong line shows in two places.
    """
    wrong = [part for part in got.results if differing(got.results[part], wanted.results[part])]
    return len(got.stages) == len(wanted.stages) and all(
        part in formula.stages[-1] and is_equal(formula.results[part], formula.stages[-1][part])
        for formula in (got, wanted)
        for part in wrong
    )
