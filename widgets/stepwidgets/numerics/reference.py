"""An accurate solution from SciPy, to hold a run against."""

import warnings
from typing import Any

import numpy as np

from .equation import Equation, Vector

BUDGET = 40_000  # evaluations of f; a reference that needs more ends early
DENSE = 300  # up to this many equations, a dense Jacobian is affordable
HUGE = 1e100


class Solution:
    """Integrates as far as it is asked to, and keeps what it has. It never raises: it just ends."""

    def __init__(self, f: Equation, y0: Vector, rtol: float = 1e-8, budget: int = BUDGET) -> None:
        self.f, self.y0, self.rtol, self.budget = f, y0, rtol, budget
        self.times = [0.0]
        self.pieces: list[Any] = []
        self.solver: Any = None
        self.ended = False

    def _start(self, end: float) -> Any:
        from scipy import integrate

        scale = np.abs(self.y0).max() or 1.0
        options = {"rtol": self.rtol, "atol": 1e-3 * self.rtol * scale}
        # The bound leaves room for later, longer requests.
        if len(self.y0) <= DENSE:
            return integrate.LSODA(self.f.tried, 0.0, self.y0, 2 * end, **options)
        if self.f.has_jacobian:
            return integrate.BDF(self.f.tried, 0.0, self.y0, 2 * end, jac=self.f.jacobian, **options)
        return integrate.RK45(self.f.tried, 0.0, self.y0, 2 * end, **options)

    def _reach(self, end: float) -> None:
        if self.solver is None or self.solver.t_bound < end:
            self.solver, self.times, self.pieces, self.ended = self._start(end), [0.0], [], False
            self.f.evaluations = 0
        solver, budget = self.solver, self.budget * min(1, DENSE / len(self.y0))
        while not self.ended and self.times[-1] < end:
            solver.step()
            sound = solver.status != "failed" and solver.t > self.times[-1] and np.abs(solver.y).max() < HUGE
            if sound:
                self.times.append(solver.t)
                self.pieces.append(solver.dense_output())
            self.ended = not sound or self.f.evaluations > budget

    def __call__(self, t: Vector) -> Vector:
        from scipy.integrate import OdeSolution

        if t[-1] > 0:
            with warnings.catch_warnings(), np.errstate(all="ignore"):
                warnings.simplefilter("ignore")
                try:
                    self._reach(float(t[-1]))
                except (ArithmeticError, ValueError, RuntimeError):
                    self.ended = True
        reached = t[t <= self.times[-1]]
        if not self.pieces or not len(reached):
            return np.tile(self.y0, (len(reached), 1))
        return OdeSolution(self.times, self.pieces)(reached).T
