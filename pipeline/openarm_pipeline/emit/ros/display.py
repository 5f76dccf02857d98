"""The launch file that shows the robot with a slider for each joint, and its RViz configuration."""

import json
from collections.abc import Sequence

import numpy as np

from openarm_pipeline.base.spatial import Pose
from openarm_pipeline.emit.ros.xacro import xacro_name
from openarm_pipeline.emit.xml import NOTICE
from openarm_pipeline.model.robot import Robot

LAUNCH_FILE = "launch/display.launch.py"


def rviz_name(variant: str) -> str:
    return f"rviz/{variant}.rviz"


def _quoted(value: object) -> str:
    """As Python and YAML both read it."""
    return json.dumps(value, ensure_ascii=False)


def launch_file(package: str, variants: Sequence[str], default: str) -> bytes:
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

PACKAGE = {_quoted(package)}
VARIANTS = {_quoted(list(variants))}
DEFAULT_VARIANT = {_quoted(default)}


def nodes(context):
    share = Path(get_package_share_directory(PACKAGE))
    variant = LaunchConfiguration("variant").perform(context)
    urdf = xacro.process_file(str(share / f"{xacro_name("{variant}")}")).toxml()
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


def rviz_file(robot: Robot) -> bytes:
    """The view takes in the links' origins at the zero pose."""
    X_WL: dict[str | None, Pose] = {None: Pose()}
    for link in robot.links:
        X_WL[link.name] = X_WL[link.joint.parent] @ link.joint.origin
    origins = np.array([pose.position for pose in X_WL.values()])
    x, y, z = (round(float(value), 2) + 0.0 for value in np.round(origins.min(axis=0) + origins.max(axis=0), 6) / 2)
    distance = max(2.5 * float(np.linalg.norm(np.ptp(origins, axis=0))), 0.5)
    return f"""\
# {NOTICE}
Panels:
  - {{Class: rviz_common/Displays, Name: Displays}}
Visualization Manager:
  Global Options:
    Fixed Frame: {_quoted(robot.world or robot.links[0].name)}
  Displays:
    - {{Class: rviz_default_plugins/Grid, Name: Grid, Enabled: true, Value: true, Cell Size: 0.1, Plane Cell Count: 20}}
    - Class: rviz_default_plugins/RobotModel
      Name: Robot
      Enabled: true
      Value: true
      Description Source: Topic
      Description Topic: {{Value: /robot_description, Durability Policy: Transient Local}}
    - {{Class: rviz_default_plugins/TF, Name: Frames, Enabled: false, Value: false, Marker Scale: 0.2}}
  Tools:
    - Class: rviz_default_plugins/MoveCamera
  Views:
    Current:
      Class: rviz_default_plugins/Orbit
      Distance: {distance:.1f}
      Focal Point: {{X: {x}, Y: {y}, Z: {z}}}
      Pitch: 0.3
      Yaw: 0.6
Window Geometry: {{Width: 1200, Height: 900}}
""".encode()
