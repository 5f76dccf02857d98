"""The packages in those of ROS's tools that Debian has: colcon, and ROS 1's robot_state_publisher, KDL and RViz."""

import json
import os
import shutil
import subprocess
import time
from contextlib import ExitStack
from pathlib import Path

import mujoco
import numpy as np
import pytest
import yaml
from lxml import etree
from PIL import ImageGrab

from openarm_validation import compare
from support import ros
from support.projects import CHECKOUT, emit, snapshot

pytestmark = pytest.mark.engines

SUPPORT = Path(ros.__file__).parent
SYSTEM = {"PATH": "/usr/bin:/bin:/usr/sbin:/sbin"}  # ROS's scripts need the system's Python
# The package, the file and its arguments, the variant that it gives, and its RViz file.
ROBOTS = {
    "v1 arm": ("openarm_v1", "urdf/robot/v10.urdf.xacro", {}, "openarm", "arm_only"),
    "v1": ("openarm_v1", "urdf/robot/v10.urdf.xacro", {"bimanual": "true"}, "openarm_bimanual", "bimanual"),
    "v2": ("openarm_v2", "assets/robot/openarm_v2.0/urdf/openarm_v20.urdf.xacro", {}, "openarm_pedestal", "bimanual"),
    "v2 cell": ("openarm_v2", "openarm_cell.urdf.xacro", {}, "openarm_cell", "openarm_cell"),
    "desk arm": ("desk_arm", "desk_arm.urdf.xacro", {}, "desk_arm", "desk_arm"),
}


def colcon(workspace, *arguments):
    subprocess.run(["colcon", "build", *arguments], cwd=workspace, env=os.environ | SYSTEM, check=True)


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    """After `colcon build` of its `urdf/`."""
    folder = tmp_path_factory.mktemp("workspace")
    emit(CHECKOUT / "examples/desk_arm", folder)
    for name in ("urdf", "mjcf"):
        shutil.copytree(CHECKOUT / name, folder / name, dirs_exist_ok=True)
    colcon(folder)
    return folder


def share_of(workspace, package):
    return workspace / "install" / package / "share" / package


class Installed:
    """A robot as the installed xacro gives it, and its MJCF at a pose near home."""

    def __init__(self, workspace, key, folder):
        package, file, arguments, variant, view = ROBOTS[key]
        self.package, self.share, self.folder = package, share_of(workspace, package), folder
        self.robot, self.view = ros.expanded(self.share / file, **arguments), self.share / f"rviz/{view}.rviz"
        self.urdf, self.mjcf = folder / "robot.urdf", workspace / "mjcf" / package / f"{variant}.xml"
        self.urdf.write_bytes(etree.tostring(self.robot))
        self.model = mujoco.MjModel.from_xml_path(str(self.mjcf))
        self.data, random = mujoco.MjData(self.model), np.random.default_rng(0)
        self.commanded = {}
        for name in self.robot.xpath("ros2_control/joint/@name"):
            joint = self.model.joint(name)
            home = self.model.key("home").qpos[joint.qposadr[0]]
            self.commanded[str(name)] = float(home + 0.3 * (random.uniform(*joint.range) - home))
        self.pose = ros.with_mimics(self.robot, self.commanded)
        for name, q in self.pose.items():
            self.data.joint(name).qpos = q
        mujoco.mj_forward(self.model, self.data)


@pytest.fixture
def installed(workspace, request, tmp_path):
    return Installed(workspace, request.param, tmp_path)


each_robot = pytest.mark.parametrize("installed", ROBOTS, indirect=True)


@pytest.mark.parametrize("package", ["openarm_v1", "openarm_v2", "desk_arm"])
def test_colcon_installs_an_ament_package_with_every_file(workspace, package):
    share = share_of(workspace, package)
    assert (share.parent / "ament_index/resource_index/packages" / package).is_file()
    assert snapshot(workspace / "urdf" / package).keys() - snapshot(share).keys() <= {"CMakeLists.txt", ".generated"}


def test_a_package_can_also_be_installed_as_upstreams(tmp_path):
    shutil.copytree(CHECKOUT / "urdf/openarm_v1", tmp_path / "src")
    colcon(tmp_path, "--symlink-install", "--cmake-args", "-DALSO_AS=openarm_description")
    find = "from ament_index_python import *; print(get_package_share_directory('openarm_description'))"
    found = subprocess.check_output(
        ["/usr/bin/python3", "-c", find], env={"AMENT_PREFIX_PATH": str(tmp_path / "install/openarm_v1")}, text=True
    )
    robot = ros.expanded(Path(found.strip()) / "urdf/robot/v10.urdf.xacro")
    meshes = [mesh.removeprefix("package://openarm_v1/") for mesh in robot.xpath("//mesh/@filename")]
    assert meshes and all((share_of(tmp_path, "openarm_v1") / mesh).is_file() for mesh in meshes)


@pytest.mark.parametrize("installed", ["v1 arm", "v1", "desk arm"], indirect=True)
def test_the_installed_xacro_is_the_same_robot_as_the_mjcf(installed):
    meshes = installed.robot.xpath("//mesh/@filename")
    assert meshes and all(mesh.startswith(f"package://{installed.package}/") for mesh in meshes)
    subprocess.run(["check_urdf", installed.urdf], check=True, capture_output=True)
    result = compare(installed.urdf, installed.mjcf, packages={installed.package: installed.share})
    assert result.passed, result.as_text()


@pytest.fixture(scope="module")
def kdl(tmp_path_factory):
    program = tmp_path_factory.mktemp("kdl") / "gravity"
    source = ["-std=c++17", "-I/usr/include/eigen3", SUPPORT / "kdl_gravity.cpp"]
    subprocess.run(["g++", *source, "-o", program, "-lkdl_parser", "-lorocos-kdl"], check=True)
    return program


@each_robot
def test_kdl_reads_it_without_a_warning_and_has_mujocos_gravity_torques(installed, kdl):
    pose = [str(word) for pair in installed.pose.items() for word in pair]
    done = subprocess.run([kdl, installed.urdf, *pose], capture_output=True, text=True, check=True)
    assert done.stderr == ""
    torques = {name: float(torque) for name, torque in map(str.split, done.stdout.splitlines())}
    assert torques == pytest.approx(
        {name: installed.data.joint(name).qfrc_bias[0] for name in installed.pose}, abs=1e-9
    )


def for_ros_1(view):
    """RViz 1 has the same displays under other class names. A blue background tells the robot from the rest."""
    text = view.read_text(encoding="utf-8").replace("rviz_default_plugins/", "rviz/")
    config = yaml.safe_load(text) | {"Panels": []}
    config["Visualization Manager"]["Global Options"]["Background Color"] = "0; 0; 255"
    return yaml.safe_dump(config)


def shares_of_colours(picture):
    """Of the view's middle: how much is light, dark and orange. The background is blue, and the grid is bluish."""
    red, green, blue = np.moveaxis(np.asarray(picture, dtype=int)[100:830, 150:1050], 2, 0)
    grey = (abs(red - green) < 12) & (abs(green - blue) < 12)
    orange = (red > 60) & (red > 1.5 * green) & (green > 2 * blue)
    masks = {"light": grey & (red > 110), "dark": grey & (red < 75), "orange": orange, "background": blue > red + 200}
    return {name: mask.mean() for name, mask in masks.items()}


def run_nodes(installed, colours):
    """The transforms, the log, and the picture once it has all `colours`."""
    folder = installed.folder
    (folder / "view.rviz").write_text(for_ros_1(installed.view), encoding="utf-8")
    alone = ["unshare", "--map-root-user", "--net"]
    if subprocess.run([*alone, "true"], check=False).returncode:
        pytest.skip("there is no network namespace to keep ROS 1's nodes on loopback")
    with ExitStack() as stack:
        screen = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1200x900x24"]
        server = stack.enter_context(subprocess.Popen(screen, stdout=subprocess.PIPE, text=True))
        stack.callback(server.terminate)
        display = f":{server.stdout.readline().strip()}"
        own = dict.fromkeys(("HOME", "XDG_RUNTIME_DIR"), str(folder))
        own |= {"DISPLAY": display, "ROS_PACKAGE_PATH": str(installed.share.parent)}
        script = ["/usr/bin/python3", "-P", SUPPORT / "ros_nodes.py", installed.urdf, folder / "view.rviz"]
        nodes = subprocess.Popen(
            [*alone, *script, json.dumps(installed.commanded)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=stack.enter_context((folder / "log").open("w")),
            env=SYSTEM | own,
        )
        frames = stack.enter_context(nodes).stdout.readline()
        assert frames, (folder / "log").read_text()
        deadline, last = time.monotonic() + 120, None
        while time.monotonic() < deadline:
            time.sleep(1)
            picture = ImageGrab.grab(xdisplay=display)
            found = shares_of_colours(picture)
            if found == last and found["background"] > 0.3 and all(found[name] > 0.001 for name in colours):
                break
            last = found
    picture.save(folder / "rviz.png")
    return json.loads(frames), (folder / "log").read_text(), found


@each_robot
def test_robot_state_publisher_places_every_link_and_rviz_draws_it_in_colour(installed):
    colours = ["light", "dark"] + ["orange"] * (installed.package == "desk_arm")
    frames, log, found = run_nodes(installed, colours)
    assert "[ WARN]" not in log and "[ERROR]" not in log, log
    assert found["background"] > 0.3 and all(found[name] > 0.001 for name in colours), found
    assert "orange" in colours or found["dark"] > found["light"], "an OpenArm is black, but without its MTL grey"
    assert set(frames) == set(installed.robot.xpath("joint/child/@link"))
    for name in installed.pose:
        (link,) = installed.robot.xpath("joint[@name=$name]/child/@link", name=name)
        position, wxyz = np.zeros(3), np.array([1.0, 0, 0, 0])
        while link in frames:
            link, p, (x, y, z, w) = frames[link]
            mujoco.mju_mulPose(position, wxyz, np.array(p), np.array([w, x, y, z]), position.copy(), wxyz.copy())
        body = installed.data.body(installed.model.joint(name).bodyid[0])
        assert position == pytest.approx(body.xpos, abs=1e-9)
        assert wxyz * np.sign(wxyz @ body.xquat) == pytest.approx(body.xquat, abs=1e-9)
