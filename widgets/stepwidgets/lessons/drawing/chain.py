"""Figures of a chain of springs."""

import numpy as np

from ...numerics.run import Run
from ...panels import Dots, Line, Links, Mark, Style, Text, broken, xy
from ...particles.layouts import chain_links
from .common import while_sane


def lane(
    run: Run, height: float, style: Style, label: str, stiff: int | None = None, gain: float = 1.0
) -> list[Mark]:
    """The chain at the given height, with masses 1 m apart at rest and displacements times `gain`."""
    n = run.y.shape[1] // 2
    places = np.arange(n + 2) + np.pad(gain * run.y[:, :n], ((0, 0), (1, 1)))
    frames, times, sign = while_sane(xy(places, height), run.t, 3 * n, xy((n + 1) / 2, height), style)
    pairs = chain_links(n + 2)
    marks: list[Mark] = [
        Line(
            broken([xy(wall, [height - 0.25, height + 0.25]) for wall in (0, n + 1)]), Style("grey", width=3)
        ),
        Links(frames, Style("grey", width=1.5), pairs=pairs, times=times),
    ]
    if stiff is not None:
        marks.append(
            Links(frames, Style("ink", width=6), pairs=pairs[[stiff]], times=times, label="stiff spring")
        )
    masses = Dots(frames[:, 1:-1], style.filled(), times=times, size=6 if n < 10 else 4)
    return [*marks, masses, Text(xy(0.1, height + 0.42), style, texts=[label], side="right"), *sign]
