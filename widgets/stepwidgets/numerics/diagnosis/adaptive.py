"""Report on a solver that chooses its own steps. Each step that it accepts is compared with the known methods."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...wording import num
from ..equation import Vector
from ..method import Method
from ..methods import METHODS
from ..multistep import Multistep
from ..student.solver import Solver
from .known import Known, known_methods, named
from .matching import H
from .problem import START, Problem, true_states
from .report import Report

STEPS, COMPARED = (
    8,
    4,
)  # the length of the run in steps of size H, and the number of own steps that are compared
ACCURATE = 0.02  # the largest error at the end of the run
ADAPTIVE = "The solver chooses its own steps."
UNREAD = "Its formula cannot be read from such a run. To check the formula, diagnose the function that takes one step."
MEASURED = "On a test equation, its error at the end of the run is {error}."


def adaptive_report(solver: Solver, problem: Problem, meant: Sequence[Known]) -> Report:
    times, states = solver.code.solve(problem.equation(), START, problem.y0, H, STEPS, STEPS)
    end = START + STEPS * H if times is None else times[-1]
    error = np.abs(states[-1] - true_states(problem, float(np.clip(end - START, H, 20)), 1)[-1]).max()
    measured = MEASURED.format(error=num(error, 2))
    for known in (*meant, *known_methods()) if times is not None else ():
        if times is not None and _takes_steps_of(known.method, problem, times, states):
            return replace(named(known, meant), remarks=[ADAPTIVE, measured])
    is_accurate = bool(error < ACCURATE)
    return Report(is_accurate and not meant, f"{ADAPTIVE} {measured} {UNREAD}", order=int(is_accurate))


def _takes_steps_of(method: Method, problem: Problem, times: Vector, states: Vector) -> bool:
    """Return whether the longest steps of the run are much closer to this method than to the true solution."""
    if isinstance(method, Multistep) or method.mechanical or len(times) != len(states):
        return False
    f, sizes = problem.equation(), np.diff(times)
    for n in np.argsort(-sizes)[:COMPARED]:
        t, y, h = times[n], states[n], sizes[n]
        if not (miss := np.abs(method.step(f, t, y, h) - states[n + 1]).max()) < 1e-7:
            return False
        for part in range(16):
            y = METHODS["rk4"].step(f, t + part * h / 16, y, h / 16)
        if miss > 1e-14 + 1e-3 * np.abs(y - states[n + 1]).max():
            return False
    return True
