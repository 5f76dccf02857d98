"""The ROS 2 package of a description, with a ros2_control system for each arm that moves."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from openarm_pipeline.base.errors import unknown
from openarm_pipeline.description import Description
from openarm_pipeline.description.ros import PACKAGE_NAME, Hardware, RosSpec
from openarm_pipeline.model.robot import Arm, Joint, Robot

MOCK_ARGUMENT = "use_mock_hardware"


@dataclass(frozen=True)
class System:
    name: str
    joints: tuple[Joint, ...]
    """Those that mimic no other."""
    parameters: Mapping[str, str]
    arguments: Mapping[str, str]
    """For some of the parameters, the xacro argument that sets it."""


@dataclass(frozen=True)
class RosPackage:
    name: str
    spec: RosSpec
    systems: Mapping[str, tuple[System, ...]]
    """By variant; none for one whose hand-written URDF has its own."""


def _moving_arms(robot: Robot) -> list[Arm]:
    return [arm for arm in robot.arms if arm.joints]


def _systems(d: Description, hardware: Hardware | None, robot: Robot) -> tuple[System, ...]:
    if any(extra.root.find("ros2_control") is not None for extra in robot.extras.get("urdf", ())):
        if hardware:
            message = f"{robot.name} also has a <ros2_control> in its `extra_urdf`; keep one of the two"
            raise d.error(("ros", "hardware"), message)
        return ()
    arms, joints = _moving_arms(robot), {joint.name: joint for joint in robot.moving_joints}
    prefixes = [arm.prefix for arm in arms]
    systems = []
    for arm in arms:
        parameters = hardware.parameters | hardware.mounts.get(arm.label, {}) if hardware else {}
        word = re.sub(r"[^A-Za-z0-9_]", "_", arm.label) + "_" if len(arms) > 1 else ""
        arguments = {name: word + name for name in (hardware.arguments if hardware else ()) if name in parameters}
        name = f"{arm.prefix}{word if prefixes.count(arm.prefix) > 1 else ''}hardware_interface"
        commanded = tuple(joints[joint] for joint in arm.joints if not joints[joint].mimic)
        systems.append(System(name, commanded, parameters, arguments))
    taken = [MOCK_ARGUMENT, *(argument for system in systems for argument in system.arguments.values())]
    if twice := [argument for argument in taken if taken.count(argument) > 1]:
        raise d.error(("ros", "hardware", "arguments"), f"{robot.name} would have two arguments called {twice[0]!r}")
    return tuple(systems)


def _check_mounts(d: Description, hardware: Hardware, variants: Mapping[str, Robot]) -> None:
    """Parameters that miss their arm would send one arm's commands down another's bus."""
    key = ("ros", "hardware", "mounts")
    labels = dict.fromkeys(arm.label for robot in variants.values() for arm in _moving_arms(robot))
    if strangers := [label for label in hardware.mounts if label not in labels]:
        raise d.error((*key, strangers[0]), unknown("moving mount", strangers[0], labels))
    if hardware.mounts and (missed := [label for label in labels if label not in hardware.mounts]):
        raise d.error(key, f"says nothing of the mount {missed[0]!r}; add it, with {{}} if it needs no parameters")


def ros_package(d: Description, variants: Mapping[str, Robot]) -> RosPackage | None:
    if d.ros is None:
        return None
    if d.ros.package is None and not re.fullmatch(PACKAGE_NAME, d.name):
        rule = "a small letter, then small letters, digits and '_'"
        raise d.error(("ros",), f"{d.name!r} cannot name a ROS package; add `package`, of {rule}")
    if d.ros.hardware:
        _check_mounts(d, d.ros.hardware, variants)
    systems = {name: _systems(d, d.ros.hardware, robot) for name, robot in variants.items()}
    return RosPackage(d.ros.package or d.name, d.ros, systems)
