"""A course is a folder."""

import html
import json
import os
import re
import unicodedata
from pathlib import Path
from urllib.parse import quote

import nbformat
import psutil
import pytest
import stepwidgets as sw
from stepwidgets.app import memory, navigation, notebooks, pictures
from stepwidgets.app.cli import main
from stepwidgets.app.course import Course

from . import harness
from .test_solutions import SOLVED, assignment, course_of, exercise
from .test_visitors import status


def write(path, *cells):
    """Write a notebook. A cell that begins with # is text, and any other cell is code."""
    new = nbformat.v4.new_markdown_cell, nbformat.v4.new_code_cell
    nbformat.write(nbformat.v4.new_notebook(cells=[new[not c.startswith("#")](c) for c in cells]), path)


def next_of(course, file):
    text = "\n".join(cell["source"] for cell in navigation.page(course, file)["cells"])
    return re.findall(r"^Next.*?\]\((.*?)\)", text, re.MULTILINE)


def test_the_shipped_notebooks_link_to_the_next_by_themselves():
    course = notebooks.shipped()
    for path in course.paths():
        assert navigation.page(course, path.name) == course.read(path.name)


def test_the_gallery_and_the_links_follow_an_edited_copy(tmp_path, capsys):
    main(["copy", str(tmp_path)])
    for path in Course(tmp_path).paths():
        if path.name[:2] not in ("da", "01", "02", "03"):
            path.unlink()
    (tmp_path / "03_cfl.ipynb").rename(tmp_path / "00_cfl.ipynb")
    write(tmp_path / "10 Équations raides.ipynb", "# Stiff <i>ones</i>\n\nA first line. A second.")
    write(tmp_path / "_draft.ipynb", "# Not yet")
    order = ["00_cfl.ipynb", "01_rippled_ball.ipynb", "02_decay.ipynb", quote("10 Équations raides.ipynb")]

    assert [next_of(Course(tmp_path), file) for file in order[:3]] == [[file] for file in order[1:]]
    assert next_of(Course(tmp_path), "10 Équations raides.ipynb") == []
    cards = sw.gallery(tmp_path)._repr_html_()
    assert re.findall(r'href="[^"]*/([^"]+)"', cards) == order
    assert "Stiff &lt;i&gt;ones&lt;/i&gt;</strong> A first line. <" in cards
    capsys.readouterr()
    assert main(["links", "https://github.com/OWNER/NAME", "--course", str(tmp_path)]) == 0
    assert re.findall(r"^\S.*", capsys.readouterr().out, re.MULTILINE) == [
        "app",
        "dashboard.ipynb",
        *order[:3],
        "10 Équations raides.ipynb",
        "badge for a README",
    ]


def test_prose_that_begins_with_next_is_kept(tmp_path):
    write(tmp_path / "a.ipynb", "# A\n\nDr. No begins. Then more.\n\nNext, compare with [C](c.ipynb).")
    write(tmp_path / "b.ipynb", "# B")
    write(tmp_path / "c.ipynb", "# C")
    course = Course(tmp_path)
    assert "Next, compare with [C]" in navigation.page(course, "a.ipynb")["cells"][1]["source"]
    assert (
        navigation.page(course, "b.ipynb")["cells"][-1]["source"]
        == "Previous: [A](a.ipynb)\n\nNext: [C](c.ipynb)"
    )
    assert course.entries()[0].summary == "Dr. No begins."


@pytest.mark.parametrize(
    "text", ["![a](é 1.png)".replace(" ", "%20"), "![a](<é 1.png>)", '<img width="9" src="é 1.png">']
)
def test_pictures_go_into_the_page_and_other_files_do_not(text, tmp_path):
    (tmp_path / "course").mkdir()
    for name in ("course/é 1.png", "course/é 1.csv", "outside.png"):
        (tmp_path / name).write_bytes(b"ABC")
    assert 'src="data:image/png;base64,QUJD"' in pictures.embedded(text, tmp_path / "course")
    for kept in (text.replace("png", "csv"), f"`{text}`", f"<!-- {text} -->", "![a](../outside.png)"):
        assert pictures.embedded(kept, tmp_path / "course") == kept


def test_numbers_sort_as_people_count(tmp_path):
    names = ["1 a", "2_b", "2b", "10-c", "Éa", "eb", "Week 9", "week 10"]
    for name in names:
        write(tmp_path / f"{name}.ipynb")
    assert [path.stem for path in Course(tmp_path).paths()] == names


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "is empty"),
        (b"<<<<<<< HEAD", "not valid JSON"),
        (b"\xff\xd8\xff\xe0", "not text"),
        (b"[]", "no list of cells"),
        (b'{"cells": [3]}', "cell 1"),
        (b'{"cells": [], "metadata": {"kernelspec": {"language": "R"}}}', "written in R"),
    ],
)
def test_a_broken_notebook_is_named_with_its_fault(content, words, tmp_path):
    (tmp_path / "bad.ipynb").write_bytes(content)
    (entry,) = Course(tmp_path).entries()
    assert entry.fault.startswith("bad.ipynb cannot be read") and words in entry.fault


@pytest.mark.parametrize(
    ("name", "words"), [("missing", "no folder"), ("", "has no notebooks"), ("file", "is a file")]
)
def test_a_folder_that_holds_no_course_is_named(name, words, tmp_path, capsys):
    (tmp_path / "file").touch()
    assert main(["serve", str(tmp_path / name)]) == 1
    message = capsys.readouterr().err
    assert words in message and str(tmp_path / name) in message


@pytest.mark.parametrize("own", [None, ".DS_Store", "mine.ipynb", "_draft.ipynb", "data.csv"])
def test_lab_fills_only_a_new_or_empty_folder(own, tmp_path, monkeypatch):
    commands, folder = [], tmp_path / "course"
    monkeypatch.setattr("os.execv", lambda *_: None)
    monkeypatch.setattr("subprocess.call", lambda command: commands.append(command) or 0)
    monkeypatch.setattr("signal.signal", lambda *_: None)
    assert main(["lab", "--no-copy", str(folder)]) == 1 and not folder.exists()
    if own:
        folder.mkdir()
        write(folder / own)
    assert main(["lab", str(folder), "--port=1"]) == 0 and commands[0][-1] == "--port=1"
    added = {path.name for path in folder.iterdir()} - {own}
    assert added == ({path.name for path in notebooks.paths()} if own in (None, ".DS_Store") else set())


def test_save_leaves_a_write_protected_file_alone(tmp_path):
    (path := tmp_path / "a.csv").write_text("mine")
    path.chmod(0o444)
    with pytest.raises(PermissionError, match="write-protected"):
        sw.DecayLesson().save(path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]


def test_a_copy_onto_a_full_disk_leaves_no_half_notebook(tmp_path, monkeypatch, capsys):
    def fill_up(path, content):
        path.write_text("{")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fill_up)
    assert main(["copy", str(tmp_path)]) == 1
    assert "No space left" in capsys.readouterr().err and not list(tmp_path.iterdir())


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course") / "Méthodes numériques"
    (folder / "answers").mkdir(parents=True)
    (folder / "helpers.py").write_text("WORD = 'from a ' + 'module'  # SECRET")
    (folder / "marks.csv").write_text("SECRET")
    write(folder / "answers/all.ipynb", "# SECRET")
    write(folder / "_draft.ipynb", "# SECRET")
    accented = unicodedata.normalize("NFD", "1 début #1?.ipynb")  # A Mac writes names in this form.
    write(folder / accented, "# The start", "import helpers  # SECRET\nprint(helpers.WORD)")
    (folder / "2 broken.ipynb").write_text("{")
    write(folder / "3 fails.ipynb", "# Fails", "print('before')", "raise KeyError('SECRET')")
    (folder / "solved.py").write_text(SOLVED)
    new_text, new_code = nbformat.v4.new_markdown_cell, nbformat.v4.new_code_cell
    course_of(
        folder,
        new_text("# Homework\n\n![](solved.py)"),
        exercise("SECRET is the task.", new_text),
        exercise("k = print('SECRET') or 21\nprint('SECRET')"),
        *assignment(),
        new_code("import inspect, solved\nprint('twice is', 2 * k, inspect.getsource(solved.f))"),
        new_code("print(open('solved.py').read())"),
        name="4 homework.ipynb",
    )
    with harness.app(folder, "--preheat", "1") as app:
        yield app, folder


def test_a_folder_is_served_with_an_index_and_its_faults_are_named(served):
    app, _ = served
    code, index = status(app.url)
    first, fails, _ = (html.unescape(link) for link in re.findall(r'<li><a href="([^"]+)"', index))
    assert code == 200 and "Méthodes numériques" in index and "2 broken.ipynb cannot be read" in index

    page = status(app.url + first)[1]
    assert "from a module" in page and 'href="3%20fails.ipynb"' in page and "SECRET" not in page
    assert status(f"{app.url}/voila/render/{quote('1 début #1?.ipynb')}")[0] == 200
    assert "2 broken.ipynb cannot be read" in status(f"{app.url}/voila/render/2%20broken.ipynb")[1]
    page = status(app.url + fails)[1]
    assert "3 fails.ipynb raised an error in its code cell 2" in page and "SECRET" not in page
    assert "2 broken.ipynb" in app.log and "3 fails.ipynb" in app.log


def test_a_page_carries_no_exercise_and_no_solution(served):
    app, folder = served
    page = status(f"{app.url}/voila/render/4%20homework.ipynb")[1]
    assert "twice is 42" in page and "YOUR CODE HERE" in page
    assert re.findall(r"error in its code cell (\d+)", page) == ["6"]
    assert "SECRET" not in page + status(app.url)[1] and "x-python;base64" not in page
    assert not (folder / "__pycache__").exists()


@pytest.mark.parametrize("file", ["helpers.py", "marks.csv", "answers/all.ipynb", "_draft.ipynb", "answers"])
def test_visitors_cannot_read_the_folders_other_files(file, served):
    for route in (
        "",
        "files/",
        "voila/files/",
        "voila/render/",
        "voila/static/",
        "voila/tree/",
        "api/contents/",
    ):
        code, text = status(f"{served[0].url}/{route}{file}")
        assert code >= 400 and "SECRET" not in text


@pytest.mark.slow
def test_a_preheated_kernel_is_never_stale_or_dead(tmp_path):
    course = tmp_path / "course"
    (course / "data/deep").mkdir(parents=True)
    code = "import os\nprint(open('../day.txt').read(), *os.listdir('data/deep'), 'in', os.getpid(), end='.')"
    write(course / "dashboard.ipynb", "# Start", code + "\nopen(f'../ready {os.getpid()}', 'w').close()")
    (tmp_path / "day.txt").write_text("Monday")

    def visit_after(change):
        """Return what the page prints, and whether it came from the preheated kernel."""
        ready = harness.wait_until(lambda: {int(p.name[6:]) for p in tmp_path.glob("ready *")} - seen).pop()
        change(ready)
        words, kernel = re.search(r"(\w+day[\w ]*) in (\d+)\.", status(app.url)[1]).groups()
        seen.update({ready, int(kernel)})
        return words, int(kernel) == ready

    def kill(pid):
        (kernel := psutil.Process(pid)).kill()
        harness.wait_until(
            lambda: not kernel.is_running() or (kernel.status(), kernel.num_threads()) == ("zombie", 1)
        )

    seen = set()
    with harness.app(course, "--preheat", "1") as app:
        assert visit_after(lambda _: None) == ("Monday", True)
        assert visit_after(lambda _: (tmp_path / "day.txt").write_text("Friday")) == ("Friday", False)
        assert visit_after(lambda _: (course / "data/deep/new").touch()) == ("Friday new", False)
        assert visit_after(kill) == ("Friday new", False)
        assert os.name != "posix" or not any(kernel.net_connections("tcp4")[1:] for kernel in app.kernels())


@pytest.mark.slow
def test_output_that_arrives_long_after_its_cell_has_ended_is_shown(tmp_path):
    """Output is late when a whole class overloads the computer. This test delays the kernel's sender instead."""
    code = """import sys, time
sys.stdout.flush = sys.stderr.flush = lambda: None
get_ipython().kernel.iopub_thread.schedule(lambda: time.sleep(6))
"came " + "late"
"""
    write(tmp_path / "a.ipynb", code)
    with harness.app(tmp_path) as app:
        assert "came late" in status(f"{app.url}/voila/render/a.ipynb")[1]


def test_the_app_tells_two_courses_apart_and_knows_a_course_after_an_edit(tmp_path):
    def name_of(folder):
        tag = re.search(r'content="([^"]*)"', memory.for_app(Course(folder), "1.ipynb"))
        return json.loads(html.unescape(tag[1]))["id"]

    first, second = tmp_path / "a/course", tmp_path / "b/course"
    for folder in (first, second):
        folder.mkdir(parents=True)
        write(folder / "1.ipynb", '# The "same" </title>')
    before = name_of(first)
    write(first / "dashboard.ipynb", "# A new title")
    assert name_of(second / "../../a/course") == before != name_of(second)
