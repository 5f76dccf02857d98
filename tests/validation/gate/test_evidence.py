"""Files that agree with each other, and not with what went into them."""

import json
import shutil

import pytest

from openarm_pipeline import build
from openarm_validation import InputError, check_models
from support.projects import built_openarm, released_models, write_description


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
