"""The actuators and joint couplings of a compiled MuJoCo model."""

from collections.abc import Iterator
from typing import Any

import mujoco
import numpy as np
from numpy.polynomial import Polynomial

from openarm_validation.model.drives import as_range
from openarm_validation.model.robot import SWITCHED_OFF, UNLIMITED, Actuator, ActuatorKind, Coupling, Figures
from openarm_validation.readers.mjcf_options import nonzero

_ON_JOINT = (int(mujoco.mjtTrn.mjTRN_JOINT), int(mujoco.mjtTrn.mjTRN_JOINTINPARENT))


def added_by_actuators(model: Any, joint: int) -> tuple[float, float]:
    """The damping and armature that actuators state, reflected to a joint by the square of their gear."""
    with_this_id = np.flatnonzero(model.actuator_trnid[:, 0] == joint).tolist()
    mine = [i for i in with_this_id if model.actuator_trntype[i] in _ON_JOINT]
    squared = model.actuator_gear[model.actuator_outadr[mine], 0] ** 2
    return float(model.actuator_damping[mine] @ squared), float(model.actuator_armature[mine] @ squared)


def couplings(model: Any, joints: list[str]) -> Iterator[Coupling]:
    """MuJoCo's polynomial relates the joints' distances from their `ref`; a `Coupling` relates their positions."""
    off = mujoco.mjtDisableBit.mjDSBL_EQUALITY.value | mujoco.mjtDisableBit.mjDSBL_CONSTRAINT.value
    if model.opt.disableflags & off:
        return
    reference = model.qpos0[model.jnt_qposadr]
    for i in np.flatnonzero((model.eq_type == int(mujoco.mjtEq.mjEQ_JOINT)) & model.eq_active0.astype(bool)):
        follower, leader = model.eq_obj1id[i], model.eq_obj2id[i]
        if leader < 0:
            yield Coupling(joints[follower], None, (float(reference[follower] + model.eq_data[i, 0]),))
        else:
            absolute = Polynomial(model.eq_data[i, :5])(Polynomial([-reference[leader], 1.0])) + reference[follower]
            yield Coupling(joints[follower], joints[leader], tuple(absolute.trim().coef.tolist()))


def actuators(model: Any, joints: list[str]) -> Iterator[Actuator]:
    for i in range(model.nactuator):
        gain, kind = float(model.actuator_gainprm[i, 0]), _kind(model, i)
        kp, kv = -model.actuator_biasprm[i, 1:3] if model.actuator_biastype[i] else (0.0, 0.0)
        slot = model.actuator_ctrladr[i]
        limited = model.actuator_ctrlnum[i] > 0 and model.actuator_ctrllimited[slot]
        control = as_range(model.actuator_ctrlrange[slot]) if limited else UNLIMITED
        force = as_range(model.actuator_forcerange[i]) if model.actuator_forcelimited[i] else UNLIMITED
        if kind == "motor" and limited:
            force = as_range(np.clip(gain * np.array(control), *force))
        gear = float(model.actuator_gear[model.actuator_outadr[i], 0])
        target = model.actuator_trnid[i, 0]
        gears = {joints[target]: gear} if model.actuator_trntype[i] in _ON_JOINT else {}
        if model.actuator_trntype[i] == int(mujoco.mjtTrn.mjTRN_TENDON):
            wraps = range(model.tendon_adr[target], model.tendon_adr[target] + model.tendon_num[target])
            fixed = [w for w in wraps if model.wrap_type[w] == int(mujoco.mjtWrap.mjWRAP_JOINT)]
            gears = {joints[model.wrap_objid[w]]: gear * float(model.wrap_prm[w]) for w in fixed}
            if model.tendon_actfrclimited[target] and gear:
                force = as_range(np.clip(force, *as_range(model.tendon_actfrcrange[target] / gear)))
        name = model.actuator(i).name or f"actuator #{i}"
        yield Actuator(name, kind, gears, gain, float(kp), float(kv), control, force, further_figures(model, i))


def further_figures(model: Any, i: int) -> Figures:
    """What an actuator states beyond its first gain and gear, its servo's gains and its ranges."""
    general, group = _kind(model, i) == "general actuator", int(model.actuator_group[i])
    on_joint = model.actuator_trntype[i] in _ON_JOINT  # then its damping and armature count as the joint's
    stated = {
        "dyntype": model.actuator_dyntype[i],
        "dynprm": model.actuator_dynprm[i] if model.actuator_dyntype[i] else (),
        "gaintype": model.actuator_gaintype[i],
        "gainprm": model.actuator_gainprm[i] if model.actuator_gaintype[i] else (),
        "biastype": model.actuator_biastype[i] if general else (),
        "biasprm": model.actuator_biasprm[i] if general and model.actuator_biastype[i] else (),
        "actrange": model.actuator_actrange[i] if model.actuator_actlimited[i] else (),
        "actearly": model.actuator_actearly[i],
        "delay": model.actuator_delay[i],
        SWITCHED_OFF: group >= 0 and int(model.opt.disableactuator) >> group & 1,
        "damping": () if on_joint else model.actuator_damping[i],
        "armature": () if on_joint else model.actuator_armature[i],
        "damping of higher order": model.actuator_dampingpoly[i],
        "gear on further axes": model.actuator_gear[model.actuator_outadr[i], 1:],
    }
    return nonzero(stated)


def _kind(model: Any, i: int) -> ActuatorKind:
    gain, (constant, position, velocity) = model.actuator_gainprm[i, 0], model.actuator_biasprm[i, :3]
    integrates = model.actuator_dyntype[i] == int(mujoco.mjtDyn.mjDYN_INTEGRATOR)
    if model.actuator_gaintype[i] != int(mujoco.mjtGain.mjGAIN_FIXED) or integrates or not gain:
        return "general actuator"
    if model.actuator_biastype[i] == int(mujoco.mjtBias.mjBIAS_NONE):
        return "motor"
    if model.actuator_biastype[i] == int(mujoco.mjtBias.mjBIAS_AFFINE) and not constant:
        if position < 0:
            return "position servo"
        if velocity < 0:
            return "velocity servo"
    return "general actuator"
