"""Show a gallery with a card for each lesson of a course."""

import json
import os
from collections.abc import Callable
from dataclasses import dataclass
from html import escape
from pathlib import Path
from urllib.parse import quote

from ..arguments import choice, reject_unknown
from ..lesson import catalogue
from ..widget import host
from . import notebooks
from .course import HOME, Course, Entry
from .pictures import data_address

METADATA = ("lesson", "lab", "summary", "tracks", "needs", "minutes", "picture", "files")
TRACKS = {"graphics": "Graphics and games", "analysis": "Numerical analysis"}
STYLE = """
.sw-gallery ol { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, 16em), 1fr)); gap: 0.9em;
  margin: 0 !important; padding: 0 !important; list-style: none !important; }
.sw-gallery li > * { display: flex; flex-direction: column; box-sizing: border-box; height: 100%; padding: 0.7em 0.9em;
  border: 1px solid #8886; border-radius: 8px; overflow-wrap: anywhere;
  color: inherit !important; text-decoration: none !important; }
.sw-gallery li > div { border-color: #c24a00; }
.sw-gallery li a:hover { background: #8882; }
.sw-gallery strong { font-size: 1.08em; }
.sw-gallery :is(img, .sw-no-picture) { display: grid; place-items: center; width: 100%; height: auto; aspect-ratio: 2;
  margin: 0 0 0.5em !important; border-radius: 5px; background: #f6f7f9; object-fit: contain; }
.sw-gallery .sw-no-picture { color: #0067a5; font-size: 3em; font-weight: 700; margin-bottom: 0.17em !important; }
.sw-gallery small { display: flex; flex-wrap: wrap; gap: 0.3em; margin-top: auto; padding-top: 0.5em; }
.sw-gallery small span { padding: 0 0.6em; border-radius: 1em; background: #8883; }
.sw-gallery small .sw-start { color: #fff; background: #0067a5; font-weight: 600; }
.sw-gallery small .sw-done { color: #fff; background: #00754f; font-weight: 600; }
.sw-gallery .sw-done::before { content: "✓ " / ""; }
.sw-gallery .sw-so-far { flex: 1 1 100%; font-style: normal; font-weight: 600; }
.sw-gallery li > :has(.sw-start) { border-color: #0067a5; box-shadow: 0 0 0 1px #0067a5; }
"""


@dataclass(frozen=True)
class Gallery:
    course: Course
    address: Callable[[Entry], str] = lambda entry: quote(entry.file)

    def _entries(self) -> list[Entry]:
        return [entry for entry in self.course.entries() if entry.file != HOME or entry.fault]

    def _card(self, entry: Entry, number: int) -> str:
        title = f"<strong>{number}. {escape(entry.title)}</strong>"
        if entry.fault:
            return f"<li><div>{title} {escape(entry.fault)}</div></li>"
        picture = f'<span class="sw-no-picture" aria-hidden="true">{number}</span>'
        thumbnail = f"{entry.lesson}/thumbnail.png" if entry.lesson else f"{Path(entry.file).stem}.png"
        if data := data_address(self.course.folder, entry.picture) or data_address(
            catalogue.FOLDER, thumbnail
        ):
            picture = f'<img src="{data}" alt="">'
        if not host.present().opens_notebooks:
            start = f"<small><code>{escape(_in_place_of_link(entry))}</code></small>"
            return f"<li><section>{picture}{title} {escape(entry.summary)} {start}</section></li>"
        tags = ['<span class="sw-start">Start here</span>'] if number == 1 else []
        tags += [f"<span>{entry.minutes} min</span>"] if entry.minutes > 0 else []
        tags += [f"<span>{escape(TRACKS.get(track, track))}</span>" for track in entry.tracks]
        text = f"{picture}{title} {escape(entry.summary)} <small>{' '.join(tags)}</small>"
        return f'<li><a href="{escape(self.address(entry))}" target="_self" data-page="{escape(entry.file)}">{text}</a></li>'

    def cards(self) -> str:
        cards = "".join(self._card(entry, number) for number, entry in enumerate(self._entries(), 1))
        # In the app and the site, page/static/course.js shows the student's progress in <sw-progress>.
        inside = f"<sw-progress></sw-progress><ol>{cards}</ol>"
        return f'<style>{STYLE}</style><nav class="sw-gallery" aria-label="Lessons">{inside}</nav>'

    def _repr_html_(self) -> str:
        return f"<h2>The lessons</h2>{self.cards()}"

    def __repr__(self) -> str:
        return "\n".join(f"{entry.file}: {entry.fault or entry.summary}" for entry in self._entries())


def _in_place_of_link(entry: Entry) -> str:
    """Return the line of Python that shows the entry's lesson, or else the name of its notebook."""
    return (
        f"sw.{catalogue.load(entry.lesson).__name__}()" if entry.lesson in catalogue.names() else entry.file
    )


def gallery(folder: str | os.PathLike[str] | None = None) -> Gallery:
    """Show a card for each notebook of a course, with a link to the notebook.

    Call this function in the last line of a notebook cell, so that Jupyter displays the result. In Colab and
    marimo a link cannot open a notebook, so each card has the line of Python that shows its lesson.

    Parameters
    ----------
    folder : str or path, optional
        The folder of the notebooks. The default is the current folder, or the built-in course if the
        current folder has no notebooks.

    Returns
    -------
    Gallery
        An object that Jupyter displays as cards, in the order of the notebooks' names. As plain text, it
        lists each notebook with its summary.

    Examples
    --------
    >>> import pathlib, tempfile, nbformat
    >>> import stepwidgets as sw
    >>> cell = nbformat.v4.new_markdown_cell("# Cooling\\n\\nA cup of tea cools down.")
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     nbformat.write(nbformat.v4.new_notebook(cells=[cell]), pathlib.Path(folder, "1_cooling.ipynb"))
    ...     print(sw.gallery(folder))
    1_cooling.ipynb: A cup of tea cools down.
    """
    if folder is None:
        here = Course(Path.cwd())
        return Gallery(here if here.paths() else notebooks.shipped())
    course = Course(Path(folder))
    course.check()
    return Gallery(course, lambda entry: quote(Path(folder, entry.file).as_posix()))


def entries() -> list[Entry]:
    """Return the entries of the built-in notebooks that name a lesson, with the start page first."""
    for path in notebooks.paths():
        _check_metadata(path)
    return [entry for entry in notebooks.shipped().entries() if entry.lesson]


def checked_course(folder: Path | None) -> Course:
    """Return the course in `folder`, or the built-in course. Raise an error if it cannot be served or built."""
    if folder is None:
        entries()  # This reports any mistake in the metadata of the built-in notebooks.
        folder = notebooks.folder()
    Course(folder).check()
    return Course(folder.resolve())


def _check_metadata(path: Path) -> None:
    """Raise an error that names the notebook if its metadata has a mistake."""
    try:
        metadata = json.loads(path.read_bytes()).get("metadata", {})
        if "stepwidgets" in metadata:
            about = dict(metadata["stepwidgets"])
            reject_unknown('"stepwidgets"', about, METADATA)
            if not about.get("lab"):  # In a lab, students write code. A lab names no lesson.
                choice("lesson", about.get("lesson"), catalogue.names())
            tracks = about.get("tracks", ())
            for track in [tracks] if isinstance(tracks, str) else tracks:
                choice("track", track, TRACKS)
    except (TypeError, ValueError) as error:
        raise ValueError(f"The metadata of {path.name} cannot be used. {error}") from None
