"""Exponential decay, y' = -ky: the test equation for stability."""

import math

import numpy as np

from ..arguments import real
from ..numerics.equation import Equation, Vector
from ..numerics.methods import Method, explicit_euler
from ..numerics.run import Trajectory, Verdict
from ..numerics.smooth import SmoothSystem
from ..wording import apart, num

ON_BOUNDARY = 1e-12  # a factor this close to 0 or ±1 misses it by rounding alone


class Decay(SmoothSystem):
    """y' = -ky, from y0."""

    columns = (("y", ""),)

    def __init__(self, k: float = 1.0, y0: float = 1.0) -> None:
        self.k = real("k", k, at_least=0)
        self.y0 = real("y0", y0)

    def initial_state(self) -> Vector:
        return np.array([self.y0])

    def equation(self) -> Equation:
        jacobian = np.array([[-self.k]])
        return Equation(lambda t, y: -self.k * y, lambda t, y: jacobian)

    def exact(self, t: Vector) -> Vector:
        """The true solution."""
        return self.y0 * np.exp(-self.k * t)

    def reference(self, t: Vector) -> Vector:
        return self.exact(t)[:, None]

    def factor(self, method: Method, h: float) -> float:
        """What one step multiplies y by, found by taking one."""
        try:
            return float(method.step(self.equation(), 0.0, np.ones(1), h)[0])
        except ArithmeticError:
            return math.nan

    def largest_error(self, run: Trajectory) -> float:
        """The farthest that any step lands from the true solution."""
        return float(np.abs(run.y[:, 0] - self.exact(run.t)).max())

    def judge(self, run: Trajectory) -> Verdict:
        """Here one number, the factor per step, decides everything, and SciPy is not needed."""
        h = run.longest_step
        factor = self.factor(run.method, h)
        if math.isnan(factor):
            return Verdict("undecided", f"At hk = {num(h * self.k)} the step gives no number.")
        explicit = run.method.step is explicit_euler
        name = "hk" if run.rule == 1 else "substep × k"
        hk = f"{name} = {apart(h * self.k, 1, 2)}"
        effect = f"each step multiplies y by {apart(factor, -1, 1)}"

        if abs(factor) > 1 + ON_BOUNDARY:
            if not isinstance(run.rule, int) and np.abs(run.substep_y).max() <= abs(self.y0):
                text = f"Chatters: as y slows the substeps lengthen, up to {hk}, and there they amplify it."
                return Verdict("oscillating", f"{text} It never settles on zero.")
            if explicit:
                advice = f"It needs h below 2/k = {num(2 / self.k)} s."
                return Verdict("unstable", f"Explodes: {hk} is above 2, so {effect}. {advice}")
            return Verdict("unstable", f"Explodes: at {hk}, {effect}. It needs a smaller h.")
        if abs(factor) >= 1 - ON_BOUNDARY and h * self.k > 1e-6:
            return Verdict(
                "marginal",
                f"On the edge: at {name} = {num(h * self.k)} each step multiplies y by {num(factor)}, "
                f"so it neither decays nor grows. The true factor is {num(math.exp(-h * self.k))}.",
            )
        if factor < -ON_BOUNDARY:
            if explicit:
                advice = f"It needs h at most 1/k = {num(1 / self.k)} s not to overshoot."
                return Verdict("oscillating", f"Oscillates: {hk} is between 1 and 2, so {effect}. {advice}")
            return Verdict("oscillating", f"Rings: at {hk}, {effect}, though the true y never changes sign.")
        if self.k == 0:
            return Verdict("stable", "Stable: with k = 0 nothing decays, and each step multiplies y by 1.")
        shown = "0" if explicit and abs(factor) <= ON_BOUNDARY else apart(factor, 1)
        return Verdict(
            "stable",
            f"Stable: at {name} = {num(h * self.k)} each step multiplies y by {shown}, against a true "
            f"{apart(math.exp(-h * self.k), 1)}. The largest error is {num(self.largest_error(run), 2)}.",
        )
