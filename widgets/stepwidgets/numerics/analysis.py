"""A method's step limit and order on a system: predicted, and measured from runs."""

import math
import reprlib
from typing import Any

import numpy as np

from ..arguments import real, suggests_keywords
from .equation import Vector
from .methods import Method
from .newton import SolveFailed
from .reference import Solution
from .simulate import integrate
from .smooth import SmoothSystem
from .stability import Linearization

FINEST = 15  # measured_order takes up to 2 to this power of steps


def _smooth(system: Any) -> SmoothSystem:
    if not isinstance(system, SmoothSystem):
        raise TypeError(
            f"system must be a differential equation, such as Decay or Ode, not {reprlib.repr(system)}."
        )
    return system


def linearize(system: SmoothSystem, method: Any, t: float = 0.0, y: Vector | None = None) -> Linearization:
    """The system's modes at a state, by default its first."""
    y = system.initial_state() if y is None else y
    return Linearization(system.equation(), t, y, system.method(method), system.mechanical)


@suggests_keywords
def stability_limit(system: SmoothSystem, method: Any) -> float:
    """The largest stable h at the start state: inf if every h is stable, and 0.0 if none is.

    It is exact for a linear system, and only local for any other. Growth that is in the equation
    does not count as instability.
    """
    with np.errstate(all="ignore"):
        return linearize(_smooth(system), method).limit()


def measured_limit(
    system: SmoothSystem,
    method: Method,
    guess: float,
    ceiling: float,
    steps: int = 100,
    t_end: float = math.inf,
) -> float:
    """The h at which real runs begin to blow up, to 2%; nan if that is not within 8 times `guess`.

    A run blows up if it passes `ceiling` within `steps` steps and before `t_end`.
    """

    def blows_up(h: float) -> bool:
        f, y = system.equation(), system.initial_state()
        try:
            for i in range(math.ceil(min(steps, t_end / h))):
                y = method.step(f, i * h, y, h)
                if not np.abs(y).max() <= ceiling:
                    return True
        except (OverflowError, SolveFailed):
            return True
        return False

    # Deliberately lopsided, so that the answer cannot be the guess handed back.
    low, high = 0.9 * guess, 1.2 * guess
    with np.errstate(all="ignore"):
        while low > guess / 8 and blows_up(low):
            low, high = low / 1.5, low
        while high < 8 * guess and not blows_up(high):
            low, high = high, 1.5 * high
        if low <= guess / 8 or high >= 8 * guess:
            return math.nan
        while high > 1.02 * low:
            middle = (low + high) / 2
            low, high = (low, middle) if blows_up(middle) else (middle, high)
    return (low + high) / 2


@suggests_keywords
def measured_order(system: SmoothSystem, method: Any, t_end: float = 1.0) -> float:
    """The slope of log error against log h, once halving h no longer changes it.

    The error is the largest up to `t_end`. If it is too small to measure at any h, the result is inf.
    """
    step = _smooth(system).method(method)
    t_end = real("t_end", t_end, above=0)
    accurate = Solution(system.equation(), system.initial_state(), rtol=1e-13, budget=400_000)
    if len(accurate(np.array([0, t_end]))) < 2:
        raise ValueError(f"No accurate solution reaches t_end = {t_end:g}. Use a smaller t_end.")
    errors: list[float] = []
    slopes = np.zeros(0)
    for steps in 2 ** np.arange(1, FINEST + 1):
        run = integrate(system, step, t_end / steps, int(steps))
        truth = accurate(np.minimum(run.t, t_end))
        error = (
            np.abs(run.y - truth).max() / (np.abs(truth).max() or 1.0)
            if run.status == "finished"
            else math.inf
        )
        if error < 1e-12 and not len(slopes):
            return math.inf
        if error < 1e-10 and len(slopes):  # as close as the reference can tell
            return float(slopes[-1])
        errors = [*errors, error] if error < 1e6 else []
        slopes = -np.diff(np.log2(errors))
        if error < 0.02 and len(slopes) >= 3 and np.ptp(slopes[-3:]) < 0.03:
            break
    if len(slopes) < 2 or np.ptp(slopes[-2:]) > 0.3:
        raise ValueError(f"The error has no steady slope even at {2**FINEST:,} steps. Use a smaller t_end.")
    return float(slopes[-1])
