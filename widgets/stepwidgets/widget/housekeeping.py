"""Frees the widgets of a cell that has been run again.

ipywidgets keeps every widget that has reached the page until it is closed, so each run of a cell would add a lesson
with all its figures. A widget is freed when three things hold: every cell that showed it has been run again without
it, the page has no view of it, and no variable refers to it.
"""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

import ipywidgets
from IPython.core.getipython import get_ipython

from . import host

MOST_SEARCHED = 1000  # items in a list or a dict; a longer one is taken to hold data and no widgets


@dataclass
class Shown:
    widget: Any
    release: Callable[[Any], None]
    cells: set[str] = field(default_factory=set)


_shown: dict[int, Shown] = {}
_running = ""  # the cell that runs, or ran last


def wanted(widget: Any, release: Callable[[Any], None]) -> None:
    """Note that the present cell shows `widget`. When nothing shows it any more, `release(widget)` is called."""
    if host.present().closes_widgets:
        return _when_closed(widget, release)
    shell = get_ipython()
    if shell is None or "VOILA_PREHEAT" in os.environ:  # an app runs each cell once
        return
    if _before_cell not in shell.events.callbacks["pre_run_cell"]:
        shell.events.register("pre_run_cell", _before_cell)
        shell.events.register("post_run_cell", _after_cell)
        request = shell.get_parent() if hasattr(shell, "get_parent") else {}
        _begin(request.get("metadata", {}).get("cellId") or request.get("content", {}).get("code", ""))
    _shown.setdefault(id(widget), Shown(widget, release)).cells.add(_running)


def wanted_with_parts(widget: Any, *parts: Any) -> None:
    """Note that the present cell shows an ordinary widget, which will be closed together with its `parts`."""

    def close_all(_widget: Any) -> None:
        for part in (widget, *parts):
            for piece in (getattr(part, "layout", None), getattr(part, "style", None), part):
                if isinstance(piece, ipywidgets.Widget):
                    piece.close()

    widget._view_count = 0  # the page counts its views only if this is a number
    wanted(widget, close_all)


def forget(widget: Any) -> None:
    _shown.pop(id(widget), None)


def _when_closed(widget: Any, release: Callable[[Any], None]) -> None:
    """Release the widget when the host closes its connection. The host does not tell the widget."""
    comm = widget.comm

    def close(*arguments: Any, **options: Any) -> None:
        del comm.close
        comm.close(*arguments, **options)
        release(widget)

    comm.close = close


def _before_cell(info: Any) -> None:
    _begin(info.cell_id or info.raw_cell)


def _begin(cell: str) -> None:
    global _running
    _running = cell
    for shown in _shown.values():
        shown.cells.discard(cell)


def _after_cell(_result: Any) -> None:
    unwanted = [shown for shown in _shown.values() if not shown.cells and not shown.widget._view_count]
    if unwanted:
        shell: Any = get_ipython()
        variables = (v for name, v in shell.user_ns.items() if name not in shell.user_ns_hidden)
        in_use = _widgets_in(variables, set())
        for shown in unwanted:
            if id(shown.widget) not in in_use:
                forget(shown.widget)
                shown.release(shown.widget)


def _widgets_in(items: Iterable[Any], found: set[int]) -> set[int]:
    """Add to `found` the id of each widget and container among the items, or inside them."""
    for item in items:
        if isinstance(item, ipywidgets.Widget):
            inside = getattr(item, "children", ())
        elif isinstance(item, list | tuple | dict) and len(item) <= MOST_SEARCHED:
            inside = item.values() if isinstance(item, dict) else item
        else:
            continue
        if id(item) not in found:
            found.add(id(item))
            _widgets_in(inside, found)
    return found
