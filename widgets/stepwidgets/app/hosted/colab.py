"""Write a copy of each notebook for Google Colab, which opens one notebook from GitHub without the files beside it.

The copy is the student's version. Its first cell fetches the course and installs stepwidgets.
"""

import hashlib
import json
import os
import posixpath
import re
import shlex
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from urllib.parse import quote, unquote

from .. import navigation, pictures, student_files
from ..contents import KERNEL
from ..course import Course
from ..notebooks import write_whole
from .checkout import Files

CHECKSUM = "stepwidgets_colab"  # This key of a copy's metadata shows whether someone has edited the copy.
SETUP = """# Run this cell first. It downloads the course and installs stepwidgets, which takes about a minute.
import importlib
import os
import subprocess
import sys


def _run(*command, folder=None):
    done = subprocess.run(command, cwd=folder, input="", capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"The course could not be installed. The cause follows.\\n{{done.stderr}}")


_course = globals().get("_course") or os.path.abspath({folder})
if not os.path.isdir(_course):
    _run("git", "clone", "--depth=1", {branch}, {url}, _course)
_run(sys.executable, "-m", "pip", "install", {requirements}, folder=_course)
importlib.invalidate_caches()
importlib.import_module("stepwidgets.app.hosted.in_colab").prepare(
    _course, {place}, {start}
)"""
#: This matches code, which stays as it is, or the relative address in a Markdown link, a reference or an HTML tag.
RELATIVE = re.compile(
    rf"""{pictures.CODE}|(?P<math>\$\$.*?\$\$|\$[^$\n]*\$)"""
    r"""|(?P<opening>\]\(\s*|^\[[^\]\n]+\]:[ ]+|\s(?:href|src)=["'])(?![\w+.-]+://|data:)"""
    r"""(?:<(?P<spaced>[^>\n]+)>|(?P<plain>[^\s)"'<#/][^\s)"']*))""",
    re.MULTILINE | re.DOTALL,
)
TO_THE_INDEX = re.compile(rf"\[[^\]]*\]\({navigation.INDEX}\)")  # Colab has no index of the lessons.


@dataclass(frozen=True)
class Copies:
    """The copies of a course that is in the folder `place` of the GitHub repository `name`."""

    course: Course
    place: str
    name: str
    branch: str
    requirements: list[str]

    def files(self) -> list[str]:
        """Return the names of the notebooks that can be read."""
        return [entry.file for entry in self.course.entries() if not entry.fault]

    def path(self, file: str) -> str:
        return f"colab/{self.place}{file}"

    def link(self, file: str) -> str:
        return f"https://colab.research.google.com/github/{self.name}/blob/{quote(self.branch, safe='')}/{quote(self.path(file))}"

    def notebook(self, file: str) -> dict[str, Any]:
        cells = []
        for cell in navigation.page(self.course, file)["cells"]:
            if cell["cell_type"] == "markdown":
                cell["source"] = self._text(cell["source"], cell.pop("attachments", {}))
            if cell["source"].strip() or cell["cell_type"] == "code":
                cells.append(cell)
        setup = {"cell_type": "code", "id": "colab-setup", "metadata": {}, "source": self._setup()}
        cells.insert(0, {**setup, "outputs": [], "execution_count": None})
        return {"cells": cells, "metadata": {"kernelspec": KERNEL, CHECKSUM: _checksum(cells)}}

    def _setup(self) -> str:
        words = (shlex.split(line) if line[0] == "-" else [line] for line in self.requirements)
        values = {
            # The cell removes solutions in this folder, so it must not have the name of a teacher's own clone.
            "folder": re.sub(r"[^\w.-]", "-", f"{self.name.partition('/')[2]}-{self.branch}-for-colab"),
            "branch": f"--branch={self.branch}",
            "url": f"https://github.com/{self.name}",
            "place": self.place,
            "start": self.link(""),
        }
        return SETUP.format(
            requirements=", ".join(_literal(word) for line in words for word in line),
            **{slot: _literal(value) for slot, value in values.items()},
        )

    def _text(self, markdown: str, attachments: dict[str, Any]) -> str:
        """Return the text with its pictures embedded, and with a full address in each link."""

        def absolute(match: re.Match[str]) -> str:
            if not match["opening"]:
                return match[0]
            written, mark, fragment = (match["spaced"] or match["plain"]).partition("#")
            target = posixpath.normpath(unquote(written))
            if bundle := attachments.get(target.removeprefix("attachment:")):
                kind, data = next(iter(bundle.items()))
                address = f"data:{kind};base64,{''.join(''.join(data).split())}"
            elif file := self.course.find(target):
                address = self.link(file)
            elif os.path.exists(self.course.folder / target):
                path = posixpath.normpath(self.place + target)
                view = "raw" if path.lower().endswith((".png", ".jpg", ".jpeg", ".gif", ".svg")) else "blob"
                address = f"https://github.com/{self.name}/{view}/{quote(self.branch)}/{quote(path)}"
            else:
                return match[0]
            return f"{match['opening']}{address}{mark}{fragment}"

        with_pictures = pictures.embedded(TO_THE_INDEX.sub("", markdown), self.course.folder)
        return RELATIVE.sub(absolute, with_pictures)

    @cached_property
    def _notebooks(self) -> dict[str, dict[str, Any]]:
        return {file: self.notebook(file) for file in self.files()}

    def outdated(self, files: Files) -> list[str]:
        """Return the notebooks whose copies are missing from `files`, or no longer match them."""
        wanted = {file: copy["metadata"][CHECKSUM] for file, copy in self._notebooks.items()}
        return [file for file, checksum in wanted.items() if _read(files, self.path(file))[0] != checksum]

    def write(self, disk: Files) -> list[str]:
        """Write the outdated copies and return their names. Remove the copies of notebooks that no longer exist."""
        outdated = self.outdated(disk)
        for path in filter(disk.has, map(self.path, outdated)):
            if not _is_unedited(disk, path):
                raise ValueError(
                    f"{path} has your own changes, which a new copy would replace. Make the changes in the course's "
                    "notebook instead, and then move or delete this file."
                )
        (disk.root / self.path("")).mkdir(parents=True, exist_ok=True)
        for file in outdated:
            content = student_files.notebook_bytes(self._notebooks[file])
            text = json.dumps(json.loads(content), indent=1, ensure_ascii=False)
            write_whole(disk.root / self.path(file), f"{text}\n".encode())
        for name in disk.listing(self.path("")):
            if not self.course.find(name) and _is_unedited(disk, self.path(name)):
                (disk.root / self.path(name)).unlink()
        return outdated


def _literal(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _checksum(cells: list[dict[str, Any]]) -> str:
    """Return a checksum of the cells' text alone, because editors and git filters rewrite the rest of a notebook."""
    return hashlib.sha256(json.dumps(["".join(cell["source"]) for cell in cells]).encode()).hexdigest()[:16]


def _read(files: Files, path: str) -> tuple[str | None, str | None]:
    """Return the checksum that a copy has now, and the checksum that it had when it was written."""
    try:
        notebook = json.loads(files.text(path))
        return _checksum(notebook["cells"]), notebook["metadata"].get(CHECKSUM)
    except (ValueError, LookupError, TypeError, AttributeError):
        return None, None


def _is_unedited(files: Files, path: str) -> bool:
    now, written = _read(files, path)
    return now is not None and now == written
