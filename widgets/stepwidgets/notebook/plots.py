"""Ordinary bqplot figures, with their data in their marks, so that a notebook can add to them."""

import itertools
from collections.abc import Sequence
from typing import Any

import bqplot
import numpy as np

from ..arguments import choice, whole
from ..figures.stability import NO_REGION, outline
from ..numerics.equation import Equation
from ..numerics.run import Run
from ..numerics.stability import has_region
from ..numerics.user_code import REMEMBERS, as_method, remembers
from ..panels.signs import kind_shown
from ..panels.style import DASHES, PALETTE
from ..widget import converting, host, housekeeping
from ..wording import num
from .stills import figure_html

COLOURS = [PALETTE[name][0] for name in ("blue", "red", "green", "purple", "gold", "sky", "ground", "grey")]
MOST_COLUMNS = 8  # that are plotted by default
MOST_DOTS = 80  # a run with more steps is drawn as a line alone
TOO_LARGE = 1e150  # a browser cannot scale larger values, so a run is drawn until it reaches this size
UNBOUNDED = 20  # the axes do not try to include a region that reaches this far from the origin


def plot_run(run: Run, columns: Any = None) -> bqplot.Figure:
    names = [name for name, _ in run.columns]
    wanted = (
        range(min(len(names), MOST_COLUMNS)) if columns is None else np.atleast_1d(np.array(columns, object))
    )
    chosen = [
        names.index(choice("column", column, names))
        if isinstance(column, str)
        else whole("column", column, at_most=len(names) - 1)
        for column in wanted
    ]
    shown = np.logical_and.accumulate(np.abs(run.y[:, chosen]).max(axis=1, initial=0) < TOO_LARGE)
    labels = [f"{name} ({unit})" if unit else name for name, unit in (run.columns[i] for i in chosen)]
    scales = {"x": bqplot.LinearScale(), "y": bqplot.LinearScale()}
    marks = [
        bqplot.Lines(
            x=run.t[shown],
            y=run.y[shown, column],
            scales=scales,
            labels=[label],
            display_legend=len(chosen) > 1,
            marker="circle" if len(run.t) <= MOST_DOTS else None,
            marker_size=24,
            **look,
        )
        for column, label, look in zip(chosen, labels, _looks(), strict=False)
    ]
    title = f"{run.method.label}, h = {num(run.h)}: {run.verdict.kind}"
    if kind_shown(run.verdict) == "inaccurate":
        title += " but inaccurate"
    if columns is None and len(names) > MOST_COLUMNS:
        title += f" (the first {MOST_COLUMNS} of {len(names):,} columns)"
    return _figure(marks, scales, (run.clock, labels[0] if len(labels) == 1 else ""), title=title)


def plot_regions(methods: Any) -> bqplot.Figure:
    """Return an ordinary `bqplot.Figure` of stability regions, with one `Lines` mark for each method.

    Parameters
    ----------
    methods
        A method, its name, a step function, or a list of them.

    Examples
    --------
    >>> import stepwidgets as sw
    >>> figure = sw.plot_regions(["explicit_euler", "rk4"])
    >>> [mark.labels[0] for mark in figure.marks]
    ['explicit Euler', 'RK4']
    """
    given = [methods] if isinstance(methods, str) or not np.iterable(methods) else list(methods)
    if not given:
        raise ValueError('methods must list at least one method, as in ["explicit_euler", "rk4"].')
    found = [as_method(method) for method in given]
    for method in found:
        if method.own and remembers(method, Equation(lambda t, y: -y), np.ones(2), 0.1):
            raise ValueError(f"{method.label}: {REMEMBERS}")
        if not has_region(method):
            raise ValueError(f"{method.label}: {NO_REGION}")
    edges = [
        outline(method, method.mechanical)[:-1] for method in found
    ]  # bqplot logs an error for a final gap
    x_limits, y_limits = _square_around(edges)
    scales = {
        "x": bqplot.LinearScale(min=x_limits[0], max=x_limits[1], allow_padding=False),
        "y": bqplot.LinearScale(min=y_limits[0], max=y_limits[1], allow_padding=False),
    }
    marks = [
        bqplot.Lines(
            x=edge[:, 0],
            y=edge[:, 1],
            scales=scales,
            labels=[method.label],
            display_legend=True,
            fill="inside",
            fill_colors=look["colors"],
            fill_opacities=[0.15],
            **look,
        )
        for method, edge, look in zip(found, edges, _looks(), strict=False)
    ]
    title = "Each method is stable in its shaded region"
    return _figure(marks, scales, ("Re hλ", "Im hλ"), title=title, min_aspect_ratio=1, max_aspect_ratio=1)


def _square_around(edges: Sequence[Any]) -> tuple[tuple[float, float], tuple[float, float]]:
    """Return the limits of a square that holds each bounded piece of the regions' edges."""
    pieces = (piece for edge in edges for piece in np.split(edge, np.flatnonzero(np.isnan(edge[:, 0]))))
    bounded = np.vstack(
        [[(-2.5, -2), (2, 2)], *(p for p in pieces if np.nanmax(np.abs(p), initial=0) < UNBOUNDED)]
    )
    low, high = np.nanmin(bounded, axis=0), np.nanmax(bounded, axis=0)
    reach, middle = 0.6 * (high - low).max(), (low[0] + high[0]) / 2
    return (middle - reach, middle + reach), (-reach, reach)


def _looks() -> Any:
    """Yield each colour in turn, and then the same colours with other dashes."""
    pairs = itertools.cycle(itertools.product(DASHES, COLOURS))
    return ({"colors": [colour], "line_style": dash} for dash, colour in pairs)


def _figure(
    marks: list[Any], scales: dict[str, Any], labels: tuple[str, str], **options: Any
) -> bqplot.Figure:
    axes = [
        bqplot.Axis(scale=scales["x"], label=labels[0], tick_format="~g"),
        bqplot.Axis(scale=scales["y"], label=labels[1], tick_format="~g", side="left", label_offset="56px"),
    ]
    # Opposite margins have equal sums, so that a square figure has a square plot.
    margins = {"top": 40, "bottom": 50, "left": 75, "right": 15}
    figure = bqplot.Figure(marks=marks, axes=axes, fig_margin=margins, legend_location="top-left", **options)
    figure.legend_style = {"fill": "var(--jp-layout-color0, white)", "fill-opacity": 0.85}
    housekeeping.wanted_with_parts(figure, figure.scale_x, figure.scale_y, *marks, *axes, *scales.values())
    host.allow_other_widgets()
    converting.offer(figure, figure_html)
    return figure
