"""The dashboard's runs. A slider changes only some of them, so the latest runs are remembered."""

import functools
from dataclasses import replace

import numpy as np

from stepwidgets.authoring import (
    Cfl,
    Curve,
    Decay,
    RippledBall,
    Run,
    ball_figures,
    decay_figures,
    frames_for,
    simulate,
)


def ball_run(h: float, x: float | None = None) -> Run:
    """Return the run of the ball. If x is given, the ball moves at most that far in one substep."""
    return _copy_of(_ball_run(h, x))


def decay_curves(h: float, k: float) -> list[Curve]:
    """Return the curves of explicit Euler and implicit Euler, in that order."""
    return [replace(curve, run=_copy_of(curve.run)) for curve in _decay_curves(h, k)]


@functools.lru_cache(maxsize=8)
def _ball_run(h: float, x: float | None) -> Run:
    steps, rule = frames_for(ball_figures.DURATION, h), 1 if x is None else Cfl(x, "acceleration")
    return simulate(RippledBall(), h=h, steps=steps, substeps=rule, budget=ball_figures.BUDGET)


@functools.lru_cache(maxsize=4)
def _decay_curves(h: float, k: float) -> list[Curve]:
    return decay_figures.both_eulers(Decay(k), h, frames_for(ball_figures.DURATION, h))


def _copy_of(run: Run) -> Run:
    """Return the run with its own arrays, so that a student's code cannot change the remembered run."""
    arrays = {name: value.copy() for name, value in vars(run).items() if isinstance(value, np.ndarray)}
    return replace(run, **arrays)  # type: ignore[arg-type]
