"""Write a room's votes as CSV."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from ...export.tables import delimited
from .poll import Phase, Poll
from .rooms import Room

HEADERS = (
    *("question", "asked", "lesson", "settings", "prompt", "right answer", "unit"),
    *("round", "answer", "right", "votes"),
)


def csv_of(room: Room) -> str:
    """Return one row for each different answer in each round. A question that is still open is left out.

    The rows are sorted by answer, so nothing shows which phone voted, or when, or how it changed its vote.
    """
    rows = (row for poll in room.polls if poll.phase != Phase.OPEN for row in _rows(poll))
    return delimited([HEADERS, *rows], ",")


def _rows(poll: Poll) -> Iterator[list[Any]]:
    question = poll.question
    about = [poll.number, f"{poll.asked:%Y-%m-%d %H:%M}", poll.data["lesson"], poll.data["caption"]]
    # A run may give 0.9999999999999998 for 1, so the last digits are left out.
    right = question.answer if question.options else float(f"{question.answer:.12g}")
    about += [question.prompt, right, question.unit]
    for number, votes in enumerate(poll.rounds, start=1):
        counts = Counter(votes.values())
        for answer in question.options or sorted(counts):
            yield [*about, number, answer, "yes" if question.mark(answer)[0] else "no", counts[answer]]
