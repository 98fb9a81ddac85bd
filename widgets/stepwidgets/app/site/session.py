"""This module runs in a page's worker. It runs the notebook's code again to make its lessons, and then serves the page."""

import ast
import importlib
import importlib.util
import inspect
import json
import linecache
import os
import sys
import traceback
from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from ...lesson.answer_sheet import AnswerSheet
from ...lesson.catalogue import PACKAGE
from ...page.encode import pack
from ...page.listing import highlighted
from . import stubs
from .inventory import Inventory
from .stubs import Stub


class Session:
    """A session holds the lessons of one page.

    `load(name)` tries to fetch the library that contains the module `name`. `tell(key, message)` sends the page a message that
    is not a reply.
    """

    def __init__(self, load: Callable[[str], Awaitable[Any]], tell: Callable[[str, bytes], None]) -> None:
        self.load, self.tell = load, tell
        self.made = Inventory()
        #: This says why a lesson is missing.
        self.fault = "This lesson is made by controls that work only in a notebook."
        #: The page has this state and this code of each lesson.
        self._told: dict[str, tuple[Any, str]] = {}

    async def run(self, cells: Sequence[str]) -> None:
        """Run the notebook's code. If a statement fails, the lessons that were made before it still work."""
        os.environ["STEPWIDGETS_NO_STILLS"] = "1"
        vars(sys.modules[PACKAGE]).update(answer_box=AnswerSheet, gallery=Stub())
        names = {"__name__": "__main__", "display": Stub(), "get_ipython": Stub()}
        with stubs.in_place():
            from ...widget.lesson import Lesson  # This import needs the stubs.

            for name in ("slider", "save"):
                setattr(Lesson, name, Stub())
            for number, source in enumerate(cells):
                self.made.cell, file = number, f"<cell {number + 1}>"
                linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
                try:
                    for statement in ast.parse(source).body:
                        await self._execute(statement, file, names)
                except Exception as error:
                    traceback.print_exc()
                    lacking = _missing_module(error)
                    self.fault = _lacks(lacking) if lacking else self._failure(error)
                    return

    async def _execute(self, statement: ast.stmt, file: str, names: dict[str, Any]) -> None:
        """Run one statement, and fetch each library that it lacks.

        A statement may fail only because a display library is a stub. Its error is then logged, and the run goes on.
        """
        code = compile(ast.Module([statement], []), file, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
        uses, before = Stub.uses, set(self.made)
        try:
            if inspect.iscoroutine(running := eval(code, names)):
                await running
        except Exception as error:
            if lacking := _missing_module(error):
                if not await self._fetch(lacking):
                    raise
                for key in self.made.keys() - before:
                    del self.made[key]
                return await self._execute(statement, file, names)
            if Stub.uses == uses and not isinstance(error, NameError):
                raise
            self.fault = self._failure(error)
            print(self.fault, file=sys.stderr)
            for node in ast.walk(statement):  # Later code must not use an earlier value of these names.
                if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                    names[node.id] = Stub()

    def _failure(self, error: Exception) -> str:
        return f"Code cell {self.made.cell + 1} of the notebook raised {type(error).__name__} in the browser: {error}"

    async def _fetch(self, module: str) -> bool:
        """Fetch a missing module, and return whether it has arrived."""
        if module in sys.modules or importlib.util.find_spec(module):
            return False
        await self.load(module)
        importlib.invalidate_caches()
        return importlib.util.find_spec(module) is not None

    async def serve(self, key: str, text: str) -> bytes:
        """Answer a request, which is JSON, to the lesson or the answer box with that key."""
        request, thing = json.loads(text), self.made.get(key)
        if thing is None:
            return pack({"reply": {"error": self.fault}})
        if isinstance(thing, AnswerSheet):
            return pack({"reply": thing.reply(request["student"], request.get("typed"))})
        reply, buffers = self._reply(key, request)
        while lacking := reply.get("missing", "").partition(".")[0]:
            self.tell(key, pack({"progress": f"Loading {lacking}…"}))
            if not await self._fetch(lacking):
                reply = {"error": _lacks(lacking)}
                break
            reply, buffers = self._reply(key, request)
        for other in self._told.keys() - {key}:  # The notebook may have linked its lessons.
            if news := self._news(other):
                self.tell(other, pack(news))
        return pack({"reply": reply, **({"buffer": buffers[0]} if buffers else self._news(key))})

    def _reply(self, key: str, request: dict[str, Any]) -> tuple[dict[str, Any], list[bytes]]:
        lesson, sent = self.made[key], []
        catching_up = "catchUp" in request
        requests = [{"values": request["catchUp"]} if catching_up else request]
        if catching_up and request.get("answer") is not None:
            requests.append({"answer": request["answer"]})
        try:
            for each in requests:
                lesson._reply_to({"id": request.get("id"), **each}, lambda *reply: sent.append(reply))
        except Exception:  # The reply tells the student that the log has the details.
            traceback.print_exc()
        if catching_up:
            lesson.send = lambda message: self.tell(key, pack(message))
            self._told[key] = (None, lesson._shown_on_page.source)
        return next((reply for reply in sent if "error" in reply[0]), sent[-1])

    def _news(self, key: str) -> dict[str, Any]:
        shown, (state, source) = self.made[key]._shown_on_page, self._told[key]
        if shown.message is state:
            return {}
        self._told[key] = (shown.message, shown.source)
        code = None if shown.source == source else highlighted(shown.source)
        return {"state": {**shown.message, "buffer": None}, "buffer": shown.message["buffer"], "code": code}


def _missing_module(error: BaseException | None) -> str:
    while error and not isinstance(error, ModuleNotFoundError):
        error = error.__cause__ or error.__context__
    return (error.name or "").partition(".")[0] if isinstance(error, ModuleNotFoundError) else ""


def _lacks(module: str) -> str:
    return f"This needs the library {module}, which this site could not load."
