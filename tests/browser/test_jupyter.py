"""The lessons in JupyterLab, and under a URL prefix as on Binder."""

import re
import subprocess
from urllib.parse import parse_qs, urlsplit

import nbformat
import pytest
from playwright.sync_api import expect
from stepwidgets.app import binder, notebooks

from .. import harness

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
OTHERS = "jupyterlite|nbgrader"  # extensions that the development extras bring along
QUIET = ("--LabApp.news_url=None", "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate")


def run_all(tab):
    expect(tab.page.get_by_text("| Idle")).to_be_visible(
        timeout=180_000
    )  # in JupyterLite it loads Python first
    tab.page.get_by_role("menuitem", name="Run", exact=True).click()
    tab.page.locator('.lm-Menu [data-command="runmenu:run-all"]').click()


@pytest.fixture(scope="module")
def lab(browser):
    def prepare(folder, env):
        notebooks.copy_to(folder / "work")
        cells = [nbformat.v4.new_code_cell(source) for source in CELLS]
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), folder / "work/several.ipynb")

    with harness.server(
        "stepwidgets", "lab", "work", *harness.JUPYTER_OPTIONS, *QUIET, prepare=prepare
    ) as running:
        yield running


def test_lab_opens_on_the_start_page(lab, visit):
    tab = visit(lab.url, wait=False, ignore=OTHERS, height=2000)
    run_all(tab)
    tab.wait_for_figures()
    tab.type("h", "0.47")
    expect(tab.verdict()).to_contain_text("Runs away")
    with tab.page.expect_request(
        lambda request: request.method == "PUT" and "dashboard.ipynb" in request.url
    ):
        tab.box("h").press("Control+s")
    tab.page.get_by_role("link", name="CFL substepping").first.click()
    expect(tab.page.get_by_role("tab", name="03_cfl.ipynb")).to_be_visible()


def test_two_lessons_one_shown_twice_and_running_again(lab, visit):
    tab = visit(
        f"{lab.url}/lab/workspaces/several/tree/several.ipynb",
        wait=False,
        ignore=OTHERS,
        height=3200,
        playing=True,
    )
    run_all(tab)
    views = tab.page.locator(".sw")
    for i in range(3):
        expect(views.nth(i).locator("path.line[d]").first).to_be_attached()
    tab.type("h", "0.2")
    for i, words in enumerate(["On the edge", "On the edge", "Explodes"]):
        expect(views.nth(i).get_by_role("status").first).to_contain_text(words)
    assert 30 <= tab.page.evaluate(COUNT_FRAME_REQUESTS) <= 42  # two clocks

    run_all(tab)
    expect(views.first.get_by_role("status").first).to_contain_text("hk = 0.5")
    expect(views.nth(2).locator("path.line[d]").first).to_be_attached()
    for i in (0, 2):
        views.nth(i).get_by_role("button", name="Pause").click()
    assert tab.page.evaluate(COUNT_FRAME_REQUESTS) == 0

    # The page reports a view as gone only after the cells have run, so one more run frees the first ones.
    run_all(tab)
    expect(tab.page.locator(".jp-InputPrompt").last).to_have_text("[12]:")
    expect(tab.page.locator(".jp-OutputArea").last).to_have_text(re.compile("[234] lessons are kept"))


def test_the_binder_link_works_under_a_prefix(visit):
    def prepare(folder, env):
        subprocess.run(["bash", "binder/postBuild"], cwd=harness.ROOT, env=env, check=True)

    (path,) = parse_qs(urlsplit(binder.links("https://github.com/OWNER/NAME")["app"]).query)["urlpath"]
    options = (*harness.JUPYTER_OPTIONS, "--ServerApp.base_url=/user/abc/")
    with harness.server("jupyterlab", *options, cwd=harness.ROOT, prepare=prepare) as hub:
        tab = visit(f"{hub.url}/user/abc/{path}", ignore=OTHERS)
        tab.page.get_by_role("link", name="Explicit against implicit decay").first.click()
        expect(tab.page.get_by_text("The grey curve")).to_be_visible()
        tab.button("Free play").click()
        tab.button("Exploding").click()
        expect(tab.verdict()).to_contain_text("Explodes")
        tab.page.goto("about:blank")


def test_an_equation_can_be_typed_in_lab(lab, visit):
    tab = visit(
        f"{lab.url}/lab/workspaces/typing/tree/09_own_equation.ipynb", wait=False, ignore=OTHERS, height=1600
    )
    run_all(tab)
    tab.button("Free play").click()
    expect(tab.page.locator(".sw").first.get_by_role("button", name="Start the tour")).to_be_visible()
    tab.box("Equations,").click()
    tab.page.keyboard.press("Control+a")
    tab.page.keyboard.type("a = 4\ndd/dt = -a d + 1")  # a and dd are JupyterLab's own shortcuts
    tab.button("Apply").click()
    expect(tab.verdict()).to_contain_text("The limit is h = 0.5")


def test_a_link_restores_its_settings_in_lab(lab, visit):
    link = "#lesson=decay&h=0.25&k=12&v=1"
    tab = visit(
        f"{lab.url}/lab/workspaces/linked/tree/02_decay.ipynb{link}", wait=False, ignore=OTHERS, height=1400
    )
    run_all(tab)
    expect(tab.verdict()).to_contain_text("hk = 3 is above 2")
    tab.button("Predict first").click()
    expect(tab.page.get_by_role("heading", name="Summary", level=2).first).to_be_hidden()
    tab.button("Projector").click()
    expect(tab.page.locator(".sw-projector")).to_be_in_viewport(ratio=1)
    assert tab.page.locator(".sw-projector").bounding_box()["width"] == 1280
