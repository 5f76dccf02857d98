"""Poses, forward kinematics and static torques on a `Model`.

These rank causes and place collision shapes. Frames and dynamics that decide a comparison come from the engines.
"""

from collections.abc import Mapping, Sequence

import numpy as np
import pinocchio

from openarm_validation.model.robot import FAR_LIMIT, Array, Joint, Model, Range

GRAVITY = np.array([0.0, 0.0, -9.81])
# No axis or face diagonal, so that every joint of an upright robot feels it.
TILTED_GRAVITY = 9.81 * np.array([3.0, -6.0, -2.0]) / 7

_NEXT, _LAST = np.array([1, 2, 0]), np.array([2, 0, 1])
_FREE_TRAVEL = {"revolute": np.pi, "prismatic": 0.5}


def pose(rotation: Array, position: Array) -> Array:
    X = np.zeros((*position.shape[:-1], 4, 4))
    X[..., :3, :3], X[..., :3, 3], X[..., 3, 3] = rotation, position, 1.0
    return X


def inverse(X: Array) -> Array:
    return pose(X[:3, :3].T, -X[:3, :3].T @ X[:3, 3])


def rotation_from_wxyz(quaternion: Array) -> Array:
    return np.array(pinocchio.Quaternion(*map(float, quaternion)).normalized().matrix())


def pose_from_wxyz(quaternion: Array, position: Array) -> Array:
    return pose(rotation_from_wxyz(quaternion), position)


def angle_between(R_a: Array, R_b: Array) -> Array:
    """The angle of the rotation from one to the other, from |Ra − Rb| = √8 sin(θ/2), which is exact near zero."""
    return np.asarray(2 * np.arcsin(np.minimum(np.linalg.norm(R_a - R_b, axis=(-2, -1)) / np.sqrt(8), 1.0)))


def norm(vector: Array) -> float:
    return float(np.linalg.norm(vector))


def cross(a: Array, b: Array) -> Array:
    """On arrays this small, `np.cross` spends most of its time on checks."""
    return np.asarray(a[..., _NEXT] * b[..., _LAST] - a[..., _LAST] * b[..., _NEXT])


def travel(joint: Joint) -> Range:
    """The joint's limits, with a stand-in at each end that has none."""
    low, high = sorted(joint.limits)
    has_low, has_high = abs(low) < FAR_LIMIT, abs(high) < FAR_LIMIT
    if has_low and has_high:
        return low, high
    free, start = _FREE_TRAVEL[joint.kind], joint.reference
    if has_low:
        return low, max(low, start) + free
    if has_high:
        return min(high, start) - free, high
    return start - free, start + free


def sample_states(joints: Sequence[Joint], count: int, seed: int) -> tuple[Array, Array]:
    """Positions and velocities: zero, all lower limits, all upper limits, then `count` random rows."""
    low, high = np.array([travel(joint) for joint in joints]).reshape(-1, 2).T
    random = np.random.default_rng(seed)
    q = np.vstack([np.zeros_like(low), low, high, random.uniform(low, high, (count, len(joints)))])
    return q, np.asarray(random.uniform(-1.0, 1.0, q.shape))


def rest_pose(model: Model) -> dict[str, float]:
    """The pose that the file draws, brought within the limits, with each coupled joint following its leader."""
    q = {name: float(np.clip(joint.reference, *travel(joint))) for name, joint in model.joints.items() if joint.scalar}
    couplings = [coupling for coupling in model.couplings if coupling.follower in q]
    for _ in couplings:  # a chain of couplings settles one more in each pass
        before = dict(q)
        for coupling in couplings:
            q[coupling.follower] = float(np.polyval(coupling.polynomial[::-1], q.get(coupling.leader or "", 0.0)))
        if q == before:
            break
    return q


def link_poses(model: Model, joints: Sequence[str], q: Array) -> dict[str, Array]:
    """X_WL of each link at each row of `q`. Joints that are not named stay at zero."""
    columns = dict(zip(joints, q.T, strict=True))
    X_WL: dict[str, Array] = {}
    for link in model.links.values():
        if link.parent is None:
            X_WL[link.name] = np.broadcast_to(link.X_WL, (len(q), 4, 4))
            continue
        X = X_WL[link.parent] @ (inverse(model.links[link.parent].X_WL) @ link.X_WL)
        if link.joint and link.joint.name in columns:
            X = X @ _motion(link.joint, columns[link.joint.name])
        X_WL[link.name] = X
    return X_WL


def static_torques(
    model: Model, X_WL: Mapping[str, Array], loads: Mapping[str, tuple[float, Array]], gravity: Array
) -> dict[str, Array]:
    """What each hinge and slide needs, at each pose, to hold `loads`: mass and mass × COM, in their link's frame."""
    carried: dict[str, tuple[float, Array]] = {
        name: (mass, X_WL[name][:, :3, :3] @ moment + mass * X_WL[name][:, :3, 3])
        for name, (mass, moment) in loads.items()
    }
    torques = {}
    for link in reversed(list(model.links.values())):
        if link.name not in carried or link.parent is None:
            continue
        mass, moment = carried[link.name]
        if (joint := link.joint) and joint.scalar:
            R, p = X_WL[link.name][:, :3, :3], X_WL[link.name][:, :3, 3]
            lever = moment - mass * (R @ joint.anchor + p)
            load = cross(lever, gravity) if joint.kind == "revolute" else mass * gravity
            torques[joint.name] = -np.sum((R @ joint.axis) * load, axis=1)
        parent_mass, parent_moment = carried.get(link.parent, (0.0, np.zeros(3)))
        carried[link.parent] = (parent_mass + mass, parent_moment + moment)
    return torques


def own_weight(model: Model) -> dict[str, tuple[float, Array]]:
    """The links' masses as loads for `static_torques`."""
    return {name: (link.inertial.mass, link.inertial.mass * link.inertial.com) for name, link in model.links.items()}


def _motion(joint: Joint, q: Array) -> Array:
    if joint.kind == "prismatic":
        return pose(np.eye(3), np.outer(q, joint.axis))
    K = pinocchio.skew(joint.axis)
    R = np.eye(3) + np.sin(q)[:, None, None] * K + (1 - np.cos(q))[:, None, None] * (K @ K)
    return pose(R, joint.anchor - R @ joint.anchor)
