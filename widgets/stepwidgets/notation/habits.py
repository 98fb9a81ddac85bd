"""Notations that are not read, and how to write them. These are looked for only in a text that was refused."""

import re
from collections.abc import Callable, Iterator

from .source import Refusal, Source, Token

LETTER = r"[^\W\d_]"
ROMAN = {"ii": 2, "iii": 3, "iv": 4, "vi": 6}


def _without_differentials(match: re.Match[str]) -> str:
    """M dx + N dy = 0 becomes M + N dy/dx = 0."""
    clock = "t" if re.search(r"dt\b", match[0]) else "x"
    line = re.sub(rf"(?<=[\w)]) ?d{clock}\b", "", match[0])
    line = re.sub(rf"\bd{clock}\b", "1", line)
    return re.sub(rf"(?<!{LETTER})d({LETTER})\b", rf"d\1/d{clock}", line)


def _without_operator(match: re.Match[str]) -> str:
    """(D^2 + 3D + 2)y becomes (y'' + 3y' + 2y)."""
    terms = re.split(r"(?=[+-])", match[1].replace("²", "^2"))
    for i, term in enumerate(terms):
        power = re.search(r"D(?:\^([0-9]))?", term)
        derivative = match[2] + "'" * int(power[1] or 1) if power else match[2]
        terms[i] = (
            term.replace(power[0], derivative) if power else f"{term.rstrip()} {derivative} " if term else ""
        )
    return f"({''.join(terms).strip()})"


#: What to look for, what to say, and what to put in its place.
HABITS: list[tuple[str, str, str | Callable[[re.Match[str]], str]]] = [
    (r"\b(d2?\w)\s+(d[tx]2?)\b", "A fraction has lost its line here. Write it with /.", r"\1/\2"),
    (
        rf"(?s)\A(?!.*['′’″]|.*/ ?d)(?=.*{LETTER}0).*",
        "Some PDFs turn each prime into a 0. Write derivatives with primes.",
        lambda match: re.sub(rf"(?<={LETTER})0+\b", lambda zeros: "'" * len(zeros[0]), match[0]),
    ),
    (
        rf"(?m)(?:^|(?<=\t))({LETTER}\w*(?:'*\(0\))?)\t(?=[-−.0-9])",
        "Put = between a name and its value.",
        r"\1 = ",
    ),
    (
        rf"([˙¨])({LETTER})|({LETTER}) ?([˙¨])(?!{LETTER})",
        "A dot has slipped off its letter. Write derivatives with primes.",
        lambda match: (match[2] or match[3]) + ("'" if "˙" in match[0] else "''"),
    ),
    (
        r"(?<=[0-9])(?:\{,\}|:)(?=[0-9])",
        "Write decimals with a point.",
        ".",
    ),  # Some PDFs turn it into a colon.
    (
        r"(?<=[0-9]),(?=[0-9]{3}(?:\.[0-9]|,[0-9]{3}))|(?<=[0-9],[0-9]{3}),(?=[0-9]{3})",
        "Write thousands with no comma.",
        "",
    ),
    (rf"({LETTER})(['′]+)([0-9])(?= ?=)", "Write the prime after the subscript.", r"\1\3\2"),
    (r"(?i)\bpi\(\)", "Write pi with no brackets.", "pi"),
    (r" ?(?:(?:°|\^\{?\\circ\}?) ?[CFK]\b|[℃℉])", "Leave out units.", ""),
    (
        r",? (?:on|over|in) (?:the interval )?[\[(]0, ?[\w.]+[\])]",
        "Leave out the range. The end time sets how long a run is.",
        "",
    ),
    (
        rf"\b({LETTER})_\{{?(t{{1,4}})\b(?:(?<=\{{t)\}}|(?<=\{{tt)\}})?",
        "Write a derivative with a prime, not a subscript.",
        lambda match: match[1] + "'" * len(match[2]),
    ),
    (
        rf"(?<={LETTER})\^(?:\{{\((ii|iii|iv|vi)\)\}}|[{{(](ii|iii|iv|vi)[}})])",
        "Write this derivative with primes.",
        lambda match: "'" * ROMAN[match[1] or match[2]],
    ),
    (
        r"(?s)\A(?=.*d\[[A-Z]\w*\]).*",
        "Leave out the square brackets of a concentration.",
        lambda match: re.sub(r"(d)?\[([A-Z]\w*)\]", lambda name: (name[1] or " ") + name[2], match[0]),
    ),
    (rf"\(([^()\n]*D[^()\n]*)\) ?({LETTER})\b(?!')", "Write each D as a prime.", _without_operator),
    (
        r"(?m)^(?![^\n,;]*/ ?\{?d)(?=[^\n,;]*\bd[tx]\b)(?=[^\n,;]*\bd(?![tx])\w\b)[^\n,;]*= ?0\b",
        "Divide by the differential of the independent variable.",
        _without_differentials,
    ),
]


def habits_in(text: str) -> Iterator[Refusal]:
    """A refusal for each habit in the text, with the text as it would be without it."""
    for pattern, problem, replacement in HABITS:
        if match := re.search(pattern, text):
            refusal = Source("text", text).refusal(Token("sign", match[0], *match.span()), problem)
            refusal.corrections = [re.sub(pattern, replacement, text)]
            yield refusal
