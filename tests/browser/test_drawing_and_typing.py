"""What lessons 14 to 17 ask of the mouse and the keyboard."""

import itertools
import re

import numpy as np
import pytest
import stepwidgets as sw
from playwright.sync_api import expect
from scipy.integrate import RK45

from .tab import PHONE

pytestmark = pytest.mark.slow


def lesson_in(tab):
    return sw.from_link(tab.page.url)


def test_the_starting_heat_follows_the_mouse(app, visit):
    tab = visit(f"{app.url}/voila/render/14_heat.ipynb")
    box = tab.page.locator(".sw-sketch").first.bounding_box()
    for place, (x, heat) in enumerate([(0.1, 200), (0.5, 1200), (0.9, -300)]):
        tab.page.mouse.move(
            box["x"] + x * box["width"], box["y"] + (1250 - heat) / 1870 * box["height"], steps=2
        )
        if not place:
            tab.page.mouse.down()
    tab.page.mouse.up()
    tab.settle()
    start = lesson_in(tab).runs["explicit"].y[0]
    assert start[[1, 2, 6, 10, 18]] == pytest.approx([0, 200, 700, 1000, 0], abs=25)
    expect(tab.page.locator(".sw-time")).to_have_text("t = 0.00 s")
    tab.button("Sawtooth").click()
    expect(tab.page).to_have_url(re.compile("start=block"))


def test_a_finger_draws_a_stroke_that_starts_steeply_and_the_tour_keeps_it(app, visit):
    tab = visit(f"{app.url}/voila/render/14_heat.ipynb", tour=True, **PHONE)
    sketch = tab.page.locator(".sw-sketch")
    sketch.scroll_into_view_if_needed()
    box, screen = sketch.bounding_box(), tab.context.new_cdp_session(tab.page)
    # The last stretch comes after the tour has ticked its task, which must not move the figure.
    for kind, corners in (
        ("touchStart", [(0.1, 0)]),
        ("touchMove", [(0.1, 300), (0.1, 900), (0.5, 900), (0.9, 100)]),
    ):
        for x, heat in corners:
            point = {"x": box["x"] + x * box["width"], "y": box["y"] + (1250 - heat) / 1870 * box["height"]}
            screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
            tab.frames(2)
            tab.settle()
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    tab.button("Next").tap()
    expect(tab.page).to_have_url(re.compile("tour_step=1"))
    assert lesson_in(tab).runs["explicit"].y[0, [4, 10, 14, 18]] == pytest.approx(
        [900, 900, 500, 100], abs=30
    )


def test_the_numbers_of_a_large_tableau_keep_apart_on_a_phone(app, visit):
    link = sw.RungeKuttaLesson(tableau=sw.RungeKutta(np.pad(RK45.A, ((0, 0), (0, 1))), RK45.B)).link()
    tab = visit(f"{app.url}/voila/render/16_runge_kutta.ipynb{link}", **PHONE)
    cells = tab.page.locator(".sw-panel", has_text="The tableau").locator(".sw-labels span")
    expect(cells).to_have_count(7 + 6 + 15 + 6)
    boxes = cells.evaluate_all("cells => cells.map(cell => cell.getBoundingClientRect().toJSON())")
    for a, b in itertools.permutations(boxes, 2):
        assert not (a["left"] <= b["left"] < a["right"] - 2 and abs(a["top"] - b["top"]) < 8)


def test_typed_coefficients_change_the_roots(app, visit):
    tab = visit(f"{app.url}/voila/render/15_multistep.ipynb")
    tab.box("α").fill("-1 0 1")
    tab.type("β", "1/3, 4/3, 1/e3")
    expect(tab.page.locator(".sw-error").first).to_contain_text("1/▸e3")
    expect(tab.box("α")).to_have_value("-1 0 1")
    tab.type("β", "1/3, 4/3, 1/3")
    expect(tab.verdict(1)).to_contain_text("implicit and of order 4")


def test_editing_the_tableau_changes_the_order_and_the_region(app, visit):
    tab = visit(f"{app.url}/voila/render/16_runge_kutta.ipynb")
    before = tab.drawing()
    box = tab.page.get_by_role("textbox", name="Tableau")
    box.fill(box.input_value().replace("1/6  1/3  1/3  1/6", "1/4 1/4 1/4 1/4"))
    tab.button("Apply").click()
    expect(tab.verdict(1)).to_contain_text("The measured order is 2.0")
    assert tab.drawing()[-1] != before[-1]


def test_the_hitch_comes_when_its_button_is_pressed(app, visit):
    tab = visit(f"{app.url}/voila/render/17_game_loop.ipynb")
    tab.button("Hitch now").click()  # at the end of the run, so it goes back
    expect(tab.page).to_have_url(re.compile("hitch_at=1&"))
    tab.seek("PageUp")
    now = float(tab.page.locator(".sw-time").inner_text()[4:-2])
    tab.button("Hitch now").click()
    tab.settle()
    assert now > 1.2 and np.isclose(lesson_in(tab).hitch_at, now, atol=0.011)
    expect(tab.verdict(1)).to_contain_text("thrown far out")
