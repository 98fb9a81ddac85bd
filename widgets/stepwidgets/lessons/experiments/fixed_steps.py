"""What the accuracy lesson's experiments share."""

import numpy as np

from ...numerics.methods import METHODS
from ...numerics.run import Run
from ...numerics.simulate import simulate
from ...panels import Card, Picture, Timeline
from ...systems.ode import Ode
from ..drawing.common import frames_for, title_of, verdict_note
from ..drawing.solutions import against_truth

DURATION = 2.0  # s
TRACKING = "y′ = −k(y − cos t)"


def tracking(k: float) -> Ode:
    return Ode.from_text(f"y' = -{k!r} (y - cos(t))", 0)


def runs_of(system: Ode, methods: tuple[str, ...], h: float) -> dict[str, Run]:
    steps = frames_for(DURATION, h, at_most=5000)
    return {name: simulate(system, name, h=h, steps=steps) for name in methods}


def judged(title: str, system: Ode, runs: dict[str, Run], room: float) -> Card:
    """The runs against the truth, with a verdict on each."""
    notes = [verdict_note(run, title_of(name)) for name, run in runs.items()]
    return Card([against_truth(title, system, runs, room=room)], notes, width=1.5)


def picture(cards: list[Card], runs: dict[str, Run], h: float) -> Picture:
    stops = np.arange(frames_for(DURATION, h) + 1) * h
    return Picture(cards, Timeline(stops, 5.0), {METHODS[name].label: run for name, run in runs.items()})
