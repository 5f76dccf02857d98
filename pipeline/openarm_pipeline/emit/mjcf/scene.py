"""Where the scene's floor goes."""

import math

import numpy as np

from openarm_pipeline.base.spatial import Array, Pose
from openarm_pipeline.model.robot import Robot, Shape
from openarm_pipeline.model.statics import link_poses

_TOUCHING = 1e-4  # a wheel that stands on the floor


def _bottom(shape: Shape, X_WS: Pose) -> float:
    up: Array = X_WS.rotation[2]
    if shape.mesh:
        depth = -(shape.mesh.mesh.vertices @ up).min()
    elif shape.kind == "box":
        depth = np.abs(up) @ shape.size / 2
    elif shape.kind == "cylinder":
        depth = shape.size[0] * math.hypot(up[0], up[1]) + shape.size[1] * abs(up[2]) / 2
    else:
        depth = shape.size[0]
    return float(X_WS.position[2] - depth)


def floor_height(robot: Robot) -> float:
    """Zero, unless a moving link reaches below that at home, as a hanging arm does: then 1 to 2 cm under it."""
    poses = link_poses(robot, np.array([[joint.home for joint in robot.moving_joints]]))
    moving: set[str | None] = set()
    lowest = 0.0
    for link in robot.links:
        if link.joint.type != "fixed" or link.joint.parent in moving:
            moving.add(link.name)
            X_WL = Pose(*(values[0] for values in poses[link.name]))
            lowest = min([lowest, *(_bottom(shape, X_WL @ shape.pose) for shape in link.collisions)])
    return 0.0 if lowest > -_TOUCHING else (math.floor(round(lowest * 100, 6)) - 1) / 100
