"""Exercises for the lessons on stiffness."""

import math

from .basics import NOT_OVERSHOOTING, ROUNDED_DOWN
from .marking import Exercise

SPRING = {"q": (-5, 5), "v": (-20, 20), "h": (0.01, 1.5), "k": (0, 30)}


def _explicit(q: float, v: float, h: float, k: float) -> tuple[float, float]:
    return q + h * v, v - h * k * q


def _symplectic(q: float, v: float, h: float, k: float) -> tuple[float, float]:
    return q + h * (v - h * k * q), v - h * k * q


def _implicit(q: float, v: float, h: float, k: float) -> tuple[float, float]:
    v = (v - h * k * q) / (1 + h * h * k)
    return q + h * v, v


EXERCISES = [
    Exercise(
        "implicit_line_step",
        "Write a function (y, h, k, force) that returns y after one implicit Euler step of y' = force - ky.",
        {"y": (-5, 5), "h": (0.01, 1.5), "k": (0, 20), "force": (-20, 20)},
        lambda y, h, k, force: (y + h * force) / (1 + h * k),
        {
            "That is the explicit step. Put y_next into the slope, and solve for it.": lambda y, h, k, force: (
                y + h * (force - k * y)
            ),
            "The force has to be divided by 1 + hk as well.": lambda y, h, k, force: (
                y / (1 + h * k) + h * force
            ),
            "A sign is wrong: the hk comes over with a plus.": lambda y, h, k, force: (
                (y + h * force) / (1 - h * k)
            ),
        },
    ),
    Exercise(
        "tolerance_step",
        "A force of {force} m/s may push the particle at most {tolerance} m off the line. With the least k that does, what is the largest h with no overshoot?",
        {"force": (1.5, 9), "tolerance": (0.001, 0.02)},
        lambda force, tolerance: tolerance / force,
        {
            "That is 2/k, where it explodes. Overshoot begins at 1/k.": lambda force, tolerance: (
                2 * tolerance / force
            ),
            "That is k. The step is its inverse.": lambda force, tolerance: force / tolerance,
        },
        unit="s",
    ),
    Exercise(
        "symplectic_spring_step",
        "Write a function (q, v, h, k) that returns the new (q, v) after one symplectic Euler step of q'' = -kq.",
        SPRING,
        _symplectic,
        {
            "The position is updated from the old velocity, which is explicit Euler. Use the new one.": _explicit,
            "A sign is wrong: the spring pulls back, so a = -kq.": lambda q, v, h, k: _symplectic(
                q, v, h, -k
            ),
            "That moves first and kicks after. It is symplectic too, but here v is updated first.": lambda q, v, h, k: (
                q + h * v,
                v - h * k * (q + h * v),
            ),
        },
    ),
    Exercise(
        "spring_limit",
        "A mass of {m} kg hangs on a spring of {k} N/m. What is symplectic Euler's limit on h?",
        {"m": (0.1, 0.8), "k": (500, 9000)},
        lambda m, k: 2 * math.sqrt(m / k),
        {
            "That is 1/ω. The limit is 2/ω.": lambda m, k: math.sqrt(m / k),
            "That is the limit for a decay. A spring swings at ω = √(k/m).": lambda m, k: 2 * m / k,
            "That is the period, 2π/ω. The limit is 2/ω.": lambda m, k: 2 * math.pi * math.sqrt(m / k),
        },
        unit="s",
    ),
    Exercise(
        "implicit_spring_step",
        "Write a function (q, v, h, k) that returns the new (q, v) after one implicit Euler step of q'' = -kq.",
        SPRING,
        _implicit,
        {
            "That is the explicit step. Use the force at the new position.": _explicit,
            "That is symplectic Euler: its force is still taken at the old position.": _symplectic,
            "The velocity is right, but the position is updated from the old velocity.": lambda q, v, h, k: (
                q + h * v,
                _implicit(q, v, h, k)[1],
            ),
            "A sign is wrong: the spring pulls back, so a = -kq.": lambda q, v, h, k: _implicit(q, v, h, -k),
        },
    ),
    Exercise(
        "energy_left",
        "Each implicit Euler step divides a spring's energy by 1 + (hω)². At h = 1/60 s, what share is left after a second, if it swings at {frequency} Hz?",
        {"frequency": (0.6, 2)},
        lambda frequency: (1 + (2 * math.pi * frequency / 60) ** 2) ** -60,
        {
            "That takes ω for the frequency. It is 2π times that.": lambda frequency: (
                (1 + (frequency / 60) ** 2) ** -60
            ),
            "That is the amplitude's share. The energy's is its square.": lambda frequency: (
                (1 + (2 * math.pi * frequency / 60) ** 2) ** -30
            ),
            "That is what explicit Euler does. Implicit Euler divides.": lambda frequency: (
                (1 + (2 * math.pi * frequency / 60) ** 2) ** 60
            ),
        },
    ),
    Exercise(
        "trapezoid_factor",
        "Write a function (h, k) that returns what one trapezoid step multiplies y by, for y' = -ky.",
        {"h": (0.01, 1.5), "k": (0, 30)},
        lambda h, k: (2 - h * k) / (2 + h * k),
        {
            "Each of the two slopes acts for only half the step.": lambda h, k: (1 - h * k) / (1 + h * k),
            "That is the explicit midpoint method. The trapezoid's second slope is at the unknown end.": lambda h, k: (
                1 - h * k + (h * k) ** 2 / 2
            ),
            "The signs are swapped.": lambda h, k: (2 + h * k) / (2 - h * k),
        },
    ),
    Exercise(
        "order_from_errors",
        "A method's error is {coarse} at step h, and {fine} at h/2. What order does that suggest?",
        {"coarse": (0.02, 0.04), "fine": (0.002, 0.008)},
        lambda coarse, fine: math.log2(coarse / fine),
        {
            "That is the ratio, 2 to the power of the order.": lambda coarse, fine: coarse / fine,
            "The step was halved, so take the logarithm to base 2.": lambda coarse, fine: math.log(
                coarse / fine
            ),
        },
    ),
    Exercise(
        "upwind_step",
        "Write a function (left, u, right, courant) that returns a cell's new value under upwind, for flow to the right.",
        {"left": (-2, 2), "u": (-2, 2), "right": (-2, 2), "courant": (0, 1.5)},
        lambda left, u, right, courant: u - courant * (u - left),
        {
            "That looks downwind. The flow comes from the left.": lambda left, u, right, courant: (
                u - courant * (right - u)
            ),
            "That is the centred scheme, which always explodes.": lambda left, u, right, courant: (
                u - courant * (right - left) / 2
            ),
            "A sign is wrong: u should move toward its left neighbour's value.": lambda left, u, right, courant: (
                u + courant * (u - left)
            ),
        },
    ),
    Exercise(
        "sound_substeps",
        "Sound crosses a chain at {c} m/s, and its masses are {spacing} m apart. How many substeps does a frame of 1/60 s need?",
        {"c": (30, 300), "spacing": (0.05, 0.3)},
        lambda c, spacing: math.ceil(c / 60 / spacing - 1e-9),
        {ROUNDED_DOWN: lambda c, spacing: math.floor(c / 60 / spacing + 1e-9)},
        whole=True,
        unit="substeps",
    ),
    Exercise(
        "local_limit",
        "For y' = -{a} y³, with t in seconds, what limit on explicit Euler's h does the Jacobian at y = {y} predict?",
        {"a": (2, 30), "y": (1.2, 3)},
        lambda a, y: 2 / (3 * a * y * y),
        {
            NOT_OVERSHOOTING.replace("1/k", "1/|J|").replace("2/k", "2/|J|"): lambda a, y: (
                1 / (3 * a * y * y)
            ),
            "That uses f/y. A disturbance decays at the rate of the derivative, df/dy.": lambda a, y: (
                2 / (a * y * y)
            ),
        },
        unit="s",
        extra=((3.0, -2.0),),
    ),
    Exercise(
        "heun_factor",
        "Write a function (z) that returns what one step of Heun's method multiplies y by, for y' = λy with z = hλ.",
        {"z": (-3, 2)},
        lambda z: 1 + z + z * z / 2,
        {
            "That is explicit Euler, which is only Heun's first guess.": lambda z: 1 + z,
            "A sign is wrong: z is already negative for a decay.": lambda z: 1 - z + z * z / 2,
            "That is the implicit trapezoid rule. Heun takes the second slope at Euler's guess.": lambda z: (
                (2 + z) / (2 - z)
            ),
        },
    ),
]
