"""Files that agree with each other, and not with what went into them."""

import json
import shutil

import pytest
from lxml import etree

from openarm_pipeline import build
from openarm_pipeline.tools.init import start
from openarm_validation import InputError, check_models
from support.projects import built_openarm, copy_openarm, edit, released_models, write_description
from support.starting import arm, built
from support.tiny_files import urdf
from support.usd_arm import LINKS, describe


@pytest.fixture
def single_arm(tmp_path):
    """The frozen OpenArm's folder, with only the single arm left in its robot.json."""
    for name in ("mjcf", "urdf"):
        shutil.copytree(built_openarm() / name, tmp_path / name)
    return keep_single_arm(tmp_path / "mjcf/openarm_v1/robot.json")


def keep_single_arm(manifest):
    data = json.loads(manifest.read_text(encoding="utf-8"))
    del data["variants"]["openarm_bimanual"], data["gripper"]["exact"]
    manifest.write_text(json.dumps(data | {"scene": "openarm.xml"}), encoding="utf-8")
    return manifest


def replace_in(manifest, old, new, *files):
    for file in files:
        path = manifest.parents[2] / file
        text = path.read_text(encoding="utf-8")
        assert old in text
        path.write_text(text.replace(old, new), encoding="utf-8")


def failures(manifest):
    return {check.name: check.detail for check in check_models(manifest).checks if not check.passed}


MODELS = "mjcf/openarm_v1/openarm.xml", "urdf/openarm_v1/openarm.urdf"
MANIFEST = "mjcf/openarm_v1/robot.json"


@pytest.mark.parametrize(
    ("old", "new", "files", "check", "words"),
    [
        (
            "0.0539528438",
            "0.0549528438",
            MODELS,
            "openarm: inertials = evidence",
            "openarm_link1: in the URDF, the COM",
        ),
        ("3.490659", "3.5", MODELS, "openarm: joints = evidence", "openarm_joint1: in the MJCF, the range"),
        ('kp="230"', 'kp="2.3"', MODELS[:1], "openarm: motors = evidence", "joint1_ctrl: the kp is 2.3 against 230"),
        ("0.2 0.2 0.21 1", "0.2 0.21 0.2 1", MODELS, "openarm: shapes = evidence", "the colour of black"),
        (' solreflimit="0.004 1"', "", MODELS[:1], "openarm: motors = evidence", "the stiffness of its limits"),
        (
            '"mass": 0.312,',
            '"mass": 0.3121,',
            [MANIFEST],
            "weighings",
            "Gripper: its parts weigh 312 g against 312.1 g",
        ),
        ('"density": 7700.0', '"density": 7800.0', [MANIFEST], "part masses", "from its stated mass or density"),
    ],
)
def test_a_fault_in_all_formats_alike_is_named(old, new, files, check, words, single_arm):
    replace_in(single_arm, old, new, *files)
    failed = failures(single_arm)
    assert "openarm: URDF = MJCF" not in failed
    assert words in failed[check]


def test_a_visual_mesh_that_one_format_misplaces_is_named(single_arm):
    replace_in(single_arm, '<visual>\n      <origin xyz="0 0 0"', '<visual>\n      <origin xyz="0 0 1e-3"', MODELS[1])
    assert "the pose and scale of link0_black.obj" in failures(single_arm)["openarm: shapes = evidence"]


def test_a_name_that_refers_to_nothing_is_bad_input(single_arm):
    replace_in(single_arm, '"link": {"link7": 1.0}', '"link": {"link8": 1.0}', MANIFEST)
    with pytest.raises(InputError, match=r"robot\.json: evidence: unknown link 'link8'"):
        check_models(single_arm)


def test_a_released_robot_json_passes_and_is_said_to_hold_no_evidence(tmp_path):
    report = check_models(keep_single_arm(released_models(tmp_path)))
    assert report.passed
    assert [warning.rule for warning in report.warnings] == ["evidence"]


def test_a_figure_that_hand_written_mjcf_changes_is_a_warning(tmp_path):
    tensor = {"xx": 1e-3, "yy": 1e-3, "zz": 1e-3, "xy": 0, "xz": 0, "yz": 0}
    (tmp_path / "mine.xml").write_text('<mujoco><option timestep="0.002"/></mujoco>')
    file = write_description(
        tmp_path,
        name="block",
        links={"base": {"inertial": {"mass": 1, "com": [0, 0, 0], "tensor": tensor}}},
        variants={"block": {"mounts": {"arm": {"root": "base"}}, "extra_mjcf": ["mine.xml"]}},
    )
    result = build(file, tmp_path)
    assert result.passed
    assert result.warnings == ("the timestep is 0.002 against 0.001, and hand-written MJCF may be why",)


def test_a_gripper_without_a_ratio_is_refused(single_arm):
    document = json.loads(single_arm.read_text())
    del document["evidence"]["gripper"]["motor_travel"]
    single_arm.write_text(json.dumps(document))
    with pytest.raises(InputError, match="needs one of `motor_travel`"):
        check_models(single_arm)


@pytest.fixture(scope="module")
def small_arm(tmp_path_factory):
    folder = tmp_path_factory.mktemp("arm")
    assert build(describe(folder, usd=False), folder).passed
    return folder


@pytest.mark.parametrize(
    ("file", "old", "new", "words"),
    [
        ("mjcf/arm/arm.xml", "<option ", '<option gravity="0 0 -9.8" ', "gravity is"),
        ("mjcf/arm/arm.xml", "<option ", '<option viscosity="1e-3" ', "density and viscosity"),
        ("mjcf/arm/arm.xml", 'impratio="10"/>', 'impratio="10"><flag gravity="disable"/></option>', "switches off"),
        ("mjcf/arm/arm.xml", '<body name="upper"', '<body gravcomp="1" name="upper"', "upper: gravcomp is 1"),
        ("mjcf/arm/arm.xml", '<joint name="pan"', '<joint stiffness="1" name="pan"', "pan: the stiffness"),
        ("mjcf/arm/scene.xml", "<visual>", '<option gravity="0 0 -1"/><visual>', "gravity is"),
        ("mjcf/arm/scene.xml", "<visual>", '<option timestep="0.002"/><visual>', "the timestep is 0.002"),
    ],
)
def test_a_force_that_nobody_described_is_named(file, old, new, words, small_arm, tmp_path):
    shutil.copytree(small_arm, tmp_path, dirs_exist_ok=True)
    edit(tmp_path / file, old, new)
    assert words in "".join(failures(tmp_path / "mjcf/arm/robot.json").values())


@pytest.mark.parametrize(("stated", "written"), [("effort", 'effort="1.5"'), ("speed", 'velocity="1.5"')])
def test_a_continuous_joint_keeps_its_only_limit_and_the_gate_notices_its_loss(stated, written, tmp_path):
    joint = {"name": "spin", "type": "continuous", "parent": "base", "xyz": [0, 0.1, 0], "axis": [0, 0, 1], stated: 1.5}
    wheel = {"joint": joint, "inertial": LINKS["upper"]["inertial"]}
    assert build(describe(tmp_path, links={"wheel": wheel}), tmp_path).passed
    urdf, manifest = tmp_path / "urdf/arm/arm.urdf", tmp_path / "mjcf/arm/robot.json"
    (line,) = (line for line in urdf.read_text().splitlines() if written in line)
    edit(urdf, line, "")
    assert f"spin: in the URDF, the {stated} limit" in failures(manifest)["arm: motors = evidence"]


@pytest.mark.slow
def test_the_variant_with_the_closed_loop_gripper_has_the_plain_ones_joints_and_motors(tmp_path):
    folder = copy_openarm(tmp_path)
    variants = {"openarm": {"exact_gripper": True}, "openarm_bimanual": None}
    changes = {"variants": variants, "scene": "openarm", "yardstick": None, "ros": None}
    assert build(write_description(tmp_path / "mine", extends=folder, **changes), tmp_path).passed
    manifest = tmp_path / "mjcf/openarm_v1/robot.json"
    for old, new in (('kp="230"', 'kp="23"'), ("3.490659", "3.5"), ('pos="0 0 0.0625"', 'pos="0 0 0.0635"')):
        replace_in(manifest, old, new, "mjcf/openarm_v1/openarm_exact.xml")
    detail = failures(manifest)["openarm_exact.xml: = evidence"]
    assert "openarm_link1: in the MJCF, the position" in detail
    replace_in(manifest, 'pos="0 0 0.0635"', 'pos="0 0 0.0625"', "mjcf/openarm_v1/openarm_exact.xml")
    detail = failures(manifest)["openarm_exact.xml: = evidence"]
    assert "joint1_ctrl: the kp is 23 against 230" in detail
    assert "openarm_joint1: in the MJCF, the range" in detail


@pytest.mark.slow
def test_a_mirror_image_that_lost_its_hull_in_every_format_is_noticed(tmp_path):
    for name in ("mjcf", "urdf"):
        shutil.copytree(built_openarm() / name, tmp_path / name)
    for file in ("mjcf/openarm_v1/openarm_bimanual.xml", "urdf/openarm_v1/openarm_bimanual.urdf"):
        tree = etree.parse(tmp_path / file)
        (shape,) = tree.xpath("//*[@name='openarm_left_link2_collision_0']")
        shape.getparent().remove(shape)
        tree.write(tmp_path / file)
    warnings = check_models(tmp_path / MANIFEST).warnings
    assert any("openarm_left_link2 has a collision mesh" in warning.message for warning in warnings)


def test_a_joint_without_an_actuator_keeps_its_effort_limit_in_the_mjcf(tmp_path):
    starter = start(tmp_path, urdf(tmp_path, arm()))
    manifest = built(tmp_path, starter)[1].with_name("robot.json")
    replace_in(manifest, ' actuatorfrcrange="-20 20"', "", "mjcf/tiny/tiny.xml")
    assert "swing: in the MJCF, the effort limit" in failures(manifest)["tiny: motors = evidence"]
