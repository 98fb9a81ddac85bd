"""Write the site's pages: one for each notebook. The front page is the dashboard, or else a plain index."""

import base64
import mimetypes
import shutil
from collections.abc import Mapping
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from bs4 import BeautifulSoup
from latex2mathml.converter import Converter

from ...page import assets
from .. import gallery, memory, navigation
from ..course import HOME, Course, Entry
from ..solutions import is_exercise
from . import cells, wheels
from .files import linked
from .report import Report
from .store import FOLDER, STATIC, Store

LANDING, DASHBOARD = "index.html", "dashboard.html"
LINKING = ("href", "src", "poster", "data")  # These attributes hold an address.
# Until the lessons are drawn, this script hides the text in a frame, and when the link asks for a prediction.
# It is not a module like the other scripts, because a page that is opened from a file cannot load modules.
EARLY = """<script>
document.body.classList.toggle("sw-to-embed", /[?&]embed/.test(location.search));
document.body.classList.toggle("sw-guarded", /predict|tour_step/i.test(location.hash));
if (location.protocol === "file:") document.body.insertAdjacentHTML("beforeend",
  '<p class="sw-failed" role="alert">The lessons need a web server. In this folder, run: python -m http.server</p>');
</script>"""


def page_name(file: str) -> str:
    if file == HOME:
        return LANDING
    name = f"{file.rpartition('.')[0]}.html"
    return "index.ipynb.html" if name.casefold() == LANDING else name


def _notebook_address(file: str) -> str:
    return f"lite/lab/index.html?path={quote(file)}"


def body_of(file: str, report: Report) -> str:
    """Return the HTML of a notebook's shown cells, with their links as they were written."""
    equations = Converter()
    return "".join(cells.html_of(cell, report, _notebook_address(file), equations) for cell in report.cells)


def addresses_in(body: str) -> set[str]:
    soup = BeautifulSoup(body, "html.parser")
    return {str(tag[attribute]) for attribute in LINKING for tag in soup.select(f"[{attribute}]")}


class Pages:
    """The writer of the site's HTML pages.

    `pyodide` is the address of Pyodide, and `archive` is a zip of the published files that the notebooks' code
    needs.
    """

    def __init__(
        self, course: Course, store: Store, pyodide: str, archive: bytes, published: Mapping[Path, bytes]
    ) -> None:
        self.course, self.store, self.published = course, store, published
        self.python = {
            "pyodide": pyodide,
            "worker": store.add(assets.script("worker.js", STATIC), ".js"),
            "libraries": store.add(wheels.libraries(), ".zip"),
            "files": store.add(archive, ".zip"),
        }
        style = store.add(assets.stylesheet() + (STATIC / "site.css").read_text("utf-8"), ".css")
        script = store.add(assets.script("page.js", STATIC), ".js")
        self.head = f'<link rel="stylesheet" href="{style}"><script type="module" src="{script}"></script>'

    def write_lesson(self, entry: Entry, report: Report, body: str) -> None:
        has_exercises = any(map(is_exercise, self.course.read(entry.file)["cells"]))
        words = "Edit as a notebook, with exercises" if has_exercises else "Edit as a notebook"
        footer = f'<footer><a href="{escape(_notebook_address(entry.file))}">{words}</a></footer>'
        for name, content in report.recorded.items():
            self.store.put(name, content)
        first = [index["takes"][0][part] for index in report.lessons.values() for part in ("state", "code")]
        early = "".join(
            f'<link rel="preload" as="fetch" crossorigin href="{FOLDER}/{name}">' for name in first[:2]
        )
        python = {**self.python, "cells": report.code, "needs": report.needs}
        data = {"lessons": report.lessons, "python": python}
        self._write(
            page_name(entry.file),
            entry.title,
            body + footer,
            data,
            memory.tag(self.course, entry.file) + early,
        )

    def write_front_page(self) -> None:
        """Write a plain index if the course has no dashboard. Otherwise, give the dashboard its second address."""
        entries, title = self.course.entries(), self.course.folder.name
        if any(entry.file == HOME for entry in entries):
            shutil.copyfile(self.store.site / LANDING, self.store.site / DASHBOARD)
            return
        body = (
            f'<div class="sw-landing"><h1>{escape(title)}</h1>'
            "<p>These lessons run in your browser, and you do not need to install anything. "
            f'Choose a lesson, or <a href="{escape(_notebook_address(entries[0].file))}">edit the notebooks</a>.</p>'
            f"{gallery.Gallery(self.course)._repr_html_()}</div>"
        )
        self._write(LANDING, title, body, {"lessons": {}}, memory.tag(self.course, ""))

    def _write(self, name: str, title: str, body: str, data: Any, head: str = "") -> None:
        main = f'<main class="sw-page">{self._relinked(body)}</main>'
        page = assets.plain_page(title, self.head + head, EARLY + main + assets.data_element("page", data))
        (self.store.site / name).write_text(page, encoding="utf-8")

    def _relinked(self, html: str) -> str:
        """Point the links to the site's pages and files. Turn pictures into files, which load when they come into view."""
        soup = BeautifulSoup(html, "html.parser")
        for attribute in LINKING:
            for tag in soup.select(f"[{attribute}]"):
                tag[attribute] = self._address(str(tag[attribute]), is_picture=tag.name == "img")
        cells.lower_primes(soup)
        for picture in soup.select("img"):
            picture["loading"] = "lazy"
        return str(soup)

    def _address(self, written: str, is_picture: bool) -> str:
        kind, is_data, content = written.removeprefix("data:").partition(";base64,")
        if is_data and (suffix := mimetypes.guess_extension(kind)):
            return self.store.add(base64.b64decode(content), suffix)
        if written == navigation.INDEX:
            return LANDING
        path = unquote(written.partition("#")[0].partition("?")[0])
        if not path or ":" in path or path.startswith("/"):
            return written
        if file := self.course.find(path.removeprefix("./")):
            return quote(page_name(file)) + "".join(written.partition("#")[1:])
        target = linked(self.course, written)
        if target is None or target not in self.published:
            return written
        if is_picture:  # An asset is stored for use offline.
            return self.store.add(self.published[target], target.suffix.lower())
        return f"lite/files/{quote(target.as_posix())}" + "".join(written.partition("#")[1:])
