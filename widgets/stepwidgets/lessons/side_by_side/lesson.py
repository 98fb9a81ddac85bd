"""The dashboard, in which one step size drives three simulations."""

import math

from stepwidgets.authoring import (
    FIXED_STYLE,
    PROBLEM_STYLE,
    Axis,
    Card,
    Curve,
    Decay,
    Lesson,
    NoQuestion,
    Note,
    Number,
    Picture,
    Question,
    RippledBall,
    Run,
    Timeline,
    ball_figures,
    by_label,
    decay_figures,
    num,
    verdict_note,
)

from .runs import ball_run, decay_curves
from .tour import TOUR


class SideBySide(Lesson):
    """Show a sliding ball, a decay, and the same ball with substeps, all at one step size.

    Examples
    --------
    >>> from stepwidgets import SideBySide
    >>> runs = SideBySide(h=0.47).runs
    >>> runs["without substeps"].verdict.kind, runs["with substeps"].verdict.kind
    ('unstable', 'stable')
    """

    title = "Three views of one step size"
    tour = TOUR
    presets = {
        "All calm": {"h": 0.05},
        "Overshoot": {"h": 0.34},
        "On the edge": {"h": 0.4},
        "Blow-up": {"h": 0.47},
        "x too large": {"h": 0.47, "x": 3},
    }

    h = Number(0.47, "step size", unit="s", low=0.02, high=1, step=0.01)
    k = Number(5.0, "stiffness of the decay", unit="1/s", low=0.5, high=50, at_least=0)
    x = Number(0.05, "largest move in a substep", unit="m", low=0.01, high=3)

    def question(self) -> Question | NoQuestion:
        return decay_figures.what_explicit_euler_does(Decay(self.k), self.runs.by_key["explicit_euler"])

    def draw(self) -> Picture:
        ball, decay = RippledBall(), Decay(self.k)
        plain, substepped = ball_run(self.h), ball_run(self.h, self.x)
        explicit, implicit = eulers = decay_curves(self.h, self.k)
        # The plot covers the decay and at least six steps. The ball moves for much longer.
        end = max(6 * self.h, 3 / self.k, min(1, 10 / self.k)) if self.k else math.inf
        top = 3.5 if explicit.run.verdict.kind == "unstable" else 1.2
        plot = decay_figures.curves("A quantity that decays", decay, eulers, Axis("y", -top, top), until=end)
        error = num(decay.largest_error(implicit.run), 2)
        decay_notes = [
            verdict_note(explicit.run, "Explicit", explicit.key),
            Note(f"Implicit Euler is stable, and its largest error is {error}.", name=implicit.key),
        ]
        cards = [_plain_card(ball, plain), Card([plot], decay_notes), _substepped_card(ball, substepped)]
        curves = [
            Curve("without substeps", plain, PROBLEM_STYLE, "without_substeps"),
            *eulers,
            Curve("with substeps", substepped, FIXED_STYLE, "with_substeps"),
        ]
        return Picture(cards, Timeline(plain.t, ball_figures.DURATION), by_label(curves))


def _plain_card(ball: RippledBall, run: Run) -> Card:
    """Return a close-up of the ball, and also a view of the whole run if the ball leaves its valley."""
    title, notes = "A ball on a rippled surface", [verdict_note(run, name="ball")]
    if run.verdict.kind != "unstable":
        return Card([ball_figures.close_up(title, ball, run, PROBLEM_STYLE, name="ball")], notes)
    close_up = ball_figures.close_up("Close up", ball, run, PROBLEM_STYLE, name="close_up")
    return Card([ball_figures.whole_run(title, ball, run, PROBLEM_STYLE, name="ball"), close_up], notes)


def _substepped_card(ball: RippledBall, run: Run) -> Card:
    close_up = ball_figures.close_up(
        "The same ball, with substeps", ball, run, FIXED_STYLE, name="substepped"
    )
    note = Note(f"{run.verdict.text} {ball_figures.substep_cost(run)}", run.verdict.kind, name="substepped")
    return Card([close_up, ball_figures.substep_counts(run)], [note])
