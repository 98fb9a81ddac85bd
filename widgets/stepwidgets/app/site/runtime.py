"""Checking a Pyodide that is bundled with the site, whose gaps no network will fill."""

import json
from pathlib import Path

from .. import gallery

ESSENTIAL = ("micropip", "ipython", "numpy", "pandas")


def _libraries(folder: Path) -> set[str]:
    """Those whose files are there. The small "core" download lists them all, and has none."""
    try:
        listed = json.loads((folder / "pyodide-lock.json").read_bytes())["packages"]
        return {name for name, about in listed.items() if (folder / about["file_name"]).is_file()}
    except (OSError, ValueError, KeyError):
        return set()


def check(folder: Path) -> list[str]:
    """Refuse a Pyodide on which no lesson could run, and return a warning for each lesser gap."""
    present = _libraries(folder)
    if missing := [name for name in ESSENTIAL if name not in present]:
        raise ValueError(
            f"--pyodide lacks {', '.join(missing)}. Use Pyodide's full distribution, not its core."
        )
    needed_by = {"matplotlib": ["picture downloads"]}
    for entry in gallery.entries():
        for name in entry.needs:
            needed_by.setdefault(name, []).append(entry.title)
    return [
        f"This Pyodide has no {name}, so these will not work: {'; '.join(users)}."
        for name, users in needed_by.items()
        if name not in present
    ]
