"""The scene: a robot on a floor."""

import math

import numpy as np

from openarm_pipeline.base import layout
from openarm_pipeline.base.spatial import Array, Pose, frozen
from openarm_pipeline.emit import xml
from openarm_pipeline.emit.mjcf.robot import add_keys, placement, stepping
from openarm_pipeline.emit.xml import add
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
    elif shape.kind == "capsule":
        depth = shape.size[0] + shape.size[1] * abs(up[2]) / 2
    else:
        depth = shape.size[0]
    return float(X_WS.position[2] - depth)


def floor_height(robot: Robot) -> float:
    """Zero, unless a moving link reaches below that at home, as a hanging arm does: then 1 to 2 cm under it."""
    poses = link_poses(robot, np.array([[joint.home for joint in robot.moving_joints]]))
    moving: set[str | None] = set()
    lowest = 0.0
    for link in robot.links:
        if not link.joint.welds or link.joint.parent in moving:
            moving.add(link.name)
            X_WL = Pose(*(values[0] for values in poses[link.name]))
            lowest = min([lowest, *(_bottom(shape, X_WL @ shape.pose) for shape in link.collisions)])
    return 0.0 if lowest > -_TOUCHING else (math.floor(round(lowest * 100, 6)) - 1) / 100


def scene_file(robot: Robot, options: dict[str, str] | None = None) -> bytes:
    """The robot on a floor, under a sky and a light. `options` replace those that the robot leaves to its scene."""
    top = xml.root("mujoco", {"model": f"{robot.name} scene"})
    add(top, "include", file=layout.model_file("mjcf", robot.name))
    if "stepping" in robot.left_to_scene:
        add(top, "option", stepping(robot) | (options or {}))
    visual = add(top, "visual")
    add(visual, "headlight", diffuse="0.55 0.55 0.55", ambient="0.35 0.35 0.35", specular="0.1 0.1 0.1")
    add(visual, "global", azimuth="150", elevation="-15", offwidth="1600", offheight="1200")
    asset = add(top, "asset")
    sky = {"rgb1": "0.93 0.95 0.98", "rgb2": "0.55 0.63 0.73", "width": "64", "height": "384"}
    add(asset, "texture", {"type": "skybox", "builtin": "gradient", **sky})
    tiles = {"rgb1": "0.62 0.66 0.71", "rgb2": "0.56 0.6 0.66", "width": "128", "height": "128"}
    add(asset, "texture", {"name": "scene_floor", "type": "2d", "builtin": "checker", **tiles})
    add(asset, "material", name="scene_floor", texture="scene_floor", texuniform="true", texrepeat="4 4")
    world = add(top, "worldbody")
    add(world, "light", pos="1 -0.5 2.5", dir="-0.4 0.2 -1", directional="true", diffuse="0.5 0.5 0.5")
    level = placement(Pose(position=frozen([0, 0, floor_height(robot)])))
    add(world, "geom", {"name": "floor", "type": "plane", "size": "0 0 0.05", **level, "material": "scene_floor"})
    if "keys" in robot.left_to_scene:
        add_keys(top, robot)
    return xml.document(top)
