"""The web addresses of the class vote. None of them starts a kernel or takes a student's seat."""

import json
import re
import secrets
from functools import cache
from importlib.resources import files
from typing import Any

import segno
from jupyter_server.base.handlers import JupyterHandler
from tornado.web import stream_request_body

from ...page import assets
from ...panels.style import PALETTE
from . import address, limits
from .limits import Forbidden, Refused, TooLarge, TooLate, TooMany, Unknown
from .poll import Phase
from .rooms import Rooms
from .sheet import csv_of

STATIC = files(__package__) / "static"
COOKIE = "stepwidgets-phone"  # This holds a random name, which says nothing about the phone or its owner.
STATUS: dict[type, int] = {Forbidden: 403, Unknown: 404, TooLate: 409, TooLarge: 413, TooMany: 429}
NO_COOKIE = "Voting needs a cookie, so that each phone has one vote. Allow cookies, and reload this page."


def routes(prefix: str, own_address: str) -> list[Any]:
    """Return the routes of the vote, for a server whose own address is `own_address`."""
    shared = {"rooms": Rooms(), "own_address": own_address}
    return [
        (f"{prefix}vote/lecturer", Lecturer, shared),
        (rf"{prefix}vote/(\d+)/ballot", Ballot, shared),
        (rf"{prefix}vote/(\d+)/", Slash, shared),
        (rf"{prefix}vote(?:/(\d*))?", PhonePage, shared),
    ]


@stream_request_body
class VoteHandler(JupyterHandler):
    """Read a small JSON request, and answer each ValueError with its message."""

    most_bytes = limits.PHONE_BYTES

    def initialize(self, rooms: Rooms, own_address: str) -> None:
        self.rooms, self.own_address, self.body = rooms, own_address, b""

    def prepare(self) -> None:  # type: ignore[override]
        """Check the request before its body is read. Unlike Jupyter's method, this gives the visitor no identity."""
        self.current_user = None
        self.set_header("Cache-Control", "no-store")
        if not self.check_host():
            raise Forbidden("The app does not answer to this host name.")
        if int(self.request.headers.get("Content-Length", 0)) > self.most_bytes:
            raise TooLarge(f"The request is too long. The limit is {self.most_bytes:,} bytes.")
        self.request.connection.set_max_body_size(self.most_bytes)  # type: ignore[union-attr]

    def check_xsrf_cookie(self) -> None:
        """Skip this check. `read` accepts only JSON, which a browser does not let another site's page send."""

    def data_received(self, chunk: bytes) -> None:
        self.body += chunk

    def read(self) -> dict[str, Any]:
        try:
            data = json.loads(self.body)
        except (ValueError, RecursionError):
            data = None
        kind = self.request.headers.get("Content-Type", "")
        if not (isinstance(data, dict) and kind.startswith("application/json")):
            raise Refused("The request must be a JSON object.")
        return data

    def log_exception(self, kind: Any, error: Any, traceback: Any) -> None:
        if not isinstance(error, ValueError):
            super().log_exception(kind, error, traceback)

    def write_error(self, status_code: int, **kwargs: Any) -> None:
        error = kwargs.get("exc_info", [None, None])[1]
        if isinstance(error, ValueError):
            self.set_status(STATUS.get(type(error), 400))
        self.finish(
            {"error": str(error) if isinstance(error, ValueError) else "The server refused the request."}
        )

    @property
    def phone(self) -> str:
        name = self.get_cookie(COOKIE) or ""
        return name if re.fullmatch("[0-9a-f]{32}", name) else ""


class PhonePage(VoteHandler):
    """Serve the page for phones. It is the same for every room, and holds no question."""

    def get(self, _code: str | None) -> None:
        # Without a path, the cookie belongs to the folder of this page, even behind a proxy.
        name = self.phone or secrets.token_hex(16)
        self.set_cookie(COOKIE, name, path="", max_age=limits.KEPT_FOR, httponly=True, samesite="Lax")
        self.finish(_phone_page())


class Slash(VoteHandler):
    def get(self, code: str) -> None:
        self.redirect(f"../{code}")


class Ballot(VoteHandler):
    """Tell a phone what it may see, and take its vote."""

    def get(self, code: str) -> None:
        self.finish(self.rooms.join(code).for_phone(self.phone))

    def post(self, code: str) -> None:
        if not self.phone:
            raise Refused(NO_COOKIE)
        self.rooms.vote(code, self.phone, self.request.remote_ip or "", self.read())
        self.get(code)


class Lecturer(VoteHandler):
    """Obey the page that has a room's key. The key is in the body, so that it appears in no log."""

    most_bytes = limits.LECTURER_BYTES

    def post(self) -> None:
        request = self.read()
        self.finish(self._open(request) if request.get("action") == "open" else self._obey(request))

    def _open(self, request: dict[str, Any]) -> dict[str, Any]:
        app, reachable = address.for_phones(str(request.get("app", ""))[:500], self.own_address)
        room = self.rooms.open(request.get("key"), self.request.remote_ip or "")
        url = f"{app}vote/{room.code}"
        picture = segno.make_qr(url, error="L").svg_data_uri(light="#fff", omitsize=True)
        return {"key": room.key, "address": url, "qr": picture, "reachable": reachable}

    def _obey(self, request: dict[str, Any]) -> dict[str, Any]:
        room, action = self.rooms.with_key(request.get("key")), request.get("action")
        if action == "download":
            return {"csv": csv_of(room)}
        poll = room.ask(request.get("question")) if action == "ask" else room.poll(request.get("number"))
        if action == "again":
            poll.vote_again()
        elif action in ("reveal", "cancel"):
            poll.end(Phase.REVEALED if action == "reveal" else Phase.CANCELLED)
        elif action not in ("ask", "look"):
            raise Refused("The vote has no such action.")
        return poll.for_lecturer()


@cache
def _phone_page() -> str:
    colours = "".join(f"--{name}:{pair[0]};" for name, pair in PALETTE.items())
    dark = "".join(f"--{name}:{pair[1]};" for name, pair in PALETTE.items())
    style = f":root{{{colours}}}@media (prefers-color-scheme:dark){{:root{{{dark}}}}}"
    style += (STATIC / "phone.css").read_text(encoding="utf-8")
    page = (STATIC / "phone.html").read_text(encoding="utf-8")
    return page.format(style=style, script=assets.script("phone.js", STATIC))
