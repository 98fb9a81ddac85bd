"""Where a body's particles go, and which of them are linked."""

import functools
import math

import numpy as np

from ..numerics.equation import Vector


def grid(columns: int, rows: int, across: float, down: float) -> Vector:
    """Points row by row, from the origin at the top left."""
    return (across * np.arange(columns) - 1j * down * np.arange(rows)[:, None]).ravel()


def box_gaps(width: float, height: float, columns: int, rows: int) -> tuple[float, float]:
    """Return the gaps across and down at which equal point masses have the moment of inertia of a solid box.

    A row of n points with a gap d has the second moment d²(n² - 1)/12, and a rod of length L has L²/12.
    A single row or column has none across it, so the other direction makes up for that.
    """
    if 1 in (columns, rows):
        width = height = math.hypot(width, height)
    across, down = (
        side / math.sqrt(n * n - 1) if n > 1 else 0.0 for side, n in ((width, columns), (height, rows))
    )
    return across, down


def grid_links(columns: int, rows: int, diagonals: bool = False) -> Vector:
    """Pairs of neighbours, in an order that lets them fall into few batches."""
    index = np.arange(columns * rows).reshape(rows, columns)
    kinds = [(index[:, :-1].T, index[:, 1:].T), (index[:-1], index[1:])]
    if diagonals:
        kinds += [(index[:-1, :-1], index[1:, 1:]), (index[:-1, 1:], index[1:, :-1])]
    return np.concatenate(
        [np.column_stack([a[odd::2].ravel(), b[odd::2].ravel()]) for a, b in kinds for odd in (0, 1)]
    )


def chain_links(count: int, closed: bool = False) -> Vector:
    first = np.arange(count if closed else count - 1)
    return np.column_stack([first, (first + 1) % count])


def ring(count: int, radius: float) -> Vector:
    return radius * np.exp(2j * np.pi * np.arange(count) / count)


@functools.lru_cache(maxsize=4)
def position_columns(particles: int) -> tuple[tuple[str, str], ...]:
    """Names and units for a run that holds each particle's px and py."""
    return tuple((f"p{axis}[{i}]", "m") for i in range(particles) for axis in "xy")
