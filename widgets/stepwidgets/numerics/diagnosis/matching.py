"""Find the known method that some code equals, and the methods that it may be meant to be."""

import contextlib
import functools
import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..equation import Vector
from ..method import Method
from ..methods import METHODS
from ..multistep import Multistep
from ..names import method_key
from ..order_conditions import order_of
from ..runge_kutta import RungeKutta
from .known import Known, known_methods
from .problem import Problem, order_from
from .reading import takes_previous_position

H, STEPS = 0.25, 3  # of the runs that are compared
FILLERS = {"my", "mine", "step", "steps", "solve", "solver", "integrate", "own", "one", "single", "update"}


def as_meant(meant: Any) -> Method:
    if isinstance(meant, str):
        return METHODS[method_key(meant)]
    if isinstance(meant, Method) and not meant.own:
        return meant
    raise TypeError(f"meant must be the name of a method, a RungeKutta or a Multistep, not {meant!r}.")


def variants(meant: Method) -> list[Known]:
    """Return the intended method, followed by the variants of it that books give under the same name."""
    if key := next((key for key, method in METHODS.items() if method is meant), None):
        keys = ("verlet", "velocity_verlet") if "verlet" in key else (key,)
        found = [known for known in known_methods() if known.key in keys]
        return sorted(found, key=lambda known: known.method is not meant)
    is_unnamed = bool(re.match(r"\d+-(stage|step) ", meant.label))
    if isinstance(meant, RungeKutta):
        equal = equal_method(meant, Problem(2), [])
        order, is_implicit = order_of(meant.A, meant.b, meant.c), bool(np.triu(meant.A).any())
        name = (equal.label if equal else "the Runge-Kutta method that you gave") if is_unnamed else ""
        return [Known(meant, order, equal.key if equal else None, is_implicit, name=name)]
    if isinstance(meant, Multistep):
        name = "the multistep method that you gave" if is_unnamed else ""
        return [Known(meant, meant.order, is_implicit=bool(meant.beta[-1]), name=name)]
    return [Known(meant, order_from(Problem(2).errors(meant)))]


def method_in_name(name: str) -> Known | None:
    """Return the built-in method that a function's name mentions, as `my_rk4_step` does."""
    with contextlib.suppress(ValueError):
        key = method_key(" ".join(word for word in name.lower().split("_") if word not in FILLERS))
        return next(known for known in known_methods() if known.key == key)
    return None


def equal_method(
    method: Method, problem: Problem, meant: Sequence[Known], compared: int | None = None
) -> Known | None:
    """Return the one-step method whose runs agree with the code's, trying the intended ones first.

    If `compared` is given, only that many components of each state count.
    """
    run = functools.cache(lambda its_problem: its_problem.run(method, H, STEPS))
    knowns = [*meant, *known_methods()]
    if takes_previous_position(method):
        knowns.sort(key=lambda known: known.key != "verlet")
    for known in knowns:
        if isinstance(known.method, Multistep) or (known.method.mechanical and not problem.is_mechanical):
            continue
        its_problem = problem.suited_to(known.method)
        if np.abs(run(its_problem) - _known_run(known, its_problem))[:, :compared].max() < known.tolerance:
            return known
    return None


@functools.lru_cache(maxsize=256)
def _known_run(known: Known, problem: Problem) -> Vector:
    return problem.run(known.method, H, STEPS)
