"""The right-hand side f(t, y) as a method sees it."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Vector: TypeAlias = NDArray[Any]
Matrix: TypeAlias = Any  # a dense array or a SciPy sparse matrix
Derivative: TypeAlias = Callable[[float, Vector], Vector]
Jacobian: TypeAlias = Callable[[float, Vector], Matrix]


class Equation:
    """A callable f(t, y) that also gives its Jacobian and counts its evaluations."""

    def __init__(self, f: Derivative, jacobian: Jacobian | None = None) -> None:
        self._f = f
        self._jacobian = jacobian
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
        size = np.maximum(np.abs(y), 1e-3 * (np.abs(y).max() or 1.0))
        nudges = np.maximum(1e-6 * size, 1e-150)
        columns = []
        for i, nudge in enumerate(nudges):
            ahead, behind = y.copy(), y.copy()
            ahead[i] += nudge
            behind[i] -= nudge
            columns.append((self(t, ahead) - self(t, behind)) / (ahead[i] - behind[i]))
        return np.array(columns).T
