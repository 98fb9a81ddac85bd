"""Measure a step that solves one linear system with the Jacobian, and compare it with linearized implicit Euler.

The step is given a constant f together with a Jacobian that is not symmetric. Its results for unit slopes are the columns
of the inverse of its matrix, and its result for the slope 0 is its term with y.
"""

from collections.abc import Sequence

import numpy as np

from ..equation import Vector
from ..method import Method
from ..student.equations import Trusted
from . import words
from .formula import Sum, is_equal, tidy
from .known import Known, known_methods
from .problem import FAILURES, START, Problem, order_from
from .report import Report

KEY, H = "linearized_implicit_euler", 0.5
J = np.array([[-0.3, 0.7, 0.1], [-0.2, -0.5, 0.4], [0.6, -0.1, 0.2]])
#: The symbol "" is a number that NumPy adds to every entry.
MATRICES = {"I": np.eye(3), "J": J, "Jᵀ": J.T, "": np.ones((3, 3))}
#: Each part of the step has its sentence and its right terms.
PARTS: list[tuple[str, Sum]] = [
    ("The matrix of the linear system is {got}, but it should be {wanted}.", {("I", 0): 1.0, ("J", 1): -1.0}),
    ("The right-hand side of the linear system is {got}, but it should be {wanted}.", {("f", 1): 1.0}),
    ("The new state is {got}, but it should be {wanted}.", {("y", 0): 1.0, ("Δy", 0): 1.0}),
]
LESS_STABLE = "The code still converges, but it can be unstable on a stiff problem."


def linearized_report(method: Method, problem: Problem, meant: Sequence[Known]) -> Report | None:
    """Return the report on a linearized step with a mistake, or None if the code is no such step."""
    if meant and meant[0].key != KEY:
        return None
    try:
        long, short = _measured(method, H), _measured(method, H / 2)
    except FAILURES:
        return None
    parts = [_with_powers(*pair) for pair in zip(long, short, strict=False)]
    if not (parts and all(parts)):
        return None
    matrix = parts[0]
    is_wrong = [not is_equal(got, wanted) for got, (_, wanted) in zip(parts, PARTS, strict=True)]
    # The matrix I − γhJ with another γ > 0 belongs to a Rosenbrock method, which is a mistake only if it was not meant.
    is_rosenbrock = matrix.keys() == PARTS[0][1].keys() and matrix["J", 1] < 0
    if not any(is_wrong[int(is_rosenbrock and not meant) :]):
        return None
    slips = [
        words.compared(sentence, got, wanted)
        for got, (sentence, wanted), differs in zip(parts, PARTS, is_wrong, strict=True)
        if differs
    ]
    known = next(known for known in known_methods() if known.key == KEY)
    order = order_from(problem.errors(method))
    cost = LESS_STABLE if order and not is_rosenbrock else words.cost(order, known.order)
    summary = f"This is {known.label}, except that it has a mistake."
    return Report(False, summary, slips, cost, order=order, comparison=(problem, method, known.method))


def _measured(method: Method, h: float) -> list[dict[str, float]]:
    """Return the coefficients in each of the PARTS at this step size, or an empty list if the step has another form."""

    def step(y: Vector, slope: Vector) -> Vector:
        return method.step(Trusted(lambda t, y: slope, lambda t, y: J), START, y, h)

    y = np.array([1.0, 2.0, -3.0])
    kept = step(y, 0 * y)
    if not np.allclose(kept, kept[0] * y):
        return []
    matrix = np.linalg.inv(np.transpose([step(0 * y, unit) for unit in np.eye(3)])).ravel()
    basis = np.reshape(list(MATRICES.values()), (len(MATRICES), -1)).T
    fit = np.linalg.pinv(basis) @ matrix
    scale = fit[0] + fit[-1]
    if not (np.allclose(basis @ fit, matrix) and abs(scale) > 1e-9 and np.abs(fit[1:3]).max() > 1e-9):
        return []
    return [dict(zip(MATRICES, fit / scale, strict=True)), {"f": 1 / scale}, {"y": kept[0], "Δy": 1.0}]


def _with_powers(long: dict[str, float], short: dict[str, float]) -> Sum:
    """Return the sum whose coefficients have these values at H and at H/2. It is empty if no powers of h give them."""
    terms: Sum = {}
    for symbol, value in long.items():
        power = next((p for p in range(-1, 3) if np.isclose(value, short[symbol] * 2.0**p)), None)
        if power is None:
            return {}
        terms[symbol, power] = value / H**power
    return tidy(terms, 1e-8)
