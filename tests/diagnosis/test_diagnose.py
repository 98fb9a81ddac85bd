"""`diagnose` on correct code and on known mistakes. The orders come from the order conditions and from NodePy."""

import inspect
import linecache
import re
import textwrap

import numpy as np
import pytest
import stepwidgets as sw
from nodepy import rk
from stepwidgets.authoring import METHODS, Equation
from stepwidgets.numerics.diagnosis.problem import Problem

from . import correct
from .correct import CORRECT

INTERNAL = re.compile(r"stepwidgets|Trusted|Equation|Habits|_[A-Z]\w+|<locals>")


def edited(function, *changes):
    """Return the function after replacing texts in its source. Its first line is line 1."""
    source = textwrap.dedent(inspect.getsource(function)).partition("\n")[2]
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in source
        source = source.replace(old, new)
    file, names = f"<cell {abs(hash(source))}>", dict(vars(correct))
    linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
    exec(compile(source.replace(function.__name__, "mine", 1), file, "exec"), names)
    return names["mine"]


def name_of(row):
    return getattr(row, "__name__", None)


@pytest.mark.parametrize(("function", "method", "order"), CORRECT, ids=name_of)
def test_correct_code_is_named_and_never_accused(function, method, order):
    report = sw.diagnose(function)
    assert (bool(report), report.method, report.order) == (True, method, order), report.text


@pytest.mark.parametrize("name", METHODS)
def test_each_built_in_method_is_itself(name):
    assert sw.diagnose(METHODS[name], meant=name).method == name


@pytest.mark.parametrize("name", ["SSP43", "SSP104", "Merson43", "DP5", "BuRK65", "MTE22"])
def test_a_published_tableau_is_read_back(name):
    published = rk.loadRKM(name)
    A, b = np.array(published.A, float), np.array(published.b, float)

    def step(f, t, y, h):
        k = []
        for row in A:
            k.append(f(t + h * row.sum(), y + h * sum(a * slope for a, slope in zip(row, k, strict=False))))
        return y + h * sum(weight * slope for weight, slope in zip(b, k, strict=True))

    report, used = sw.diagnose(step), len(np.trim_zeros(b, "b"))
    assert report and report.order == published.order(), report.text
    assert pytest.approx(A[:used, :used]) == report.A and report.b == pytest.approx(b[:used])


RK4, SOLVER, AB2 = correct.rk4, correct.whole_solver, correct.two_steps
MISTAKES = [
    (RK4, ("2 * k2 + 2 * k3", "k2 + k3"), "rk4", 0, "sum to 2/3"),
    (RK4, ("2 * k3", "3 * k3"), "rk4", 0, "sum to 7/6"),
    (RK4, ("h / 6 * (k1 + 2 * k2 + 2 * k3", "h / 4 * (k1 + k2 + k3"), "rk4", 2, "new state"),
    (RK4, ("t + h / 2", "t", "t + h,", "t,"), "rk4", 1, "Every slope.*from 4 to 1 wherever f depends on t"),
    (RK4, ("h / 2 * k2", "h / 2 * k1"), "rk4", 2, "third slope.*uses k1 where it should use k2.*from 4 to 2"),
    (RK4, ("h * k3", "h / 2 * k3"), "rk4", 1, "fourth slope.*h·k3/2"),
    (RK4, ("t + h / 2", "t + 0.5"), "rk4", 0, r"second slope.*t \+ 1/2"),
    (RK4, ("h / 2 * k", "k", "h * k3", "k3"), "rk4", 0, "factor h is missing from k1"),
    (RK4, ("(k1 + 2 * k2 + 2 * k3 + k4)", "k1 + 2 * k2 + 2 * k3 + k4"), "rk4", 0, "missing from k2, k3, k4"),
    (correct.as_in_odeint, ("y + k3", "y + dt * k3"), "rk4", 1, "extra factor h in the term with k3"),
    (correct.in_place, ("y +=", "y ="), "explicit_euler", 0, "y is missing"),
    (correct.in_place, ("+=", "-="), "explicit_euler", 0, "sign"),
    (
        correct.in_place,
        ("f(t, y)", "f(t + h, y + h * f(t, y))"),
        "implicit_euler",
        1,
        "explicit method with 2 stages.*limit",
    ),
    (
        correct.in_one_line,
        (
            "    return y + h / 2 * (f(x, y) + f(x + h, y + h * f(x, y)))",
            "    k1 = f(x, y)\n    guess = y\n    guess += h * k1\n    return y + h / 2 * (k1 + f(x + h, guess))",
        ),
        "heun",
        0,
        "Line 4 changes y through another name, guess",
    ),
    (correct.on_lists, ("y[:]", "y"), "heun", 0, "Line 5 changes y through another name"),
    (SOLVER, ("len(y0)))", "len(y0)), int)"), "heun", 0, "integers"),
    (SOLVER, ("np.zeros((n + 1, len(y0)))", "np.array([y0] * (n + 1))"), "heun", 2, "only whole numbers"),
    (SOLVER, ("range(n)", "range(n - 1)"), "heun", 1, "off by one"),
    (SOLVER, ("t[i + 1], y[i] +", "t[i], y[i] +"), "heun", 1, "second slope.*time t,"),
    (correct.as_in_the_book, ("        t = t + h\n", ""), "explicit_euler", 0, "clock stands still"),
    (correct.as_in_the_book, ("range(n)", "range(n + 1)"), "explicit_euler", 1, "off by one"),
    (correct.as_in_the_book, ("range(n)", "range(1, n)"), "explicit_euler", 1, "off by one"),
    (correct.with_a_span, ("t < end - h / 2", "t <= end"), "midpoint", 1, "off by one"),
    (
        correct.with_a_span,
        (
            "states.append(y + h * f(t + h / 2, y + h / 2 * f(t, y)))",
            "y += h * f(t + h / 2, y + h / 2 * f(t, y))\n        states.append(y)",
        ),
        "midpoint",
        0,
        "Line 6 changes the array y in place",
    ),
    (AB2, ("- 0.5", "+ 0.5"), "adams_bashforth2", 0, r"sign of the term −h·f\[n−1\]/2"),
    (AB2, ("t - h", "t"), "adams_bashforth2", 1, r"f\[n−1\] is taken at the time t\[n\],"),
    (AB2, ("y0 + h * f(t0, y0)", "y0"), "adams_bashforth2", 1, "starting values"),
    (correct.four_steps, ("rk4(", "in_place(", "y[i], h)", "y[i].copy(), h)"), None, 2, "starting values"),
    (correct.by_fsolve, ("y - h", "y + h"), "implicit_euler", 0, "sign"),
    (correct.by_fsolve, ("t + h", "t"), "implicit_euler", 1, "at the time"),
    (correct.by_iteration, ("h / 2", "h"), "trapezoid", 0, "new state"),
    (RK4, ("h / 2 * k2", "t / 2 * k2"), "rk4", 0, "third slope, k3, is taken at a wrong state.*line 4"),
    (RK4, ("+ 2 * k2", "+ 2 / k2"), "rk4", 0, "The new state is wrong"),
    (SOLVER, ("y[0] = y0", "pass"), "heun", 0, "does not start from the start value"),
    (SOLVER, ("tf - t0", "tf + t0"), "heun", 0, "start time is not 0"),
    (SOLVER, ("(tf - t0) / h", "(tf - t0) * h"), "heun", 0, "count of steps is wrong"),
    (SOLVER, ("t[i + 1], y[i] +", "t[i + 1], y[0] +"), "heun", 0, "second slope.*first shows in step 2"),
    (correct.by_fsolve, ("h * f", "h / f"), "implicit_euler", 0, "implicit equation is wrong"),
    (correct.game_loop, ("a * dt", "a"), "symplectic_euler", 0, "factor h is missing from a1"),
    (correct.kick_drift_kick, ("half + dt / 2", "half + dt"), "velocity_verlet", 0, "new velocity"),
    (
        correct.kick_drift_kick,
        ("x = x +", "y = x +", "return x", "return y"),
        "velocity_verlet",
        1,
        "second acceleration",
    ),
    (correct.stormer, ("dt**2", "dt"), "verlet", 0, "factor h is missing"),
    (correct.stormer, ("a * dt", "0.5 * a * dt"), "verlet", 0, "new position"),
]


@pytest.mark.parametrize(
    ("function", "changes", "meant", "order", "words"), MISTAKES, ids=[row[-1][:30] for row in MISTAKES]
)
def test_a_mistake_is_located(function, changes, meant, order, words):
    mine = edited(function, *changes)
    report = sw.diagnose(mine, meant=meant)
    assert not report and re.search(words, report.text) and report.order == order, report.text
    assert not INTERNAL.search(report.text)


@pytest.mark.parametrize(
    "changes", [("h / 2 * k2", "h / 2 * k1"), ("t + h,", "t,"), ("+ 2 * k2", "+ 2 / k2")]
)
def test_a_mistake_is_caught_without_the_intended_method(changes):
    assert not sw.diagnose(edited(RK4, *changes))


def test_storing_a_changing_state_is_a_mistake_only_for_arrays():
    def solver(f, y0, t0, h, n):
        y, points = y0, [(t0, y0)]
        for i in range(n):
            y += h * f(t0 + i * h, y)
            points.append((t0 + (i + 1) * h, y))
        return points

    report = sw.diagnose(solver, meant="explicit_euler")
    assert report and "single number" in report.text
    for y0, is_accused in (([1.0], False), ([1.0, 2.0], True)):
        run = sw.simulate(sw.Ode(lambda t, y: -y, y0), solver, h=0.1, steps=5)
        assert ("in place" in run.verdict.text) == is_accused


def test_an_iteration_for_single_numbers_may_change_its_guess_in_place():
    def step(f, t, y, h):
        z = y
        for _ in range(30):
            z -= z - y - h * f(t + h, z)
        return z

    assert sw.diagnose(step, meant="implicit_euler")
    run = sw.simulate(sw.Decay(k=1), step, h=0.1, steps=2)
    assert run.y[-1, 0] == pytest.approx(1.1**-2) and "mistake" not in run.verdict.text


def test_a_loose_tolerance_is_not_a_mistake():
    def step(f, t, y, h):
        old, new = y, y + h * f(t + h, y)
        while np.abs(new - old).max() > 1e-3:
            old, new = new, y + h * f(t + h, new)
        return new

    assert sw.diagnose(step, meant="implicit_euler") and not sw.diagnose(step, meant="trapezoid")


def test_the_test_equation_has_the_right_jacobian():
    problem = Problem(3, scale=4.0)
    differences = Equation(problem.slope).jacobian(0.5, problem.y0)
    assert problem.jacobian(0.5, problem.y0) == pytest.approx(differences, abs=1e-6)


def test_the_display_marks_the_wrong_entries_and_plots_both_methods():
    html = sw.diagnose(edited(RK4, "h / 2 * k2", "h / 2 * k1"), meant="rk4")._repr_html_()
    assert re.findall(r">([^<]+)</mark><br><small>should be ([^<]+)", html) == [("1/2", "0"), ("0", "1/2")]
    assert html.count("<polyline") == 2


def test_explicit_euler_is_not_taken_for_the_symplectic_one():
    report = sw.diagnose(lambda x, v, a, dt: (x + dt * v, v + dt * a), meant="semi-implicit Euler")
    assert not report and report.method == "explicit_euler" and "velocity first" in report.text


@pytest.mark.parametrize(("function", "method", "order"), [row for row in CORRECT if row[1]], ids=name_of)
def test_every_shape_runs_as_the_built_in_method_does(function, method, order):
    if METHODS[method].mechanical or function is correct.mechanical_midpoint:
        system = sw.Mechanical(lambda t, q, v: -np.sin(q), [1], [0.5])
    else:
        system = sw.Ode(lambda t, y: y - t**2 + 1, [0.5])
    mine, built_in = (sw.simulate(system, step, h=0.1, steps=20) for step in (function, method))
    starts_alike = not isinstance(METHODS[method], sw.Multistep)
    assert mine.y == pytest.approx(built_in.y, abs=1e-7 if starts_alike else 0.1)
    assert "mistake" not in mine.verdict.text


def test_a_whole_solver_gives_the_textbooks_numbers():
    """The numbers are those of Burden and Faires, Numerical Analysis, chapter 5."""
    system = sw.Ode(lambda t, y: y - t**2 + 1, [0.5])
    for solver, end in (
        (correct.as_in_the_book, 4.8657845),
        (correct.whole_solver, 5.2330546),
        (correct.without_time, 5.3053630),
    ):
        assert sw.simulate(system, solver, h=0.2, steps=10).y[-1, 0] == pytest.approx(end, abs=1e-7)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        (("h * k3", "h * k5"), r"NameError.*line 5: k4 = f"),
        (("    return", "    while True: pass\n    return"), r"did not return in time.*line 6"),
        (("    return", "    while True:\n        pass\n    return"), r"did not return in time.*line [67]"),
        (("f(t + h, y + h * k3)", "f(y + h * k3, t + h)"), r"both as f\(t, y\) and as f\(y, t\).*line 5"),
        (("y + h * k3", "y + h * f"), r"TypeError.*line 5"),
    ],
)
def test_an_error_is_reported_at_its_own_line(changes, words):
    text = sw.diagnose(edited(RK4, *changes)).text
    assert re.search(words, text) and not INTERNAL.search(text), text


def test_printing_is_reported_once(capsys):
    mine = edited(RK4, "    k2 =", "    print('here')\n    k2 =")
    report = sw.diagnose(mine)
    assert report and "Line 3 of mine prints" in report.text and report.text.count("here") == 1
    assert capsys.readouterr().out == ""
    sw.simulate(sw.Decay(), mine, h=0.1, steps=5)
    assert capsys.readouterr().out.count("here") == 1


def test_a_signature_that_says_too_little_is_refused_with_the_ones_that_work():
    with pytest.raises(TypeError, match=r"\(p, q\).*\(f, t, y, h\)"):
        sw.diagnose(lambda p, q: p)
    assert sw.diagnose(lambda a, b, c, d: c + d * a(b, c)).method == "explicit_euler"


def test_code_for_one_equation_is_not_accused_in_a_run():
    for step in (lambda f, t, y, h: y / (1 + 3 * h), lambda f, t, y, h: y + h * f(t, y) + 4.5 * h * h * y):
        assert "mistake" not in sw.simulate(sw.Decay(k=3), step, h=0.1, steps=5).verdict.text


def test_any_method_is_an_exercise():
    assert sw.check("rk4", RK4) and sw.check("Runge-Kutta", correct.as_in_odeint)
    assert not sw.check("rk4", correct.whole_solver) and "Heun" in sw.check("rk4", correct.whole_solver).text
    assert sw.check(sw.RungeKutta([[0, 0], [2 / 3, 0]], [1 / 4, 3 / 4]), correct.ralston)
    assert sw.check(sw.Multistep([0, 0, 0, -24, 24], [-9, 37, -59, 55, 0]), correct.four_steps)
    for unwritten in (None, lambda f, t, y, h: ...):
        assert sw.check("rk4", unwritten).text.startswith("Not answered yet")


WITH_STEP = [name for name in sw.__all__ if "step" in getattr(getattr(sw, name), "_declared", ())]


@pytest.mark.parametrize("name", WITH_STEP)
def test_a_scene_says_the_mistake_before_the_verdict(name):
    lesson = getattr(sw, name)(step=edited(RK4, "2 * k2 + 2 * k3", "k2 + k3"))
    note = next(note for note in lesson.picture.notes if note.subject == "mine")
    assert note.text.startswith("Your code has a mistake.") and "sum to 2/3" in note.text
    assert note.kind != "stable"
    assert lesson.runs["mine"].verdict.text.startswith("Your code has a mistake.")


@pytest.mark.parametrize("share", [1, -0.5, 0, 0.25])
def test_a_wrong_position_in_velocity_verlet_is_one_mistake_without_any_hint(share):
    def mine(x, v, a, dt):
        moved = x + v * dt + share * a(x) * dt**2
        return moved, v + (a(x) + a(moved)) / 2 * dt

    report = sw.diagnose(mine)
    assert not report and report.order == 1
    assert "velocity Verlet" in report.text and "should be x + h·v + h²·a1/2" in report.text
