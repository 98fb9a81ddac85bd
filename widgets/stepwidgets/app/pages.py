"""Serving a lesson's page, and turning visitors away when the room is full."""

import re
from http.client import responses
from typing import Any

from tornado.web import HTTPError, RequestHandler
from voila.tornado.handler import TornadoVoilaHandler

from . import notebooks

KERNEL_ID = re.compile(r'"kernelId": "([\w-]+)"')
RETRY = 10  # seconds
NOTICE = """<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta name="color-scheme" content="light dark"><link rel="icon" href="data:,"><title>{heading}</title>
<main style="max-width: 32em; margin: 20vh auto; padding: 1em; font: 18px/1.5 system-ui, sans-serif">
<h1>{heading}</h1><p>{text}</p></main></html>"""
FULL = (
    "As many students are here as this machine can hold. This page will try again by itself in a few seconds. "
    f"Meanwhile, perhaps you can share a neighbour's screen.<script>setTimeout(() => location.reload(), {RETRY}000)</script>"
)


class Room:
    """Counts the open pages: those with a kernel, and those about to get one."""

    def __init__(self, seats: int) -> None:
        self.seats = seats
        self.taken: set[Any] = set()  # kernel ids, and the requests that have none yet

    def admit(self, request: object, kernels: Any) -> bool:
        self.taken = {seat for seat in self.taken if not isinstance(seat, str) or seat in kernels}
        if len(self.taken) < self.seats:
            self.taken.add(request)
        return request in self.taken


class Missing(RequestHandler):
    """Answers any address that is not the app's."""

    def prepare(self) -> None:
        raise HTTPError(404)

    def write_error(self, status_code: int, **kwargs: Any) -> None:
        _write_error(self, status_code)


def _write_error(handler: RequestHandler, status: int) -> None:
    if status == 503:
        handler.set_header("Retry-After", RETRY)
        handler.finish(NOTICE.format(heading="The room is full", text=FULL))
    else:
        handler.finish(
            NOTICE.format(heading=responses.get(status, "Error"), text='<a href="/">Go to the lessons</a>')
        )


class Page(TornadoVoilaHandler):
    """One of the lessons, and nothing else."""

    async def get(self, path: str | None = None) -> None:
        room: Room = self.settings["room"]
        if path not in {notebook.name for notebook in notebooks.paths()}:
            raise HTTPError(404)
        if self.get_argument("theme", "light") not in ("light", "dark"):
            raise HTTPError(400)
        self.request.arguments.pop("template", None)
        if not room.admit(self, self.kernel_manager):
            raise HTTPError(503)
        try:
            async for html in self.get_generator(path):
                if match := KERNEL_ID.search(html):
                    room.taken ^= {self, match[1]}
                self.write(html)
                self.flush()
        finally:
            room.taken.discard(self)

    def write_error(self, status_code: int, **kwargs: Any) -> None:
        _write_error(self, status_code)
