"""Frames and dynamics from Pinocchio and MuJoCo, by joint and link name."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import mujoco
import numpy as np
import pinocchio
from numpy.typing import NDArray

from openarm_validation.model.kinematics import pose
from openarm_validation.model.newton_euler import TreeEngine
from openarm_validation.model.robot import WORLD, Array, Dynamics, Model

# Pinocchio's work space grows as the cube of the joints: 66 MB for this many, and 4 GB for 400.
MOST_DENSE_JOINTS = 100


@contextmanager
def mujoco_warnings() -> Iterator[list[str]]:
    """Collect MuJoCo's warnings, which it would print and append to MUJOCO_LOG.TXT in the working directory."""
    messages: list[str] = []
    previous = mujoco.get_mju_user_warning()
    mujoco.set_mju_user_warning(messages.append)
    try:
        yield messages
    finally:
        mujoco.set_mju_user_warning(previous)


def enum_word(member: Any) -> str:
    """A member of one of MuJoCo's enums, as MJCF spells it."""
    word: str = member.name.partition("_")[2].lower()
    return {"euler": "Euler", "rk4": "RK4"}.get(word, word)


@dataclass(frozen=True, eq=False)
class PinocchioEngine:
    """`tree` has the same links, with the inertials that Pinocchio read."""

    model: Any
    tree: Model | None = None

    @property
    def mass(self) -> float:
        return float(sum(inertia.mass for inertia in self.model.inertias))

    def evaluate(
        self, joints: Sequence[str], q: Array, v: Array, gravities: Array, probes: Array | None = None
    ) -> Dynamics:
        if self.tree and self.model.nv > MOST_DENSE_JOINTS:
            return TreeEngine(self.tree).evaluate(joints, q, v, gravities, probes)
        model = self.model.copy()
        data = model.createData()
        # The first entry is Pinocchio's "universe", a name that a joint of the file may have too.
        index = {name: i for i, name in enumerate(model.names) if i}
        chosen = [model.joints[index[name]] for name in joints]
        dofs = np.array([joint.idx_v for joint in chosen], dtype=int)
        full_q, full_v = np.tile(pinocchio.neutral(model), (len(q), 1)), np.zeros((len(q), model.nv))
        full_v[:, dofs] = v
        for joint, column in zip(chosen, q.T, strict=True):
            # A continuous joint's position is a point on the unit circle.
            values = np.c_[np.cos(column), np.sin(column)] if joint.nq == 2 else column[:, None]
            full_q[:, joint.idx_q : joint.idx_q + joint.nq] = values

        X_WJ, mass_matrix, block = [], [], np.ix_(dofs, dofs)
        for row in full_q:
            pinocchio.forwardKinematics(model, data, row)
            X_WJ.append([data.oMi[i].homogeneous for i in range(model.njoints)])
            mass_matrix.append(pinocchio.crba(model, data, row)[block])
        X_of_joint = np.array(X_WJ)
        X_WL = {WORLD: X_of_joint[:, 0]} | {
            frame.name: X_of_joint[:, frame.parentJoint] @ frame.placement.homogeneous
            for frame in model.frames
            if frame.type == pinocchio.FrameType.BODY
        }

        def bias(gravity: Array, velocities: Array) -> Array:
            model.gravity = pinocchio.Motion(gravity, np.zeros(3))
            states = zip(full_q, velocities, strict=True)
            return np.array([np.atleast_1d(pinocchio.nonLinearEffects(model, data, *state))[dofs] for state in states])

        gravity = np.stack([bias(vector, np.zeros_like(full_v)) for vector in gravities], axis=1)
        M = np.array(mass_matrix)
        return Dynamics(X_WL, M if probes is None else probes @ M, gravity, bias(np.zeros(3), full_v))


@dataclass(frozen=True, eq=False)
class MujocoEngine:
    """A compiled model. `bodies` names each body by id; `joint_ids` and `armature` go by joint name."""

    model: Any
    bodies: Sequence[str]
    joint_ids: Mapping[str, int]
    armature: Mapping[str, float]

    @property
    def mass(self) -> float:
        return float(self.model.body_mass.sum())

    def positions(self, joints: Sequence[str], q: Array) -> Array:
        """Rows of `qpos` with the named joints at the rows of `q` and the others at the zero pose."""
        qpos = np.tile(zero_qpos(self.model), (len(q), 1))
        qpos[:, self.model.jnt_qposadr[[self.joint_ids[name] for name in joints]]] = q
        return qpos

    def evaluate(
        self, joints: Sequence[str], q: Array, v: Array, gravities: Array, probes: Array | None = None
    ) -> Dynamics:
        model, data = self.model, mujoco.MjData(self.model)
        dofs = model.jnt_dofadr[[self.joint_ids[name] for name in joints]]
        probes = np.eye(len(joints)) if probes is None else probes
        accelerations, force = np.zeros((len(probes), model.nv)), np.zeros(model.nv)
        accelerations[:, dofs] = probes
        position, rotation = np.zeros((len(q), model.nbody, 3)), np.zeros((len(q), model.nbody, 9))
        mass_matrix = np.zeros((len(q), len(probes), model.nv))
        bias = np.zeros((len(q), len(gravities) + 1, len(dofs)))
        # Copying the model would copy its meshes, so its options are changed and put back.
        saved = model.opt.gravity.copy(), model.opt.disableflags
        model.opt.disableflags &= ~int(mujoco.mjtDisableBit.mjDSBL_GRAVITY)
        try:
            for i, qpos in enumerate(self.positions(joints, q)):
                data.qpos = qpos
                mujoco.mj_kinematics(model, data)
                mujoco.mj_comPos(model, data)
                mujoco.mj_crb(model, data)
                position[i], rotation[i] = data.xpos, data.xmat
                for row, acceleration in zip(mass_matrix[i], accelerations, strict=True):
                    mujoco.mj_mulM(model, data, row, acceleration)
                for k, (gravity, velocity) in enumerate([*((vector, 0.0) for vector in gravities), (0.0, v[i])]):
                    model.opt.gravity[:], data.qvel[dofs] = gravity, velocity
                    mujoco.mj_comVel(model, data)
                    mujoco.mj_rne(model, data, 0, force)
                    bias[i, k] = force[dofs]
        finally:
            model.opt.gravity[:], model.opt.disableflags = saved
        X = pose(rotation.reshape(len(q), -1, 3, 3), position)
        mass_matrix = mass_matrix[..., dofs] - probes * [self.armature[name] for name in joints]
        return Dynamics({name: X[:, i] for i, name in enumerate(self.bodies)}, mass_matrix, bias[:, :-1], bias[:, -1])


def zero_qpos(model: Any) -> Array:
    """`qpos0` holds each joint's `ref`; the zero pose has hinges and slides at 0."""
    qpos: Array = model.qpos0.copy()
    qpos[model.jnt_qposadr[scalar_joints(model)]] = 0.0
    return qpos


def scalar_joints(model: Any) -> NDArray[np.bool_]:
    """Which joints of a compiled model are hinges or slides."""
    return np.isin(model.jnt_type, [int(mujoco.mjtJoint.mjJNT_HINGE), int(mujoco.mjtJoint.mjJNT_SLIDE)])
