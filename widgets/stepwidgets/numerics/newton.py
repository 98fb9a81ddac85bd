"""The solve inside an implicit step."""

import math
from collections.abc import Callable

import numpy as np

from .equation import Equation, Matrix, Vector

MAX_ITERATIONS = 60
MAX_HALVINGS = 40
TOLERANCE = 1e-10  # on the last correction, which is still applied
ROUNDING = 1e-14  # a correction this small beside the state is noise


class SolveFailed(ArithmeticError):
    """An implicit step's equation was not solved."""


def linear_solver(jacobian: Matrix, h: float) -> Callable[[Vector], Vector]:
    """Return b -> (I - h J)^-1 b, for a dense or a sparse J."""
    if hasattr(jacobian, "solver"):  # it knows its own structure
        return jacobian.solver(h)
    if isinstance(jacobian, np.ndarray):
        matrix = np.eye(len(jacobian)) - h * jacobian
        if matrix.shape == (1, 1) and matrix[0, 0] != 0:
            return lambda b: b / matrix[0, 0]

        def solve(b: Vector) -> Vector:
            try:
                return np.linalg.solve(matrix, b)
            except np.linalg.LinAlgError:
                raise SolveFailed("the matrix I − hJ is singular") from None

        return solve

    from scipy import sparse
    from scipy.sparse.linalg import splu

    try:
        return splu(sparse.csc_matrix(sparse.identity(jacobian.shape[0]) - h * jacobian)).solve
    except RuntimeError:
        raise SolveFailed("the matrix I − hJ is singular") from None


def solve_implicit(f: Equation, t: float, known: Vector, h: float, guess: Vector) -> Vector:
    """Solve z = known + h f(t, z) by Newton's method, halving any correction that does not help."""
    z = guess
    residual = known + h * f(t, z) - z
    for _ in range(MAX_ITERATIONS):
        solve = linear_solver(f.jacobian(t, z), h)
        correction = solve(residual)
        size = np.abs(correction).max()
        if not math.isfinite(size):
            raise SolveFailed("Newton's method met a value that is not finite")
        fraction = 1.0
        for _ in range(MAX_HALVINGS):
            trial = z + fraction * correction
            residual = known + h * f.tried(t, trial) - trial
            # Progress is measured in the units of z, so a stiff component cannot drown the rest.
            remainder = solve(residual)
            left = np.abs(remainder)
            if left.max() <= (1 - fraction / 2) * size:
                if (left <= TOLERANCE * np.abs(trial)).all() or size <= ROUNDING * np.abs(trial).max():
                    return trial + remainder
                break
            # No progress is success only if rounding is all that is left.
            scale = max(np.abs(z).max(), np.abs(guess).max()) + 1e-290
            if size <= ROUNDING * scale or max(size, np.abs(residual).max()) <= 10 * TOLERANCE * scale:
                return z
            fraction /= 2
        else:
            raise SolveFailed("no Newton correction, however short, came closer to a solution")
        z = trial
    raise SolveFailed(f"Newton's method had not converged after {MAX_ITERATIONS} iterations")
