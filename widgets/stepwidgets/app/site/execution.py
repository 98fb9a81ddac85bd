"""Run a notebook of a course in order to build its page, as the app would run it."""

import os
import pickle
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from IPython.core.inputtransformer2 import TransformerManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat.v4 import new_code_cell, new_notebook

from ...page.recording import FILM_SECONDS
from ...patches.kernel_client import Client
from ...patches.kernels import use_socket_files
from .. import contents
from ..course import Course
from ..kernels import CoursePython
from ..solutions import is_exercise
from .report import WIDGET, Report

MOST_SECONDS = 600  # This limits the time for one cell, and for recording a page's lessons.
SLIDER_SECONDS = 15  # A lesson whose sliders need more processor time than this gets fewer recorded stops.
OBSERVER = "__import__('sys').stepwidgets_observer"  # It is stored in `sys`, where %reset cannot remove it.
KERNEL_SETTINGS = {"STEPWIDGETS_NO_STILLS": "1", "OPENBLAS_NUM_THREADS": "1"}
FAILURES = (CellExecutionError, CellTimeoutError, DeadKernelError)
#: This advice follows an error that a missing solution could cause.
NO_SOLUTIONS = (
    '\n  A page runs without the solutions. If this cell needs a solution, give the cell the tag "exercise".'
)


def run(course: Course, file: str) -> Report:
    """Run a notebook's shown cells, and return a report with its recorded lessons, or with the error in `fault`."""
    advice = NO_SOLUTIONS if any(map(is_exercise, course.read(file)["cells"])) else ""
    with _kernel(course, file, course.folder) as (client, scratch):
        cells = client.nb.cells[:-1]
        shown = [cell for cell in cells if not is_exercise(cell)]

        def command(source: str) -> None:
            client.execute_cell(new_code_cell(source), len(cells), store_history=False)

        def announce(number: int) -> None:
            command(f"{OBSERVER}.made.cell = {number}")

        module = f"__import__('importlib').import_module('{__package__}.observer')"
        command(f"{OBSERVER} = {module}.Observer({SLIDER_SECONDS}, {FILM_SECONDS})")
        try:
            if fault := _run_cells(client, file, advice, announce):
                return Report(fault=fault)
            path = str(scratch / "report")
            command(f"{OBSERVER}.write_report({_widgets_in(shown)!r}, {path!r})")
        except FAILURES as error:
            return Report(fault=f"The lessons of {file} could not be recorded. {_cause(error)}")
        report: Report = pickle.loads(Path(path).read_bytes())
    report.cells, report.fault = shown, report.fault and f"{file} cannot be published. {report.fault}"
    report.code = [
        TransformerManager().transform_cell(cell.source) for cell in cells if cell.cell_type == "code"
    ]
    return report


def rehearse(course: Course, file: str, folder: Path) -> str:
    """Run the page's code in another folder, and return what went wrong, or "" if nothing did."""
    with _kernel(course, file, folder) as (client, _):
        return _run_cells(client, file, "", lambda number: None)


@contextmanager
def _kernel(course: Course, file: str, folder: Path) -> Iterator[tuple[NotebookClient, Path]]:
    """Yield a client for the notebook's page, whose kernel works in `folder`, and a temporary folder."""
    page = contents.page(course, file)
    cells = [cell for cell in page.cells if "skip-execution" not in cell.metadata.get("tags", ())]
    notebook = new_notebook(cells=[*cells, new_code_cell()])  # The last cell is for the observer's commands.
    with tempfile.TemporaryDirectory() as scratch:
        manager = AsyncKernelManager(
            kernel_spec_manager=CoursePython(),
            client_factory=Client,
            connection_file=os.path.join(scratch, "kernel.json"),
        )
        use_socket_files(manager, os.path.join(scratch, "socket"))
        client = NotebookClient(notebook, manager, timeout=MOST_SECONDS, startup_timeout=MOST_SECONDS)
        # Otherwise late output is dropped.
        client.iopub_timeout, client.raise_on_iopub_timeout = MOST_SECONDS, True
        with client.setup_kernel(cwd=str(folder), env={**os.environ, **KERNEL_SETTINGS}, cleanup_kc=True):
            yield client, Path(scratch)


def _run_cells(client: NotebookClient, file: str, advice: str, announce: Callable[[int], None]) -> str:
    """Run the code cells, and `announce` the index of each before it runs. Return the first fault, or ""."""
    places = [place for place, cell in enumerate(client.nb.cells[:-1]) if cell.cell_type == "code"]
    for number, place in enumerate(places):
        announce(number)
        try:
            client.execute_cell(client.nb.cells[place], place)
        except FAILURES as error:
            lacks_something = getattr(error, "ename", "") in ("NameError", "NotImplementedError")
            return (
                f"Code cell {number + 1} of {file} failed. {_cause(error)}{advice if lacks_something else ''}"
            )
    return ""


def _cause(error: Exception) -> str:
    if isinstance(error, CellExecutionError):
        return f"The code raised {error.ename}" + (f": {error.evalue}" if error.evalue else ".")
    if isinstance(error, CellTimeoutError):
        return f"The code ran for more than {MOST_SECONDS} s."
    return "The code stopped its kernel."


def _widgets_in(cells: list[Any]) -> list[str]:
    bundles = (output.get("data", {}) for cell in cells for output in cell.get("outputs", ()))
    return [bundle[WIDGET]["model_id"] for bundle in bundles if WIDGET in bundle]
