"""A report holds the results of running a notebook."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Output = dict[str, Any]  # This is one output of a cell, as a notebook stores it.
WIDGET = "application/vnd.jupyter.widget-view+json"
#: These kinds of output replace a widget. The last replaces a widget that a plain page cannot show.
LESSON, ANSWER, LEFT_OUT = "stepwidgets/lesson", "stepwidgets/answer", "stepwidgets/left-out"


@dataclass
class Report:
    cells: list[Any] = field(default_factory=list)  # The page shows these cells, with their outputs.
    code: list[str] = field(default_factory=list)  # This is the code of the cells that ran, as plain Python.
    fault: str = ""  # This says why the notebook could not run to its end.
    warnings: list[str] = field(default_factory=list)
    #: These outputs are shown in place of each widget.
    widgets: dict[str, list[Output]] = field(default_factory=dict)
    lessons: dict[str, Any] = field(default_factory=dict)  # Each lesson has the index of its recording here.
    recorded: dict[str, bytes] = field(default_factory=dict)  # These are the files of the recordings.
    needs: list[str] = field(default_factory=list)  # The lessons loaded these large libraries.
    #: The code read these files. The paths are relative to the course.
    used: set[Path] = field(default_factory=set)
    folders: set[Path] = field(default_factory=set)  # The code wrote files in these folders of the course.
    #: A page with a lesson or an answer box is live, so it runs its code again in the browser.
    is_live: bool = False
