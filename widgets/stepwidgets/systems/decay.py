"""Exponential decay, y' = -ky: the test equation for stability."""

import math
from dataclasses import replace

import numpy as np

from ..arguments import real
from ..numerics.analysis import stability_limit
from ..numerics.equation import Equation, UserCodeError, Vector
from ..numerics.judge.finding import INACCURATE
from ..numerics.methods import Method, explicit_euler
from ..numerics.multistep import Multistep
from ..numerics.rounding import num_below
from ..numerics.run import Trajectory, Verdict
from ..numerics.smooth import SmoothSystem
from ..wording import num, num_unlike, percent

ON_BOUNDARY = 1e-12  # a factor this close to 0 or ±1 misses it by rounding alone


class Decay(SmoothSystem):
    """y' = -ky, from y0."""

    columns = (("y", ""),)
    closed_form = True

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

    def step_guess(self, run: Trajectory) -> float:
        return self.limit(run.method)

    def limit(self, method: Method) -> float:
        """The largest stable step."""
        return 2 / self.k if method.step is explicit_euler else stability_limit(self, method)

    def judge(self, run: Trajectory) -> Verdict:
        """For a one-step method one number, the factor per step, decides everything."""
        if run.method.own or isinstance(run.method, Multistep) or not run.planned:
            return super().judge(run)
        error = min(self.largest_error(run) / abs(self.y0), 1e300) if self.y0 else 0.0
        factor = self.factor(run.method, run.longest_step)
        return replace(self._by_factor(run, factor, error), error=error)

    def _by_factor(self, run: Trajectory, factor: float, error: float) -> Verdict:
        h, explicit = run.longest_step, run.method.step is explicit_euler
        name = "hk" if run.rule == 1 else "substep × k"
        hk = f"{name} = {num_unlike(h * self.k, 1, 2)}"
        effect = f"each step multiplies y by {num_unlike(factor, -1, 1)}"
        true_factor = num_unlike(math.exp(-h * self.k), 1)

        if math.isnan(factor):
            return Verdict("undecided", f"Cannot be judged: at {hk} the step gives no number.")
        if self.k == 0:
            return Verdict("stable", "Stable: with k = 0 nothing decays, and y stays as it is.")
        if abs(factor) > 1 + ON_BOUNDARY:
            if not isinstance(run.rule, int) and np.abs(run.substep_y).max() <= abs(self.y0):
                cause = f"As y slows the substeps lengthen, up to {hk}, and there they amplify it."
                return Verdict("oscillating", f"Chatters: y never settles on zero. {cause}", "ringing")
            opening = f"Explodes: every step makes y {num_unlike(abs(factor), 1)} times larger."
            if not self.y0:
                opening = "Unstable, though y = 0 hides it: every step enlarges any error."
            cause = f"Here {hk} is above 2, so {effect}." if explicit else f"At {hk}, {effect}."
            largest = self.limit(run.method)
            limit = f"{'2/k = ' if explicit else ''}{num_below(largest)} s"
            return Verdict("unstable", f"{opening} {cause} The limit on a step is {limit}.")
        if not self.y0:
            return Verdict("stable", f"Stable: y starts at 0 and stays there. At {hk}, {effect}.")
        if abs(factor) >= 1 - ON_BOUNDARY and h * self.k > 1e-6:
            cause = f"At {name} = {num(h * self.k)} each step multiplies y by {num(factor)}, against a true {true_factor}."
            return Verdict("marginal", f"On the edge: y neither decays nor grows. {cause}")
        if factor < -ON_BOUNDARY:
            opening = "y jumps past zero in every step, which the true y never does."
            if explicit:
                cause = f"Here {hk} is between 1 and 2, so {effect}. Overshoot begins at 1/k = {num(1 / self.k)} s."
                return Verdict("oscillating", f"Oscillates: {opening} {cause}", "ringing")
            return Verdict("oscillating", f"Rings: {opening} At {hk}, {effect}.", "ringing")
        shown = "0" if abs(factor) <= ON_BOUNDARY and explicit else num_unlike(factor, 1)
        cause = (
            f"At {name} = {num(h * self.k)} each step multiplies y by {shown}, against a true {true_factor}."
        )
        off = f"y decays, and is off by up to {percent(error)} of its start."
        if error > INACCURATE:
            return Verdict("stable", f"Stable but inaccurate: {off} {cause}", "inaccurate")
        return Verdict("stable", f"Stable: {off} {cause}")


def factors_per_step(method: Method, hk: Vector, k: float = 1.0) -> Vector:
    """What a step multiplies y by at each hk, or NaN where no one number says that."""
    if isinstance(method, Multistep):  # its largest root wins in the long run
        roots = method.factor(-hk)
        return np.where(np.abs(roots.imag) < 1e-9, roots.real, np.abs(roots))
    if method.remembers:
        return np.full(len(hk), np.nan)

    factors = np.full(len(hk), np.nan)
    for i in np.argsort(hk):
        try:
            # A step may depend on h and k apart, as one with a k of its own does, so this keeps the real k.
            factors[i] = Decay(k).factor(method, float(hk[i]) / k) if hk[i] else 1.0
        except UserCodeError as error:
            if isinstance(error.__cause__, TimeoutError):
                break  # an iteration that never ends at this step will not end at a longer one
    return factors
