import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nodepy import rk
from stepwidgets import Decay, Mechanical, Ode, ParticleOnLine, RippledBall, simulate, stability_limit
from stepwidgets.numerics.analysis import measured_limit
from stepwidgets.numerics.methods import METHODS
from stepwidgets.numerics.stability import region
from stepwidgets.numerics.user_code import own_method
from stepwidgets.systems.spring_chain import SpringChain

from .test_methods import robertson, spring

CURTISS = Ode.from_text("y' = -50*(y - cos(t))", y0=0)
CHAIN = SpringChain(np.array([100, 100, 1e4, 100, 100.0]), np.array([0.1, 0.2, 0.21, 0.1]))
OMEGA = np.sqrt(np.linalg.eigvalsh(CHAIN.matrix).max())


def heun(f, t, y, h):
    return y + h / 2 * (f(t, y) + f(t + h, y + h * f(t, y)))


def game_loop(f, t, y, h):
    n = len(y) // 2
    y[n:] += h * f(t, y)[n:]
    y[:n] += h * y[n:]
    return y


@pytest.mark.parametrize(
    ("method", "name"),
    [
        (METHODS["explicit_euler"], "FE"),
        (METHODS["implicit_euler"], "BE"),
        (METHODS["linearized_implicit_euler"], "BE"),
        (METHODS["trapezoid"], "LobattoIIIA2"),
        (METHODS["midpoint"], "Mid22"),
        (METHODS["rk4"], "RK44"),
        (own_method(heun), "Heun22"),
    ],
    ids=lambda value: getattr(value, "label", ""),
)
def test_regions_match_nodepy(method, name):
    z = np.random.default_rng(0).normal(scale=2, size=(100, 2)) @ [1, 1j]
    p, q = rk.loadRKM(name).__num__().stability_function(mode="float")
    assert region(method, z) == pytest.approx(np.abs(p(z) / q(z)), rel=1e-9)


@pytest.mark.parametrize(
    ("system", "method", "limit"),
    [
        (Decay(10), "explicit_euler", 0.2),
        (Decay(1e9), "midpoint", 2e-9),
        (Decay(1), "rk4", 2.785293563),
        (Decay(10), heun, 0.2),
        (Decay(10), "implicit_euler", math.inf),
        (Decay(10), "trapezoid", math.inf),
        (Decay(0), "explicit_euler", math.inf),
        (Ode(lambda t, y: y, 1), "explicit_euler", math.inf),
        (CURTISS, "explicit_euler", 0.04),
        (ParticleOnLine(400), "explicit_euler", 0.005),
        (spring(), "rk4", 2.828427125),
        (spring(), "explicit_euler", 0),
        (spring(), "midpoint", 0),
        (spring(), heun, 0),
        (spring(), "trapezoid", math.inf),
        (spring(), "implicit_euler", math.inf),
        (spring(damping=0.01), "explicit_euler", 0.02),
        *(
            (spring(5), method, 0.4)
            for method in ("symplectic_euler", "verlet", "velocity_verlet", game_loop)
        ),
        (spring(damping=0.5), "symplectic_euler", math.sqrt(5) - 1),
        (spring(damping=2), "symplectic_euler", 2 * (math.sqrt(5) - 2)),
        (CHAIN, "symplectic_euler", 2 / OMEGA),
        (Mechanical(lambda t, q, v: -9.81 + 0 * q, 0, 0), "symplectic_euler", math.inf),
    ],
)
def test_limits(system, method, limit):
    assert stability_limit(system, method) == pytest.approx(limit, rel=1e-7, abs=0)


def test_uneven_damping_gives_the_exact_coupled_limit():
    k, c = np.array([[200.0, -100], [-100, 200]]), np.diag([12.0, 0])
    h = stability_limit(Mechanical(lambda t, q, v: -k @ q - c @ v, [1, 0], [0, 0]), "symplectic_euler")
    assert np.linalg.eigvalsh(h * h * k + 2 * h * c).max() == pytest.approx(4, rel=1e-5)


def test_contacts_have_no_linear_limit():
    with pytest.raises(TypeError, match="system must be a differential equation"):
        stability_limit(RippledBall(), None)


@pytest.mark.parametrize(
    ("system", "method"),
    [(CURTISS, "explicit_euler"), (CURTISS, "rk4"), (CHAIN, "symplectic_euler"), (CHAIN, "rk4")],
)
def test_real_runs_blow_up_within_a_tenth_of_the_prediction(system, method):
    limit = stability_limit(system, method)
    assert np.abs(simulate(system, method, h=0.9 * limit, steps=300).y).max() < 100
    assert np.abs(simulate(system, method, h=1.1 * limit, steps=300).y).max() > 1e6
    assert measured_limit(system, METHODS[method], 3 * limit, ceiling=100) == pytest.approx(limit, rel=0.1)


@given(
    omega=st.floats(0.01, 1e4),
    damping=st.floats(0, 3),
    method=st.sampled_from(["rk4", "symplectic_euler", "verlet"]),
)
def test_the_verdict_turns_at_the_limit(omega, damping, method):
    system = spring(omega, damping=damping)
    limit = stability_limit(system, method)
    assert simulate(system, method, h=0.99 * limit, steps=3).verdict.kind != "unstable"
    assert simulate(system, method, h=1.01 * limit, steps=3).verdict.kind == "unstable"


VAN_DER_POL = Ode.from_text("x' = v\nv' = (1 - x^2) v - x", [2, 0])
PENDULUM = Mechanical(lambda t, q, v: -9.81 * np.sin(q), 1, 0)
LORENZ = Ode.from_text("x' = 10(y - x); y' = x(28 - z) - y; z' = xy - 8z/3", [1, 1, 1])


@pytest.mark.parametrize(
    ("system", "method", "h", "steps", "kind", "finding", "local"),
    [
        (CURTISS, "explicit_euler", 0.002, 500, "stable", "", False),
        (CURTISS, "explicit_euler", 0.035, 40, "oscillating", "ringing", False),
        (CURTISS, "explicit_euler", 0.04, 40, "marginal", "", False),
        (CURTISS, "explicit_euler", 0.041, 40, "unstable", "", False),
        (CURTISS, "trapezoid", 0.3, 20, "oscillating", "ringing", False),
        (CURTISS, "implicit_euler", 0.05, 30, "stable", "inaccurate", False),
        (spring(6), "implicit_euler", 0.02, 100, "stable", "damped", False),
        (spring(6), "explicit_euler", 0.001, 100, "unstable", "", False),
        (spring(6), "trapezoid", 0.2, 100, "stable", "inaccurate", False),
        (spring(), "verlet", 1.99, 100, "stable", "inaccurate", False),
        (spring(), "verlet", 2, 100, "marginal", "", False),
        (spring(), "verlet", 2.01, 100, "unstable", "", False),
        (PENDULUM, "explicit_euler", 0.02, 300, "unstable", "", True),
        (PENDULUM, "implicit_euler", 0.02, 300, "stable", "damped", False),
        (PENDULUM, "verlet", 0.02, 300, "stable", "", False),
        (VAN_DER_POL, "explicit_euler", 0.002, 3000, "stable", "", False),
        (LORENZ, "explicit_euler", 0.01, 1000, "stable", "inaccurate", False),
        (Ode.from_text("y' = -y^3", 3), "explicit_euler", 0.2, 30, "oscillating", "ringing", True),
        (Ode.from_text("x' = x - xy; y' = xy - y", [2, 1]), "explicit_euler", 0.1, 300, "unstable", "", True),
        (Ode.from_text("y' = -sign(y)", 1), "explicit_euler", 0.3, 30, "oscillating", "ringing", False),
        (Ode(lambda t, y: y, 1), "implicit_euler", 3, 20, "oscillating", "ringing", False),
        (Ode(lambda t, y: y, 1), "implicit_euler", 1, 20, "undecided", "solve failed", False),
        (LORENZ, "rk4", 0.01, 3000, "stable", "inaccurate", False),
        (Ode(robertson, [1, 0, 0]), "explicit_euler", 0.01, 500, "unstable", "", True),
        (Ode(lambda t, y: y, 1), "rk4", 1, 2000, "stable", "growing", False),
        (Ode(lambda t, y: y**2, 1), "rk4", 0.01, 200, "stable", "growing", False),
        (Ode(lambda t, y: 2 * t, 0), "midpoint", 0.1, 100, "stable", "", False),
        (Ode(lambda t, y: y * (1 - y), 0.01), "rk4", 0.1, 200, "stable", "", False),
        (Ode(lambda t, y: y * (1 - y), 0.01), "explicit_euler", 2.3, 60, "unstable", "", True),
        (Ode(lambda t, y: np.sqrt(y), -1), "rk4", 0.1, 5, "undecided", "diverged", False),
    ],
)
def test_verdicts_tell_the_causes_apart(system, method, h, steps, kind, finding, local):
    verdict = simulate(system, method, h=h, steps=steps).verdict
    assert (verdict.kind, verdict.finding, "only local" in verdict.text) == (kind, finding, local), (
        verdict.text
    )
