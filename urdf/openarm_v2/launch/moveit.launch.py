# Written by `openarm-models build`. Change the description, not this file.
"""Run the robot under ros2_control and MoveIt. The hardware is a mock unless you pass use_fake_hardware:=false."""

from pathlib import Path

from ament_index_python.packages import get_package_share_directory
from launch import LaunchDescription
from launch.actions import DeclareLaunchArgument, OpaqueFunction
from launch.conditions import IfCondition
from launch.substitutions import LaunchConfiguration
from launch_ros.actions import Node
from moveit_configs_utils import MoveItConfigsBuilder

PACKAGE = "openarm_v2"
DEFAULT_VARIANT = "openarm_pedestal"
CONTROLLERS = {
    "openarm_left": [
        "joint_state_broadcaster",
        "joint_trajectory_controller",
        "gripper_controller",
    ],
    "openarm_right": [
        "joint_state_broadcaster",
        "joint_trajectory_controller",
        "gripper_controller",
    ],
    "openarm_bimanual": [
        "joint_state_broadcaster",
        "left_joint_trajectory_controller",
        "left_gripper_controller",
        "right_joint_trajectory_controller",
        "right_gripper_controller",
    ],
    "openarm_pedestal": [
        "joint_state_broadcaster",
        "left_joint_trajectory_controller",
        "left_gripper_controller",
        "right_joint_trajectory_controller",
        "right_gripper_controller",
    ],
    "openarm_cell": [
        "joint_state_broadcaster",
        "cell_joint_trajectory_controller",
        "left_joint_trajectory_controller",
        "left_gripper_controller",
        "right_joint_trajectory_controller",
        "right_gripper_controller",
    ],
}
XACRO_ARGUMENTS = {
    "openarm_left": [
        "use_fake_hardware",
        "use_mock_hardware",
        "hardware_plugin",
        "can_fd",
        "can_interface",
        "left_can_interface",
    ],
    "openarm_right": [
        "use_fake_hardware",
        "use_mock_hardware",
        "hardware_plugin",
        "can_fd",
        "can_interface",
        "right_can_interface",
    ],
    "openarm_bimanual": [
        "use_fake_hardware",
        "use_mock_hardware",
        "hardware_plugin",
        "can_fd",
        "left_can_interface",
        "right_can_interface",
    ],
    "openarm_pedestal": [
        "use_fake_hardware",
        "use_mock_hardware",
        "hardware_plugin",
        "can_fd",
        "left_can_interface",
        "right_can_interface",
    ],
    "openarm_cell": [
        "use_fake_hardware",
        "use_mock_hardware",
        "cell_hardware_plugin",
        "hardware_plugin",
        "can_fd",
        "left_can_interface",
        "right_can_interface",
    ],
}
ALL_XACRO_ARGUMENTS = sorted(set().union(*XACRO_ARGUMENTS.values()))


def nodes(context):
    share = Path(get_package_share_directory(PACKAGE))
    variant = LaunchConfiguration("variant").perform(context)
    given = {name: value for name in ALL_XACRO_ARGUMENTS if (value := LaunchConfiguration(name).perform(context))}
    if unknown := sorted(given.keys() - XACRO_ARGUMENTS[variant]):
        raise ValueError(f"{variant} has no argument {unknown[0]}; it has {', '.join(XACRO_ARGUMENTS[variant])}")
    moveit = (
        MoveItConfigsBuilder(variant, package_name=PACKAGE)
        .robot_description(file_path=f"{variant}.urdf.xacro", mappings=given)
        .robot_description_semantic(file_path=f"config/{variant}/moveit.srdf")
        .robot_description_kinematics(file_path=f"config/{variant}/kinematics.yaml")
        .joint_limits(file_path=f"config/{variant}/joint_limits.yaml")
        .trajectory_execution(file_path=f"config/{variant}/moveit_controllers.yaml")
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
            parameters=[str(share / f"config/{variant}/ros2_controllers.yaml")],
            remappings=[("~/robot_description", "/robot_description")],
            output="screen",
        ),
        Node(package="controller_manager", executable="spawner", arguments=CONTROLLERS[variant]),
        Node(package="moveit_ros_move_group", executable="move_group", parameters=[moveit.to_dict()], output="screen"),
        Node(
            package="rviz2",
            executable="rviz2",
            arguments=["-d", str(share / f"config/{variant}/moveit.rviz")],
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
