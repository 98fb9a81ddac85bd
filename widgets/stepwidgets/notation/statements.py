"""Cutting the tokens into statements, each with one equals sign."""

import itertools
import re
from dataclasses import dataclass, replace

from .functions import FUNCTIONS
from .latex import without_latex
from .source import Source, Token, before, outermost, partners, swap
from .tokens import tokenize

CLOSING_WORDS = {"and", "with", "where"}  # may end a line, and lead to the next
JOINING_WORDS = CLOSING_WORDS | {"when", "for", "given", "subject", "at"}
OPENING_WORDS = JOINING_WORDS | {"solve", "let", "to", "that", "the", "initial", "condition", "conditions"}
GAPS = {",", "\\quad"}
RELATIONS = {"<", ">", "∈"}
NUMBERING = r"(?:[A-Z]\.?)?[1-9][0-9]{0,2}(?:[-–.][0-9]{1,3}){0,2}[a-d]?"  # 3, 2.1, 4b or A.2
LABEL = rf"(?:{NUMBERING}|[a-zA-Z]|[ivx]{{2,4}})"
LABEL_BEFORE = re.compile(
    rf"(?:[(\[]{LABEL}[)\]]|{LABEL}(?:[):\t]|\.(?![0-9]|[eE][-+]?[0-9]))|(?P<dash>[-–—])\s)(?!\s*[*/^='′+])\s*"
)
LABEL_AFTER = re.compile(rf"[(\[]{NUMBERING}[)\]]\Z")
ERROR_CELL = re.compile(r"#(?:DIV/0!|N/A\b|NAME\?|[A-Z]{3,6}!)")  # it would pass for a comment
#: A double quote that follows no name is not a double prime. Inside a cell, a spreadsheet doubles it.
QUOTED_CELL = re.compile(r'(?<![^\s,;=])(?<![\w)}] )["“]((?:[^"”]|""|”(?=\s*[-−–+=(]))+)["”](?![^\s,;.])')


@dataclass(frozen=True)
class Statement:
    """left = right. A range, such as 0 < t < 5, has only a left."""

    left: list[Token]
    right: list[Token]
    opening: str = ""  # the word that led to it, such as "when"
    chained: bool = False  # its right is shared with the next statement, as in a = b = 1

    @property
    def tokens(self) -> list[Token]:
        return self.left + self.right

    @property
    def lone_name(self) -> str:
        """The left side, if that is a name and nothing else."""
        first = self.left[0]
        return first.text if len(self.left) == 1 and first.kind == "name" and not first.order else ""


def read_tokens(source: Source) -> list[Token]:
    """Return the tokens of a text. A spreadsheet's quotes are left out, and its tabs become gaps."""
    if error := ERROR_CELL.search(source.text):
        place = Token("sign", error[0], *error.span())
        source.fail(place, f"{error[0]} is an error from a spreadsheet. Put a number in its place.")
    text = QUOTED_CELL.sub(lambda cell: " " + cell[1].replace('""', '"\u200b') + " ", source.text)
    tokens = without_latex(source, tokenize(Source(source.name, text)))
    done = tokens[:1]
    for last, token in itertools.pairwise(tokens):
        is_within = last.text in ("=", "+", "-", "*", "/") or token.text in ("=", "*", "/")
        is_within |= token.text in ("+", "-") and text[token.end : token.end + 1].isspace()
        if "\t" in text[last.end : token.start] and not is_within and "end" not in (last.kind, token.kind):
            done.append(Token("sign", "\\quad", last.end, token.start))
        done.append(token)
    return done


def read_statements(source: Source) -> list[Statement]:
    tokens = _unwrapped(_without_named_moments(read_tokens(source)))
    pieces = [piece for line in _lines(tokens) for piece in _pieces(line)]
    return [statement for piece in pieces for statement in _statements(source, piece)]


def _without_named_moments(tokens: list[Token]) -> list[Token]:
    """Turn y(t = 0) = 1 into y(0) = 1."""
    texts = [token.text for token in tokens]
    dropped = set()
    for i in range(len(tokens) - 5):
        if texts[i : i + 3] in (["(", "t", "="], ["(", "x", "="]) and texts[i + 4 : i + 6] == [")", "="]:
            dropped |= {i + 1, i + 2}
    return [token for i, token in enumerate(tokens) if i not in dropped]


def _unwrapped(tokens: list[Token]) -> list[Token]:
    """Brackets around whole statements, as in {x' = y, y' = -x}, only set them apart."""
    equals = list(itertools.accumulate(token.text == "=" for token in tokens))
    tokens = list(tokens)
    for first, last in partners(tokens).items():
        if equals[last] > equals[first]:
            for i in (first, last):
                tokens[i] = replace(tokens[i], text=",")
    return tokens


def _lines(tokens: list[Token]) -> list[list[Token]]:
    """A line with no equals sign continues the one before, if an operator stands at the break."""
    lines: list[list[Token]] = []
    for is_end, group in itertools.groupby(tokens, lambda token: token.kind == "end"):
        line = [] if is_end else list(itertools.dropwhile(lambda token: token.text in GAPS, group))
        if not line:
            continue
        broken = lines and (lines[-1][-1].text in ("+", "-", "*", "/", "=") or line[0].text in ("+", "-"))
        if broken and not any(token.text == "=" or token.text in RELATIONS for token in line):
            lines[-1] += line
        else:
            lines.append(line)
    return lines


def _pieces(line: list[Token]) -> list[list[Token]]:
    """Cut at the last comma, or else the first joining word, between one equals sign and the next."""
    outer = outermost(line)
    relations = [i for i in outer if line[i].text == "=" or line[i].text in RELATIONS]
    cuts = [0]
    for earlier, later in itertools.pairwise(relations):
        between = [i for i in outer if earlier + 1 < i < later - 1]
        gaps = [i for i in between if line[i].text in GAPS and not is_decimal_comma(*line[i - 1 : i + 2])]
        stops = [i + 1 for i in between if line[i].text == "."]
        # "at" is also a times t, so it joins only in "at t = 0".
        words = [
            i for i in between if line[i].text in JOINING_WORDS and (line[i].text != "at" or i == later - 2)
        ]
        cuts += gaps[-1:] or stops[-1:] or words[:1]
    return [line[start:end] for start, end in itertools.pairwise([*cuts, len(line)])]


def is_decimal_comma(left: Token, comma: Token, right: Token) -> bool:
    return left.kind == right.kind == "number" and comma.text == "," and left.end + 1 == right.start


def _trimmed(piece: list[Token]) -> tuple[list[Token], str]:
    """Without the punctuation and the words around it, and the last of those words."""
    opening = ""
    while piece and piece[-1].text in (*GAPS, ".", *CLOSING_WORDS):
        piece = piece[:-1]
    while len(piece) > 1:
        first, then = piece[:2]
        leads = then.kind in ("name", "number") or then.text in (":", ",", "\\quad", "\\frac")
        if first.text == "at":  # also a times t
            leads = leads and [token.text for token in piece[2:3]] == ["="]
        if first.text == "to":
            leads = leads and opening == "subject"
        if first.text.lower() in OPENING_WORDS and leads:
            opening = first.text.lower()
        elif first.text not in (*GAPS, ":"):
            break
        piece = piece[1:]
    return ([] if len(piece) == 1 and piece[0].text.lower() in OPENING_WORDS else piece), opening


def _statements(source: Source, piece: list[Token]) -> list[Statement]:
    piece, opening = _trimmed(piece)
    if not piece:
        return []
    _refuse_labels(source, piece)
    equals = [i for i, token in enumerate(piece) if token.text == "="]
    if not equals:
        if any(token.text in RELATIONS for token in piece):
            return [Statement(piece, [], opening)]
        has_derivative = any(token.text == "'" for token in piece)
        fix = [(piece[-1].end, piece[-1].end, " = 0")] if has_derivative else before(piece[0], "y' = ")
        source.fail(
            piece[0], "Each line must start like y' = or dy/dt = , or be another equation with an =.", fix
        )
    sides = [piece[start + 1 : end] for start, end in itertools.pairwise([-1, *equals, len(piece)])]
    for i, side in enumerate(sides):
        if not side:
            sign = piece[equals[max(i - 1, 0)]]
            fix = swap(sign, "= 0" if i else "y' =")
            source.fail(sign, "An equals sign needs something on each side.", fix)
    for i, side in enumerate(sides[1:-1]):
        if not (_is_one_value(side) and _is_one_value(sides[i])):
            starts = [
                j for j in range(1, len(side)) if side[j].start > side[j - 1].end and side[j].kind == "name"
            ]
            fixes = [[(side[j - 1].end, side[j - 1].end, ",")] for j in starts[-1:]]
            source.fail(
                piece[equals[i + 1]],
                "This is a second equals sign. Put a comma between two equations.",
                *fixes,
            )
    return [Statement(side, sides[-1], opening, chained=side is not sides[-2]) for side in sides[:-1]]


def _is_one_value(side: list[Token]) -> bool:
    """Whether it is like k, y(0) or y'(0), which may share a value with another."""
    texts = [token.text for token in side if token.text != "'"]
    return side[0].kind == "name" and (len(side) == 1 or texts[-3:] == ["(", "0", ")"]) and not _has_gap(side)


def _has_gap(side: list[Token]) -> bool:
    return any(a.end < b.start and b.kind == "name" for a, b in itertools.pairwise(side))


def _refuse_labels(source: Source, piece: list[Token]) -> None:
    """Refuse the label of an exercise or an equation, and a list's dash. Each would be read as arithmetic."""
    start, typed = piece[0].start, source.quote(piece[0], piece[-1])
    if match := LABEL_BEFORE.match(typed):
        span = start, start + match.end()
        fixes = [[(*span, "")]]
        if match["dash"]:
            problem = (
                "This dash could mark a list. Leave it out, or write a minus sign with no space after it."
            )
            source.fail(piece[0], problem, *fixes, [(*span, "-")])
        if match[0].endswith(")") and match[0] != typed:  # (t)y'
            fixes.append([(span[1], span[1], "*")])
        source.fail(piece[0], "Leave out the number of the exercise, or put a * after a factor.", *fixes)
    match = LABEL_AFTER.search(typed)
    kept = [token for token in piece if match and token.start < start + match.start()]
    if kept and len(kept) < len(piece):
        last, label = kept[-1], piece[len(kept)]
        is_stop = last.text.endswith((".", *GAPS))
        is_operand = last.text.lower().endswith((*"=+-*/^", *FUNCTIONS))
        if is_stop or (last.end < label.start and not is_operand):
            fixes = [[(last.end, piece[-1].end, "")], *([] if is_stop else [[(last.end, label.start, "*")]])]
            source.fail(label, "Leave out the number of the equation, or put a * before a factor.", *fixes)
