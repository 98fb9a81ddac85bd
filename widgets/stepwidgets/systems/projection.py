"""Position constraints in their plainest form, one link at a time."""

import numpy as np

from ..numerics.equation import Vector
from ..numerics.system import G


def project_link(a: complex, b: complex, wa: float, wb: float, rest: float) -> tuple[complex, complex]:
    """Move two points along their line until they are `rest` apart, each by its inverse mass."""
    error = (abs(b - a) - rest) * (b - a) / abs(b - a)
    return a + wa / (wa + wb) * error, b - wb / (wa + wb) * error


def sweeps_one_by_one(points: list[complex], rest: float, sweeps: int) -> Vector:
    """A chain pinned by its first point, before and after every single projection."""
    frames = [points]
    for i in list(range(len(points) - 1)) * sweeps:
        moved = list(frames[-1])
        moved[i : i + 2] = project_link(moved[i], moved[i + 1], i > 0, 1, rest)
        frames.append(moved)
    return np.array(frames)


def plain_sag(h: float, steps: int, share: float, iterations: int, drag: float) -> Vector:
    """A hanging mass's stretch after each step, when each iteration removes a fixed share of it."""
    stretch, v = [0.0], 0.0
    for _ in range(steps):
        stretch.append((stretch[-1] + h * (v + h * G)) * (1 - share) ** iterations)
        v = drag * (stretch[-1] - stretch[-2]) / h
    return np.array(stretch)
