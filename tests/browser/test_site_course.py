"""A teacher's own folder as a site."""

import re
from urllib.parse import unquote

import nbformat
import pytest
import stepwidgets as sw
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect
from stepwidgets.app.cli import main
from stepwidgets.app.site import record

from ..test_publishing import held, leaks, put
from ..test_solutions import assignment, exercise
from .checks import expect_verdicts, verdicts_of
from .shared_python import site_tab

pytestmark = pytest.mark.site
NOTEBOOKS = {
    "3 Données & <more>": [
        new_markdown_cell("# Rates <b>&amp;</b> data\n\nSolve $y' = -ky$. Read [the sheet](sheet.txt)."),
        new_code_cell("%matplotlib inline\nimport stepwidgets as sw\nk = float(open('data/k.txt').read())"),
        new_code_cell("import matplotlib.pyplot as plt\nplt.plot([0, k])\nprint('<i>k</i> is', k)"),
        new_code_cell(
            "def half(f, t, y, h):\n    return y + h * f(t, y) / 2\n\n\nsw.DecayLesson(k=k, step=half)"
        ),
    ],
    "5_twins": [
        new_markdown_cell(r"# Twins with $\tau$" + "\n\n" + r"$\newcommand{\R}{\mathbb{R}}$"),
        new_code_cell("import stepwidgets as sw\nsw.DecayLesson(h=0.05)"),
        new_markdown_cell(r"Let $u \in \R$."),
        new_code_cell("sw.DecayLesson(h=0.25)"),
    ],
    "4_homework": [
        new_markdown_cell("# Homework\n\n[Notes](build/notes.txt)"),
        exercise("rate = 3\nprint('HIDDEN', open('marks.csv').read())"),
        *assignment(),
        new_code_cell("import stepwidgets as sw\nsw.DecayLesson(k=rate)"),
    ],
}
FILES = {"data/k.txt": "7", "sheet.txt": "Question 1", "build/notes.txt": "Notes"}
FILES |= dict.fromkeys(["marks.csv", "solutions.py", "data/class_list.csv"], "SECRET")


@pytest.fixture(scope="module")
def built(pyodide, tmp_path_factory):
    course, site = tmp_path_factory.mktemp("my course"), tmp_path_factory.mktemp("built")
    assert main(["copy", str(course), "--example"]) == 0
    for name, cells in NOTEBOOKS.items():
        listing = {"stepwidgets": {"files": ["cooling_exercises.py"]}}
        nbformat.write(new_notebook(cells=cells, metadata=listing), course / f"{name}.ipynb")
    put(course, FILES)
    record.install(put(tmp_path_factory.mktemp("earlier"), {"old.html": ""}), site)
    (site / "CNAME").touch()
    assert main(["site", str(site), "--course", str(course), "--pyodide", str(pyodide)]) == 0
    return site


@pytest.fixture(scope="module")
def shared_tab(browser, built):
    with site_tab(browser, built) as tab:
        yield tab


@pytest.fixture
def tab(shared_tab):
    with shared_tab.checked():
        yield shared_tab


def test_a_rebuild_keeps_added_files_and_drops_its_old_ones(built):
    assert (built / "CNAME").exists() and not (built / "old.html").exists()


def test_every_link_leads_to_a_file_under_any_path(built, shipped_site):
    for page in (*built.glob("*.html"), *shipped_site.glob("*.html")):
        targets = re.findall(r'(?:href|src)="([^"?:#]+)["?#]', page.read_text(encoding="utf-8"))
        assert targets and all(
            (page.parent / unquote(target)).is_file() and target[0] != "/" for target in targets
        )


def test_files_that_no_notebook_uses_are_not_published(built):
    published = {name for name in held(built / "lite/files") if not name.endswith(".ipynb")}
    assert published == {"data/k.txt", "sheet.txt", "build/notes.txt", "cooling.py", "cooling_exercises.py"}
    assert [
        name
        for name in leaks(built)
        if not name.startswith(("lite/build/", "lite/extensions/", "lite/static/"))
    ] == []


def test_a_lesson_from_the_courses_own_module(tab):
    tab.open()
    tab.page.get_by_role("link", name="A cup of tea").click()
    tab.drag("h", 1)
    expect(tab.verdict()).to_have_attribute("data-kind", "unstable")
    tab.drag("h", 0)
    expect(tab.verdict()).to_have_attribute("data-kind", "stable")
    tab.button("Unstable").click()
    expect(tab.verdict()).to_have_attribute("data-kind", "unstable")
    tab.start_python()
    tab.type("h", "12")
    assert "-92" in tab.download("CSV").path().read_text(encoding="utf-8")  # 20 + 80 (1 - 2.4)


def test_text_outputs_data_and_a_function_of_the_teachers(tab):
    tab.open()
    tab.page.get_by_role("link", name="Rates").click()
    expect(tab.page.locator("math")).to_have_text("y′=−ky")
    expect(tab.page.get_by_text("<i>k</i> is 7.0")).to_be_visible()
    expect(tab.page.locator("img.sw-drawn[alt]")).to_be_visible()
    tab.start_python()
    tab.type("h", "0.5")
    expect(tab.verdict()).to_contain_text(verdicts_of(sw.DecayLesson(h=0.5, k=7))[0])
    expect(tab.page.locator(".sw-legend").first).to_contain_text("half")
    tab.page.get_by_role("link", name="the sheet").click()
    expect(tab.page.get_by_text("Question 1")).to_be_visible()


def test_a_link_leads_to_its_own_one_of_two_similar_lessons(tab):
    tab.open("5_twins.html")
    expect(tab.page).to_have_title("Twins with τ")
    expect(tab.page.locator("math").last).to_have_text("u∈ℝ")
    first, second = (tab.page.get_by_role("textbox", name=re.compile("^h ")).nth(i) for i in (0, 1))
    second.fill("0.31")
    second.press("Enter")
    tab.start_python()
    link = tab.wait_for_link(re.compile("h=0.31.*nth=2").search)
    tab.open(f"5_twins.html{link}")
    tab.start_python()
    expect(second).to_have_value("0.31")
    expect(second).to_be_in_viewport()
    expect(first).to_have_value("0.05")


def test_exercises_are_in_the_editor_and_not_in_the_page(built, tab):
    notebook = (built / "lite/files/4_homework.ipynb").read_text(encoding="utf-8")
    assert "HIDDEN" in notebook and "def f(y):" in notebook and "assert f(1)" in notebook
    assert "HIDDEN" not in (built / "4_homework.html").read_text(encoding="utf-8")
    tab.open("4_homework.html")
    tab.start_python()
    tab.type("h", "0.9")
    expect_verdicts(tab.page, sw.DecayLesson(h=0.9, k=3))
