"""Questions that several lessons ask."""

import math

from ...numerics.run import Run
from ...ui.questions import Question
from ...wording import num

OUTCOMES = {
    "stable": "stay stable",
    "oscillating": "oscillate",
    "marginal": "sit on the edge",
    "unstable": "explode",
}


def outcome(subject: str, run: Run) -> Question:
    answer = OUTCOMES.get(run.verdict.kind, "break down")
    options = tuple(dict.fromkeys([*OUTCOMES.values(), answer]))
    return Question(f"What will {subject} do at this step?", answer, run.verdict.text, options)


def yes_or_no(prompt: str, yes: bool, reason: str) -> Question:
    return Question(prompt, "yes" if yes else "no", reason, ("yes", "no"))


def safe_step(subject: str, predicted: float, measured: float) -> Question:
    prompt = f"What is the largest h that {subject} can take without exploding? Within 10% will do."
    return Question(
        prompt, predicted if math.isnan(measured) else measured, f"Theory says {num(predicted)} s.", unit="s"
    )
