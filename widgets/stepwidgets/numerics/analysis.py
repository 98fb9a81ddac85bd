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

CHECKPOINTS = 8  # times at which measured_order compares
FINEST = 2**15  # steps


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

    The error is the largest at eight times up to `t_end`. A method that is exact here gives inf.
    """
    step = _smooth(system).method(method)
    t_end = real("t_end", t_end, above=0)
    accurate = Solution(system.equation(), system.initial_state(), rtol=1e-13, budget=400_000)
    truth = accurate(np.linspace(0, t_end, CHECKPOINTS + 1))
    if len(truth) <= CHECKPOINTS:
        raise ValueError(f"No accurate solution reaches t_end = {t_end:g}. Use a smaller t_end.")
    size = np.abs(truth).max() or 1.0
    errors: list[float] = []
    steps = CHECKPOINTS
    while steps <= FINEST:
        run = integrate(system, step, t_end / steps, steps)
        finished = run.status == "finished"
        error = np.abs(run.y[:: steps // CHECKPOINTS] - truth).max() / size if finished else math.inf
        if error < 1e-10:  # as close as the reference can tell
            if len(errors) >= 2:
                break
            if error < 1e-12:
                return math.inf
        errors = [*errors, error] if error < 1e6 else []
        slopes = -np.diff(np.log2(errors))
        if error < 0.02 and len(slopes) >= 3 and np.ptp(slopes[-3:]) < 0.03:
            break
        steps *= 2
    if len(errors) < 2:
        raise ValueError(
            f"method does not get to t_end = {t_end:g} even in {FINEST:,} steps. Use a smaller t_end."
        )
    return math.log2(errors[-2] / errors[-1])
