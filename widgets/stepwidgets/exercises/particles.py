"""Exercises for the lessons on Verlet and particles."""

import math

from ..numerics.system import G
from .marking import Exercise

EXERCISES = [
    Exercise(
        "verlet_start",
        "Write a function (q, v, a, h) that returns the previous position that starts Verlet at second order.",
        {"q": (-2, 2), "v": (-3, 3), "a": (-30, 30), "h": (0.01, 1.5)},
        lambda q, v, a, h: q - h * v + h * h * a / 2,
        {
            "That start makes Verlet only first order. Add the acceleration's term, a h²/2.": lambda q, v, a, h: (
                q - h * v
            ),
            "A sign is wrong: going back in time flips hv, but not h².": lambda q, v, a, h: (
                q - h * v - h * h * a / 2
            ),
            "That is the next position. Go back a step.": lambda q, v, a, h: q + h * v + h * h * a / 2,
            "The acceleration's term has a half in it.": lambda q, v, a, h: q - h * v + h * h * a,
        },
    ),
    Exercise(
        "unrescaled_speed",
        "A ball coasts at {v} m/s. The step changes from {before} s to {after} s, and Verlet is not rescaled. How fast does it go now?",
        {"v": (1, 9), "before": (0.004, 0.008), "after": (0.015, 0.03)},
        lambda v, before, after: v * before / after,
        {
            "That is what should happen. Unrescaled, it repeats its last move, in a longer time.": lambda v, before, after: (
                v
            ),
            "The ratio is upside down: the same move now takes longer.": lambda v, before, after: (
                v * after / before
            ),
        },
        unit="m/s",
    ),
    Exercise(
        "project_pair",
        "Write a function (a, b, wa, wb, rest) that returns two points on a line, a < b, after their link is projected. wa and wb are inverse masses, and a pinned point has 0.",
        {"a": (-2, 0.5), "b": (0.6, 3), "wa": (0, 4), "wb": (0, 4), "rest": (0.2, 4)},
        lambda a, b, wa, wb, rest: (a + wa * (b - a - rest) / (wa + wb), b - wb * (b - a - rest) / (wa + wb)),
        {
            "That moves both ends alike. The lighter one must move more, or momentum changes.": lambda a, b, wa, wb, rest: (
                (a + b - rest) / 2,
                (a + b + rest) / 2,
            ),
            "The shares are swapped: each end moves by its own inverse mass.": lambda a, b, wa, wb, rest: (
                a + wb * (b - a - rest) / (wa + wb),
                b - wa * (b - a - rest) / (wa + wb),
            ),
            "A sign is wrong: a stretched link pulls its ends together.": lambda a, b, wa, wb, rest: (
                a - wa * (b - a - rest) / (wa + wb),
                b + wb * (b - a - rest) / (wa + wb),
            ),
        },
        extra=(
            (-3.0, -1.0, 1.0, 2.0, 0.5),
            (1.0, 1.5, 2.0, 1.0, 2.0),
            (1.0, 3.0, 0.25, 0.5, 2.0),
            (2.0, 4.0, 0.25, 0.5, 1.0),
        ),
    ),
    Exercise(
        "compliant_sag",
        "A mass of {m} kg hangs at rest on a compliant link of {k} N/m, at h = {h} s, with g = 9.81 m/s². How far does it sag?",
        {"m": (0.3, 5), "k": (200, 900), "h": (0.01, 0.04)},
        lambda m, k, h: m * G / k,
        {
            "That is one step's fall. With compliance the sag does not depend on h.": lambda m, k, h: (
                G * h * h
            ),
            "The weight is mg, not m.": lambda m, k, h: m / k,
            "That is in millimetres.": lambda m, k, h: 1e3 * m * G / k,
        },
        unit="m",
    ),
    Exercise(
        "wall_bounce",
        "A particle came from q_prev to q, beyond a wall, which may be on its left or its right. Write a function (q, q_prev, wall, e) that returns the new (q, q_prev): on the wall, and bouncing.",
        {"q": (1.5, 3), "q_prev": (-1, 0.4), "wall": (0.5, 1.4), "e": (0, 1)},
        lambda q, q_prev, wall, e: (wall, wall + e * (q - q_prev)),
        {
            "That only projects, so it will not bounce. Move q_prev too.": lambda q, q_prev, wall, e: (
                wall,
                q_prev,
            ),
            "A sign is wrong: to be leaving the wall, it must have come from beyond it.": lambda q, q_prev, wall, e: (
                wall,
                wall - e * (q - q_prev),
            ),
            "That takes the speed after the projection has cut it. Use the whole move, q - q_prev.": lambda q, q_prev, wall, e: (
                wall,
                wall + e * (wall - q_prev),
            ),
        },
        extra=((-0.3, 0.5, 0.0, 0.8), (-2.5, -1.5, -2.0, 0.5), (-0.5, -1.2, -1.0, 0.3), (1.8, 2.4, 2.0, 0.6)),
    ),
    Exercise(
        "rebound_speed",
        "A 1 kg disc at {v} m/s hits a resting one of {m} kg, with restitution {e}. How fast does the second leave?",
        {"v": (1, 6), "m": (1.5, 6), "e": (0.3, 0.9)},
        lambda v, m, e: (1 + e) * v / (1 + m),
        {
            "That is the centre of mass, as if they stuck. Add the bounce.": lambda v, m, e: v / (1 + m),
            "That is a perfect bounce. Use the restitution.": lambda v, m, e: 2 * v / (1 + m),
        },
        unit="m/s",
    ),
    Exercise(
        "velocity_update",
        "Write a function (previous, predicted, projected, dt) that returns a particle's velocity at the end of a substep.",
        {"previous": (-2, 2), "predicted": (-2, 2), "projected": (-2, 2), "dt": (0.001, 0.1)},
        lambda previous, predicted, projected, dt: (projected - previous) / dt,
        {
            "That is the velocity before the constraints acted, so they would never stop anything.": lambda previous, predicted, projected, dt: (
                (predicted - previous) / dt
            ),
            "That is only the change in velocity.": lambda previous, predicted, projected, dt: (
                (projected - predicted) / dt
            ),
        },
    ),
    Exercise(
        "throw_substeps",
        "You throw a box at {speed} m/s, with h = 0.02 s and x = {x} m. How many substeps does the speed rule ask for?",
        {"speed": (5, 8), "x": (0.005, 0.01)},
        lambda speed, x: math.ceil(speed * 0.02 / x - 1e-9),
        {"That rounds the count down. Round up.": lambda speed, x: math.floor(speed * 0.02 / x + 1e-9)},
        whole=True,
        extra=((5.0001, 0.01),),
        unit="substeps",
    ),
]
