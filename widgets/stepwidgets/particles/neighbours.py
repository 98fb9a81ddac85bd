"""Which particles are near each other."""

import itertools
from collections.abc import Callable

import numpy as np

from ..numerics.equation import Vector


class Neighbours:
    """Pairs whose `reach` overlaps, found with some slack and kept until a particle has used it up.

    `sets` divides the particles. Each comes with whether to look for pairs inside it as well.
    """

    def __init__(
        self,
        sets: list[tuple[Vector, bool]],
        reach: Vector,
        wanted: Callable[[Vector, Vector], Vector] | None = None,
        least: float = 0.4,
    ) -> None:
        self.sets, self.reach, self.wanted = [(s, inside) for s, inside in sets if len(s)], reach, wanted
        self.members = np.concatenate([s for s, _ in self.sets])
        self.typical = float(np.median(reach[self.members]))
        self.found_at: Vector | None = None
        self.least = least  # slack, as a share of the typical reach
        self.slack = 0.0

    def refresh(self, p: Vector, moves: Vector) -> bool:
        """Make `i` and `j` hold every touching pair, and say whether they changed."""
        now = p[self.members]
        if self.found_at is not None and np.abs(now - self.found_at).max() <= self.slack / 2:
            return False
        from scipy.spatial import cKDTree

        self.found_at = now
        self.slack = float(
            np.clip(12 * np.abs(moves[self.members]).max(), self.least * self.typical, 1.3 * self.typical)
        )
        points = np.clip(p.view(float).reshape(-1, 2), -1e100, 1e100)
        trees = [
            (s, inside, cKDTree(points[s], balanced_tree=False), self.reach[s].max())
            for s, inside in self.sets
        ]
        found = [
            s[tree.query_pairs(2 * far + self.slack, output_type="ndarray").T]
            for s, inside, tree, far in trees
            if inside
        ]
        for (s, _, tree, far), (other, _, other_tree, other_far) in itertools.combinations(trees, 2):
            near = tree.sparse_distance_matrix(
                other_tree, far + other_far + self.slack, output_type="ndarray"
            )
            found.append(np.array([s[near["i"]], other[near["j"]]]))
        i, j = np.concatenate(found, axis=1)
        if self.wanted:
            keep = self.wanted(i, j) & (np.abs(p[j] - p[i]) < self.reach[i] + self.reach[j] + self.slack)
            i, j = i[keep], j[keep]
        self.i, self.j = np.ascontiguousarray(i), np.ascontiguousarray(j)
        self.span = self.reach[i] + self.reach[j]
        return True

    def touching(self, p: Vector) -> tuple[Vector, Vector, Vector]:
        """The pairs that touch, the unit vector from i to j of each, and its length."""
        d = p[self.j] - p[self.i]
        length = np.abs(d)
        which = np.flatnonzero(length < self.span)
        d, length = d[which], length[which]
        if len(which) and length.min() < 1e-12:  # in the same place: part them in some direction
            same = np.flatnonzero(length < 1e-12)
            d[same], length[same] = 1e-12 * np.exp(2.4j * which[same]), 1e-12
        return which, d * (1 / length), length
