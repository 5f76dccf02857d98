"""Play a log's targets to one arm in MuJoCo, without contacts, and compare its positions with the log's."""

from collections.abc import Sequence
from typing import Any

import mujoco
import numpy as np
import pinocchio

from openarm_pipeline.base.spatial import Array
from openarm_pipeline.tools.identify.arm import Arm
from openarm_pipeline.tools.identify.motion import Stretch
from openarm_pipeline.tools.identify.signals import Mask
from openarm_validation.model.engines import mujoco_warnings

_TIMESTEP = 0.001  # s
_MOST_SECONDS = 150.0
_FOLLOWING = 100.0  # rad/s; the bandwidth with which a joint that has no servo is led along its logged positions
_LIGHTEST = 1e-9


def _add_body(parent: Any, X_PJ: Array, body: Array) -> Any:
    added = parent.add_body(pos=X_PJ[:3, 3], quat=np.roll(pinocchio.Quaternion(X_PJ[:3, :3].copy()).coeffs(), 1))
    inertia = pinocchio.Inertia.FromDynamicParameters(body) if body[0] > 0 else pinocchio.Inertia.Zero()
    # MuJoCo refuses an impossible tensor, which somebody else's model may have.
    spread, axes = np.linalg.eigh(np.trace(inertia.inertia) / 2 * np.eye(3) - inertia.inertia)
    spread = np.maximum(spread, _LIGHTEST)
    added.mass, added.ipos, added.inertia = max(inertia.mass, _LIGHTEST), inertia.lever, spread.sum() - spread
    added.iquat = np.roll(pinocchio.Quaternion(axes * np.linalg.det(axes)).coeffs(), 1)
    added.explicitinertial = True
    return added


def simulated(arm: Arm, figures: Array, bodies: Array, gains: Array) -> Any:
    """The arm as a MuJoCo model with one position servo for each joint; a stiff one where `gains` are NaN."""
    spec = mujoco.MjSpec()
    spec.compiler.degree = False
    spec.option.timestep, spec.option.gravity = _TIMESTEP, arm.gravity
    spec.option.integrator = mujoco.mjtIntegrator.mjINT_IMPLICITFAST
    added = {-1: spec.worldbody}
    for j, joint in enumerate(arm.joints):
        added[j] = _add_body(added[arm.parents[j]], arm.X_PJ[j], bodies[j])
        kind = mujoco.mjtJoint.mjJNT_SLIDE if joint.kind == "prismatic" else mujoco.mjtJoint.mjJNT_HINGE
        friction, damping, armature = figures[j].clip(0)
        limits = arm.limits[j] if np.isfinite(arm.limits[j]).all() and np.ptp(arm.limits[j]) else (0, 0)
        passive = {"frictionloss": friction, "damping": damping, "armature": armature}
        added[j].add_joint(name=str(j), type=kind, axis=joint.axis, range=limits, **passive)
        spec.add_actuator(trntype=mujoco.mjtTrn.mjTRN_JOINT, target=str(j), biastype=mujoco.mjtBias.mjBIAS_AFFINE)
    model = spec.compile()
    led = ~np.isfinite(gains[:, 0])
    kp, kv = np.where(led[:, None], np.outer(model.dof_M0, [_FOLLOWING**2, 2 * _FOLLOWING]), np.nan_to_num(gains)).T
    model.actuator_gainprm[:, 0], model.actuator_biasprm[:, 1], model.actuator_biasprm[:, 2] = kp, -kp, -kv
    model.actuator_forcelimited[:] = np.isfinite(arm.efforts) & ~led
    model.actuator_forcerange[:] = np.outer(np.nan_to_num(arm.efforts), [-1, 1])
    return model


def _positions(model: Any, stretch: Stretch, led: Mask, delays: Array) -> Array:
    from mujoco import rollout

    time = np.arange(stretch.time[0], stretch.time[-1] + _TIMESTEP, _TIMESTEP)
    wanted = [
        np.interp(time, stretch.time, q) if is_led else np.interp(time - delay, stretch.time, target)
        for q, target, is_led, delay in zip(stretch.q.T, stretch.target.T, led, delays, strict=True)
    ]
    start = np.r_[0.0, stretch.q[0], stretch.v[0]]
    with mujoco_warnings() as warnings:
        states, _ = rollout.rollout(model, mujoco.MjData(model), start, np.column_stack(wanted))
    if warnings:  # it has diverged, which counts as an error of a radian
        return stretch.q + 1.0
    return np.column_stack([np.interp(stretch.time, time + _TIMESTEP, q) for q in states[0, :, 1 : 1 + model.nq].T])


def position_errors(
    arm: Arm, motion: Sequence[Stretch], figures: Array, bodies: Array, gains: Array, delays: Array
) -> Array:
    """(samples, joints), over the first minutes of `motion`. NaN at rest, at a stop, and without a target or a gain."""
    errors, left = [np.zeros((0, len(arm.joints)))], _MOST_SECONDS
    for stretch in motion:
        part = stretch[: max(round(left * stretch.rate), 0)]
        led = ~(np.isfinite(gains[:, 0]) & np.isfinite(part.target).all(axis=0))
        if len(part.time) > 1 and not led.all() and part.free.any():
            model = simulated(arm, figures, bodies, np.where(led[:, None], np.nan, gains))
            errors.append(np.where(led | ~part.free, np.nan, _positions(model, part, led, delays) - part.q))
            left -= part.seconds
    return np.concatenate(errors)
