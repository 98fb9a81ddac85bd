"""Ordinary ipywidgets controls for a lesson's parameters."""

import math
from html import escape
from typing import Any

import ipywidgets

from ..lesson.choices import Choice, Several, Switch
from ..lesson.parameters import Number, Parameter, Whole
from . import converting, host, housekeeping

LOG_STEP = 0.01  # decades


def linked_control(lesson: Any, name: str) -> Any:
    """Return a control that follows a parameter and sets it. If the lesson refuses a value, the control goes back."""
    parameter = lesson.parameters()[name]
    control = _control(parameter, getattr(lesson, name))
    control.description = getattr(parameter, "symbol", None) or name
    control.tooltip = parameter.label
    following = from_page = False

    def follow_lesson(_change: object = None) -> None:
        nonlocal following
        following, value = True, getattr(lesson, name)
        try:
            if isinstance(parameter, Number):
                _make_room(control, value)
            control.value = value
        finally:
            following = False

    def set_lesson(change: Any) -> None:
        if following:
            return
        try:
            if not (from_page and _merely_snapped(control, getattr(lesson, name))):
                lesson.update(**{name: change.new})
        finally:
            if control.value != getattr(lesson, name):
                follow_lesson()

    def set_from_page(state: dict[str, Any]) -> None:
        nonlocal from_page
        from_page = True
        try:
            type(control).set_state(control, state)
        finally:
            from_page = False

    def release(_control: object) -> None:
        lesson.unobserve(follow_lesson, name)
        for part in (control, control.layout, control.style):
            part.close()

    follow_lesson()
    lesson.observe(follow_lesson, name)
    control.observe(set_lesson, "value")
    control.set_state = set_from_page  # ipywidgets calls this with each change that the page makes
    control._view_count = 0  # the page counts its views only if this is a number
    housekeeping.wanted(control, release)
    converting.offer(control, lambda _: f"<p>{escape(parameter.in_words(getattr(lesson, name)))}</p>")
    if not host.present().shows_ipywidgets:
        from .page_control import PageControl

        in_its_place = PageControl(lesson, name)
        control._display_ = lambda: in_its_place  # marimo's display protocol
    return control


def _control(parameter: Parameter[Any], value: Any) -> Any:
    if isinstance(parameter, Whole):
        return ipywidgets.IntSlider(min=parameter.low, max=parameter.high, step=parameter.step)
    if isinstance(parameter, Number) and parameter.step:
        decimals = len(f"{parameter.step:.12f}".rstrip("0").partition(".")[2])
        return ipywidgets.FloatSlider(
            min=parameter.low, max=parameter.high, step=parameter.step, readout_format=f".{decimals}f"
        )
    if isinstance(parameter, Number):
        low, high = math.log10(parameter.low), math.log10(parameter.high)
        return ipywidgets.FloatLogSlider(min=low, max=high, step=LOG_STEP)
    if isinstance(parameter, Choice | Several):
        menu = ipywidgets.Dropdown if isinstance(parameter, Choice) else ipywidgets.SelectMultiple
        return menu(options=[(label, option) for option, label in parameter.options.items()], value=value)
    if isinstance(parameter, Switch):
        return ipywidgets.Checkbox()
    return ipywidgets.Textarea(continuous_update=False)


def _make_room(slider: Any, value: float) -> None:
    """Widen the range of a slider to include the value, which the slider would otherwise change."""
    if isinstance(slider, ipywidgets.FloatLogSlider):
        if value <= 0:
            return  # a logarithmic scale cannot show this value, so the handle stays at the low end
        value = math.log10(value)
    slider.min, slider.max = min(slider.min, value), max(slider.max, value)


def _merely_snapped(control: Any, value: Any) -> bool:
    """Return whether a logarithmic slider has only moved to its nearest stop, as it does when it is first shown."""
    if not isinstance(control, ipywidgets.FloatLogSlider):
        return False
    stops = round((math.log10(value) - control.min) / control.step) if value > 0 else 0
    return math.isclose(math.log10(control.value), control.min + stops * control.step, abs_tol=1e-6)
