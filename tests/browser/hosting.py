"""A static host on loopback, which can delay Python, refuse to serve it, or stop."""

import contextlib
import functools
import re
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

PREFIX = "/some/path"  # A site must work under any path.
LATER = re.compile(r"\.zip$|/runs-|/film-")  # The first picture does not wait for these files.


class Handler(SimpleHTTPRequestHandler):
    def translate_path(self, path):
        return super().translate_path(path.removeprefix(PREFIX) if path.startswith(PREFIX) else "/missing")

    def do_GET(self):
        if self.server.held and self.server.held.search(self.path):
            self.server.python.wait()
        if "/pyodide/" in self.path:
            self.server.python.wait()
            if self.server.refuses_python:
                return self.send_error(404)
        with contextlib.suppress(ConnectionError):
            super().do_GET()

    def send_header(self, keyword, value):
        if keyword == "Content-Length":
            self.server.sent.append((self.path, int(value)))
        super().send_header(keyword, value)

    def end_headers(self):
        for name, value in self.server.added_headers.items():
            super().send_header(name, value)
        super().end_headers()

    def log_message(self, *_words):
        pass


class Host(ThreadingHTTPServer):
    """A server for one folder. Each Host is a new origin, so a browser has cached nothing from it."""

    request_queue_size = 128

    def __init__(self, folder, holding_python=False):
        super().__init__(("127.0.0.1", 0), functools.partial(Handler, directory=folder))
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.url = self.origin + PREFIX
        self.sent = []  # This collects the path and the uncompressed size of each response.
        self.refuses_python = False
        self.added_headers = {}
        self.held = None  # The paths that match this pattern wait as long as Pyodide does.
        self.python = threading.Event()  # Requests for Pyodide wait for this event.
        if not holding_python:
            self.python.set()
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def bytes_for_first_picture(self):
        """Return how much was sent, without Python's archives, the sliders' runs and films, which are fetched later."""
        return sum(size for path, size in self.sent if not LATER.search(path))

    def stop(self):
        self.python.set()
        self.shutdown()
        self.server_close()

    def __exit__(self, *_error):
        self.stop()
