"""Accuracy and cost: orders, ringing, one linearization, and step control."""

import functools
from dataclasses import replace

import numpy as np
from scipy.integrate import solve_ivp

from ..numerics.equation import Vector
from ..numerics.methods import METHODS, linearized_implicit_euler, midpoint, trapezoid
from ..numerics.reference import Solution
from ..numerics.run import Run, Verdict
from ..numerics.simulate import integrate, simulate
from ..panels import Axis, Card, Dots, Line, Mark, Note, Panel, Picture, Style, Timeline, xy
from ..systems.decay import Decay
from ..systems.ode import Ode
from ..ui.lesson import Lesson
from ..ui.parameters import Choice, Number
from ..ui.questions import Question
from ..wording import num
from .drawing.common import (
    EXACT,
    METHOD_STYLES,
    frames_for,
    level,
    time_axis,
    title_of,
    traced,
    upright,
    verdict_note,
)
from .drawing.questions import outcome
from .drawing.solutions import against_truth

DURATION = 2.0
SMOOTH_TEXT = "y′ = −2y² + cos(πt)"
ORDERED = ("explicit_euler", "implicit_euler", "midpoint", "trapezoid", "rk4")
ADAPTIVE = {"RK45": Style("red"), "Radau": Style("blue", dash="dashed", marker="square")}
SCENES = {
    "orders": "Orders and work",
    "ringing": "The trapezoid rings",
    "linearization": "One linearization",
    "adaptive": "Step control",
}


class AccuracyLesson(Lesson):
    """Four experiments on what a method's order, stability and step control do and do not buy."""

    title = "Accuracy and cost"
    code = (midpoint, trapezoid, linearized_implicit_euler)
    presets = {
        "Orders": {},
        "Ringing": {"scene": "ringing", "h": 0.1},
        "One linearization fails": {"scene": "linearization", "h": 0.2},
        "RK45 against Radau": {"scene": "adaptive"},
    }

    scene = Choice("orders", "Experiment", SCENES)
    h = Number(
        0.2, "step", unit="s", low=0.01, high=0.5, only_if={"scene": ["orders", "ringing", "linearization"]}
    )
    k = Number(
        500.0,
        "stiffness",
        unit="1/s",
        low=1,
        high=1000,
        only_if={"scene": ["ringing", "linearization", "adaptive"]},
    )

    def question(self) -> Question:
        if self.scene == "orders":
            first, second = (
                _error(r.t, r.y)
                for r in (
                    simulate(_smooth(), "midpoint", h=self.h / n, steps=n * frames_for(DURATION, self.h))
                    for n in (1, 2)
                )
            )
            reason = f"It falls from {num(first, 2)} to {num(second, 2)}."
            return Question(
                "By what factor will the midpoint method's error fall if h is halved?",
                first / second,
                reason,
                within=0.25,
            )
        if self.scene == "adaptive":
            work = {name: run.evaluations for name, run in self.runs.items()}
            reason = " and ".join(f"{name} takes {n:,}" for name, n in work.items()) + "."
            return Question(
                "Which will need fewer evaluations?",
                min(work, key=lambda name: work[name]),
                reason,
                tuple(work),
            )
        return outcome(*next(iter(self.runs.items())))

    def draw(self) -> Picture:
        scenes = {
            "orders": self._orders,
            "ringing": self._ringing,
            "linearization": self._linearization,
            "adaptive": self._adaptive,
        }
        return scenes[self.scene]()

    def _runs(self, system: Ode, names: tuple[str, ...]) -> dict[str, Run]:
        return {
            name: simulate(system, name, h=self.h, steps=frames_for(DURATION, self.h, at_most=5000))
            for name in names
        }

    def _picture(self, cards: list[Card], runs: dict[str, Run]) -> Picture:
        stops = np.arange(frames_for(DURATION, self.h) + 1) * self.h
        return Picture(cards, Timeline(stops, 5.0), {METHODS[name].label: run for name, run in runs.items()})

    def _orders(self) -> Picture:
        system = _smooth()
        runs = self._runs(system, ORDERED)
        errors = {name: _error(run.t, run.y) for name, run in runs.items()}
        by_step: list[Mark] = []
        by_work: list[Mark] = []
        for name, run in runs.items():
            style, (h, work, error, _) = METHOD_STYLES[name], _convergence(name)
            by_step += [Line(xy(h, error), style), Dots(xy(self.h, errors[name]), style.filled(), size=5)]
            by_work += [
                Line(xy(work, error), style),
                Dots(xy(run.evaluations, errors[name]), style.filled(), size=5),
            ]
        y = Axis("largest error", 1e-10, 3, log=True)
        orders = (
            "Measured orders: "
            + ", ".join(f"{METHODS[n].label} {_convergence(n)[3]:.2f}" for n in ORDERED)
            + "."
        )
        now = (
            f"Errors at h = {num(self.h)}: "
            + ", ".join(f"{METHODS[n].label} {num(e, 2)}" for n, e in errors.items())
            + "."
        )
        spent = "Evaluations of f: " + ", ".join(
            f"{METHODS[n].label} {run.evaluations:,}" for n, run in runs.items()
        )
        spent += ". The implicit methods spend theirs on Newton iterations."
        cards = [
            Card([against_truth(SMOOTH_TEXT, system, runs)], [Note(now)]),
            Card(
                [
                    Panel(
                        "Error against step",
                        Axis("step h (s)", 0.007, 0.6, log=True),
                        y,
                        by_step,
                        description=orders,
                    )
                ],
                [Note(orders)],
            ),
            Card(
                [
                    Panel(
                        "Error against work",
                        Axis("evaluations of f", 3, 4000, log=True),
                        y,
                        by_work,
                        description=spent,
                    )
                ],
                [Note(spent)],
            ),
        ]
        return self._picture(cards, runs)

    def _ringing(self) -> Picture:
        system = _tracking(self.k)
        runs = self._runs(system, ("trapezoid", "implicit_euler"))
        x, y = Axis("hk", 0.01, 1000, log=True), Axis("factor per step", -1.1, 1.1)
        z = np.geomspace(x.low, x.high, 50)
        marks: list[Mark] = [
            level(0, x),
            Line(xy(z, np.exp(-z)), EXACT, label="exact"),
            upright(self.h * self.k, y, Style(width=1.2)),
        ]
        factors = {name: Decay(self.k).factor(METHODS[name], self.h) for name in runs}
        for name, factor in factors.items():
            curve = [Decay(hk).factor(METHODS[name], 1.0) for hk in z]
            marks.append(Line(xy(z, curve), METHOD_STYLES[name], label=METHODS[name].label))
            marks.append(Dots(xy(self.h * self.k, factor), METHOD_STYLES[name].filled(), size=5))
        text = (
            f"At hk = {num(self.h * self.k)} a step multiplies the distance from the slow curve by "
            + " and ".join(f"{num(factor)} ({METHODS[name].label})" for name, factor in factors.items())
            + "."
        )
        cards = [
            Card(
                [against_truth("y′ = −k(y − cos t)", system, runs, room=1.1)],
                [verdict_note(run, title_of(name)) for name, run in runs.items()],
                1.5,
            ),
            Card([Panel("What is left of a disturbance", x, y, marks, description=text)], [Note(text)]),
        ]
        return self._picture(cards, runs)

    def _linearization(self) -> Picture:
        system = Ode.from_text(f"y' = -{self.k!r} atan(y)", 3)
        runs = self._runs(system, ("linearized_implicit_euler", "implicit_euler"))
        hk, firsts = self.h * self.k, {name: run.y[min(1, len(run.y) - 1), 0] for name, run in runs.items()}
        x, y = Axis("trial value z", -10, 5), Axis("z − 3 + hk atan z", -2 * hk - 14, 2 * hk + 4)
        z = np.linspace(x.low, x.high, 151)
        once = firsts["linearized_implicit_euler"]
        tangent = xy([once, 3, 5], np.array([0, 1, (5 - once) / ((3 - once) or 1)]) * hk * np.arctan(3))
        marks: list[Mark] = [
            level(0, x),
            Line(xy(z, z - 3 + hk * np.arctan(z)), Style(), label="residual"),
            Line(tangent, METHOD_STYLES["linearized_implicit_euler"], label="its tangent at 3"),
            *(Dots(xy(first, 0), METHOD_STYLES[name].filled(), size=5.5) for name, first in firsts.items()),
        ]
        text = f"The first implicit step is the residual's zero, {num(firsts['implicit_euler'], 4)}. One linearization takes the tangent's zero, {num(once, 4)}."
        cards = [
            Card(
                [against_truth("y′ = −k atan(y)", system, runs, room=4)],
                [verdict_note(run, title_of(name)) for name, run in runs.items()],
                1.5,
            ),
            Card([Panel("Solving the first step", x, y, marks, description=text)], [Note(text)]),
        ]
        return self._picture(cards, runs)

    def _adaptive(self) -> Picture:
        if self.k > 1e5:
            raise ValueError(f"k must be at most 100,000 here, or RK45 takes too long, not {self.k:g}.")
        runs = {name: _controlled(name, self.k) for name in ADAPTIVE}
        x = time_axis(DURATION)
        stiffness = np.geomspace(1, 1000, 4)
        t = DURATION * np.linspace(0, 1, 200) ** 3
        curves: list[Mark] = [Line(xy(t, _tracking(self.k).reference(t)[:, 0]), EXACT, label="reference")]
        sizes: list[Mark] = []
        costs: list[Mark] = []
        for name, run in runs.items():
            style = ADAPTIVE[name]
            curves.append(
                Dots(
                    xy(run.t, run.y[:, 0]),
                    style.filled(),
                    label=name,
                    times=run.t,
                    size=4.5 if name == "Radau" else 2,
                )
            )
            sizes += traced(xy(run.t[1:], np.diff(run.t)), run.t[1:], style, dots=False)
            costs.append(
                Line(xy(stiffness, [_controlled(name, k).evaluations for k in stiffness.tolist()]), style)
            )
            costs.append(Dots(xy(self.k, run.evaluations), style.filled(), size=5))
        sizes.append(replace(level(1 / self.k, x), label="1/k"))
        told = " ".join(f"{name}: {run.verdict.text}" for name, run in runs.items())
        work = Axis("evaluations of f", 10, 1e4, log=True)
        cards = [
            Card(
                [Panel("y′ = −k(y − cos t)", x, Axis("y", -0.6, 1.2), curves, description=told)],
                [verdict_note(runs["RK45"], "RK45")],
            ),
            Card(
                [
                    Panel(
                        "The steps that each chose",
                        x,
                        Axis("step (s)", 1e-5, 3, log=True),
                        sizes,
                        description=told,
                    )
                ],
                [verdict_note(runs["Radau"], "Radau")],
            ),
            Card(
                [
                    Panel(
                        "Work against stiffness",
                        Axis("k (1/s)", 0.8, 1200, log=True),
                        work,
                        costs,
                        description=told,
                    )
                ],
                [Note("Both are SciPy's, with the same tolerances: rtol = 0.001 and atol = 0.000001.")],
            ),
        ]
        return Picture(cards, Timeline(np.union1d(*(run.t for run in runs.values())), 5.0), runs)


@functools.cache
def _smooth() -> Ode:
    return Ode.from_text(SMOOTH_TEXT, 1)


def _tracking(k: float) -> Ode:
    return Ode.from_text(f"y' = -{k!r} (y - cos(t))", 0)


@functools.cache
def _accurate() -> Solution:
    return Solution(_smooth().equation(), _smooth().initial_state(), rtol=1e-12)


def _error(t: Vector, y: Vector) -> float:
    truth = _accurate()(t)
    return float(np.abs(y[: len(truth)] - truth).max())


@functools.cache
def _convergence(name: str) -> tuple[Vector, Vector, Vector, float]:
    """Step, work and error of a ladder of runs, and the slope at its fine end."""
    runs = [
        integrate(_smooth(), METHODS[name], DURATION / steps, steps) for steps in (4, 8, 16, 32, 64, 128, 256)
    ]
    h, work, error = np.array([(run.h, run.evaluations, _error(run.t, run.y)) for run in runs]).T
    return h, work, error, float(np.log2(error[-2] / error[-1]))


@functools.lru_cache(maxsize=32)
def _controlled(name: str, k: float) -> Run:
    system = _tracking(k)
    result = solve_ivp(f := system.equation(), (0, DURATION), system.y0, name, rtol=1e-3, atol=1e-6)
    error = np.abs(result.y.T - system.reference(result.t)).max()
    steps = np.sort(np.diff(result.t))
    step = steps[np.searchsorted(np.cumsum(steps), DURATION / 2)]
    text = f"{len(result.t) - 1:,} steps and {f.evaluations:,} evaluations, for an error of {num(error, 2)}. Its typical step is {num(step * k, 2)}/k."
    return Run.recorded(result.t, result.y.T, system.columns, Verdict("stable", text), f.evaluations)
