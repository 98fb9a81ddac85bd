"""Looking for a step that works, by trying steps."""

import contextlib
import math
from collections.abc import Callable
from dataclasses import dataclass

from .method import Method
from .newton import solve_implicit
from .run import Trajectory

#: Round numbers, about a tenth apart. Advice is one of these times a power of ten.
RUNGS = (10, 11, 12, 13, 15, 16, 18, 20, 22, 24, 27, 30, 33, 36, 39, 43, 47, 51, 56, 62, 68, 75, 82, 91)
AT_ONCE = 8000  # evaluations that advice may cost in every verdict
ON_REQUEST = 80_000  # and when `safe_h` is read, which takes about two seconds
USUAL_SOLVE = 16  # evaluations in an implicit step, for each unknown and two more; a step that needs more is far too long
JUDGING = 150  # evaluations that take as long as judging one rerun
ALIKE = 300  # frames that stand for a whole rerun, where theory says that the rest are no different
MARGIN = 2  # rungs between a stated step and the longest one that was seen to hold
FEWEST_FRAMES = 5  # in a rerun that can show whether it is stable
MOST_STORED = 20_000_000  # numbers in one rerun


class TooCostly(Exception):
    """The next rerun would take more work than is left."""


def budget_on_request(method: Method) -> float:
    """An evaluation inside Newton's method takes about twice as long as a plain one."""
    return ON_REQUEST / 2 if solve_implicit in method.code else ON_REQUEST


def rung(index: int) -> float:
    power, place = divmod(index, len(RUNGS))
    return float(f"{RUNGS[place]}e{power - 1}")


def index_below(h: float) -> int:
    """Return the index of the largest round step that is at most h."""
    index = math.ceil(len(RUNGS) * math.log10(h)) + 1
    while rung(index) > h:
        index -= 1
    return index


@dataclass
class Reruns:
    """Repeats a run with other steps, over the time that it was meant to cover, while the budget lasts."""

    run: Trajectory
    repeat: Callable[[float, int], Trajectory]  # from h and a number of frames
    is_sound: Callable[[Trajectory], bool]
    budget: float
    #: The shortest step that was tried and did not hold.
    shortest_failure: float = math.inf

    def __post_init__(self) -> None:
        self._note_cost(self.run)

    def _note_cost(self, run: Trajectory) -> None:
        self._step_cost = max(1, run.evaluations / (run.total_steps + (run.status != "finished")))
        usual = USUAL_SOLVE * (len(run.columns) + 2)
        self._struggled = solve_implicit in run.method.code and self._step_cost > usual
        if self._struggled:
            self._step_cost = usual / 4

    def hold_at(self, h: float, most_frames: float = math.inf) -> bool:
        """Return whether a rerun at the step h is sound. Where later frames are no different, the first will do."""
        run = self.run
        frames = min(run.planned_time / h, most_frames)
        steps = frames * (run.rule if isinstance(run.rule, int) else 1)
        if steps * self._step_cost > self.budget or steps * len(run.columns) > MOST_STORED:
            raise TooCostly
        rerun = self.repeat(h, math.ceil(frames - 1e-9))
        self.budget -= max(rerun.evaluations, rerun.total_steps) + JUDGING
        self._note_cost(rerun)
        holds = rerun.status == "finished" and self.is_sound(rerun)
        if not holds:
            self.shortest_failure = min(self.shortest_failure, h)
        return holds

    def safe_step(self, guess: float, certain: bool = False) -> float:
        """Return a step under `guess` that holds. Unless theory is `certain`, a longer one must have held too."""
        # A user's function may treat later steps differently.
        most_frames = ALIKE if certain and not self.run.method.own else math.inf
        return rung(self._descend(0.99 * min(guess, self.run.h), 0 if certain else MARGIN, most_frames))

    def longest_safe_step(self, guess: float) -> float:
        """Like `safe_step`, but go on upward for as long as every rerun holds and the budget lasts.

        Stability need not be monotone in h, so a bisection could end on a lucky island above steps that fail.
        """
        longest = self.run.planned_time / FEWEST_FRAMES
        index = self._descend(min(guess, longest, self.shortest_failure * 0.99), MARGIN)
        with contextlib.suppress(TooCostly):
            while (above := rung(index + 2 * MARGIN)) < min(longest, self.shortest_failure) and self.hold_at(
                above
            ):
                index += MARGIN
        return rung(index)

    def _descend(self, start: float, margin: int, most_frames: float = math.inf) -> int:
        """Return the index of a round step that holds, as does the one `margin` rungs above it."""
        if not start > 1e-290:
            raise TooCostly
        index, stride = index_below(start), 3
        while True:
            if self._struggled:  # it would be slow to fail again at a step that is only a little shorter
                index = min(index, index_below(min(self.run.h, self.shortest_failure) / 4))
            if self.hold_at(rung(index), most_frames):
                index -= margin
                if not margin or self.hold_at(rung(index)):
                    return index
            index, stride = index - stride, min(stride + 2, 8)
