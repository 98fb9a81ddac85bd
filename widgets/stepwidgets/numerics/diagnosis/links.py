"""Find the mistakes in a student's spring force or link projection, by measuring it on seeded links."""

import functools
import itertools
import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from ...wording import num
from ..equation import UserCodeError, Vector
from ..student.forms import NotWritten
from ..student.link_code import FORCE, LinkCode
from .report import Report

#: A result may differ from the right one by this share of its size, so that a small number may guard a division.
TOLERANCE = 3e-3
PATIENCE = 1.0  # This many seconds are allowed for all the test links together.
SHIFT = np.array([3, -5])
TWO_PINS = (
    "The function divides by zero if both points are pinned. The lesson skips such links, "
    "but in a program of your own, the function should leave two pins unchanged."
)
CHANGES_POINTS = (
    "The function changes a point that it is given. The lesson passes copies, "
    "but in a program of your own, this would move the particle."
)


@dataclass(frozen=True)
class Samples:
    """Test links, with one row for each. Half of them are stretched, and half are compressed."""

    a: Vector
    b: Vector
    rest: Vector
    k: Vector
    wa: Vector
    wb: Vector

    @classmethod
    def seeded(cls, count: int = 32) -> "Samples":
        random = np.random.default_rng(11)
        low, high = np.log([[0.15, 5, 0.2, 0.2], [3, 1e4, 50, 50]])
        rest, k, wa, wb = np.exp(random.uniform(low, high, (count, 4))).T
        length = rest * random.uniform(1.3, 2.2, count) ** np.resize([1, -1], count)
        a, angle = random.uniform(-2, 2, (count, 2)), random.uniform(0, 2 * np.pi, count)
        return cls(a, a + length[:, None] * np.c_[np.cos(angle), np.sin(angle)], rest, k, wa, wb)

    @property
    def length(self) -> Vector:
        return np.hypot(*(self.b - self.a).T)

    @property
    def inward(self) -> Vector:
        """The unit vectors from each end toward the other end, with shape (m, 2, 2)."""
        return np.stack([self.b - self.a, self.a - self.b], axis=1) / self.length[:, None, None]

    @property
    def points(self) -> Vector:
        return np.stack([self.a, self.b], axis=1)


#: A report shows the results for this link, because they are easy to work out on paper.
EXAMPLE = Samples(*(np.array([value], float) for value in ((1, 1), (4, 5), 3, 10, 1, 3)))


@functools.lru_cache(maxsize=16)
def link_report(code: LinkCode) -> Report:
    """Return the report on a force or a projection. An error in the code is raised as a `UserCodeError`."""
    patience, code.guard.patience = code.guard.patience, min(PATIENCE, code.guard.patience)
    with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
        links = Samples.seeded()
        _learn_habits(code, links)
        remarks = [CHANGES_POINTS] if code.roles is FORCE and code.changes_arguments else []
        slips = list(dict.fromkeys(_mistakes(code, links)))
        if code.roles is not FORCE and not (slips or code.takes_masses) and not _survives_two_pins(code):
            remarks.append(TWO_PINS)
        cost = _example(code) if slips else ""
    code.guard.patience = patience
    if slips:
        return Report(False, "Your code has a mistake.", slips, cost, remarks)
    summary = "Your force obeys Hooke's law." if code.roles is FORCE else "Your projection is correct."
    return Report(True, summary, remarks=remarks)


def _measured(code: LinkCode, links: Samples) -> Vector:
    """Return the force on each end of each link, or the move of each end."""
    try:
        if code.roles is FORCE:
            return code.forces(links.a, links.b, links.k, links.rest)
        return code.projected(links.a, links.b, links.wa, links.wb, links.rest) - links.points
    except OverflowError:
        return np.full(links.points.shape, np.inf)


def _expected(code: LinkCode, links: Samples) -> Vector:
    weights = np.c_[links.wa, links.wb] / (links.wa + links.wb)[:, None]
    factors = links.k[:, None] if code.roles is FORCE else weights
    return (factors * (links.length - links.rest)[:, None])[..., None] * links.inward


def _agree(first: Vector, second: Vector) -> bool:
    """Return whether two results agree for every link, compared with the size of the second result for that link."""
    error, size = (np.abs(part).reshape(len(second), -1).max(axis=1) for part in (first - second, second))
    return bool((error <= TOLERANCE * size + 1e-12).all())


def _learn_habits(code: LinkCode, links: Samples) -> None:
    """Find whether the code needs lists, in which order it returns the points, and whether one call serves both ends."""
    try:
        measured = _measured(code, links)
    except UserCodeError as error:
        if isinstance(error, NotWritten) or isinstance(error.__cause__, TimeoutError):
            raise
        code.takes_lists = True
        try:
            measured = _measured(code, links)
        except UserCodeError:
            code.takes_lists = False
            raise error from error.__cause__
    if code.roles is FORCE:
        code.is_symmetric = np.allclose(measured[:, 0], -measured[:, 1], rtol=1e-9, atol=0)
    elif code.lists_b_first:
        code.returns_b_first ^= _is_swapped(code, links, measured)


def _is_swapped(code: LinkCode, links: Samples, moves: Vector) -> bool:
    return _agree((moves + links.points)[:, ::-1] - links.points, _expected(code, links))


def _mistakes(code: LinkCode, links: Samples) -> Iterator[str]:
    measured, expected = _measured(code, links), _expected(code, links)
    if not np.isfinite(measured).all():
        yield "The function returns NaN or infinity for ordinary points. Look for a division by zero, or for the square root of a negative number."
        return
    if code.roles is not FORCE:
        yield from _pin_mistakes(code, links, is_right_otherwise=_agree(measured, expected))
    if _agree(measured, expected):
        return
    if sentence := _shape_mistake(code, links, measured):
        yield sentence
        return
    pulls = (measured * links.inward).sum(axis=2).T
    yield from _force_mistakes(links, pulls) if code.roles is FORCE else _move_mistakes(code, links, pulls)


def _shape_mistake(code: LinkCode, links: Samples, measured: Vector) -> str:
    """Return a sentence if the result is not a pull or a push along the link that depends only on b - a."""
    is_force, (a, b) = code.roles is FORCE, (code.names[end] for end in "ab")
    if not measured.any():
        if is_force:
            return "The force is always zero."
        return "Neither point moves. Return the two new points, or change the given arrays in place."
    if not is_force and _is_swapped(code, links, measured):
        return f"The two points are returned in the wrong order. Return {a} first, and then {b}."
    shifted = replace(links, a=links.a + SHIFT, b=links.b + SHIFT)
    if not _agree(elsewhere := _measured(code, shifted), measured):
        if not is_force and _agree(elsewhere + shifted.points, measured + links.points):
            return "The function returns the corrections, and not the new points. Add each correction to its point."
        return f"The result changes when both points are shifted by the same amount. It should depend only on the vector from {a} to {b}."
    extra = (measured - _expected(code, links))[:, 0]
    if is_force and np.abs(extra[0]).max() > 1e-6 and _agree(extra, np.broadcast_to(extra[0], extra.shape)):
        return f"The function adds the constant force {_vector(extra[0])}. Return only the spring's force, because the lesson adds gravity itself."
    if is_force and not _agree(measured[:, 0], -measured[:, 1]):
        if not np.abs(measured).sum(axis=2).min(axis=1).any():
            return "The force acts on one end only. By Newton's third law, the forces on the two ends must be equal and opposite."
        return f"The forces on the two ends are not equal and opposite. By Newton's third law, swapping {a} and {b} must reverse the force."
    if _agree((measured * links.inward).sum(axis=2, keepdims=True) * links.inward, measured):
        return ""
    if _agree(_measured(code, replace(links, b=links.b + np.array([0, 0.4])))[..., 0], measured[..., 0]):
        return "The function treats x and y separately. The length must be one number that uses both coordinates. Note that abs() of an array is not its length."
    return (
        f"The result does not point along the line from {a} to {b}. Check both components of the direction."
    )


def _pin_mistakes(code: LinkCode, links: Samples, is_right_otherwise: bool) -> Iterator[str]:
    zero = 0 * links.wa
    for end, pinned in enumerate((replace(links, wa=zero), replace(links, wb=zero))):
        try:
            moves = _measured(code, pinned)
        except UserCodeError as error:
            if not isinstance(error.__cause__, ZeroDivisionError):
                raise
            moves = np.full(links.points.shape, np.nan)
        if not np.isfinite(moves).all():
            yield "The function divides by zero if one point is pinned. A pin has an inverse mass of 0."
        elif np.abs(moves[:, end]).max() > 1e-4:
            if not _shape_mistake(code, links, _measured(code, links)):
                yield "A pinned point moves. A point with an inverse mass of 0 must stay where it is."
        elif is_right_otherwise and not _agree(moves, _expected(code, pinned)):
            yield "If one point is pinned, the link does not reach its rest length. The free point must then make the whole correction."


def _survives_two_pins(code: LinkCode) -> bool:
    try:
        return bool(np.isfinite(_measured(code, replace(EXAMPLE, wa=np.zeros(1), wb=np.zeros(1)))).all())
    except UserCodeError as error:
        return not isinstance(error.__cause__, ZeroDivisionError)


def _force_mistakes(links: Samples, pulls: Vector) -> Iterator[str]:
    stiffnesses = {
        "": links.k,
        "The stiffness k is missing.": 1 + 0 * links.k,
        "The force is divided by the stiffness k, but it should be multiplied by k.": 1 / links.k,
        "The force is multiplied by the stiffness k twice.": links.k**2,
    }
    if not (law := _fitted_law(links, pulls[0], stiffnesses)):
        yield "The force has the wrong size. It should be proportional to the stiffness and to the stretch."
        return
    factor, sentences = law
    if factor < 0:
        yield "The sign is wrong. A stretched spring must pull its two ends together, but this force pushes them apart."
    yield from sentences
    if abs(abs(factor) - 1) > TOLERANCE:
        yield f"The force is {num(abs(factor))} times as large as it should be."


def _move_mistakes(code: LinkCode, links: Samples, pulls: Vector) -> Iterator[str]:
    laws, total = {}, links.wa + links.wb
    for end, pull, own, other in zip("ab", pulls, (links.wa, links.wb), (links.wb, links.wa), strict=True):
        name = code.names[end]
        shares = {
            "": own / total,
            "The masses are weighted the wrong way round. Each point must move in proportion to its own inverse mass, so that the lighter point moves farther.": other / total,
            "The masses are ignored. The lighter point must move farther than the heavier point.": 0.5 + 0 * own,
            "The correction is not divided by the sum of the two inverse masses.": own,
            "The correction is multiplied by the sum of the inverse masses, but it should be divided by that sum.": own * total,
            "The correction is not multiplied by the point's own inverse mass.": 1 / total,
            "One move is computed after the other point has already moved. Compute both moves from the old positions.": (own / total) ** 2,
        }  # fmt: skip
        if not pull.any():
            yield f"The point {name} never moves, so the correction acts on one end only. Both points must share the correction."
        elif law := _fitted_law(links, pull, shares):
            laws[name] = law
        else:
            yield f"The point {name} moves by the wrong distance. The two moves together must remove the whole error in the length."
    backward = [name for name, (factor, _) in laws.items() if factor < 0]
    if len(backward) == 2:
        yield "The sign is wrong. The ends of a stretched link must move toward each other, but they move apart."
    elif backward:
        yield f"The sign of the move of {backward[0]} is wrong. If the link is stretched, each point must move toward the other point."
    if len({tuple(sentences) for _, sentences in laws.values()}) == 2:
        laws = {
            name: (factor, [f"Check the move of {name}.", *s] if s else [])
            for name, (factor, s) in laws.items()
        }
    sizes = {name: abs(factor) for name, (factor, _) in laws.items() if abs(abs(factor) - 1) > TOLERANCE}
    yield from (sentence for _, sentences in laws.values() for sentence in sentences)
    if len(sizes) == 2 and np.ptp([*sizes.values()]) <= TOLERANCE * max(sizes.values()):
        yield f"The correction is {num(max(sizes.values()))} times as large as it should be."
    else:
        yield from (
            f"The move of {name} is {num(size)} times as large as it should be."
            for name, size in sizes.items()
        )


def _fitted_law(
    links: Samples, pull: Vector, weights: Mapping[str, Vector]
) -> tuple[float, list[str]] | None:
    """Write the pull as a constant times a weight, a stretch and a scale, with as few wrong factors as possible.

    Return the constant and the sentences for the wrong factors, or None if no such product fits.
    """
    length, rest = links.length, links.rest
    stretches = {
        "": length - rest,
        "The rest length is missing. The stretch is the present length minus the rest length.": length,
        "The rest length is added to the length, but it should be subtracted.": length + rest,
        "The present length is missing. The stretch is the present length minus the rest length.": rest,
        "The stretch is missing, so the result does not depend on the distance between the points.": 1 + 0 * rest,
        "The stretch has lost its sign, so the ends are pulled together even when they are too close.": abs(length - rest),
        "Nothing happens when the points are closer than the rest length. They must then be pushed apart.": np.maximum(length - rest, 0),
        "Nothing happens when the points are farther apart than the rest length. They must then be pulled together.": np.minimum(length - rest, 0),
        "The square of the length is used in place of the length. A square root is missing.": length**2 - rest,
        "The stretch is computed from the squares of the lengths, but it should use the lengths themselves.": length**2 - rest**2,
        "The stretch is squared, but the result should be proportional to the stretch.": (length - rest) ** 2,
    }  # fmt: skip
    scales = {
        "": 1.0,
        "The direction is not normalised. Divide the vector between the points by its length, to get a unit vector.": length,
        "The result is divided by the length once too often.": 1 / length,
        "The direction is multiplied by the length, but it should be divided by the length.": length**2,
        "The result is divided by the rest length, which it should not be.": 1 / rest,
        "The direction is divided by the rest length, but it should be divided by the present length.": length / rest,
    }  # fmt: skip
    choices = itertools.product(weights, stretches, scales)
    for weight, stretch, scale in sorted(choices, key=lambda choice: sum(map(bool, choice))):
        law = weights[weight] * stretches[stretch] * scales[scale]
        factor = float(np.median((pull / law)[law != 0]))
        if factor and _agree(pull, factor * law):
            return factor, [sentence for sentence in (weight, stretch, scale) if sentence]
    return None


def _example(code: LinkCode) -> str:
    """Return a sentence that compares the code's result with the right result, if they differ for a simple link."""
    measured, expected = _measured(code, EXAMPLE), _expected(code, EXAMPLE)
    ends = 1 if code.roles is FORCE else 2
    if code.takes_masses or not np.isfinite(measured).all() or _agree(measured[:, :ends], expected[:, :ends]):
        return ""
    given = ", ".join(f"{name} = {_vector(getattr(EXAMPLE, role)[0])}" for role, name in code.names.items())
    if code.roles is FORCE:
        return f"For {given}, the force is {_vector(measured[0, 0])}, but it should be {_vector(expected[0, 0])}."
    (a, b), (right_a, right_b) = (map(_vector, (moves + EXAMPLE.points)[0]) for moves in (measured, expected))
    return f"For {given}, the new points are {a} and {b}, but they should be {right_a} and {right_b}."


def _vector(values: Vector) -> str:
    text = ", ".join(num(round(value, 9)) for value in np.ravel(values))
    return f"({text})" if np.ndim(values) else text
