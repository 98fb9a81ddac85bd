"""Linear stability, worked out by taking steps, so that it holds for any step function.

Near a state, an equation splits into modes. Each mode is a linear system y' = Ay of two unknowns,
and one step of a method on it is a 2 by 2 matrix, whose trace and determinant decide everything.
"""

import math
from dataclasses import dataclass

import numpy as np

from .equation import Equation, UserCodeError, Vector
from .methods import Method
from .newton import SolveFailed
from .reference import DENSE

NOISE = 1e-7  # a part of an eigenvalue this small beside the whole is the Jacobian's rounding


def rotations(eigenvalues: Vector) -> Vector:
    """y' = λy for complex y, written with its real and imaginary parts."""
    a, b = eigenvalues.real, eigenvalues.imag
    return np.moveaxis(np.array([[a, -b], [b, a]]), -1, 0)


def oscillators(stiffness: Vector, damping: Vector) -> Vector:
    """q'' = -stiffness q - damping q', for methods that treat positions and velocities differently."""
    return np.moveaxis(np.array([[0 * stiffness, 0 * stiffness + 1], [-stiffness, -damping]]), -1, 0)


def _step_matrix(method: Method, a: Vector, h: float) -> Vector:
    """The matrix of one step on y' = ay."""
    f = Equation(lambda t, y: a @ y, lambda t, y: a)
    try:
        return np.array([method.step(f, 0.0, unit, h) for unit in np.eye(len(a))]).T
    except (SolveFailed, OverflowError):
        return np.full(a.shape, np.inf)


def _step_matrices(method: Method, modes: Vector, h: Vector, split: bool) -> Vector:
    if method.own or len(modes) == 1:
        # One at a time, and in one unknown where that will do: all that a student's step may expect.
        return np.array(
            [
                _step_matrix(method, a, step)
                if split or a[1, 0]
                else np.diag([_step_matrix(method, a[:1, :1], step)[0, 0]] * 2)
                for a, step in zip(modes, h.tolist(), strict=True)
            ]
        )
    # All at once, as one large system, with time rescaled so that every step is 1.
    scaled = modes * h[:, None, None]
    if split:
        scaled[:, 0, 1], scaled[:, 1, 0] = 1, scaled[:, 1, 0] * h
    blocks = _Blocks(scaled)
    f = Equation(lambda t, y: blocks.times(y), lambda t, y: blocks)
    columns = [method.step(f, 0.0, np.repeat(unit, len(modes)), 1.0).reshape(2, -1) for unit in np.eye(2)]
    return np.transpose(columns)


@dataclass(frozen=True)
class _Blocks:
    """Independent 2 by 2 systems, with all their first unknowns ahead of all their second ones."""

    a: Vector

    def times(self, y: Vector) -> Vector:
        return np.einsum("nij,jn->in", self.a, y.reshape(2, -1)).ravel()

    def solver(self, h: float) -> object:
        (a, b), (c, d) = np.moveaxis(np.eye(2) - h * self.a, 0, -1)
        determinant = a * d - b * c
        determinant[determinant == 0] = 1e-15  # on a pole of the method
        return _Blocks(np.moveaxis(np.array([[d, -b], [-c, a]]) / determinant, -1, 0)).times


@dataclass(frozen=True)
class Amplification:
    """What one step does to each of some modes."""

    factor: Vector  # complex: the step matrix's larger eigenvalue
    grows: Vector  # whether its size is above 1 by more than rounding


def amplification(method: Method, modes: Vector, h: float | Vector, split: bool = False) -> Amplification:
    """`split` says that the modes are `oscillators` and not `rotations`."""
    with np.errstate(all="ignore"):
        (a, b), (c, d) = np.moveaxis(_step_matrices(method, modes, h * np.ones(len(modes)), split), 0, -1)
        trace, determinant = a + d, a * d - b * c
        root = np.sqrt((a - d) ** 2 + 4 * b * c + 0j)
        factor = (trace + np.where(trace < 0, -root, root)) / 2
        # Jury's test, which unlike the square root above is not thrown by a double eigenvalue.
        slack = 1e-9 if method.own else 1e-12
        bounded = (determinant <= 1 + slack) & (np.abs(trace) <= 1 + determinant + slack)
    return Amplification(np.where(np.isfinite(factor), factor, np.inf), ~bounded)


def region(method: Method, z: Vector, split: bool = False) -> Vector:
    """The size of the factor per step at each z = hλ. The stability region is where it is at most 1."""
    flat = z.ravel()
    modes = oscillators(np.abs(flat) ** 2, -2 * flat.real) if split else rotations(flat)
    return np.abs(amplification(method, modes, 1.0, split).factor).reshape(z.shape)


class Linearization:
    """An equation's modes near one state, as a given method meets them."""

    def __init__(self, f: Equation, t: float, y: Vector, method: Method, mechanical: bool) -> None:
        self.method = method
        self.split = mechanical and (method.mechanical or method.own)
        self.jacobian = None
        if len(y) <= 4 * DENSE:
            jacobian = f.jacobian(t, y)
            self.jacobian = jacobian.toarray() if hasattr(jacobian, "toarray") else jacobian
            if not np.isfinite(self.jacobian).all():
                raise UserCodeError(
                    f"system has no finite Jacobian at t = {t:g}, so it cannot be linearized."
                )
            values, vectors = np.linalg.eig(self.jacobian)
        else:
            values, vectors = _fastest_modes(f, t, y)
        size = np.abs(values)
        real, imag = (np.where(np.abs(part) > NOISE * size, part, 0) for part in (values.real, values.imag))
        # One of each conjugate pair will do.
        self.eigenvalues = (real + 1j * imag)[imag >= 0]
        # Growth that is in the equation is not the method's fault: only a growing mode's rotation counts.
        tamed = np.minimum(self.eigenvalues.real, 0) + 1j * self.eigenvalues.imag
        self.rates, self.undamped = np.abs(tamed), tamed.real == 0
        self.modes = rotations(tamed)
        if self.split:
            stiffness, damping = self.rates**2, -2 * tamed.real
            if self.jacobian is not None and (tamed.imag == 0).any():
                # An overdamped mode has two real eigenvalues. Its shape tells which oscillator it is.
                n = len(y) // 2
                q = vectors[:n, imag >= 0]
                found = [
                    np.maximum(0, -(q.conj() * (block @ q)).sum(0).real / (np.abs(q) ** 2).sum(0))
                    for block in (self.jacobian[n:, :n], self.jacobian[n:, n:])
                ]
                stiffness, damping = np.where(tamed.imag == 0, found, [stiffness, damping])
            self.modes = oscillators(stiffness, damping)

    def step(self, h: float) -> Amplification:
        return amplification(self.method, self.modes, h, self.split)

    def limit(self) -> float:
        """The largest h up to which no mode grows."""
        live = self.rates > 1e-12 * self.rates.max()
        if not live.any():
            return math.inf
        modes, rates, undamped = self.modes[live], self.rates[live], self.undamped[live]
        # On an undamped mode, growth of order h⁴ hides in rounding at small h, so look no lower than 0.05.
        z = np.geomspace(np.where(undamped, 0.05, 1e-9), 1e6, 30 if self.method.own else 90).T
        h = z / rates[:, None]
        grows = amplification(self.method, np.repeat(modes, h.shape[1], 0), h.ravel(), self.split).grows
        grows = grows.reshape(h.shape)
        if grows[:, 0].any():
            return 0.0
        if not grows.any():
            return math.inf
        first = grows.argmax(axis=1)
        rows = np.flatnonzero(grows.any(axis=1))
        high = h[rows, first[rows]].min()
        rows = rows[h[rows, first[rows] - 1] < high]
        low = h[rows, first[rows] - 1].min()
        pieces = 2 if self.method.own else 64
        while high - low > 1e-13 * high:
            inner = np.linspace(low, high, pieces + 1)
            tried = amplification(
                self.method,
                np.tile(modes[rows], (pieces - 1, 1, 1)),
                np.repeat(inner[1:-1], len(rows)),
                self.split,
            )
            i = np.r_[tried.grows.reshape(pieces - 1, -1).any(axis=1), True].argmax()
            low, high = inner[i], inner[i + 1]
        return float(f"{self._coupled(low):.11g}")

    def _coupled(self, limit: float) -> float:
        """Uneven damping couples a split method's modes, which can lower the limit: test them together."""
        jacobian = self.jacobian
        if not self.split or jacobian is None or len(jacobian) > DENSE or (self.eigenvalues.real > 0).any():
            return limit

        def grows(h: float) -> bool:
            matrix = _step_matrix(self.method, jacobian, h)
            return not np.isfinite(matrix).all() or np.abs(np.linalg.eigvals(matrix)).max() > 1 + 1e-6

        low, high = 0.0, limit * (1 - 1e-6)
        if self.undamped.all() or not grows(high):
            return limit
        for _ in range(30):
            middle = (low + high) / 2
            low, high = (low, middle) if grows(middle) else (middle, high)
        return low


def _fastest_modes(f: Equation, t: float, y: Vector) -> tuple[Vector, Vector]:
    """The largest few eigenvalues of a big system, which set its limit, with no dense matrix."""
    from scipy.sparse.linalg import ArpackError, LinearOperator, eigs

    if f.has_jacobian:
        operator = f.jacobian(t, y)
    else:
        nudge = 1e-6 * (np.abs(y).max() or 1.0)
        operator = LinearOperator(
            (len(y), len(y)), lambda v: (f(t, y + nudge * v) - f(t, y - nudge * v)) / (2 * nudge), dtype=float
        )
    try:
        values, vectors = eigs(
            operator, k=2, tol=1e-4, ncv=40, maxiter=300, v0=np.random.default_rng(0).normal(size=len(y))
        )
    except ArpackError:
        raise UserCodeError("system is too large for its eigenvalues to be found.") from None
    size = np.abs(values)
    real, imag = (np.where(np.abs(part) > 1e-3 * size, part, 0) for part in (values.real, values.imag))
    return real + 1j * np.abs(imag), vectors
