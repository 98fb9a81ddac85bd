"""Exercises for the lessons on heat, multistep and Runge-Kutta methods, and the game loop."""

import math

from .marking import Exercise

EXERCISES = [
    Exercise(
        "heat_step",
        "Write a function (left, u, right, r) that returns a point's temperature after one explicit heat step.",
        {"left": (-400, 900), "u": (-400, 900), "right": (-400, 900), "r": (0, 1.5)},
        lambda left, u, right, r: u + r * (left - 2 * u + right),
        {
            "A sign is wrong: a point that is hotter than its neighbours must cool.": lambda left, u, right, r: (
                u - r * (left - 2 * u + right)
            ),
            "Heat flows to both neighbours, so u counts twice.": lambda left, u, right, r: (
                u + r * (left - u + right)
            ),
            "That is only the change. Add it to u.": lambda left, u, right, r: r * (left - 2 * u + right),
        },
    ),
    Exercise(
        "heat_limit",
        "Heat spreads with D = {diffusivity} m²/s on a fine grid, whose cells are {dx} m wide. What is the longest stable explicit step?",
        {"diffusivity": (0.002, 0.03), "dx": (0.01, 0.05)},
        lambda diffusivity, dx: dx**2 / (2 * diffusivity),
        {
            "That is r = 1. The limit is r = 1/2.": lambda diffusivity, dx: dx**2 / diffusivity,
            "That is r = 1/4, where the sawtooth begins to flip. It grows only past r = 1/2.": lambda diffusivity, dx: (
                dx**2 / (4 * diffusivity)
            ),
            "For heat, the cell's width is squared.": lambda diffusivity, dx: dx / (2 * diffusivity),
        },
        unit="s",
    ),
    Exercise(
        "adams_bashforth_step",
        "Write a function (y, slope, previous_slope, h) that returns y after one Adams-Bashforth 2 step.",
        {"y": (-2, 2), "slope": (-4, 4), "previous_slope": (-4, 4), "h": (0.01, 1.5)},
        lambda y, slope, previous_slope, h: y + h * (3 * slope - previous_slope) / 2,
        {
            "The two slopes are swapped. The newer one gets 3/2.": lambda y, slope, previous_slope, h: (
                y + h * (3 * previous_slope - slope) / 2
            ),
            "That is the mean slope of the step just taken. Extend the line into the next one.": lambda y, slope, previous_slope, h: (
                y + h * (slope + previous_slope) / 2
            ),
            "That is the line's slope at the end of the step. Take it at the middle.": lambda y, slope, previous_slope, h: (
                y + h * (2 * slope - previous_slope)
            ),
        },
    ),
    Exercise(
        "stray_root",
        "On y' = -ky the two-step midpoint rule has the roots of r² + 2hkr − 1 = 0. What is its stray root at hk = {hk}?",
        {"hk": (0.3, 0.9)},
        lambda hk: -hk - math.hypot(hk, 1),
        {
            "That root follows the true decay. The stray one starts from −1.": lambda hk: (
                math.hypot(hk, 1) - hk
            ),
            "That is its size. The root itself is negative, which makes the zigzag.": lambda hk: (
                hk + math.hypot(hk, 1)
            ),
        },
    ),
    Exercise(
        "rk4_last_row",
        "Write a function (y, h, k1, k2, k3, k4) that returns the new y from RK4's four slopes.",
        {"y": (-2, 2), "h": (0.01, 1.5), "k1": (-5, 5), "k2": (-5, 5), "k3": (-5, 5), "k4": (-5, 5)},
        lambda y, h, k1, k2, k3, k4: y + h * (k1 + 2 * k2 + 2 * k3 + k4) / 6,
        {
            "The weights are not equal: the two middle slopes count double.": lambda y, h, k1, k2, k3, k4: (
                y + h * (k1 + k2 + k3 + k4) / 4
            ),
            "The weights must sum to 1, so divide by 6.": lambda y, h, k1, k2, k3, k4: (
                y + h * (k1 + 2 * k2 + 2 * k3 + k4)
            ),
            "Each k is a slope, so their mean has to be multiplied by h.": lambda y, h, k1, k2, k3, k4: (
                y + (k1 + 2 * k2 + 2 * k3 + k4) / 6
            ),
        },
    ),
    Exercise(
        "controlled_step",
        "A step of {h} s has an error estimate of {estimate}, which goes as h². What step would just meet a tolerance of {tolerance}?",
        {"h": (0.1, 0.8), "estimate": (0.02, 0.09), "tolerance": (0.001, 0.005)},
        lambda h, estimate, tolerance: h * math.sqrt(tolerance / estimate),
        {
            "That takes the estimate to go as h. It goes as h², so take the square root.": lambda h, estimate, tolerance: (
                h * tolerance / estimate
            ),
            "The ratio is upside down: too large an error needs a shorter step.": lambda h, estimate, tolerance: (
                h * math.sqrt(estimate / tolerance)
            ),
            "That has the controller's safety factor of 0.9. Leave it out here.": lambda h, estimate, tolerance: (
                0.9 * h * math.sqrt(tolerance / estimate)
            ),
        },
        unit="s",
    ),
    Exercise(
        "interpolated_place",
        "Write a function (previous, latest, saved, h) that returns where to draw a body, when the accumulator still holds the time saved.",
        {"previous": (-4, 4), "latest": (-4, 4), "saved": (0, 0.019), "h": (0.02, 0.03)},
        lambda previous, latest, saved, h: previous + saved / h * (latest - previous),
        {
            "The weights are swapped. With nothing saved, draw the previous state.": lambda previous, latest, saved, h: (
                latest + saved / h * (previous - latest)
            ),
            "That guesses beyond the latest state. Stay between the two.": lambda previous, latest, saved, h: (
                latest + saved / h * (latest - previous)
            ),
            "The share is the saved time over h.": lambda previous, latest, saved, h: (
                previous + saved * (latest - previous)
            ),
        },
    ),
    Exercise(
        "steps_after_hitch",
        "An accumulator holds {saved} s, and then a frame takes {frame} s. How many fixed steps of {h} s does the loop take?",
        {"saved": (0.003, 0.009), "frame": (0.1, 0.4), "h": (0.01, 0.02)},
        lambda saved, frame, h: math.floor((saved + frame) / h + 1e-9),
        {
            "That rounds up. Only whole steps are taken, and the rest stays saved.": lambda saved, frame, h: (
                math.ceil((saved + frame) / h - 1e-9)
            ),
            "That leaves out the time that was already saved.": lambda saved, frame, h: math.floor(
                frame / h + 1e-9
            ),
        },
        whole=True,
        unit="steps",
    ),
]
