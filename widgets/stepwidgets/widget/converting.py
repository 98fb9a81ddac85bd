"""Plain HTML in place of a widget, for a notebook that a converter such as nbconvert runs.

A converted page has no kernel, so its sliders do nothing, and without a network its widgets are blank. So each widget
that a cell displays is displayed again as plain HTML. A converted page shows only the HTML, and Jupyter only the widget.
The same HTML serves in a host that cannot show the widget.
"""

import os
import weakref
from collections.abc import Callable, Iterator
from typing import Any

import anywidget
import ipywidgets
from IPython.core.getipython import get_ipython
from IPython.display import publish_display_data

from . import host

CONVERTED = 'html:has(script[type="application/vnd.jupyter.widget-state+json"])'
STYLE = (
    f"<style>.sw-instead {{ display: none }} {CONVERTED} .sw-instead {{ display: block }} "
    f"{CONVERTED} .sw-replaced {{ display: none !important }}</style>"
)
NOT_SHOWN = "<p>This notebook program cannot show this widget. To see it, run the code in Jupyter.</p>"

_offers: weakref.WeakKeyDictionary[Any, Callable[[Any], str]] = weakref.WeakKeyDictionary()
_displayed: list[Any] = []  # the widgets that the present cell has displayed


def is_app() -> bool:
    """Return whether the kernel serves a page of the app or the site, and not a notebook that will be saved."""
    return bool(os.environ.keys() & {"VOILA_PREHEAT", "STEPWIDGETS_NO_STILLS"})


def offer(widget: Any, instead: Callable[[Any], str]) -> None:
    """Register a replacement for a widget. `instead(widget)` returns its HTML, or "" to keep the widget."""
    if is_app():
        return
    if not host.present().shows_ipywidgets and not isinstance(widget, anywidget.AnyWidget):
        widget._mime_ = lambda: ("text/html", instead(widget) or NOT_SHOWN)  # marimo's display protocol
    shell: Any = get_ipython()
    request = shell.get_parent() if hasattr(shell, "get_parent") else {}
    if request.get("content", {}).get("allow_stdin", True):  # only a converter forbids input
        return
    if _after_cell not in shell.events.callbacks["post_run_cell"]:
        shell.events.register("post_run_cell", _after_cell)
        shell.display_formatter.mimebundle_formatter.for_type(ipywidgets.Widget, _noted)
    _offers[widget] = instead


def _noted(widget: Any) -> Any:
    _displayed.append(widget)
    return widget._repr_mimebundle_ and widget._repr_mimebundle_()


def _after_cell(_result: Any) -> None:
    offered = dict.fromkeys(part for widget in _displayed for part in _offered_in(widget))
    _displayed.clear()
    for widget in offered:
        if html := _offers[widget](widget):
            widget.add_class("sw-replaced")
            publish_display_data({"text/html": f'{STYLE}<div class="sw-instead">{html}</div>'})


def _offered_in(widget: Any) -> Iterator[Any]:
    if widget in _offers:
        yield widget
    elif isinstance(widget, ipywidgets.Box):
        for child in widget.children:
            yield from _offered_in(child)
