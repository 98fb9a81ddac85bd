"""Pyodide: where a page finds it, and checking one that is bundled, whose gaps no network will fill."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path

from ..course import Entry

BUNDLED = "lite/static/pyodide/"  # where JupyterLite puts it
ESSENTIAL = ("micropip", "ipython", "numpy", "pandas")


def place(site: Path) -> tuple[str, str]:
    """The runtime's address, and what tells it from any other."""
    from jupyterlite_pyodide_kernel.constants import PYODIDE_CDN_URL

    lock = site / BUNDLED / "pyodide-lock.json"
    if lock.is_file():
        return BUNDLED, hashlib.sha256(lock.read_bytes()).hexdigest()[:16]
    return f"{PYODIDE_CDN_URL}/", PYODIDE_CDN_URL


def _libraries(folder: Path) -> set[str]:
    """Those whose files are there. The small "core" download lists them all, and has none."""
    try:
        listed = json.loads((folder / "pyodide-lock.json").read_bytes())["packages"]
        return {name for name, about in listed.items() if (folder / about["file_name"]).is_file()}
    except (OSError, ValueError, KeyError):
        return set()


def check(folder: Path, entries: Iterable[Entry]) -> list[str]:
    """Refuse a Pyodide on which no lesson could run, and return a warning for each lesser gap."""
    present = _libraries(folder)
    if missing := [name for name in ESSENTIAL if name not in present]:
        raise ValueError(
            f"--pyodide lacks {', '.join(missing)}. Use Pyodide's full distribution, not its core."
        )
    needed_by = {"matplotlib": ["picture downloads"]}
    for entry in entries:
        for name in entry.needs:
            needed_by.setdefault(name, []).append(entry.title)
    return [
        f"This Pyodide has no {name}, so these will not work in full: {'; '.join(users)}."
        for name, users in needed_by.items()
        if name not in present
    ]
