"""Systems that are a differential equation, y' = f(t, y), which any method can advance."""

from typing import Any, ClassVar

import numpy as np

from ..arguments import choice
from .equation import Vector
from .methods import METHODS, Method
from .reference import Solution
from .run import Trajectory, Verdict
from .system import System
from .user_code import own_method
from .verdicts import judge


class SmoothSystem(System):
    """A differential equation. If it is `mechanical`, y holds positions and then velocities."""

    usual_method: ClassVar[str] = "explicit_euler"
    mechanical: ClassVar[bool] = False

    #: Whether f is sure to stay the same between runs, which a user's closure is not.
    unchanging = False
    _solution: Solution | None = None

    def method(self, method: Any) -> Method:
        if callable(method):
            found = own_method(method)
        else:
            found = METHODS[choice("method", self.usual_method if method is None else method, METHODS)]
        if found.mechanical and not self.mechanical:
            raise ValueError(
                f"method {method!r} needs positions and velocities. Use Mechanical(acceleration, q0, v0)."
            )
        return found

    def reference(self, t: Vector) -> Vector:
        """The true solution at the sorted times t: as many of them as could be reached."""
        solution = self._solution or Solution(self.equation(), self.initial_state())
        if self.unchanging:
            self._solution = solution
        return solution(t)

    def judge(self, run: Trajectory) -> Verdict:
        return judge(run, self.equation(), self.reference, self.mechanical)

    def positions(self, y: Vector) -> Vector:
        return y[..., None]

    def _largest(self, rate: Vector) -> float:
        return float(np.linalg.norm(self.positions(rate[None]), axis=-1).max())

    def speed(self, t: float, y: Vector) -> float:
        return self._largest(self.equation()(t, y))

    def acceleration_bound(self, t: float, y: Vector) -> float:
        f = self.equation()
        slope, dt = f(t, y), 1e-8 * max(1.0, abs(t))
        return self._largest((f(t + dt, y + dt * slope) - slope) / dt)
