"""Turn a student's code of any shape into a `Method`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..equation import Equation, UserCodeError, Vector
from ..method import Method, Step
from ..methods import acceleration, positions_and_velocities, rk4
from .code import StudentCode, TimeIsNeeded, function_of
from .equations import Trusted, overflowing
from .roles import Role, Shape
from .solver import Solver

FIRST_BATCH = 32  # steps that a solver is asked for, if the length of the run is not known


class Adapter:
    """The step function for a student's code."""

    def __init__(self, code: StudentCode) -> None:
        self.code = code
        #: What `diagnosis/warning.py` has found, once it has looked.
        self.warning: str | None = None
        self.solver = Solver(code) if code.shape is Shape.SOLVER else None
        self.takes_earlier_values = code.shape is Shape.STEP and bool(
            {Role.PREVIOUS, Role.PREVIOUS_SLOPE} & {*code.roles}
        )

    def step(self, f: Equation, t: float, y: Vector, h: float) -> Vector:
        if self.code.shape is Shape.MECHANICAL:
            return self._mechanical_step(f, t, y, h)
        if self.takes_earlier_values:  # the first step has no earlier values
            return rk4(f, t, y, h)
        step = self.solver.step if self.solver else self.code.step
        return _with_time(lambda f, y: step(f, t, y, h), f, t, y)

    def start(self, steps: int) -> Step:
        """Return the step function for a new run, of that many steps if the number is known."""
        if self.takes_earlier_values:
            return self._remembering_step()
        return self._solver_step(self.solver, steps) if self.solver else self.step

    def _mechanical_step(self, f: Equation, t: float, y: Vector, h: float) -> Vector:
        q, v = positions_and_velocities(y)

        a_now = acceleration(f, t, q, v)

        def a(time: float, position: Vector, velocity: Vector) -> Vector:
            # The present acceleration is computed once. But a test equation must see every call that the code makes.
            is_present = time == t and np.array_equal(position, q) and np.array_equal(velocity, v)
            return (
                a_now
                if is_present and not isinstance(f, Trusted)
                else acceleration(f, time, position, velocity)
            )

        if Role.PREVIOUS not in self.code.roles:
            return np.concatenate(self.code.move(a, t, q, v, h, now=a_now))
        # A run holds velocities, so the previous position is rebuilt as the built-in Verlet method does it.
        q_next = self.code.move(a, t, q, v, h, q - h * v + h * h / 2 * a_now, a_now)[0]
        return np.concatenate([q_next, (q_next - q) / h + h / 2 * a(t + h, q_next, v + h * a_now)])

    def _remembering_step(self) -> Step:
        earlier: dict[Role, Vector] = {}

        def step(f: Equation, t: float, y: Vector, h: float) -> Vector:
            y_next = self.code.step(Trusted(f, f.jacobian), t, y, h, earlier) if earlier else rk4(f, t, y, h)
            earlier[Role.PREVIOUS] = y
            if Role.PREVIOUS_SLOPE in self.code.roles:
                earlier[Role.PREVIOUS_SLOPE] = f(t, y)
            return y_next

        return step

    def _solver_step(self, solver: Solver, steps: int) -> Step:
        """Return a step function that runs the solver once, and then hands out its states one by one."""
        start: tuple[float, Vector, float] | None = None
        states, taken = np.empty((0, 0)), 0

        def step(f: Equation, t: float, y: Vector, h: float) -> Vector:
            nonlocal start, states, taken
            is_on_time = not start or (h == start[2] and abs(t - start[0] - taken * h) < h / 2)
            is_continued = is_on_time and (not start or np.array_equal(y, states[taken - 1]))
            needs_whole_run = solver.counting(len(y)).returns_every_state or solver.uses_past(len(y))
            if not (is_continued and needs_whole_run):
                return self.step(f, t, y, h)
            start = start or (t, y, h)
            if taken == len(states):
                t0, count = start[0], max(steps, 4 * taken) or FIRST_BATCH
                states = _with_time(
                    lambda f, y: solver.states(overflowing(f), t0, y, h, count), f, t0, start[1]
                )
            taken += 1
            return states[taken - 1]

        return step


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class OwnMethod(Method):
    """A method that a student wrote."""

    adapter: Adapter

    def start(self, steps: int = 0) -> Step:
        return super().start() if self.layout else self.adapter.start(steps)

    def uses_past(self, size: int) -> bool:
        solver = self.adapter.solver
        return solver.uses_past(size) if solver else self.adapter.takes_earlier_values


def adapted(given: Any, label: str) -> OwnMethod:
    """Return the method for a step, a whole solver, a mechanical step, or an object with a method `step`."""
    adapter = Adapter(StudentCode(given, repr(label)))
    return OwnMethod(
        adapter.step,
        label,
        mechanical=adapter.code.is_mechanical,
        own=True,
        functions=(function_of(given),),
        adapter=adapter,
    )


def _with_time(advance: Callable[[Equation, Vector], Vector], f: Equation, t: float, y: Vector) -> Vector:
    """Advance y. If the code calls f(y) but the equation depends on the time, the time becomes a component of y."""
    try:
        return advance(f, y)
    except TimeIsNeeded:
        timed = Trusted(lambda _, state: np.append(f(state[-1], state[:-1]), 1.0))
    try:
        return advance(timed, np.append(y, t))[..., :-1]
    except (UserCodeError, IndexError):
        raise UserCodeError(
            "This equation depends on the time, but your code calls f without it. Take t as a parameter, and call f(t, y)."
        ) from None
