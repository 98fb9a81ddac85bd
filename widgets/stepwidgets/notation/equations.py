"""A typed system: equations of any order, named constants and start values."""

import contextlib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from .definitions import Constant, read_definitions, settle_unused
from .expression import read_formula
from .first_order import Slopes, first_order_form, solve
from .habits import habits_in
from .names import Scope
from .outline import MAX_EQUATIONS, Outline, outline_of, passed_ranges
from .quantities import refuse_unit
from .source import Refusal, Source, after, edited, swap
from .starts import columns_of, given_starts, named_starts, read_numbers, read_starts, start_state
from .statements import Statement, read_statements
from .tree import numeral, symbols, written

__all__ = ["Equations", "read_equations", "read_numbers"]

LONGEST_CORRECTED = 1000  # characters; a longer text gets its advice in words only
MOST_CORRECTIONS = 12  # made one after another, to reach a text that can be read


@dataclass(frozen=True, eq=False)
class Equations:
    text: str
    scope: Scope
    slopes: Slopes
    constants: dict[str, Constant]
    starts: dict[str, float]  # those in the text
    form: list[str]  # the first-order system, as it was read
    remarks: list[str]  # on parts of the text that have no effect

    @property
    def names(self) -> list[str]:
        """The columns: y, y', ... for each unknown."""
        return columns_of(self.scope.orders)

    @property
    def clock(self) -> str:
        return self.scope.clock

    @property
    def is_second_order(self) -> bool:
        return all(order == 2 for order in self.scope.orders.values())

    def start(self, y0: Any) -> list[float]:
        """Return the start state from the text and y0 together."""
        return start_state(self.starts, self.scope, y0)

    def starts_left_to(self, y0: Any) -> list[float]:
        """Return the values that y0 gives to the columns that have none in the text."""
        missing = [name for name in self.names if name not in self.starts]
        given = given_starts(y0, self.scope, missing) if missing else {}
        return [given[name] for name in missing if name in given]

    def with_constants(self, values: Mapping[str, float]) -> str:
        """The text with other values for constants, none of which may follow from another."""
        spans = {name: constant.span for name, constant in self.constants.items() if constant.span}
        return edited(self.text, [(*spans[name], numeral(value)) for name, value in values.items()])


def read_equations(text: str, y0: Any = None) -> Equations:
    """Read equations as docs/equations.md describes. The names in y0 help to tell what the unknowns are."""
    started: list[str] = []
    with contextlib.suppress(ValueError):  # reported when the start values are read
        if named := named_starts(y0):
            started = [statement.left[0].text for statement in named[1]]
    try:
        return _read(text, started)
    except Refusal as refusal:
        # A known habit is the better explanation, if doing without it leads to a text that can be read.
        habits = habits_in(text) if len(text) <= LONGEST_CORRECTED else ()
        known = next((habit for habit in habits if _mended(habit.corrections, started)), refusal)
        raise ValueError(str(known) + _advice(text, known, started)) from None


def _advice(text: str, refusal: Refusal, started: Collection[str]) -> str:
    """The corrections that were seen to work, each as one line or as the whole text."""
    if len(text) > LONGEST_CORRECTED:
        return ""
    advice = ""
    for corrected in dict.fromkeys(_mended(refusal.corrections, started)):
        old, new = text.splitlines(), corrected.splitlines()
        changed = [i for i, (a, b) in enumerate(zip(old, new, strict=False)) if a != b]
        advice += "\nOr" if advice else "\nTry"
        if len(old) == len(new) > 1 and len(changed) == 1 and new[changed[0]].strip():
            advice += f" as line {changed[0] + 1}: {new[changed[0]].strip()}"
        else:
            advice += (":\n" if len(new) > 1 else ": ") + corrected.strip()
    return advice


def _mended(
    texts: Sequence[str], started: Collection[str], tries: int = MOST_CORRECTIONS, branches: bool = True
) -> list[str]:
    """Return the texts that can be read once any further faults are corrected too.

    The first fault that has several corrections gives a text for each. Later faults take their first correction.
    """
    mended = []
    for text in texts if tries else ():
        try:
            mended.append(_read(text, started).text)
        except Refusal as refusal:
            further = next(habits_in(text), refusal).corrections
            may_branch = branches and len(texts) == 1
            mended += _mended(further if may_branch else further[:1], started, tries - 1, may_branch)
        except ValueError:
            continue
    return mended


def _read(text: str, started: Collection[str]) -> Equations:
    source = Source("text", text)
    outline = outline_of(source, read_statements(source), started)
    scope = _scope(source, outline)
    definitions = read_definitions(source, outline.definitions, scope)
    sides = []
    for line in outline.equations:
        refuse_unit(source, line, scope, is_equation=True)
        left, right = (read_formula(source, side, scope) for side in (line.left, line.right))
        sides.append((line, left, right))
    solution = solve(source, sides, scope)
    slopes = Slopes(solution, definitions.formulas, scope)
    if slopes.is_always_singular():
        source.fail(
            outline.equations[-1].left[0],
            f"These equations repeat or contradict each other, so they do not say what "
            f"{' and '.join(solution.coupled)} are. Replace one by an independent equation.",
        )
    starts, used = read_starts(source, outline.starts, scope, [*outline.equations, *outline.definitions])
    remarks = [f"The range {typed} does not set the end time." for typed in passed_ranges(source, outline)]
    used.update(name for _, *trees in sides for tree in trees for name in symbols(tree))
    if spare := settle_unused(source, definitions, used, starts, scope):
        remarks.append(f"No equation uses {', '.join(spare)}.")
    form = first_order_form(solution, scope)
    form += [f"{name} = {written(tree)}" for name, tree in definitions.formulas.items()]
    return Equations(source.text, scope, slopes, definitions.constants, starts, form, remarks)


def _scope(source: Source, outline: Outline) -> Scope:
    if not outline.equations:
        _refuse_no_equation(source, outline.definitions)
    scope = Scope(orders=outline.orders, clock=outline.clock or "t")
    tokens = [token for equation in outline.equations for token in equation.tokens]
    if scope.clock in scope.orders:
        token = next(token for token in tokens if token.text == scope.clock)
        problem = (
            f"{scope.clock} is the independent variable, so no line can define it. Choose another letter."
        )
        source.fail(token, problem, swap(token, "y" + "'" * token.order))
    if not outline.clock and not any(token.text == "t" for token in tokens):
        scope.unlabelled = next(token for token in tokens if token.order)
    return scope


def _refuse_no_equation(source: Source, definitions: list[Statement]) -> None:
    problem = f"text must have from 1 to {MAX_EQUATIONS} equations, such as y' = -y, not 0."
    if not definitions:
        raise ValueError(problem)
    line = definitions[-1]
    token = line.left[0]
    name, fix = token.text, after(token, "'")
    words = [word.text for word in line.right]
    for unknown in (name.removeprefix("d").removesuffix("dt"), name.removesuffix("dot").removesuffix("_")):
        if unknown and unknown != name and name not in words:  # dy, dydt or ydot
            name, fix = unknown, swap(token, f"{unknown}'")
            fix += swap(line.right[-1], "") if words[-1] == "dt" else []
            break
    source.fail(token, f"{problem} For an equation, write {name[:40]}' = .", fix)


def read_problem(text: str, y0: Any = None) -> tuple[Equations, list[float]]:
    """Return the equations in the text, and their start values."""
    equations = read_equations(text, y0)
    return equations, equations.start(y0)
