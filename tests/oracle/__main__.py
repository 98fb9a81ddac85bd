"""List each false verdict on the unseen problems, and count them."""

from .trial import cases, fault, is_undecided
from .unseen_problems import UNSEEN_PROBLEMS

every = cases(UNSEEN_PROBLEMS)
false = false_and_stable = undecided = 0
for case in every:
    verdict, wrong = fault(case)
    undecided += is_undecided(verdict)
    if wrong:
        false += 1
        false_and_stable += verdict.kind == "stable"
        print(f"{case}: {wrong}, but the verdict is: {verdict}")
print(
    f"Of {len(every)} runs, {false} are false, {false_and_stable} of them stable, and {undecided} are undecided."
)
