"""The browser remembers a student's work, and the student hands it in."""

import json
import re

import pytest
import stepwidgets as sw
from playwright.sync_api import expect

from .. import harness
from ..test_marks import limit, marks, notebook, write
from .tab import SLOW, on_page

NAME = "Zoë <b>O'Neil</b>"
OWN = """
import stepwidgets as sw
from stepwidgets.authoring import Exercise
sw.answer_box(Exercise("twice", "What is <i>twice</i> {n:d} s?", {"n": (100, 900)}, lambda n: 2 * n, unit="s"))
"""
STORED = json.loads((harness.ROOT / "tests/fixtures/memory_v1.json").read_bytes())
LOAD = "items => { Object.assign(localStorage, items); stepwidgetsMemory.changed(); }"
STEPS = len(sw.DecayLesson.tour)


def stored(page):
    return page.evaluate("({ ...localStorage })")


def expect_step(page, number):
    expect(page.locator(".sw-place")).to_have_text(f"Step {number} of {STEPS}")
    expect(page.locator(".sw-place")).to_be_visible()


def predict_in_step_3(tab):
    for number in (2, 3):
        tab.button("Next").click()
        expect_step(tab.page, number)
    tab.page.locator(".sw-options button").first.click()
    expect_first_option_marked(tab.page)


def expect_first_option_marked(page):
    lesson = sw.DecayLesson(tour_step=2)
    feedback = lesson.answer(lesson._present_view.waiting.options[0])
    expect(page.locator(".sw-prediction .sw-note")).to_have_text(feedback)


def download(tab, button="Download my answers"):
    with tab.page.expect_download() as started:
        tab.button(button).click()
    return started.value


@pytest.mark.slow
def test_a_student_works_through_a_teachers_course_and_is_marked(visit, tmp_path, capfdbinary):
    lesson = notebook(
        "import stepwidgets as sw\nsw.DecayLesson(tour_step=0)", "sw.answer_box('decay_limit')", OWN
    )
    course = write(tmp_path / "course", {"1_decay.ipynb": lesson, "3_more.ipynb": notebook("1")})
    with harness.app(course, "--preheat", "0") as app:
        tab = visit(f"{app.url}/voila/render/1_decay.ipynb")
        page, boxes = tab.page, tab.page.locator(".sw-answer")
        predict_in_step_3(tab)
        page.get_by_label("Your name").first.fill(NAME)
        expect(page.get_by_label("Your name").last).to_have_value(NAME)
        expect(boxes.first).to_contain_text(f"k = {2 / limit(NAME):g}")
        expect(boxes.last.locator(".sw-outdated")).to_have_count(0)
        n = int(re.search(r"<i>twice</i> (\d+)", boxes.last.inner_text())[1])
        for box, typed in ((boxes.first, f"{1000 * limit(NAME):.4g} ms"), (boxes.last, str(2 * n))):
            box.get_by_label("Your answer").fill(typed)
        tab.wait_for_link(lambda link: "tour_step=2" in link)

        page.reload()
        expect_step(page, 3)
        expect_first_option_marked(page)
        expect(boxes.get_by_role("alert")).to_have_text(["Right.", "Right."])
        tab.type(
            "h", "0.13"
        )  # The question has been answered, so a reload must not ask it for these settings.
        tab.wait_for_link(lambda link: "h=0.13" in link)
        page.reload()
        expect(tab.box("h")).to_have_value("0.13")
        expect(page.locator(".sw-question")).to_be_hidden()

        # The teacher renumbers the notebook. The student opens the index in a second tab.
        (course / "1_decay.ipynb").rename(course / "2_decay.ipynb")
        tab.watch(index := tab.context.new_page())
        index.goto(app.url)
        card = index.locator('[data-page="2_decay.ipynb"]')
        expect(card).to_contain_text(f"Tour at step 3 of {STEPS}. 2 of 2 exercises answered.Continue here")
        for number in range(4, STEPS + 1):
            tab.button("Next").click()
            expect_step(page, number)
        expect(card).to_contain_text("Done")
        expect(index.get_by_role("link", name="Continue with 2. 3 more")).to_be_visible()
        expect(index.locator(".sw-work")).to_contain_text(NAME)
        with index.expect_download() as started:
            index.get_by_role("button", name="Download my answers").click()
        started.value.save_as(tmp_path / "in" / started.value.suggested_filename)

        index.get_by_role("button", name="Forget my work").click()
        index.get_by_role("button", name="No, keep it").click()
        assert stored(index)
        index.get_by_role("button", name="Forget my work").click()
        index.get_by_role("button", name="Yes, forget it").click()
        expect(card).to_contain_text("Start here")
        expect_step(page, 1)
        for field in boxes.locator("input").all():
            expect(field).to_have_value("")
        tab.settle()
        assert stored(page) == {}
        page.goto("about:blank")

    status, (row,), _ = marks(capfdbinary, tmp_path / "in", "--course", course)
    assert (status, row["name"], row["notes"], row["tours finished"]) == (0, NAME, "", "2_decay")
    assert row["decay_limit"] == row["twice"] == "1"


@on_page("decay")
def test_stored_work_of_version_1_opens_and_a_link_leaves_its_place_alone(tab):
    page = tab.page
    page.evaluate(LOAD, STORED)
    expect(page.get_by_label("Your name")).to_have_value("Ada Lovelace")
    expect(page.locator(".sw-answer [role=alert]")).to_have_text("Right.")
    tab.follow("#lesson=decay&tour_step=0&v=1")
    expect_step(page, 1)
    assert stored(page) == STORED
    tab.button("Next").click()
    tab.button("Free play").click()
    tab.button("Continue at step 3").click()
    expect_first_option_marked(page)

    tab.follow("#lesson=decay&v=1")
    tab.follow("#lesson=decay&tour_step=2&projector=true&v=1")
    expect(page.locator(".sw-question")).to_be_visible()  # The class has not answered this question.
    tab.follow("#lesson=decay&v=1")
    tab.button("Start the tour").click()
    predict_in_step_3(tab)


@on_page("decay")
def test_an_answer_is_never_handed_in_under_a_name_with_other_numbers(tab):
    page, box = tab.page, tab.page.locator(".sw-answer")
    page.get_by_label("Your answer").fill("<b>1</b>")
    expect(box).to_contain_text("Type your name before you answer")
    tab.button("Download my answers").click()
    page.get_by_label("Name for the file").fill("Ada")
    assert json.loads(download(tab, "Save the file").path().read_bytes())["answers"] == []
    expect(page.locator(".sw-work")).to_contain_text("decay: you answered without a name.")
    expect(page.locator(".sw-work")).to_contain_text("Answer them again, and then download")
    expect(box).to_contain_text("You answered “<b>1</b>” without a name.")

    page.get_by_label("Your answer").fill(typed := f"{limit('Ada'):.4f}")
    page.get_by_label("Your name").fill("Ada Lovelace")
    expect(page.get_by_label("Your answer")).to_have_value("")
    page.get_by_label("Your name").fill(" ADA")
    expect(box.get_by_role("alert")).to_have_text("Right.")
    file = download(tab)
    (answer,) = json.loads(file.path().read_bytes())["answers"]
    assert (file.suggested_filename, answer["answer"]) == ("answers-ADA.json", typed)
    assert sw.check("decay_limit", student="Ada").text.endswith(answer["task"])


@on_page("decay")
def test_an_answer_to_a_changed_exercise_keeps_its_old_task_until_the_student_has_checked_it(tab):
    older = {key: text.replace("k = 63.7", "k = 50") for key, text in STORED.items()}
    tab.page.evaluate(LOAD, older)
    box = tab.page.locator(".sw-answer")
    expect(box).to_contain_text("This exercise has changed since you answered it.")
    expect(box).to_contain_text("k = 63.7")
    assert stored(tab.page) == older
    tab.button("Check").click()
    expect(box).not_to_contain_text("has changed")
    assert "k = 63.7" in json.loads(download(tab).path().read_bytes())["answers"][0]["task"]


@pytest.mark.site
def test_the_site_remembers_before_python_has_arrived_and_python_marks_again(shipped_site, host, visit):
    site = host(shipped_site, holding_python=True)
    tab = visit(f"{site.url}/02_decay.html", ignore="scipy")
    page, feedback = tab.page, tab.page.locator(".sw-answer [role=alert]")
    predict_in_step_3(tab)
    page.get_by_label("Your name").fill("Ada")
    page.get_by_label("Your answer").fill(typed := f"{limit('Ada'):.4f}")
    page.goto(f"{site.url}/index.html")
    page.get_by_role("link", name="Continue with").click()
    expect_step(page, 3)
    expect_first_option_marked(page)
    expect(page.get_by_label("Your answer")).to_have_value(typed)
    expect(feedback).to_have_text("Python is still loading…")
    assert all(key.startswith('stepwidgets:["/some/path/",') for key in stored(page))

    site.python.set()
    expect(feedback).to_have_text("Right.", timeout=SLOW)
    tab.wait_for_python()
    expect_first_option_marked(page)
    (answer,) = json.loads(download(tab).path().read_bytes())["answers"]
    assert answer["page"] == "02_decay.ipynb" and f"k = {2 / limit('Ada'):g}" in answer["task"]
