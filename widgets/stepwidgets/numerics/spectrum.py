"""The Jacobian of an equation at one state, and its eigenvalues."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .equation import NUDGE, Equation, UserCodeError, Vector
from .large_spectrum import jacobian_operator, outer_modes

DENSE = 300  # up to this many equations, a dense Jacobian is cheap; up to four times as many, affordable
NOISE = 1e-7  # a part of an eigenvalue this small beside the whole is the Jacobian's rounding


@dataclass(frozen=True, eq=False)
class Spectrum:
    """Near a state, a small disturbance δ obeys δ' = Jδ. Each eigenvector of J is a mode."""

    jacobian: Vector | None  # None if the system is too large, and only its outermost modes are known
    eigenvalues: Vector  # one of each conjugate pair
    shapes: Vector  # the eigenvector of each, as a column
    t: float = 0.0
    state: Vector | None = None
    operator: Any = None  # what multiplies a vector by J, where there is no dense `jacobian`

    @classmethod
    def at(cls, f: Equation, t: float, y: Vector, sizes: Vector | None = None) -> "Spectrum":
        """`sizes` says how large each component gets, if that is known."""
        if len(y) > 4 * DENSE:
            operator = jacobian_operator(f, t, y, sizes)
            return cls(None, *outer_modes(operator), t, y, operator)
        jacobian = dense_jacobian(f, t, y, sizes)
        values, vectors = np.linalg.eig(jacobian)
        size = np.abs(values)
        real, imag = (np.where(np.abs(part) > NOISE * size, part, 0) for part in (values.real, values.imag))
        return cls(jacobian, (real + 1j * imag)[imag >= 0], vectors[:, imag >= 0], t, y)

    @property
    def disturbances(self) -> Equation:
        """The equation δ' = Jδ."""
        matrix = self.operator if self.jacobian is None else self.jacobian
        is_matrix = self.jacobian is not None or hasattr(matrix, "toarray")
        return Equation(lambda t, y: matrix @ y, (lambda t, y: matrix) if is_matrix else None)

    def oscillators(self, layout: Sequence[int]) -> Vector:
        """The stiffness and the damping that each mode of a mechanical system feels, as two rows."""
        if self.jacobian is None:
            return np.array([np.abs(self.eigenvalues) ** 2, np.maximum(0, -2 * self.eigenvalues.real)])
        positions, velocities = np.reshape(layout or range(len(self.jacobian)), (2, -1))
        q, accelerations = self.shapes[positions], self.jacobian[velocities]
        pulls = [(q.conj() * (accelerations[:, part] @ q)).sum(0).real for part in (positions, velocities)]
        return np.maximum(0, -np.array(pulls) / ((np.abs(q) ** 2).sum(0) + 1e-300))


def dense_jacobian(f: Equation, t: float, y: Vector, sizes: Vector | None = None) -> Vector:
    """df/dy. On a jump of f, such as sign(y) at 0, a finite difference is no slope: it is taken beside it."""
    if f.has_jacobian:
        jacobian = f.jacobian(t, y)
        jacobian = jacobian.toarray() if hasattr(jacobian, "toarray") else jacobian
    else:
        typical = np.full(len(y), np.abs(y).max() or 1.0) if sizes is None else sizes
        nudges = NUDGE * np.maximum(np.abs(y), 1e-3 * typical)
        if sizes is None and not y.all():
            nudges = f.suited_nudges(t, y, nudges)
        jacobian = f.jacobian(t, y) if sizes is None and y.all() else f.differences(t, y, nudges)
        # A true slope holds over a wider interval too. A jump looks less steep there.
        wide = 8 * nudges * (1.5 + np.cos(np.arange(len(y))))
        rise = f.tried(t, y + wide) - f.tried(t, y - wide)
        expected = 2 * jacobian @ wide
        if ((np.abs(rise) < np.abs(expected) / 2) & (np.abs(expected) > np.abs(jacobian) @ wide / 10)).any():
            jacobian = f.differences(t, y + wide, nudges)
    if not np.isfinite(jacobian).all():
        raise UserCodeError(f"system has no finite Jacobian at t = {t:g}, so it cannot be linearized.")
    return jacobian
