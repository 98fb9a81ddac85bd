"""Test the built-in exercises, their feedback, and the answer box."""

import math
import os
import re
import shutil
import subprocess
import sys

import nbformat
import pytest
import stepwidgets as sw
from stepwidgets.lesson import catalogue

from . import harness
from .student import reply_of


def spring_run(method, q, v, h, k):
    return sw.simulate(sw.Mechanical(lambda t, q, v: -k * q, q, v), method, h=h, steps=1).y[1]


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        (
            "implicit_decay_step",
            lambda y, h, k: sw.simulate(sw.Decay(k, y), "implicit_euler", h=h, steps=1).y[1],
        ),
        ("decay_limit", lambda k: sw.stability_limit(sw.Decay(k), None)),
        ("symplectic_spring_step", lambda *inputs: spring_run("symplectic_euler", *inputs)),
        ("implicit_spring_step", lambda *inputs: spring_run("implicit_euler", *inputs)),
        (
            "spring_limit",
            lambda m, k: sw.stability_limit(sw.Mechanical(lambda t, q, v: -k / m * q, 1, 0), None),
        ),
        ("trapezoid_factor", lambda h, k: sw.simulate(sw.Decay(k), "trapezoid", h=h, steps=1).y[1]),
        ("local_limit", lambda a, y: sw.stability_limit(sw.Ode(lambda t, y: -a * y**3, y), None)),
        (
            "substep_count",
            lambda v, h, x: sw.simulate(sw.HeadOn(v, gap=99), h=h, steps=1, substeps=sw.Cfl(x)).substeps,
        ),
    ],
)
def test_the_solvers_pass_the_exercises(name, answer):
    assert sw.check(name, answer, student="Ada"), sw.check(name, answer, student="Ada").text


@pytest.mark.parametrize("exercise", catalogue.exercises().values(), ids=catalogue.exercises())
def test_each_slip_gets_its_own_message(exercise):
    assert sw.check(exercise.name, None).text.startswith("Not answered yet")
    for message, slip in exercise.slips.items():
        feedback = sw.check(exercise.name, slip)
        assert not feedback and message in feedback.text


@pytest.mark.parametrize(
    ("name", "answer", "words"),
    [
        ("implicit_decay_step", lambda y, h, k: y - h * k * y, "explicit"),
        ("implicit_decay_step", lambda y, h, k: y / (1 - h * k), "sign"),
        ("game_loop_step", lambda p, v, a, h: [p + h * v, v + h * a], "old velocity"),
        ("decay_limit", lambda k: 1 / k, "1/k"),
        ("substep_count", lambda speed, h, x: int(speed * h / x), "rounds the count down"),
        ("substep_count", lambda speed, h, x: math.ceil(speed * h / x), "For speed = 0"),
        ("verlet_start", lambda q, v, a, h: q - h * v, "first order"),
        ("implicit_decay_step", lambda y, h, k: 1 / 0, "raised ZeroDivisionError"),
        ("implicit_decay_step", lambda y, h, k: sys.exit(), "raised SystemExit"),
        ("implicit_decay_step", lambda y, h, k: None, "return"),
        ("implicit_decay_step", lambda y, h, k: "y", "real numbers"),
        ("implicit_decay_step", lambda y, h, k: math.nan, "returns NaN"),
        ("implicit_decay_step", lambda y: y, "must take the arguments (y, h, k)"),
        ("implicit_decay_step", 0.5, "must be a function"),
    ],
)
def test_feedback_names_the_mistake(name, answer, words):
    feedback = sw.check(name, answer)
    assert not feedback and words in feedback.text


def test_each_student_has_their_own_numbers():
    def k(student):
        return float(re.search(r"k = ([\d.]+)", sw.check("decay_limit", None, student).text)[1])

    assert k("Ada Lovelace") == k(" ada  LOVELACE ") == 63.7  # A student's numbers must never change.
    assert k("Ada") != k("Emmy")
    assert sw.check("decay_limit", round(2 / k("Ada"), 4), student="Ada")
    assert not sw.check("decay_limit", 2 / k("Emmy"), student="Ada")


@pytest.mark.slow
@pytest.mark.release
def test_nbgrader_can_grade_our_exercise_and_one_that_only_the_grader_holds(tmp_path):
    def cell(source, name, **grading):
        about = {"grade": False, "solution": False, "locked": False, "schema_version": 3, "grade_id": name}
        return nbformat.v4.new_code_cell(source, metadata={"nbgrader": about | grading})

    def nbgrader(*words):
        command = [sys.executable, "-m", "nbgrader", *words, "--CourseDirectory.course_id=steps"]
        modules = os.pathsep.join([str(tmp_path / "private"), str(harness.ROOT / "widgets")])
        env = {**os.environ, "PATH": harness.PATH, "PYTHONPATH": modules}
        result = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
        assert result.returncode == 0, result.stderr

    cells = [
        cell(
            "def step(y, h, k):\n    ### BEGIN SOLUTION\n    return y / (1 + h * k)\n    ### END SOLUTION",
            "a",
            solution=True,
        ),
        cell(
            'import stepwidgets as sw\nassert sw.check("implicit_decay_step", step)',
            "b",
            grade=True,
            points=2,
        ),
        cell(
            "### BEGIN HIDDEN TESTS\nfrom cooling_exercises import COOLING_STEP\n"
            "assert sw.check(COOLING_STEP, lambda t, h, k: 20 + step(t - 20, h, k))\n### END HIDDEN TESTS",
            "c",
            grade=True,
            points=3,
        ),
        cell(
            "def mine(f, t, y, h):\n    ### BEGIN SOLUTION\n    ...\n    ### END SOLUTION", "d", solution=True
        ),
        cell('assert sw.check("rk4", mine)', "e", grade=True, points=4),
    ]
    shutil.copytree(harness.ROOT / "example_course", tmp_path / "private")
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    (tmp_path / "source/week").mkdir(parents=True)
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), tmp_path / "source/week/a.ipynb")
    nbgrader("generate_assignment", "week")
    assert not any("cooling" in path.read_text(encoding="utf-8") for path in tmp_path.glob("release/*/*"))
    for student, formula, slope in (("right", "y / (1 + k * h)", "k2"), ("wrong", "y * (1 - k * h)", "k1")):
        notebook = nbformat.read(tmp_path / "release/week/a.ipynb", as_version=4)
        notebook.cells[0].source = f"def step(y, h, k): return {formula}"
        notebook.cells[3].source = (
            "def mine(f, t, y, h):\n    k1 = f(t, y)\n    k2 = f(t + h / 2, y + h / 2 * k1)\n"
            f"    k3 = f(t + h / 2, y + h / 2 * {slope})\n    k4 = f(t + h, y + h * k3)\n"
            "    return y + h / 6 * (k1 + 2 * k2 + 2 * k3 + k4)"
        )
        (tmp_path / f"submitted/{student}/week").mkdir(parents=True)
        nbformat.write(notebook, tmp_path / f"submitted/{student}/week/a.ipynb")
    nbgrader("autograde", "week")

    from nbgrader.api import Gradebook

    with Gradebook(f"sqlite:///{tmp_path}/gradebook.db") as book:
        assert [book.find_submission("week", student).score for student in ("right", "wrong")] == [9, 0]


@pytest.mark.parametrize("typed", ["{:.4f}", " {:.4f} s ", "{:.3e}", "2/{k}", "{comma}", "h = 2000/{k} ms"])
def test_the_answer_box_reads_numbers_as_people_type_them(typed):
    box = sw.answer_box("decay_limit")
    k = float(re.search(r"k = ([\d.]+)", reply_of(box, "Ada")["task"])[1])
    assert f"k = {k:g} " in sw.check("decay_limit", student=" ada").text
    typed = typed.format(2 / k, k=k, comma=f"{2 / k:.4f}".replace(".", ","))
    assert reply_of(box, "Ada", typed)["said"] == "Right."
    assert reply_of(box, "Ada", str(1 / k))["said"] == sw.check("decay_limit", 1 / k, student="Ada").text
    assert "must be a number" in reply_of(box, "Ada", "<b>5</b> mm")["said"]
