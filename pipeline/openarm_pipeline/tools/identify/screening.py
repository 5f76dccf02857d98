"""A quick and robust comparison of model and log, joint by joint, for finding impacts and trying out faults."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy import optimize

from openarm_pipeline.base.spatial import Array
from openarm_pipeline.tools.identify.arm import Arm
from openarm_pipeline.tools.identify.motion import TORQUE_CUTOFF, Stretch
from openarm_pipeline.tools.identify.signals import Mask, low_pass, rms, scatter, widened

FEWEST_SAMPLES = 25

_LEAST_SCALE = 0.5
_OUTLIER = 3.0  # times the scatter
_IMPACT = 6.0  # times the scatter
_SMALLEST_IMPACT = 0.1  # of the joint's RMS torque
_RINGING = 0.1  # s, before and after


def smoothed(stretch: Stretch) -> Stretch:
    """With everything low-passed like the torque error, so that single samples can be compared."""
    names = ("q", "v", "a", "direction", "torque")
    q, v, a, direction, torque = (low_pass(getattr(stretch, name), TORQUE_CUTOFF, stretch.rate) for name in names)
    return replace(stretch, q=q, v=v, a=a, direction=direction, torque=torque)


def joint_residuals(samples: Stretch, rigid: Array, j: int, used: Mask) -> Array:
    """What is left of the `used` torques after the best friction, damping, armature, scale and offset."""
    X = np.column_stack([each[used, j] for each in (rigid, samples.direction, samples.v, samples.a)])
    y = samples.torque[used, j] - _LEAST_SCALE * X[:, 0]
    kept = np.ones(len(y), dtype=bool)
    for _ in range(3):
        centred, residuals = X - X[kept].mean(axis=0), y - y[kept].mean()
        residuals -= centred @ optimize.nnls(centred[kept], residuals[kept], maxiter=100)[0]
        kept = np.abs(residuals) <= _OUTLIER * scatter(residuals)
    return np.asarray(residuals)


def impacts(arm: Arm, motion: Sequence[Stretch], used: Sequence[Mask], payload: Array) -> list[Mask]:
    """For each stretch, the times when a joint's torque is far from what the rest of the log makes of the model.

    `payload` is what a loaded stretch adds to the bodies' parameters.
    """
    whole = Stretch.joined([smoothed(stretch) for stretch in motion])
    ends = np.cumsum([len(stretch.time) for stretch in motion])[:-1]
    loaded = np.concatenate([np.full(len(stretch.time), stretch.loaded) for stretch in motion])
    mask, hit = np.concatenate(used), np.zeros(len(loaded), dtype=bool)
    for carries in np.unique(loaded):
        rows = (loaded == carries) & mask.any(axis=1)
        samples = whole[rows]
        rigid = arm.rigid_torques(samples.q, samples.v, samples.a, arm.bodies + carries * payload)
        for j in np.flatnonzero(mask[rows].sum(axis=0) >= FEWEST_SAMPLES).tolist():
            own = mask[rows, j]
            residuals = joint_residuals(samples, rigid, j, own)
            limit = max(_IMPACT * scatter(residuals), _SMALLEST_IMPACT * rms(samples.torque[own, j]))
            hit[np.flatnonzero(rows)[own]] |= np.abs(residuals) > limit
    parts = zip(np.split(hit, ends), motion, strict=True)
    return [widened(part, round(_RINGING * stretch.rate)) for part, stretch in parts]
