"""Whether a pose exists, within the joints' limits, at which an MJCF's equalities all hold."""

from collections.abc import Iterator
from typing import Any

import mujoco
import numpy as np

from openarm_validation.model.engines import MujocoEngine, enum_word, mujoco_warnings, scalar_joints
from openarm_validation.model.kinematics import norm, sample_states
from openarm_validation.model.robot import Array, Model
from openarm_validation.results.values import Finding
from openarm_validation.text.wording import millimetres

# In metres, or radians. Hand-written sites meet to about a tenth of a millimetre.
_CLOSED = 5e-4
_RANDOM_STARTS, _ITERATIONS = 12, 60
_RIGID = [int(getattr(mujoco.mjtEq, f"mjEQ_{kind}")) for kind in ("CONNECT", "WELD", "JOINT", "TENDON")]


def loop_findings(model: Model, engine: MujocoEngine) -> Iterator[Finding]:
    compiled = engine.model
    tied_twice = len({coupling.follower for coupling in model.couplings}) < len(model.couplings)
    if not (tied_twice or any(each.kind.endswith("equality") for each in model.constraints)):
        return
    data = mujoco.MjData(compiled)
    data.eq_active[:] = [active and _is_rigid(compiled, i) for i, active in enumerate(compiled.eq_active0)]
    joints = [joint for joint in model.joints.values() if joint.scalar]
    drawn = engine.positions([joint.name for joint in joints], sample_states(joints, _RANDOM_STARTS, seed=0)[0])
    best: dict[int, float] = {}
    with mujoco_warnings():
        for start in (compiled.qpos0, *compiled.key_qpos, *drawn):
            gaps = _close(compiled, data, start)
            if max(gaps.values(), default=0.0) <= _CLOSED:
                return
            best = min(best or gaps, gaps, key=lambda each: sum(gap**2 for gap in each.values()))
    worst = max(best, key=best.__getitem__)
    kind = enum_word(mujoco.mjtEq(compiled.eq_type[worst]))
    gap = millimetres(best[worst]) if kind == "connect" else f"{best[worst]:.3g} (m or rad)"
    message = f"no pose within the joints' limits was found that closes it; the nearest leaves {gap}"
    yield Finding("warning", "loop", f"{kind} equality {compiled.eq(worst).name or f'#{worst}'}", message)


def _is_rigid(model: Any, i: int) -> bool:
    """Not a flex, which stretches, or a tie to a mocap body, which the user puts anywhere."""
    if model.eq_type[i] not in _RIGID[:2]:
        return model.eq_type[i] in _RIGID
    ends = [model.eq_obj1id[i], model.eq_obj2id[i]]
    bodies = model.site_bodyid[ends] if model.eq_objtype[i] == int(mujoco.mjtObj.mjOBJ_SITE) else ends
    return bool((model.body_mocapid[model.body_rootid[bodies]] < 0).all())


def _close(model: Any, data: Any, start: Array) -> dict[int, float]:
    """What is left of each equality after Levenberg-Marquardt steps from `start`, within the limits."""
    limited = scalar_joints(model) & model.jnt_limited.astype(bool)
    addresses, dofs, (low, high) = model.jnt_qposadr[limited], model.jnt_dofadr[limited], model.jnt_range[limited].T

    def evaluate(qpos: Array) -> tuple[Array, Array, Array, Array]:
        qpos[addresses] = np.clip(qpos[addresses], low, high)
        data.qpos = qpos
        for stage in (mujoco.mj_kinematics, mujoco.mj_comPos, mujoco.mj_tendon, mujoco.mj_makeConstraint):
            stage(model, data)
        jacobian = np.zeros((data.ne, model.nv))  # equalities come first
        for row, unit in zip(jacobian, np.eye(data.ne, data.nefc), strict=True):
            mujoco.mj_mulJacTVec(model, data, row, unit)
        return qpos, data.efc_pos[: data.ne].copy(), jacobian, data.efc_id[: data.ne].copy()

    (qpos, residual, jacobian, ids), damping = evaluate(start.copy()), 1e-4
    for _ in range(_ITERATIONS):
        if norm(residual) <= _CLOSED / 2 or damping > 1e4:
            break
        slope, J = (jacobian.T @ residual)[dofs], jacobian.copy()
        J[:, dofs[np.where(slope > 0, qpos[addresses] <= low, qpos[addresses] >= high)]] = 0  # held by a limit
        trial = qpos.copy()
        mujoco.mj_integratePos(model, trial, -J.T @ np.linalg.solve(J @ J.T + damping * np.eye(len(J)), residual), 1)
        if norm((found := evaluate(trial))[1]) < norm(residual):
            (qpos, residual, jacobian, ids), damping = found, max(damping / 5, 1e-9)
        else:
            damping *= 10
    return {int(i): norm(residual[ids == i]) for i in np.unique(ids)}
