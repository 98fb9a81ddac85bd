"""Read one typed number. The sliders' boxes, answers, predictions, lists and tableaux all use this reader."""

import re
import reprlib
from collections.abc import Collection
from fractions import Fraction

from .expression import finite_value
from .latex import without_latex
from .names import Scope
from .numerals import TIMES_TEN
from .source import Refusal, Source, Token
from .tokens import tokenize
from .units import conversion, read_unit

MAX_LENGTH = 200  # A typed number may have this many characters.
#: The number may follow "h =", "h <", "about", or a calculation that ends with an equals sign.
LABEL = re.compile(r"(?P<equal>.*)[=≈≃]|(?P<bound>[^\W\d]\w*)\s*[<>≤≥]|~|about\b")
#: A unit may begin at these positions.
UNIT_START = re.compile(r"(?<![^\W\d])(?=[^\d\s])|(?<=\s)(?=1\s*/)")
#: This matches a unit in square brackets, as in 2 [s], or in a LaTeX command.
WRAPPED_UNIT = re.compile(r"(?:\\[,; ])? *\\(?:mathrm|text)\{([^{}]*)\}\Z| \[([^][]*)\]\Z")
DECIMAL_COMMA = re.compile(r"(?<![\d.,])(\d+),(?=\d+(?![\d.,]))")
THOUSANDS_OR_DECIMAL = re.compile(r"(?<![\d.,])[1-9]\d{0,2},\d{3}(?![\d.,])")
THOUSANDS = re.compile(
    r"(?<![\d.,/^])[1-9]\d{0,2}(?:(?:\s\d{3})+(?![\d/])|(?:,\d{3})+(?=\.\d)|(?:,\d{3}){2,}(?!\d))"
)


def number_from(tokens: list[Token]) -> float:
    """Return the value of a formula that has no unknowns, such as pi/2. It must be finite."""
    plain = without_latex(tokens)
    if not plain:
        tokens[0].fail("A number is missing here. Write a number such as 1/2.")
    return finite_value(plain, Scope())[0] + 0.0  # Adding zero removes the minus sign of -0.0.


def read_number(name: str, text: str, unit: str = "", labels: Collection[str] | None = None) -> float:
    """Read one number as a student would type it, and convert it to the given unit.

    Parameters
    ----------
    name : str
        The name of the quantity, with which every error message begins.
    text : str
        A number or a formula, which may have a label before it and a unit after it.
    unit : str, optional
        The unit of the result. A number that is typed without a unit is taken to be in this unit.
    labels : collection of str, optional
        The names that may come before an equals sign. By default, any text may come there.

    Returns
    -------
    float
        The number, in `unit`.

    Raises
    ------
    ValueError
        If the text is not a number, if it could be read in two ways, or if its unit cannot be converted.

    Examples
    --------
    >>> from stepwidgets.authoring import read_number
    >>> [read_number("h", text, "s") for text in ("0,25 s", "250 ms", "h = 1/4", "2.5×10^-1")]
    [0.25, 0.25, 0.25, 0.25]
    """
    if len(text) > MAX_LENGTH:
        raise ValueError(
            f"{name} has {len(text):,} characters, and the limit is {MAX_LENGTH}. Type a shorter number."
        )
    if not text.strip():
        raise ValueError(f"{name} must be a number, such as 0.25, but it is empty.")
    plain = WRAPPED_UNIT.sub(lambda found: f" {found[1] or found[2]}", text.strip().removesuffix("."))
    label = LABEL.match(plain)
    if label and (labels is None or (label["equal"] or label["bound"] or "").strip() in ("", *labels)):
        plain = plain[label.end() :].strip()
    digits, typed_unit = _split_off_unit(plain, unit)
    if doubtful := THOUSANDS_OR_DECIMAL.search(digits):
        one, other = (digits.replace(doubtful[0], doubtful[0].replace(",", sign)) for sign in ("", "."))
        raise ValueError(f"{name} could be read in two ways. Write {one.strip()} or {other.strip()}.")
    try:
        number = _value(name, digits)
    except Refusal as refusal:
        offers = [offer.strip() for offer in refusal.corrections if _is_worth_offering(offer, digits)]
        advice = f" Try {' or '.join(offers)}." if offers else ""
        raise ValueError(
            f"{name} must be a number, such as 0.25, not {reprlib.repr(text)}.{advice}"
        ) from None
    factor = conversion(typed_unit, unit) if typed_unit else 1
    if factor is None and unit:
        raise ValueError(f"{name} must be in {unit}, so {typed_unit} is the wrong unit.")
    if factor is None:
        raise ValueError(f"{name} must be a number with no unit, so {typed_unit} is the wrong unit.")
    try:
        return float(Fraction(repr(number)) * factor)  # With fractions, 28.2 ms is exactly the float 0.0282.
    except OverflowError:
        raise ValueError(
            f"{name} cannot be {reprlib.repr(text)}, which is too large for a computer to store. Type a smaller number."
        ) from None


def _split_off_unit(text: str, unit: str) -> tuple[str, str]:
    for place in range(1, len(text)):
        rest = text[place:]
        if UNIT_START.match(text, place) and (rest == unit or read_unit(rest, unit)):
            return text[:place], rest
    return text, ""


def _value(name: str, digits: str) -> float:
    digits = THOUSANDS.sub(lambda number: re.sub(r"\D", "", number[0]), digits)
    source = Source(name, DECIMAL_COMMA.sub(r"\1.", TIMES_TEN.sub(r"\1×", digits)))
    tokens = tokenize(source)
    if "#" in digits or len(tokens) < 2 or any(token.kind == "end" for token in tokens[:-1]):
        raise Refusal("A box takes exactly one number.")
    return number_from(tokens[:-1])


def _is_worth_offering(correction: str, typed: str) -> bool:
    """Return whether a suggested correction is a valid number, and does more than delete part of the typed text."""
    try:
        _value("", correction)
    except Refusal:
        return False
    return correction.strip() != "1" and not set(correction) <= set(typed)


def exactly(number: float) -> str:
    """Return a short text that reads back as the same float: 0.25, or 1/3 for 0.3333333333333333."""
    near = Fraction(number).limit_denominator(9999)
    return str(near) if len(repr(number)) > 12 and float(near) == number else repr(number).removesuffix(".0")
