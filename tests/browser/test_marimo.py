"""The lessons in marimo's editor. Its page has no bqplot, and each output is in a shadow DOM."""

import re
import textwrap

import pytest
import stepwidgets as sw
from playwright.sync_api import expect

from .. import harness
from .checks import expect_verdicts
from .tab import CLIPBOARD, SLOW, Tab

pytestmark = pytest.mark.slow
CELLS = [
    "import marimo as mo\nimport stepwidgets as sw",
    "lesson = mo.ui.anywidget(sw.DecayLesson())\nlesson",
    "mo.md('The step is ' + str(lesson.h))",
    "lesson.slider('k')",  # marimo replaces this after each change. An update of an old one would log an error.
    """own = sw.OwnEquationLesson(equation="a = 4\\ny' = -a y + 1")\nown""",
    "own.slider('h')",
    "sw.answer_box('decay_limit')",
    "sw.SandboxLesson()",
    "sw.simulate(sw.Decay(), h=0.5, steps=4).plot()",
]
SETTINGS = '[runtime]\nauto_instantiate = true\n[display]\ntheme = "system"\n'
DRAWING = "canvas => canvas.toDataURL()"


@pytest.fixture(scope="module")
def editor(browser):
    def prepare(folder, env):
        cells = "".join(
            f"\n@app.cell\ndef _():\n{textwrap.indent(cell, '    ')}\n    return\n" for cell in CELLS
        )
        (folder / "lessons.py").write_text(f"import marimo\napp = marimo.App(width='medium')\n{cells}")
        (folder / ".marimo.toml").write_text(SETTINGS)
        env.update(HOME=str(folder), XDG_CONFIG_HOME=str(folder), MARIMO_SERVER_SKIP_UPDATE_CHECK="1")

    options = ("--headless", "--no-token", "--host", "127.0.0.1", "--port", "{port}")
    with harness.server("marimo", "edit", "lessons.py", *options, prepare=prepare) as server:
        tab = Tab(browser, height=900, color_scheme="dark", reduced_motion="reduce", **CLIPBOARD)
        tab.page.goto(f"{server.url}/#lesson=decay&h=0.25&k=12&v=1")
        expect(tab.page.get_by_alt_text("explicit Euler, h = 0.5")).to_be_attached(timeout=SLOW)
        yield tab
        tab.close()
        assert not tab.problems and "Traceback" not in server.log


def test_a_lesson_opens_a_link_draws_plays_and_follows_its_sliders(editor):
    lesson = editor.page.locator(".sw").first
    expect_verdicts(lesson, sw.DecayLesson(h=0.25, k=12))
    expect(lesson).to_have_css("color-scheme", "dark")
    before = lesson.locator("canvas").first.evaluate(DRAWING)
    editor.drag("h", 0.3)
    h = float(editor.box("h").input_value())
    assert h < 0.1 and lesson.locator("canvas").first.evaluate(DRAWING) != before
    expect_verdicts(lesson, sw.DecayLesson(h=h, k=12))
    expect(editor.page.get_by_text(f"The step is {h}")).to_be_visible()  # marimo has run that cell again.
    assert sw.from_link(editor.copy("Copy link")).h == h
    assert editor.download("CSV").suggested_filename == "decay.csv"

    editor.button("Restart").click()
    expect(lesson.locator(".sw-time")).to_contain_text("t = 0.00")
    editor.button("Play").click()
    expect(lesson.locator(".sw-time")).not_to_contain_text("t = 0.0")
    editor.button("Projector").click()
    expect(editor.page.locator(".sw-projector")).to_be_in_viewport(ratio=1)
    editor.page.keyboard.press("Escape")
    expect(editor.page.locator(".sw-projector")).to_have_count(0)


def test_a_separate_slider_sets_the_lesson(editor):
    box = editor.page.locator(".sw:not([role=group])").get_by_role("textbox", name="h step")
    box.fill("0.02")
    box.press("Enter")
    expect(editor.page.locator(".sw:has(textarea)").get_by_role("textbox", name="h step")).to_have_value(
        "0.02"
    )


def test_a_slider_rewrites_a_typed_equation(editor):
    lesson = editor.page.locator(".sw:has(textarea)")
    constant = lesson.get_by_role("textbox", name="a constant")
    constant.fill("6")
    constant.press("Enter")
    expect(lesson.locator("textarea")).to_have_value("a = 6\ny' = -a y + 1")


def test_the_answer_box_marks_and_is_readable_on_a_dark_page(editor):
    box = editor.page.locator(".sw-answer")
    k = float(re.search(r"k = ([\d.]+) per", box.inner_text())[1])
    box.get_by_label("Your answer").fill(f"{2000 / k:.1f} ms")
    box.get_by_role("button", name="Check").click()
    expect(box.get_by_role("alert").first).to_have_text("Right.")
    expect(box).to_have_css("color", "rgb(236, 239, 243)")


def test_the_sandbox_gets_its_frames(editor):
    sandbox = editor.page.locator(".sw").last
    sandbox.get_by_role("button", name="Play", exact=True).click()
    before = sandbox.locator("canvas").evaluate(DRAWING)
    expect(sandbox.locator(".sw-time")).not_to_contain_text("t = 0.0")
    sandbox.get_by_role("button", name="Pause").click()
    assert sandbox.locator("canvas").evaluate(DRAWING) != before
