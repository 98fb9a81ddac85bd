"""What became of the ball on the rippled surface."""

import math
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from ..numerics.equation import Vector
from ..numerics.judge.finding import INACCURATE
from ..numerics.rounding import num_below
from ..numerics.run import Trajectory, Verdict
from ..numerics.simulate import integrate
from ..numerics.substeps import Cfl
from ..numerics.system import G
from ..wording import count, num, num_unlike, percent

if TYPE_CHECKING:
    from .rippled_ball import RippledBall

TOUCHING = 1e-9  # wavelengths; a ball this close to the surface is on it
THROW = 0.05  # wavelengths; a shorter move across the valley's bottom is a creep, and no throw
RATTLE = 3  # throws across the bottom: there, back, and there again
GAIN = (
    0.05  # of the true swing's energy; a sound method's energy may wobble, but its peaks do not climb so far
)
FINE = 1 / 100  # of 2/ω: the step of the run that stands in for the true motion
MOST_FINE_STEPS = 20_000


def judge_ball(ball: "RippledBall", run: Trajectory) -> Verdict:
    # In wavelengths from the bottom of the valley where the ball starts.
    places = run.substep_y[:, 0] / ball.wavelength - (math.floor(ball.start) + 0.5)
    # From rest the true ball cannot climb past its starting height, so it keeps to its valley.
    if np.abs(places).max() > 0.5 + TOUCHING:
        return _thrown_out(ball, run, places)
    if ball.is_usual(run):
        return _stayed_in(ball, run, places, usual=True)
    return _gains_energy(ball, run) or _with_error(ball, run, _stayed_in(ball, run, places, usual=False))


def _gains_energy(ball: "RippledBall", run: Trajectory) -> Verdict | None:
    """Symplectic Euler cannot feed a swing slowly, but another method can."""
    _, py, vx, vy = run.substep_y.T
    energy = G * (py + ball.amplitude) + (vx**2 + vy**2) / 2  # per unit mass, from the bottom of the valley
    if len(energy) < 3 or not energy[0]:
        return None
    early, _, late = np.array_split(energy, 3)
    if late.max() <= early.max() + GAIN * energy[0] or late.mean() <= (1 + GAIN) * energy[0]:
        return None
    return Verdict(
        "unstable",
        "Gains energy: the ball is still in its valley, but the method feeds its swing. "
        f"Its energy rises by up to {percent(late.max() / energy[0] - 1)}, and the true ball's can never rise.",
        "gains energy",
    )


def _with_error(ball: "RippledBall", run: Trajectory, verdict: Verdict) -> Verdict:
    """Add how far the run is from one with far shorter steps, which shows a method that damps, lags or stands still."""
    fine_h = min(FINE * ball.linear_limit, run.longest_step / 4)
    steps = math.ceil(run.t[-1] / fine_h)
    if not 0 < steps <= MOST_FINE_STEPS:
        return verdict
    fine = integrate(ball, ball.method(None), fine_h, steps)
    miss = float(np.abs(run.substep_y[:, 0] - np.interp(run.substep_t, fine.t, fine.y[:, 0])).max())
    error = miss / max(float(np.ptp(fine.y[:, 0])), THROW * ball.wavelength)
    remark = f"It is up to {num(miss, 2)} m from where far shorter steps of symplectic Euler put it."
    if verdict.kind == "stable" and error > INACCURATE:
        return Verdict(
            "stable",
            f"Stable but inaccurate: the ball stays in its valley, but strays from the true motion. {remark}",
            "inaccurate",
            error,
        )
    return replace(verdict, text=f"{verdict.text} {remark}", error=error)


def _stayed_in(ball: "RippledBall", run: Trajectory, places: Vector, usual: bool) -> Verdict:
    """The limit 2/ω is symplectic Euler's, so it is named only for the `usual` step."""
    moves = np.diff(places)
    moving = np.flatnonzero(np.abs(moves) > TOUCHING * run.h)
    if not len(moving):
        return Verdict("stable", "Stays put: the ball has moved 0 m from where it started.", "settles")
    steps = np.diff(run.substep_t)
    too_long = steps > ball.linear_limit
    throws = int((too_long & (places[:-1] * places[1:] < 0) & (np.abs(moves) > THROW)).sum())
    stopped = moving[-1] + 2 < len(moves)
    stop = f"t = {num(run.substep_t[moving[-1] + 1])} s"
    limit = (
        f"A step of {num_unlike(steps[moving].max(), ball.linear_limit)} s is above the limit for small "
        f"swings, 2/ω = {num_below(ball.linear_limit)} s"
    )
    if throws >= RATTLE:
        cause = f" {limit}." if usual else ""
        ending = f" It comes to rest at {stop}." if stopped else ""
        return Verdict(
            "oscillating",
            f"Rattles: the ball stays in its valley, but is thrown across the bottom {throws} times, by up "
            f"to {num(run.largest_move.max(), 2)} m in one step.{cause}{ending}",
            "rattles",
        )

    swings = count(int(np.count_nonzero(np.diff(np.sign(moves[moving])))) + 1, "swing")
    detail = f"Its longest move in one step is {num(run.largest_move.max(), 2)} m."
    if usual and too_long[moving].any():
        detail += f" {limit}, but too few such steps throw the ball far enough to make it rattle."
    if stopped:
        return Verdict(
            "stable", f"Settles: friction stops the ball after {swings}, at {stop}. {detail}", "settles"
        )
    return Verdict(
        "stable",
        f"Stays in its valley: the ball makes {swings} in {num(run.t[-1])} s. {detail}",
        "swings",
    )


def _thrown_out(ball: "RippledBall", run: Trajectory, places: Vector) -> Verdict:
    if isinstance(run.rule, Cfl) and run.rule.rule == "speed" and run.largest_move[0] > run.rule.x:
        return Verdict(
            "unstable",
            "Thrown out of its valley: the speed rule does not allow for speed that is gained within a frame. "
            f"The ball starts at rest, so the first frame is one step, which moves it {num_unlike(run.largest_move[0], run.rule.x)} m, although x = "
            f"{num(run.rule.x)} m. The acceleration rule does allow for it.",
            "wanders",
        )
    jumps = np.abs(ball.hills_jumped(run))
    each = "step" if run.total_steps == len(jumps) else "frame"
    # The last jumps, each of which is longer than the one before it.
    setbacks = np.flatnonzero(np.diff(jumps) <= 0)
    first = int(setbacks[-1]) + 1 if len(setbacks) else 0
    rising = jumps[first:]
    if len(rising) > max(2, (len(jumps) - 1) // 2):
        since = f"from {each} {first + 1} on it" if first else "it"
        listed = [f"{jump:.1f}" for jump in rising[:3]]
        last = f" … {num(rising[-1])}" if len(rising) > 3 else ""
        return Verdict(
            "unstable",
            f"Runs away: the ball leaves its valley, and {since} jumps farther in every {each}. "
            f"Those jumps are {', '.join(listed)}{last} hills long. The true ball could never climb above its start.",
            "runs away",
        )
    return Verdict(
        "unstable",
        f"Wanders: the ball is thrown out of its valley, and strays {num(np.abs(places - places[0]).max())} "
        f"hills from its start. Its longest jump in one {each} is {num(jumps.max())} hills. "
        "The true ball could never climb above its start.",
        "wanders",
    )
