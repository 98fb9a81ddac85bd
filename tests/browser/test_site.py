"""The static site in Chromium: before Python has loaded, after it has loaded, and if it never loads."""

import contextlib
import re

import pytest
import stepwidgets as sw
from playwright.sync_api import expect
from stepwidgets.lesson import catalogue

from .. import harness
from .checks import OVERFLOW, assert_accessible, assert_none, expect_verdicts, verdicts_of, walk_the_tour
from .hosting import LATER, Host
from .shared_python import site_tab
from .tab import CLIPBOARD, ENTRIES, NARROW, SLOW, TOO_SLOW, Tab, page_of, run_all, with_cores

pytestmark = pytest.mark.site
every_lesson = pytest.mark.parametrize("entry", ENTRIES, ids=lambda entry: entry.lesson)
PROBES = r"/lite/api/"  # JupyterLite looks there for files that need not exist.
PAINTED = "() => [...document.querySelectorAll('.sw-area > canvas')].map(canvas => canvas.toDataURL()).join()"
PLACES = """() => [...document.querySelectorAll(".sw-number [type=range]")].map(slider => slider.value / slider.max)
  .concat(document.querySelector(".sw-stage").getBoundingClientRect().top + scrollY)"""
UNRECORDED = "#lesson=decay&h=0.25&k=12&v=1"  # No preset has these settings.


@pytest.fixture(scope="module")
def shared_tab(browser, shipped_site):
    with site_tab(browser, shipped_site) as tab:
        yield tab


@pytest.fixture
def tab(shared_tab):
    with shared_tab.checked():
        yield shared_tab


def press(tab, slider, key):
    """Press a key on a slider, and return the lesson at the link that the page then has."""
    before = tab.page.evaluate("location.hash")
    slider.press(key)
    return sw.from_link(tab.wait_for_link(lambda link: link != before))


def swipe_left(tab, symbol):
    """Move a finger from the middle of a slider toward its left end."""
    box, finger = tab.slider(symbol).bounding_box(), tab.context.new_cdp_session(tab.page)
    for kind, share in (("touchStart", 0.5), ("touchMove", 0.4), ("touchMove", 0.1), ("touchEnd", None)):
        at = [{"x": box["x"] + share * box["width"], "y": box["y"] + box["height"] / 2}] if share else []
        finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": at})


def expect_run(tab, lesson):
    """Wait until the page shows the words that Python has for the lesson, and is not faded."""
    if step := lesson._state["step"]:
        expect(tab.page.locator(".sw-tour-text")).to_have_text(step["text"])
    expect(tab.page.locator(".sw-stage .sw-note:visible")).to_contain_text(verdicts_of(lesson))
    expect(tab.page.locator(".sw-early")).to_have_count(0)


@every_lesson
def test_each_lesson_plays_before_python_and_takes_an_early_change(entry, tab):
    lesson = catalogue.load(entry.lesson)()
    tab.open(page_of(entry), color_scheme="dark" if ENTRIES.index(entry) % 2 else "light")
    notice = tab.page.locator(".sw-absence")
    expect(tab.page.locator(".sw-coming .sw-absence")).to_be_visible()
    expect(tab.page.locator(".sw-text:visible", has_text="$")).to_have_count(0)
    assert_accessible(tab)
    for slider in tab.page.locator(".sw-number input[type=range]:visible").all():
        picture = tab.page.evaluate(PAINTED)
        expect_run(tab, press(tab, slider, "ArrowRight"))
        assert tab.page.evaluate(PAINTED) != picture
    tab.follow(f"#lesson={entry.lesson}&tour_step=0&v=1")
    walk_the_tour(tab, lesson)

    tab.button("Projector").click()
    for name in reversed(lesson.presets):
        tab.button(name).click()
        lesson.preset(name)
        expect(tab.button(name)).to_have_attribute("aria-pressed", "true")
        expect_verdicts(tab.page, lesson)
        assert_none(tab.page, OVERFLOW)
    tab.button("Projector").click()

    time = tab.page.locator(".sw-time")
    tab.button("Restart").click()
    before = time.inner_text(), tab.page.evaluate(PAINTED)
    tab.button("Play").click()
    expect(time).not_to_have_text(before[0])
    harness.wait_until(lambda: tab.page.evaluate(PAINTED) != before[1])
    tab.button("Pause").click()

    tab.page.locator(".sw-number input[type=range]:visible").first.press("ArrowLeft")
    tab.settle()
    tab.start_python()
    if "scipy" in entry.needs:  # The tests' Pyodide has no SciPy.
        expect(notice).to_contain_text("scipy")
        expect_run(tab, sw.from_link(tab.page.url))
    else:
        expect(notice).to_be_hidden()
        changed = sw.from_link(
            tab.wait_for_link(lambda link: link != lesson.link() and "projector" not in link)
        )
        assert changed.settings != lesson.settings
        expect_run(tab, changed)
    tab.page.set_viewport_size(NARROW)
    tab.page.wait_for_function(f"document.documentElement.scrollWidth <= {NARROW['width']}")


def test_the_front_page_answers_its_three_sliders_in_any_order_and_python_goes_on_from_there(tab):
    def lesson(**mode):
        return sw.SideBySide(**{name: float(tab.box(name).input_value()) for name in "hkx"}, **mode)

    tab.open()
    for entry in ENTRIES[1:]:
        expect(tab.page.locator(f'a[href="{page_of(entry)}"]').first).to_be_attached()
    opening = lesson()
    tab.drag("h", 0.185)  # The tour asks for 0.2.
    swipe_left(tab, "k")
    tab.slider("x").press("ArrowRight")
    tab.settle()
    assert lesson().h == 0.2 and lesson().k < opening.k and lesson().x > opening.x
    expect_run(tab, lesson(tour_step=0))
    tab.button("Free play").click()
    expect_run(tab, lesson())
    tab.button("Overshoot").click()
    tab.drag("x", 1)
    tab.drag("k", 1)
    expect_run(tab, sw.SideBySide(h=0.34, k=50, x=3))

    tab.type("h", "0.123")
    tab.slider("k").press("ArrowLeft")
    expect(tab.page.locator(".sw-absence")).to_contain_text("Your change will be made when Python has loaded")
    expect(tab.page.locator(".sw-stage .sw-note:visible")).to_have_count(0)
    waiting, places = lesson(), tab.page.evaluate(PLACES)
    tab.start_python()
    expect_run(tab, waiting)
    assert waiting.h == 0.123 and waiting.k < 50
    assert tab.page.evaluate(PLACES)[1:] == places[1:]  # Only h moves, because Python has read its text.

    tab.button("Overshoot").click()
    tab.slider("k").press("End")  # The recording answers this, and Python must hear of it.
    tab.slider("h").press("ArrowLeft")
    expect_run(tab, sw.SideBySide(h=0.33, k=50))


@every_lesson
def test_every_lesson_fits_its_frame(entry, tab):
    tab.open(f"{page_of(entry)}?embed=1", width=960, height=600)
    tab.wait_for_figures()
    for button in ("Next", "Free play", None):
        tab.settle()
        assert_none(tab.page, OVERFLOW)
        if button:
            tab.button(button).click()


@pytest.mark.parametrize("page", ["", "13_sandbox.html#lesson=sandbox&v=1"])
def test_the_first_picture_waits_for_no_film_and_no_slider(page, shipped_site, host, visit):
    site = host(shipped_site, holding_python=True)
    site.held = LATER
    visit(f"{site.url}/{page}").wait_for_figures()
    assert sum(size for _, size in site.sent) < 400_000


def test_a_lesson_without_controls_gets_no_runs_for_them(shipped_site):
    page = (shipped_site / "19_cloth_lab.html").read_text(encoding="utf-8")
    assert re.search(r'"grids": ?\[\]', page) and "runs-" not in page


def test_a_link_to_a_preset_needs_no_python_and_few_bytes(shipped_site, host, visit):
    site, lesson = host(shipped_site, holding_python=True), sw.DecayLesson()
    lesson.preset("Exploding")
    tab = visit(f"{site.url}/02_decay.html{lesson.link()}")
    expect_verdicts(tab.page, lesson)
    assert site.bytes_for_first_picture() < 400_000

    site.refuses_python = True
    tab.ignore = "pyodide"
    site.python.set()
    expect(tab.page.locator(".sw-absence")).to_contain_text("Python could not be loaded")
    tab.button("Start the tour").click()
    walk_the_tour(tab, lesson)


@pytest.mark.parametrize("policy", [None, "script-src 'self' 'wasm-unsafe-eval'"])
def test_a_page_says_so_if_the_download_of_python_breaks_off(policy, shipped_site, host, visit):
    """The policy forbids the frame's script, so the page reaches the download only through an ordinary worker."""
    site, asked = host(shipped_site), []
    site.added_headers = {"Content-Security-Policy": policy} if policy else {}
    tab = visit("about:blank", wait=False, ignore="Content Security Policy|CompileError|serviceWorker")
    tab.page.add_init_script(with_cores(2))
    first_bytes = {"content_type": "application/wasm", "body": b"\0asm\1\0\0\0\1\x7f"}
    tab.context.route("**/*.wasm", lambda route: asked.append(route) or route.fulfill(**first_bytes))
    tab.page.goto(f"{site.url}/02_decay.html")
    expect(tab.page.locator(".sw-absence")).to_contain_text("Python could not be loaded")
    assert len(asked) == (1 if policy else 2)
    expect(tab.page.locator("iframe")).to_have_count(0)
    expect_run(tab, press(tab, tab.slider("h"), "End"))


@pytest.fixture(scope="module")
def returning(browser, shipped_site):
    """Yield a host and a tab with its own Python and a service worker. Two tests share them, to start Python once."""
    tab = Tab(browser, ignore=f"ERR_|favicon|{PROBES}", reduced_motion="reduce", **CLIPBOARD)
    tab.page.add_init_script(with_cores(2))
    with Host(shipped_site, holding_python=True) as site, contextlib.closing(tab):
        yield site, tab
    assert not tab.problems


def test_another_link_shows_no_picture_until_python_has_made_it(returning):
    site, tab = returning
    tab.page.add_init_script(f'if (!location.pathname.includes("/lite/")) {TOO_SLOW}')
    tab.page.goto(f"{site.url}/02_decay.html{UNRECORDED}")
    expect(tab.page.get_by_text("The settings in this link need Python")).to_be_visible()
    expect(tab.page.locator(".sw-area:visible, .sw-note:visible")).to_have_count(0)
    tab.page.get_by_label("Your name").fill("Ada")
    site.python.set()
    expect_verdicts(tab.page, sw.from_link(UNRECORDED), timeout=SLOW)
    expect(tab.page.locator("iframe.sw-worker")).to_be_attached()  # Python did not need an ordinary worker.
    assert_accessible(tab)

    tab.drag("h", 0.1)
    assert float(tab.box("h").input_value()) * 12 < 1
    expect(tab.verdict()).to_have_attribute("data-kind", "stable")
    tab.type("h", "lots")
    expect(tab.page.locator(".sw-error")).to_contain_text("lots")
    tab.type("h", "1/4")
    assert sw.from_link(tab.copy("Copy link")).h == 0.25
    assert "h=0.25" in tab.copy("Copy embed code")
    assert "\n0.75,-8" in tab.download("CSV").path().read_text(encoding="utf-8")  # (1 - 3)³

    k = float(re.search(r"k = (\d+(\.\d+)?)", tab.page.locator(".sw-answer-task").inner_text())[1])
    result = sw.check("decay_limit", answer := f"{2 / k:.4f}", student="Ada")
    assert result
    tab.page.get_by_label("Your answer").fill(answer)
    tab.button("Check").click()
    expect(tab.page.locator(".sw-answer [role=alert]")).to_have_text(result.text)


def test_the_notebooks_run_and_take_links_and_the_course_still_works_offline(returning):
    site, tab = returning
    site.python.set()
    if tab.page.url == "about:blank":
        tab.page.goto(f"{site.url}/02_decay.html")
    tab.page.wait_for_selector('html[data-kept="true"]', timeout=SLOW)
    tab.page.goto(f"{site.url}/lite/lab/index.html?path=02_decay.ipynb{UNRECORDED}")
    run_all(tab)
    tab.page.set_viewport_size({"width": 1280, "height": 1800})  # The editor draws only the cells in view.
    expect_verdicts(tab.page, sw.from_link(UNRECORDED), timeout=SLOW)
    # JupyterLite unregisters workers again on its second visit, when its own worker controls the page.
    tab.page.on("dialog", lambda dialog: dialog.accept())
    with tab.page.expect_console_message(
        lambda message: re.search("ServiceWorker was (succ|alr)", message.text)
    ):
        tab.page.reload()
    assert tab.page.evaluate("navigator.serviceWorker.controller.scriptURL").startswith(f"{site.url}/lite/")

    site.stop()
    tab.context.new_cdp_session(tab.page).send("Network.clearBrowserCache")
    tab.page.goto(f"{site.url}/")
    expect_run(tab, press(tab, tab.slider("h"), "End"))
    tab.link_to("05_stiff_spring").click()
    tab.button("Free play").click()
    tab.wait_for_python()
    expect(tab.page.locator("iframe.sw-worker")).to_be_attached()
    tab.type("h", "0.0123")
    tab.page.wait_for_url("**h=0.0123*")
    expect_verdicts(tab.page, sw.from_link(tab.page.url))

    # This ends Python without an event.
    tab.page.locator("iframe.sw-worker").evaluate("frame => (frame.srcdoc = '')")
    tab.type("h", "0.0124")
    expect(tab.page.locator(".sw-error")).to_contain_text("Python has stopped")
