"""The reader of one typed number. It serves the sliders' boxes, answers, predictions, lists and tableaux."""

import math
import re
import reprlib
from collections.abc import Collection
from fractions import Fraction

from .evaluate import value_of
from .expression import read_formula
from .latex import without_latex
from .names import Scope
from .source import Refusal, Source, Token
from .tokens import tokenize
from .units import conversion, read_unit

MAX_LENGTH = 200  # characters
#: What may stand before the number: "h =", "h <", "about", or the working that leads to it.
LABEL = re.compile(r"(?P<equal>.*)[=≈≃]|(?P<bound>[^\W\d]\w*)\s*[<>≤≥]|~|about\b")
#: The places at which a unit may begin.
UNIT_START = re.compile(r"(?<![^\W\d])(?=[^\d\s])|(?<=\s)(?=1\s*/)")
WRAPPED_UNIT = re.compile(
    r"(?:\\[,; ])? *\\(?:mathrm|text)\{([^{}]*)\}\Z| \[([^][]*)\]\Z"
)  # 2 [s], or in LaTeX
TIMES_TEN = re.compile(r"(?<=\d)(\s*)[xX](?=\s*10)")
DECIMAL_COMMA = re.compile(r"(?<![\d.,])(\d+),(?=\d+(?![\d.,]))")
THOUSANDS_OR_DECIMAL = re.compile(r"(?<![\d.,])[1-9]\d{0,2},\d{3}(?![\d.,])")
THOUSANDS = re.compile(
    r"(?<![\d.,/^])[1-9]\d{0,2}(?:(?:\s\d{3})+(?![\d/])|(?:,\d{3})+(?=\.\d)|(?:,\d{3}){2,}(?!\d))"
)


def number_from(source: Source, tokens: list[Token]) -> float:
    """Return the value of a formula that has no unknowns, such as pi/2. It must be finite."""
    plain = without_latex(source, tokens)
    if not plain:
        source.fail(tokens[0], "Expected a number, such as 1/2.")
    value = value_of(read_formula(source, plain, Scope()), {})
    if not math.isfinite(value):
        source.fail(tokens[0], "This does not come to a finite number.")
    return value + 0.0  # Adding zero removes the minus sign of -0.0.


def read_number(name: str, text: str, unit: str = "", labels: Collection[str] | None = None) -> float:
    """Return the number that someone typed for `name`, converted to `unit`.

    With the unit s, the texts "0.25", "0,25 s", "250 ms", "h = 1/4" and "2.5×10^-1" are all the same.
    If `labels` is given, only those names may stand before an equals sign. A unit that does not convert, and
    a text that has two readings, raise a ValueError.
    """
    if len(text) > MAX_LENGTH:
        raise ValueError(f"{name} has {len(text):,} characters, and the limit is {MAX_LENGTH}.")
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
    if factor is None:
        wanted = f"must be in {unit}" if unit else "must be a number with no unit"
        raise ValueError(f"{name} {wanted}, so {typed_unit} is the wrong unit.")
    try:
        return float(Fraction(repr(number)) * factor)  # 28.2 ms is then exactly the float 0.0282
    except OverflowError:
        raise ValueError(f"{name} is too large: {reprlib.repr(text)}.") from None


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
    return number_from(source, tokens[:-1])


def _is_worth_offering(correction: str, typed: str) -> bool:
    """Return whether the correction can be read, and does more than drop what was not understood."""
    try:
        _value("", correction)
    except Refusal:
        return False
    return not set(correction) <= set(typed)


def exactly(number: float) -> str:
    """Return a short text that reads back as the same float: 0.25, or 1/3 for 0.3333333333333333."""
    near = Fraction(number).limit_denominator(9999)
    return str(near) if len(repr(number)) > 12 and float(near) == number else repr(number).removesuffix(".0")
