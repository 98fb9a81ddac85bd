"""A pair of methods chooses its own steps, on an equation that turns stiff."""

from functools import cached_property

import numpy as np

from stepwidgets.authoring import (
    EXACT,
    Axis,
    Card,
    Dots,
    Line,
    Mark,
    NoQuestion,
    Note,
    Number,
    Panel,
    Picture,
    Question,
    Scene,
    Style,
    Timeline,
    Vector,
    level,
    num,
    num_below,
    num_unlike,
    time_axis,
    verdict_note,
    xy,
    yes_or_no,
)

from .pair import LIMIT
from .stages import STEP
from .stiffening import DURATION, TEXT, TURN, Controlled

KEPT, REJECTED = Style("green"), Style("red", marker="diamond")
TIME, Y = time_axis(DURATION), Axis("y", -1.5, 1.3)
MOST_CAPTIONED = 500  # tries
LOOSER, LONGER = 4, 1.4  # so much more tolerance should double the steps, and this much counts as longer


class StepControl(Scene):
    title = "Step control"

    h = STEP
    tolerance = Number(0.01, "tolerance", symbol="ε", low=1e-4, high=0.1, at_least=1e-6, at_most=0.1)
    k = Number(100, "final stiffness", unit="1/s", low=1, high=500, at_least=1, at_most=5000)

    @cached_property
    def tries(self) -> Controlled:
        return Controlled(self.k, self.h, self.tolerance)

    @cached_property
    def times(self) -> Vector:
        """When each try shows. Those from one place share out the step that is kept there."""
        tries = self.tries
        step = np.cumsum(tries.accepted) - tries.accepted
        sharing, first = np.bincount(step), np.searchsorted(step, step)
        return tries.t + tries.h[tries.accepted][step] * (np.arange(len(step)) - first + 1) / sharing[step]

    def draw(self) -> Picture:
        run = self.tries.run
        rate = f"rises from 1 to k at about t = {TURN:g} s. The solution stays as smooth as it was"
        remark = f"The rate a(t) {rate if self.k > 1 else 'stays at 1'}. Here h is only the first step that is tried."
        cards = [
            Card([self._solution(), self._estimates()], [Note(remark, name="rate")]),
            Card([self._steps()], [verdict_note(run)]),
        ]
        timeline = Timeline(np.r_[0, self.times], 9.0, self._captions())
        return Picture(cards, timeline, {"step control": run})

    def _dots(self, points: Vector, labelled: bool = False) -> list[Mark]:
        kinds = (
            ("accepted", KEPT, self.tries.accepted, 3.0),
            ("rejected", REJECTED, ~self.tries.accepted, 4.5),
        )
        return [
            Dots(
                points[which],
                style.filled(),
                times=self.times[which],
                size=size,
                label=name if labelled else "",
            )
            for name, style, which, size in kinds
            if which.any()
        ]

    def _exact(self) -> Line:
        t = np.linspace(0, DURATION, 200)
        return Line(xy(t, self.tries.problem.exact(t)), EXACT, label="exact")

    def _solution(self) -> Panel:
        tries = self.tries
        marks = [self._exact(), *self._dots(xy(tries.t + tries.h, tries.y))]
        unlabelled = Axis("", TIME.low, TIME.high)
        return Panel(TEXT, unlabelled, Y, marks, description=tries.run.verdict.text, name="solution")

    def _estimates(self) -> Panel:
        tries, tolerance = self.tries, self.tolerance
        y = Axis("estimate", tolerance / 100, tolerance * 100, log=True)
        points = xy(tries.t, np.clip(tries.estimate, 1.3 * y.low, y.high / 1.3))
        line = Line(level(tolerance, TIME).points, Style(dash="dashed", width=1.5), label="tolerance")
        description = f"{(~tries.accepted).sum():,} of {len(tries.t):,} estimates are above the tolerance."
        marks = [line, *self._dots(points)]
        return Panel(
            "Each try's estimated error",
            TIME,
            y,
            marks,
            description=description,
            name="estimates",
            height=1.15,
        )

    def _steps(self) -> Panel:
        tries = self.tries
        t = np.linspace(0, DURATION, 120)
        limits = [LIMIT / tries.problem.rate(moment) for moment in t]
        y = Axis("step h (s)", min(0.01, tries.h[:-1].min() / 2), max(4, 1.3 * tries.h.max()), log=True)
        marks = [
            Line(
                xy(np.r_[t, DURATION, 0], np.r_[limits, y.high, y.high]),
                Style("red").filled(0.1),
                name="limit",
            ),
            Line(xy(t, limits), Style("red", width=1.5), label="stability limit", name="limit"),
            *self._dots(xy(tries.t, tries.h), labelled=True),
        ]
        return Panel("The steps tried", TIME, y, marks, description=tries.run.verdict.text, name="steps")

    def _captions(self) -> list[str]:
        tries = self.tries
        if len(tries.t) > MOST_CAPTIONED:
            return []
        fates = ("above the tolerance, so it is rejected", "within the tolerance, so it is accepted")
        return ["Nothing has been tried yet."] + [
            f"From t = {num(t)} s it tries h = {num(h)} s. The two methods differ by {num_unlike(gap, self.tolerance)}: {fates[kept]}."
            for t, h, gap, kept in zip(tries.t, tries.h, tries.estimate, tries.accepted.tolist(), strict=True)
        ]

    def question(self) -> Question | NoQuestion:
        now = self.tries.late_step
        looser = Controlled(self.k, self.h, LOOSER * self.tolerance).late_step
        if abs(looser / now - LONGER) < 0.1:
            return NoQuestion("at these settings, accuracy and stability ask for nearly the same step.")
        return yes_or_no(
            f"The stiffness ends at k = {num(self.k, 6)}/s, and with a tolerance of {num(self.tolerance)} the last steps "
            f"average {num(now, 2)} s. Will {LOOSER} times the tolerance make them much longer?",
            looser > LONGER * now,
            f"They become {num(looser, 2)} s, and the stability limit 2/k is {num_below(self.tries.limit)} s.",
            means=(
                f"by over {LONGER - 1:.0%}, as when accuracy sets the step",
                "something else holds them down",
            ),
            start=Panel(
                "At the start",
                TIME,
                Y,
                [self._exact()],
                description="y rises from 0, and then follows cos t.",
            ),
        )
