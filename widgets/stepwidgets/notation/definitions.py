"""Named constants, such as k = 2, and named formulas, such as r = sqrt(x^2 + y^2)."""

import graphlib
import math
import re
from collections.abc import Collection
from dataclasses import dataclass, field

from .evaluate import value_of
from .expression import read_formula
from .functions import CONSTANTS
from .names import UNITS, Scope, meaning, same_name
from .source import Source, Token, after, swap
from .statements import CLOSING_WORDS, Statement
from .tree import Node, Symbol, symbols


@dataclass(frozen=True)
class Constant:
    value: float
    #: Where its value stands in the text. None if it follows from other constants.
    span: tuple[int, int] | None


@dataclass
class Definitions:
    constants: dict[str, Constant] = field(default_factory=dict)
    formulas: dict[str, Node] = field(default_factory=dict)  # each after those that it uses
    used: set[str] = field(default_factory=set)  # the names that they use


def read_definitions(source: Source, statements: list[Statement], scope: Scope) -> Definitions:
    """Read them, and add them to `scope`. A name means what the lines above made it, if they can explain it."""
    lines = _by_name(source, statements, scope)
    found, earlier = Definitions(), Scope()
    later: dict[str, Statement] = {}
    for name, line in lines.items():
        words = [token for token in _value_tokens(line) if token.kind == "name"]
        is_explained = all(not word.order and meaning(word.text, earlier) for word in words)
        if line.lone_name and not line.chained and is_explained:
            _warn_of_shadows(source, line, earlier, [*lines, *scope.orders])
            _add_constant(source, line, read_formula(source, line.right, earlier), earlier, found)
        else:
            later[name] = line
    scope.constants = earlier.constants
    scope.formulas = {name: [token.text for token in line.left[2::2]] for name, line in later.items()}
    trees = {name: _tree(source, line, statements, scope) for name, line in later.items()}
    for name in _in_order_of_use(source, trees, later):
        if later[name].lone_name and all(symbol in scope.constants for symbol in symbols(trees[name])):
            del scope.formulas[name]
            _add_constant(source, later[name], trees[name], scope, found)
        else:
            found.formulas[name] = trees[name]
            found.used.update(symbols(trees[name]))
    found.constants = {name: found.constants[name] for name in lines if name in found.constants}
    return found


def _value_tokens(line: Statement) -> list[Token]:
    """The right side, without an "and" that leads to the next line."""
    *value, last = line.right
    if not value or last.order or last.text not in CLOSING_WORDS:
        return line.right
    return value[:-1] if len(value) > 1 and value[-1].text == "," else value


def _by_name(source: Source, statements: list[Statement], scope: Scope) -> dict[str, Statement]:
    lines: dict[str, Statement] = {}
    for line in statements:
        token, name = line.left[0], line.left[0].text
        if name == scope.clock:
            problem = (
                f"{name} is the independent variable, so no line can define it. Runs start at {name} = 0."
            )
            source.fail(token, problem, swap(token, "", line.right[-1]))
        if name in scope.orders:
            problem = f"{name} is defined twice. For its start value, write {name}(0) = ."
            source.fail(token, problem, swap(token, f"{name}(0)", line.left[-1]))
        if name in lines:
            source.fail(token, f"{name} is defined twice. Leave one out.", swap(token, "", line.right[-1]))
        lines[name] = line
    return lines


def _tree(source: Source, line: Statement, statements: list[Statement], scope: Scope) -> Node:
    if line.chained:  # in a = b = 1, a follows b
        last = next((other for other in statements if other.right == line.right and not other.chained), None)
        if last:
            return Symbol(last.left[0].text)
    for argument in line.left[2::2]:
        if not scope.varies(argument.text):
            source.fail(
                argument,
                f"A formula's arguments must be {scope.clock} or the unknowns, as in f({scope.clock}) = ...",
            )
    for token in line.right:
        if token.order and token.order >= scope.orders.get(token.text, 0):
            source.fail(token, f"A named formula cannot hold {token.symbol}. Write it out in the equation.")
    second = line.right[1:2]
    if (
        second
        and second[0].text in UNITS
        and not meaning(second[0].text, scope)
        and line.right[0].kind == "number"
    ):
        read_formula(source, line.right, Scope())  # refuses the unit
    return read_formula(source, line.right, scope)


def _in_order_of_use(source: Source, trees: dict[str, Node], lines: dict[str, Statement]) -> list[str]:
    uses = {name: [symbol for symbol in symbols(tree) if symbol in trees] for name, tree in trees.items()}
    try:
        return list(graphlib.TopologicalSorter(uses).static_order())
    except graphlib.CycleError as error:
        token = lines[error.args[1][0]].left[0]
        problem = f"{token.text} is defined by itself. For an equation, write {token.text}' = ."
        source.fail(token, problem, after(token, "'"))


def _add_constant(source: Source, line: Statement, tree: Node, scope: Scope, found: Definitions) -> None:
    first, name = line.right[0], line.lone_name
    last = _value_tokens(line)[-1]
    value, uses = value_of(tree, scope.constants), set(symbols(tree))
    if not math.isfinite(value):
        source.fail(first, "This does not come to a finite number.", swap(first, "1", last))
    if (
        len(line.right) > 1
        and first.kind == "number"
        and line.right[1].text in UNITS
        and first.end < line.right[1].start
    ):
        unit = line.right[1].text
        source.warn(
            f"In {name} = {source.quote(first, last)[:40]}, {unit} is read as a factor. Leave out a unit, or write * before a factor."
        )
    scope.constants[name] = value
    found.constants[name] = Constant(value, None if uses else (first.start, last.end))
    found.used |= uses


def _warn_of_shadows(source: Source, line: Statement, earlier: Scope, names: Collection[str]) -> None:
    for token in line.right:
        word = token.text
        if token.kind != "name" or word in earlier.constants or word == line.lone_name or word not in names:
            continue
        read_as = f"{CONSTANTS[word]:.4g}" if word in CONSTANTS else "·".join(meaning(word, earlier) or [])
        source.warn(
            f"In the line for {line.lone_name}, {word} is read as {read_as}. To use your own {word}, rename it."
        )


def warn_of_unused(source: Source, definitions: Definitions, used: Collection[str], scope: Scope) -> None:
    for name in [*definitions.constants, *definitions.formulas]:
        if name in used or name in definitions.used:
            continue
        kind = "constant" if name in definitions.constants else "formula"
        advice = ""
        match = re.fullmatch(r"(.+?)_?(?:0|o|init|initial|start)", name)
        if unknown := match and same_name(match[1], scope.orders):
            advice = f" To give a start value, write {unknown}(0) = {name}."
        elif match and match[1] == scope.clock:
            advice = f" Runs start at {scope.clock} = 0."
        elif name in ("h", "dt", "T", "t_end", "tmax", "t_max"):
            advice = " The step and the end time are not set in the text."
        elif kind == "formula":
            advice = f" For an equation, write {name}' = ."
        elif match:
            advice = f" A start value is written as {next(iter(scope.orders))}(0) = 1."
        source.warn(f"The {kind} {name} is unused.{advice}")
