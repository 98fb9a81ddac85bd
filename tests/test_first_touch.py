"""The runs that answer a site's sliders before Python has loaded. browser/test_site.py moves the sliders."""

import gzip
import itertools
import json

import numpy as np
import pytest
import stepwidgets as sw
from stepwidgets.authoring import Axis, Card, Lesson, Line, Note, Number, Panel, Picture, Timeline, TourStep
from stepwidgets.page import first_touch
from stepwidgets.page.first_touch import record_sliders
from stepwidgets.page.recording import Recording


class Product(Lesson):
    title = "A product"
    presets = {"Odd": {"a": 0.123}}
    a = Number(0.5, "first factor", low=0, high=1, step=0.02)
    b = Number(2, "second factor", low=1, high=4, step=1)

    def words(self):
        return f"{self.a * self.b:g}"

    def draw(self):
        panel = Panel("Line", Axis("x", 0, 1), Axis("y", 0, 4), [Line(np.eye(2))], description="A line.")
        return Picture([Card([panel], [Note(self.words())])], Timeline(np.array([0.0, 1.0]), 1.0))


def recorded(lesson, seconds=60):
    """Return the grids, and the settings and the note of each run, as a page reads them from the parts."""
    recording, runs = Recording(lesson._present_view), []
    record_sliders(recording, seconds, 60)
    for part in (part for grid in recording.grids for part in grid["parts"]):
        head, _, rest = gzip.decompress(recording.files[part["file"]]).partition(b"\n")
        content, messages = json.loads(head), {}
        for name, length in content["lengths"]:
            messages[name], rest = json.loads(rest[:length].partition(b"\n")[0]), rest[length:]
        for take in content["takes"]:
            said = take.get("error") or messages[take["state"]]["picture"]["cards"][0]["notes"][0]["text"]
            runs.append((take["settings"], said))
    return recording.grids, runs


@pytest.mark.parametrize("seconds", [0, 60])
def test_every_combination_has_its_own_run_however_little_time_there_is(seconds):
    (grid, *alone), runs = recorded(Product(), seconds)
    assert {0, 0.123, 0.5, 1} <= set(grid["values"]["a"]) and {1, 2, 4} <= set(grid["values"]["b"])
    assert max(np.diff(grid["values"]["a"])) < (0.1 if seconds else 0.3)
    wanted = set(itertools.product(*grid["values"].values()))
    if seconds:  # With enough time, the first slider also gets every stop on its own.
        wanted |= {(i / 50, 2) for i in range(51)}
    assert sorted((s["a"], s["b"]) for s, _ in runs) == sorted(wanted) and len(alone) == bool(seconds)
    assert all(said == f"{s['a'] * s['b']:g}" for s, said in runs)


def test_a_tour_gets_every_stop_of_its_first_slider_and_the_value_that_a_later_task_names():
    class Guided(Product):
        tour = (
            TourStep("One.", "Drag a.", controls=["a"]),
            TourStep("Two.", "Set a to 0.86.", points_at="a"),
        )

        def words(self):
            return f"step {self.tour_step}"

    grids, runs = recorded(Guided(tour_step=0))
    stops = {grid["settings"]["tour_step"]: grid["values"] for grid in grids}
    assert stops[0] == {"a": sorted([0.123, *(i / 50 for i in range(51))])} and 0.86 in stops[1]["a"]
    assert {said for _, said in runs} == {"step 0", "step 1", "step None"}
    assert all(said == f"step {settings['tour_step']}" for settings, said in runs)


def test_each_slider_of_the_dashboard_responds_at_each_step_that_a_student_may_return_to(monkeypatch):
    monkeypatch.setattr(first_touch, "STOPS", ((2,), (2, 2), (2, 2, 2)))
    monkeypatch.setattr(first_touch, "FEW_STOPS", 2)
    recording = Recording(sw.SideBySide(tour_step=0)._present_view)
    record_sliders(recording, 60, 60)
    moving = {
        (g["settings"]["tour_step"], "past" in g, name) for g in recording.grids for name in g["values"]
    }
    for index, step in enumerate(sw.SideBySide.tour):
        assert {(index, bool(step.ask), name) for name in "hkx"} <= moving


def test_a_refusal_is_recorded_and_a_fault_is_left_to_python():
    class Fussy(Product):
        def words(self):
            if self.a == 1:
                raise ValueError("That is too much.")
            return str(1 / self.a)

    _, runs = recorded(Fussy(), 0)
    assert {said for settings, said in runs if settings["a"] == 1} == {"That is too much."}
    assert not [settings for settings, _ in runs if settings["a"] == 0]


def test_recording_leaves_the_lesson_as_it_is():
    lesson = sw.DecayLesson(tour_step=0)
    link = lesson.link()
    record_sliders(Recording(lesson._present_view), 0, 60)
    assert lesson.link() == link
