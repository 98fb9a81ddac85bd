"""Rows of typed numbers, such as a method's coefficients. Each may be a formula, as 1/4 - sqrt(3)/6 is."""

import functools
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NoReturn

from .numbers import number_from
from .pasted import CLOSES, OPENS, RULE_SIGN, bare
from .source import Source, Token, outermost, partners
from .tokens import tokenize

DECIMAL_COMMA = "Write decimals with a point, as in 0.5, and thousands with no comma. Put a space after a comma that parts two numbers."
SPACED_MINUS = "A minus sign with a space after it could be a subtraction or a negative number. Remove that space, or put commas between the numbers."
MIXED = "A space stands inside this number or between two numbers. Write thousands with no space, and put a comma between numbers."
#: A spreadsheet writes #DIV/0!, #N/A or ### in a cell that has no number. It must not pass for a comment.
ERROR_CELL = re.compile(r"^[^#\n]*?(#(?:[A-Z¡¿][^\sa-z]|##+(?![# ]*[^\W\d])))", re.MULTILINE)


@dataclass(frozen=True)
class Row:
    """One row's numbers, and where they stood."""

    numbers: tuple[float, ...]
    bar: int | None  # how many of them stand left of an upright bar, if there is one
    under_rule: bool  # a line is ruled across the table just above it
    label: str  # the b of "b = [1/2, 1/2]"
    #: The index of a number such as "1 − 1", if it could also be two numbers, of which the second is negative.
    _doubtful: int | None
    _source: Source
    _places: tuple[Token, ...]

    def refuse(self, problem: str, index: int = 0) -> NoReturn:
        """Raise a ValueError that points at one of the numbers."""
        self._source.fail(self._places[index], problem)

    def refuse_if_doubtful(self) -> None:
        """Raise a ValueError if a minus sign in this row could mean a subtraction or a negative number."""
        if self._doubtful is not None:
            self.refuse(SPACED_MINUS, self._doubtful)

    def stands_apart(self, index: int) -> bool:
        """Whether there is room for another number in the blank before this one."""
        return bool(re.search(r"(?: {4}|\t\t)\Z", self._source.text[: self._places[index].start]))

    def followed_by(self, other: "Row") -> "Row":
        return replace(self, numbers=self.numbers + other.numbers, _places=self._places + other._places)


def read_table(name: str, text: str) -> list[Row]:
    """Rows end at a new line, a semicolon or a closing square bracket. Commas, spaces or & part their numbers."""
    source = Source(name, text)
    if error := ERROR_CELL.search(text):
        problem = "This cell holds a spreadsheet's error, and no number. A comment starts with # and a space."
        source.fail(Token("sign", error[1], *error.span(1)), problem)
    rows: list[Row] = []
    under_rule, label = False, ""
    for tokens in _lines(source, tokenize(Source(name, bare(text)))):
        if tokens[0].text == RULE_SIGN:
            under_rule, tokens = True, tokens[1:]
        if len(tokens) > 1 and tokens[1].text == "=":
            label, tokens = tokens[0].text, tokens[2:]
        if (row := _row(source, tokens)).numbers:
            rows.append(replace(row, under_rule=under_rule, label=label))
            under_rule = False
    if not rows:
        raise ValueError(f"{name} has no numbers.")
    return rows


def read_row(name: str, text: str) -> Row:
    """One list of numbers, however it is spread over lines."""
    rows = read_table(name, text)
    pairs = [row for row in rows if len(row.numbers) == 2]
    if len(rows) > 1 and pairs and max(len(row.numbers) for row in rows) == 2 and re.search(r"\d,\d", text):
        pairs[0].refuse(DECIMAL_COMMA)  # as in 0,5; 1; 0,5
    lengths = {len(row.numbers) for row in rows}
    if len(rows) > 1 and (lengths == {2} or (max(lengths) > 1 and "\t" in text.strip())):
        rows[1].refuse("This is a table, and not a list. Give one row or one column of it.")
    for above, row in itertools.pairwise(rows if lengths == {1} else ()):
        if re.search(r"\n\s*\n", text[above._places[0].end : row._places[0].start]):
            row.refuse("The cell above this number is empty. Write a number in it, or remove its line.")
    for row in rows:
        if len(row.numbers) > 1:
            row.refuse_if_doubtful()
        for index, place in enumerate(row._places):
            if place.kind == "number" and text[place.start] in "\t;,":
                row.refuse("This cell is empty. Write a number in it.", index)
        if len(row.numbers) == 2 < len(rows) and re.match(r"\d+ \d{3}\b", text[row._places[0].start :]):
            row.refuse(MIXED)  # as in a column with 1 200 in it
    return functools.reduce(Row.followed_by, rows)


def _lines(source: Source, tokens: list[Token]) -> Iterator[list[Token]]:
    line: list[Token] = []
    for token in tokens:
        if token.kind == "end" or token.text == "]":
            if line:
                yield line
            line = []
        elif token.text == "[":
            if line and line[-1].text not in ("=", "|", ",", RULE_SIGN):
                source.fail(token, "Only one row can have a factor. Multiply it into each number.")
        elif line or token.text != ",":
            line.append(token)


def _row(source: Source, tokens: list[Token]) -> Row:
    texts = [token.text for token in tokens]
    if OPENS in texts and CLOSES in texts:
        first, last = texts.index(OPENS), texts.index(CLOSES)
        entries, bar = _entries(source, tokens[first + 1 : last])
        lead = tokens[:first]
        if lead and lead[-1].text not in ("*", "-"):
            lead.append(replace(tokens[first], text="*"))
        lead.append(replace(tokens[first], text="("))
        formulas = [
            [*lead, *entry, replace(tokens[last], text=")"), *tokens[last + 1 :]] for entry in entries
        ]
    else:
        entries, bar = _entries(source, tokens)
        formulas = entries
    numbers = tuple(number_from(source, formula) for formula in formulas)
    return Row(
        numbers,
        bar,
        False,
        "",
        _doubtful(entries[bar or 0 :], tokens, bar or 0),
        source,
        tuple(entry[0] for entry in entries),
    )


def _doubtful(entries: list[list[Token]], tokens: list[Token], skipped: int) -> int | None:
    """Return the index of the first entry with a spaced minus sign, unless commas or wide gaps part the entries."""
    gaps = [after[0].start - entry[-1].end for entry, after in itertools.pairwise(entries)]
    if any(token.text in (",", "&") for token in tokens) or min(gaps, default=1) > 1:
        return None
    for index, entry in enumerate(entries, skipped):
        if any(i and entry[i].text == "-" and entry[i].start > entry[i - 1].end for i in outermost(entry)):
            return index
    return None


def _entries(source: Source, tokens: list[Token]) -> tuple[list[list[Token]], int | None]:
    """Each number's tokens, and how many numbers stand left of a bar."""
    if tokens and tokens[0].text in "({" and partners(tokens).get(0) == len(tokens) - 1:
        tokens = tokens[1:-1]
    if len(tokens) > 2 and tokens[0].text == tokens[-1].text == "|":  # a row of a Markdown table
        tokens = [replace(token, text="&") if token.text == "|" else token for token in tokens[1:-1]]

    outer = outermost(tokens)
    cuts = [i for i in outer if tokens[i].text in ("|", "&", ",")]
    entries: list[list[Token]] = []
    bar = None
    _refuse_comma_in_a_number(source, tokens, cuts)
    for before, after in itertools.pairwise([-1, *cuts, len(tokens)]):
        found = _spaced_entries(tokens[before + 1 : after])
        cut = tokens[after] if after < len(tokens) else None
        if len(found) > 1:
            _refuse_decimal_comma(source, tokens, before, after)
            _refuse_space_in_a_number(
                source, found, any(tokens[i].text != "|" for i in cuts if 0 < i < len(tokens) - 1)
            )
        if not found and cut and cut.text == ",":
            source.fail(cut, "A number is missing before this comma.")
        if not found and cut and cut.text == "&" and before >= 0:  # an empty cell
            found = [[replace(cut, kind="number", text="0")]]
        entries += found
        if cut and cut.text == "|" and bar is not None:
            source.fail(cut, "A row has at most one bar.")
        if cut and (cut.text == "|" or (cut.text == "&" and not entries)):
            bar = len(entries)
    return entries, bar


def _spaced_entries(tokens: list[Token]) -> list[list[Token]]:
    """A space parts two numbers, as in MATLAB: "1 -2" is two, and "1 - 2" is one."""

    def starts_an_entry(i: int) -> bool:
        last, token = tokens[i - 1], tokens[i]
        if token.start <= last.end or not (last.kind in ("number", "name") or last.text in ")}"):
            return False
        if token.text in "+-":
            return i + 1 < len(tokens) and tokens[i + 1].start <= token.end
        return last.text != "sqrt" and (token.kind != "sign" or token.text == "(")

    starts = [i for i in outermost(tokens) if i == 0 or starts_an_entry(i)]
    return [tokens[start:end] for start, end in itertools.pairwise([*starts, len(tokens)])]


def _refuse_space_in_a_number(source: Source, found: list[list[Token]], has_commas: bool) -> None:
    """A space parts no numbers in a row that has commas or cells, and none in "1 000"."""
    for entry, following in itertools.pairwise(found):
        across = source.text[entry[-1].end - 1 : following[0].end]
        if has_commas or re.match(r"\d(?: 0\d\d|[\u00a0\u2009\u202f]\d{3})(?!\d)", across):
            source.fail(entry[0], MIXED)


def _refuse_decimal_comma(source: Source, tokens: list[Token], *cuts: int) -> None:
    """Where spaces part the numbers, a comma between two digits can only be a decimal one."""
    for comma in (tokens[i] for i in cuts if 0 < i < len(tokens)):
        if re.fullmatch(r"\d,\d", source.text[comma.start - 1 : comma.end + 1]):
            source.fail(comma, DECIMAL_COMMA)


def _refuse_comma_in_a_number(source: Source, tokens: list[Token], cuts: list[int]) -> None:
    """As in "0, 1,000, 0": a comma between two whole numbers, where others have a space or a tab after them."""
    spaced = any(tokens[i].text == "&" or source.text.startswith(", ", tokens[i].start) for i in cuts)
    for comma in (tokens[i] for i in cuts if tokens[i].text == ","):
        before, after = source.text[: comma.start], source.text[comma.end :]
        whole = re.search(r"(?<![\w./])\d+\Z", before) and re.match(r"\d+(?![\w./])", after)
        if whole and (spaced or re.match(r"0\d", after)):
            source.fail(comma, DECIMAL_COMMA)
