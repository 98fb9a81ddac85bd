"""Any system of first-order equations."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..arguments import suggests_keywords, vector
from ..numerics.equation import Equation, Vector
from ..numerics.smooth import SmoothSystem
from ..numerics.user_code import call, require_function
from ..wording import count
from .typed.equations import read_equations


class Ode(SmoothSystem):
    """y' = f(t, y) from y0, with `f(t, y)` and `jacobian(t, y)` as in SciPy.

    The Jacobian may be dense or sparse. Without one, implicit methods use finite differences.
    """

    def __init__(self, f: Callable[..., Any], y0: Any, jacobian: Callable[..., Any] | None = None) -> None:
        require_function("f", f, "t, y")
        if jacobian is not None:
            require_function("jacobian", jacobian, "t, y")
        self.f, self.jacobian, self.y0 = f, jacobian, vector("y0", y0)
        if self.y0.ndim != 1:
            raise ValueError(f"y0 must be a number or a flat list, not of shape {self.y0.shape}.")
        self.columns = tuple((f"y[{i}]" if len(self.y0) > 1 else "y", "") for i in range(len(self.y0)))
        self.clock = "t"  # the name of the independent variable
        self._typed = False

    @staticmethod
    @suggests_keywords
    def from_text(text: str, y0: Any) -> "Ode":
        """Read one equation a line, such as "y' = -50*(y - cos(t))". The text is never run as Python."""
        equations = read_equations(text)
        ode = Ode(equations.slopes, y0)
        if len(ode.y0) != len(equations.names):
            raise ValueError(
                f"y0 has {count(len(ode.y0), 'number')}, but needs {len(equations.names)}: "
                f"one for each of {', '.join(equations.names)}."
            )
        ode.columns, ode.clock = tuple((name, "") for name in equations.names), equations.clock
        ode._typed = ode.unchanging = True
        return ode

    def initial_state(self) -> Vector:
        return self.y0.copy()

    def equation(self) -> Equation:
        if self._typed:
            return Equation(self.f)
        shape, jacobian = self.y0.shape, self.jacobian

        def f(t: float, y: Vector) -> Vector:
            # Halfway through a step that blows up, y may be infinite. The user's f need not cope.
            return call("f", self.f, shape, t, t, y) if np.isfinite(y).all() else y * np.nan

        return Equation(f, jacobian and (lambda t, y: call("jacobian", jacobian, 2 * shape, t, t, y)))
