"""The robots as plain data for the page's viewer. All in SI; a quaternion is x, y, z, w."""

import base64
import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from openarm_pipeline.base.mesh import Mesh
from openarm_pipeline.base.spatial import Array, Pose, SpatialInertia
from openarm_pipeline.model.robot import Joint, Link, Robot, Shape
from openarm_pipeline.model.statics import link_poses

Data = dict[str, Any]
Robots = Mapping[str, Robot]

_PLAIN = (0.7, 0.72, 0.75, 1.0)
_NOISE = 1e-10  # relative; what twelve digits cannot show is no change


def inertia_box(inertia: SpatialInertia) -> tuple[Pose, Array]:
    """The uniform box with the same mass and tensor: the side along principal axis a is sqrt(6 (Ib + Ic − Ia) / m)."""
    moments, axes = np.linalg.eigh(inertia.tensor)
    axes[:, 2] = np.cross(axes[:, 0], axes[:, 1])
    # A flat plate has a side of zero, which rounding may put just below.
    return Pose(axes, inertia.com), np.sqrt(np.maximum(6 * (moments.sum() - 2 * moments) / inertia.mass, 0))


def _pose(pose: Pose) -> Data:
    return {"position": pose.position.tolist(), "xyzw": np.roll(pose.as_wxyz(), -1).tolist()}


def _joint(joint: Joint, robot: Robot) -> Data | None:
    if joint.type == "fixed":
        return None
    rated = (drive.rated_torque for arm in robot.arms for drive in arm.drives if drive.joint == joint.name)
    return {
        "name": joint.name,
        "slides": joint.type == "prismatic",
        "axis": joint.axis.tolist(),
        "range": joint.range or (joint.home - math.pi, joint.home + math.pi),
        "home": joint.home,
        "mimic": asdict(joint.mimic) if joint.mimic else None,
        "rated": None if joint.type == "prismatic" else next(rated, None),
    }


def _differs(a: SpatialInertia, b: SpatialInertia) -> bool:
    pairs = ((a.mass, b.mass, a.mass), (a.com, b.com, 1.0), (a.tensor, b.tensor, np.abs(a.tensor).max()))
    return any(np.abs(first - second).max() > _NOISE * scale for first, second, scale in pairs)


def _size(robot: Robot) -> float:
    """How far the links' origins and inertia boxes spread at the zero pose."""
    poses = link_poses(robot, np.zeros((1, len(robot.moving_joints))))
    spread = np.linalg.norm(np.ptp([poses[link.name][1][0] for link in robot.links], axis=0))
    boxes = (inertia_box(link.inertia)[1].max() for link in robot.links if link.inertia.mass)
    return float(max(spread, 2 * max(boxes, default=0.05)))


@dataclass
class _Packer:
    """Holds each distinct mesh once, however many arms, variants and revisions use it."""

    meshes: dict[tuple[bytes, bytes], int] = field(default_factory=dict)

    def _mesh(self, mesh: Mesh) -> int:
        key = mesh.vertices.astype("<f4").tobytes(), mesh.faces.astype("<u4").tobytes()
        return self.meshes.setdefault(key, len(self.meshes))

    def _shape(self, shape: Shape, robot: Robot) -> Data:
        return {
            "kind": shape.kind,
            "size": shape.size,
            "mesh": self._mesh(shape.mesh.mesh) if shape.mesh else None,
            "color": robot.colors[shape.material] if shape.material else _PLAIN,
            "pad": shape.pad,
            **_pose(shape.pose),
        }

    def _link(self, link: Link, robot: Robot, old: Mapping[str, SpatialInertia] | None) -> Data:
        box = inertia_box(link.inertia) if link.inertia.mass else None
        return {
            "name": link.name,
            "parent": link.joint.parent,
            "origin": _pose(link.joint.origin),
            "joint": _joint(link.joint, robot),
            "mass": link.inertia.mass,
            "box": {**_pose(box[0]), "size": box[1].tolist()} if box else None,
            "visuals": [self._shape(shape, robot) for shape in link.visuals],
            "collisions": [self._shape(shape, robot) for shape in link.collisions],
            "tcp": any(link.name == arm.tcp for arm in robot.arms),
            "changed": old is not None and (link.name not in old or _differs(link.inertia, old[link.name])),
        }

    def links(self, robot: Robot, other: Robot | None) -> list[Data]:
        """`changed` marks the links whose inertial `other` lacks or has otherwise."""
        theirs = {link.name: link.inertia for link in other.links} if other else None
        return [self._link(link, robot, theirs) for link in robot.links]


def scene_data(new: Robots, old: Robots) -> Data:
    packer, variants = _Packer(), []
    for name, robot in new.items():
        before = packer.links(old[name], robot) if name in old else None
        variants.append({"name": name, "size": _size(robot), "new": packer.links(robot, old.get(name)), "old": before})
    encoded = ([base64.b64encode(part).decode() for part in mesh] for mesh in packer.meshes)
    meshes = [{"vertices": vertices, "faces": faces} for vertices, faces in encoded]
    return {"variants": variants, "meshes": meshes}
