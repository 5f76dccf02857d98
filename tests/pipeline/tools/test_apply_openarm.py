"""`apply` on the OpenArm: the gripper's figures, the command, and other people's hand-kept files."""

import json
import re
import shutil

import mujoco
import numpy as np
import pytest
from typer.testing import CliRunner

from openarm_pipeline import InputError
from openarm_pipeline.cli.app import app
from openarm_validation import compare, lint
from support.hand_kept import PUBLISHED, dynamics, generated, replaced, saved, skeleton
from support.projects import OPENARM
from support.reviewing import apply

KP, KV, FORCE, ARMATURE = 5664, 113.3, 150.75, 0.566
STALE = [('kp="5664"', 'kp="100"'), ('kv="113.3"', 'kv="1"'), ("150.75", "333"), ('"0.566"', '"0.01"')]


def with_drive(drive):
    text = re.sub(r"<key .*/>", "", replaced(generated("openarm", "mjcf"), *STALE))
    return re.sub(r'<position name="finger_ctrl".*/>', drive, text)


def finger_force(path, control, position, velocity=0.0):
    """What the finger actuators put on both fingers together."""
    model = mujoco.MjModel.from_xml_path(str(path))
    data = mujoco.MjData(model)
    data.qpos[7:], data.qvel[7:], data.ctrl[7:] = position, velocity, control
    mujoco.mj_forward(model, data)
    return data.qfrc_actuator[7:].sum()


@pytest.mark.parametrize("variant", ["openarm", "openarm_bimanual"])
def test_stale_gripper_figures_are_mended_in_their_class_in_the_right_variant(tmp_path, variant):
    good = {"a.xml": generated(variant, "mjcf"), "a.urdf": generated(variant, "urdf")}
    mjcf = saved(tmp_path, "a.xml", replaced(good["a.xml"], *STALE))
    urdf = saved(tmp_path, "a.urdf", replaced(good["a.urdf"], ("150.75", "333"), ('"0.661"', '"10"')))
    result = apply([mjcf, urdf], PUBLISHED, write=True)
    assert result.passed and [model.variant for model in result.models] == [variant, variant]
    assert {path.name: path.read_text() for path in (mjcf, urdf)} == good


def test_a_class_that_the_arm_shares_is_left_alone(tmp_path):
    text = replaced(generated("openarm", "mjcf"), ('class="finger" axis', 'class="motor_DM4310" type="slide" axis'))
    text = replaced(text, ('class="finger" tendon', 'class="motor_DM4310" tendon'))
    path = saved(tmp_path, "a.xml", text)
    assert apply(path, PUBLISHED, write=True).passed
    model = mujoco.MjModel.from_xml_path(str(path))
    assert model.dof_armature[6:].tolist() == [0.002, ARMATURE, ARMATURE]
    assert model.actuator_gainprm[6:, 0].tolist() == [30, KP]
    assert model.actuator_forcerange[6:, 1].tolist() == [7, FORCE]


@pytest.mark.parametrize(
    ("drive", "control_per_metre"),
    [
        ('<position joint="openarm_finger_joint1" kp="1" dampratio="1"/>', 1),
        ('<position tendon="split" gear="2" forcelimited="false"/>', 2),
        ('<position joint="openarm_finger_joint1"/><position joint="openarm_finger_joint2"/>', 1),
        ('<general tendon="split" biastype="affine" gainprm="0.1 0 0" biasprm="0 -100 -10"/>', 1000),
    ],
)
def test_each_kind_of_servo_acts_as_ours_does(tmp_path, drive, control_per_metre):
    path = saved(tmp_path, "a.xml", with_drive(drive))
    assert apply(path, PUBLISHED, write=True).passed
    assert finger_force(path, 0.02 * control_per_metre, 0.01, 0.1) == pytest.approx(KP * 0.01 - KV * 0.1)
    assert finger_force(path, 0, 0.044) == pytest.approx(-FORCE)


@pytest.mark.parametrize(
    ("drive", "change", "reason"),
    [
        ('<position tendon="split"/>', ('joint2" coef="0.5"', 'joint2" coef="-0.5"'), "has no gear"),
        ('<position tendon="split"/>', ('polycoef="0 1 ', 'polycoef="0 2 '), "travel equally far"),
        ('<position joint="openarm_finger_joint1"/>' * 2, (" polycoef=", ' active="false" polycoef='), "couples"),
    ],
)
def test_a_drive_that_does_not_move_the_fingers_as_ours_does_is_refused(tmp_path, drive, change, reason):
    result = apply(saved(tmp_path, "a.xml", replaced(with_drive(drive), change)), PUBLISHED)
    assert not result.passed and all(reason in remark.message for remark in result.models[0].unplaced)


def test_the_gear_is_that_along_the_coupled_motion(tmp_path):
    text = replaced(with_drive('<position tendon="split"/>'), ('joint2" coef="0.5"', 'joint2" coef="-0.25"'))
    path = saved(tmp_path, "a.xml", text)
    assert apply(path, PUBLISHED, write=True).passed
    assert finger_force(path, 0.02 * 0.25, 0.01, 0.1) == pytest.approx(KP * 0.01 - KV * 0.1)
    assert finger_force(path, 0, 0.044) == pytest.approx(-FORCE)


def test_a_name_that_is_mapped_twice_is_refused(tmp_path):
    path = saved(tmp_path, "a.xml", generated("openarm", "mjcf"))
    pairs = ["--map", "openarm_hand=openarm_link7", "--map", "openarm_hand=openarm_hand"]
    with pytest.raises(InputError, match="'openarm_hand' is given twice"):
        CliRunner().invoke(app, ["apply", str(path), "-d", str(PUBLISHED), *pairs], catch_exceptions=False)


def test_a_motor_gets_the_force_limit_and_no_gains(tmp_path):
    path = saved(tmp_path, "a.xml", with_drive('<motor name="m" tendon="split" ctrlrange="-5 5" forcerange="-5 5"/>'))
    [remark] = apply(path, PUBLISHED, write=True).models[0].unplaced
    assert (remark.subject, remark.message) == ("m", "kp and kv: it is a motor, not a position servo")
    assert finger_force(path, 1000, 0) == pytest.approx(FORCE)


def test_the_commands_exit_codes_and_json(tmp_path):
    def run(*options):
        return CliRunner().invoke(app, ["apply", str(path), "--description", str(PUBLISHED), *options])

    path = saved(tmp_path, "a.xml", with_drive(""))
    shown = run()
    assert shown.exit_code == 1 and "NOT PLACED: finger_ctrl: no actuator" in shown.stdout
    assert "Wrote nothing" in shown.stdout and path.read_text() == with_drive("")
    assert run("--skip", "finger_ctrl").exit_code == 0
    path = saved(tmp_path, "a.xml", replaced(generated("openarm", "mjcf"), *STALE))
    assert run("--check").exit_code == 1
    written = run("--write", "--json")
    assert written.exit_code == 0 and json.loads(written.stdout)["written"]
    assert run("--check").exit_code == 0


def test_the_published_model_spoiled_is_restored_with_all_other_bytes_unchanged(tmp_path, reference):
    original = reference / "openarm_published/openarm_bimanual.xml"
    good = original.read_bytes().decode()
    wrong = '<inertial pos="0.01 0.02 0.03" mass="0.9" fullinertia="1e-3 1e-3 1e-3 1e-5 1e-5 1e-5"/>'
    spoiled, count = re.subn(r'<inertial pos="[^"]*" mass="0\.(405|172|0744)[^>]*>', wrong, good)
    spoiled = replaced(spoiled, *STALE)
    path = saved(tmp_path, "a.xml", spoiled)
    assert count == 8 and not compare(path, original).passed

    assert apply(path, PUBLISHED, write=True).passed
    assert compare(path, original, tolerance=1e-9, absolute=1e-9, strict=True).passed
    mended = path.read_bytes().decode()
    assert skeleton(mended) == skeleton(good)
    differing = [was for now, was in zip(mended.split("\n"), good.split("\n"), strict=True) if now != was]
    assert len(differing) == 8 and not set(differing) & set(spoiled.split("\n"))  # we write 12 digits of their 16
    assert apply(original, PUBLISHED).files == ()


def test_the_default_description_touches_only_the_published_end_effector(reference):
    result = apply(reference / "openarm_published/openarm_bimanual.xml", OPENARM)
    changed = {remark.subject.split("_", 2)[2] for remark in result.models[0].changed}
    assert result.passed and changed == {"link7", "hand", "left_finger", "right_finger"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "variant", "unplaced"),
    [
        ("openarm_description/bimanual_2026-05.urdf", "openarm_bimanual", set()),
        ("openarm_description/single_2025-07.urdf", "openarm", set()),
        ("openarm_mujoco/v1/openarm.xml", "openarm", {"openarm_link0", "finger_ctrl"}),
        ("openarm_mujoco/v1/scene.xml", "openarm_bimanual", {"left_finger1_ctrl", "left_finger2_ctrl"}),
    ],
)
def test_hand_kept_files_get_our_dynamics(tmp_path, reference, file, variant, unplaced):
    source = reference / file
    for each in source.parent.glob(f"*{source.suffix}"):
        shutil.copyfile(each, tmp_path / each.name)
    result = apply(tmp_path / source.name, PUBLISHED, write=True)
    assert result.models[0].variant == variant
    assert {remark.subject for remark in result.models[0].unplaced} == unplaced
    assert apply(tmp_path / source.name, PUBLISHED).files == ()

    [path] = [tmp_path / name for name in result.files]
    before, after = (each.read_bytes().decode() for each in (source.parent / path.name, path))
    assert re.findall("<!--.*?-->", after, re.DOTALL) == re.findall("<!--.*?-->", before, re.DOTALL)
    if path.suffix == ".urdf":
        assert skeleton(after) == skeleton(before)
        assert not [finding for finding in lint(path).errors if finding.rule != "mesh"]
    else:  # MuJoCo need not load the meshes
        path = saved(tmp_path, "bare.xml", re.sub(r"<(geom|mesh)\b[^>]*/>", "", after))
    ours = saved(tmp_path, f"ours{path.suffix}", generated(variant, "urdf" if path.suffix == ".urdf" else "mjcf"))
    q = np.tile([0.3, -0.1, 0.5, 1.1, -0.7, 0.4, 0.6, 0.02, 0.02], 1 if variant == "openarm" else 2)
    # That file's seventh axis points the other way, and MJCF armatures of the arm are the maintainer's own.
    signs = np.where(np.arange(len(q)) == 6, -1 if "single_2025" in file else 1, 1)
    found, expected = dynamics(path, q * signs) * signs * np.append(signs, 1)[:, None], dynamics(ours, q)
    if path.suffix == ".xml":
        for matrix, model in ((found, path), (expected, ours)):
            matrix[:-1] -= np.diag(mujoco.MjModel.from_xml_path(str(model)).dof_armature)
    np.testing.assert_allclose(found, expected, atol=1e-5)  # frames within a micrometre count as ours


@pytest.mark.parametrize("name", ["so101_new_calib.urdf", "so101_new_calib.xml"])
@pytest.mark.slow
def test_another_robot_is_refused(reference, name):
    with pytest.raises(InputError, match="no link or joint has a name of ours"):
        apply(reference / "so101" / name, OPENARM)
