"""The gripper's motor as the fingers feel it."""

import math
from dataclasses import dataclass

from openarm_validation.gate.evidence.crank_slider import jacobian_range
from openarm_validation.model.robot import Range
from openarm_validation.readers.evidence import Gripper, Motor
from openarm_validation.readers.manifest import Gripper as Claimed

_NOISE = 1e-10  # relative; what the evidence's twelve digits leave of an exact figure


@dataclass(frozen=True)
class Servo:
    """Along one finger's travel. The armature is each finger's, and the force limit that of all together."""

    kp: float
    kv: float
    armature: float
    force_limit: float
    speed_limit: float
    limits: Range


def _to_digits(exact: float, digits: int, written: float) -> float:
    """`exact`, rounded. Where it lies half-way, either side is right, so that of `written` is taken."""
    step = 10.0 ** (math.floor(math.log10(exact)) + 1 - digits) if exact > 0 else 0.0
    return written if abs(written - exact) <= step / 2 + _NOISE * exact else float(f"{exact:.{digits}g}")


def _down(exact: float, step: float, written: float) -> float:
    """A limit is rounded down, so that it never promises too much."""
    return (
        written
        if -_NOISE * exact <= exact - written <= step + _NOISE * exact
        else math.floor(exact * (1 + _NOISE) / step) * step
    )


def servo_figures(gripper: Gripper, motor: Motor, claimed: Claimed) -> Servo:
    """Stiffness, damping and inertia go through the square of the ratio; force and speed through the Jacobian."""
    rounding, stroke, mean = gripper.rounding, gripper.stroke, gripper.mean_ratio
    least, greatest = jacobian_range(gripper.linkage, stroke) if gripper.linkage else (mean, mean)
    armature = _to_digits(motor.armature / mean**2 / len(gripper.joints), rounding.armature_digits, claimed.armature)
    closed = gripper.closed
    return Servo(
        _to_digits(gripper.kp / mean**2, rounding.gain_digits, claimed.kp),
        _to_digits(gripper.kd / mean**2, rounding.gain_digits, claimed.kv),
        armature if gripper.armature is None else gripper.armature,
        _down(motor.peak_torque / greatest, rounding.force_step, claimed.force_limit),
        _down(motor.speed * least, rounding.speed_step, claimed.speed_limit),
        (closed, closed + stroke) if gripper.opens == "positive" else (closed - stroke, closed),
    )
