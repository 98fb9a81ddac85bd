"""Named constants, such as k = 2, and named formulas, such as r = sqrt(x^2 + y^2)."""

import graphlib
import math
import re
from collections.abc import Collection
from dataclasses import dataclass, field

from .expression import read_formula
from .names import Scope, meaning, same_name
from .quantities import refuse_unit
from .source import Source, Token, after, swap
from .starts import columns_of, finite_value, removal
from .statements import Statement
from .tree import Node, symbols

#: The names that a homework sheet gives to the step, the end time and the number of steps.
SETTING = re.compile(r"h|dt|[Δδ]t|T|t_?(?:end|max|f|final|stop)|steps")
LIKE_A_START = re.compile(r".*(?:0|init|initial|start)|._?[oi]|ic|IC")


@dataclass(frozen=True)
class Constant:
    value: float
    #: Where its value stands in the text. None if it follows from other constants.
    span: tuple[int, int] | None


@dataclass
class Definitions:
    lines: dict[str, Statement]
    constants: dict[str, Constant] = field(default_factory=dict)
    formulas: dict[str, Node] = field(default_factory=dict)  # each after those that it uses
    used: set[str] = field(default_factory=set)  # the names that they use


def read_definitions(source: Source, statements: list[Statement], scope: Scope) -> Definitions:
    """Read the definitions, and add them to `scope`. Their order in the text does not matter."""
    found = Definitions(_by_name(source, statements, scope))
    scope.constants = dict.fromkeys(found.lines, math.nan)  # until each is worked out
    values = {name: _value(source, line, statements, scope) for name, line in found.lines.items()}
    uses = {name: _names_in(tokens, scope) for name, tokens in values.items()}
    for name in _in_order_of_use(source, uses, found.lines):
        line, tokens = found.lines[name], values[name]
        if line.lone_name and not any(map(scope.varies, uses[name])):
            scope.constants[name], used = finite_value(source, tokens, scope)
            span = None if used else (tokens[0].start, tokens[-1].end)
            found.constants[name] = Constant(scope.constants[name], span)
        else:
            found.formulas[name] = read_formula(source, tokens, scope)
            used = set(symbols(found.formulas[name]))
            scope.formulas[name] = [token.text for token in line.left[2::2]]
            del scope.constants[name]
        found.used |= used
    for argument in (token for line in statements for token in line.left[2::2]):
        if not scope.varies(argument.text):
            problem = (
                f"A formula's arguments must be {scope.clock} or the unknowns, as in f({scope.clock}) = ..."
            )
            source.fail(argument, problem)
    found.constants = {name: found.constants[name] for name in found.lines if name in found.constants}
    return found


def _by_name(source: Source, statements: list[Statement], scope: Scope) -> dict[str, Statement]:
    lines: dict[str, Statement] = {}
    for line in statements:
        token, name = line.left[0], line.left[0].text
        if name == scope.clock:
            problem = (
                f"{name} is the independent variable, so no line can define it. Runs start at {name} = 0."
            )
            source.fail(token, problem, removal(source, line))
        if name in scope.orders:
            problem = f"{name} is defined twice. For its start value, write {name}(0) = ."
            source.fail(token, problem, swap(token, f"{name}(0)", line.left[-1]))
        if name in lines:
            source.fail(token, f"{name} is defined twice. Leave one out.", removal(source, line))
        lines[name] = line
    return lines


def _value(source: Source, line: Statement, statements: list[Statement], scope: Scope) -> list[Token]:
    """Return the tokens that give a definition its value. In a = b = 1, the value of a is b."""
    if line.chained:
        for other in statements:
            if other.right == line.right and not other.chained:
                return other.left[:1]
    for token in line.right:
        if token.order and token.order >= scope.orders.get(token.text, 0):
            source.fail(token, f"A named formula cannot hold {token.symbol}. Write it out in the equation.")
    refuse_unit(source, line, scope)
    return line.right


def _names_in(tokens: list[Token], scope: Scope) -> list[str]:
    return [name for token in tokens if token.kind == "name" for name in meaning(token.text, scope) or []]


def _in_order_of_use(source: Source, uses: dict[str, list[str]], lines: dict[str, Statement]) -> list[str]:
    try:
        return [name for name in graphlib.TopologicalSorter(uses).static_order() if name in lines]
    except graphlib.CycleError as error:
        token = lines[error.args[1][0]].left[0]
        problem = f"{token.text} is defined by itself. For an equation, write {token.text}' = ."
        source.fail(token, problem, after(token, "'"))


def settle_unused(
    source: Source, definitions: Definitions, used: Collection[str], starts: dict[str, float], scope: Scope
) -> list[str]:
    """Add an unused y0 to `starts`, and refuse other names that were meant to do something. Return the rest."""
    spare = []
    for name, line in definitions.lines.items():
        if name in used or name in definitions.used:
            continue
        token, unused, without = line.left[0], f"No equation uses {name[:40]}.", removal(source, line)
        if name in definitions.formulas:
            problem = f"{unused} Leave it out, or write {name[:40]}' = if it is an equation."
            source.fail(token, problem, swap(token, f"{name}'", line.left[-1]), without)
        value = scope.constants[name]
        owner = same_name(re.sub(r"_?0$", "", name), [*scope.orders, scope.clock])
        missing = [column for column in columns_of(scope.orders) if column not in starts]
        if owner == scope.clock:
            if value:
                source.fail(token, f"{unused} Runs start at {scope.clock} = 0.", without)
        elif owner:
            if starts.setdefault(owner, value) != value:
                source.fail(token, f"{owner} has two start values. Leave one out.", without)
        elif SETTING.fullmatch(name):
            source.fail(token, f"{unused} The step and the end time are not set in the text.", without)
        elif missing and (LIKE_A_START.fullmatch(name) or (name == "v" and missing[-1].endswith("'"))):
            column = next((each for each in missing if each[0] == name[0].lower()), missing[-1])
            problem = f"{unused} A start value is written as in {column}(0) = 1."
            source.fail(token, problem, swap(token, f"{column}(0)"), without)
        else:
            spare.append(name)
    return spare
