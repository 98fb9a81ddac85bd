"""What Python tells the page about a view, as plain data. `static/types.js` describes the same shapes."""

from dataclasses import asdict, astuple
from typing import Any

from ..lesson.definition import Definition, preset_settings, with_controls
from ..lesson.live import LiveScene
from ..lesson.narration import narration
from ..lesson.questions import NoQuestion, Question
from ..lesson.tour import is_named
from ..lesson.view import View
from . import sharing
from .encode import encode, with_plain_text


def about(lesson: Definition, controls: bool) -> dict[str, Any]:
    """Return the data that the page needs only once, such as the lesson's title and presets."""
    return {
        "title": lesson.title,
        "presets": [[name, preset_settings(lesson, name)] for name in lesson.presets],
        "controls": controls,
        "live": isinstance(lesson, LiveScene),
        **sharing.addresses(),
    }


def page_state(view: View) -> dict[str, Any]:
    """Return the message that the page gets after each change, with the controls, question, tour step and picture."""
    try:
        link = view.scene.link()
    except ValueError:
        link = None
    words = {
        "values": view.scene.settings,
        "controls": controls(view),
        "link": link,
        "question": _question(view),
        "notAsked": view.question.message if isinstance(view.question, NoQuestion) else "",
        "tourLength": len(view.state.steps),
        "step": _step(view),
    }
    return with_plain_text(words) | encode(view.visible)


def controls(view: View) -> list[dict[str, Any]]:
    """Return a description of each control, including those that are hidden at present."""
    scene, step = view.scene, view.state.step
    details, hidden = scene.control_details(), {*scene.hidden, *view.revealing_sliders}
    return [
        {
            **parameter.control(view.state.settings[name]),
            "hidden": name in hidden or not (step is None or step.offers(name)),
            **details.get(name, {}),
        }
        for name, parameter in with_controls(scene).items()
    ]


def _question(view: View) -> dict[str, Any] | None:
    if not isinstance(question := view.question, Question):
        return None
    return {
        "prompt": question.prompt,
        "options": question.options,
        "unit": question.unit,
        "meanings": [question.meanings.get(option, "") for option in question.options],
        "waiting": bool(view.waiting),
        "marked": view.state.answer and astuple(view.state.answer),
        "vote": view.state.vote and view.state.vote.value,
    }


def _step(view: View) -> dict[str, Any] | None:
    if (step := view.state.step) is None:
        return None
    pointed = (index for index, panel in enumerate(view.visible.panels) if is_named(panel, [step.points_at]))
    return {
        "index": view.state.index,
        **asdict(narration(view, step)),
        "pointsAt": next(pointed, step.points_at),
        "pausedAt": step.paused_at,
    }
