"""Figures of exponential decay."""

from collections.abc import Sequence

import numpy as np

from ...numerics.methods import METHODS
from ...numerics.run import Run
from ...numerics.simulate import simulate
from ...panels import Axis, Line, Mark, Panel, Text, xy
from ...systems.decay import Decay
from ...wording import num
from .common import EXACT, METHOD_STYLES, history, level, time_axis, upright

EULERS = ("explicit_euler", "implicit_euler")


def both_eulers(decay: Decay, h: float, steps: int) -> dict[str, Run]:
    """Explicit and implicit Euler's runs, by their labels."""
    return {METHODS[name].label: simulate(decay, name, h=h, steps=steps) for name in EULERS}


def curves(title: str, decay: Decay, runs: dict[str, Run], y: Axis, extras: Sequence[Mark] = ()) -> Panel:
    """The runs of `both_eulers` beside the exact curve, with the steps 1/k and 2/k marked."""
    x = time_axis(max(run.t[-1] for run in runs.values()) or 1.0)
    t = x.high * np.linspace(0, 1, 150) ** 3  # closer together where the curve bends
    marks: list[Mark] = [level(0, x), Line(xy(t, decay.exact(t)), EXACT, label="exact")]
    if decay.k:
        for multiple, share in ((1, 0.94), (2, 0.84)):
            spot = xy(multiple / decay.k, y.low + share * (y.high - y.low))
            tag = Text(spot, EXACT, texts=[f"{multiple}/k"], side="right")
            marks += [upright(multiple / decay.k, y), tag]
    marks += extras
    for name, (label, run) in zip(EULERS, runs.items(), strict=True):
        marks += history(run.t, run.y[:, 0], x, y, METHOD_STYLES[name], label)
    ends = " and ".join(f"{label} at {num(run.y[-1, 0])}" for label, run in runs.items())
    description = f"The exact y falls from 1 to {num(decay.exact(t)[-1])}. The runs end with {ends}."
    return Panel(title, x, y, marks, description=description)
