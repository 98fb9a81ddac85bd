"""One machine, one room: `stepwidgets serve` beside stock Voila on the same notebook.

The 30 students speak the page's protocol but draw nothing, since 30 browsers would swamp the server's
own cores. One real Chromium times the first figure on an idle server.
"""

import asyncio
import contextlib
import random
import statistics
import time
from collections.abc import Iterator
from typing import Any

import numpy as np
import psutil
from stepwidgets.app import notebooks

from tests import harness
from tests.browser.tab import Tab
from tests.student import Student

from .measure import Row, chromium

STUDENTS, ARRIVING, STAYING, CULL = 30, 60, 10, 20  # the last three in seconds


def stock() -> Any:
    return harness.server(
        "voila", notebooks.folder() / notebooks.HOME, "--no-browser", "--port={port}", "--Voila.ip=127.0.0.1"
    )


def wait_for_quiet(server: harness.Server) -> None:
    def used() -> float:
        with contextlib.suppress(psutil.Error):
            return sum(sum(p.cpu_times()[:2]) for p in [server.process, *server.process.children()])
        return time.monotonic()

    while True:
        before = used()
        time.sleep(2)
        if used() - before < 0.05:
            return


async def lesson_hour(server: harness.Server) -> tuple[list[float], list[float], float]:
    """Seconds to each first figure, milliseconds for each slider move, and megabytes a kernel."""
    firsts, responses, rng = [], [], random.Random(0)

    async def attend(delay: float) -> Student:
        await asyncio.sleep(delay)
        start = time.perf_counter()
        student = await Student().open(server.url)
        firsts.append(time.perf_counter() - start)
        while time.perf_counter() < end:
            start = time.perf_counter()
            await student.ask(values={"h": rng.randint(2, 100) / 100})
            responses.append(1e3 * (time.perf_counter() - start))
            await asyncio.sleep(rng.uniform(0.5, 1.5))
        return student

    end = time.perf_counter() + ARRIVING + STAYING
    students = await asyncio.gather(*(attend(ARRIVING * i / STUDENTS) for i in range(STUDENTS)))
    memory = statistics.mean(kernel.memory_info().rss for kernel in server.kernels()) / 1e6
    for student in students:
        student.socket.close()
    await asyncio.sleep(1)
    return firsts, responses, memory


def alone(browser: Any, server: harness.Server) -> tuple[float, float]:
    """Seconds to the first figure with an empty cache, and the kernels' share of a core while it plays."""
    times = []
    for _ in range(3):
        wait_for_quiet(server)
        tab = Tab(browser)
        tab.context.unroute_all()  # watching every request would slow them all
        tab.context.route("https://**", lambda route: route.abort())
        start = time.perf_counter()
        tab.page.goto(server.url, wait_until="commit")
        tab.wait_for_figures()
        times.append(time.perf_counter() - start)
        wait_for_quiet(server)
        before = sum(sum(kernel.cpu_times()[:2]) for kernel in server.kernels())
        tab.frames(120)
        busy = (sum(sum(kernel.cpu_times()[:2]) for kernel in server.kernels()) - before) / 2
        tab.close()
    return statistics.median(times), busy


def run() -> Iterator[Row]:
    with chromium() as browser:
        with stock() as server:
            their_first, _ = alone(browser, server)
        with harness.app() as server:
            our_first, busy = alone(browser, server)
    yield Row("first figure, one Chromium", our_first, "s", "stock Voila", their_first)
    yield Row("kernel CPU while it plays", 100 * busy, "% of a core")

    with stock() as server:
        theirs = asyncio.run(lesson_hour(server))
    with harness.app("--cull-after", CULL) as server:
        wait_for_quiet(server)
        ready = len(server.kernels())
        ours = asyncio.run(lesson_hour(server))
        emptied = time.perf_counter()
        harness.wait_until(lambda: len(server.kernels()) <= ready)
        culled = time.perf_counter() - emptied
    for what, unit, column in (("first figure's data", "s", 0), ("slider response", "ms", 1)):
        for name, rank in (("median", 50), ("95th percentile", 95)):
            mine, peer = (float(np.percentile(result[column], rank)) for result in (ours, theirs))
            yield Row(f"30 students: {what}, {name}", mine, unit, "stock Voila", peer)
    yield Row("memory a student (resident)", ours[2], "MB", "budget", 150)
    yield Row("until only the preheated kernels are left", culled, "s", "`--cull-after`", CULL)
