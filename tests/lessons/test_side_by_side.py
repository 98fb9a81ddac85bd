"""These tests check the dashboard against closed forms and the numbers of its runs."""

import numpy as np
import pytest
from stepwidgets import SideBySide

from tests.claims import grows, hops, in_valley, nothing, y
from tests.lessons.test_decay import check_prediction_and_implicit_error
from tests.lessons.test_rippled_ball import check_ball
from tests.sweeps import sweep


def test_notes_and_question_agree_with_the_runs():
    for lesson in sweep("side_by_side", {"h": 0.2, "k": 10}, {"h": 0.1, "k": 10}):
        check_prediction_and_implicit_error(lesson, "stable, and its largest error is #")
        check_ball(lesson.runs.by_key["without_substeps"])
        check_ball(lesson.runs.by_key["with_substeps"])


TOUR = [
    (
        lambda s: in_valley(s, "without substeps") and y(s, "without substeps", 2)[-1] == 0,
        {"h": 0.2},
        lambda s: y(s, "without substeps", 2)[-1] == 0,
    ),
    (
        lambda s: y(s, "explicit Euler")[1] == 0.75,
        {"k": 10},
        lambda s: "0.069 s" in s._state["step"]["then"],
    ),
    (lambda s: grows(y(s, "explicit Euler")),),
    (
        lambda s: hops(s, "without substeps") == [1, 2, 3],
        {"h": 0.3},
        lambda s: in_valley(s, "without substeps"),
    ),
    (
        lambda s: (np.diff(y(s, "implicit Euler")) < 0).all(),
        {"k": 50},
        lambda s: y(s, "implicit Euler")[1] == pytest.approx(1 / 24.5),
    ),
    (
        lambda s: in_valley(s, "with substeps") and s.runs["with substeps"].largest_move.max() <= 0.05,
        {"x": 3},
        lambda s: not in_valley(s, "with substeps"),
    ),
    (nothing,),
]
PREDICTIONS = [
    ({"h": 0.1}, ({"k": 15}, "oscillate and die away"), ({"k": 20}, "sit on the edge")),
]
PRESETS = [
    ("x too large", "with substeps", "unstable"),
]


def test_changing_the_arrays_of_a_run_does_not_change_a_later_lesson():
    for run in SideBySide(h=0.1, k=5).runs.values():
        run.y[:], run.t[:] = 7, 7
    runs = SideBySide(h=0.1, k=5).runs
    assert runs.by_key["explicit_euler"].y[:4, 0] == pytest.approx([1, 0.5, 0.25, 0.125])  # (1 - hk)ⁿ
    assert all(run.t[1] == pytest.approx(0.1) and run.y[0, 0] != 7 for run in runs.values())
