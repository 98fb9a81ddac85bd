"""A lesson as one HTML file, which plays with no Python and no network."""

import base64
import itertools
import math
import reprlib
from collections.abc import Iterable, Mapping
from typing import Any

from ..arguments import choice
from ..lesson.choices import Choice, Switch
from ..lesson.definition import with_controls
from ..lesson.live import LiveScene
from ..lesson.parameters import Number
from ..lesson.view import View
from . import assets, messages
from .encode import encode
from .progress import Progress
from .recording import Recording
from .stops import chosen_stops, sliders_shown

MOST_RUNS = 1000
MOST_BYTES = 50_000_000
STOPS_ALONE, STOPS_EACH = 61, 21  # the most stops of a slider that is varied alone, or with others
# A student waits for a downloaded page, so its slider has fewer stops, and its arrays have a smaller limit.
STOPS_DOWNLOADED, BYTES_DOWNLOADED = 21, 20_000_000
NO_ADDRESS = {"binder": None, "room": None, "framers": None}  # a file has no address to share
FEWER = 'Vary fewer settings, or list fewer values, as in vary={"h": [0.1, 0.2, 0.3]}.'

Vary = str | Iterable[str] | Mapping[str, Iterable[Any]] | None


def saved_page(view: View, vary: Vary, report: Progress) -> str:
    """Return a page with the player, and with a working control for each parameter in `vary`."""
    grid, asking = _grid(view, vary), bool(view.waiting)
    runs = math.prod(map(len, grid.values()))
    shape = " × ".join(f"{len(values):,} values of {name}" for name, values in grid.items())
    if runs > MOST_RUNS:
        raise ValueError(f"vary asks for {runs:,} runs ({shape}), and the limit is {MOST_RUNS:,}. {FEWER}")

    recording = Recording(view)
    mode = {"tour_step": view.state.index, "predict": view.scene.predict and asking, "projector": False}
    recording.add_grid(recording.add(mode, asking) or view, grid)  # the page opens with the first take
    each = _bytes_in(recording) - len(recording.files[recording.takes[0]["code"]])
    for done, values in enumerate(itertools.product(*grid.values()), 1):
        if grid and (size := max(runs * each, _bytes_in(recording))) > MOST_BYTES:
            raise ValueError(
                f"vary asks for {runs:,} runs ({shape}), which need about {size / 1e6:,.0f} MB, "
                f"and the limit is {MOST_BYTES / 1e6:.0f} MB. {FEWER}"
            )
        settings = {**view.scene.settings, **dict(zip(grid, values, strict=True)), **mode}
        try:
            recording.add(settings, asking)
        except ValueError as error:  # the page shows the error if its sliders reach these settings
            recording.takes.append({"settings": settings, "error": str(error)})
        report(done, runs)

    index = recording.index({**messages.about(view.scene, True), **NO_ADDRESS, "presets": [], "varied": grid})
    files = {name: base64.b64encode(data).decode() for name, data in recording.files.items()}
    return assets.standalone_page(view.title, view.caption(without=grid), {"index": index, "files": files})


def main_slider(view: View) -> Vary:
    """Choose the one slider of a downloaded page, and return its name and values, or None if there is no slider.

    The slider is the one that the tour step asks for, or else the first visible slider.
    """
    sliders = sliders_shown(view)
    if not sliders or isinstance(view.scene, LiveScene):  # a live scene would need a film for each stop
        return None
    name = sliders[0]
    most = min(STOPS_DOWNLOADED, max(3, BYTES_DOWNLOADED // max(1, len(encode(view.visible)["buffer"]))))
    return {name: chosen_stops(view, name, most)}


def _bytes_in(recording: Recording) -> int:
    return sum(map(len, recording.files.values())) * 4 // 3  # as base64


def _grid(view: View, vary: Vary) -> dict[str, list[Any]]:
    """Return the values of each varied parameter. They always include the present value."""
    if vary is None:
        return {}
    if isinstance(vary, str):
        vary = vary.replace(",", " ").split()
    if not isinstance(vary, Iterable):
        raise TypeError(f'vary must be a list of settings, such as ["h"], not {reprlib.repr(vary)}.')
    parameters, settings = with_controls(view.scene), view.state.settings
    listed = vary.items() if isinstance(vary, Mapping) else ((name, None) for name in vary)
    wanted = {choice("vary", name, parameters): values for name, values in listed}
    grid: dict[str, list[Any]] = {}
    for name, values in wanted.items():
        parameter = view.in_effect.get(name, parameters[name])
        if not isinstance(parameter, Number | Choice | Switch):
            raise ValueError(
                f"vary cannot have {name}, because only sliders, menus and switches can be varied."
            )
        for other, needed in parameter.only_if.items():
            if other not in wanted and settings[other] not in needed:
                raise ValueError(
                    f"vary has {name}, which has no effect while {other} is {settings[other]!r}."
                )
        if values is None:
            values = chosen_stops(view, name, STOPS_ALONE if len(wanted) == 1 else STOPS_EACH)
        elif isinstance(values, str) or not isinstance(values, Iterable):
            raise TypeError(f"vary must give {name} a list of values, not {reprlib.repr(values)}.")
        grid[name] = sorted({settings[name], *map(parameter.check, values)})
    return grid
