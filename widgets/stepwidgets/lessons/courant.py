"""The original CFL condition: waves on a grid, and sound in a chain of springs."""

import math
from dataclasses import replace

import numpy as np

from ..numerics.run import Run
from ..numerics.simulate import simulate
from ..numerics.substeps import Cfl, speed_rule
from ..panels import Arrows, Axis, Card, Dots, Line, Mark, Note, Panel, Picture, Style, Timeline, xy
from ..systems.advection import SCHEMES, Advection, centred, gain, lax_wendroff, upwind
from ..systems.spring_chain import SpringChain
from ..ui.lesson import Lesson
from ..ui.parameters import Choice, Number
from ..ui.questions import Question
from ..wording import apart, count, num
from .drawing.chain import lane
from .drawing.common import EXACT, PLAIN, SUBSTEPPED, history, level, time_axis, verdict_note, while_sane
from .drawing.questions import yes_or_no

STYLES = dict(
    zip(SCHEMES, (Style("blue"), Style("gold", dash="dashed"), Style("red", dash="dash_dotted")), strict=True)
)
MASSES, FRAME, FRAMES, PLUCK = 12, 1 / 60, 20, 1e-6


class CourantLesson(Lesson):
    """A step must not let a wave get farther than the method can see."""

    title = "The original CFL condition"
    code = (upwind, lax_wendroff, centred)
    presets = {
        "Smeared": {"courant": 0.5},
        "Exact": {"courant": 1},
        "Past the limit": {"courant": 1.1},
        "Speed of sound": {"scene": "chain", "courant": 0.95},
    }

    courant = Number(
        0.8, "Courant number", symbol="C", low=0.1, high=1.5, step=0.05, at_least=0.01, at_most=10
    )
    scene = Choice("grid", "Scene", {"grid": "Pulse on a grid", "chain": "Chain of springs"})
    k = Number(2.5e5, "each spring", unit="N/m", low=1e3, high=1e6, at_most=1e8, only_if={"scene": "chain"})
    x = Number(0.01, "largest move", unit="m", low=1e-4, high=0.1, only_if={"scene": "chain"})

    def question(self) -> Question:
        name = "upwind" if self.scene == "grid" else "speed-of-sound rule"
        verdict = self.runs[name].verdict
        return yes_or_no(f"Will the {name} run be stable?", verdict.kind != "unstable", verdict.text)

    def draw(self) -> Picture:
        return self._grid() if self.scene == "grid" else self._chain()

    def _grid(self) -> Picture:
        system = Advection()
        h = self.courant * system.dx
        steps = math.ceil(0.6 / h - 1e-9)
        runs = {name: simulate(system, name, h=h, steps=steps) for name in SCHEMES}
        inside = "inside" if self.courant <= 1 else "outside"
        seen = (
            f"The true value comes from upstream at C = {apart(self.courant, 1)} cells a step, which is {inside} what the schemes read. "
            + (
                "That is necessary for stability, but not enough."
                if self.courant <= 1
                else "No scheme on these points can be right."
            )
        )
        cards = [
            Card([_profile(system, name, runs[name], name == "centred") for name in runs], width=1.25),
            Card([_dependence(self.courant, seen)], [Note(seen)], width=0.9),
            Card([_gains(self.courant)], [verdict_note(runs["centred"], "Centred")], width=0.9),
        ]
        cards[0] = replace(
            cards[0],
            notes=[
                verdict_note(runs["upwind"], "Upwind"),
                verdict_note(runs["Lax-Wendroff"], "Lax-Wendroff"),
            ],
        )
        return Picture(cards, Timeline(np.arange(steps + 1) * h, 5.0), runs)

    def _chain(self) -> Picture:
        chain = SpringChain(np.full(MASSES + 1, self.k), PLUCK * (np.arange(MASSES) == 3))
        sound = math.sqrt(self.k)  # spacing × sqrt(k/m), in m/s
        needed = speed_rule(sound, FRAME, self.courant)  # a wave may cross C spacings in a substep
        runs = {
            "fastest-particle rule": simulate(
                chain, h=FRAME, steps=FRAMES, substeps=Cfl(self.x), budget=5000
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
            notes.append(Note(f"Substeps: {picks} … {told}", run.verdict.kind, name.capitalize()))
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


def _profile(system: Advection, name: str, run: Run, with_axis: bool) -> Panel:
    fine = np.linspace(0, 1, 250)
    style = Style(STYLES[name].colour)
    frames, times, sign = while_sane(xy(system.centres, run.y), run.t, 3, xy(0.5, 1.25), style)
    marks = [
        Line(
            xy(fine, system.exact(run.t[:, None], fine)),
            EXACT,
            times=run.t,
            label="exact" * (name == "upwind"),
        ),
        Line(frames, style, times=times),
        *sign,
    ]
    x = Axis("position (m)" * with_axis, 0, 1)
    return Panel(
        name[0].upper() + name[1:],
        x,
        Axis("u", -0.5, 1.5),
        marks,
        description=run.verdict.text,
        height=1.25 if with_axis else 1,
    )


def _dependence(courant: float, description: str) -> Panel:
    """The grid points that one value depends on, three steps back, and where the true value came from."""
    cells, steps = np.meshgrid(np.arange(-5, 5), np.arange(4))
    marks = [
        Line(
            xy([0, -3, 3, 0], [3, 0, 0, 3]),
            Style("gold", width=1.5, dash="dashed", fill=0.15),
            label="the other two read",
        ),
        Line(xy([0, -3, 0, 0], [3, 0, 0, 3]), Style("blue", width=1.5, fill=0.25), label="upwind reads"),
        Dots(xy(cells.ravel(), steps.ravel()), Style("grey").filled(), size=2.5),
        Arrows(xy([-3 * courant, 0], [0, 3]), Style(width=2.5), label="the flow"),
    ]
    return Panel(
        "Domain of dependence",
        Axis("cells", -4.8, 3.4, whole=True),
        Axis("steps", -0.2, 3.3, whole=True),
        marks,
        description=description,
    )


def _gains(courant: float) -> Panel:
    x, y = Axis("waves per cell", 0, 0.5), Axis("factor per step", 0, 1.6)
    waves = np.linspace(0, 0.5, 65)
    gains = {name: gain(scheme, courant, 2 * np.pi * waves) for name, scheme in SCHEMES.items()}
    marks = [
        level(1, x),
        *(Line(xy(waves, values), STYLES[name], label=name) for name, values in gains.items()),
    ]
    description = "The largest factors are " + ", ".join(
        f"{name} {num(values.max())}" for name, values in gains.items()
    )
    return Panel("What a step does to each wave", x, y, marks, description=description)
