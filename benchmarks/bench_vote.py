"""Measure a class vote: 300 phones join and vote, while a projector plays a lesson in Chromium."""

import os
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

from playwright.sync_api import expect

from tests import harness
from tests.browser.tab import Tab
from tests.phones import Phone

from .bench_page import FRAME_RATE
from .measure import Row, chromium

PHONES = int(os.environ.get("PHONES", 300))
ASK_EVERY = 1.5  # A phone's page asks the server for news this often, in seconds.
LESSON = "voila/render/02_decay.ipynb#lesson=decay&h=0.3&k=10&projector=true&v=1"
OPTIONS = ("explode", "stay smooth", "sit on the edge")


def megabytes(app: harness.Server) -> float:
    return sum(process.memory_info().rss for process in (app.process, *app.process.children(True))) / 1e6


def join_and_vote(address: str, index: int) -> Phone:
    phone = Phone(address)
    phone.vote(OPTIONS[index % 3])
    return phone


def keep_asking(phone: Phone, index: int, until: float) -> None:
    time.sleep(ASK_EVERY * index / PHONES)
    while time.monotonic() < until:
        phone.look()
        time.sleep(ASK_EVERY)


def run() -> Iterator[Row]:
    expect.set_options(timeout=60_000)
    with (
        harness.app("--preheat", "0", "--max-students", "2") as app,
        chromium() as browser,
        ThreadPoolExecutor(PHONES) as hall,
    ):
        # The voting page holds its run still until Reveal, so a second projector plays during the vote.
        lecturer, playing = Tab(browser), Tab(browser)
        for tab in (lecturer, playing):
            tab.page.goto(f"{app.url}/{LESSON}")
            tab.wait_for_figures()
            tab.wait_for_equations()
        before = megabytes(app)
        lecturer.button("Class vote").click()
        lecturer.button("Try it on this computer").click()
        expect(lecturer.button("Reveal")).to_be_visible()
        address = f"http://{lecturer.page.locator('.sw-vote .sw-vote-address').text_content()}"

        def frame_rate(tab: Tab) -> float:
            tab.button("Restart").click()
            return tab.page.evaluate(FRAME_RATE)

        def timed(index: int) -> tuple[Phone, float]:
            return join_and_vote(address, index), time.monotonic()

        alone = frame_rate(playing)
        playing.button("Restart").click()
        playing.page.evaluate(f"() => void (window.rate = ({FRAME_RATE})())")
        start = time.monotonic()
        phones, ends = zip(*hall.map(timed, range(PHONES)), strict=True)
        yield Row(
            f"{PHONES} phones load the page and vote, all at once", max(ends) - start, "s", "budget", 10
        )
        yield Row("a projector meanwhile", playing.page.evaluate("rate"), "frames/s", "with no phones", alone)
        expect(lecturer.page.locator(".sw-vote-count")).to_have_text(f"{PHONES} have voted")
        playing.button(
            "Pause"
        ).click()  # Closing the page would free its kernel, and hide the memory of the vote.

        lecturer.button("Vote again").click()
        expect(lecturer.button("Vote again")).to_be_disabled()
        list(hall.map(lambda phone: phone.vote("explode"), phones))
        lecturer.button("Reveal").click()
        expect(lecturer.button("Close")).to_be_visible()
        until = time.monotonic() + 6
        asking = [hall.submit(keep_asking, phone, index, until) for index, phone in enumerate(phones)]
        yield Row("the projector after Reveal", frame_rate(lecturer), "frames/s", "with no phones", alone)
        for each in asking:
            each.result()
        scores = [
            f"First vote {len(phones[::3])} of {PHONES} right",
            f"Second vote {PHONES} of {PHONES} right",
        ]
        expect(lecturer.page.locator(".sw-score")).to_have_text(scores)
        kept = sum(
            phone.look()["result"]["votes"] == [OPTIONS[i % 3], "explode"] for i, phone in enumerate(phones)
        )
        yield Row("phones that lost a vote", PHONES - kept, "phones")
        yield Row(
            "memory that the vote adds to the server and its kernels",
            megabytes(app) - before,
            "MB",
            "budget",
            50,
        )
