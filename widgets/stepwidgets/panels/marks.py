"""The kinds of mark that a panel can hold."""

import reprlib
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .style import Style

Array = NDArray[Any]


def xy(x: ArrayLike, y: ArrayLike | None = None) -> Array:
    """Points from x and y, which broadcast, or from complex numbers."""
    if y is None:
        x, y = np.real(np.asarray(x)), np.imag(np.asarray(x))
    return np.stack(np.broadcast_arrays(np.atleast_1d(x), y), axis=-1).astype(float)


def box(left: float, bottom: float, right: float, top: float) -> Array:
    """The outline of a rectangle."""
    return xy([left, right, right, left, left], [bottom, bottom, top, top, bottom])


def broken(pieces: Sequence[Array] | Array) -> Array:
    """Several lines as one, with a gap after each."""
    gap = np.full((1, 2), np.nan)
    return np.concatenate([gap[:0], *(part for piece in pieces for part in (piece, gap))])


@dataclass(frozen=True, eq=False)
class Mark:
    """Points in data coordinates; NaN hides one. The shape of `points` says how they move:

    - (n, 2) without `times`: always there.
    - (n, 2) with n `times`: each point appears at its time, and stays.
    - (frames, n, 2) with a time for each frame: only the latest frame shows.

    With `glide`, the mark moves evenly from one time to the next and does not jump.
    """

    points: Array
    style: Style = field(default_factory=Style)
    _: KW_ONLY
    label: str = ""  # for the legend
    times: Array | None = None
    glide: bool = False
    name: str = ""  # by which a tour hides it, if that is not its label

    def __post_init__(self) -> None:
        kind = type(self).__name__
        if not isinstance(self.style, Style):
            raise TypeError(
                f"{kind} takes its points and then a Style, as in {kind}(xy(x, y), Style('red')), "
                f"not {reprlib.repr(self.style)}."
            )
        if not isinstance(self.points, np.ndarray):
            object.__setattr__(self, "points", np.array(self.points, float))
        if self.times is not None and len(self.times) != len(self.points):
            raise ValueError(f"{kind} has {len(self.times)} times for {len(self.points)} points or frames.")

    def at(self, t: float) -> Array:
        """The points that show at time t."""
        if self.times is None:
            return self.points
        i = self.index(t)
        if i < 0:
            return np.zeros((0, 2))
        now = self.points[i]
        between = self.glide and i + 1 < len(self.times) and t > self.times[i]
        if between:
            share = (t - self.times[i]) / (self.times[i + 1] - self.times[i])
            now = now * (1 - share) + self.points[i + 1] * share
        if self.points.ndim == 3:
            return now
        return np.vstack([self.points[: i + 1], now]) if between else self.points[: i + 1]

    def index(self, t: float) -> int:
        """Which of `times` is the latest to have come; -1 before the first."""
        return 0 if self.times is None else int(np.searchsorted(self.times, t, side="right")) - 1


@dataclass(frozen=True, eq=False, kw_only=True)
class Line(Mark):
    """A line through the points, or with a filled style an area. It repeats every `period` in x."""

    period: float = 0.0


@dataclass(frozen=True, eq=False, kw_only=True)
class Band(Line):
    """A strip `between` two heights, wherever the line through the points is above `level`, or `under` it."""

    level: float
    between: tuple[float, float]
    under: bool = False

    def at(self, t: float) -> Array:
        """The strip's rectangles."""
        x, y = super().at(t).T
        inside = y < self.level if self.under else y > self.level
        i = np.flatnonzero(inside[1:] != inside[:-1])
        crossings = x[i] + (x[i + 1] - x[i]) * (self.level - y[i]) / (y[i + 1] - y[i])
        ends = np.r_[x[:1][inside[:1]], crossings, x[-1:][inside[-1:]]].reshape(-1, 2)
        return broken([box(left, self.between[0], right, self.between[1]) for left, right in ends])


@dataclass(frozen=True, eq=False, kw_only=True)
class Dots(Mark):
    """A marker at each point, of radius `size` in pixels."""

    size: float = 3.5


@dataclass(frozen=True, eq=False, kw_only=True)
class Discs(Mark):
    """A disc at each point, of `radius` in data units."""

    radius: float


@dataclass(frozen=True, eq=False)
class Arrows(Mark):
    """An arrow from each even-numbered point to the next one."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Links(Mark):
    """A segment between each pair of points that `pairs`, of shape (m, 2), indexes. Longer rows make polygons.

    With `coils`, each segment is drawn as a spring of so many turns, `size` pixels to either side.
    """

    pairs: Array
    coils: int = 0
    size: float = 6.0


def coil(turns: int) -> Array:
    """A spring's corners: how far along it each is, from 0 to 1, and how far to the side, from -1 to 1."""
    along = 0.15 + 0.7 * (np.arange(2 * turns) + 0.5) / (2 * turns)
    return xy(np.r_[0, 0.15, along, 0.85, 1], np.r_[0, 0, np.tile([1, -1], turns), 0, 0])


@dataclass(frozen=True, eq=False, kw_only=True)
class Text(Mark):
    """One of `texts` at each point, on the given `side` of it.

    With `when_outside`, it shows only while its point is out of view: at the edge, with an arrow toward it.
    With `room`, the type shrinks until the longest text is no wider than that, in the units of x.
    """

    texts: Sequence[str]
    side: Literal["centre", "above", "below", "left", "right"] = "centre"
    when_outside: bool = False
    room: float = 0.0

    def scale(self, ems_per_unit: float) -> float:
        """Return the share of the usual size of type at which the texts fit their `room`."""
        widest = 0.64 * max(map(len, self.texts), default=0) + 0.3
        return min(1.0, self.room * ems_per_unit / widest) if self.room else 1.0
