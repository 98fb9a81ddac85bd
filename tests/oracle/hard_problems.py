"""Problems on which a run can look calm and be wrong: several resting states, slow decay, and close passes."""

import numpy as np
from numpy import cos, exp, sin, tanh

from .problems import Problem, kepler, moving


def rope(t, q, v):
    """Eight unit masses on damped springs, hung from the origin. q holds x, y, x, y, ..."""
    links = np.diff(q.reshape(-1, 2), axis=0, prepend=0)
    lengths = np.hypot(*links.T)[:, None]
    pulls = 500 * (lengths - 0.25) * links / lengths
    return (np.diff(pulls, axis=0, append=0) + np.array([0, -9.81])).ravel() - 0.5 * v


LEVEL = [value for i in range(1, 9) for value in (0.25 * i, 0)] + [0] * 16
HARD_PROBLEMS = [
    moving("lightly damped pendulum", lambda t, q, v: -9.81 * sin(q) - 0.5 * v, [1, 0], 20),
    Problem("toggle switch", lambda t, y: 10 / (1 + y[::-1] ** 2) - y, [2, 2.1], 60),
    moving("Rayleigh", lambda t, q, v: -2 * (v**2 - 1) * v - q, [0.5, 0], 20),
    kepler("D5 orbit", 0.9),
    moving("rope", rope, LEVEL, 1, one_scale=True),
    moving("damped double well", lambda t, q, v: q - q**3 - 0.4 * v, [1.8, 0], 40),
    moving("damped hard spring", lambda t, q, v: -q - q**3 - 0.3 * v, [2, 0], 50),
    moving("pendulum with a torque", lambda t, q, v: 0.5 - sin(q) - 0.8 * v, [0, 0], 60),
    moving("quadratic drag", lambda t, q, v: -4 * q - 0.5 * v * abs(v), [1, 0], 25),
    moving("driven pendulum", lambda t, q, v: 0.5 * cos(2 * t / 3) - sin(q) - 0.5 * v, [0.2, 0], 60),
    Problem("long logistic", lambda t, y: y * (1 - y), [0.1], 120),
    Problem("bistable", lambda t, y: y - y**3, [2], 30),
    Problem("saturated decay", lambda t, y: -10 * tanh(y), [3], 10),
    Problem("budworm", lambda t, y: 0.5 * y * (1 - y / 10) - y**2 / (1 + y**2), [3], 150),
    Problem("phase lock", lambda t, y: 0.5 - sin(y), [2.5], 80),
    Problem("diode", lambda t, y: 2 - exp(y), [-3], 30),
    Problem(
        "Holling", lambda t, y: y * [1 - y[0] / 2.5 - y[1] / (1 + y[0]), y[0] / (1 + y[0]) - 0.5], [2, 1], 200
    ),
    Problem(
        "calm Lorenz",
        lambda t, y: [10 * (y[1] - y[0]), y[0] * (12 - y[2]) - y[1], y[0] * y[1] - 8 / 3 * y[2]],
        [1, 1, 1],
        15,
    ),
    Problem(
        "calm Brusselator",
        lambda t, y: [1 + y[0] ** 2 * y[1] - 2.7 * y[0], 1.7 * y[0] - y[0] ** 2 * y[1]],
        [1.5, 3],
        60,
    ),
]
