"""Inertials in a form that MuJoCo takes, also for points, rods, plates and links without mass."""

import numpy as np

from openarm_pipeline.base.spatial import TENSOR_KEYS, Pose, SpatialInertia
from openarm_pipeline.emit.numbers import coordinates, number, numbers, tensor_entries
from openarm_pipeline.model.robot import Robot
from openarm_validation.model.robot import TRACE

_MINIMUM = 1e-15  # mjMINVAL
# Within this share of the largest moment, rounding to twelve digits may carry a tensor over the edge of the possible.
_EDGE = 1e-10


def _moments(inertia: SpatialInertia) -> list[float]:
    """In rising order, with a rod's noise about its own axis removed."""
    moments = inertia.principal_moments().tolist()
    return [moment if moment > 1e-11 * moments[2] else 0.0 for moment in moments]


def traced_links(robot: Robot) -> set[str]:
    """The moving links that MuJoCo would refuse: neither they nor a link fixed to them has mass and three moments."""
    solid: set[str | None] = set()
    for link in reversed(robot.links):
        if min(link.inertia.mass, _moments(link.inertia)[0]) >= _MINIMUM:
            solid.add(link.name)
        if link.name in solid and link.joint.welds:
            solid.add(link.joint.parent)
    return {link.name for link in robot.links if not link.joint.welds and link.name not in solid}


def _principal(inertia: SpatialInertia, least: float) -> dict[str, str]:
    """MuJoCo tests A + B ≥ C without any slack, and wants each moment of a `fullinertia` to be over 1e-14."""
    a, b, c = (float(number(max(moment, least))) for moment in _moments(inertia))
    axes = np.linalg.eigh(inertia.tensor)[1]
    axes[:, :2] *= np.sign(np.array([1, 2, 4]) ** 0.5 @ axes[:, :2])  # either sign is an axis; choose one everywhere
    axes[:, 2] = np.cross(axes[:, 0], axes[:, 1])
    if a + b < c:
        c = max(b, (a + b) * (1 - 1e-11))
    return {"quat": coordinates(Pose(axes).as_wxyz()), "diaginertia": numbers((a, b, c))}


def inertial_attributes(inertia: SpatialInertia, traced: bool = False) -> dict[str, str]:
    """With `traced`, a mass or a moment of zero is written as `TRACE`."""
    least = TRACE if traced else 0.0
    entries = tensor_entries(inertia.tensor[index] for index in TENSOR_KEYS.values())
    a, b, c = _moments(inertia)
    if entries[3:] == ["0"] * 3:
        written = [max(float(entry), least) for entry in entries[:3]]
        tensor, (a, b, c) = {"diaginertia": numbers(written)}, sorted(written)
        taken = a >= 0 and a + b >= c
    else:
        tensor, taken = {"fullinertia": " ".join(entries)}, a > 2 * TRACE and min(a, a + b - c) > _EDGE * c
    mass = number(max(inertia.mass, least))
    return {"pos": coordinates(inertia.com), "mass": mass, **(tensor if taken else _principal(inertia, least))}
