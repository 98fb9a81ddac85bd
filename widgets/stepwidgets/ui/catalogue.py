"""The names that links go by, and the lessons that have been defined under them."""

import re
from collections.abc import Callable
from typing import Any

from ..arguments import plain

PACKAGE = __name__.partition(".")[0]
BUILT_IN = f"{PACKAGE}.lessons."

#: The built-in lessons' names, whether or not they have been loaded.
reserved: set[str] = set()
#: Other lessons. A cell that is run again defines its class again, so the latest of a name counts.
defined: dict[str, Any] = {}
#: They hear each `announce`. The static site finds what a notebook has made in this way.
listeners: list[Callable[[str, Any], None]] = []


def name_of(lesson: type) -> str:
    """A built-in lesson goes by the name of its file or folder, and any other by that of its class."""
    if is_stand_in(lesson):
        return name_of(lesson.__mro__[1])
    if lesson.__module__.startswith(BUILT_IN):
        return lesson.__module__.removeprefix(BUILT_IN).partition(".")[0]
    words = re.sub(
        r"(?<=[^A-Z_])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", lesson.__name__.removesuffix("Lesson")
    )
    return plain(words) or "lesson"


def is_stand_in(lesson: type) -> bool:
    """Whether the class merely takes its parent's place, like the one that anywidget makes for each widget."""
    parent = lesson.__mro__[1]
    return lesson.__name__ == parent.__name__ and "draw" not in vars(lesson) and parent.__name__ != "Lesson"


def enter(lesson: Any) -> None:
    """Let `from_link` find a lesson that has just been defined."""
    if lesson.__module__.startswith(f"{PACKAGE}."):
        return
    name = lesson.short_name()
    if name in reserved:
        raise ValueError(
            f"{lesson.__name__} would have links named {name!r}, which open the built-in lesson of that name. "
            f"Give the class another name, such as My{lesson.__name__}."
        )
    defined[name] = lesson


def announce(name: str, made: Any) -> None:
    """A lesson or an answer box has been made."""
    for listener in listeners:
        listener(name, made)
