"""What every page of the app must do."""

import pytest
from playwright.sync_api import expect
from stepwidgets.lesson import links

from ..claims import table
from .checks import (
    BELOW_THE_FIRST_SCREEN,
    OVERFLOW,
    RIGHT,
    SMALL_TARGETS,
    WRONG,
    assert_accessible,
    assert_none,
    expect_feedback,
    walk_the_tour,
)
from .tab import BLACK, ENTRIES, NARROW, WHITE, on_page

QUICK = ("side_by_side", "own_equation")  # The other pages are among the slow tests.
pytestmark = on_page(
    *(
        pytest.param(entry.lesson, marks=() if entry.lesson in QUICK else pytest.mark.slow)
        for entry in ENTRIES
    )
)


def test_the_tour_can_be_walked_to_free_play(tab, first_visit):
    """The light pages are used with the mouse on a laptop, and the dark pages with a finger on a phone."""
    expect(tab.page.locator("body")).to_have_css("background-color", BLACK if tab.is_dark else WHITE)
    expect(tab.page.locator(".jp-MarkdownOutput:visible", has_text="$")).to_have_count(0)
    expect(tab.page.get_by_role("heading", name="Exercises")).to_be_hidden()
    assert_accessible(tab, ".sw")  # The test of free play covers the rest of the page.
    if tab.is_dark:
        tab.page.set_viewport_size(NARROW)
        walk_the_tour(tab, tab.lesson(), "tap", SMALL_TARGETS)
    else:
        walk_the_tour(tab, tab.lesson())

    # The browser has remembered the place and each prediction.
    expect(tab.button(f"Continue at step {len(tab.lesson.tour)}")).to_be_visible()
    for index in (index for index, step in enumerate(tab.lesson.tour) if step.ask):
        tab.follow(links.write(tab.name, {"tour_step": str(index)}))
        expect(tab.page.locator(".sw-place")).to_contain_text(f"Step {index + 1} ")
        expect_feedback(tab)


def test_every_presets_verdicts_are_on_the_first_screen(tab):
    for preset in tab.page.locator(".sw-presets button").all():
        preset.click()
        tab.settle()
        expect(preset).to_have_attribute("aria-pressed", "true")
        assert_none(tab.page, BELOW_THE_FIRST_SCREEN)


def test_free_play_is_accessible_and_every_slider_reaches_both_ends(tab):
    for summary in tab.page.locator(".sw summary:visible").all():
        summary.press("Enter")
    assert_accessible(tab)
    for slider in tab.page.locator(".sw-number:visible input[type=range]").all():
        for key in ("Home", "End"):
            slider.press(key)
            tab.settle()
            expect(tab.page.locator(".sw-error").first).to_be_hidden()


def test_it_plays_and_fits_the_projector_and_a_phone(tab):
    """test_site.py tries every preset in the projector."""
    tab.button("Projector").click()
    tab.settle()
    assert_none(tab.page, OVERFLOW)
    tab.button("Projector").click()

    tab.page.set_viewport_size(NARROW)
    time = tab.page.locator(".sw-time")
    before = time.inner_text()
    tab.button("Play").click()
    expect(time).not_to_have_text(before)
    tab.button("Pause").click()
    assert tab.page.evaluate("document.documentElement.scrollWidth") <= NARROW["width"]
    assert_none(tab.page, SMALL_TARGETS)
    assert_none(
        tab.page,
        """() => [...document.querySelectorAll("mjx-container[display]")]
          .filter(e => e.scrollWidth > e.clientWidth + 1).map(e => `This equation is too wide: ${e.textContent}`)""",
    )
    tab.page.locator(".sw-area").last.evaluate("area => area.scrollIntoView({ block: 'center' })")
    for slider in tab.page.locator(".sw-pinned:visible input[type=range]").all():
        expect(slider).to_be_in_viewport()


def pose(tab, settings):
    """Open the question at these settings by a link, which is one message however many settings change."""
    parameters = tab.lesson.parameters()
    values = {key: parameters[key].write(parameters[key].check(value)) for key, value in settings.items()}
    tab.follow(links.write(tab.name, {**values, "predict": "true"}))
    expect(tab.page.locator(".sw-question")).to_be_visible()
    expect(tab.page.locator(".sw-title")).to_have_count(1)
    expect(tab.page.locator(".sw-stage .sw-note")).to_have_count(0)
    expect(tab.page.locator(".sw-area :is(canvas, path.line[d]):visible").first).to_be_visible()


def commit(tab, answer):
    question = tab.page.locator(".sw-question")
    if isinstance(answer, str):
        question.get_by_role("button", name=answer, exact=True).click()
    else:
        question.get_by_role("textbox").fill(f"{answer:.3g}")
        question.get_by_role("button", name="Commit").click()
    expect(question).to_be_hidden()
    expect(tab.page.locator(".sw-stage .sw-note").first).to_be_visible()


def test_every_scene_marks_a_right_and_a_wrong_answer(tab):
    if not (scenes := table(tab.name, "PREDICTIONS")):
        pytest.skip("This lesson's tests have no table of predictions.")
    for settings, (first, answer), (second, other_answer) in scenes:
        wrong = answer if isinstance(answer, str) else 2 * max(answer, other_answer)
        for change, guess, kind in ((first, answer, RIGHT), (second, wrong, WRONG)):
            pose(tab, settings | change)
            commit(tab, guess)
            expect(expect_feedback(tab, kind)).to_be_in_viewport(ratio=0.99)
