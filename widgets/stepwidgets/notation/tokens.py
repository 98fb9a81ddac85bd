"""From typed or pasted text to tokens, each of which remembers where it stood."""

import re
import unicodedata

from .source import Source, Token

SAME_AS = {
    **dict.fromkeys("′’‘´`ʹʼ", "'"),
    **dict.fromkeys('″”“"', "''"),
    **dict.fromkeys("−–—‐‑‒", "-"),
    **dict.fromkeys("·⋅∙•×∗", "*"),
    **dict.fromkeys("÷∕⁄", "/"),
    **dict.fromkeys("\u200b\u200c\u200d\u200e\u200f\u202a\u202c\u2060\ufeff", ""),  # invisible
    **dict.fromkeys(
        "\u2061\u2062\u2064$⎧⎨⎩⎪", " "
    ),  # the invisible operators of equation editors, and frames
    **dict.fromkeys("≤⩽", "<"),
    **dict.fromkeys("≥⩾", ">"),
    **dict.fromkeys("∂𝜕", "d"),
    **dict.fromkeys("º˚◦", "°"),
    "\u2063": ",",  # the invisible comma
    **dict.fromkeys("█■", " "),  # Word writes a system as {█(x^'=y@y^'=-x)┤
    "@": ",",
    "┤": "}",
    "〖": "(",  # Word groups with these
    "〗": ")",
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
DOTS = {"\u0307": 1, "\u0308": 2, "\u20db": 3, "\u20dc": 4}  # combining marks, and the order that each means
TOKEN = re.compile(
    r"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
    rf"|(?:(?i:np|numpy|math)\.)?(?P<name>[^\W\d][\w{''.join(DOTS)}]*)"
    r"|(?P<end>;|\\\\(?:\[[0-9.]+[a-z]{2}\])?(?![a-zA-Z]{3}))"
    r"|\\?(?P<command>\\(?:[a-zA-Z]+|.))"
    r"|(?P<sign>\.?\*\*|\.[*/^]|[:=<>]=|\S)"
)
SIGNS = {"**": "^", ".**": "^", ".^": "^", ".*": "*", "./": "/", ":=": "=", "==": "=", "<=": "<", ">=": ">"}

RAISED_DIGIT = "[⁰¹²³⁴-⁹]"
#: Runs of characters that are spelled out together. In a spelling, {} stands for the run in plain characters.
RUNS = {
    rf"{RAISED_DIGIT}+[⁄/][₀-₉]+|[¼-¾⅐-⅞]": "({})",  # ¹⁄₂ and ½
    r"(?<![\w)\]}])³√": " cbrt ",
    rf"(?<![\w)\]}}]){RAISED_DIGIT}+√|∜": "∜",  # any other root is refused
    rf"(?:{RAISED_DIGIT}|[⁺⁻⁽⁾ⁱⁿʰ-ʸˡ-ˣᴬ-ᵡᶜ-ᶿ])+": "^{{{}}}",
    "[ₐ-ₜᵢ-ᵪ]+": "_{}",
    rf"\s(?=[{''.join(DOTS)}])": "",  # Word puts a space between a letter and its dot
}
RUN_OR_CHARACTER = re.compile("|".join(f"({pattern})" for pattern in RUNS) + "|.")


def tokenize(source: Source) -> list[Token]:
    """Every line's tokens, each followed by an "end". A # starts a comment."""
    tokens, offset = [], 0
    for row in source.text.splitlines(keepends=True):
        code = row.splitlines()[0].partition("#")[0]
        plain, places = _spelled(code, offset)
        for match in TOKEN.finditer(plain):
            kind = str(match.lastgroup)
            text = "" if kind == "end" else SIGNS.get(match[kind], match[kind])
            tokens.append(Token(kind, text, places[match.start()][0], places[match.end() - 1][1]))
        end = offset + len(code.rstrip())
        tokens.append(Token("end", "", end, end))
        offset += len(row)
    return tokens


def _spelled(row: str, offset: int) -> tuple[str, list[tuple[int, int]]]:
    """Return the row in plain characters, and the span of the text that each came from."""
    plain, places = "", []
    for match in RUN_OR_CHARACTER.finditer(row):
        spelled = "".join(SAME_AS.get(letter, unicodedata.normalize("NFKC", letter)) for letter in match[0])
        spelled = spelled.replace("−", "-").replace("⁄", "/")
        if match.lastindex:
            spelled = list(RUNS.values())[match.lastindex - 1].format(spelled)
        plain += spelled
        places += [(offset + match.start(), offset + match.end())] * len(spelled)
    return plain, places
