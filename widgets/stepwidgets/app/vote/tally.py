"""Count the votes of each round, as bars for options or as a histogram for numbers."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from ...lesson.questions import Question
from ...wording import num, num_unlike

MOST_BINS = 8  # More bins could not be read from the back of a hall.
WIDE = 30  # If the middle half of the votes differ by more than this factor, the axis is logarithmic.
FARTHEST = 1000  # A vote that differs from the answer by more than this factor does not stretch the axis.


def of(question: Question, rounds: Sequence[Sequence[Any]]) -> dict[str, Any]:
    """Return the tally. Its `right` has the number of right votes in each round."""
    right = [[vote for vote in votes if question._is_right(question._read(vote))] for votes in rounds]
    counted = _bars(question, rounds) if question.options else _histogram(question, rounds, right)
    return {"right": [len(votes) for votes in right], **counted}


def _bars(question: Question, rounds: Sequence[Sequence[str]]) -> dict[str, Any]:
    bars = [
        {"label": option, "right": question.mark(option)[0], "counts": [v.count(option) for v in rounds]}
        for option in question.options
    ]
    return {"options": bars}


def _histogram(
    question: Question, rounds: Sequence[Sequence[float]], right: Sequence[Sequence[float]]
) -> dict[str, Any]:
    """Return the bins. A bin includes its lower edge, and the first and the last bin have no outer edge."""
    answer = float(question.answer)
    edges, is_log = _edges(answer, question.within, sorted(vote for votes in rounds for vote in votes))

    def counts(votes: Sequence[float]) -> list[int]:
        places = [bisect_right(edges, vote) for vote in votes]
        return [places.count(place) for place in range(len(edges) + 1)]

    place = bisect_right(edges, answer)
    low, high = edges[place - 1 : place + 1]
    share = math.log(answer / low) / math.log(high / low) if is_log else (answer - low) / (high - low)
    return {
        "edges": [num_unlike(edge, *(other for other in edges if other != edge)) for edge in edges],
        "counts": [counts(votes) for votes in rounds],
        "rightCounts": [counts(votes) for votes in right],
        "answer": f"{num(answer)} {question.unit}".strip(),
        "answerAt": place + share,  # This is measured in bins.
        "unit": question.unit,
        "log": is_log,
    }


def _edges(answer: float, within: float, votes: list[float]) -> tuple[list[float], bool]:
    """Return round edges around the answer and most of the sorted votes, and whether they are logarithmic."""
    size = max(abs(answer), 1e-100) if answer else min(1e100, max([1e-100, *map(abs, _middle(votes) or [1])]))
    if answer == size:
        plausible = [vote for vote in votes if size / FARTHEST <= vote <= size * FARTHEST]
        low, high = _core(answer, plausible)
        if high > WIDE * low:
            near = [answer, *_middle(plausible)]
            first, last = math.floor(math.log10(min(near))), math.floor(math.log10(max(near))) + 1
            digits = (1, 3) if 2 * (last - first) <= MOST_BINS else (1,)
            edges = [float(f"{digit}e{power}") for power in range(first - 1, last + 2) for digit in digits]
            return _around(edges, min(near), max(near)), True
    margin = size * min(1, max(2 * within, 0.01))
    # A few wild votes go to the bars at the ends, so that they cannot squeeze the rest of the class into one bar.
    low, high = _core(answer, [vote for vote in votes if abs(vote - answer) <= WIDE * size])
    reach = 2 * max(size, high - low)
    near = [
        answer - margin,
        answer + margin,
        *_middle([v for v in votes if low - reach <= v <= high + reach]),
    ]
    low, high = min(near), max(near)
    power = math.floor(math.log10((high - low) / MOST_BINS))
    for digit in (1, 2, 5, 10, 20):
        step = digit * 10.0**power
        multiples = range(math.floor(low / step) - 1, math.floor(high / step) + 3)
        edges = _around([float(f"{digit * multiple}e{power}") for multiple in multiples], low, high)
        if len(edges) <= MOST_BINS + 1:
            break
    return edges, False


def _middle(votes: list[float], parts: int = 20) -> list[float]:
    """Divide the sorted votes into equal parts, and leave out the lowest and the highest part."""
    return votes[len(votes) // parts : len(votes) - len(votes) // parts]


def _core(answer: float, votes: list[float]) -> tuple[float, float]:
    """Return the range that holds the answer and the middle half of the sorted votes."""
    core = [answer, *_middle(votes, 4)]
    return min(core), max(core)


def _around(edges: list[float], low: float, high: float) -> list[float]:
    """Return the edges of the bins that are needed for the values from `low` to `high`."""
    bins = [(left, right) for left, right in pairwise(edges) if right > low and left <= high]
    return [bins[0][0], *(right for _, right in bins)]
