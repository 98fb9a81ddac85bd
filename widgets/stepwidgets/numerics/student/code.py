"""A student's function, called in the way that its parameters and its code expect."""

import contextlib
import copy
import functools
import inspect
import itertools
import re
import reprlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...wording import count
from ..equation import Equation, UserCodeError, Vector
from ..methods import acceleration as acceleration_of
from ..methods import positions_and_velocities
from ..newton import SolveFailed
from . import forms
from .equations import changes_with_time, changes_with_velocity, constant, shifted
from .forms import Form
from .guard import STOPPED, Guard, place_of
from .roles import SETTINGS, WANTED, Role, Shape, read_signature
from .trial import is_guessed, tried_signature

#: A trial call uses values that are far apart, so that each one is recognised where the code passes it on.
TRIAL_TIME, TRIAL_STATE, TRIAL_VELOCITY, TRIAL_STEP = 0.25, 1000.0, -300.0, 2.0**-10
BOTH_ORDERS = "The code calls f both as f(t, y) and as f(y, t). Use the same order in every call."
MOST_PARTS = 2000  # into which a step that chooses its own size may divide h
TOO_SHORT = "The function {} chooses its own step size, and it did not reach t + h in {:,} steps."
NEEDS_MORE = (
    "This acceleration depends on the {}, but your solver calls it without that. Call it as a(t, x, v)."
)
NEEDS_BOTH = "The function {} must return both the positions and the velocities."
NEEDS_ARRAYS = "The state has {} components, so the code must work on arrays, and not only on single numbers."
#: NumPy uses these words where code treats an array as one number.
EXPECTS_NUMBER = "element with a sequence|truth value of an array|converted to Python scalars"
#: Python and NumPy use these words where code treats one number as the row of a particle.
EXPECTS_ROWS = "too many indices|invalid index to scalar|not tuple|unpack non-iterable|float(64)?' object is not (subscr|iter)"


class TimeIsNeeded(BaseException):
    """The code called f without the time, but the equation depends on the time."""


@dataclass
class Habits:
    """What a function was seen to do with states of one size."""

    form: Form
    time_comes_first: bool | None = None  # in its calls of f
    is_recognised: bool = False  # a trial call has shown the order of what it passes on and returns
    returns_velocity_first: bool = False
    passes_velocity_first: bool = False
    #: Where a step's results hold the new time, and where they hold the size that it proposes for the next step.
    place_of_time: int | None = None
    place_of_step: int | None = None
    #: How many steps of size h the time that a step returns is ahead of t.
    advance: float = 1.0
    #: Where a mechanical solver's results hold the times, the positions and the velocities.
    places: tuple[int | None, int, int] | None = None
    omits_velocities: bool = False


class StudentCode:
    """A step, a solver or a mechanical step. It may be a function, or an object with a method `step`."""

    def __init__(self, given: Any, name: str) -> None:
        self.given, self.name = given, name
        self.function: Callable[..., Any] = function_of(given)
        if not callable(self.function):
            raise TypeError(f"A method must be a name or a function, not {reprlib.repr(given)}. {WANTED}")
        self.signature = read_signature(f"The function {name}", self.function)
        if is_guessed(self.signature):
            self.signature = tried_signature(f"The function {name}", self._spare_function(), self.signature)
        self.shape, self.roles = self.signature.shape, self.signature.roles
        self.is_mechanical = Role.ACCELERATION in self.roles
        self._in_order = [role for p, role in itertools.takewhile(_is_positional, self.signature.parameters)]
        self._by_name = [(p.name, role) for p, role in self.signature.parameters[len(self._in_order) :]]
        self.guard = Guard(self.function)
        self.habits: dict[int, Habits] = {}
        #: Whether the code has passed the time, or the velocity, to f or to the acceleration.
        self.passes_time = self.passes_velocity = False
        #: The number of calls of f since the latest form of the state was first tried.
        self.calls = 0

    def step(
        self, f: Equation, t: float, y: Vector, h: float, earlier: Mapping[Role, Vector] | None = None
    ) -> Vector:
        """Return the state after one step. `earlier` has the previous state and slope, for code that takes them."""
        *_, (_, state) = self.own_steps(f, t, y, h, earlier)
        return state

    def own_steps(
        self, f: Equation, t: float, y: Vector, h: float, earlier: Mapping[Role, Vector] | None = None
    ) -> Iterator[tuple[float, Vector]]:
        """Yield the time and the state after each call, up to t + h. A step that chooses its own size needs several calls."""
        end = t + h
        for _ in range(MOST_PARTS):
            t, y, proposed = self._one_call(f, t, y, h, earlier)
            yield t, y
            if not end - t > 1e-9 * h + 4 * np.spacing(abs(end)):
                return
            h = min(proposed, end - t)
        raise UserCodeError(TOO_SHORT.format(self.name, MOST_PARTS))

    def _one_call(
        self, f: Equation, t: float, y: Vector, h: float, earlier: Mapping[Role, Vector] | None
    ) -> tuple[float, Vector, float]:
        """Return the new time, the new state, and the size for the next step."""

        def attempt(habits: Habits) -> tuple[float, Vector, float]:
            if habits.form is Form.SCALAR and not habits.is_recognised:
                self._recognise(habits, len(y))
            values = {
                role: habits.form.of(value) for role, value in {Role.STATE: y, **(earlier or {})}.items()
            }
            result = self._call(values | self._equation(f, habits, t, y, h) | {Role.TIME: t, Role.STEP: h}, t)
            if result is None and not np.array_equal(np.ravel(values[Role.STATE]), y):
                result = values[Role.STATE]  # the code changed y in place
            if isinstance(result, tuple) and not habits.is_recognised:
                self._recognise(habits, len(y))
            if habits.place_of_time is None or not isinstance(result, tuple):
                return t + h, forms.new_state(self.name, result, len(y), t + h), h
            time, size = (
                result[place] if place is not None else h
                for place in (habits.place_of_time, habits.place_of_step)
            )
            state = forms.new_state(self.name, result, len(y), time)
            is_short = habits.advance == 1 and t <= time < t + 0.999 * h
            return (time if is_short else t + h), state, (size if size > 0 else h)

        return self._in_any_form(attempt, len(y))

    def solve(
        self, f: Equation, t0: float, y0: Vector, h: float, steps: int, n: int, end: float | None = None
    ) -> tuple[Vector | None, Vector]:
        """Return the solver's times and states, over `steps` steps. A solver that takes a count is given `n`."""
        start = t0 if {Role.TIME, Role.SPAN, Role.TIMES} & {*self.roles} else 0.0
        end = start + steps * h if end is None else end

        interval = {
            Role.TIME: start,
            Role.END: end,
            Role.SPAN: (start, end),
            Role.STEP: h,
            Role.COUNT: n,
        }

        def attempt(habits: Habits) -> tuple[Vector | None, Vector]:
            if self.is_mechanical:
                given = self._mechanics(habits, shifted(f, t0 - start), start, y0)
            else:
                given = self._equation(f, habits, start, y0, steps * h, offset=t0 - start)
                given[Role.STATE] = habits.form.of(y0)
            result = self._call(given | interval | {Role.TIMES: start + h * np.arange(steps + 1)}, t0, steps)
            # The first run is the one that counts the steps.
            if self.is_mechanical and not habits.is_recognised:
                habits.places, habits.is_recognised = forms.places_in_motion(self.name, result), True
                habits.omits_velocities = not habits.places and forms.has_only_positions(result, y0)
            if habits.places:
                times, rows = forms.motion(self.name, result, habits.places, y0)
            elif habits.omits_velocities:
                times, positions = self._states(result, start, y0[: len(y0) // 2], h, end)
                rows = forms.with_velocities(positions, y0, h)
            else:
                times, rows = self._states(result, start, y0, h, end)
            return None if times is None else times + (t0 - start), rows

        solution = self._in_any_form(attempt, len(y0) // (1 + self.is_mechanical))
        if self.is_mechanical and not self.passes_time and changes_with_time(f, t0, y0, steps * h):
            raise UserCodeError(NEEDS_MORE.format("time"))
        if self.is_mechanical and not self.passes_velocity and changes_with_velocity(f, t0, y0):
            raise UserCodeError(NEEDS_MORE.format("velocity"))
        return solution

    def _states(
        self, result: Any, t0: float, y0: Vector, h: float, end: float
    ) -> tuple[Vector | None, Vector]:
        try:
            return forms.solution(self.name, result, t0, y0, h, end)
        except UserCodeError as error:
            if self.is_mechanical and not isinstance(error, forms.NotWritten):
                raise UserCodeError(NEEDS_BOTH.format(self.name)) from None
            raise

    def _mechanics(self, habits: Habits, f: Equation, t: float, y: Vector) -> dict[Role, Any]:
        """Return the arguments that describe the system to a mechanical solver."""
        q, v = positions_and_velocities(y)
        a = self._acceleration(habits, functools.partial(acceleration_of, f), t, v)
        a.__qualname__ = "a"
        return {
            Role.STATE: habits.form.of(q),
            Role.VELOCITY: habits.form.of(v),
            Role.ACCELERATION: a,
            Role.MASS: 1.0,
        }

    def move(
        self,
        acceleration: Callable[..., Vector],
        t: float,
        q: Vector,
        v: Vector,
        h: float,
        q_prev: Vector | None = None,
        now: Vector | None = None,
    ) -> list[Vector]:
        """Return the new position of a mechanical step, followed by the second result if the code has one.

        `now` is the present acceleration, if the caller has computed it.
        """
        present = acceleration(t, q, v) if now is None else now

        def attempt(habits: Habits) -> list[Vector]:
            if not habits.is_recognised:
                self._recognise(habits, len(q))
            results = self._moved(habits, acceleration, present, t, q, v, h, q_prev)
            return results[::-1] if habits.returns_velocity_first else results

        return self._in_any_form(attempt, len(q))

    def _moved(
        self,
        habits: Habits,
        acceleration: Callable[..., Vector],
        now: Vector,
        t: float,
        q: Vector,
        v: Vector,
        h: float,
        q_prev: Vector | None,
    ) -> list[Vector]:
        form, a = habits.form, self._acceleration(habits, acceleration, t, v)
        states = (
            {Role.STATE: q, Role.VELOCITY: v} if q_prev is None else {Role.STATE: q, Role.PREVIOUS: q_prev}
        )
        values = {role: form.of(state) for role, state in states.items()}
        given = {role: forms.callable_value(form, now, a) for role in (Role.ACCELERATION, Role.FORCE)}
        result = self._call(values | given | {Role.TIME: t, Role.STEP: h, Role.MASS: 1.0}, t)
        if result is None and not np.array_equal(np.ravel(values[Role.STATE]), q):
            result = tuple(values.values())  # the code changed its arguments in place
        if not isinstance(result, tuple) and forms.real_array(self.name, result).size == 2 * len(q):
            result = tuple(np.reshape(result, (2, -1)))
        parts = list(result) if isinstance(result, tuple) and result else [result]
        if len(parts) > 2 and np.ndim(parts[0]) == 0 and parts[0] == t + h and Role.TIME in self.roles:
            parts = parts[1:]
        if len(parts) < 2 and q_prev is None:
            raise UserCodeError(
                f"The function {self.name} must return both the new position and the new velocity."
            )
        if q_prev is not None and len(parts) > 1 and np.size(parts[1]) != len(q):
            parts = parts[:1]
        shape = (len(q) // 2, 2) if form is Form.ROWS else q.shape
        return [forms.shaped(self.name, part, shape).ravel() for part in parts[:2]]

    def _acceleration(
        self, habits: Habits, acceleration: Callable[..., Vector], t: float, v: Vector
    ) -> Callable[..., Any]:
        """Return the acceleration that the code is given. It uses t and v if the code passes no time or no velocity."""

        def a(*given: Any) -> Any:
            self.calls += 1
            time, states = self._sorted_arguments(habits, given, t)
            states = [state.ravel() for state in states]
            if not habits.is_recognised:
                habits.passes_velocity_first = len(states) > 1 and states[0][0] < 0 < states[1][0]
            self.passes_velocity |= len(states) > 1
            position, velocity = [*(states[::-1] if habits.passes_velocity_first else states), v][:2]
            _require_size(position, len(v))
            _require_size(velocity, len(v))
            return habits.form.of(acceleration(time, position, velocity))

        return a

    def _spare_function(self) -> Callable[..., Any]:
        """Return the function for a trial call. An object may remember its calls, so it is copied."""
        return self.function if self.function is self.given else function_of(copy.deepcopy(self.given))

    def _recognise(self, habits: Habits, size: int) -> None:
        """Make a trial call, which shows in which order the code passes on its values and returns them."""
        trial = copy.copy(self)
        trial.function = self._spare_function()
        y, zero = np.full(size, TRIAL_STATE), np.zeros(size)
        if self.shape is Shape.MECHANICAL:
            v = np.full(size, TRIAL_VELOCITY)
            q_prev = y - TRIAL_STEP * v if Role.PREVIOUS in self.roles else None
            first, *second = trial._moved(habits, lambda *_: zero, zero, TRIAL_TIME, y, v, TRIAL_STEP, q_prev)
            if q_prev is None:
                habits.returns_velocity_first = abs(first[0] - v[0]) < 1 and abs(second[0][0] - y[0]) < 1
            else:
                habits.returns_velocity_first = bool(second) and first[0] == y[0] != second[0][0]
        else:
            values: dict[Role, Any] = {
                Role.STATE: habits.form.of(y),
                Role.PREVIOUS: habits.form.of(y),
                Role.PREVIOUS_SLOPE: habits.form.of(zero),
                Role.TIME: TRIAL_TIME,
                Role.STEP: TRIAL_STEP,
            }
            values |= trial._equation(constant(zero), habits, TRIAL_TIME, y, TRIAL_STEP)
            # The first call of f shows the order. The code may then fail, as a search in a fixed interval does.
            with contextlib.suppress(UserCodeError, ArithmeticError), np.errstate(all="ignore"):
                result = trial._call(values, TRIAL_TIME)
                for place, part in enumerate(result if isinstance(result, tuple) else ()):
                    is_time = isinstance(part, float) and abs(part - TRIAL_TIME) <= 4 * TRIAL_STEP
                    if is_time and (habits.place_of_time is None or habits.advance != 1):
                        habits.place_of_time, habits.advance = place, (part - TRIAL_TIME) / TRIAL_STEP
                    elif isinstance(part, float) and TRIAL_STEP < part <= 20 * TRIAL_STEP:
                        habits.place_of_step = place
                # The code may round its time, so a wrong time must show with round numbers too.
                if habits.place_of_time is not None and habits.advance != 1:
                    result = trial._call(values | {Role.TIME: 1.0, Role.STEP: 1.0}, 1.0)
                    habits.advance = round(result[habits.place_of_time] - 1, 6)
                    habits.place_of_time = None if habits.advance == 1 else habits.place_of_time
        habits.is_recognised = True

    def _equation(
        self, equation: Equation, habits: Habits, t: float, y: Vector, span: float, offset: float = 0.0
    ) -> dict[Role, Any]:
        """Return the f and the Jacobian that the code is given. They take their arguments in either order."""
        is_checked = False

        def point(given: tuple[Any, ...]) -> tuple[float, Vector]:
            nonlocal is_checked
            if len(given) == 2 and self.passes_time and habits.time_comes_first is not None:  # the usual call
                time, state = given if habits.time_comes_first else given[::-1]
                if isinstance(time, float) and type(state) is np.ndarray and state.shape == y.shape:
                    return float(time) + offset, state.astype(float)
            takes_time = self.shape is Shape.STEP and Role.TIME in self.roles
            if takes_time and len(given) == 1 and np.ndim(given[0]) < np.ndim(habits.form.of(y)):
                raise TypeError("The function f also needs the state. Call it as f(t, y).")
            time, (state, *_) = self._sorted_arguments(habits, given, t)
            _require_size(state, len(y))
            if not (self.passes_time or is_checked):
                is_checked = True
                if changes_with_time(equation, t + offset, y, span):
                    raise TimeIsNeeded
            return time + offset, state

        def f(*given: Any, **named: Any) -> Any:
            self.calls += 1
            return habits.form.of(np.asarray(equation(*point((*given, *named.values())))))

        def jacobian(*given: Any) -> Any:
            matrix = equation.jacobian(*point(given)).copy()
            return matrix[0, 0] if habits.form is Form.SCALAR else matrix

        f.jacobian = jacobian  # type: ignore[attr-defined]
        f.__qualname__, jacobian.__qualname__ = "f", "jacobian"
        return {Role.F: f, Role.JACOBIAN: jacobian}

    def _sorted_arguments(
        self, habits: Habits, given: tuple[Any, ...], t: float
    ) -> tuple[float, list[Vector]]:
        """Return the time and the states among the arguments that the code passed. Without a time, `t` is used."""
        arguments = [argument for argument in given if argument is not None]
        if not 0 < len(arguments) <= 3:
            raise TypeError(
                f"The function was called with {len(given)} arguments. Call f as f(t, y), and an acceleration as a(x)."
            )
        times = [i for i, argument in enumerate(arguments) if np.ndim(argument) == 0]
        if len(arguments) == 1:
            times = []
        elif len(times) == len(arguments):
            times = self._time_among_numbers(habits, arguments, t)
        elif not self.is_mechanical:
            times = times or [0 if habits.time_comes_first is not False else 1]
            if habits.time_comes_first not in (None, times[0] == 0):
                raise TypeError(BOTH_ORDERS)
            habits.time_comes_first = times[0] == 0
        states = [
            np.array(argument, float, ndmin=1) for i, argument in enumerate(arguments) if i not in times
        ]
        if not times or (Role.TIME not in self.roles and self.shape is not Shape.SOLVER):
            return t, states
        if np.size(arguments[times[0]]) != 1:
            raise TypeError("The time that is passed to f must be one number, but it is an array.")
        self.passes_time = True
        return float(np.ravel(arguments[times[0]])[0]), states

    def _time_among_numbers(self, habits: Habits, numbers: list[Any], t: float) -> list[int]:
        """Return the place of the time, if it has one. In a trial call, the time is the only small number."""
        if habits.time_comes_first is None:
            small = [abs(number) < abs(TRIAL_VELOCITY) / 2 for number in numbers]
            is_absent = self.is_mechanical and (habits.is_recognised or not any(small))
            if is_absent:
                return []
            if all(small):  # the code tries states of its own, such as the ends of an interval
                small = [t - 0.01 <= number <= t + 1 for number in numbers]
            habits.time_comes_first = small[0] or not small[-1]
        return [0 if habits.time_comes_first else len(numbers) - 1]

    def _call(self, values: Mapping[Role, Any], t: float, steps: int = 1) -> Any:
        values = {**SETTINGS, **values}
        ordered = [values[role] for role in self._in_order]
        named = {name: values[role] for name, role in self._by_name}

        def work() -> Any:
            result = self.function(*ordered, **named)
            return list(itertools.islice(result, 4 * steps + 100)) if isinstance(result, Iterator) else result

        try:
            return self.guard.run(work, steps)
        except (OverflowError, SolveFailed, UserCodeError):
            raise
        except (Exception, SystemExit) as error:
            raise failure(self.name, error, t) from error

    def _in_any_form(self, attempt: Callable[[Habits], Any], size: int) -> Any:
        """Try the student's code with the state in each form, such as an array or a list, and return the first result.

        The form that works is remembered for this size of state. If every form fails, raise the error of the attempt
        that got farthest, measured by its number of calls. If the code expects rows, the error with rows is preferred.
        """
        if size in self.habits:
            return attempt(self.habits[size])
        errors: list[tuple[bool, int, bool, int, UserCodeError]] = []
        rows = [Form.ROWS] if self.shape is Shape.MECHANICAL and size % 2 == 0 else []
        for form in [*forms.forms_to_try(self.function, size, self.shape is Shape.SOLVER), *rows]:
            habits, self.calls = Habits(form), 0
            try:
                result = attempt(habits)
            except UserCodeError as error:
                if is_final(error):
                    raise
                # The error with rows counts only if the code has shown that it expects rows.
                is_apt = form is Form.ROWS and expects_rows(errors[0][-1])
                if form is Form.ROWS and not is_apt:
                    break
                errors.append((is_apt, self.calls, error.__cause__ is None, -len(errors), error))
            else:
                self.habits[size] = habits
                return result
        latest = max(errors)[-1]
        if size > 1 and re.search(EXPECTS_NUMBER, str(latest.__cause__)):
            raise UserCodeError(f"{NEEDS_ARRAYS.format(size)} {latest}") from latest.__cause__
        raise latest


def function_of(given: Any) -> Any:
    """Return the function that takes the step. For an object with a method `step`, it is that method."""
    is_static = isinstance(inspect.getattr_static(given, "step", None), staticmethod | classmethod)
    return (
        given.step if is_static or (callable(getattr(given, "step", None)) and not callable(given)) else given
    )


def is_final(error: UserCodeError) -> bool:
    """Return whether the error is one that another form or size of the state cannot cure."""
    return isinstance(error.__cause__, TimeoutError) or str(error.__cause__) == BOTH_ORDERS


def expects_rows(error: UserCodeError) -> bool:
    return bool(re.search(EXPECTS_ROWS, str(error.__cause__)))


def failure(name: str, error: BaseException, t: float) -> UserCodeError:
    """Return the error that reports an exception in a user's function, with the user's own line."""
    if STOPPED in str(error):
        return UserCodeError(f"The function {name} {STOPPED} {place_of(error)}".strip())
    cause = str(error).rstrip(".") or "no reason is given"
    is_power = isinstance(error, TypeError) and re.search(r"for \^|bitwise_xor", cause)
    if is_power:
        cause = "the operator ^ does not compute a power in Python. Write ** for a power, as in dt**2"
    return UserCodeError(
        f"The function {name} raised {type(error).__name__} at t = {t:g}: {cause}. {place_of(error)}".strip()
    )


def _require_size(state: Vector, size: int) -> None:
    if state.size != size:
        raise ValueError(
            f"The state has {count(size, 'component')}, but the code passes on {count(state.size, 'number')}."
        )


def _is_positional(pair: tuple[inspect.Parameter, Role]) -> bool:
    return pair[0].kind is not pair[0].KEYWORD_ONLY and pair[0].default is pair[0].empty
