"""Why a projected contact does not bounce, and how moving the previous position mends that."""

import numpy as np

from ..numerics.equation import Vector
from ..numerics.run import Run, Verdict
from ..panels import Arrows, Axis, Card, Discs, Line, Mark, Panel, Picture, Style, Text, Timeline, xy
from ..systems.bounce import bounce, collide, separate
from ..ui.lesson import Lesson
from ..ui.parameters import Number
from ..ui.questions import Question
from ..wording import num
from .drawing.common import PLAIN, SUBSTEPPED, fitted, frames_for, time_axis, traced, verdict_note

RADIUS, DURATION = 0.2, 1.3
START, VELOCITIES = np.array([-1.43, 0.0]), np.array([2.0, 0.0])
COLUMNS = (("A", "m"), ("B", "m"), ("v_A", "m/s"), ("v_B", "m/s"))


class BounceLesson(Lesson):
    """A moving disc hits a resting one, with projection alone and with the previous position moved."""

    title = "Bouncing without velocities"
    code = (collide, separate, bounce)
    presets = {
        "Light hits heavy": {},
        "Equal masses": {"mass": 1},
        "Heavy hits light": {"mass": 0.25},
        "Half the bounce": {"restitution": 0.5},
    }

    h = Number(0.1, "step", unit="s", low=0.01, high=0.2, step=0.01, at_most=0.2)
    mass = Number(3.0, "mass of B; A is 1 kg", symbol="m", unit="kg", low=0.1, high=10)
    restitution = Number(1.0, "restitution", symbol="e", low=0, high=1, step=0.05, at_least=0, at_most=1)

    def question(self) -> Question:
        run = self.runs["previous position moved"]
        return Question(
            "A hits B at 2 m/s. How fast will B leave, once it bounces?",
            run.y[-1, 3],
            run.verdict.text,
            unit="m/s",
        )

    def draw(self) -> Picture:
        masses, steps = np.array([1, self.mass]), frames_for(DURATION, self.h)
        t = np.arange(steps + 1) * self.h
        cards, runs = [], {}
        for title, restitution, style in (
            ("Projection alone", None, PLAIN),
            ("Previous position moved", self.restitution, SUBSTEPPED),
        ):
            q, q_prev = collide(START, VELOCITIES, masses, 2 * RADIUS, self.h, steps, restitution)
            v = (q - q_prev) / self.h
            momentum, energy = v @ masses, v**2 @ masses / 2
            a, b = np.round(v[-1], 9)
            text = (
                f"A leaves at {num(a)} m/s and B at {num(b)} m/s. Momentum goes from {num(momentum[0])} to "
                f"{num(momentum[-1])} kg·m/s, and energy from {num(energy[0])} to {num(energy[-1])} J."
            )
            stuck = np.isclose(a, b)
            verdict = Verdict(
                "stable",
                f"{'They stick' if stuck else 'They bounce'}: {text}",
                "sticks" if stuck else "bounces",
            )
            run = runs[title.lower()] = Run.recorded(t, np.hstack([q, v]), COLUMNS, verdict)
            totals = [
                *traced(
                    xy(t, momentum),
                    t,
                    Style("blue", dash="dashed", width=3.5),
                    "momentum (kg·m/s)",
                    dots=False,
                ),
                *traced(xy(t, energy), t, Style(style.colour), "energy (J)"),
            ]
            plot = Panel(
                "Totals", time_axis(t[-1]), fitted("total", np.array([2.2])), totals, description=text
            )
            cards.append(Card([_scene(title, t, q, q_prev, style, verdict.text), plot], [verdict_note(run)]))
        touch = int(np.argmax(np.abs(np.diff(v[:, 1])) > 1e-9)) + 1
        captions = [
            "Each disc will repeat the arrow from its previous position, which is drawn dotted."
        ] * len(t)
        captions[touch] = (
            "They overlapped and were pushed apart. With projection alone the arrows still start where the discs really "
            "were. The other lane has put its previous positions where the bounce needs them."
        )
        return Picture(cards, Timeline(t, 5.0, captions), runs)


def _scene(title: str, t: Vector, q: Vector, q_prev: Vector, style: Style, description: str) -> Panel:
    marks: list[Mark] = [Line(xy([-9, 9], -RADIUS), Style("ground"))]
    for i, name in enumerate("AB"):
        marks += [
            Discs(
                xy(q_prev[:, [i]], 0),
                Style("grey", width=1.5, dash="dotted"),
                radius=RADIUS,
                times=t,
                label="previous position",
            ),
            Discs(xy(q[:, [i]], 0), style.filled(0.5 - 0.3 * i, width=2), radius=RADIUS, times=t),
            Arrows(xy(np.column_stack([q_prev[:, i], q[:, i]]), 0), Style(), times=t),
            Text(xy(q[:, [i]], RADIUS), times=t, texts=[name], side="above"),
        ]
    x = Axis("position (m)", -1.9, max(1.7, q.max() + 0.3))
    return Panel(title, x, Axis("", -0.3, 0.45), marks, description=description, to_scale=True)
