"""The limit on h for an equation whose Jacobian changes, found by following its solution."""

import math
from dataclasses import replace

import numpy as np

from ..wording import num
from .advice import TooCostly, budget_on_request
from .judge.evidence_for_limits import has_room_to_spare, is_stable
from .judge.reference import Reference
from .judge.turns import turns
from .judge.verdict import Case
from .method import Method
from .simulate import integrate
from .smooth import SmoothSystem

FRAMES = 50  # that mark out the time to be covered
MOST_EXTENSIONS = 7  # each makes the time four times as long
TURNS = 6  # of a component, after which an oscillation has shown all its states
STEADY = 0.95  # the limit has stopped falling if the second half of the time leaves this share of it
UNDER = (
    0.99,
    0.96,
    0.93,
    0.89,
    0.84,
    0.77,
    0.68,
)  # shares of the eigenvalues' limit, at which reruns must confirm it


def limit_along(system: SmoothSystem, method: Method, at_start: float, time: float, extend: bool) -> float:
    """Return a limit, at most `at_start`, that holds for `time`. With `extend`, it holds until it stops falling."""
    case = _case(system, method, time)
    for _ in range(3 if extend else 0):  # a very slow mode can suggest far more time than the solution needs
        if 0 < (rest := _at_rest_from(case.reference)) < case.run.planned_time / 20:
            case = _case(system, method, 4 * rest)
    for extensions in range(MOST_EXTENSIONS + 1):
        if not extend or not ((extensions < 3 and _has_more_to_show(case.reference)) or _still_falling(case)):
            break
        if case.reference.parted:  # the solution is chaotic, and cannot be followed further
            break
        if extensions == MOST_EXTENSIONS or not case.reference.whole:
            raise ValueError(
                "No step is stable for all time: this equation keeps getting stiffer, at least up to "
                f"{system.clock} = {num(case.reference.trusted_until)}. Give t_end, the time that your run must reach."
            )
        case = _case(system, method, 4 * case.run.planned_time)
    if not case.reference.whole and case.reference.trusted_until > 0:
        case = _case(system, method, 0.8 * case.reference.trusted_until)

    try:
        return _confirmed(case.surveyed, at_start)
    except TooCostly:
        raise ValueError(
            f"No limit was found: the runs that would confirm one up to {system.clock} = "
            f"{num(case.run.planned_time)} take too many steps. Give a smaller t_end."
        ) from None


def tried_limit(system: SmoothSystem, method: Method, limit: float, fastest: float, time: float) -> float:
    """Return a linear equation's `limit` if runs under it are stable, and otherwise a lower one from reruns.

    `fastest` is the time constant of the fastest mode, and the solution needs `time` to settle.
    """
    for h in (0.97 * limit, 0.7 * limit) if math.isfinite(limit) else (3 * fastest, 30 * fastest):
        case = system.case(integrate(system, method, h, FRAMES))
        if not is_stable(case.seen, case.expected):
            break
    else:
        return limit
    case = _case(system, method, min(max(time, FRAMES * fastest), 10 * FRAMES * fastest))
    try:
        return case.reruns(budget_on_request(method)).longest_safe_step(min(h, case.run.planned_time) / 1.3)
    except TooCostly:
        raise ValueError(
            f"No limit was found: the run at h = {num(h)} is unstable, although the eigenvalues allow that step."
        ) from None


def _case(system: SmoothSystem, method: Method, time: float) -> Case:
    return system.case(replace(integrate(system, method, time / FRAMES, 1), planned=FRAMES))


def _at_rest_from(reference: Reference) -> float:
    away = (np.abs(reference.y - reference.y[-1]) > 1e-3 * reference.sizes).any(axis=1)
    return float(reference.t[1:][away[:-1]].max(initial=0)) if reference.whole else 0.0


def _has_more_to_show(reference: Reference) -> bool:
    """Return whether the solution has neither come to rest nor gone round a few times."""
    if not reference.whole:
        return False
    y = reference.y / reference.sizes
    moving = np.ptp(y[reference.t >= 0.75 * reference.t[-1]], axis=0).max() > 0.02
    return bool(moving and all(len(turns(column, 0.02)) < TURNS for column in y.T[:12]))


def _still_falling(case: Case) -> bool:
    whole = case.surveyed
    early = whole.until(case.reference.trusted_until / 2)
    return whole.eigenvalue_limit < STEADY * early.eigenvalue_limit


def _confirmed(case: Case, at_start: float) -> float:
    along = case.eigenvalue_limit
    limit = at_start if along > at_start * (1 - 1e-5) else along
    if math.isinf(limit) and not _fails_at_long_steps(case):
        return limit
    # A solution that settles is stable right up to the limit, although it overshoots there.
    reruns = case.reruns(
        budget_on_request(case.run.method), has_room_to_spare if case.reference.swings else is_stable
    )
    try:
        if limit < case.run.planned_time and all(reruns.hold_at(share * limit) for share in UNDER):
            return limit
        reruns = replace(case.reruns(reruns.budget), shortest_failure=reruns.shortest_failure)
        return min(limit, reruns.longest_safe_step(limit))
    except TooCostly:
        if guide := case.guide(reruns.shortest_failure, budget_on_request(case.run.method)):
            return limit if limit == at_start and guide > 0.8 * limit else min(guide, limit)
        raise


def _fails_at_long_steps(case: Case) -> bool:
    """Return whether some long step is unstable. An implicit step that finds no solution does not count."""
    reruns = case.reruns(0, is_stable)
    time = case.run.planned_time
    growth = case.expected.eigenvalues.real.max() if case.expected else 0.0
    near_a_pole = [0.97 / growth, 1.15 / growth] if growth * time > 2 else []
    for h in [*near_a_pole, *(time / frames for frames in (6, 13, 30, 70))]:
        rerun = reruns.repeat(h, min(math.ceil(time / h - 1e-9), 70))
        if rerun.status == "diverged" or (rerun.status == "finished" and not reruns.is_sound(rerun)):
            return True
    return False
