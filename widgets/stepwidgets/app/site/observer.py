"""This module runs in a notebook's kernel while the site is built, and reports what a page needs."""

import base64
import pickle
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import bqplot
import ipywidgets

from ...notebook.stills import figure_png
from ...page.first_touch import record_sliders
from ...page.recording import Recording
from ...widget.lesson import Lesson
from .. import kernel_files
from ..course import Entry
from .inventory import Inventory
from .report import ANSWER, LEFT_OUT, LESSON, WIDGET, Output, Report

#: The sliders of a page are recorded for at most this much processor time, even if they then have too few stops.
MOST_SECONDS = 120


class Observer:
    """A lesson's sliders are recorded in about `slider_seconds` of processor time. A film lasts `film_seconds`."""

    def __init__(self, slider_seconds: float, film_seconds: float) -> None:
        self.slider_seconds, self.film_seconds = slider_seconds, film_seconds
        self.made = Inventory()
        self.report = Report()

    def write_report(self, shown: Iterable[str], path: str) -> None:
        """Write the report to a file. `shown` has the id of each widget that a cell displayed."""
        report = self.report
        report.widgets = {model: list(self._describe(_widget(model))) for model in shown}
        report.needs = [name for name in Entry.needs if name in sys.modules]
        shown_kinds = (output.get("data", {}) for outputs in report.widgets.values() for output in outputs)
        report.is_live = any(LESSON in kinds or ANSWER in kinds for kinds in shown_kinds)
        watcher = kernel_files.watcher()
        report.fault = watcher.refusal
        report.used = _within(watcher.folder, watcher.read)
        report.folders = _within(watcher.folder, watcher.folders)
        Path(path).write_bytes(pickle.dumps(report))

    def _describe(self, widget: Any) -> Iterator[Output]:
        """Yield the notebook outputs that take a widget's place in the page."""
        if isinstance(widget, Lesson) and (key := self.made.key_of(widget)):
            self._record(key, widget)
            yield _output(LESSON, key)
        elif sheet := getattr(widget, "_sheet", None):
            yield _output(ANSWER, {"key": self.made.key_of(sheet), **sheet.about()})
        elif isinstance(widget, ipywidgets.interactive):
            values = ", ".join(f"{name} = {value!r}" for name, value in widget.kwargs.items())
            yield from (_output("text/plain", values), *self._describe(widget.out), _output(LEFT_OUT, ""))
        elif isinstance(widget, ipywidgets.Box):
            for child in widget.children:
                yield from self._describe(child)
        elif isinstance(widget, ipywidgets.Output):
            for output in widget.outputs:
                inner = output.get("data", {}).get(WIDGET)
                yield from self._describe(_widget(inner["model_id"])) if inner else [output]
        elif isinstance(widget, ipywidgets.HTML | ipywidgets.Label):
            yield _output("text/html" if isinstance(widget, ipywidgets.HTML) else "text/plain", widget.value)
        elif isinstance(widget, bqplot.Figure) and (png := figure_png(widget)):
            yield _output("image/png", base64.b64encode(png).decode(), alt=widget.title)
        elif widget is not None:
            yield _output(LEFT_OUT, "")

    def _record(self, key: str, lesson: Lesson) -> None:
        if key not in self.report.lessons:
            recording = Recording(lesson._present_view, self.film_seconds)
            recording.add_all_offered()
            lessons = sum(isinstance(thing, Lesson) for thing in self.made.values())
            share = MOST_SECONDS / lessons
            if lesson._about["controls"]:
                record_sliders(recording, min(self.slider_seconds, share), share)
            about = {**lesson._about, "framers": ["*"], "binder": None, "room": None}
            self.report.lessons[key] = recording.index(about)
            self.report.recorded |= recording.files
            self.report.warnings += dict.fromkeys(recording.failures)


def _widget(model_id: str) -> Any:
    """Return the widget that has this id, or None if it has been closed."""
    found = ipywidgets.widget_serialization["from_json"](f"IPY_MODEL_{model_id}", None)
    return found if isinstance(found, ipywidgets.Widget) else None


def _within(folder: Path, paths: set[Path]) -> set[Path]:
    return {path.relative_to(folder) for path in paths if path.is_relative_to(folder)}


def _output(kind: str, content: Any, **metadata: str) -> Output:
    return {"output_type": "display_data", "data": {kind: content}, "metadata": {kind: metadata}}
