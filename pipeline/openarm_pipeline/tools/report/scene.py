"""The robots as plain data for the page's viewer. All in SI; a quaternion is x, y, z, w."""

import base64
import math
from collections.abc import Collection, Iterator, Mapping
from dataclasses import asdict, dataclass, field, fields, is_dataclass, replace
from typing import Any

import numpy as np

from openarm_pipeline.base.mesh import Mesh
from openarm_pipeline.base.spatial import Array, Pose, SpatialInertia
from openarm_pipeline.derive.derivation import Derivation
from openarm_pipeline.model.robot import Joint, Link, Robot, Shape
from openarm_pipeline.model.statics import link_poses
from openarm_pipeline.tools.diff.values import RobotDiff
from openarm_pipeline.tools.pieces import own_inertials
from openarm_pipeline.tools.uncertainty.propagation import link_uncertainties
from openarm_pipeline.tools.uncertainty.values import BodyUncertainty
from openarm_validation.text.wording import counted

Data = dict[str, Any]
Robots = Mapping[str, Robot]

_PLAIN = (0.7, 0.72, 0.75, 1.0)
_NOISE = 1e-10  # relative; what twelve digits cannot show is no change


@dataclass(frozen=True)
class Side:
    """The working tree, or a revision."""

    derivation: Derivation
    robots: Robots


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


def _same(a: Any, b: Any) -> bool:
    if is_dataclass(a) and type(a) is type(b):
        return all(_same(getattr(a, each.name), getattr(b, each.name)) for each in fields(a))
    if isinstance(a, tuple) and isinstance(b, tuple):
        return len(a) == len(b) and all(map(_same, a, b))
    if isinstance(a, np.ndarray | float) and isinstance(b, np.ndarray | float) and np.shape(a) == np.shape(b):
        return bool(np.allclose(a, b, rtol=0, atol=_NOISE * np.abs(a).max(initial=1e-6)))
    return not isinstance(a, np.ndarray) and bool(a == b)


def _aspects(link: Link, robot: Robot) -> dict[str, object]:
    return {
        "inertial": link.inertia,
        "joint origin": (link.joint.parent, link.joint.origin),
        "joint": replace(link.joint, parent=None, origin=Pose()),
        "collision shapes": link.collisions,
        "visuals": (link.visuals, tuple(robot.colors.get(shape.material or "") for shape in link.visuals)),
        "sites or cameras": (link.sites, link.cameras),
    }


def _changes(robot: Robot, other: Robot, listed: Collection[str]) -> Iterator[list[str]]:
    """For each link, what `other` has otherwise. `listed` are names that differ in the committed files."""
    theirs = {link.name: _aspects(link, other) for link in other.links}
    for link in robot.links:
        if link.name not in theirs:
            yield ["not in the other revision"]
            continue
        found = [name for name, ours in _aspects(link, robot).items() if not _same(ours, theirs[link.name][name])]
        yield found or ["committed files"] * (link.name in listed or link.joint.name in listed)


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

    def _link(self, link: Link, robot: Robot, known: BodyUncertainty | None) -> Data:
        box = inertia_box(link.inertia) if link.inertia.mass else None
        return {
            "name": link.name,
            "parent": link.joint.parent,
            "origin": _pose(link.joint.origin),
            "joint": _joint(link.joint, robot),
            "mass": link.inertia.mass,
            "box": {**_pose(box[0]), "size": box[1].tolist()} if box else None,
            "visuals": [self._shape(shape, robot) for each in link.visuals for shape in each.plain],
            "collisions": [self._shape(shape, robot) for each in link.collisions for shape in each.plain],
            "tcp": any(link.name == arm.tcp for arm in robot.arms),
            "sigma": known.mass_uncertainty if known else 0,
        }

    def robot(self, name: str, side: Side, other: Side | None, listed: Collection[str]) -> Data:
        robot = side.robots[name]
        changes = _changes(robot, other.robots.get(name, robot) if other else robot, listed)
        own = own_inertials(side.derivation.description.all_variants()[name])
        known = link_uncertainties(side.derivation, robot.links, own)
        links = [
            self._link(link, robot, known.get(link.name)) | {"changed": changed}
            for link, changed in zip(robot.links, changes, strict=True)
        ]
        return {"summary": f"{robot.mass:.4g} kg, {counted(len(robot.moving_joints), 'joint')}", "links": links}


def scene_data(new: Side, old: Side | None, diff: RobotDiff | None) -> Data:
    # Both robots are made from their inputs, so a hand edit of a committed file shows only in the diff.
    listed = set[str]()
    if diff and diff.unexplained:
        listed = {body.name for body in diff.bodies} | {change.subject for change in diff.breaking + diff.settings}
    packer = _Packer()
    variants = [
        {
            "name": name,
            "size": _size(robot),
            "new": packer.robot(name, new, old, listed),
            "old": packer.robot(name, old, new, listed) if old and name in old.robots else None,
        }
        for name, robot in new.robots.items()
    ]
    encoded = ([base64.b64encode(part).decode() for part in mesh] for mesh in packer.meshes)
    meshes = [{"vertices": vertices, "faces": faces} for vertices, faces in encoded]
    return {"first": new.derivation.description.scene_variant, "variants": variants, "meshes": meshes}
