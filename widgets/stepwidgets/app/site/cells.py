"""Turn a cell that has been run into HTML. Equations become MathML, which a browser shows without any script."""

import base64
import json
import re
from collections.abc import Iterator, Mapping
from html import escape
from typing import Any

from bs4 import BeautifulSoup
from latex2mathml.converter import Converter
from nbconvert.filters import strip_ansi
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from pygments import highlight
from pygments.formatters.html import HtmlFormatter
from pygments.lexers.python import PythonLexer

from .report import ANSWER, LEFT_OUT, LESSON, WIDGET, Output, Report

SHORT = 3  # A cell with at most this many lines only opens a lesson, so its code is not listed.
PICTURES = ("image/svg+xml", "image/png", "image/jpeg", "image/gif")
#: The converter knows these environments by another name.
RENAMED = re.compile(r"\\(begin|end)\{(?:aligned|align|eqnarray|gathered|gather)\*?\}")
UNSHOWN = re.compile(r"\\(?:begin|end)\{equation\*?\}|\\label\{[^}]*\}|\\nonumber|\\notag")
PRIMES = ("′", "″", "‴")


def html_of(cell: Any, report: Report, notebook: str, equations: Converter) -> str:
    """Return the cell as HTML. `notebook` is the address at which the page's notebook can be edited."""
    if cell.cell_type == "markdown":
        kind = "sw-navigation" if "navigation" in cell.metadata.get("tags", ()) else "sw-text"
        shown = _markdown(cell.source, equations, cell.get("attachments"))
        return f'<div class="sw-cell {kind}">{shown}</div>'
    if cell.cell_type != "code" or not cell.source.strip():
        return ""
    outputs = list(_without_widgets(cell.outputs, report))
    parts = [_output(output, equations) for output in outputs]
    kinds = {kind for output in outputs for kind in output.get("data", ())}
    if LEFT_OUT in kinds:
        parts.append(
            f'<p class="sw-aside">This cell has widgets that work only <a href="{escape(notebook)}">in the notebook</a>.</p>'
        )
    is_short = len([line for line in cell.source.splitlines() if line.strip()]) <= SHORT
    if not (is_short and (kinds & {LESSON, ANSWER} or "gallery(" in cell.source)):
        listing = highlight(cell.source, PythonLexer(), HtmlFormatter())
        parts.append(f'<details class="sw-source"><summary>Code</summary>{listing}</details>')
    return f'<div class="sw-cell">{"".join(parts)}</div>'


def _without_widgets(outputs: list[Output], report: Report) -> Iterator[Output]:
    for output in outputs:
        widget = output.get("data", {}).get(WIDGET)
        yield from report.widgets.get(widget["model_id"], ()) if widget else [output]


def _output(output: Output, equations: Converter) -> str:
    # Warnings are left out, because they show paths on the teacher's computer.
    if output["output_type"] == "stream":
        return _printed(output["text"]) if output["name"] == "stdout" else ""
    data = output.get("data", {})
    if LESSON in data:
        return f'<div data-lesson="{escape(data[LESSON])}"></div>'
    if ANSWER in data:
        return f'<div data-answer="{escape(json.dumps(data[ANSWER]))}"><p>{escape(data[ANSWER]["task"])}</p></div>'
    if "text/html" in data:
        return f'<div class="sw-output">{data["text/html"]}</div>'
    if written := data.get("text/markdown") or data.get("text/latex"):
        return f'<div class="sw-text">{_markdown(written, equations)}</div>'
    if kind := next((kind for kind in PICTURES if kind in data), None):
        content = base64.b64encode(data[kind].encode()).decode() if "svg" in kind else data[kind]
        words = output.get("metadata", {}).get(kind, {}).get("alt") or "A figure that this cell drew"
        return f'<img class="sw-drawn" alt="{escape(words)}" src="data:{kind};base64,{content}">'
    return _printed(data.get("text/plain", ""))


def _printed(words: str) -> str:
    return f'<pre class="sw-printed" tabindex="0">{escape(strip_ansi(words))}</pre>' if words.strip() else ""


class _Renderer(IPythonRenderer):
    equations: Converter

    def inline_math(self, body: str) -> str:
        return equation(self.equations, body, "inline")

    def block_math(self, body: str) -> str:
        return equation(self.equations, body, "block")

    def latex_environment(self, name: str, body: str) -> str:
        return equation(self.equations, rf"\begin{{{name}}}{body}\end{{{name}}}", "block")

    def _embed_image_or_attachment(self, src: str) -> str:
        """Treat a missing attachment as a missing picture, as Jupyter does, instead of stopping the build."""
        known = not src.startswith("attachment:") or src.removeprefix("attachment:") in self.attachments
        return super()._embed_image_or_attachment(src) if known else ""


def _markdown(markdown: str, equations: Converter, attachments: Mapping[str, Any] | None = None) -> str:
    """Return the Markdown as HTML. Use one `equations` converter for a whole page, because it remembers macros."""
    renderer = _Renderer(escape=False, exclude_anchor_links=True, attachments=dict(attachments or {}))
    renderer.equations = equations
    return MarkdownWithMath(renderer=renderer).render(markdown)


def equation(converter: Converter, latex: str, display: str) -> str:
    """Return the equation as MathML, or as its LaTeX source if it cannot be converted."""
    converter.display = display
    try:
        mathml = converter.convert(RENAMED.sub(r"\\\1{align*}", UNSHOWN.sub("", latex)))
    except Exception:  # The converter's errors have no common base class.
        return f"<code>{escape(latex)}</code>"
    return f'<span class="sw-equation">{mathml}</span>' if display == "block" else mathml


def lower_primes(page: BeautifulSoup) -> None:
    """Take primes out of superscripts. A text font's prime is already small and raised, so it would be too small."""
    for prime in page.select(":is(msup, msubsup) > mi:last-child"):
        if prime.string in PRIMES and (script := prime.parent):
            script.name = "msub" if script.name == "msubsup" else "mrow"
            script.wrap(page.new_tag("mrow")).append(prime)
            prime.name, prime["class"] = "mtext", "sw-prime"
