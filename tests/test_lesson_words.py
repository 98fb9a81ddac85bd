"""The words of lessons 1 to 8 against their own numbers, at seeded settings across their sliders.

Every check is worked out here, from the arrays in `lesson.runs` or from a closed form.
"""

import math
import re

import numpy as np
import pytest
import stepwidgets as sw

from .sweeps import near, said, signs, sweep, words

G = 9.81

STABLE = ("stable", "inaccurate")  # the kinds of note that a stable run gets


def check_ball(run):
    text, x = run.verdict.text, run.substep_y[:, 0]
    assert (run.verdict.kind == "unstable") == (x.min() < 0 or x.max() > 1)
    jumps = np.abs(np.diff(run.y[:, 0]))
    if text.startswith("Runs away"):
        first = int(said(r"from \w+ # on", text)) - 1 if " on it" in text else 0
        assert (np.diff(jumps[first:]) > 0).all() and first <= len(jumps) / 2
        assert said("jumps are #, #, #", text) == pytest.approx(jumps[first : first + 3], abs=0.051)
    elif text.startswith("Wanders"):
        assert said("strays # hills", text) == near(np.abs(x - x[0]).max())
        assert not (np.diff(jumps[len(jumps) // 2 - 1 :]) > 0).all()
    elif text.startswith("Rattles"):
        assert 3 <= said("bottom # times", text) <= np.count_nonzero(np.diff(x > 0.5))
    elif text.startswith("Settles"):
        assert np.ptp(x[run.substep_t > 1.01 * said("at t = # s", text)]) < 1e-8
    elif text.startswith("Thrown"):
        assert run.substeps[0] == 1
        assert said("moves it # m", text) == near(np.hypot(*(run.y[1] - run.y[0])[:2]))


def test_rippled_ball():
    for lesson in sweep("rippled_ball", {"h": 0.95}, {"h": 0.42}):
        for run in lesson.runs.values():
            check_ball(run)


def test_a_ball_that_moves_once_does_not_rattle():
    assert sw.RippledBallLesson(h=0.36, friction=0.2).runs["your step"].verdict.finding == "settles"


def test_substeps_on_the_rippled_ball():
    for lesson in sweep("cfl", scene="rippled_ball"):
        for run in lesson.runs.values():
            check_ball(run)


def test_two_balls():
    for lesson in sweep("cfl", {"x": 0.2}, {"x": 0.3}, scene="two_balls"):
        for run in lesson.runs.values():
            text, left = run.verdict.text, run.substep_y[:, 0]
            assert (run.verdict.kind == "tunnelled") == (left.max() > 0)
            travel = said("travels (?:at most )?# m", text)
            assert (travel <= 0.1) == text.startswith("Caught:")
            if left.max() > 0:
                pushed = said("pushes each # m", text) if "pushes" in text else 0
                assert travel + pushed == pytest.approx(np.diff(left)[np.argmax(left > 0) - 1], rel=0.01)
                assert sw.CflLesson(h=lesson.h, speed=lesson.speed, x=0.1).runs["with substeps"].y[-1, 0] < 0
        moves = np.abs(np.diff(lesson.runs["with substeps"].substep_y[:, 0]))
        assert said("largest move in one step is # m", words(lesson)) == near(moves.max())


@pytest.mark.parametrize("name", ["decay", "side_by_side"])
def test_decay(name):
    for lesson in sweep(name, {"h": 0.2, "k": 10}, {"h": 0.1, "k": 10}):
        hk = round(lesson.h * lesson.k, 9)
        truth = (
            "stay smooth"
            if hk <= 1
            else "oscillate and die away"
            if hk < 2
            else "sit on the edge"
            if hk == 2
            else "explode"
        )
        assert lesson.answer(truth).startswith("Right")
        implicit = lesson.runs["implicit Euler"]
        error = np.abs((1 + hk) ** -np.arange(len(implicit.t)) - np.exp(-lesson.k * implicit.t)).max()
        if name == "decay":
            assert said("# for implicit", words(lesson)) == near(error, 2)
        else:
            assert said("stable, and off by up to #%", words(lesson)) == near(100 * error, 2)
            check_ball(lesson.runs["without substeps"])
            check_ball(lesson.runs["with substeps"])


def limits_in(text):
    """Every limit on h that a verdict and its remark state."""
    return [said("#", found) for found in re.findall(r"(?:limit is h =|h below|limit is) [\d.e−]+", text)]


def test_particle_on_a_line():
    for lesson in sweep(
        "particle_on_line", {"k": 500, "tolerance": 0.002}, {"start_across": 0.02, "h": 0.05}
    ):
        explicit, implicit, demand, _ = lesson.picture.notes
        assert (explicit.kind == "unstable") == (lesson.h * lesson.k > 2 + 1e-9) and implicit.kind in STABLE
        assert limits_in(explicit.text) == [near(2 / lesson.k)] or explicit.kind == "marginal"
        if lesson.force:
            assert said("h ≤ 1/k = # s not to overshoot", demand.text) == near(
                lesson.tolerance / lesson.force
            )
            assert ("outside" in demand.text) == (lesson.force / lesson.k > lesson.tolerance * (1 + 1e-9))


def test_one_stiff_spring():
    for lesson in sweep("stiff_spring"):
        springs = np.array([200, 200, lesson.k, 200, 200, 200])
        matrix = np.diag(springs[:-1] + springs[1:]) - np.diag(springs[1:-1], 1) - np.diag(springs[1:-1], -1)
        omega = math.sqrt(np.linalg.eigvalsh(matrix).max())
        notes = {note.subject: note for note in lesson.picture.notes}
        assert notes["Explicit Euler"].kind == "unstable" and notes["Implicit Euler"].kind in STABLE
        for subject, label, bound in (
            ("Symplectic Euler", "symplectic Euler", 2),
            ("RK4", "RK4", math.sqrt(8)),
        ):
            assert (notes[subject].kind == "unstable") == (lesson.runs[label].h * omega > bound)
            assert limits_in(notes[subject].text) == [near(bound / omega)]


def threads(run):
    """The length of every thread in each state, as a share of its length at rest."""
    side = math.isqrt(run.y.shape[1] // 4)
    q = run.y[:, : 2 * side**2].reshape(-1, side, side, 2)
    lengths = [np.hypot.reduce(np.abs(np.diff(q, axis=axis)), axis=-1).reshape(len(q), -1) for axis in (1, 2)]
    return np.hstack(lengths) * (side - 1)


def check_sheet(run, panel):
    """It has exploded only if it looks it, and then at one time."""
    text = run.verdict.text
    if text.startswith("Explodes"):
        assert said("exploded at t = # s", signs(panel)) == said("by t = # s", text)
        assert np.abs(threads(run) - 1).max() > 0.5
    else:
        assert not signs(panel)
        assert threads(run).max() < 30


def test_implicit_cloth():
    for lesson in sweep("implicit_cloth", {}, {"k": 1e4, "h": 0.1, "side": 14}, {"k": 5, "h": 0.03}):
        for run, card in zip(lesson.runs.values(), lesson.picture.cards, strict=True):
            check_sheet(run, card.panels[0])
        explicit, symplectic, implicit = (run.verdict for run in lesson.runs.values())
        assert (explicit.kind, implicit.kind) == ("unstable", "stable") and symplectic.finding != "damped"
        limit = said("2/ω = # s", words(lesson))
        # No mode of a grid of threads is faster than neighbours swinging against each other.
        assert 0.7 < limit * lesson.side * math.sqrt(lesson.k) < 1.1
        if (symplectic.kind == "stable") != (lesson.h < limit):
            assert "This h is" in words(lesson)
        if symplectic.kind == "unstable":
            followed = sw.ImplicitClothLesson(h=0.95 * limit, k=lesson.k, side=lesson.side)
            assert followed.runs["symplectic Euler"].verdict.kind == "stable"


@pytest.mark.parametrize("k", [2000, 1e4])
def test_a_long_implicit_step_all_but_stops_the_sheet(k):
    run = sw.ImplicitClothLesson(k=k, h=0.1).runs["linearized implicit Euler"]
    assert np.abs(run.y[-3:, 98:]).max() < 0.5 and "wholly damped" in run.verdict.text


def test_the_trapezoid_rings():
    for lesson in sweep("accuracy", scene="ringing"):
        hk = lesson.h * lesson.k
        assert said(r"by # \(trapezoid", words(lesson)) == near((2 - hk) / (2 + hk))
        assert lesson.answer("zigzag" if hk > 2 else "stay calm").startswith("Right")
        assert all(run.verdict.kind != "unstable" for run in lesson.runs.values())


def test_one_linearization():
    for lesson in sweep("accuracy", scene="linearization"):
        hk = lesson.h * lesson.k
        solved, once = said("land on #, and one linearization lands on #", words(lesson))
        assert solved + hk * math.atan(solved) == pytest.approx(3, rel=1e-3)
        assert once == near(3 - hk * math.atan(3) / (1 + hk / 10), 4)
        assert lesson.runs["implicit Euler"].verdict.kind == "stable"
        y = lesson.runs["linearized implicit Euler"].y[:, 0]
        if y.min() > 0:
            assert lesson.answer("stay calm").startswith("Right")
        elif np.abs(y[-2:]).min() > 3:
            assert lesson.answer("go unstable").startswith("Right")


def test_orders():
    for lesson in sweep("accuracy", scene="orders"):
        assert said(
            "explicit Euler #, implicit Euler #, midpoint #, trapezoid #, RK4 #", lesson.picture.notes[1].text
        ) == pytest.approx([1, 1, 2, 2, 4], abs=0.1)
        assert lesson.answer(4).startswith("Right")


def test_step_control():
    for lesson in sweep("accuracy", scene="adaptive"):
        k = lesson.k
        for run in lesson.runs.values():
            exact = k * (k * np.cos(run.t) + np.sin(run.t) - k * np.exp(-k * run.t)) / (k * k + 1)
            assert said("error of #", run.verdict.text) == pytest.approx(
                np.abs(run.y[:, 0] - exact).max(), rel=0.1
            )


def test_a_pulse_on_a_grid():
    for lesson in sweep("courant", {"courant": 1}, {"courant": 1.001}, scene="grid"):
        for (name, run), panel in zip(lesson.runs.items(), lesson.picture.panels, strict=False):
            text, size = run.verdict.text, np.abs(run.y).max(axis=1)
            assert (run.verdict.kind == "unstable") == (lesson.courant > 1 or name == "centred")
            assert text.startswith("Explodes") == (size.max() > 3) == bool(signs(panel))
            if size.max() > 3:
                assert (
                    said("by t = # s", text)
                    == said("at t = # s", signs(panel))
                    == near(run.t[np.argmax(size > 3)])
                )
            assert ("ripples" in text) == (name == "Lax-Wendroff" and lesson.courant < 1)


def test_the_speed_of_sound():
    for lesson in sweep("courant", {"courant": 1.5, "k": 1e4}, scene="chain"):
        run = lesson.runs["speed-of-sound rule"]
        real = math.sqrt(lesson.k) / 60 / math.ceil(math.sqrt(lesson.k) / 60 / lesson.courant - 1e-9)
        assert said(r"Courant number (?:of|from \S+ to) #", lesson.picture.notes[0].text) == near(real)
        assert (run.verdict.kind == "unstable") == (real * math.sin(6 * math.pi / 13) > 1)
        for run in lesson.runs.values():
            assert run.verdict.text.startswith("Explodes") == (np.abs(run.y[:, :12]).max() > 2e-5)
