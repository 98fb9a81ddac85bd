"""Every tour's shape, and each step's claims against closed forms and its run's numbers."""

import itertools
import math
import re

import numpy as np
import pytest
import stepwidgets as sw
from stepwidgets import lessons
from stepwidgets.authoring import Number, TourStep
from stepwidgets.systems.spring_cloth import SpringCloth
from stepwidgets.ui.guided import ELSEWHERE

from .page_rules import assert_answer_is_not_shown, assert_terms_were_explained, assert_words_follow
from .sweeps import SAMPLES
from .test_lessons import assert_drawable

each_lesson = pytest.mark.parametrize("name", lessons.names())


def y(lesson, label, column=0):
    return lesson.runs[label].y[:, column]


def grows(values):
    return np.abs(values).max() > 10 * abs(values[0]) or not np.isfinite(values).all()


def in_valley(lesson, label):
    return y(lesson, label).min() > 0 and y(lesson, label).max() < 1


def hops(lesson, label):
    return np.diff(y(lesson, label))[:3].round().tolist()


def crossed(lesson, label):
    return y(lesson, label, 0)[-1] > y(lesson, label, 1)[-1]


def wild(lesson, label):
    """Whether a position or velocity is far beyond anything that the true motion reaches."""
    return np.abs(lesson.runs[label].y).max() > 15


def stretch(lesson, label):
    return SpringCloth(7, 1).stretch(lesson.runs[label].y).max()


def says(lesson, *words):
    return all(word in lesson._state["step"]["text"] for word in words)


def pulse_height(lesson, label):
    return np.abs(lesson.runs[label].y[-1]).max()


def heat(lesson, label):
    return np.abs(lesson.runs[label].y)


def peaks(values):
    return ((values[1:-1] > values[:-2]) & (values[1:-1] >= values[2:]) & (values[1:-1] > 10)).sum()


def nothing(lesson):
    return True


SYMPLECTIC, IMPLICIT = "symplectic Euler", "linearized implicit Euler"
#: For each step: what its text claims, the settings that do its task, and what it then claims.
CLAIMS = {
    "side_by_side": [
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
    ],
    "rippled_ball": [
        (lambda s: y(s, "your step", 2)[-1] == 0, {"h": 0.2}, lambda s: in_valley(s, "your step")),
        (lambda s: len(s._visible().timeline.captions) == 4,),
        (lambda s: y(s, "small step", 1).max() <= 1e-9 and not in_valley(s, "your step"),),
        (lambda s: hops(s, "your step") == [1, 2, 3] and (y(s, "your step") % 1 < 0.5).all(),),
        (nothing, {"h": 0.8}, lambda s: {*(y(s, "your step")[1:] % 1 < 0.5)} == {True, False}),
        (lambda s: in_valley(s, "small step"), {"start": 0.45}, lambda s: in_valley(s, "your step")),
    ],
    "decay": [
        (
            lambda s: np.abs(y(s, "explicit Euler") - np.exp(-10 * s.runs["explicit Euler"].t)).max() < 0.05,
            {"h": 0.08},
            lambda s: 0 < y(s, "explicit Euler")[1] < math.exp(-0.8),
        ),
        (lambda s: says(s, "after 0.1 s"), {"h": 0.15}, lambda s: "y = −0.5." in s._state["step"]["then"]),
        (lambda s: y(s, "explicit Euler")[2] == pytest.approx(1.44),),
        (lambda s: says(s, "−1.2"), {"h": 0.19}, lambda s: abs(y(s, "explicit Euler")[-1]) < 1),
        (lambda s: says(s, "0.6"), {"k": 35}, lambda s: grows(y(s, "explicit Euler"))),
        (
            lambda s: y(s, "implicit Euler")[1] == pytest.approx(1 / 3.2),
            {"h": 1},
            lambda s: y(s, "implicit Euler")[1] == pytest.approx(1 / 11),
        ),
        (
            lambda s: says(s, "says 0 ", "says 0.5", "0.368"),
            {"h": 0.05},
            lambda s: abs(0.9**10 - math.exp(-1)) < 0.02,
        ),
    ],
    "cfl": [
        (lambda s: not crossed(s, "without substeps") and abs(y(s, "without substeps", 2)[-1]) < 1e-9,),
        (nothing, {"h": 0.1}, lambda s: crossed(s, "without substeps")),
        (lambda s: crossed(s, "with substeps"),),
        (lambda s: crossed(s, "with substeps"), {"x": 0.1}, lambda s: not crossed(s, "with substeps")),
        (lambda s: s.runs["with substeps"].substeps[0] == 1 and hops(s, "without substeps") == [1, 2, 3],),
        (
            lambda s: not in_valley(s, "with substeps"),
            {"rule": "acceleration"},
            lambda s: in_valley(s, "with substeps"),
        ),
    ],
    "particle_on_line": [
        (
            lambda s: (np.diff(s.runs["explicit"].y, axis=0) > 0).all(),
            {"start_across": -0.1},
            lambda s: y(s, "explicit", 1)[-1] == pytest.approx(1 / 12, rel=1e-4),
        ),
        (lambda s: says(s, "0.083 m"), {"k": 50}, lambda s: y(s, "explicit", 1)[-1] == pytest.approx(0.02)),
        (lambda s: s.question().answer == 0.04 and 1 < s.h * s.k < 2,),
        (lambda s: s.h * s.k < 2, {"h": 0.05}, lambda s: grows(y(s, "explicit", 1))),
        (
            lambda s: says(s, "in 20 of them", "0.02 m"),
            {"k": 100},
            lambda s: y(s, "explicit at h ≤ 1/k", 1)[-1] == pytest.approx(0.01),
        ),
        (
            lambda s: y(s, "implicit", 1)[-1] == pytest.approx(0.001),
            {"k": 5000},
            lambda s: (y(s, "implicit", 1) > 0).all(),
        ),
    ],
    "stiff_spring": [
        (
            lambda s: s.k == 200,
            {"k": 2000},
            lambda s: np.ptp(y(s, SYMPLECTIC, 1) - y(s, SYMPLECTIC, 2)) < 0.1 * np.ptp(y(s, SYMPLECTIC, 1)),
        ),
        (lambda s: s.question().answer == pytest.approx(2 / math.sqrt(8200), rel=0.01),),
        (lambda s: not wild(s, SYMPLECTIC), {"h": 0.024}, lambda s: wild(s, SYMPLECTIC)),
        (
            lambda s: wild(s, "explicit Euler"),
            {"h": 0.003},
            lambda s: 1.2 < s.energy_left("explicit Euler") < 10,
        ),
        (
            lambda s: not wild(s, "RK4"),
            {"k": 2e4},
            lambda s: wild(s, "RK4") and wild(s, SYMPLECTIC) and not wild(s, "implicit Euler"),
        ),
        # The slowest vibration alone would keep (1 + h²ω²)^-n = 17%, with ω = 7.4/s.
        (lambda s: says(s, "17%"), {"h": 0.005}, lambda s: s.energy_left("implicit Euler") > 0.5),
    ],
    "implicit_cloth": [
        (lambda s: stretch(s, SYMPLECTIC) > 0.5, {"k": 40}, lambda s: 0.2 < stretch(s, SYMPLECTIC) < 0.5),
        (lambda s: wild(s, SYMPLECTIC),),
        (lambda s: wild(s, SYMPLECTIC), {"h": 0.002}, lambda s: not wild(s, SYMPLECTIC)),
        (lambda s: stretch(s, IMPLICIT) < 0.05, {"k": 1e4}, lambda s: stretch(s, IMPLICIT) < 0.05),
        (nothing, {"k": 20}, lambda s: not wild(s, SYMPLECTIC)),
        (
            lambda s: SpringCloth(7, s.k).energy(s.runs[IMPLICIT].y)[-1] < -0.4,
            {"h": 0.05},
            lambda s: SpringCloth(7, s.k).energy(s.runs[IMPLICIT].y)[-1] < -1,
        ),
    ],
    "accuracy": [
        (
            lambda s: says(s, "0.12"),
            {"h": 0.05},
            lambda s: re.search(r"0\.0(5[5-9]|6)", s._state["step"]["text"]),
        ),
        (lambda s: s.question().answer == pytest.approx(4, rel=0.05),),
        (lambda s: says(s, "spends 40"), {"h": 0.05}, lambda s: s.runs["explicit Euler"].evaluations == 40),
        (
            lambda s: (
                y(s, "trapezoid")[:3] == pytest.approx([0, 1.92, 0.13], abs=0.01)
                and y(s, "implicit Euler").max() < 1
            ),
        ),
        (lambda s: grows(y(s, IMPLICIT)), {"k": 5}, lambda s: abs(y(s, IMPLICIT)[-1]) < 0.1),
        (
            lambda s: s.runs["RK45"].total_steps == pytest.approx(2 * 500 / 3.3, rel=0.1),
            {"k": 2},
            lambda s: s.runs["RK45"].total_steps < 15,
        ),
    ],
    "courant": [
        (
            lambda s: np.allclose(s.runs["upwind"].y[1], np.roll(s.runs["upwind"].y[0], 1)),
            {"courant": 0.5},
            lambda s: pulse_height(s, "upwind") < 0.9,
        ),
        (lambda s: pulse_height(s, "upwind") > 3,),
        (lambda s: s.courant > 1, {"courant": 0.9}, lambda s: pulse_height(s, "upwind") <= 1),
        (
            lambda s: pulse_height(s, "centred") > 3,
            {"courant": 0.2},
            lambda s: (s.runs["centred"].y[-1] ** 2).sum() > (s.runs["centred"].y[0] ** 2).sum(),
        ),
        (
            lambda s: (
                says(s, "500 m/s") and wild(s, "fastest-particle rule") and not wild(s, "speed-of-sound rule")
            ),
            {"courant": 1.1},
            lambda s: 500 * s.runs["speed-of-sound rule"].longest_step > 1,
        ),
    ],
    "own_equation": [
        (
            lambda s: y(s, "explicit Euler").max() < 1,
            {"h": 0.03},
            lambda s: (
                y(s, "explicit Euler")[1] == 1.5 and abs(y(s, "explicit Euler")[-1] - math.cos(1.5)) < 0.03
            ),
        ),
        (lambda s: 50 * s.h > 2 and wild(s, "explicit Euler"),),
        (nothing, {"equation": "y' = -20 (y - cos(t))"}, lambda s: not wild(s, "explicit Euler")),
        (nothing, {"methods": ["explicit_euler", "implicit_euler"]}, lambda s: not wild(s, "implicit Euler")),
        # The fast eigenvalue is about mu (1 - x²), so it is most negative where x is largest and v is small.
        (
            lambda s: abs(y(s, "explicit Euler", 1)[np.abs(y(s, "explicit Euler")).argmax()]) < 1,
            {"h": 0.15},
            lambda s: wild(s, "explicit Euler"),
        ),
        (nothing,),
    ],
    "verlet": [
        (
            lambda s: np.abs(y(s, "Verlet")).max() == pytest.approx(1),
            {"h": 0.1},
            lambda s: (
                np.abs(y(s, "Verlet")).max() == pytest.approx(1)
                and np.abs(y(s, "Verlet") - np.cos(10 * s.runs["Verlet"].t)).max() > 1
            ),
        ),
        (
            lambda s: grows(y(s, "explicit Euler")) and y(s, "Verlet").max() < y(s, SYMPLECTIC).max() < 1.1,
            {"h": 0.005},
            lambda s: y(s, "explicit Euler").max() > 2,
        ),
        (lambda s: grows(y(s, "Verlet")) and grows(y(s, SYMPLECTIC)),),
        (
            lambda s: not np.allclose(y(s, "Verlet"), y(s, SYMPLECTIC)),
            {"start": "careless"},
            lambda s: np.allclose(y(s, "Verlet"), y(s, SYMPLECTIC)),
        ),
        (
            lambda s: np.abs(y(s, "Verlet")).max() < 1.01,
            {"extra": 0.02},
            lambda s: np.abs(y(s, "Verlet")).max() > 5,
        ),
        (
            lambda s: y(s, "explicit Euler").min() < -3 < -1.4 < y(s, SYMPLECTIC).min(),
            {"h": 0.02},
            lambda s: y(s, "Verlet").min() > -1.4,
        ),
    ],
    "constraints": [
        (lambda s: stretch(s, "springs") > 0.3, {"k": 200}, lambda s: 0.05 < stretch(s, "springs") < 0.1),
        (lambda s: wild(s, "springs"),),
        (
            lambda s: stretch(sw.ConstraintsLesson(k=320), "springs") > stretch(s, "constraints"),
            {"k": 400},
            lambda s: wild(s, "springs"),
        ),
        (lambda s: len(s.runs["chain"].t) == 17,),
        (
            nothing,
            {"sweeps": 8},
            lambda s: stretch(s, "1 step of 8 iterations") > 4 * stretch(s, "8 substeps of 1 iteration"),
        ),
        (
            lambda s: says(s, "9.81 mm"),
            {"h": 0.05},
            lambda s: y(s, "compliant")[-1] == pytest.approx(9.81e-3) and y(s, "plain")[-1] > 0.09,
        ),
    ],
    "bounce": [
        (lambda s: np.diff(y(s, "projection alone")[:3]) == pytest.approx(0.2),),
        (lambda s: s.runs["projection alone"].y[-1, 2:] == pytest.approx(0.5),),
        (
            lambda s: says(s, "0.5 m/s"),
            {"mass": 0.25},
            lambda s: s.runs["projection alone"].y[-1, 2:] == pytest.approx(1.6),
        ),
        (lambda s: y(s, "previous position moved", 2)[5:7] == pytest.approx([2, -1]),),
        (
            lambda s: s.runs["previous position moved"].y[-1, 2:] ** 2 @ [1, 3] == pytest.approx(4),
            {"restitution": 0},
            lambda s: s.runs["previous position moved"].y[-1, 2:] == pytest.approx(0.5),
        ),
    ],
    "heat": [
        (
            lambda s: s.cells == 20,
            {"start": [0] * 7 + [900] * 3 + [0] * 11},
            lambda s: heat(s, "explicit")[-1].max() < 500,
        ),
        (lambda s: s.diffusivity * s.h * 400 == pytest.approx(0.54) and heat(s, "explicit").max() > 1e4,),
        (lambda s: heat(s, "explicit").max() <= 1000, {"h": 0.13}, lambda s: heat(s, "explicit").max() > 1e4),
        (nothing, {"cells": 40}, lambda s: "0.1257 s to 0.0312 s" in s._state["step"]["then"]),
        (
            lambda s: round(s.h * 2 * s.diffusivity * s.cells**2) == 7,
            {"h": 2},
            lambda s: peaks(heat(s, "implicit")[1]) == 1,
        ),
        (
            lambda s: peaks(heat(s, "Crank-Nicolson")[1]) == 3,
            {"h": 0.02},
            lambda s: peaks(heat(s, "Crank-Nicolson")[1]) == 1,
        ),
    ],
    "multistep": [
        (nothing,),
        (lambda s: s.runs["Adams-Bashforth 2"].evaluations == 5 + 3,),  # the starting step takes three more
        (nothing, {"h": 1.1}, lambda s: np.abs(np.roots([1, 1.5 * 1.1 - 1, -1.1 / 2])).max() > 1),
        (nothing, {"k": 10}, lambda s: abs(y(s, "BDF2")[5]) < 0.01),
        (lambda s: abs(y(s, "two-step midpoint")[-1]) > 0.3,),
        (
            lambda s: np.abs(y(s, "two-step midpoint")).max() < 1.02,
            {"h": 1.2},
            lambda s: np.abs(y(s, "two-step midpoint")).max() > 3,
        ),
        (nothing, {"h": 0.1}, lambda s: -5.4 < np.divide(*y(s, "the third-order method")[:-3:-1]) < -5),
        (
            nothing,
            {"alpha": "0, 0, -1, 1", "beta": "5/12, -16/12, 23/12, 0"},
            lambda s: "of order 3" in s.picture.notes[1].text,
        ),
    ],
    "runge_kutta": [
        (lambda s: y(s, "midpoint")[1] == pytest.approx(1 + 0.8 * (1.4 - 0.4 * 1.4**2)),),
        (lambda s: s.question().answer == 4,),
        (
            nothing,
            {"tableau": "0|\n1/2|1/2\n1/2|0 1/2\n1|0 0 1\n|1/4 1/4 1/4 1/4"},
            lambda s: s.question().answer == 2 and "2.785" not in s.picture.notes[-1].text,
        ),
        (
            lambda s: 45 < s.runs["step control"].total_steps < 60,
            {"tolerance": 1e-4},
            lambda s: 450 < s.runs["step control"].total_steps < 600,
        ),
        (
            nothing,
            {"k": 100},
            lambda s: np.diff(s.runs["step control"].t)[-80:-1].mean() == pytest.approx(0.02, rel=0.05),
        ),
        (lambda s: s.question().answer == "no",),
    ],
    "game_loop": [
        (nothing, {"hitch_at": 1}, lambda s: np.abs(y(s, "frame's time, 60 frames/s", 3)).max() > 0.5),
        (lambda s: np.array_equal(*(s.runs[f"fixed step, {rate} frames/s"].y for rate in (30, 144))),),
        (
            lambda s: (np.diff(y(s, "latest state")) == 0).sum() == 5,
            {"h": 0.05},
            lambda s: (np.diff(y(s, "latest state")) == 0).sum() == 20,
        ),
        (nothing, {"h": 0.01}, lambda s: y(s, "interpolated")[-1] == pytest.approx(0.49)),
        (lambda s: s.h == 0.02, {"cost": 0.03}, lambda s: (np.diff(s.runs["no cap"].t, 2)[-3:] > 0).all()),
        (
            lambda s: y(s, "one test a frame")[-1] > 8 > y(s, "substeps")[-1],
            {"speed": 300},
            lambda s: s.runs["swept test"].evaluations == 1,
        ),
    ],
    "sandbox": [
        (lambda s: {body.kind for body in s.world.bodies} == {"blob"},),
        (nothing, {"underneath": True}, nothing),
        (lambda s: s.question().answer == "yes",),
        (nothing, {"break_strain": 3}, lambda s: s.question().answer == "no"),
        (
            lambda s: len({body.density for body in s.world.bodies if body.kind == "fluid"}) == 2,
            {"tool": "box"},
            nothing,
        ),
        (
            lambda s: s.advance() or s.world.substeps_taken >= 8,
            {"x": 0.01},
            lambda s: "4 m/s" in s._state["step"]["then"],
        ),
        (lambda s: s.question().answer == "no", {"h": 0.05}, lambda s: s.question().answer == "yes"),
    ],
}


@each_lesson
def test_each_step_is_true_and_its_task_can_be_done(name):
    lesson, said, known = lessons.load(name)(), "", set()
    assert 5 <= len(CLAIMS[name]) <= 9 and any(step.ask for step in type(lesson).tour)
    for index, (step, (claim, *task)) in enumerate(zip(type(lesson).tour, CLAIMS[name], strict=True)):
        lesson.tour_step = index
        assert_drawable(lesson)
        text = lesson._state["step"]["text"]
        said += f" {text}"
        assert 2 <= len(re.split(r"(?<=[.?]) ", text)) <= 4 and step.task, text
        shown = {c["name"] for c in lesson._state["controls"] if not (c["hidden"] or c["folded"])}
        assert name == "side_by_side" or len(shown - known - {"beta"}) <= 1, "one new control at a time"
        known |= shown
        assert claim(lesson), index
        assert not lesson._state["step"]["done"], index
        assert bool(step.until) == bool(task), index
        if step.ask:
            assert [panel.title for panel in lesson._visible().panels] == ["At the start"]
            assert_answer_is_not_shown(lesson)
            lesson.answer((lesson._state["question"]["options"] or [1])[0])
            assert lesson._state["step"]["done"] and bool(lesson._state["step"]["then"]) == bool(step.then)
            assert_drawable(lesson)
        if task:
            settings, then = task
            assert step.controls is None or settings.keys() <= {*step.controls}
            lesson.update(**settings)
            assert lesson._state["step"]["done"] and then(lesson), index
            assert_drawable(lesson)
        assert_words_follow(lesson)
        assert_terms_were_explained(lesson, said)


@each_lesson
def test_the_words_of_each_step_follow_any_sliders(name):
    lesson, random = lessons.load(name)(), np.random.default_rng(0)
    for index, _ in itertools.product(range(len(CLAIMS[name])), range(SAMPLES // 12)):
        if not any(callable(words) for words in vars(type(lesson).tour[index]).values()):
            continue
        sliders = {key: p for key, p in lesson.parameters().items() if type(p) is Number}
        start = lesson._scripted(index)
        moved = {key: float(f"{start[key] * random.uniform(1.05, 1.6):.3g}") for key in sliders}
        moved = {key: min(value, sliders[key].high) for key, value in moved.items()}
        lesson.update(tour_step=index, **moved)
        assert lesson._state["step"]["text"] != ELSEWHERE
        assert_words_follow(lesson)


@each_lesson
def test_a_tour_starts_calm(name):
    lesson = lessons.load(name)(tour_step=0)
    assert all(note.kind in ("", "stable") for note in lesson._visible().notes)
    assert len(lesson._visible().panels) == (3 if name == "side_by_side" else 1)


@each_lesson
def test_settings_open_in_free_play_and_a_link_can_name_a_step(name):
    lesson = lessons.load(name)()
    assert lesson.tour_step is None and "tour" not in lesson.link()
    lesson.tour_step = 1
    for link in (lesson.link(), f"#lesson={name}&tour_step=1&v=1"):
        opened = sw.from_link(link)
        assert (opened.tour_step, opened.settings) == (1, lesson.settings)


@pytest.mark.parametrize(
    ("name", "index", "settings"),
    [
        ("OwnEquationLesson", 2, {"equation": "y' = 20 (y - cos(t))"}),
        ("OwnEquationLesson", 2, {"h": 0.04}),
        ("ParticleOnLineLesson", 1, {"k": 200}),
        ("SideBySide", 1, {"k": 50}),
        ("SideBySide", 3, {"h": 0.43}),
    ],
)
def test_a_task_is_not_done_by_the_wrong_outcome(name, index, settings):
    assert not getattr(sw, name)(tour_step=index, **settings)._state["step"]["done"]


def test_what_follows_a_question_is_not_said_of_other_settings():
    lesson = sw.DecayLesson(tour_step=2, h=0.01)
    assert lesson.answer("stay smooth").startswith("Right") and lesson._state["step"]["then"] == ""
    lesson.h = 0.02
    assert lesson._state["question"] is None


def test_predicting_and_presets_leave_the_tour():
    lesson = sw.DecayLesson(tour_step=3)
    lesson.predict = True
    assert lesson.tour_step is None and lesson.h == 0.22
    lesson.tour_step = 0
    assert not lesson.predict
    lesson.preset("Smooth")
    assert lesson.tour_step is None


def test_a_notebook_can_supply_its_own_tour():
    steps = [
        "Look.",
        TourStep(lambda lesson: f"hk = {lesson.h * lesson.k}.", settings={"h": 1}, panels="factor"),
    ]
    lesson = sw.DecayLesson(k=3, tour=steps)
    assert (lesson.tour_step, lesson.k, [step.text for step in lesson.tour]) == (0, 3, ["Look.", "hk = 3.0."])
    lesson.tour_step = 1
    assert lesson.h == 1 and len(lesson._visible().panels) == 1
    lesson.tour = []
    assert lesson.tour_step is None and len(sw.DecayLesson().tour) == 7
    assert sw.DecayLesson(h=0.3, tour=steps, tour_step=None).h == 0.3


def test_a_tour_is_not_inherited_by_a_lesson_that_it_may_not_suit():
    class SlowDecayLesson(sw.DecayLesson):
        k = sw.authoring.Number(1.0, "rate", low=0.1, high=2)

    assert SlowDecayLesson().tour == sw.OwnEquationLesson(f=lambda t, y: -y, y0=1).tour == ()


@pytest.mark.parametrize(
    ("keywords", "words"),
    [
        ({"tour_step": 7}, "at most 6"),
        ({"tour_step": -1}, "tour_step must"),
        ({"tour": [TourStep("", hides=["implicit Eule"])]}, "Did you mean 'implicit Euler'"),
        ({"tour": [TourStep("", notes=["nope"])]}, "no note 'nope'"),
        ({"tour": "Look."}, "list"),
        ({"tour": [3]}, "text must"),
        ({"tour": ["", TourStep("", settings={"hh": 1})]}, r"tour\[1\].*'h'"),
        ({"tour": [TourStep("", settings={"h": -1})]}, "h must be above 0"),
        ({"tour": [TourStep("", controls=["K"])]}, "Did you mean 'k'"),
        ({"tour": [TourStep("", panels=["factors"])]}, "Did you mean 'factor'"),
    ],
)
def test_a_mistake_in_a_tour_is_named(keywords, words):
    with pytest.raises((TypeError, ValueError), match=words):
        sw.DecayLesson(**keywords)
