"""A practice exercise. It holds the formula that marks the answer.

The notebook lists this file, so that the exercise works in the site's editor. Do not list one for marked work.
"""

from stepwidgets.authoring import Exercise

COOLING_STEP = Exercise(
    "cooling_step",
    "Write a function (temperature, h, k) that takes one implicit Euler step of T' = -k (T - 20).",
    ranges={"temperature": (-20, 100), "h": (1, 10), "k": (0.1, 0.5)},
    solution=lambda temperature, h, k: 20 + (temperature - 20) / (1 + h * k),
    slips={
        "That is the explicit step. Use the slope at the end of the step.": (
            lambda temperature, h, k: temperature - h * k * (temperature - 20)
        ),
        "That cools toward 0 °C. It is the difference from the room that shrinks.": (
            lambda temperature, h, k: temperature / (1 + h * k)
        ),
    },
)
