"""Everything that can change in a lesson, as one immutable value."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from types import MappingProxyType
from typing import Any

from .tour import TourStep


@dataclass(frozen=True)
class Answer:
    """The mark that a student's prediction got."""

    is_right: bool
    feedback: str


class Vote(StrEnum):
    """How far a class has come with its vote on a question."""

    OPEN = "open"
    REVEALED = "revealed"


@dataclass(frozen=True)
class State:
    """The current settings of a lesson, the place in its tour, and the student's answer."""

    #: The value of every parameter, including `predict`, `projector` and `tour_step`.
    settings: Mapping[str, Any]
    steps: tuple[TourStep, ...] = ()
    #: The settings from which the steps begin. Only a tour that a notebook supplies has any.
    tour_base: Mapping[str, Any] = field(default_factory=dict)
    #: The user's own settings, which the tour keeps where it can: drawings, and sliders moved outside a step's task.
    own: Mapping[str, Any] = field(default_factory=dict)
    #: The settings with which the present step began.
    arrival: Mapping[str, Any] = field(default_factory=dict)
    #: The user's own settings that do not suit the present step, each with the value that the step needs.
    unsuited: Mapping[str, Any] = field(default_factory=dict)
    #: Whether the present step asks its question. It does so on arrival, and until the student has answered.
    step_asks: bool = False
    answer: Answer | None = None
    #: The class's vote on the question, if there is one. While the vote is open, the settings cannot change.
    vote: Vote | None = None

    def __post_init__(self) -> None:
        for name in ("settings", "tour_base", "own", "arrival", "unsuited"):
            object.__setattr__(self, name, MappingProxyType(dict(getattr(self, name))))

    @property
    def index(self) -> Any:
        """The index of the present step of the tour, or None in free play."""
        return self.settings["tour_step"]

    @property
    def step(self) -> TourStep | None:
        """The present step of the tour, or None in free play."""
        return None if self.index is None else self.steps[self.index]

    def has(self, settings: Mapping[str, Any]) -> bool:
        """Return whether each of the given settings equals its current value."""
        return all(self.settings[name] == value for name, value in settings.items())
