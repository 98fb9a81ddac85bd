"""The time-stepping methods. Each is one function `step(f, t, y, h)` and one entry in METHODS."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from .equation import Equation, Vector
from .newton import solve_implicit

Step: TypeAlias = Callable[[Equation, float, Vector, float], Vector]


def explicit_euler(f: Equation, t: float, y: Vector, h: float) -> Vector:
    """Follow the slope at the start of the step."""
    return y + h * f(t, y)


def implicit_euler(f: Equation, t: float, y: Vector, h: float) -> Vector:
    """Follow the slope at the end of the step: solve y_next = y + h f(t + h, y_next)."""
    return solve_implicit(f, t + h, known=y, h=h, guess=y)


@dataclass(frozen=True)
class Method:
    """A step function, and how to speak of it."""

    step: Step
    label: str


METHODS = {
    "explicit_euler": Method(explicit_euler, "explicit Euler"),
    "implicit_euler": Method(implicit_euler, "implicit Euler"),
}
