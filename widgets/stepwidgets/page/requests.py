"""What Python does when the page asks for something."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from .. import export
from ..arguments import choice, real, vector
from ..lesson import links, voting
from ..lesson.changes import answered, changed
from ..lesson.view import View
from . import saved_page, sharing
from .encode import encode
from .files import file_content

MOST_TOUCHES = 100  # in one request


@dataclass(frozen=True)
class Response:
    """The view after a request, and the reply to the page."""

    view: View
    reply: dict[str, Any] = field(default_factory=dict)
    buffers: list[bytes] = field(default_factory=list)


def respond(view: View, request: Mapping[str, Any], tell_progress: Callable[[str], None]) -> Response:
    """Return the response to one request. A request that is refused raises a ValueError or a TypeError."""
    if "frame" in request:
        return _next_frame(view, request)
    if "answer" in request:
        return Response(answered(view, request["answer"]))
    if "link" in request:
        return _follow(view, request["link"], bool(request.get("asked")))
    if "vote" in request:
        return _vote(view, request)
    if "qr" in request:
        return Response(view, {"rows": sharing.qr_code(request["qr"])})
    if "export" in request:
        if view.waiting:
            raise ValueError("Answer the question first.")
        suffix = "." + choice("export", request["export"], [suffix[1:] for suffix in export.SUFFIXES])
        vary = saved_page.main_slider(view) if suffix == ".html" else None
        content = file_content(view, suffix, real("t", request.get("t", 0)), vary, tell=tell_progress)
        return Response(view, {"name": view.scene.short_name() + suffix}, [content])
    try:
        return Response(changed(view, dict(request.get("values", {})), typed=True))
    except ValueError as error:
        message = str(error)
        for parameter in view.scene.parameters().values():
            message = parameter.named_as_on_page(message)
        raise ValueError(message) from None


def error_reply(error: Exception) -> dict[str, Any]:
    """Return the reply that tells the page why its request failed."""
    if isinstance(error, TypeError | ValueError):
        return {"error": str(error)}
    if isinstance(error, ImportError):  # the static site then loads the library, and asks again
        return {
            "error": f"This needs the library {error.name}, which could not be loaded.",
            "missing": error.name or "",
        }
    return {"error": f"The lesson raised {type(error).__name__}. Python's log has the details."}


def _follow(view: View, link: str, was_asked: bool) -> Response:
    """Take a link's settings. `was_asked` says that the student had answered the step's question before a reload."""
    lesson = view.scene
    try:
        name, values = links.parse(link)
        if name != lesson.short_name():
            return Response(view, {"elsewhere": name[:40].replace("_", " ")})
        linked = changed(view, lesson.read_link_values(values))
        if was_asked and linked.state.step_asks:
            linked = replace(linked, state=replace(linked.state, step_asks=False, answer=None), question=None)
        return Response(linked)
    except ValueError as error:
        if (
            view.state.step
        ):  # the sender meant some settings of their own, so the tour must not stay on screen
            view = changed(view, {**lesson.read_link_values({}), **view.state.tour_base})
        return Response(view, error_reply(error))


def _vote(view: View, request: Mapping[str, Any]) -> Response:
    action = choice("vote", request["vote"], ("open", "reveal", "end"))
    if action == "reveal":
        return Response(voting.revealed(view))
    view = voting.ended(view, request.get("settings"))
    if action == "end":
        return Response(view)
    asking = voting.opened(view)
    reply = {"question": voting.question_data(asking), "settings": voting.written_settings(asking)}
    return Response(asking, {**reply, "before": voting.written_settings(view)})


def _next_frame(view: View, request: Mapping[str, Any]) -> Response:
    scene: Any = view.scene._frozen_at(view.state.settings)
    if request.get("restart"):
        scene.restart()
    if not view.waiting:  # otherwise the scene must stay as the question describes it
        for action, *at in request.get("touches", [])[-MOST_TOUCHES:]:
            scene.touch(choice("action", action, ("down", "move", "up")), *vector("point", at, 2).tolist())
        if request["frame"]:
            scene.advance()
    view = replace(view, scene=scene)
    encoded = encode(view.visible)
    return Response(view, {"picture": encoded["picture"]}, [encoded["buffer"]])
