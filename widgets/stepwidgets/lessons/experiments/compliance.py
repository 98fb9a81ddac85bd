"""A hanging kilogram: a plain constraint's sag depends on h, and a compliant one's does not."""

import functools
import math

import numpy as np

from ...numerics.equation import Vector
from ...numerics.run import Run, Verdict
from ...panels import Axis, Card, Dots, Line, Mark, Panel, Picture, Timeline, xy
from ...particles.world import World
from ...systems.projection import plain_sag
from ...wording import num
from ..drawing.common import MAX_FRAMES, PLAIN, SUBSTEPPED, frames_for, history, time_axis, verdict_note

STIFFNESS, SHARE, DRAG = 1000.0, 0.2, 25.0  # N/m, per iteration, and per second
KINDS = {
    "plain": (PLAIN, f"Removing {SHARE:.0%} of the stretch in each iteration"),
    "compliant": (SUBSTEPPED, f"With k = {STIFFNESS:,.0f} N/m"),
}
LADDER = [0.01, 0.02, 0.05, 0.1]  # of steps
STEP, SAG = Axis("frame h (s)", 0.009, 0.11, log=True), Axis("sag (mm)", 0.03, 300, log=True)


@functools.lru_cache(maxsize=64)
def _sag(kind: str, h: float, steps: int, iterations: int) -> Vector:
    drag = math.exp(-DRAG * h)
    if kind == "plain":
        return plain_sag(h, steps, SHARE, iterations, drag)
    world = World(substeps=1, iterations=iterations)
    world.add_link(world.add_particle((0, 1), pinned=True), world.add_particle((0, 0)), STIFFNESS)
    sag = [0.0]
    for _ in range(steps):
        world.step(h)
        world.velocities *= drag
        sag.append(-world.positions[1, 1])
    return np.array(sag)


def draw(h: float, passes: int) -> Picture:
    frames = frames_for(1.0, h, at_most=MAX_FRAMES // passes)
    t, x, runs = np.arange(frames + 1) * h, time_axis(frames * h), {}
    over_time: list[Mark] = []
    by_step: list[Mark] = []
    for kind, (style, how) in KINDS.items():
        sag = _sag(kind, h, frames, passes)
        verdict = Verdict("stable", f"{how}, 1 kg sags {num(1e3 * sag[-1])} mm.")
        runs[kind] = Run.recorded(t, sag[:, None], (("sag", "m"),), verdict)
        over_time += history(t[1:], 1e3 * sag[1:], x, SAG, style, kind)
        final = [1e3 * _sag(kind, step, round(1 / step), passes)[-1] for step in LADDER]
        by_step += [Line(xy(LADDER, final), style), Dots(xy(h, 1e3 * sag[-1]), style.filled(), size=5.5)]
    told = " ".join(run.verdict.text for run in runs.values())
    hanging = Panel("A hanging kilogram, with some air drag", x, SAG, over_time, description=told)
    settled = Panel("Sag after a second, against h", STEP, SAG, by_step, description=told)
    cards = [
        Card([hanging], [verdict_note(runs["plain"], "Plain")]),
        Card([settled], [verdict_note(runs["compliant"], "Compliant")]),
    ]
    return Picture(cards, Timeline(t, 4.0), runs)
