"""Right answers pass and wrong ones fail."""

import math
import random
import re

import numpy as np
import pytest
import stepwidgets as sw
from stepwidgets.authoring import Exercise
from stepwidgets.lesson import catalogue
from stepwidgets.lesson.answer_key import value_at

from .mutants import WRAPPERS, mutants
from .student import reply_of

NUMBER = r"\d[\d,]*\.?\d*(?:e[-+−]?\d+)?"
#: Arguments with these names may have either sign, whatever range an exercise gives them.
SIGNED = re.compile(
    r"[abpquvyz]|k[1-4]|q_prev|wall|force|left|right|latest|predicted|projected|previous(_slope)?|slope"
)
#: Arguments with these names cannot be negative. Each maps to its largest value.
POSITIVE = {"h": 1.5, "dt": 0.1, "k": 60, "x": 1.5, "speed": 20, "courant": 1.5, "r": 1.5, "wa": 4, "wb": 4, "rest": 4, "e": 1, "saved": 1}  # fmt: skip
MAKES_SENSE = {
    "project_pair": lambda a, b, *_: a < b,
    "wall_bounce": lambda q, q_prev, wall, e: min(q, q_prev) < wall < max(q, q_prev),
    "interpolated_place": lambda previous, latest, saved, h: saved < h < 0.5,
}


def meaningful_inputs(exercise):
    """Return sensible inputs. To expose a range that is too narrow, a function's usual arguments ignore their ranges."""
    rng = random.Random(1)

    def one(name):
        if exercise.takes_a_number or not (name in POSITIVE or SIGNED.fullmatch(name)):
            return rng.uniform(*exercise.ranges[name])
        return POSITIVE[name] * rng.random() ** 2 if name in POSITIVE else rng.uniform(-3, 3)

    rows = ([one(name) for name in exercise.ranges] for _ in range(200))
    rows = (row for row in rows if value_at(exercise.solution, row) is not None)
    return [row for row in rows if MAKES_SENSE.get(exercise.name, lambda *_: True)(*row)]


@pytest.mark.parametrize("exercise", catalogue.exercises().values(), ids=catalogue.exercises())
def test_no_mutant_that_differs_survives(exercise):
    inputs, tried = meaningful_inputs(exercise), dict(mutants(exercise.solution))
    truth = [exercise.solution(*row) for row in inputs]
    passed = {source: mutant for source, mutant in tried.items() if sw.check(exercise, mutant)}
    assert len(tried) >= len(WRAPPERS) and sw.check(exercise, exercise.solution)
    assert [
        s for s, m in passed.items() if not np.allclose([m(*row) for row in inputs], truth, 1e-6, 0)
    ] == []


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("explicit_decay_step", lambda y, h, k: y + h * (-k * y)),
        ("substep_count", lambda speed, h, x: math.ceil(h / (x / speed)) if speed else 1),
        ("substep_count", lambda speed, h, x: int(np.ceil(speed / x * h - 1e-12)) or 1),
        ("upwind_step", lambda left, u, right, c: c * left + (1 - c) * u),
        ("heat_step", lambda left, u, right, r: (1 - 2 * r) * u + r * left + r * right),
        ("implicit_spring_step", lambda q, v, h, k: np.linalg.solve([[1, -h], [h * k, 1]], [q, v])),
        ("heun_factor", lambda z: 1 + (z + z * (1 + z)) / 2),
        ("interpolated_place", lambda a, b, saved, h: np.interp(saved, [0, h], [a, b])),
        ("sound_substeps", lambda c, spacing: math.ceil((1 / 60) / (spacing / c))),
    ],
)
def test_another_right_formula_passes(name, answer):
    assert sw.check(name, answer)


@pytest.mark.parametrize("written", ["", ":.0f", ":.1f", ":.2g", ":>8,.1e", ":.0%", ":.5f"])
def test_the_number_that_is_shown_is_the_number_that_is_marked(written):
    exercise = Exercise("shown", f"k = {{k{written}}}", {"k": (0.2, 6)}, lambda k: 1 / k, within=1e-9)
    for student in range(30):
        shown, percent = re.search(f"({NUMBER})(%?)", sw.check(exercise, student=student).text).groups()
        assert sw.check(exercise, (100 if percent else 1) / float(shown), student)


@pytest.mark.parametrize("size", [1e-30, 1e-13, 1, 1e20])
def test_the_tolerance_is_relative_at_any_size(size):
    exercise = Exercise("small", "Scale {x}.", {"x": (2, 2)}, lambda x: x * size)
    assert sw.check(exercise, 2.01 * size) and sw.check(exercise, lambda x: size * x)
    assert not any(sw.check(exercise, wrong) for wrong in (0, 2.03 * size, lambda x: 0, math.inf, math.nan))


def test_round_off_does_not_spoil_an_answer_of_zero():
    exercise = Exercise(
        "zero", "Add {a}, {b}, -0.3.", {"a": (0.1, 0.1), "b": (0.2, 0.2)}, lambda a, b: a + b - 0.3
    )
    assert sw.check(exercise, 0) and not sw.check(exercise, 1e-9)


def test_the_teacher_sets_the_tolerance_and_the_task_states_it():
    exercise = Exercise("six", "Give RK4's result.", {}, lambda: 0.362709, unit="m", within=1e-6)
    assert "in m, to within 0.0001%" in sw.check(exercise).text
    assert (
        sw.check(exercise, "362.709 mm") and not sw.check(exercise, 0.36) and not sw.check(exercise, 0.36271)
    )
    with pytest.raises(ValueError, match=r"0\.01 for 1%"):
        Exercise("six", "?", {}, lambda: 1, within=5)


def test_a_teachers_function_is_tried_at_the_edges_of_its_ranges():
    exercise = Exercise("sign", "Write the sign.", {"x": (-1, 1)}, lambda x: (x > 0) - (x < 0))
    assert sw.check(exercise, lambda x: np.sign(x))
    assert "For x = 0," in sw.check(exercise, lambda x: 1 if x > 0 else -1).text


@pytest.mark.parametrize(
    "exercise", [e for e in catalogue.exercises().values() if e.takes_a_number], ids=lambda e: e.name
)
def test_every_box_shows_its_unit_and_tolerance_and_refuses_another_unit(exercise):
    box = sw.answer_box(exercise)
    task = reply_of(box, "Ada")["task"]
    assert ("exact whole number" if exercise.whole else f"to within {100 * exercise.within:g}%") in task
    assert box._about["unit"] == exercise.unit and exercise.unit in task
    text = sw.check(exercise, student="Ada").text.removeprefix("Not answered yet. ")
    parts = re.split(r"\{(\w+)(?::[^{}]*)?\}", exercise.task)
    shown = re.match(f"({NUMBER})".join(map(re.escape, parts[::2])), text).groups()
    shown = {key: float(value.replace(",", "")) for key, value in zip(parts[1::2], shown, strict=True)}
    right = f"{exercise.solution(**shown):.12g}"
    for typed, words in ((f"{right} {exercise.unit}", "Right."), (f"{right} J", "J is the wrong unit")):
        assert (
            words in reply_of(box, "Ada", typed)["said"]
            and words in sw.check(exercise, typed, student="Ada").text
        )


def test_a_share_may_be_a_percentage():
    frequency = float(re.search(r"([\d.]+) Hz", sw.check("energy_left").text)[1])
    share = (1 + (math.tau * frequency / 60) ** 2) ** -60
    assert sw.check("energy_left", f"{share:.1%}") and not sw.check("energy_left", f"{share:.3f}%")


@pytest.mark.parametrize("student", ["your name", " Your Name", "<your name>", "your_name_here"])
def test_the_words_your_name_are_no_name(student):
    for answer in (None, 0.03, lambda k: 2 / k):
        feedback = sw.check("decay_limit", answer, student=student)
        assert not feedback and "your own name" in feedback.text


def test_arguments_go_by_their_names():
    exercise = Exercise(
        "omega", "{m} kg, {k} N/m", {"m": (1, 1), "k": (100, 100)}, lambda k, m: (k / m) ** 0.5
    )
    assert sw.check(exercise, 10) and not sw.check(exercise, 0.1)
    assert sw.check("implicit_decay_step", lambda h, k, y: y / (1 + h * k))


def test_round_off_does_not_fail_a_function_where_its_result_is_zero():
    exercise = Exercise("sine", "Write the sine.", {"x": (0, math.pi)}, math.sin)
    assert sw.check(exercise, lambda x: math.cos(math.pi / 2 - x))


def test_a_count_is_exact_and_is_tried_at_the_ends_of_its_range():
    ceiling = Exercise("up", "Round up.", {"n": (1, 10)}, lambda n: math.ceil(n), whole=True)
    assert not sw.check(ceiling, lambda n: int(n) + 1)
    factorial = Exercise(
        "big", "What is 2^{n:d} n!?", {"n": (13, 13)}, lambda n: 2**n * math.factorial(n), whole=True
    )
    assert "2^13 n!" in sw.check(factorial).text and sw.check(
        factorial, lambda n: math.prod(range(2, 2 * n + 1, 2))
    )
    assert sw.check(factorial, "51011754393600") and not sw.check(factorial, 51011754393601)


@pytest.mark.parametrize(
    ("task", "keywords", "words"),
    [
        ("{K}", {}, "no range has that name"),
        ("{k} {j:.1f}", {}, "no range"),
        ("{k}", {"whole": True}, "not a whole number"),
    ],
)
def test_a_wrong_definition_is_refused(task, keywords, words):
    with pytest.raises(ValueError, match=words):
        sw.check(Exercise("wrong", task, {"k": (7, 7)}, lambda k: k / 2, **keywords))
