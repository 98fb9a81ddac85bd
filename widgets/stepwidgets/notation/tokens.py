"""From typed or pasted text to tokens, each of which remembers where it stood."""

import re
import unicodedata

from .source import Source, Token, swap

SAME_AS = {
    **dict.fromkeys("′’‘´`ʹʼ", "'"),
    **dict.fromkeys('″”“"', "''"),
    **dict.fromkeys("−–—‐‑‒", "-"),
    **dict.fromkeys("·⋅∙•×∗", "*"),
    **dict.fromkeys("÷∕⁄", "/"),
    **dict.fromkeys("\u200b\u200c\u200d\u2060\u2061\ufeff\u00ad", ""),  # invisible
    **dict.fromkeys("\u2062$⎧⎨⎩⎪", " "),  # the invisible times of equation editors, and frames
    **dict.fromkeys("≤⩽", "<"),
    **dict.fromkeys("≥⩾", ">"),
    **dict.fromkeys("∂ⅆ", "d"),
    "‴": "'''",
    "⁗": "''''",
    "∣": "|",
    "ˆ": "^",
    "√": " sqrt ",
    "∛": " cbrt ",
    "∞": " infinity ",
    "˙": "˙",  # may belong to the letter on either side, so it is refused
    "¨": "¨",
}
SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻"
DOTS = {"\u0307": 1, "\u0308": 2, "\u20db": 3, "\u20dc": 4}  # combining marks, and the order that each means
TOKEN = re.compile(
    r"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
    rf"|(?:(?i:np|numpy|math)\.)?(?P<name>[^\W\d][\w{''.join(DOTS)}]*)"
    r"|(?P<end>;|\\\\(?:\[[0-9.]+[a-z]{2}\])?(?![a-zA-Z]{3}))"
    r"|\\?(?P<command>\\(?:[a-zA-Z]+|.))"
    r"|(?P<sign>\.?\*\*|\.[*/^]|[:=<>]=|\S)"
)
SIGNS = {"**": "^", ".**": "^", ".^": "^", ".*": "*", "./": "/", ":=": "=", "==": "=", "<=": "<", ">=": ">"}
RAISED_ORDER = re.compile("⁽([⁰¹²³⁴⁵⁶⁷⁸⁹]{1,2})⁾")  # y⁽⁴⁾
RAISED_RUN = re.compile(f"(?:[{SUPERSCRIPTS}⁽⁾]|[^\\x00-\\x7f](?<=[ʰ-ʸˡ-ˣᴬ-ᵡᶜ-ᶿⁱⁿ]))+")


def tokenize(source: Source) -> list[Token]:
    """Every line's tokens, each followed by an "end". A # starts a comment."""
    tokens, offset = [], 0
    for row in source.text.splitlines(keepends=True):
        code = row.splitlines()[0].partition("#")[0]
        plain, places = _spelled(source, code, offset)
        for match in TOKEN.finditer(plain):
            kind = str(match.lastgroup)
            text = "" if kind == "end" else SIGNS.get(match[kind], match[kind])
            tokens.append(Token(kind, text, places[match.start()], places[match.end() - 1] + 1))
        end = offset + len(code.rstrip())
        tokens.append(Token("end", "", end, end))
        offset += len(row)
    return tokens


def _spelled(source: Source, row: str, offset: int) -> tuple[str, list[int]]:
    """The row in plain characters, and the place in the text that each came from."""
    orders: dict[int, str] = {}
    for match in RAISED_ORDER.finditer(row):
        orders |= dict.fromkeys(range(*match.span()), "")
        orders[match.end() - 1] = "'" * int(unicodedata.normalize("NFKC", match[1]))
    plain, places = "", []
    for column, letter in enumerate(row):
        spelled = SAME_AS.get(letter, unicodedata.normalize("NFKC", letter).replace("−", "-"))
        if column in orders:
            spelled = orders[column]
        elif letter == "√" and _is_defined_root(source.text, row[column + 1 :]):
            spelled = " sqrt"
        elif letter in SUPERSCRIPTS:
            opens = column == 0 or row[column - 1] not in SUPERSCRIPTS
            closes = column + 1 == len(row) or row[column + 1] not in SUPERSCRIPTS
            spelled = ("^{" if opens else "") + spelled + ("}" if closes else "")
        elif "⁄" in spelled:  # ½
            spelled = f"({spelled.replace('⁄', '/')})"
        elif unicodedata.decomposition(letter).startswith("<super>"):
            _refuse_raised_letter(source, offset + column)
        plain += spelled
        places += [offset + column] * len(spelled)
    return plain, places


def _is_defined_root(text: str, rest: str) -> bool:
    """Whether √2 is the name of a constant, as after the line sqrt2 = 1.4."""
    word = re.match(r"\w+", rest)
    defines = word and re.search(rf"(?:^|;)\s*(?:sqrt|√){word[0]}\s*=(?![^;\n]*')", text, re.MULTILINE)
    return bool(defines)


def _refuse_raised_letter(source: Source, place: int) -> None:
    runs = (match.span() for match in RAISED_RUN.finditer(source.text))
    start, end = next((span for span in runs if span[0] <= place < span[1]), (place, place + 1))
    power = Token("sign", source.text[start:end], start, end)
    lowered = unicodedata.normalize("NFKC", power.text)
    source.fail(power, f"Write this power with ^, not as {power.text[:20]!r}.", swap(power, f"^({lowered})"))
