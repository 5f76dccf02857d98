"""The logged joints of a model as independent arms, each with its dynamics from Pinocchio.

The Pinocchio model is put together from the neutral one, so that a file which an engine refuses can still be used.
A body is what one joint moves, with its frame J at the joint. Joints that the log lacks are held at the rest pose.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pinocchio

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.base.spatial import Array
from openarm_validation.model.drives import actuators_by_joint, efforts
from openarm_validation.model.kinematics import GRAVITY, inverse, link_poses, pose, rest_pose
from openarm_validation.model.robot import Inertial, Joint, Model

FIGURES = ("friction", "damping", "armature")


@dataclass(frozen=True, eq=False)
class Member:
    """A link as a part of a body. A `loose` one hangs on a joint that is only held, such as a finger."""

    name: str
    body: int
    X_JL: Array
    inertial: Inertial
    loose: bool


def parameters(inertial: Inertial) -> Array:
    """The ten in which torque is linear, in Pinocchio's order: m, m c, and the tensor about the frame's origin."""
    c = inertial.com
    about_origin = inertial.tensor + inertial.mass * (c @ c * np.eye(3) - np.outer(c, c))
    return np.concatenate([[inertial.mass], inertial.mass * c, about_origin[np.tril_indices(3)]])


@dataclass(frozen=True, eq=False)
class Arm:
    """Parents come before children; the first joint's parent is −1, the world."""

    joints: tuple[Joint, ...]
    parents: tuple[int, ...]
    X_PJ: tuple[Array, ...]
    members: tuple[Member, ...]
    gravity: Array
    efforts: Array
    gains: Array
    """(joints, 2): kp and kv of the model's position servos; NaN without one."""

    @property
    def names(self) -> list[str]:
        return [joint.name for joint in self.joints]

    @property
    def figures(self) -> Array:
        """(joints, 3), in the order of `FIGURES`."""
        return np.array([[joint.friction, joint.damping, joint.armature or 0.0] for joint in self.joints])

    @property
    def limits(self) -> Array:
        return np.sort([joint.limits for joint in self.joints], axis=1)

    @property
    def radian(self) -> Array:
        """For each joint, the travel that counts as much as a radian: 0.1 m on a slide."""
        return np.array([0.1 if joint.kind == "prismatic" else 1.0 for joint in self.joints])

    @cached_property
    def bodies(self) -> Array:
        """(bodies, 10)"""
        found = np.zeros((len(self.joints), 10))
        for member in self.members:
            found[member.body] += parameters(member.inertial.moved(member.X_JL))
        return found

    def _pinocchio(self, bodies: Array) -> Any:
        model = pinocchio.Model()
        model.gravity = pinocchio.Motion(self.gravity, np.zeros(3))
        for joint, parent, X_PJ, body in zip(self.joints, self.parents, self.X_PJ, bodies, strict=True):
            slides = joint.kind == "prismatic"
            kind = pinocchio.JointModelPrismaticUnaligned if slides else pinocchio.JointModelRevoluteUnaligned
            index = model.addJoint(parent + 1, kind(joint.axis), pinocchio.SE3(X_PJ), f"joint {model.njoints}")
            if body[0]:
                model.inertias[index] = pinocchio.Inertia.FromDynamicParameters(body)
        return model

    def rigid_torques(self, q: Array, v: Array, a: Array, bodies: Array | None = None) -> Array:
        """(samples, joints): inverse dynamics, without friction and armature."""
        model = self._pinocchio(self.bodies if bodies is None else bodies)
        data, torques = model.createData(), np.empty(q.shape)
        for i, state in enumerate(zip(q, v, a, strict=True)):
            torques[i] = pinocchio.rnea(model, data, *state)
        return torques

    def regressor(self, q: Array, v: Array, a: Array) -> Array:
        """(samples, joints, 10 · bodies): Y in τ = Y π."""
        model = self._pinocchio(self.bodies)
        data, Y = model.createData(), np.empty((*q.shape, self.bodies.size))
        for i, state in enumerate(zip(q, v, a, strict=True)):
            Y[i] = pinocchio.computeJointTorqueRegressor(model, data, *state)
        return Y


def free_joints(model: Model) -> list[str]:
    """The hinges and slides that can be identified: a coupled pair, such as two fingers, shares one torque."""
    coupled = {name for coupling in model.couplings for name in (coupling.follower, coupling.leader)}
    return [name for name, joint in model.joints.items() if joint.scalar and name not in coupled]


def joints_above(model: Model, link: str) -> Iterator[Joint]:
    """From the link's own joint to the world."""
    at: str | None = link
    while at:
        if joint := model.links[at].joint:
            yield joint
        at = model.links[at].parent


def _gains(model: Model, joints: Sequence[Joint]) -> Array:
    driven, gains = actuators_by_joint(model), np.full((len(joints), 2), np.nan)
    for row, joint in zip(gains, joints, strict=True):
        for servo in (each for each in driven[joint.name] if each.kind == "position servo" and len(each.gears) == 1):
            row[:] = np.multiply([servo.kp, servo.kv], servo.gears[joint.name] ** 2)
    return gains


def _arm(model: Model, joints: Sequence[Joint]) -> Arm:
    index = {joint.name: number for number, joint in enumerate(joints)}
    held = {name: value for name, value in rest_pose(model).items() if name not in index}
    X_WL = {name: X[0] for name, X in link_poses(model, list(held), np.array([list(held.values())])).items()}
    X_WJ = [X_WL[joint.link] @ pose(np.eye(3), joint.anchor) for joint in joints]
    parents = []
    for joint in joints:
        above = list(joints_above(model, joint.link))[1:]
        parents.append(next((index[each.name] for each in above if each.name in index), -1))
        if parents[-1] >= 0 and above[0].name not in index:
            cause = f"{joint.name} hangs on {above[0].name}, which has no positions in the log or is not a free joint"
            raise InputError(f"{cause}; without it no torque of this arm can be computed")
    members = []
    for link in model.links.values():
        above = list(joints_above(model, link.name))
        body = next((index[each.name] for each in above if each.name in index), None)
        if body is not None:
            X_JL = inverse(X_WJ[body]) @ X_WL[link.name]
            members.append(Member(link.name, body, X_JL, link.inertial, above[0].name not in index))
    stated, bounds = np.array(model.options.get("option gravity", GRAVITY)), efforts(model)
    return Arm(
        tuple(joints),
        tuple(parents),
        tuple(X if parent < 0 else inverse(X_WJ[parent]) @ X for parent, X in zip(parents, X_WJ, strict=True)),
        tuple(members),
        stated if stated.any() else GRAVITY,  # a simulation may switch gravity off, and a real arm cannot
        np.array([max(np.abs(bounds[joint.name] or [np.inf])) or np.inf for joint in joints]),
        _gains(model, joints),
    )


def find_arms(model: Model, logged: Collection[str]) -> list[Arm]:
    """Joints belong to one arm if the same logged joint carries them."""
    groups: dict[str, list[Joint]] = {}
    for name, joint in model.joints.items():
        if name in logged:
            carriers = [each.name for each in joints_above(model, joint.link) if each.name in logged]
            groups.setdefault(carriers[-1], []).append(joint)
    return [_arm(model, joints) for joints in groups.values()]
