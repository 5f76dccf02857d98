"""The ament package's manifest and build file."""

from collections.abc import Iterable

from openarm_pipeline.base import layout
from openarm_pipeline.emit import xml
from openarm_pipeline.emit.obj import MESH_FOLDER
from openarm_pipeline.emit.xml import add
from openarm_pipeline.model.ros import RosPackage

# `hardware_interface` holds the mock. The real plugin is left out, so that the package installs without it.
_RUNS_WITH = (
    *("ament_index_python", "hardware_interface", "joint_state_publisher_gui", "launch", "launch_ros"),
    *("robot_state_publisher", "rviz2", "xacro"),
    *("controller_manager", "forward_command_controller", "gripper_controllers", "joint_state_broadcaster"),
    *("joint_trajectory_controller", "moveit_configs_utils", "moveit_kinematics", "moveit_planners_ompl"),
    *("moveit_ros_move_group", "moveit_ros_visualization", "moveit_simple_controller_manager"),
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
    add(top, "description").text = f"URDF, meshes, and ros2_control and MoveIt configuration of {robot}."
    add(top, "maintainer", email=email).text = name
    add(top, "license").text = ros.license
    add(top, "buildtool_depend").text = "ament_cmake"
    for dependency in sorted(_RUNS_WITH):
        add(top, "exec_depend").text = dependency
    add(add(top, "export"), "build_type").text = "ament_cmake"
    return xml.document(top)


def cmake_file(package: str, variants: Iterable[str], others: Iterable[str]) -> bytes:
    """`others` are the paths of the remaining files. No name here holds a sign that CMake reads."""
    models = [(layout.model_file("urdf", name), layout.srdf_file(name), layout.xacro_file(name)) for name in variants]
    paths = [path.partition("/") for path in others]
    rows = [*models, *((name,) for name, below, _ in paths if not below)]
    files = "".join("    " + " ".join(f'"{name}"' for name in row) + "\n" for row in rows)
    folders = " ".join(sorted({name for name, below, _ in paths if below}))
    return f"""\
# {xml.NOTICE}
cmake_minimum_required(VERSION 3.16)
project({package} NONE)

find_package(ament_cmake REQUIRED)

set(ALSO_AS "" CACHE STRING "A second name to install under, for launch files that ask for another package")
if(ALSO_AS)
  ament_index_register_resource(packages CONTENT "" PACKAGE_NAME ${{ALSO_AS}})
endif()

foreach(name ${{PROJECT_NAME}} ${{ALSO_AS}})
  install(FILES
{files}    DESTINATION share/${{name}})
  install(DIRECTORY {folders} DESTINATION share/${{name}})
  install(DIRECTORY {MESH_FOLDER} DESTINATION share/${{name}} OPTIONAL)
  install(FILES LICENSE NOTICE DESTINATION share/${{name}} OPTIONAL)
endforeach()

ament_package()
""".encode()
