"""The ros2_control controllers of a variant, and how MoveIt reaches them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from openarm_pipeline.description.ros import RosSpec
from openarm_pipeline.emit.ros.parameters import config_name, yaml_file
from openarm_pipeline.model.planning import Group, Planning

BROADCASTER = "joint_state_broadcaster"
CONTROLLERS_FILE = "ros2_controllers.yaml"
MOVEIT_CONTROLLERS_FILE = "moveit_controllers.yaml"
_GOAL_TOLERANCE = 0.02  # of a gripper's stroke; the controller's own 0.01 is 10 mm on one that slides


@dataclass(frozen=True)
class Controller:
    name: str
    type: str
    parameters: Mapping[str, object]
    action: Mapping[str, object] | None = None
    """For MoveIt. Controllers with one are started; the others claim the same joints, and wait."""


def _trajectory(name: str, group: Group, ros: RosSpec) -> Controller:
    states = [each for each in ("position", "velocity") if each in ros.interfaces]
    return Controller(
        name,
        "joint_trajectory_controller/JointTrajectoryController",
        {"joints": group.names, "command_interfaces": ["position"], "state_interfaces": states},
        {"type": "FollowJointTrajectory", "action_ns": "follow_joint_trajectory", "joints": group.names},
    )


def _gripper(name: str, group: Group) -> Controller:
    (joint,) = group.joints
    assert joint.range and joint.effort is not None
    parameters = {
        "joint": joint.name,
        "goal_tolerance": _GOAL_TOLERANCE * (joint.range[1] - joint.range[0]),
        "max_effort": float(joint.effort),
        "allow_stalling": True,  # or else closing on an object counts as a failure
    }
    action = {"type": "GripperCommand", "action_ns": "gripper_cmd", "joints": group.names}
    return Controller(name, "position_controllers/GripperActionController", parameters, action)


def _of_group(group: Group, ros: RosSpec) -> Iterator[Controller]:
    """Following a trajectory by velocity or effort takes gains, which a description does not hold."""
    prefix = group.prefix + "gripper_" * (group.kind == "gripper")
    if "position" in ros.interfaces:
        if group.kind != "gripper":
            yield _trajectory(f"{prefix}joint_trajectory_controller", group, ros)
        else:  # the gripper's own controller reads the velocity to find a stall
            name = f"{prefix}controller"
            yield _gripper(name, group) if "velocity" in ros.interfaces else _trajectory(name, group, ros)
            return
    for interface in ("position", "velocity", "effort"):
        if interface in ros.interfaces:
            yield Controller(
                f"{prefix}forward_{interface}_controller",
                "forward_command_controller/ForwardCommandController",
                {"joints": group.names, "interface_name": interface},
            )


def controllers(planning: Planning, ros: RosSpec) -> list[Controller]:
    return [controller for group in planning.groups for controller in _of_group(group, ros)]


def controller_files(variant: str, planning: Planning, ros: RosSpec) -> dict[str, bytes]:
    found = controllers(planning, ros)
    types = {BROADCASTER: "joint_state_broadcaster/JointStateBroadcaster"} | {each.name: each.type for each in found}
    manager = {"update_rate": ros.update_rate, **{name: {"type": kind} for name, kind in types.items()}}
    nodes = {"controller_manager": manager, **{each.name: each.parameters for each in found}}
    actions = {each.name: {**each.action, "default": True} for each in found if each.action}
    moveit: dict[str, object] = {
        "moveit_controller_manager": "moveit_simple_controller_manager/MoveItSimpleControllerManager"
    }
    if actions:  # a parameter cannot be an empty list
        moveit["moveit_simple_controller_manager"] = {"controller_names": list(actions), **actions}
    return {
        config_name(variant, CONTROLLERS_FILE): yaml_file({name: {"ros__parameters": nodes[name]} for name in nodes}),
        config_name(variant, MOVEIT_CONTROLLERS_FILE): yaml_file(moveit),
    }
