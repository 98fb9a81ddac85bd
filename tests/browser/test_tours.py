"""The tour's machinery, what Predict first withholds, and the layout. test_pages.py walks every tour."""

import re

import pytest
import stepwidgets as sw
from playwright.sync_api import expect

from .tab import PHONE

DECAY = "/voila/render/02_decay.ipynb"
# Records every frame in which something that tells the answer could be seen.
WATCH = """{
  window.leaks = new Set();
  const look = () => {
    for (const e of document.querySelectorAll(".sw-note, .sw-title, .sw-tour-text, .sw-chip, #rendered_cells h2, td")) {
      if (e.checkVisibility({ visibilityProperty: true }) && e.textContent) leaks.add(e.textContent);
    }
    requestAnimationFrame(look);
  };
  look();
}"""
IS_UNCOVERED = """node => {
  const { left, top } = node.getBoundingClientRect();
  return node.contains(document.elementFromPoint(left + 40, top + 4));
}"""


def drag(tab, handle, right=0, up=0):
    box = handle.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    tab.page.mouse.move(x, y)
    tab.page.mouse.down()
    tab.page.mouse.move(x + right, y - up, steps=4)
    tab.page.mouse.up()
    tab.settle()


def test_a_link_names_a_step_and_the_keys_drive_the_tour_in_the_projector(app, visit):
    tab = visit(f"{app.url}{DECAY}#lesson=decay&tour_step=3&projector=true&v=1")
    place, task = tab.page.locator(".sw-place"), tab.page.locator(".sw-task")
    expect(place).to_have_text("Step 4 of 7")
    drag(tab, tab.page.locator(".sw-handle"), right=-90)
    expect(task).to_contain_text("The limit is hk = 2")
    assert float(tab.box("h").input_value()) < 0.2

    tab.page.keyboard.press("PageDown")
    expect(place).to_have_text("Step 5 of 7")
    tab.button("Back").focus()
    tab.page.keyboard.press("Enter")
    expect(tab.box("h")).to_have_value("0.22")
    for _ in range(25):
        tab.page.keyboard.press("Tab")
        assert tab.page.evaluate("document.activeElement.closest('.sw') !== null")
    tab.button("Free play").press("Enter")
    expect(tab.button("Exploding")).to_be_visible()
    expect(tab.button("Copy link")).to_be_visible()
    expect(tab.verdict()).to_contain_text("The limit on a step", use_inner_text=True)
    tab.page.keyboard.press("Escape")
    expect(tab.page.locator(".sw-projector")).to_have_count(0)
    tab.button("Start the tour").click()
    expect(place).to_have_text("Step 1 of 7")
    tab.page.wait_for_url("**tour_step=0*")


def test_predict_first_shows_nothing_for_even_one_frame(app, visit):
    tab = visit("about:blank", wait=False)
    tab.page.add_init_script(WATCH)
    tab.page.goto(f"{app.url}{DECAY}#lesson=decay&h=0.3&predict=true&v=1")
    tab.wait_for_figures()
    tab.wait_for_equations()
    assert tab.page.evaluate("[...leaks]") == ["At the start"]
    tab.button("explode").click()
    expect(tab.page.get_by_role("heading", name="Summary")).to_be_visible()


def test_the_mark_is_in_view_after_an_answer_on_a_phone_and_a_huge_step_still_plays(app, visit):
    tab = visit(f"{app.url}/#lesson=side_by_side&h=0.47&k=5&x=0.05&predict=true&v=1", **PHONE)
    wrong = tab.button("stay smooth")
    wrong.evaluate("button => button.scrollIntoView({ block: 'center' })")
    wrong.tap()
    mark = tab.page.locator(".sw-prediction .sw-note")
    expect(mark).to_contain_text("Not so.")
    tab.settle()
    expect(mark).to_be_in_viewport(ratio=1)
    assert mark.evaluate(IS_UNCOVERED)
    expect(tab.page.get_by_text("A quantity that decays", exact=True)).to_be_in_viewport()

    tab.button("Predict first").tap()
    tab.type("h", "1e9")
    tab.type("h", "0.1")
    tab.button("Restart").tap()
    tab.button("Play").tap()
    expect(tab.page.locator(".sw-time")).to_contain_text(re.compile(r"t = [1-7]"))


@pytest.mark.slow
def test_a_theme_in_the_address_holds_from_page_to_page_and_a_stray_link_is_named(app, visit):
    tab = visit(f"{app.url}/?theme=light#lesson=decay&h=0.3&v=1", color_scheme="dark")
    expect(tab.page.locator(".sw-error")).to_contain_text("another lesson, “decay”")
    expect(tab.page.get_by_role("link", name="Start here")).to_contain_text("1. A ball on a rippled surface")
    tab.page.get_by_role("link", name="Start here").click()
    expect(tab.page.get_by_role("link", name="Why simulations blow up")).to_be_visible()
    expect(tab.page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")

    tab = visit(f"{app.url}{DECAY}?theme=dark", color_scheme="light")
    expect(tab.page.locator("body")).to_have_css("background-color", "rgb(17, 17, 17)")
    expect(tab.page.locator(".sw")).to_have_css("color", "rgb(236, 239, 243)")


def test_typing_then_copying_and_a_mistyped_value(app, visit):
    tab = visit(app.url + DECAY, has_touch=True, permissions=["clipboard-read", "clipboard-write"])
    stops = tab.slider("h").get_attribute("max")
    tab.box("h").fill("47")
    tab.button("Copy link").tap()
    expect(tab.page.get_by_text("Copied. Only this machine can open this address.")).to_be_visible()
    assert sw.from_link(tab.page.evaluate("navigator.clipboard.readText()")).h == 47
    assert tab.slider("h").get_attribute("max") != stops
    tab.type("h", "0.47")
    expect(tab.slider("h")).to_have_attribute("max", stops)
    tab.type("k", "0.0000123")
    assert tab.box("k").evaluate("box => box.scrollWidth <= box.clientWidth")

    tab.page.get_by_label("Your name").fill("Ada")
    k = float(re.search(r"k = ([\d.]+)", sw.check("decay_limit", student="Ada").text)[1])
    expect(tab.page.locator(".sw-answer")).to_contain_text(f"k = {k:g} ")
    for answer, words in ((1 / k, "where overshoot begins"), (2 / k, "Right.")):
        tab.page.get_by_label("Your answer").fill(f"{answer:.4f} s")
        tab.button("Check").click()
        expect(tab.page.locator(".sw-answer")).to_contain_text(words)
    tab.page.get_by_label("Your answer").press_sequentially("9")
    expect(tab.page.locator(".sw-answer").get_by_text("Right.")).to_be_hidden()


@pytest.mark.parametrize(
    ("page", "move", "symbol", "words"),
    [
        ("01_rippled_ball", {"right": 33}, "start", "Rattles"),
        ("05_stiff_spring", {"up": 40}, "h", "Symplectic Euler. Explodes"),
    ],
)
def test_the_thing_itself_can_be_dragged(page, move, symbol, words, app, visit):
    tab = visit(f"{app.url}/voila/render/{page}.ipynb")
    expect(tab.page.locator(".sw-stage")).not_to_contain_text(words)
    drag(tab, tab.page.locator(".sw-handle").first, **move)
    expect(tab.page.locator(".sw-stage")).to_contain_text(words)
    assert f"{symbol}=" in tab.page.url


def test_a_link_with_settings_plays_although_the_tour_opens_paused(app, visit):
    tab = visit(f"{app.url}/voila/render/12_bounce.ipynb", playing=True)
    expect(tab.button("Pause")).to_be_visible()
