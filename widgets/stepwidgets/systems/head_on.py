"""Two equal balls that meet head on."""

from typing import Any

import numpy as np

from ..arguments import real
from ..numerics.equation import Vector
from ..numerics.run import Trajectory, Verdict
from ..numerics.system import ContactSystem
from ..wording import apart, num


class HeadOn(ContactSystem):
    """Two balls on a line, centres `gap` apart, each moving toward the other at `speed`.

    The contact is a position correction, so balls that meet stop dead, like clay.
    """

    columns = (("left", "m"), ("right", "m"), ("v_left", "m/s"), ("v_right", "m/s"))

    def __init__(self, speed: float = 5.0, radius: float = 0.1, gap: float = 2.0) -> None:
        self.initial_speed = real("speed", speed, at_least=0)
        self.radius = real("radius", radius, above=0)
        self.gap = real("gap", gap, above=0)
        if self.gap < 2 * self.radius:
            raise ValueError(f"gap must be at least two radii, {2 * self.radius:g}, not {self.gap:g}.")

    def __repr__(self) -> str:
        return f"HeadOn(speed={self.initial_speed}, radius={self.radius}, gap={self.gap})"

    def initial_state(self) -> Vector:
        return np.array([-self.gap / 2, self.gap / 2, self.initial_speed, -self.initial_speed])

    def advance(self, y: Any, h: float) -> Vector:
        """Move, then push overlapping balls apart the short way."""
        left, right, v_left, v_right = y.tolist()
        a, b = left + h * v_left, right + h * v_right
        if abs(b - a) >= 2 * self.radius:
            return np.array([a, b, v_left, v_right])
        # Centres that coincide, to rounding, have not passed each other.
        order = right - left if abs(b - a) <= 1e-8 * self.radius else b - a
        middle, half = (a + b) / 2, self.radius if order > 0 else -self.radius
        a, b = middle - half, middle + half
        return np.array([a, b, (a - left) / h, (b - right) / h])

    def positions(self, y: Vector) -> Vector:
        return y[:, :2, None]

    def speed(self, t: float, y: Vector) -> float:
        return float(max(abs(y[2]), abs(y[3])))

    def acceleration_bound(self, t: float, y: Vector) -> float:
        return 0.0

    def judge(self, run: Trajectory) -> Verdict:
        between = run.substep_y[:, 1] - run.substep_y[:, 0]
        move = self.initial_speed * run.longest_step
        swapped = np.flatnonzero(between < 0)
        met = np.flatnonzero(between[1:] <= 2 * self.radius * (1 + 1e-9)) + 1
        if events := [*swapped[:1], *met[:1]]:
            # The pace of the approach, taken from a substep that the frame's end did not cut short.
            move = self.initial_speed * float(np.diff(run.substep_t[: events[0] + 1]).max())
        radius = num(self.radius)
        if len(swapped):
            return Verdict(
                "tunnelled",
                f"Tunnels: each ball moves {apart(move, self.radius)} m in one step, more than its radius "
                f"of {radius} m, and their centres get past each other. Keep each move within a radius.",
            )
        if not len(met):
            return Verdict("stable", f"Stable: the balls have not met, and are {num(between[-1])} m apart.")
        if move > self.radius * (1 + 1e-9):
            return Verdict(
                "stable",
                f"Caught by luck: each ball moves {apart(move, self.radius)} m in one step, more than its "
                f"radius of {radius} m. From another starting gap they would pass through.",
                "lucky",
            )
        return Verdict(
            "stable",
            f"Caught: each ball moves at most {num(move)} m in one step, within its radius of {radius} m, "
            "so the centres cannot get past each other.",
        )
