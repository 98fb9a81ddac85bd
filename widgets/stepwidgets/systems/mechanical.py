"""Second-order systems, q'' = a(t, q, v)."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..arguments import vector
from ..numerics.equation import Equation, Vector
from ..numerics.signatures import mechanical_order
from ..numerics.smooth import SmoothSystem
from ..numerics.user_code import call


class Mechanical(SmoothSystem):
    """Positions q0 and velocities v0, with `acceleration(t, q, v)`, which gets arrays shaped like q0.

    Its parameters may come in another order, such as `(x, v, t)`, if their names say which is which.
    For substep rules, each row of a two-dimensional q0 is a particle; otherwise each number is.
    """

    usual_method = "symplectic_euler"
    mechanical = True

    def __init__(self, acceleration: Callable[..., Any], q0: Any, v0: Any) -> None:
        self._order = mechanical_order("acceleration", acceleration)
        self.acceleration, self.q0, self.v0 = acceleration, vector("q0", q0), vector("v0", v0)
        if self.v0.shape != self.q0.shape:
            raise ValueError(f"v0 must have q0's shape, {self.q0.shape}, not {self.v0.shape}.")
        indices = [f"[{i}]" for i in range(self.q0.size)] if self.q0.size > 1 else [""]
        self.columns = tuple((name + i, unit) for name, unit in (("q", "m"), ("v", "m/s")) for i in indices)

    def initial_state(self) -> Vector:
        return np.concatenate([self.q0.ravel(), self.v0.ravel()])

    def _slope(self, t: float, y: Vector) -> Vector:
        if not np.isfinite(y).all():
            return y * np.nan
        q, v = y.reshape(2, *self.q0.shape)
        arguments = [(t, q, v)[i] for i in self._order]
        return np.concatenate([v, call("acceleration", self.acceleration, q.shape, t, *arguments)], axis=None)

    def equation(self) -> Equation:
        return Equation(self._slope)

    def positions(self, y: Vector) -> Vector:
        return y[:, : self.q0.size].reshape(len(y), len(self.q0), self.q0[0].size)

    def speed(self, t: float, y: Vector) -> float:
        return self._largest(y[self.q0.size :])

    def acceleration_bound(self, t: float, y: Vector) -> float:
        return self._largest(self.equation()(t, y)[self.q0.size :])
