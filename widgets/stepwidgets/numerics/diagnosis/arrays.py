"""Find the mistakes in how a student's code handles its arrays."""

import contextlib
import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from types import FrameType
from typing import Any

import numpy as np

from ..equation import UserCodeError, Vector
from ..student.adapter import OwnMethod, adapted
from ..student.code import Habits, StudentCode
from ..student.equations import Trusted, constant
from ..student.forms import Form, seems_for_numbers
from ..student.roles import Role, Shape
from . import words
from .problem import START, Problem
from .report import Fault

H, STEPS = 0.25, 8
WHOLE_NUMBERS = "The code stores its states in an array of integers, which cuts off their decimals. Create the array with dtype=float."
WHOLE_START = (
    "If the start value holds only whole numbers, as [1, 0] does, the code writes later states into an array of "
    "integers, which cuts off their decimals. Convert the start value with np.array(y0, dtype=float)."
)


ONLY_NUMBERS = "The code works only if the state is a single number. With an array it would have a mistake."
WRONG_TIME = "The clock is wrong. The step returns the time {}, but it should return t + h."
WRONG_TIME_COST = (
    "So a loop that uses this time gives f wrong times, and does not stop after the right number of steps."
)
SAME_POSITIONS = (
    "The code returns the new position twice, where it should also return the old one. "
    "Copy the old position with .copy() before you change it."
)
OTHER_ORDER = (
    "The code returns the position and the velocity in the opposite order to its parameters. "
    "They were swapped back here, but a loop of your own must take them in that order."
)
NUMBER_AND_FUNCTION = (
    "The code uses {name} both as a number and as a function. That works here, but it fails in a program of your own. "
    "Call {name} at the present position to get the present acceleration."
)


@dataclass(frozen=True)
class SharedArray:
    """An array that was changed in a line while it had two names, or while it was also stored in a list."""

    line: int
    first: str
    second: str
    is_in_list: bool

    @property
    def sentences(self) -> str:
        if self.is_in_list:
            return (
                f"Line {self.line} changes the array {self.first} in place, and the list {self.second} holds the same array. "
                f"So the states that were stored earlier change too. Store {self.first}.copy() in the list."
            )
        return (
            f"Line {self.line} changes {self.first} through another name, {self.second}. They are the same array, because an "
            f"assignment does not copy an array. Write {self.second} = {self.first}.copy(), or do not change it in place. "
            "A test with a single number cannot show this mistake."
        )


def shared_array(method: OwnMethod, problem: Problem) -> SharedArray | None:
    """Return the first array that one step changes through another name."""
    found: list[SharedArray] = []
    # For each frame, this holds its shared arrays and their values before the line that is running.
    before: dict[int, list[tuple[SharedArray, Any, Vector]]] = {}

    def observe(frame: FrameType) -> None:
        found.extend(shared for shared, array, old in before.get(id(frame), ()) if not _is_same(array, old))
        variables = frame.f_locals
        arrays = {name: value for name, value in variables.items() if _is_array(value)}
        before[id(frame)] = [
            (SharedArray(frame.f_lineno, name, other, value is not array), array, np.array(array))
            for place, (name, array) in enumerate(arrays.items())
            for other, value in variables.items()
            if (value is array and other in list(arrays)[place + 1 :])
            or (type(value) is list and _holds(value, array))
        ]

    guard = method.adapter.code.guard
    guard.observer = observe
    try:
        if method.adapter.solver:
            method.adapter.code.solve(problem.equation(), START, problem.y0, H, STEPS, STEPS)
        else:
            problem.run(method, H, 2)
    finally:
        guard.observer = None
    in_list = [shared for shared in found if shared.is_in_list and shared.line == found[0].line]
    return in_list[-1] if in_list else next(iter(found), None)


def is_for_numbers(code: StudentCode) -> bool:
    """Return whether the code has run only on single numbers or, if it has not run yet, seems to be meant for them."""
    if code.habits:
        return all(habits.form is Form.SCALAR for habits in code.habits.values())
    return seems_for_numbers(code.function, code.shape is Shape.SOLVER)


def depends_on_sharing(method: OwnMethod, problem: Problem) -> bool | None:
    """Return whether the code gives another result for an array than for a number, or None if it takes only one of them."""
    size = 2 if method.mechanical else 1
    results = []
    for form in (Form.ARRAY, Form.SCALAR):
        fresh = adapted(method.adapter.code.given, method.label)
        fresh.adapter.code.habits[1] = Habits(form)
        try:
            results.append(Problem(size, problem.is_timed, method.mechanical).run(fresh, H, 4))
        except (UserCodeError, ArithmeticError):
            return None
    return not np.allclose(results[0], results[1], rtol=1e-6, atol=1e-6, equal_nan=True)


def repeats_state(method: OwnMethod, problem: Problem) -> bool:
    """Return whether a solver moves, but returns the same state for its last two times.

    This shows a shared array in code that turns even a single number into an array.
    """
    if not method.adapter.solver:
        return False
    rows = method.adapter.code.solve(problem.equation(), START, problem.y0, H, STEPS, STEPS)[1]
    return len(rows) > 2 and bool(((rows[-1] == rows[-2]) & (rows[-1] != problem.y0) & (rows[-1] != 0)).any())


def stores_whole_numbers(method: OwnMethod, problem: Problem) -> bool:
    """Return whether the states are whole numbers, although the start value and the slopes are not."""
    states = []
    for slope in (7.3, 113.7):
        # The Jacobian is not 0, so that a step which has 1 in place of the identity matrix can solve its system.
        f = Trusted(constant(np.full(problem.size, slope)), lambda t, y: 1e-3 * np.eye(len(y)))
        if method.adapter.solver:
            state = method.adapter.code.solve(f, START, problem.y0 + 20, 0.3125, 7, 7)[1].max(axis=0)
        else:
            state = problem.run(method, 0.3125, 2, f)[-1]
        if not (np.isfinite(state).all() and (state % 1 == 0).all()):
            return False
        states.append(state)
    return not np.array_equal(states[0], states[1])


def faults(method: OwnMethod, problem: Problem) -> Iterator[Fault]:
    if _keeps_integer_start(method, problem):
        yield Fault(WHOLE_START, is_mistake=bool(method.adapter.solver))
    for advance in {habits.advance for habits in method.adapter.code.habits.values()} - {1}:
        got = words.written({("t", 0): 1.0} | ({("", 1): advance} if advance else {}))
        yield Fault(WRONG_TIME.format(got), order=0, cost=WRONG_TIME_COST)
    if method.mechanical and not method.adapter.solver:
        yield from (Fault(text, is_mistake=False) for text in _repairs(method.adapter.code, problem))
    if method.mechanical and Role.PREVIOUS in method.adapter.code.roles:
        x, v = np.split(problem.y0, 2)
        new, *others = method.adapter.code.move(lambda t, x, v: np.cos(x), START, x, v, H, x - H * v)
        if others and np.array_equal(new, others[0]) and not np.array_equal(new, x):
            yield Fault(SAME_POSITIONS, order=0)


def _repairs(code: StudentCode, problem: Problem) -> Iterator[str]:
    """Yield a remark on each thing that a mechanical step may do only because it is run here."""
    x, v = np.split(problem.y0, 2)
    if Role.VELOCITY in code.roles:
        takes_velocity_first = code.roles.index(Role.VELOCITY) < code.roles.index(Role.STATE)
        if code.habits[len(x)].returns_velocity_first != takes_velocity_first:
            yield OTHER_ORDER
    if Role.FORCE in code.roles or code.function is not code.given:  # an object may remember its calls
        return
    results, calls = [], code.calls
    for number in (0.0, 1.0):  # the first value is the one that the code gets as a number
        values = itertools.chain([np.full(len(x), number)], itertools.repeat(np.ones(len(x))))
        x_prev = x - H * v if Role.PREVIOUS in code.roles else None
        results.append(code.move(lambda *_, values=values: next(values), START, x, v, H, x_prev))
    if code.calls > calls and not np.array_equal(results[0], results[1], equal_nan=True):
        yield NUMBER_AND_FUNCTION.format(name=code.signature.name_of(Role.ACCELERATION))


def _keeps_integer_start(method: OwnMethod, problem: Problem) -> bool:
    """Return whether the code gives a wrong result, without an error, for a start value of whole numbers."""
    code, y0, f = method.adapter.code, np.arange(1, problem.size + 1), problem.equation()
    with contextlib.suppress(UserCodeError, ArithmeticError):
        if method.adapter.solver:
            whole, real = (code.solve(f, START, start, H, STEPS, STEPS)[1][:-1] for start in (y0, y0 * 1.0))
        else:
            whole, real = (method.step(f, START, start, H) for start in (y0, y0 * 1.0))
        return bool(whole.shape == real.shape and (whole % 1 == 0).all() and not np.allclose(whole, real))
    return False


def _holds(items: list[Any], array: Any) -> bool:
    """Return whether one of the last items is this very array, or is a tuple that contains it."""
    return any(part is array for item in items[-3:] for part in (item if type(item) is tuple else [item]))


def _is_array(value: Any) -> bool:
    if isinstance(value, np.ndarray):
        return value.ndim > 0 and value.size <= 8 and value.dtype.kind in "iuf"
    return type(value) is list and 0 < len(value) <= 4 and all(isinstance(item, float) for item in value)


def _is_same(array: Any, old: Vector) -> bool:
    return not _is_array(array) or len(array) != len(old) or np.array_equal(array, old, equal_nan=True)
