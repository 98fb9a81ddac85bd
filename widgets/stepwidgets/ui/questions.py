"""Predict, then see."""

from dataclasses import dataclass, replace
from typing import Any

from ..arguments import choice, real
from ..panels import Axis, Picture
from ..wording import num
from .parameters import read_number


@dataclass(frozen=True)
class Question:
    """One of `options`, or else a number. The lesson takes `answer` and `reason` from its runs."""

    prompt: str
    answer: str | float
    reason: str
    options: tuple[str, ...] = ()
    unit: str = ""
    within: float = 0.1  # how close a number must be

    def mark(self, guess: Any) -> tuple[bool, str]:
        """Whether the guess is right, and what to tell the student."""
        if isinstance(self.answer, str):
            said, truth = choice("answer", guess, self.options), self.answer
            right = said == truth
        else:
            number = real(
                "answer", read_number("answer", guess, self.unit) if isinstance(guess, str) else guess
            )
            right = abs(number - self.answer) <= self.within * abs(self.answer)
            said, truth = (f"{num(value)} {self.unit}".strip() for value in (number, self.answer))
        opening = f"Right: {truth}." if right else f"Not so. You said {said}, and the run says {truth}."
        return right, f"{opening} {self.reason}"


def veiled(picture: Picture) -> Picture:
    """The same layout with nothing in it that could give the answer away."""
    blank = Axis("", 1, 10)
    hidden: dict[str, Any] = {
        "marks": (),
        "handles": (),
        "follow": None,
        "description": "Hidden until you answer.",
    }
    cards = [
        replace(
            card,
            notes=(),
            panels=[
                replace(p, x=replace(blank, log=p.x.log), y=replace(blank, log=p.y.log), **hidden)
                for p in card.panels
            ],
        )
        for card in picture.cards
    ]
    return Picture(cards, replace(picture.timeline, captions=()))
