"""The URDF folder as a ROS 2 package, in those of ROS's tools that install without ROS."""

import ast
import os
import shutil
import subprocess
import sys
from pathlib import Path

import mujoco
import pinocchio
import pytest
from lxml import etree

from openarm_validation import compare
from support.projects import built_openarm, openarm_model

VARIANTS = ["openarm", "openarm_bimanual"]


def expanded(file, *arguments):
    return etree.fromstring(subprocess.check_output([Path(sys.executable).with_name("xacro"), file, *arguments]))


@pytest.fixture(scope="module")
def package():
    return built_openarm() / "urdf/openarm_v1"


@pytest.fixture(scope="module")
def share(package, tmp_path_factory):
    """The package's folder after `colcon build`."""
    workspace = tmp_path_factory.mktemp("workspace")
    shutil.copytree(package, workspace / "src/openarm_v1")
    # ament's scripts need the system's Python, which has catkin_pkg.
    subprocess.run(["colcon", "build"], cwd=workspace, env=os.environ | {"PATH": "/usr/bin:/bin"}, check=True)
    return workspace / "install/openarm_v1/share/openarm_v1"


@pytest.mark.engines
def test_colcon_installs_an_ament_package_with_all_that_the_launch_file_opens(share):
    assert (share.parent / "ament_index/resource_index/packages/openarm_v1").is_file()
    ast.parse((share / "launch/display.launch.py").read_text(encoding="utf-8"))
    for name in VARIANTS:
        assert all((share / file).is_file() for file in (f"{name}.urdf.xacro", f"{name}.srdf", f"rviz/{name}.rviz"))


@pytest.mark.engines
@pytest.mark.parametrize("name", VARIANTS)
def test_the_installed_xacro_is_the_same_robot_as_the_mjcf(share, name, tmp_path):
    robot, urdf = expanded(share / f"{name}.urdf.xacro"), tmp_path / "robot.urdf"
    urdf.write_bytes(etree.tostring(robot))
    meshes = robot.xpath("//mesh/@filename")
    assert meshes and all(mesh.startswith("package://openarm_v1/") for mesh in meshes)
    subprocess.run(["check_urdf", urdf], check=True, capture_output=True)
    assert compare(urdf, openarm_model(f"{name}.xml"), packages={"openarm_v1": share}).passed


@pytest.mark.engines
def test_hardware_is_mock_unless_asked_for_and_each_arm_has_its_own_bus(package):
    xacro = package / "openarm_bimanual.urdf.xacro"
    assert expanded(xacro).xpath("//plugin/text()") == ["mock_components/GenericSystem"] * 2
    real = expanded(xacro, "use_mock_hardware:=false", "left_can_interface:=can7")
    assert real.xpath("//plugin/text()") == ["openarm_hardware/OpenArmHW"] * 2
    for side, bus in (("left", "can7"), ("right", "can0")):
        (system,) = real.xpath(f"ros2_control[@name='openarm_{side}_hardware_interface']")
        assert system.xpath("hardware/param[@name='can_interface']/text()") == [bus]
        joints = [f"joint{number}" for number in range(1, 8)] + ["finger_joint1"]
        assert system.xpath("joint/@name") == [f"openarm_{side}_{joint}" for joint in joints]
        assert system.xpath("joint/command_interface/@name") == ["position", "velocity", "effort"] * 8


@pytest.mark.parametrize("name", VARIANTS)
def test_the_plain_urdf_and_its_srdf_load_from_any_folder_and_home_is_free(package, name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    model, shapes, _ = pinocchio.buildModelsFromUrdf(str(package / f"{name}.urdf"), str(package))
    shapes.addAllCollisionPairs()
    pinocchio.removeCollisionPairs(model, shapes, str(package / f"{name}.srdf"))
    home = mujoco.MjModel.from_xml_path(str(openarm_model(f"{name}.xml"))).key("home").qpos
    assert len(shapes.collisionPairs) > 0
    assert not pinocchio.computeCollisions(model, model.createData(), shapes, shapes.createData(), home, True)
