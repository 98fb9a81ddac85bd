"""Say which formula some code follows: by comparing its runs, by reading it, by fitting it, or by its order alone."""

import contextlib
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...wording import num
from ..method import Method
from ..multistep import Multistep
from ..student.adapter import OwnMethod
from ..student.equations import Trusted
from ..user_code import remembers
from . import words
from .adaptive import ADAPTIVE
from .departure import departure
from .equivalence import Runs
from .explicit import explicit_report
from .formula import Formula, tableau
from .known import Known, known_methods, named
from .linearized import KEY as LINEARIZED
from .linearized import linearized_report
from .matching import H, equal_method, method_in_name
from .multistep import multistep_report
from .problem import FAILURES, START, Problem, order_from
from .reading import formula_of
from .recurrence import fitted_recurrence
from .report import Report

MOST_CALLS = 60  # of f in one step, for code whose coefficients are fitted
SMALL_ERROR = 2e-3  # which the tolerance of a solver may explain
FEWEST_PASSES = 3  # of an iteration that counts as solving an implicit equation
NEVER_CALLS = "The code never calls f, so its result does not depend on the equation."
FIXED_POINT = (
    "The code does not solve its implicit equation on the stiff problem y' = -50y with h = 0.25. A fixed-point iteration "
    "converges only while h|λ| is small, so use Newton's method for stiff problems."
)
LOOSE = "The code solves its implicit equation only roughly. Use a smaller tolerance if you need accurate results."
FIXED_PASSES = (
    "The code makes a fixed number of passes of an iteration. So it only approximates the implicit method, and it has a "
    "stability limit. Use Newton's method for stiff problems."
)
ROUNDED = "The code computes its states with only a few digits. This limits its accuracy for small steps."
OWN_VELOCITIES = (
    "The positions obey Verlet's formula. The first step or the velocities differ from those of velocity Verlet, "
    "as they do in the leapfrog method, whose velocities belong to the middle of each step."
)
FIRST_ORDER = "Compared with the true positions and velocities at the ends of the steps, these results have only order 1."
ONLY_POSITIONS = "The solver returns no velocities, so only its positions were checked."
NOT_VERLET = "The new position is wrong. It should be 2·x − x_prev + h²·a, where a is the acceleration at x."
OTHER_POSITIONS = "The positions are wrong. Return the velocities too, so that the mistake can be located."
NOT_LINEARIZED = "The new state is wrong. It should be y + Δy, where Δy solves (I − h·J)·Δy = h·f."
FLAT_ERROR = "On a test equation its error is {error}, and does not shrink with h. A solver with a tolerance behaves like this."
PAIR = "This is a predictor-corrector pair. It predicts with {predictor}, and corrects once with {corrector}."
PAIR_IS_OTHER = "Such a pair is an explicit method of its own, so it is not {meant}."
UNREADABLE = "The code follows no Runge-Kutta or multistep formula that can be read."
NO_CONVERGENCE = (
    "On a general test equation, the error of this code does not shrink with h. Either the code has a mistake, or it "
    "is meant for one kind of equation only."
)


def report_on_formula(method: Method, problem: Problem, meant: Sequence[Known]) -> Report:
    """Return the report on the formula alone. `meant` holds the intended method and its variants, or is empty."""
    adapter = method.adapter if isinstance(method, OwnMethod) else None
    takes_earlier_values = bool(adapter and adapter.takes_earlier_values)
    f = problem.equation()
    problem.run(method, H, 2, f)
    # Code that takes earlier values is started by RK4, whose calls do not count.
    calls_a_step = f.evaluations / 2 if not (adapter and takes_earlier_values) else adapter.code.calls
    if not calls_a_step and meant:
        return Report(False, f"This is not {meant[0].label}.", [NEVER_CALLS], words.cost(0, None))
    if not calls_a_step:
        return Report(False, f"{NEVER_CALLS} So its method cannot be read.")
    if _omits_velocities(method) and (
        equal := equal_method(method, problem, meant, compared=problem.size // 2)
    ):
        return replace(named(equal, meant), remarks=[ONLY_POSITIONS])
    solver = adapter.solver if adapter else None
    uses_past = solver.uses_past(problem.size, problem.is_timed) if solver else method.uses_past(problem.size)
    has_memory = method.own and not uses_past and _has_memory(method, problem)
    is_one_step = not (has_memory or uses_past)
    can_restart = not (has_memory or takes_earlier_values)
    report = None
    # Correct code may fail on the artificial equations that read a formula.
    with contextlib.suppress(*FAILURES):
        if is_one_step and _splits_state(method, problem):
            problem = replace(problem, is_mechanical=True)
        report = _read_report(method, problem, meant, calls_a_step, is_one_step, can_restart)
    # A solver for positions and velocities may be Verlet's method, although its first step is another one.
    if report is not None and _is_settled(report) and (report.is_exact or not _solves_mechanics(method)):
        return report
    runs = Runs(method, problem, skipped=0 if can_restart else 1 + has_memory)
    equivalent = _equivalent_report(runs, meant, report, calls_a_step)
    if equivalent is not None:
        return replace(equivalent, comparison=(problem, method, meant[0].method if meant else None))
    return _unreadable_report(method, problem, meant) if report is None else report


def _is_settled(report: Report) -> bool:
    """Return whether the report rests on an exact result, which no inexact solve and no rounding can explain."""
    if report.formulas:  # an explicit formula was read and confirmed
        return _passes(report) < FEWEST_PASSES
    return report.is_exact


def _solves_mechanics(method: Method) -> bool:
    return isinstance(method, OwnMethod) and method.mechanical and bool(method.adapter.solver)


def _omits_velocities(method: Method) -> bool:
    return isinstance(method, OwnMethod) and any(
        h.omits_velocities for h in method.adapter.code.habits.values()
    )


def _passes(report: Report) -> int:
    """Return how many slopes of an explicit step are taken at the time of its last slope."""
    return 0 if report.c is None else int(np.isclose(report.c, report.c[-1:]).sum())


def _equivalent_report(
    runs: Runs, meant: Sequence[Known], read: Report | None, calls_a_step: float
) -> Report | None:
    """Return the report on code that is a known method, although its results are not exactly the same."""
    method, problem, knowns = runs.method, runs.problem, [*meant, *known_methods()]
    linearized = next(known for known in knowns if known.key == LINEARIZED)
    if (runs.noise or runs.skipped) and (equal := runs.equal_method(meant)):
        return replace(named(equal, meant), remarks=[ROUNDED] if runs.noise else [])
    if _solves_mechanics(method) and runs.has_verlets_positions():
        verlet = next(known for known in knowns if known.key in ("verlet", "velocity_verlet"))
        if order := order_from(problem.errors(method)):
            remarks = [OWN_VELOCITIES] if order > 1 else [OWN_VELOCITIES, FIRST_ORDER]
            return replace(named(verlet, meant), remarks=remarks, order=order)
    if read is not None and _is_settled(read):
        return None
    if pair := runs.pair():
        order = order_from(problem.errors(method))
        summary = PAIR.format(predictor=pair[0].label, corrector=pair[1].label)
        other = f" {PAIR_IS_OTHER.format(meant=meant[0].label)}" if meant else ""
        return Report(
            order > 0 and not meant, f"{summary}{other} Its measured order is {order}.", order=order
        )
    if linearized in meant and runs.is_linearized_euler():
        return named(linearized, meant)
    is_iteration = calls_a_step >= FEWEST_PASSES
    if is_iteration and (equal := runs.solved_method(knowns)):
        return _roughly_solved(runs, equal, meant, read)
    if runs.is_linearized_euler():
        return read if read is not None and read.method == LINEARIZED else named(linearized, meant)
    if is_iteration and (equal := runs.nearly_solved_method(knowns)):
        return _roughly_solved(runs, equal, meant, read)
    if is_iteration and (equal := runs.method_without_tolerance(knowns)):
        return replace(named(equal, meant), remarks=[ADAPTIVE])
    return None


def _roughly_solved(runs: Runs, equal: Known, meant: Sequence[Known], read: Report | None) -> Report:
    report = named(equal, meant)
    if read is not None and read.formulas:
        formulas = (read.formulas[0], None)
        return replace(report, remarks=[FIXED_PASSES], A=read.A, b=read.b, c=read.c, formulas=formulas)
    is_robust = isinstance(equal.method, Multistep) or _solves_stiff_problem(runs.method, equal, runs.problem)
    return replace(report, remarks=[LOOSE] if is_robust else [LOOSE, FIXED_POINT])


def _read_report(
    method: Method,
    problem: Problem,
    meant: Sequence[Known],
    calls_a_step: float,
    is_one_step: bool,
    can_restart: bool,
) -> Report | None:
    """Return the report on a formula that equals a known one, or can be read or fitted. Otherwise return None."""
    if is_one_step:
        if (report := _one_step_report(method, problem, meant)) is not None:
            return report
        # A linearized step has one call of f, and one of the Jacobian.
        is_one_solve = calls_a_step <= 2 and not problem.is_mechanical
        if is_one_solve and (report := linearized_report(method, problem, meant)) is not None:
            return report
    can_fit = not problem.is_mechanical and not (is_one_step and calls_a_step > MOST_CALLS)
    if can_fit and (found := fitted_recurrence(method, problem)):
        return multistep_report(method, found, problem, meant, can_restart)
    return None


def _unreadable_report(method: Method, problem: Problem, meant: Sequence[Known]) -> Report:
    order = order_from(problem.errors(method))
    known = meant[0] if meant else _missed_namesake(method, problem, order)
    comparison = (problem, method, known.method if known else None)
    slips = departure(method, problem, known) if known else None
    if known and slips and _omits_velocities(method):  # the velocities are estimates, so they show no place
        slips = [NOT_VERLET if "verlet" in (known.key or "") else OTHER_POSITIONS]
    if known and known.key == LINEARIZED and slips is None:
        slips = [NOT_LINEARIZED]
    if known and slips:
        summary, cost = f"This is not {known.label}.", words.cost(order, known.order)
        return Report(False, summary, slips, cost, order=order, comparison=comparison)
    if meant and slips == [] and order:
        return replace(named(meant[0], meant), order=min(order, meant[0].order), comparison=comparison)
    if meant:
        summary = f"The results of this code are not those of {meant[0].label}. {UNREADABLE}"
        return Report(False, summary, cost=words.cost(order, None), order=order, comparison=comparison)
    if order:
        summary = f"{UNREADABLE} Its measured order is {order}."
        return Report(True, summary, order=order, comparison=comparison)
    if (error := problem.errors(method)[-1]) < SMALL_ERROR:
        return Report(
            True, f"{UNREADABLE} {FLAT_ERROR.format(error=num(error, 2))}", order=1, comparison=comparison
        )
    return Report(False, UNREADABLE, cost=NO_CONVERGENCE, comparison=comparison)


def _missed_namesake(method: Method, problem: Problem, order: int) -> Known | None:
    """Return the method that the code is named after, if the code converges with a lower order than that method."""
    hint = method_in_name(method.label)
    if not (hint and 0 < order < hint.order):
        return None
    # Books linearize implicit methods for equations that do not depend on t, and keep their names.
    if hint.is_implicit and order_from(replace(problem, is_timed=False).errors(method)) >= hint.order:
        return None
    return hint


def _one_step_report(method: Method, problem: Problem, meant: Sequence[Known]) -> Report | None:
    equal, hint = equal_method(method, problem, meant), method_in_name(method.label)
    formula = None if equal and equal.is_implicit else formula_of(method, problem)
    if not equal:
        return explicit_report(method, formula, problem, meant, hint) if formula else None
    report = replace(named(equal, meant), comparison=(problem, method, (meant or [equal])[0].method))
    # Newton's method with a loose tolerance may stop after one pass, and then equals the linearized step.
    report = replace(report, is_exact=equal.key != LINEARIZED or equal in meant)
    if equal.is_implicit:
        if its := equal.tableau:
            report = replace(report, A=its.A, b=its.b, c=its.c)
        if not report:
            return replace(report, slips=[*(departure(method, problem, meant[0]) or ()), *report.slips])
        return (
            report
            if _solves_stiff_problem(method, equal, problem)
            else replace(report, remarks=[FIXED_POINT])
        )
    if not formula:
        return report
    simplest = formula.without_parts([] if problem.is_timed else ["t"]).without_repeats().without_unused()
    A, b, c = tableau(simplest) or (None, None, None)
    report = replace(report, A=A, b=b, c=c, formulas=(simplest, None))
    if not (meant or _solves_mechanics(method)) and hint and _has_lost_a_slope(formula, equal, hint):
        meant = [hint]
    elif report:
        return report
    located = explicit_report(method, formula, problem, meant, None)
    if located is None:
        return report
    slips = list(dict.fromkeys(filter(None, [*located.slips, meant[0].idea])))
    wrong = named(equal, meant)
    return replace(
        report, is_right=False, summary=wrong.summary, slips=slips, cost=wrong.cost, formulas=located.formulas
    )


def _has_lost_a_slope(formula: Formula, equal: Known, hint: Known) -> bool:
    """Return whether code that is named after `hint` equals a method of lower order only by accident."""
    distinct = formula.without_repeats()
    has_unused_slope = len(distinct.stages) > len(distinct.without_unused().stages)
    is_unusual = equal.key is None and equal.order == 1 and equal.method.mechanical == hint.method.mechanical
    return hint.order > equal.order and (has_unused_slope or is_unusual)


def _has_memory(method: Method, problem: Problem) -> bool:
    f = problem.equation()
    first, second = (method.step(f, START, problem.y0, H) for _ in range(2))
    return not np.array_equal(first, second, equal_nan=True) and remembers(method, f, problem.y0, H)


def _splits_state(method: Method, problem: Problem) -> bool:
    """Return whether a step treats the two halves of y as positions and velocities."""
    if problem.is_mechanical or problem.size % 2:
        return False
    y = np.full(problem.size, 0.4)
    first, second = np.split(method.step(Trusted(lambda t, y: np.cos(y)), START, y, H), 2)
    return not np.allclose(first, second, atol=1e-3, equal_nan=True)


def _solves_stiff_problem(method: Method, known: Known, problem: Problem) -> bool:
    f, y = Trusted(lambda t, y: -50 * y), problem.y0
    if isinstance(method, OwnMethod):
        method.adapter.code.guard.patience = 0.02  # the iteration may never end here
    try:
        return bool(np.allclose(method.step(f, START, y, H), known.method.step(f, START, y, H), atol=1e-3))
    except FAILURES:
        return False
