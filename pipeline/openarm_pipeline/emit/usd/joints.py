"""Joints with their limits, drives, passive figures and mimics. USD states all that is angular by the degree."""

import math
from collections.abc import Mapping

import numpy as np

from openarm_pipeline.base.spatial import Array, Pose
from openarm_pipeline.emit.usd.prims import Prim, apply, define, put, put_floats, relate, rounded, single_quaternion
from openarm_pipeline.model.robot import Actuator, Coupling, Joint, Robot
from openarm_validation.model.robot import NO_LIMIT


def _units(joint: Joint) -> float:
    """How many of USD's units of travel make a radian or a metre."""
    return 1.0 if joint.type == "prismatic" else math.degrees(1.0)


def _motion(joint: Joint) -> str:
    return "linear" if joint.type == "prismatic" else "angular"


def _joint_frame(axis: Array) -> tuple[str, Pose]:
    """USD's joints move along +X, +Y or +Z of a frame: the nearest, and that frame's pose in the link."""
    index = int(np.argmax(np.abs(rounded(axis))))
    own = np.eye(3)[index]
    half_turn = Pose.from_axis_angle(np.roll(own, 1), math.pi if axis[index] < 0 else 0.0)
    start = half_turn.apply(own)
    across = np.cross(start, axis)
    sine = float(np.linalg.norm(across))
    tilt = Pose.from_axis_angle(across / sine, math.atan2(sine, start @ axis)) if sine > 1e-14 else Pose()
    return "XYZ"[index], tilt @ half_turn


def add_joint(scope: Prim, joint: Joint, parent: Prim | None, child: Prim, X_PC: Pose) -> Prim:
    """`X_PC` is the child body's pose in the parent body at zero; a `parent` of None is the world."""
    kind = {"fixed": "Fixed", "prismatic": "Prismatic"}.get(joint.type, "Revolute")
    prim = define(scope, f"Physics{kind}Joint", joint.name)
    letter, X_CJ = ("", Pose()) if joint.type == "fixed" else _joint_frame(joint.axis)
    for side, (body, pose) in enumerate(((parent, X_PC @ X_CJ), (child, X_CJ))):
        if body is not None:
            relate(prim, f"physics:body{side}", body)
        put(prim, f"point3f physics:localPos{side}", rounded(pose.position))
        put(prim, f"quatf physics:localRot{side}", single_quaternion(pose))
    if joint.type != "fixed":
        put(prim, "uniform token physics:axis", letter)
        _add_figures(prim, joint)
    return prim


def _add_figures(prim: Prim, joint: Joint) -> None:
    """USD's own schemas have no armature, damping, friction or speed limit, so each engine gets its own."""
    motion, units = _motion(joint), _units(joint)
    apply(prim, f"PhysicsJointStateAPI:{motion}", "NewtonJointAPI", f"PhysxJointAxisAPI:{motion}")
    limits = zip(("lowerLimit", "upperLimit"), joint.range or (), strict=False)
    put_floats(prim, "physics:", {name: limit * units for name, limit in limits if abs(limit) < NO_LIMIT})
    put_floats(prim, f"state:{motion}:physics:", {"position": joint.home * units})
    damping = joint.damping / units
    newton = {"armature": joint.armature, "damping": damping, "friction": joint.friction}
    physx = {"armature": joint.armature, "viscousFrictionCoefficient": damping}
    physx["staticFrictionEffort"] = physx["dynamicFrictionEffort"] = joint.friction
    if joint.speed is not None and joint.speed < NO_LIMIT:
        newton["velocityLimit"] = physx["maxJointVelocity"] = joint.speed * units
    put_floats(prim, "newton:", newton)
    put_floats(prim, f"physxJointAxis:{motion}:", physx)


def _add_drive(prim: Prim, joint: Joint, actuator: Actuator) -> None:
    """USD has no tendons: each joint of one gets an equal part of its gains and force, and the mimic ties them."""
    motion, units, part = _motion(joint), _units(joint), 1 / len(actuator.joints) if actuator.tendon else 1.0
    kp, kv = (0.0, 0.0) if actuator.kp is None else (actuator.kp, actuator.kv)
    apply(prim, f"PhysicsDriveAPI:{motion}")
    put(prim, f"uniform token drive:{motion}:physics:type", "force")
    figures = {"stiffness": part * kp / units, "damping": part * kv / units}
    figures |= {"maxForce": part * actuator.limit} if actuator.limit < NO_LIMIT else {}
    put_floats(prim, f"drive:{motion}:physics:", {**figures, "targetPosition": joint.home * units})


def _add_mimic(prim: Prim, joint: Joint, mimic: Coupling, leader_prim: Prim, leader: Joint) -> None:
    multiplier, offset = mimic.multiplier * _units(joint) / _units(leader), mimic.offset * _units(joint)
    if _motion(joint) == _motion(leader):  # Newton's schema allows no other
        apply(prim, "NewtonMimicAPI")
        relate(prim, "newton:mimicJoint", leader_prim)
        put_floats(prim, "newton:", {"mimicCoef0": offset, "mimicCoef1": multiplier})
    # PhysX has q + gearing · q_leader + offset = 0, and names a slide's axis as it does a hinge's.
    own, leading = (f"rot{each.attributes['physics:axis'].default}" for each in (prim, leader_prim))
    apply(prim, f"PhysxMimicJointAPI:{own}")
    relate(prim, f"physxMimicJoint:{own}:referenceJoint", leader_prim)
    put(prim, f"uniform token physxMimicJoint:{own}:referenceJointAxis", leading)
    put_floats(prim, f"physxMimicJoint:{own}:", {"gearing": -multiplier, "offset": -offset})


def add_transmissions(robot: Robot, prims: Mapping[str, Prim]) -> None:
    """`prims` holds each moving joint's, by its name."""
    joints = {joint.name: joint for joint in robot.moving_joints}
    driven = {name: each for each in robot.actuators for name in (each.joints if each.tendon else each.joints[:1])}
    for name, joint in joints.items():
        if name in driven:
            _add_drive(prims[name], joint, driven[name])
        elif joint.effort and not joint.mimic:  # only a drive can state a limit, so it gets one without gains
            _add_drive(prims[name], joint, Actuator(name, (name,), joint.effort))
        if mimic := joint.mimic:
            _add_mimic(prims[name], joint, mimic, prims[mimic.leader], joints[mimic.leader])
