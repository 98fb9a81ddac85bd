"""A lesson's tour: which step it is on, and what that step says."""

import reprlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from ..arguments import reject_unknown, suggestion, whole
from ..notation.numbers import read_number
from .core import MODES, Core
from .parameters import Parameter
from .tour import PLAYER, TourStep, is_named, names_of, spoken

MOST_STEPS = 100


class StepIndex(Parameter[Any]):
    """It is no setting, as no run depends on it."""

    is_data = False

    def __init__(self) -> None:
        super().__init__(None, "Tour step")
        self.allow_none = True

    def check(self, value: Any) -> int | None:
        return None if value is None else whole(self.name, value)

    def read(self, text: str) -> int | None:
        return self.check(read_number(self.name, text))


class Tour:
    """`lesson.tour` has each step's words written out. On the class it gives the steps as they were declared."""

    def __get__(self, lesson: Any, owner: Any) -> Sequence[TourStep]:
        if lesson is None:
            return owner._steps
        with lesson._lock:
            return tuple(map(lesson._written_out, range(len(lesson._steps))))

    def __set__(self, lesson: Any, steps: Sequence[TourStep | str]) -> None:
        with lesson._lock:
            before = {name: getattr(lesson, name) for name in ("_steps", "_tour_base", "_step_words")}
            try:
                lesson._take_tour(steps, lesson.settings)
                lesson._draw_and_commit(lesson._arriving(0) if lesson._steps else {"tour_step": None})
            except Exception:
                vars(lesson).update(before)
                raise


class Guided(Core):
    """Going to a step sets the parameters as it says, and the others back to where the tour began."""

    tour: Any = Tour()
    #: The index of the present step, or None for free play.
    tour_step = StepIndex()

    _steps: Sequence[TourStep] = ()
    _tour_base: Mapping[str, Any] = {}  # a notebook's own tour begins from its lesson's settings

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if not isinstance(declared := vars(cls).get("tour", Tour()), Tour):
            del cls.tour
            cls._steps = cls._checked_tour(declared)
        elif "draw" in vars(cls) or any(isinstance(item, Parameter) for item in vars(cls).values()):
            cls._steps = ()  # what its parent's tour says need not be true of it

    def __init__(self, **settings: Any) -> None:
        self._step_words: dict[int, TourStep] = {}
        if (steps := settings.pop("tour", None)) is not None:
            self._take_tour(steps, super()._checked(settings))
            if (first := settings.pop("tour_step", 0 if self._steps else None)) is not None:
                others = {name: value for name, value in settings.items() if name not in self._tour_base}
                settings = {**others, "tour_step": first}
        super().__init__(**settings)

    def preset(self, name: str) -> None:
        super().preset(name)
        self.update(tour_step=None)

    @property
    def _present_step(self) -> TourStep | None:
        return None if self.tour_step is None else self._steps[self.tour_step]

    @classmethod
    def _checked_tour(cls, given: Any) -> tuple[TourStep, ...]:
        if not isinstance(given, Sequence) or isinstance(given, str) or len(given) > MOST_STEPS:
            raise TypeError(
                f"tour must be a list of up to {MOST_STEPS} TourSteps, not {reprlib.repr(given)}."
            )
        steps = tuple(step if isinstance(step, TourStep) else TourStep(step) for step in given)
        parameters = {name: p for name, p in cls.parameters().items() if name not in MODES}
        for index, step in enumerate(steps):
            try:
                reject_unknown(
                    cls.__name__, {**step.settings, **dict.fromkeys(step.controls or ())}, parameters
                )
                for name, value in step.settings.items():
                    parameters[name].check(value)
            except (TypeError, ValueError) as error:
                raise type(error)(f"In tour[{index}]: {error}") from None
        return steps

    def _take_tour(self, steps: Any, settings: Mapping[str, Any]) -> None:
        self._steps, self._step_words = self._checked_tour(steps), {}
        self._tour_base = {k: v for k, v in settings.items() if k in self.parameters() and k not in MODES}

    def _checked(self, settings: Mapping[str, Any]) -> dict[str, Any]:
        checked = super()._checked(settings)
        index = checked.get("tour_step")
        if index is not None and index >= len(self._steps):
            limit = f"at most {len(self._steps) - 1}" if self._steps else "None, as this lesson has no tour"
            raise ValueError(f"tour_step must be {limit}, not {index}.")
        if checked.get("predict"):  # the tour's words would give the answer away
            return {**checked, "tour_step": None}
        return checked if index in (None, self.tour_step) else self._arriving(index) | checked

    def _arriving(self, index: Any) -> dict[str, Any]:
        return {**self._settings_at(index), "predict": False, "tour_step": index}

    def _settings_at(self, index: int) -> dict[str, Any]:
        defaults = {name: p.default_value for name, p in self.parameters().items() if name not in MODES}
        return super()._checked({**defaults, **self._tour_base, **self._steps[index].settings})

    def _has_settings(self, settings: Mapping[str, Any]) -> bool:
        return all(getattr(self, name) == value for name, value in settings.items())

    def _written_out(self, index: int) -> TourStep:
        """The step with its text and task as plain words, from a run at its own settings."""
        if index not in self._step_words:
            step, settings, lesson = self._steps[index], self._settings_at(index), self
            if not self._has_settings(settings):
                lesson = self._copy_as_draft(settings)
            with lesson._drafting():
                if lesson is not self:
                    Core._work_out(lesson, settings)
                lesson._check_names_in(step, index)
                words = {name: spoken(getattr(step, name), lesson) for name in ("text", "task")}
            self._step_words[index] = replace(step, text=words["text"], task=words["task"])
        return self._step_words[index]

    def _check_names_in(self, step: TourStep, index: int) -> None:
        panels = self.picture.panels
        pointed = [] if step.points_at in ("", PLAYER, *self.parameters()) else [step.points_at]
        notes, marks = self.picture.notes, [mark for panel in panels for mark in panel.marks]
        wanted: list[tuple[str, Sequence[str], Sequence[object]]] = [
            ("panel", [*(step.panels or ()), *pointed], panels),
            ("note", step.notes or (), notes),
            ("mark or note", step.hides, [*marks, *notes]),
        ]
        for kind, names, items in wanted:
            for name in names:
                if not any(is_named(item, [name]) for item in items):
                    known = {known for item in items for known in names_of(item)}
                    raise ValueError(
                        f"In tour[{index}]: there is no {kind} {name!r}. {suggestion(name, sorted(known))}"
                    )

    def _step_state(self, answered: bool, shown: Sequence[Any]) -> dict[str, Any] | None:
        """What the page is told of the present step. `shown` has the panels that it sees."""
        if self.tour_step is None:
            return None
        step = self._written_out(self.tour_step)
        if step.until:
            done = may_say = answered and bool(step.until(self))
        else:  # what follows a question was written for the step's own settings
            done = answered and bool(step.ask)
            may_say = done and self._has_settings(self._settings_at(self.tour_step))
        return {
            "index": self.tour_step,
            "text": step.text,
            "task": step.task,
            "done": done,
            "then": spoken(step.then, self) if may_say else "",
            "pointsAt": next(
                (i for i, p in enumerate(shown) if is_named(p, [step.points_at])), step.points_at
            ),
            "pausedAt": step.paused_at,
        }
