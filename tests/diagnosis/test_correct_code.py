"""Correct code is not accused, and the rules that accept it do not hide mistakes."""

import numpy as np
import pytest
import stepwidgets as sw
from scipy.optimize import newton

from benchmarks.students.corpus import samples
from benchmarks.students.methods import FROM_BOOKS

from .test_explanations import code

# `python -m benchmarks diagnosis` runs all the samples.
SAMPLES = [sample for name in ("varied", "tutorials", "homework") for sample in samples(name)[::7]]


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.meant)
def test_a_correct_sample_is_accepted(sample):
    report = sw.diagnose(sample.load(), meant=FROM_BOOKS.get(sample.meant, sample.meant))
    assert report, report.text


@pytest.mark.parametrize("tol", [1e-8, 1e-2])
@pytest.mark.parametrize(("share", "is_right"), [(1, True), (0, False)])
def test_a_tolerance_is_accepted_and_does_not_hide_a_wrong_time(tol, share, is_right):
    def step(f, t, y, h):
        return newton(lambda z: z - y - h * f(t + share * h, z), y, tol=tol)

    assert bool(sw.check("implicit_euler", step)) == is_right


@pytest.mark.parametrize(("first", "second"), [("t", "t + h"), ("t + h", "t"), ("t", "t")])
def test_a_linearized_step_may_use_either_time(first, second):
    line = f"return y + np.linalg.solve(np.eye(len(y)) - h * jacobian({first}, y), h * f({second}, y))"
    assert sw.check("linearized_implicit_euler", code("f, jacobian, t, y, h", line))


@pytest.mark.parametrize("meant", ["velocity_verlet", "verlet", None])
def test_verlet_without_its_second_acceleration(meant):
    report = sw.diagnose(code("x, v, a, dt", "v = v + dt / 2 * a(x)", "return x + dt * v, v"), meant)
    assert not report and "Verlet" in report.summary and "The term h·a2/2 is missing." in report.text


@pytest.mark.parametrize(("sixth", "is_right"), [("0.16667", True), ("0.16", False), ("0.16767", False)])
def test_a_coefficient_may_be_rounded(sixth, is_right):
    slopes = "a = f(t, y); b = f(t + h/2, y + h/2*a); c = f(t + h/2, y + h/2*b); d = f(t + h, y + h*c)"
    report = sw.check("rk4", code("f, t, y, h", slopes, f"return y + {sixth} * h * (a + 2*b + 2*c + d)"))
    assert bool(report) == is_right == ("rounded decimals" in report.text)


def test_a_step_may_choose_its_own_size():
    def step(f, y, t, dt, tol):
        k1 = f(t, y)
        k2 = f(t + dt, y + dt * k1)
        if np.abs(dt * (k2 - k1)).max() > 1000 * tol:
            return y, t, dt / 2
        return y + dt * (k1 + k2) / 2, t + dt, 1.2 * dt

    assert sw.check("heun", step) and not sw.check("midpoint", step)
    run = sw.simulate(sw.Ode(lambda t, y: -y, [1.0]), step, h=0.5, steps=2)
    assert run.y[:, 0] == pytest.approx(np.exp([0, -0.5, -1]), abs=1e-3)


@pytest.mark.parametrize(("power", "is_right"), [(2, True), (1, False)])
def test_a_mechanical_solver_may_return_only_positions(power, is_right):
    start = "x = [x0, x0 + dt * v0 + dt**2 / 2 * a(x0)]"
    loop = f"for i in range(1, n): x.append(2 * x[i] - x[i - 1] + dt**{power} * a(x[i]))"
    report = sw.check("verlet", code("a, x0, v0, dt, n", start, loop, "return x"))
    assert bool(report) == is_right != ("The new position is wrong" in report.text)


def test_the_same_force_on_both_ends_is_named():
    mine = code("a, b, k, rest", "f = k * (1 - rest / np.hypot(*(b - a))) * (b - a)", "return f, f")
    assert "not equal and opposite" in sw.check("spring_force", mine).text


@pytest.mark.parametrize("time", ["t", "t + h/2"])
def test_a_step_that_returns_a_wrong_time(time):
    report = sw.check("explicit_euler", code("f, t, y, h", f"return {time}, y + h * f(t, y)"))
    assert not report and f"returns the time {time}, but" in report.text
    assert sw.check("explicit_euler", code("f, t, y, h", "return round(t + h, 2), y + h * f(t, y)"))
