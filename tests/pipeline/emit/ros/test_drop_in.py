"""The committed packages under Enactic's launch files and configuration, and under their own."""

import pytest
from lxml import etree
from xacro import XacroException

from support import ros
from support.projects import CHECKOUT
from support.ros import MOCK, expanded, parameter, plugins

V1, V2 = CHECKOUT / "urdf/openarm_v1", CHECKOUT / "urdf/openarm_v2"
OLD_PLUGIN, PLUGIN = "openarm_hardware/OpenArm_v10HW", "openarm_hardware/OpenArmHW"
V1_ENTRY, V2_ENTRY = V1 / "urdf/robot/v10.urdf.xacro", V2 / "assets/robot/openarm_v2.0/urdf/openarm_v20.urdf.xacro"
LATER_V1_ENTRY = V1 / "assets/robot/openarm_v1.0/urdf/openarm_v10.urdf.xacro"
AS_V2 = {"description_package": "openarm_v2", "description_file": "v20.urdf.xacro", "arm_type": "v20"}
VARIANTS = [
    pytest.param(file.parent, file.stem, id=f"{file.parent.name}/{file.stem}")
    for file in sorted(CHECKOUT.glob("urdf/*/*.urdf"))
]


@pytest.fixture(scope="module")
def upstream(reference):
    return reference / "openarm_ros2"


def bring_up(upstream, file, **arguments):
    shares = {"openarm_v1": V1, "openarm_v2": V2, **{folder.name: folder for folder in upstream.iterdir()}}
    (found,) = upstream.glob(f"*/launch/{file}")
    started = ros.launch(found, shares, **{"description_package": "openarm_v1", **arguments})
    ros.check_launched(started)
    assert started.robot.get("name") == "openarm"
    return started.robot


@pytest.mark.parametrize("file", ["openarm.bimanual.launch.py", "demo.launch.py"])
@pytest.mark.parametrize(("arguments", "plugin"), [({}, OLD_PLUGIN), (AS_V2, PLUGIN)], ids=["v1", "v2"])
@pytest.mark.slow
def test_upstreams_launch_files_start_both_real_arms(upstream, file, arguments, plugin):
    robot = bring_up(upstream, file, left_can_interface="can7", **arguments)
    assert plugins(robot) == [plugin] * 2
    assert (parameter(robot, "arm_prefix"), parameter(robot, "can_interface")) == (
        ["left_", "right_"],
        ["can7", "can0"],
    )


@pytest.mark.slow
def test_upstreams_launch_files_with_one_arm_a_mock_or_a_namespace(upstream):
    single = bring_up(upstream, "openarm.launch.py", can_interface="can3")
    assert (plugins(single), parameter(single, "can_interface")) == ([OLD_PLUGIN], ["can3"])
    assert plugins(bring_up(upstream, "openarm.launch.py", use_fake_hardware="true")) == [MOCK]
    assert (
        plugins(bring_up(upstream, "openarm.bimanual.launch.py", use_fake_hardware="True", arm_prefix="a"))
        == [MOCK] * 2
    )
    own = str(V2 / "config/openarm_right/ros2_controllers.yaml")
    assert plugins(bring_up(upstream, "openarm.launch.py", controllers_file=own, **AS_V2)) == [PLUGIN]


@pytest.mark.slow
def test_upstreams_moveit_configuration_finds_its_names_and_its_states_are_free(upstream, tmp_path):
    config = upstream / "openarm_bimanual_moveit_config/config"
    wrapper = (config / "openarm_bimanual.urdf.xacro").read_text(encoding="utf-8")
    (tmp_path / "robot.xacro").write_text(wrapper.replace("$(find openarm_description)", str(V1)), encoding="utf-8")
    robot, srdf = expanded(V1_ENTRY, bimanual="true"), etree.parse(config / "openarm_bimanual.srdf").getroot()
    links = robot.xpath("link/@name")
    assert expanded(tmp_path / "robot.xacro", bimanual="true").xpath("link/@name") == [*links, "base_link"]
    assert ros.unresolved_in_srdf(srdf, robot) == []
    assert ros.unresolved_in_controllers(config / "ros2_controllers.yaml", robot) == []
    for file, key in (("joint_limits.yaml", "joint_limits"), ("initial_positions.yaml", "initial_positions")):
        assert set(ros.read_yaml(config / file)[key]) == set(robot.xpath("ros2_control/joint/@name"))
    assert ros.collisions(V1 / "openarm_bimanual.urdf", srdf, *ros.states(srdf).values()) == set()
    # Their SRDF lacks one pair that our convex shapes need, as the manual says.
    bent = {f"openarm_{side}_joint{n}": q for side in ("left", "right") for n, q in ((4, 1.5), (6, 0.7), (7, 1.5))}
    assert ros.collisions(V1 / "openarm_bimanual.urdf", srdf, bent) == {("openarm_left_link5", "openarm_left_link7")}
    # A program that is written for their configuration finds its groups and controllers in ours.
    ours = expanded(V1_ENTRY.with_name("v10.srdf.xacro"), bimanual="true")
    for path in ("group/@name", "end_effector/@name", "passive_joint/@name"):
        assert set(srdf.xpath(path)) <= set(ours.xpath(path))
    theirs, own = (ros.read_yaml(at / "moveit_controllers.yaml") for at in (config, V1 / "config/openarm_bimanual"))
    for each in (theirs, own):
        each["moveit_simple_controller_manager"]["controller_names"].sort()
    assert own == theirs


@pytest.mark.parametrize(
    ("entry", "name", "kind"),
    [(LATER_V1_ENTRY, "openarm", "parallel_link"), (V2_ENTRY, "openarm_v20", "pinch_gripper")],
)
def test_the_later_releases_entries_have_the_later_plugin(entry, name, kind):
    robot = expanded(entry, bimanual="true", use_fake_hardware="false", ros2_control="true", can_fd="false")
    assert (robot.get("name"), plugins(robot)) == (name, [PLUGIN] * 2)
    assert (parameter(robot, "ee_type"), parameter(robot, "can_fd")) == ([kind] * 2, ["false"] * 2)
    assert ros.unresolved_in_srdf(expanded(str(entry).replace(".urdf.", ".srdf.")), robot) == []


def test_one_arm_of_the_v2_takes_the_bus_of_its_side():
    robot = expanded(
        V2_ENTRY, robot_preset="left_arm_with_pinch_gripper", use_fake_hardware="false", left_can_interface="can5"
    )
    assert parameter(robot, "can_interface") == ["can5"]


@pytest.mark.parametrize(("name", "value"), [("arm_type", "v20"), ("hand", "false"), ("left_arm_base_xyz", "0 0 1")])
def test_an_argument_that_asks_for_another_robot_is_refused(name, value):
    with pytest.raises(XacroException, match=f"{name}:={value} is not supported"):
        expanded(V1_ENTRY, **{name: value})


def test_the_arms_plugin_never_drives_the_lifter():
    with pytest.raises(XacroException, match="give cell_hardware_plugin:="):
        expanded(V2 / "openarm_cell.urdf.xacro", use_fake_hardware="false")
    robot = expanded(V2 / "openarm_cell.urdf.xacro", use_fake_hardware="false", cell_hardware_plugin="my/Lifter")
    assert (plugins(robot), parameter(robot, "can_interface")) == (["my/Lifter", PLUGIN, PLUGIN], ["can1", "can0"])


@pytest.mark.engines
@pytest.mark.parametrize(("package", "variant"), VARIANTS)
def test_our_launch_files_find_every_name_and_no_named_state_collides(package, variant):
    shares = {package.name: package}
    assert ros.launch(package / "launch/display.launch.py", shares, variant=variant).view.is_file()
    started = ros.launch(package / "launch/moveit.launch.py", shares, variant=variant)
    ros.check_launched(started)
    robot, moveit = started.robot, started.moveit
    assert set(plugins(robot)) == {MOCK}
    srdf = etree.fromstring(moveit["robot_description_semantic"].encode())
    assert ros.unresolved_in_srdf(srdf, robot) == []
    assert set(moveit["robot_description_kinematics"]) <= set(srdf.xpath("group[chain]/@name"))
    assert moveit["trajectory_execution"]["moveit_simple_controller_manager"]["controller_names"] == started.spawned[1:]
    limits = moveit["joint_limits"]["joint_limits"]
    assert list(limits) == robot.xpath("ros2_control/joint/@name")
    keys = {"lower": "min_position", "upper": "max_position", "velocity": "max_velocity", "effort": "max_effort"}
    for joint, stated in limits.items():
        (limit,) = robot.xpath("joint[@name=$joint]/limit", joint=joint)
        assert {key: stated[name] for key, name in keys.items()} == {key: float(limit.get(key)) for key in keys}
    named = ros.states(srdf)
    home = {joint: q for (_, name), state in named.items() if name == "home" for joint, q in state.items()}
    assert ros.collisions(package / f"{variant}.urdf", srdf, *(home | state for state in named.values())) == set()


def test_our_launch_file_passes_the_hardwares_arguments_on_and_refuses_another_variants():
    file, shares = V1 / "launch/moveit.launch.py", {"openarm_v1": V1}
    robot = ros.launch(file, shares, variant="openarm", use_fake_hardware="false", can_interface="can4").robot
    assert (plugins(robot), parameter(robot, "can_interface")) == ([PLUGIN], ["can4"])
    with pytest.raises(ValueError, match="openarm_bimanual has no argument can_interface"):
        ros.launch(file, shares, can_interface="can4")


def test_the_v2s_mirrored_gripper_opens_the_other_way():
    named = ros.states(etree.parse(V2 / "openarm_pedestal.srdf"))
    assert named["left_gripper", "open"] == {"openarm_left_finger_joint1": 0.7854}
    assert named["right_gripper", "open"] == {"openarm_right_finger_joint1": -0.7854}
