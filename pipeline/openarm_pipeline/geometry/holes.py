"""From the cylindrical faces of a shape to its bores."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from openarm_pipeline.base.spatial import Array, Pose
from openarm_pipeline.geometry.table import Bore, round_directions, round_lengths

_SAME = 1e-6  # m
# A fillet goes a quarter of the way round and a slot's end half; a clamp's slit or a keyway leaves more than this.
_LEAST_WRAP = np.radians(200)
_DIRECTIONS = 72


@dataclass(frozen=True, eq=False)
class Wall:
    """A concave cylindrical face: the ends of its axis, the direction to its middle, and the angle that it spans."""

    ends: Array
    radius: float
    outward: Array
    wrap: float

    def moved(self, scale: float, pose: Pose) -> Wall:
        outward = pose.rotation @ self.outward * np.sign(scale)
        return Wall(pose.apply(self.ends * scale), self.radius * abs(scale), outward, self.wrap)

    @property
    def axis(self) -> Array:
        along: Array = self.ends[1] - self.ends[0]
        return along / float(np.linalg.norm(along))


def merge_bores(walls: Sequence[Wall]) -> list[Bore]:
    """Walls of one axis and diameter as one bore, even across a gap, as in a fork. The widest comes first."""
    ends, radii = np.array([wall.ends for wall in walls]), np.array([wall.radius for wall in walls])
    groups, free = [], np.ones(len(walls), dtype=bool)
    for index, wall in enumerate(walls):
        if free[index]:
            off_axis = np.abs(np.cross(ends - wall.ends[0], wall.axis)).max(axis=(1, 2))
            members = free & (off_axis < _SAME) & (np.abs(radii - wall.radius) < _SAME)
            groups.append([walls[member] for member in np.flatnonzero(members).tolist()])
            free &= ~members
    bores = [_bore(group) for group in groups if _wrap(group) > _LEAST_WRAP]
    return sorted(bores, key=lambda bore: (-bore.diameter, *bore.centre))


def _wrap(walls: Sequence[Wall]) -> float:
    """The angle round the axis that some wall covers."""
    x, y = walls[0].outward, np.cross(walls[0].axis, walls[0].outward)
    angles = (np.arange(_DIRECTIONS) + 0.5) * 2 * np.pi / _DIRECTIONS
    directions = np.outer(np.cos(angles), x) + np.outer(np.sin(angles), y)
    covered = np.any([directions @ wall.outward >= np.cos(min(wall.wrap / 2, np.pi)) for wall in walls], axis=0)
    return float(2 * np.pi * covered.mean())


def _bore(walls: Sequence[Wall]) -> Bore:
    origin, axis = walls[0].ends[0], walls[0].axis
    along = (np.vstack([wall.ends for wall in walls]) - origin) @ axis
    centre = origin + axis * (along.min() + along.max()) / 2
    diameter, length = round_lengths(np.array([2 * walls[0].radius, np.ptp(along)])).tolist()
    return Bore(round_lengths(centre), round_directions(axis), diameter, length).transformed(Pose())
