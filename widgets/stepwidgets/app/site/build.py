"""Build the site, and put it in its folder."""

import importlib.util
import io
import os
import re
import sys
import tempfile
import zipfile
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from importlib.metadata import requires
from pathlib import Path
from typing import TypeVar

from .. import gallery, notebooks
from ..course import Course, Entry
from . import execution, files, lite, record, wheels
from .report import Report
from .store import Store

EXTRA = ("jupyterlite_pyodide_kernel", "latex2mathml")  # Only the "site" extra installs these modules.
NOT_LOCAL = re.compile(r"[\w+.-]+:|[#?/]|lite/|\Z")  # Such an address does not name a file of the course.
MOST_KERNELS = 4
T = TypeVar("T")


def build(target: Path, pyodide: Path | None = None, course: Path | None = None) -> None:
    """Build in `target`, which must be new, empty, or an earlier build. If this fails, `target` is unchanged.

    `course` is a folder of notebooks. The default is the built-in course.
    """
    record.check(target)
    _check_tools(pyodide)
    chosen = gallery.checked_course(course)
    if chosen.folder.is_relative_to(target.resolve()):
        raise ValueError(
            f"The course is inside {target}, where a build would overwrite it. Choose another OUT."
        )
    _stop_for(entry.fault for entry in chosen.entries())
    listed = {path for entry in chosen.entries() for path in files.listed(chosen, entry.file)}

    print("The site is being built. This takes a minute or two.", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        published = _write(Path(scratch, "site"), chosen, listed, pyodide)
        record.install(Path(scratch, "site"), target)
    if published:
        print("These files were published with the notebooks:", ", ".join(map(Path.as_posix, published)))


def _stop_for(faults: Iterable[str]) -> None:
    if found := sorted(filter(None, faults)):
        raise ValueError("\n".join(["The site was not built, and its folder is unchanged.", *found]))


def _check_tools(pyodide: Path | None) -> None:
    if not all(map(importlib.util.find_spec, EXTRA)):
        # The advice names the libraries themselves, so it works however stepwidgets was installed.
        needs = [need.partition(";") for need in requires("stepwidgets") or ()]
        wanted = " ".join(f'"{need.strip()}"' for need, _, marker in needs if "site" in marker)
        raise OSError(
            f'The site needs the "site" extra. In a clone, run: pip install ".[site]"\nAnywhere else, run: pip install {wanted}'
        )
    if pyodide and not (pyodide.is_file() or (pyodide / "pyodide.mjs").is_file()):
        raise FileNotFoundError(
            f"--pyodide must be Pyodide's archive, or a folder with pyodide.mjs, and {pyodide} is neither."
        )
    if pyodide and pyodide.is_dir():
        lite.check_pyodide(pyodide, ())  # An archive can be checked only after it is unpacked.


def _write(site: Path, course: Course, listed: set[Path], pyodide: Path | None) -> list[Path]:
    """Write the whole site in a new folder, and return the course's other files that it holds."""
    from . import pages  # This module needs the "site" extra.

    reports = _run_all(course)
    entries = [replace(entry, needs=reports[entry.file].needs) for entry in course.entries()]
    bodies = {file: pages.body_of(file, report) for file, report in reports.items()}
    needed, linked = set(listed), set()
    for file, report in reports.items():
        needed |= _allowed(course, file, report.used)
        targets = {address: files.linked(course, address) for address in pages.addresses_in(bodies[file])}
        linked |= _allowed(course, file, filter(None, targets.values()))
        for address in sorted(targets):
            if not targets[address] and not NOT_LOCAL.match(address):
                _note(file, f"The link to {address} leads to no file in the course.")
    published = files.contents(course, needed | linked)
    for_code = {path: content for path, content in published.items() if path in needed}
    folders = {path for report in reports.values() for path in report.folders if path.name}
    archive = wheels.of_files(for_code, (path for path in folders if not files.obstacle(course, path)))
    _rehearse(course, reports, archive)
    for file in reports:
        for path in sorted(files.named_by_exercises(course, file) - published.keys()):
            _note(file, f"An exercise names {path}, which is not published. {files.HOW_TO_LIST}")

    store = Store(site)
    lite.build(course, entries, published, site / "lite", pyodide)
    for warning in lite.check_pyodide(site / lite.BUNDLED, entries) if pyodide else ():
        print(warning, file=sys.stderr)
    address, version = lite.find_pyodide(site)
    writer = pages.Pages(course, store, address, archive, published)
    for entry in entries:
        writer.write_lesson(entry, reports[entry.file], bodies[entry.file])
    writer.write_front_page()
    store.write_service_worker(address, version, list(reports.values()))
    (site / ".nojekyll").touch()  # Without this file, GitHub Pages drops files that start with an underscore.
    return list(published)


def _note(file: str, text: str) -> None:
    print(f"stepwidgets: {file}: {text}", file=sys.stderr)


def _allowed(course: Course, file: str, paths: Iterable[Path]) -> set[Path]:
    causes = {path: files.obstacle(course, path) for path in paths if (course.folder / path).is_file()}
    for path, cause in sorted(causes.items()):
        if cause:
            _note(file, cause.format(path))
    return {path for path, cause in causes.items() if not cause}


def _in_parallel(work: Callable[[str], T], names: list[str]) -> dict[str, T]:
    with ThreadPoolExecutor(min(MOST_KERNELS, os.cpu_count() or 1)) as pool:
        return dict(zip(names, pool.map(work, names), strict=True))


def _run_all(course: Course) -> dict[str, Report]:
    entries = course.entries()[::-1]  # Later lessons tend to take longer, so they start first.
    reports = _in_parallel(lambda file: execution.run(course, file), [entry.file for entry in entries])
    _stop_for(report.fault for report in reports.values())
    for entry in entries:
        if entry.needs != list(Entry.needs):  # The notebook's metadata lists the libraries.
            reports[entry.file].needs = list(entry.needs)
        for warning in reports[entry.file].warnings:
            _note(entry.file, warning)
    return reports


def _rehearse(course: Course, reports: Mapping[str, Report], archive: bytes) -> None:
    """Stop unless each page with a lesson also runs with only the files that a browser will have.

    Python cannot see that a library such as HDF5 opens a file from C code, so such a file may be missing.
    """

    def rehearse(file: str) -> str:
        with tempfile.TemporaryDirectory() as folder:
            zipfile.ZipFile(io.BytesIO(archive)).extractall(folder)
            fault = execution.rehearse(course, file, Path(folder))
        return fault and (
            f"{file} fails when it has only the published files. {fault}\n"
            f"  It may need another file, which must be in the course. {files.HOW_TO_LIST}"
        )

    if course.folder != notebooks.folder().resolve():  # The built-in course has no other files.
        _stop_for(_in_parallel(rehearse, [file for file in reports if reports[file].is_live]).values())
