"""Find the multistep or implicit formula that a run satisfies, by fitting its coefficients to the run's states."""

import functools
import itertools
from dataclasses import dataclass, field

import numpy as np

from ..equation import Vector
from ..method import Method
from ..multistep import Multistep
from ..student.equations import Trusted
from .formula import Sum, tidy
from .known import Known
from .problem import START, Problem, run

MOST_STEPS = 5  # of a formula
#: The states from STARTED to LENGTH are fitted, as the earlier ones may be starting values.
STARTED, LENGTH = 6, 12
STARTS = (0.1, 0.8, 1.5)
#: An explicit formula must fit to rounding. An implicit one may be solved less exactly.
EXACT_FIT, SOLVED_FIT = 1e-10, 3e-6
TIME_SHIFTS = (0.0, 1.0, -1.0, 0.5, -0.5, 2.0)  # in steps
#: These one-step methods are also multistep formulas.
ONE_STEP = {"explicit_euler": [1.0, 0.0], "implicit_euler": [0.0, 1.0], "trapezoid": [0.5, 0.5]}


@dataclass(frozen=True)
class Recurrence:
    """y[n+1] as a sum of states and slopes. `shifts` has the slopes that are taken at a wrong time, in steps too late."""

    terms: Sum
    shifts: dict[str, float] = field(default_factory=dict)

    @property
    def steps(self) -> int:
        return max([1, *(1 - index_of(symbol) for symbol, _ in self.terms)])

    @property
    def is_implicit(self) -> bool:
        return any(symbol == symbol_for("f", 1) for symbol, _ in self.terms)

    def coefficients(self) -> tuple[Vector, Vector] | None:
        """Return alpha and beta, if each state has no factor h and each slope has one."""
        if any(power != symbol.startswith("f") for symbol, power in self.terms):
            return None
        indices = range(1 - self.steps, 2)
        alpha = [1.0 if i == 1 else -self.terms.get((symbol_for("y", i), 0), 0.0) for i in indices]
        return np.array(alpha), np.array([self.terms.get((symbol_for("f", i), 1), 0.0) for i in indices])


def symbol_for(letter: str, index: int) -> str:
    return f"{letter}[n{index:+}]".replace("+0", "").replace("-", "−")


def index_of(symbol: str) -> int:
    return int(symbol[3:-1].replace("−", "-") or 0)


def recurrence_of(method: Multistep) -> Recurrence:
    indices = range(1 - method.steps, 2)
    states = {(symbol_for("y", i), 0): -a for i, a in zip(indices[:-1], method.alpha, strict=False)}
    slopes = {(symbol_for("f", i), 1): b for i, b in zip(indices, method.beta, strict=True)}
    return Recurrence(tidy(dict(reversed((slopes | states).items()))))


@functools.lru_cache(maxsize=128)
def recurrence_for(known: Known) -> Recurrence | None:
    """Return the method as a multistep formula, or None if it is not one."""
    if known.key in ONE_STEP:
        return recurrence_of(Multistep([-1, 1], ONE_STEP[known.key]))
    return recurrence_of(known.method) if isinstance(known.method, Multistep) else None


def fitted_recurrence(method: Method, problem: Problem) -> Recurrence | None:
    """Return the shortest formula that the method's runs satisfy, or None if there is none."""
    long, short = (_fit(method, problem.size, h) for h in (0.25, 0.125))
    if long is None or short is None or long.keys() != short.keys():
        return None
    powers = {symbol: np.log2(abs(long[symbol] / short[symbol])) for symbol in long}
    if any(abs(power - round(power)) > 0.01 for power in powers.values()):
        return None
    terms = {(symbol, round(power)): long[symbol] * 4.0 ** round(power) for symbol, power in powers.items()}
    recurrence = Recurrence(_snapped(terms))
    shifts = _time_shifts(recurrence, method, problem) if problem.is_timed else {}
    return None if shifts is None else Recurrence(recurrence.terms, shifts)


def _snapped(terms: Sum) -> Sum:
    """Make the coefficients simple fractions, where the error of an implicit solve explains the difference."""
    for denominator in (*range(1, 25), 137, 720):
        if all(abs(value * denominator - round(value * denominator)) < 3e-4 for value in terms.values()):
            return {key: round(value * denominator) / denominator for key, value in terms.items()}
    return tidy(terms, 1e-7)


def _fit(method: Method, size: int, h: float) -> dict[str, float] | None:
    def slope(t: float, y: Vector) -> Vector:
        return 1 + 0.4 * np.sin(3 * y)

    runs = np.hstack(
        [run(method, Trusted(slope), start + 0.35 * np.arange(size), h, LENGTH) for start in STARTS]
    )
    if not np.isfinite(runs).all():
        return None
    values = {"y": runs, "f": slope(0.0, runs)}
    target = runs[STARTED + 1 :].ravel()
    weights = 1 / (1 + np.abs(target))  # a formula that is not zero-stable has huge states
    for steps, is_implicit in itertools.product(range(1, MOST_STEPS + 1), (False, True)):
        places = [("y", -back) for back in range(steps)] + [
            ("f", -back) for back in range(-is_implicit, steps)
        ]
        columns = np.array(
            [values[letter][STARTED + i : LENGTH + i].ravel() * weights for letter, i in places]
        ).T
        solution = np.linalg.lstsq(columns, target * weights, rcond=1e-13)[0]
        is_loose = is_implicit and steps <= 2
        if np.abs(columns @ solution - target * weights).max() < (SOLVED_FIT if is_loose else EXACT_FIT) * h:
            least = 1e-4 if is_loose else 1e-6
            return {
                symbol_for(*place): float(value)
                for place, value in zip(places, solution, strict=True)
                if abs(value) > least
            } or None
    return None


def _time_shifts(recurrence: Recurrence, method: Method, problem: Problem) -> dict[str, float] | None:
    """Return the fewest wrong times that explain a run on an equation that depends on the time, or None."""
    h, n = 0.125, STARTED + 2
    states = problem.run(method, h, n + 1)

    def term(symbol: str, power: int, shift: float) -> Vector:
        index = n + index_of(symbol)
        value = (
            states[index] if symbol[0] == "y" else problem.slope(START + (index + shift) * h, states[index])
        )
        return recurrence.terms[symbol, power] * h**power * value

    slopes = [key for key in recurrence.terms if key[0][0] == "f"]
    rest = states[n + 1] - sum(term(*key, 0.0) for key in recurrence.terms if key not in slopes)
    options = {
        (key, shift): term(*key, shift) for key in slopes for shift in (*TIME_SHIFTS, -index_of(key[0]))
    }
    guesses: list[Sum] = [
        {},
        *({key: shift} for key in slopes for shift in TIME_SHIFTS[1:]),
        *(dict.fromkeys(slopes, shift) for shift in TIME_SHIFTS[1:]),
        {key: -index_of(key[0]) for key in slopes},
    ]
    for wrong in guesses:
        miss = rest - sum(options[key, wrong.get(key, 0.0)] for key in slopes)
        if np.abs(miss).max() < 1e-5 * max(1, np.abs(states[n + 1]).max()):
            return {symbol: float(shift) for (symbol, _), shift in wrong.items() if shift}
    return None
