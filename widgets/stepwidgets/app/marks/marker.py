"""Find the answer boxes of a course by running its notebooks, and mark the answers as those boxes would.

The notebooks' code runs in a process of its own, so that it cannot print into the table of marks.
"""

import multiprocessing
import os
import re
import sys
from collections.abc import Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from dataclasses import dataclass, field
from typing import Any

from ...lesson import catalogue
from ...lesson.answer_sheet import AnswerSheet
from ...lesson.exercise import Exercise
from ...lesson.marking import check
from ..course import Course, composed
from ..hidden_cells import without_exercises
from .hand_in import Answer, HandIn

Box = tuple[str, str]  # A box is named by its notebook and its exercise.


@dataclass
class Marks:
    """The marks of one student. A box that the student has not answered has no entry."""

    is_right: dict[Box, bool] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def mark_all(course: Course, hand_ins: Sequence[HandIn]) -> tuple[list[Box], list[Marks]]:
    """Return the answer boxes of the course, in order, and the marks for each hand-in."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        try:
            return process.submit(_mark_all, course, hand_ins).result()
        except BrokenExecutor:
            raise ValueError(f"The code in {course.folder} stopped Python, so nothing was marked.") from None


def _mark_all(course: Course, hand_ins: Sequence[HandIn]) -> tuple[list[Box], list[Marks]]:
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # The number 1 stands for the standard output.
    os.chdir(course.folder)
    sys.path.insert(0, os.fspath(course.folder))
    os.environ |= {"MPLBACKEND": "agg", "STEPWIDGETS_NO_STILLS": "1"}
    answered = {composed(answer.page) for hand_in in hand_ins for answer in hand_in.answers}
    boxes = {
        (composed(path.name), exercise.name): exercise
        for path in course.paths()
        for exercise in _exercises_of(course, path.name, composed(path.name) in answered)
    }
    return list(boxes), [_marks(hand_in, boxes) for hand_in in hand_ins]


def _exercises_of(course: Course, file: str, is_answered: bool) -> list[Exercise]:
    """Run the code of a page, and return the exercises of its answer boxes.

    A fault stops the marking only if some student has answered on this page.
    """
    found: list[Exercise] = []
    catalogue.listeners[:] = [
        lambda _, made: found.append(made.exercise) if isinstance(made, AnswerSheet) else None
    ]
    try:
        cells = without_exercises(course.read(file)["cells"])
        code = [cell for cell in cells if cell["cell_type"] == "code"]
        if is_answered or any("answer_box" in cell["source"] for cell in code):
            _run(file, code)
        tasks = {exercise.name: exercise.task for exercise in found}
        if twin := next((exercise for exercise in found if exercise.task != tasks[exercise.name]), None):
            raise ValueError(f"{file} has two exercises named {twin.name!r}. Give one of them another name.")
    except ValueError as error:
        if is_answered:
            raise ValueError(f"The answers cannot be marked until the course is repaired. {error}") from None
    return found


def _run(file: str, cells: Sequence[dict[str, Any]]) -> None:
    from IPython.core.interactiveshell import InteractiveShell
    from traitlets.config import Config

    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    shell.enable_gui = lambda gui=None: None  # type: ignore[method-assign]  # %matplotlib calls this.
    shell.reset()
    for number, cell in enumerate(cells, 1):
        tags = cell["metadata"].get("tags") or ()
        if "skip-execution" in tags:
            continue
        result = shell.run_cell(cell["source"], silent=True)
        if (error := result.error_before_exec or result.error_in_exec) and "raises-exception" not in tags:
            raise ValueError(f"Code cell {number} of {file} raised {type(error).__name__}: {error}")


def _marks(hand_in: HandIn, boxes: dict[Box, Exercise]) -> Marks:
    marks = Marks()
    latest: dict[Box, Answer] = {}  # A file with several answers for one box gets only one attempt.
    for answer in hand_in.answers:
        if not answer.typed.strip():
            continue
        if box := _box_of(answer, boxes):
            latest[box] = answer
        else:
            marks.notes.append(
                f"The answer to {answer.exercise[:60]!r} was not marked, because this course has no such exercise. "
                "Give the students' course with --course."
            )
    for box, answer in latest.items():
        exercise = boxes[box]
        task = exercise.task_for(hand_in.name)
        if check(exercise, answer.typed, hand_in.name):
            marks.is_right[box] = True
        elif exercise.task_for(answer.student) != task:
            marks.is_right[box] = False
            marks.notes.append(
                f"The answer to {exercise.name} was typed under the name {answer.student[:60]!r}, which has other numbers. "
                "It is wrong for the name in this row."
            )
        elif answer.task and _numbers_in(answer.task) != _numbers_in(task):
            marks.notes.append(
                f"The answer to {exercise.name} was not marked, because the task in the file has other numbers than this name gets. "
                "If you have changed the exercise, give the earlier course with --course. Otherwise the file was edited."
            )
        else:
            marks.is_right[box] = False
    return marks


def _box_of(answer: Answer, boxes: dict[Box, Exercise]) -> Box | None:
    """Return the answer's box. If its notebook has been renamed, only the name of the exercise identifies it."""
    if (box := (composed(answer.page), answer.exercise)) in boxes:
        return box
    named = [box for box in boxes if box[1] == answer.exercise]
    return named[0] if len(named) == 1 else None


def _numbers_in(task: str) -> set[str]:
    return set(re.findall(r"\d+(?:\.\d+)?", task))
