"""Format numbers and words for students to read."""

import math
from fractions import Fraction


def num(value: float, digits: int = 3) -> str:
    """Round a number for display, with a real minus sign and with commas between the thousands.

    Use `num_below` for a stability limit, because `num` may round up to a step size that is unstable.

    Parameters
    ----------
    value : float
        The number to show. It may be infinite.
    digits : int, default 3
        The number of significant digits.

    Examples
    --------
    >>> from stepwidgets.authoring import num
    >>> num(-0.012345), num(12345), num(2.5e-7), num(3.14159, 5)
    ('−0.0123', '12,300', '2.5e−7', '3.1416')
    """
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    text = f"{value + 0.0:.{digits}g}"
    if "e" in text:
        mantissa, exponent = text.split("e")
        text = f"{float(text):,.0f}" if 0 < int(exponent) < 6 else f"{mantissa}e{int(exponent)}"
    return text.replace("-", "−")


def num_after(start: float, elapsed: float) -> str:
    """Round start + elapsed for display, with enough digits to show three digits of `elapsed`, as in 2020.25."""
    if not start:
        return num(elapsed)
    places = max(0, 2 - math.floor(math.log10(elapsed))) if elapsed > 0 else 12
    return num(round(start + elapsed, places), 12)


def time_unit(clock: str) -> str:
    """Return the unit of an independent variable. Time is in seconds, and a variable such as x has no unit."""
    return "s" if clock in ("t", "time") else ""


def num_unlike(value: float, *boundaries: float) -> str:
    """Round a number for display, but keep enough digits to tell it apart from some boundaries.

    Parameters
    ----------
    value : float
        The number to show.
    *boundaries : float
        The numbers with which the sentence compares `value`.

    Examples
    --------
    >>> from stepwidgets.authoring import num, num_unlike
    >>> num(2.0001), num_unlike(2.0001, 2)
    ('2', '2.0001')
    """
    for digits in range(3, 16):
        if all(num(value, digits) != num(boundary, digits) for boundary in boundaries):
            return num(value, digits)
    return num(value)


def fraction(value: float, digits: int = 3) -> str:
    """Write a number as a fraction if it is a simple one, and otherwise as `num` writes it.

    Parameters
    ----------
    value : float
        The number to show. It counts as a simple fraction if its size and its denominator are below 1,000.
        But a short decimal such as 0.99, whose denominator is 100 or more, stays a decimal.
    digits : int
        The number of significant digits for a number that is not a simple fraction.

    Examples
    --------
    >>> from stepwidgets.authoring import fraction
    >>> fraction(-5 / 12), fraction(2**0.5)
    ('−5/12', '1.41')
    """
    if not abs(value) < 1000:
        return num(value, digits)
    near = Fraction(value).limit_denominator(999)
    is_decimal = near.denominator >= 100 and float(f"{value:.{digits}g}") == float(near)
    is_simple = math.isclose(near, value, rel_tol=1e-12) and not is_decimal
    return str(near).replace("-", "−") if is_simple else num(value, digits)


def percent(share: float) -> str:
    """Write a share as a percentage with two significant digits.

    Parameters
    ----------
    share : float
        The share, where 1 means 100%. A share close to 1 gets more digits, so that it is not shown as 100%.

    Examples
    --------
    >>> from stepwidgets.authoring import percent
    >>> percent(0.0253), percent(0.9996)
    ('2.5%', '99.96%')
    """
    return f"{num_unlike(100 * share, 100) if 0.99 < share < 1.05 else num(100 * share, 2)}%"


def count(number: int, noun: str) -> str:
    """Write a whole number followed by a noun in the singular or the plural.

    Parameters
    ----------
    number : int
        How many there are.
    noun : str
        The singular form of a noun whose plural ends in an added s.

    Examples
    --------
    >>> from stepwidgets.authoring import count
    >>> count(1, "step"), count(1200, "step")
    ('1 step', '1,200 steps')
    """
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def capitalized(label: str) -> str:
    """Make the first letter a capital, so that a label can begin a sentence.

    Parameters
    ----------
    label : str
        The label. Its other letters stay as they are, whereas `str.capitalize` would make them lower case.

    Examples
    --------
    >>> from stepwidgets.authoring import capitalized
    >>> capitalized("implicit Euler")
    'Implicit Euler'
    """
    return label[:1].upper() + label[1:]
