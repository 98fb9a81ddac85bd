"""The class vote, as the lecturer and the students use it."""

import csv
import io
import re

import pytest
import zxingcpp
from PIL import Image
from playwright.sync_api import expect

from ..phones import Phone
from .checks import OVERFLOW, assert_accessible, assert_none
from .tab import ENTRIES, PHONE, on_page

PANEL_OVERFLOW = """() => [document.querySelector(".sw-vote")]
  .flatMap(panel => [panel.scrollWidth - panel.clientWidth, panel.scrollHeight - panel.clientHeight]).filter(Boolean)"""
# This records whether a verdict is visible in any frame.
WATCH = """(function look() {
  window.leaked ||= [...document.querySelectorAll(".sw-stage .sw-note")].some(note => note.checkVisibility());
  requestAnimationFrame(look);
})()"""


def start_vote(tab):
    """Start a vote, and return the address in its QR code. The tests' app listens only on this computer."""
    tab.button("Class vote").click()
    rehearse = tab.button("Try it on this computer")
    expect(rehearse.or_(tab.button("Reveal"))).to_be_visible()
    if rehearse.is_visible():
        expect(tab.page.get_by_role("dialog")).to_contain_text("stepwidgets serve --ip 0.0.0.0")
        rehearse.click()
    (code,) = zxingcpp.read_barcodes(Image.open(io.BytesIO(tab.page.locator(".sw-vote-code").screenshot())))
    expect(tab.page.locator(".sw-vote .sw-vote-address")).to_have_text(code.text.removeprefix("http://"))
    return code.text


def test_a_class_votes_twice_survives_reloads_and_follows_to_another_lesson(app, visit):
    tab = visit(f"{app.url}/voila/render/02_decay.ipynb#lesson=decay&h=0.3&k=10&projector=true&v=1")
    count, verdicts = tab.page.locator(".sw-vote-count"), tab.page.locator(".sw-stage .sw-note:visible")
    address = start_vote(tab)
    kernels = {kernel.pid for kernel in app.kernels()}
    phone, other = visit(address, wait=False, ignore="status of 400", **PHONE), Phone(address)
    status = phone.page.get_by_role("status")
    for option in ("explode", "stay smooth"):
        phone.page.get_by_role("button", name=option).tap()
        expect(status).to_contain_text(f"counted: {option}")
    expect(status).to_be_in_viewport(ratio=0.99)
    other.vote("explode")
    expect(count).to_have_text("2 have voted")
    assert {kernel.pid for kernel in app.kernels()} <= kernels
    expect(tab.page.locator(".sw-prediction .sw-note:empty")).to_have_css("padding-top", "0px")
    assert_accessible(phone)
    assert_accessible(tab, ".sw")

    tab.drag("h", 0.1)
    expect(tab.page.locator(".sw-error")).to_contain_text("The class is voting")
    tab.button("Vote again").dblclick()
    expect(status).to_contain_text("Your first vote was stay smooth")
    phone.page.get_by_role("button", name="explode").tap()
    expect(count).to_have_text("1 has voted")
    phone.page.reload()
    expect(phone.page.get_by_role("button", name="explode")).to_have_attribute("aria-pressed", "true")

    # The vote's own settings come back even if the address has lost them, as it has for a lesson with no link.
    tab.page.add_init_script(WATCH)
    tab.page.evaluate("history.replaceState(null, '', '#lesson=decay&v=1')")
    tab.page.reload()
    expect(count).to_have_text("1 has voted")
    expect(tab.box("h")).to_have_value("0.3")
    assert not tab.page.evaluate("leaked")

    tab.page.emulate_media(reduced_motion="no-preference")
    tab.button("Reveal").click()
    tab.button("Pause").click()
    tab.page.emulate_media(reduced_motion="reduce")
    expect(tab.page.locator(".sw-score")).to_have_text(
        ["First vote 1 of 2 right", "Second vote 1 of 1 right"]
    )
    expect(tab.page.locator('[data-right="true"]')).to_have_text("✓ explode1st 1 (50%)2nd 1 (100%)")
    expect(verdicts.first).to_be_visible()
    expect(phone.page.locator(".verdict")).to_have_text("✓ You were right")
    assert_none(tab.page, PANEL_OVERFLOW)
    assert_accessible(tab, ".sw")
    tab.button("Close").click()
    expect(tab.button("Start the tour")).to_be_visible()

    # The largest stable step for a penalty force is asked as a number.
    tab.page.goto(
        f"{app.url}/voila/render/04_particle_on_line.ipynb#lesson=particle_on_line&projector=true&v=1"
    )
    assert start_vote(tab) == address
    box = phone.page.get_by_role("textbox")
    box.fill("3 kg")
    box.press("Enter")
    expect(phone.page.locator("#refusal")).to_contain_text("wrong unit")
    box.fill("0,5 s")
    box.press("Enter")
    expect(status).to_contain_text("counted: 0.5 s")
    other.vote("40 ms")
    tab.button("Reveal").click()
    expect(tab.page.locator(".sw-truth")).to_have_text("✓ 0.04 s")
    expect(phone.page.locator(".verdict")).to_have_text("✕ You were not right")
    tab.drag("h", 0.1)
    expect(tab.page.locator(".sw-vote")).to_be_hidden()
    with tab.page.expect_download() as download:
        tab.button("Download").click()
        tab.button("CSV, the class's votes").click()
    rows = csv.DictReader(io.StringIO(download.value.path().read_text(encoding="utf-8-sig")))
    assert [(row["round"], row["answer"], row["right"]) for row in rows if row["votes"] == "1"] == [
        ("1", "stay smooth", "no"),
        ("1", "explode", "yes"),
        ("2", "explode", "yes"),
        ("1", "0.04", "yes"),
        ("1", "0.5", "no"),
    ]


@pytest.mark.slow
@on_page(*(entry.lesson for entry in ENTRIES))
def test_a_vote_on_the_tours_question_fits_the_projector(tab):
    step = next(index for index, step in enumerate(tab.lesson.tour) if step.ask)
    tab.follow(f"#lesson={tab.name}&tour_step={step}&projector=true&v=1")
    phone = Phone(start_vote(tab))
    question = phone.look()["question"]
    shown = tab.page.locator(".sw-question > p").text_content()
    assert re.sub(r"\W", "", shown) == re.sub(r"\W", "", question["prompt"])
    tab.button("Vote again").click()
    expect(tab.button("Vote again")).to_be_disabled()
    phone.vote((question["options"] or ["1"])[0])
    for phase in ("Reveal", "Close"):
        expect(tab.button(phase)).to_be_in_viewport()
        assert_none(tab.page, OVERFLOW)
        assert_none(tab.page, PANEL_OVERFLOW)
        tab.button(phase).click()
    expect(tab.page.locator(".sw-vote")).to_be_hidden()
    expect(tab.page.locator(".sw-place")).to_contain_text(f"Step {step + 1} of")
    assert phone.look()["result"]["right"] is not None
