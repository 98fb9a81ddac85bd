"""A box in which a student answers an exercise with a number. It needs no code, so it also works in the app."""

from html import escape
from importlib.resources import files
from typing import Any

import anywidget
import traitlets

from ..lesson.answer_sheet import AnswerSheet
from ..lesson.exercise import Exercise
from ..page import assets
from ..page.requests import error_reply
from ..widget import converting, housekeeping


class AnswerBox(anywidget.AnyWidget):
    """The widget of an answer box. The page holds what the student types, and asks for each task and each mark."""

    _esm = assets.script("answer_box.js", files(__package__))
    _css = assets.WORK_SHEET.read_text(encoding="utf-8")
    _about = traitlets.Dict().tag(sync=True)
    #: This is the latest request, from which a notebook fills the boxes again after its page is reloaded.
    _latest = traitlets.Dict().tag(sync=True)

    def __init__(self, sheet: AnswerSheet) -> None:
        super().__init__(_about=sheet.about())
        self._sheet = sheet
        self.on_msg(self._on_message)

    def __repr__(self) -> str:
        return self._about["task"]

    def _on_message(self, _widget: object, request: Any, _buffers: object) -> None:
        if not (isinstance(request, dict) and "id" in request):
            return
        # JupyterLite passes null as an object of its own, and not as None.
        student, typed = (
            text if isinstance(text := request.get(key), str) else None for key in ("student", "typed")
        )
        self._latest = {"student": student or "", "typed": typed}
        try:
            reply = self._sheet.reply(student or "", typed)
        except Exception as error:  # A teacher's formula has failed. The page still needs a reply.
            self.send({"id": request["id"], **error_reply(error)})
            raise
        self.send({"id": request["id"], **reply})


def answer_box(exercise: str | Exercise) -> AnswerBox:
    """Return a widget that shows an exercise, with boxes for a name and an answer. It marks as `check` does.

    In the app and the site, the student's browser remembers the name and the answer.

    Parameters
    ----------
    exercise
        The name of a built-in exercise, or an `Exercise` of your own. It must ask for a number.

    Examples
    --------
    >>> import stepwidgets as sw
    >>> box = sw.answer_box("decay_limit")  # as the last line of a cell, this shows the widget
    >>> str(box).endswith("Give the answer in s, to within 1%.")
    True
    """
    box = AnswerBox(AnswerSheet(exercise))
    housekeeping.wanted_with_parts(box)
    converting.offer(box, lambda shown: f"<p>{escape(str(shown))}</p>")
    return box
