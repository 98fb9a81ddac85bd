"""Warnings and refusals of typed equations, and whether following them works."""

import contextlib
import copy
import pickle
import re
import time
import warnings
from math import cos, exp, log, pi, sin, sqrt

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from stepwidgets import Ode
from stepwidgets.notation.equations import read_equations

from .test_homework_equations import DAMPED, READ, slopes, t, v, w, y, z

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


@pytest.mark.parametrize(
    ("text", "message", "expected"),
    [
        ("y' = -y\ny0 = 5", r"y0 is unused.*y\(0\) = y0", [-y]),
        ("y' = y(t-1)", r"y\(t-1\) is read as the product", [y * (t - 1)]),
        ("y' = y(t-τ); τ = 2", "product", [y * (t - 2)]),
        ("y' = y(t/2)", "product", [y * t / 2]),
        ("y' = y(0) - y", r"y\(0\) is read as the product", [-y]),
        ("y' = y[t]", "product", [y * t]),
        ("k = 2; y' = k(t)", "product", [2 * t]),
        ("A = 2; y' = A Acos(t)", "arccos", [2 * np.arccos(t)]),
        ("yy' = t", "one unknown", [t]),
        (r"y' = \cos{\pi}t", "outside the cos", [-t]),
        ("k = 1 - e; e = 0.5; y' = k e", "e is read as 2.718", [(1 - np.e) / 2]),
        ("m = 3; L = 2 m; y' = L", "m is read as a factor", [6]),
        ("y' = 1 + t   (2)", "number of the equation", [1 + 2 * t]),
        ("- y' = y", "minus sign", [-y]),
        ("y' = y, 0 ≤ t ≤ 5", "end time", [y]),
        ("y^(4) + 2y'' = 0", "derivative", [v, z, w, -2 * z]),
        ("y'' + y^(3) = 0", "power", [v, -(y**3)]),
    ],
)
def test_doubtful_readings_give_a_warning(text, message, expected):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        system = Ode.from_text(text, [y, v, z, w][: len(expected)])
    assert any(re.search(message, str(warning.message)) for warning in caught)
    assert {warning.filename for warning in caught} == {__file__}
    assert system.f(t, system.y0) == pytest.approx(expected)


@pytest.mark.parametrize("start", ["y = 1 at x = 0", "y = 1 when x = 0", "y(0) = 1 at x = 0"])
def test_a_start_in_words_may_name_the_independent_variable(start):
    system = Ode.from_text(f"y' = x + y; {start}")
    assert (system.clock, system.y0.tolist(), system.f(2.0, system.y0).tolist()) == ("x", [1], [3])


def corrections(text):
    """The texts that a student gets by doing as the refusal says."""
    with pytest.raises(ValueError) as refusal:
        read_equations(text)
    found = []
    for advice in re.split(r"\n(?:Try|Or)(?= as line|:)", str(refusal.value))[1:]:
        lines = text.splitlines()
        if match := re.match(r" as line (\d+): ", advice):
            lines[int(match[1]) - 1] = advice[match.end() :]
        found.append("\n".join(lines) if match else advice[2:])
    return found


CORRECTED = [
    ("y' = x^2 - y", [[t**2 - y]]),
    ("x^2y'' + xy' + y = 0", [[v, -(t * v + y) / t**2]]),
    ("y' = 1/2y", [[y / 2], [1 / (2 * y)]]),
    ("y' = 1\nθ' = 3/2 sin θ", [[1, 1.5 * sin(v)], [1, 1.5 / sin(v)]]),
    ("y' = e^-2t", [[exp(-2 * t)], [exp(-2) * t]]),
    ("y' = √2y", [[sqrt(2) * y], [sqrt(2 * y)]]),
    ("y' = sin t/2", [[sin(t) / 2], [sin(t / 2)]]),
    ("y' = sin t y", [[sin(t) * y], [sin(t * y)]]),
    ("y' = cos pi*t", [[-t], [cos(pi * t)]]),
    ("y' = ln 2 y", [[log(2) * y], [log(2 * y)]]),
    ("y' = 0,5y", [[y / 2]]),
    ("y' = 1,500", [[1.5], [1500]]),
    ("y' = 10 000", [[1e4]]),
    ("mx'' + cx' + kx = 0", [[v, -v - y]]),
    ("y' = coss(t)", [[cos(t)]]),
    ("y' = -Y", [[-y]]),
    ("dy/dx = t", [[t]]),
    ("y' = 1 - u(t - 1)", [[1]]),
    ("y' = f(t)", [[sin(t)]]),
    ("y' = 3at", [[6 * t]]),
    ("y' = 1 + u_2(t)", [[1]]),
    ("y' = log2t", [[log(2 * t)], [log(t, 2)]]),
    ("y' = 2(y + 1", [[2 * y + 2]]),
    ("y' = (y + 1]", [[y + 1]]),
    ("y' = y +", [[y]]),
    ("y' = y[0]", [[y]]),
    (r"y' = \fracc{y}{2}", [[y / 2]]),
    (r"y' = y \quad (2)", [[y]]),
    ("2. y' = y", [[y]]),
    ("(a) y' = y", [[y]]),
    ("y' = 90°", [[pi / 2], [90]]),
    ("m = 2 kg; v' = -v/m", [[-y / 2]]),
    ("y = -y", [[-y]]),
    ("dydt = -y", [[-y]]),
    ("dy = -y dt", [[-y]]),
    ("y'' + y", [[v, -y]]),
    ("d^2y/dt = -y", [[v, -y]]),
    ("y' = -y y(0) = 1", [[-y]]),
    ("y'' = -y, y = 1, y' = 0", [[v, -y]]),
    ("y' = -y, y'(0) = 1", [[-y]]),
    ("y'' = -y, y(0) = 0, y(1) = 1", [[v, -y]]),
    ("ty' + 2y = 4t^2, y(1) = 2", [[(4 * (t + 1) ** 2 - 2 * y) / (t + 1)]]),
    ("y' = sint + y(t) + cos t + f(t); f(t) = t; y(-1) = 2", [[sin(t - 1) + y + cos(t - 1) + t - 1]]),
    ("dy/dx = xy, y = 1 when x = 2", [[(t + 2) * y]]),
    ("y' = 1 for t > 5", [[1]]),
    ("y' = x'", [[0, 0]]),
    ("y' = 2 1/2 - y", [[2.5 - y]]),
    ("y' = -0{,}5y", [[-y / 2]]),
    ("T' = 20 - T, T(0) = 90°C", [[20 - y]]),
    ("y' = -y on [0,1], y(0) = 1", [[-y]]),
    ("u_{tt} = -u - u_t", [[v, -y - v]]),
    ("y' = t2 + y2", [[t**2 + y**2]]),
    ("d[A]/dt = -3[A][B], d[B]/dt = [A]^2", [[-3 * y * v, y**2]]),
    ("y^{iv} + y = 0", [[v, z, w, -y]]),
    ("(D^2 - 3D + 2)y = t", [[v, t + 3 * v - 2 * y]]),
    ("(1 + t) dy - y dt = 0", [[y / (1 + t)]]),
    ("2xy dx + dy = 0", [[-2 * t * y]]),
    ("dy/dt = 1; dz/dx = 2", [[1, 2]]),
]


@pytest.mark.parametrize(("text", "expected"), CORRECTED, ids=[text for text, _ in CORRECTED])
def test_following_a_refusal_gives_the_equation_that_was_meant(text, expected):
    assert [slopes(each) for each in corrections(text)] == [pytest.approx(each) for each in expected]


@pytest.mark.parametrize(
    ("text", "advice", "followed"),
    [
        ("y'^2 = y", "Solve it for y' first", "y' = sqrt(y)"),
        ("sin(y') = y", "not linear", "y' = asin(y)"),
        ("(ty')' = 1", "product or chain rule", "t y'' + y' = 1"),
        ("d/dt y^2 = 1", "product or chain rule", "2y y' = 1"),
        ("x' + y' = 1; 2x' + 2y' = 3", "independent equation", "x' + y' = 1; 2x' - 2y' = 3"),
        ("m = 0; m y'' + y' = 1", "leave that term out", "y' = 1"),
        ("y' = 2(t > 1)", r"heaviside\(t - 1\)", "y' = 2heaviside(t - 1)"),
        (r"y' = \begin{cases} 0 & t < 1 \\ 1 & t > 1 \end{cases}", "heaviside", "y' = heaviside(t - 1)"),
        ("y' = δ(t - 1)", "narrow pulse", "y' = exp(-100(t - 1)^2)*10/sqrt(pi)"),
        ("y' = max(y, t, 1)", "Nest it", "y' = max(y, max(t, 1))"),
        ("y" + "'" * 31 + " = 1", "from 1 to 30", "y" + "'" * 30 + " = 1"),
    ],
)
def test_advice_in_words_works_too(text, advice, followed):
    with pytest.raises(ValueError, match=advice):
        read_equations(text)
    read_equations(followed)


def test_a_typed_system_can_be_copied_and_pickled():
    system = Ode.from_text("y'' = -sin y, y(0) = 1, y'(0) = 2")
    for twin in (copy.deepcopy(system), pickle.loads(pickle.dumps(system))):
        assert twin.f(0, twin.y0) == pytest.approx([2, -sin(1)])


PIECES = [
    *"yxt()[]{}+-*/^,.'=e 012²;\n|&$_d\\√<ẍ",
    "\\frac",
    "\\dot",
    "\\left",
    "\\right",
    "\\sqrt",
    "\\text{",
]
PIECES += ["\\\\", "\\quad", " and ", " when ", "sin", "max(", "dy/dt", "d/dt", "y(0)=", "k=", "^(4)", "f(t)"]
TEXTS = [*DAMPED, *(text for text, _ in READ + CORRECTED)]


@settings(max_examples=700)
@given(
    st.sampled_from(TEXTS),
    st.lists(st.tuples(st.integers(0, 60), st.integers(0, 2), st.sampled_from(PIECES)), max_size=3),
)
def test_a_damaged_text_is_read_or_refused_with_corrections_that_work(text, slips):
    for place, length, piece in slips:
        place %= len(text) + 1
        text = text[:place] + piece + text[place + length :]
    try:
        texts = [read_equations(text).text]
    except ValueError:
        texts = corrections(text)
    for equations in map(read_equations, texts):
        assert equations.slopes(0.0, np.zeros(len(equations.names))).shape == (len(equations.names),)


@pytest.mark.parametrize(
    "unit",
    [
        "\\frac{",
        "\\sqrt",
        "\\dot",
        "sin ",
        "sin^",
        "|",
        "y'+",
        "d/dt ",
        "y^(4)+",
        "a=",
        "y(",
        "1/y ",
        "e^",
        "x_{",
        "y(0)=",
        "(y'+",
        "ẋ",
        "'",
        "a{\\left(",
    ],
)
def test_the_longest_texts_neither_hang_nor_overflow_the_stack(unit):
    began = time.process_time()
    for text in (f"y'' = {unit * (3980 // len(unit))} y", f"{unit * (980 // len(unit))} y = y'"):
        with contextlib.suppress(ValueError):
            read_equations(text)
    assert time.process_time() - began < 2
