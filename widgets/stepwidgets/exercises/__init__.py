"""Exercises that are marked against the mathematics, and that name the usual slips."""

from typing import Any

from ..arguments import choice, suggests_keywords
from . import basics, particles, stiffness
from .marking import Feedback

EXERCISES = {
    exercise.name: exercise for group in (basics, stiffness, particles) for exercise in group.EXERCISES
}


@suggests_keywords
def check(name: str, answer: Any = None, student: str | int | None = None) -> Feedback:
    """Mark an answer. The feedback has `.text`, and is truthy only if the answer is right.

    With no answer yet, it states the task. `student` gives each student numbers of their own.
    """
    return EXERCISES[choice("exercise", name, EXERCISES)].mark(answer, student)
