"""The rod under three methods, and under ever finer grids."""

import math
from functools import cached_property

from stepwidgets.authoring import (
    Card,
    NoQuestion,
    Note,
    Number,
    Numbers,
    Picture,
    Question,
    Scene,
    Timeline,
    Whole,
    count,
    num,
    num_below,
    num_unlike,
    verdict_note,
    yes_or_no,
)

from .figures import FLOW, factors_panel, limits_panel, rod_panel, start_panel
from .rod import DURATION, Rod, explicit_limit
from .starts import read_start
from .steps import METHODS

SECONDS = 6.0  # that playing takes


class OnARod(Scene):
    h = Number(0.1, "step", unit="s", low=0.005, high=2, at_most=100)
    diffusivity = Number(
        0.01, "diffusivity", symbol="D", unit="m²/s", low=0.002, high=0.03, at_least=1e-4, at_most=10
    )
    cells = Whole(20, "cells", symbol="N", low=4, high=80, at_least=3, at_most=200)
    start = Numbers(
        "block", "Starting heat: block, hill, sine, spike, or evenly spaced temperatures", folded=True
    )

    @cached_property
    def rod(self) -> Rod:
        return Rod(read_start(self.start), self.diffusivity, self.cells, self.h)

    def described(self) -> str:
        return f"A rod of 1 m has {self.cells} cells, and D = {num(self.diffusivity, 6)} m²/s."


class ThreeMethods(OnARod):
    title = "Three methods"

    def draw(self) -> Picture:
        rod = self.rod
        runs = {method: rod.run(method) for method in METHODS}
        cards = [Card([rod_panel(rod, method, run)], [verdict_note(run)]) for method, run in runs.items()]
        edge = rod.limit / rod.h * rod.r
        remark = (
            f"Here r = Dh/Δx² = {num_unlike(rod.r, edge)}. The shortest wave's explicit factor passes −1 "
            f"at r = {num_below(edge, max(rod.r, 0.5) if rod.r < edge else 0.5)}, which tends to 1/2 on a fine grid."
        )
        cards.append(Card([factors_panel(rod, METHODS)], [Note(remark, name="r")]))
        return Picture(cards, Timeline(rod.t, SECONDS), runs)

    def question(self) -> Question | NoQuestion:
        verdict = self.runs["explicit"].verdict
        if verdict.kind == "undecided":
            return NoQuestion("the grid misses the heat.")
        return yes_or_no(
            f"{self.described()} Will the explicit method be stable at h = {num(self.h, 6)} s?",
            verdict.kind != "unstable",
            f"Here r = Dh/Δx² = {num(self.rod.r, 4)}. {verdict.text}",
            means=("no wave grows", "some wave grows in every step"),
            start=start_panel(self.rod),
        )


class Refining(OnARod):
    title = "Refining the grid"

    def draw(self) -> Picture:
        rod = self.rod
        run = rod.run("explicit")
        steps, finer = (
            math.ceil(DURATION / explicit_limit(rod.diffusivity, cells))
            for cells in (rod.cells, 2 * rod.cells)
        )
        # Wave m decays at the rate 4D/Δx² sin²(mπΔx/2), so the fastest over the slowest is this.
        stiffness = 1 / math.tan(math.pi / (2 * rod.cells)) ** 2
        cost = (
            f"At the limit, {DURATION:g} s of heat take {count(steps, 'step')}, and with twice the cells {finer:,}. "
            f"A flow at {FLOW} m/s would take {math.ceil(DURATION * FLOW * rod.cells):,} and "
            f"{math.ceil(DURATION * FLOW * 2 * rod.cells):,}. The shortest wave decays {num(stiffness)} times "
            "as fast as the longest, and that ratio is the equation's stiffness."
        )
        cards = [
            Card([rod_panel(rod, "explicit", run)], [verdict_note(run)]),
            Card([limits_panel(rod)], [Note(cost, name="cost")]),
        ]
        return Picture(cards, Timeline(rod.t, SECONDS), {"explicit": run})

    def question(self) -> Question:
        rod = self.rod
        return Question(
            f"{self.described()} What is the longest stable explicit step? Within 10% will do.",
            rod.limit,
            "There the shortest wave's factor reaches −1.",
            unit="s",
            theory=1 / (2 * rod.diffusivity * rod.cells**2),
            gap="The rule Δx²/2D is for a perfect sawtooth, and the rod's held ends make its shortest wave a little longer.",
            start=start_panel(rod),
        )
