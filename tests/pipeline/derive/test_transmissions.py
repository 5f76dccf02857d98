import json
import math
import shutil

import mujoco
import numpy as np
import pytest
from typer.testing import CliRunner

from openarm_pipeline import InputError
from openarm_pipeline.cli.app import app
from openarm_pipeline.derive.gripper.servo import derive_gripper, round_down
from openarm_pipeline.description import load_description
from openarm_validation import check_models
from support.grippers import GRIPPERS, built, built_gripper, gripper_blocks, mirrored
from support.projects import OPENARM, commit_all, edit, write_description


def derived(folder, blocks):
    return derive_gripper(load_description(write_description(folder, **blocks)))


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


@pytest.mark.parametrize(
    ("kind", "ratio", "fingers"), [("rack", 50, 2), ("screw", math.tau / 0.2, 1), ("pivoting", 1.5, 2), ("jaw", 1, 1)]
)
def test_the_compiled_joints_have_the_motors_figures_through_the_ratio(kind, ratio, fingers):
    model = mujoco.MjModel.from_xml_path(str(built_gripper(kind) / "bench.xml"))
    actuator, stated = model.actuator("gripper_ctrl"), GRIPPERS[kind]
    assert -actuator.biasprm[1:3] == pytest.approx([stated["kp"] * ratio**2, stated["kd"] * ratio**2])
    assert actuator.forcerange[1] == pytest.approx(2 * ratio, abs=2e-6)
    assert model.dof_armature[6:] == pytest.approx([0.002 * ratio**2 / fingers] * fingers)
    assert (model.neq, model.ntendon) == (fingers - 1, fingers - 1)


@pytest.mark.parametrize(
    ("kind", "opening", "force"),
    [
        ("rack", lambda q: 2 * q, lambda q: 50),
        ("screw", lambda q: q, lambda q: 2 * math.tau / 0.2),
        (
            "pivoting",
            lambda q: 2 * (0.08 * math.sin(q) + 0.02 * (1 - math.cos(q))),
            lambda q: 1.5 / (0.08 * math.cos(q) + 0.02 * math.sin(q)),
        ),
        (
            "jaw",
            lambda q: 2 * math.hypot(0.08, 0.02) * math.sin(q / 2),
            lambda q: 2 / (math.hypot(0.08, 0.02) * math.cos(q / 2)),
        ),
    ],
)
def test_opening_and_pad_force_follow_their_closed_forms(tmp_path, kind, opening, force):
    gripper = derived(tmp_path, gripper_blocks(kind))
    for q in np.linspace(0, gripper.spec.stroke, 5):
        assert gripper.transmission.opening(q) == pytest.approx(opening(q), abs=1e-12)
        assert gripper.pad_force(2, q) == pytest.approx(force(q))


@pytest.mark.parametrize("kind", [*GRIPPERS, None])
def test_the_work_of_the_pads_over_the_stroke_is_the_motors(tmp_path, kind):
    gripper = derived(tmp_path, gripper_blocks(kind)) if kind else derive_gripper(load_description(OPENARM))
    q, transmission = np.linspace(0, gripper.spec.stroke, 201), gripper.transmission
    work = np.trapezoid([gripper.pad_force(3, each) for each in q], [transmission.opening(each) for each in q])
    assert work == pytest.approx(3 * transmission.motor_angle(q[-1]), rel=1e-4)


def test_fingers_that_open_downward_mirror_with_their_control_range(tmp_path):
    blocks = gripper_blocks("pivoting", opens="negative", control_range=["-40 deg", "5 deg"], armature=0.01)
    model = mujoco.MjModel.from_xml_path(str(built(tmp_path, mirrored(blocks)) / "bench.xml"))
    for prefix, joint, control in (("r_", [-40, 0], [-40, 5]), ("l_", [0, 40], [-5, 40])):
        assert np.degrees(model.joint(f"{prefix}right").range) == pytest.approx(joint)
        assert np.degrees(model.actuator(f"{prefix}gripper_ctrl").ctrlrange) == pytest.approx(control)
        assert model.joint(f"{prefix}right").armature == 0.01


@pytest.mark.parametrize(
    ("kind", "changes", "cause"),
    [
        ("rack", {"transmission": "crank_slider"}, "needs a `linkage`"),
        ("rack", {"transmission": "jaw"}, "takes one joint"),
        ("rack", {"transmission": "pivoting"}, "must be revolute"),
        ("rack", {"motor_travel": 1}, "exactly one of"),
        ("rack", {"stroke": "40 deg"}, "has a unit of angle, but the joint slides"),
        ("rack", {"pad_centre": [0, 0, 0]}, "no meaning for fingers that slide"),
        ("pivoting", {"pad_centre": None}, "give `pad_centre`"),
        ("pivoting", {"pad_centre": [0.01, 0.02, -0.03]}, "lies on a finger's axis"),
        ("pivoting", {"stroke": "40 mm"}, "has a unit of length, but the joint turns"),
        ("pivoting", {"stroke": "130 deg"}, "come together again"),
        ("jaw", {"motor_travel": None, "lead": 0.01}, "no meaning for fingers that turn"),
    ],
)
def test_a_gripper_that_cannot_be_is_refused(tmp_path, kind, changes, cause):
    with pytest.raises(InputError, match=cause):
        derived(tmp_path, gripper_blocks(kind, **changes))


@pytest.mark.parametrize(
    ("kind", "fingers", "cause"),
    [
        ("rack", ["right"], "opposite ways"),
        ("pivoting", ["right"], "reverse one finger's `axis`"),
        ("pivoting", ["left", "right"], "write `opens: negative`"),
    ],
)
def test_a_wrong_axis_is_refused(tmp_path, kind, fingers, cause):
    blocks = gripper_blocks(kind)
    for joint in (blocks["links"][f"{name}_finger"]["joint"] for name in fingers):
        joint["axis"] = [-each for each in joint["axis"]]
    with pytest.raises(InputError, match=cause):
        derived(tmp_path, blocks)


def test_one_reversed_finger_on_a_tendon_is_refused(tmp_path):
    blocks = mirrored(gripper_blocks("pivoting"))
    blocks["mirror"]["reversed_joints"] = ["left"]
    with pytest.raises(InputError, match="reverse both or neither"):
        derived(tmp_path, blocks)


@pytest.mark.parametrize("kind", GRIPPERS)
def test_the_gate_fails_a_wrong_force_limit(tmp_path, kind):
    shutil.copytree(built_gripper(kind).parents[1], tmp_path, dirs_exist_ok=True)
    edit(tmp_path / "mjcf/bench/robot.json", '"force_limit": ', '"force_limit": 1')
    failed = {c.name: c.detail for c in check_models(tmp_path / "mjcf/bench/robot.json").checks if not c.passed}
    assert ("N·m" in failed["bench: grip force"]) == (kind in ("pivoting", "jaw"))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "force", "unit"),
    [
        ("rack", "50.00", "N/m"),
        ("screw", "62.83", "N/m"),
        ("pivoting", "18.75", "N m/rad"),
        ("jaw", "24.25", "N m/rad"),
    ],
)
def test_the_tools_work_on_each_transmission(tmp_path, monkeypatch, kind, force, unit):
    shutil.copytree(built_gripper(kind).parents[1], tmp_path, dirs_exist_ok=True)
    commit_all(tmp_path)
    monkeypatch.chdir(tmp_path)
    for text in (run("explain", "gripper").stdout, (tmp_path / "mjcf/bench/README.md").read_text("utf-8")):
        assert f"{force} N;" in text
        assert "crank" not in text
    assert run("uncertainty", "--assume", "5%").exit_code == 0

    weaker = gripper_blocks(kind, kp=1)
    weaker["motors"] = weaker["motors"] | {"grip": weaker["motors"]["grip"] | {"peak_torque": 1.5}}
    write_description(tmp_path / "measurements/bench", **weaker)
    found = json.loads(run("diff", "--json").stdout)
    changes = {change["quantity"]: change for change in found["gripper"]}
    assert found["effects"][0]["grip_force"] == pytest.approx([float(force), 0.75 * float(force)], rel=1e-3)
    assert changes["kp"]["unit"] == unit
    assert changes["force on a pad, closed"]["new"] == pytest.approx(0.75 * float(force), rel=1e-3)
    assert run("report", "HEAD").exit_code == 0
    assert "Opening, mm" in (tmp_path / "report.html").read_text("utf-8")

    stale = shutil.copy(tmp_path / "mjcf/bench/bench.xml", tmp_path / "theirs.xml")
    assert run("apply", stale, "--write").exit_code == 0
    assert run("build").exit_code == 0
    ours, theirs = (mujoco.MjModel.from_xml_path(str(file)) for file in ("mjcf/bench/bench.xml", stale))
    assert theirs.actuator_biasprm == pytest.approx(ours.actuator_biasprm)
    assert theirs.actuator_forcerange == pytest.approx(ours.actuator_forcerange)


@pytest.mark.parametrize(("value", "step", "rounded"), [(0.3, 0.1, 0.3), (0.39, 0.1, 0.3), (1e16, 1e-15, 1e16)])
def test_a_limit_rounds_down_in_decimal_however_many_steps_it_holds(value, step, rounded):
    assert round_down(value, step) == rounded
