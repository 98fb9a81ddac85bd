"""Hold the text of an answer box apart from its widgets, so that the static site can show the box too."""

from typing import Any

from . import catalogue
from .exercise import Exercise
from .marking import check, exercise_named


class AnswerSheet:
    def __init__(self, exercise: str | Exercise) -> None:
        self.exercise = exercise_named(exercise)
        if not self.exercise.takes_a_number:
            raise ValueError(
                f"The exercise {self.exercise.name!r} asks for a function, which cannot be typed into an answer box. "
                "Write the function in a notebook cell, and pass it to sw.check."
            )
        catalogue.announce("answer_box", self)

    def about(self) -> dict[str, Any]:
        """Return what the page shows before it has a name. The numbers of a `personal` task depend on the name."""
        exercise = self.exercise
        return {
            "exercise": exercise.name,
            "unit": exercise.unit,
            "task": exercise.task_for(""),
            "personal": any(low != high for low, high in exercise.ranges.values()),
        }

    def reply(self, student: str, typed: str | None) -> dict[str, str]:
        """Return this student's task, and the feedback on the typed answer if there is one."""
        said = "" if typed is None else check(self.exercise, typed, student).text
        return {"task": self.exercise.task_for(student), "said": said}
