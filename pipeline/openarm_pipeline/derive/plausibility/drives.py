"""Bounds on the figures of motors, joints and the gripper's servo."""

import math
from collections.abc import Iterator, Mapping

from openarm_pipeline.derive.plausibility.bounds import Bound
from openarm_pipeline.derive.plausibility.size import RobotSize
from openarm_pipeline.description import Description
from openarm_pipeline.description.links import JointSpec, Motor
from openarm_pipeline.description.units import Figure
from openarm_pipeline.description.variants import JointChange
from openarm_validation.model.robot import NO_LIMIT

_Key = tuple[str, ...]
_Losses = Motor | JointSpec | JointChange

_GRAVITY = 9.81
_ANGULAR = {
    "effort": "torque",
    "speed": "angular speed",
    "armature": "inertia",
    "damping": "angular damping",
    "kp": "angular stiffness",
}
_LINEAR = {"effort": "force", "speed": "speed", "armature": "mass", "damping": "damping", "kp": "stiffness"}
# A geared joint rarely passes 30 rad/s, and servos' datasheets start at about 30 rpm.
_FAST_TURN, _FAST_SLIDE = 30.0, 10.0
_BRISK_TURN, _BRISK_SLIDE = 5.0, 0.2
_STRONG, _WEAK = 100.0, 1e-3  # times the whole robot's weight, at a lever of its size
_SLOW = 2.0  # s, to get up to speed or for a servo to settle


def _weight(d: Description, size: RobotSize, linear: bool) -> float:
    """As a force, or as a torque at a lever of the robot's size."""
    return (size.mass + (d.payload.peak if d.payload else 0)) * _GRAVITY * (1 if linear else size.length)


def _loss_bounds(key: _Key, block: _Losses, effort: float, speed: float, linear: bool) -> Iterator[Bound]:
    kinds = _LINEAR if linear else _ANGULAR
    speed = min(speed or math.inf, _BRISK_SLIDE if linear else _BRISK_TURN)
    if block.friction:
        reason = "the drive could not overcome it"
        yield Bound((*key, "friction"), block.friction, kinds["effort"], reason, high=effort, usual=effort / 100)
    if block.damping:
        reason = "the drive could hardly move against it"
        yield Bound((*key, "damping"), block.damping, kinds["damping"], reason, high=30 * effort / speed)
    if block.armature:
        reason = f"the drive would take {block.armature * speed / effort:.2g} s to get up to speed"
        usual = 0.01 * effort / speed
        yield Bound((*key, "armature"), block.armature, kinds["armature"], reason, 0, _SLOW * effort / speed, usual)


def _gain_bounds(
    key: _Key, gains: Mapping[str, Figure], effort: float, size: RobotSize, linear: bool
) -> Iterator[Bound]:
    kinds, ((kp_name, kp), (kv_name, kv)) = _LINEAR if linear else _ANGULAR, gains.items()
    if kp:
        travel, unit = (max(size.length, 1.0), "m") if linear else (2 * math.pi, "rad")
        reason = f"the servo would give its peak at an error of {effort / kp:.2g} {unit}"
        yield Bound((*key, kp_name), kp, kinds["kp"], reason, effort / travel / 3, effort / (1e-6 if linear else 1e-4))
        reason = f"with this {kp_name} the servo would take {kv / kp:.2g} s to settle"
        yield Bound((*key, kv_name), kv, kinds["damping"], reason, high=_SLOW * kp)


def _motor_bounds(d: Description, name: str, joints: list[JointSpec], size: RobotSize) -> Iterator[Bound]:
    motor, key, linear = d.motors[name], ("motors", name), any(joint.type == "prismatic" for joint in joints)
    kinds, weight = _LINEAR if linear else _ANGULAR, _weight(d, size, linear)
    reason = f"the whole robot's weight takes about {weight:.2g} {'N' if linear else 'N m at a lever of its size'}"
    torques = []
    for each in ("rated_torque", "peak_torque") if weight else ():
        torque: Figure = getattr(motor, each)
        # A unit that somebody wrote is doubted only where the figure is too small, which SI would mend.
        low, high = _WEAK * weight * (torque.factor < 1), math.inf if torque.kind else _STRONG * weight
        torques.append(Bound((*key, each), torque, kinds["effort"], reason, low, high, usual=weight))
    torques = [bound for bound in torques if bound.figure < NO_LIMIT]
    yield from torques
    if motor.speed < NO_LIMIT and not motor.speed.kind and not any(joint.type == "continuous" for joint in joints):
        typed_roundly = linear or motor.speed.is_integer()
        high = (_FAST_SLIDE if linear else _FAST_TURN) * (0.999 if typed_roundly else 2)
        yield Bound((*key, "speed"), motor.speed, kinds["speed"], "if it is that fast, write the unit", high=high)
    if motor.ratio is not None:
        yield Bound((*key, "ratio"), motor.ratio, "number", "a 9:1 gearbox has the ratio 9", 0.2, 1e4)
    if motor.peak_torque >= NO_LIMIT or not all(bound.holds for bound in torques):
        return  # the rest is judged by the torque
    if motor.peak_torque.factor != motor.rated_torque.factor:
        reason = "peak and rated torque are usually within a factor of ten"
        yield Bound((*key, "peak_torque"), motor.peak_torque, kinds["effort"], reason, high=20 * motor.rated_torque)
    yield from _loss_bounds(key, motor, motor.peak_torque, motor.speed, linear)
    if motor.kp is not None and d.control == "position" and joints:
        yield from _gain_bounds(key, {"kp": motor.kp, "kv": motor.kv}, motor.peak_torque, size, linear)


def _limits(d: Description, joint: JointSpec) -> tuple[float, float]:
    """Effort and speed; zero for none."""
    motor = d.motors[joint.motor] if joint.motor else None
    return joint.effort or (motor.peak_torque if motor else 0), joint.speed or (motor.speed if motor else 0)


def _stands_for_none(limit: float) -> bool:
    return limit >= 100 and math.log10(limit).is_integer()


def _joint_bounds(d: Description, size: RobotSize) -> Iterator[Bound]:
    """URDFs often give every joint a huge limit that stands for none, so each is judged beside the others."""
    links, joints = d.joint_links, d.joints
    for joint_type in ("revolute", "prismatic", "continuous"):
        linear, alike = joint_type == "prismatic", [joint for joint in joints.values() if joint.type == joint_type]
        kinds, limits = _LINEAR if linear else _ANGULAR, [_limits(d, joint) for joint in alike]
        floors = _STRONG * _weight(d, size, linear), _FAST_SLIDE if linear else _FAST_TURN
        second_largest = [sorted([0, *column])[-2] for column in zip(*limits, strict=True)]
        for joint, (effort, speed) in zip(alike, limits, strict=True):
            key = ("links", links[joint.name], "joint")
            if effort:
                yield from _loss_bounds(key, joint, effort, speed, linear)
            if joint_type == "continuous":
                continue
            motor = d.motors[joint.motor] if joint.motor else None
            usual = (motor.peak_torque, motor.speed) if motor else second_largest
            reason = "that is far beyond its motor's" if motor else "that is far beyond every other joint's"
            for name, floor, beside, times in zip(("effort", "speed"), floors, usual, (30, 6), strict=True):
                figure: Figure | None = getattr(joint, name)
                if figure and not figure.kind and beside and not _stands_for_none(figure):
                    yield Bound((*key, name), figure, kinds[name], reason, 0, max(floor, times * beside), beside)


def _mount_bounds(d: Description) -> Iterator[Bound]:
    joints = d.joints
    for key, mount in d.mounts().items():
        for name, change in mount.joints.items():
            effort, speed = _limits(d, joints[name])
            if effort:
                yield from _loss_bounds((*key, "joints", name), change, effort, speed, joints[name].type == "prismatic")


def _mimic_bounds(d: Description) -> Iterator[Bound]:
    joints = d.joints
    for link, joint in ((name, link.joint) for name, link in d.links.items() if link.joint):
        if joint.mimic and joint.range and (leader := joints[joint.mimic.joint].range):
            fitting = (joint.range[1] - joint.range[0]) / (leader[1] - leader[0])
            reason = f"the two joints' ranges fit a multiplier of {fitting:.3g}; it is in metres and radians"
            key = ("links", link, "joint", "mimic", "multiplier")
            yield Bound(key, joint.mimic.multiplier, "number", reason, high=max(30 * fitting, 5))


def drive_bounds(d: Description, size: RobotSize) -> Iterator[Bound]:
    driven: dict[str, list[JointSpec]] = {d.gripper.motor: []} if d.gripper else {}
    for joint in d.joints.values():
        if joint.motor:
            driven.setdefault(joint.motor, []).append(joint)
    for name, joints in driven.items():
        yield from _motor_bounds(d, name, joints, size)
    yield from _joint_bounds(d, size)
    yield from _mount_bounds(d)
    yield from _mimic_bounds(d)
    if d.gripper:
        gains, peak = {"kp": d.gripper.kp, "kd": d.gripper.kd}, d.motors[d.gripper.motor].peak_torque
        yield from _gain_bounds(("gripper",), gains, peak, size, linear=False)
