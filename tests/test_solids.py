"""Boxes against school mechanics, at the default 8 substeps of 1/60 s."""

import math

import numpy as np
import pytest
import stepwidgets as sw
from matplotlib.path import Path

G, H = 9.81, 1 / 60


def run(world, seconds):
    for _ in range(round(seconds / H)):
        world.step(H)


def centre(world, body):
    return world.positions[body.particles].mean(axis=0)


def top_speed(world):
    return np.hypot(*world.velocities.T).max()


def tilted(degrees):
    return G * math.sin(math.radians(degrees)), -G * math.cos(math.radians(degrees))


@pytest.mark.parametrize("on_a_box", [False, True])
@pytest.mark.parametrize(("width", "height", "friction"), [(0.4, 0.2, 0.3), (0.05, 0.03, 0.6), (3, 1, 0.1)])
def test_a_box_stops_where_coulombs_law_says(width, height, friction, on_a_box):
    world = sw.World(walls=(-5, 0, 5, 9))
    if on_a_box:  # which fills the floor, and so cannot move
        world.add_box((0, 0.25), 10, 0.5, friction=friction)
    box = world.add_box((-2, 0.5 * on_a_box + height / 2), width, height, friction=friction)
    world.velocities[box.particles] = (1.5, 0)
    run(world, 1.6)
    assert centre(world, box)[0] + 2 == pytest.approx(1.5**2 / (2 * friction * G), rel=0.02)


@pytest.mark.parametrize(("degrees", "friction"), [(10, 0), (30, 0.5), (27.5, 0.5), (25.5, 0.5), (20, 0.5)])
def test_a_box_on_a_ramp_slides_only_above_the_friction_angle(degrees, friction):
    world, angle = sw.World(), math.radians(degrees)
    ramp = world.add_box((0, 0), 6, 0.2, angle=-angle, friction=friction)
    for end in (-2, 2):
        world.add_hinge(ramp, at=(end * math.cos(angle), -end * math.sin(angle)))
    box = world.add_box(
        (0.2 * math.sin(angle), 0.2 * math.cos(angle)), 0.4, 0.2, angle=-angle, friction=friction
    )
    start = centre(world, box)
    run(world, 1.2)
    acceleration = max(0, G * (math.sin(angle) - friction * math.cos(angle)))
    assert np.hypot(*(centre(world, box) - start)) == pytest.approx(
        acceleration * 1.2**2 / 2, rel=0.05, abs=3e-4
    )


def test_nothing_creeps_under_the_friction_angle():
    world = sw.World(tilted(25), walls=(-5, 0, 5, 9))
    for row in range(2):
        world.add_box((0, 0.05 + 0.1 * row), 0.8 - 0.2 * row, 0.1)
    start = world.positions.copy()
    run(world, 3)
    assert np.abs(world.positions - start).max() < 1e-3 * 3 / 60


@pytest.mark.parametrize("shape", ["tower", "pyramid"])
def test_stacks_stand(shape):
    world, rng = sw.World(walls=(-5, 0, 5, 9)), np.random.default_rng(0)
    for row in range(10 if shape == "tower" else 6):
        across = [rng.uniform(-0.02, 0.02)] if shape == "tower" else 0.4 * (np.arange(6 - row) + row / 2)
        for x in across:
            world.add_box((x, 0.1 + 0.2 * row), 0.4, 0.2)
    start = world.positions.copy()
    run(world, 3)
    assert np.abs(world.positions - start).max() < 1e-3 * 3 / 60 and top_speed(world) < 1e-4


def test_a_tower_that_overhangs_too_far_falls():
    world = sw.World(walls=(-5, 0, 5, 9))
    world.add_box((0, 0.1), 0.4, 0.2)
    held, lost = world.add_box((0.19, 0.3), 0.4, 0.2), world.add_box((2.21, 0.3), 0.4, 0.2)
    world.add_box((2, 0.1), 0.4, 0.2)
    run(world, 1.5)
    assert centre(world, held)[1] == pytest.approx(0.3, abs=1e-3) and centre(world, lost)[1] < 0.25


@pytest.mark.parametrize("light", ["box", "disc"])
def test_a_box_rests_on_something_far_lighter(light):
    world = sw.World(walls=(-5, 0, 5, 9))
    if light == "box":
        world.add_box((0, 0.1), 0.4, 0.2, density=10)
    else:
        for x in (-0.15, 0.15):
            world.add_particle((x, 0.1), radius=0.1, mass=0.01, friction=0.5)
    heavy = world.add_box((0, 0.35), 0.4, 0.2, density=1000)
    run(world, 1)
    assert centre(world, heavy) == pytest.approx((0, 0.3), abs=1e-3)


@pytest.mark.parametrize("shift", [(0, 0), (0.1, 0.05), (0.35, 0)])
@pytest.mark.parametrize("brittle", [None, 0.1])
def test_boxes_that_are_made_in_each_other_part_gently(shift, brittle):
    world = sw.World(walls=(-5, 0, 5, 9))
    first, second = (
        world.add_box(at, 0.4, 0.2, break_strain=brittle) for at in ((0, 0.1), np.add((0, 0.1), shift))
    )
    links, fastest = len(world.links), 0
    for _ in range(60):
        world.step(H)
        fastest = max(fastest, top_speed(world))
    x, y = np.abs(centre(world, first) - centre(world, second))
    assert (
        (x > 0.399 or y > 0.199) and fastest < 0.5 and top_speed(world) < 1e-3 and len(world.links) == links
    )


def test_the_hand_cannot_force_one_box_through_another():
    world = sw.World(walls=(0, 0, 2, 2))
    pushed, held = world.add_box((1.8, 0.1), 0.4, 0.2, density=20), world.add_box((1, 0.1), 0.4, 0.2)
    world.grab((1, 0.1), 0.3)
    world.drag((5, 0.1))
    run(world, 0.5)
    assert (centre(world, held)[0], centre(world, pushed)[0]) == pytest.approx((1.4, 1.8), abs=2e-3)


@pytest.mark.parametrize("on_a_box", [False, True])
@pytest.mark.parametrize("e", [0, 0.5, 0.9])
def test_a_box_that_lands_flat_bounces_to_e_squared_of_the_height(e, on_a_box):
    world = sw.World(walls=(-5, 0, 5, 9))
    if on_a_box:
        world.add_box((0, 0.1), 1, 0.2)
    rest = 0.1 + 0.2 * on_a_box
    box = world.add_box((0, rest + 1), 0.4, 0.2, restitution=e)
    run(world, 0.47)
    heights = [world.step(H) or centre(world, box)[1] - rest for _ in range(40)]
    assert max(heights) == pytest.approx(e * e, abs=0.015)


def angular_momentum(world):
    (x, y), (vx, vy) = world.positions.T, world.velocities.T
    return world.masses @ (x * vy - y * vx)


def test_spin_and_momentum_are_kept_in_flight_and_in_a_collision():
    world = sw.World(gravity=(0, 0))
    box = world.add_box((0, 0), 0.4, 0.2, restitution=0.5)
    world.velocities[box.particles] = 10 * world.positions[box.particles] @ [[0, 1], [-1, 0]] + (1, 0)
    other = world.add_box((1.5, 0.1), 0.3, 0.3, angle=0.4)
    before = angular_momentum(world), world.masses @ world.velocities
    run(world, 0.5)
    assert angular_momentum(world) == pytest.approx(before[0], rel=1e-9)
    run(world, 1.5)
    assert angular_momentum(world) == pytest.approx(before[0], rel=1e-2) and centre(world, other)[0] > 1.6
    assert world.masses @ world.velocities == pytest.approx(before[1], abs=1e-6)


def test_a_box_slides_over_the_seams_between_others():
    world = sw.World(walls=(0, 0, 3, 2))
    for i in range(6):
        world.add_box((0.25 + 0.5 * i, 0.1), 0.5, 0.2)
    box = world.add_box((0.25, 0.3), 0.4, 0.2, friction=0)
    world.velocities[box.particles] = (1.5, 0)
    run(world, 1.5)
    assert centre(world, box) == pytest.approx((2.5, 0.3), abs=2e-3)


@pytest.mark.parametrize("at", [(0, 0.02), (0.15, 0.1), (0, 0.1)])
def test_no_bead_lodges_in_a_box(at):
    world = sw.World(walls=(-5, 0, 5, 9))
    box = world.add_box((0, 0.1), 0.4, 0.2)
    bead = world.add_particle(at, radius=0.02, mass=0.1)
    run(world, 0.5)
    x, y = np.abs(world.positions[bead] - centre(world, box))
    assert (x > 0.219 or y > 0.119) and top_speed(world) < 0.1


def test_a_cut_brittle_box_falls_into_two_solids():
    world = sw.World(walls=(-5, 0, 5, 9))
    box = world.add_box((0, 0.1), 0.6, 0.2, spacing=0.05, break_strain=0.3)
    assert world.cut((0.01, -1), (0.01, 1))
    right = box.particles[world.positions[box.particles, 0] > 0]
    world.velocities[right] = (1.5, 0)
    run(world, 0.5)
    assert world.positions[right, 0].mean() == pytest.approx(0.15 + 1.5**2 / G, rel=0.02)
    assert np.abs(world.strains).max() < 1e-9


def overlaps(world, boxes):
    """The deepest that a particle of one box, which lies half a spacing inside it, is inside another."""
    deepest = -np.inf
    for box in boxes:
        own = world.positions[box.particles] @ [1, 1j]
        along = (own[1] - own[0]) / abs(own[1] - own[0])
        others = np.concatenate(
            [world.positions[other.particles] @ [1, 1j] for other in boxes if other is not box]
        )
        local, inside = (others - own.mean()) / along, (own - own.mean()) / along
        depth = np.minimum(inside.real.max() - np.abs(local.real), inside.imag.max() - np.abs(local.imag))
        deepest = max(deepest, depth.max() + box.spacing / 2)
    return deepest


@pytest.mark.parametrize("seed", range(3))
def test_random_drops_and_drags_end_with_no_overlap_and_no_motion(seed):
    world, rng, boxes = sw.World(walls=(0, 0, 2, 3)), np.random.default_rng(seed), []
    for _ in range(8):
        size, density, angle = rng.uniform(0.15, 0.5, 2), 10 ** rng.uniform(2, 3.5), rng.uniform(0, 3)
        boxes.append(world.add_box(rng.uniform(0.3, 1.7, 2), *size, density=density, angle=angle))
        world.grab(centre(world, boxes[rng.integers(len(boxes))]), 0.1)
        world.drag(rng.uniform(0, 2, 2))
        run(world, 0.2)
        world.release()
    run(world, 4)
    assert overlaps(world, boxes) < -0.015 and top_speed(world) < 1e-3


@pytest.mark.parametrize(("seed", "e"), [(5, 0), (13, 0), (3, 1), (10, 0.8)])
def test_a_smashed_stack_gains_no_energy(seed, e):
    world, rng = sw.World(walls=(0, 0, 3, 3)), np.random.default_rng(seed)
    for column, row in np.ndindex(2, 4):
        material = {
            "density": 10 ** rng.uniform(2, 3),
            "friction": rng.choice([0.2, 0.5, 1.2]),
            "restitution": e,
        }
        brittle = 0.1 if rng.random() < 0.4 and not e else None
        at = (1.5 + 0.3 * column, 0.125 + 0.25 * row)
        world.add_box(at, 0.25, 0.25, spacing=0.05, break_strain=brittle, **material)
    world.add_particle((1.1, rng.uniform(0.2, 0.9)), (rng.uniform(3, 9), 0), 200, radius=0.15, friction=0.3)
    energy = np.array(
        [
            world.step(H)
            or world.masses @ ((world.velocities**2).sum(axis=1) / 2 + G * world.positions[:, 1])
            for _ in range(40)
        ]
    )
    assert (energy - np.minimum.accumulate(energy)).max() < 0.002 * energy[0]


@pytest.mark.parametrize("load", ["disc", "box"])
def test_a_rope_holds_500_times_its_mass_and_lets_go_when_cut(load):
    world = sw.World()
    rope = world.add_rope((0, 0), (0.6, -0.8), mass=0.1)
    if load == "box":
        held = world.add_box((0.6, -1), 0.2, 0.25, density=1000).particles[1]
    else:
        held = world.add_particle((0.66, -0.88), mass=50)
    world.add_link(rope.particles[-1], held)
    length = 1 + np.hypot(*(world.positions[held] - (0.6, -0.8)))
    for _ in range(90):
        world.step(H)
        assert np.hypot(*world.positions[held]) < 1.02 * length
    assert world.cut((-1, -0.42), (1, -0.42)) == 1
    run(world, 1)
    assert world.positions[held, 1] < -4


def test_a_rope_between_two_pins_holds_a_load_in_its_middle():
    world = sw.World()
    halves = [world.add_rope((x, 0), (0.03 * x, -1), 10, mass=0.05) for x in (-1, 1)]
    load = world.add_particle((0, -1.03), mass=50)
    for rope in halves:
        world.add_link(rope.particles[-1], load)
    run(world, 1)
    assert world.positions[load] == pytest.approx((0, -1.03), abs=0.01)


@pytest.mark.parametrize("other", ["blob", "box", "disc"])
@pytest.mark.parametrize("at", [(0, 0.25), (0.12, 0.33)])
def test_nothing_stays_inside_a_blob(other, at):
    world = sw.World(walls=(-2, 0, 2, 3))
    blob = world.add_blob((0, 0.25), 0.25)
    if other == "disc":
        members = [world.add_particle(at, radius=0.04, mass=2)]
    else:
        members = (world.add_blob(at, 0.2) if other == "blob" else world.add_box(at, 0.2, 0.15)).particles
    fastest = max(world.step(H) or top_speed(world) for _ in range(90))
    assert not Path(world.positions[blob.particles]).contains_points(world.positions[members]).any()
    assert fastest < 4  # what a fall from the top of the blob gives


@pytest.mark.parametrize(("density", "spacing"), [(200, 0.05), (800, 0.04), (1500, 0.05)])
def test_a_box_floats_at_archimedes_level_or_reaches_the_floor(density, spacing):
    world = sw.World(walls=(0, 0, 1, 2))
    world.add_fluid((0, 0, 1, 0.4), spacing)
    box = world.add_box((0.5, 0.5), 0.5, 0.15, density=density)
    run(world, 3)
    under = 0.15 * density / 1000
    wanted = 0.4 + 0.5 * under - under + 0.075 if density < 1000 else 0.075
    assert centre(world, box)[1] == pytest.approx(wanted, abs=spacing / 2 if density < 1000 else 0.002)


@pytest.mark.parametrize(("density", "x"), [(400, 0.15), (850, 0.4)])
def test_a_light_box_on_the_floor_floats_up(density, x):
    world = sw.World(walls=(0, 0, 0.8, 2))
    box = world.add_box((x, 0.05), 0.3, 0.1, density=density)
    world.add_fluid((0, 0, 0.8, 0.32))
    run(world, 4)
    under = 0.1 * density / 1000
    assert centre(world, box)[1] == pytest.approx(0.32 + under * 0.3 / 0.8 - under + 0.05, abs=0.04)


@pytest.mark.parametrize(("width", "density"), [(0.3, 400), (0.6, 700)])
def test_a_light_box_on_a_heavy_one_floats_up(width, density):
    world = sw.World(walls=(0, 0, 0.8, 2))
    heavy = world.add_box((0.4, 0.06), width, 0.12, density=3000)
    box = world.add_box((0.4, 0.17), 0.3, 0.1, density=density)
    world.add_fluid((0, 0, 0.8, 0.36))
    run(world, 2.5)
    under = 0.1 * density / 1000
    level = 0.36 + (under * 0.3 + width * 0.12) / 0.8
    assert centre(world, box)[1] == pytest.approx(level - under + 0.05, abs=0.04)
    assert centre(world, heavy)[1] == pytest.approx(0.06, abs=2e-3)


@pytest.mark.parametrize(
    ("width", "height", "spacing"), [(0.4, 0.4, None), (0.5, 0.17, 0.1), (0.1, 0.9, 0.1)]
)
def test_a_box_swings_with_the_period_of_a_solid_rectangle(width, height, spacing):
    world = sw.World(substeps=4)
    box = world.add_box((0, 0), width, height, angle=0.05, spacing=spacing)
    arm, inertia = height / 2, (width**2 + height**2) / 12
    assert (world.positions**2).sum(axis=1).mean() == pytest.approx(inertia)
    pivot = arm * np.array([-np.sin(0.05), np.cos(0.05)])
    world.add_hinge(box, at=pivot)
    while centre(world, box)[0] > pivot[0]:
        world.step(0.002)
    assert 4 * world.time == pytest.approx(2 * np.pi * np.sqrt((inertia + arm**2) / (9.81 * arm)), rel=0.008)


def test_what_cannot_fit_between_the_walls_is_refused():
    world = sw.World(walls=(0, 0, 1, 2))
    for add in (
        lambda: world.add_box((0.5, 1), 1.1, 0.2),
        lambda: world.add_box((0.5, 1), 0.9, 0.9, angle=0.7),
        lambda: world.add_box((0.5, 1), 0.2, 2.1),
        lambda: world.add_blob((0.5, 1), 0.6),
        lambda: world.add_particle((0.5, 1), radius=0.6),
    ):
        with pytest.raises(ValueError, match="does not fit between walls"):
            add()
    assert not len(world.positions)
    world.add_box((0.5, 0.1), 1, 0.2)
    world.add_box((0.5, 1), 1.5, 0.2, angle=np.pi / 2)


@pytest.mark.parametrize("at", [(1, 1), (1.1, 0.95), (0.3, 1)])
def test_a_blob_that_is_made_on_a_peg_does_not_keep_it(at):
    world = sw.World(walls=(0, 0, 2, 2))
    for x in (0.3, 1):
        world.add_particle((x, 1), radius=0.06, pinned=True)
    blob = world.add_blob(at, 0.25)
    pegs = world.positions[:2]
    for _ in range(40):
        world.step(H)
        assert not Path(world.positions[blob.particles]).contains_points(pegs).any() and top_speed(world) < 6


def test_water_shallower_than_its_draught_does_not_lift_a_box():
    world = sw.World(walls=(0, 0, 1.2, 2))
    box = world.add_box((0.6, 0.1), 0.4, 0.2, density=600)
    for left in (0, 0.8):
        world.add_fluid((left, 0, left + 0.4, 0.08))
    run(world, 1)
    assert centre(world, box)[1] == pytest.approx(0.1, abs=1e-3)


@pytest.mark.parametrize(("at", "radius"), [((0, 0.2), 0.15), ((0.38, 0.3), 0.1), ((0, 0.5), 0.5)])
def test_a_blob_that_is_made_in_boxes_leaves_them_standing(at, radius):
    world = sw.World(walls=(-2, 0, 2, 3))
    boxes = [world.add_box((x, 0.25), 0.8, 0.5, spacing=0.25) for x in (0, 0.8)]
    blob = world.add_blob(at, radius)
    run(world, 1.5)
    x, y = world.positions[blob.particles].T
    assert not ((x > -0.4) & (x < 1.2) & (y < 0.5)).any()
    assert np.array([centre(world, box) for box in boxes]) == pytest.approx(
        np.array([(0, 0.25), (0.8, 0.25)]), abs=0.01
    )


@pytest.mark.parametrize("at", [(0.02, 0.15), (0, 0.2), (0.1, 0.11)])
def test_a_ball_that_is_made_in_one_on_the_floor_is_not_fired_off(at):
    world = sw.World(walls=(-2, 0, 2, 3))
    for place in ((0, 0.11), at):
        world.add_particle(place, radius=0.11, mass=40, restitution=0.5)
    assert max(world.step(H) or top_speed(world) for _ in range(60)) < 2
    assert np.hypot(*np.diff(world.positions, axis=0)[0]) > 0.219


def test_a_ball_that_is_made_under_water_fires_off_no_drops():
    world = sw.World(walls=(0, 0, 0.8, 2))
    world.add_fluid((0, 0, 0.8, 0.4))
    world.add_particle((0.4, 0.15), radius=0.11, mass=40)
    assert max(world.step(H) or top_speed(world) for _ in range(20)) < 3


@pytest.mark.parametrize("load", ["hung from it", "laid on it"])
def test_a_taut_rope_between_two_pins_holds_500_times_its_mass(load):
    world = sw.World()
    rope = world.add_rope((0, 0), (2, 0), 20, mass=0.1, pinned="both")
    if load == "hung from it":
        world.add_link(rope.particles[7], world.add_particle((0.7, -0.1), mass=50, radius=0.02))
    else:
        world.add_box((1, 0.15), 0.4, 0.2, density=625)
    start = world.positions.copy()
    run(world, 1)
    assert np.abs(world.positions - start).max() < 0.1 and world.strains.mean() < 0.05


def test_a_rope_does_not_fight_the_box_that_it_is_tied_to():
    world = sw.World()
    rope, box = (
        world.add_rope((0, 0), (0, -1), 15, mass=0.1),
        world.add_box((0, -1.15), 0.3, 0.3, spacing=0.1),
    )
    world.add_link(rope.particles[-1], box.particles[1])
    run(world, 1)
    assert np.abs(world.strains).max() < 0.02 and top_speed(world) < 1e-3
