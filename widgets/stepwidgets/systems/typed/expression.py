"""A recursive-descent reader that turns tokens into a function of the variables' values."""

import math
import operator
from collections.abc import Callable, Mapping, Sequence

from ...arguments import suggestion
from .functions import FUNCTIONS, divide, power
from .tokens import Line, Token

MAX_DEPTH = 40  # of brackets, signs and powers
CLOSING = {"(": ")", "[": "]", "{": "}"}

Formula = Callable[[Sequence[float]], float]
Operation = Callable[[float, float], float]


def constant(value: float) -> Formula:
    return lambda values: value


def _chain(first: Formula, rest: list[tuple[Operation, Formula]]) -> Formula:
    """A sum or a product, as a loop, so that a long one does not recurse."""
    if not rest:
        return first

    def chained(values: Sequence[float]) -> float:
        result = first(values)
        for operation, formula in rest:
            result = operation(result, formula(values))
        return result

    return chained


def _split(word: str, known: Mapping[str, Formula]) -> list[str] | None:
    """Read "xy" or "πt" as a product of known names, if there is exactly one way to."""
    ways: list[list[list[str]]] = [[[]]]
    for end in range(1, len(word) + 1):
        ways.append([[*way, word[i:end]] for i in range(end) if word[i:end] in known for way in ways[i]][:2])
    return ways[-1][0] if len(ways[-1]) == 1 else None


class Reader:
    """Reads one line. `unknowns` may be written as functions of `clock`, as in y(t)."""

    def __init__(
        self,
        line: Line,
        tokens: list[Token],
        known: Mapping[str, Formula],
        unknowns: Sequence[str] = (),
        clock: str = "t",
    ) -> None:
        self.line, self.known, self.unknowns, self.clock = line, known, unknowns, clock
        self.tokens = tokens[::-1]  # a stack, with the next token on top
        self.depth = 0

    @property
    def next(self) -> Token:
        return self.tokens[-1]

    def take(self, *signs: str) -> str:
        return self.tokens.pop().text if self.next.kind == "sign" and self.next.text in signs else ""

    def whole(self) -> Formula:
        formula = self.sum()
        self.close("", self.next)
        return formula

    def close(self, wanted: str, opener: Token) -> None:
        found = self.next
        if found.text == wanted:
            self.tokens.pop()
        elif found.text == ",":
            self.line.fail(found.column, "A comma cannot stand here. Write decimals with a point, as in 0.5.")
        elif found.kind == "end":
            self.line.fail(opener.column, f"The bracket {opener.text!r} is never closed.")
        elif found.text in CLOSING.values():
            self.line.fail(found.column, f"The bracket {found.text!r} has no partner.")
        elif found.text == "'":
            self.line.fail(
                found.column, "A derivative cannot stand on the right. Give it a name and a line of its own."
            )
        else:
            self.line.fail(found.column, f"Expected an operator before {found.text!r}.")

    def sum(self) -> Formula:
        first = self.product()
        rest: list[tuple[Operation, Formula]] = []
        while sign := self.take("+", "-"):
            rest.append((operator.add if sign == "+" else operator.sub, self.product()))
        return _chain(first, rest)

    def juxtaposed(self) -> bool:
        return self.next.kind == "name" or self.next.text in CLOSING

    def product(self) -> Formula:
        first = self.signed()
        rest: list[tuple[Operation, Formula]] = []
        while (sign := self.take("*", "/")) or self.juxtaposed():
            if not sign and rest and rest[-1][0] is divide:
                self.line.fail(self.next.column, "Is this above or below the line? Add brackets or a *.")
            rest.append((divide if sign == "/" else operator.mul, self.signed()))
        return _chain(first, rest)

    def signed(self) -> Formula:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            self.line.fail(self.next.column, f"This is nested more than {MAX_DEPTH} deep.")
        if sign := self.take("+", "-"):
            formula = _chain(constant(-1.0 if sign == "-" else 1.0), [(operator.mul, self.signed())])
        else:
            exponential = self.next.text == "e" and "e" not in self.unknowns
            formula = self.atom()
            if self.take("^"):
                bare = self.next.text not in CLOSING
                formula = _chain(formula, [(power, self.signed())])
                if exponential and bare and self.juxtaposed():
                    self.line.fail(self.next.column, "Is this part of the exponent? Add brackets or a *.")
        self.depth -= 1
        return formula

    def atom(self) -> Formula:
        token = self.tokens.pop()
        if token.kind == "number":
            if math.isinf(float(token.text)):
                self.line.fail(token.column, "This number is too large.")
            return constant(float(token.text))
        if token.kind == "name":
            return self.named(token)
        if token.text in CLOSING:
            inner = self.sum()
            self.close(CLOSING[token.text], token)
            return inner
        found = "the end of the line" if token.kind == "end" else repr(token.text)
        self.line.fail(token.column, f"Expected a number, a name or a bracket, but found {found}.")

    def named(self, token: Token) -> Formula:
        name = token.text
        if name in self.known:
            if name in self.unknowns and [t.text for t in self.tokens[-3:]] == [")", self.clock, "("]:
                del self.tokens[-3:]
            elif (
                name in self.unknowns
                and self.next.text == "["
                and self.tokens[-2].kind == "number"
                and self.tokens[-3].text == "]"
            ):
                self.line.fail(
                    self.next.column,
                    f"{name} has no parts to index. Give each unknown its own name and line.",
                )
            return self.known[name]
        if name.lower() in FUNCTIONS:
            return self.called(token)
        if len(name) <= 20 and (parts := _split(name, self.known)):
            self.tokens += [Token("name", part, token.column) for part in parts[:0:-1]]
            return self.known[parts[0]]
        plain = [known for known in self.known if known not in ("Pi", "PI", "π")]
        hint = suggestion(name, [*plain, *FUNCTIONS])
        if not hint.startswith("Did"):
            hint = f"The names here are {', '.join(plain)}. A line such as {name[:20]} = 2 defines another."
        self.line.fail(token.column, f"Unknown name {name[:40]!r}. {hint}")

    def called(self, token: Token) -> Formula:
        function, count = FUNCTIONS[token.text.lower()]
        opener = self.next
        if not self.take(*CLOSING):
            self.line.fail(
                token.column, f"{token.text} needs brackets straight after it, as in {token.text}(t)."
            )
        a = self.sum()
        if count == 1:
            self.close(CLOSING[opener.text], opener)
            return lambda values: function(a(values))
        if not self.take(","):
            self.line.fail(self.next.column, f"{token.text} takes two arguments, with a comma between them.")
        b = self.sum()
        self.close(CLOSING[opener.text], opener)
        return lambda values: function(a(values), b(values))
