"""Record the sliders of a site's page, so that they respond before Python has loaded.

If a page opens with one slider, every stop of it is recorded. If it opens with several, fewer stops are recorded, but in
every combination, so that a student can move the sliders in any order.
"""

import itertools
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from ..lesson.changes import changed, trial
from ..lesson.live import LiveScene
from ..lesson.tour import is_named
from ..lesson.view import View
from .recording import Recording, Take, settings_of
from .requests import respond
from .stops import sliders_shown, stops_by_importance

#: These are the most stops of each slider, if one, two or three sliders are recorded together.
STOPS = ((200,), (24, 12), (18, 7, 6))
HANDLE_STOPS = 12  # A handle on a figure moves two sliders, and each gets this many stops.
FILMED_STOPS = 5  # A live scene needs a film for each stop.
FEW_STOPS = 8  # This many stops are enough for a slider to be useful.
MOST_BYTES = 50_000_000  # This limits the runs of one grid, before they are compressed.


@dataclass(frozen=True)
class Deadlines:
    """After the processor time `soon`, only a grid that is too coarse is recorded further. After `last`, none is."""

    soon: float
    last: float

    def allow(self, too_coarse: bool = False) -> bool:
        return time.process_time() < (self.last if too_coarse else self.soon)


def record_sliders(recording: Recording, seconds: float, most_seconds: float) -> None:
    """Add the runs of the lesson's sliders to the recording, in about `seconds` of processor time.

    A student who comes back opens the page at another step of the tour. So if time is left, each other step gets a few
    stops of its own slider, and of each slider that the page opened with, one slider at a time.
    """
    view, now = recording.view, time.process_time()
    deadlines = Deadlines(now + seconds, now + most_seconds)
    _record(recording, view, opening := asked_for(view), deadlines)
    # After Python has loaded, the first slider has all its stops, and a recorded run is quicker than a new one.
    if len(opening) > 1 and not _handle_asked_for(view) and deadlines.allow():
        _record(recording, view, {next(iter(opening)): STOPS[0][0]}, deadlines)
    for index in range(0 if isinstance(view.scene, LiveScene) else len(view.state.steps)):
        if index != view.state.index and deadlines.allow():
            with suppress(Exception):  # The recording of the tour has already reported a step that fails.
                step = changed(view, {"tour_step": index})
                for place, name in enumerate(sliders_shown(step)):
                    if place == 0 or (name in opening and deadlines.allow()):
                        _record(recording, step, {name: FEW_STOPS}, deadlines)


def asked_for(view: View) -> dict[str, int]:
    """Return the sliders to record, with the most stops of each. Those that the tour step asks for come first."""
    shown = sliders_shown(view)
    if isinstance(view.scene, LiveScene):
        return dict.fromkeys(shown[:1], FILMED_STOPS)
    if moved := _handle_asked_for(view):
        return dict.fromkeys(moved, HANDLE_STOPS)
    names = shown[: len(STOPS)]
    return dict(zip(names, STOPS[len(names) - 1], strict=False))


def _handle_asked_for(view: View) -> Sequence[str]:
    """Return the two sliders that a handle moves, if the tour step points at the figure with that handle."""
    pointed = view.state.step.points_at if view.state.step else ""
    for panel in view.visible.panels:
        for handle in panel.handles if pointed and is_named(panel, [pointed]) else ():
            if len(handle.parameters) > 1 and set(handle.parameters) <= set(sliders_shown(view)):
                return handle.parameters
    return ()


def _record(recording: Recording, base: View, most: Mapping[str, int], deadlines: Deadlines) -> None:
    """Record a grid that grows by one stop of one slider at a time, so that it is complete whenever time runs out."""
    coming = {name: list(itertools.islice(stops_by_importance(base, name), most[name])) for name in most}
    axes = {name: stops[:1] for name, stops in coming.items()}
    made: dict[tuple[Any, ...], list[Take]] = {}
    size = 0
    while growing := [name for name in axes if len(axes[name]) < len(coming[name])]:
        if size > MOST_BYTES or not deadlines.allow(too_coarse=len(made) < FEW_STOPS * len(most) ** 2):
            break
        name = min(growing, key=lambda name: (len(axes[name]) - 1) / most[name])
        axes[name].append(coming[name][len(axes[name])])
        for values in itertools.product(*axes.values()):
            if values not in made:
                made[values] = _takes_at(recording, base, dict(zip(axes, values, strict=True)))
                size += sum(map(recording.bytes_of, made[values][:1]))
    axes = {name: sorted(stops) for name, stops in axes.items() if len(stops) > 1}
    start = [base.state.settings[name] for name in most]
    # The page first needs the runs in which only one slider has moved.
    order = sorted(made, key=lambda at: (sum(a != b for a, b in zip(at, start, strict=True)) > 1, at))
    for place, variant in enumerate(_variants(recording, base) if axes else ()):
        recording.add_grid(variant, axes, [take for at in order for take in made[at][place : place + 1]])


def _takes_at(recording: Recording, base: View, values: dict[str, Any]) -> list[Take]:
    """Return the takes that Python would send after the sliders have moved, or none if Python must be asked."""
    wanted = settings_of(base) | values
    try:
        if isinstance(base.scene, LiveScene):
            view = trial(base, values)
        else:
            view = respond(base, {"values": values}, print).view
        # If the lesson changes other settings too, then the slider's path matters.
        if settings_of(view) != wanted:
            return []
        return [recording.take_of(variant) for variant in _variants(recording, view)]
    except ValueError as error:
        return [{"settings": wanted, "error": str(error)}]
    except Exception:  # Python gives the error to a student who reaches these settings.
        return []


def _variants(recording: Recording, view: View) -> Iterator[View]:
    """Yield the view, and the views of the same runs after a student answers the step's question or leaves the tour."""
    yield view
    if view.state.step and not isinstance(view.scene, LiveScene):
        if view.state.step_asks:
            yield replace(view, question=None, state=replace(view.state, step_asks=False))
        yield recording.in_free_play(view, predict=False)
