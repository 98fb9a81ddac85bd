"""Give a student's code its numbers as an array, a list, a single number or rows, and read what it returns."""

import contextlib
import inspect
import re
import reprlib
from collections.abc import Callable
from enum import Enum
from typing import Any

import numpy as np

from ..equation import UserCodeError, Vector
from .guard import has_loop

ARRAY_WORDS = frozenset({"np", "numpy", "array", "asarray", "copy", "shape"})


class NotWritten(UserCodeError):
    """The function still returns the three dots of a placeholder."""


class ReturnsMatrix(UserCodeError):
    """A step returned a square matrix in place of a state."""


class Form(Enum):
    ARRAY = np.ndarray
    LIST = list
    SCALAR = np.float64
    ROWS = "rows"  # an array with a row (x, y) for each particle

    def of(self, values: Vector) -> Any:
        """Return a copy of the values in this form."""
        if self is Form.ARRAY:
            return values.copy()
        if self is Form.ROWS:
            return values.reshape(-1, 2).copy()
        return list(values) if self is Form.LIST else values[0]


def uses_arrays(function: Callable[..., Any]) -> bool:
    """Return whether the code shows a sign that it is meant for arrays. Without its code, that is assumed."""
    code = getattr(function, "__code__", None)
    return code is None or bool(ARRAY_WORDS.intersection(code.co_names))


def seems_for_numbers(function: Callable[..., Any], is_solver: bool) -> bool:
    """Return whether the code is a solver or an iteration that shows no sign of working on arrays."""
    if uses_arrays(function):
        return False
    return is_solver or (
        has_loop(function) and not {"len", "zip", "enumerate"} & {*function.__code__.co_names}
    )


def forms_to_try(function: Callable[..., Any], size: int, is_solver: bool) -> list[Form]:
    """Return the forms in which the code may expect a state of this size, with the most likely one first."""
    try:  # y[:] copies a list but not an array, so code that has it was probably written for lists
        copies_lists = re.search(
            r"=\s*\w+\[:\]\s*(#.*)?$|\(\w+\[:\]\)", inspect.getsource(function), re.MULTILINE
        )
    except (OSError, TypeError):
        copies_lists = None
    forms = [Form.LIST, Form.ARRAY] if copies_lists else [Form.ARRAY, Form.LIST]
    if size > 1:
        return forms
    return (
        [Form.SCALAR, *forms]
        if is_solver or seems_for_numbers(function, is_solver)
        else [*forms, Form.SCALAR]
    )


def callable_value(form: Form, values: Vector, function: Callable[..., Any]) -> Any:
    """Return an acceleration that the code can use as a number, or call as a function."""
    plain = form.of(values)
    value = plain.view(_TYPES[Form.ARRAY]) if isinstance(plain, np.ndarray) else _TYPES[form](plain)
    value.function = function
    return value


# Python's error messages show the name of a type, so it is one that the student knows.
_TYPES: dict[Form, Any] = {
    form: type(
        "acceleration",
        (base,),
        {"__call__": lambda self, *given, **named: self.function(*given, *named.values())},
    )
    for form, base in ((Form.ARRAY, np.ndarray), (Form.LIST, list), (Form.SCALAR, float))
}


def real_array(name: str, result: Any) -> Vector:
    """Return a function's result as a new array of floats, or raise an error that says what is wrong with it."""
    if result is ...:
        raise NotWritten(f"The function {name} is not written yet. Replace the three dots with your code.")
    if result is None:
        raise UserCodeError(
            f"The function {name} must return real numbers, but it returned None. Is a return statement missing?"
        )
    try:
        array = np.array(result)
    except ValueError:  # the result mixes numbers with arrays of one element, as [y[1], -k*y[:1]] does
        array = np.array([np.ravel(item)[0] if _size(item) == 1 else None for item in result])
    if isinstance(result, int) and array.dtype.kind == "O":
        raise OverflowError
    if array.dtype.kind not in "iuf":
        raise UserCodeError(
            f"The function {name} must return real numbers, but it returned {_shown(result)}."
        )
    return array.astype(float, copy=False)


def shaped(name: str, result: Any, shape: tuple[int, ...]) -> Vector:
    """Return a function's result as a new array of floats with this shape, or raise an error."""
    array = real_array(name, result)
    if array.shape != shape and array.squeeze().shape != tuple(n for n in shape if n != 1):
        raise UserCodeError(
            f"The function {name} must return shape {shape}, but it returned shape {array.shape}."
        )
    return array.reshape(shape)


def new_state(name: str, result: Any, size: int, end: float) -> Vector:
    """Return the state among the results of one step, which may also return its end time or other things."""
    if _is_several_things(result, size):
        first, *others = [part for part in result if _size(part) == size] or [result]
        is_time = others and size == 1 and np.ndim(first) == 0 and (np.ndim(others[0]) > 0 or first == end)
        result = others[0] if is_time else first
    if size > 1 and isinstance(result, np.ndarray) and result.shape == (size, size):
        raise ReturnsMatrix(
            f"The function {name} must return shape {(size,)}, but it returned a matrix of shape {result.shape}. "
            "The operators * and / act on each entry of a matrix separately. Use @ to multiply a matrix by a vector, "
            "and np.linalg.solve to solve a linear system."
        )
    return shaped(name, result, (size,))


def solution(
    name: str, result: Any, t0: float, y0: Vector, h: float, end: float
) -> tuple[Vector | None, Vector]:
    """Return the times that a solver gave, if any, and its states as rows. A solver may give only the last state."""
    result = _as_columns(result, len(y0))
    if not _is_several_things(result, len(y0)):
        table = real_array(name, result)
        for rows in (table, table.T) if table.ndim == 2 and len(y0) not in table.shape else ():
            is_numbered = rows.shape[1] > len(y0) + 1 and np.array_equal(rows[:, 0], range(len(rows)))
            for own in (rows[:, 1:], rows) if is_numbered else (rows,):
                if np.array_equal(own[0, : 1 + len(y0)], [t0, *y0]):  # each row starts with its time
                    return own[:, 0], own[:, 1 : 1 + len(y0)]
        return None, _rows(name, table, y0)

    def likeness_to_times(values: Vector) -> tuple[float, ...]:
        if values.size <= 1:
            return (-values.size, -np.abs(values - end).sum())
        is_even = values.ndim == 1 and np.allclose(np.diff(values)[:-1], h, rtol=0.2, atol=0)
        return -values.size, values.flat[0] != y0[0], values.flat[0] == t0, is_even

    first, second = (real_array(name, part) for part in result[:2])
    is_swapped = likeness_to_times(second) > likeness_to_times(first)
    times, states = (second, first) if is_swapped else (first, second)
    if (
        times.size > 1 and times.flat[0] == y0[0] != t0 and states.flat[0] == t0
    ):  # the states are fewer than the times
        times, states = states, times
    rows = _rows(name, states, y0)
    return (times if times.ndim == 1 and len(rows) > 1 else None), rows


def places_in_motion(name: str, result: Any) -> tuple[int | None, int, int] | None:
    """Return where a mechanical solver's results hold the times, the positions and the velocities.

    In this run, the times must be below 100, the velocities above 100, and the positions above the velocities.
    The result is None if the solver returns whole states.
    """
    if not isinstance(result, tuple | list) or not 1 < len(result) < 6:
        return None
    sizes = [np.abs(real_array(name, part)).max(initial=0) for part in result]
    states = [place for place, size in enumerate(sizes) if not size < 100][:2]
    if len(states) < 2:
        return None
    times = next((place for place, size in enumerate(sizes) if 0 < size < 100), None)
    first, second = states
    return (times, second, first) if sizes[second] > sizes[first] else (times, first, second)


def motion(
    name: str, result: Any, places: tuple[int | None, int, int], y0: Vector
) -> tuple[Vector | None, Vector]:
    """Return the times of a mechanical solver, if it gave them, and its states as rows."""
    x, v = (
        _rows(name, real_array(name, result[place]), start)
        for place, start in zip(places[1:], np.split(y0, 2), strict=True)
    )
    length = min(len(x), len(v))
    times = None if places[0] is None or length == 1 else real_array(name, result[places[0]]).ravel()[:length]
    return times, np.hstack([x[:length], v[:length]])


def has_only_positions(result: Any, y0: Vector) -> bool:
    """Return whether a mechanical solver's first run has returned its positions at all times, but no velocities."""
    with contextlib.suppress(UserCodeError):
        positions = solution("", result, 0.0, y0[: len(y0) // 2], 1.0, 0.0)[1]
        return len(positions) > len(y0) and bool((positions >= y0[0]).all())
    return False


def with_velocities(positions: Vector, y0: Vector, h: float) -> Vector:
    """Return whole states, whose velocities are the central differences of the positions, as in Verlet's method."""
    velocities = np.gradient(positions, h, axis=0) if len(positions) > 1 else 0 * positions
    velocities[0] = y0[len(y0) // 2 :]
    return np.hstack([positions, velocities])


def _as_columns(result: Any, size: int) -> Any:
    """Return the times and the states as a tuple, if the result holds both of them in another way."""
    if hasattr(result, "t") and hasattr(result, "y"):
        # A column of a DataFrame may hold an array in each row.
        return result.t, result.y.to_list() if hasattr(result.y, "to_list") else result.y
    if isinstance(result, dict) and result and all(isinstance(key, int | float) for key in result):
        return list(result), list(result.values())
    if isinstance(result, dict) and len(result) == 2:
        return tuple(result.values())
    if not isinstance(result, list) or not result:
        return result
    if all(_is_several_things(row, size) and len(row) == 2 for row in result):
        return tuple(zip(*result, strict=True))
    return tuple(result) if len(result) == 2 and size == 1 and _size(result[0]) > 1 else result


def _is_several_things(result: Any, size: int) -> bool:
    """Return whether the result is a tuple, and is not just the components of one state."""
    if not isinstance(result, tuple) or len(result) < 2:
        return False
    return len(result) != size or any(_size(part) != 1 for part in result)


def _rows(name: str, states: Vector, y0: Vector) -> Vector:
    size, table = len(y0), np.atleast_2d(states.squeeze())
    if not states.size:
        raise UserCodeError(f"The function {name} returned no states. Check the range of its loop.")
    if size == 1 and table.shape[0] == 1 and table.ndim == 2:
        return table.T
    if table.ndim != 2 or size not in table.shape:
        raise UserCodeError(
            f"The function {name} must return a state of {size} numbers for each time, but it returned shape {states.shape}."
        )
    starts_in_column = (
        table.shape[0] == size and (table[:, 0] == y0).all() and not np.array_equal(table[0], y0)
    )
    return table.T if table.shape[1] != size or starts_in_column else table


def _shown(result: Any) -> str:
    return "a function" if inspect.isfunction(result) else reprlib.repr(result)


def _size(value: Any) -> int:
    try:
        return int(np.size(value))
    except ValueError:
        return -1
