"""Decide by program whether a report names the place of a mistake."""

import re

ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh")
#: The words with which a report names each of the oracle's places.
WORDS = {
    **{f"stage {i + 1}": rf"The {ordinal} (slope|acceleration)" for i, ordinal in enumerate(ORDINALS)},
    "update": r"new (state|position|velocity)( y\[n\+1\])? is|slope f\[|implicit equation|linear system is|passes of an iteration",
    "start": r"starting values|does not start from",
    "clock": r"The clock|times that the solver returns|Every slope is taken|step size is wrong",
    "count": r"count of steps (is|or)|range of its loop|inside the loop",
    "storage": r"array of integers|through another name|in place, and the list|returns the new position twice",
    "no call": r"never calls f",
}


def names_line(text: str, lines: range) -> bool:
    return any(int(number) in lines for number in re.findall(r"[Ll]ine (\d+)", text))


def is_located(text: str, places: set[str], lines: range = range(0)) -> bool:
    """Return whether the report names a changed line, or whether the first place that it names is a right one."""
    named = sorted(
        (found.start(), place) for place, words in WORDS.items() if (found := re.search(words, text))
    )
    return names_line(text, lines) or bool(named and named[0][1] in places)
