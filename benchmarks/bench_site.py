"""The static site, on the runtime that its tests assemble, beside the app."""

import contextlib
import statistics
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tests import harness
from tests.browser.pyodide_runtime import served_site
from tests.browser.tab import Tab

from .measure import Row, chromium

# Seconds since the navigation began, once the lesson is drawn and nothing covers it.
SHOWN = f"""() => {{
  const lesson = document.querySelector("iframe")?.contentDocument ?? document;
  return !document.querySelector("#loading") && lesson.querySelector({harness.DRAWN!r}) && performance.now() / 1e3;
}}"""
# Milliseconds from a move of the first slider until Python's answer has changed the verdict.
RESPONSE = """async (stop) => {
  const lesson = document.querySelector("iframe")?.contentDocument ?? document;
  const [slider, verdict] = [".sw-number [type=range]", ".sw-note"].map(name => lesson.querySelector(name));
  const [before, start] = [verdict.textContent, performance.now()];
  slider.value = stop;
  slider.dispatchEvent(new Event("input"));
  while (verdict.textContent === before) await new Promise(requestAnimationFrame);
  return performance.now() - start;
}"""


def visit(browser: Any, url: str) -> tuple[float, float]:
    tab = Tab(browser, reduced_motion="reduce")
    tab.context.unroute_all()
    tab.page.goto(url, wait_until="commit")
    seconds = tab.page.wait_for_function(SHOWN, timeout=180_000).json_value()
    tab.frames(480)  # until the page has finished loading
    response = statistics.median(tab.page.evaluate(RESPONSE, stop) for stop in range(30, 45))
    tab.close()
    return seconds, response


def run() -> Iterator[Row]:
    with chromium() as browser, tempfile.TemporaryDirectory() as folder:
        with contextlib.redirect_stdout(sys.stderr), served_site(Path(folder)) as url:
            site = visit(browser, f"{url}/02_decay.html")
        with harness.app("--preheat", "0") as server:
            app = visit(browser, f"{server.url}/voila/render/02_decay.ipynb")
    yield Row("decay lesson in the site: first figure", site[0], "s", "the app, not preheated", app[0])
    yield Row("decay lesson in the site: slider response", site[1], "ms", "the app", app[1])
