"""The verdict on a run of any differential equation.

Two kinds of evidence decide it: what one step does to the equation's modes, and how far the run is
from an accurate solution. Where the Jacobian is constant, the first is exact. Elsewhere it is local,
and counts only if the run bears it out or it holds nearly all the way.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..wording import apart, num
from .equation import Equation, UserCodeError, Vector
from .run import Trajectory, Verdict
from .stability import Amplification, Linearization, amplification, rotations

SAMPLES = 8  # states along the true solution at which to linearize
INACCURATE = 0.1  # of the solution's size
LOCAL = " The Jacobian changes along the way, so that prediction is only local."


@dataclass(frozen=True)
class Evidence:
    run: Trajectory
    truth: Vector  # at the run's first len(truth) times
    errors: Vector  # at those times, each component beside its own size
    samples: list[tuple[Linearization, Amplification]]
    varies: bool  # the Jacobian, along the solution

    @property
    def local(self) -> bool:
        """Whether one step's analysis may not speak for the whole run."""
        return self.varies or not isinstance(self.run.rule, int)

    @property
    def error(self) -> float:
        return float(np.abs(self.errors).max())

    @property
    def accuracy(self) -> str:
        if len(self.truth) < 2:
            return "No accurate solution was found to compare with."
        until = (
            "" if len(self.truth) == len(self.run.t) else f" up to t = {num(self.run.t[len(self.truth) - 1])}"
        )
        size = f"{num(100 * self.error, 2)}% of" if 1e-5 < self.error < 10 else f"{num(self.error, 2)} times"
        return f"The largest error{until} is {size} the solution's size."


def judge(run: Trajectory, f: Equation, reference: Callable[[Vector], Vector], mechanical: bool) -> Verdict:
    evidence = _gather(run, f, reference(run.t), mechanical)
    for check in (_unstable, _marginal, _ringing, _growing, _damped):
        if verdict := check(evidence):
            return verdict
    if len(evidence.truth) < 2 <= len(run.t):
        return Verdict("undecided", f"No mode grows from the start. {evidence.accuracy}")
    if evidence.error > INACCURATE:
        return Verdict(
            "stable",
            f"Stable but inaccurate at h = {num(run.longest_step)}. {evidence.accuracy}",
            "inaccurate",
        )
    return Verdict("stable", f"Stable at h = {num(run.longest_step)}. {evidence.accuracy}")


def _gather(run: Trajectory, f: Equation, truth: Vector, mechanical: bool) -> Evidence:
    size = np.abs(truth).max(axis=0)
    if mechanical:  # positions share one size, and velocities another
        size = np.repeat(size.reshape(2, -1).max(axis=1), len(size) // 2)
    errors = (run.y[: len(truth)] - truth) / np.maximum(size, 1e-6 * size.max() or 1.0)
    count = SAMPLES if truth.shape[1] <= 60 else 2
    samples: list[tuple[Linearization, Amplification]] = []
    varies = False
    for i in np.unique(np.linspace(0, len(truth) - 1, count).astype(int)).tolist():
        try:
            first = samples[0][0].jacobian if samples else None
            if first is not None and _same(first, f.jacobian(run.t[i], truth[i])):
                continue
            near = Linearization(f, run.t[i], truth[i], run.method, mechanical)
            samples.append((near, near.step(run.longest_step)))
            varies |= len(samples) > 1
        except (UserCodeError, ArithmeticError):
            varies = True  # no prediction here; the run's own numbers must do
    return Evidence(run, truth, errors, samples, varies)


def _same(first: Vector, other: Vector) -> bool:
    other = other.toarray() if hasattr(other, "toarray") else other
    return bool(np.abs(other - first).max() <= 1e-6 * np.abs(first).max())


def _mode(eigenvalue: complex) -> str:
    a, b = eigenvalue.real, eigenvalue.imag
    return "λ = " + (num(a) if not b else f"±{num(b)}i" if not a else f"{num(a)} ± {num(b)}i")


def _unstable(e: Evidence) -> Verdict | None:
    run = e.run
    # Where the analysis is local, a mode that really grows for a while is left out of it.
    amplified = [
        (np.where(step.grows & ~(e.local & (near.eigenvalues.real > 0)), np.abs(step.factor), 0), near)
        for near, step in e.samples
    ]
    amplified = [(sizes, near) for sizes, near in amplified if sizes.any()]
    reached, true_size = np.abs(run.y[: len(e.truth)]).max(), np.abs(e.truth).max()
    outgrew = len(e.truth) > 1 and reached > 10 * true_size > 0 and not _truth_grows(e)
    half = len(e.truth) // 2
    sizes = np.abs(run.y[: len(e.truth)]).max(axis=1)
    drifted = half > 1 and reached > 2 * true_size > 0 and sizes[half:].max() > 1.2 * sizes[:half].max()
    outgrew = outgrew or (drifted and not _truth_grows(e))
    if not amplified:
        if outgrew and (e.varies or run.method.own):
            text = f"Grows: the run reaches {num(reached, 2)}, while the true solution stays within {num(true_size, 2)}."
            return Verdict("unstable", f"{text} The linear prediction, which is only local, missed this.")
        return None
    throughout = isinstance(run.rule, int) and len(amplified) >= 0.75 * len(e.samples)
    if e.local and not (throughout or outgrew or run.status == "diverged"):
        return None
    sizes, near = max(amplified, key=lambda pair: pair[0].max())
    limit = near.limit()
    effect = f"each step multiplies the mode {_mode(near.eigenvalues[sizes.argmax()])} by {apart(sizes.max(), 1)} in size"
    advice = (
        f"It needs h below {apart(limit, run.longest_step)}."
        if limit
        else "No h is small enough to stop that."
    )
    return Verdict("unstable", f"Unstable: {effect}. {advice}{LOCAL * e.varies}")


def _marginal(e: Evidence) -> Verdict | None:
    if e.local or not e.samples:
        return None
    ((near, step),) = e.samples
    decaying = near.eigenvalues.real * e.run.longest_step < -1e-3
    stuck = decaying & (np.abs(step.factor) > 1 - 1e-9)
    if near.split:  # there the limit is a double factor of -1
        stuck |= np.abs(step.factor + 1) < 1e-6
    if not stuck.any():
        return None
    return Verdict(
        "marginal",
        f"On the edge: h = {num(e.run.longest_step)} is the limit itself, where each step multiplies the mode "
        f"{_mode(near.eigenvalues[stuck][0])} by 1 in size.",
    )


def _ringing(e: Evidence) -> Verdict | None:
    seen = (e.errors[1:] * e.errors[:-1] < -1e-8).any() or len(e.errors) == 2
    steps, true_steps = np.diff(e.run.y[: len(e.truth)], axis=0), np.diff(e.truth, axis=0)
    zigzags = (steps[1:] * steps[:-1] < 0) & (true_steps[1:] * true_steps[:-1] >= 0)
    seen = seen or (zigzags.any() and e.error > INACCURATE)
    for near, step in e.samples if seen else ():
        if not near.split and (near.eigenvalues.real > 0).any():  # growth was left out of `step`
            step = amplification(near.method, rotations(near.eigenvalues), e.run.longest_step)
        # A mode that should not swing changes sign.
        flips = (step.factor.real < -1e-7) & (near.eigenvalues.imag < np.abs(near.eigenvalues.real))
        if flips.any():
            i = np.where(flips, step.factor.real, 0).argmin()
            return Verdict(
                "oscillating",
                f"Rings: each step multiplies the mode {_mode(near.eigenvalues[i])} by "
                f"{apart(step.factor.real[i], -1)}, so the run zigzags where the solution does not.{LOCAL * e.varies}",
                "ringing",
            )
    zigzags &= (e.errors[2:] * e.errors[1:-1] < -0.01) & (e.errors[:-2] * e.errors[1:-1] < -0.01)
    swings = any(near.eigenvalues.imag.any() for near, _ in e.samples)
    if not swings and zigzags.any(axis=1).sum() >= 2:
        return Verdict("oscillating", f"Zigzags about the solution. {e.accuracy}", "ringing")
    beyond = np.diff(e.run.y[len(e.truth) :], axis=0)  # where there is nothing to compare with
    if not swings and len(beyond) > 4 and (beyond[1:] * beyond[:-1] < 0).any(axis=1).mean() > 0.9:
        return Verdict(
            "oscillating",
            f"Chatters: it turns back in every step, by up to {num(np.abs(beyond).max(), 2)}.",
            "ringing",
        )
    return None


def _truth_grows(e: Evidence) -> bool:
    """Whether the solution grows to the end, and a growing mode is there to explain it."""
    size = np.abs(e.truth).max(axis=1)
    rising = len(size) > 1 and size[len(size) * 3 // 4 :].max() > max(
        1.5 * size[: len(size) // 4 + 1].max(), 2 * size[0]
    )
    if not e.samples:
        return False
    exponential = bool((e.samples[-1][0].eigenvalues.real > 0).any())
    return exponential and (rising or not e.local or (len(e.truth) < len(e.run.t) and size[-1] > size[0]))


def _growing(e: Evidence) -> Verdict | None:
    size = np.abs(e.truth).max(axis=1)
    if not _truth_grows(e) or size[-1] <= size[0]:
        return None
    astray = f", though the run is far off, at {num(np.abs(e.run.y[len(size) - 1]).max())}" * (e.error > 0.5)
    return Verdict(
        "stable",
        f"Grows because the equation does: the true solution goes from {num(size[0])} to {num(size[-1])} "
        f"in size by t = {num(e.run.t[len(size) - 1])}{astray}. {e.accuracy}",
        "growing",
    )


def _damped(e: Evidence) -> Verdict | None:
    if e.error < 0.02 or not e.samples or not isinstance(e.run.rule, int):
        return None
    near, step = max(e.samples, key=lambda sample: sample[0].eigenvalues.imag.max())
    true = np.exp(e.run.longest_step * np.minimum(near.eigenvalues.real, 0))
    kept = np.minimum(np.abs(step.factor) / true, 1) ** e.run.total_steps
    lost = (near.eigenvalues.imag > np.abs(near.eigenvalues.real)) & (kept < 0.95)
    if not lost.any():
        return None
    i = np.where(lost, near.eigenvalues.imag, np.inf).argmin()
    swing, share = f"the swing {_mode(near.eigenvalues[i])} ends with", kept[i]
    if e.varies:  # measure it instead
        tail = slice(len(e.truth) // 2, len(e.truth))
        share = np.ptp(e.run.y[tail], axis=0).sum() / np.ptp(e.truth[tail], axis=0).sum()
        swing = "in the second half the swing has"
    if not share < 0.95:
        return None
    left = f"{num(100 * share, 2)}%" if share > 1e-4 else "none"
    return Verdict(
        "stable", f"Stable but damped by the method: {swing} {left} of its true amplitude.", "damped"
    )
