import re
import urllib.error

import pytest
from playwright.sync_api import expect

from .. import harness
from .tab import TOO_SLOW


def boxes(tab, selector):
    return [element.bounding_box() for element in tab.page.locator(selector).all()]


def test_the_dashboard_fits_a_projector_and_stacks_on_a_phone(app, visit):
    tab = visit(app.url)
    cards = boxes(tab, ".sw-card")
    assert len(cards) == 3 and len({card["y"] for card in cards}) == 1
    assert all(card["y"] + card["height"] <= 720 for card in cards)

    tab.page.set_viewport_size({"width": 360, "height": 740})
    tab.frames(4)
    cards = boxes(tab, ".sw-card")
    assert len({card["x"] for card in cards}) == 1 and all(card["x"] + card["width"] <= 360 for card in cards)
    assert tab.page.evaluate("document.documentElement.scrollWidth") <= 360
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


def test_a_device_that_misses_every_short_deadline_still_gets_the_lesson(app, visit):
    tab = visit("about:blank", wait=False)
    tab.page.add_init_script(TOO_SLOW)
    tab.page.goto(app.url)
    expect(tab.verdict()).to_contain_text("Settles")


def test_one_h_drives_all_three_and_a_blow_up_is_recovered_from(app, visit):
    tab = visit(app.url)
    tab.type("h", "0,05 s")
    for index, words in enumerate(["Settles", "hk = 0.25", "160 frames"]):
        expect(tab.verdict(index)).to_contain_text(words)
    tab.seek("End")
    calm = tab.drawing()
    tab.type("k", "1e9")
    expect(tab.verdict(1)).to_contain_text("Explodes")
    expect(tab.page.get_by_text("off the plot")).to_be_visible()
    assert tab.drawing() != calm
    tab.type("k", "5")
    expect(tab.page.get_by_text("off the plot")).to_have_count(0)
    assert [path for path in tab.drawing() if path] == [path for path in calm if path]


def test_curves_stand_where_the_axes_say(app, visit):
    tab = visit(f"{app.url}/voila/render/02_decay.ipynb")
    tab.type("h", "0.2")  # explicit Euler goes 1, -1, 1, ...
    tab.seek("End")
    figure = tab.page.locator(".sw-area").first
    ticks = figure.locator(".axis").nth(1).locator(".tick")

    def tick_height(label):
        transform = ticks.filter(has_text=re.compile(f"^{label}$")).get_attribute("transform")
        return float(transform.split(",")[1].rstrip(")"))

    curve = figure.locator('path.line[style*="stroke: var(--sw-red)"][style*="stroke-width: 2;"]')
    heights = [float(point.split(",")[1]) for point in curve.get_attribute("d")[1:].split("L")]
    assert heights == pytest.approx([tick_height("1"), tick_height("[-−]1")] * 5 + [tick_height("1")], abs=1)


def test_bad_input_shows_in_place_and_the_picture_stays(app, visit):
    tab = visit(app.url)
    tab.seek("End")
    before = tab.drawing()
    for text, message in [
        ("-1", "h must be above 0"),
        ("<b>x</b>", "not '<b>x</b>'"),
        ("1e-9", "at most 20,000"),
    ]:
        tab.type("h", text)
        expect(tab.page.locator(".sw").get_by_role("alert")).to_contain_text(message)
        expect(tab.box("h")).to_have_value("0.47")
        assert tab.drawing() == before
    tab.type("h", "0.3")
    expect(tab.page.locator(".sw-error")).to_be_hidden()


def test_the_player_runs_in_the_browser(app, visit):
    tab = visit(f"{app.url}/voila/render/01_rippled_ball.ipynb", playing=True)
    tab.button("Pause").click()
    tab.sent.clear()
    tab.button("Restart").click()
    for words in ["gravity", "Euler", "correction", "velocity"]:
        expect(tab.page.locator(".sw-caption")).to_contain_text(words)
        expect(tab.page.locator(".sw-labels").get_by_text(words)).to_be_visible()
        tab.button("Step forward").click()
    expect(tab.page.locator(".sw-time")).to_have_text("t = 0.50 s")
    paused = tab.drawing()
    assert tab.drawing() == paused
    tab.page.get_by_label("Playback speed").select_option("4")
    tab.button("Play").click()
    tab.page.locator(".sw-area").first.hover()
    expect(tab.page.locator(".sw-time")).to_have_text("t = 8.00 s")
    assert tab.drawing() != paused
    assert not tab.sent


def test_pages_link_to_each_other_in_either_theme(app, visit):
    tab = visit(app.url, color_scheme="dark")
    expect(tab.page.locator("body")).to_have_css("background-color", "rgb(17, 17, 17)")
    tab.page.get_by_role("link", name="Explicit against implicit decay").first.click()
    expect(tab.page.get_by_text("The grey curve is a quantity y")).to_be_visible()
    tab.page.get_by_role("link", name="All lessons").click()
    expect(tab.page.get_by_text("A computer cannot follow")).to_be_visible()


def test_the_app_keeps_to_loopback(app):
    sockets = [c for c in app.process.net_connections() if c.status == "LISTEN"]
    assert {c.laddr.ip for c in sockets} == {"127.0.0.1"}
    with pytest.raises(urllib.error.HTTPError, match="403"):
        harness.fetch(f"{app.url}/voila/render/02_decay.ipynb", headers={"Host": "example.org"})


@pytest.mark.slow
def test_a_kernel_is_preheated_and_abandoned_ones_are_culled(visit):
    with harness.app("--cull-after", "20", "--preheat", "1") as app:
        (preheated,) = harness.wait_until(app.kernels)
        tab = visit(app.url)
        harness.fetch(app.url).read()  # a visitor whose page never connects
        harness.wait_until(lambda: len(app.kernels()) == 3)
        harness.wait_until(lambda: len(app.kernels()) == 2)
        assert preheated in app.kernels()
        tab.type("h", "0.05")
        expect(tab.verdict()).to_contain_text("Settles")
        with tab.page.expect_response("**/shutdown/*"):
            tab.page.evaluate("dispatchEvent(new Event('pagehide'))")  # all that iOS sends
        harness.wait_until(lambda: preheated not in app.kernels())


def test_dragging_the_particle_sets_its_start(app, visit):
    tab = visit(f"{app.url}/voila/render/04_particle_on_line.ipynb")
    (area,) = boxes(tab, ".sw-card:first-child .sw-labels")
    tab.page.locator(".sw-handle").first.hover()
    tab.page.mouse.down()
    tab.page.mouse.move(area["x"] + area["width"] / 2, area["y"] + area["height"] * 0.75, steps=5)
    tab.page.mouse.up()
    tab.settle()
    tab.page.get_by_text("More settings").click()
    assert float(tab.box("start, along,").input_value()) == pytest.approx(0.7, abs=0.01)
    assert float(tab.box("start, across,").input_value()) == pytest.approx(-0.08, abs=0.003)


def test_a_refused_equation_stays_in_its_box(app, visit):
    tab = visit(f"{app.url}/voila/render/09_own_equation.ipynb")
    text = "x′ = v\nv′ = −400x"
    tab.box("Equations,").fill(text)
    tab.box("Start").click()
    tab.settle()
    expect(tab.page.locator(".sw-error")).to_be_hidden()
    tab.button("Apply").click()
    expect(tab.page.locator(".sw-error")).to_contain_text("“Start values” has 1 number, but needs 2")
    expect(tab.box("Equations,")).to_have_value(text)
    tab.type("Start", "1 0")
    expect(tab.verdict()).to_contain_text("λ = ±20i")


@pytest.mark.slow
def test_a_dead_kernel_and_a_lost_server_are_announced_and_a_reload_keeps_the_settings(visit):
    with harness.app("--preheat", "0", "--max-students", "1") as app:
        tab = visit(app.url, ignore="WebSocket|Failed to load|[Kk]ernel")
        tab.type("h", "0.33")
        (kernel,) = app.kernels()
        kernel.kill()
        expect(tab.page.locator(".sw-offline")).to_contain_text("kernel has stopped")
        tab.button("Reload").click()
        expect(tab.box("h")).to_have_value("0.33")
        tab.wait_for_equations()
    expect(tab.page.locator(".sw-offline")).to_contain_text("Reload to carry on")


def test_a_pasted_link_is_read_though_the_address_is_at_once_written_over(app, visit):
    tab = visit(f"{app.url}/voila/render/02_decay.ipynb")
    tab.page.evaluate("location.hash = 'lesson=decay&h=0.25&v=1'; history.replaceState(null, '', '#old')")
    expect(tab.box("h")).to_have_value("0.25")
