"""Distance constraints with compliance (XPBD; Macklin, Müller and Chentanez 2016)."""

import math

import numpy as np

from ..numerics.equation import Vector
from .state import Constraint, Particles, Substep, Table

MOST_SWEEPS = 64
NUDGE = 1e-150  # gives two particles in the same place a direction


class LinkTable(Table):
    COLUMNS = {"i": 0, "j": 0, "rest": 0.0, "compliance": 0.0, "break_strain": math.inf, "whole": True}

    def strain(self, p: Vector) -> Vector:
        """Each link's stretch beside its rest length; 0 for links of no length."""
        return (
            np.divide(np.abs(p[self.j] - p[self.i]), self.rest, np.ones(self.count), where=self.rest > 0) - 1
        )

    def crossing(self, p: Vector, start: complex, end: complex) -> Vector:
        """Which links the segment from `start` to `end` crosses."""

        def side(a: Vector | complex, b: Vector | complex, c: Vector | complex) -> Vector:
            return (np.conj(b - a) * (c - a)).imag > 0

        a, b = p[self.i], p[self.j]
        return (side(start, end, a) != side(start, end, b)) & (side(a, b, start) != side(a, b, end))


def _colours(table: LinkTable, count: int) -> Vector:
    """Number the links so that no two with the same number share a particle."""
    used, colours = [0] * count, []
    for i, j in zip(table.i.tolist(), table.j.tolist(), strict=True):
        taken = used[i] | used[j]
        free = ~taken & (taken + 1)  # the lowest bit that is not set
        used[i] |= free
        used[j] |= free
        colours.append(free.bit_length())
    return np.array(colours)


class Links(Constraint):
    """Projects the links in batches that share no particle, which is Gauss-Seidel at NumPy's speed."""

    def __init__(self, table: LinkTable, particles: Particles, iterations: int | None) -> None:
        self.table, self.w, self.iterations = table, particles.w, iterations
        self.colours = _colours(table, particles.count)
        self.regroup()

    def regroup(self) -> None:
        """Take note of broken links and changed properties."""
        table = self.table
        self.weight = self.w[table.i] + self.w[table.j]
        live = table.whole & (self.weight > 0)
        self.members = [
            np.flatnonzero(live & (self.colours == colour)) for colour in np.unique(self.colours[live])
        ]
        self.batches = [
            (table.i[m], table.j[m], table.rest[m], self.w[table.i[m]] + 0j, self.w[table.j[m]] + 0j)
            for m in self.members
        ]
        self.fragile = np.flatnonzero(live & np.isfinite(table.break_strain) & (table.rest > 0))
        elastic = live & (table.compliance > 0)
        self.tightest = (self.weight[elastic] / table.compliance[elastic]).max(initial=0)
        self.dt = math.nan

    def _sweeps(self, dt: float) -> int:
        """Elastic links that share particles need enough sweeps to agree, or they act softer than they are."""
        if self.iterations is not None:
            return self.iterations
        tightness = self.tightest * dt * dt
        if len(self.batches) < 2 or tightness < 1e-3:
            return 1
        return math.ceil(min(MOST_SWEEPS, math.log(1e3) / math.log1p(1 / tightness)))

    def _break(self, p: Vector, previous: Vector) -> None:
        """An elastic link breaks at its real strain. One that cannot stretch breaks at the strain it is asked for."""
        table, m = self.table, self.fragile
        both = np.concatenate([p, previous])
        offset = len(p) * (table.compliance[m] > 0)
        length = np.abs(both[table.j[m] + offset] - both[table.i[m] + offset])
        snapped = m[length > table.rest[m] * (1 + table.break_strain[m])]
        if len(snapped):
            table.whole[snapped] = False
            self.regroup()

    def project(self, p: Vector, step: Substep) -> None:
        if len(self.fragile):
            self._break(p, step.previous)
        if step.dt != self.dt:
            self.dt = step.dt
            self.give = [self.table.compliance[m] / step.dt**2 for m in self.members]
            self.share = [
                1 / (self.weight[m] + give) for m, give in zip(self.members, self.give, strict=True)
            ]
        sweeps = self._sweeps(step.dt)
        pulled = [0.0] * len(self.batches)  # each link's force so far, times dt²
        for sweep in range(sweeps):
            for n, (i, j, rest, wi, wj) in enumerate(self.batches):
                a, b = p[i], p[j]
                d = b - a
                d += NUDGE
                length = np.abs(d)
                error = length - rest
                if step.forgiven:
                    old = np.abs(step.previous[j] - step.previous[i]) - rest
                    error -= step.forgiven * old * (self.give[n] == 0)
                if sweep:
                    error -= self.give[n] * pulled[n]
                pull = error * self.share[n]
                if sweeps > 1:
                    pulled[n] = pulled[n] + pull
                d *= pull / length
                p[i] = a + wi * d
                p[j] = b - wj * d
