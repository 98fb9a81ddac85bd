"""Rules that cut a frame into substeps, so that nothing moves far in one of them."""

import math
from dataclasses import dataclass

from ..arguments import choice, real, suggests_keywords

ROUNDING = 1e-12  # relative; a ratio this close to a whole number is that number


@dataclass(frozen=True, init=False)
class Cfl:
    """Aim to move no particle more than `x` in one substep.

    The "speed" rule looks at the fastest particle once a frame. The "acceleration" rule looks
    before every substep, and allows for the speed that the substep itself adds.
    """

    x: float
    rule: str

    @suggests_keywords
    def __init__(self, x: float, rule: str = "speed") -> None:
        object.__setattr__(self, "x", real("x", x, above=0))
        object.__setattr__(self, "rule", choice("rule", rule, ("speed", "acceleration")))


def speed_rule(speed: float, h: float, x: float) -> int:
    """How many equal substeps keep a particle at this speed within x each?"""
    return max(1, math.ceil(speed * h / x * (1 - ROUNDING)))


def acceleration_rule(speed: float, a: float, x: float) -> float:
    """The largest dt with speed*dt + a*dt² <= x."""
    root = speed + math.hypot(speed, 2 * math.sqrt(a * x))
    return 2 * x / root if root > 0 else math.inf


def next_substep(cfl: Cfl, speed: float, a: float, left: float) -> float:
    """The acceleration rule's dt, cut to end exactly on the frame, of which `left` remains."""
    dt = acceleration_rule(speed, a, cfl.x)
    return left if dt >= left * (1 - 1e3 * ROUNDING) else dt
