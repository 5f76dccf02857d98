"""How far a model's torques are from a log's, where its joints move freely."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from openarm_pipeline.base.spatial import Array
from openarm_pipeline.tools.identify.arm import Arm
from openarm_pipeline.tools.identify.motion import TORQUE_CUTOFF, Stretch
from openarm_pipeline.tools.identify.signals import low_pass, rms


@dataclass(frozen=True, eq=False)
class Trace:
    """One joint's low-passed torques at the samples that are judged: measured, and of the model before and after."""

    joint: str
    unit: str
    rate: float
    measured: Array
    before: Array
    after: Array | None


def finite_rms(values: Sequence[Array]) -> float | None:
    """Of all the values together; None without any."""
    together = np.concatenate([np.zeros(0), *(each[np.isfinite(each)] for each in values)])
    return rms(together) if len(together) else None


def traces(arm: Arm, motion: Sequence[Stretch], fitted: tuple[Array, Array] | None = None) -> list[Trace]:
    """For each joint. `fitted` are the figures and bodies of the model after the fit."""
    models = [(arm.figures, arm.bodies), *([fitted] if fitted else [])]
    moving = [stretch for stretch in motion if stretch.free.any()]
    free = np.concatenate([np.zeros((0, len(arm.joints)), dtype=bool), *(s.free for s in moving)])
    torques = [np.zeros((0, 1 + len(models), len(arm.joints)))]
    for s in moving:
        unfiltered = np.stack([s.torque, *(s.torques(arm, *model) for model in models)], axis=1)
        torques.append(low_pass(unfiltered, TORQUE_CUTOFF, s.rate))
    found = []
    for joint, used, columns in zip(arm.joints, free.T, np.concatenate(torques).T, strict=True):
        measured, before, *after = columns[:, used]
        rate = moving[0].rate if moving else 1.0
        found.append(Trace(joint.name, joint.effort_unit, rate, measured, before, after[0] if after else None))
    return found
