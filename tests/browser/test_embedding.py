"""A lesson in a slide or a course page on another origin, and its QR code."""

import functools
import io
import shutil

import pytest
import stepwidgets as sw
import zxingcpp
from PIL import Image
from playwright.sync_api import expect

from .. import harness
from .tab import ENTRIES
from .test_pages import OVERFLOW

REVEAL = harness.ROOT / "node_modules/reveal.js/dist"
PAGE = '<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">'
DECK = """<link rel="stylesheet" href="reveal.css"><script src="reveal.js"></script>
<div class="reveal"><div class="slides"><section>{}</section><section>The next slide</section></div></div>
<script>Reveal.initialize({{ transition: "none" }})</script>"""
CLIPBOARD = {"permissions": ["clipboard-read", "clipboard-write"]}
DECAY = "/voila/render/02_decay.ipynb"


def embed_code(visit, url):
    tab = visit(url, **CLIPBOARD)
    tab.wait_for_python()
    tab.type("h", "0.25")
    tab.button("Copy embed code").click()
    expect(tab.page.get_by_text("Copied.")).to_be_visible()
    code = tab.page.evaluate("navigator.clipboard.readText()")
    tab.page.goto("about:blank")
    return code


def use_in_a_page_and_a_deck(visit, code, folder, url):
    harness.require(REVEAL.exists(), "reveal.js is missing. Run: npm install")
    for name in ("reveal.js", "reveal.css"):
        shutil.copy(REVEAL / name, folder)
    for name, body in (("page", code), ("deck", DECK.format(code))):
        (folder / f"{name}.html").write_text(PAGE + body, encoding="utf-8")
        tab = visit(f"{url}/{name}.html", wait=False)
        frame = tab.page.frame_locator("iframe")
        expect(frame.locator(".sw-note").first).to_contain_text("hk = 2.5 is above 2", timeout=180_000)
        expect(frame.get_by_role("heading")).to_have_count(0)
        expect(frame.get_by_role("link")).to_have_count(0)
        assert tab.page.frames[1].evaluate(OVERFLOW) == [0, 0]
        frame.get_by_role("button", name="Restart").click()
        tab.page.keyboard.press("ArrowRight")
        expect(frame.locator(".sw-time")).to_have_text("t = 0.25 s")
        frame.get_by_role("slider").first.press("ArrowRight")
        expect(frame.get_by_role("textbox").first).not_to_have_value("0.25")
        if name == "deck":
            assert tab.page.evaluate("Reveal.getIndices().h") == 0
            tab.page.mouse.click(5, 5)
            tab.page.keyboard.press("ArrowRight")
            expect(tab.page.get_by_text("The next slide").first).to_be_in_viewport()
        tab.page.goto("about:blank")


@pytest.mark.site
def test_the_site_in_a_page_and_a_deck(shipped_site, host, visit, tmp_path):
    code = embed_code(visit, f"{host(shipped_site).url}/02_decay.html#lesson=decay&v=1")
    use_in_a_page_and_a_deck(visit, code, tmp_path, host(tmp_path).url)


@pytest.mark.site
def test_before_python_the_button_says_whether_it_has_copied(shipped_site, host, visit):
    tab = visit(f"{host(shipped_site, holding_python=True).url}/02_decay.html", **CLIPBOARD)
    tab.button("Copy embed code").click()
    expect(tab.page.get_by_text("Copied.")).to_be_in_viewport()
    assert "tour_step=0" in tab.page.evaluate("navigator.clipboard.readText()")
    tab.type("h", "0.123")
    tab.button("Copy embed code").click()
    expect(tab.page.get_by_text("Nothing was copied.")).to_be_in_viewport()


@pytest.mark.site
@pytest.mark.parametrize("entry", ENTRIES, ids=lambda entry: entry.lesson)
def test_every_lesson_fits_its_frame(entry, shipped_site, host, visit):
    site = host(shipped_site, holding_python=True)
    tab = visit(f"{site.url}/{entry.file.replace('.ipynb', '.html')}?embed=1", width=960, height=600)
    for next_one in ("Next", "Free play", None):
        tab.settle()
        assert tab.page.evaluate(OVERFLOW) == [0, 0]
        assert min(area.bounding_box()["height"] for area in tab.page.locator(".sw-area").all()) > 60
        if next_one:
            tab.button(next_one).click()


@pytest.mark.slow
def test_the_app_in_a_page_and_a_deck_frees_its_seat(host, visit, tmp_path):
    slides, visit = host(tmp_path), functools.partial(visit, watched=False)
    with harness.app("--allow-embed", f"{slides.url}/deck.html", "--preheat", "0") as app:
        use_in_a_page_and_a_deck(visit, embed_code(visit, app.url + DECAY), tmp_path, slides.url)
        harness.wait_until(lambda: not app.kernels(), 30)


def test_without_the_flag_the_app_refuses_a_frame(app, host, visit, tmp_path):
    (tmp_path / "page.html").write_text(f'{PAGE}<iframe src="{app.url}{DECAY}?embed=1"></iframe>')
    tab = visit(f"{host(tmp_path).url}/page.html", wait=False)
    harness.wait_until(lambda: tab.frames(2) or any("frame-ancestors" in text for text in tab.problems))
    expect(tab.page.frame_locator("iframe").locator(".sw")).to_have_count(0)
    tab.problems.clear()


def test_the_qr_code_holds_the_present_link(app, visit):
    tab = visit(app.url + DECAY, color_scheme="dark")
    tab.button("Projector").click()
    tab.type("h", "0.0123")
    tab.button("QR code").click()
    expect(tab.page.get_by_role("dialog")).to_contain_text("Only this machine can open this address")
    (code,) = zxingcpp.read_barcodes(Image.open(io.BytesIO(tab.page.screenshot())))
    assert code.text.startswith(f"{app.url}{DECAY}#")
    assert (sw.from_link(code.text).h, sw.from_link(code.text).projector) == (0.0123, False)
    tab.page.keyboard.press("Escape")
    expect(tab.page.get_by_role("dialog")).to_be_hidden()
    expect(tab.page.locator(".sw-projector")).to_be_visible()
