"""The gripper's motor, seen from the fingers through the linkage."""

from dataclasses import dataclass
from decimal import Decimal

from openarm_pipeline.derive.gripper.crank_slider import Linkage
from openarm_pipeline.description import Description
from openarm_pipeline.description.gripper import GripperSpec
from openarm_pipeline.description.links import Motor


@dataclass(frozen=True)
class Servo:
    """The actuator along q, one finger's travel: N/m, N·s/m, kg for each finger, N on both together, m/s."""

    kp: float
    kv: float
    armature: float
    force_limit: float
    speed_limit: float


@dataclass(frozen=True)
class Gripper:
    spec: GripperSpec
    motor: Motor
    linkage: Linkage
    gear_ratio: float
    """Motor travel over stroke, in rad/m."""
    min_jacobian: float
    min_jacobian_at: float
    max_jacobian: float
    max_jacobian_at: float
    computed: Servo
    written: Servo
    """`computed`, rounded as the description says."""


def significant(value: float, digits: int) -> float:
    return float(f"{value:.{digits}g}")


def round_down(value: float, step: float) -> float:
    """In decimal, since 0.3 // 0.1 is 2 in floats."""
    return float(Decimal(repr(value)) // Decimal(repr(float(step))) * Decimal(repr(float(step))))


def derive_gripper(d: Description) -> Gripper | None:
    spec = d.gripper
    if spec is None:
        return None
    sizes = spec.linkage
    linkage = Linkage(sizes.crank, sizes.rod, sizes.offset, sizes.open_pivot, spec.stroke)
    if fault := linkage.fault():
        raise d.error(("gripper", "linkage"), f"the linkage {fault}")
    motor, rounding = d.motors[spec.motor], spec.rounding
    g = spec.motor_travel / spec.stroke
    least, greatest = linkage.extreme_angles()
    min_j, max_j = linkage.jacobian(least), linkage.jacobian(greatest)
    computed = Servo(
        kp=spec.kp * g**2,
        kv=spec.kd * g**2,
        armature=motor.armature * g**2 / 2,
        force_limit=motor.peak_torque / max_j,
        speed_limit=motor.speed * min_j,
    )
    written = Servo(
        kp=significant(computed.kp, rounding.gain_digits),
        kv=significant(computed.kv, rounding.gain_digits),
        armature=significant(computed.armature, rounding.armature_digits),
        force_limit=round_down(computed.force_limit, rounding.force_step),
        speed_limit=round_down(computed.speed_limit, rounding.speed_step),
    )
    if not (written.force_limit and written.speed_limit):
        raise d.error(("gripper", "rounding"), "a step is larger than its limit, which would round to zero")
    at_min, at_max = linkage.travel(least), linkage.travel(greatest)
    return Gripper(spec, motor, linkage, g, min_j, at_min, max_j, at_max, computed, written)
