"""Friction, gains and inertials that one arm states for itself."""

import json
import shutil

import mujoco
import numpy as np
import pytest

from openarm_pipeline import InputError, build
from openarm_pipeline.derive.derivation import derive
from openarm_pipeline.description import load_description
from openarm_pipeline.tools.diff.inputs import input_changes
from openarm_validation import check_models
from support.projects import OPENARM, edit, extend_openarm
from support.reviewing import explain, uncertainty

TENSOR = {"xx": 4e-4, "yy": 5e-4, "zz": 3e-4, "xy": 1e-5, "xz": 2e-5, "yz": 3e-5}
INERTIAL = {
    "mass": {"value": 0.5, "uncertainty": "7 g"},
    "com": [0.001, 0.01, 0.06],
    "tensor": TENSOR,
    "source": "a log",
}
FIGURES = {
    "friction": {"value": "0.5 N m", "uncertainty": "0.02 N m"},
    "damping": 0,
    "armature": 0.02,
    "kp": 240,
    "kv": 3,
}


def described(folder, **mount):
    measured = {"torque_error": {"before": 0.6, "after": 0.3}}
    return extend_openarm(folder, variants={"openarm_bimanual": {"mounts": {"left": mount}, "measured": measured}})


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    joints = {"joint2": FIGURES | {"source": "a log"}}
    return described(tmp_path_factory.mktemp("own"), joints=joints, inertials={"link7": INERTIAL})


@pytest.fixture(scope="module")
def built(own):
    return build(own, own.parent)


@pytest.mark.slow
def test_they_reach_that_arm_alone(built):
    assert built.passed
    assert not [warning for warning in built.warnings if "driven unlike" in warning]
    model = mujoco.MjModel.from_xml_path(str(built.mjcf_folder / "openarm_bimanual.xml"))
    for side, expected in {"left": [0.5, 0, 0.02, 240, 3], "right": [0.1, 1, 0.016, 230, 2.7]}.items():
        joint, servo = model.joint(f"openarm_{side}_joint2"), model.actuator(f"{side}_joint2_ctrl")
        assert np.r_[joint.frictionloss, joint.damping, joint.armature, -servo.biasprm[1:3]].tolist() == expected
    left, right = (model.body(f"openarm_{side}_link7") for side in ("left", "right"))
    assert [*left.mass, *left.ipos] == [0.5, 0.001, -0.01, 0.06]
    assert right.mass[0] < 0.45
    assert json.loads((built.mjcf_folder / "robot.json").read_text())["variants"]["openarm_bimanual"]["mirrors"]


@pytest.mark.slow
def test_the_gate_still_sees_a_wrong_gain(built, tmp_path):
    for folder in ("mjcf", "urdf"):
        shutil.copytree(built.mjcf_folder.parents[1] / folder, tmp_path / folder)
    folder = tmp_path / "mjcf" / built.mjcf_folder.name
    edit(folder / "openarm_bimanual.xml", 'kp="240"', 'kp="241"')
    failed = [check.name for check in check_models(folder / "robot.json").checks if not check.passed]
    assert failed and all("evidence" in name for name in failed)


def test_explain_gives_their_sources(own):
    body = explain("openarm_left_link7", own).body
    assert (body.mass, body.mass_uncertainty, body.parts[0].source) == (0.5, 0.007, "a log")
    assert len(explain("openarm_right_link7", own).body.parts) > 1
    notes = explain("openarm_left_joint2", own).body.notes
    assert "openarm_left_joint2 has its own friction, 0.5 ± 0.02 N m: a log" in notes


def test_uncertainty_propagates_an_own_mass(own):
    result = uncertainty(own, monte_carlo=100)
    bodies = {body.name: body for body in result.bodies}
    assert bodies["openarm_left_link7"].mass_uncertainty == pytest.approx(0.007)
    assert bodies["openarm_right_link7"].mass_uncertainty < 0.006
    assert result.monte_carlo.passed
    assert any("0.3" in line and "real robot" in line for line in result.limitations)


def test_diff_lists_each_figure(own):
    changes = input_changes(*(derive(load_description(path)) for path in (OPENARM, own)))
    new = {change.quantity: change.new for change in changes}
    assert new["mounts.left.joints.joint2.kp"] == 240
    assert new["mounts.left.inertials.link7.mass"] == 0.5


@pytest.mark.parametrize(
    ("mount", "message"),
    [
        ({"joints": {"hand_joint": {"friction": 1}}}, "no meaning on a fixed joint"),
        ({"joints": {"finger_joint1": {"kp": 1}}}, "has no `motor`"),
        ({"joints": {"joint1": {"friction": "1 N"}}}, "but the joint turns"),
        ({"inertials": {"link9": INERTIAL}}, "unknown link 'link9'"),
        ({"inertials": {"hand_tcp": INERTIAL}}, "is `frame_only`"),
    ],
)
def test_a_figure_without_a_place_is_refused(tmp_path, mount, message):
    with pytest.raises(InputError, match=message):
        load_description(described(tmp_path, **mount))
