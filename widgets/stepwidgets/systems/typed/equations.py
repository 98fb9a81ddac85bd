"""A typed system: one equation or named constant a line."""

import math
import operator
import re
import reprlib
from dataclasses import dataclass

import numpy as np

from ...numerics.equation import Vector
from .expression import Formula, Reader, constant
from .functions import CONSTANTS
from .tokens import Line, Token

MAX_LENGTH = 4000  # characters
MAX_EQUATIONS = 30
LEFT_SIDES = (  # with tokens joined by spaces
    r"(?P<name>\w+) '(?: \( (?P<clock>\w+) \))?",
    r"d ?(?P<name>\w+)(?: \( \w+ \))? / d ?(?P<clock>\w+)",
    r"d / d ?(?P<clock>\w+) (?:\( )?(?P<name>\w+)(?: \))?",
)


@dataclass(frozen=True)
class Equations:
    names: list[str]
    clock: str
    formulas: list[Formula]

    def slopes(self, t: float, y: Vector) -> Vector:
        values = [float(t), *y.tolist()]
        return np.array([formula(values) for formula in self.formulas], float)


def _lines(name: str, text: str) -> list[Line]:
    if not isinstance(text, str):
        raise TypeError(f"{name} must be text, not {reprlib.repr(text)}.")
    if len(text) > MAX_LENGTH:
        raise ValueError(f"{name} has {len(text):,} characters, and the limit is {MAX_LENGTH:,}.")
    rows = enumerate(text.splitlines(), 1)
    return [Line(part, f"line {n}") for n, row in rows for part in row.partition("#")[0].split(";")]


def _constants() -> dict[str, Formula]:
    return {name: constant(value) for name, value in CONSTANTS.items()}


def _value(line: Line, tokens: list[Token], known: dict[str, Formula]) -> float:
    value = Reader(line, tokens, known).whole()(())
    if not math.isfinite(value):
        line.fail(tokens[0].column, "This does not come to a finite number.")
    return value


def read_equations(text: str) -> Equations:
    """Read lines such as `y' = ...`, `dy/dt = ...` and `mu = 5`. A # starts a comment."""
    known = _constants()
    defined: set[str] = set()
    rights: dict[str, tuple[Line, list[Token]]] = {}
    clock = None
    for line in _lines("text", text):
        tokens = line.tokens()
        if len(tokens) > 2 and tokens[-2].text == ",":  # as equations are listed in print
            del tokens[-2]
        words = [token.text for token in tokens]
        if words == [""]:
            continue
        equals = words.index("=") if "=" in words else 0
        left, right = " ".join(words[:equals]), tokens[equals + 1 :]
        match = next(filter(None, (re.fullmatch(pattern, left) for pattern in LEFT_SIDES)), None)
        name = match["name"] if match else left
        if "' '" in left or "^" in left:
            line.fail(0, "Write a second-order equation as two lines, such as y' = v and v' = -y.")
        if not re.fullmatch(r"[^\W\d]\w*", name):
            line.fail(0, "Each line must start like y' = or dy/dt = .")
        if name in defined:
            line.fail(0, f"{name} is defined twice.")
        defined.add(name)
        if match is None:
            if {*words[equals + 1 :]} & {name, "t", *rights} - {*known}:
                line.fail(
                    0, f"A constant cannot depend on t or the unknowns. For an equation, write {name}' = ."
                )
            known[name] = constant(_value(line, right, known))
            continue
        if match["clock"] and clock not in (None, match["clock"]):
            line.fail(0, f"An earlier line differentiates by {clock}, and this one by {match['clock']}.")
        clock = clock or match["clock"]
        rights[name] = line, right

    clock = clock or "t"
    if not 0 < len(rights) <= MAX_EQUATIONS:
        raise ValueError(
            f"text must have from 1 to {MAX_EQUATIONS} equations, such as y' = -y, not {len(rights)}."
        )
    if clock in defined:
        raise ValueError(
            f"{clock} is the independent variable, so no line can define it. Choose another letter."
        )
    names = list(rights)
    known |= {name: operator.itemgetter(i) for i, name in enumerate([clock, *names])}
    return Equations(names, clock, [Reader(*right, known, names, clock).whole() for right in rights.values()])


def read_numbers(name: str, text: str) -> list[float]:
    """Read a list such as "1, 0", "[1; 0]", "1 0" or "pi/2, 0"."""
    inner = re.sub(r"^\[(.*)\]$|^\(([^()]*)\)$", r"\1\2", text.strip(), flags=re.DOTALL)
    numbers = []
    for row in _lines(name, inner):
        pieces = row.text.split(",")
        if len(pieces) == 1 and all(
            re.fullmatch(r"[-−+]?[\d.][\d.eE+−-]*", word) for word in row.text.split()
        ):
            pieces = row.text.split()
        for line in (Line(piece, name) for piece in pieces if piece.strip()):
            numbers.append(_value(line, line.tokens(), _constants()))
    return numbers
