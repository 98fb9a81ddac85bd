"""What holds for a method at every step size: whether it is zero-stable, and its limit on h."""

import functools
import math
from fractions import Fraction

from stepwidgets.authoring import Multistep, num_below, stability_limit

from .roots import Linear


def limit_words(method: Multistep, system: Linear) -> str:
    """Say whether the method is zero-stable, and up to which step it is stable on the system."""
    if not method.zero_stable:
        return "The method is not zero-stable: its roots at h = 0 break the root condition, so it does not converge."
    opening = "The method is zero-stable: its roots at h = 0 meet the root condition."
    where = "this oscillation" if system.swings else "this decay"
    limit = _limit_on_hk(method, system.swings)
    if limit == math.inf:
        return f"{opening} On {where} it is stable at every h."
    if limit == 0:
        return f"{opening} But on {where} a root lies outside the circle at every short step."
    exact = Fraction(limit).limit_denominator(600)
    hk = str(exact) if math.isclose(exact, limit, rel_tol=1e-8) else num_below(limit)
    return f"{opening} On {where} it needs hk below {hk}, so the limit is h = {num_below(limit * (1 + 1e-9) / system.k)} s."


@functools.lru_cache(maxsize=64)
def _limit_on_hk(method: Multistep, swings: bool) -> float:
    return stability_limit(Linear(1.0, swings), method)
