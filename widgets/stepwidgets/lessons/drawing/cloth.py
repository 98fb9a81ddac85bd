"""Figures of a hanging sheet."""

import numpy as np

from ...numerics.run import Run
from ...panels import Axis, Dots, Links, Panel, Style, xy
from ...systems.spring_cloth import SpringCloth
from .common import while_sane


def sheet(title: str, cloth: SpringCloth, run: Run, style: Style) -> Panel:
    """The cloth's threads, and the pins along its top."""
    frames, pairs = cloth.positions(run.y), np.column_stack([cloth.i, cloth.j])[: cloth.edges]
    shown, times, sign = while_sane(frames, run.t, 2.3, xy(0, -0.5), style)
    marks = [
        Links(shown, Style(style.colour, width=1.3), pairs=pairs, times=times),
        Dots(frames[0, : cloth.side], Style().filled(), size=2.5),
        *sign,
    ]
    low = float(np.clip(frames[:, :, 1].min(), -2.2, -1.2)) if not sign else -1.2
    x, y = Axis("", -1.3, 1.3), Axis("", low - 0.05, 0.08)
    return Panel(title, x, y, marks, description=run.verdict.text, to_scale=True, crowd=True)
