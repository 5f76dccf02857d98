"""One gripper of an MJCF, found by its names and measured.

G is the grasp frame: its origin lies between the pads' faces, y points the way that the first finger opens, and z away
from the hand. `travel` is each finger's distance from its closed stop.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

import mujoco
import numpy as np

from openarm_validation.model.kinematics import inverse, pose
from openarm_validation.model.robot import Array
from openarm_validation.readers.manifest import Gripper, Hand
from openarm_validation.text.errors import InputError, unknown
from openarm_validation.text.wording import listed
from openarm_validation.trials.subject import Subject, arms_of, read_spec

_CORNERS = np.array(list(product((-1.0, 1.0), repeat=3)))
_FACE_DEPTH = 3e-4  # what lies this close to a pad's foremost point is its face


@dataclass(frozen=True)
class Names:
    """Without `pads`, all that collides on a finger is its pad. Without `link`, the hand is a finger's parent."""

    joints: Sequence[str]
    actuators: Sequence[str]
    pads: Sequence[str] = ()
    link: str | None = None

    @staticmethod
    def from_hand(hand: Hand) -> "Names":
        return Names(hand.joints, (hand.actuator,), (*hand.pads[0], *hand.pads[1]), hand.link)


@dataclass(frozen=True, eq=False)
class HandModel:
    label: str
    spec: Any
    model: Any
    """The whole robot. Each body, joint and geom has a name."""
    link: str
    joints: tuple[str, ...]
    fingers: tuple[str, ...]
    pads: tuple[tuple[str, ...], ...]
    actuators: tuple[str, ...]
    closed: Array
    """Each finger joint's position at its closed stop."""
    opening: Array
    """+1 for a joint that opens as it rises, else −1."""
    stroke: float
    closed_gap: float
    """Between the pads' faces; negative where they overlap."""
    face: Array
    """Half the extent of the pads' faces, along x and z of G."""
    X_GH: Array

    def travel_at(self, width: float) -> float:
        return (width - self.closed_gap) / 2

    @property
    def widest(self) -> float:
        return self.closed_gap + 2 * self.stroke

    @property
    def gravity(self) -> float:
        if not (gravity := float(np.linalg.norm(self.model.opt.gravity))):
            raise InputError(f"{self.label}: the model has no gravity, so nothing in it can slip or fall")
        return gravity

    def cube_side(self, width: float | None) -> float:
        """`width` if it fits; by default half the widest opening."""
        if width is not None and not max(self.closed_gap, 0) < width <= self.widest:
            span = f"{max(self.closed_gap, 0) * 1e3:.1f} to {self.widest * 1e3:.1f} mm"
            raise InputError(f"--width {width:g} m does not fit: the jaws span {span}")
        return self.widest / 2 if width is None else width


def gripper_of(subject: Subject) -> Gripper:
    if subject.manifest.gripper is None:
        raise InputError(f"{subject.manifest.name} has no gripper: its description has no `gripper` block")
    return subject.manifest.gripper


def find_hand(subject: Subject, variant: str | None = None, arm: str | None = None, exact: bool = False) -> HandModel:
    """The first gripper among those that `variant` and `arm` leave. `exact` takes it with its crank and rods."""
    gripper_of(subject)
    variants = subject.variants(variant, arm)
    if exact and not (variants := {name: each for name, each in variants.items() if each.exact_mjcf}):
        raise InputError("--exact needs a variant with `exact_gripper: true` in its description")
    for each in variants.values():
        for name, found in arms_of(each, arm).items():
            if found.hand:
                file = (exact and each.exact_mjcf) or each.files["MJCF"].model
                return load_stated_hand(subject.folder / file, found.hand, f"{file}, {name}")
    raise InputError(f"{', '.join(variants)}: {f'the arm {arm!r} has no' if arm else 'no arm has a'} gripper")


def load_stated_hand(path: Path, hand: Hand, label: str) -> HandModel:
    if bare := [finger for finger, pads in zip(hand.fingers, hand.pads, strict=True) if not pads]:
        raise InputError(f"{label}: {bare[0]} has no pad; give one of its collision shapes `pad: true`")
    return load_hand(path, Names.from_hand(hand), label)


def load_hand(path: Path, names: Names, label: str) -> HandModel:
    spec, model = _compile(path)
    if len(names.joints) != 2 or len(set(names.joints)) != 2:
        slides = [model.joint(j).name for j in np.flatnonzero(model.jnt_type == int(mujoco.mjtJoint.mjJNT_SLIDE))]
        raise InputError(
            f"{label}: give --joint once for each of two fingers; its slides are {listed(slides) or 'none'}"
        )
    if not names.actuators:
        valid = listed((model.actuator(index).name for index in range(model.nu)), most=30)
        raise InputError(f"{label}: give --actuator for each that closes the fingers; it has {valid or 'none'}")
    joints = [_named(model, "joint", name, label) for name in names.joints]
    if wrong := [j.name for j in joints if j.type[0] != mujoco.mjtJoint.mjJNT_SLIDE or not j.limited[0]]:
        raise InputError(f"{label}: {wrong[0]} is not a slide with a range; the trials need parallel jaws")
    for name in names.actuators:
        _named(model, "actuator", name, label)
    fingers = [model.body(joint.bodyid[0]) for joint in joints]
    link = _named(model, "body", names.link, label) if names.link else model.body(fingers[0].parentid[0])
    if any(model.body_weldid[finger.parentid[0]] != link.weldid[0] for finger in fingers) or not link.id:
        raise InputError(f"{label}: {' and '.join(names.joints)} do not slide on one body")
    pads = _pads(model, fingers, names.pads, label)
    return HandModel(
        label,
        spec,
        model,
        link.name,
        tuple(names.joints),
        tuple(finger.name for finger in fingers),
        tuple(tuple(model.geom(geom).name for geom in side) for side in pads),
        tuple(dict.fromkeys(names.actuators)),
        *_measure(model, link.id, joints, pads, label),
    )


def _compile(path: Path) -> tuple[Any, Any]:
    spec = read_spec(path)
    for kind, elements in {"body": spec.bodies, "joint": spec.joints, "geom": spec.geoms}.items():
        for index, element in enumerate(elements):
            element.name = element.name or f"unnamed {kind} {index}"
    return spec, spec.compile()


def _named(model: Any, kind: str, name: str, label: str) -> Any:
    count = {"joint": model.njnt, "actuator": model.nu, "body": model.nbody, "geom": model.ngeom}[kind]
    valid = [found for index in range(count) if (found := getattr(model, kind)(index).name)]
    if name not in valid:
        raise InputError(f"{label}: {unknown(kind, name, (n for n in valid if not n.startswith('unnamed ')))}")
    return getattr(model, kind)(name)


def colliding_geoms(model: Any) -> list[int]:
    return [int(geom) for geom in np.flatnonzero(model.geom_contype | model.geom_conaffinity)]


def _pads(model: Any, fingers: Sequence[Any], names: Sequence[str], label: str) -> list[list[int]]:
    geoms = [_named(model, "geom", name, label).id for name in names] or colliding_geoms(model)
    pads = [[geom for geom in geoms if model.body_weldid[model.geom_bodyid[geom]] == f.id] for f in fingers]
    if astray := [name for name in names if model.geom(name).id not in [*pads[0], *pads[1]]]:
        raise InputError(f"{label}: the pad {astray[0]} is on neither {fingers[0].name} nor {fingers[1].name}")
    if bare := [finger.name for finger, side in zip(fingers, pads, strict=True) if not side]:
        raise InputError(f"{label}: {bare[0]} has no pad")
    return pads


def geom_points(model: Any, data: Any, geom: int) -> Array:
    """A mesh's vertices, or the corners of any other shape's box, in the world."""
    if model.geom_type[geom] == mujoco.mjtGeom.mjGEOM_MESH:
        mesh = model.mesh(model.geom_dataid[geom])
        local = model.mesh_vert[mesh.vertadr[0] :][: mesh.vertnum[0]]
    else:
        local = model.geom_aabb[geom, :3] + _CORNERS * model.geom_aabb[geom, 3:]
    return np.asarray(local @ data.geom_xmat[geom].reshape(3, 3).T + data.geom_xpos[geom])


def body_pose(data: Any, body: int | str) -> Array:
    return pose(data.body(body).xmat.reshape(3, 3), data.body(body).xpos)


def _measure(
    model: Any, link: int, joints: Sequence[Any], pads: Sequence[Sequence[int]], label: str
) -> tuple[Array, Array, float, float, Array, Array]:
    """The fields of `HandModel` from `closed` on."""
    data = mujoco.MjData(model)
    ranges = np.array([joint.range for joint in joints])

    def pad_points(positions: Array) -> list[Array]:
        data.qpos[[joint.qposadr[0] for joint in joints]] = positions
        mujoco.mj_kinematics(model, data)
        return [np.vstack([geom_points(model, data, geom) for geom in side]) for side in pads]

    first, second = pad_points(ranges.mean(axis=1))
    axes = data.xaxis[[joint.id for joint in joints]].copy()
    if np.linalg.norm(np.cross(*axes)) > 1e-3:
        raise InputError(f"{label}: {joints[0].name} and {joints[1].name} are not parallel")
    y = axes[0] * np.copysign(1, axes[0] @ (first.mean(axis=0) - second.mean(axis=0)))
    opening = np.sign(axes @ y) * [1, -1]
    closed = np.where(opening > 0, ranges[:, 0], ranges[:, 1])
    first, second = pad_points(closed)
    front = (first @ y).min(), (second @ y).max()
    faces = np.vstack([first[first @ y < front[0] + _FACE_DEPTH], second[second @ y > front[1] - _FACE_DEPTH]])
    X_WH = body_pose(data, link)
    # Of the hand's own axes, the one that points most nearly at the pads, made square to the slide.
    away = faces.mean(axis=0) - X_WH[:3, 3]
    z = max((sign * (axis - (axis @ y) * y) for axis in X_WH[:3, :3].T for sign in (1, -1)), key=lambda z: z @ away)
    R_WG = np.column_stack([np.cross(y, z), y, z]) / [np.linalg.norm(z), 1, np.linalg.norm(z)]
    low, high = (faces @ R_WG).min(axis=0), (faces @ R_WG).max(axis=0)
    centre = np.array([(low[0] + high[0]) / 2, sum(front) / 2, (low[2] + high[2]) / 2])
    X_GH = inverse(pose(R_WG, R_WG @ centre)) @ X_WH
    return closed, opening, float(np.ptp(ranges, axis=1).min()), front[0] - front[1], (high - low)[[0, 2]] / 2, X_GH
