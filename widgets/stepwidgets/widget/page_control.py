"""One control of a lesson's page as a widget of its own, for a host that cannot show the controls of ipywidgets."""

from typing import Any

import anywidget
import traitlets

from ..page import assets
from . import housekeeping


class PageControl(anywidget.AnyWidget):
    """A control that follows one parameter. It sends its requests to the lesson, as the lesson's own page does."""

    _esm = assets.script("one_control.js")
    _css = assets.stylesheet()
    _state = traitlets.Dict().tag(sync=True)

    def __init__(self, lesson: Any, name: str) -> None:
        def follow_lesson(_change: object = None) -> None:
            value = getattr(lesson, name)
            alone = {"folded": False, "onlyIf": {}, "button": ""}
            control = lesson.parameters()[name].control(value) | alone
            self._state = {"controls": [control], "values": {name: value}}

        def release(_control: object) -> None:
            lesson.unobserve(follow_lesson, name)
            self.close()

        super().__init__()
        follow_lesson()
        lesson.observe(follow_lesson, name)
        self.on_msg(lambda _widget, request, _buffers: lesson._reply_to(request, self.send))
        housekeeping.wanted(self, release)
