"""The app: loading a page, the dashboard, the player, and the server."""

import re
import urllib.error

import pytest
import stepwidgets as sw
from playwright.sync_api import expect

from .. import harness
from .checks import expect_verdicts
from .tab import BLACK, NARROW, TOO_SLOW, WHITE, on_page

DECAY = "/voila/render/02_decay.ipynb"


def boxes(tab, selector):
    return [element.bounding_box() for element in tab.page.locator(selector).all()]


@on_page("side_by_side")
def test_the_dashboard_fits_a_projector_and_stacks_on_a_phone(tab):
    cards = boxes(tab, ".sw-card")
    assert len(cards) == 3 and len({card["y"] for card in cards}) == 1
    assert all(card["y"] + card["height"] <= 720 for card in cards)

    tab.page.set_viewport_size(NARROW)
    tab.frames(4)
    cards = boxes(tab, ".sw-card")
    assert len({card["x"] for card in cards}) == 1 and all(card["x"] + card["width"] <= 360 for card in cards)
    assert tab.page.evaluate("document.documentElement.scrollWidth") <= 360
    tab.page.mouse.move(5, 300)
    tab.page.mouse.wheel(0, 50_000)
    expect(tab.page.get_by_role("link").last).to_be_in_viewport()


def test_the_figure_comes_first_in_few_requests_and_nothing_moves_afterwards(app, visit):
    tab, held, scripts = visit("about:blank", wait=False), [], []
    tab.page.on("request", lambda request: request.resource_type == "script" and scripts.append(request.url))
    tab.context.route("**/voila-style.js*", lambda route: held.append(route))
    tab.page.goto(app.url)
    tab.wait_for_figures()
    harness.wait_until(lambda: tab.frames(1) or held)
    assert len(scripts) <= 15, scripts
    before = boxes(tab, "h1, .sw-area")
    held[0].continue_()
    tab.wait_for_equations()
    assert boxes(tab, "h1, .sw-area") == before


@pytest.mark.slow
def test_a_very_slow_device_with_a_damaged_link_gets_the_lesson_in_the_theme_of_the_address(app, visit):
    damaged = "#lesson=decay&h=0.3&k=1"
    with pytest.raises(ValueError) as refusal:
        sw.from_link(damaged)
    tab = visit("about:blank", wait=False, color_scheme="light")
    tab.page.add_init_script(TOO_SLOW)
    tab.page.goto(f"{app.url}{DECAY}?theme=dark{damaged}")
    expect_verdicts(tab.page, lesson := sw.DecayLesson())
    expect(tab.page.locator(".sw-error")).to_contain_text(str(refusal.value))
    expect(tab.box("h")).to_have_value(str(lesson.h))
    expect(tab.page.locator("body")).to_have_css("background-color", BLACK)
    expect(tab.page.locator(".sw")).to_have_css("color", "rgb(236, 239, 243)")


@pytest.mark.slow
def test_pages_link_to_each_other_and_keep_the_theme_and_a_link_for_another_lesson_is_named(app, visit):
    tab = visit(f"{app.url}/?theme=light#lesson=decay&h=0.3&v=1", color_scheme="dark")
    expect(tab.page.locator(".sw-error")).to_contain_text("another lesson, “decay”")
    tab.page.locator("a:has(.sw-start)").click()
    expect(tab.page.get_by_role("group", name=sw.RippledBallLesson.title)).to_be_visible()
    expect(tab.page.locator("body")).to_have_css("background-color", WHITE)
    tab.page.get_by_role("link", name="All lessons").first.click()
    expect(tab.page.get_by_role("group", name=sw.SideBySide.title)).to_be_visible()


@on_page("side_by_side")
def test_one_h_drives_all_three_and_the_page_recovers_from_a_blow_up(tab):
    tab.type("h", "0,05 s")
    expect_verdicts(tab.page, sw.SideBySide(h=0.05))
    tab.seek("End")
    calm = tab.drawing()
    tab.type("k", "1e9")
    expect(tab.verdict(1)).to_have_attribute("data-kind", "unstable")
    expect(tab.off_the_plot().first).to_be_visible()
    assert tab.drawing() != calm
    tab.type("k", "5")
    expect(tab.off_the_plot()).to_have_count(0)
    assert [path for path in tab.drawing() if path] == [path for path in calm if path]


@on_page("decay")
def test_curves_are_where_the_axes_say(tab):
    tab.type("h", "0.2")  # Explicit Euler then gives 1, -1, 1, ...
    tab.seek("End")
    figure = tab.page.locator(".sw-area").first
    ticks = figure.locator(".axis").nth(1).locator(".tick")

    def tick_height(label):
        transform = ticks.filter(has_text=re.compile(f"^{label}$")).get_attribute("transform")
        return float(transform.split(",")[1].rstrip(")"))

    curve = figure.locator('path.line[d][style*="stroke: var(--sw-red)"][style*="stroke-width: 2;"]')
    heights = [float(point.split(",")[1]) for point in curve.get_attribute("d")[1:].split("L")]
    assert heights == pytest.approx([tick_height("1"), tick_height("[-−]1")] * 5 + [tick_height("1")], abs=1)


@on_page("side_by_side")
def test_bad_input_is_explained_in_place_and_the_picture_stays(tab):
    before = tab.drawing()
    for text, quoted in [("-1", re.compile("[-−]1")), ("<b>x</b>", "<b>x</b>"), ("1e-9", "20,000")]:
        tab.type("h", text)
        expect(tab.page.locator(".sw").get_by_role("alert")).to_contain_text(quoted)
        expect(tab.box("h")).to_have_value("0.47")
        assert tab.drawing() == before
    tab.type("h", "0.3")
    expect(tab.page.locator(".sw-error")).to_be_hidden()


@pytest.mark.slow
@on_page("rippled_ball")
def test_the_player_runs_in_the_browser(tab):
    tab.sent.clear()
    tab.button("Restart").click()
    captions, labels = tab.lesson().picture.timeline.captions, set()
    for caption in captions:
        expect(tab.page.locator(".sw-caption")).to_have_text(caption)
        labels.add(tuple(tab.page.locator(".sw-labels").all_inner_texts()))
        tab.button("Step forward").click()
    assert len(labels) == len(captions) == 4
    expect(tab.page.locator(".sw-time")).to_have_text("t = 0.50 s")
    paused = tab.drawing()
    assert tab.drawing() == paused
    tab.page.get_by_label("Playback speed").select_option("4")
    tab.button("Play").click()
    tab.page.locator(".sw-area").first.hover()
    tab.page.wait_for_function("document.querySelector('.sw-time').textContent === 't = 8.00 s'")
    assert tab.drawing() != paused
    assert not tab.sent


def test_the_app_listens_only_on_loopback(app):
    sockets = [c for c in app.process.net_connections() if c.status == "LISTEN"]
    assert {c.laddr.ip for c in sockets} == {"127.0.0.1"}
    with pytest.raises(urllib.error.HTTPError, match="403"):
        harness.fetch(app.url + DECAY, headers={"Host": "example.org"})


@pytest.mark.slow
def test_a_kernel_is_preheated_and_abandoned_kernels_are_culled(visit):
    with harness.app("--cull-after", "20", "--preheat", "1") as app:
        (preheated,) = harness.wait_until(app.kernels)
        tab = visit(app.url)
        harness.fetch(app.url).read()  # This visitor's page never connects.
        harness.wait_until(lambda: len(app.kernels()) == 3)
        harness.wait_until(lambda: len(app.kernels()) == 2)
        assert preheated in app.kernels()
        tab.type("h", "0.05")
        expect_verdicts(tab.page, sw.SideBySide(h=0.05))
        with tab.page.expect_response("**/shutdown/*"):
            tab.page.evaluate("dispatchEvent(new Event('pagehide'))")  # iOS sends no other event.
        harness.wait_until(lambda: preheated not in app.kernels())


@pytest.mark.slow
def test_a_dead_kernel_and_a_lost_server_are_announced_and_a_reload_keeps_the_settings(visit):
    with harness.app("--preheat", "0", "--max-students", "1") as app:
        tab = visit(app.url, ignore="WebSocket|Failed to load|[Kk]ernel")
        tab.type("h", "1/3")
        tab.page.wait_for_url("**h=0.333*")
        (kernel,) = app.kernels()
        kernel.kill()
        expect(tab.page.locator(".sw-offline")).to_contain_text("has stopped")
        with tab.page.expect_navigation():
            tab.button("Reload").click()
        expect(tab.box("h")).to_have_value(str(1 / 3))
        tab.wait_for_equations()
        assert tab.page.reload().ok, "the page keeps the only seat"
        expect(tab.box("h")).to_have_value(str(1 / 3))
        tab.wait_for_equations()
    expect(tab.page.locator(".sw-offline")).to_contain_text("Reload the page")


@on_page("decay")
def test_a_pasted_link_is_read_although_the_address_is_overwritten_at_once(tab):
    tab.page.evaluate("location.hash = 'lesson=decay&h=0.25&v=1'; history.replaceState(null, '', '#old')")
    expect(tab.box("h")).to_have_value("0.25")
