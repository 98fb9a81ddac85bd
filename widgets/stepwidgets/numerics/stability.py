"""Linear stability, worked out by taking steps, so that it holds for any step function.

Near a state, an equation splits into modes. Each mode is a linear system y' = Ay of two unknowns,
and one step of a method on it is a 2 by 2 matrix, whose trace and determinant decide everything.
A method that was given by its coefficients has a formula for the same result. A user's step that
was written for one equation is analysed on that equation, in own_modes.py.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .equation import Equation, UserCodeError, Vector
from .method import Method
from .multistep import Multistep
from .newton import SolveFailed
from .own_modes import OwnStep, own_modes
from .spectrum import DENSE, Spectrum

#: Values of |hλ| at which a limit is looked for: closest together where limits usually lie.
LADDER = np.r_[np.geomspace(1e-9, 0.04, 20), np.geomspace(0.05, 20, 70), np.geomspace(25, 1e6, 30)]
MOST_COUPLED = 60  # unknowns, up to which a user's mechanical step is checked against the whole system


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
    """The modes are `rotations`, `own_modes`, or with `split` they may be `oscillators`."""
    with np.errstate(all="ignore"):
        if modes.dtype == object:
            steps = (h * np.ones(len(modes))).tolist()
            factor: Vector | None = np.array(
                [mode.factor(step) for mode, step in zip(modes, steps, strict=True)]
            )
        else:
            factor = method.factor(h * (modes[:, 0, 0] + 1j * modes[:, 1, 0]))
        if factor is not None:
            bounded = np.abs(factor) <= 1 + _slack(method)
        else:
            matrices = _step_matrices(method, modes, h * np.ones(len(modes)), split)
            (a, b), (c, d) = np.moveaxis(matrices, 0, -1)
            trace, determinant = a + d, a * d - b * c
            root = np.sqrt((a - d) ** 2 + 4 * b * c + 0j)
            factor = (trace + np.where(trace < 0, -root, root)) / 2
            # Jury's test, which unlike the square root above is not thrown by a double eigenvalue.
            slack = _slack(method)
            bounded = (determinant <= 1 + slack) & (np.abs(trace) <= 1 + determinant + slack)
    return Amplification(np.where(np.isfinite(factor), factor, np.inf), ~bounded)


def _slack(method: Method) -> float:
    """Growth per step that is put down to rounding. A user's coefficients and solves have more of it."""
    return 1e-12 if type(method) is Method and not method.own else 1e-9


def region(method: Method, z: Vector, split: bool = False) -> Vector:
    """The size of the factor per step at each z = hλ. The stability region is where it is at most 1."""
    flat = z.ravel()
    modes = oscillators(np.abs(flat) ** 2, -2 * flat.real) if split else rotations(flat)
    return np.abs(amplification(method, modes, 1.0, split).factor).reshape(z.shape)


def has_region(method: Method, split: bool = False) -> bool:
    """Whether a step's effect on y' = λy is a function of hλ, as a region supposes.

    A user's step that was written for one unknown, or has its equation built in, may run and yet have none.
    """
    if method.remembers:
        return False
    if not method.own:
        return True
    z = -0.2 + 0.3j + np.array([0, 0.01, 0.01j, -0.5 + 2j])
    modes = oscillators(np.abs(z) ** 2, -2 * z.real) if split else rotations(z)
    try:
        matrices = _step_matrices(method, modes, np.ones(len(z)), split)
    except UserCodeError:
        return False
    if not np.isfinite(matrices[:3]).all() or np.allclose(matrices[1:], matrices[0]):
        return False
    if split:
        return True
    factors = matrices[:, 0, 0] + 1j * matrices[:, 1, 0]
    if (np.abs(matrices - rotations(factors)).max(axis=(1, 2)) > 1e-3 * (1 + np.abs(factors))).any():
        return False  # it does more than turn and scale
    # Such a function changes alike in every direction of the complex plane.
    along, up = factors[1:3] - factors[0]
    return bool(abs(up - 1j * along) < 0.1 * abs(along))


def imaginary_limit(method: Method, split: bool = False) -> float:
    """How far the region reaches up the imaginary axis: the limit on hω for an undamped swing."""
    swing = Spectrum(None, np.array([1j]), np.zeros((2, 1)))
    return Linearization([swing], method, split).limit()


class Linearization:
    """An equation's modes near one or more states, as a given method meets them."""

    def __init__(self, spectra: Sequence[Spectrum], method: Method, split: bool) -> None:
        self.spectra, self.method, self.split = spectra, method, split
        self.eigenvalues = np.concatenate([spectrum.eigenvalues for spectrum in spectra])
        #: Which of the states each mode belongs to.
        self.state = np.repeat(np.arange(len(spectra)), [len(spectrum.eigenvalues) for spectrum in spectra])
        # Growth that is in the equation is not the method's fault: only a growing mode's rotation counts.
        tamed = np.minimum(self.eigenvalues.real, 0) + 1j * self.eigenvalues.imag
        self.rates, self.undamped = np.abs(tamed), tamed.real == 0
        self.modes = rotations(tamed)
        if split:
            # An overdamped mode has two real eigenvalues. Its shape tells which oscillator it is.
            by_shape = np.hstack([spectrum.oscillators(method.layout) for spectrum in spectra])
            self.modes = oscillators(*np.where(tamed.imag == 0, by_shape, [self.rates**2, -2 * tamed.real]))
        #: Whether this is a user's step that must be analysed on the system's own equation.
        self.tied = method.own and self._is_tied()
        if self.tied:
            self.modes, self.split = own_modes(method, list(spectra)), True

    def _is_tied(self) -> bool:
        """Return whether the step acts on the whole system otherwise than on its modes one by one."""
        index = self.state[np.abs(self.eigenvalues).argmax()]
        spectrum = self.spectra[index]
        if spectrum.jacobian is None or len(spectrum.jacobian) > DENSE:
            return False
        values = spectrum.eigenvalues
        modes = self.modes[self.state == index] if self.split else rotations(values)
        for h in np.array([0.3, 1.3]) / (np.abs(values).max() or 1.0):
            try:
                matrices = _step_matrices(self.method, modes, np.full(len(modes), h), self.split)
            except UserCodeError:
                return True
            if self.split and len(spectrum.jacobian) > MOST_COUPLED:
                return False
            # The trace is the sum of all the factors. A real eigenvalue is only half of a 2 by 2 mode.
            by_modes = np.trace(matrices, axis1=1, axis2=2) @ np.where(values.imag > 0, 1, 0.5)
            whole = np.trace(OwnStep(self.method, spectrum).matrix(float(h)))
            if abs(whole - by_modes) > 1e-5 * len(values):
                return True
        return False

    def step(self, h: float) -> Amplification:
        return amplification(self.method, self.modes, h, self.split)

    def limit(self) -> float:
        """The largest h up to which the method adds no growth.

        A mode that really grows sets no limit, unless it is all but a pure swing that a long step would explode.
        """
        growth = self.eigenvalues.real
        nearly_pure = (growth > 0) & (growth < 0.01 * self.eigenvalues.imag)
        return min(self.limit_of(growth <= 0), self.limit_of(nearly_pure) or math.inf)

    def limit_of(self, among: Vector) -> float:
        """The largest h up to which none of the marked modes grows."""
        if isinstance(self.method, Multistep) and not self.method.zero_stable:
            return 0.0
        live = among & (self.rates > 1e-12 * self.rates.max())
        if not live.any():
            return math.inf
        modes, rates, undamped = self.modes[live], self.rates[live], self.undamped[live]
        # On an undamped mode, growth of high order in h hides in rounding at small h, so look no lower than 0.05.
        z = LADDER[:: 3 if self.method.own else 1]
        h = np.maximum(z, np.where(undamped, 0.05, 100 * _slack(self.method))[:, None]) / rates[:, None]
        if self.tied:  # one step matrix serves all the modes of a state, so they share their steps
            h = 1.5 ** np.ceil(np.log(h * rates.max()) / np.log(1.5)) / rates.max()
        grows = self._grows(modes, h)
        if grows[:, 0].any():
            return 0.0
        if not grows.any():
            return math.inf
        first = grows.argmax(axis=1)
        rows = np.flatnonzero(grows.any(axis=1))
        # Growth that creeps up out of the rounding, and crosses no edge, was there all along.
        beyond = amplification(self.method, modes[rows], h[rows, first[rows]], self.split).factor
        rounding = np.abs(beyond) < 1 + 20 * _slack(self.method)
        if (undamped[rows] & rounding & (h[rows, first[rows]] * rates[rows] < 1)).any():
            return 0.0
        high = h[rows, first[rows]].min()
        rows = rows[h[rows, first[rows] - 1] < high]
        low = h[rows, first[rows] - 1].min()
        pieces = 2 if self.method.own else 64
        while high - low > 1e-13 * high:
            inner = np.linspace(low, high, pieces + 1)
            tried = self._grows(modes[rows], np.tile(inner[1:-1], (len(rows), 1)))
            i = np.r_[tried.any(axis=0), True].argmax()
            low, high = inner[i], inner[i + 1]
        digits = 11 if _slack(self.method) < 1e-9 else 9
        return float(f"{self._coupled(low):.{digits}g}")

    def _grows(self, modes: Vector, h: Vector) -> Vector:
        """Whether each mode grows at each step in its row of h."""
        repeated = np.repeat(modes, h.shape[1], 0)
        return amplification(self.method, repeated, h.ravel(), self.split).grows.reshape(h.shape)

    def coupled_factor(self, h: float) -> float | None:
        """Forces that depend on velocity couple a split method's modes. This is their factor's size, together."""
        jacobian = self.spectra[0].jacobian
        if self.tied or not self.split or len(self.spectra) > 1 or jacobian is None or len(jacobian) > DENSE:
            return None
        order, n = self.method.layout or range(len(jacobian)), len(jacobian) // 2
        jacobian = jacobian[np.ix_(order, order)]
        if n == 1 or not jacobian[n:, n:].any() or (self.eigenvalues.real > 1e-4 * self.rates.max()).any():
            return None
        matrix = _step_matrix(self.method, jacobian, h)
        if not np.isfinite(matrix).all():
            return math.inf
        factors = np.linalg.eigvals(matrix)
        # A free position has a factor of exactly 1, which rounding blurs.
        largest = float(np.abs(factors[np.abs(factors - 1) > 1e-4]).max(initial=0))
        return largest if largest > 1 + 1e-9 else min(largest, 1.0)

    def _coupled(self, limit: float) -> float:
        """The limit once the modes are tested together, which can lower it."""

        def grows(h: float) -> bool:
            return (self.coupled_factor(h) or 0) > 1

        low, high = 0.0, limit * (1 - 1e-6)
        if not grows(high):
            return limit
        for _ in range(30):
            middle = (low + high) / 2
            low, high = (low, middle) if grows(middle) else (middle, high)
        return 0.0 if self.undamped.all() and low * self.rates.max() < 0.05 else low
