"""The first cell of a notebook runs this module in Google Colab, after it has downloaded the course."""

import os
import shutil
import sys
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote

from IPython import get_ipython

from .. import student_files
from ..gallery import Gallery


def prepare(clone: str, place: str, start: str) -> None:
    """Work in the folder `place` of the clone, as Jupyter would. The Colab link of each notebook begins with `start`."""
    folder = Path(clone, place)
    if (history := Path(clone, ".git")).exists():  # The cell runs for the first time.
        shutil.rmtree(history)
        _remove_solutions(folder)
    os.chdir(folder)
    if str(folder) not in sys.path:
        sys.path.insert(0, str(folder))

    def with_colab_links(gallery: Gallery) -> str:
        linked = replace(gallery, address=lambda entry: start + quote(entry.file))
        return linked._repr_html_().replace('target="_self"', 'target="_blank"')  # An output is in a frame.

    if shell := get_ipython():
        shell.display_formatter.formatters["text/html"].for_type(Gallery, with_colab_links)
    print("The course is ready. Now run the cells below.")


def _remove_solutions(folder: Path) -> None:
    """Leave only the student's version of each file, because a lesson displays the code that it runs."""
    for path in [path for path in folder.rglob("*") if path.is_file() and not path.is_symlink()]:
        try:
            if path.suffix.lower() == ".ipynb" or student_files.holds_solutions(path):
                path.write_bytes(student_files.content(path))
        except ValueError:  # The file has no version for students.
            path.unlink()
