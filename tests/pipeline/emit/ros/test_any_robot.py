"""The ROS package of descriptions that are no OpenArm."""

import math

import pinocchio
import pytest
import trimesh
from lxml import etree
from xacro import XacroException

from openarm_pipeline import InputError
from openarm_pipeline.building.generate import generate
from openarm_pipeline.description import load_description
from support import ros
from support.bench import bench, box_file, hinge, inertial, two_sided
from support.grippers import gripper_blocks
from support.projects import emit, write_description
from support.ros import MOCK, expanded, parameter, plugins

HARDWARE = {"plugin": "my/Arm", "parameters": {"bus": "can0", "fd": True}, "arguments": ["bus"]}


def package_of(description):
    return emit(description, description.parent / "out") / "urdf/bench"


def package(folder, arm=None, links=None, **blocks):
    return package_of(bench(folder, {"inertial": inertial(), **(arm or {})}, links, **{"ros": {}, **blocks}))


def srdf_of(folder):
    return expanded(folder / "config/bench/moveit.srdf")


def started(folder):
    found = ros.launch(folder / "launch/moveit.launch.py", {"bench": folder})
    ros.check_launched(found)
    assert ros.unresolved_in_srdf(srdf_of(folder), found.robot) == []
    return found


def test_either_name_of_the_switch_starts_the_real_hardware_and_they_must_agree(tmp_path):
    file = package(tmp_path, ros={"hardware": HARDWARE}) / "bench.urdf.xacro"
    assert plugins(expanded(file)) == [MOCK]
    for name in ("use_fake_hardware", "use_mock_hardware"):
        for value, plugin in {"false": "my/Arm", "False": "my/Arm", "0": "my/Arm", "true": MOCK}.items():
            assert plugins(expanded(file, **{name: value})) == [plugin]
        with pytest.raises(XacroException, match="not a boolean"):
            expanded(file, **{name: "no"})
    assert plugins(expanded(file, use_fake_hardware="False", use_mock_hardware="false")) == ["my/Arm"]
    for fake, mock in (("true", "false"), ("false", "true")):
        with pytest.raises(XacroException, match="disagree"):
            expanded(file, use_fake_hardware=fake, use_mock_hardware=mock)
    assert expanded(file, ros2_control="false").find("ros2_control") is None


def test_a_mock_never_stands_in_for_hardware_that_has_no_plugin(tmp_path):
    file = package(tmp_path) / "bench.urdf.xacro"
    with pytest.raises(XacroException, match="names no plugin"):
        expanded(file, use_fake_hardware="false")
    assert plugins(expanded(file, use_fake_hardware="false", hardware_plugin="my/Arm")) == ["my/Arm"]


def test_hand_written_hardware_never_stands_in_for_a_mock(tmp_path):
    block = '<ros2_control name="own" type="system"><hardware><plugin>my/Arm</plugin></hardware></ros2_control>'
    (tmp_path / "own.urdf").write_text(f"<robot>{block}</robot>")
    variants = {"bench": {"mounts": {"arm": {"root": "base"}}, "extra_urdf": ["own.urdf"]}}
    file = package(tmp_path, variants=variants) / "bench.urdf.xacro"
    assert plugins(expanded(file)) == ["my/Arm"]
    with pytest.raises(XacroException, match="hand-written"):
        expanded(file, use_fake_hardware="true")


def test_an_entry_chooses_a_variant_and_says_what_it_cannot_do(tmp_path, capsys):
    entry = {"robot": "theirs", "argument": "size", "variants": {"Big": "bench"}, "unused": ["prefix"]}
    entry |= {"only": {"hand": [True]}, "plugin_names": {"my/Arm": "my/OldArm"}}
    block = {"hardware": HARDWARE | {"shared_arguments": ["fd"]}, "entries": {"a/b/c.urdf.xacro": entry}}
    folder = package(tmp_path, ros=block | {"rviz": {"theirs": "bench"}}, **two_sided())
    file = folder / "a/b/c.urdf.xacro"
    robot = expanded(file, size="big", hand="True", use_fake_hardware="false", left_bus="can1", fd="false", prefix="x")
    assert "prefix:=x has no effect" in capsys.readouterr().err
    assert (robot.get("name"), plugins(robot)) == ("theirs", ["my/OldArm"] * 2)
    assert (parameter(robot, "bus"), parameter(robot, "fd")) == (["can1", "can0"], ["false"] * 2)
    assert ros.unresolved_in_srdf(expanded(folder / "a/b/c.srdf.xacro"), robot) == []
    assert (folder / "rviz/theirs.rviz").read_bytes() == (folder / "rviz/bench.rviz").read_bytes()
    with pytest.raises(XacroException, match="size:=small is not supported; use Big"):
        expanded(file, size="small")


def test_the_root_has_no_inertial_and_its_mass_is_kept(tmp_path):
    robot = expanded(package(tmp_path, links={"base": {"inertial": inertial(3)}}) / "bench.urdf.xacro")
    assert robot.find("link[@name='base']/inertial") is None
    model = pinocchio.buildModelFromXML(etree.tostring(robot, encoding="unicode"), pinocchio.JointModelFreeFlyer())
    assert pinocchio.computeTotalMass(model) == 4


def test_a_mesh_has_its_visuals_colour_also_if_another_visual_has_the_same_file(tmp_path):
    colors = {"dark red": [0.4, 0, 0, 1], "dark_red": [0.8, 0, 0, 1]}
    mesh = {"mesh": box_file(tmp_path / "box.obj", (0.1, 0.1, 0.1)), "unit": "m"}
    materials = {name: {"color": color} for name, color in colors.items()}
    folder = package(tmp_path, {"visuals": [mesh | {"material": name} for name in colors]}, materials=materials)
    files = expanded(folder / "bench.urdf.xacro").xpath("//mesh/@filename")
    meshes = [trimesh.load(folder / file.removeprefix("package://bench/")) for file in files]
    assert [mesh.visual.material.diffuse.tolist() for mesh in meshes] == [[102, 0, 0, 255], [204, 0, 0, 255]]


@pytest.mark.parametrize(
    ("kind", "changes", "closed", "opened"),
    [("rack", {}, 0, 0.04), ("jaw", {"closed": 0.1, "opens": "negative"}, 0.1, 0.1 - math.radians(70))],
)
def test_an_arm_is_a_chain_to_its_tcp_with_the_gripper_as_its_end_effector(tmp_path, kind, changes, closed, opened):
    folder = package_of(write_description(tmp_path, ros={}, **gripper_blocks(kind, **changes)))
    srdf = srdf_of(folder)
    assert started(folder).spawned == ["joint_state_broadcaster", "joint_trajectory_controller", "gripper_controller"]
    assert dict(srdf.find("group[@name='arm']/chain").attrib) == {"base_link": "base", "tip_link": "tcp"}
    assert srdf.xpath("end_effector[@group='gripper'][@parent_group='arm']/@parent_link") == ["tcp"]
    assert srdf.xpath("passive_joint/@name") == ["right"] * (kind == "rack")
    named = ros.states(srdf)
    assert [named["gripper", name]["left"] for name in ("closed", "open")] == pytest.approx([closed, opened])
    assert list(named["arm", "home"].values()) == [0, 0.3, 1.3, 0.75, 0, 0]
    assert ros.read_yaml(folder / "config/bench/kinematics.yaml")["arm"]["position_only_ik"] is False


def test_joints_off_the_way_to_the_tcp_and_joints_without_a_motor_are_not_the_arms(tmp_path):
    links = {
        "head": {"joint": hinge("neck"), "inertial": inertial()},
        "tag": {"joint": hinge("swing", "arm", motor=None, effort=1, speed=1), "inertial": inertial()},
    }
    folder = package(tmp_path, {"tcp": True}, links)
    assert started(folder).spawned[1:] == ["joint_trajectory_controller", "other_joint_trajectory_controller"]
    srdf = srdf_of(folder)
    assert srdf.xpath("group/chain/@tip_link | group/joint/@name | passive_joint/@name") == ["arm", "neck", "swing"]


def test_limits_are_floats_in_ros_and_names_stay_text(tmp_path):
    name = "no: ${x} #1"
    joint = hinge(name, speed=2, effort=1e-5)
    folder = package(tmp_path, {"joint": joint}, ros={"moveit": {"accelerations": {name: 3}}})
    limits = started(folder).moveit["joint_limits"]["joint_limits"][name]
    found = [limits[key] for key in ("min_position", "max_velocity", "max_acceleration", "max_effort")]
    assert found == [-1, 2, 3, 1e-5] and all(type(value) is float for value in found)


def test_a_joint_without_a_position_interface_gets_no_trajectory_controller(tmp_path):
    folder = package(tmp_path, ros={"interfaces": ["effort"]})
    assert started(folder).spawned == ["joint_state_broadcaster"]
    assert "forward_effort_controller" in ros.read_yaml(folder / "config/bench/ros2_controllers.yaml")


def test_mounts_whose_names_cannot_name_a_node_are_numbered(tmp_path):
    blocks = two_sided()
    mounts = blocks["variants"]["bench"]["mounts"]
    blocks["variants"]["bench"]["mounts"] = dict(zip("左右", mounts.values(), strict=True))
    assert started(package(tmp_path, **blocks)).spawned[1:] == [f"mount{n}_joint_trajectory_controller" for n in (1, 2)]


@pytest.mark.parametrize(
    ("block", "warning"),
    [
        ({"moveit": {"states": {"up": {"hinge": 2}}}}, "is left out, since 2 is outside the range of hinge"),
        ({"moveit": {"states": {"up": {"hing": 0}}}}, "did you mean 'hinge'"),
        ({"moveit": {"accelerations": {"hing": 1}}}, "did you mean 'hinge'"),
        ({"rviz": {"view": "gone"}}, "unknown variant 'gone'"),
        ({"entries": {"a.urdf.xacro": {"robot": "a", "variants": {"a": "gone"}}}}, "unknown variant 'gone'"),
        ({"hardware": HARDWARE | {"shared_arguments": ["df"]}}, "unknown parameter 'df'"),
        ({"hardware": HARDWARE | {"without": ["lifter"]}}, "unknown moving mount 'lifter'"),
    ],
)
def test_what_an_extending_description_may_have_removed_is_a_warning(tmp_path, block, warning):
    generated = generate(load_description(bench(tmp_path, {"inertial": inertial()}, ros=block)))
    (found,) = generated.robots.ros.warnings
    assert warning in found.message
    assert b'name="up"' not in generated.folders["urdf/bench"]["bench.srdf"]


@pytest.mark.parametrize(
    ("block", "error"),
    [
        ({"moveit": {"states": {"up": {"hinge": "2 mm"}}}}, "needs a unit of angle"),
        ({"entries": {"../a.urdf.xacro": {"robot": "a", "variants": {"a": "bench"}}}}, "inside the package"),
        ({"entries": {"bench.urdf.xacro": {"robot": "a", "variants": {"a": "bench"}}}}, "two files"),
        ({"entries": {"a.urdf.xacro": {"robot": "a", "variants": {"it's": "bench"}}}}, "may hold only"),
    ],
)
def test_bad_input_is_refused(tmp_path, block, error):
    with pytest.raises(InputError, match=error):
        package(tmp_path, ros=block)
