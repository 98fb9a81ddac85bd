"""What running a notebook has shown."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Output = dict[str, Any]  # of a cell, as a notebook stores it
WIDGET = "application/vnd.jupyter.widget-view+json"
#: Kinds of output that take a widget's place. The last stands for one that a plain page cannot show.
LESSON, ANSWER, LEFT_OUT = "stepwidgets/lesson", "stepwidgets/answer", "stepwidgets/left-out"


@dataclass
class Report:
    cells: list[Any] = field(default_factory=list)  # those that the page shows, with their outputs
    code: list[str] = field(default_factory=list)  # of the cells that ran, as plain Python
    fault: str = ""  # why the notebook could not be run to its end
    warnings: list[str] = field(default_factory=list)
    widgets: dict[str, list[Output]] = field(default_factory=dict)  # what to show in place of each
    lessons: dict[str, Any] = field(default_factory=dict)  # the index of each one's recording
    recorded: dict[str, bytes] = field(default_factory=dict)  # the recordings' files
    needs: list[str] = field(default_factory=list)  # large libraries that the lessons loaded
    used: set[Path] = field(default_factory=set)  # the files that the code read, relative to the course
    folders: set[Path] = field(default_factory=set)  # the course's folders in which it wrote files
    is_live: bool = False  # whether the page has a lesson or an answer box, and so runs its code again
    still: bytes = b""  # of the first lesson
