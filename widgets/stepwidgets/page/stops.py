"""Choose the sliders, and the values of each, at which runs are recorded."""

import itertools
import math
import re
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from ..lesson.choices import Choice
from ..lesson.narration import narration
from ..lesson.parameters import Number
from ..lesson.view import View
from . import messages

#: These round numbers cover one decade of a logarithmic slider, as in `static/controls.js`.
DECADE = (*range(10, 21), 22, 24, 25, 26, 28, 30, 32, 35, 38, 40, 42, 45, 48, *range(50, 100, 5))
MOST_LINEAR = 2000
NUMBER = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?")


def slider_stops(control: Mapping[str, Any]) -> list[float]:
    """Return the values at which the page's slider stops. `sliderStops` in `static/controls.js` gives the same list."""
    least, most = control["least"], control["most"]
    stops = {least, control["low"], control["high"], most}
    if control["step"]:
        width = max(control["step"], (most - least) / MOST_LINEAR)
        stops |= {
            float(f"{i * width:.12g}") for i in range(math.ceil(least / width), math.ceil(most / width))
        }
    else:
        powers = range(math.floor(math.log10(least or control["low"])) - 1, math.ceil(math.log10(most)))
        stops |= {float(f"{digits}e{power}") for power in powers for digits in DECADE}
    return sorted(stop for stop in stops if least <= stop <= most)


def task_of(view: View) -> str:
    return narration(view, view.state.step).task if view.state.step else ""


def sliders_shown(view: View) -> list[str]:
    """Return the names of the page's sliders. Those that the tour step points at or mentions come first."""
    controls = [control for control in messages.controls(view) if control["name"] in view.in_effect]
    pointed, task = view.state.step and view.state.step.points_at, task_of(view)

    def rank(slider: Mapping[str, Any]) -> tuple[bool, ...]:
        names = filter(None, (slider["symbol"], slider["label"]))
        is_mentioned = any(re.search(rf"\b{re.escape(name)}\b", task) for name in names)
        return slider["name"] != pointed, not is_mentioned, slider["folded"]

    sliders = [control for control in controls if control["kind"] == "number" and not control["hidden"]]
    return [slider["name"] for slider in sorted(sliders, key=rank)]


def chosen_stops(view: View, name: str, most: int) -> list[Any]:
    """Return at most `most` values that are spread along a slider, or every value of a menu or a switch."""
    parameter = view.scene.parameters()[name]
    if isinstance(parameter, Number):
        return sorted(itertools.islice(stops_by_importance(view, name), most))
    return list(parameter.options) if isinstance(parameter, Choice) else [False, True]


def stops_by_importance(view: View, name: str) -> Iterator[Any]:
    """Yield each stop of a slider, in such an order that the first few of them already cover the slider well.

    The present value and the two ends come first. Then come the values that the tour's task or a preset names.
    Every third stop, and each stop after those values, lies in the middle of the widest gap.
    """
    slider: Any = view.in_effect.get(name, view.scene.parameters()[name])
    present = view.state.settings[name]
    least = -math.inf if slider.at_least is None else slider.at_least
    allowed = [stop for stop in slider_stops(slider.control(present)) if least <= stop <= slider.at_most]
    in_task = (float(text.replace(",", "")) for text in NUMBER.findall(task_of(view)))
    in_presets = (preset[name] for preset in view.scene.presets.values() if name in preset)
    named = [slider.check(value) for value in (*(n for n in in_task if n in allowed), *in_presets)]
    stops = sorted({present, *named, *map(slider.check, allowed)})

    # This is each stop's distance from the nearest one that was yielded.
    gaps = np.full(len(stops), len(stops))
    first = [present, stops[0], stops[-1]]
    for turn in range(len(stops)):
        wanted = (stops.index(value) for value in (first if turn % 3 == 2 else first + named))
        place = next((place for place in wanted if gaps[place]), int(gaps.argmax()))
        gaps = np.minimum(gaps, abs(np.arange(len(stops)) - place))
        yield stops[place]
