"""The app: Voila, set up for the lessons."""

import errno
import ipaddress
import logging
import os
import socket
import webbrowser
from pathlib import Path
from typing import Any

from jupyter_core.paths import jupyter_path
from jupyter_server.services.kernels.websocket import KernelWebsocketHandler
from tornado.httpserver import HTTPServer
from tornado.ioloop import IOLoop
from tornado.netutil import bind_sockets
from tornado.web import RedirectHandler
from traitlets.config import Config
from voila.app import Voila
from voila.tornado.handler import TornadoVoilaHandler
from voila.tornado.kernel_websocket_handler import VoilaKernelWebsocketHandler

from . import bundles, gallery, notebooks
from .kernels import Kernels, ThisPython
from .pages import Missing, Page, Room

SHARE = Path(__file__).parent / "share"  # holds the page template
# Routes that a visitor need not have.
UNUSED = ("/voila/tree", "/voila/files", "/voila/api/contents", "/voila/query")
# Voila's own socket handler only hides code, and loops for ever on a client that speaks the older protocol.
REPLACED: dict[type, type] = {TornadoVoilaHandler: Page, VoilaKernelWebsocketHandler: KernelWebsocketHandler}


class App(Voila):
    """Voila on sockets that are already bound, with the dashboard at /."""

    sockets: list[socket.socket]

    @property
    def data_dir(self) -> str:
        """Where the themes are. Voila would take the first "voila" folder, which is our template's."""
        return next(path for path in jupyter_path("voila") if Path(path, "themes").is_dir())

    def init_settings(self) -> dict[str, Any]:
        self.bundles = bundles.build(self.static_paths, self.labextensions_path)
        scripts = [f"{self.base_url}voila/bundles/{name}" for name in self.bundles]
        self.config.VoilaConfiguration.resources = {"stepwidgets_bundles": scripts}
        return {**super().init_settings(), "compress_response": True}

    def init_handlers(self) -> list[Any]:
        handlers = [
            (pattern, REPLACED.get(handler, handler), *rest)
            for pattern, handler, *rest in super().init_handlers()
            if not pattern.startswith(UNUSED)
        ]
        # A redirect, so that the links between notebooks can be relative, as JupyterLab needs them.
        home = {"url": f"{self.base_url}voila/render/{notebooks.HOME}", "permanent": False}
        scripts = (f"{self.server_url}voila/bundles/(.*)", bundles.Bundle, {"bundles": self.bundles})
        return [(self.server_url, RedirectHandler, home), scripts, *handlers, (".*", Missing)]

    def listen(self) -> None:
        HTTPServer(self.app).add_sockets(self.sockets)
        host = socket.gethostname() if self.ip in ("0.0.0.0", "::", "") else self.ip
        url = f"http://{f'[{host}]' if ':' in host else host}:{self.port}{self.base_url}"
        print(f"stepwidgets is at {url}\nPress Ctrl+C to stop.", flush=True)
        self.ioloop = IOLoop.current()
        if self.open_browser:
            self.ioloop.run_in_executor(None, webbrowser.open, url)
        try:
            self.ioloop.start()
        except KeyboardInterrupt:
            pass
        finally:
            self.stop()


def _bind(ip: str, port: int) -> list[socket.socket]:
    try:
        sockets = bind_sockets(port, ip)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise OSError(f"Port {port} is already in use. Choose another with --port.") from None
        raise OSError(f"Cannot listen on {ip}, port {port}: {error.strerror}.") from None
    for listener in sockets:
        # Connections inherit this. Without it every small reply waits some 40 ms to be sent.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return sockets


def serve(
    *, ip: str, port: int, open_browser: bool, cull_after: int, max_students: int, preheat: int, debug: bool
) -> None:
    """Run the app until it is interrupted."""
    gallery.entries()  # a mistake in a notebook's metadata is better told here than in the page
    sockets = _bind(ip, port)
    address, port = sockets[0].getsockname()[:2]
    os.environ["JUPYTER_PATH"] = os.pathsep.join(filter(None, [str(SHARE), os.environ.get("JUPYTER_PATH")]))
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # many small kernels, not one large one

    config = Config()
    config.KernelRestarter.restart_limit = 0  # a restarted kernel would hold no lesson
    config.VoilaConfiguration.file_allowlist = []
    config.VoilaConfiguration.show_tracebacks = debug
    config.VoilaConfiguration.template = "stepwidgets"
    config.VoilaConfiguration.allow_template_override = "NO"
    config.VoilaConfiguration.kernel_spec_manager_class = ThisPython
    config.VoilaConfiguration.multi_kernel_manager_class = Kernels
    config.VoilaConfiguration.preheat_kernel = True
    config.VoilaKernelManager.kernel_pools_config = {
        "default": {"pool_size": 0},
        notebooks.HOME: {"pool_size": preheat},
    }
    config.VoilaKernelManager.fill_delay = 2.5  # s; on a laptop, let the page load before starting another
    # A little early, so that a whole room's kernels are gone when the time is up.
    config.MappingKernelManager.cull_idle_timeout = cull_after - cull_after // 5
    config.MappingKernelManager.cull_interval = max(1, cull_after // 20)
    config.MappingKernelManager.cull_busy = True

    app = App(config=config, ip=ip, port=port, open_browser=open_browser, log_level="WARN")
    app.sockets = sockets
    app.root_dir = str(notebooks.folder())
    app.config_file_paths = []  # a voila.json or voila.py that happens to lie here is not ours
    # On loopback, refuse other host names, so that no web page can reach the app through DNS.
    remote = not ipaddress.ip_address(address).is_loopback
    app.tornado_settings = {"allow_remote_access": remote, "room": Room(max_students)}
    # Tornado takes jupyter_server's milliseconds for seconds, and warns about it to no purpose.
    logging.getLogger("tornado.general").addFilter(lambda record: "websocket_ping" not in record.getMessage())
    app.initialize([])
    # Trust decides whether stored outputs are shown, and the notebooks store none.
    app.log.addFilter(lambda record: "is not trusted" not in record.getMessage())
    app.start()
