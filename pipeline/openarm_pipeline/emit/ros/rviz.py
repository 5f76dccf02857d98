"""A variant's RViz configurations."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from openarm_pipeline.base.spatial import Pose
from openarm_pipeline.emit.ros.parameters import quoted
from openarm_pipeline.emit.xml import NOTICE
from openarm_pipeline.model.robot import Robot

MOVEIT_RVIZ_FILE = "moveit.rviz"
_BACKGROUND = "125; 145; 170"  # a black robot is lost on RViz's own dark grey
_ENCLOSURE_ALPHA = 0.15


def rviz_name(variant: str) -> str:
    return f"rviz/{variant}.rviz"


def _enclosures(robot: Robot, X_WL: Mapping[str | None, Pose]) -> Iterator[str]:
    """The links that stand around all joints, such as a booth, and so may hide the robot."""
    joints = np.array([X_WL[link.name].position for link in robot.links if link.joint.type != "fixed"])
    if len(joints) < 3:  # so few may lie in the base's own housing
        return
    for link in robot.rigid_bodies().get(None, []):
        poses = ((shape.mesh.mesh, X_WL[link.name] @ shape.pose) for shape in link.visuals if shape.mesh)
        drawn = (mesh.transformed(pose).vertices for mesh, pose in poses)
        if any(((points.min(axis=0) < joints) & (joints < points.max(axis=0))).all() for points in drawn):
            yield link.name


def _robot_display(enclosures: Sequence[str]) -> str:
    display = """\
    - Class: rviz_default_plugins/RobotModel
      Name: Robot
      Enabled: true
      Value: true
      Description Source: Topic
      Description Topic: {Value: /robot_description, Durability Policy: Transient Local}"""
    links = "".join(f"\n        {quoted(name)}: {{Alpha: {_ENCLOSURE_ALPHA}, Value: true}}" for name in enclosures)
    return f"{display}\n      Links:{links}" if links else display


def _planning_display(group: str) -> str:
    return f"""\
    - Class: moveit_rviz_plugin/MotionPlanning
      Name: MotionPlanning
      Enabled: true
      Value: true
      Robot Description: robot_description
      Planning Scene Topic: /monitored_planning_scene
      Planned Path: {{Trajectory Topic: /display_planned_path}}
      Planning Request: {{Planning Group: {quoted(group)}}}"""


def rviz_file(robot: Robot, group: str | None = None) -> bytes:
    """With MoveIt's display for a planning `group`. The view takes in the links' origins at the zero pose."""
    X_WL = robot.zero_poses()
    enclosures = list(_enclosures(robot, X_WL))
    outside = (None, *enclosures) if enclosures else ()
    origins = np.array([pose.position for name, pose in X_WL.items() if name not in outside])
    x, y, z = (round(float(value), 2) + 0.0 for value in np.round(origins.min(axis=0) + origins.max(axis=0), 6) / 2)
    distance = max(2.5 * float(np.linalg.norm(np.ptp(origins, axis=0))), 0.5)
    return f"""\
# {NOTICE}
Panels:
  - {{Class: rviz_common/Displays, Name: Displays}}
Visualization Manager:
  Global Options:
    Background Color: {_BACKGROUND}
    Fixed Frame: {quoted(robot.world or robot.links[0].name)}
  Displays:
    - {{Class: rviz_default_plugins/Grid, Name: Grid, Enabled: true, Value: true, Cell Size: 0.1, Plane Cell Count: 20}}
{_planning_display(group) if group else _robot_display(enclosures)}
    - {{Class: rviz_default_plugins/TF, Name: Frames, Enabled: false, Value: false, Marker Scale: 0.2}}
  Tools:
    - Class: rviz_default_plugins/Interact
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
