"""The files that make the URDF folder a ROS 2 package."""

from openarm_pipeline.emit.ros.display import LAUNCH_FILE, launch_file, rviz_file, rviz_name
from openarm_pipeline.emit.ros.package import cmake_file, package_xml
from openarm_pipeline.emit.ros.xacro import xacro_file, xacro_name
from openarm_pipeline.model.robot_set import RobotSet


def ros_files(robots: RobotSet) -> dict[str, bytes]:
    """None without a `ros` block."""
    if (package := robots.ros) is None:
        return {}
    files = {
        "package.xml": package_xml(package, robots.name),
        "CMakeLists.txt": cmake_file(package.name, robots.variants),
        LAUNCH_FILE: launch_file(package.name, list(robots.variants), robots.scene),
    }
    for name, robot in robots.variants.items():
        files[xacro_name(name)] = xacro_file(robot, package)
        files[rviz_name(name)] = rviz_file(robot)
    return files
