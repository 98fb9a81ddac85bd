"""These styles, curves and axes make all the lessons look alike."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from ..numerics.equation import Vector
from ..numerics.methods import METHODS
from ..numerics.names import method_key
from ..numerics.rounding import rounded_down
from ..numerics.run import Run
from ..panels import Axis, Dots, Line, Mark, Note, Runs, Style, Text, xy
from ..wording import capitalized, num, num_unlike

#: An animated run has at most this many frames.
MAX_FRAMES = 20_000

#: This is the style of an exact solution.
EXACT = Style("grey", width=1.3)
#: This is the style of a guide line, such as the line y = 0.
GUIDE = Style("grey", width=1.0, dash="dotted")
#: This is the style of a run that shows a problem, such as a run without substeps.
PROBLEM_STYLE = Style("red")
#: This is the style of a run that fixes the problem, such as a run with substeps.
FIXED_STYLE = Style("green", marker="diamond")
#: Each built-in method has the same style in every lesson. The keys are those of `METHODS`.
METHOD_STYLES = {
    "explicit_euler": Style("red"),
    "implicit_euler": Style("blue", dash="dashed", marker="square"),
    "linearized_implicit_euler": Style("sky", dash="dotted", marker="diamond", width=2.5),
    "trapezoid": Style("gold", dash="dash_dotted", marker="down"),
    "midpoint": Style("green", dash="dashed", marker="diamond"),
    "heun": Style("ground", dash="dashed", marker="square"),
    "ssp_rk3": Style("purple", dash="dotted", marker="down", width=2.5),
    "rk4": Style("purple", dash="dash_dotted", marker="up"),
    "adams_bashforth2": Style("red", dash="dashed", marker="up"),
    "bdf2": Style("sky", marker="down"),
    "two_step_midpoint": Style("ink", dash="dotted", marker="square"),
    "symplectic_euler": Style("green", marker="diamond"),
    "verlet": Style("gold", dash="dashed", marker="up"),
    "velocity_verlet": Style("blue", dash="dotted", marker="down", width=2.5),
}


@dataclass(frozen=True)
class Curve:
    """A run, together with the label and the style in which it is drawn.

    Parameters
    ----------
    label
        The name that students see in the legend.
    run
        The run to draw.
    style
        The colour, dashes and marker of the curve.
    key
        The name by which code and tours find the run and its marks. By default they use the label.

    Examples
    --------
    >>> from stepwidgets.authoring import Curve, Decay, Style, simulate
    >>> run = simulate(Decay(k=1), "rk4", h=0.5, steps=2)
    >>> Curve("long steps", run, Style("red"), key="long").key
    'long'
    """

    label: str
    run: Run
    style: Style
    key: str = ""

    @classmethod
    def of(cls, name: str, run: Run) -> "Curve":
        """Return the curve of a built-in method, with the usual label and style of that method.

        Parameters
        ----------
        name
            Any name of the method that `simulate` takes. It becomes the key of the curve.
        run
            A run of that method.

        Examples
        --------
        >>> from stepwidgets.authoring import Curve, Decay, simulate
        >>> Curve.of("rk4", simulate(Decay(k=1), "rk4", h=0.5, steps=2)).label
        'RK4'
        >>> Curve.of("forward Euler", simulate(Decay(k=1), "forward Euler", h=0.5, steps=2)).label
        'explicit Euler'
        """
        key = method_key(name)
        return cls(METHODS[key].label, run, METHOD_STYLES[key], name)

    def note(self, remark: str = "") -> Note:
        """Return a note with the verdict on the run. The label is its heading, and the key is its name.

        Parameters
        ----------
        remark
            Whole sentences that follow the verdict.

        Examples
        --------
        >>> from stepwidgets.authoring import Curve, Decay, simulate
        >>> note = Curve.of("explicit_euler", simulate(Decay(k=10), "explicit_euler", h=0.3, steps=10)).note()
        >>> note.subject, note.kind, note.name
        ('Explicit Euler', 'unstable', 'explicit_euler')
        """
        verdict = self.run.verdict
        return Note(f"{verdict.text} {remark}".strip(), verdict.kind, capitalized(self.label), self.key)


def by_label(curves: Iterable[Curve]) -> Runs:
    """Collect the runs of some curves, in the form that a `Picture` takes as its `runs`.

    Parameters
    ----------
    curves
        The curves that the picture shows.

    Returns
    -------
    Runs
        The runs by their labels. Its `by_key` has the same runs by their keys.

    Examples
    --------
    >>> from stepwidgets.authoring import Curve, Decay, by_label, simulate
    >>> runs = by_label([Curve.of("rk4", simulate(Decay(k=1), "rk4", h=0.5, steps=2))])
    >>> list(runs), list(runs.by_key)
    (['RK4'], ['rk4'])
    """
    return Runs({curve.key or curve.label: (curve.label, curve.run) for curve in curves})


def frames_for(
    duration: float, h: float, at_least: int = 3, at_most: int = MAX_FRAMES, longer_by: float = 0.0
) -> int:
    """Return the number of steps of size h that cover a duration.

    Parameters
    ----------
    duration
        The time to cover, in seconds.
    h
        The step size, in seconds.
    at_least
        The result is never smaller than this number.
    at_most
        If more steps than this are needed, a ValueError names the smallest h that is allowed.
    longer_by
        If the steps are uneven, their mean is this much longer than h.

    Examples
    --------
    >>> from stepwidgets.authoring import frames_for
    >>> frames_for(2.0, 0.3)
    7
    """
    steps = duration / (h + longer_by)
    if steps > at_most * (1 + 1e-9):
        smallest = -rounded_down(
            longer_by - duration / at_most, 3
        )  # It is rounded up, so that it is allowed.
        raise ValueError(
            f"With h = {h:g} the run would need {num_unlike(steps, at_most)} steps, but this lesson draws at most {at_most:,}. "
            f"Use an h of {smallest:g} or more."
        )
    return max(at_least, math.ceil(steps - 1e-9))


def verdict_note(run: Run, subject: str = "", name: str = "") -> Note:
    """Return a note that shows the verdict on a run.

    Parameters
    ----------
    run
        The run whose verdict is shown.
    subject
        A heading that tells the student which run the note is about.
    name
        The name by which a tour finds the note.

    Examples
    --------
    >>> from stepwidgets.authoring import Decay, simulate, verdict_note
    >>> run = simulate(Decay(k=10), "explicit_euler", h=0.3, steps=10)
    >>> verdict_note(run, "Explicit Euler", name="explicit_euler").kind
    'unstable'
    """
    return Note(run.verdict.text, run.verdict.kind, subject, name)


def time_axis(end: float) -> Axis:
    """Return an axis of time, in seconds, that begins at zero.

    Parameters
    ----------
    end
        The last time on the axis.

    Examples
    --------
    >>> from stepwidgets.authoring import time_axis
    >>> axis = time_axis(2.5)
    >>> axis.low, axis.high
    (0, 2.5)
    """
    return Axis("time t (s)", 0, end)


def fitted(label: str, values: Vector, least: float = 1e-3, whole: bool = False) -> Axis:
    """Return an axis that contains zero and all the values, with a margin of 10%.

    Use it only for a quantity that cannot blow up, because one huge value would flatten all the others.

    Parameters
    ----------
    label
        The label of the axis, with its unit.
    values
        The values that must fit.
    least
        The axis reaches at least this high, even if all the values are zero.
    whole
        Whether the axis has ticks at whole numbers only.

    Examples
    --------
    >>> from stepwidgets.authoring import fitted
    >>> fitted("substeps", [2, 10, 5], whole=True).high
    11.0
    """
    low, high = float(np.min(values, initial=0)), float(np.max(values, initial=least))
    room = 0.1 * (high - low)
    return Axis(label, low - room if low < 0 else 0, high + room, whole=whole)


def named(name: str, marks: Iterable[Mark]) -> list[Mark]:
    """Return copies of the marks that all have one name, so that a tour can hide them together.

    Parameters
    ----------
    name
        The name, in lower_case_words.
    marks
        The marks to copy.

    Examples
    --------
    >>> from stepwidgets.authoring import Dots, Line, named, xy
    >>> [mark.name for mark in named("ball", [Line(xy([0, 1], 0)), Dots(xy(1, 0))])]
    ['ball', 'ball']
    """
    return [replace(mark, name=name) for mark in marks]


def sign_when_gone(frames: Vector, times: Vector, style: Style, text: str, glide: bool = False) -> Text:
    """Return a sign at the edge of the plot, which points toward a body while the body is out of view.

    Parameters
    ----------
    frames
        The position of the body at each time, with the shape (n, 2).
    times
        The n times.
    style
        The style of the sign.
    text
        The words on the sign, such as the name of the body.
    glide
        Whether the sign moves smoothly from one time to the next.

    Examples
    --------
    >>> from stepwidgets.authoring import Style, sign_when_gone, xy
    >>> sign = sign_when_gone(xy([0, 50], 1), [0, 1], Style("red"), "the ball")
    >>> sign.at(1).tolist(), sign.when_outside
    ([[50.0, 1.0]], True)
    """
    return Text(frames[:, None], style, times=times, glide=glide, texts=[text], when_outside=True)


def traced(
    points: Vector, times: Vector, style: Style, label: str = "", dots: bool = True, *, name: str = ""
) -> list[Mark]:
    """Return the marks of a path that is drawn step by step, over a faint copy of the whole path.

    Parameters
    ----------
    points
        The points of the path, with the shape (n, 2).
    times
        The time at which each point appears.
    style
        The style of the path.
    label
        The entry in the legend.
    dots
        Whether each point gets a marker.
    name
        The name by which a tour hides the marks. By default it is the label.

    Examples
    --------
    >>> from stepwidgets.authoring import Style, traced, xy
    >>> faint, line, dots = traced(xy([0, 1, 2], [0, 1, 4]), [0, 1, 2], Style("red"), "the path", name="path")
    >>> dots.at(1).tolist(), dots.name
    ([[0.0, 0.0], [1.0, 1.0]], 'path')
    """
    marks: list[Mark] = [
        Line(points, style.faint(0.45)),
        Line(points, style, label=label, times=times, glide=True),
    ]
    if dots:
        marks.append(Dots(points, style.filled(), label=label, times=times))
    return named(name or label, marks)


def until_gone(points: Vector, y: Axis) -> int:
    """Return how many points of a curve to draw, ending with the point at which it leaves the plot for ever.

    Parameters
    ----------
    points
        The points of the curve, with the shape (n, 2).
    y
        The vertical axis of the plot.

    Examples
    --------
    >>> from stepwidgets.authoring import Axis, until_gone, xy
    >>> until_gone(xy([0, 1, 2, 3], [1, 2, 40, 800]), Axis("y", 0, 5))
    3
    """
    inside = np.flatnonzero((y.low <= points[:, 1]) & (points[:, 1] <= y.high))
    return int(inside[-1]) + 2 if len(inside) else 1


def history(
    times: Vector,
    values: Vector,
    x: Axis,
    y: Axis,
    style: Style,
    label: str = "",
    dots: bool = True,
    sign: bool = True,
    *,
    name: str = "",
) -> list[Mark]:
    """Return the marks of a curve against time, with a sign at the place where it leaves the plot.

    Parameters
    ----------
    times
        The times of the points.
    values
        One value for each time. The values may blow up.
    x, y
        The axes of the plot.
    style
        The style of the curve.
    label
        The entry in the legend.
    dots
        Whether each point gets a marker.
    sign
        Whether the words "off the plot" are shown. Turn them off where they would cover another curve's words.
    name
        The name by which a tour hides the marks. By default it is the label.

    Examples
    --------
    >>> from stepwidgets.authoring import PROBLEM_STYLE, Axis, Decay, history, simulate, time_axis
    >>> run = simulate(Decay(k=10), "explicit_euler", h=0.3, steps=5)
    >>> marks = history(run.t, run.y[:, 0], time_axis(1.5), Axis("y", -3, 3), PROBLEM_STYLE)
    >>> marks[-1].texts
    ['off the plot']
    """
    if np.shape(values) != np.shape(times):
        raise ValueError(
            f"history needs one value for each time, but the values have the shape {np.shape(values)}. "
            "To draw the first column of a run, write run.y[:, 0]."
        )
    points = xy(times, values)
    points = points[: until_gone(points, y)]
    leaving = off_the_plot(points, x, y, style)
    marks = [*traced(points, points[:, 0], style, label, dots), *(leaving if sign else leaving[:1])]
    return named(name or label, marks)


def off_the_plot(points: Vector, x: Axis, y: Axis, style: Style) -> list[Mark]:
    """Return an arrowhead and the words "off the plot", where a curve first leaves through the top or the bottom.

    Parameters
    ----------
    points
        The points of the curve, with the shape (n, 2).
    x, y
        The axes of the plot.
    style
        The style of the curve.

    Returns
    -------
    list of Mark
        The list is empty if the curve stays inside the plot, or starts outside it.

    Examples
    --------
    >>> from stepwidgets.authoring import PROBLEM_STYLE, Axis, off_the_plot, xy
    >>> arrowhead, words = off_the_plot(xy([0, 1], [0, 10]), Axis("t", 0, 1), Axis("y", 0, 5), PROBLEM_STYLE)
    >>> float(arrowhead.points[0, 0])
    0.5
    """
    outside = np.flatnonzero((points[:, 1] < y.low) | (points[:, 1] > y.high))
    if not len(outside) or outside[0] == 0:
        return []
    (x0, y0), (x1, y1) = points[outside[0] - 1 : outside[0] + 1]
    up = y1 > y.high
    edge = y.high if up else y.low
    at = x0 + (x1 - x0) * (edge - y0) / (y1 - y0)
    share = 0.94 if up else 0.06
    spot = xy(at, y.low * (y.high / y.low) ** share if y.log else y.low + share * (y.high - y.low))
    sign = Style(style.colour, marker="up" if up else "down").filled()
    text = Text(spot, style, texts=["off the plot"], side="left" if at > (x.low + x.high) / 2 else "right")
    return [Dots(spot, sign, size=5), text]


def upright(x: float, y: Axis, style: Style = GUIDE) -> Line:
    """Return a vertical line across the whole plot.

    Parameters
    ----------
    x
        The position of the line.
    y
        The vertical axis of the plot.
    style
        The style of the line.

    Examples
    --------
    >>> from stepwidgets.authoring import Axis, upright
    >>> upright(2, Axis("y", -1, 1)).points.tolist()
    [[2.0, -1.0], [2.0, 1.0]]
    """
    return Line(xy(x, [y.low, y.high]), style)


def level(y: float, x: Axis, style: Style = GUIDE) -> Line:
    """Return a horizontal line across the whole plot.

    Parameters
    ----------
    y
        The height of the line.
    x
        The horizontal axis of the plot.
    style
        The style of the line.

    Examples
    --------
    >>> from stepwidgets.authoring import level, time_axis
    >>> level(1, time_axis(5)).points.tolist()
    [[0.0, 1.0], [5.0, 1.0]]
    """
    return Line(xy([x.low, x.high], y), style)


def until_explosion(
    frames: Vector, times: Vector, exploded_at: float | None, sign_at: Vector, style: Style
) -> tuple[Vector, Vector, list[Mark]]:
    """Cut an animation off at the time when it explodes, and add a sign that gives this time.

    Parameters
    ----------
    frames
        The frames of the animation, one for each time.
    times
        The times of the frames.
    exploded_at
        The time of the explosion, or None if there is no explosion.
    sign_at
        The position of the sign, as `xy` gives it.
    style
        The style of the sign.

    Returns
    -------
    frames, times, marks
        The frames and times to show, and a list that holds the sign if there is one.

    Examples
    --------
    >>> import numpy as np
    >>> from stepwidgets.authoring import PROBLEM_STYLE, until_explosion, xy
    >>> frames, times, (sign,) = until_explosion(np.zeros((5, 3, 2)), np.arange(5), 2, xy(0, 0), PROBLEM_STYLE)
    >>> len(frames), sign.texts
    (3, ['exploded at t = 2 s'])
    """
    if exploded_at is None:
        return frames, times, []
    shown = times <= exploded_at
    sign = Text(sign_at, style, times=times[shown][-1:], texts=[f"exploded at t = {num(exploded_at)} s"])
    return frames[shown], times[shown], [sign]
