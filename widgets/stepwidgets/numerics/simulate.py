"""The run loop: frames, substeps, and the ways a run can end."""

import math
import reprlib
from collections.abc import Iterator
from typing import Any

import numpy as np

from ..arguments import real, suggests_keywords, whole
from ..wording import count, num
from .equation import Vector
from .methods import Method
from .newton import SolveFailed
from .run import Run, Status, Trajectory, Verdict
from .substeps import Cfl, next_substep, speed_rule
from .system import System

MAX_STEPS = 1_000_000  # steps times fixed substeps
MAX_STORED = 50_000_000  # numbers in all the states of one run
BUDGET = 100_000  # evaluations that a Cfl rule may add to a run

UNDEFINED = "f gave no number there, as for the root of a negative number or 0/0"


class OverBudget(Exception):
    """A Cfl rule asked for more substeps than the run may take."""


@suggests_keywords
def simulate(
    system: System,
    method: Any = None,
    *,
    h: float,
    steps: int,
    substeps: int | Cfl = 1,
    budget: int = BUDGET,
) -> Run:
    """Advance `system` by `steps` frames of length `h`, and judge the result.

    `method` is a name, a function `step(f, t, y, h)`, or left out for the system's usual one.
    `substeps` is a whole number or a `Cfl` rule, which may add up to `budget` evaluations of f.
    A run that blows up is a result, not an error: see its `status` and `verdict`.
    """
    if not isinstance(system, System):
        raise TypeError(f"system must be a system such as Decay(k=10), not {reprlib.repr(system)}.")
    h = real("h", h, above=0)
    steps = whole("steps", steps)
    if not isinstance(substeps, Cfl):
        substeps = whole("substeps", substeps, at_least=1)
    total = steps * (1 if isinstance(substeps, Cfl) else substeps)
    allowed = min(MAX_STEPS, MAX_STORED // len(system.columns))
    if total > allowed:
        raise ValueError(
            f"steps times substeps is {num(total, 7)}, above the limit of {allowed:,}. "
            "Take fewer steps, with a larger h."
        )
    if not math.isfinite(h * steps):
        raise ValueError(f"h = {h:g} is too large: after {steps} steps the time is not finite.")
    run = integrate(system, system.method(method), h, steps, substeps, whole("budget", budget))
    with np.errstate(all="ignore"):
        return Run(**vars(run), verdict=_with_ending(system.judge(run), run))


def integrate(
    system: System, method: Method, h: float, steps: int, rule: int | Cfl = 1, budget: int = BUDGET
) -> Trajectory:
    """The numbers of `simulate`, for checked arguments and with no verdict."""
    f = system.equation()
    times, states, ends = [0.0], [system.initial_state()], [0]
    status: Status = "finished"
    failure = ""
    spare = min(budget, MAX_STORED // len(states[0]))

    def substeps(start: float) -> Iterator[float]:
        """The lengths of one frame's substeps, each chosen from the latest state."""
        if isinstance(rule, int):
            yield from [h / rule] * rule
        elif rule.rule == "speed":
            speed = system.speed(start, states[-1])
            if not speed * h / rule.x <= spare + 1:
                raise OverBudget
            n = speed_rule(speed, h, rule.x)
            yield from [h / n] * n
        else:
            left = h
            while left > 0:
                now = times[-1], states[-1]
                dt = next_substep(rule, system.speed(*now), system.acceleration_bound(*now), left)
                if not dt > 0:
                    raise OverBudget
                yield dt
                left -= dt

    with np.errstate(all="ignore"):
        try:
            for frame in range(steps):
                for i, dt in enumerate(substeps(frame * h)):
                    before = f.evaluations
                    y = method.step(f, times[-1], states[-1], dt)
                    if not np.isfinite(y).all():
                        overflow = np.isinf(y).any() or np.abs(states[-1]).max() > 1e12
                        raise OverflowError if overflow else FloatingPointError
                    times.append(times[-1] + dt)
                    states.append(y)
                    if i and isinstance(rule, Cfl):
                        spare -= max(1, f.evaluations - before)
                        if spare < 0:
                            raise OverBudget
                times[-1] = (frame + 1) * h
                ends.append(len(states) - 1)
        except OverflowError:
            status, failure = "diverged", "the numbers were no longer finite"
        except FloatingPointError:
            status, failure = "diverged", UNDEFINED
        except SolveFailed as error:
            status, failure = "solve_failed", str(error)
        except OverBudget:
            status, failure = "over_budget", f"the substeps would cost more than {budget:,} evaluations"

        substep_y = np.array(states[: ends[-1] + 1])
        largest_move = _largest_moves(system.positions(substep_y), ends)
    return Trajectory(
        t=np.arange(len(ends)) * h,
        y=substep_y[ends],
        substeps=np.diff(ends),
        largest_move=largest_move,
        substep_t=np.array(times[: ends[-1] + 1]),
        substep_y=substep_y,
        status=status,
        failure=failure,
        evaluations=f.evaluations,
        h=h,
        method=method,
        rule=rule,
        columns=system.columns,
    )


def _largest_moves(positions: Vector, ends: list[int]) -> Vector:
    if len(ends) == 1:
        return np.zeros(0)
    moves = np.hypot.reduce(np.abs(np.diff(positions, axis=0)), axis=2).max(axis=1)
    return np.minimum(np.maximum.reduceat(moves, ends[:-1]), np.finfo(float).max)


def _with_ending(verdict: Verdict, run: Trajectory) -> Verdict:
    """Add how the run ended. One that was cut short is no evidence of stability."""
    if run.status == "finished":
        return verdict
    ending = f"Stopped at t = {num(run.t[-1])}, after {count(len(run.substeps), 'step')}: {run.failure}."
    if verdict.kind in ("unstable", "tunnelled") or (verdict.finding, run.status) == ("growing", "diverged"):
        return Verdict(verdict.kind, f"{verdict.text} {ending}", verdict.finding)
    advice = "Try a larger x." if run.status == "over_budget" else "Try a smaller h."
    advice = "Check where the equation is defined." if run.failure == UNDEFINED else advice
    return Verdict("undecided", f"{ending} {advice}", run.status.replace("_", " "))
