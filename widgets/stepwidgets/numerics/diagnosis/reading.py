"""Apply the measurement of a formula to a method, and confirm the result on a nonlinear equation."""

import functools
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from ..equation import UserCodeError, Vector
from ..method import Method
from ..multistep import Multistep
from ..student.adapter import OwnMethod
from ..student.equations import Trusted
from ..student.roles import Role
from .formula import Formula, read_formula
from .known import Known
from .problem import START, Problem

#: The formula of Verlet's method for code that takes the previous position.
VERLET = Formula(
    "a",
    ({"t": {("t", 0): 1.0}, "x": {("x", 0): 1.0}},),
    {"x": {("x", 0): 2.0, ("x_prev", 0): -1.0, ("a1", 2): 1.0}},
)
CONFIRMED = 1e-9  # the largest difference between the formula and the code


def takes_previous_position(method: Method) -> bool:
    return isinstance(method, OwnMethod) and method.mechanical and Role.PREVIOUS in method.adapter.code.roles


def formula_of(method: Method, problem: Problem) -> Formula | None:
    """Return the formula of an explicit one-step method, or None if the method does not follow one."""
    solver = method.adapter.solver if isinstance(method, OwnMethod) else None
    step, inputs = _named_step(method, problem)
    size = problem.size // (1 + problem.is_mechanical)

    def probe(
        values: Mapping[str, float], slope: Callable[[dict[str, float]], float], h: float
    ) -> dict[str, float]:
        def same_everywhere(point: dict[str, Any]) -> Vector:
            return np.full(size, slope({part: float(np.ravel(value)[0]) for part, value in point.items()}))

        given = {name: value if name == "t" else np.full(size, value) for name, value in values.items()}
        return {part: float(value[0]) for part, value in step(given, same_everywhere, h).items()}

    try:
        # A solver for positions and velocities may use the last acceleration of a step again in the next step.
        most_stages = solver.counting(problem.size).calls_a_step + method.mechanical if solver else None
        formula = read_formula(probe, inputs, "a" if problem.is_mechanical else "k", most_stages)
    except (UserCodeError, ArithmeticError):  # code that is not linear may fail on values that are 0
        return None
    return formula if formula and _is_confirmed(formula, step, problem) else None


def formula_to_compare(method: Method, known: Known, is_mechanical: bool) -> Formula | None:
    """Return the formula of a known explicit one-step method in the code's terms, or None if it has none."""
    if known.is_implicit or isinstance(known.method, Multistep) or known.method.mechanical > is_mechanical:
        return None
    if takes_previous_position(method):
        return VERLET if known.key in ("verlet", "velocity_verlet") else None
    return _known_formula(known.method, is_mechanical)


@functools.lru_cache(maxsize=128)
def _known_formula(method: Method, is_mechanical: bool) -> Formula | None:
    return formula_of(method, Problem(2, is_mechanical=is_mechanical))


def _named_step(method: Method, problem: Problem) -> tuple[Callable[..., dict[str, Vector]], list[str]]:
    """Return the method's step as a function of named values, together with the names of its inputs."""

    def first_order(given: dict[str, Any], slope: Any, h: float) -> dict[str, Vector]:
        return {"y": method.step(Trusted(lambda t, y: slope({"t": t, "y": y})), given["t"], given["y"], h)}

    def mechanical(given: dict[str, Any], slope: Any, h: float) -> dict[str, Vector]:
        def f(t: float, y: Vector) -> Vector:
            x, v = np.split(y, 2)
            return np.concatenate([v, slope({"t": t, "x": x, "v": v})])

        x, v = np.split(method.step(Trusted(f), given["t"], np.concatenate([given["x"], given["v"]]), h), 2)
        return {"x": x, "v": v}

    def from_previous(given: dict[str, Any], slope: Any, h: float) -> dict[str, Vector]:
        assert isinstance(method, OwnMethod)
        t, x, x_prev = given["t"], given["x"], given["x_prev"]
        moved = method.adapter.code.move(lambda t, x, v: slope({"t": t, "x": x}), t, x, 0 * x, h, x_prev)
        return {"x": moved[0]}

    if takes_previous_position(method):
        return from_previous, ["t", "x", "x_prev"]
    return (mechanical, ["t", "x", "v"]) if problem.is_mechanical else (first_order, ["t", "y"])


def _is_confirmed(formula: Formula, step: Callable[..., dict[str, Vector]], problem: Problem) -> bool:
    size = problem.size // (1 + problem.is_mechanical)
    y, other = problem.y0[:size], problem.y0[::-1][:size]
    given = {"t": START, "y": y, "x": y, "v": other, "x_prev": 0.7 * other}

    def slope(point: dict[str, Any]) -> Vector:
        states = [point[part] + 0 * y for part in ("y", "x", "v") if part in point]
        if not problem.is_mechanical:
            return problem.slope(float(np.ravel(point["t"])[0]), states[0])
        return problem.slope(float(np.ravel(point["t"])[0]), np.concatenate([*states, other][:2]))[size:]

    for h in (0.375, 0.1875):
        predicted, computed = formula.evaluated(given, slope, h), step(given, slope, h)
        if not all(
            np.allclose(predicted[part], computed[part], rtol=CONFIRMED, atol=CONFIRMED) for part in computed
        ):
            return False
    return True
