"""Variants of an equation that a student's code is run on."""

from collections.abc import Callable

import numpy as np

from ..equation import Derivative, Equation, Vector


class Trusted(Equation):
    """An equation that code may call without the time. Nothing checks whether it depends on the time."""


def constant(slope: Vector) -> Trusted:
    return Trusted(lambda t, y: slope)


def derived(f: Equation, function: Derivative, shift: float = 0.0) -> Equation:
    """Return an equation of the same kind as f, whose calls f counts."""
    kind: Callable[..., Equation] = Trusted if isinstance(f, Trusted) else Equation
    return kind(function, lambda t, y: f.jacobian(t + shift, y))


def shifted(f: Equation, start: float) -> Equation:
    """Return the equation with a clock that shows 0 at the time `start`."""
    return derived(f, lambda t, y: f(t + start, y), start)


def overflowing(f: Equation) -> Equation:
    """Return an equation that gives infinity after an overflow, so that a solver can return the states before it."""

    def slope(t: float, y: Vector) -> Vector:
        try:
            return f(t, y) if np.isfinite(y).all() else y
        except OverflowError:
            return np.full(len(y), np.inf)

    return derived(f, slope)


def changes_with_velocity(f: Equation, t: float, y: Vector) -> bool:
    """Return whether the acceleration differs at another velocity. The calls do not count as the method's."""
    if isinstance(f, Trusted):
        return False
    before, half = f.evaluations, len(y) // 2
    now, faster = (
        f(t, np.concatenate([y[:half], y[half:] + more]))[half:]
        for more in (0, np.arange(1, half + 1) / half)
    )
    f.evaluations = before
    return not np.array_equal(now, faster, equal_nan=True)


def changes_with_time(f: Equation, t: float, y: Vector, span: float) -> bool:
    """Return whether f differs between three times in the span. The calls do not count as the method's."""
    if isinstance(f, Trusted):
        return False
    before = f.evaluations
    now, *later = (f(t + share * span, y) for share in (0.0, 0.382, 1.0))
    f.evaluations = before
    return not all(np.array_equal(now, slope, equal_nan=True) for slope in later)
