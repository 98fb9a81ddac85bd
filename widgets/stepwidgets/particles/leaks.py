"""Putting back the drops of fluid that a hard splash has forced through a solid's skin."""

from collections.abc import Sequence

import numpy as np

from ..numerics.equation import Vector
from .state import Body, Particles


def _skin(body: Body) -> Vector:
    """The particles that outline a blob or a box, counterclockwise. A box one particle thick has no inside."""
    if body.kind == "blob":
        return body.particles
    arms = body.rest - body.rest.mean()
    corners = np.flatnonzero(np.abs(arms) > (1 - 1e-6) * np.abs(arms).max())
    return body.particles[corners[np.argsort(np.angle(arms[corners]))]]


class Leaks:
    """Inside a solid, contacts push a drop from all sides at once, and it would stay there for good."""

    def __init__(self, bodies: Sequence[Body], walls: Vector | None) -> None:
        fluids = [body.particles for body in bodies if body.kind == "fluid"]
        self.drops = np.concatenate(fluids) if fluids else np.zeros(0, int)
        skins = [_skin(body) for body in bodies if fluids and body.kind in ("box", "blob")]
        self.skins = [skin for skin in skins if len(skin) > 2]
        self.walls = np.array([-np.inf, -np.inf, np.inf, np.inf]) if walls is None else walls

    def mend(self, particles: Particles) -> None:
        """Move each such drop out by the shortest way that no wall blocks. Its velocity is kept."""
        p, (left, bottom, right, top) = particles.p, self.walls
        for skin in self.skins:
            start = p[skin]
            centre, edge = start.mean(), np.roll(start, -1) - start + 1e-150
            near = self.drops[np.abs(p[self.drops] - centre) < np.abs(start - centre).max()]
            arms = start - p[near, None]
            winding = np.angle((arms + edge) * arms.conj()).sum(axis=1)
            for drop in near[winding > np.pi]:
                foot = start + edge * np.clip(((p[drop] - start) / edge).real, 0, 1)
                exits = foot - 1j * edge / np.abs(edge) * (particles.radius[skin] + particles.radius[drop])
                free = exits[
                    (left < exits.real) & (exits.real < right) & (bottom < exits.imag) & (exits.imag < top)
                ]
                if len(free):
                    p[drop] = free[np.abs(free - p[drop]).argmin()]
