"""The trapezoid rule is stable at any step, yet hardly damps a stiff disturbance."""

import numpy as np

from ...numerics.methods import METHODS
from ...panels import Axis, Card, Dots, Line, Mark, Note, Panel, Picture, Style, xy
from ...systems.decay import Decay
from ...wording import num
from ..drawing.common import EXACT, METHOD_STYLES, level, upright
from .fixed_steps import TRACKING, judged, picture, runs_of, tracking

X, Y = Axis("hk", 0.01, 1000, log=True), Axis("factor per step", -1.1, 1.1)


def draw(h: float, k: float) -> Picture:
    system = tracking(k)
    runs = runs_of(system, ("trapezoid", "implicit_euler"), h)
    z = np.geomspace(X.low, X.high, 50)
    marks: list[Mark] = [
        level(0, X),
        Line(xy(z, np.exp(-z)), EXACT, label="exact"),
        upright(h * k, Y, Style(width=1.2)),
    ]
    factors = []
    for name in runs:
        method, style = METHODS[name], METHOD_STYLES[name]
        factor, curve = Decay(k).factor(method, h), [Decay(hk).factor(method, 1.0) for hk in z]
        marks += [
            Line(xy(z, curve), style, label=method.label),
            Dots(xy(h * k, factor), style.filled(), size=5),
        ]
        factors.append(f"{num(factor)} ({method.label})")
    text = (
        f"At hk = {num(h * k)} a step multiplies the distance from the slow curve by {' and '.join(factors)}."
    )
    cards = [
        judged(TRACKING, system, runs, room=1.1),
        Card([Panel("What is left of a disturbance", X, Y, marks, description=text)], [Note(text)]),
    ]
    return picture(cards, runs, h)
