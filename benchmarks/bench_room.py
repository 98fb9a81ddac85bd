"""Compare `stepwidgets serve` with stock Voila on the same notebook, when one machine serves a class.

The 30 students speak the page's protocol but draw nothing, since 30 browsers would overload the server's
own cores. A real Chromium times the first figure alone, on a slow network, and in the full room.
"""

import asyncio
import contextlib
import random
import statistics
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import psutil
from stepwidgets.app import notebooks

from tests import harness
from tests.browser.tab import Tab
from tests.student import Student

from .measure import Row, chromium

STUDENTS, ARRIVING, CULL = 30, 60, 20  # ARRIVING and CULL are in seconds.
VISITS = 7  # Each median is taken over this many visits by Chromium.
WIFI = {"offline": False, "latency": 20, "downloadThroughput": 20e6 / 8, "uploadThroughput": 20e6 / 8}
# This measures the seconds until the first figure is painted, and the megabytes that were fetched by then.
# The page times itself, since Playwright looks only twice a second.
FIRST_FIGURE = f"""window.firstFigure = new Promise(done => {{
  const fetched = () => performance.getEntries().reduce((sum, entry) => sum + (entry.transferSize ?? 0), 0);
  const report = () => done([performance.now() / 1e3, fetched() / 1e6]);
  const look = () => requestAnimationFrame(() => document.querySelector({harness.DRAWN!r}) ? setTimeout(report) : look());
  look();
}})"""


def stock() -> Any:
    return harness.server(
        "voila", notebooks.folder() / notebooks.HOME, "--no-browser", "--port={port}", "--Voila.ip=127.0.0.1"
    )


def cpu_seconds(processes: list[psutil.Process]) -> float:
    total = 0.0
    for process in processes:
        with contextlib.suppress(psutil.Error):
            total += sum(process.cpu_times()[:2])
    return total


def wait_for_quiet(server: harness.Server) -> None:
    """Wait until the server's kernels are ready."""
    while True:
        before = cpu_seconds([server.process, *server.kernels()])
        time.sleep(3)
        if abs(cpu_seconds([server.process, *server.kernels()]) - before) < 0.1:
            return


@contextlib.contextmanager
def visit(browser: Any, server: harness.Server, network: dict[str, Any] | None = None) -> Iterator[Tab]:
    """Yield a tab that has opened the dashboard with an empty cache."""
    tab = Tab(browser)
    if network:
        session = tab.context.new_cdp_session(tab.page)
        session.send("Network.enable")
        session.send("Network.emulateNetworkConditions", network)
    tab.page.add_init_script(FIRST_FIGURE)
    tab.page.goto(server.url, wait_until="commit")
    tab.wait_for_figures()
    yield tab
    tab.close()


def first_figure(browser: Any, server: harness.Server, network: dict[str, Any] | None = None) -> list[float]:
    with visit(browser, server, network) as tab:
        return tab.page.evaluate("firstFigure")


def alone(browser: Any) -> Iterator[Row]:
    with harness.app() as ours, stock() as theirs:
        for where, network in (("on the same machine", None), ("at 20 Mbit/s and 20 ms", WIFI)):
            found = []
            for _ in range(VISITS):  # The servers take turns, so that a busy moment slows both.
                wait_for_quiet(ours)
                peer = first_figure(browser, theirs, network)
                wait_for_quiet(theirs)
                found.append([first_figure(browser, ours, network), peer])
            (seconds, size), (peer_seconds, peer_size) = np.median(found, axis=0)
            yield Row(f"first figure in Chromium, {where}", seconds, "s", "stock Voila", peer_seconds)
        yield Row("fetched before the first figure", size, "MB", "stock Voila", peer_size)

        with visit(browser, ours) as tab:
            wait_for_quiet(ours)
            start, before = time.perf_counter(), cpu_seconds(ours.kernels())
            tab.frames(300)
            share = (cpu_seconds(ours.kernels()) - before) / (time.perf_counter() - start)
        yield Row("kernel CPU while it plays", 100 * share, "% of a core")


@dataclass
class Lecture:
    """The measurements of one server during one lecture."""

    data_seconds: list[float] = field(
        default_factory=list
    )  # This is each student's wait for the first figure's data.
    slider_ms: list[float] = field(default_factory=list)
    chromium_seconds: float = 0.0
    megabytes: float = 0.0  # This is the mean memory of a kernel.


def lecture(browser: Any, server: harness.Server) -> Lecture:
    found, over, rng = Lecture(), threading.Event(), random.Random(0)

    async def attend(delay: float) -> None:
        await asyncio.sleep(delay)
        start = time.perf_counter()
        student = await Student().open(server.url)
        found.data_seconds.append(time.perf_counter() - start)
        while not over.is_set():
            start = time.perf_counter()
            await student.ask(values={"h": rng.randint(2, 100) / 100})
            if not drawing:
                found.slider_ms.append(1e3 * (time.perf_counter() - start))
            await asyncio.sleep(rng.uniform(0.5, 1.5))
        student.socket.close()  # The server is not told, as when a laptop is closed.
        await asyncio.sleep(0.1)

    async def room() -> None:
        await asyncio.gather(*(attend(ARRIVING * i / STUDENTS) for i in range(STUDENTS)))

    drawing = False  # Sliders are not timed while Chromium uses the server's cores.
    with ThreadPoolExecutor() as pool:
        attending = pool.submit(asyncio.run, room())
        try:
            harness.wait_until(lambda: len(found.data_seconds) == STUDENTS or attending.done(), 600)
            time.sleep(10)
            found.megabytes = statistics.mean(kernel.memory_info().rss for kernel in server.kernels()) / 1e6
            drawing, times = True, []
            for _ in range(VISITS):
                times.append(first_figure(browser, server)[0])
                time.sleep(5)
            found.chromium_seconds = statistics.median(times)
        finally:
            over.set()
        attending.result()
    return found


def full_room(browser: Any) -> Iterator[Row]:
    with stock() as server:
        theirs = lecture(browser, server)
    with harness.app("--cull-after", CULL) as server:
        wait_for_quiet(server)
        ready = len(server.kernels())
        ours = lecture(browser, server)
        emptied = time.perf_counter()
        harness.wait_until(lambda: len(server.kernels()) <= ready)
        culled = time.perf_counter() - emptied
    label = f"{STUDENTS} students:"
    yield Row(
        f"{label} first figure in Chromium",
        ours.chromium_seconds,
        "s",
        "stock Voila",
        theirs.chromium_seconds,
    )
    for what, unit, samples in (
        ("first figure's data", "s", (ours.data_seconds, theirs.data_seconds)),
        ("slider response", "ms", (ours.slider_ms, theirs.slider_ms)),
    ):
        for name, rank in (("median", 50), ("95th percentile", 95)):
            mine, peer = (float(np.percentile(sample, rank)) for sample in samples)
            yield Row(f"{label} {what}, {name}", mine, unit, "stock Voila", peer)
    yield Row("resident memory a student", ours.megabytes, "MB", "budget", 150)
    yield Row("until only the preheated kernels are left", culled, "s", "`--cull-after`", CULL)


def all_at_once() -> Iterator[Row]:
    """Measure the time until the last student has the first figure's data."""

    async def rush(server: harness.Server) -> float:
        start = time.perf_counter()
        students = await asyncio.gather(*(Student().open(server.url) for _ in range(STUDENTS)))
        seconds = time.perf_counter() - start
        for student in students:
            student.socket.close()
        await asyncio.sleep(0.1)
        return seconds

    with stock() as server:
        peer = asyncio.run(rush(server))
    for options in ((), ("--preheat", str(STUDENTS))):
        with harness.app(*options) as server:
            wait_for_quiet(server)
            seconds = asyncio.run(rush(server))
        label = f"{STUDENTS} students at once: the last one's data" + f", `{' '.join(options)}`" * bool(
            options
        )
        yield Row(label, seconds, "s", "stock Voila", peer)


def run() -> Iterator[Row]:
    with chromium() as browser:
        yield from alone(browser)
        yield from full_room(browser)
    yield from all_at_once()
