"""A lesson's parameters. One declaration gives a trait, a control on the page, and a check of each value."""

import math
import reprlib
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import traitlets

from ..arguments import real, whole
from ..notation.numbers import read_number

T = TypeVar("T")
LINEAR_STOPS = 100  # the fewest stops of a slider that has no step and cannot be logarithmic

if TYPE_CHECKING:
    Trait = traitlets.TraitType[T, Any]
else:

    class Trait(traitlets.TraitType, Generic[T]):
        """A trait with a type. `TraitType[...]` itself raises an error in traitlets 5.7, which Colab has."""


class Parameter(Trait[T]):
    """A trait that changes only if its lesson can be drawn with the new value.

    Parameters
    ----------
    default
        The value that a new lesson has.
    label
        The name of the control on the page.
    folded
        Whether the control is under "More settings".
    only_if
        The control is shown only while each named parameter has the given value, or one of a list of values.
    persistent
        Whether presets and tour steps leave the value as it is, unless they name it.
    incidental
        Whether the parameter has no effect on the result, so that a change does not ask the question again.
    """

    name: str
    #: Whether the value can go in a link, and has a control.
    is_data = True

    def __init__(
        self,
        default: T,
        label: str,
        *,
        folded: bool = False,
        only_if: Mapping[str, Any] | None = None,
        persistent: bool = False,
        incidental: bool = False,
    ) -> None:
        super().__init__(default_value=default, help=label, allow_none=default is None)
        self.label, self.folded, self.persistent, self.incidental = label, folded, persistent, incidental
        self.only_if = {k: v if isinstance(v, list) else [v] for k, v in (only_if or {}).items()}

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def get(self, obj: Any, cls: Any = None) -> Any:
        return obj._frozen_scene()._frozen_settings.get(self.name, self.default_value)

    def set(self, obj: Any, value: Any) -> None:
        if not hasattr(obj, "update"):
            raise AttributeError(
                f"A scene's settings are frozen. For another {self.name}, make another scene."
            )
        obj.update(**{self.name: value})

    def commit(self, obj: Any, value: T) -> None:
        """Store the value in the trait and notify its observers. This is called after the lesson has been redrawn."""
        super().set(obj, value)

    def check(self, value: Any) -> T:
        """Return `value` converted to the parameter's type, or raise an error that names the parameter."""
        raise NotImplementedError

    def read(self, text: str) -> T:
        """Return the value that someone typed, or raise an error that names the parameter."""
        return self.check(text)

    def write(self, value: T) -> str:
        """Return the text that `read` turns back into exactly this value."""
        return str(value)

    def in_words(self, value: T) -> str:
        """Return the setting as a caption gives it."""
        return f"{self.label}: {self.write(value)}"

    def description(self) -> str:
        """Return the parameter's entry in the docstring of its lesson."""
        return f"This sets the control “{self.label}”. The default is {reprlib.repr(self.default_value)}."

    def named_as_on_page(self, message: str) -> str:
        """Return an error message with the page's name for this parameter in place of Python's."""
        return message

    def control(self, value: T) -> dict[str, Any]:
        """Return the description of the control that the page needs in order to show `value`."""
        return {"name": self.name, "label": self.label, "folded": self.folded, "onlyIf": self.only_if}


class Number(Parameter[float]):
    """A parameter with a slider, and with a box in which the student can type a number.

    A value may lie outside the range of the slider, and the range then grows to include it.

    Parameters
    ----------
    default
        The value that a new lesson has.
    label
        What the number is, such as "stiffness".
    low, high
        The range of the slider. The scale is logarithmic, unless there is a `step` or the range reaches zero.
    step
        The distance between the stops of a linear slider.
    unit
        The unit, such as "s". The student may type another unit of the same kind.
    symbol
        The symbol on the page. By default it is the name of the parameter.
    at_least, at_most
        A value beyond these limits is refused. By default the lower limit is 1e-12 for a positive range,
        0 for a range that starts at zero, and -1e12 for a range that includes negative numbers.
    **placement
        `folded=True` puts the control under "More settings", and `only_if={"scene": "orbit"}` shows it only
        while that other parameter has that value. Every kind of parameter takes these.

    Examples
    --------
    >>> from stepwidgets.authoring import Number, Scene
    >>> class Fall(Scene):
    ...     h = Number(0.1, "step", unit="s", low=0.01, high=1)
    >>> Fall().h, Fall.h.read("250 ms")
    (0.1, 0.25)
    """

    def __init__(
        self,
        default: float,
        label: str,
        *,
        low: float,
        high: float,
        step: float | None = None,
        unit: str = "",
        symbol: str | None = None,
        at_least: float | None = None,
        at_most: float = 1e12,
        **placement: Any,
    ) -> None:
        super().__init__(default, label, **placement)
        if not real("low", low) <= real("high", high):
            raise ValueError(f"The slider {label!r} needs low below high, not low={low} and high={high}.")
        if low <= 0:
            step = step or 10.0 ** math.floor(math.log10((high - low or 1) / LINEAR_STOPS))
            at_least = (-1e12 if min(low, default) < 0 else 0) if at_least is None else at_least
        self.low, self.high, self.step, self.unit, self.symbol = low, high, step, unit, symbol
        self.at_least, self.at_most = at_least, at_most

    def check(self, value: Any) -> float:
        if self.at_least is None:
            return real(self.name, real(self.name, value, above=0), at_least=1e-12, at_most=self.at_most)
        return real(self.name, value, at_least=self.at_least, at_most=self.at_most)

    def read(self, text: str) -> float:
        return self.check(read_number(self.name, text, self.unit, (self.name, self.symbol or "")))

    def write(self, value: float) -> str:
        return repr(value).removesuffix(".0").replace("e+", "e")

    def in_words(self, value: float) -> str:
        symbol = self.name if self.symbol is None else self.symbol
        name = f"{symbol} ({self.label})" if symbol and self.label else symbol or self.label
        return f"{name} = {self.write(value)} {self.unit}".strip()

    def description(self) -> str:
        default = f"{self.default_value:g} {self.unit}".strip()
        return f"This sets the slider “{self.label or self.name}”, which goes from {self.low:g} to {self.high:g}. The default is {default}."

    def named_as_on_page(self, message: str) -> str:
        if self.symbol is None or not message.startswith(f"{self.name} "):
            return message
        return (self.symbol or f"“{self.label}”") + message.removeprefix(self.name)

    def control(self, value: float) -> dict[str, Any]:
        return {
            **super().control(value),
            "kind": "number",
            "symbol": self.name if self.symbol is None else self.symbol,
            "unit": self.unit,
            "step": self.step,
            "low": self.low,
            "high": self.high,
            "least": min(self.low, value),
            "most": max(self.high, value),
        }


class Whole(Number):
    """A parameter with a slider for a whole number.

    Parameters
    ----------
    default
        The value that a new lesson has.
    label
        What is counted.
    low, high
        The range of the slider. A value below `low` is refused.
    at_most
        A value above this limit is refused.
    **rest
        The other keywords of `Number`.

    Examples
    --------
    >>> from stepwidgets.authoring import Scene, Whole
    >>> class Rod(Scene):
    ...     cells = Whole(20, "cells", low=3, high=60, at_most=500)
    >>> Rod(cells=40.0).cells
    40
    """

    def __init__(self, default: int, label: str, *, low: int, high: int, at_most: int, **rest: Any) -> None:
        rest = {"step": 1, "at_least": low, **rest}
        super().__init__(default, label, low=low, high=high, at_most=at_most, **rest)

    def check(self, value: Any) -> int:
        return whole(self.name, super().check(value))

    if TYPE_CHECKING:

        def __get__(self, obj: Any, cls: Any) -> int: ...  # type: ignore[override]


class Moment(Number):
    """A parameter with a slider for a time in the run, and a button that sets it to the player's present time.

    Parameters
    ----------
    default
        The value that a new lesson has.
    label
        What happens at that time.
    button
        The text on the button.
    **slider
        The other keywords of `Number`, such as `low` and `high`.

    Examples
    --------
    >>> from stepwidgets.authoring import Moment, Scene
    >>> class Game(Scene):
    ...     pause_at = Moment(1.0, "time of the pause", button="Pause now", unit="s", low=0, high=4)
    >>> Game(pause_at=2.5).pause_at
    2.5
    """

    def __init__(self, default: float, label: str, *, button: str, **slider: Any) -> None:
        super().__init__(default, label, **slider)
        self.button = button

    def control(self, value: float) -> dict[str, Any]:
        return {**super().control(value), "button": self.button}


class Function(Parameter[Any]):
    """Code or an object that a notebook passes in. It has no control, and the page cannot set it."""

    is_data = False

    def __init__(self, label: str) -> None:
        super().__init__(None, label)

    def check(self, value: Any) -> Any:
        return value

    def description(self) -> str:
        return f"{self.label}, which a notebook can pass in. The page has no control for it."


class StepIndex(Parameter[Any]):
    """The index of a step of the tour. It is not one of the settings, because no run depends on it."""

    is_data = False

    def __init__(self) -> None:
        super().__init__(None, "Tour step")

    def check(self, value: Any) -> int | None:
        return None if value is None else whole(self.name, value)

    def read(self, text: str) -> int | None:
        return self.check(read_number(self.name, text))
