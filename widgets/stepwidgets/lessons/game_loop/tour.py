"""The tour of the game loop."""

from stepwidgets.authoring import TourStep, num

from .frame_rates import FIXED, FRAME_TIME
from .game import OMEGA

TOUR = (
    TourStep(
        "Three players run the same game, on screens that show 30, 60 and 144 frames a second. The simplest loop takes one "
        "step for each frame, as long as that frame lasted. So each player gets another step, and another game.",
        lambda lesson: f"Press “Hitch now”, to make one frame take {num(lesson.hitch)} s.",
        panels=[FRAME_TIME],
        controls=["hitch_at"],
        notes=[f"{FRAME_TIME} balls", f"{FRAME_TIME} springs"],
        points_at="hitch_at",
        until=lambda lesson: lesson.hitch_at > 0,
        then=lambda lesson: (
            f"That frame became one step of {num(lesson.hitch)} s. The springs need steps below 2/ω = {num(2 / OMEGA)} s, "
            "where ω is their angular frequency."
        ),
    ),
    TourStep(
        "The cure is a fixed step h. The loop adds each frame's time to a store, the accumulator, and spends it in whole "
        "steps. A long frame just takes more of them.",
        "Predict what this hitch does to each loop.",
        settings={"hitch_at": 1.4},
        controls=["hitch_at"],
        ask=True,
        then="With the fixed step, all three players get the same game, hitch or no hitch.",
        points_at=FIXED,
    ),
    TourStep(
        "Frames and steps no longer line up. If each frame draws the latest state, a steady ball moves in some frames and "
        "waits in others. That is judder.",
        "Raise h to 0.05 s.",
        settings={"scene": "judder"},
        controls=["h"],
        notes=["Latest state"],
        hides=["interpolated"],
        points_at="h",
        until=lambda lesson: lesson.h >= 0.05,
        then="The longer the step, the more frames show no move at all.",
    ),
    TourStep(
        "The time left in the accumulator says how far the clock is into the next step. So draw the ball that far between "
        "its last two states. This interpolation is smooth, but it always shows the past.",
        "Lower h to 0.01 s, and watch the delay.",
        settings={"scene": "judder", "h": 0.05},
        controls=["h"],
        points_at="lanes",
        until=lambda lesson: lesson.h <= 0.01,
        then="The delay is always one step.",
    ),
    TourStep(
        "Steps take real time to compute. A slow frame leaves more time to simulate, which takes more steps, which make "
        "the next frame slower still. A cap on the steps in a frame breaks that spiral.",
        lambda lesson: f"Make a step take longer than the {num(lesson.h)} s that it simulates.",
        settings={"scene": "backlog"},
        controls=["cost"],
        points_at="cost",
        until=lambda lesson: lesson.cost > lesson.h,
        then="Without a cap, the frames get longer for ever. With one, the game gives up time and runs slow.",
    ),
    TourStep(
        "In one step, a fast bullet can jump over a thin wall. Substeps catch it, if none moves it farther than the wall "
        "is thick. A swept test asks instead when the bullet's whole path meets the wall.",
        "Raise the speed to 300 m/s, and compare the costs.",
        settings={"scene": "bullet"},
        controls=["speed"],
        points_at="speed",
        until=lambda lesson: lesson.speed >= 300,
        then="Substeps cost more as the speed grows. The swept test still takes one test a frame.",
    ),
)
