import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from stepwidgets import Cfl, Decay, simulate


@given(hk=st.floats(1e-3, 1e6), y0=st.floats(-1e3, 1e3))
def test_both_eulers_multiply_by_their_closed_form_factor(hk, y0):
    n = np.arange(7)
    for method, factor in (("explicit_euler", 1 - hk), ("implicit_euler", 1 / (1 + hk))):
        y = simulate(Decay(hk, y0), method, h=1, steps=6).y[:, 0]
        np.testing.assert_allclose(
            y, y0 * factor**n, rtol=1e-11, atol=1e-12 * abs(y0) * (method == "explicit_euler") + 1e-290
        )


@given(exponent=st.floats(-3, 30))
def test_implicit_euler_never_overshoots(exponent):
    run = simulate(Decay(10**exponent), "implicit_euler", h=1, steps=30)
    assert (run.y >= 0).all() and (np.diff(run.y[:, 0]) <= 0).all()
    assert (run.status, run.verdict.kind) == ("finished", "stable")


@pytest.mark.parametrize(
    ("h", "k", "kind"),
    [
        (0.05, 10, "stable"),
        (0.1, 10, "stable"),
        (0.1 + 0.2, 1 / 0.3, "stable"),
        (0.10001, 10, "oscillating"),
        (0.19999, 10, "oscillating"),
        (0.2, 10, "marginal"),
        (2 / 49, 49, "marginal"),
        (0.1 + 0.2, 2 / 0.3, "marginal"),
        (0.20001, 10, "unstable"),
        (5, 0, "stable"),
        (1e-14, 1, "stable"),
    ],
)
def test_explicit_regimes(h, k, kind):
    assert simulate(Decay(k), h=h, steps=3).verdict.kind == kind


def test_verdict_gives_the_deciding_numbers():
    text = simulate(Decay(12), h=0.2, steps=5).verdict.text
    assert all(part in text for part in ("hk = 2.4", "−1.4", "2/k = 0.166"))
    assert "hk = 2.0001 is above 2" in simulate(Decay(10), h=0.20001, steps=5).verdict.text


def test_substeps_are_what_is_judged():
    run = simulate(Decay(10), h=0.5, steps=4, substeps=10)
    assert run.verdict.kind == "stable"
    assert run.y[-1, 0] == pytest.approx(0.5**40)
    assert run.largest_move[0] == pytest.approx(0.5)


def test_limiting_the_move_leaves_a_stiff_decay_chattering():
    run = simulate(Decay(10), h=0.5, steps=40, substeps=Cfl(0.1, "acceleration"))
    assert run.verdict.kind == "oscillating"
    assert np.abs(run.y[-10:]).max() > 1e6 * math.exp(-10 * run.t[-10])


def test_a_blow_up_is_a_result():
    run = simulate(Decay(1e6), h=1, steps=1000)
    assert (run.status, run.verdict.kind) == ("diverged", "unstable")
    assert len(run.t) == len(run.y) == len(run.substeps) + 1 == len(run.largest_move) + 1 < 1000
    assert np.isfinite(run.y).all() and np.isfinite(run.largest_move).all()


def test_a_limit_that_has_no_formula_is_rounded_down():
    # RK4's limit is hk = 2.7852936, which rounding to the nearest would state as 2.79.
    assert "The limit on a step is 2.78 s." in simulate(Decay(k=1), "rk4", h=3, steps=5).verdict.text
