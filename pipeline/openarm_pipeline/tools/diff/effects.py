"""What a change of a model does to each of its arms: gravity torque, mass matrix, TCP and grip."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from openarm_pipeline.base.spatial import Array
from openarm_pipeline.model.robot import Arm, Robot
from openarm_pipeline.tools.diff.models import ModelPair
from openarm_pipeline.tools.diff.values import ArmEffect, TorqueChange
from openarm_pipeline.tools.diff.worst import worst_poses
from openarm_validation.model import kinematics
from openarm_validation.model.robot import Model

_POSES = 200
_NOISE = 1e-9  # in N·m, m and rad: what 12 digits leave of an exact zero


@dataclass(frozen=True)
class _Side:
    """An arm in one model. `joints` has its name there, or None, for each column of a pose."""

    model: Model
    joints: Sequence[str | None]

    @cached_property
    def moving(self) -> Model:
        """Only the links that carry these joints or hang from them, which halves the work on two arms."""
        links, kept = self.model.links, set()
        for name, link in links.items():
            if link.parent in kept or (link.joint and link.joint.name in self.joints):
                kept.add(name)
        for name, link in reversed(list(links.items())):
            if name in kept and link.parent:
                kept.add(link.parent)
        return replace(self.model, links={name: link for name, link in links.items() if name in kept})

    @cached_property
    def scalars(self) -> list[str]:
        return [name for name, joint in self.moving.joints.items() if joint.scalar]

    @property
    def limits(self) -> Array:
        return np.array([kinematics.travel(self.model.joints[n]) if n else (-np.inf, np.inf) for n in self.joints])

    def full(self, q: Array) -> Array:
        """Poses of all of `scalars`: the others rest, and coupled joints follow their leaders."""
        rest = kinematics.rest_pose(self.moving)
        columns = {name: np.full(len(q), rest[name]) for name in self.scalars}
        columns |= {name: q[:, index] for index, name in enumerate(self.joints) if name}
        for coupling in self.model.couplings:
            if coupling.follower in columns and coupling.leader in columns:
                columns[coupling.follower] = np.polyval(coupling.polynomial[::-1], columns[coupling.leader])
        return np.column_stack([columns[name] for name in self.scalars])

    def poses(self, q: Array) -> dict[str, Array]:
        return kinematics.link_poses(self.moving, self.scalars, self.full(q))

    def torques(self, q: Array) -> Array:
        weight = kinematics.own_weight(self.moving)
        torques = kinematics.static_torques(self.moving, self.poses(q), weight, kinematics.GRAVITY)
        return np.column_stack([torques.get(name or "", np.zeros(len(q))) for name in self.joints])

    def mass_matrices(self, q: Array, columns: Sequence[int]) -> Array | None:
        if self.model.engine is None:
            return None
        full = self.full(q)
        M = self.model.engine.evaluate(self.scalars, full, np.zeros_like(full), kinematics.GRAVITY[None]).mass_matrix
        M = M + np.diag([self.model.joints[name].armature or 0.0 for name in self.scalars])
        rows = [self.scalars.index(self.joints[column] or "") for column in columns]
        return M[:, rows][:, :, rows]


def _beyond_noise(value: float) -> float:
    return float(value) if value > _NOISE else 0.0


def _grip(model: Model, fingers: Sequence[str | None]) -> tuple[float | None, float | None]:
    """The force on each jaw at the actuator's limit, and when closed."""
    if not fingers or fingers[0] not in model.joints:
        return None, None
    actuator = next((each for each in model.actuators if fingers[0] in each.gears), None)
    if actuator is None:
        effort = model.joints[fingers[0]].effort
        return effort[1] / 2 if effort else None, None
    gear, limit = sum(actuator.gears.values()), -actuator.force[0]
    squeeze = min(limit, max(0.0, -actuator.kp * actuator.control[0])) if actuator.kp else limit
    return limit * gear / 2, squeeze * gear / 2


def _within(side: _Side, other: _Side) -> Array:
    """A side's limits, with the other's for the joints that it lacks."""
    return np.where(np.isfinite(side.limits), side.limits, other.limits)


def _torque_changes(old: _Side, new: _Side, robot: Robot, arm: Arm, shared: Array) -> tuple[TorqueChange, ...]:
    # Each model is also tried at the other's worst poses, so that the search's own error cancels in the difference.
    found = np.vstack([worst_poses(old.torques, _within(old, new)), worst_poses(new.torques, new.limits)])
    before, after = (np.abs(s.torques(np.clip(found, *s.limits.T))).max(axis=0) for s in (old, new))

    def gap(q: Array) -> Array:
        return new.torques(q) - old.torques(q)

    change = np.abs(gap(np.vstack([worst_poses(gap, shared), np.clip(found, *shared.T)]))).max(axis=0)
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
    X_a, X_b = old.poses(q).get(tcps[0] or ""), new.poses(q).get(tcps[1] or "")
    if X_a is None or X_b is None:
        return None, None
    shift = np.linalg.norm(X_a[:, :3, 3] - X_b[:, :3, 3], axis=1).max()
    return _beyond_noise(shift), _beyond_noise(kinematics.angle_between(X_a[:, :3, :3], X_b[:, :3, :3]).max())


def _mass_matrix_change(old: _Side, new: _Side, q: Array) -> float | None:
    columns = [index for index, name in enumerate(old.joints) if name]
    before, after = old.mass_matrices(q, columns), new.mass_matrices(q, columns)
    if before is None or after is None:
        return None
    return _beyond_noise((np.linalg.norm(after - before, axis=(1, 2)) / np.linalg.norm(before, axis=(1, 2))).max())


def _mass(model: Model, links: Sequence[str]) -> float:
    return sum(model.links[name].inertial.mass for name in links if name in model.links)


def arm_effect(pair: ModelPair, old_arm: Arm | None, robot: Robot, arm: Arm) -> ArmEffect | None:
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
    old_grip = _grip(pair.old, [pair.old_name("joint", name) for name in fingers])
    new_grip = _grip(pair.new, fingers)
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
