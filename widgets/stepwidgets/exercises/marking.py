"""How one exercise is marked."""

import inspect
import math
import numbers
import random
import re
import reprlib
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..arguments import real
from ..numerics.user_code import require_function
from ..wording import num

TRIALS = 12
MOST_DRAWS = 1000  # of inputs, in search of some on which the slips differ from the solution
#: A place for an argument, such as {k}. Braces that belong to LaTeX, as in \frac{h}{k} or y_{n}, are none.
PLACE = re.compile(
    r"(?P<latex>(?:\\[A-Za-z]+|[_^])(?:\{[^{}]*\})+)|\{(?P<name>\w+)(?::(?P<format>[^{}]*))?\}"
)
Formula = Callable[..., Any]


@dataclass(frozen=True)
class Feedback:
    right: bool
    text: str

    def __bool__(self) -> bool:
        return self.right

    def __repr__(self) -> str:
        return self.text


class Unusable(Exception):
    """An answer that cannot be compared with anything. The message is for the student."""


@dataclass(frozen=True)
class Exercise:
    """A formula to find. The answer is a function with `solution`'s arguments.

    If `task` has places for those arguments, it is a numbers exercise, and a number will do too.
    """

    name: str
    task: str
    ranges: Mapping[str, tuple[float, float]]
    solution: Formula
    slips: Mapping[str, Formula] = field(default_factory=dict)  # what to say, if the answer is this formula
    whole: bool = False  # the answer is a count
    extra: tuple[tuple[float, ...], ...] = ()  # inputs at the edges, tried as well

    def __post_init__(self) -> None:
        for name, ends in self.ranges.items():
            if np.shape(ends) != (2,):
                raise TypeError(f"The range of {name} must be (low, high), not {reprlib.repr(ends)}.")
            real(f"{name}'s high end", ends[1], at_least=real(f"{name}'s low end", ends[0]))
        formulas = {
            "solution": self.solution,
            **{f"The slip {said!r}": slip for said, slip in self.slips.items()},
        }
        for name, formula in formulas.items():
            require_function(name, formula, ", ".join(self.ranges))
        placed = {place["name"] for place in PLACE.finditer(self.task)}
        varying = {name for name, (low, high) in self.ranges.items() if low != high}
        if placed & self.ranges.keys() and (unseen := sorted(varying - placed)):
            raise ValueError(
                f"The task of {self.name!r} has no place for {{{unseen[0]}}}, so students never see it."
            )

    @property
    def takes_a_number(self) -> bool:
        return not self.ranges or any(place["name"] in self.ranges for place in PLACE.finditer(self.task))

    def task_for(self, student: Any) -> str:
        """With that student's numbers."""
        return self._task_for(self._inputs(student)[0])

    def _task_for(self, inputs: tuple[float, ...]) -> str:
        values = dict(zip(self.ranges, inputs, strict=True))

        def fill(place: re.Match[str]) -> str:
            if place["name"] not in values:
                return place[0]
            value = values[place["name"]]
            return format(value, place["format"]) if place["format"] else num(value)

        return PLACE.sub(fill, self.task)

    def _inputs(self, student: Any) -> list[tuple[float, ...]]:
        """Inputs on which every slip differs from the solution, or failing that as many as can.

        Only `random()` is the same in every Python.
        """
        if not isinstance(student, str | numbers.Integral | None):
            raise TypeError(f"student must be a name or a whole number, not {reprlib.repr(student)}.")
        who = " ".join(
            unicodedata.normalize("NFKC", "" if student is None else str(student)).casefold().split()
        )
        rng = random.Random(f"{self.name} {who}")
        by_likeness: dict[int, list[tuple[float, ...]]] = {0: []}  # by how many slips look like the solution
        for _ in range(MOST_DRAWS):
            inputs = tuple(
                float(f"{low + (high - low) * rng.random():.3g}") for low, high in self.ranges.values()
            )
            solution = self.solution(*inputs)
            alike = sum(self._same(slip(*inputs), solution, 0.03) for slip in self.slips.values())
            by_likeness.setdefault(alike, []).append(inputs)
            if len(by_likeness[0]) == TRIALS:
                break
        return [inputs for alike in sorted(by_likeness) for inputs in by_likeness[alike]][:TRIALS]

    def _same(self, a: Any, b: Any, tolerance: float) -> bool:
        return np.shape(a) == np.shape(b) and bool(
            np.allclose(a, b, rtol=0 if self.whole else tolerance, atol=1e-12)
        )

    def mark(self, answer: Any, student: Any) -> Feedback:
        trials = self._inputs(student)
        task = self._task_for(trials[0])
        waiting = Feedback(False, f"Not answered yet. {task}")
        if answer is None or answer is ...:
            return waiting
        try:
            if callable(answer):
                trials, tolerance = [*trials, *self.extra], 1e-7
                results = [self._call(answer, inputs) for inputs in trials]
            elif self.takes_a_number:
                trials, tolerance, results = trials[:1], 0.01, [_numbers(answer, "The answer is")]
            else:
                raise Unusable(
                    f"The answer must be a function of ({', '.join(self.ranges)}), given without calling it."
                )
        except NotImplementedError:
            return waiting
        except Unusable as problem:
            return Feedback(False, f"Not yet. {problem}")

        def misses(formula: Formula) -> list[int]:
            return [
                i
                for i, inputs in enumerate(trials)
                if not self._same(results[i], formula(*inputs), tolerance)
            ]

        if not (wrong := misses(self.solution)):
            return Feedback(
                True, f"Right, on all {len(trials)} inputs tried." if callable(answer) else "Right."
            )
        slips = {**self.slips, "The sign is wrong.": lambda *inputs: -np.array(self.solution(*inputs), float)}
        for message, slip in slips.items():
            if not misses(slip):
                return Feedback(False, f"Not yet. {message}")
        if not callable(answer):
            return Feedback(
                False, f"Not yet: that is not {'the count' if self.whole else 'within 1%'}. {task}"
            )
        inputs, got = trials[wrong[0]], results[wrong[0]]
        return Feedback(
            False,
            f"Not yet. For {self._shown(inputs)} it returns {_text(got)}, and should return {_text(self.solution(*inputs))}.",
        )

    def _shown(self, inputs: tuple[float, ...]) -> str:
        return ", ".join(f"{name} = {num(value)}" for name, value in zip(self.ranges, inputs, strict=True))

    def _call(self, function: Formula, inputs: tuple[float, ...]) -> Any:
        try:
            inspect.signature(function).bind(*inputs)
        except TypeError:
            raise Unusable(f"Your function must take ({', '.join(self.ranges)}).") from None
        except ValueError:
            pass  # a built-in with no signature
        try:
            with np.errstate(all="ignore"):
                result = function(*inputs)
        except NotImplementedError:
            raise
        except (Exception, SystemExit) as error:
            raise Unusable(
                f"For {self._shown(inputs)} your function raised {type(error).__name__}: {error}"
            ) from None
        if result is ...:
            raise NotImplementedError
        if result is None:
            raise Unusable("Your function returns nothing. Does it end with a return?")
        if isinstance(result, bool) and isinstance(self.solution(*inputs), bool | np.bool_):
            return float(result)
        return _numbers(result, "Your function returns")


def _numbers(value: Any, what: str) -> Any:
    try:
        if isinstance(value, str | bool) or np.iscomplexobj(value):
            raise TypeError
        return np.array(value, float).squeeze()
    except (TypeError, ValueError, OverflowError):
        raise Unusable(f"{what} {reprlib.repr(value)}, where real numbers are needed.") from None


def _text(value: Any) -> str:
    parts = ["NaN" if math.isnan(part) else num(part, 8) for part in np.ravel(value)[:6].astype(float)]
    return parts[0] if len(parts) == 1 else f"({', '.join(parts)})"
