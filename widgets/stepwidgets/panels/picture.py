"""Panels, and how a lesson arranges them."""

import reprlib
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

import numpy as np

from .marks import Array, Mark

KINDS = ("", "stable", "inaccurate", "oscillating", "marginal", "unstable", "tunnelled", "undecided")


def _require_list(owner: object, name: str, kind: type, hint: str = "") -> None:
    items = getattr(owner, name)
    for item in items if isinstance(items, Sequence) else [[items]]:
        if not isinstance(item, kind):
            raise TypeError(
                f"A {type(owner).__name__}'s {name} must be a list of {kind.__name__}s, "
                f"but is or holds {reprlib.repr(item)}. {hint}".strip()
            )


@dataclass(frozen=True)
class Axis:
    """Limits are always given, because a blow-up would wreck any that followed the data."""

    label: str  # with its unit; an axis without a label is not drawn
    low: float
    high: float
    log: bool = False
    whole: bool = False  # ticks at whole numbers only


@dataclass(frozen=True, eq=False)
class Track:
    """How the view moves: at each of `times`, the axes' limits are multiplied by `zooms` and then shifted."""

    times: Array
    shifts: Array
    zooms: Array | None = None

    def moved(self, limits: Array, t: float) -> Array:
        """`limits` has a row for x and one for y."""
        zooms = np.ones_like(self.shifts) if self.zooms is None else self.zooms
        shift, zoom = (Mark(rows, times=self.times, glide=True).at(t)[-1] for rows in (self.shifts, zooms))
        return limits * zoom[:, None] + shift[:, None]


@dataclass(frozen=True)
class Handle:
    """A point to drag. Its place, less `origin` and over `scale`, sets the two named parameters.

    For a point that moves along one axis only, the other name is "". One that `rewinds` is a start, so the player
    goes back to the beginning while it is dragged.
    """

    label: str
    parameters: tuple[str, str]
    at: tuple[float, float]
    origin: tuple[float, float] = (0.0, 0.0)
    scale: tuple[float, float] = (1.0, 1.0)
    rewinds: bool = True


@dataclass(frozen=True)
class Sketch:
    """A curve to draw with the pointer. It sets the named `Numbers` parameter to the curve's heights.

    `values` are its present heights, evenly spaced from one end of `x` to the other. Drawn ones stay within `y`.
    """

    label: str
    parameter: str
    values: Sequence[float]
    x: tuple[float, float]
    y: tuple[float, float]

    def __post_init__(self) -> None:
        object.__setattr__(self, "values", tuple(map(float, self.values)))
        if len(self.values) < 2 or not (self.x[0] < self.x[1] and self.y[0] < self.y[1]):
            raise ValueError("A Sketch needs at least two values, and an x and a y that go from low to high.")


@dataclass(frozen=True, eq=False)
class Panel:
    """One figure. `description` says what it shows, for someone who cannot see it."""

    title: str
    x: Axis
    y: Axis
    marks: Sequence[Mark]
    _: KW_ONLY
    description: str
    height: float = 1.0  # its share of the card
    to_scale: bool = False  # a metre is as long in x as in y; the view widens to fill the figure
    follow: Track | None = None
    crowd: bool = False  # too many points for bqplot: drawn on a canvas, without axes
    handles: Sequence[Handle] = ()
    sketch: Sketch | None = None
    touchable: bool = False  # a live lesson hears where it is pressed
    name: str = ""  # by which a tour asks for it, if that is not its title

    def __post_init__(self) -> None:
        _require_list(self, "marks", Mark, "history and traced give lists, so write [*history(...)].")


@dataclass(frozen=True)
class Note:
    """A verdict, or with no `kind` a plain remark, under a card's figures."""

    text: str
    kind: str = ""
    subject: str = ""
    name: str = ""  # by which a tour asks for it, if that is not its subject

    def __post_init__(self) -> None:
        if self.kind not in KINDS:
            raise ValueError(f"A Note's kind {self.kind!r} is none of {', '.join(KINDS[1:])}.")


@dataclass(frozen=True, eq=False)
class Card:
    """A column of figures with notes below. Cards stand side by side, and stack on a phone."""

    panels: Sequence[Panel]
    notes: Sequence[Note] = ()
    width: float = 1.0

    def __post_init__(self) -> None:
        _require_list(self, "panels", Panel)
        _require_list(self, "notes", Note, "Write Note(text) or verdict_note(run).")


@dataclass(frozen=True, eq=False)
class Timeline:
    """The clock that all of a lesson's figures share."""

    stops: Array  # the times that stepping visits, from 0 to the end
    seconds: float  # how long playing takes at normal speed
    captions: Sequence[str] = ()  # shown while paused at a stop; a short list repeats
    symbol: str = "t"
    unit: str = "s"


@dataclass(frozen=True, eq=False)
class Picture:
    """Everything that a lesson shows for one choice of settings, and the runs behind it."""

    cards: Sequence[Card]
    timeline: Timeline
    runs: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        _require_list(self, "cards", Card)

    @property
    def panels(self) -> list[Panel]:
        return [panel for card in self.cards for panel in card.panels]

    @property
    def notes(self) -> list[Note]:
        return [note for card in self.cards for note in card.notes]
