import tarfile

import pytest
from filelock import FileLock
from playwright.sync_api import expect, sync_playwright
from stepwidgets.app.site.build import build

from .. import harness
from .hosting import Host
from .pyodide_runtime import assemble
from .tab import Tab, in_free_play

expect.set_options(timeout=40_000)


#: CI leaves these lessons out of two costly checks. The others cover each kind of figure, control and library.
NOT_IN_CI = {
    "test_each_lesson_plays_before_python_and_takes_an_early_change": "rippled_ball cfl particle_on_line stiff_spring implicit_cloth accuracy courant verlet constraints bounce multistep runge_kutta game_loop",
    "test_pages.py": "03_cfl 06_implicit_cloth 07_accuracy 10_verlet 12_bounce 15_multistep",
}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if any(
            test in item.nodeid and item.name.endswith(f"[{lesson}]")
            for test, names in NOT_IN_CI.items()
            for lesson in names.split()
        ):
            item.add_marker("every_lesson")
        if "browser" in item.fixturenames:
            item.add_marker("browser")


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        # The headless shell has no window of its own to draw, so a page takes a third less time.
        chromium = harness.launch_chromium(playwright, preferred="chromium-headless-shell")
        harness.require(chromium, harness.NO_BROWSER)
        yield chromium
        chromium.close()


@pytest.fixture(scope="session")
def app(browser):
    with harness.app() as running:
        yield running


def made_once(name, make, tmp_path_factory, worker_id):
    """A folder that `make` has filled, in whichever of pytest's processes wanted it first."""
    base = tmp_path_factory.getbasetemp()
    folder = (base if worker_id == "master" else base.parent) / name
    with FileLock(f"{folder}.lock"):
        if not (done := folder.with_suffix(".done")).exists():
            folder.mkdir(exist_ok=True)
            make(folder)
            done.touch()
    return folder


@pytest.fixture(scope="session")
def pyodide(tmp_path_factory, worker_id):
    return made_once("pyodide", assemble, tmp_path_factory, worker_id) / "package"


@pytest.fixture(scope="session")
def shipped_site(pyodide, tmp_path_factory, worker_id):
    """It is built on an archive, packed as Pyodide's own download is."""

    def make(folder):
        with tarfile.open(archive := folder.with_suffix(".tar.bz2"), "w:bz2", compresslevel=1) as file:
            file.add(pyodide, "pyodide")
        build(folder, archive)

    return made_once("site", make, tmp_path_factory, worker_id)


@pytest.fixture
def host():
    """Serves folders. A test names it before `visit`, so that it outlasts the tabs."""
    hosts = []
    yield lambda *arguments, **options: hosts.append(Host(*arguments, **options)) or hosts[-1]
    for each in hosts:
        each.stop()


@pytest.fixture
def visit(browser):
    """Opens tabs. Afterwards it fails the test if one logged an error or asked another host for anything."""
    tabs = []

    def open_tab(url, wait=True, tour=False, playing=False, **options):
        # Without a GPU, a lesson that plays takes a whole core.
        tabs.append(Tab(browser, reduced_motion=None if playing else "reduce", **options))
        tabs[-1].page.goto(url if tour or not wait else in_free_play(url))
        if wait:
            tabs[-1].wait_for_figures()
        return tabs[-1]

    yield open_tab
    problems = [problem for tab in tabs for problem in tab.problems]
    for tab in tabs:
        tab.close()
    assert not problems
