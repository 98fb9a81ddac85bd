"""The lessons in JupyterLab and Jupyter Notebook."""

import re

import nbformat
import pytest
import stepwidgets as sw
from playwright.sync_api import expect
from stepwidgets.app import notebooks

from .. import harness
from .checks import expect_verdicts
from .tab import CLIPBOARD, SLOW, run_all

pytestmark = pytest.mark.slow
CELLS = [
    "import stepwidgets as sw\nfirst = sw.DecayLesson(h=0.05)\nfirst",
    "first",
    "sw.DecayLesson(h=0.3)",
    "from ipywidgets.widgets import widget\n"
    "print(sum(isinstance(kept, sw.DecayLesson) for kept in widget._instances.values()), 'lessons are kept')",
]
COUNT_FRAME_REQUESTS = """async () => {
  const original = window.requestAnimationFrame;
  let count = 0;
  window.requestAnimationFrame = (callback) => {
    count += String(callback).includes("this.advance");
    return original(callback);
  };
  for (let i = 0; i < 20; i++) await new Promise(original);
  window.requestAnimationFrame = original;
  return count;
}"""
OTHERS = "jupyterlite|nbgrader"  # The development extras install these extensions.
QUIET = ("--LabApp.news_url=None", "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate")


@pytest.fixture(scope="module")
def lab(browser):
    def prepare(folder, env):
        notebooks.copy_to(folder / "work")
        cells = [nbformat.v4.new_code_cell(source) for source in CELLS]
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), folder / "work/several.ipynb")
        nbformat.write(nbformat.v4.new_notebook(cells=cells[:1], metadata=kernel), folder / "work/one.ipynb")

    with harness.server(
        "stepwidgets", "lab", "work", *harness.JUPYTER_OPTIONS, *QUIET, prepare=prepare
    ) as running:
        yield running


def test_lab_opens_on_the_start_page_which_leads_to_a_lesson_where_an_equation_can_be_typed(lab, visit):
    tab = visit(lab.url, wait=False, ignore=OTHERS, height=2000)
    run_all(tab)
    tab.wait_for_figures()
    tab.button("Free play").click()
    tab.type("h", "0.4")
    expect_verdicts(tab.page, sw.from_link(tab.wait_for_link(lambda link: "h=0.4&" in link)))
    with tab.page.expect_request(
        lambda request: request.method == "PUT" and "dashboard.ipynb" in request.url
    ):
        tab.box("h").press("Control+s")

    tab.link_to("09_own_equation").click()
    expect(tab.page.get_by_role("tab", name="09_own_equation.ipynb")).to_be_visible()
    expect(tab.page.locator(".sw").first).to_be_hidden()
    expect(tab.page.locator('.jp-Notebook-ExecutionIndicator[data-status="idle"]:visible')).to_be_visible()
    run_all(tab)
    lesson = tab.page.locator(".sw:visible").first
    lesson.get_by_role("button", name="Free play").click()
    expect(lesson.get_by_role("button", name="Start the tour")).to_be_visible()
    lesson.locator("textarea").click()
    tab.page.keyboard.press("Control+a")
    tab.page.keyboard.type(text := "a = 4\ndd/dt = -a d + 1")  # JupyterLab has the shortcuts a and dd.
    lesson.get_by_role("button", name="Apply").click()
    typed = sw.from_link(tab.wait_for_link(lambda link: "dd%2Fdt" in link or "dd/dt" in link))
    assert typed.equation == text
    expect_verdicts(lesson, typed)
    lesson.get_by_role("button", name="Homework").click()
    expect(lesson.get_by_role("cell").last).to_have_text("5.3054720")


def test_two_lessons_one_shown_twice_and_running_again(lab, visit):
    tab = visit(
        f"{lab.url}/lab/workspaces/several/tree/several.ipynb", wait=False, ignore=OTHERS, height=3200
    )
    run_all(tab)
    views = tab.page.locator(".sw")
    for i in range(3):
        expect(views.nth(i).locator("path.line[d]").first).to_be_attached()
    tab.type("h", "0.2")
    for i, h in enumerate([0.2, 0.2, 0.3]):
        expect_verdicts(views.nth(i), sw.DecayLesson(h=h))
    for i in (0, 2):
        views.nth(i).get_by_role("button", name="Play", exact=True).click()
    assert 30 <= tab.page.evaluate(COUNT_FRAME_REQUESTS) <= 42  # Two clocks are running.
    views.nth(1).get_by_role("button", name="Pause").click()
    assert 15 <= tab.page.evaluate(COUNT_FRAME_REQUESTS) <= 21

    run_all(tab)
    expect_verdicts(views.first, sw.DecayLesson(h=0.05))
    expect(views.nth(2).locator("path.line[d]").first).to_be_attached()
    assert tab.page.evaluate(COUNT_FRAME_REQUESTS) == 0  # The clock of the replaced lesson has stopped.

    # The page reports that a view is gone only after the cells have run, so one more run frees the first lessons.
    run_all(tab)
    expect(tab.page.locator(".jp-InputPrompt").last).to_have_text("[12]:")
    expect(tab.page.locator(".jp-OutputArea").last).to_have_text(re.compile("[234] lessons are kept"))


def test_a_link_restores_its_settings_in_lab(lab, visit):
    link = "#lesson=decay&h=0.25&k=12&v=1"
    tab = visit(
        f"{lab.url}/lab/workspaces/linked/tree/02_decay.ipynb{link}", wait=False, ignore=OTHERS, height=1400
    )
    run_all(tab)
    expect_verdicts(tab.page, sw.from_link(link))
    following = tab.page.locator(".jp-Cell:has(.sw) + .jp-MarkdownCell .jp-RenderedMarkdown > *").first
    expect(following).to_be_visible()
    tab.button("Predict first").click()
    expect(following).to_be_hidden()
    tab.button("Projector").click()
    expect(tab.page.locator(".sw-projector")).to_be_in_viewport(ratio=1)
    assert tab.page.locator(".sw-projector").bounding_box()["width"] == 1280
    expect(tab.page.locator(".sw-projector .sw-prediction .sw-note:empty")).to_have_css("height", "0px")
    tab.button("Class vote").click()
    expect(tab.page.get_by_role("dialog")).to_contain_text("A class vote needs the app")
    tab.page.keyboard.press("Escape")


def test_a_lesson_in_notebook_7(lab, visit):
    """The server of JupyterLab also serves Jupyter Notebook."""
    # Notebook logs errors of its own while it starts. An error of a widget names a blob or an extension.
    ignore = f"(?s){OTHERS}|^(?!.*(blob:|/extensions/)).*notebook_core"
    link = "#lesson=decay&h=0.25&k=12&v=1"
    tab = visit(f"{lab.url}/notebooks/one.ipynb{link}", wait=False, ignore=ignore, height=900, **CLIPBOARD)
    assert '"appName": "Jupyter Notebook"' in tab.page.locator("#jupyter-config-data").text_content()
    expect(tab.page.locator('.jp-Notebook-ExecutionIndicator[data-status="idle"]')).to_be_attached(
        timeout=SLOW
    )
    tab.page.get_by_role("menuitem", name="Run", exact=True).click()
    tab.page.locator('.lm-Menu [data-command="runmenu:run-all"]').click()
    expect_verdicts(tab.page, sw.from_link(link))
    tab.wait_for_figures()
    before = tab.drawing()
    tab.drag("h", 0.3)
    h = float(tab.box("h").input_value())
    assert h < 0.1 and before and tab.drawing() != before
    expect_verdicts(tab.page, sw.DecayLesson(h=h, k=12))
    assert tab.copy("Copy link") == f"{lab.url}/notebooks/one.ipynb#lesson=decay&h={h}&k=12&v=1"
    assert tab.download("CSV").suggested_filename == "decay.csv"
    tab.button("Restart").click()
    expect(tab.page.locator(".sw-time")).to_contain_text("t = 0.00")
    tab.button("Play").click()
    expect(tab.page.locator(".sw-time")).not_to_contain_text("t = 0.0")
    tab.button("Projector").click()
    expect(tab.page.locator(".sw-projector")).to_be_in_viewport(ratio=1)
