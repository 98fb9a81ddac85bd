"""The gallery of lessons, from what each notebook says about itself."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path

from .. import lessons
from ..arguments import choice, reject_unknown
from . import notebooks

TRACKS = {"graphics": "Graphics and games", "analysis": "Numerical analysis"}
STYLE = """
.sw-gallery ol { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, 17em), 1fr)); gap: 0.7em;
  margin: 0 !important; padding: 0 !important; list-style: none !important; }
.sw-gallery li a { display: block; box-sizing: border-box; height: 100%; padding: 0.7em 0.9em; border: 1px solid #8886;
  border-top: 4px solid #007a5a; border-radius: 6px; color: inherit !important; text-decoration: none !important; }
.sw-gallery section + section li a { border-top-color: #3391d6; }
.sw-gallery li a:hover { background: #8882; }
.sw-gallery strong { display: block; font-size: 1.08em; }
.sw-gallery img { width: 100%; margin-bottom: 0.4em; border-radius: 3px; }
"""


@dataclass(frozen=True)
class Entry:
    """A lesson's notebook. All but `file` come from its metadata."""

    file: str
    title: str
    lesson: str  # the short name of the lesson that it shows
    summary: str
    tracks: list[str]
    needs: Sequence[str] = ("scipy", "contourpy")  # what the static site loads for it, beyond NumPy


def _entry(path: Path, known: list[str]) -> Entry | None:
    """People edit this metadata by hand, so a mistake is named along with its notebook."""
    try:
        metadata = json.loads(path.read_bytes()).get("metadata", {})
        if "stepwidgets" not in metadata:
            return None
        about = dict(metadata["stepwidgets"])
        reject_unknown('"stepwidgets"', about, ("lesson", "summary", "tracks", "needs"))
        about["lesson"] = choice("lesson", about.get("lesson"), known)
        tracks = about.get("tracks", list(TRACKS))
        about["tracks"] = [
            choice("track", track, TRACKS) for track in ([tracks] if isinstance(tracks, str) else tracks)
        ]
        return Entry(path.name, metadata.get("title", path.stem), **{"summary": "", **about})
    except (TypeError, ValueError) as error:
        raise ValueError(f"The metadata of {path.name} cannot be used: {error}") from None


def entries() -> list[Entry]:
    """Every notebook that describes itself, the start page first."""
    known = lessons.names()
    return [entry for path in notebooks.paths() if (entry := _entry(path, known))]


@dataclass(frozen=True)
class Gallery:
    address: Callable[[Entry], str] = lambda entry: entry.file
    picture: Callable[[Entry], str] | None = None

    def _card(self, entry: Entry) -> str:
        image = f'<img src="{escape(self.picture(entry))}" alt="" loading="lazy">' if self.picture else ""
        text = f"<strong>{escape(entry.title)}</strong> {escape(entry.summary)}"
        return f'<li><a href="{escape(self.address(entry))}" target="_self">{image}{text}</a></li>'

    def _repr_html_(self) -> str:
        found = entries()
        sections = "".join(
            f"<section><h2>{title}</h2><ol>{''.join(self._card(e) for e in found if track in e.tracks)}</ol></section>"
            for track, title in TRACKS.items()
        )
        return f'<style>{STYLE}</style><nav class="sw-gallery" aria-label="Lessons">{sections}</nav>'

    def __repr__(self) -> str:
        return "\n".join(f"{entry.file}: {entry.summary}" for entry in entries())


def gallery() -> Gallery:
    """As a cell's last line: links to the lessons' notebooks, in two tracks."""
    return Gallery()
