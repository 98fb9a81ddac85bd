"""Decide which other files of a course are published. A teacher's folder may also hold solutions and marks.

A file is published if a shown cell read it, if a page links to it, or if a notebook's metadata lists it.
"""

import ast
import glob
import os
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path, PureWindowsPath
from typing import Any
from urllib.parse import unquote

from .. import student_files
from ..course import SITE_RECORD, Course
from ..hidden_cells import statements
from ..solutions import is_exercise

HOW_TO_LIST = 'To publish a file, list it in the notebook\'s metadata, as in {"stepwidgets": {"files": ["data/*.csv"]}}.'
OUTSIDE = "{} is not published, because it is outside the course."
HIDDEN = "{} is not published, because it is a hidden file."
IN_A_SITE = "{} is not published, because it is part of a built site."
FOR_OTHER_HOSTS = {"binder", ".binder", "colab"}  # A pattern matches in these folders only if it names them.


def obstacle(course: Course, path: Path) -> str:
    """Return the reason why this file is never published, as a sentence with a slot for the path, or else ""."""
    real = (course.folder / path).resolve()
    if ".." in path.parts or not real.is_relative_to(course.folder):
        return OUTSIDE
    if any(part.startswith(".") for part in (*path.parts, *real.relative_to(course.folder).parts)):
        return HIDDEN
    if any((course.folder / parent / SITE_RECORD).exists() for parent in path.parents[:-1]):
        return IN_A_SITE
    return ""


def named(course: Course, name: str) -> Path | None:
    """Return the file with this relative name, if there is one. An accented letter may be one character or two."""
    for spelling in (name, *(unicodedata.normalize(form, name) for form in ("NFC", "NFD"))):
        path = Path(os.path.normpath(spelling))
        if not path.anchor and os.path.isfile(course.folder / path):
            return path
    return None


def linked(course: Course, address: str) -> Path | None:
    """Return the file that an address in a page leads to, if there is one."""
    return named(course, unquote(address.partition("#")[0].partition("?")[0]))


def listed(course: Course, file: str) -> set[Path]:
    """Return the files that the notebook's metadata lists. Raise ValueError for an entry that matches no file."""
    about = course.read(file)["metadata"].get("stepwidgets")
    given = about.get("files", []) if isinstance(about, dict) else []
    patterns = [given] if isinstance(given, str) else given
    if not isinstance(patterns, list) or not all(isinstance(pattern, str) for pattern in patterns):
        raise ValueError(f'In the metadata of {file}, "files" must be a list such as ["data/*.csv"].')
    try:
        return {path for pattern in patterns for path in _matches(course, pattern)}
    except ValueError as error:
        raise ValueError(f'The list of "files" in the metadata of {file} cannot be used. {error}') from None


def _matches(course: Course, written: str) -> list[Path]:
    pattern = written.strip().replace("\\", "/")
    if PureWindowsPath(pattern).anchor or ".." in Path(pattern).parts or pattern.startswith("~"):
        raise ValueError(
            f"The entry {written!r} is not a path within the course. Give a path relative to the course's folder."
        )
    if os.path.isdir(course.folder / pattern):
        inside = (Path(pattern) / "*").as_posix()
        raise ValueError(f"The entry {written!r} is a folder. To publish each file in it, write {inside!r}.")
    if exact := named(course, pattern):
        paths = [exact]
    else:
        names = map(Path, glob.iglob(pattern, root_dir=course.folder, recursive=True))
        paths = [path for path in names if (course.folder / path).is_file()]
        paths = [path for path in paths if obstacle(course, path) != IN_A_SITE]
        paths = [path for path in paths if "__pycache__" not in path.parts]  # Bytecode holds the solutions.
        unasked = FOR_OTHER_HOSTS - {*Path(pattern).parts[:1]}
        paths = [path for path in paths if path.parts[0] not in unasked]
    if not paths:
        raise ValueError(
            f"The entry {written!r} under “files” in the notebook's metadata matches no file. Correct the entry, or remove it."
        )
    for path in paths:
        if cause := obstacle(course, path):
            raise ValueError(f"{cause.format(path.as_posix())} Change the entry {written!r}.")
    return paths


def contents(course: Course, paths: Iterable[Path]) -> dict[Path, bytes]:
    """Return the student's version of each file. The course's own pages are published separately."""
    others = sorted(path for path in paths if not course.find(path.as_posix()))
    sizes = {path: (course.folder / path).stat().st_size for path in others}
    if sum(sizes.values()) > student_files.MOST_BYTES:
        largest = max(sizes, key=sizes.__getitem__)
        raise ValueError(
            f"The files that the course uses have a total of {sum(sizes.values()) / 1e6:,.0f} MB, and the limit is "
            f"{student_files.MOST_BYTES / 1e6:.0f} MB. The largest is {largest}, with {sizes[largest] / 1e6:,.0f} MB. "
            "Use fewer or smaller files."
        )
    return {path: student_files.content(course.folder / path) for path in others}


def named_by_exercises(course: Course, file: str) -> set[Path]:
    """Return the files that the notebook's exercises seem to need. They are used only for a warning."""
    cells = [cell for cell in course.read(file)["cells"] if is_exercise(cell) and cell["cell_type"] == "code"]
    nodes = (node for cell in cells for each in statements(cell["source"]) for node in ast.walk(each))
    return {path for node in nodes for name in _file_names(node) if (path := named(course, name))}


def _file_names(node: Any) -> Iterator[str]:
    if isinstance(node, ast.Import):
        yield from (f"{alias.name.replace('.', '/')}.py" for alias in node.names)
    elif isinstance(node, ast.ImportFrom) and node.module:
        yield f"{node.module.replace('.', '/')}.py"
    elif isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.value
