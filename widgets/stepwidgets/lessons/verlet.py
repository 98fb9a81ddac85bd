"""Explicit Euler, the game loop and Verlet, on a spring and on an orbit."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..numerics.equation import Equation, Vector
from ..numerics.methods import METHODS, symplectic_euler
from ..numerics.run import Run, Verdict
from ..numerics.two_step import verlet_run, verlet_step
from ..panels import Axis, Card, Dots, Line, Mark, Note, Panel, Picture, Style, Timeline, xy
from ..ui.lesson import Lesson
from ..ui.parameters import Choice, Number
from ..ui.questions import Question
from ..wording import apart, num
from .drawing.common import (
    EXACT,
    METHOD_STYLES,
    frames_for,
    history,
    level,
    time_axis,
    title_of,
    verdict_note,
)
from .drawing.questions import yes_or_no

OMEGA, DURATION = 10.0, 4.0
GM, ECCENTRICITY = 30.0, 0.3  # the orbit has a semi-major axis of 1 m
SHOWN = ("explicit_euler", "symplectic_euler", "verlet")


@dataclass(frozen=True)
class Scene:
    acceleration: Callable[[Vector], Vector]
    energy: Callable[[Vector], Vector]  # of rows of states
    exact: Callable[[Vector], Vector]  # rows of states, at some times
    columns: tuple[tuple[str, str], ...]


def _kepler(t: Vector) -> Vector:
    e, anomaly = ECCENTRICITY, math.sqrt(GM) * t
    for _ in range(30):  # Kepler's equation
        anomaly = math.sqrt(GM) * t + e * np.sin(anomaly)
    cos, sin, b = np.cos(anomaly), np.sin(anomaly), math.sqrt(1 - e * e)
    rate = math.sqrt(GM) / (1 - e * cos)
    return np.column_stack([cos - e, b * sin, -sin * rate, b * cos * rate])


SCENES = {
    "spring": Scene(
        lambda q: -(OMEGA**2) * q,
        lambda y: ((OMEGA * y[:, 0]) ** 2 + y[:, 1] ** 2) / 2,
        lambda t: np.column_stack([np.cos(OMEGA * t), -OMEGA * np.sin(OMEGA * t)]),
        (("q", "m"), ("v", "m/s")),
    ),
    "orbit": Scene(
        lambda q: -GM * q / (q @ q) ** 1.5,
        lambda y: (y[:, 2:] ** 2).sum(axis=1) / 2 - GM / np.hypot(y[:, 0], y[:, 1]),
        _kepler,
        (("px", "m"), ("py", "m"), ("vx", "m/s"), ("vy", "m/s")),
    ),
}


class VerletLesson(Lesson):
    """Why Verlet keeps energy, what it shares with the game loop, and two ways to spoil it."""

    title = "Verlet"
    code = (symplectic_euler, verlet_step)
    presets = {
        "Spring": {},
        "Orbit": {"scene": "orbit", "h": 0.008},
        "Just inside": {"h": 0.199},
        "Just outside": {"h": 0.201},
        "Careless start": {"start": "careless"},
        "Uneven frames": {"h": 0.13, "extra": 0.02},
        "Not rescaled": {"scene": "orbit", "h": 0.02, "extra": 0.01, "rescale": "no"},
    }

    h = Number(0.04, "step", unit="s", low=0.005, high=0.25)
    extra = Number(
        0.0,
        "added to every other step",
        symbol="δ",
        unit="s",
        low=0,
        high=0.05,
        step=0.005,
        at_least=0,
        at_most=10,
    )
    scene = Choice("spring", "Scene", {"spring": "Spring, ω = 10/s", "orbit": "Orbit"})
    start = Choice("careful", "Verlet's start", {"careful": "Careful", "careless": "Careless"})
    rescale = Choice("yes", "Rescale if h changes", {"yes": "Yes", "no": "No"})

    def _states(self, name: str, y: Vector, steps: Vector) -> Vector:
        scene, n = SCENES[self.scene], len(y) // 2
        if name == "verlet":
            return verlet_run(
                scene.acceleration, y[:n], y[n:], steps, self.start == "careful", self.rescale == "yes"
            )
        f, states = Equation(lambda t, y: np.concatenate([y[n:], scene.acceleration(y[:n])])), [y]
        for h in steps.tolist():
            states.append(METHODS[name].step(f, 0.0, states[-1], h))
        return np.array(states)

    def _growth(self, name: str) -> float:
        """On the spring, the factor by which a pair of steps multiplies the swing in the long run."""
        pair = np.tile([self.h, self.h + self.extra], 3)
        # Positions two steps apart obey q_next = trace q - determinant q_prev, from any start.
        q = np.array([self._states(name, start, pair)[2::2, 0] for start in np.eye(2)])
        trace, determinant = np.linalg.lstsq(np.column_stack([q[:, 1], -q[:, 0]]), q[:, 2])[0]
        return float(np.abs(np.roots([1, -trace, determinant])).max()) if np.isfinite(q).all() else math.inf

    def _verdict(self, name: str, y: Vector, truth: Vector) -> Verdict:
        scene, n = SCENES[self.scene], y.shape[1] // 2
        energy = scene.energy(y)
        drift = (energy - scene.energy(truth[:1])) / np.abs(scene.energy(truth[:1]))
        band = f"{num(100 * np.abs(drift).max(), 2)}%"
        off = (
            f"Its position is off by up to {num(np.linalg.norm(y[:, :n] - truth[:, :n], axis=1).max(), 2)} m."
        )
        if self.scene == "spring":
            if (growth := self._growth(name)) > 1 + 1e-6:
                return Verdict(
                    "unstable", f"Grows: every two steps multiply the swing by {apart(growth, 1)}."
                )
            if not self.extra and math.isclose(self.h * OMEGA, 2):
                return Verdict("marginal", "On the edge: hω = 2 is the limit itself.")
        elif not drift[-1] < 1:
            return Verdict("unstable", "Escapes: it gains enough energy to leave for good.")
        elif (
            (late := drift[len(drift) // 2 :]).min() > 0.3 or late.mean() < -0.3 or (np.diff(drift) > 0).all()
        ):
            fate = "Gains energy and spirals out" if late[-1] > 0 else "Loses energy and spirals in"
            return Verdict("unstable", f"{fate}: its energy changes by {num(100 * drift[-1], 2)}%.")
        if np.abs(drift).max() > 0.5:
            text = f"Bounded, but far off: its energy is out by up to {num(np.abs(drift).max(), 2)} times its true size."
            return Verdict("stable", f"{text} {off}", "inaccurate")
        return Verdict("stable", f"Holds: its energy stays within {band}. {off}")

    def question(self) -> Question:
        verdict = self.runs["Verlet"].verdict
        return yes_or_no("Will Verlet's motion stay bounded?", verdict.kind == "stable", verdict.text)

    def draw(self) -> Picture:
        scene = SCENES[self.scene]
        steps = self.h + self.extra * (
            np.arange(frames_for(DURATION, self.h + self.extra / 2, at_most=10_000)) % 2
        )
        t = np.r_[0, np.cumsum(steps)]
        truth, runs = scene.exact(t), {}
        for name in SHOWN:
            y = self._states(name, truth[0], steps)
            runs[name] = Run.recorded(t, y, scene.columns, self._verdict(name, y, truth))

        x, energy = time_axis(t[-1]), Axis("change, as a share", -0.6, 1)
        place = Axis("q (m)" if self.scene == "spring" else "px (m)", -2.2, 2.2)
        start = scene.energy(truth[:1])[0]
        fine = np.linspace(0, t[-1], 400)
        positions: list[Mark] = [Line(xy(fine, scene.exact(fine)[:, 0]), EXACT, label="exact")]
        energies: list[Mark] = [level(0, x)]
        for name, run in runs.items():
            style, first = METHOD_STYLES[name], name == SHOWN[0]
            positions += history(
                run.t, run.y[:, 0], x, place, style, METHODS[name].label, dots=False, sign=first
            )
            energies += history(
                run.t, (scene.energy(run.y) - start) / abs(start), x, energy, style, dots=False, sign=first
            )
        loop, verlet = (runs[name].y[:, 0] for name in SHOWN[1:])
        shared = min(len(loop), len(verlet))
        gap = np.abs(loop[:shared] - verlet[:shared]).max()
        same = gap <= 1e-9 * np.abs(loop).max()
        remark = (
            "Verlet's positions are the game loop's, to rounding."
            if same
            else f"Verlet and the game loop differ by up to {num(gap, 2)} m."
        )
        told = " ".join(f"{title_of(name)}: {run.verdict.text}" for name, run in runs.items())
        notes = [verdict_note(run, title_of(name)) for name, run in runs.items()]
        cards = [
            Card(
                [
                    Panel("Position", x, place, positions, description=remark),
                    Panel("Energy", x, energy, energies, description=told),
                ],
                [notes[0], Note(remark)],
                1.4,
            ),
            Card([self._plane(runs, told)], notes[1:]),
        ]
        return Picture(cards, Timeline(t, 10.0), {METHODS[name].label: run for name, run in runs.items()})

    def _plane(self, runs: dict[str, Run], description: str) -> Panel:
        spring = self.scene == "spring"
        scale = [1, 1 / OMEGA if spring else 1]
        marks: list[Mark] = [Line(SCENES[self.scene].exact(np.linspace(0, 1.2, 150))[:, :2] * scale, EXACT)]
        if not spring:
            marks.append(Dots(xy(0, 0), Style("ink").filled(), size=6))
        for name, run in runs.items():
            points, style = run.y[:, :2] * scale, METHOD_STYLES[name]
            kept = int(np.logical_and.accumulate(np.abs(points).max(axis=1) < 6).sum()) + 1
            points, times = points[:kept], run.t[:kept]
            marks += [
                Line(points, style.faint(0.6), times=times, glide=True),
                Dots(points[:, None], style.filled(), times=times, glide=True, size=6),
            ]
        labels = ("q (m)", "v/ω (m)") if spring else ("px (m)", "py (m)")
        x, y = (Axis(label, -1.9, 1.9) for label in labels)
        return Panel(
            "Phase plane" if spring else "The orbit", x, y, marks, description=description, to_scale=True
        )
