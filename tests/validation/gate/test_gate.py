import json
import subprocess
import sys

import pytest

from openarm_validation import InputError, check_models
from support.planted_faults import change, put, put_joint, shift
from support.small_robot import small_robot, tensor
from support.small_robot_files import edit, write_project
from support.tiny_files import inertial, joint, mjcf, urdf


def failures(manifest):
    report = check_models(manifest)
    failed = {check.name.removeprefix("both: "): check.detail for check in report.checks if not check.passed}
    assert report.passed == (not failed) == json.loads(report.as_json())["passed"]
    assert report.as_text().count("FAIL") == len(failed)
    return failed


def test_a_sound_robot_passes_every_check_and_leaves_nothing_behind(robot, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    manifest = write_project(robot, tmp_path)
    before = set(tmp_path.iterdir())
    report = check_models(manifest)
    assert report.passed, report.as_text()
    assert [check.name.removeprefix("both: ") for check in report.checks] == [
        *("lint MJCF", "lint URDF", "URDF = MJCF", "driven run", "total mass", "no contact at rest"),
        *("grip force", "reflection", "scene.xml: lint", "scene.xml: driven run"),
    ]
    assert all(check.value <= check.limit for check in report.checks)
    assert set(tmp_path.iterdir()) == before


@pytest.mark.slow
def test_the_committed_models_pass_without_loading_scipy_or_trimesh(checkout):
    code = (
        "import sys, openarm_validation as v; report = v.check_models(sys.argv[1]); print(report.as_text());"
        "sys.exit(not report.passed or 'scipy' in sys.modules or 'trimesh' in sys.modules)"
    )
    manifest = checkout / "mjcf" / "openarm_v1" / "robot.json"
    run = subprocess.run([sys.executable, "-c", code, manifest], capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr


@pytest.mark.parametrize(
    ("plant", "words"),
    [
        (shift("left_tcp", "xyz", (0, 0, 1e-8)), "left_tcp: frame moved"),
        (shift("pedestal", "com", (1e-8, 0, 0)), "pedestal: COM"),
        (change("left_fore", "tensor", lambda inertia: inertia * (1 + 1e-7)), "left_fore: the tensor"),
        (put_joint("left_finger2", mimic=None), "left_slide2: coupling none"),
        (lambda robot: robot.links.pop("left_tcp"), "left_tcp: this link is only in B"),
    ],
)
def test_the_formats_must_agree_to_nine_digits(plant, words, robot, tmp_path):
    other = small_robot()
    plant(other)
    failed = failures(write_project(robot, tmp_path, urdf_robot=other))
    assert list(failed) == ["URDF = MJCF"]
    assert words in failed["URDF = MJCF"]


@pytest.mark.parametrize(
    ("plant", "check", "words"),
    [
        (change("left_fore", "com", lambda c: c * (1, -1, 1)), "reflection", "left_fore: its COM"),
        (change("left_hand", "com", lambda c: c * (1, -1, 1)), "reflection", "left_hand: its COM"),
        (put("left_wrist", tensor=small_robot()["right_wrist"].tensor), "reflection", "left_wrist: its tensor"),
        (put_joint("left_upper", limits=(-1, 2)), "reflection", "left_yaw: limits"),
        (put_joint("left_wrist", axis=(0, 0.6, 0.8)), "reflection", "left_tcp: at mirrored poses"),
        (put_joint("left_fore", actuator="motor"), "reflection", "a motor against a position servo"),
        (put_joint("left_fore", kp=61.0), "reflection", "kp 61 against 60"),
        (put_joint("left_finger1", effort=41.0), "grip force", "saturates at 41 N against 40 N"),
        (put("left_finger1", xyz=(0, 4e-6, 0.03)), "no contact at rest", "left_finger1 overlaps left_finger2 by 0.002"),
        (put("left_fore", tensor=tensor(1, 1, 3)), "lint URDF", "impossible tensor"),
        (put("left_fore", tensor=tensor(1, 1, 3)), "lint MJCF", "MuJoCo refuses the file"),
    ],
)
def test_a_fault_in_both_formats_fails_its_check(plant, check, words, robot, tmp_path):
    plant(robot)
    assert words in failures(write_project(robot, tmp_path))[check]


@pytest.mark.parametrize(
    ("file", "old", "new", "check", "words"),
    [
        ("robot.json", '"mass": 9.6', '"mass": 9.7', "total mass", "the URDF has 9.6 kg"),
        ("robot.json", '"left_slide1_ctrl"', '"left_grip"', "names in robot.json", "unknown actuator 'left_grip'"),
        ("robot.json", '"robot.urdf"', '"gone.urdf"', "lint URDF", "No such file"),
        ("robot.json", '"robot.urdf"', '"robot.xml"', "lint URDF", "is MJCF, not URDF"),
        ("robot.json", '"home"', '"exact_mjcf": "gone.xml", "home"', "gone.xml: driven run", "cannot load"),
        ("robot.xml", "</mujoco>", "", "lint MJCF", "not well-formed"),
        ("robot.urdf", '<robot name="small">', "<robot>", "lint URDF", "Pinocchio refuses"),
        ("scene.xml", "</mujoco>", '<option gravity="0 0 -1e13"/></mujoco>', "scene.xml: driven run", "fails at step"),
        (
            "robot.xml",
            "</mujoco>",
            '<keyframe><key name="home" qpos="0 0 0 -0.001 -0.001 0 0 0 0 0"/></keyframe></mujoco>',
            "no contact at rest",
            "at the key home",
        ),
    ],
)
def test_a_broken_file_or_a_false_claim_fails_cleanly(file, old, new, check, words, robot, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    manifest = write_project(robot, tmp_path)
    edit(tmp_path / file, old, new)
    assert words in failures(manifest)[check]
    assert not (tmp_path / "MUJOCO_LOG.TXT").exists()


def test_torque_motors_and_a_soft_gripper_pass(robot, tmp_path):
    for link in robot.links.values():
        if link.joint and link.joint.actuator:
            vars(link.joint).update({"kp": 5.0} if link.joint.actuator == "tendon" else {"actuator": "motor"})
    assert failures(write_project(robot, tmp_path)) == {}


@pytest.mark.parametrize("moving", [True, False])
def test_a_bare_robot_passes(moving, tmp_path):
    """No world, gripper, mirror, shapes or actuators, and perhaps no joint."""
    hinge = joint("j", "continuous" if moving else "fixed", "a", "b")
    urdf(tmp_path, f'<link name="a">{inertial(1)}</link><link name="b">{inertial(1)}</link>{hinge}')
    urdf(tmp_path, "", "tiny.srdf")
    mass = '<inertial pos="0 0 0" mass="1" diaginertia=".01 .01 .01"/>'
    hinge = '<joint name="j" axis="1 0 0"/>' * moving
    mjcf(tmp_path, f'<body name="a">{mass}<body name="b">{mass}{hinge}</body></body>')
    variant = {"mjcf": "tiny.xml", "urdf": "tiny.urdf", "srdf": "tiny.srdf", "mass": 2, "home": {}, "arms": {}}
    manifest = {"format": 1, "name": "t", "scene": "tiny.xml", "scene_variant": "t", "variants": {"t": variant}}
    (tmp_path / "robot.json").write_text(json.dumps(manifest))
    assert failures(tmp_path / "robot.json") == {}


def test_a_missing_manifest_is_bad_input(tmp_path):
    with pytest.raises(InputError, match=r"robot\.json"):
        check_models(tmp_path / "robot.json")
