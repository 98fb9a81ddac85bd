"""The right-hand side f(t, y) as a method sees it."""

import math
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Vector: TypeAlias = NDArray[Any]
Matrix: TypeAlias = Any  # a dense array, a SciPy sparse matrix, or anything with `solver(h)`
Derivative: TypeAlias = Callable[[float, Vector], Vector]
Jacobian: TypeAlias = Callable[[float, Vector], Matrix]

NUDGE = 6e-6  # of a component's size: the cube root of rounding, which suits a central difference
SEPARATE = 30  # components at zero, up to which each gets a nudge of its own size
MOST_DENSE = (
    4000  # equations, for which a Jacobian is found by differences: 128 MB, and seconds to solve with
)


class UserCodeError(ValueError):
    """A user's function raised, or returned something unusable."""


class TooLarge(ValueError):
    """A dense Jacobian would not fit in memory."""


class Equation:
    """A callable f(t, y) that also gives its Jacobian and counts its evaluations."""

    def __init__(self, f: Derivative, jacobian: Jacobian | None = None) -> None:
        self._f = f
        self._jacobian = jacobian
        self.has_jacobian = jacobian is not None
        self.evaluations = 0

    def __call__(self, t: float, y: Vector) -> Vector:
        self.evaluations += 1
        return self._f(t, y)

    def jacobian(self, t: float, y: Vector) -> Matrix:
        """df/dy: the given one, which counts as one evaluation, or else finite differences."""
        if self._jacobian is not None:
            self.evaluations += 1
            return self._jacobian(t, y)
        # Each component is nudged in proportion to its own size, or a little if it is near zero.
        size = np.abs(y)
        nudges = np.maximum(NUDGE * np.maximum(size, 1e-3 * size.max()), 1e-150)
        if not y.any():
            nudges = self.suited_nudges(t, y, 0 * y + NUDGE)
        jacobian = self.differences(t, y, nudges)
        # A tiny component may be passing through zero, or be in tiny units. If a nudge of its own size
        # gives another slope, by more than rounding can explain, it is the units.
        for i in np.flatnonzero((size > 1e-100) & (size < 1e-6 * size.max())):
            nudge = NUDGE * size[i]
            fine = self._difference(t, y, i, nudge)
            rounding = 1e-13 * (np.abs(jacobian) @ size + np.abs(self(t, y))) / nudge
            jacobian[:, i] = np.where(np.abs(fine - jacobian[:, i]) > rounding, fine, jacobian[:, i])
        return jacobian

    def suited_nudges(self, t: float, y: Vector, nudges: Vector) -> Vector:
        """Return the nudges, with a better one for each component that is zero and so gives no hint of its unit."""
        zeros, nudges = np.flatnonzero(y == 0), nudges.copy()
        for group in zeros[:, None] if len(zeros) <= SEPARATE else [zeros]:
            move = np.zeros(len(y))
            move[group] = nudges[group] * (1 + np.sin(np.arange(len(group))) / 2)
            nudges[group] *= self._steady_scale(t, y, move)
        return nudges

    def _steady_scale(self, t: float, y: Vector, move: Vector) -> float:
        """Return a multiple of the move at which a central difference no longer depends on its length."""

        def look(scale: float) -> tuple[Vector, Vector]:
            high, low = self.tried(t, y + scale * move), self.tried(t, y - scale * move)
            return (high - low) / scale, 1e-15 * (np.abs(high) + np.abs(low)) / scale

        scale, (slope, rounding) = 1.0, look(1.0)
        if rounding.max() > 1e-7 * np.abs(slope).max():  # the move may be lost in the rounding of f
            for larger in 1e3 ** np.arange(1, 11):
                wide, error = look(larger)
                if not (np.abs(wide - slope) <= 10 * rounding).all():
                    break
                if error.max() < 1e-8 * np.abs(wide).max():
                    return float(larger)
        for _ in range(15):
            finer, error = look(scale / 100)
            if (np.abs(finer - slope) <= 1e-8 * np.abs(finer) + error).all():
                return scale
            scale, slope = scale / 100, finer
        return 1.0  # f has a jump here, or no slope at all

    def differences(self, t: float, y: Vector, nudges: Vector) -> Vector:
        """df/dy by central differences, with a nudge for each component."""
        if len(y) > MOST_DENSE:
            raise TooLarge(
                f"This needs the Jacobian of {len(y):,} equations, which by differences would fill "
                f"{8e-9 * len(y) ** 2:.2g} GB. The limit is {MOST_DENSE:,} equations. Give a sparse one, as in "
                "Ode(f, y0, jacobian=...), or use an explicit method."
            )
        return np.array([self._difference(t, y, i, nudge) for i, nudge in enumerate(nudges)]).T

    def _difference(self, t: float, y: Vector, i: Any, nudge: float) -> Vector:
        ahead, behind = y.copy(), y.copy()
        ahead[i] += nudge
        behind[i] -= nudge
        high, low = self.tried(t, ahead), self.tried(t, behind)
        if not math.isfinite(high.sum()):  # at the edge of f's domain, as sqrt is at 0
            ahead, high = y, self(t, y)
        elif not math.isfinite(low.sum()):
            behind, low = y, self(t, y)
        return (high - low) / (ahead[i] - behind[i])

    def tried(self, t: float, y: Vector) -> Vector:
        """f at a point that the run need never visit: NaN if the user's function objects to it."""
        try:
            return self(t, y)
        except (UserCodeError, OverflowError):
            return np.full(len(y), np.nan)
