"""A variant's RViz configurations."""

import numpy as np

from openarm_pipeline.base.spatial import Pose
from openarm_pipeline.emit.ros.parameters import quoted
from openarm_pipeline.emit.xml import NOTICE
from openarm_pipeline.model.robot import Robot

MOVEIT_RVIZ_FILE = "moveit.rviz"
_ROBOT_DISPLAY = """\
    - Class: rviz_default_plugins/RobotModel
      Name: Robot
      Enabled: true
      Value: true
      Description Source: Topic
      Description Topic: {Value: /robot_description, Durability Policy: Transient Local}"""


def rviz_name(variant: str) -> str:
    return f"rviz/{variant}.rviz"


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
    Fixed Frame: {quoted(robot.world or robot.links[0].name)}
  Displays:
    - {{Class: rviz_default_plugins/Grid, Name: Grid, Enabled: true, Value: true, Cell Size: 0.1, Plane Cell Count: 20}}
{_planning_display(group) if group else _ROBOT_DISPLAY}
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
