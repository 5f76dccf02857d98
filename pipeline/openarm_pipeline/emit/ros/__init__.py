"""The files that make the URDF folder a ROS 2 package."""

from collections.abc import Mapping

from openarm_pipeline.description import Description
from openarm_pipeline.emit.ros.control import check_hardware
from openarm_pipeline.emit.ros.display import LAUNCH_FILE, launch_file, rviz_file, rviz_name
from openarm_pipeline.emit.ros.package import cmake_file, package_name, package_xml
from openarm_pipeline.emit.ros.xacro import xacro_file, xacro_name
from openarm_pipeline.model.variants import Variant


def ros_files(d: Description, variants: Mapping[str, Variant]) -> dict[str, bytes]:
    """By path below the URDF folder; none without a `ros` block."""
    if d.ros is None:
        return {}
    package = package_name(d, d.ros)
    check_hardware(d, d.ros, variants)
    files = {
        "package.xml": package_xml(d, d.ros, package),
        "CMakeLists.txt": cmake_file(package, variants),
        LAUNCH_FILE: launch_file(package, list(variants), d.scene_variant),
    }
    for name, variant in variants.items():
        files[xacro_name(name)] = xacro_file(d, d.ros, package, variant)
        files[rviz_name(name)] = rviz_file(variant.robot, d.world)
    return files
