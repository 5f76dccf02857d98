"""USD, for Isaac Sim and Newton: each variant's physics as text, and one binary layer with the meshes of all."""

from openarm_pipeline.base import layout
from openarm_pipeline.model.robot_set import RobotSet


def usd_files(robots: RobotSet) -> dict[str, bytes]:
    # These import usd-core, which is an extra.
    from openarm_pipeline.emit.usd.geometry import GEOMETRY, geometry_file, mesh_paths
    from openarm_pipeline.emit.usd.robot import usd_file

    meshes = {file.stem: file for robot in robots.variants.values() for file in robot.meshes}
    paths = mesh_paths(meshes)
    files = {layout.model_file("usd", name): usd_file(robot, paths) for name, robot in robots.variants.items()}
    return files | ({GEOMETRY: geometry_file(meshes)} if meshes else {})
