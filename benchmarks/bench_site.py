"""Compare the static site with the app and with the JupyterLite notebook, and time its sliders."""

import contextlib
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median
from typing import Any

import psutil
from stepwidgets import SandboxLesson
from stepwidgets.app.site.build import build

from tests import harness
from tests.browser.hosting import Host
from tests.browser.pyodide_runtime import assemble
from tests.browser.tab import ENTRIES, Tab, page_of, run_all

from .bench_page import FRAME_RATE, with_a_step_for_every_frame
from .measure import Row, chromium, milliseconds
from .site_drags import HELPERS, drags

VISITS = 3
PAGES = ("dashboard",)
SOONER = 15  # The site's first response should come this many times sooner than JupyterLite's.
# A lesson "plays" once it is drawn and its clock has moved. The script then moves the first slider at once.
WATCH = f"""if (top === window) window.timed = (async () => {{
  {HELPERS}
  await until(() => find({harness.DRAWN!r}));
  find(".sw").scrollIntoView({{ block: "nearest" }});
  const time = find(".sw-time").textContent;
  const plays = await until(() => find(".sw-time").textContent !== time);
  const fetched = performance.getEntries().filter((entry) => entry.responseEnd <= plays);
  const bytes = fetched.reduce((sum, entry) => sum + entry.transferSize, 0);
  const [slider] = visible(".sw-number [type=range]");
  slider.value = Math.round(0.6 * slider.max);
  slider.dispatchEvent(new Event("input"));
  return {{ plays: plays / 1e3, responds: (await responded()) / 1e3, kB: bytes / 1e3 }};
}})()"""

Visits = dict[str, list[float]]


def visits(browser: Any, url: str, start: Callable[[Tab], object] = bool, cached: bool = False) -> Visits:
    """Return each measurement of several visits. If `cached` is true, an earlier visit has filled the cache."""
    results, tab = [], None
    for _ in range(VISITS + cached):
        if tab is None:
            tab = Tab(browser)
            tab.page.add_init_script(WATCH)
            tab.page.on("dialog", lambda dialog: dialog.accept())
        tab.page.goto(url, wait_until="commit")
        start(tab)
        results.append(tab.page.evaluate("window.timed"))
        if cached:
            tab.page.goto("about:blank")
        else:
            tab.close()
            tab = None
        rest()
    if tab:
        tab.close()
    return {name: [result[name] for result in results[cached:]] for name in results[0]}


def rest() -> None:
    """Wait until the machine is idle, which means that a preheated kernel is ready."""
    harness.wait_until(lambda: psutil.cpu_percent(interval=3.5) < 15)


def arrivals(browser: Any, site: str) -> Iterator[Row]:
    """Compare the site's median visit with JupyterLite's fastest, which may even have a full cache."""
    for name in PAGES:
        notebook = f"{site}/lite/lab/index.html?path={name}.ipynb"
        ours = {what: median(each) for what, each in visits(browser, f"{site}/{name}.html").items()}
        lite, again = (visits(browser, notebook, run_all, cached) for cached in (False, True))
        with harness.app() as server:
            rest()
            app = visits(browser, f"{server.url}/voila/render/{name}.ipynb")
        best = min(lite["responds"] + again["responds"])
        yield Row(f"{name} plays", ours["plays"], "s", "the app", median(app["plays"]))
        yield Row(f"{name} plays", ours["plays"], "s", "JupyterLite", median(lite["plays"]))
        yield Row(f"{name}: fetched by then", ours["kB"], "kB", "budget", 400)
        yield Row(f"{name}: first response", ours["responds"], "s", "JupyterLite", median(lite["responds"]))
        yield Row(f"{name}: first response", ours["responds"], "s", "JupyterLite at its best", best)
        yield Row(f"{name}: sooner than that by", best / ours["responds"], "times", "goal", SOONER)


def playback(browser: Any, folder: Path) -> Iterator[Row]:
    for entry in ENTRIES:
        with Host(folder, holding_python=True) as site:
            tab = Tab(browser)
            tab.page.goto(f"{site.url}/{page_of(entry)}#lesson={entry.lesson}&v=1")
            tab.wait_for_figures()
            fetched = site.bytes_for_first_picture()
            yield Row(f"{entry.file}: fetched for the first picture", fetched / 1e3, "kB", "budget", 400)
            site.python.set()
            tab.wait_for_python()
            tab.page.wait_for_selector("html[data-kept]")
            if entry.lesson == "sandbox":  # Its default step size allows 50 frames a second.
                for preset in list(SandboxLesson.presets)[:-1]:
                    tab.button(preset).click()
                    tab.settle()
                    yield Row(f"sandbox, {preset}", tab.page.evaluate(FRAME_RATE), "frames/s", "goal", 45)
            else:
                with_a_step_for_every_frame(tab, entry.lesson)
                tab.button("Restart").click()
                yield Row(f"{entry.file} plays", tab.page.evaluate(FRAME_RATE), "frames/s", "goal", 55)
            tab.close()


def run() -> Iterator[Row]:
    with chromium() as browser, tempfile.TemporaryDirectory() as scratch:
        folder, pyodide = Path(scratch, "site"), assemble(Path(scratch))
        with contextlib.redirect_stdout(sys.stderr):
            seconds = milliseconds(build, folder, pyodide) / 1e3
        yield Row("the build", seconds, "s", "budget", 120)
        with Host(folder) as site:
            yield from drags(browser, site.url, VISITS)
            yield from arrivals(browser, site.url)
        yield from playback(browser, folder)
