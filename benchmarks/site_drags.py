"""Time drags of the mouse on the site's pages, while Python loads and afterwards."""

import itertools
import time
from collections import defaultdict
from collections.abc import Iterator
from statistics import median, quantiles
from typing import Any

from tests.browser.tab import ENTRIES, page_of

from .measure import Row

BUDGET_MS = 100
WITH_PYTHON = 15  # A visit ends after this many drags since Python arrived or failed.
# These pages get rows of their own.
APART = {"side_by_side": "the dashboard", "particle_on_line": "lesson 4's handle"}
# A lesson has "responded" when the run at the new value is on the screen, and is not faded. The browser reports when it
# shows a text that has the attribute `elementtiming`, so such a text is added to the frame that has the new run.
HELPERS = """
  const find = (selector) => document.querySelector(selector);
  const visible = (selector) => [...document.querySelectorAll(selector)].filter((each) => each.checkVisibility());
  const until = async (condition) => {
    while (!condition()) await new Promise(requestAnimationFrame);
    return performance.now();
  };
  const responded = async () => {
    await new Promise(requestAnimationFrame);
    await until(() => find('.sw[data-waiting="false"]:not(.sw-early, .sw-refused)'));
    const text = Object.assign(document.createElement("div"), { textContent: ".", elementTiming: "shown" });
    text.style = "position: fixed; top: 0; left: 0";
    document.documentElement.append(text);
    return new Promise((resolve) => new PerformanceObserver((entries, observer) => {
      observer.disconnect();
      text.remove();
      resolve(entries.getEntries()[0].renderTime);
    }).observe({ type: "element" }));
  };
"""
# `grip(n, share)` gives the point at which the nth drag starts and the point at which it ends. A drag moves one of the
# sliders that the page shows, or else a handle on a figure.
TIME_THE_DRAGS = f"""if (top === window) {{
  {HELPERS}
  window.grip = (n, share) => {{
    const [sliders, [handle]] = [visible(".sw-number [type=range]"), visible(".sw-handle")];
    const control = sliders[n % sliders.length] ?? handle;
    if (!control) return null;
    const {{ x, y, width, height }} = control.getBoundingClientRect();
    const along = (part) => [x + 8 + part * (width - 16), y + height / 2];
    if (sliders.length) return [along(control.value / control.max), along(share)];
    const area = handle.parentElement.getBoundingClientRect();
    return [along(0.5), [area.x + share * area.width, area.y + ((7 * share) % 1) * area.height]];
  }};
  addEventListener("pointermove", ({{ buttons, timeStamp }}) => {{
    const early = Boolean(find(".sw-coming"));
    if (buttons) window.timed = responded().then((shown) => ({{ early, ms: shown - timeStamp }}));
  }}, true);
}}"""


def visit(browser: Any, url: str, start: float) -> Iterator[tuple[str, float]]:
    """Drag the controls in turn, from one second after the page has loaded. Yield the phase and the time of each drag."""
    with browser.new_context(viewport={"width": 1280, "height": 720}) as context:
        page = context.new_page()
        page.add_init_script(TIME_THE_DRAGS)
        time.sleep(2)  # Chromium uses both cores for a while to open a window.
        page.goto(url)
        time.sleep(1)
        with_python = 0
        for n in itertools.count():
            points = page.evaluate("([n, share]) => grip(n, share)", [n, (start + 0.618 * n) % 1])
            if not points or with_python == WITH_PYTHON:
                return
            page.mouse.move(*points[0])
            page.mouse.down()
            page.mouse.move(*points[1])
            drag = page.evaluate("window.timed")
            page.mouse.up()
            with_python += not drag["early"]
            phase = "while Python loads" if drag["early"] else "afterwards"
            yield phase if n else "the first drag", drag["ms"]
            time.sleep(0.2)


def drags(browser: Any, site: str, visits: int) -> Iterator[Row]:
    together = defaultdict(list)
    for entry in ENTRIES:
        times = []
        for number in range(visits):
            for phase, ms in visit(browser, f"{site}/{page_of(entry)}", (number + 0.5) / visits):
                times.append(ms)
                together[APART.get(entry.lesson, "the lessons' sliders"), phase].append(ms)
        if times:
            yield Row(f"{entry.file}: slowest of {len(times)} drags", max(times), "ms", "budget", BUDGET_MS)
    for (pages, phase), times in together.items():
        name, percentile = f"{pages}, {phase}", quantiles(times, n=20, method="inclusive")[-1]
        figures = {"median": median(times), "95th percentile": percentile, "slowest": max(times)}
        for what, ms in figures.items():
            yield Row(f"{name}: {what}", ms, "ms", "budget", BUDGET_MS)
        yield Row(f"{name}: over the budget", sum(ms > BUDGET_MS for ms in times), "drags", "of", len(times))
