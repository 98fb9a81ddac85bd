import re

import nbclient
import nbformat
import pytest
from stepwidgets.app import notebooks

each_notebook = pytest.mark.parametrize("path", notebooks.paths(), ids=lambda path: path.stem)


@each_notebook
def test_runs_cleanly_and_shows_a_lesson(path, tmp_path):
    notebook = nbformat.read(path, as_version=4)
    assert not any(cell.get("outputs") for cell in notebook.cells), "store notebooks without output"
    nbclient.execute(notebook, cwd=tmp_path, store_widget_state=False)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert not [output for output in outputs if output.get("name") == "stderr"]
    assert any("application/vnd.jupyter.widget-view+json" in output.get("data", {}) for output in outputs)


@each_notebook
def test_links_lead_somewhere_and_back(path):
    text = "".join(cell.source for cell in nbformat.read(path, as_version=4).cells)
    targets = set(re.findall(r"\]\((\w+\.ipynb)", text))
    names = {other.name for other in notebooks.paths()}
    assert targets <= names
    assert path.name == notebooks.HOME or notebooks.HOME in targets
