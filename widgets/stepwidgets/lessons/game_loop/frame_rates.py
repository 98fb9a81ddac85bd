"""One game at three frame rates, stepped by the frame's time and by a fixed step."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from stepwidgets.authoring import (
    Axis,
    Card,
    Discs,
    Line,
    Links,
    Mark,
    Moment,
    Note,
    Number,
    Panel,
    Picture,
    Question,
    Run,
    Scene,
    Style,
    Text,
    Timeline,
    Vector,
    Verdict,
    box,
    num,
    num_unlike,
    xy,
)

from .game import COLUMNS, DURATION, OMEGA, STEP, State, by_frame_time, frame_ends, step, with_accumulator

#: For each frame rate, its look and the radius that its ball is drawn with, so that none hides another.
LOOKS = {
    30: (Style("red", width=5), 0.15),
    60: (Style("blue", width=3), 0.105),
    144: (Style("gold", width=1.5), 0.06),
}
FRAME_TIME, FIXED = "frame's time", "fixed step"
EXPLODED = 3.0  # times the spring's true swing
SPRINGS_AT = {30: -1.35, 60: -0.95, 144: -0.5}  # m, across the scene
CEILING, REST = 2.0, 1.0  # m
X, Y = Axis("", -1.6, 4.2), Axis("", -0.35, 2.35)


@dataclass(frozen=True, eq=False)
class Game:
    """A run, and what the screen `shown` at each of its `frames`."""

    run: Run
    frames: Vector
    shown: Vector


TOO_WIDE = 1.1  # times the true amplitude


def swing(states: Vector) -> float:
    """How many times as far as it should the spring swings."""
    return float(np.abs(np.nan_to_num(states[:, 3], nan=np.inf, posinf=np.inf)).max()) / State().stretch


def _run(t: Vector, states: Vector, steps: Vector, *code: object) -> Run:
    """The spring is stable for steps under 2/ω."""
    times, longest = swing(states), float(steps.max(initial=0))
    if times > EXPLODED:
        verdict = Verdict("unstable", f"The spring swings {_times(times)} as far as it should.")
    else:
        verdict = Verdict("stable", f"The spring stays calm, with steps of up to {num(longest)} s.")
    return Run.recorded(t, states, COLUMNS, verdict, len(steps), code)  # type: ignore[arg-type]


def _times(ratio: float) -> str:
    return f"{num(ratio, 2)} times" if ratio < 1e6 else "over a million times"


def played_by_frame_time(frames: Vector) -> Game:
    states = np.array([State(), *by_frame_time(np.diff(frames).tolist())])
    return Game(_run(frames, states, np.diff(frames), by_frame_time, step), frames, states)


def played_with_accumulator(frames: Vector, h: float) -> Game:
    batches = [states for states, _ in with_accumulator(np.diff(frames).tolist(), h)]
    states = np.array([State(), *(state for batch in batches for state in batch)])
    t = h * np.arange(len(states))
    shown = states[np.cumsum([0, *map(len, batches)])]
    return Game(_run(t, states, np.diff(t), with_accumulator, step), frames, shown)


class FrameRates(Scene):
    title = "Three frame rates"

    h = STEP
    hitch_at = Moment(
        0.0,
        "hitch at (0: none)",
        symbol="",
        button="Hitch now",
        unit="s",
        low=0,
        high=3.5,
        step=0.05,
        at_most=3.5,
    )
    hitch = Number(0.25, "length of the hitch", symbol="", unit="s", low=0.04, high=0.5, at_most=0.5)

    @cached_property
    def games(self) -> dict[str, dict[int, Game]]:
        frames = {rate: frame_ends(rate, DURATION, self.hitch_at, self.hitch) for rate in LOOKS}
        return {
            FRAME_TIME: {rate: played_by_frame_time(frames[rate]) for rate in LOOKS},
            FIXED: {rate: played_with_accumulator(frames[rate], self.h) for rate in LOOKS},
        }

    def draw(self) -> Picture:
        titles = {FRAME_TIME: "By the frame's time", FIXED: "By a fixed step"}
        cards = []
        for loop, games in self.games.items():
            notes = [Note(_balls(games), name=f"{loop} balls"), self._springs(loop)]
            marks = [*_scenery(), *self._hitch_marks()]
            for rate, game in games.items():
                marks += _bodies(rate, game)
            description = " ".join(note.text for note in notes)
            cards.append(
                Card(
                    [Panel(titles[loop], X, Y, marks, description=description, to_scale=True, name=loop)],
                    notes,
                )
            )
        runs = {
            f"{loop}, {rate} frames/s": game.run
            for loop, games in self.games.items()
            for rate, game in games.items()
        }
        stops = np.unique(
            np.concatenate([game.frames for game in self.games[FIXED].values()]).round(9) + 1e-9
        )
        return Picture(cards, Timeline(np.r_[0, stops[1:]], DURATION), runs)

    def _hitch_marks(self) -> list[Mark]:
        """The ball's x is the time, so the hitch has a place in the scene."""
        if not self.hitch_at:
            return []
        end = self.hitch_at + self.hitch
        return [
            Line(box(self.hitch_at, -0.15, end, 1.8), Style("grey").filled(0.2)),
            Text(xy((self.hitch_at + end) / 2, 1.8), Style("grey"), texts=["hitch"], side="above"),
        ]

    def _explodes(self, loop: str) -> list[int]:
        """The frame rates at which the spring does."""
        return [rate for rate, game in self.games[loop].items() if game.run.verdict.kind == "unstable"]

    def _longest(self, loop: str) -> float:
        return self.h if loop == FIXED else max(game.run.h for game in self.games[loop].values())

    def _springs(self, loop: str) -> Note:
        longest, limit, name = self._longest(loop), 2 / OMEGA, f"{loop} springs"
        size = "the limit itself" if math.isclose(longest, limit) else "above" if longest > limit else "under"
        against = f"is {size}" + ("," if size.startswith("the") else " the limit") + f" 2/ω = {num(limit)} s"
        cause = f"The longest step, {num_unlike(round(longest, 9), limit)} s, {against}."
        largest = max(swing(game.run.y) for game in self.games[loop].values())
        if not (rates := self._explodes(loop)):
            luck = " It was too brief, or came at a lucky moment." if longest > limit * (1 + 1e-9) else ""
            if largest > TOO_WIDE:
                wide = f"The springs stay bounded, but swing up to {_times(largest)} as far as they should."
                return Note(f"{wide} {cause}{luck}", "inaccurate", name=name)
            return Note(f"The springs stay calm. {cause}{luck}", "stable", name=name)
        where = (
            "every frame rate" if len(rates) == len(LOOKS) else f"{' and '.join(map(str, rates))} frames/s"
        )
        if size == "under" and loop == FIXED:
            cause += " So close to it, the swing stays bounded but is far too wide."
        elif size == "under":
            cause += " But that limit is for equal steps, and one long step among short ones adds energy."
        text = f"The spring is thrown far out at {where}. It swings up to {_times(largest)} as far as it should. {cause}"
        return Note(text, "unstable", name=name)

    def question(self) -> Question:
        options = {
            (False, False): ("neither", "no spring is thrown far out"),
            (True, False): ("by frame time", "only in the loop that steps by the frame's time"),
            (False, True): ("fixed step", "only in the loop with the fixed step"),
            (True, True): ("both", "in both loops"),
        }
        seen = options[bool(self._explodes(FRAME_TIME)), bool(self._explodes(FIXED))][0]
        theory = options[self._longest(FRAME_TIME) > 2 / OMEGA + 1e-9, self.h >= 2 / OMEGA][0]
        hitch = f"One frame takes {num(self.hitch)} s." if self.hitch_at else "There is no hitch."
        marks = [*_scenery(), *_bodies(60, played_by_frame_time(np.zeros(1)))]
        return Question(
            f"The spring is stable for steps under 2/ω = {num(2 / OMEGA)} s, and the fixed step is {num(self.h, 6)} s. "
            f"{hitch} In which loop will a spring swing over {EXPLODED:g} times as far as it should?",
            seen,
            " ".join(f"With the {loop}: {self._springs(loop).text}" for loop in self.games),
            tuple(word for word, _ in options.values()),
            meanings=dict(options.values()),
            theory=theory,
            gap="The limit says whether equal steps grow for ever, and not how wide one run swings.",
            start=Panel(
                "At the start", X, Y, marks, description="A ball and a weight on a spring.", to_scale=True
            ),
        )


def _balls(games: dict[int, Game]) -> str:
    first, *others = (game.run for game in games.values())
    if all(np.array_equal(first.y, run.y) for run in others):
        return f"All three frame rates play one game. They go through the same {len(first.t) - 1:,} states, to the last digit."
    heights = np.array([np.interp(first.t, run.t, run.y[:, 1]) for run in (first, *others)])
    return f"The three frame rates play three different games. The balls get up to {num(np.ptp(heights, axis=0).max(), 2)} m apart."


def _scenery() -> list[Mark]:
    ground = Style("ground").filled(0.3, width=1)
    labels = xy(list(SPRINGS_AT.values()), CEILING + 0.08)
    return [
        Line(box(-9, -9, 12, -0.15), ground),
        Line(box(-1.6, CEILING, -0.25, CEILING + 0.08), ground),
        Text(labels, Style("grey"), texts=[str(rate) for rate in SPRINGS_AT], side="above"),
    ]


def _bodies(rate: int, game: Game) -> list[Mark]:
    (style, radius), times, label = LOOKS[rate], game.frames, f"{rate} frames/s"
    ball = game.shown[:, :2]
    # A weight that is thrown out of the room is drawn at the floor or the ceiling.
    weight = xy(SPRINGS_AT[rate], np.clip(REST - np.nan_to_num(game.shown[:, 3]), -0.04, CEILING - 0.11))
    spring = np.stack([np.broadcast_to([SPRINGS_AT[rate], CEILING], weight.shape), weight], axis=1)
    solid = Style(style.colour).filled()
    return [
        Line(ball, style, times=times, label=label),
        Discs(ball[:, None], solid, radius=radius, times=times),
        Links(spring, Style(style.colour, width=1.5), pairs=np.array([[0, 1]]), coils=7, size=4, times=times),
        Discs(weight[:, None], solid, radius=0.11, times=times),
    ]
