"""Any system of first-order equations."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..arguments import suggests_keywords, vector
from ..notation.equations import Equations, read_problem
from ..numerics.equation import Equation, Matrix, Vector
from ..numerics.signatures import require_known_order, time_first
from ..numerics.smooth import SmoothSystem
from ..numerics.user_code import call


class Ode(SmoothSystem):
    """y' = f(t, y) from y0, with `f(t, y)` and `jacobian(t, y)` as in SciPy.

    They may also be `f(y, t)`, as for `odeint`: the parameters' names say which is the time.
    The Jacobian may be dense or sparse. Without one, implicit methods use finite differences.
    """

    def __init__(self, f: Callable[..., Any], y0: Any, jacobian: Callable[..., Any] | None = None) -> None:
        self._f_has_time_first = time_first("f", f)
        self._jacobian_has_time_first = jacobian is None or time_first(
            "jacobian", jacobian, self._f_has_time_first
        )
        self.f, self.jacobian, self.y0 = f, jacobian, vector("y0", y0)
        if self.y0.ndim != 1:
            raise ValueError(f"y0 must be a number or a flat list, not of shape {self.y0.shape}.")
        require_known_order(f, self.y0)
        self.columns = tuple((f"y[{i}]" if len(self.y0) > 1 else "y", "") for i in range(len(self.y0)))
        self.clock = "t"  # the name of the independent variable
        self._typed = False

    @staticmethod
    @suggests_keywords
    def from_text(text: str, y0: Any = None) -> "Ode":
        """Read equations such as "y'' + 2y' + 5y = 0, y(0) = 1, y'(0) = 0". The text is never run as Python.

        An equation of order n gives n columns: y, y', ... Start values that the text lacks come from `y0`,
        as a list or by name. Text that has two readings is refused with a ValueError.
        """
        return typed_ode(*read_problem(text, y0))

    def initial_state(self) -> Vector:
        return self.y0.copy()

    def equation(self) -> Equation:
        if self._typed:
            return Equation(self.f)
        shape, given = self.y0.shape, self.jacobian

        def f(t: float, y: Vector) -> Vector:
            arguments = (t, y) if self._f_has_time_first else (y, t)
            # Halfway through a step that blows up, y may be infinite. The user's f need not cope.
            return call("f", self.f, shape, t, *arguments) if np.isfinite(y).all() else y * np.nan

        def jacobian(t: float, y: Vector) -> Matrix:
            assert given is not None
            return call(
                "jacobian", given, 2 * shape, t, *((t, y) if self._jacobian_has_time_first else (y, t))
            )

        return Equation(f, None if given is None else jacobian)


def typed_ode(equations: Equations, start: Sequence[float]) -> Ode:
    ode = Ode(equations.slopes, start)
    ode.columns, ode.clock = tuple((name, "") for name in equations.names), equations.clock
    ode._typed = ode.unchanging = True
    if equations.is_second_order:  # the columns are x, x', y, y', ...
        ode.mechanical = True
        ode.positions_first = (*range(0, len(start), 2), *range(1, len(start), 2))
    return ode
