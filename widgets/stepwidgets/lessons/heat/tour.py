"""The tour of the heat lesson."""

from stepwidgets.authoring import TourStep, num, num_below

from .rod import explicit_limit
from .starts import SHAPES

EXPLICIT, IMPLICIT, CRANK_NICOLSON = "Explicit", "Implicit", "Crank-Nicolson"

TOUR = (
    TourStep(
        lambda lesson: (
            f"Part of a rod is hot, and its ends are kept cold. The computer cuts it into {lesson.cells} cells, and keeps a "
            "temperature at each cut. Every explicit step moves each temperature toward the mean of its two neighbours."
        ),
        "Draw some heat of your own, by dragging across the plot.",
        settings={"h": 0.05},
        panels=[EXPLICIT],
        controls=["start"],
        points_at=EXPLICIT,
        until=lambda lesson: lesson.start not in SHAPES,
        then="Sharp details fade first, and broad ones last.",
    ),
    TourStep(
        lambda lesson: (
            "A step covers the share 2r of the way to that mean, where r = Dh/Δx². D says how fast heat spreads, and Δx is "
            f"the width of a cell. With h = {num(lesson.h)} s, r = {num(lesson.diffusivity * lesson.h * lesson.cells**2)}."
        ),
        "Predict what the explicit method does.",
        settings={"h": 0.135},
        panels=[EXPLICIT],
        controls=["h"],
        ask=True,
    ),
    TourStep(
        "Any heat on the grid is a sum of waves, and a step multiplies each wave by its own factor. The shortest wave is "
        "a sawtooth: up, down, up, down. Its factor is the dot at the end of the curve.",
        "Raise h until the dot passes −1.",
        settings={"h": 0.08},
        panels=[EXPLICIT, "factors"],
        controls=["h"],
        hides=["implicit", CRANK_NICOLSON],
        points_at="h",
        until=lambda lesson: lesson.runs["explicit"].verdict.kind == "unstable",
        then="Now every step turns the sawtooth over, and makes it larger.",
    ),
    TourStep(
        "More cells should give a better answer. But they also let in shorter waves, which decay faster, and so the "
        "equation turns stiff. The limit on h falls as Δx², where that of a flow falls only as Δx.",
        "Raise the number of cells to 40.",
        settings={"scene": "refining", "h": 0.1, "cells": 20},
        controls=["cells"],
        points_at="cells",
        until=lambda lesson: lesson.cells >= 40,
        then=lambda lesson: (
            f"The limit has fallen from {num_below(explicit_limit(lesson.diffusivity, 20))} s "
            f"to {num_below(explicit_limit(lesson.diffusivity, lesson.cells))} s."
        ),
    ),
    TourStep(
        lambda lesson: (
            "An implicit step solves for all the new temperatures at once. Its factors lie between 0 and 1 at every h, so "
            f"no wave grows or turns over. This h is {num(lesson.h / explicit_limit(lesson.diffusivity, lesson.cells), 2)} "
            "times the explicit limit."
        ),
        "Raise h to 2 s.",
        settings={"h": 0.1, "cells": 60},
        panels=[IMPLICIT, "factors"],
        controls=["h"],
        hides=["explicit", CRANK_NICOLSON],
        points_at="h",
        until=lambda lesson: lesson.h >= 2,
        then="The heat still spreads smoothly, though the run is less accurate.",
    ),
    TourStep(
        "Crank-Nicolson takes half of each kind of step. It is second order, and stable at every h. But with long steps "
        "the short waves' factors come close to −1, so a sharp edge oscillates, or rings, where real heat would be smooth.",
        "Lower h until the ringing stops.",
        settings={"h": 0.5, "cells": 60},
        panels=[IMPLICIT, CRANK_NICOLSON, "factors"],
        controls=["h"],
        hides=["explicit"],
        points_at=CRANK_NICOLSON,
        until=lambda lesson: lesson.runs[CRANK_NICOLSON].verdict.kind == "stable",
        then="Stable does not mean smooth: to follow a sharp edge, Crank-Nicolson too needs a short step.",
    ),
)
