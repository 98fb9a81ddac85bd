"""What every page of the app must do. Each is opened once, since that is the slow part."""

import pytest
from playwright.sync_api import expect
from stepwidgets.app import notebooks

from .. import harness
from .tab import Tab

AXE = harness.ROOT / "node_modules/axe-core/axe.min.js"
FAULTS = """async () => (await axe.run(document, {resultTypes: ["violations"]})).violations
  .filter(v => ["serious", "critical"].includes(v.impact))
  .flatMap(v => v.nodes.map(n => `${v.id}: ${n.html.slice(0, 120)}`))"""
OVERFLOW = "() => { const e = document.querySelector('.sw'); return [e.scrollWidth - e.clientWidth, e.scrollHeight - e.clientHeight]; }"


@pytest.fixture(scope="module", params=notebooks.paths(), ids=lambda path: path.stem)
def tab(request, app, browser):
    theme = ("light", "dark")[notebooks.paths().index(request.param) % 2]
    opened = Tab(browser, color_scheme=theme, reduced_motion="reduce")  # paused: far quicker
    opened.page.goto(f"{app.url}/voila/render/{request.param.name}")
    opened.wait_for_figures()
    for summary in opened.page.locator(".sw summary").all():
        summary.press("Enter")
    yield opened
    opened.close()
    assert not opened.problems


def test_it_is_accessible(tab):
    harness.require(AXE.exists(), "axe-core is missing. Run: npm install")
    tab.wait_for_equations()
    expect(tab.page.locator(".jp-MarkdownOutput:visible", has_text="$")).to_have_count(0)
    tab.page.add_script_tag(path=AXE)
    assert tab.page.evaluate(FAULTS) == []
    expect(tab.page.get_by_role("heading", name="Exercises")).to_be_hidden()


def test_every_slider_reaches_both_ends(tab):
    for slider in tab.page.locator(".sw-number:visible input[type=range]").all():
        for key in ("Home", "End"):
            slider.press(key)
            tab.settle()
            expect(tab.page.locator(".sw-error").first).to_be_hidden()


def test_every_preset_fits_the_projector(tab):
    tab.button("Projector").click()
    for preset in tab.page.locator(".sw-presets button").all():
        preset.click()
        tab.settle()
        expect(preset).to_have_attribute("aria-pressed", "true")
        assert tab.page.evaluate(OVERFLOW) == [0, 0]
        assert min(area.bounding_box()["height"] for area in tab.page.locator(".sw-area").all()) > 60
    tab.button("Projector").click()
    tab.settle()


def test_it_plays_and_fits_a_phone(tab):
    tab.page.set_viewport_size({"width": 360, "height": 740})
    time = tab.page.locator(".sw-time")
    before = time.inner_text()
    tab.button("Play").click()
    expect(time).not_to_have_text(before)
    tab.button("Pause").click()
    assert tab.page.evaluate("document.documentElement.scrollWidth") <= 360
    tab.page.set_viewport_size({"width": 1280, "height": 720})
