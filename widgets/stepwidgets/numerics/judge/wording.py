"""A finding in words. The first sentence is plain and stands alone; the eigenvalue comes second."""

import math
from collections.abc import Sequence

from ...wording import num, num_unlike, percent
from ..run import Kind
from .finding import EXPLODED, INACCURATE, SENSITIVE, Finding, Name
from .observations import Comparison, Observations
from .predictions import Mode, Predictions

#: The public kind and finding of each name.
PUBLIC: dict[Name, tuple[Kind, str]] = {
    "explodes": ("unstable", ""),
    "not yet visible": ("unstable", ""),
    "outruns": ("unstable", ""),
    "carried off": ("unstable", "sensitive"),
    "parasitic root": ("unstable", ""),
    "never settles": ("unstable", ""),
    "keeps moving": ("unstable", ""),
    "settles elsewhere": ("unstable", ""),
    "outweighs damping": ("unstable", "gains energy"),
    "gains energy": ("unstable", "gains energy"),
    "marginal": ("marginal", ""),
    "zigzags": ("oscillating", "ringing"),
    "overshoots": ("oscillating", "ringing"),
    "too large": ("oscillating", "ringing"),
    "rings on": ("oscillating", "ringing"),
    "sensitive": ("stable", "sensitive"),
    "growing": ("stable", "growing"),
    "damped": ("stable", "damped"),
    "other equilibrium": ("stable", "inaccurate"),
    "inaccurate": ("stable", "inaccurate"),
    "accurate": ("stable", ""),
    "singular": ("undecided", "singular"),
    "stopped": ("undecided", ""),
    "no reference": ("undecided", "no reference"),
}


def eigenvalue(value: complex) -> str:
    if not value.imag:
        return f"λ = {num(value.real)}"
    return f"λ = {num(value.real)} ± {num(value.imag)}i" if value.real else f"λ = ±{num(value.imag)}i"


def _factor(value: float) -> str:
    """With enough digits to show two of its distance from ±1."""
    distance = abs(abs(value) - 1)
    return num(value, 2 - math.floor(math.log10(distance))) if 1e-12 < distance < 0.1 else num(value)


class Speaker:
    """Puts one finding into sentences."""

    def __init__(
        self,
        finding: Finding,
        seen: Observations,
        expected: Predictions | None,
        clock: str,
        names: Sequence[str],
    ) -> None:
        self.finding, self.seen, self.expected, self.clock = finding, seen, expected, clock
        self.evidence = finding.evidence or Comparison(0, 0, 0)
        self.name = names[self.evidence.component]
        self.true_name = f"the true {self.name.removeprefix('the ')}"

    def sentences(self) -> list[str]:
        return getattr(self, "_" + self.finding.name.replace(" ", "_"))()

    def _time(self, t: float) -> str:
        return f"{self.clock} = {num(t)}"

    @property
    def _size_of_error(self) -> str:
        error = self.seen.error
        if error <= max(self.seen.reference.doubt, 1e-14):
            return "too small to measure"
        amount = (
            f"{percent(error if error < 0.9 else round(error, 2))} of"
            if 1e-5 < error < 2
            else f"{num(error, 2)} times"
        )
        return f"{amount} the solution's size"

    @property
    def _accuracy(self) -> str:
        if self.seen.compared_throughout:
            return f"The largest error is {self._size_of_error}."
        return f"Up to {self._time(self.seen.t[-1])}, the largest error is {self._size_of_error}."

    def _mode(self, mode: Mode | None, signed: bool = False, what: str = "the mode") -> str:
        if mode is None or self.expected is None:
            return ""
        real = abs(mode.factor.imag) < 1e-6 * abs(mode.factor)
        factor = _factor(mode.factor.real) if real or signed else f"{_factor(abs(mode.factor))} in size"
        where = "Each step" if self.expected.exact else f"Near {self._time(mode.t)}, a step"
        return f"{where} multiplies {what} {eigenvalue(mode.eigenvalue)} by {factor}."

    @property
    def _cause(self) -> str:
        expected = self.expected
        if expected is None:
            return ""
        if expected.zero_unstable:
            return "The method breaks the root condition, so it magnifies its own errors at any h."
        if expected.exact and expected.at_limit:
            return "This step is the limit itself, where the error grows in proportion to the time."
        if self.finding.mode is None and expected.exact and not expected.near_normal:
            return "No single mode grows, but here the modes feed each other, and the eigenvalues mislead."
        return self._mode(self.finding.mode)

    @property
    def _outgrown(self) -> str:
        reached, true = num_unlike(self.evidence.run, self.evidence.true), num(self.evidence.true)
        return f"{self.name} reaches {reached} in size, while the true one stays within {true}"

    def _explodes(self) -> list[str]:
        if self.evidence.ratio >= EXPLODED:
            return [f"Explodes: {self._outgrown}.", self._cause]
        if self.seen.overflowed or self.seen.bounces_apart:
            return ["Explodes: the numbers grow without bound.", self._cause]
        if self.evidence.ratio > 2:
            return [f"Unstable: {self._outgrown}.", self._cause]
        return [f"Unstable: its error keeps growing, and has reached {self._size_of_error}.", self._cause]

    def _not_yet_visible(self) -> list[str]:
        return ["Unstable, though it has yet to show: every step enlarges any error.", self._cause]

    def _outruns(self) -> list[str]:
        return [f"Grows far too fast: {self._outgrown}.", "The true solution grows too, but more slowly."]

    def _carried_off(self) -> list[str]:
        known = self.seen.compared_throughout or self.seen.reference.bounds is not None
        until = (
            "" if known else f" up to {self._time(self.seen.t[-1])}, where the accurate solution is lost too"
        )
        return [
            f"The equation itself is unstable: {self._outgrown}{until}.",
            "This equation magnifies any small error, so every method leaves the true solution in the end.",
            "A shorter step only delays that.",
        ]

    def _parasitic_root(self) -> list[str]:
        assert self.expected
        opening = "Unstable: the method has a parasitic root that grows, so a longer run fails."
        if (
            self.expected.exact and (self.expected.eigenvalues.real > 0).any()
        ):  # true growth may hide it for ever
            opening = "Unstable: the method has a parasitic root that grows, in a mode that should not."
        return [opening, self._mode(self.finding.mode, what="the parasitic part of the mode"), self._accuracy]

    @property
    def _true_end(self) -> str:
        """The value at which the true component comes to rest, without digits that are too small to see."""
        true = self.evidence.true
        return num(true if abs(true) > 0.005 * self.seen.ranges[self.evidence.component] else 0)

    def _keeps_moving(self) -> list[str]:
        opening = (
            f"Unstable: {self.name} never settles, while the true one comes to rest near {self._true_end}."
        )
        return [opening, self._accuracy]

    def _settles_elsewhere(self) -> list[str]:
        ends = num_unlike(self.evidence.run, self.evidence.true)
        return [
            f"Settles in the wrong place: {self.name} comes to rest at {ends}, and the true one near {self._true_end}.",
            self._accuracy,
        ]

    def _other_equilibrium(self) -> list[str]:
        opening, accuracy = self._settles_elsewhere()
        return [
            opening,
            "The equation has an equilibrium there too, and the run's error has led to it.",
            accuracy,
        ]

    def _outweighs_damping(self) -> list[str]:
        return [
            "Gains energy: the method adds energy faster than the damping can remove it.",
            f"In the second half, {self.name} oscillates with {num(self.evidence.ratio, 2)} times its true amplitude.",
            self._mode(self.finding.mode),
        ]

    def _too_large(self) -> list[str]:
        bounded = self.expected and self.expected.exact and not self.expected.amplified.any()
        return [
            f"Overshoots far: {self._outgrown}.",
            "No mode grows, but the step is too long to follow the motion." if bounded else "",
            self._accuracy,
        ]

    def _rings_on(self) -> list[str]:
        opening = f"Rings: {self.name} keeps oscillating after the true solution has almost come to rest."
        return [opening, self._accuracy]

    def _never_settles(self) -> list[str]:
        opening = "Unstable: the method keeps alive an error that should die away."
        return [opening, self._cause, self._accuracy]

    def _gains_energy(self) -> list[str]:
        mode = self.finding.mode
        if self.evidence.ratio >= EXPLODED or self.seen.overflowed:
            return [f"Gains energy until it explodes: {self._outgrown}.", self._mode(mode)]
        if mode is not None:
            gain = percent(abs(mode.factor) - 1)
            return [
                f"Gains energy: every step makes a swing {gain} larger.",
                self._mode(mode),
                self._accuracy,
            ]
        if self.expected and self.expected.coupled_factor > 1:
            gain = percent(self.expected.coupled_factor - 1)
            return [f"Gains energy: every step makes a swing {gain} larger.", self._accuracy]
        times = num_unlike(self.evidence.ratio, 1)
        return [f"Gains energy: the swing in {self.name} grows to {times} times its true size."]

    def _marginal(self) -> list[str]:
        assert self.finding.mode and self.expected
        swells = self.expected.modes.split and self.finding.mode.eigenvalue.real == 0
        return [
            "On the edge: at this step an error neither dies away nor explodes.",
            f"The step is the limit itself, where the mode {eigenvalue(self.finding.mode.eigenvalue)} keeps its size.",
            "Even so, a swing can grow here, in proportion to the time." if swells else "",
            self._accuracy,
        ]

    def _zigzags(self) -> list[str]:
        opening = f"Rings: {self.name} overshoots and turns back, where the true solution does not."
        return [opening, self._mode(self.finding.mode, signed=True), self._accuracy]

    def _overshoots(self) -> list[str]:
        past = " past zero" if self.seen.wrong_sign else ""
        opening = (
            f"Overshoots: {self.name} jumps{past} to {num(self.evidence.run)}, where the true one never goes."
        )
        return [opening, self._mode(self.finding.mode, signed=True), self._accuracy]

    def _sensitive(self) -> list[str]:
        seen = self.seen
        lost = seen.t[seen.errors > INACCURATE]
        sentences = [
            "Loses track: this equation magnifies any small error, so every method strays in the end."
        ]
        if len(lost):
            sentences.append(f"This run is off by over {percent(INACCURATE)} at {self._time(lost[0])}.")
        else:
            sentences = [
                f"Right up to {self._time(seen.t[-1])}, but this equation magnifies any small error, so the rest "
                "cannot be checked.",
                self._accuracy,
            ]
        if seen.reference.magnification >= SENSITIVE:
            sentences.append(
                f"Even solved accurately, a tiny change of the start grows {num(seen.reference.magnification, 1)} times."
            )
        return sentences

    def _growing(self) -> list[str]:
        until = (
            ""
            if self.seen.compared_throughout and self.seen.reference.whole
            else f" by {self._time(self.seen.t[-1])}"
        )
        opening = f"Grows because the equation does: {self.true_name} reaches {num(self.evidence.true)} in size{until}"
        astray = ", though the run is far off" if self.seen.error > INACCURATE else ""
        return [f"{opening}{astray}.", self._accuracy]

    def _damped(self) -> list[str]:
        share = self.evidence.ratio
        left = f"has {percent(share)} of its true size" if share > 1e-3 else "is all but gone"
        return [f"Damped by the method: in the second half, the swing in {self.name} {left}.", self._accuracy]

    def _inaccurate(self) -> list[str]:
        until = "" if self.seen.compared_throughout else f" by {self._time(self.seen.t[-1])}"
        opening = (
            "Stable but inaccurate"
            if self.seen.error < 2
            else "Far off, though it does not explode in this run"
        )
        return [f"{opening}: its error reaches {self._size_of_error}{until}."]

    def _accurate(self) -> list[str]:
        if self.finding.evidence:
            opening = f"Stable, but it steps over a peak, where {self.true_name} reaches {num(self.evidence.true)} in size."
            return [opening, f"At its own steps, the largest error is {self._size_of_error}."]
        return [f"Stable: its largest error is {self._size_of_error}."]

    def _singular(self) -> list[str]:
        end, run = self.seen.reference.end, self.seen.run
        opening = f"No solution exists after {self._time(end)}: the true one ends there, in a singularity."
        if run.t[-1] > end:
            return [opening, "What the run shows after that means nothing, and no smaller h helps."]
        return [opening, "No h can take a run past it."]

    def _stopped(self) -> list[str]:
        if self.seen.reference.end == 0:
            return [
                f"Cannot start: the equation has no finite value at {self._time(0)} with these start values."
            ]
        at_rest = self.seen.reference.ending == "edge"
        edge = f"The true solution reaches the edge of where f is defined at {self._time(self.seen.reference.end)}."
        return [self.seen.run.ending(self.clock), edge if at_rest else ""]

    def _no_reference(self) -> list[str]:
        if len(self.seen.t) < 2:
            return ["Cannot be judged: no accurate solution was found to compare it with."]
        until = self._time(self.seen.t[-1])
        return [f"Cannot be judged after {until}, where no accurate solution was found.", self._accuracy]
