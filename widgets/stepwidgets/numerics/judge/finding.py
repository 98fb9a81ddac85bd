"""What a run can be found to show, and the thresholds between one finding and the next."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from .observations import Comparison
from .predictions import Mode

EXPLODED = 10  # times the true solution's size
ESCAPING = 5  # times its size, from which no run is stable; an orbit that merely turns round can reach 4
FLUNG = 2.5  # times its size, for a swing that has widened
WIDENED = 1.5  # under a method that should feed it that much
CLOSE = 1.3  # times its size, which a chaotic run may reach with the right energy
GAIN = 1.1  # a swing this many times the true one, and growing, has gained energy
LOSS = 0.95  # and one this small has lost it
NOTICEABLE = 0.02  # an error, as a share of the solution's size
INACCURATE = 0.1
LOST = 1.0  # such a run no longer resembles the solution
SENSITIVE = 2000  # times a change of the start; a mere drift in phase stays below

Name: TypeAlias = Literal[
    "explodes",
    "not yet visible",
    "outruns",
    "carried off",
    "parasitic root",
    "never settles",
    "keeps moving",
    "settles elsewhere",
    "gains energy",
    "outweighs damping",
    "marginal",
    "zigzags",
    "overshoots",
    "too large",
    "rings on",
    "sensitive",
    "growing",
    "damped",
    "other equilibrium",
    "inaccurate",
    "accurate",
    "singular",
    "stopped",
    "no reference",
]
#: The findings of instability for which the method is to blame, so that a shorter step may help.
UNSTABLE = (
    "explodes",
    "not yet visible",
    "outruns",
    "parasitic root",
    "never settles",
    "keeps moving",
    "settles elsewhere",
    "gains energy",
    "outweighs damping",
)


@dataclass(frozen=True)
class Finding:
    name: Name
    evidence: Comparison | None = None  # the measurement that shows it
    mode: Mode | None = None  # the explanation, where it agrees with what was seen
