"""What a world is made of, and how to add to it. Every argument is checked before anything changes."""

import math
import reprlib
from typing import Any

import numpy as np

from ..arguments import choice, real, suggests_keywords, whole
from ..numerics.equation import Vector
from . import layouts
from .displace import displace_fluid
from .inputs import LARGEST, link_properties, point, rectangle, size
from .joints import Joint, frame_of
from .links import LinkTable
from .state import Body, Constraint, Particles

MAX_PARTICLES = 50_000
FLUIDS = MAX_PARTICLES  # the group that all fluids share


class Matter:
    """Particles, links, bodies and joints. `World` sets them moving."""

    _walls: Vector | None

    def __init__(self) -> None:
        self.bodies: list[Body] = []
        self._particles = Particles()
        self._links = LinkTable()
        self._joints: list[Joint] = []
        self._constraints: list[Constraint] | None = None  # built again after any addition

    @suggests_keywords
    def add_particle(
        self,
        position: Any,
        velocity: Any = (0, 0),
        mass: float = 1.0,
        radius: float = 0.0,
        restitution: float = 0.0,
        pinned: bool = False,
        friction: float = 0.0,
    ) -> int:
        """Add a disc, and return its index. One of radius 0 touches only the walls."""
        if not isinstance(pinned, bool | np.bool_):
            raise TypeError(f"pinned must be True or False, not {reprlib.repr(pinned)}.")
        values = {
            "v": point("velocity", velocity) * (not pinned),
            "radius": real("radius", radius, at_least=0, at_most=LARGEST),
            "restitution": real("restitution", restitution, at_least=0, at_most=1),
        }
        if not pinned:
            self._require_fit("disc", 2 * radius, 2 * radius)
        (index,) = self._add(
            np.array([point("position", position)]), size("mass", mass), friction, pinned, **values
        ).tolist()
        displace_fluid(self.bodies, self._particles, index)
        return index

    @suggests_keywords
    def add_link(
        self, i: int, j: int, stiffness: float = math.inf, break_strain: float | None = None
    ) -> None:
        """Keep two particles at their present distance, with a stiffness in N/m."""
        ends = [self._index("i", i), self._index("j", j)]
        if i == j:
            raise ValueError(f"i and j must be two different particles, but both are {i}.")
        self._link(np.array([ends]), link_properties(stiffness, break_strain))

    @suggests_keywords
    def add_rope(
        self,
        start: Any,
        end: Any,
        segments: int = 20,
        *,
        mass: float = 1.0,
        stiffness: float = math.inf,
        break_strain: float | None = None,
        pinned: str = "start",
    ) -> Body:
        """A straight chain. `pinned` is "start", "both" or "none"."""
        a, b, n = point("start", start), point("end", end), whole("segments", segments, at_least=1) + 1
        self._make_room(n)
        pins = {"start": [0], "both": [0, n - 1], "none": []}
        held = np.isin(np.arange(n), pins[choice("pinned", pinned, pins)])
        properties = link_properties(stiffness, break_strain)
        spacing = size("the distance from start to end", abs(b - a)) / (n - 1)
        body = self._body("rope", np.linspace(a, b, n), spacing, size("mass", mass), pinned=held)
        self._link(body.particles[layouts.chain_links(n)], properties)
        return body

    @suggests_keywords
    def add_cloth(
        self,
        top_left: Any,
        columns: int,
        rows: int,
        spacing: float,
        *,
        mass: float = 1.0,
        stiffness: float = math.inf,
        break_strain: float | None = None,
        pinned: str | bool = "top",
    ) -> Body:
        """A net of links, numbered row by row. `pinned` is "top", "corners" or "none"."""
        columns, rows = whole("columns", columns, at_least=1), whole("rows", rows, at_least=1)
        self._make_room(columns * rows)
        spacing, properties = size("spacing", spacing), link_properties(stiffness, break_strain)
        pins = {"top": range(columns), "corners": [0, columns - 1], "none": []}
        pinned = ("none", "top")[pinned] if isinstance(pinned, bool) else pinned
        held = np.isin(np.arange(columns * rows), list(pins[choice("pinned", pinned, pins)]))
        points = point("top_left", top_left) + layouts.grid(columns, rows, spacing, spacing)
        outline = spacing * complex(columns, rows), (columns, rows)
        body = self._body(
            "cloth", points, spacing, size("mass", mass), pinned=held, friction=0.2, outline=outline
        )
        self._link(body.particles[layouts.grid_links(columns, rows)], properties)
        return body

    @suggests_keywords
    def add_box(
        self,
        centre: Any,
        width: float,
        height: float,
        *,
        density: float = 500.0,
        angle: float = 0.0,
        friction: float = 0.5,
        restitution: float = 0.0,
        spacing: float | None = None,
        break_strain: float | None = None,
    ) -> Body:
        """A rigid box. With `break_strain` it is held together by links instead, and can shatter."""
        width, height, density = size("width", width), size("height", height), size("density", density)
        thin, long = sorted((width, height))
        spacing = min(thin, max(thin / 4, long / 40) if spacing is None else size("spacing", spacing))
        columns, rows = (math.ceil(side / spacing - 1e-6) for side in (width, height))
        self._make_room(columns * rows)
        properties = link_properties(math.inf, break_strain)
        across, down = layouts.box_gaps(width, height, columns, rows)
        turn = np.exp(1j * real("angle", angle))
        cos, sin = abs(turn.real), abs(turn.imag)
        self._require_fit("box", width * cos + height * sin, width * sin + height * cos)
        points = layouts.grid(columns, rows, across, down)
        points = point("centre", centre) + (points - points.mean()) * turn
        values: dict[str, Any] = {
            "friction": friction,
            "restitution": real("restitution", restitution, at_least=0, at_most=1),
            "outline": (complex(width, height), (columns, rows), float(angle)),
        }
        if break_strain is None:
            return self._body("box", points, spacing, density * width * height, density=density, **values)
        # Particles that break off collide with each other.
        values |= {"group": -1, "radius": 0.495 * min(width / columns, height / rows)}
        body = self._body("brittle box", points, spacing, density * width * height, density=density, **values)
        self._link(body.particles[layouts.grid_links(columns, rows, diagonals=True)], properties)
        return body

    @suggests_keywords
    def add_blob(self, centre: Any, radius: float, *, density: float = 500.0, friction: float = 0.3) -> Body:
        """A soft ring that keeps its area. Its particles go round counterclockwise."""
        radius, density, n = size("radius", radius), size("density", density), 28
        self._require_fit("blob", 2 * radius, 2 * radius)
        inner = radius / (1 + 1.3 * math.pi / n)  # its discs overlap, and reach out to `radius`
        points = point("centre", centre) + layouts.ring(n, inner)
        mass = density * math.pi * radius**2
        body = self._body("blob", points, 2 * (radius - inner), mass, density=density, friction=friction)
        self._link(body.particles[layouts.chain_links(n, closed=True)], link_properties(math.inf, None))
        return body

    @suggests_keywords
    def add_fluid(
        self, region: Any, spacing: float = 0.04, density: float = 1000.0, *, viscosity: float = 0.0005
    ) -> Body:
        """Fill (left, bottom, right, top) with fluid. `viscosity` is kinematic, in m²/s."""
        left, bottom, right, top = rectangle("region", region).tolist()
        spacing, density = size("spacing", spacing), size("density", density)
        columns, rows = (
            math.floor(min(side / spacing, LARGEST) + 1e-6) for side in (right - left, top - bottom)
        )
        if not columns * rows:
            raise ValueError(f"region is too small to hold a particle at spacing {spacing:g}.")
        self._make_room(columns * rows)
        points = complex(left + spacing / 2, bottom + spacing * (rows - 0.5)) + layouts.grid(
            columns, rows, spacing, spacing
        )
        # A perfect grid would stand balanced for ever, even with the heavy fluid on top.
        points += 0.1 * spacing * np.exp(2.4j * np.arange(len(points)) ** 2)
        values: dict[str, Any] = {"group": FLUIDS, "viscosity": real("viscosity", viscosity, at_least=0)}
        return self._body(
            "fluid",
            points,
            spacing,
            density * spacing**2 * len(points),
            density=density,
            friction=0,
            **values,
        )

    @suggests_keywords
    def add_hinge(
        self, body: Body, other: Body | None = None, at: Any = (0, 1), *, speed: float | None = None
    ) -> None:
        """Pin `body` to `other`, or to the world, at a point. `speed` drives it, in rad/s."""
        self._join(body, other, point("at", at), speed=None if speed is None else real("speed", speed))

    @suggests_keywords
    def add_slider(self, body: Body, other: Body | None = None, axis: Any = (1, 0)) -> None:
        """Let `body` move only along `axis`, without turning, relative to `other` or to the world."""
        if not (direction := point("axis", axis)):
            raise ValueError("axis must have a direction, and cannot be (0, 0).")
        self._join(body, other, None, axis=direction / abs(direction))

    def _join(
        self,
        body: Any,
        other: Any,
        at: complex | None,
        axis: complex | None = None,
        speed: float | None = None,
    ) -> None:
        for name, given in (("body", body), ("other", other))[: 1 + (other is not None)]:
            if not isinstance(given, Body) or given not in self.bodies or given.kind == "fluid":
                raise ValueError(f"{name} must be a solid body of this world, not {reprlib.repr(given)}.")
        if body is other:
            raise ValueError("body and other must be two different bodies.")
        a, b = (frame_of(part, self._particles.p) for part in (body, other))
        at = a.centre if at is None else at
        self._joints.append(
            Joint(body, other, a.local(at), b.local(at), a.turn / b.turn, axis and axis / b.turn, speed)
        )
        self._constraints = None

    def _index(self, name: str, value: Any) -> int:
        index = whole(name, value)
        if index >= self._particles.count:
            raise ValueError(
                f"{name} = {index} is no particle's index: the world has {self._particles.count}."
            )
        return index

    def _make_room(self, count: int) -> None:
        if self._particles.count + count > MAX_PARTICLES:
            raise ValueError(
                f"Adding {count:,} particles to {self._particles.count:,} would pass the limit of {MAX_PARTICLES:,}."
            )

    def _require_fit(self, thing: str, width: float, height: float) -> None:
        if self._walls is None:
            return
        for measure, needed, room in zip(
            ("wide", "high"), (width, height), self._walls[2:] - self._walls[:2], strict=True
        ):
            if needed > room * (1 + 1e-9):
                raise ValueError(
                    f"This {thing} is {needed:g} m {measure}, so it does not fit between walls that are {room:g} m apart."
                )

    def _add(self, points: Vector, mass: float, friction: float, pinned: Any, **values: Any) -> Vector:
        self._make_room(len(points))
        friction, w = real("friction", friction, at_least=0), np.where(pinned, 0, 1 / mass)
        self._constraints = None
        return self._particles.add(len(points), p=points, mass=mass, w=w, friction=friction, **values)

    def _body(
        self,
        kind: str,
        points: Vector,
        spacing: float,
        mass: float,
        *,
        density: float = 0.0,
        viscosity: float = 0.0,
        friction: float = 0.5,
        pinned: Any = False,
        outline: tuple[Any, ...] = (),
        **values: Any,
    ) -> Body:
        values = {"radius": spacing / 2, "body": len(self.bodies), "group": len(self.bodies), **values}
        indices = self._add(points, mass / len(points), friction, pinned, **values)
        self.bodies.append(Body(kind, indices, points, spacing, density, viscosity, *outline))
        if kind != "rope":
            displace_fluid(self.bodies, self._particles, self.bodies[-1])
        return self.bodies[-1]

    def _link(self, pairs: Vector, properties: dict[str, float]) -> None:
        i, j = pairs.T
        self._links.add(
            len(pairs), i=i, j=j, rest=np.abs(self._particles.p[j] - self._particles.p[i]), **properties
        )
        self._constraints = None
