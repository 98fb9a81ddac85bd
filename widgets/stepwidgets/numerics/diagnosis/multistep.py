"""Report on code whose multistep or implicit formula has been fitted."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..method import Method
from ..multistep import Multistep
from . import words
from .departure import departure
from .formula import differing
from .known import Known, known_methods
from .problem import Problem, order_from, true_states
from .recurrence import Recurrence, index_of, recurrence_for
from .report import Report

NEW_STATE = "The new state y[n+1] is {got}, but it should be {wanted}."
POOR_START = (
    "The formula is right, but its starting values are not accurate enough. "
    "Compute them with a method of order {needed} or higher."
)
NOT_ZERO_STABLE = "The formula is not zero-stable: it has a parasitic root that grows faster as h shrinks."


def multistep_report(
    method: Method, found: Recurrence, problem: Problem, meant: Sequence[Known], can_restart: bool
) -> Report | None:
    """Return the report on a fitted formula. If the code `can_restart`, its starting values are checked too.

    The result is None if the fit does not show where the code differs from the intended method.
    """
    own = _as_multistep(found)
    order = own.order if own and own.zero_stable else 0
    if order and found.shifts:
        order = order_from(problem.errors(method))
    candidates = [(known, right) for known in meant or known_methods() if (right := recurrence_for(known))]
    if not candidates:
        return None
    known, right = min(candidates, key=lambda pair: _distance(found, pair[1]))
    comparison = (problem, method, known.method)
    is_same = not differing(found.terms, right.terms)
    slips = [] if is_same else [words.compared(NEW_STATE, found.terms, right.terms)]
    for symbol, shift in found.shifts.items():
        got, wanted = _time(index_of(symbol) + shift), _time(index_of(symbol))
        slips.append(f"The slope {symbol} is taken at the time {got}, but it should be taken at {wanted}.")
    if own and not own.zero_stable:
        slips.append(NOT_ZERO_STABLE)
    if not slips and found.steps == 1:  # the fit leaves out the first steps, which may be wrong
        slips = departure(method, problem, known) or []
        order = order_from(problem.errors(method)) if slips else order
    elif not slips and can_restart and (start := _order_of_start(method, problem, found.steps)) < order:
        poor_start = POOR_START.format(needed=order - 1)
        if 1 < start == order - 1 and not meant:  # many books start with simpler steps, and accept this loss
            summary = (
                f"This is {known.label}, but its starting values lower its order from {order} to {start}."
            )
            return Report(
                True, summary, remarks=[poor_start], order=int(start), comparison=comparison, is_exact=True
            )
        slips, order = [poor_start], int(start)
    is_exact = is_same and not found.shifts and (found.steps > 1 or not slips)
    report = Report(False, "", order=order, comparison=comparison, is_exact=is_exact)
    if not slips:
        summary = f"This is {known.label}, which has order {order}."
        return replace(report, is_right=True, summary=summary, method=known.key)
    has_same_terms = is_same or (found.steps > 1 and found.terms.keys() == right.terms.keys())
    is_suspect = found.shifts or (has_same_terms and order < known.order)
    if order and not (meant or is_suspect):
        summary = f"This is the formula y[n+1] = {words.written(found.terms)}, which has order {order}."
        return Report(True, summary, order=order, comparison=(problem, method, None))
    report = replace(report, slips=slips, cost=words.cost(order, known.order, is_same and bool(found.shifts)))
    for other in () if is_same else known_methods():
        if (its := recurrence_for(other)) and not differing(found.terms, its.terms):
            summary = f"This is {other.label}, and not {known.label}."
            return replace(report, summary=summary, method=None if found.shifts else other.key)
    return replace(report, summary=f"This is {known.label}, except that it has a mistake.")


def _distance(got: Recurrence, wanted: Recurrence) -> int:
    kinds = 2 * (got.is_implicit != wanted.is_implicit) + abs(got.steps - wanted.steps)
    return len(differing(got.terms, wanted.terms)) + kinds


def _time(steps: float) -> str:
    return words.written({("t[n]", 0): 1.0} | ({("", 1): steps} if steps else {}))


def _as_multistep(found: Recurrence) -> Multistep | None:
    """Return the formula as a method, or None if it is not consistent."""
    coefficients = found.coefficients()
    try:
        return Multistep(*coefficients) if coefficients else None
    except ValueError:
        return None


def _order_of_start(method: Method, problem: Problem, steps: int) -> float:
    """Return the power of h to which the error of the starting values is proportional."""
    long, short = (
        np.abs(problem.run(method, h, steps + 1)[: steps + 2] - true_states(problem, h, steps + 1)).max()
        for h in (1 / 32, 1 / 64)
    )
    if not np.isfinite(long + short):
        return 0
    return max(0, round(np.log2(long / short))) if min(long, short) > 1e-9 else np.inf
