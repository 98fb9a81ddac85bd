"""Runs of any equation, drawn against its accurate solution."""

from collections.abc import Mapping

import numpy as np

from ...numerics.run import Run
from ...numerics.smooth import SmoothSystem
from ...panels import Axis, Line, Mark, Panel, Style, xy
from ...wording import num
from .common import EXACT, METHOD_STYLES, history

OWN = Style("green", marker="diamond")


def against_truth(
    title: str,
    system: SmoothSystem,
    runs: Mapping[str, Run],
    column: int = 0,
    *,
    x: Axis | None = None,
    room: float = 0.3,
    legend: bool = True,
) -> Panel:
    """One unknown of `runs`, by method name. The limits follow the truth, with `room` times its range to spare."""
    x = x or Axis("time t (s)", 0, max(max(run.t[-1], run.h) for run in runs.values()))
    t = x.high * np.union1d(np.linspace(0, 1, 400), np.geomspace(1e-5, 0.01, 20))
    truth = system.reference(t)[:, column]
    low, high = truth.min(), truth.max()
    spare = room * (high - low if high - low > 1e-6 * abs(high) else abs(high) or 1.0)
    y = Axis(system.columns[column][0], low - spare, high + spare)
    marks: list[Mark] = [Line(xy(t[: len(truth)], truth), EXACT, label="SciPy's reference" * legend)]
    signed = False
    for name, run in runs.items():
        values = run.y[:, column]
        style, label = METHOD_STYLES.get(name, OWN), run.method.label * legend
        marks += history(run.t, values, x, y, style, label, dots=len(run.t) <= 80, sign=not signed)
        signed |= bool(values.min() < y.low or values.max() > y.high)
    ends = ", ".join(f"{run.method.label} at {num(run.y[-1, column])}" for run in runs.values())
    return Panel(title, x, y, marks, description=f"The reference ends at {num(truth[-1])}, and {ends}.")
