"""This extension of the Jupyter server makes Voila on Binder show a course as `stepwidgets serve` does.

Without it, a page would run the teacher's solutions, and would lack the links to the other lessons.
"""

from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jupyter_client.kernelspec import KernelSpec, KernelSpecManager
from jupyter_server.base.handlers import JupyterHandler
from tornado.web import HTTPError, authenticated

from ...patches.kernel_client import MANAGER
from .. import memory
from ..contents import Contents
from ..course import BrokenNotebook, Course
from ..gallery import Gallery
from ..kernels import CoursePython
from ..navigation import INDEX
from ..pages import PAGE

KERNEL = "stepwidgets-page"  # Pages run in this kernel. JupyterLab does not list it.
INDEX_ROUTE = "stepwidgets/lessons/"


class WithPageKernel(KernelSpecManager):
    """Offer the installed kernels, and the kernel that imports a course's modules without their solutions."""

    def get_kernel_spec(self, kernel_name: str) -> KernelSpec:
        if kernel_name == KERNEL:
            return CoursePython().get_kernel_spec(kernel_name)
        return super().get_kernel_spec(kernel_name)


def _course(handler: Any, folder: str) -> Course:
    root = Path(handler.contents_manager.root_dir).resolve()
    if not (root / folder).resolve().is_relative_to(root):
        raise HTTPError(404)
    return Course((root / folder).resolve())


def _as_page(handler: Any, notebook: Any, cwd: str) -> Any:
    """Return the page that Voila shows in place of the notebook, which is in the server's folder `cwd`."""
    course = _course(handler, cwd)
    file = course.find(handler.path_args[0].rpartition("/")[2])
    if file is None:
        return notebook
    try:
        course.read(file)
    except BrokenNotebook as error:
        raise HTTPError(500, "%s", str(error)) from None
    contents = Contents(root_dir=str(course.folder))
    contents.course = course
    page = contents.get(file)["content"]
    page.metadata.kernelspec.name = KERNEL
    for cell in page.cells:
        if cell.cell_type == "markdown":
            cell.source = cell.source.replace(
                f"]({INDEX})", f"]({handler.base_url}{INDEX_ROUTE}{quote(cwd)})"
            )
    return page


class Index(JupyterHandler):
    """List the lessons of a course that has no dashboard."""

    @authenticated
    def get(self, folder: str) -> None:
        course, start = _course(self, folder), f"{self.base_url}voila/render/"
        cards = Gallery(course, lambda entry: start + quote(Path(folder, entry.file).as_posix())).cards()
        cards += memory.for_app(course, "")
        heading = escape(Path(folder).name) or "The lessons"
        place = "max-width: 60em; margin: auto"
        self.finish(PAGE.format(heading=heading, body=cards, place=place, scheme="light dark"))


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _link_jupyter_server_extension(server: Any) -> None:
    """Change the settings. The server calls this function before it loads Voila."""
    server.kernel_spec_manager_class = WithPageKernel
    server.config.MappingKernelManager.kernel_manager_class = MANAGER
    server.config.VoilaConfiguration.prelaunch_hook = _as_page
    # On a busy machine, a kernel may start late, and a cell's output may arrive long after the cell has ended.
    server.config.VoilaExecutor.startup_timeout = server.config.VoilaExecutor.iopub_timeout = 600


def _load_jupyter_server_extension(server: Any) -> None:
    server.web_app.add_handlers(".*$", [(f"{server.base_url}{INDEX_ROUTE}(.*)", Index)])
