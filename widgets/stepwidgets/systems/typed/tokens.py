"""From a typed or pasted line to tokens, each of which remembers where it stood."""

import re
import unicodedata
from dataclasses import dataclass
from typing import NoReturn

SAME_AS = {
    **dict.fromkeys("′’‘´`ʹʼ", "'"),
    **dict.fromkeys('″”"', "''"),
    **dict.fromkeys("−–—‐‑‒", "-"),
    **dict.fromkeys("·⋅∙•×∗", "*"),
    **dict.fromkeys("÷∕⁄", "/"),
    **dict.fromkeys("\u200b\u200c\u200d\u2060\u2061\ufeff\u00ad", ""),  # invisible
    "\u2062": " ",  # the invisible times of equation editors
    "ˆ": "^",
    "√": " sqrt",
}
SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻"
TOKEN = re.compile(
    r"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
    r"|(?:(?i:np|numpy|math)\.)?(?P<name>[^\W\d]\w*)"
    r"|(?P<sign>\*\*|[-+*/^()\[\]{},='])"
    r"|(?P<other>\S)"
)


@dataclass(frozen=True)
class Token:
    kind: str  # "number", "name", "sign" or "end"
    text: str
    column: int


@dataclass(frozen=True)
class Line:
    """A line as typed, for pointing at a place in it."""

    text: str
    place: str  # such as "line 2"

    def fail(self, column: int, problem: str) -> NoReturn:
        before, after = self.text[max(0, column - 30) : column], self.text[column : column + 30]
        raise ValueError(
            f"{problem} See {self.place}, column {column + 1}: {before.lstrip()}▸{after.rstrip()}"
        )

    def tokens(self) -> list[Token]:
        plain, columns = "", []
        for column, letter in enumerate(self.text):
            spelled = SAME_AS.get(letter, unicodedata.normalize("NFKC", letter).replace("−", "-"))
            if letter in SUPERSCRIPTS:
                opens = column == 0 or self.text[column - 1] not in SUPERSCRIPTS
                closes = column + 1 == len(self.text) or self.text[column + 1] not in SUPERSCRIPTS
                spelled = "^(" * opens + spelled + ")" * closes
            elif "⁄" in spelled:  # ½
                spelled = f"({spelled.replace('⁄', '/')})"
            elif unicodedata.decomposition(letter).startswith("<super>"):
                self.fail(column, f"Write this power with ^, not as {letter!r}.")
            plain += spelled
            columns += [column] * len(spelled)
        found = []
        for match in TOKEN.finditer(plain):
            kind, column = str(match.lastgroup), columns[match.start()]
            if kind == "other":
                self.fail(column, f"{match[kind]!r} is not part of arithmetic.")
            found.append(Token(kind, "^" if match[kind] == "**" else match[kind], column))
        return [*found, Token("end", "", len(self.text))]
