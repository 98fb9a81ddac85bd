"""A lesson in a slide or a course page on another origin, and its QR code."""

import io
import shutil

import pytest
import stepwidgets as sw
import zxingcpp
from PIL import Image
from playwright.sync_api import expect

from .. import harness
from .checks import OVERFLOW, assert_none, expect_verdicts
from .tab import CLIPBOARD, SLOW, on_page

REVEAL = harness.ROOT / "node_modules/reveal.js/dist"
PAGE = '<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">'
DECK = """<link rel="stylesheet" href="reveal.css"><script src="reveal.js"></script>
<div class="reveal"><div class="slides"><section>{}</section><section>The next slide</section></div></div>
<script>Reveal.initialize({{ transition: "none" }})</script>"""
DECAY = "/voila/render/02_decay.ipynb"


def use_embedded(visit, kind, code, h, folder, url):
    """Put the embed code in a "page" or a "deck" of slides, and use the lesson there."""
    harness.require(REVEAL.exists(), "reveal.js is missing. Run: npm install")
    for name in ("reveal.js", "reveal.css"):
        shutil.copy(REVEAL / name, folder)
    (folder / f"{kind}.html").write_text(
        PAGE + (DECK.format(code) if kind == "deck" else code), encoding="utf-8"
    )
    tab = visit(f"{url}/{kind}.html", wait=False)
    frame = tab.page.frame_locator("iframe")
    expect_verdicts(frame, sw.DecayLesson(h=h), timeout=SLOW)
    expect(frame.get_by_role("heading")).to_have_count(0)
    expect(frame.get_by_role("link")).to_have_count(0)
    assert_none(tab.page.frames[1], OVERFLOW)
    frame.get_by_role("button", name="Restart").click()
    tab.page.keyboard.press("ArrowRight")
    expect(frame.locator(".sw-time")).to_have_text(f"t = {h} s")
    frame.get_by_role("slider").first.press("ArrowRight")
    expect(frame.get_by_role("textbox").first).not_to_have_value(str(h))
    if kind == "deck":
        assert tab.page.evaluate("Reveal.getIndices().h") == 0
        tab.page.mouse.click(5, 5)
        tab.page.keyboard.press("ArrowRight")
        expect(tab.page.get_by_text("The next slide").first).to_be_in_viewport()
    tab.page.goto("about:blank")


@pytest.mark.site
def test_the_site_in_a_page_before_python_and_in_a_deck_with_python(shipped_site, host, visit, tmp_path):
    site, slides = host(shipped_site, holding_python=True), host(tmp_path)
    tab = visit(f"{site.url}/02_decay.html", wait=False, **CLIPBOARD)
    assert "tour_step=0" in tab.copy("Copy embed code")
    tab.button("Free play").click()
    tab.button("Exploding").click()
    code = tab.copy("Copy embed code")
    tab.type("h", "0.123")
    tab.button("Copy embed code").click()
    expect(tab.page.get_by_text("Nothing was copied.")).to_be_in_viewport()
    tab.page.goto("about:blank")

    use_embedded(visit, "page", code, 0.22, tmp_path, slides.url)
    site.python.set()
    use_embedded(visit, "deck", code.replace("h=0.22", "h=0.25"), 0.25, tmp_path, slides.url)


@pytest.mark.slow
def test_the_app_in_a_page_and_a_deck_frees_its_seat(host, visit, tmp_path):
    slides = host(tmp_path)
    with harness.app("--allow-embed", f"{slides.url}/deck.html", "--preheat", "0") as app:
        tab = visit(app.url + DECAY, **CLIPBOARD)
        tab.type("h", "0.25")
        code = tab.copy("Copy embed code")
        tab.page.goto("about:blank")
        for kind in ("page", "deck"):
            use_embedded(visit, kind, code, 0.25, tmp_path, slides.url)
        harness.wait_until(lambda: not app.kernels(), 30)


def test_without_the_flag_the_app_refuses_a_frame(app, host, visit, tmp_path):
    (tmp_path / "page.html").write_text(f'{PAGE}<iframe src="{app.url}{DECAY}?embed=1"></iframe>')
    tab = visit(f"{host(tmp_path).url}/page.html", wait=False)
    harness.wait_until(lambda: tab.frames(2) or any("frame-ancestors" in text for text in tab.problems))
    expect(tab.page.frame_locator("iframe").locator(".sw")).to_have_count(0)
    tab.problems.clear()


@on_page("decay")
def test_the_qr_code_holds_the_current_link(app, tab):
    tab.page.evaluate(
        "document.body.dataset.jpThemeLight = false"
    )  # The code must be readable in the dark theme.
    tab.button("Projector").click()
    tab.type("h", "0.0123")
    tab.button("QR code").click()
    expect(tab.page.get_by_role("dialog")).to_contain_text("Only this computer can open this address")
    (code,) = zxingcpp.read_barcodes(Image.open(io.BytesIO(tab.page.screenshot())))
    assert code.text.startswith(f"{app.url}{DECAY}#")
    assert (sw.from_link(code.text).h, sw.from_link(code.text).projector) == (0.0123, False)
    tab.page.keyboard.press("Escape")
    expect(tab.page.get_by_role("dialog")).to_be_hidden()
    expect(tab.page.locator(".sw-projector")).to_be_visible()
    tab.page.evaluate("light => document.body.dataset.jpThemeLight = light", not tab.is_dark)
