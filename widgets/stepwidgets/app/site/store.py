"""Store the site's assets, and write the service worker that keeps them for use without a network.

Each asset is named after its content, so that a browser can cache it permanently.
"""

import hashlib
import json
import os
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any

from .report import Report

STATIC = files(__package__) / "static"
FOLDER = "assets"
LARGE = {"scipy"}  # SciPy has 14 MB, so it is stored only after a lesson has needed it.


class Store:
    def __init__(self, site: Path) -> None:
        self.site = site
        (site / FOLDER).mkdir(parents=True)

    def add(self, content: bytes | str, suffix: str) -> str:
        """Store the content, and return its address in the site."""
        data = content.encode() if isinstance(content, str) else content
        return self.put(hashlib.sha256(data).hexdigest()[:16] + suffix, data)

    def put(self, name: str, data: bytes) -> str:
        (self.site / FOLDER / name).write_bytes(data)
        return f"{FOLDER}/{name}"

    def write_service_worker(self, pyodide: str, version: str, reports: Sequence[Report]) -> None:
        """Write the service worker that stores the site for offline use.

        `pyodide` is the address of Pyodide, and `version` identifies the release at that address.
        """
        later = _fetched_later([index for report in reports for index in report.lessons.values()])
        pages = sorted(self.site.glob("*.html"))
        needs = {"numpy", *(name for report in reports for name in report.needs)}
        site = {
            "build": hashlib.sha256(b"".join(page.read_bytes() for page in pages)).hexdigest()[:16],
            "pages": [page.name for page in pages],
            "assets": sorted(
                f"{FOLDER}/{name}" for name in os.listdir(self.site / FOLDER) if name not in later
            ),
            "pyodide": pyodide,
            "version": version,
            "libraries": sorted(needs - LARGE),
            "large": sorted(needs & LARGE),
        }
        script = (STATIC / "service_worker.js").read_text("utf-8")
        (self.site / "service_worker.js").write_text(f"self.site = {json.dumps(site)};\n{script}", "utf-8")


def _fetched_later(recordings: Sequence[Any]) -> set[str]:
    """Return the recorded files that are not stored for offline use, because Python can compute their runs.

    The first reel of each film is stored, and so are the runs of the sliders that a page opens with.
    """
    first, every = set(), set()
    for index in recordings:
        for take in index["takes"]:
            first.update(take["reels"][:1])
            every.update(take["reels"])
        for grid in index["grids"]:
            parts = [part["file"] for part in grid["parts"]]
            first.update(parts if grid["settings"] == index["takes"][0]["settings"] else ())
            every.update(parts)
    return every - first
