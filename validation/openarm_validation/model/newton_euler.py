"""Dynamics in time and memory that grow as the number of links, for USD and for trees too large for Pinocchio.

This is the recursive Newton-Euler algorithm, in the world's axes and at all poses at once.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from openarm_validation.model.kinematics import cross, link_poses
from openarm_validation.model.robot import WORLD, Array, Dynamics, Model


@dataclass(frozen=True, eq=False)
class TreeEngine:
    tree: Model

    @property
    def mass(self) -> float:
        return sum(link.inertial.mass for link in self.tree.links.values())

    def evaluate(
        self, joints: Sequence[str], q: Array, v: Array, gravities: Array, probes: Array | None = None
    ) -> Dynamics:
        model = self.tree
        probes = np.eye(len(joints)) if probes is None else probes
        X_WL = link_poses(model, joints, q)
        # One case for each result: the joints' velocities and accelerations, and the gravity.
        cases = len(probes) + len(gravities) + 1
        qd, qdd, g = np.zeros((cases, *q.shape)), np.zeros((cases, 1, len(joints))), np.zeros((cases, 1, 3))
        qdd[: len(probes), 0], g[len(probes) : -1, 0], qd[-1] = probes, gravities, v
        column = {name: i for i, name in enumerate(joints)}

        # Outwards: angular velocity and acceleration, and the acceleration of each link's origin.
        zero = np.zeros((cases, len(q), 3))
        motion, loads, axes = {WORLD: (zero, zero, zero - g)}, {WORLD: (zero, zero)}, {}
        for name, link in model.links.items():
            if link.parent is None:
                continue
            R, origin = X_WL[name][:, :3, :3], X_WL[name][:, :3, 3]
            w, dw, a = motion[link.parent]
            anchor = R @ link.joint.anchor if link.joint else np.zeros(3)
            a = _at(origin + anchor - X_WL[link.parent][:, :3, 3], w, dw, a)
            if (joint := link.joint) and joint.name in column:
                axis = R @ joint.axis
                axes[name] = axis, anchor
                speed, rate = (each[..., column[joint.name], None] * axis for each in (qd, qdd))
                if joint.kind == "revolute":
                    w, dw = w + speed, dw + rate + cross(w, speed)
                else:
                    a = a + rate + 2 * cross(w, speed)
            a = _at(-anchor, w, dw, a) if anchor.any() else a
            motion[name] = w, dw, a
            com, tensor = R @ link.inertial.com, R @ link.inertial.tensor @ R.swapaxes(1, 2)
            force = link.inertial.mass * _at(com, w, dw, a)
            momentum, change = (np.einsum("pij,cpj->cpi", tensor, each) for each in (w, dw))
            loads[name] = force, change + cross(w, momentum) + cross(com, force)

        # Inwards: the force on each link with all that it carries, and the moment about its origin.
        torques = np.zeros((cases, *q.shape))
        for name, link in reversed(list(model.links.items())):
            if link.parent is None:
                continue
            force, moment = loads.pop(name)
            if link.joint and name in axes:
                axis, anchor = axes[name]
                load = moment - cross(anchor, force) if link.joint.kind == "revolute" else force
                torques[..., column[link.joint.name]] = np.sum(axis * load, axis=-1)
            lever = X_WL[name][:, :3, 3] - X_WL[link.parent][:, :3, 3]
            loads[link.parent] = loads[link.parent][0] + force, loads[link.parent][1] + moment + cross(lever, force)
        by_pose = torques.swapaxes(0, 1)
        return Dynamics(X_WL, by_pose[:, : len(probes)], by_pose[:, len(probes) : -1], by_pose[:, -1])


def _at(offset: Array, w: Array, dw: Array, a: Array) -> Array:
    """The acceleration of a point of a rigid body, at `offset` from the point that has `a`."""
    return np.asarray(a + cross(dw, offset) + cross(w, cross(w, offset)))
