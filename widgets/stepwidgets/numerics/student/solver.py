"""Make a student's whole solver take exactly the steps that a run needs."""

import functools
import warnings
from dataclasses import dataclass

import numpy as np

from ..equation import Equation, UserCodeError, Vector
from .code import TRIAL_STATE, TRIAL_VELOCITY, StudentCode, is_final
from .equations import Trusted, constant, shifted
from .roles import Role

H = 0.25  # the step size of the trial runs; it is exact in binary, so that no count is spoiled by rounding
SHORT, LONG = 8, 16  # steps of the trial runs
SMALL_START = 2.0  # of a trial run, for a solver that fails on large states
MOST_REPEATED = 2000  # steps of a solver that must be run again from the start for each of its states
OMITS_STATES = (
    "The solver takes its steps, but it does not return a state for each of them. "
    "Check that the line which stores the state is inside the loop."
)


@dataclass(frozen=True)
class Counting:
    """How a solver counts its steps, as its runs on the equations y' = 1 and y' = 2 show."""

    #: How many more steps it takes than it is asked for. It is None if the difference is not a small constant.
    extra_steps: int | None
    #: Whether its n counts the points in time, which is one more than the steps.
    counts_points: bool
    returns_every_state: bool
    returns_start: bool
    calls_a_step: int
    #: Whether it chooses its own steps, and still reaches the end time.
    is_adaptive: bool = False
    #: Whether it takes all its steps, but returns the same few states however long the run is.
    omits_states: bool = False


class Solver:
    """The states of a student's solver, however it counts its steps and whatever it returns."""

    def __init__(self, code: StudentCode) -> None:
        self.code = code
        self.counting = functools.cache(self._counting)
        self.uses_past = functools.cache(self._uses_past)

    def states(self, f: Equation, t0: float, y0: Vector, h: float, steps: int) -> Vector:
        """Return the states after 1, 2, … `steps` steps."""
        counting = self.counting(len(y0))
        if counting.omits_states:
            raise UserCodeError(OMITS_STATES)
        if counting.is_adaptive:
            return self._adaptive_states(f, t0, y0, h, steps)
        if counting.extra_steps is None:
            raise UserCodeError(
                f"The function {self.code.name} does not take the steps of size h that it is asked for."
            )
        if counting.returns_every_state:
            return self._every_state(f, t0, y0, h, steps)
        if steps > MOST_REPEATED:
            raise UserCodeError(
                f"The function {self.code.name} returns only its last state, so it must be run again for each step. "
                f"The limit for that is {MOST_REPEATED:,} steps. Let it return all its states."
            )
        return np.array([self._last_state(f, t0, y0, h, count) for count in range(1, steps + 1)])

    def step(self, f: Equation, t: float, y: Vector, h: float) -> Vector:
        """Return the state after the solver's first step. Its clock starts from 0, so that t + h - t is exactly h."""
        return self.states(shifted(f, t), 0.0, y, h, 1)[0]

    def _adaptive_states(self, f: Equation, t0: float, y0: Vector, h: float, steps: int) -> Vector:
        """Run the solver over each interval of length h, which it may divide as it likes."""
        states = [y0]
        for index in range(steps):
            times, rows = self.code.solve(shifted(f, t0 + index * h), 0.0, states[-1], h, 1, 1)
            if times is not None and not np.isclose(times[-1], h):
                raise UserCodeError(
                    f"The function {self.code.name} chooses its own steps, and does not stop at the end time. "
                    "Shorten its last step."
                )
            states.append(rows[-1])
        return np.array(states[1:])

    def _every_state(self, f: Equation, t0: float, y0: Vector, h: float, steps: int) -> Vector:
        # Rounding can cost a solver its last step, and a multistep solver may need several steps to start.
        # A mechanical solver may compute a velocity from the next position, so its last row is not used.
        for more in (0, 1, SHORT)[self.code.is_mechanical :]:
            try:
                rows = self._run(f, t0, y0, h, steps + more)[self.counting(len(y0)).returns_start :]
            except UserCodeError as error:
                may_be_too_short = steps + more < SHORT and isinstance(
                    error.__cause__, IndexError | ValueError
                )
                if not may_be_too_short:
                    raise
                continue
            # A last row of zeros may be one that the solver has left empty.
            if len(rows) >= steps and (more or rows[steps - 1].any()):
                return rows[:steps]
        raise UserCodeError(f"The function {self.code.name} returned too few states for {steps} steps.")

    def _last_state(self, f: Equation, t0: float, y0: Vector, h: float, steps: int) -> Vector:
        # With this h, every multiple and every sum of steps is exact, so rounding cannot change the solver's count.
        mantissa, exponent = np.frexp(h)
        exact_h = float(np.ldexp(np.round(mantissa * 2.0**40), exponent - 40))
        is_exact = t0 * 2**20 % 1 == 0 and exact_h == h
        return self._run(f if is_exact else shifted(f, t0), t0 if is_exact else 0.0, y0, exact_h, steps)[-1]

    def _run(self, f: Equation, t0: float, y0: Vector, h: float, steps: int) -> Vector:
        counting = self.counting(len(y0))
        extra = counting.extra_steps or 0
        asked = steps - (min(extra, 0) if counting.returns_every_state else extra)
        if asked == 0 and Role.STEP not in self.code.roles:
            raise UserCodeError(
                f"The count of steps in {self.code.name} is off by one: it takes one step more than it is asked for."
            )
        return self.code.solve(f, t0, y0, h, asked, asked + counting.counts_points)[1]

    def _uses_past(self, size: int, is_timed: bool = True) -> bool:
        """Return whether a step of the solver depends on more than the present time and state.

        A wrong clock has this effect too, unless `is_timed` is false, which takes the time out of the test equation.
        """
        f = Trusted(lambda t, y: np.cos(t) * (is_timed and self.code.passes_time) - np.sin(y[::-1]))
        self.counting(size)
        try:
            with warnings.catch_warnings(action="ignore"):
                whole = self.states(f, 0.0, np.ones(size), H, SHORT)
                last = self.step(f, (SHORT - 1) * H, whole[-2], H)
            return not np.allclose(last, whole[-1], rtol=1e-6, atol=0)
        except (UserCodeError, ArithmeticError):
            return True

    def _counting(self, size: int) -> Counting:
        (short, short_calls), (long, long_calls) = self._effect(size, SHORT), self._effect(size, LONG)
        calls_a_step = max(1, round((long_calls - short_calls) / (LONG - SHORT)))
        has_interval = Role.COUNT in self.code.roles and Role.STEP not in self.code.roles
        if long_calls < 1.75 * short_calls and np.isclose(long[-1], LONG * H) and self._skips_times(size):
            return Counting(None, False, False, bool(short[0] == 0), calls_a_step, is_adaptive=True)
        if len(long) == len(short) == 1 and long[0]:
            taken = short[0] / (long[0] - short[0]) * (LONG - SHORT) if long[0] != short[0] else SHORT
            extra = round(taken - SHORT) if abs(abs(taken - SHORT) - 1) < 1e-6 else 0
            counts_points = has_interval and not extra and short_calls == (SHORT - 1) * calls_a_step
            return Counting(extra, counts_points, False, False, calls_a_step)
        if len(long) == len(short) == 1:  # the result does not depend on f
            return Counting(0, False, False, False, calls_a_step)
        returns_start = bool(short[0] == 0) or len(short) == SHORT + 1
        is_last_row_empty = len(short) > 1 and short[-1] == 0 and short[-2] != 0
        taken = len(short) - returns_start - bool(is_last_row_empty)
        if len(long) == len(short) < SHORT and long_calls - short_calls >= LONG - SHORT:
            return Counting(None, False, True, returns_start, calls_a_step, omits_states=True)
        if len(long) - len(short) != LONG - SHORT or abs(taken - SHORT) > 2:
            # A solver that chooses its own steps stops at the end time, or lengthens its steps on so simple an equation.
            gaps = np.diff(long)
            is_adaptive = np.isclose(long[-1], LONG * H) or (gaps[1:] > 1.1 * gaps[:-1]).any()
            return Counting(None, False, not is_adaptive, returns_start, calls_a_step, bool(is_adaptive))
        if self._divides_steps(size):
            return Counting(None, False, False, returns_start, calls_a_step, is_adaptive=True)
        # If n counts points, then the step size (b - a)/(n - 1) differs between the two runs.
        counts_points = (
            has_interval and len(short) == SHORT and returns_start and not np.isclose(short[2], long[2])
        )
        return Counting(taken - SHORT + counts_points, bool(counts_points), True, returns_start, calls_a_step)

    def _skips_times(self, size: int) -> bool:
        """Return whether the solver takes steps that are much longer than H on the equation y' = 1."""
        times: list[float] = []

        def slope(t: float, y: Vector) -> Vector:
            times.append(t)
            return np.ones(size)

        with warnings.catch_warnings(action="ignore"):
            self.code.solve(Trusted(slope), 0.0, np.full(size, SMALL_START), H, 8 * LONG, 8 * LONG)
        return bool(np.diff(np.sort(times)).max(initial=0) > 8 * H)

    def _divides_steps(self, size: int) -> bool:
        """Return whether the solver divides one step on an equation that needs that, and still ends at the right time."""
        try:
            times, _ = self.code.solve(Trusted(lambda t, y: -8 * y[::-1]), 0.0, np.ones(size), H, 1, 1)
        except (UserCodeError, ArithmeticError):
            return False
        return (
            times is not None
            and len(times) > 2
            and bool(np.isclose(times[-1], H) and (np.diff(times) > 0).all())
        )

    def _effect(self, size: int, steps: int, start: float = TRIAL_STATE) -> tuple[Vector, int]:
        """Return how much each state changes when the slope goes from 1 to 2, and how often f is called."""
        runs, unit = [], abs(TRIAL_VELOCITY) if self.code.is_mechanical else 1.0
        for slope in (1.0, 2.0):
            f, y0 = constant(np.full(size, slope)), np.full(size, start)
            if self.code.is_mechanical:  # the slope of a position is its velocity
                f, y0[size // 2 :] = constant(np.zeros(size)), slope * unit
            try:
                with warnings.catch_warnings(action="ignore"):
                    runs.append(self.code.solve(f, 0.0, y0, H, steps, steps)[1][:, 0] / unit)
            except UserCodeError as error:
                if start == SMALL_START or is_final(error) or self.code.is_mechanical:
                    raise
                return self._effect(size, steps, SMALL_START)
        low, high = runs
        return (high - low if len(high) == len(low) else high), f.evaluations
