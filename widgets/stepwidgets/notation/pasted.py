"""What comes along when a table is pasted. It is blanked out in place, so that every number keeps its position."""

import re

#: These stand for a ruled line, and for the brackets of a list that has a factor.
RULE_SIGN, OPENS, CLOSES = "¦⟦⟧"

WRAPPING = re.compile(  # of LaTeX or NumPy
    r"\\begin\{\w+\}(?:\{[lcr| ]*\})?|\\end\{\w+\}|\\[\[\]]|(?:np\.|numpy\.)?array\(|(?<=\])\s*\)"
)
RULE = re.compile(r"\\hline|^[ \t|+:]*(?:[-=_─━—–]{2}|:-|-:)[-=_─━—–|+:┼╋ \t]*(?=\r?$)", re.MULTILINE)
MARKDOWN_HEADER = re.compile(rf"\A\s*\|[^\r\n]*\|(?=[ \t]*\r?\n{RULE_SIGN})")
HEADING = re.compile(r"[\s$*]*(?:(?!sqrt)[A-Za-z][\w{},$* ]*)?")
FACTORED = re.compile(r"(?<=[*\d)])[ \t]*\[[^][;\n]*\]|\[[^][;\n]*\](?=[ \t]*[*/])")


def bare(text: str) -> str:
    text = WRAPPING.sub(lambda found: _blank(found[0]), text.replace("│", "|"))
    text = RULE.sub(lambda found: RULE_SIGN.ljust(len(found[0])), text)
    text = MARKDOWN_HEADER.sub(lambda found: _without_headings(found[0]), text)
    text = FACTORED.sub(lambda found: found[0].replace("[", OPENS).replace("]", CLOSES), text)
    return _with_cells(text)


def _blank(text: str) -> str:
    return re.sub(".", " ", text)


def _without_headings(row: str) -> str:
    return _blank(row) if all(HEADING.fullmatch(cell) for cell in row.split("|")) else row


def _with_cells(text: str) -> str:
    """A spreadsheet ends each cell with a tab, the empty ones too. Such tabs become the & of LaTeX."""
    if re.search(r"[|&\[=]", text) or not re.search(r"\S *\t+ *\S", text):
        return text
    lines = text.splitlines(keepends=True)
    indent = min(len(line) - len(line.lstrip("\t")) for line in lines if line.strip())
    ends = (max(indent, len(line.rstrip())) for line in lines)
    return "".join(
        line[:indent] + re.sub(r"(?<!,)\t", "&", line[indent:end]) + line[end:]
        for line, end in zip(lines, ends, strict=True)
    )
