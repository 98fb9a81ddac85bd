"""A pulse carried along a periodic grid: u_t + c u_x = 0."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..arguments import choice
from ..numerics.equation import Equation, Vector
from ..numerics.methods import Method
from ..numerics.run import Trajectory, Verdict
from ..numerics.system import System
from ..wording import apart, num

Scheme = Callable[[Vector, Vector, Vector, float], Vector]


def upwind(left: Vector, u: Vector, right: Vector, courant: float) -> Vector:
    """Take the slope from the side that the flow comes from."""
    return u - courant * (u - left)


def lax_wendroff(left: Vector, u: Vector, right: Vector, courant: float) -> Vector:
    """The centred slope, and the second term of the Taylor series in time."""
    return u - courant / 2 * (right - left) + courant**2 / 2 * (right - 2 * u + left)


def centred(left: Vector, u: Vector, right: Vector, courant: float) -> Vector:
    """Explicit Euler in time, with the centred slope."""
    return u - courant / 2 * (right - left)


SCHEMES: dict[str, Scheme] = {"upwind": upwind, "Lax-Wendroff": lax_wendroff, "centred": centred}


def gain(scheme: Scheme, courant: float, angle: Vector) -> Vector:
    """What one step multiplies a wave's height by, if the wave turns by `angle` from cell to cell."""
    return np.abs(scheme(np.exp(-1j * angle), np.ones_like(angle), np.exp(1j * angle), courant))


class Advection(System):
    """A square pulse moving at c = 1 m/s round a ring of 1 m. The methods are SCHEMES."""

    def __init__(self, cells: int = 50) -> None:
        self.dx = 1 / cells
        self.centres = (np.arange(cells) + 0.5) * self.dx
        self.columns = tuple((f"u[{i}]", "") for i in range(cells))

    def exact(self, t: float | Vector, position: Vector) -> Vector:
        return (np.abs((position - t) % 1 - 0.2) < 0.1).astype(float)

    def initial_state(self) -> Vector:
        return self.exact(0, self.centres)

    def method(self, method: Any) -> Method:
        name = choice("method", method or "upwind", SCHEMES)

        def step(f: Equation, t: float, u: Vector, h: float) -> Vector:
            f.evaluations += 1
            ring = np.concatenate([u[-1:], u, u[:1]])
            return SCHEMES[name](ring[:-2], u, ring[2:], h / self.dx)

        return Method(step, name)

    def equation(self) -> Equation:
        return Equation(lambda t, u: (np.roll(u, 1) - np.roll(u, -1)) / (2 * self.dx))

    def positions(self, y: Vector) -> Vector:
        return y[..., None]

    def speed(self, t: float, y: Vector) -> float:
        return 1.0

    def acceleration_bound(self, t: float, y: Vector) -> float:
        return 0.0

    def judge(self, run: Trajectory) -> Verdict:
        courant, scheme = run.longest_step / self.dx, SCHEMES[run.method.label]
        angles = np.linspace(0, np.pi, 65)
        worst, end = gain(scheme, courant, angles).max(), run.y[-1]
        if worst > 1 + 1e-12:
            cure = (
                "No C cures that."
                if gain(scheme, 0.01, angles).max() > 1 + 1e-12
                else "It needs C at most 1."
            )
            return Verdict(
                "unstable", f"Explodes: some waves grow by a factor of {apart(worst, 1)} a step. {cure}"
            )
        if np.abs(end - self.exact(run.t[-1], self.centres)).max() < 1e-9:
            return Verdict("stable", "Exact: at C = 1 each step moves the pulse by one whole cell.")
        if run.y.min() < -1e-9:
            text = (
                f"Stable, but ripples trail the edges: u ranges from {num(end.min(), 2)} to {num(end.max())}."
            )
            return Verdict("oscillating", text, "ringing")
        return Verdict(
            "stable",
            f"Stable, but smeared: the pulse's height falls from 1 to {apart(end.max(), 1)}.",
            "damped",
        )
