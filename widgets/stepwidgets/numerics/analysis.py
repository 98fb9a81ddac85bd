"""A method's step limit on a system, and its order as measured from runs."""

import math
import reprlib
from typing import Any

import numpy as np

from ..arguments import real, suggests_keywords
from .equation import Vector
from .limit_along import limit_along, tried_limit
from .method import SUM_TOLERANCE, Method, decimals
from .multistep import Multistep
from .order_conditions import tableau_order
from .runge_kutta import RungeKutta
from .simulate import integrate
from .smooth import SmoothSystem
from .spectrum import Spectrum
from .stability import Linearization
from .survey import is_linear
from .transients import bounded_limit
from .user_code import REMEMBERS, remembers

SETTLING = 10  # time constants of the slowest mode, for which a solution is followed at first
LARGE = 60  # unknowns, above which that time is also kept to a few hundred steps
MOST_STEPS = 2**15  # in the finest run of measured_order
SETTLED = 0.1  # two slopes in a row that differ by less than this give the order
ROUNDING = 3e-13  # a gap between two runs this small, beside the solution's size, tells nothing


def _smooth(system: Any) -> SmoothSystem:
    if not isinstance(system, SmoothSystem):
        raise TypeError(
            f"system must be a differential equation, such as Decay or Ode, not {reprlib.repr(system)}."
        )
    return system


def linearize(system: SmoothSystem, method: Any, t: float = 0.0, y: Vector | None = None) -> Linearization:
    """The system's modes at a state, by default its first."""
    y = system.initial_state() if y is None else y
    f, method = system.equation(), system.method(method)
    spectrum = Spectrum.at(f, t, y)
    short_step = 0.1 / (np.abs(spectrum.eigenvalues).max() or 1.0)
    if method.own and remembers(method, f, y, short_step):
        raise ValueError(REMEMBERS)
    return Linearization([spectrum], method, system.splits(method))


@suggests_keywords
def stability_limit(system: SmoothSystem, method: Any, t_end: float | None = None) -> float:
    """Return a step size below which the method is stable on the system.

    For a linear equation with constant coefficients this is the exact limit. Any other equation is followed from
    its start, and the limit is lowered until runs below it hold. Growth that is in the equation does not count.

    Parameters
    ----------
    system
        A differential equation, such as `Decay`, `Ode` or `Mechanical`.
    method
        A method's name, a `RungeKutta`, a `Multistep` or a step function.
    t_end
        The time up to which the limit must hold. Without it, the solution is followed until the limit stops falling.

    Returns
    -------
    float
        The limit. It is inf if every step is stable, and 0.0 if none is.

    Raises
    ------
    ValueError
        If the equation keeps getting stiffer and there is no `t_end`, or if no limit can be confirmed in time.

    Examples
    --------
    >>> import stepwidgets as sw
    >>> sw.stability_limit(sw.Decay(k=10), "explicit_euler")
    0.2
    """
    system = _smooth(system)
    t_end = None if t_end is None else real("t_end", t_end, above=0)
    with np.errstate(all="ignore"):
        modes, y = linearize(system, method), system.initial_state()
        limit = modes.limit() if modes.tied else bounded_limit(modes.spectra[0], modes.method, modes.limit())
        rates = np.abs(modes.eigenvalues) if modes.eigenvalues.any() else np.ones(1)
        times = (
            np.linspace(0, t_end, 200)
            if t_end
            else np.r_[0, np.geomspace(0.01, 1e9, 12 if system.closed_form else 200) / rates.max()]
        )
        slowest = max(rates[rates > 1e-7 * rates.max()].min(), rates.max() / 50 if len(y) > LARGE else 0)
        if limit == 0:
            return limit
        if is_linear(system.equation(), times, y, _sizes(y)):
            # Eigenvalues can miss what a user's step does far from the start, and how a few modes feed each other.
            may_mislead = (modes.method.own or len(y) > 2) and len(y) <= LARGE
            if not may_mislead or modes.eigenvalues.real.max() > 1e-7 * rates.max():
                return limit
            return tried_limit(system, modes.method, limit, 1 / rates.max(), SETTLING / slowest)
        return limit_along(system, modes.method, limit, t_end or SETTLING / slowest, extend=t_end is None)


@suggests_keywords
def measured_order(system: SmoothSystem, method: Any, t_end: float = 1.0) -> float:
    """Return the slope of log error against log h, once halving h no longer changes it.

    A method of high order can reach rounding error before its slope has settled. A `RungeKutta` or a `Multistep`
    then gets the order that its coefficients give.

    Parameters
    ----------
    system
        A differential equation, such as `Decay`, `Ode` or `Mechanical`.
    method
        A method's name, a `RungeKutta`, a `Multistep` or a step function.
    t_end
        The error is the largest up to this time.

    Returns
    -------
    float
        The order. It is 0.0 if the method converges to something else, and inf if it solves this equation exactly.

    Examples
    --------
    >>> import stepwidgets as sw
    >>> round(sw.measured_order(sw.Decay(k=1), "heun"), 1)
    2.0
    """
    found = _smooth(system).method(method)
    t_end = real("t_end", t_end, above=0)
    with np.errstate(all="ignore"):
        truth = system.reference(np.linspace(0, t_end, 65))
    if len(truth) < 65:
        raise ValueError(f"No accurate solution reaches t_end = {t_end:g}. Use a smaller t_end.")
    if isinstance(found, Multistep) and not found.zero_stable:
        raise ValueError(
            f"{found.label} has order {found.order} on paper, but does not converge: it breaks the root "
            "condition, so its error grows as h shrinks."
        )
    if found.own and not _repeats(system, found, t_end):
        raise ValueError(REMEMBERS)

    # The gap between runs at h and h/2 shrinks as the error does, and needs no reference of that accuracy.
    size = np.abs(truth).max() or 1.0
    noise = _noise(found)
    close = max(1e-6, 100 * noise)
    gaps: list[float] = []
    slopes, error, coarse = np.zeros(0), math.inf, None
    seen_error = False
    steps = 2 ** math.ceil(math.log2(3 * found.steps)) if isinstance(found, Multistep) else 1
    while steps <= MOST_STEPS:
        run = integrate(system, found, t_end / steps, steps)
        fine = run.y if run.status == "finished" and np.abs(run.y).max() < 1e6 * size else None
        if fine is None or coarse is None:
            gaps = []
        else:
            gap = np.abs(fine[::2] - coarse).max() / size
            shared = min(steps, 64)
            error = np.abs(fine[:: steps // shared] - truth[:: 64 // shared]).max() / size
            if gap < noise and error < close and (len(gaps) > 1 or steps >= 16):
                return _order_at_rounding(
                    system, found, t_end, slopes if len(gaps) > 1 else np.zeros(0), seen_error
                )
            seen_error |= gap >= noise
            if gap < noise and error >= close and steps >= 64:
                return 0.0  # it has converged, to something else
            gaps = [*gaps, gap] if gap >= noise else []
        slopes = -np.diff(np.log2(gaps))
        if len(slopes) >= 3 and np.ptp(slopes[-3:]) < 0.03 and gaps[-1] < 0.005:
            break
        coarse, steps = fine, 2 * steps
    if len(slopes) < 2 or np.ptp(slopes[-2:]) > 0.3:
        raise ValueError(f"The error has no steady slope even at {MOST_STEPS:,} steps. Use a smaller t_end.")
    still_to_gain = gaps[-1] / max(2 ** slopes[-1] - 1, 1e-3)
    return float(slopes[-1]) if error < 3 * still_to_gain + close else 0.0


def _order_at_rounding(
    system: SmoothSystem, method: Method, t_end: float, slopes: Vector, seen_error: bool
) -> float:
    """Return the order, where the error has sunk into rounding after these slopes."""
    spread = np.ptp(slopes[-2:]) if len(slopes) > 1 else math.inf
    if spread < SETTLED:
        return float(slopes[-1])
    if not seen_error and _is_exact(system, method, t_end):
        return math.inf
    if isinstance(method, Multistep):
        return float(method.order)
    if isinstance(method, RungeKutta):
        f, y, times = system.equation(), system.initial_state(), np.linspace(0, t_end, 9)
        steady = all(np.array_equal(f(t, y), f(0.0, y)) for t in times.tolist())
        return float(tableau_order(method, steady and is_linear(f, times, y, _sizes(y))))
    if spread < 5 * SETTLED:
        return float(slopes[-1])
    raise ValueError(
        "The error sinks into rounding before its slope has settled. Use a larger t_end or an equation that changes "
        "faster, or give the method as RungeKutta(A, b)."
    )


def _is_exact(system: SmoothSystem, method: Method, t_end: float) -> bool:
    """Return whether the method makes no error even in far longer steps, as where the solution is a parabola."""
    steps = method.steps + 1 if isinstance(method, Multistep) else 2
    coarse, fine = (integrate(system, method, 16 * t_end / n, n).y for n in (steps, 2 * steps))
    return (
        len(fine) == 2 * steps + 1
        and len(coarse) == steps + 1
        and bool(np.abs(fine[::2] - coarse).max() <= 1e-10 * np.abs(fine).max())
    )


def _sizes(y: Vector) -> Vector:
    return np.where(y, np.abs(y), np.abs(y).max() or 1.0)


def _noise(method: Method) -> float:
    """The least gap that tells of the order. A book's seven or more decimals count as exact, down to their last."""
    last_place = 10.0 ** -decimals(method.rounded) if method.rounded else 0.0
    return max(ROUNDING, last_place) if last_place < SUM_TOLERANCE / 2 else ROUNDING


def _repeats(system: SmoothSystem, method: Method, t_end: float) -> bool:
    """Whether a second run is the same as the first, as it is unless the step carries something over."""
    first, second = (integrate(system, method, t_end / 1024, 4).y for _ in range(2))
    return first.shape == second.shape and np.allclose(first, second, rtol=1e-12, atol=0)
