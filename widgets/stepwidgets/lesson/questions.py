"""The question that a student answers before seeing the result."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from ..arguments import choice, real
from ..notation.numbers import read_number
from ..notation.units import spellings
from ..numerics.findings import Finding
from ..panels import Panel
from ..wording import capitalized, num

SAID = "{said}"  # a page without Python puts the student's number in this place
ROUND_OFF = 1e-9  # Without this margin, round-off would decide whether 1.1 is within 10% of 1.


@dataclass(frozen=True)
class Question:
    """A question that asks for one of some options, or for a number. The lesson takes the answer from its runs.

    Parameters
    ----------
    prompt
        The question, with all the numbers that the student needs.
    answer
        The right option, or the right number.
    reason
        What the student is told after answering, whether the answer was right or wrong.
    options
        The options. Without them, the question asks for a number.
    unit
        The unit of the number.
    within
        How close a number must be, as a fraction of the answer.
    meanings
        What each option means, in plain words. No two meanings may be true of the same run.
    theory
        The answer that theory gives, which also counts as right.
    gap
        Why the run's answer may differ from the answer of theory.
    start
        A figure of the scene before its first step, which is shown with the question. It must not show the result.

    Examples
    --------
    >>> from stepwidgets.authoring import Question
    >>> question = Question("What is the stability limit for k = 10/s?", 0.2, "The limit is 2/k.", unit="s")
    >>> question.mark("190 ms")
    (True, 'Right. The answer is 0.2 s. The limit is 2/k.')
    """

    prompt: str
    answer: str | float
    reason: str
    options: tuple[str, ...] = ()
    unit: str = ""
    within: float = 0.1
    _: KW_ONLY
    meanings: Mapping[str, str] = field(default_factory=dict)
    theory: str | float | None = None
    gap: str = ""
    start: Panel | None = None

    def __post_init__(self) -> None:
        if isinstance(self.answer, str) and self.answer not in self.options:
            raise ValueError(
                f"The answer {self.answer!r} is not among the options {self.options}. Add the answer to the options."
            )

    def mark(self, guess: Any) -> tuple[bool, str]:
        """Return whether the guess is right, and what to tell the student."""
        said = self._read(guess)
        is_right = self._is_right(said)
        return is_right, self._feedback(self._written(said), is_right)

    def mark_scheme(self) -> dict[str, Any]:
        """Return what a page without Python needs in order to mark a guess as `mark` does."""
        if isinstance(self.answer, str):
            return {"options": {option: self.mark(option) for option in self.options}}
        return {
            "accepted": [float(number) for number in (self.answer, self.theory) if number is not None],
            "within": self.within + ROUND_OFF,
            "units": spellings(self.unit),
            "right": self._feedback("", is_right=True),
            "wrong": self._feedback(f"{SAID} {self.unit}".strip(), is_right=False),
        }

    def _feedback(self, said: str, is_right: bool) -> str:
        return ("Right. " if is_right else f"Not so. You said {said}. ") + self._solution()

    def _solution(self) -> str:
        answer = self._written(self.answer)
        theory = answer if self.theory is None else self._written(self.theory)
        if theory == answer:
            sentences = [f"The answer is {answer}."]
        else:
            sentences = [f"Theory says {theory}, and the run says {answer}.", self.gap]
        return " ".join(filter(None, [*sentences, self.reason]))

    def _read(self, guess: Any) -> str | float:
        if isinstance(self.answer, str):
            return choice("answer", guess, self.options)
        if not isinstance(guess, str):
            return real("answer", guess)
        return read_number("The answer", guess, self.unit)

    def _is_right(self, said: str | float) -> bool:
        accepted: Sequence[Any] = [self.answer] if self.theory is None else [self.answer, self.theory]
        if isinstance(said, str):
            return said in accepted
        return any(abs(said - number) <= (self.within + ROUND_OFF) * abs(number) for number in accepted)

    def _written(self, answer: str | float) -> str:
        return f"“{answer}”" if isinstance(answer, str) else f"{num(answer)} {self.unit}".strip()


@dataclass(frozen=True)
class NoQuestion:
    """What `question` returns when there is nothing to predict. The page then gives the reason, and shows the run.

    Parameters
    ----------
    why
        The reason, as a whole sentence.

    Examples
    --------
    >>> from stepwidgets.authoring import NoQuestion
    >>> NoQuestion("The balls never meet.").message
    'Nothing to predict. The balls never meet.'
    """

    why: str

    @property
    def message(self) -> str:
        """The text that the student sees in place of a question."""
        return f"Nothing to predict. {capitalized(self.why)}"


def no_result(run: Any) -> NoQuestion | None:
    """Return a `NoQuestion` if a run has no result that a student could predict, and otherwise None.

    Parameters
    ----------
    run
        The run that the question would be about.

    Examples
    --------
    >>> from stepwidgets.authoring import Decay, no_result, simulate
    >>> no_result(simulate(Decay(), h=0.1, steps=10)) is None
    True
    """
    if run.verdict.finding == Finding.SINGULAR:
        return NoQuestion(
            "The exact solution stops existing before the end of the run, so no method can follow it."
        )
    if len(run.t) < 2:
        return NoQuestion("The run did not complete a single step.")
    if run.verdict.kind == "undecided":
        return NoQuestion(
            "This run does not show whether the method is stable. Its verdict gives the reason."
        )
    return None


def will_it_be_stable(label: str, run: Any) -> Question | NoQuestion:
    """Return the question "Will the run be stable?", or a `NoQuestion` if the run has no result."""
    return no_result(run) or Question(
        f"Will the run “{label}” be stable?",
        "no" if run.verdict.kind in ("unstable", "tunnelled") else "yes",
        run.verdict.text,
        ("yes", "no"),
        meanings={
            "yes": "The values stay bounded, although they may oscillate or be inaccurate.",
            "no": "The method makes the values grow, or lets bodies pass through each other.",
        },
    )
