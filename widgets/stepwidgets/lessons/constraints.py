"""Position constraints: against springs, one projection at a time, at equal work, and with compliance."""

import functools
import math

import numpy as np

from ..numerics.equation import Vector
from ..numerics.run import Run, Verdict
from ..numerics.simulate import simulate
from ..panels import Arrows, Axis, Card, Dots, Line, Links, Mark, Note, Panel, Picture, Style, Timeline, xy
from ..particles.layouts import chain_links
from ..particles.solver import substep
from ..particles.world import World
from ..systems.projection import plain_sag, project_link, sweeps_one_by_one
from ..systems.spring_cloth import SpringCloth
from ..ui.lesson import Lesson
from ..ui.parameters import Choice, Number, Whole
from ..ui.questions import Question
from ..wording import count, num
from .drawing.cloth import sheet
from .drawing.common import (
    GUIDE,
    PLAIN,
    SUBSTEPPED,
    frames_for,
    history,
    position_columns,
    time_axis,
    traced,
    verdict_note,
)
from .drawing.questions import yes_or_no

SIDE, DURATION = 7, 1.5
STRETCH = Axis("stretch (%)", 0.003, 300, log=True)
STIFFNESS, SHARE, DRAG = 1000.0, 0.2, 25.0  # of the hanging kilogram: N/m, per iteration, and per second
SCENES = {
    "cloth": "Springs or constraints",
    "projection": "One projection at a time",
    "work": "Iterations or substeps",
    "compliance": "Plain or compliant",
}


class ConstraintsLesson(Lesson):
    """Four experiments on moving particles straight to where their links want them."""

    title = "Constraints and cloth"
    code = (project_link, substep)
    presets = {
        "Springs sag": {"k": 10},
        "Springs explode": {},
        "Step by step": {"scene": "projection"},
        "Equal work": {"scene": "work", "sweeps": 8},
        "Compliance": {"scene": "compliance", "sweeps": 1},
    }

    scene = Choice("cloth", "Experiment", SCENES)
    h = Number(
        0.025,
        "frame",
        unit="s",
        low=0.015,
        high=0.1,
        step=0.005,
        only_if={"scene": ["cloth", "work", "compliance"]},
        at_most=1,
    )
    k = Number(1000.0, "each spring", unit="N/m", low=5, high=1e4, only_if={"scene": "cloth"})
    sweeps = Whole(4, "passes a frame", symbol="n", low=1, high=8, at_most=100)

    def question(self) -> Question:
        names, runs = tuple(self.runs), list(self.runs.values())
        reason = " ".join(run.verdict.text for run in runs)
        if self.scene == "projection":
            left = np.abs(np.abs(np.diff(runs[0].y[-1].view(complex))) - 1).max()
            return yes_or_no(
                "Will these passes bring every link within 1% of its length?", left < 0.01, reason
            )
        stretch = [run.y[-1, 0] if self.scene == "compliance" else _stretch(run.y).max() for run in runs]
        least = "about the same" if math.isclose(*stretch, rel_tol=0.05) else names[int(np.argmin(stretch))]
        return Question("Which will stretch less?", least, reason, (*names, "about the same"))

    def draw(self) -> Picture:
        scenes = {
            "cloth": self._cloth,
            "projection": self._projection,
            "work": self._work,
            "compliance": self._compliance,
        }
        return scenes[self.scene]()

    def _frames(self, duration: float = DURATION) -> int:
        return frames_for(duration, self.h, at_most=20_000 // self.sweeps)

    def _pair(self, runs: dict[str, Run], stretches: list[Vector], remark: str) -> Picture:
        """Two sheets side by side, and how much each stretches."""
        cloth = _start()
        x, cards = time_axis(self._frames() * self.h), []
        curves: list[Mark] = []
        for (title, run), stretch, style in zip(runs.items(), stretches, (PLAIN, SUBSTEPPED), strict=True):
            scene = sheet(title, run, cloth.positions(run.y), _threads(), SIDE, style)
            cards.append(Card([scene], [verdict_note(run)]))
            curves += history(run.t[1:], 100 * stretch[1:], x, STRETCH, style, title.lower(), dots=False)
        cards.append(Card([Panel("Largest stretch", x, STRETCH, curves, description=remark)], [Note(remark)]))
        return Picture(
            cards,
            Timeline(np.arange(self._frames() + 1) * self.h, 4.0),
            {k.lower(): v for k, v in runs.items()},
        )

    def _cloth(self) -> Picture:
        cloth = SpringCloth(SIDE, self.k)
        springs = simulate(cloth, h=self.h, steps=self._frames(), substeps=self.sweeps)
        if springs.verdict.kind == "stable":
            springs = Run(**{**vars(springs), "verdict": _holding(_stretch(springs.y))})
        links = _constrained(self.h, self._frames(), self.sweeps, 1)
        dt = self.h / self.sweeps
        remark = (
            f"Both take {count(self.sweeps, 'substep')} of {num(dt)} s. At that step, springs above about "
            f"{num(self.k * (2 / cloth.fastest_frequency() / dt) ** 2, 1)} N/m explode. Constraints have no k to get wrong."
        )
        return self._pair(
            {"Springs": springs, "Constraints": links}, [_stretch(springs.y), _stretch(links.y)], remark
        )

    def _work(self) -> Picture:
        n = self.sweeps
        runs = {
            f"1 step of {count(n, 'iteration')}": _constrained(self.h, self._frames(), 1, n),
            f"{count(n, 'substep')} of 1 iteration": _constrained(self.h, self._frames(), n, 1),
        }
        stretches = [_stretch(run.y) for run in runs.values()]
        ratio = stretches[0].mean() / stretches[1].mean()
        remark = f"Each link is projected {count(n, 'time')} a frame in both. On average, iterations leave {num(ratio, 2)} times the stretch."
        return self._pair(runs, stretches, remark)

    def _projection(self) -> Picture:
        rest, start = 1.0, [0j, 0.9 - 0.8j, 2.3 - 1.1j, 3.0 - 2.4j, 4.4 - 2.6j]
        frames = sweeps_one_by_one(start, rest, self.sweeps)
        errors = np.abs(np.diff(frames, axis=1)) - rest
        t, pairs = np.arange(len(frames), dtype=float), chain_links(len(start))
        link = np.arange(len(frames) - 1) % len(pairs)
        ends = (
            np.take_along_axis(frames[:-1], pairs[link], axis=1),
            np.take_along_axis(frames[1:], pairs[link], axis=1),
        )
        done = np.full((1, 4), np.nan)
        marks = [
            Links(xy(frames[0]), GUIDE, pairs=pairs, label="predicted"),
            Links(xy(frames), Style("grey"), pairs=pairs, times=t),
            Line(
                xy(np.vstack([ends[0], done[:, :2]])),
                Style("green", width=5),
                times=t,
                label="next to project",
            ),
            Dots(xy(frames), Style("blue").filled(), times=t, size=6),
            Arrows(
                xy(np.vstack([np.stack(ends, axis=2).reshape(-1, 4), done])),
                Style("red", width=2.5),
                times=t,
                label="its correction",
            ),
            Dots(xy(0, 0), Style(marker="square").filled(), size=7, label="pin"),
        ]
        captions = [
            f"Pass {i // len(pairs) + 1}: link {n + 1} is {num(errors[i, n], 2)} m too long. "
            + (
                "The pin cannot move, so the other end takes all of that."
                if n == 0
                else "Each end moves half of that, which stretches the links beside it."
            )
            for i, n in enumerate(link)
        ]
        total = np.abs(errors).sum(axis=1)
        text = f"After pass {self.sweeps} the total error has fallen from {num(total[0], 2)} m to {num(total[-1], 2)} m."
        run = Run.recorded(
            t, xy(frames).reshape(len(t), -1), position_columns(len(start)), Verdict("stable", text)
        )
        scene = Panel(
            "A chain of 1 m links, pulled too far",
            Axis("px (m)", -0.3, 4.7),
            Axis("py (m)", -2.9, 0.3),
            marks,
            description=text,
            to_scale=True,
        )
        x, y = Axis("projections", 0, t[-1], whole=True), Axis("total error (m)", 0, 1.1 * total[0])
        plot = Panel("What is left", x, y, traced(xy(t, total), t, SUBSTEPPED), description=text)
        timeline = Timeline(t, 0.6 * len(t), [*captions, text], symbol="step", unit="")
        return Picture([Card([scene], width=1.5), Card([plot], [Note(text)])], timeline, {"chain": run})

    def _compliance(self) -> Picture:
        steps = np.array([0.01, 0.02, 0.05, 0.1])
        x, y = time_axis(self._frames(1.0) * self.h), Axis("sag (mm)", 0.03, 300, log=True)
        over_time: list[Mark] = []
        by_step: list[Mark] = []
        runs = {}
        for name, style in (("plain", PLAIN), ("compliant", SUBSTEPPED)):
            sag = _sag(name, self.h, self._frames(1.0), self.sweeps)
            t = np.arange(len(sag)) * self.h
            how = (
                f"Removing {SHARE:.0%} of the stretch in each iteration"
                if name == "plain"
                else f"With k = {STIFFNESS:,.0f} N/m"
            )
            runs[name] = Run.recorded(
                t,
                sag[:, None],
                (("sag", "m"),),
                Verdict("stable", f"{how}, 1 kg sags {num(1e3 * sag[-1])} mm."),
            )
            over_time += history(t[1:], 1e3 * sag[1:], x, y, style, name)
            final = [1e3 * _sag(name, h, round(1 / h), self.sweeps)[-1] for h in steps.tolist()]
            by_step += [
                Line(xy(steps, final), style),
                Dots(xy(self.h, 1e3 * sag[-1]), style.filled(), size=5.5),
            ]
        told = " ".join(run.verdict.text for run in runs.values())
        cards = [
            Card(
                [Panel("A hanging kilogram, with some air drag", x, y, over_time, description=told)],
                [verdict_note(runs["plain"], "Plain")],
            ),
            Card(
                [
                    Panel(
                        "Sag after a second, against h",
                        Axis("frame h (s)", 0.009, 0.11, log=True),
                        y,
                        by_step,
                        description=told,
                    )
                ],
                [verdict_note(runs["compliant"], "Compliant")],
            ),
        ]
        return Picture(cards, Timeline(t, 4.0), runs)


@functools.cache
def _start() -> SpringCloth:
    return SpringCloth(SIDE, 1.0)


def _threads() -> Vector:
    return np.column_stack([_start().i, _start().j])[: _start().edges]


def _stretch(y: Vector) -> Vector:
    cloth = _start()
    return (cloth.springs(y[:, : cloth.q0.size])[1] / cloth.rest - 1)[:, : cloth.edges].max(axis=1)


def _holding(stretch: Vector) -> Verdict:
    sags = stretch.max() > 0.1
    text = f"{'Stable, but it sags' if sags else 'Holds'}: its threads stretch by up to {num(100 * stretch.max(), 2)}%."
    return Verdict("stable", text, "sags" if sags else "holds")


@functools.lru_cache(maxsize=4)
def _constrained(h: float, frames: int, substeps: int, iterations: int) -> Run:
    """The spring cloth's particles, from the same start, with links for threads."""
    world = World(substeps=substeps, iterations=iterations)
    world.add_cloth((-0.5, 0), SIDE, SIDE, 1 / (SIDE - 1))
    world.positions = _start().q0
    states = [_start().initial_state()]
    for _ in range(frames):
        world.step(h)
        states.append(np.concatenate([world.positions, world.velocities], axis=None))
    y = np.array(states)
    return Run.recorded(np.arange(frames + 1) * h, y, _start().columns, _holding(_stretch(y)))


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
