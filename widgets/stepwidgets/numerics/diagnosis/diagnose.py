"""Say which method a student's code really is, and where it goes wrong."""

import contextlib
import copy
import warnings
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ...arguments import suggests_keywords
from ..equation import UserCodeError
from ..method import Method
from ..newton import SolveFailed
from ..student.adapter import OwnMethod, adapted
from ..student.code import Habits, expects_rows, is_final
from ..student.forms import Form, NotWritten, ReturnsMatrix, uses_arrays
from ..user_code import as_method
from . import arrays, loops, words
from .adaptive import adaptive_report
from .identify import UNREADABLE, report_on_formula
from .known import Known
from .matching import H, as_meant, variants
from .problem import FAILURES, START, Problem
from .reading import takes_previous_position
from .report import Fault, Report

PATIENCE = 0.25  # seconds for one call, as the test equations are tiny
SIZES = (2, 1, 3, 4)  # of the test equations, in the order in which they are tried
HAS_MISTAKE = "The code has a mistake."
ONE_UNKNOWN = "The code handles one unknown only. It cannot run a system of several equations."
WRONG_FOR_SYSTEMS = "The code is right for one unknown, but it is wrong for two unknowns."
TOO_LARGE = "The code gives numbers that are too large to store, even on a simple test equation."
IRREGULAR = (
    "The number of values that the code passes to f or returns changes from call to call, so its method cannot be read. "
    "Check that each state has as many components as the start value."
)


@suggests_keywords
def diagnose(function: Any, meant: Any = None) -> Report:
    """Say which method some code really is, and find its mistakes.

    The code is run on small test equations. Its formula is measured, so no list of known mistakes is needed.

    Parameters
    ----------
    function
        One step such as `(f, t, y, h)`, a whole solver such as `(f, y0, t0, tf, h)`, a mechanical step such as
        `(x, v, a, dt)`, or an object with a method `step`. The names of the parameters say which is which.
    meant
        The method that the code should be: a name, a `RungeKutta` or a `Multistep`. By default the code is compared
        with the nearest known method.

    Returns
    -------
    Report
        It is true if the code is the method that was meant. Without `meant`, it is true if the code converges and
        shows no mistake. It has `.text`, `.method`, `.order`, and the tableau in `.A`, `.b` and `.c`.

    Examples
    --------
    >>> import stepwidgets as sw
    >>> def heun(f, t, y, h):
    ...     k1 = f(t, y)
    ...     k2 = f(t + h, y + k1)
    ...     return y + h / 2 * (k1 + k2)
    >>> report = sw.diagnose(heun, meant="heun")
    >>> bool(report), report.order
    (False, 0)
    >>> "A factor h is missing from k1." in report.text
    True
    """
    return report_on(as_method(function), None if meant is None else as_meant(meant))


def report_on(method: Method, meant: Method | None = None, size: int | None = None) -> Report:
    """Return the report on a method. An error in a student's code is part of the report, and is not raised."""
    knowns = variants(meant) if meant else []
    if not isinstance(method, OwnMethod):
        return report_on_formula(
            method, Problem(size or 2 + 2 * method.mechanical, True, method.mechanical), knowns
        )
    given = method.adapter.code.given
    with contextlib.suppress(Exception):  # the student's own object must not remember these calls
        given = copy.deepcopy(given)
    own = adapted(given, method.label)
    own.adapter.code.guard.patience = PATIENCE
    with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
        try:
            problem, errors = _suited_problem(own, size)
            report = _report(own, problem, knowns, arrays.is_for_numbers(method.adapter.code))
            if errors and problem.size == 1 + own.mechanical:
                report = _for_one_unknown(report, errors[0], uses_arrays(own.adapter.code.function))
        except UserCodeError as error:
            is_unwritten = isinstance(error, NotWritten) or isinstance(error.__cause__, NotImplementedError)
            report = Report(False, str(error), is_unwritten=is_unwritten)
        except (ArithmeticError, SolveFailed):
            report = Report(False, TOO_LARGE)
        except (IndexError, ValueError):
            report = Report(False, IRREGULAR)
    if legend := words.symbols(" ".join(report.slips)):
        report = replace(report, cost=f"{report.cost} {legend}".strip())
    printing = own.adapter.code.guard.remark(own.label)
    return replace(report, remarks=[*report.remarks, printing]) if printing else report


def _for_one_unknown(report: Report, error: UserCodeError, is_for_arrays: bool) -> Report:
    """Return the report on code that has run with one unknown, but that gave this error with two."""
    if not isinstance(error, ReturnsMatrix):
        return replace(report, remarks=[*report.remarks, ONE_UNKNOWN])
    if not is_for_arrays:
        return replace(report, remarks=[*report.remarks, ONE_UNKNOWN, str(error)])
    if report:  # it has no slips, so that a run with one unknown, which is right, gets no warning
        return Report(False, f"{WRONG_FOR_SYSTEMS} {error}")
    return replace(report, remarks=[*report.remarks, str(error)])


def _report(method: OwnMethod, problem: Problem, meant: Sequence[Known], is_for_numbers: bool) -> Report:
    """Return the report on the formula, together with the mistakes in the rest of the code."""
    solver = method.adapter.solver
    # The searches for mistakes use artificial equations. If the code fails on one, that search shows nothing.
    with contextlib.suppress(*FAILURES):
        if arrays.stores_whole_numbers(method, problem):
            return Report(False, HAS_MISTAKE, [arrays.WHOLE_NUMBERS], words.cost(0, None))
    if (adaptive := adaptive_report(method.adapter, problem, meant)) is not None:
        return adaptive
    shared = arrays.shared_array(method, problem)
    depends = arrays.depends_on_sharing(method, problem) if shared else False
    if shared and depends and is_for_numbers and problem.size > 1 and not method.mechanical:
        report = _report(method, _suited_problem(method, 1)[0], meant, False)
        return replace(report, remarks=[*report.remarks, arrays.ONLY_NUMBERS, shared.sentences])
    if shared and shared.is_in_list and (depends is not False or arrays.repeats_state(method, problem)):
        return Report(False, HAS_MISTAKE, [shared.sentences])
    faults: list[Fault] = []
    for search in (loops.faults(solver, problem) if solver else (), arrays.faults(method, problem)):
        with contextlib.suppress(*FAILURES):
            faults.extend(search)
    slips = [fault.text for fault in faults if fault.is_mistake]
    remarks = [fault.text for fault in faults if not fault.is_mistake]
    own_cost = next((fault.cost for fault in faults if fault.cost), "")
    if hiding := next((fault for fault in faults if fault.hides_formula), None):
        slips = [shared.sentences, *slips] if shared and shared.is_in_list else slips
        return Report(False, HAS_MISTAKE, slips, own_cost or words.cost(0, None), order=hiding.order or 0)
    if has_wrong_clock := any(fault.spoils_time for fault in faults):
        problem = replace(problem, is_timed=False)
    try:
        report = report_on_formula(method, problem, meant)
    except UserCodeError:
        if not slips:
            raise
        report = Report(False, HAS_MISTAKE, order=max(fault.order or 0 for fault in faults))
    may_be_for_numbers = not (method.mechanical or shared or uses_arrays(method.adapter.code.function))
    if may_be_for_numbers and problem.size > 1 and report.order and not (report or report.formulas):
        report = _report_on_numbers(method, problem, meant) or report
    if shared and not report and depends is not False:
        slips.insert(0, shared.sentences)
    report = replace(report, remarks=[*report.remarks, *remarks])
    if not slips:
        return report
    order = min([report.order, *(fault.order for fault in faults if fault.order is not None)])
    summary = (
        f"{report.summary} The formula of each step is right, but another part of the code has a mistake."
        if report and UNREADABLE not in report.summary
        else report.summary
    )
    cost = (
        (own_cost or words.cost(order, report.order, has_wrong_clock))
        if order < report.order
        else report.cost
    )
    slips += report.slips
    return replace(report, is_right=False, summary=summary, method=None, order=order, slips=slips, cost=cost)


def _report_on_numbers(method: OwnMethod, problem: Problem, meant: Sequence[Known]) -> Report | None:
    """Return the report on a run with single numbers. Code for them may run on arrays too, but with wrong results."""
    fresh = adapted(method.adapter.code.given, method.label)
    fresh.adapter.code.habits[1] = Habits(Form.SCALAR)
    with contextlib.suppress(*FAILURES):
        report = report_on_formula(fresh, replace(problem, size=1), meant)
        return replace(report, remarks=[*report.remarks, ONE_UNKNOWN])
    return None


def _suited_problem(method: OwnMethod, only_size: int | None) -> tuple[Problem, list[UserCodeError]]:
    """Return the most general test equation that the code can run, and its errors on those that were tried before.

    If the code can run none of them, its error is raised.
    """
    code, solver = method.adapter.code, method.adapter.solver
    errors: list[UserCodeError] = []
    for size in [only_size] if only_size else (4, 2) if method.mechanical else SIZES:
        problem = Problem(size, is_mechanical=method.mechanical, is_damped=method.mechanical)
        try:
            if solver:
                solver.counting(size)
                code.solve(problem.equation(), START, problem.y0, H, 8, 8)
            else:
                problem.run(method, H, 2)
        except UserCodeError as error:
            if is_final(error):
                raise
            errors.append(error)
        else:
            is_damped = code.passes_velocity and not takes_previous_position(method)
            return replace(problem, is_timed=code.passes_time, is_damped=is_damped), errors
    # Code for single numbers fails early on two unknowns. So its error with one unknown says more, unless it is about shapes.
    is_second_clearer = len(errors) > 1 and not isinstance(errors[1].__cause__, IndexError | ValueError)
    raise errors[is_second_clearer and not expects_rows(errors[1])]
