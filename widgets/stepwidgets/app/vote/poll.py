"""One question that a class votes on, with its votes and what each side may see of them."""

from datetime import datetime
from enum import StrEnum
from typing import Any

from ...lesson.questions import Question
from ...wording import num
from . import limits, tally
from .limits import Refused, TooLate, TooMany

ROUNDS = 2  # The class votes once alone, and once after a discussion.
TEXTS = ("lesson", "caption", "prompt", "reason", "unit", "gap")
LARGEST = 1e100  # A histogram can be computed for an answer up to this size.


class Phase(StrEnum):
    OPEN = "open"
    REVEALED = "revealed"
    CANCELLED = "cancelled"


class Poll:
    """A question and its votes. `data` is what `lesson.voting.question_data` returns."""

    def __init__(self, number: int, data: Any) -> None:
        self.question = _question(data)
        self.number, self.data, self.asked = number, data, datetime.now()
        self.phase = Phase.OPEN
        #: For each round, this maps a phone's random name to its option or its number.
        self.rounds: list[dict[str, str | float]] = [{}]
        self.told: set[str] = set()  # These voters saw their result before the next question was asked.

    def has_voted(self, phone: str) -> bool:
        return any(phone in votes for votes in self.rounds)

    def vote(self, phone: str, round_number: object, text: object) -> None:
        """Record a vote, in place of any that the phone has given in this round."""
        if self.phase != Phase.OPEN or round_number != len(self.rounds):
            raise TooLate("That round had ended, so this vote was not counted.")
        if not isinstance(text, str) or (self.question.options and text not in self.question.options):
            raise Refused("The vote is not one of the possible answers.")
        votes = self.rounds[-1]
        if phone not in votes and len(votes) >= limits.MOST_PHONES:
            raise TooMany(f"This round is full, because {limits.MOST_PHONES:,} phones have voted.")
        votes[phone] = text if self.question.options else self.question._read(text)

    def vote_again(self) -> None:
        if self.phase != Phase.OPEN:
            raise TooLate("This vote has ended.")
        if len(self.rounds) < ROUNDS:
            self.rounds.append({})

    def end(self, phase: Phase) -> None:
        if self.phase == Phase.OPEN:
            self.phase = phase

    def for_lecturer(self) -> dict[str, Any]:
        """Return how many have voted in each round. The tally is added only when the answer is revealed."""
        seen = {"number": self.number, "phase": self.phase, "voted": [len(votes) for votes in self.rounds]}
        if self.phase == Phase.REVEALED:
            seen["tally"] = tally.of(self.question, [list(votes.values()) for votes in self.rounds])
        return seen

    def for_phone(self, phone: str) -> dict[str, Any]:
        """Return the question and the phone's own votes. Their marks are added only when the answer is revealed."""
        votes = [votes.get(phone) for votes in self.rounds]
        seen = {name: self.data[name] for name in ("prompt", "options", "meanings", "unit")}
        seen |= {"number": self.number, "votes": [self._written(vote) for vote in votes]}
        if self.phase == Phase.REVEALED:
            marks = [None if vote is None else self.question.mark(vote) for vote in votes]
            last = next(filter(None, reversed(marks)), (None, self.question._solution()))
            seen |= {"marks": [mark and mark[0] for mark in marks], "right": last[0], "feedback": last[1]}
        return seen

    def _written(self, vote: str | float | None) -> str | None:
        return f"{num(vote, 6)} {self.question.unit}".strip() if isinstance(vote, float) else vote


def _question(data: Any) -> Question:
    def are_texts(values: Any) -> bool:
        return isinstance(values, list) and all(isinstance(value, str) for value in values)

    def is_number(value: Any) -> bool:
        return isinstance(value, int | float) and abs(value) <= LARGEST

    if not isinstance(data, dict) or not are_texts([data.get(name) for name in TEXTS]):
        raise Refused("The question is incomplete.")
    options, meanings, answer, theory = map(data.get, ("options", "meanings", "answer", "theory"))
    if not (are_texts(options) and are_texts(meanings)):
        raise Refused("The options of the question must be texts.")
    if len(data["options"]) > limits.MOST_OPTIONS:
        raise Refused(f"A question for a vote can have at most {limits.MOST_OPTIONS} options.")
    accepted = [answer] if theory is None else [answer, theory]
    if not is_number(data.get("within")) or not (are_texts(accepted) or all(map(is_number, accepted))):
        raise Refused(f"The answer to the question must be an option, or a number below {num(LARGEST)}.")
    question = Question(
        **{name: data[name] for name in ("prompt", "answer", "reason", "unit", "within", "gap")},
        options=tuple(data["options"]),
        theory=theory,
    )
    for option in question.options:
        question.mark(option)  # An option that cannot be marked must fail before the class votes.
    return question
