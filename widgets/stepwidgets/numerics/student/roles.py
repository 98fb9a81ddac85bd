"""Decide from its name what each parameter of a student's function stands for."""

import inspect
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, IntEnum, auto
from typing import Any


class Role(IntEnum):
    F = auto()
    TIME = auto()  # the present time of a step, or the start time of a solver
    STATE = auto()  # y, or the position in a mechanical step
    STEP = auto()
    END = auto()
    SPAN = auto()
    COUNT = auto()
    TIMES = auto()
    JACOBIAN = auto()
    PREVIOUS = auto()
    PREVIOUS_SLOPE = auto()
    VELOCITY = auto()
    ACCELERATION = auto()
    FORCE = auto()  # a second way to get the acceleration, as in (x, v, a, dt, force)
    MASS = auto()
    TOLERANCE = auto()
    MOST_PASSES = auto()  # of an iteration


class Shape(Enum):
    STEP = auto()
    SOLVER = auto()
    MECHANICAL = auto()


WANTED = (
    "Write one step as (f, t, y, h), a whole solver as (f, y0, t0, tf, h), or a mechanical step as (x, v, a, dt). "
    "A whole mechanical solver is (a, x0, v0, dt, n). The parameters may come in any order."
)
SURE, LIKELY, POSSIBLE = 3, 2, 1
_NOW = r"_?(?:0|n|i|k|j|now|cur|curr|current|in|init|initial|start)?"
_EARLIER = r"(?:_?(?:prev|previous|old|last|before|m1|nm1|im1|minus_?1|n_1))"
#: Such a name stands for the end time only if the start time is called t0 or x0.
_VAGUE_END = r"[tx](?:_[a-z]{2,})?"
#: For each role, patterns for the names that surely, probably and possibly stand for it. Case is ignored except in `(?-i:)`.
NAMES = {
    Role.F: (
        r".*(?:func|function|rhs|deriv|derivs|derivatives?)(?:_.*)?|fun|fn|fcn|ode.*|d\w+?_?d[tx]|[yxu]_?(?:prime|dot)|model",
        r"f|slope|system|equation|eq|field|dynamics",
        r"g|df|dy|diff_?eq",
    ),
    Role.TIME: (
        rf"(?-i:t){_NOW}|(?:current_|start_|initial_)?time|t_?min|start",
        r"x_?(?:start|min)",
        rf"x{_NOW}|a|(?-i:T)",
    ),
    Role.STATE: (
        rf"y{_NOW}|(?:.*_)?states?(?:_.*|0)?|pos(?:ition)?s?{_NOW}|initial.*|ics?",
        rf"[uxq]{_NOW}",
        rf"[wzrspvnc]{_NOW}|(?-i:T)0?|h|alpha|theta0?|values?|y1",
    ),
    Role.STEP: (
        r"dt|d_t|δt|delta_?t|step_?size|time_?step|t_?step|step_?length",
        r"h|step|tau|τ|(?:h|dt|step)_?(?:0|init|initial|start)|(?:initial|first)_(?:h|dt|step)",
        r"dx|delta(?:_?x)?|k",
    ),
    Role.END: (
        r"[tx]_?(?:f|end|final|max|stop)|(?:end|final|total|stop|max)_?(?:time|t|x)|end|stop|duration",
        r"(?-i:T)|b|t_?1",
        rf"[tx]_?n|x_?1|{_VAGUE_END}",
    ),
    Role.SPAN: (r"[tx]?_?(?:span|interval|range)|time_(?:span|interval|range)", "", ""),
    Role.COUNT: (r"(?:n|num|number)(?:_of)?_?(?:steps?|points|pts|iter.*)|steps|n_?t|n_?max", r"n", r"m|num"),
    Role.TIMES: (
        r"ts|times|(?:t|time)_?(?:eval|grid|vals|values|array|arr|list|points|vec)|grid|mesh",
        "",
        r"t|xs?|time|t_?span",
    ),
    Role.JACOBIAN: (r"jac(?:obian)?(?:_.*)?|df_?d[yxu]|(?-i:J)f?", "", r"df"),
    Role.PREVIOUS: (
        rf"(?:[yuxqrw]|pos|position|state){_EARLIER}|(?:prev|previous|old|last)(?:_?(?:[yuxqrw]|pos|position|state))?",
        "",
        "",
    ),
    Role.PREVIOUS_SLOPE: (rf"(?:f|k|slope){_EARLIER}|(?:prev|previous|old|last)_?(?:f|slope)", "", ""),
    Role.VELOCITY: (
        rf"vel(?:ocity|ocities)?{_NOW}|[xqy]_?dot|speed",
        rf"vs?{_NOW}",
        rf"(?:p|omega|ω){_NOW}|w",
    ),
    Role.ACCELERATION: (
        r"(?:.*_)?acc(?:el(?:eration)?)?s?(?:_.*)?|a_?(?:func|fn|of_?x)|forces?(?:_.*)?",
        rf"a{_NOW}|a{_EARLIER}",
        r"f|g|func|alpha",
    ),
    Role.FORCE: (r"(?:.*_)?acc(?:el(?:eration)?)?s?(?:_.*)?|forces?(?:_.*)?", "", r"f|func"),
    Role.MASS: (r"mass(?:es)?", r"m", ""),
}
Layout = tuple[Shape, tuple[Role, ...], tuple[Role, ...]]
_SOLVER = (Role.F, Role.STATE)
#: Each shape with the roles that it must have, and those that it may have. The first one that fits best is taken.
LAYOUTS: list[Layout] = [
    (
        Shape.STEP,
        (Role.F, Role.STATE, Role.STEP),
        (Role.TIME, Role.JACOBIAN, Role.PREVIOUS, Role.PREVIOUS_SLOPE),
    ),
    (
        Shape.MECHANICAL,
        (Role.STATE, Role.VELOCITY, Role.ACCELERATION, Role.STEP),
        (Role.TIME, Role.MASS, Role.FORCE),
    ),
    (Shape.MECHANICAL, (Role.STATE, Role.PREVIOUS, Role.ACCELERATION, Role.STEP), (Role.TIME, Role.MASS)),
    (Shape.SOLVER, (*_SOLVER, Role.END, Role.STEP), (Role.TIME, Role.JACOBIAN, Role.COUNT)),
    (Shape.SOLVER, (*_SOLVER, Role.END, Role.COUNT), (Role.TIME, Role.JACOBIAN)),
    (Shape.SOLVER, (*_SOLVER, Role.STEP, Role.COUNT), (Role.TIME, Role.JACOBIAN)),
    (Shape.SOLVER, (*_SOLVER, Role.SPAN, Role.STEP), (Role.JACOBIAN,)),
    (Shape.SOLVER, (*_SOLVER, Role.SPAN, Role.COUNT), (Role.JACOBIAN,)),
    (Shape.SOLVER, (*_SOLVER, Role.TIMES), (Role.STEP, Role.JACOBIAN)),
    *(
        (Shape.SOLVER, (Role.STATE, Role.VELOCITY, Role.ACCELERATION, *length), (*start, Role.MASS))
        for length, start in (
            ((Role.STEP, Role.COUNT), (Role.TIME,)),
            ((Role.END, Role.STEP), (Role.TIME,)),
            ((Role.END, Role.COUNT), (Role.TIME,)),
            ((Role.SPAN, Role.STEP), ()),
            ((Role.SPAN, Role.COUNT), ()),
            ((Role.TIMES,), ()),
        )
    ),
]
#: A solver with a tolerance may choose all its steps itself.
ADAPTIVE_LAYOUTS: list[Layout] = [
    (Shape.SOLVER, (*_SOLVER, Role.SPAN), (Role.JACOBIAN,)),
    (Shape.SOLVER, (*_SOLVER, Role.TIME, Role.END), (Role.JACOBIAN,)),
]
#: Code of any shape may have these settings. If one has no default, it gets the value in SETTINGS.
SETTING_NAMES = {
    Role.TOLERANCE: r"(?:.*_|[arxf])?tol(?:erance)?|eps(?:ilon)?",
    Role.MOST_PASSES: r"max_?it(?:er.*|s)?|it(?:er)?_?max",
}
SETTINGS = {Role.TOLERANCE: 1e-6, Role.MOST_PASSES: 100}
USUAL = (Role.F, Role.TIME, Role.STATE, Role.STEP)
MOST_PARAMETERS = 8


@dataclass(frozen=True)
class Signature:
    """The shape of a function, and the role of each parameter that it is given."""

    shape: Shape
    parameters: tuple[tuple[inspect.Parameter, Role], ...]

    @property
    def roles(self) -> list[Role]:
        return [role for _, role in self.parameters]

    def name_of(self, role: Role) -> str:
        return next((parameter.name for parameter, its_role in self.parameters if its_role is role), "")


def read_signature(name: str, function: Callable[..., Any]) -> Signature:
    """Return what each parameter stands for, or raise a TypeError that gives the signatures which work."""
    try:
        signature = inspect.signature(function)
    except ValueError:  # a built-in function may not publish its signature
        signature = inspect.signature(lambda *arguments: None)
    named = [p for p in signature.parameters.values() if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    if not named and signature.parameters:
        kind = inspect.Parameter.POSITIONAL_ONLY
        return Signature(
            Shape.STEP,
            tuple((inspect.Parameter(n, kind), role) for n, role in zip("ftyh", USUAL, strict=True)),
        )
    settings = {
        p.name: role
        for p in named
        for role, pattern in SETTING_NAMES.items()
        if re.fullmatch(pattern, p.name, re.IGNORECASE)
    }
    may_adapt = Role.TOLERANCE in settings.values() and not _counts_span(function)
    layouts = [*LAYOUTS, *ADAPTIVE_LAYOUTS] if may_adapt else LAYOUTS
    named = [p for p in named if p.name not in settings]
    required = [p for p in named if p.default is p.empty]
    # A parameter with a default is left alone if the others make a whole step, unless the state is a start value.
    is_short = len(required) <= MOST_PARAMETERS and len(named) <= 2 * MOST_PARAMETERS
    found = _best(required) if is_short else None
    if found and found.shape is Shape.STEP and not found.name_of(Role.STATE).endswith("0"):
        spare = sorted({Role.TIME, Role.PREVIOUS, Role.PREVIOUS_SLOPE} - {*found.roles})
        found = _best(named, [(Shape.STEP, tuple(found.roles), tuple(spare))])
    elif is_short:
        found = _best(named, layouts)
    if found is None:
        raise TypeError(
            f"{name} takes {signature}, and these parameters fit no shape of code that can be run. {WANTED}"
        )
    parameters = signature.parameters
    roles = {
        name: role for name, role in settings.items() if parameters[name].default is inspect.Parameter.empty
    }
    roles |= {parameter.name: role for parameter, role in found.parameters}
    return Signature(found.shape, tuple((p, roles[name]) for name, p in parameters.items() if name in roles))


def _counts_span(function: Callable[..., Any]) -> bool:
    """Return whether the code uses a parameter such as `tspan` as an array of all the times."""
    try:
        return bool(
            re.search(r"(len\(|enumerate\(|in )\w*span|span\.(size|shape)", inspect.getsource(function))
        )
    except (OSError, TypeError):
        return False


def _best(parameters: Sequence[inspect.Parameter], layouts: Sequence[Layout] = LAYOUTS) -> Signature | None:
    scores = [scores_of(parameter.name) for parameter in parameters]
    # A position together with a velocity belongs to mechanical code, whatever the other names say.
    is_mechanical = all(any(s.get(role, 0) >= LIKELY for s in scores) for role in (Role.STATE, Role.VELOCITY))
    best, best_rank = None, (-1, 0)
    for shape, needed, optional in layouts:
        for roles in _assignments(parameters, scores, [*needed, *optional]):
            given = {role: score.get(role, 0) for score, role in zip(scores, roles, strict=True) if role}
            if is_mechanical and given.get(Role.STATE, 0) < LIKELY:
                continue
            if shape is Shape.SOLVER and (
                not given.get(Role.STATE) if Role.VELOCITY in needed else is_mechanical
            ):
                continue
            if set(needed) <= set(given) and (rank := _rank(given)) > best_rank:
                found = Signature(
                    shape, tuple((p, role) for p, role in zip(parameters, roles, strict=True) if role)
                )
                is_vague = given.get(Role.END) == POSSIBLE and re.fullmatch(
                    _VAGUE_END, found.name_of(Role.END)
                )
                if not is_vague or found.name_of(Role.TIME).endswith("0"):
                    best, best_rank = found, rank
    return best


def _rank(scores: dict[Role, int]) -> tuple[int, int]:
    """Return how well the names fit these roles, which are in the order of the parameters. A bad fit gets (-1, 0)."""
    if set(scores) == set(USUAL):  # vague names such as (a, b, c, d) do not change the usual order
        points = sum(scores.values()) if max(scores.values()) >= LIKELY else 0
        return points, sum(role is usual for role, usual in zip(scores, USUAL, strict=True))
    # In other shapes, only f or the state can be found by elimination.
    unnamed = [role for role, score in scores.items() if not score]
    return (sum(scores.values()), 0) if unnamed in ([], [Role.F], [Role.STATE]) else (-1, 0)


def _assignments(
    parameters: Sequence[inspect.Parameter], scores: Sequence[dict[Role, int]], free: list[Role]
) -> Iterator[tuple[Role | None, ...]]:
    """Yield each way to give the parameters different roles. A parameter with a default may have none."""
    if not parameters:
        yield ()
        return
    parameter, score = parameters[0], scores[0]
    is_optional = parameter.default is not parameter.empty
    is_free_name = SURE not in score.values() and not is_optional
    if is_optional:
        is_for_iteration = re.search("iter|max", parameter.name) and Role.COUNT in score
        options = [role for role in free if score.get(role, 0) >= LIKELY and not is_for_iteration]
    else:
        options = [role for role in free if role in score or (is_free_name and role in USUAL)]
    for role in (*options, *([None] if is_optional else [])):
        for rest in _assignments(parameters[1:], scores[1:], [other for other in free if other is not role]):
            yield (role, *rest)


def scores_of(name: str) -> dict[Role, int]:
    name, scores = name.strip("_"), {}
    for role, patterns in NAMES.items():
        for score, pattern in zip((SURE, LIKELY, POSSIBLE), patterns, strict=True):
            if pattern and re.fullmatch(pattern, name, re.IGNORECASE):
                scores[role] = score
                break
    return scores
