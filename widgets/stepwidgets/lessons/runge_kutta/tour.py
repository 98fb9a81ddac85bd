"""The tour of a Runge-Kutta step."""

from typing import Any

import numpy as np

from stepwidgets.authoring import TourStep

from .tableau import KNOWN, read_method


def has_equal_weights(lesson: Any) -> bool:
    method = read_method(lesson.tableau)
    weights = method.b
    return (
        len(weights) == 4
        and np.allclose(weights, 1 / 4)
        and np.allclose(method.A, read_method(KNOWN["RK4"]).A)
    )


TOUR = (
    TourStep(
        "The grey ticks show the slope that the equation asks for at each place. The midpoint method reads the slope k₁, "
        "follows it for half a step, and reads k₂ there. Then it goes back, and takes the whole step along k₂.",
        "Step forward with the › button, to follow one step.",
        settings={"tableau": KNOWN["midpoint"]},
        panels=["field"],
        controls=[],
        notes=[],
        points_at="player",
        paused_at=0,
    ),
    TourStep(
        "A tableau lists such a recipe, with a row for each reading, or stage. Left of the bar is how far into the step "
        "it looks, and right of it is the mix of earlier slopes that leads there. The last row weighs the slopes.",
        "Step forward through RK4's four stages.",
        panels=["field", "rows"],
        controls=[],
        notes=["order"],
        points_at="player",
        paused_at=0,
    ),
    TourStep(
        "RK4's numbers are chosen so that the errors of its four slopes cancel. The order under the tableau is measured "
        "from runs. As in lesson 5, the method is stable where h times each eigenvalue λ lies in the shaded region.",
        "Change the last row to 1/4 1/4 1/4 1/4, and press Apply.",
        panels=["rows", "region"],
        controls=["tableau"],
        notes=["order", "limit"],
        points_at="tableau",
        until=has_equal_weights,
        then="The same four slopes now give only second order, and the region has changed too.",
    ),
    TourStep(
        "Euler's step and Heun's share their first stage, and the gap between their results estimates the error. "
        "A step whose estimate is above the tolerance is rejected, and tried again shorter. Otherwise it is kept.",
        "Tighten the tolerance to 0.0001.",
        settings={"scene": "control", "k": 1},
        controls=["tolerance"],
        notes=[],
        hides=["limit"],
        points_at="tolerance",
        until=lambda lesson: lesson.tolerance <= 1e-4,
        then="The estimate goes as h², so a hundredth of the tolerance costs about ten times the steps.",
    ),
    TourStep(
        "Now let the equation turn stiff at t = 4 s. Its solution stays the same smooth curve, but any error is pulled "
        "back at the rate k. The controller knows nothing of stability, and the red line is drawn only for you.",
        "Raise k to 100/s.",
        settings={"scene": "control", "k": 2},
        panels=["solution", "steps"],
        controls=["k"],
        points_at="k",
        until=lambda lesson: lesson.k >= 100 and lesson.runs["step control"].verdict.finding == "stiff",
        then="Above the limit errors grow, so the estimate rises and h is cut. The step settles on the limit.",
    ),
    TourStep(
        "Suppose that you need only a rough answer, and want it sooner. The usual way is to loosen the tolerance.",
        "Predict whether that helps here.",
        settings={"scene": "control", "k": 100},
        panels=["solution", "steps"],
        controls=["tolerance"],
        ask=True,
        then="That is how stiffness shows in practice. The cure is an implicit method, as in lesson 7.",
    ),
)
