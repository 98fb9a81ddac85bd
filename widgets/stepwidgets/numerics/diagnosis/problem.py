"""The equations on which a student's code is tried.

They are nonlinear, they couple their unknowns, and they depend on the time, because simpler equations hide mistakes.
For example, RK4 with every slope at the time t still has order 4 on y' = -y. The first-order equation grows only
linearly with y, so that an implicit step has one solution, and a search in a wide interval finds it.
"""

import functools
import itertools
import statistics
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..equation import Derivative, UserCodeError, Vector
from ..method import Method
from ..methods import METHODS
from ..newton import SolveFailed
from ..student.equations import Trusted

START, SPAN = 0.5, 1.0  # in time
STEP_COUNTS = (4, 8, 16, 32, 64)
MOST_CALLS = 1500  # of f in one run, after which no longer run is made
SMALLEST_ERROR = 1e-11  # that the reference solution can measure
#: A run of a student's code may end with one of these errors. On an artificial equation, that does not show a mistake.
FAILURES = (UserCodeError, ArithmeticError, SolveFailed, np.linalg.LinAlgError)


@dataclass(frozen=True)
class Problem:
    """A test equation with `size` unknowns. If it is mechanical, they are positions followed by velocities."""

    size: int
    is_timed: bool = True
    is_mechanical: bool = False
    is_damped: bool = False  # the acceleration depends on the velocity
    scale: float = 1.0  # the size of the states
    coupling: float = 1.0  # if it is below 1, most of the slope depends on the time alone

    @property
    def y0(self) -> Vector:
        return self.scale * np.array([0.3, 0.55, 0.2, 0.4][: self.size])

    def slope(self, t: float, y: Vector) -> Vector:
        time, y = t if self.is_timed else 0.7, y / self.scale
        drive = (1 - self.coupling) * np.cos(4 * time) if self.coupling < 1 else 0.0
        if not self.is_mechanical:
            slope = 0.9 * np.cos(1.3 * y[::-1] + time) - (0.8 * np.arctan(y) - 0.3 * time) * y
            return self.scale * (drive + self.coupling * slope)
        q, v = y[: self.size // 2], y[self.size // 2 :]
        drag = 0.7 * v * (1 + v[::-1] * q) if self.is_damped else 0
        a = np.cos(2 * time) * (1 + q) - 2 * np.sin(q) - q * q[::-1] - drag
        return self.scale * np.concatenate([v, drive + self.coupling * a])

    def suited_to(self, method: Method) -> "Problem":
        """Return the equation without damping for Verlet's family, as books estimate its new velocity in several ways."""
        return replace(self, is_damped=False) if method.mechanical else self

    def jacobian(self, t: float, y: Vector) -> Vector:
        """Return the Jacobian of `slope` at (t, y). The formula is valid only if `is_mechanical` is false."""
        time, y = t if self.is_timed else 0.7, y / self.scale
        own = 0.3 * time - 0.8 * (np.arctan(y) + y / (1 + y * y))
        identity = _scaled_identity(self.size, self.coupling)
        return identity * own - identity[::-1] * (1.17 * np.sin(1.3 * y + time))

    def equation(self, slope: Derivative | None = None) -> Trusted:
        """Return the equation as an f. It gets its values from `slope`, if that is given."""
        return Trusted(slope or self.slope, None if self.is_mechanical else self.jacobian)

    def run(self, method: Method, h: float, steps: int, f: Trusted | None = None) -> Vector:
        """Return the states of a run, starting with y0. Another f may replace the equation."""
        return run(method, f or self.equation(), self.y0, h, steps)

    def errors(self, method: Method) -> Sequence[float]:
        """Return the largest error at the ends of a run's four quarters, for the first three or more of STEP_COUNTS."""
        return _errors(self, method)


@functools.cache
def _scaled_identity(size: int, factor: float) -> Vector:
    return factor * np.eye(size)


@functools.lru_cache(maxsize=16)
def _errors(problem: Problem, method: Method) -> Sequence[float]:
    truth, errors = true_states(problem, SPAN / 4, 4), []
    for steps in STEP_COUNTS:
        f = problem.equation()
        with warnings.catch_warnings(action="ignore"):
            states = problem.run(method, SPAN / steps, steps, f)
        errors.append(float(np.abs(states[:: steps // 4] - truth).max()))
        if len(errors) >= 3 and f.evaluations > MOST_CALLS / 2:
            break
    return errors


def run(method: Method, f: Trusted, y0: Vector, h: float, steps: int) -> Vector:
    step, states = method.start(steps), [y0]
    for index in range(steps):
        states.append(step(f, START + index * h, states[-1], h))
    return np.array(states)


@functools.lru_cache(maxsize=64)
def true_states(problem: Problem, h: float, steps: int) -> Vector:
    """Return the solution after each step of size h, from RK4 with steps of at most 1/256 and an extrapolation."""
    parts = max(1, round(128 * h))
    coarse, fine = (problem.run(METHODS["rk4"], h / n, steps * n)[::n] for n in (parts, 2 * parts))
    return fine + (fine - coarse) / 15


def order_from(errors: Sequence[float]) -> int:
    """Return the order that errors show, where each has half the step size of the one before it."""
    if not errors[-1] < 0.3:
        return 0
    pairs = [(long, short) for long, short in itertools.pairwise(errors) if short > SMALLEST_ERROR]
    slopes = [float(np.log2(long / short)) for long, short in pairs if 0 < long < np.inf][-3:]
    if (
        errors[-1] < 1e-6
    ):  # the code converges, although a tolerance may stop its error from shrinking further
        return max(1, round(statistics.median(slopes or [1])))
    return max(0, round(statistics.median(slopes))) if slopes and slopes[-1] > 0.5 else 0
