"""A joint's limits, passive figures, drive and mimic. USD states all that is angular by the degree.

UsdPhysics has no armature, damping, friction, speed limit or mimic, so those come from each engine's own attributes.
"""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from openarm_validation.model.drives import close
from openarm_validation.model.robot import UNLIMITED, Actuator, ActuatorKind, Coupling, Joint, JointKind, Range
from openarm_validation.readers.usd.stage import Prim, Stage, axis_index, number, schemas, target, value
from openarm_validation.text.wording import against

_SAME = 1e-6
# Isaac Sim's users keep a frame as a body by giving it a hinge with a range of 1e-14 rad.
_LOCKED = 1e-9


class Freedom(NamedTuple):
    """One way to move: about or along X, Y or Z of the joint's frame. `instance` is its name in attributes."""

    kind: JointKind
    axis: int
    instance: str
    limits: Range = UNLIMITED


def _travel(stage: Stage, kind: JointKind) -> float:
    """The file's unit, in metres or radians."""
    return stage.metre if kind == "prismatic" else math.radians(1.0)


def _effort(stage: Stage, kind: JointKind) -> float:
    return stage.kilogram * stage.metre ** (1 if kind == "prismatic" else 2)


def _limits(stage: Stage, prim: Prim, kind: JointKind, low: str, high: str) -> Range:
    unit = _travel(stage, kind)
    return number(prim, low, -math.inf) * unit, number(prim, high, math.inf) * unit


def freedoms(stage: Stage, prim: Prim, name: str) -> list[Freedom]:
    type_name = prim.GetTypeName()
    if type_name == "PhysicsFixedJoint":
        return []
    if type_name == "PhysicsSphericalJoint":
        if any(number(prim, f"physics:coneAngle{side}Limit", -1.0) >= 0 for side in (0, 1)):
            stage.report("warning", "unread", name, "its cone limits are left out")
        return [Freedom("ball", 2, "angular")]
    kind: JointKind
    if type_name == "PhysicsJoint":  # free in six directions, but for those whose limits are upside down, or both zero
        found = []
        for index, instance in enumerate(f"{motion}{axis}" for motion in ("trans", "rot") for axis in "XYZ"):
            kind, limit = "prismatic" if index < 3 else "revolute", f"limit:{instance}:physics:"
            found.append(Freedom(kind, index % 3, instance, _limits(stage, prim, kind, f"{limit}low", f"{limit}high")))
        return [each for each in found if not (each.limits[0] > each.limits[1] or each.limits == (0, 0))]
    kind = "prismatic" if type_name == "PhysicsPrismaticJoint" else "revolute"
    low, high = _limits(stage, prim, kind, "physics:lowerLimit", "physics:upperLimit")
    if low <= 0 <= high and 0 < high - low < _LOCKED:
        stage.report("warning", "unread", name, f"its limits lock this {kind} joint, so it is read as a fixed one")
        return []
    axis = axis_index(prim, "physics:axis", "X")
    return [Freedom(kind, axis, "linear" if kind == "prismatic" else "angular", (low, high))]


def _figure(stage: Stage, prim: Prim, joint: str, what: str, physx: tuple[str, ...], newton: str, none: float) -> float:
    """PhysX's value, or else Newton's. A joint that is written for both engines must tell them the same."""
    first = next((number(prim, name) for name in physx if value(prim, name) is not None), None)
    second, applied = number(prim, newton, none), schemas(prim)
    if "NewtonJointAPI" in applied and any(name.startswith("PhysxJoint") for name in applied):
        first = none if first is None else first
        if not close(first, second, _SAME):
            stage.report("warning", "engines", joint, f"its {what} is {against(first, second)}, for PhysX and Newton")
    return second if first is None else first


def read_joint(stage: Stage, prim: Prim, freedom: Freedom, joint: Joint) -> Joint:
    """`joint` with its figures. MuJoCo's attributes, which go by the radian, count where no other is stated."""
    own, travel, effort = f"physxJointAxis:{freedom.instance}:", _travel(stage, joint.kind), _effort(stage, joint.kind)

    def figure(what: str, newton: str, *physx: str, none: float = 0.0) -> float:
        return _figure(stage, prim, joint.name, what, physx, f"newton:{newton}", none)

    armature = figure("armature", "armature", f"{own}armature", "physxJoint:armature") or number(prim, "mjc:armature")
    damping = figure("damping", "damping", f"{own}viscousFrictionCoefficient") * effort / travel
    friction = figure("friction", "friction", f"{own}dynamicFrictionEffort") or number(prim, "mjc:frictionloss")
    speed = figure(
        "speed limit", "velocityLimit", f"{own}maxJointVelocity", "physxJoint:maxJointVelocity", none=math.inf
    )
    static, dynamic = (number(prim, f"{own}{which}FrictionEffort") for which in ("static", "dynamic"))
    if not close(static, dynamic, _SAME):
        stage.report("warning", "unread", joint.name, f"its static friction of {static * effort:g} is left out")
    if coefficient := number(prim, "physxJoint:jointFriction"):
        stage.report("warning", "unread", joint.name, f"its friction of {coefficient:g} times the load is left out")
    return replace(
        joint,
        limits=freedom.limits,
        velocity=None if speed == math.inf else speed * travel,
        damping=damping or number(prim, "mjc:damping"),
        friction=friction * effort,
        armature=armature * (stage.kilogram if joint.kind == "prismatic" else effort),
    )


def _instance(stage: Stage, prim: Prim, joint: Joint) -> str:
    free = freedoms(stage, prim, joint.name)
    return free[0].instance if len(free) == 1 else joint.name.rpartition(":")[2]


def read_drive(stage: Stage, prim: Prim, joint: Joint) -> Actuator | None:
    """One without gains is a source of force, which only states its limit."""
    if f"PhysicsDriveAPI:{(instance := _instance(stage, prim, joint))}" not in schemas(prim):
        return None
    drive, effort = f"drive:{instance}:physics:", _effort(stage, joint.kind)
    kp, kv = (number(prim, drive + name) * effort / _travel(stage, joint.kind) for name in ("stiffness", "damping"))
    most = number(prim, f"{drive}maxForce", math.inf) * effort
    for label, figure in (("stiffness", kp), ("damping", kv), ("force limit", most)):
        if not figure >= 0:
            stage.report("error", "dynamics", joint.name, f"its drive's {label} is {figure:g}")
    kind: ActuatorKind = "position servo" if kp else "velocity servo" if kv else "motor"
    if (kp or kv) and value(prim, f"{drive}type") == "acceleration":  # its gains grow with the inertia that it moves
        kind = "general actuator"
    return Actuator(joint.name, kind, {joint.name: 1.0}, kp or kv or 1.0, kp, kv, UNLIMITED, (-most, most))


def read_positions(stage: Stage, prim: Prim, joint: Joint) -> Iterator[tuple[str, float]]:
    """Where it starts, and where its drive aims: the keys `home` and `targets`."""
    instance = _instance(stage, prim, joint)
    for key, name in (("home", "state:{}:physics:position"), ("targets", "drive:{}:physics:targetPosition")):
        yield key, number(prim, name.format(instance)) * _travel(stage, joint.kind)


def read_mimic(stage: Stage, prim: Prim, joint: Joint, joints: Mapping[Any, Joint]) -> Coupling | None:
    """`joints` goes by path. PhysX has q + gearing · q_leader + offset = 0."""
    applied, stated = schemas(prim), []
    for own in (f"physxMimicJoint:{name.partition(':')[2]}:" for name in applied if name.startswith("PhysxMimicJoint")):
        stated.append(
            (target(prim, f"{own}referenceJoint"), -number(prim, f"{own}offset"), -number(prim, f"{own}gearing", 1))
        )
    if {"NewtonMimicAPI", "MjcEqualityJointAPI"} & set(applied) and value(prim, "newton:mimicEnabled", True):
        coefficients = number(prim, "newton:mimicCoef0"), number(prim, "newton:mimicCoef1", 1)
        stated.append((target(prim, "newton:mimicJoint"), *coefficients))
    if not stated:
        return None
    path, offset, multiplier = stated[0]
    if path is None:
        stage.report("warning", "mimic", joint.name, "its mimic names no joint to follow, so engines pass over it")
        return None
    if any(other[0] != path or not close(other[1:], (offset, multiplier), _SAME) for other in stated[1:]):
        stage.report("warning", "engines", joint.name, "its mimic is another for PhysX than for Newton")
    leader, travel = joints.get(path), _travel(stage, joint.kind)
    if leader:
        multiplier *= travel / _travel(stage, leader.kind)
    return Coupling(joint.name, leader.name if leader else str(path), (offset * travel + 0.0, multiplier))
