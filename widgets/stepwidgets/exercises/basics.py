"""Exercises for the start page and the three main lessons."""

import math

from .marking import Exercise

DECAY = {"y": (-3, 3), "h": (0.01, 1.5), "k": (0, 12)}
NOT_OVERSHOOTING = "That is 1/k, where overshoot begins. It explodes only beyond 2/k."
ROUNDED_DOWN = "That rounds the count down, so each substep would move too far. Round up."

EXERCISES = [
    Exercise(
        "implicit_decay_step",
        "Write a function (y, h, k) that returns y after one implicit Euler step of y' = -ky.",
        DECAY,
        lambda y, h, k: y / (1 + h * k),
        {
            "That is the explicit step. The implicit one uses the slope at the end: solve y_next = y - h k y_next.": lambda y, h, k: (
                y * (1 - h * k)
            ),
            "A sign is wrong: the slope is -k y_next, so the hk comes over with a plus.": lambda y, h, k: (
                y / (1 - h * k)
            ),
            "That is an explicit step with the wrong sign. Divide by 1 + hk.": lambda y, h, k: (
                y * (1 + h * k)
            ),
            "That is the exact solution, not implicit Euler's step.": lambda y, h, k: y * math.exp(-h * k),
            "That is the trapezoid rule, which averages the two slopes.": lambda y, h, k: (
                y * (2 - h * k) / (2 + h * k)
            ),
        },
    ),
    Exercise(
        "decay_limit",
        "With k = {k} per second, above what h does explicit Euler explode on y' = -ky?",
        {"k": (3, 90)},
        lambda k: 2 / k,
        {
            NOT_OVERSHOOTING: lambda k: 1 / k,
            "That is upside down: a stiffer decay needs a shorter step.": lambda k: k / 2,
        },
        unit="s",
    ),
    Exercise(
        "explicit_decay_step",
        "Write a function (y, h, k) that returns y after one explicit Euler step of y' = -ky.",
        DECAY,
        lambda y, h, k: y * (1 - h * k),
        {
            "A sign is wrong: the slope is -ky, so y should fall.": lambda y, h, k: y * (1 + h * k),
            "That is the implicit step. The explicit one uses the slope at the start.": lambda y, h, k: (
                y / (1 + h * k)
            ),
            "That is the change in y. Add it to y.": lambda y, h, k: -h * k * y,
        },
    ),
    Exercise(
        "overshoot_limit",
        "With k = {k} per second, above what h does explicit Euler first carry y past zero?",
        {"k": (3, 90)},
        lambda k: 1 / k,
        {
            "That is 2/k, where it explodes. Overshoot begins sooner, when 1 - hk turns negative.": lambda k: (
                2 / k
            )
        },
        unit="s",
    ),
    Exercise(
        "game_loop_step",
        "Write a function (p, v, a, h) that returns the new (p, v) after one step like the ball's, in the air.",
        {"p": (-2, 2), "v": (-3, 3), "a": (-10, 10), "h": (0.01, 1.5)},
        lambda p, v, a, h: (p + h * (v + h * a), v + h * a),
        {
            "The position is updated from the old velocity, which is explicit Euler. Update v first.": lambda p, v, a, h: (
                p + h * v,
                v + h * a,
            ),
            "That is exact for constant acceleration, but this step moves with the new velocity alone.": lambda p, v, a, h: (
                p + h * v + h * h * a / 2,
                v + h * a,
            ),
            "A sign is wrong: a already has its own sign, so add it.": lambda p, v, a, h: (
                p + h * (v - h * a),
                v - h * a,
            ),
            "Those are right, but in the wrong order. Return (p, v).": lambda p, v, a, h: (
                v + h * a,
                p + h * (v + h * a),
            ),
        },
    ),
    Exercise(
        "runaway_step",
        "Hills are {wavelength} m apart, and the slope accelerates the ball sideways at {a} m/s². At what h does each jump gain one hill?",
        {"wavelength": (0.5, 3), "a": (2, 4.5)},
        lambda wavelength, a: math.sqrt(wavelength / a),
        {
            "That uses a h²/2, the true distance. This step moves with the new velocity, so it gains a h².": lambda wavelength, a: (
                math.sqrt(2 * wavelength / a)
            ),
            "That is h². Take the root.": lambda wavelength, a: wavelength / a,
        },
        unit="s",
    ),
    Exercise(
        "substep_count",
        "Write a function (speed, h, x) that returns the speed rule's number of substeps.",
        {"speed": (0, 20), "h": (0.01, 1.5), "x": (0.02, 1.5)},
        lambda speed, h, x: max(1, math.ceil(speed * h / x)),
        {
            ROUNDED_DOWN: lambda speed, h, x: math.floor(speed * h / x),
            f"{ROUNDED_DOWN} The lower limit of 1 is right.": lambda speed, h, x: max(
                1, math.floor(speed * h / x)
            ),
            "A count must be whole. Round up.": lambda speed, h, x: speed * h / x,
        },
        whole=True,
        # The ball is at rest, or needs exactly one or four substeps, or just over four.
        extra=(
            (0.0, 0.1, 0.1),
            (0.5, 0.5, 0.25),
            (2.0, 0.5, 0.25),
            (2.00001, 0.5, 0.25),
            (2.0, 0.50001, 0.25),
            (2.0, 0.5, 0.24999),
        ),
    ),
    Exercise(
        "first_substep",
        "A ball is at rest, with |a| = {a} m/s² and x = {x} m. How long is the acceleration rule's first substep?",
        {"a": (5, 25), "x": (0.02, 0.3)},
        lambda a, x: math.sqrt(x / a),
        {
            "That uses a Δt²/2. The step moves with the new velocity, so it covers a Δt².": lambda a, x: (
                math.sqrt(2 * x / a)
            ),
            "That is Δt². Take the root.": lambda a, x: x / a,
        },
        unit="s",
    ),
]
