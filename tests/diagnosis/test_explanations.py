"""A report must not depend on a guess, and each explanation must be the true one."""

import numpy as np
import pytest
import stepwidgets as sw

PENDULUMS = sw.Mechanical(lambda t, q, v: -np.sin(q), [1.0, 0.3], [0.0, 0.2])


def code(parameters, *lines):
    names = {"np": np}
    exec(f"def mine({parameters}):\n    " + "\n    ".join(lines), names)
    return names["mine"]


def runs_as(method, mine, system):
    own, built_in = (sw.simulate(system, step, h=0.1, steps=5) for step in (mine, method))
    return np.allclose(own.y, built_in.y) and "mistake" not in own.verdict.text


@pytest.mark.parametrize(
    ("parameters", "meaning"),
    [
        *(
            (names, names)
            for names in (
                "q, p, F, h",
                "q, p, f, dt",
                "theta, omega, alpha, dt",
                "x, p, f, dt",
                "x, u, a, dt",
            )
        ),
        ("F, p, q, h", "q, p, F, h"),
        ("rate, angle, torque, dt", "angle, rate, torque, dt"),
    ],
)
def test_what_the_code_does_decides_between_two_readings(parameters, meaning):
    x, v, a, h = meaning.split(", ")
    mine = code(parameters, f"{v} = {v} + {h} * {a}({x})", f"return {x} + {h} * {v}, {v}")
    assert sw.check("symplectic_euler", mine) and runs_as("symplectic_euler", mine, PENDULUMS)


@pytest.mark.parametrize("parameters", ["f, x, y, h", "a, b, c, d", "one, two, three, four"])
@pytest.mark.parametrize(
    "result", ["{2} + {3} * {0}({1}, {2})", "{1} + {3}, {2} + {3} * {0}({1}, {2})", "{2} + {3} * {0}({2})"]
)
def test_vague_names_keep_the_usual_order(parameters, result):
    assert sw.check("explicit_euler", code(parameters, "return " + result.format(*parameters.split(", "))))


def test_code_that_fits_no_reading_is_refused():
    for mine in (lambda q, q1, F, h: 2 * q - q1 + h * h * F(q), lambda x, v, dt: (x + dt * v, v - dt * x)):
        with pytest.raises(TypeError, match="mechanical step"):
            sw.diagnose(mine)


@pytest.mark.parametrize(
    ("change", "is_right"),
    [
        ("h * f(t + h, y) / (1 - h * J)", True),
        ("np.linalg.inv(np.eye(len(y)) - h * J) * h * f(t + h, y)", False),
    ],
)
def test_a_step_that_returns_a_matrix_is_wrong_if_it_is_meant_for_arrays(change, is_right):
    mine = code("f, t, y, h", "J = f.jacobian(t + h, y)", f"return y + {change}")
    report = sw.check("linearized_implicit_euler", mine)
    assert bool(report) == is_right and "@" in report.text
    assert ("one unknown only" if is_right else "wrong for two unknowns") in report.text
    assert runs_as("linearized_implicit_euler", mine, sw.Decay(k=1))


def test_code_for_one_unknown_gets_a_remark():
    report = sw.check("explicit_euler", lambda f, t, y, h: float(y) + h * float(f(t, y)))
    assert report and "one unknown only" in report.text
    assert not sw.check("explicit_euler", lambda f, t, y, h: y + h * f(t, y)).remarks


@pytest.mark.parametrize(
    "lines",
    [
        ["for j in range(2):", "    v[i, j] += a[i, j] * dt", "    x[i, j] += v[i, j] * dt"],
        ["vx, vy = v[i] + a[i] * dt", "v[i] = vx, vy", "x[i] += v[i] * dt"],
    ],
)
def test_particles_may_be_rows(lines):
    loop = ["for i in range(len(x)):", *(f"    {line}" for line in lines)]
    mine = code("x, v, a, dt", *loop, "return x, v")
    points = np.arange(6.0).reshape(3, 2)
    assert sw.check("symplectic_euler", mine)
    assert runs_as("symplectic_euler", mine, sw.Mechanical(lambda t, q, v: -q[::-1], points, 0 * points))
    assert "NameError" in sw.diagnose(code("x, v, a, dt", *loop, "return x, w")).text


def solver(step="(tf - t0) / n", start="t0", store="    ys.append(y)"):
    loop = ["for _ in range(n):", "    y, t = y + h * f(t, y), t + h", store]
    return code("f, t0, y0, tf, n", f"h, t, y, ys = {step}, {start}, y0, [y0]", *loop, "return ys")


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"store": "ys.append(y)"}, "inside the loop"),
        ({"step": "(tf - t0) / (n - 1)"}, "divides the interval by n − 1"),
        ({"step": "(tf - t0) / (n + 1)"}, "divides the interval by n + 1"),
        ({"start": "0"}, "if f depends on t and the start time is not 0"),
    ],
)
def test_a_mistake_in_a_solvers_loop_gets_its_own_explanation(change, words):
    report = sw.check("explicit_euler", solver(**change))
    assert not report and words in report.text and len(report.slips) == 1
    if "store" not in change:
        assert words in sw.simulate(sw.Decay(k=1), solver(**change), h=0.1, steps=10).verdict.text


def test_a_damped_step_is_compared_with_the_nearest_method():
    mine = code("x, v, a, dt", "v = 0.99 * (v + a * dt)", "return x + v * dt, v")
    assert "symplectic Euler" in sw.diagnose(mine).summary


def test_a_slow_import_is_not_taken_for_a_loop(tmp_path, monkeypatch):
    (tmp_path / "slow_to_load.py").write_text(
        "import time\ntime.sleep(0.35)\nfor i in range(20000):\n    pass\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    lines = ["import slow_to_load", "for _ in range(3):", "    k = f(t, y)", "return y + h * k"]
    assert sw.check("explicit_euler", code("f, t, y, h", *lines))


LINEARIZED = "return y + np.linalg.solve(I - h * J, h * f(t + h, y))"


def linearized(wrong, right):
    return code("f, t, y, h", "I, J = np.eye(len(y)), f.jacobian(t + h, y)", LINEARIZED.replace(right, wrong))


@pytest.mark.parametrize(
    ("wrong", "right", "words"),
    [
        ("I + h", "I - h", "is I + h·J, but"),
        ("- J", "- h * J", "factor h is missing from J"),
        ("J.T", "J", "is I − h·Jᵀ, but"),
        ("1 -", "I -", "is 1 − h·J, but"),
        (", f(", ", h * f(", "right-hand side of the linear system is f,"),
        ("", "y + ", "The term y is missing."),
    ],
)
@pytest.mark.parametrize("meant", ["linearized_implicit_euler", None])
def test_a_mistake_in_a_linearized_step_is_located(wrong, right, words, meant):
    report = sw.diagnose(linearized(wrong, right), meant)
    assert not report and words in report.text and len(report.slips) == 1, report.text


def test_a_rosenbrock_step_is_not_accused():
    assert sw.diagnose(linearized("h / 2 * J", "h * J"))


def test_gravity_is_blamed_only_if_the_pins_fall():
    for mine, is_blamed in (
        (linearized("", "y + "), False),
        (lambda x, v, a, dt: (x + dt * (v + dt * (a - np.array([0, 9.81]))), v + dt * a), True),
    ):
        text = sw.ConstraintsLesson(step=mine, k=200).runs.by_key["yours_1"].verdict.text
        assert "moves the pins" in text and ("includes gravity" in text) == is_blamed


@pytest.mark.parametrize(
    ("result", "words"),
    [
        ("w, x + dt * w", ["opposite order"]),
        ("x + dt * w, v + dt * a", ["both as a number"]),
        ("x + dt * w, w", []),
    ],
)
def test_a_silent_repair_gets_a_remark(result, words):
    report = sw.check("symplectic_euler", code("x, v, a, dt", "w = v + dt * a(x)", f"return {result}"))
    assert report and len(report.remarks) == len(words) and all(word in report.text for word in words)


def test_a_report_uses_the_students_notation_and_explains_its_own():
    assert "Write **" in sw.diagnose(code("x, x_prev, a, dt", "return 2 * x - x_prev + a * dt^2")).text
    text = sw.check("explicit_euler", lambda f, t, y, h: y + 0.167 * h * f(t, y)).text
    assert "0.167·h·k1" in text and "/1000" not in text and text.count("h is the step size") == 1


@pytest.mark.parametrize("tick", ["pass", "t += 2 * h"])
@pytest.mark.parametrize(
    ("name", "slope"),
    [
        ("midpoint", "b"),
        ("Heun", "(a + f(t + h, y + h*a)) / 2"),
        ("RK4", "(a + 2*b + 2*(c := f(t + h/2, y + h/2*b)) + f(t + h, y + h*c)) / 6"),
    ],
)
def test_a_wrong_clock_does_not_change_the_name_of_the_method(tick, name, slope):
    loop = f"for _ in range(n): a = f(t, y); b = f(t + h/2, y + h/2*a); y = y + h * {slope}; {tick}; ys.append(y)"
    report = sw.diagnose(code("f, t, y, h, n", "ys = [y]", loop, "return ys"))
    assert not report and report.text.startswith(f"This is {name}, which") and not report.remarks
    assert len(report.slips) == 1 and "The clock" in report.slips[0]


@pytest.mark.parametrize("start", ["np.array(y0, float)", "np.atleast_1d(y0) * 1.0"])
@pytest.mark.parametrize(("stored", "is_right"), [("y", False), ("y.copy()", True)])
def test_a_shared_array_is_found_in_code_that_converts_its_start(start, stored, is_right):
    loop = ["for i in range(n):", "    y += h * f(t0 + i * h, y)", f"    ys.append({stored})"]
    mine = code("f, t0, y0, h, n", f"y = {start}", "ys = [y.copy()]", *loop, "return np.array(ys)")
    report = sw.check("explicit_euler", mine)
    assert bool(report) == is_right != ("Store y.copy() in the list." in report.text)


def test_a_data_frame_may_hold_an_array_in_each_row():
    loop = "for i in range(n + 1): rows.append({'t': t, 'y': y}); y = y + h * f(t, y); t = t + h"
    mine = code("f, t, y, h, n", "import pandas as pd", "rows = []", loop, "return pd.DataFrame(rows)")
    assert runs_as("explicit_euler", mine, PENDULUMS) and not sw.diagnose(mine).remarks


@pytest.mark.parametrize(("factor", "is_only_cause"), [(1, True), (0.1, False)])
def test_a_missing_h_is_not_given_as_the_only_cause_of_a_wrong_coefficient(factor, is_only_cause):
    text = sw.check("explicit_euler", lambda f, t, y, h: y + factor * f(t, y)).text
    assert "A factor h is missing" in text and ("coefficient is wrong too" in text) != is_only_cause


def test_code_that_was_stopped_is_not_said_to_raise():
    text = sw.check("explicit_euler", code("f, t, y, h", "while True: y = y + 0")).text
    assert "'mine' did not return in time" in text and "raised" not in text
