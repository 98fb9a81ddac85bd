"""Two hanging sheets side by side: springs against links, or iterations against substeps."""

import functools
from dataclasses import replace

import numpy as np

from ...numerics.equation import Vector
from ...numerics.run import Run, Verdict
from ...numerics.simulate import simulate
from ...panels import Axis, Card, Mark, Note, Panel, Picture, Timeline
from ...particles.world import World
from ...systems.spring_cloth import SpringCloth
from ...wording import count, num
from ..drawing.cloth import sheet
from ..drawing.common import MAX_FRAMES, PLAIN, SUBSTEPPED, frames_for, history, time_axis, verdict_note

SIDE, DURATION = 7, 1.5
CLOTH = SpringCloth(SIDE, 1.0)  # for its shape and its start, which every sheet here shares
STRETCH = Axis("stretch (%)", 0.003, 300, log=True)


def stretch(y: Vector) -> Vector:
    """The largest of any thread, in each state."""
    return (CLOTH.springs(y[:, : CLOTH.q0.size])[1] / CLOTH.rest - 1)[:, : CLOTH.edges].max(axis=1)


def _holding(y: Vector) -> Verdict:
    most = stretch(y).max()
    opening, finding = ("Stable, but it sags", "sags") if most > 0.1 else ("Holds", "holds")
    return Verdict("stable", f"{opening}: its threads stretch by up to {num(100 * most, 2)}%.", finding)


@functools.lru_cache(maxsize=4)
def _linked(h: float, frames: int, substeps: int, iterations: int) -> Run:
    """The spring cloth's particles, from the same start, with links for threads."""
    world = World(substeps=substeps, iterations=iterations)
    world.add_cloth((-0.5, 0), SIDE, SIDE, 1 / (SIDE - 1))
    world.positions = CLOTH.q0
    states = [CLOTH.initial_state()]
    for _ in range(frames):
        world.step(h)
        states.append(np.concatenate([world.positions, world.velocities], axis=None))
    y = np.array(states)
    return Run.recorded(np.arange(frames + 1) * h, y, CLOTH.columns, _holding(y))


def _pair(runs: dict[str, Run], h: float, frames: int, remark: str) -> Picture:
    x, cards = time_axis(frames * h), []
    curves: list[Mark] = []
    for (title, run), style in zip(runs.items(), (PLAIN, SUBSTEPPED), strict=True):
        cards.append(Card([sheet(title, CLOTH, run, style)], [verdict_note(run)]))
        curves += history(run.t[1:], 100 * stretch(run.y)[1:], x, STRETCH, style, title.lower(), dots=False)
    cards.append(Card([Panel("Largest stretch", x, STRETCH, curves, description=remark)], [Note(remark)]))
    labelled = {title.lower(): run for title, run in runs.items()}
    return Picture(cards, Timeline(np.arange(frames + 1) * h, 4.0), labelled)


def springs_or_links(h: float, k: float, passes: int) -> Picture:
    frames = frames_for(DURATION, h, at_most=MAX_FRAMES // passes)
    cloth, dt = SpringCloth(SIDE, k), h / passes
    springs = simulate(cloth, h=h, steps=frames, substeps=passes)
    if springs.verdict.kind == "stable":
        springs = replace(springs, verdict=_holding(springs.y))
    remark = (
        f"Both take {count(passes, 'substep')} of {num(dt)} s. At that step, springs above about "
        f"{num(k * (2 / cloth.fastest_frequency() / dt) ** 2, 1)} N/m explode. Constraints have no k to get wrong."
    )
    return _pair({"Springs": springs, "Constraints": _linked(h, frames, passes, 1)}, h, frames, remark)


def equal_work(h: float, passes: int) -> Picture:
    frames = frames_for(DURATION, h, at_most=MAX_FRAMES // passes)
    runs = {
        f"1 step of {count(passes, 'iteration')}": _linked(h, frames, 1, passes),
        f"{count(passes, 'substep')} of 1 iteration": _linked(h, frames, passes, 1),
    }
    iterated, substepped = (stretch(run.y).mean() for run in runs.values())
    remark = (
        f"Each link is projected {count(passes, 'time')} a frame in both. "
        f"On average, iterations leave {num(iterated / substepped, 2)} times the stretch."
    )
    return _pair(runs, h, frames, remark)
