"""A rod of 1 m on a grid: its runs, its waves, and the verdict on a run."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from stepwidgets.authoring import Run, Vector, Verdict, frames_for, num, num_below, num_unlike

from .starts import Start
from .steps import METHODS

DURATION = 10.0  # s
ROUNDING = 1e-9  # a factor this close to -1 is -1
VISIBLE = 0.005  # of the start's highest temperature
EXPLODED = 3.0  # times the start's highest temperature
CHECKS = 48  # steps, at most, that are compared with the true heat


def explicit_limit(diffusivity: float, cells: float) -> float:
    """The h at which the shortest wave's factor, 1 - 4 r sin²(θ/2), is -1. It is just over Δx²/2D."""
    angle = math.pi * (cells - 1) / cells
    return 1 / (2 * diffusivity * cells**2 * math.sin(angle / 2) ** 2)


@dataclass(frozen=True, eq=False)
class Rod:
    start: Start
    diffusivity: float
    cells: int
    h: float

    @property
    def r(self) -> float:
        return self.diffusivity * self.h * self.cells**2

    @property
    def limit(self) -> float:
        return explicit_limit(self.diffusivity, self.cells)

    @cached_property
    def x(self) -> Vector:
        """The grid's points, with both ends."""
        return np.arange(self.cells + 1) / self.cells

    @cached_property
    def t(self) -> Vector:
        return self.h * np.arange(frames_for(DURATION, self.h) + 1)

    @cached_property
    def checked(self) -> Vector:
        """The steps at which the true heat is worked out: most of them early, when it changes fastest."""
        steps = len(self.t) - 1
        if steps <= CHECKS:
            return np.arange(1, steps + 1)
        return np.unique(np.geomspace(1, steps, CHECKS).round().astype(int))

    @cached_property
    def truth(self) -> Vector:
        return self.start.later(self.diffusivity, self.t[self.checked], self.x)

    @cached_property
    def waves(self) -> Vector:
        """Row m - 1 is sin(mπx) at the inner points. A step keeps the shape of each, and the last is a sawtooth."""
        return np.sin(np.pi * np.outer(np.arange(1, self.cells), self.x[1:-1]))

    def heights(self, u: Vector) -> Vector:
        """How much of each wave the inner temperatures u hold."""
        return self.waves @ u * 2 / self.cells

    def factors(self, method: str) -> Vector:
        """What a step multiplies each wave by, found by stepping their sum."""
        step = METHODS[method][0]
        return self.heights(step(self.waves.sum(axis=0), self.r))

    def run(self, method: str) -> Run:
        step, r = METHODS[method][0], self.r
        u = np.zeros((len(self.t), self.cells + 1))
        u[0, 1:-1] = self.start.at(self.x[1:-1])
        for n in range(1, len(u)):
            u[n, 1:-1] = step(u[n - 1, 1:-1], r)
        columns = tuple((f"u at {place:.4g} m", "°C") for place in self.x)
        return Run.recorded(self.t, u, columns, self._verdict(method, u), len(u) - 1, METHODS[method])

    def exploded_at(self, u: Vector) -> float | None:
        blown = np.flatnonzero(np.abs(u).max(axis=1) > EXPLODED * u[0].max())
        return float(self.t[blown[0]]) if len(blown) else None

    def _verdict(self, method: str, u: Vector) -> Verdict:
        misses = np.abs(u[self.checked] - self.truth).max(axis=1)
        error = float(misses.max() / (self.start.u.max() or 1))
        factor = float(self.factors(method)[-1])
        if method == "explicit" and factor < -1 - ROUNDING:
            verdict = self._growing(u, factor)
        elif method == "explicit" and factor < -1 + ROUNDING:
            text = "On the edge: a sawtooth neither grows nor fades. Each step multiplies the shortest wave by −1."
            verdict = Verdict("marginal", text)
        else:
            verdict = self._bounded(u, factor, f"At the end it is off by up to {num(misses[-1], 2)} °C.")
        return replace(verdict, error=error if math.isfinite(error) else math.inf)

    def _growing(self, u: Vector, factor: float) -> Verdict:
        cause = (
            f"Each step multiplies the shortest wave by {num_unlike(factor, -1)}. "
            f"The limit is h = {num_below(self.limit, self.h)} s."
        )
        if (exploded := self.exploded_at(u)) is not None:
            text = f"Explodes: a sawtooth has swamped the heat by t = {num(exploded)} s. {cause}"
            return Verdict("unstable", text, "explodes")
        first, last = (abs(self.heights(row[1:-1])[-1]) for row in (u[0], u[-1]))
        if last <= VISIBLE * u[0].max():
            return Verdict(
                "unstable", f"Unstable, though this run ends before a growing sawtooth shows. {cause}"
            )
        grown = f"from {num(first, 2)} to {num(last, 2)} °C" if first > 1e-9 else f"to {num(last, 2)} °C"
        return Verdict("unstable", f"Unstable: a sawtooth grows {grown}. {cause}")

    def _bounded(self, u: Vector, factor: float, accuracy: str) -> Verdict:
        shortest = f"Each step multiplies the shortest wave by {num_unlike(round(factor, 12), -1, 1)}."
        if not u[0].any() and self.start.u.any():
            return Verdict(
                "undecided", "The grid misses the heat, which lies between its points. Use more cells."
            )
        if has_false_bumps(u):
            text = f"Stable, but it rings: it makes peaks or dips that real heat never does. {shortest} {accuracy}"
            return Verdict("oscillating", text, "ringing")
        return Verdict("stable", f"Stable: the heat spreads smoothly. {shortest} {accuracy}")


def has_false_bumps(u: Vector) -> bool:
    """Real heat never leaves its starting range, and never gains a peak or a dip."""
    slack = VISIBLE * u[0].max()
    if u.min() < -slack or u.max() > u[0].max() + slack:
        return True
    return bool(_turns(u[1:], slack).max() > _turns(u[:1], 0)[0])


def _turns(u: Vector, slack: float) -> Vector:
    """How often each row turns between rising and falling. A change of at most `slack` is neither."""
    rises = np.diff(u, axis=1)
    signs = np.sign(rises) * (np.abs(rises) > slack)
    latest = np.maximum.accumulate(np.abs(signs).astype(int) * np.arange(signs.shape[1]), axis=1)
    signs = np.take_along_axis(signs, latest, axis=1)
    return (signs[:, 1:] * signs[:, :-1] < 0).sum(axis=1)
