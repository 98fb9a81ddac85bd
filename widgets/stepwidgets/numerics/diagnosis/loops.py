"""Find the mistakes in a solver's loop: in its start value, its count of steps and its clock."""

from collections.abc import Iterator

import numpy as np

from ...wording import fraction
from ..equation import Vector
from ..student.equations import Trusted, constant
from ..student.roles import Role
from ..student.solver import OMITS_STATES, Solver
from .problem import START, Problem
from .report import Fault

H, STEPS = 0.25, 8
OFF_BY_ONE = "The count of steps is off by one."
WRONG_COUNT = "The count of steps is wrong."
TAKEN = "The solver needs {needed} steps to reach the end time, but it takes {taken}. Check the range of its loop."
POINTS = "The solver treats {name} as the number of points, so it takes one step fewer than {name}."
STORES_FIRST = "The solver stores each state before its step, so the result of its last step is not returned."
ROUNDING = (
    "Rounding can change the count of steps. From t = 0 to t = {end:g} with h = 0.1, the solver takes {taken} steps. "
    "Compute the count with round."
)
WRONG_INTERVAL = (
    "The count of steps or the step size is wrong if the start time is not 0. "
    "Compute them from the end time minus the start time."
)
LATE_START = "So the result is wrong whenever the start time is not 0, however small the step size is."
FROM_ZERO = "The clock starts from 0, but it should start from the start time."
FROM_ZERO_COST = "So the code does not converge if f depends on t and the start time is not 0."
WRONG_STEP_SIZE = (
    "The step size is wrong. The solver takes {name} steps, but it divides the interval by {name} {sign} 1. "
    "Divide the interval by the number of steps."
)
MISSES_END = "So the run misses the end time by one step, and the code has at most order 1."
WRONG_START = "The solver does not start from the start value. Store the start value as its first state."
STILL = "The clock stands still: every step calls f with the same time. Add h to t in each step."
WRONG_RATE = (
    "The clock runs at the wrong rate. With h = {h}, the time that f receives advances by {got} in each step."
)
WRONG_TIMES = "The times that the solver returns do not belong to its states. The state at t = {wanted:g} is given the time {got:g}."


def faults(solver: Solver, problem: Problem) -> Iterator[Fault]:
    counting = solver.counting(problem.size)
    if counting.omits_states:
        yield Fault(
            OMITS_STATES, hides_formula=True, cost="So most of the solution is missing from the result."
        )
        return
    if counting.extra_steps is None:
        taken = TAKEN.format(needed=STEPS, taken=_steps_taken(solver, problem, STEPS * H, H))
        yield Fault(f"{WRONG_COUNT} {taken}", hides_formula=True)
        return
    early, late = (_run(solver, problem, constant(np.ones(problem.size)), t0, STEPS)[1] for t0 in (0.0, 1.0))
    # The leapfrog method does not store the first velocity.
    given = problem.size // (1 + problem.is_mechanical)
    if counting.returns_start and not np.allclose(early[0, :given], problem.y0[:given]):
        yield Fault(WRONG_START, hides_formula=True)
        return
    if len(early) != len(late):
        yield Fault(WRONG_INTERVAL, hides_formula=True, cost=LATE_START)
        return
    if fault := _step_size_fault(solver, problem, early[-1, 0]):
        yield fault
        return
    yield from _count_faults(solver, problem, counting.extra_steps)
    yield from _clock_faults(solver, problem, np.allclose(early, late, equal_nan=True))


def _step_size_fault(solver: Solver, problem: Problem, end: float) -> Fault | None:
    """Return the fault of a solver that divides its interval by one step too few or too many. `end` is its result for y' = 1."""
    counting, name = solver.counting(problem.size), solver.code.signature.name_of(Role.COUNT)
    if not name or Role.STEP in solver.code.roles or counting.extra_steps or counting.counts_points:
        return None
    for sign, change in (("−", -1), ("+", 1)):
        wrong = [problem.y0[0] + n * n * H / (n + change) for n in (STEPS, 2 * STEPS)]
        f = constant(np.ones(problem.size))
        if np.isclose(end, wrong[0]) and np.isclose(
            _run(solver, problem, f, 0.0, 2 * STEPS)[1][-1, 0], wrong[1]
        ):
            return Fault(
                WRONG_STEP_SIZE.format(name=name, sign=sign), order=1, hides_formula=True, cost=MISSES_END
            )
    return None


def _count_faults(solver: Solver, problem: Problem, extra: int) -> Iterator[Fault]:
    roles, name = set(solver.code.roles), solver.code.signature.name_of(Role.COUNT)
    may_count_points = name and "step" not in name.lower() and not roles & {Role.END, Role.SPAN}
    if extra == -1 and may_count_points:
        yield Fault(POINTS.format(name=name), is_mistake=False)
    elif extra == -1 and _stores_before_stepping(solver, problem):
        yield Fault(STORES_FIRST, is_mistake=False)
    elif extra:  # a run that ends one step away has an error of order h
        taken = TAKEN.format(needed=STEPS, taken=STEPS + extra)
        yield Fault(f"{OFF_BY_ONE if abs(extra) == 1 else WRONG_COUNT} {taken}", order=1)
    elif solver.counting(problem.size).returns_every_state and not roles & {Role.COUNT, Role.TIMES}:
        for steps in (7, 10):
            if (count := _steps_taken(solver, problem, steps / 10, 0.1)) != steps:
                yield Fault(ROUNDING.format(end=steps / 10, taken=count), is_mistake=False)
                return


def _stores_before_stepping(solver: Solver, problem: Problem) -> bool:
    """Return whether the solver takes every step, and its last state cannot be mistaken for that at the end time."""
    counting, f = solver.counting(problem.size), constant(np.ones(problem.size))
    times, rows = _run(solver, problem, f, 0.0, STEPS)
    is_clear = times is not None or not {Role.END, Role.SPAN, Role.TIMES} & {*solver.code.roles}
    takes_every_step = f.evaluations >= STEPS * counting.calls_a_step and len(rows) == STEPS
    return is_clear and takes_every_step and not solver.uses_past(problem.size)


def _clock_faults(solver: Solver, problem: Problem, ignores_start_time: bool) -> Iterator[Fault]:
    counting, called = solver.counting(problem.size), [np.nan]

    def slope(t: float, y: Vector) -> Vector:
        called.append(t)
        return np.ones(len(y))

    _run(solver, problem, Trusted(slope), 0.0, STEPS)
    from_zero = called[-1]
    _run(solver, problem, Trusted(slope), START, 2 * STEPS)
    later = called[-1]
    times, _ = _run(solver, problem, Trusted(slope), START, STEPS)
    advance = (later - called[-1]) / STEPS if solver.code.passes_time else H
    if abs(advance) < 1e-9:
        yield Fault(STILL, order=0, spoils_time=True)
    elif counting.extra_steps:
        return
    elif abs(advance - H) > 1e-9 and not ignores_start_time:
        yield Fault(WRONG_INTERVAL, hides_formula=True, cost=LATE_START)
    elif abs(advance - H) > 1e-9:
        yield Fault(WRONG_RATE.format(h=H, got=fraction(advance)), order=0, spoils_time=True)
    elif solver.code.passes_time and called[-1] == from_zero:
        yield Fault(FROM_ZERO, order=0, spoils_time=True, cost=FROM_ZERO_COST)
    elif times is not None and len(times) > 2:
        wanted = START + H * (np.arange(len(times)) + (not counting.returns_start))
        for index in np.flatnonzero(np.abs(times - wanted) > 1e-9)[:1]:
            yield Fault(WRONG_TIMES.format(wanted=wanted[index], got=times[index]))


def _run(solver: Solver, problem: Problem, f: Trusted, t0: float, steps: int) -> tuple[Vector | None, Vector]:
    count = steps + solver.counting(problem.size).counts_points
    return solver.code.solve(f, t0, problem.y0, H, steps, count)


def _steps_taken(solver: Solver, problem: Problem, end: float, h: float) -> int:
    steps = round(end / h)
    _, rows = solver.code.solve(constant(np.ones(problem.size)), 0.0, problem.y0, h, steps, steps, end=end)
    return len(rows) - solver.counting(problem.size).returns_start
