"""What every lesson must do, and what the main ones show."""

import json

import ipywidgets
import numpy as np
import pytest
import stepwidgets as sw
from stepwidgets.lesson import catalogue
from stepwidgets.lesson.choices import Choice
from stepwidgets.lesson.parameters import Number
from stepwidgets.panels import Arrows, Text

from .claims import rows
from .page_rules import assert_curves_are_named, assert_ticks_are_earned


@pytest.fixture(params=catalogue.names())
def lesson(request):
    made = catalogue.load(request.param)()
    yield made
    made.close()


def kinds_in(data):
    items = (
        [*data, *data.values()] if isinstance(data, dict) else data if isinstance(data, list | tuple) else ()
    )
    return {type(data)}.union(*map(kinds_in, items))


def assert_drawable(lesson):
    texts = {kind for kind in kinds_in([lesson._state, lesson._about]) if issubclass(kind, str)}
    assert texts == {str}, "marimo would show this text as [object Object]."
    json.dumps({**lesson._state, "buffer": None}, allow_nan=False)
    assert (np.diff(lesson.picture.timeline.stops) > 0).all()
    assert_curves_are_named(lesson._present_view.visible)
    assert_ticks_are_earned(lesson._present_view.visible)
    for panel in lesson.picture.panels:
        assert panel.title and panel.description
        assert panel.x.low < panel.x.high and panel.y.low < panel.y.high
        for mark in panel.marks:
            assert mark.points.shape[-1] == 2
            if mark.times is not None:
                assert len(mark.times) == len(mark.points) and (np.diff(mark.times) >= 0).all()
            if isinstance(mark, Text):
                assert len(mark.texts) == mark.points.shape[-2]
    for text in [note.text for note in lesson.picture.notes] + [p.description for p in lesson.picture.panels]:
        assert "nan" not in text.replace(",", " ").replace(".", " ").split(), text


def test_every_preset_and_control_end_can_be_drawn(lesson):
    for preset in lesson.presets:
        lesson.preset(preset)
        assert_drawable(lesson)
    for name, parameter in lesson.parameters().items():
        lesson.update(**{key: other.default_value for key, other in lesson.parameters().items()})
        lesson.update(**{key: values[0] for key, values in parameter.only_if.items()})
        values = []
        if isinstance(parameter, Number):
            values = [parameter.low, parameter.high] + [0] * (parameter.at_least == 0)
        elif isinstance(parameter, Choice):
            values = parameter.options
        for value in values:
            setattr(lesson, name, value)
            assert_drawable(lesson)


def test_extreme_values_are_drawn_or_refused_by_name(lesson):
    for name, parameter in lesson.parameters().items():
        for value in (1e-300, 1e-9, 1e9) if isinstance(parameter, Number) else ():
            lesson.update(**{key: other.default_value for key, other in lesson.parameters().items()})
            lesson.update(**{key: values[0] for key, values in parameter.only_if.items()})
            try:
                setattr(lesson, name, value)
            except ValueError as error:
                assert name in str(error)
            assert_drawable(lesson)


def test_lessons_are_exported_widgets(lesson):
    assert isinstance(lesson, ipywidgets.DOMWidget)
    assert type(lesson).__name__ in sw.__all__, "a lesson that ships with the project is in __all__"
    assert isinstance(lesson, getattr(sw, type(lesson).__name__))


def test_parameters_are_traits():
    first, second, seen = sw.DecayLesson(), sw.RippledBallLesson(), []
    ipywidgets.link((first, "h"), (second, "h"))
    first.observe(lambda change: seen.append((change.new, first.runs["explicit Euler"].h)), "h")
    second.h = 0.3
    assert seen == [(0.3, 0.3)]
    assert first.runs["explicit Euler"].y[1, 0] == pytest.approx(1 - 0.3 * 10)


def test_a_value_outside_the_slider_widens_it_for_as_long_as_it_is_set():
    lesson = sw.DecayLesson(h=3.14159265, k=0)
    assert lesson._state["controls"][0]["most"] == 3.14159265
    lesson.h = 0.00123456
    slider = lesson._state["controls"][0]
    assert (lesson.h, slider["least"], slider["most"]) == (0.00123456, 0.00123456, 1)


@pytest.mark.parametrize(("h", "message"), [(-1, "h must be above 0"), (1e-9, "at most 20,000")])
def test_a_refused_change_leaves_everything_as_it_was(h, message):
    lesson = sw.DecayLesson()
    before = lesson.settings, lesson.picture, lesson._state
    with pytest.raises(ValueError, match=message):
        lesson.update(k=3, h=h)
    assert (lesson.settings, lesson.picture, lesson._state) == before


def test_redrawing_reuses_its_widgets_and_closing_frees_them():
    live = ipywidgets.widgets.widget._instances
    before = len(live)
    lesson = sw.SideBySide()
    made = len(live)
    for h in np.linspace(0.1, 0.47, 20):
        lesson.h = h
    assert len(live) <= made + 3
    lesson.close()
    assert len(live) <= before + 1


def test_dragging_h_alone_passes_through_every_regime():
    lesson, decay, ball = sw.SideBySide(), set(), set()
    for h in np.arange(2, 101) / 100:
        lesson.h = h
        decay.add(lesson.runs["explicit Euler"].verdict.kind)
        ball.add(lesson.runs["without substeps"].verdict.finding)
        assert lesson.runs["with substeps"].verdict.kind == "stable"
    assert decay == {"stable", "oscillating", "marginal", "unstable"}
    assert ball == {"settles", "rattles", "wanders", "runs away"}


@pytest.mark.parametrize(
    ("name", "preset", "curve", "outcome"),
    rows("PRESETS"),
)
def test_presets_do_what_they_say(name, preset, curve, outcome):
    lesson = catalogue.load(name)()
    lesson.preset(preset)
    verdict = lesson.runs[curve].verdict
    assert outcome in (verdict.kind, verdict.finding)


def test_stepping_shows_the_ball_inside_the_ground_and_then_corrected():
    lesson = sw.RippledBallLesson(h=0.5)
    ball = next(mark for mark in lesson.picture.panels[1].marks if getattr(mark, "radius", 0))
    start, euler, corrected = (ball.at(t)[0] for t in lesson.picture.timeline.stops[:3])
    slope = np.arctan(0.08 * 2 * np.pi)
    slide = 0.5**2 * 9.81 * (np.sin(slope) - 0.03 * np.cos(slope))
    assert euler - start == pytest.approx([slide * np.cos(slope), -slide * np.sin(slope)])
    assert corrected[1] == pytest.approx(0.08 * np.cos(2 * np.pi * corrected[0]))


def test_own_equation_takes_python_functions():
    lesson = sw.OwnEquationLesson(
        f=lambda t, y: -3 * y, y0=[2], h=0.1, step=lambda f, t, y, h: y + h * f(t, y)
    )
    assert lesson.runs["your method"].y[:, 0] == pytest.approx(2 * 0.7 ** np.arange(16))
    assert "limit is h = 0.666" in lesson.picture.notes[-1].text
    assert_drawable(lesson)


@pytest.mark.parametrize(
    "equation", ["y' = 0", "y' = y^2 + 1", "y' = 1/y", "y' = sqrt(y - 1)", "y' = -sign(y - 0.5)"]
)
def test_awkward_equations_still_draw(equation):
    assert_drawable(sw.OwnEquationLesson(equation=equation, y0=0, t_end=3, methods="rk4, implicit_euler"))


def test_step_control_alone_does_not_cure_stiffness():
    soft, stiff = (sw.AccuracyLesson(scene="adaptive", k=k).runs for k in (100, 1000))
    assert stiff["RK45"].evaluations > 7 * soft["RK45"].evaluations
    assert stiff["Radau"].evaluations < 2 * soft["Radau"].evaluations
    assert 1000 * np.median(np.diff(stiff["RK45"].t)) == pytest.approx(3.3, rel=0.1)


def test_the_runaway_is_seen_whole_and_its_correction_stays_in_view():
    for h in (0.5, 0.8, 1.0):
        lesson = sw.RippledBallLesson(h=h)
        _, near, whole, _ = lesson.picture.panels
        run = lesson.runs["your step"]

        def view(panel, t):
            return panel.follow.moved(np.array([[panel.x.low, panel.x.high], [panel.y.low, panel.y.high]]), t)

        for i, t in enumerate(run.t):
            (left, right), _ = view(whole, t)
            assert left < run.y[: i + 1, 0].min() and run.y[: i + 1, 0].max() < right
        (correction,) = (m for m in near.marks if isinstance(m, Arrows) and m.style.colour == "green")
        for t in lesson.picture.timeline.stops[2::4]:
            low, high = view(near, t).T
            assert ((low < correction.at(t)) & (correction.at(t) < high)).all()


@pytest.mark.parametrize(
    "make",
    [
        lambda: sw.ConstraintsLesson(k=10),
        lambda: sw.ConstraintsLesson(scene="work", sweeps=2),
        lambda: sw.ImplicitClothLesson(k=10),
        lambda: sw.BounceLesson(mass=0.1),
        lambda: sw.RippledBallLesson(h=0.8),
    ],
)
def test_lanes_that_are_compared_share_a_scale(make):
    first, second = make().picture.cards[:2]
    assert first.width == second.width
    assert (first.panels[0].x, first.panels[0].y) == (second.panels[0].x, second.panels[0].y)
