import functools
import tarfile

import pytest
from filelock import FileLock
from playwright.sync_api import expect, sync_playwright
from stepwidgets.app.site.build import build

from .. import harness
from .hosting import Host
from .pyodide_runtime import assemble
from .tab import LessonTab, Tab, in_free_play

expect.set_options(timeout=40_000)


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        # The headless shell draws no window, so a page takes a third less time.
        chromium = harness.launch_chromium(playwright, preferred="chromium-headless-shell")
        harness.require(chromium, harness.NO_BROWSER)
        yield chromium
        chromium.close()


@pytest.fixture(scope="session")
def app(browser):
    with harness.app("--preheat", "0") as running:
        yield running


def made_once(name, make, tmp_path_factory, worker_id):
    """Return a folder that `make` has filled. The first worker that needs the folder fills it for all workers."""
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
    make = functools.partial(assemble, compiled=True)  # The tests start Python about ten times.
    return made_once("pyodide", make, tmp_path_factory, worker_id) / "package"


@pytest.fixture(scope="session")
def shipped_site(pyodide, tmp_path_factory, worker_id):
    """Build the shipped course as a site, from an archive in the format of Pyodide's own download."""

    def make(folder):
        with tarfile.open(archive := folder.with_suffix(".tar.bz2"), "w:bz2", compresslevel=1) as file:
            file.add(pyodide, "pyodide")
        build(folder, archive)

    return made_once("site", make, tmp_path_factory, worker_id)


@pytest.fixture
def host():
    """Yield a function that serves a folder. List this fixture before `visit`, so that the tabs close first."""
    hosts = []
    yield lambda *arguments, **options: hosts.append(Host(*arguments, **options)) or hosts[-1]
    for each in hosts:
        each.stop()


@pytest.fixture
def visit(browser):
    """Yield a function that opens a new tab. The test fails if a tab logs an error or contacts another host."""
    tabs = []

    def open_tab(url, wait=True, playing=False, service_workers="block", **options):
        # Without a GPU, a lesson that plays takes a whole core. The site's service worker copies the whole course.
        motion = None if playing else "reduce"
        tabs.append(Tab(browser, reduced_motion=motion, service_workers=service_workers, **options))
        tabs[-1].page.goto(in_free_play(url) if wait else url)
        if wait:
            tabs[-1].wait_for_figures()
        return tabs[-1]

    yield open_tab
    problems = [problem for tab in tabs for problem in tab.problems]
    for tab in tabs:
        tab.close()
    assert not problems


@pytest.fixture(scope="session")
def kept_tabs(browser, app):
    """Yield a list that holds the last test's `LessonTab`, if the next test may use that tab."""
    yield (kept := [])
    for tab in kept:
        tab.close()


@pytest.fixture
def tab(request, browser, app, kept_tabs):
    """Yield the app's page of the lesson that `on_page` names, paused in free play with the default settings.

    A page takes about 5 s of CPU time to load, so tests of the same page run in a row and share one load.
    """
    is_first_visit = "first_visit" in request.fixturenames
    if kept_tabs and (is_first_visit or kept_tabs[0].name != request.param):
        kept_tabs.pop().close()
    tab = kept_tabs.pop() if kept_tabs else LessonTab(browser, app.url, request.param)
    if not is_first_visit:
        tab.reset()
    failures = request.session.testsfailed
    yield tab
    if tab.problems or request.session.testsfailed > failures:
        tab.close()
    else:
        kept_tabs.append(tab)
    assert not tab.problems


@pytest.fixture
def first_visit():
    """Make `tab` yield a page that has just been opened with no link."""
