"""The launch files: one shows the robot with a slider for each joint, and one runs it under MoveIt."""

from collections.abc import Mapping, Sequence

from openarm_pipeline.base import layout
from openarm_pipeline.emit.ros.controllers import BROADCASTER, CONTROLLERS_FILE, MOVEIT_CONTROLLERS_FILE, controllers
from openarm_pipeline.emit.ros.moveit import KINEMATICS_FILE, LIMITS_FILE, srdf_name
from openarm_pipeline.emit.ros.parameters import config_name, quoted
from openarm_pipeline.emit.ros.rviz import MOVEIT_RVIZ_FILE, rviz_name
from openarm_pipeline.emit.xml import NOTICE
from openarm_pipeline.model.ros import FAKE_ARGUMENT, MOCK_ARGUMENT, RosPackage, argument_names

DISPLAY_LAUNCH = "launch/display.launch.py"
MOVEIT_LAUNCH = "launch/moveit.launch.py"


def display_launch(package: str, variants: Sequence[str], default: str) -> bytes:
    return f'''\
# {NOTICE}
"""Show the robot in RViz, with a slider for each joint. No hardware is started."""

from pathlib import Path

import xacro
from ament_index_python.packages import get_package_share_directory
from launch import LaunchDescription
from launch.actions import DeclareLaunchArgument, OpaqueFunction
from launch.conditions import IfCondition
from launch.substitutions import LaunchConfiguration
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

PACKAGE = {quoted(package)}
VARIANTS = {quoted(list(variants))}
DEFAULT_VARIANT = {quoted(default)}


def nodes(context):
    share = Path(get_package_share_directory(PACKAGE))
    variant = LaunchConfiguration("variant").perform(context)
    urdf = xacro.process_file(str(share / f"{layout.xacro_file("{variant}")}")).toxml()
    return [
        Node(
            package="robot_state_publisher",
            executable="robot_state_publisher",
            parameters=[{{"robot_description": ParameterValue(urdf, value_type=str)}}],
        ),
        Node(
            package="joint_state_publisher_gui",
            executable="joint_state_publisher_gui",
            condition=IfCondition(LaunchConfiguration("sliders")),
        ),
        Node(package="rviz2", executable="rviz2", arguments=["-d", str(share / f"{rviz_name("{variant}")}")]),
    ]


def generate_launch_description():
    return LaunchDescription(
        [
            DeclareLaunchArgument("variant", default_value=DEFAULT_VARIANT, choices=VARIANTS),
            DeclareLaunchArgument("sliders", default_value="true", description="false, if /joint_states has a source"),
            OpaqueFunction(function=nodes),
        ]
    )
'''.encode()


def _table(lists: Mapping[str, Sequence[str]]) -> str:
    rows = (
        f"    {quoted(key)}: [\n" + "".join(f"        {quoted(name)},\n" for name in names) + "    ],\n"
        for key, names in lists.items()
    )
    return f"{{\n{''.join(rows)}}}"


def moveit_launch(package: RosPackage, variants: Sequence[str], default: str) -> bytes:
    started = {
        name: [BROADCASTER, *(each.name for each in controllers(package.planning[name], package.spec) if each.action)]
        for name in variants
    }
    arguments = {name: [FAKE_ARGUMENT, MOCK_ARGUMENT, *argument_names(package.systems[name])] for name in variants}
    return f'''\
# {NOTICE}
"""Run the robot under ros2_control and MoveIt. The hardware is a mock unless you pass {FAKE_ARGUMENT}:=false."""

from pathlib import Path

from ament_index_python.packages import get_package_share_directory
from launch import LaunchDescription
from launch.actions import DeclareLaunchArgument, OpaqueFunction
from launch.conditions import IfCondition
from launch.substitutions import LaunchConfiguration
from launch_ros.actions import Node
from moveit_configs_utils import MoveItConfigsBuilder

PACKAGE = {quoted(package.name)}
DEFAULT_VARIANT = {quoted(default)}
CONTROLLERS = {_table(started)}
XACRO_ARGUMENTS = {_table(arguments)}
ALL_XACRO_ARGUMENTS = sorted(set().union(*XACRO_ARGUMENTS.values()))


def nodes(context):
    share = Path(get_package_share_directory(PACKAGE))
    variant = LaunchConfiguration("variant").perform(context)
    given = {{name: value for name in ALL_XACRO_ARGUMENTS if (value := LaunchConfiguration(name).perform(context))}}
    if unknown := sorted(given.keys() - XACRO_ARGUMENTS[variant]):
        raise ValueError(f"{{variant}} has no argument {{unknown[0]}}; it has {{', '.join(XACRO_ARGUMENTS[variant])}}")
    moveit = (
        MoveItConfigsBuilder(variant, package_name=PACKAGE)
        .robot_description(file_path=f"{layout.xacro_file("{variant}")}", mappings=given)
        .robot_description_semantic(file_path=f"{srdf_name("{variant}")}")
        .robot_description_kinematics(file_path=f"{config_name("{variant}", KINEMATICS_FILE)}")
        .joint_limits(file_path=f"{config_name("{variant}", LIMITS_FILE)}")
        .trajectory_execution(file_path=f"{config_name("{variant}", MOVEIT_CONTROLLERS_FILE)}")
        .planning_pipelines(pipelines=["ompl"])
        .to_moveit_configs()
    )
    return [
        Node(
            package="robot_state_publisher",
            executable="robot_state_publisher",
            parameters=[moveit.robot_description],
        ),
        Node(
            package="controller_manager",
            executable="ros2_control_node",
            parameters=[str(share / f"{config_name("{variant}", CONTROLLERS_FILE)}")],
            remappings=[("~/robot_description", "/robot_description")],
            output="screen",
        ),
        Node(package="controller_manager", executable="spawner", arguments=CONTROLLERS[variant]),
        Node(package="moveit_ros_move_group", executable="move_group", parameters=[moveit.to_dict()], output="screen"),
        Node(
            package="rviz2",
            executable="rviz2",
            arguments=["-d", str(share / f"{config_name("{variant}", MOVEIT_RVIZ_FILE)}")],
            parameters=[moveit.to_dict()],
            condition=IfCondition(LaunchConfiguration("rviz")),
        ),
    ]


def generate_launch_description():
    return LaunchDescription(
        [
            DeclareLaunchArgument("variant", default_value=DEFAULT_VARIANT, choices=list(CONTROLLERS)),
            DeclareLaunchArgument("rviz", default_value="true"),
            *(DeclareLaunchArgument(name, default_value="", description="For xacro") for name in ALL_XACRO_ARGUMENTS),
            OpaqueFunction(function=nodes),
        ]
    )
'''.encode()
