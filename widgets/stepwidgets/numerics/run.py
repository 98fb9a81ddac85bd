"""What a simulation returns."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from .equation import Vector
from .methods import Method
from .substeps import Cfl

Status: TypeAlias = Literal["finished", "diverged", "over_budget", "solve_failed"]
Kind: TypeAlias = Literal["stable", "oscillating", "marginal", "unstable", "tunnelled", "undecided"]


_RECORDED = Method(lambda f, t, y, h: y, "recorded")


@dataclass(frozen=True)
class Verdict:
    """What a run says about the method. `finding` refines `kind`, as "runs away" does "unstable"."""

    kind: Kind
    text: str
    finding: str = ""

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True, eq=False, repr=False)
class Trajectory:
    """The numbers of a run. A frame lasts `h` and holds one or more substeps."""

    t: Vector  # (n + 1,) times of the frames
    y: Vector  # (n + 1, dim) states at those times, all finite
    substeps: Vector  # (n,) substeps in each frame
    largest_move: Vector  # (n,) farthest move of any particle in one substep of the frame
    substep_t: Vector  # like t and y, at every substep
    substep_y: Vector
    status: Status
    failure: str  # why the run stopped early, or ""
    evaluations: int  # of f or its Jacobian
    h: float
    method: Method
    rule: int | Cfl
    columns: tuple[tuple[str, str], ...]  # name and unit of each column of y

    @property
    def total_steps(self) -> int:
        """Substeps in the whole run."""
        return int(self.substeps.sum())

    @property
    def longest_step(self) -> float:
        """The longest time that the method was asked to cross at once."""
        if isinstance(self.rule, int):
            return self.h / self.rule
        return float(np.diff(self.substep_t).max()) if len(self.substeps) else self.h


@dataclass(frozen=True, eq=False, repr=False)
class Run(Trajectory):
    """A trajectory and the verdict on it."""

    verdict: Verdict

    @classmethod
    def recorded(
        cls,
        t: Vector,
        y: Vector,
        columns: tuple[tuple[str, str], ...],
        verdict: Verdict,
        evaluations: int = 0,
    ) -> "Run":
        """A run that something other than `simulate` computed. Its steps may differ in length."""
        kept = int(np.logical_and.accumulate(np.isfinite(y).all(axis=1)).sum())
        status: Status = "finished" if kept == len(t) else "diverged"
        t, y = t[:kept], y[:kept]
        return cls(
            t=t,
            y=y,
            substeps=np.ones(kept - 1, int),
            largest_move=np.abs(np.diff(y, axis=0)).max(axis=1, initial=0),
            substep_t=t,
            substep_y=y,
            status=status,
            failure="",
            evaluations=evaluations,
            h=float(np.diff(t).max(initial=0)),
            method=_RECORDED,
            rule=1,
            columns=columns,
            verdict=verdict,
        )

    def __repr__(self) -> str:
        return f"<Run of {len(self.substeps)} frames, {self.status}. {self.verdict.text}>"
