"""A multistep method step by step, and at ever shorter steps."""

import functools

import numpy as np

from stepwidgets.authoring import (
    Card,
    Choice,
    Multistep,
    NoQuestion,
    Note,
    Number,
    Numbers,
    Panel,
    Picture,
    Question,
    Run,
    Scene,
    Timeline,
    Vector,
    frames_for,
    num,
    simulate,
    time_axis,
    true_start,
    verdict_note,
    xy,
    yes_or_no,
)

from .figures import Steps, errors_panel, roots_panel, solution_marks, y_axis
from .limit import limit_words
from .methods import KNOWN, Fit, formula, read_method
from .roots import Linear, Roots, written

MOST_STEPS = 2000
LONG, SHORT = 5.0, 2.0  # s, that the two scenes last
LADDER = (2, 3, 4, 6, 8, 12, 16, 32, 64, 128)  # steps in a short run
USUAL = "Adams-Bashforth 2"


class WithAMethod(Scene):
    h = Number(0.5, "step", unit="s", low=0.02, high=1.5, at_most=100)
    k = Number(1.0, "rate", unit="1/s", low=0.2, high=10, at_least=1e-3, at_most=1e6)
    alpha = Numbers(KNOWN[USUAL][0], "α of y, oldest first")
    beta = Numbers(KNOWN[USUAL][1], "β of f, oldest first")
    equation = Choice("decay", "Equation", {"decay": "decay, y′ = −ky", "swing": "swing, y″ = −k²y"})

    @property
    def method(self) -> Multistep:
        return read_method(self.alpha, self.beta)

    @property
    def system(self) -> Linear:
        return Linear(self.k, self.equation == "swing")

    @property
    def roots(self) -> Roots:
        return Roots(self.method, self.h * self.system.eigenvalue)

    def run_for(self, duration: float) -> Run:
        steps = frames_for(duration, self.h, self.method.steps + 1, MOST_STEPS)
        return simulate(self.system, self.method, h=self.h, steps=steps)

    def described(self) -> str:
        return f"The method {formula(self.method)} solves {self.system.text}, with k = {num(self.k, 6)}/s."

    def roots_card(self) -> Card:
        roots = self.roots
        true_factor = complex(np.exp(roots.z))
        remark = f"{roots}, where the true factor is {written(true_factor)}."
        notes = [Note(remark, name="roots"), Note(limit_words(self.method, self.system), name="limit")]
        return Card([roots_panel(roots, true_factor)], notes)

    def formula_note(self) -> Note:
        kind = "implicit" if self.method.beta[-1] else "explicit"
        text = f"{formula(self.method)}, which is {kind} and of order {self.method.order}."
        if self.method.rounded:
            text += f" Numbers such as {self.method.rounded} look rounded, which can cost order. Fractions are exact."
        return Note(text, name="formula")


class StepByStep(WithAMethod):
    title = "Step by step"

    def draw(self) -> Picture:
        run = self.run_for(LONG)
        steps = Steps(self.system, run, Fit(self.method))
        cards = [
            Card(
                [steps.values_panel(), steps.slopes_panel()],
                [verdict_note(run), self.formula_note()],
                width=1.9,
            ),
            self.roots_card(),
        ]
        return Picture(cards, steps.timeline(), {self.method.label: run})

    def question(self) -> Question:
        verdict = self.runs[self.method.label].verdict
        return yes_or_no(
            f"{self.described()} Will its errors keep growing at h = {num(self.h, 6)} s?",
            verdict.kind == "unstable",
            f"{self.roots}. {verdict.text}",
            means=("a root is outside the unit circle, or on it and double", "they stay bounded or die away"),
            start=true_start(self.system, LONG),
        )


class Shrinking(WithAMethod):
    title = "Shrinking h"

    def draw(self) -> Picture:
        system, method, run = self.system, self.method, self.run_for(SHORT)
        time = time_axis(run.planned_time)
        title = f"{system.text}, by {method.label}"
        marks = solution_marks(system, run, time)
        values = Panel(title, time, y_axis(system), marks, description=run.verdict.text, name="values")
        compared = (method, read_method(*KNOWN[USUAL]))
        ladders = {each.label: _ladder(each, self.k, system.swings) for each in compared}
        coarse, fine = self.errors()
        halving = f"Halving h takes the largest error from {_error(coarse)} to {_error(fine)}."
        cards = [
            Card([values], [verdict_note(run)]),
            Card(
                [errors_panel(ladders, self.h, coarse)], [self.formula_note(), Note(halving, name="halving")]
            ),
            self.roots_card(),
        ]
        return Picture(cards, Timeline(np.arange(run.planned + 1) * self.h, 4.0), {method.label: run})

    def errors(self) -> tuple[float, float]:
        """At h and at h/2, over the same time."""
        steps = frames_for(SHORT, self.h, self.method.steps + 1, MOST_STEPS)
        same = (self.method, self.k, self.system.swings)
        return _miss(*same, self.h, steps), _miss(*same, self.h / 2, 2 * steps)

    def question(self) -> Question | NoQuestion:
        coarse, fine = self.errors()
        if coarse == np.inf or max(coarse, fine) < 1e-11:
            return NoQuestion("the error is too large to store, or so small that it is only rounding.")
        return yes_or_no(
            f"{self.described()} It is of order {self.method.order}. If h is halved from {num(self.h, 6)} s, "
            "will the largest error fall?",
            fine < coarse,
            f"It goes from {_error(coarse)} to {_error(fine)}. At h = 0: {Roots(self.method, 0)}.".replace(
                ": The", " the"
            ),
            means=("the shorter steps give a better answer", "they give one that is no better, or worse"),
            start=true_start(self.system, SHORT),
        )


def _error(size: float) -> str:
    return num(size, 2) if size < np.inf else "more than can be stored"


@functools.lru_cache(maxsize=256)
def _miss(method: Multistep, k: float, swings: bool, h: float, steps: int) -> float:
    system = Linear(k, swings)
    run = simulate(system, method, h=h, steps=steps)
    return system.miss(run) if run.status == "finished" else np.inf


def _ladder(method: Multistep, k: float, swings: bool) -> Vector:
    counts = [steps for steps in LADDER if steps > method.steps]
    return xy(SHORT / np.array(counts), [_miss(method, k, swings, SHORT / steps, steps) for steps in counts])
