"""MJCF, in the order and manner of MuJoCo Menagerie."""

from openarm_pipeline.base import layout
from openarm_pipeline.emit.mjcf.mjx import mjx_files
from openarm_pipeline.emit.mjcf.robot import mjcf_file
from openarm_pipeline.emit.mjcf.scene import scene_file
from openarm_pipeline.emit.obj import mesh_files
from openarm_pipeline.model.robot import MeshFile
from openarm_pipeline.model.robot_set import RobotSet


def mjcf_files(robots: RobotSet) -> dict[str, bytes | MeshFile]:
    models = {layout.model_file("mjcf", robot.name): mjcf_file(robot) for robot in robots.robots} | mjx_files(robots)
    return {**mesh_files(robots.robots), **models, layout.SCENE: scene_file(robots.variants[robots.scene])}
