"""A student's function for one spring or one link, called in the way that its parameters expect."""

import inspect
import itertools
import operator
import re
import reprlib
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..equation import UserCodeError, Vector
from .forms import NotWritten, real_array
from .guard import STOPPED, Guard, place_of

FORCE, PROJECTION = ("a", "b", "k", "rest"), ("a", "b", "wa", "wb", "rest")
#: Two names belong to the two ends of a link if they differ only in one of these pairs of characters.
ENDS = ("ab", "ij", "pq", "uv", "01", "12")
WEIGHT = r"w.{0,2}|w_.*|.*_w|.*(?:inv|weight|mass).*|i?m_?[^_]"
MASS = r"(?!.*inv)(?:.*mass.*|m_?[^_])"
NUMBERS = {
    "k": r"k|k_?s|k_.*|.*_k|.*stiff.*|.*const.*|kappa",
    "rest": r".*rest.*|l|[ldr]_?0|.*len(?:gth)?|natural.*|target.*|dist.*",
}
PIN_MASS = 1e30  # Code that takes masses, and not inverse masses, gets this mass for a pin.


class LinkCode:
    """A spring's force, if `roles` is FORCE, or a link's projection, if it is PROJECTION."""

    def __init__(self, function: Any, name: str, roles: tuple[str, ...]) -> None:
        self.function, self.name, self.roles = function, name, roles
        self.names = _names_by_role(function, name, roles)
        self.guard = Guard(function)
        self.takes_masses = "wa" in roles and bool(re.fullmatch(MASS, self.names["wa"], re.IGNORECASE))
        #: The diagnosis sets these three, after it has seen what the code does.
        self.takes_lists = self.returns_b_first = self.is_symmetric = False
        self.changes_arguments = False
        parameters = [*inspect.signature(function).parameters.values()]
        listed = [p.name for p in parameters[: len(roles)] if p.kind is not p.KEYWORD_ONLY]
        self.lists_b_first = False
        self._call: Callable[..., Any] = function
        if set(listed) == set(self.names.values()):
            given = list(self.names.values())
            self.lists_b_first = listed.index(given[1]) < listed.index(given[0])
            if listed != given:
                reorder = operator.itemgetter(*map(given.index, listed))
                self._call = lambda *values: function(*reorder(values))
        elif parameters[0].kind is not parameters[0].VAR_POSITIONAL:
            self._call = lambda *values: function(**dict(zip(self.names.values(), values, strict=True)))

    def forces(self, a: Vector, b: Vector, k: Vector, rest: Vector) -> Vector:
        """Return the forces on both ends of m springs, with shape (m, 2, 2)."""
        first = self._results(a, b, k, rest)
        if first.ndim == 3:
            return first
        return np.stack([first, -first if self.is_symmetric else self._results(b, a, k, rest)], axis=1)

    def projected(self, a: Vector, b: Vector, wa: Vector, wb: Vector, rest: Vector) -> Vector:
        """Return the new positions of both ends of m links, with shape (m, 2, 2)."""
        if self.takes_masses:
            wa, wb = (1 / np.maximum(w, 1 / PIN_MASS) for w in (wa, wb))
        points = self._results(a, b, wa, wb, rest)
        return points[:, ::-1] if self.returns_b_first else points

    def _results(self, a: Vector, b: Vector, *numbers: Vector) -> Vector:
        """Call the function once for each row, on copies of the points, and check what it returns."""
        points = [end.tolist() if self.takes_lists else end.copy() for end in (a, b)]
        rows = zip(*points, *(column.tolist() for column in numbers), strict=True)
        call, works_in_place, results = self._call, self.roles is PROJECTION, []

        def work() -> None:
            for row in rows:
                result = call(*row)
                results.append(self._array(row[:2] if result is None and works_in_place else result))

        try:
            self.guard.run(work, len(a))
        except (OverflowError, UserCodeError):
            raise
        except (Exception, SystemExit) as error:
            cause = f"{type(error).__name__}: {error}".rstrip(". :")
            kind = NotWritten if isinstance(error, NotImplementedError) else UserCodeError
            event = STOPPED if STOPPED in str(error) else f"raised {cause}."
            raise kind(f"The function {self.name} {event} {place_of(error)}".strip()) from error
        self.changes_arguments = not (np.array_equal(points[0], a) and np.array_equal(points[1], b))
        return np.array(results if len({r.shape for r in results}) == 1 else np.broadcast_arrays(*results))

    def _array(self, result: Any) -> Vector:
        shapes = ((2, 2),) if self.roles is PROJECTION else ((2,), (2, 2))
        try:
            array = np.array(result)
            if array.shape in shapes and array.dtype.kind == "f":
                return array
        except ValueError:  # The parts of the result have different lengths.
            array = np.array(None)
        if any(part is ... for part in array.ravel()):
            result = ...
        elif hasattr(result, "__next__"):
            result = list(result)
        array = real_array(self.name, result).squeeze()
        if self.roles is FORCE and array.shape == () and array == 0:
            return np.zeros(2)
        if array.shape in shapes or (self.roles is PROJECTION and array.shape == (4,)):
            return array.reshape(2, -1).squeeze()
        shown = reprlib.repr(array.round(3).tolist())
        if self.roles is FORCE:
            raise UserCodeError(
                f"The function {self.name} must return the force as a vector of two numbers, but it returned {shown}."
            )
        raise UserCodeError(
            f"The function {self.name} must return both new points, each with two numbers, but it returned {shown}."
        )


def _names_by_role(function: Any, name: str, roles: tuple[str, ...]) -> dict[str, str]:
    """Return the parameter for each role. Parameters whose names say nothing take the remaining roles in order."""
    wanted = f"({', '.join(roles)})"
    try:
        signature = inspect.signature(function)
    except (TypeError, ValueError):
        raise TypeError(f"{name} must be a function of {wanted}, not {reprlib.repr(function)}.") from None
    parameters = signature.parameters.values()
    named = [p for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    if not named and any(p.kind is p.VAR_POSITIONAL for p in parameters):
        return {role: role for role in roles}
    required = [p.name for p in named if p.default is p.empty]
    free = (
        required
        if len(required) >= len(roles)
        else [*required, *(p.name for p in named if p.name not in required)]
    )
    free = list(free)
    found: dict[str, str] = {}

    def matching(pattern: str) -> list[str]:
        return [name for name in free if re.fullmatch(pattern, name, re.IGNORECASE)]

    def take(its_roles: Sequence[str], names: Sequence[str]) -> None:
        if len(names) >= len(its_roles) and set(its_roles) <= set(roles):
            found.update(zip(its_roles, names, strict=False))
            free[:] = [name for name in free if name not in found.values()]

    take(("wa", "wb"), _pair_among(matching(WEIGHT)) or matching(WEIGHT))
    take(("a", "b"), _pair_among(free))
    for role, pattern in NUMBERS.items():
        take((role,), matching(pattern))
    take([role for role in roles if role not in found], [name for name in free if name in required] or free)
    if len(found) < len(roles) or set(required) - set(found.values()):
        raise TypeError(f"{name} must be a function of {wanted}, but it takes {signature}.")
    return {role: found[role] for role in roles}


def _pair_among(names: Sequence[str]) -> Sequence[str]:
    """Return the first two names that belong to the two ends of a link, such as p1 and p2, with the first end first."""
    for pair in itertools.combinations(names, 2):
        first, second = sorted(pair, key=str.lower)
        differences = [x + y for x, y in zip(first.lower(), second.lower(), strict=False) if x != y]
        if len(first) == len(second) and len(differences) == 1 and differences[0] in ENDS:
            return first, second
    return ()
