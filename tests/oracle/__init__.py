"""A second opinion on verdicts, which shares no code with the judge."""

from .hard_problems import HARD_PROBLEMS
from .more_problems import MORE_PROBLEMS
from .problems import CLASSICS

PROBLEMS = CLASSICS + MORE_PROBLEMS + HARD_PROBLEMS
