"""Limits are rounded down, so that the number which a student reads is itself a step that holds."""

import math
from decimal import ROUND_FLOOR, Context

from ..wording import num


def rounded_down(value: float, digits: int) -> float:
    """Round down to significant digits. A value that misses a round number by rounding error alone keeps it."""
    return float(Context(digits, ROUND_FLOOR).create_decimal(f"{value:.12g}"))


def num_below(limit: float, beside: float = math.inf, digits: int = 3) -> str:
    """Write a limit, rounded down by at most 0.5%. If it is above the value `beside`, it also reads so."""
    for used in range(digits, 13):
        shown = rounded_down(limit, used)
        if shown >= 0.995 * limit and (shown > beside or limit <= beside * (1 + 1e-11)):
            break
    return num(shown, used)
