# Written by `openarm-models build`. Change the description, not this file.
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

PACKAGE = "openarm_v2"
VARIANTS = ["openarm_left", "openarm_right", "openarm_bimanual", "openarm_pedestal", "openarm_cell"]
DEFAULT_VARIANT = "openarm_pedestal"


def nodes(context):
    share = Path(get_package_share_directory(PACKAGE))
    variant = LaunchConfiguration("variant").perform(context)
    urdf = xacro.process_file(str(share / f"{variant}.urdf.xacro")).toxml()
    return [
        Node(
            package="robot_state_publisher",
            executable="robot_state_publisher",
            parameters=[{"robot_description": ParameterValue(urdf, value_type=str)}],
        ),
        Node(
            package="joint_state_publisher_gui",
            executable="joint_state_publisher_gui",
            condition=IfCondition(LaunchConfiguration("sliders")),
        ),
        Node(package="rviz2", executable="rviz2", arguments=["-d", str(share / f"rviz/{variant}.rviz")]),
    ]


def generate_launch_description():
    return LaunchDescription(
        [
            DeclareLaunchArgument("variant", default_value=DEFAULT_VARIANT, choices=VARIANTS),
            DeclareLaunchArgument("sliders", default_value="true", description="false, if /joint_states has a source"),
            OpaqueFunction(function=nodes),
        ]
    )
