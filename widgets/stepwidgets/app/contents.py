"""Turn each notebook into a page of its course, for Voila and for the static site."""

from typing import Any

import nbformat
from jupyter_server.services.contents.largefilemanager import LargeFileManager

from . import memory, navigation, pictures
from .course import BrokenNotebook, Course
from .hidden_cells import without_exercises

KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


class Contents(LargeFileManager):
    """Voila's source of notebooks and of the pictures in their text. Visitors cannot request files from it."""

    course: Course

    def file_exists(self, path: str) -> bool:
        """Return True only for a picture in the course, so that Voila cannot embed any other file in a page."""
        return bool(pictures.data_address(self.course.folder, path))

    def get(self, path: str, *arguments: Any, **options: Any) -> Any:
        if not path.lower().endswith(".ipynb"):
            return super().get(path, *arguments, **options)
        notebook = page(self.course, path)
        notebook.metadata.stepwidgets_memory = memory.for_app(self.course, path)  # The template shows this.
        for cell in notebook.cells:
            if cell.cell_type == "markdown":
                cell.source = pictures.embedded(cell.source, self.course.folder)
        return {"type": "notebook", "path": path, "content": notebook}


def page(course: Course, file: str) -> Any:
    """Return the notebook, ready to be run, with its links corrected and its exercises left out."""
    try:
        cells = without_exercises(navigation.page(course, file)["cells"])
    except BrokenNotebook:  # This happens while a kernel is preheated. The visitor's page reports the fault.
        cells = []
    title = next((entry.title for entry in course.entries() if entry.file == file), file)
    metadata = {"kernelspec": KERNEL, "title": title, "stepwidgets": {"file": file}}
    return nbformat.v4.new_notebook(cells=[_fresh(cell) for cell in cells], metadata=metadata)


def _fresh(cell: dict[str, Any]) -> Any:
    """Return a cell with only the text, tags and attachments, so that no stored output is shown or causes an error."""
    fresh = getattr(nbformat.v4, f"new_{cell['cell_type']}_cell")(cell["source"])
    if tags := cell["metadata"].get("tags"):
        fresh.metadata.tags = tags
    if cell["cell_type"] == "markdown" and isinstance(cell.get("attachments"), dict):
        fresh.attachments = {
            name: {kind: "".join(data) for kind, data in bundle.items()}
            for name, bundle in cell["attachments"].items()
        }
    return fresh
