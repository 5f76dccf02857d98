"""Whether moving one set of solids drives it into another."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from openarm_pipeline.base.spatial import Array, Pose
from openarm_pipeline.geometry.contact.rays import Mask
from openarm_pipeline.geometry.contact.rounds import Line
from openarm_pipeline.geometry.contact.solid import Solid, Surface

_BEYOND_DEFLECTION = 2e-4  # m; a meshed bore is narrower than the true one by up to the deflection
_LEAST_AREA = 4e-6  # m²
_LEAST_POINTS = 3


@dataclass(frozen=True)
class Clash:
    """The names of the two solids."""

    fixed: str
    moving: str


class _Side:
    """The points of some solids' surfaces, each with its solid's index."""

    def __init__(self, solids: Sequence[Solid], counted: Callable[[Array], Mask] | None) -> None:
        surfaces = [s.surface.where(counted(s.surface.points)) if counted else s.surface for s in solids]
        self.solids, self.surface = solids, Surface.from_union(surfaces)
        self.owner = np.repeat(np.arange(len(solids)), [len(surface.areas) for surface in surfaces])

    def buried(self, pose: Pose, others: Sequence[Solid], depth: float) -> Array:
        """The area and the number of points of each of ours within each of the others, (2, ours, others)."""
        points, found = pose.apply(self.surface.points), np.zeros((2, len(self.solids), len(others)))
        x, y, z = points.T.copy()
        for index, other in enumerate(others):
            low, high = other.bounds[0] + depth, other.bounds[1] - depth
            near = np.flatnonzero(
                (x > low[0]) & (x < high[0]) & (y > low[1]) & (y < high[1]) & (z > low[2]) & (z < high[2])
            )
            if len(near):
                inside = near[other.buries(points[near], depth)]
                for row, weights in enumerate((self.surface.areas[inside], None)):
                    found[row, :, index] = np.bincount(self.owner[inside], weights, len(self.solids))
        return found


class Interference:
    """Real CAD overlaps as it is saved, so only what a motion adds to that counts.

    `counted` tells which points to mind, and must not change under the motions asked about.
    """

    def __init__(
        self,
        fixed: Sequence[Solid],
        moving: Sequence[Solid],
        deflection: float,
        counted: Callable[[Array], Mask] | None = None,
    ) -> None:
        self._fixed, self._moving = _Side(fixed, counted), _Side(moving, counted)
        self._depth = deflection + _BEYOND_DEFLECTION
        self._at_rest: Array | None = None

    @staticmethod
    def about(
        line: Line, fixed: Sequence[Solid], moving: Sequence[Solid], deflection: float, hub: float
    ) -> Interference:
        """For turns about a line. Within the radius `hub` nothing counts.

        A motor is drawn as one piece with its horn or keyed shaft, which really turns with what is bolted to it.
        """
        return Interference(fixed, moving, deflection, lambda points: line.radii(points) > hub)

    def _buried(self, motion: Pose) -> Array:
        ours = self._fixed.buried(motion.inverse(), self._moving.solids, self._depth)
        return ours + self._moving.buried(motion, self._fixed.solids, self._depth).transpose(0, 2, 1)

    def clash(self, motion: Pose) -> Clash | None:
        """The two solids that the motion drives furthest into each other, if any."""
        areas, counts = self._buried(motion)
        if not counts.any():
            return None
        if self._at_rest is None:
            self._at_rest = self._buried(Pose())[0]
        added = np.where(counts >= _LEAST_POINTS, areas - 2 * self._at_rest, 0)
        if added.max() < _LEAST_AREA:
            return None
        i, j = divmod(int(added.argmax()), added.shape[1])
        return Clash(self._fixed.solids[i].name, self._moving.solids[j].name)
