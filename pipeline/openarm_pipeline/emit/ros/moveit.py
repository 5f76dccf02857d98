"""A variant's configuration for MoveIt: its SRDF, joint limits and inverse kinematics."""

from dataclasses import replace

from openarm_pipeline.emit import xml
from openarm_pipeline.emit.ros.macros import keep_as_text
from openarm_pipeline.emit.ros.parameters import config_name, yaml_file
from openarm_pipeline.emit.srdf import srdf_tree
from openarm_pipeline.model.planning import Group, Planning
from openarm_pipeline.model.robot import Joint, Robot
from openarm_validation.model.robot import NO_LIMIT

LIMITS_FILE = "joint_limits.yaml"
KINEMATICS_FILE = "kinematics.yaml"
_SCALING = 0.1  # of the limits, for a request that states none; as MoveIt's Setup Assistant has it


def srdf_name(variant: str) -> str:
    return config_name(variant, "moveit.srdf")


def _srdf(robot: Robot, planning: Planning) -> bytes:
    """Closed fingers touch, and MoveIt plans nothing from a state in collision. A simulator needs that contact."""
    known = set(map(frozenset, robot.excludes))
    pairs = [(arm.hand.fingers[0], arm.hand.fingers[1]) for arm in robot.arms if arm.hand]
    fingers = {pair: "Default" for pair in pairs if frozenset(pair) not in known}
    top = srdf_tree(replace(robot, excludes={**robot.excludes, **fingers}), planning)
    keep_as_text(top)  # MoveIt passes it through xacro
    return xml.document(top)


def _limits(joint: Joint, acceleration: float) -> dict[str, object]:
    limits: dict[str, object] = {}
    if joint.range and max(map(abs, joint.range)) < NO_LIMIT:
        low, high = map(float, joint.range)
        limits = {"has_position_limits": True, "min_position": low, "max_position": high}
    for name, limit in (("velocity", joint.speed), ("acceleration", acceleration), ("effort", joint.effort)):
        limits[f"has_{name}_limits"] = limited = bool(limit and limit < NO_LIMIT)
        if limit and limited:
            limits[f"max_{name}"] = float(limit)
    return limits


def _solver(group: Group) -> dict[str, object]:
    return {
        "kinematics_solver": "kdl_kinematics_plugin/KDLKinematicsPlugin",
        "kinematics_solver_search_resolution": 0.005,
        "kinematics_solver_timeout": 0.05,
        "position_only_ik": len(group.joints) < 6,  # fewer joints reach almost no full pose
    }


def moveit_files(robot: Robot, planning: Planning) -> dict[str, bytes]:
    joints = (joint for group in planning.groups for joint in group.joints)
    limits = {
        "default_velocity_scaling_factor": _SCALING,
        "default_acceleration_scaling_factor": _SCALING,
        "joint_limits": {joint.name: _limits(joint, planning.accelerations[joint.name]) for joint in joints},
    }
    note = "The accelerations are a choice, `ros.moveit.acceleration`. The other limits are those of the URDF."
    solvers = {group.name: _solver(group) for group in planning.groups if group.chain and len(group.joints) > 1}
    return {
        srdf_name(robot.name): _srdf(robot, planning),
        config_name(robot.name, LIMITS_FILE): yaml_file(limits, note),
        config_name(robot.name, KINEMATICS_FILE): yaml_file(solvers),
    }
