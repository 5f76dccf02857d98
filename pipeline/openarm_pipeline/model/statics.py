"""Link poses and gravity torques of a robot, at many poses at once."""

import math
from collections.abc import Mapping

import numpy as np

from openarm_pipeline.base.spatial import Array, skew
from openarm_pipeline.model.robot import Robot
from openarm_validation.model.robot import NO_LIMIT

GRAVITY = np.array([0.0, 0.0, -9.81])


def sample_poses(robot: Robot, count: int, seed: int = 0) -> Array:
    """(count, joints): uniform within the limits, with mimic joints following their leaders."""
    joints = robot.moving_joints
    limits = np.reshape([joint.range or (-math.inf, math.inf) for joint in joints], (-1, 2))
    limits[(np.abs(limits) >= NO_LIMIT).all(axis=1)] = -math.pi, math.pi
    q = np.random.default_rng(seed).uniform(limits[:, 0], limits[:, 1], (count, len(joints)))
    column = {joint.name: index for index, joint in enumerate(joints)}
    for index, joint in enumerate(joints):
        if joint.mimic:
            q[:, index] = joint.mimic.multiplier * q[:, column[joint.mimic.leader]] + joint.mimic.offset
    return q


def link_poses(robot: Robot, q: Array) -> Mapping[str | None, tuple[Array, Array]]:
    """Each link's rotations (poses, 3, 3) and positions (poses, 3) in the world."""
    poses: dict[str | None, tuple[Array, Array]] = {None: (np.tile(np.eye(3), (len(q), 1, 1)), np.zeros((len(q), 3)))}
    columns = iter(q.T)
    for link in robot.links:
        joint = link.joint
        R_WP, p_WP = poses[joint.parent]
        R, p = R_WP @ joint.origin.rotation, p_WP + R_WP @ joint.origin.position
        if joint.type == "prismatic":
            p = p + next(columns)[:, None] * (R @ joint.axis)
        elif joint.type != "fixed":
            angle, k = next(columns)[:, None, None], skew(joint.axis)
            R = R @ (np.eye(3) + np.sin(angle) * k + (1 - np.cos(angle)) * (k @ k))
        poses[link.name] = R, p
    return poses


def gravity_torques(robot: Robot, q: Array, gravity: Array = GRAVITY) -> Array:
    """(poses, joints): the torque, or force on a slide, that holds each joint against gravity.

    τ = −a · Σ m (c − p) × g over the links beyond the joint at p with axis a; on a slide, −a · Σ m g.
    """
    poses = link_poses(robot, q)
    masses = dict.fromkeys(poses, 0.0)
    moments = {name: np.zeros((len(q), 3)) for name in poses}
    torques = []
    for link in reversed(robot.links):
        name, joint = link.name, link.joint
        R, p = poses[name]
        masses[name] += link.inertia.mass
        moments[name] += link.inertia.mass * (p + R @ link.inertia.com)
        masses[joint.parent] += masses[name]
        moments[joint.parent] += moments[name]
        if joint.type != "fixed":
            slides = joint.type == "prismatic"
            load = masses[name] * gravity if slides else np.cross(moments[name] - masses[name] * p, gravity)
            torques.append(-np.sum((R @ joint.axis) * load, axis=1))
    return np.reshape(torques[::-1], (-1, len(q))).T
