"""Making room in a fluid for a solid that is added inside it."""

from collections.abc import Sequence

import numpy as np

from .joints import frame_of
from .state import Body, Particles


def displace_fluid(bodies: Sequence[Body], particles: Particles) -> None:
    """Lift to the surface any fluid that the newest body has put inside a solid, where it would be trapped."""
    fluids, new = [body for body in bodies if body.kind == "fluid"], bodies[-1]
    if not fluids:
        return
    p, drops = particles.p, np.concatenate([body.particles for body in fluids])
    for solid in bodies if new.kind == "fluid" else [new]:
        if solid.kind not in ("box", "brittle box", "blob"):
            continue
        frame, arms, own = frame_of(solid, p), solid.rest - solid.rest.mean(), p[solid.particles]
        local, margin = (
            (p[drops] - frame.centre) / frame.turn,
            solid.spacing / 2 + particles.radius[drops] / 2,
        )
        if solid.kind == "blob":
            inside = np.abs(local) < np.abs(arms).max() + margin
        else:  # in the box's own frame, whatever angle it was added at
            along = arms[1] - arms[0] if len(arms) > 1 else 1
            local, arms = local * abs(along) / along, arms * abs(along) / along
            inside = (np.abs(local.real) < arms.real.max() + margin) & (
                np.abs(local.imag) < arms.imag.max() + margin
            )
        if inside.any():
            above = np.abs(p[drops].real - frame.centre.real) < np.ptp(own.real) / 2 + margin
            surface = p[drops[above]].imag.max(initial=own.imag.max() + solid.spacing / 2)
            p[drops[inside]] += 1j * (
                surface + 2 * particles.radius[drops].max() - p[drops[inside]].imag.min()
            )
