"""The text as it was typed, for pointing at a place in it and proposing a correction."""

import reprlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NoReturn

MAX_LENGTH = 4000  # characters
CLOSING = {"(": ")", "[": "]", "{": "}", "\\lvert": "\\rvert", "\\frac": "\\endfrac"}

Edit = tuple[int, int, str]  # what to put in place of text[start:end]
Fix = Sequence[Edit]


@dataclass(frozen=True)
class Token:
    """A number, name, function, sign, LaTeX command or end of a line, which stood at text[start:end]."""

    kind: str
    text: str
    start: int
    end: int
    order: int = 0  # of a name: how often it is differentiated
    by: str = ""  # of a derivative: the independent variable, if the notation names it

    @property
    def symbol(self) -> str:
        return self.text + "'" * self.order


class Refusal(ValueError):
    """A text that cannot be read. `corrections` are whole texts that mend the fault that was met first."""

    corrections: Sequence[str] = ()


class Source:
    """The text of the argument `name`."""

    def __init__(self, name: str, text: str) -> None:
        if not isinstance(text, str):
            raise TypeError(f"{name} must be text, not {reprlib.repr(text)}.")
        if len(text) > MAX_LENGTH:
            raise ValueError(f"{name} has {len(text):,} characters, and the limit is {MAX_LENGTH:,}.")
        self.name, self.text = name, text

    def quote(self, first: Token, last: Token | None = None) -> str:
        return self.text[first.start : (last or first).end]

    def fail(self, token: Token, problem: str, *fixes: Fix) -> NoReturn:
        raise self.refusal(token, problem, *fixes)

    def refusal(self, token: Token, problem: str, *fixes: Fix) -> Refusal:
        rows = (self.text[: token.start] + "▸").splitlines()
        rest = (self.text[token.start :].splitlines() or [""])[0]
        place = f"line {len(rows)}" if self.name == "text" else self.name
        if self.name != "text" and len(self.text.strip().splitlines()) > 1:
            place += f", line {len(rows)}"
        excerpt = rows[-1][-31:].lstrip() + rest[:30].rstrip()
        refusal = Refusal(f"{problem} See {place}, column {len(rows[-1])}: {excerpt}")
        refusal.corrections = [edited(self.text, fix) for fix in fixes]
        return refusal


def edited(text: str, edits: Fix) -> str:
    for start, end, new in sorted(edits, reverse=True):
        text = text[:start] + new + text[end:]
    return text


def swap(first: Token, new: str, last: Token | None = None) -> list[Edit]:
    """Put `new` in place of the tokens from `first` to `last`."""
    return [(first.start, (last or first).end, new)]


def before(token: Token, new: str) -> list[Edit]:
    return [(token.start, token.start, new)]


def after(token: Token, new: str) -> list[Edit]:
    return [(token.end, token.end, new)]


def bracket(first: Token, last: Token) -> list[Edit]:
    return before(first, "(") + after(last, ")")


def partners(tokens: Sequence[Token]) -> dict[int, int]:
    """For the position of each opening bracket that is closed, the position of its partner."""
    found, waiting = {}, []
    for i, token in enumerate(tokens):
        if token.text in CLOSING:
            waiting.append(i)
        elif waiting and token.text == CLOSING[tokens[waiting[-1]].text]:
            found[waiting.pop()] = i
    return found


def outermost(tokens: Sequence[Token]) -> list[int]:
    """The positions of the tokens that are inside no pair of brackets."""
    closes, found, i = partners(tokens), [], 0
    while i < len(tokens):
        found.append(i)
        i = closes.get(i, i) + 1
    return found


def added(source: Source, line: str) -> Fix:
    """A new statement at the end of the text."""
    end = len(source.text.rstrip())
    on_one_line = len(source.text.strip().splitlines()) == 1 and "#" not in source.text
    return after(Token("end", "", end, end), ("; " if on_one_line else "\n") + line)
