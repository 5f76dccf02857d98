"""Two fingers that turn against each other, or one jaw that turns against the hand. Points are in the hand's frame.

An object between two pads is pressed along the line that joins them. So the opening w is the distance between the pads'
centres, and its rate dw/dq is the lever of that force.
"""

import math
from dataclasses import dataclass

import numpy as np

from openarm_pipeline.base.spatial import Array, Pose
from openarm_pipeline.derive.gripper.transmission import Geared, Words
from openarm_pipeline.description import Description
from openarm_pipeline.description.gripper import GripperSpec

_CHECKED = 65  # positions over the stroke
_TOUCHING = 1e-9  # m


@dataclass(frozen=True, eq=False)
class Pivot:
    """A positive turn about `axis` opens the finger."""

    point: Array
    axis: Array

    def carry(self, pad: Array, q: float) -> tuple[Array, Array]:
        """Where a point of the closed finger is at `q`, and its velocity for 1 rad/s."""
        place = Pose.from_axis_angle(self.axis, q, self.point).apply(pad)
        return place, np.cross(self.axis, place - self.point)


@dataclass(frozen=True, eq=False)
class Pivoting(Geared):
    pivots: tuple[Pivot, ...]
    pad: Array

    def _apart(self, q: float) -> tuple[Array, Array]:
        """The first pad's place and velocity against the second's."""
        first, second, *_ = [*(pivot.carry(self.pad, q) for pivot in self.pivots), (self.pad, np.zeros(3))]
        return first[0] - second[0], first[1] - second[1]

    def opening(self, q: float) -> float:
        return float(np.linalg.norm(self._apart(q)[0]))

    def opening_rate(self, q: float) -> float:
        line, velocity = self._apart(q)
        length = np.linalg.norm(line)
        return float(line @ velocity / length if length > _TOUCHING else np.linalg.norm(velocity))

    def words(self) -> Words:
        kind = "two pivoting fingers" if len(self.pivots) == 2 else "one pivoting jaw"
        radius = np.linalg.norm(self.pivots[0].carry(self.pad, 0)[1])
        dimensions = f"The motor turns {kind}, without losses. A pad's centre is {radius * 1e3:.4g} mm from its pivot."
        return Words(kind, dimensions, "q(φ) = J φ        w(q) is the distance between the pads' centres")


def pivoting(d: Description, spec: GripperSpec) -> Pivoting:
    joints, pad = [d.joints[name] for name in spec.joints], np.array(spec.pad_centre)
    pivots = tuple(Pivot(j.pose.position, spec.direction * j.pose.rotation @ np.array(j.axis)) for j in joints)
    velocities = [pivot.carry(pad, 0)[1] for pivot in pivots]
    if min(np.linalg.norm(velocities, axis=1)) < 1e-6:
        raise d.error(("gripper", "pad_centre"), "lies on a finger's axis; give the point where the closed pads meet")
    if len(pivots) == 2 and velocities[0] @ velocities[1] >= 0:
        raise d.error(("gripper", "joints"), "the same q moves both pads the same way; reverse one finger's `axis`")
    if len(pivots) == 2 and (velocities[0] - velocities[1]) @ (pivots[0].point - pivots[1].point) < -_TOUCHING:
        other = "negative" if spec.direction > 0 else "positive"
        raise d.error(
            ("gripper", "joints"), f"these fingers close as their joints go {spec.opens}: write `opens: {other}`"
        )
    found = Pivoting(spec.stroke, spec.motor_turn, pivots, pad)
    if past := [q for q in np.linspace(0, spec.stroke, _CHECKED) if found.opening_rate(q) <= _TOUCHING]:
        raise d.error(
            ("gripper", "stroke"), f"from about {math.degrees(past[0]):.0f}° on, the pads come together again"
        )
    return found
