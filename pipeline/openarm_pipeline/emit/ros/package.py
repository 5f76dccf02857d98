"""The ament package's manifest and build file."""

from collections.abc import Iterable

from openarm_pipeline.base import layout
from openarm_pipeline.emit import xml
from openarm_pipeline.emit.obj import MESH_FOLDER
from openarm_pipeline.emit.ros.xacro import xacro_name
from openarm_pipeline.emit.xml import add
from openarm_pipeline.model.ros import RosPackage

# `hardware_interface` holds the mock. The real plugin is left out, so that the package installs without it.
_RUNS_WITH = (
    *("ament_index_python", "hardware_interface", "joint_state_publisher_gui", "launch", "launch_ros"),
    *("robot_state_publisher", "rviz2", "xacro"),
)


def package_xml(ros_package: RosPackage, robot: str) -> bytes:
    ros, package = ros_package.spec, ros_package.name
    # A manifest must give an address, and `.invalid` is reserved for those that lead nowhere (RFC 2606).
    name, email = (
        (ros.maintainer.name, ros.maintainer.email) if ros.maintainer else (package, "noreply@example.invalid")
    )
    top = xml.root("package", {"format": "3"})
    add(top, "name").text = package
    add(top, "version").text = ros.version
    add(top, "description").text = f"URDF, SRDF, meshes and ros2_control description of {robot}."
    add(top, "maintainer", email=email).text = name
    add(top, "license").text = ros.license
    add(top, "buildtool_depend").text = "ament_cmake"
    for dependency in _RUNS_WITH:
        add(top, "exec_depend").text = dependency
    add(add(top, "export"), "build_type").text = "ament_cmake"
    return xml.document(top)


def cmake_file(package: str, variants: Iterable[str]) -> bytes:
    """The names of package and variants hold no sign that CMake reads."""
    files = "".join(
        f'  "{layout.model_file("urdf", name)}" "{layout.srdf_file(name)}" "{xacro_name(name)}"\n' for name in variants
    )
    return f"""\
# {xml.NOTICE}
cmake_minimum_required(VERSION 3.16)
project({package} NONE)

find_package(ament_cmake REQUIRED)

install(FILES
{files}  DESTINATION share/${{PROJECT_NAME}})
install(DIRECTORY launch rviz DESTINATION share/${{PROJECT_NAME}})
install(DIRECTORY {MESH_FOLDER} DESTINATION share/${{PROJECT_NAME}} OPTIONAL)

ament_package()
""".encode()
