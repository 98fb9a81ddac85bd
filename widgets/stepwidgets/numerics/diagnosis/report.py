"""What `diagnose` returns."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ...display import shown_by
from ..equation import Vector
from ..method import Method
from .formula import Formula
from .problem import Problem


@dataclass(frozen=True)
class Fault:
    """Something in the code around a formula. If it is not a mistake, it is only worth a remark."""

    text: str
    is_mistake: bool = True
    #: The highest order that code with this fault can have, or None if the fault sets no limit.
    order: int | None = None
    #: Whether f gets wrong times, so that the formula must be read on an equation that does not depend on t.
    spoils_time: bool = False
    hides_formula: bool = False
    #: The sentence on what the fault costs, if its order does not say that.
    cost: str = ""


@dataclass(frozen=True, eq=False)
class Report:
    """What a student's code really computes. It is true if the code is right, and `text` says why it is or is not."""

    is_right: bool
    #: The sentence that says what the code is.
    summary: str
    #: The sentences for each mistake that was found in a known place, and for what the mistakes cost.
    slips: Sequence[str] = ()
    cost: str = ""
    #: Things worth knowing that are not mistakes.
    remarks: Sequence[str] = ()
    #: The name of the built-in method that the code equals, or None.
    method: str | None = None
    #: The order on general problems. It is 0 if the code does not converge.
    order: int = 0
    A: Vector | None = None
    b: Vector | None = None
    c: Vector | None = None
    #: The code's formula and the intended one, for the table in a notebook.
    formulas: tuple[Formula, Formula | None] | None = field(default=None, repr=False)
    #: The test equation, the code and the intended method, for the plot of the errors.
    comparison: tuple[Problem, Method, Method | None] | None = field(default=None, repr=False)

    #: Whether the code is still a placeholder, such as `return ...`.
    is_unwritten: bool = False
    #: Whether the code's formula was found to equal a known one.
    is_exact: bool = False

    def with_opening(self, sentence: str) -> "Report":
        return replace(self, summary=f"{sentence} {self.summary}")

    @property
    def text(self) -> str:
        """What the code is, each mistake with its place, and what the mistakes cost."""
        return " ".join(filter(None, [self.summary, *self.slips, self.cost, *self.remarks]))

    @property
    def warning(self) -> str:
        """The sentences that must come before a verdict on a run of this code. They are empty if it has no mistake."""
        opening = ["Your code has a mistake."] if self.slips else []
        return " ".join([*opening, *self.slips, self.cost]).strip()

    def __bool__(self) -> bool:
        return self.is_right

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return shown_by("report_html", self)
