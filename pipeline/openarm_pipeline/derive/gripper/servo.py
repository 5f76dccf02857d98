"""The gripper's motor, seen from the fingers through the transmission."""

from dataclasses import dataclass
from decimal import MAX_PREC, Decimal, localcontext

from openarm_pipeline.derive.gripper.crank_slider import crank_slider
from openarm_pipeline.derive.gripper.pivoting import pivoting
from openarm_pipeline.derive.gripper.sliding import sliding
from openarm_pipeline.derive.gripper.transmission import SLIDING, TURNING, Transmission, Units
from openarm_pipeline.description import Description
from openarm_pipeline.description.gripper import GripperSpec
from openarm_pipeline.description.links import Motor


@dataclass(frozen=True)
class Servo:
    """The actuator along q, one finger's travel. `armature` is each finger's, and `force_limit` that of all."""

    kp: float
    kv: float
    armature: float
    force_limit: float
    speed_limit: float


@dataclass(frozen=True)
class Gripper:
    spec: GripperSpec
    motor: Motor
    transmission: Transmission
    units: Units
    gear_ratio: float
    """Motor travel over stroke."""
    min_jacobian: float
    min_jacobian_at: float
    max_jacobian: float
    max_jacobian_at: float
    computed: Servo
    written: Servo
    """`computed`, rounded as the description says."""

    @property
    def geared(self) -> bool:
        """Whether the ratio is the same over the stroke."""
        return self.min_jacobian == self.max_jacobian

    def pad_force(self, torque: float, q: float) -> float:
        """On each pad, in N, under a torque of the motor."""
        return torque / (self.transmission.jacobian_at(q) * self.transmission.opening_rate(q))

    def model_pad_force(self, q: float) -> float:
        """The most that the models give, whose limit is the same over the stroke."""
        return self.written.force_limit / self.transmission.opening_rate(q)


def significant(value: float, digits: int) -> float:
    return float(f"{value:.{digits}g}")


def round_down(value: float, step: float) -> float:
    """In decimal, since 0.3 // 0.1 is 2 in floats. The last bits are noise: 2 / (40° / 60°) is not below 3."""
    exact_step = Decimal(repr(float(step)))
    with localcontext(prec=MAX_PREC):  # an unlimited motor's limit is more steps than the usual 28 digits count
        return float(Decimal(f"{value:.14g}") // exact_step * exact_step)


def _transmission(d: Description, spec: GripperSpec) -> tuple[Transmission, Units]:
    if spec.linkage:
        return crank_slider(d, spec.linkage, spec.stroke), SLIDING
    return (pivoting(d, spec), TURNING) if spec.pad_centre else (sliding(d, spec), SLIDING)


def derive_gripper(d: Description) -> Gripper | None:
    spec = d.gripper
    if spec is None:
        return None
    transmission, units = _transmission(d, spec)
    motor, rounding = d.motors[spec.motor], spec.rounding
    g = spec.motor_turn / spec.stroke
    least, greatest = transmission.extremes()
    computed = Servo(
        kp=spec.kp * g**2,
        kv=spec.kd * g**2,
        armature=motor.armature * g**2 / len(spec.joints),
        force_limit=motor.peak_torque / greatest.jacobian,
        speed_limit=motor.speed * least.jacobian,
    )
    armature = significant(computed.armature, rounding.armature_digits)
    written = Servo(
        kp=significant(computed.kp, rounding.gain_digits),
        kv=significant(computed.kv, rounding.gain_digits),
        armature=armature if spec.armature is None else float(spec.armature),
        force_limit=round_down(computed.force_limit, rounding.force_step),
        speed_limit=round_down(computed.speed_limit, rounding.speed_step),
    )
    if not (written.force_limit and written.speed_limit):
        raise d.error(("gripper", "rounding"), "a step is larger than its limit, which would round to zero")
    extremes = least.jacobian, least.travel, greatest.jacobian, greatest.travel
    return Gripper(spec, motor, transmission, units, g, *extremes, computed, written)
