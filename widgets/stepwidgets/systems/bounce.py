"""Two discs on a line, advanced by Verlet with no velocities at all."""

import numpy as np

from ..numerics.equation import Vector


def separate(q: Vector, masses: Vector, span: float) -> Vector:
    """Push an overlapping pair apart, about its centre of mass."""
    return q + (span - (q[1] - q[0])) * np.array([-masses[1], masses[0]]) / masses.sum()


def bounce(q: Vector, v: Vector, masses: Vector, restitution: float, h: float) -> Vector:
    """The previous positions that make Verlet leave a collision with the right velocities."""
    together = masses @ v / masses.sum()
    v_after = together - restitution * (v - together)
    return q - h * v_after


def collide(
    q: Vector, v: Vector, masses: Vector, span: float, h: float, steps: int, restitution: float | None
) -> tuple[Vector, Vector]:
    """Positions and previous positions after each step. With no restitution, contacts are only projected."""
    states = [(q, q - h * v)]
    for _ in range(steps):
        q_prev, q = states[-1][0], 2 * states[-1][0] - states[-1][1]
        if q[1] - q[0] < span * (1 - 1e-12):
            v, q = (q - q_prev) / h, separate(q, masses, span)
            if restitution is not None:
                q_prev = bounce(q, v, masses, restitution, h)
        states.append((q, q_prev))
    positions, previous = np.array(states).swapaxes(0, 1)
    return positions, previous
