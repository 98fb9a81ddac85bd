"""Recognise correct code whose results are not exactly those of a known method.

A difference from a method does not prove a mistake. It may come from rounding, from an implicit equation that is solved
only roughly, or from a choice that the method leaves open. Each test here removes one such cause, and compares again.
"""

import contextlib
import functools
import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from ..equation import Vector
from ..method import Method
from ..methods import METHODS
from ..multistep import Multistep
from ..student.equations import Trusted, constant
from .known import Known, known_methods
from .matching import H
from .problem import FAILURES, START, Problem, order_from
from .recurrence import MOST_STEPS, Recurrence, index_of, recurrence_for

STEPS = MOST_STEPS + 3
#: An absolute tolerance does not matter for states of the size MAGNIFIED. If f also depends only weakly on the state,
#: every iteration converges in a few passes, but a wrong formula still gives a result that differs by more than SOLVED.
MAGNIFIED, WEAK, SOLVED = 1024.0, 1 / 32, 1e-5
#: On the ordinary equation, a step this close to an implicit method of order 1 or 2 is that method.
NEARLY_SOLVED = 5e-4
#: For states of this size, a solver with an absolute tolerance accepts every step that it tries.
SHRUNK = 2.0**-30
EXACT, MOST_NOISE = 1e-9, 1e-4


def noise_of(method: Method, problem: Problem) -> float:
    """Return the error with which the code stores a state, as in single precision. It is 0 if there is none."""
    with contextlib.suppress(*FAILURES):
        starts = (problem.y0 * np.pi / n for n in (1, 3, 7))
        f = constant(np.zeros(problem.size))
        noise = max(abs(method.step(f, START, y, H)[-1] - y[-1]) for y in starts)
        return float(noise) if 1e-12 < noise < MOST_NOISE else 0.0
    return 0.0


class Runs:
    """Compares the code's steps with those of known methods. The first `skipped` steps of each run do not count."""

    def __init__(self, method: Method, problem: Problem, skipped: int) -> None:
        self.method, self.problem, self.skipped = method, problem, skipped
        self.noise = noise_of(method, problem)
        self.rounding = max(4 * self.noise, 1e-6) if self.noise else EXACT
        self._states = functools.cache(self._run)

    def equal_method(self, meant: Sequence[Known]) -> Known | None:
        """Return the intended or else the nearest method whose steps are those of the code, apart from rounding."""
        return self._nearest(meant, self.problem, self.rounding) or self._nearest(
            known_methods(), self.problem, self.rounding
        )

    def method_without_tolerance(self, knowns: Sequence[Known]) -> Known | None:
        """Return the explicit method that the code equals while it has no reason to divide its steps."""
        explicit = [known for known in knowns if not known.is_implicit]
        return self._first(explicit, replace(self.problem, scale=SHRUNK), EXACT)

    def solved_method(self, knowns: Sequence[Known]) -> Known | None:
        """Return the implicit method whose equation the code solves where that is easy, whatever its tolerance is."""
        return self._first(_implicit(knowns), replace(self.problem, scale=MAGNIFIED, coupling=WEAK), SOLVED)

    def nearly_solved_method(self, knowns: Sequence[Known]) -> Known | None:
        """Return the implicit method that the code is close to. A search in a fixed interval needs this test."""
        has_fixed_interval = self._states(replace(self.problem, scale=MAGNIFIED, coupling=WEAK)) is None
        tolerance = 4 * NEARLY_SOLVED if has_fixed_interval else NEARLY_SOLVED
        return self._nearest([k for k in _implicit(knowns) if k.order < 3], self.problem, tolerance)

    def has_verlets_positions(self) -> bool:
        """Return whether the positions obey x[n+1] = 2x[n] − x[n−1] + h²a[n], whatever the velocities are."""
        problem = replace(self.problem, is_damped=False)
        if (states := self._states(problem)) is None:
            return False
        half = problem.size // 2
        a = np.array([problem.slope(START + n * H, states[n])[half:] for n in range(1, STEPS)])
        return bool(np.abs(np.diff(states[:, :half], 2, axis=0) - H * H * a).max() < self.rounding)

    def pair(self) -> tuple[Known, Known] | None:
        """Return the predictor and the corrector, if the code evaluates f once after each of them."""
        formulas = [(known, formula) for known in known_methods() if (formula := recurrence_for(known))]
        for (first, predictor), (second, corrector) in itertools.product(formulas, repeat=2):
            if predictor.steps > 1 and second.is_implicit and not first.is_implicit:
                misses = self._formula_misses(self.problem, corrector, predictor)
                if _largest(misses, self.rounding) < math.inf:
                    return first, second
        return None

    def is_linearized_euler(self) -> bool:
        """Return whether the code is implicit Euler on a linear equation only, and converges on other equations.

        Books take f and the Jacobian at various points of the step, so only their times are checked.
        """
        problem, times = self.problem, []
        if problem.is_mechanical:
            return False
        J = problem.jacobian(START, problem.y0) - np.tri(problem.size)

        def slope(t: float, y: Vector) -> Vector:
            times.append(t)
            return J @ y + 1

        def jacobian(t: float, _: Vector) -> Vector:
            times.append(t)
            return J

        with contextlib.suppress(*FAILURES):
            wanted = np.linalg.solve(np.eye(problem.size) - H * J, problem.y0 + H)
            got = self.method.step(Trusted(slope, jacobian), START, problem.y0, H)
            is_in_step = all(START - 1e-3 <= t <= START + H + 1e-3 for t in times)
            if not (is_in_step and np.abs(got - wanted).max() < SOLVED):
                return False
            exact = next(known for known in known_methods() if known.method is METHODS["implicit_euler"])
            untimed = replace(problem, is_timed=False)
            return not self._first([exact], untimed, 1e-7) and order_from(problem.errors(self.method)) > 0
        return False

    def _run(self, problem: Problem) -> Vector | None:
        with contextlib.suppress(*FAILURES):
            return problem.run(self.method, H, STEPS)
        return None

    def _first(self, knowns: Sequence[Known], problem: Problem, tolerance: float) -> Known | None:
        return next((known for known in knowns if self._miss(known, problem, tolerance) < math.inf), None)

    def _nearest(self, knowns: Sequence[Known], problem: Problem, tolerance: float) -> Known | None:
        misses = {
            known: miss for known in knowns if (miss := self._miss(known, problem, tolerance)) < math.inf
        }
        return min(misses, key=lambda known: max(misses[known], EXACT), default=None)

    def _miss(self, known: Known, problem: Problem, tolerance: float) -> float:
        """Return the largest difference between a step of the code and one of the method, or infinity if it is too large."""
        if known.method.mechanical and not problem.is_mechanical:
            return math.inf
        if isinstance(known.method, Multistep) and (formula := recurrence_for(known)):
            return _largest(self._formula_misses(problem, formula), tolerance)
        problem = problem.suited_to(known.method)
        f = problem.equation()
        misses = self._misses(problem, 0, lambda states, n: known.method.step(f, START + n * H, states[n], H))
        return _largest(misses, tolerance)

    def _formula_misses(
        self, problem: Problem, formula: Recurrence, predictor: Recurrence | None = None
    ) -> Iterator[float]:
        def value(used: Recurrence, states: Vector, n: int) -> Vector:
            total = np.zeros(problem.size)
            for (symbol, _), coefficient in used.terms.items():
                index = n + index_of(symbol)
                y = value(predictor, states, n) if predictor and index > n else states[index]
                total += coefficient * (y if symbol[0] == "y" else H * problem.slope(START + index * H, y))
            return total

        earlier = max(formula.steps, predictor.steps if predictor else 1) - 1
        return self._misses(problem, earlier, functools.partial(value, formula))

    def _misses(
        self, problem: Problem, earlier: int, step: Callable[[Vector, int], Vector]
    ) -> Iterator[float]:
        """Yield how far each of the code's states is from the one that `step` computes from the states before it."""
        if (states := self._states(problem)) is None:
            yield np.inf
            return
        for n in range(max(earlier, self.skipped), STEPS):
            yield np.abs(states[n + 1] - step(states, n)).max() / problem.scale


def _implicit(knowns: Sequence[Known]) -> list[Known]:
    return [known for known in knowns if known.is_implicit and known.key != "linearized_implicit_euler"]


def _largest(misses: Iterator[float], tolerance: float) -> float:
    """Return the largest miss. The result is infinity as soon as one miss is not below the tolerance."""
    largest = 0.0
    try:
        for miss in misses:
            if not miss < tolerance:
                return math.inf
            largest = max(largest, miss)
    except FAILURES:
        return math.inf
    return largest
