"""Any equation, typed in the page or passed from a notebook, under the methods of one's choice."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from ..numerics.analysis import linearize, measured_limit
from ..numerics.equation import UserCodeError, Vector
from ..numerics.methods import METHODS
from ..numerics.run import Run
from ..numerics.simulate import simulate
from ..numerics.user_code import own_method
from ..panels import Axis, Card, Note, Panel, Picture, Timeline
from ..systems.ode import Ode
from ..systems.typed.equations import read_numbers
from ..ui.lesson import Lesson
from ..ui.parameters import Number, Numbers, Several, Whole, Words
from ..ui.questions import Question
from ..wording import capitalized, num
from .drawing.common import METHOD_STYLES
from .drawing.questions import outcome
from .drawing.solutions import OWN, against_truth
from .drawing.stability import eigenvalue_marks, limits, plane, region_mark

PLOTTED = 3  # unknowns; lesson.runs holds them all
SAMPLES = 40  # states along the solution whose eigenvalues are shown
CHOICES = {name: method.label for name, method in METHODS.items() if not method.mechanical}


class OwnEquationLesson(Lesson):
    """Curves against SciPy, verdicts, stability regions and step limits for your own system.

    In a notebook, `f(t, y)` takes the place of the typed equation, and `step(f, t, y, h)` adds a method.
    """

    title = "Your own equation"
    presets = {
        "Curtiss-Hirschfelder": {},
        "Van der Pol": {
            "equation": "mu = 5\nx' = v\nv' = mu (1 - x^2) v - x",
            "y0": "2, 0",
            "h": 0.05,
            "t_end": 15,
            "methods": ("explicit_euler", "trapezoid", "rk4"),
        },
        "Robertson": {
            "equation": "a' = -0.04 a + 1e4 b c\nb' = 0.04 a - 1e4 b c - 3e7 b^2\nc' = 3e7 b^2",
            "y0": "1, 0, 0",
            "h": 0.5,
            "t_end": 40,
        },
        "Pendulum": {
            "equation": "θ' = ω\nω' = -9.81 sin(θ)",
            "y0": "pi/2, 0",
            "h": 0.02,
            "t_end": 6,
            "methods": ("explicit_euler", "implicit_euler", "rk4"),
        },
    }

    equation = Words("y' = -50 (y - cos(t))", "Equations, one a line", rows=3)
    y0 = Numbers("0", "Start values")
    h = Number(0.0375, "step", unit="s", low=0.001, high=1)
    t_end = Number(1.5, "end time", symbol="T", unit="s", low=0.1, high=40)
    methods = Several(("explicit_euler", "implicit_euler"), "Methods", CHOICES)
    most_steps = Whole(
        400, "most steps in a run", symbol="N", low=10, high=400, step=10, at_most=20_000, folded=True
    )

    def __init__(
        self, f: Callable[..., Any] | None = None, step: Callable[..., Any] | None = None, **settings: Any
    ) -> None:
        if isinstance(f, str):
            f, settings = None, {"equation": f, **settings}
        self._f = f
        self._step = step
        self._own = None if step is None else own_method(step)
        self._typed: tuple[Any, Ode] | None = None
        if f is not None:
            self.hidden = {"equation"}
            self.presets = {}
        super().__init__(**settings)

    def _system(self) -> Ode:
        y0 = read_numbers("y0", self.y0)
        if self._f is not None:
            system = Ode(self._f, y0)
            system.unchanging = True  # for as long as this drawing takes
            return system
        if not self._typed or self._typed[0] != (self.equation, y0):  # keeps the reference solution
            self._typed = (self.equation, y0), Ode.from_text(self.equation, y0)
        return self._typed[1]

    def link(self) -> str:
        if self._f or self._step:
            raise ValueError("A link holds data, never code, so a lesson with a Python f or step has none.")
        return super().link()

    def question(self) -> Question:
        return outcome(*next(iter(self.runs.items())))

    def draw(self) -> Picture:
        system = self._system()
        steps = max(1, math.ceil(min(self.t_end / self.h - 1e-9, self.most_steps)))
        chosen: dict[str, Any] = {name: name for name in self.methods} | (
            {"own": self._step} if self._step else {}
        )
        runs = {name: simulate(system, method, h=self.h, steps=steps) for name, method in chosen.items()}
        x = Axis(system.clock, 0, steps * self.h)
        times = x.high * np.linspace(0, 1, SAMPLES) ** 2
        truth = system.reference(times)
        eigenvalues = np.array([_eigenvalues(system, t, y) for t, y in zip(times, truth, strict=False)])

        names = [name for name, _ in system.columns]
        cut = (
            f", to {system.clock} = {num(x.high)} ({steps} steps at most)"
            if x.high < self.t_end * (1 - 1e-9)
            else ""
        )
        curves = [
            against_truth(
                name + cut * (i == 0),
                system,
                runs,
                i,
                x=x if i == min(PLOTTED, len(names)) - 1 else replace(x, label=""),
                legend=i == 0,
            )
            for i, name in enumerate(names[:PLOTTED])
        ]
        sizes = np.abs(eigenvalues).max(axis=1)
        stiffest = int(np.argmax(sizes >= 0.999 * sizes.max()))
        notes = [
            Note(
                f"{run.verdict.text} {_limits(system, chosen[name], times[stiffest], truth, stiffest, x.high)}",
                run.verdict.kind,
                capitalized(run.method.label),
            )
            for name, run in runs.items()
        ]
        half = (len(notes) + 1) // 2
        cards = [
            Card(curves, notes[:half], width=1.4),
            Card([self._plane(runs, eigenvalues, times[: len(truth)])], notes[half:]),
        ]
        return Picture(
            cards,
            Timeline(np.arange(steps + 1) * self.h, 6.0, symbol=system.clock),
            {run.method.label: run for run in runs.values()},
        )

    def _plane(self, runs: dict[str, Run], eigenvalues: Vector, times: Vector) -> Panel:
        title, shapes = "Stability regions, and hλ along the solution", []
        for name, run in runs.items():
            try:
                method = self._own if name == "own" and self._own else run.method
                shapes.append(region_mark(method, METHOD_STYLES.get(name, OWN), label=method.label, fill=0.1))
            except UserCodeError:
                title += " (your step must take two unknowns to get a region)"
        z = self.h * eigenvalues
        return plane(title, [*shapes, *eigenvalue_marks(z, times=times)], np.abs(z).max())


def _eigenvalues(system: Ode, t: float, y: Vector) -> Vector:
    """The largest few, or zeros where there is no Jacobian."""
    found = np.zeros(min(len(y), 30), complex)
    try:
        values = linearize(system, "explicit_euler", t, y).eigenvalues
    except (UserCodeError, ArithmeticError):
        return found
    return np.resize(values[np.argsort(-np.abs(values))], found.shape)


def _limits(system: Ode, method: Any, t: float, truth: Vector, stiffest: int, end: float) -> str:
    """The limit where the solution is stiffest, and where real runs begin to leave it far behind."""
    try:
        at_start, predicted = (
            linearize(system, method, *at).limit() for at in ((0.0, truth[0]), (t, truth[stiffest]))
        )
    except (UserCodeError, ArithmeticError):
        return "No limit could be predicted."
    measured = math.nan
    if 0 < predicted < math.inf and t / predicted <= 200:
        ceiling = 10 * np.abs(truth).max() or 1.0
        measured = measured_limit(system, system.method(method), predicted, ceiling, steps=300, t_end=end)
    elif 0 < predicted < math.inf:
        return f"Predicted limit on h, where it is stiffest: {num(predicted)}; too small to measure here."
    if math.isclose(at_start, predicted, rel_tol=0.01):
        return limits(predicted, measured)
    first = "sets no limit" if math.isinf(at_start) else f"gives {num(at_start)}"
    return f"{limits(predicted, measured)} The prediction is for the solution's stiffest point; the start {first}."
