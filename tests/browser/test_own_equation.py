"""Lesson 9, used as a student would use it."""

import re

from playwright.sync_api import expect


def enter(tab, text):
    tab.box("Equations,").fill(text)
    tab.button("Apply").click()
    tab.settle()


def test_a_homework_problem_from_typing_to_dragging_its_constant(app, visit):
    tab = visit(f"{app.url}/voila/render/09_own_equation.ipynb")
    page = tab.page
    read_as = page.get_by_role("group", name="Read as")
    verlet = page.get_by_role("checkbox", name="Verlet", exact=True)
    expect(verlet).to_be_hidden()

    enter(tab, "y'' + ky = 0, k = 4\ny(0) = 1, y'(0) = 0")
    expect(read_as).to_contain_text("dy'/dt = −k·y")
    expect(tab.box("Start")).to_have_value("")
    expect(page.get_by_text("Phase plane", exact=True)).to_be_visible()
    verlet.click()
    expect(tab.verdict(2)).to_contain_text("Verlet")

    track = tab.slider("k").bounding_box()
    middle, height = track["x"] + track["width"] / 2, track["y"] + track["height"] / 2
    page.mouse.move(middle, height)
    page.mouse.down()
    for end, value in ((track["x"] + track["width"], "40"), (track["x"], "0.4")):
        page.mouse.move(end, height, steps=6)
        expect(tab.box("Equations,")).to_have_value(f"y'' + ky = 0, k = {value}\ny(0) = 1, y'(0) = 0")
        assert tab.slider("k").bounding_box() == track
    page.mouse.up()
    expect(page).to_have_url(re.compile("k%20%3D%200.4"))

    enter(tab, "y' = -2y, y0 = 5")
    expect(read_as).to_contain_text("y(0) = 5")
    expect(page.locator(".sw-remark[aria-live]")).to_contain_text("Left out: Verlet")
    verlet.click()
    expect(verlet).to_be_hidden()

    enter(tab, "y' = x^2 - y")
    expect(page.locator(".sw-error")).to_contain_text("Try: dy/dx = x^2 - y")
    enter(tab, "dy/dx = x^2 - y, y(0) = 0")
    tab.button("Predict first").click()
    expect(page.locator(".sw-question")).to_be_visible()
    expect(read_as.get_by_text("dy/dx = x^2 − y")).to_be_visible()
