"""Report on code that chooses its own steps. Each step that it accepts is compared with the known methods."""

import itertools
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...wording import num
from ..equation import Equation, Vector
from ..method import Method
from ..methods import METHODS
from ..multistep import Multistep
from ..student.adapter import Adapter
from .known import Known, known_methods, named
from .matching import H
from .problem import START, Problem, true_states
from .report import Report

STEPS = 8  # the length of a solver's run, in steps of size H
COMPARED = 4  # the number of its own steps that are compared
ACCURATE = 0.1  # the largest error at the end of the run that a loose tolerance explains
ADAPTIVE = "The code chooses its own steps."
UNREAD = "Its formula cannot be read from such a run. To check the formula, diagnose the function that takes one step."
INACCURATE = "Its results are far from the true solution."
MEASURED = "On a test equation, its error at the end of the run is {error}."


def adaptive_report(adapter: Adapter, problem: Problem, meant: Sequence[Known]) -> Report | None:
    """Return the report on code that chooses its own steps, or None if the code keeps to the step size h."""
    code, f = adapter.code, problem.equation()
    if adapter.solver and adapter.solver.counting(problem.size).is_adaptive:
        times, states = code.solve(f, START, problem.y0, H, STEPS, STEPS)
    elif (
        any(habits.place_of_time is not None for habits in code.habits.values())
        and not adapter.takes_earlier_values
    ):
        points = [(START, problem.y0), *code.own_steps(f, START, problem.y0, 4 * H)]
        if len(points) == 2:
            return None
        times, states = (np.array(column) for column in zip(*points, strict=True))
    else:
        return None
    end = START + STEPS * H if times is None else times[-1]
    error = np.abs(states[-1] - true_states(problem, float(np.clip(end - START, H, 20)), 1)[-1]).max()
    measured = MEASURED.format(error=num(error, 2))
    for known, parts in itertools.product((*meant, *known_methods()), (1, 2)):
        if times is not None and _takes_steps_of(known.method, parts, problem, times, states):
            return replace(named(known, meant), remarks=[ADAPTIVE, measured])
    if not error < ACCURATE:
        return Report(False, ADAPTIVE, [f"{INACCURATE} {measured}"], UNREAD)
    return Report(not meant, f"{ADAPTIVE} {measured} {UNREAD}", order=1)


def _takes_steps_of(method: Method, parts: int, problem: Problem, times: Vector, states: Vector) -> bool:
    """Return whether the longest steps of the run are much closer to this method than to the true solution.

    Step doubling keeps the result of two half steps, so each step may have several `parts`.
    """
    if isinstance(method, Multistep) or method.mechanical or len(times) != len(states):
        return False
    f, sizes = problem.equation(), np.diff(times)
    for n in np.argsort(-sizes)[:COMPARED]:
        t, y, h = times[n], states[n], sizes[n]
        if not (miss := np.abs(_in_parts(method, parts, f, t, y, h) - states[n + 1]).max()) < 1e-7:
            return False
        if miss > 1e-14 + 1e-3 * np.abs(_in_parts(METHODS["rk4"], 16, f, t, y, h) - states[n + 1]).max():
            return False
    return True


def _in_parts(method: Method, parts: int, f: Equation, t: float, y: Vector, h: float) -> Vector:
    for part in range(parts):
        y = method.step(f, t + part * h / parts, y, h / parts)
    return y
