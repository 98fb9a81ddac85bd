"""A plucked chain, whose substeps must follow the speed of sound and not that of its masses."""

import math

import numpy as np

from ...numerics.simulate import simulate
from ...numerics.substeps import Cfl, speed_rule
from ...panels import Axis, Card, Mark, Note, Panel, Picture, Timeline
from ...systems.spring_chain import SpringChain
from ...wording import apart, capitalized, count, num
from ..drawing.chain import lane
from ..drawing.common import PLAIN, SUBSTEPPED, history, time_axis

MASSES, FRAME, FRAMES, PLUCK = 12, 1 / 60, 20, 1e-6


def draw(courant: float, k: float, largest_move: float) -> Picture:
    chain = SpringChain(np.full(MASSES + 1, k), PLUCK * (np.arange(MASSES) == 3))
    sound = math.sqrt(k)  # spacing × sqrt(k/m), in m/s
    needed = speed_rule(sound, FRAME, courant)  # a wave may cross C spacings in a substep
    runs = {
        "fastest-particle rule": simulate(
            chain, h=FRAME, steps=FRAMES, substeps=Cfl(largest_move), budget=5000
        ),
        "speed-of-sound rule": simulate(chain, h=FRAME, steps=FRAMES, substeps=needed),
    }
    x = time_axis(FRAMES * FRAME)
    moved, counted = Axis("displacement (m)", 1e-7, 1, log=True), Axis("substeps", 0.7, 1e4, log=True)
    lanes: list[Mark] = []
    sizes: list[Mark] = []
    counts: list[Mark] = []
    notes = []
    for row, ((name, run), style) in enumerate(zip(runs.items(), (PLAIN, SUBSTEPPED), strict=True)):
        lanes += lane(run, -row, style, name, gain=0.5 / PLUCK)
        sizes += history(run.t, np.abs(run.y[:, :MASSES]).max(axis=1), x, moved, style)
        counts += history(run.t[:-1], run.substeps, x, counted, style, name)
        picks = ", ".join(f"{n:,}" for n in run.substeps[:5])
        largest = np.abs(run.y[:, :MASSES]).max()
        told = (
            run.verdict.text
            if run.verdict.kind != "stable"
            else f"Stable: no mass strays more than {num(1e6 * largest, 2)} µm."
        )
        notes.append(Note(f"Substeps: {picks} … {told}", run.verdict.kind, capitalized(name)))
    rule = (
        f"Sound runs along the chain at c = {num(sound)} m/s, however slowly the masses move. A frame of 1/60 s "
        f"then takes {count(needed, 'substep')}, in each of which it crosses {apart(sound * FRAME / needed, 1)} spacings."
    )
    scene = Panel(
        "A 1 µm pluck, magnified",
        Axis("", -0.2, MASSES + 1.2),
        Axis("", -1.6, 0.9),
        lanes,
        description=rule,
    )
    cards = [
        Card([scene], [Note(rule)]),
        Card([Panel("Largest displacement", x, moved, sizes, description=notes[0].text)], notes[:1]),
        Card([Panel("Substeps in each frame", x, counted, counts, description=notes[1].text)], notes[1:]),
    ]
    return Picture(cards, Timeline(np.arange(FRAMES + 1) * FRAME, 6.0), runs)
