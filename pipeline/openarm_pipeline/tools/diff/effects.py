"""What a change of a model does to each of its arms: gravity torque, mass matrix, TCP and grip."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from openarm_pipeline.base.spatial import Array
from openarm_pipeline.derive.gripper.servo import Gripper
from openarm_pipeline.model.robot import Arm, Robot
from openarm_pipeline.tools.diff.models import ModelPair
from openarm_pipeline.tools.diff.values import ArmEffect, TorqueChange
from openarm_pipeline.tools.diff.worst import Outputs, worst_poses
from openarm_validation.model import kinematics
from openarm_validation.model.robot import Model

_POSES, _BATCH = 200, 20
_NUDGE = 1e-6  # rad or m
_NOISE = 1e-9  # in N·m, m and rad: what 12 digits leave of an exact zero

Grippers = tuple[Gripper | None, Gripper | None]  # the old and the new


@dataclass(frozen=True)
class _Side:
    """An arm in one model. `joints` has its name there, or None, for each column of a pose."""

    model: Model
    joints: Sequence[str | None]

    @cached_property
    def moving(self) -> Model:
        """Only the links that carry these joints or hang from them, which halves the work on two arms."""
        links, joints, kept = self.model.links, set(self.joints), set()
        for name, link in links.items():
            if link.parent in kept or (link.joint and link.joint.name in joints):
                kept.add(name)
        for name, link in reversed(list(links.items())):
            if name in kept and link.parent:
                kept.add(link.parent)
        return replace(self.model, links={name: link for name, link in links.items() if name in kept})

    @cached_property
    def scalars(self) -> dict[str, int]:
        """The column of each hinge and slide in a full pose."""
        return {name: index for index, name in enumerate(n for n, joint in self.moving.joints.items() if joint.scalar)}

    @cached_property
    def columns(self) -> NDArray[np.intp]:
        """Those of `joints`. One that this model lacks gets a last column, which moves and carries nothing."""
        return np.array([self.scalars[name] if name else len(self.scalars) for name in self.joints])

    @cached_property
    def limits(self) -> Array:
        return np.array([kinematics.travel(self.model.joints[n]) if n else (-np.inf, np.inf) for n in self.joints])

    @cached_property
    def rest(self) -> Array:
        return np.array([*kinematics.rest_pose(self.moving).values(), 0.0])

    def full(self, q: Array) -> Array:
        """Full poses: the other joints rest, and coupled joints follow their leaders."""
        full, column = np.tile(self.rest, (len(q), 1)), self.scalars
        full[:, self.columns] = q
        for each in self.model.couplings:
            if each.follower in column and each.leader in column:
                full[:, column[each.follower]] = np.polyval(each.polynomial[::-1], full[:, column[each.leader]])
        return full

    def poses(self, full: Array) -> dict[str, Array]:
        return kinematics.link_poses(self.moving, list(self.scalars), full[:, :-1])

    def _full_torques(self, full: Array) -> Array:
        weight = kinematics.own_weight(self.moving)
        torques = kinematics.static_torques(self.moving, self.poses(full), weight, kinematics.GRAVITY)
        return np.column_stack([*(torques[name] for name in self.scalars), np.zeros(len(full))])

    def torques(self, q: Array) -> Array:
        return self._full_torques(self.full(q))[:, self.columns]

    def slopes(self, q: Array, outputs: Outputs) -> tuple[Array, Array]:
        """One joint's torque at each pose, and its gradient.

        Gravity torques are the gradient of one potential, so ∂τⱼ/∂qₖ = ∂τₖ/∂qⱼ: a nudge of joint j alone gives all.
        """
        chosen, full, nudged = (np.arange(len(q)), self.columns[outputs]), self.full(q), self.full(q)
        nudged[chosen] += _NUDGE
        here, there = np.split(self._full_torques(np.vstack([full, nudged])), 2)
        follows = self.full(np.eye(q.shape[1])) - self.full(np.zeros_like(q[:1]))
        return here[chosen], (there - here) / _NUDGE @ follows.T

    def mass_matrices(self, q: Array, joints: list[int]) -> Array:
        assert self.model.engine
        full = self.full(q)[:, :-1]
        M = self.model.engine.evaluate(list(self.scalars), full, np.zeros_like(full), np.zeros((1, 3))).mass_matrix
        M = M + np.diag([self.model.joints[name].armature or 0.0 for name in self.scalars])
        return np.asarray(M[:, self.columns[joints]][:, :, self.columns[joints]])


def _beyond_noise(value: float) -> float:
    return float(value) if value > _NOISE else 0.0


def _grip(model: Model, fingers: Sequence[str | None], gripper: Gripper | None) -> tuple[float | None, float | None]:
    """The force on each pad of the closed gripper: at the actuator's limit, and under the control that closes most."""
    if not (gripper and fingers and fingers[0] in model.joints):
        return None, None
    joint, rate = model.joints[fingers[0]], gripper.transmission.opening_rate(0)
    actuator = next((each for each in model.actuators if joint.name in each.gears), None)
    if actuator is None:
        return joint.effort[1] / rate if joint.effort else None, None
    gear, limit = sum(actuator.gears.values()), -actuator.force[0]
    low, high = joint.limits
    closed = abs(gripper.spec.closed)  # a mirrored gripper may count the other way
    beyond = (
        low - actuator.control[0] if abs(abs(low) - closed) <= abs(abs(high) - closed) else actuator.control[1] - high
    )
    squeeze = min(limit, actuator.kp * _beyond_noise(beyond)) if actuator.kp else limit
    return limit * gear / rate, squeeze * gear / rate


def _within(side: _Side, other: _Side) -> Array:
    """A side's limits, with the other's for the joints that it lacks."""
    return np.where(np.isfinite(side.limits), side.limits, other.limits)


def _torque_changes(old: _Side, new: _Side, robot: Robot, arm: Arm, shared: Array) -> tuple[TorqueChange, ...]:
    # Each model is also tried at the other's worst poses, so that the search's own error cancels in the difference.
    found = np.vstack([worst_poses(side.torques, side.slopes, _within(side, new)) for side in (old, new)])
    before, after = (np.abs(s.torques(np.clip(found, *s.limits.T))).max(axis=0) for s in (old, new))

    def gap(q: Array) -> Array:
        return new.torques(q) - old.torques(q)

    def gap_slopes(q: Array, outputs: Outputs) -> tuple[Array, Array]:
        (before, old_gradient), (after, gradient) = old.slopes(q, outputs), new.slopes(q, outputs)
        return after - before, gradient - old_gradient

    change = np.abs(gap(np.vstack([worst_poses(gap, gap_slopes, shared), np.clip(found, *shared.T)]))).max(axis=0)
    labels = {joint.name: joint.described for joint in robot.moving_joints}
    rated = {drive.joint: float(drive.rated_torque) for drive in arm.drives}
    return tuple(
        TorqueChange(
            name,
            labels[name],
            new.model.joints[name].effort_unit,
            _beyond_noise(before[index]) if old.joints[index] else None,
            _beyond_noise(after[index]),
            _beyond_noise(change[index]) if old.joints[index] else None,
            rated.get(name),
        )
        for index, name in enumerate(map(str, new.joints))
    )


def _tcp_change(old: _Side, new: _Side, tcps: tuple[str | None, str | None], q: Array) -> tuple[float | None, ...]:
    X_a, X_b = old.poses(old.full(q)).get(tcps[0] or ""), new.poses(new.full(q)).get(tcps[1] or "")
    if X_a is None or X_b is None:
        return None, None
    shift = np.linalg.norm(X_a[:, :3, 3] - X_b[:, :3, 3], axis=1).max()
    return _beyond_noise(shift), _beyond_noise(kinematics.angle_between(X_a[:, :3, :3], X_b[:, :3, :3]).max())


def _mass_matrix_change(old: _Side, new: _Side, q: Array) -> float | None:
    if old.model.engine is None or new.model.engine is None:
        return None
    joints, largest = [index for index, name in enumerate(old.joints) if name], 0.0
    for batch in np.split(q, _POSES // _BATCH):  # a long arm's matrices are large
        before, after = old.mass_matrices(batch, joints), new.mass_matrices(batch, joints)
        largest = max(largest, *np.linalg.norm(after - before, axis=(1, 2)) / np.linalg.norm(before, axis=(1, 2)))
    return _beyond_noise(largest)


def _mass(model: Model, links: Sequence[str]) -> float:
    return sum(model.links[name].inertial.mass for name in links if name in model.links)


def arm_effect(pair: ModelPair, old_arm: Arm | None, robot: Robot, arm: Arm, grippers: Grippers) -> ArmEffect | None:
    """None for a mount that has no joint in both models, such as a pedestal."""
    names = [name for name in arm.joints if name in pair.new.joints and pair.new.joints[name].scalar]
    old, new = _Side(pair.old, [pair.old_name("joint", name) for name in names]), _Side(pair.new, names)
    if not any(old.joints):
        return None
    low = np.maximum(old.limits[:, 0], new.limits[:, 0])
    shared = np.column_stack([low, np.maximum(low, np.minimum(old.limits[:, 1], new.limits[:, 1]))])
    q = np.random.default_rng(0).uniform(shared[:, 0], shared[:, 1], (_POSES, len(names)))
    old_tcp = pair.old_name("body", arm.tcp or "")
    if old_arm and old_arm.tcp in pair.old.links:
        old_tcp = old_arm.tcp
    tcp_shift, tcp_turn = _tcp_change(old, new, (old_tcp, arm.tcp), q)
    old_links = {*(old_arm.links if old_arm else ()), *(pair.old_name("body", name) for name in arm.links)}
    fingers = arm.hand.joints if arm.hand else ()
    old_grip = _grip(pair.old, [pair.old_name("joint", name) for name in fingers], grippers[0])
    new_grip = _grip(pair.new, fingers, grippers[1])
    return ArmEffect(
        pair.new.path.name,
        arm.label,
        (_mass(pair.old, sorted(filter(None, old_links))), _mass(pair.new, sorted(arm.links))),
        _torque_changes(old, new, robot, arm, shared),
        _mass_matrix_change(old, new, q),
        tcp_shift,
        tcp_turn,
        (old_grip[0], new_grip[0]),
        (old_grip[1], new_grip[1]),
    )
