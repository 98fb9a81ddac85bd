"""Panels, and how a lesson arranges them."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from .marks import Array, Mark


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
    """How far the view has shifted from its axes' limits, at each of `times`."""

    times: Array
    shifts: Array


@dataclass(frozen=True)
class Handle:
    """A point to drag. Its place, less `origin` and over `scale`, sets the two named parameters."""

    label: str
    parameters: tuple[str, str]
    at: tuple[float, float]
    origin: tuple[float, float] = (0.0, 0.0)
    scale: tuple[float, float] = (1.0, 1.0)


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
    touchable: bool = False  # a live lesson hears where it is pressed


@dataclass(frozen=True)
class Note:
    """A verdict, or with no `kind` a plain remark, under a card's figures."""

    text: str
    kind: str = ""
    subject: str = ""


@dataclass(frozen=True, eq=False)
class Card:
    """A column of figures with notes below. Cards stand side by side, and stack on a phone."""

    panels: Sequence[Panel]
    notes: Sequence[Note] = ()
    width: float = 1.0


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

    @property
    def panels(self) -> list[Panel]:
        return [panel for card in self.cards for panel in card.panels]

    @property
    def notes(self) -> list[Note]:
        return [note for card in self.cards for note in card.notes]
