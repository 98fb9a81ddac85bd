"""Read a student's hand-in file. docs/progress.md describes its format."""

import json
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

FORMAT, VERSION = "stepwidgets-answers", 1
MOST_BYTES = 1_000_000
MOST_NAME = 200  # A name may have this many characters.
NOT_OURS = 'The file was not made by "Download my answers".'


class Unreadable(ValueError):
    """Raised when a file cannot be marked. The message says why."""


@dataclass(frozen=True)
class Answer:
    page: str
    exercise: str
    student: str  # This name was in the box when the student typed the answer.
    task: str  # The page showed this task.
    typed: str


@dataclass(frozen=True)
class HandIn:
    name: str
    saved: datetime
    answers: tuple[Answer, ...]
    finished_tours: tuple[str, ...]  # These are the names of the notebooks.


def read(path: Path) -> HandIn:
    """Return what the file holds, or raise `Unreadable`. Any field that the format does not define is ignored."""
    data = _json_in(path)
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise Unreadable(NOT_OURS)
    if _field(data, "version", int) != VERSION:
        raise Unreadable(
            f"The file has a format version other than {VERSION}. Upgrade stepwidgets to read it."
        )
    name = _field(data, "name", str).strip()
    if not 0 < len(name) <= MOST_NAME:
        raise Unreadable(f"The student's name must have 1 to {MOST_NAME} characters.")
    answers = tuple(
        Answer(
            page=_field(item, "page", str),
            exercise=_field(item, "exercise", str),
            student=_field(item, "student", str, name),
            task=_field(item, "task", str, ""),
            typed=_field(item, "answer", str),
        )
        for item in _field(data, "answers", list)
    )
    finished = (tour for tour in _field(data, "tours", list) if _field(tour, "finished", bool))
    return HandIn(name, _time(data), answers, tuple(_field(tour, "page", str) for tour in finished))


def _json_in(path: Path) -> Any:
    if path.suffix.lower() == ".zip":
        raise Unreadable("The file is a zip file. Unpack it where it is, and run the command again.")
    try:
        if path.stat().st_size > MOST_BYTES:
            raise Unreadable(f"The file is too large. A file of answers has at most {MOST_BYTES:,} bytes.")
        content = path.read_bytes()
    except OSError as error:
        raise Unreadable(f"The file cannot be opened. {error.strerror}.") from None
    if not content.strip():
        raise Unreadable("The file is empty.")
    try:
        return json.loads(content)
    except (ValueError, RecursionError) as error:
        if FORMAT.encode() not in content.replace(
            b"\0", b""
        ):  # UTF-16 has a zero byte in each of these letters.
            raise Unreadable(NOT_OURS) from None
        cause = "is not saved as UTF-8" if isinstance(error, UnicodeError) else "is cut off or damaged"
        raise Unreadable(f"The file {cause}. Ask the student to download it again.") from None


def _field(item: Any, key: str, kind: type, default: Any = None) -> Any:
    value = item.get(key, default) if isinstance(item, dict) else None
    if not isinstance(value, kind):
        raise Unreadable(f'The file is damaged, because its field "{key}" is missing or has the wrong type.')
    return value.encode(errors="replace").decode() if isinstance(value, str) else value


def _time(data: dict[str, Any]) -> datetime:
    text = _field(data, "saved", str)
    try:
        return datetime.fromisoformat(text).astimezone(UTC)
    except (ValueError, OverflowError):
        raise Unreadable('The file is damaged, because its field "saved" is not a date and a time.') from None
