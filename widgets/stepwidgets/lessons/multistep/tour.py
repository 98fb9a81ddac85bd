"""The tour of multistep methods."""

from stepwidgets.authoring import TourStep

from .methods import KNOWN, coefficients_of, read_method

BDF2, MIDPOINT, THIRD = map(coefficients_of, ("BDF2", "two-step midpoint", "the third-order method"))
LONG_STEPS = {"h": 1.2, "k": 0.5}  # which leave room to see one of them

TOUR = (
    TourStep(
        "Euler forgets each slope as soon as it has used it. Adams-Bashforth 2 keeps the last two, and so can tell how "
        "the solution bends. It leaves the latest point along a parabola that has both slopes.",
        "Step forward with the › button, to follow one step.",
        settings=LONG_STEPS,
        panels=["values"],
        controls=[],
        notes=[],
        points_at="player",
        paused_at=1.2,
    ),
    TourStep(
        "The lower plot shows the same step through its slopes. The method draws a line through the last two, and adds "
        "the area under that line to y. That gives second order, for only one new slope a step.",
        "Step forward again, and watch the line reach ahead.",
        settings=LONG_STEPS,
        panels=["values", "slopes"],
        controls=[],
        notes=["formula"],
        points_at="player",
        paused_at=1.2,
    ),
    TourStep(
        "A one-step method multiplies y by one factor. A two-step method has two, which are called its roots, and a run "
        "is a mix of both. One follows the true factor, and the other is a stray that must stay inside the circle.",
        "Raise h until a root leaves the circle.",
        settings={"h": 0.3},
        panels=["values", "roots"],
        controls=["h"],
        hides=["limit"],
        points_at="roots",
        until=lambda lesson: lesson.h * lesson.k > 1,
        then="The stray root passes −1 at hk = 1, which is half of explicit Euler's limit.",
    ),
    TourStep(
        "BDF2 fits a parabola through the last two values and the new one, so that its slope at the new time is f there. "
        "It is implicit. On a decay, its roots stay inside the circle at every h.",
        "Make the decay stiff: raise k to 10.",
        settings=BDF2,
        panels=["values", "roots"],
        controls=["k"],
        points_at="k",
        until=lambda lesson: lesson.k >= 10,
        then="The roots head for 0, so fast changes die out. That is why stiff solvers use BDF methods.",
    ),
    TourStep(
        "The two-step midpoint rule leaps from the point before last, with the slope at the last one. It is second order "
        "too. At h = 0 its roots are 1 and −1, both on the circle.",
        "Predict what it does to a decay, at a short step.",
        settings={**MIDPOINT, "h": 0.15, "k": 1.6},
        panels=["values", "roots"],
        controls=["h"],
        ask=True,
        then="On a decay the stray root is outside at every h. A shorter step only puts off the zigzag.",
    ),
    TourStep(
        "On a swing without friction, the same rule does well. While hk is below 1, its roots slide along the circle, so the swing neither "
        "grows nor fades.",
        "Raise h until the two roots meet.",
        settings={**MIDPOINT, "h": 0.3, "equation": "swing"},
        panels=["values", "roots"],
        controls=["h"],
        hides=["limit"],
        points_at="roots",
        until=lambda lesson: lesson.h * lesson.k >= 1,
        then="They meet at hk = 1. Past that, one of them leaves the circle.",
    ),
    TourStep(
        "This method fits a cubic to the last two values and slopes, and so is of third order. Any method of order 1 or more "
        "is called consistent. But one of its roots is −5 even at h = 0.",
        "Lower h to 0.1.",
        settings={**THIRD, "scene": "shrinking"},
        controls=["h"],
        notes=["halving", "roots"],
        points_at="errors",
        until=lambda lesson: lesson.h <= 0.1,
        then="More steps multiply the error by about −5 more often. Consistency is not enough: the roots must behave too.",
    ),
    TourStep(
        "Any such method is two lists, oldest point first: α for the values and β for the slopes. Adams-Bashforth 3 has "
        "α = 0, 0, -1, 1 and β = 5/12, -16/12, 23/12, 0.",
        "Type α, press Tab, type β, and then press Enter.",
        controls=["h", "alpha", "beta"],
        panels=["values", "roots"],
        points_at="alpha",
        until=lambda lesson: read_method(lesson.alpha, lesson.beta).label not in KNOWN,
        then="There is one root for each step that a method looks back.",
    ),
)
