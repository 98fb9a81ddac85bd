"""Serve the pages of a course, and ask visitors to wait when the room is full."""

import asyncio
import re
import secrets
import sys
import time
from html import escape
from http.client import responses
from typing import Any
from urllib.parse import quote, urlencode

from jupyter_server.base.handlers import JupyterHandler
from tornado.web import HTTPError, RequestHandler
from voila.shutdown_kernel_handler import VoilaShutdownKernelHandler
from voila.tornado.handler import TornadoVoilaHandler

from ..patches.kernels import started
from . import memory
from .course import HOME, BrokenNotebook, Course, Entry
from .gallery import Gallery

KERNEL_ID = re.compile(r'"kernelId": "([\w-]+)"')
THEMES = ("light", "dark")
RETRY = 10  # A waiting page tries again after this many seconds.
HANDOVER = 5  # A browser that leaves a page has this many seconds to take the same seat with its next page.
VISITOR = "stepwidgets-seat"  # This cookie holds a random name, by which a browser keeps its seat.
FAILED_CELL = re.compile(r'data-failed-cell="(\d+)"')  # The page template writes this attribute.
PAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta name="color-scheme" content="{scheme}"><link rel="icon" href="data:,"><title>{heading}</title>
<main style="{place}; padding: 1em; font: 17px/1.5 system-ui, sans-serif; overflow-wrap: anywhere">
<h1>{heading}</h1>{body}</main></html>"""
TO_THE_LESSONS = '<a href="/">Go to the lessons</a>'
FULL = (
    "This computer cannot serve any more students at the moment. This page will try again in a few seconds. "
    f"While you wait, you could share a neighbour's screen.<script>setTimeout(() => location.reload(), {RETRY}000)</script>"
)
NO_KERNEL = (
    "<script>document.body.innerHTML = \"<p role=alert>The lesson's Python process stopped before the page was ready. "
    'Reload the page to try again.</p>"</script>'
)


class Room:
    """Count the open pages, including those that are about to get a kernel.

    A visitor who reloads a page, or goes to another lesson, keeps the seat even if others are waiting.
    """

    def __init__(self, seats: int) -> None:
        self.seats = seats
        # This gives each seat's visitor. A seat is a kernel's id, or a request that has no kernel yet.
        self.taken: dict[Any, str] = {}
        self.kept: list[tuple[str, float]] = []  # These visitors have just left a page, at these times.

    def leave(self, kernel: str, visitor: str | None) -> None:
        if self.taken.pop(kernel, None) and visitor:
            self.kept.append((visitor, time.monotonic()))

    async def admit(self, request: object, visitor: str, kernels: Any) -> bool:
        # A browser may ask for its next page before it says that it has left the last one.
        end = time.monotonic() + HANDOVER
        while not self._seat(request, visitor, kernels):
            if visitor not in self.taken.values() or time.monotonic() > end:
                return False
            await asyncio.sleep(0.05)
        return True

    def _seat(self, request: object, visitor: str, kernels: Any) -> bool:
        self.taken = {
            seat: name for seat, name in self.taken.items() if not isinstance(seat, str) or seat in kernels
        }
        self.kept = [(name, left) for name, left in self.kept if time.monotonic() < left + HANDOVER]
        if own := next((seat for seat in self.kept if seat[0] == visitor), None):
            self.kept.remove(own)
        if len(self.taken) + len(self.kept) < self.seats:
            self.taken[request] = visitor
        return request in self.taken


def _notice(heading: str, *paragraphs: str) -> str:
    body = "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)
    return PAGE.format(
        heading=heading, body=body, place="max-width: 32em; margin: 20vh auto", scheme="light dark"
    )


class PlainErrors(RequestHandler):
    """Show each error as a short notice."""

    def write_error(self, status_code: int, **kwargs: Any) -> None:
        if status_code == 503:
            self.set_header("Retry-After", RETRY)
            self.finish(_notice("The room is full", FULL))
        else:
            self.finish(_notice(responses.get(status_code, "Error"), TO_THE_LESSONS))


class Missing(PlainErrors):
    """Answer with 404 for any address that does not belong to the app."""

    def prepare(self) -> None:
        raise HTTPError(404)


class Start(PlainErrors, JupyterHandler):
    """Serve the course's dashboard, or a plain index if the course has no readable dashboard."""

    def get(self) -> None:
        course: Course = self.settings["course"]
        theme = self.get_query_argument("theme", "")
        kept = {"theme": theme if theme in THEMES else "", "embed": self.get_query_argument("embed", "")}
        query = urlencode({name: value for name, value in kept.items() if value})

        def address(entry: Entry) -> str:
            return f"{self.base_url}voila/render/{quote(entry.file)}?{query}".removesuffix("?")

        home = next((entry for entry in course.entries() if entry.file == HOME and not entry.fault), None)
        if home:  # After a redirect, the links between notebooks can be relative, as JupyterLab needs.
            self.redirect(address(home))
            return
        self.set_header("Cache-Control", "no-cache")
        body = (
            Gallery(course, address).cards() if course.paths() else "<p>This folder has no notebooks now.</p>"
        )
        body += memory.for_app(course, "")
        heading, scheme = escape(course.folder.name), kept["theme"] or "light dark"
        self.finish(
            PAGE.format(heading=heading, body=body, place="max-width: 60em; margin: auto", scheme=scheme)
        )


class Leaving(VoilaShutdownKernelHandler):
    """Stop the kernel of a page that the visitor has left."""

    def check_xsrf_cookie(self) -> None:
        """Skip the XSRF check, because a page in another site's frame has no cookies.

        The request needs the kernel's id, which only the kernel's own page knows.
        """

    async def post(self, kernel_id: str) -> None:
        self.settings["room"].leave(kernel_id, self.get_cookie(VISITOR))
        await super().post(kernel_id)


class Page(PlainErrors, TornadoVoilaHandler):
    """Serve the notebooks of the course, and no other files."""

    abandoned = False

    def on_connection_close(self) -> None:
        self.abandoned = True

    async def get(self, path: str | None = None) -> None:
        course: Course = self.settings["course"]
        file = course.find(path or "")
        if file is None:
            raise HTTPError(404)
        if self.get_argument("theme", "light") not in THEMES:
            raise HTTPError(400)
        # The page's script reads these arguments, so that one preheated page works for every visitor.
        for name in ("template", "theme", "embed"):
            self.request.arguments.pop(name, None)
        try:
            course.read(file)
        except BrokenNotebook as error:
            self.set_status(500)
            self.finish(_notice("This lesson cannot be shown", escape(str(error)), TO_THE_LESSONS))
            return
        await self._render(file)

    async def _render(self, file: str) -> None:
        room: Room = self.settings["room"]
        visitor = self.get_cookie(VISITOR) or secrets.token_hex(16)
        if not await room.admit(self, visitor, self.kernel_manager):
            raise HTTPError(503)
        if not self.get_cookie(VISITOR):  # The path keeps this name out of a phone's votes.
            self.set_cookie(VISITOR, visitor, path=f"{self.base_url}voila/", httponly=True, samesite="Lax")
        kernel = None
        started.set(None)
        try:
            if file == HOME:
                await self.kernel_manager.renew_pool(HOME, self.settings["course"].fingerprint())
            async for html in self.get_generator(file):
                if match := KERNEL_ID.search(html):
                    kernel = match[1]
                    room.taken[kernel] = room.taken.pop(self, visitor)
                if failed := FAILED_CELL.search(html):
                    print(
                        f"stepwidgets: {file} raised an error in its code cell {failed[1]}.", file=sys.stderr
                    )
                self.write(html)
                self.flush()
                # If a kernel dies while it starts, Voila keeps sending heartbeats and never ends the page.
                if not kernel and started.get() and started.get() not in self.kernel_manager:
                    self.write(NO_KERNEL)
                    break
        except RuntimeError:  # A kernel died while it was being preheated.
            self.log.exception("The kernel of %s did not start.", file)
            self.write(NO_KERNEL)
        finally:
            room.taken.pop(self, None)
            if self.abandoned and kernel in self.kernel_manager:
                await self.kernel_manager.shutdown_kernel(kernel)
