"""Run the app, which is Voila with the settings that the lessons need."""

import errno
import ipaddress
import os
import socket
import sys
import webbrowser
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tornado.httpserver import HTTPServer
from tornado.ioloop import IOLoop
from tornado.netutil import bind_sockets
from traitlets.config import Config
from voila.shutdown_kernel_handler import VoilaShutdownKernelHandler
from voila.tornado.handler import TornadoVoilaHandler

from ..page import sharing
from ..patches.kernel_client import MANAGER
from ..patches.voila_app import PatchedVoila
from . import gallery, machine
from .contents import Contents
from .course import HOME, Course
from .kernels import CourseKernels, CoursePython
from .pages import Leaving, Missing, Page, Room, Start
from .vote import handlers as vote

# These routes of Voila are removed, because visitors do not need them.
UNUSED = ("/voila/tree", "/voila/files", "/voila/api/contents", "/voila/query")
OURS = {TornadoVoilaHandler: Page, VoilaShutdownKernelHandler: Leaving}


class App(PatchedVoila):
    """Run Voila for one course, on sockets that are already bound."""

    course: Course
    sockets: list[socket.socket]

    def init_settings(self) -> dict[str, Any]:
        settings = super().init_settings()
        self.contents_manager = Contents(parent=self)
        self.contents_manager.course = self.course
        self.kernel_manager.pool_version = self.course.fingerprint()
        return {**settings, "contents_manager": self.contents_manager, "course": self.course}

    def init_handlers(self) -> list[Any]:
        handlers = [
            (pattern, OURS.get(handler, handler), *rest)
            for pattern, handler, *rest in super().init_handlers()
            if not pattern.startswith(UNUSED)
        ]
        voting = vote.routes(self.server_url, f"http://{_hosts(self.ip)[0]}:{self.port}{self.base_url}")
        return [(self.server_url, Start), *voting, *handlers, (".*", Missing)]

    def listen(self) -> None:
        HTTPServer(self.app).add_sockets(self.sockets)
        url, *others = (f"http://{host}:{self.port}{self.base_url}" for host in _hosts(self.ip))
        print(f"stepwidgets is at {url}")
        for other in others:
            print(f"On another network, it is at {other}")
        print("Press Ctrl+C to stop.", flush=True)
        self.ioloop = IOLoop.current()
        if self.open_browser:
            self.ioloop.run_in_executor(None, webbrowser.open, url)
        try:
            self.ioloop.start()
        except KeyboardInterrupt:
            pass
        finally:
            self.stop()


def _hosts(ip: str) -> list[str]:
    """Return the hosts to put in the app's address, with the most likely first."""
    if ip in ("0.0.0.0", ""):
        return machine.addresses() or ["127.0.0.1"]
    return [socket.gethostname() if ip == "::" else f"[{ip}]" if ":" in ip else ip]


def _bind(ip: str, port: int) -> list[socket.socket]:
    try:
        sockets = bind_sockets(port, ip)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise OSError(f"Port {port} is already in use. Choose another with --port.") from None
        raise OSError(
            f"The app cannot listen on {ip}, port {port}. {error.strerror}. Check --ip and --port."
        ) from None
    for listener in sockets:
        # Connections inherit this option. Without it, every small reply waits about 40 ms before it is sent.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return sockets


def serve(
    *,
    ip: str,
    port: int,
    open_browser: bool,
    cull_after: int,
    max_students: int,
    preheat: int,
    debug: bool,
    folder: Path | None,
    allow_embed: Sequence[str],
) -> None:
    """Run the app on the course in `folder`, or on the built-in course, until it is interrupted."""
    course = gallery.checked_course(folder)
    for entry in course.entries():
        if entry.fault:
            print(f"stepwidgets: {entry.fault}", file=sys.stderr)
    machine.prepare()
    sockets = _bind(ip, port)
    address, port = sockets[0].getsockname()[:2]
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Many small kernels share the processor.
    os.environ |= {sharing.ROOM: _hosts(ip)[0], sharing.FRAMERS: " ".join(allow_embed)}

    config = Config()
    config.KernelRestarter.restart_limit = 0  # A restarted kernel would no longer hold the lesson.
    config.MappingKernelManager.kernel_manager_class = MANAGER
    # When a whole room arrives at once, the last kernel may need minutes to start on a small machine.
    config.VoilaExecutor.startup_timeout = config.MappingKernelManager.kernel_info_timeout = 600
    # By default, a cell's output that arrives 4 s after the cell has ended is dropped, and the page lacks its lesson.
    config.VoilaExecutor.iopub_timeout = 600
    config.VoilaConfiguration.file_allowlist = []
    config.VoilaConfiguration.show_tracebacks = debug
    config.VoilaConfiguration.template = "stepwidgets"
    config.VoilaConfiguration.allow_template_override = "NO"
    config.VoilaConfiguration.kernel_spec_manager_class = CoursePython
    config.VoilaConfiguration.multi_kernel_manager_class = CourseKernels
    config.VoilaConfiguration.preheat_kernel = True
    config.VoilaKernelManager.kernel_pools_config = {
        "default": {"pool_size": 0},
        HOME: {"pool_size": preheat},
    }
    # Let the page load for this many seconds before the next kernel starts.
    config.VoilaKernelManager.fill_delay = 2.5
    # Culling starts a little early, so that the kernels of a whole class are gone when the time is up.
    config.MappingKernelManager.cull_idle_timeout = cull_after - cull_after // 5
    config.MappingKernelManager.cull_interval = max(1, cull_after // 20)
    config.MappingKernelManager.cull_busy = True

    app = App(config=config, ip=ip, port=port, open_browser=open_browser, log_level="WARN")
    app.sockets, app.course, app.root_dir = sockets, course, str(course.folder)
    app.config_file_paths = []  # Ignore any voila.json or voila.py that is in the folder.
    # On loopback, refuse other host names, so that no web page can reach the app through DNS.
    remote = not ipaddress.ip_address(address).is_loopback
    # Without this policy, Jupyter lets only the app show itself in a frame.
    policy = {"Content-Security-Policy": " ".join(["frame-ancestors 'self'", *allow_embed])}
    headers = policy if allow_embed else {}
    app.tornado_settings = {"allow_remote_access": remote, "room": Room(max_students), "headers": headers}
    app.initialize([])
    app.start()
