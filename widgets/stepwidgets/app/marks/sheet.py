"""Turn a folder of hand-in files into one table of marks, with a row for each student."""

import calendar
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ...export.tables import delimited
from ...lesson.exercise_inputs import name_of
from ...wording import count
from .. import gallery
from . import hand_in
from .downloads import Download, downloads_in
from .marker import Box, Marks, mark_all

MONTH = "|".join([*calendar.month_name[1:], *calendar.month_abbr[1:], "Sept"])
#: A spreadsheet shows a text unchanged if it is a short whole number, or if it begins with a letter and is neither
#: a truth value nor a date such as "March 3".
SHOWN_AS_TYPED = re.compile(
    rf"[1-9][0-9]{{0,10}}|(?!(?:true|false|(?:{MONTH})\W*\d[\d\W]*)$)[^\W\d_].*|", re.IGNORECASE
)
MOST_LISTED = 5  # A note names at most this many files.


@dataclass
class Student:
    download: Download
    work: hand_in.HandIn
    notes: list[str] = field(default_factory=list)


def print_marks(folder: Path, course: Path | None) -> None:
    """Print the table as CSV. Print everything that the teacher should look at on the standard error stream."""
    downloads, taught = downloads_in(folder), gallery.checked_course(course)
    readable = list(_read(downloads))
    if not readable:
        raise ValueError(f'{folder} has no file from "Download my answers" that can be read.')
    students = _one_file_each(readable)
    _note_twins(students)
    boxes, marks = mark_all(taught, [student.work for student in students])
    for student, earned in zip(students, marks, strict=True):
        student.notes += dict.fromkeys(earned.notes)
        for note in student.notes:
            _tell(f"{student.work.name} ({student.download.label}): {note}")
    rows = [_row(student, earned, boxes) for student, earned in zip(students, marks, strict=True)]
    # Without the byte order mark of "utf-8-sig", Excel misreads accented letters.
    sys.stdout.buffer.write(delimited([_headers(boxes), *rows]).encode("utf-8-sig"))
    sys.stdout.flush()
    _tell(f"The table has {count(len(students), 'row')}.")
    if unread := len(downloads) - len(readable):
        _tell(f"The table leaves out {count(unread, 'file')} that could not be read.")


def _read(downloads: Sequence[Download]) -> Iterator[Student]:
    for download in downloads:
        try:
            yield Student(download, hand_in.read(download.path))
        except hand_in.Unreadable as error:
            _tell(f"{download.label} was not marked. {error}")


def _one_file_each(students: Sequence[Student]) -> list[Student]:
    """Among files with the same name and the same account, keep the one that was saved last."""
    kept = []
    for same in _groups(students, lambda student: (name_of(student.work.name), student.download.account)):
        *older, newest = sorted(same, key=lambda student: student.work.saved)
        if older:
            newest.notes.append(
                f"This student appears more than once. Only the newest file was marked, and not {_files(older)}."
            )
        kept.append(newest)
    return sorted(kept, key=lambda student: name_of(student.download.account.name or student.work.name))


def _note_twins(students: Sequence[Student]) -> None:
    """Note the rows that share only a name or only an account. They may or may not belong to one student."""
    with_account = [student for student in students if student.download.account.id]
    for note, groups in (
        (
            "This name appears more than once. It is also in {}.",
            _groups(students, lambda s: name_of(s.work.name)),
        ),
        (
            "This account appears more than once. It also sent {}.",
            _groups(with_account, lambda s: s.download.account),
        ),
    ):
        for same in groups:
            for student in same if len(same) > 1 else ():
                student.notes.append(note.format(_files([other for other in same if other is not student])))


def _groups(students: Sequence[Student], key: Callable[[Student], Hashable]) -> list[list[Student]]:
    groups = defaultdict(list)
    for student in students:
        groups[key(student)].append(student)
    return list(groups.values())


def _files(students: Sequence[Student]) -> str:
    labels = [student.download.label for student in students[:MOST_LISTED]]
    return ", ".join(labels + ["…"] * (len(students) > MOST_LISTED))


def _headers(boxes: Sequence[Box]) -> list[str]:
    uses = Counter(exercise for _, exercise in boxes)
    exercises = [name if uses[name] == 1 else f"{name} in {Path(page).stem}" for page, name in boxes]
    return [
        "name",
        "account",
        "account id",
        "right",
        "answered",
        *exercises,
        "tours finished",
        "late",
        "saved (UTC)",
        "file",
        "notes",
    ]


def _row(student: Student, marks: Marks, boxes: Sequence[Box]) -> list[str | float]:
    download, work = student.download, student.work
    tours = ", ".join(sorted({page.removesuffix(".ipynb") for page in work.finished_tours}))
    return [
        *map(_as_text, (work.name, download.account.name, download.account.id)),
        sum(marks.is_right.values()),
        len(marks.is_right),
        *(int(marks.is_right[box]) if box in marks.is_right else "" for box in boxes),
        _printable(tours),
        "late" if download.is_late else "",
        f"{work.saved:%Y-%m-%d %H:%M}",
        _printable(download.label),
        _printable(" ".join(student.notes)),
    ]


def _as_text(name: str) -> str:
    """Put an apostrophe before a name that a spreadsheet would read as a formula, a date or another number."""
    name = _printable(name)
    return name if SHOWN_AS_TYPED.fullmatch(name) else f"'{name}"


def _printable(text: str) -> str:
    """Replace each control character, which a terminal would obey, and each byte of a file's name that is not text."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", " ", text).strip()


def _tell(message: str) -> None:
    print(f"stepwidgets: {_printable(message)}", file=sys.stderr)
