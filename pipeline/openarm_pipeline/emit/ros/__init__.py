"""The files that make the URDF folder a ROS 2 package."""

from openarm_pipeline.base import layout
from openarm_pipeline.emit.ros.controllers import controller_files
from openarm_pipeline.emit.ros.entry import entry_files
from openarm_pipeline.emit.ros.launch import DISPLAY_LAUNCH, MOVEIT_LAUNCH, display_launch, moveit_launch
from openarm_pipeline.emit.ros.materials import material_files, painted_meshes
from openarm_pipeline.emit.ros.moveit import moveit_files
from openarm_pipeline.emit.ros.package import cmake_file, package_xml
from openarm_pipeline.emit.ros.parameters import config_name
from openarm_pipeline.emit.ros.rviz import MOVEIT_RVIZ_FILE, rviz_file, rviz_name
from openarm_pipeline.emit.ros.xacro import xacro_file
from openarm_pipeline.emit.urdf import urdf_files
from openarm_pipeline.model.robot import MeshFile
from openarm_pipeline.model.robot_set import RobotSet
from openarm_pipeline.model.ros import RosPackage


def _configuration(robots: RobotSet, package: RosPackage) -> dict[str, bytes]:
    files = {DISPLAY_LAUNCH: display_launch(package.name, list(robots.variants), robots.scene)}
    moving = [name for name, planning in package.planning.items() if planning.groups]
    for name in moving:
        robot, planning = robots.variants[name], package.planning[name]
        files |= controller_files(name, planning, package.spec)
        first = max(planning.arms or planning.groups, key=lambda group: len(group.joints))
        files[config_name(name, MOVEIT_RVIZ_FILE)] = rviz_file(robot, first.name)
    if moving:
        files[MOVEIT_LAUNCH] = moveit_launch(package, moving, robots.scene if robots.scene in moving else moving[0])
    for name, robot in robots.variants.items():
        files |= {rviz_name(name): rviz_file(robot), **moveit_files(robot, package.planning[name])}
    files |= {rviz_name(name): files[rviz_name(variant)] for name, variant in package.views.items()}
    for path, entry in package.entries.items():
        files |= entry_files(path, entry, package.spec.hardware)
    return files


def urdf_folder(robots: RobotSet) -> dict[str, bytes | MeshFile]:
    """The URDFs, and with a `ros` block the package around them. Its painted meshes take the place of the bare ones."""
    files = urdf_files(robots)
    if (package := robots.ros) is None:
        return files
    variants, configuration = robots.variants, _configuration(robots, package)
    painted = painted_meshes(variants.values())
    for name, robot in variants.items():
        urdf = files[layout.model_file("urdf", name)]
        assert isinstance(urdf, bytes)
        files[layout.xacro_file(name)] = xacro_file(robot, urdf, package, painted)
    return {
        **files,
        **material_files(painted, variants[robots.scene].colors),
        **configuration,
        "package.xml": package_xml(package, robots.name),
        "CMakeLists.txt": cmake_file(package.name, variants, configuration),
    }
