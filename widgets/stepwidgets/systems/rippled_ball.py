"""A ball that slides on a rippled surface."""

import math
from typing import Any, NamedTuple

import numpy as np

from ..arguments import real
from ..numerics.equation import Vector
from ..numerics.run import Trajectory, Verdict
from ..numerics.substeps import Cfl
from ..numerics.system import ContactSystem, G
from ..wording import apart, count, num

TOUCHING = 1e-9  # wavelengths; a ball this close to the surface is on it


class Phases(NamedTuple):
    """The inside of one step. Points and vectors are complex numbers, x + iy."""

    push: complex  # from the ground, per unit mass
    friction: complex  # per unit mass
    predicted: complex  # where Euler puts the ball
    position: complex  # after the correction
    velocity: complex


class RippledBall(ContactSystem):
    """A ball whose centre runs on y = amplitude*cos(2*pi*s/wavelength), from rest.

    `start` is its horizontal position in wavelengths, and `friction` is Coulomb's coefficient.
    """

    columns = (("px", "m"), ("py", "m"), ("vx", "m/s"), ("vy", "m/s"))

    def __init__(
        self,
        amplitude: float = 0.08,
        wavelength: float = 1.0,
        radius: float = 0.1,
        friction: float = 0.03,
        start: float = 0.25,
    ) -> None:
        self.amplitude = real("amplitude", amplitude, at_least=0, at_most=1e6)
        self.wavelength = real("wavelength", wavelength, at_least=1e-6, at_most=1e6)
        self.radius = real("radius", radius, above=0)
        self.friction = real("friction", friction, at_least=0)
        self.start = real("start", start, at_least=-1e6, at_most=1e6)
        curvature = self.amplitude * self.wavenumber**2
        if self.radius * curvature >= 1:
            raise ValueError(
                f"radius must be under the ripples' radius of curvature, {1 / curvature:.3g} m, not "
                f"{self.radius:g}. Use a smaller radius or amplitude, or a longer wavelength."
            )

    @property
    def wavenumber(self) -> float:
        return 2 * math.pi / self.wavelength

    @property
    def linear_limit(self) -> float:
        """2/ω for small swings at the bottom of a valley."""
        omega = self.wavenumber * math.sqrt(G * self.amplitude)
        return 2 / omega if omega else math.inf

    def height(self, s: float) -> float:
        return self.amplitude * math.cos(self.wavenumber * s)

    def tangent(self, s: float) -> complex:
        along = complex(1, -self.amplitude * self.wavenumber * math.sin(self.wavenumber * s))
        return along / abs(along)

    def nearest(self, p: complex) -> complex:
        """The point of the surface nearest to p.

        By symmetry it lies between the same crest and trough as p, where the distance has one
        minimum. Newton's method finds it, inside a bracket that bisection falls back on.
        """
        a, k = self.amplitude, self.wavenumber
        offset = math.remainder(p.real, self.wavelength)  # from the nearest crest
        low, high = 0.0, self.wavelength / 2
        u = abs(offset)
        s = max(u, 1e-9 * high)
        for _ in range(80):
            y, slope = a * math.cos(k * s), -a * k * math.sin(k * s)
            first = s - u + (y - p.imag) * slope  # derivatives of half the squared distance
            second = 1 + slope * slope - (y - p.imag) * k * k * y
            low, high = (s, high) if first <= 0 else (low, s)
            target = s - first / second if second > 0 else -1.0
            previous, s = s, target if low <= target <= high else (low + high) / 2
            if abs(s - previous) <= 1e-12 * self.wavelength:
                break
        return complex(p.real - offset + math.copysign(s, offset), a * math.cos(k * s))

    def phases(self, p: complex, v: complex, h: float) -> Phases:
        """One step: forces, Euler, the correction, and the velocity that it implies."""
        gravity = -1j * G
        push = friction = 0j
        if p.imag <= self.height(p.real) + TOUCHING * self.wavelength:
            along = self.tangent(p.real)
            push = G * along.real * (1j * along)  # cancels the part of gravity into the ground
            sliding = (v / along).real - h * G * along.imag
            grip = min(self.friction * abs(push), abs(sliding) / h)  # never past zero speed
            friction = -math.copysign(grip, sliding) * along
        v += h * (gravity + push + friction)
        predicted = p + h * v
        if not math.isfinite(abs(predicted)):
            raise OverflowError
        inside = predicted.imag < self.height(predicted.real)
        position = self.nearest(predicted) if inside else predicted
        return Phases(push, friction, predicted, position, (position - p) / h)

    def advance(self, y: Any, h: float) -> Vector:
        px, py, vx, vy = y.tolist()
        *_, p, v = self.phases(complex(px, py), complex(vx, vy), h)
        return np.array([p.real, p.imag, v.real, v.imag])

    def initial_state(self) -> Vector:
        s = self.start * self.wavelength
        return np.array([s, self.height(s), 0.0, 0.0])

    def positions(self, y: Vector) -> Vector:
        return y[:, None, :2]

    def speed(self, t: float, y: Vector) -> float:
        return math.hypot(y[2], y[3])

    def acceleration_bound(self, t: float, y: Vector) -> float:
        return G

    def hills_jumped(self, run: Trajectory) -> Vector:
        """Each frame's horizontal move, in wavelengths."""
        return np.diff(run.y[:, 0]) / self.wavelength

    def judge(self, run: Trajectory) -> Verdict:
        hills = run.substep_y[:, 0] / self.wavelength
        # From rest the true ball cannot climb past its starting height, so it keeps to its valley.
        if np.abs(hills - (math.floor(self.start) + 0.5)).max() > 0.5 + TOUCHING:
            return self._thrown_out(run, hills)
        moves = np.diff(hills)
        moving = np.flatnonzero(np.abs(moves) > TOUCHING * run.h)
        if not len(moving):
            return Verdict("stable", "Stable: the ball has moved 0 m from where it started.", "settles")
        longest = float(np.diff(run.substep_t)[moving].max())
        if longest > self.linear_limit:
            return Verdict(
                "oscillating",
                f"Rattles: a step of {apart(longest, self.linear_limit)} s is above the valley's linear "
                f"limit 2/ω = {num(self.linear_limit)} s. The ball stays in, but is flung from side to "
                f"side by up to {num(run.largest_move.max(), 2)} m a step.",
                "rattles",
            )
        swings = count(int(np.count_nonzero(np.diff(np.sign(moves[moving])))) + 1, "swing")
        move = f"No step moves it more than {num(run.largest_move.max(), 2)} m."
        if moving[-1] + 2 < len(moves):
            stop = num(run.substep_t[moving[-1] + 1], 2)
            return Verdict(
                "stable", f"Settles: friction stops it after {swings}, at {stop} s. {move}", "settles"
            )
        return Verdict("stable", f"Stays in its valley: {swings} in {num(run.t[-1])} s. {move}", "swings")

    def _thrown_out(self, run: Trajectory, hills: Vector) -> Verdict:
        if isinstance(run.rule, Cfl) and run.rule.rule == "speed" and run.largest_move[0] > run.rule.x:
            return Verdict(
                "unstable",
                "Thrown out: at rest the speed is 0, so the speed rule takes 1 substep, and the ball moves "
                f"{num(run.largest_move[0], 2)} m although x = {num(run.rule.x)} m. "
                "The acceleration rule foresees that.",
                "wanders",
            )
        jumps = np.abs(self.hills_jumped(run))
        gains = np.diff(jumps)
        if len(gains) >= 2 and (gains[-max(2, len(gains) // 2) :] > 0.5).all():
            first = ", ".join(f"{jump:.1f}" for jump in jumps[:3])
            return Verdict(
                "unstable",
                f"Runs away: it jumps {first} … {num(jumps[-1])} hills a step, because each step of "
                f"{num(run.longest_step)} s lands on a slope that speeds it up again.",
                "runs away",
            )
        reach = np.abs(hills - self.start).max()
        return Verdict(
            "unstable",
            f"Wanders: a step of {num(run.longest_step)} s throws the ball out of its valley, and it strays "
            f"{num(reach, 2)} hills, in uneven jumps of up to {num(jumps.max(), 2)}. The true ball could never climb above its start.",
            "wanders",
        )
