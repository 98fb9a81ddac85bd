"""The JavaScript and CSS that a lesson sends to the page."""

import html
import json
import re
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Any

from .. import patches
from ..panels.style import PALETTE

STATIC = files(__package__) / "static"
WORK_SHEET = STATIC / "work.css"
SHEETS = (
    *(
        STATIC / name
        for name in (
            "controls.css",
            "stage.css",
            "modes.css",
            "vote.css",
            "phone.css",
            "containers.css",
            "plain.css",
        )
    ),
    WORK_SHEET,
    files(patches) / "bqplot.css",
)
OLD_BROWSER = files(patches) / "share/voila/templates/stepwidgets/old_browser.js"
IMPORT = re.compile(r'^import \{[^}]*\} from "(\./|[\w./]+/static/)(\w+\.js)";\n', re.MULTILINE)


def script(entry: str, folder: Traversable = STATIC) -> str:
    """Join `entry` and the modules it imports, from its own folder or from `STATIC`, since anywidget loads a single module.

    The modules then share one scope, so their top-level names must differ.
    """
    modules: dict[str, str] = {}

    def add(name: str, folder: Traversable) -> None:
        if name not in modules:
            source = (folder / name).read_text(encoding="utf-8")
            for place, imported in IMPORT.findall(source):
                add(imported, folder if place == "./" else STATIC)
            modules[name] = IMPORT.sub("", source)

    add(entry, folder)
    return "\n".join(modules.values())


def stylesheet() -> str:
    """Return the CSS of a lesson, with the palette as variables for each theme."""
    light, dark = ("".join(f"--sw-{name}:{pair[i]};" for name, pair in PALETTE.items()) for i in (0, 1))
    rules = "".join(sheet.read_text(encoding="utf-8") for sheet in SHEETS)
    return f'.sw{{{light}}}\n[data-jp-theme-light="false"] .sw{{{dark}color-scheme:dark}}\n{rules}'


def plain_page(title: str, head: str, body: str) -> str:
    """Return an HTML page that needs no Jupyter. It has a theme, and shows a notice in a browser that is too old."""
    scripts = "".join(file.read_text(encoding="utf-8") for file in (OLD_BROWSER, STATIC / "theme.js"))
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<title>{html.escape(title)}</title><link rel="icon" href="data:,">{head}</head>\n'
        f'<body class="sw-plain"><script>{scripts}</script>'
        "<noscript><p>This page needs JavaScript to play a lesson.</p></noscript>\n"
        f"{body}</body></html>\n"
    )


def data_element(name: str, data: Any) -> str:
    """Return a script element that holds the data as JSON, escaped so that no text can close the element."""
    text = json.dumps(data, separators=(",", ":"), default=lambda value: value.tolist()).replace(
        "<", "\\u003c"
    )
    return f'<script type="application/json" id="{name}">{text}</script>'


def standalone_page(title: str, caption: str, data: Any) -> str:
    body = (
        f'<main class="sw-page sw-alone"><h1>{html.escape(title)}</h1><div id="lesson"></div>'
        f"<p>{html.escape(caption)}</p></main>{data_element('recording', data)}"
        f'<script type="module">{script("standalone.js")}</script>'
    )
    return plain_page(title, f"<style>{stylesheet()}</style>", body)
