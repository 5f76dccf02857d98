"""The arm trials on robots other than the OpenArm V1."""

import re
import shutil

import pytest

from openarm_validation.text.errors import InputError
from support.bench import MOTOR, bench, hinge, inertial
from support.projects import CHECKOUT, emit
from support.trials import trial

V2 = CHECKOUT / "mjcf/openarm_v2"
IMPEDANCE = "impedance: deflection against F/K"


def models(description):
    return emit(description, description.parent / "out") / "mjcf/bench"


def tip(parent, x):
    return {
        "joint": {"name": "tip", "parent": parent, "type": "fixed", "xyz": [x, 0, 0]},
        "frame_only": True,
        "tcp": True,
    }


def test_the_payload_counts_a_waist_that_carries_the_arm(tmp_path):
    links = {
        "shoulder": {"inertial": inertial(0.1)},
        "forearm": {"inertial": inertial(0.1), "joint": hinge("elbow", "shoulder")},
        "tip": tip("forearm", 0.1),
    }
    mounts = {"torso": {"root": "base"}, "limb": {"root": "shoulder", "parent": "arm", "xyz": [0.4, 0, 0]}}
    robot = models(bench(tmp_path, {"inertial": inertial()}, links, variants={"bench": {"mounts": mounts}}))
    outcome = trial("payload", "--pose", "home", "--samples", 1, robot=robot)
    row = outcome.rows("Payload")[0]
    assert (row["limiting joint"], outcome.failures) == ("hinge", set())
    assert row["payload, kg"] == pytest.approx((MOTOR["rated_torque"] / 9.81 - 0.2 * 0.4) / 0.5)


def test_an_overlap_that_the_description_allows_leaves_poses_to_try(tmp_path):
    """Two balls on the axis of both joints, which overlap by 0.1 mm in every pose."""
    ball = {"inertial": inertial(), "collisions": [{"sphere": 0.05}]}
    links = {"base": ball, "wheel": {**ball, "joint": hinge("axle", "arm", xyz=[0, 0.0999, 0])}}
    variant = {"mounts": {"bench": {"root": "base"}}, "overlap_tolerance": 0.0002, "collide": [["base", "wheel"]]}
    robot = models(bench(tmp_path, {"inertial": inertial()}, links, variants={"bench": variant}))
    assert trial("gravity", "--poses", 2, robot=robot).failures == set()


def test_a_sliding_joint_is_not_reported_in_the_units_of_a_turning_one(tmp_path):
    lift = hinge("lift", type="prismatic", axis=[0, 0, 1])
    robot = models(bench(tmp_path, {"inertial": inertial(0.5), "joint": lift}))
    outcome = trial("gravity", "--poses", 1, robot=robot)
    assert outcome.rows("Largest")[0]["gravity torque, N·m"] == pytest.approx(0.5 * 9.81)
    assert "For lift, which slides, read N for N·m and mm for mrad." in outcome.printed["notes"]


@pytest.mark.parametrize("arguments", [("balance", "--polygon", "-1,-1 1,-1 0,1"), ("carrier", "--only", "walker")])
def test_a_base_without_mass_cannot_be_balanced(tmp_path, arguments):
    links = {"base": {"frame_only": True}, "tip": tip("arm", 0.1)}
    robot = models(bench(tmp_path, {"inertial": inertial(com=(0, 0, 0.1))}, links))
    with pytest.raises(InputError, match="needs the mass of 'base'"):
        trial(*arguments, robot=robot)


@pytest.mark.slow
def test_an_arm_with_heavy_rotors_is_judged_once_it_has_come_to_rest(tmp_path):
    for folder, file, friction in (
        ("mjcf", "openarm_left.xml", "frictionloss"),
        ("urdf", "openarm_left.urdf", "friction"),
    ):
        path = shutil.copytree(CHECKOUT / folder / V2.name, tmp_path / folder / V2.name) / file
        path.write_text(re.sub(rf' {friction}="[\d.]+"', f' {friction}="0"', path.read_text("utf-8")), "utf-8")
    assert trial("contact", "--variant", "openarm_left", robot=tmp_path / "mjcf" / V2.name).value(IMPEDANCE) < 1


@pytest.mark.slow
def test_dry_friction_is_named_where_it_can_explain_a_failure():
    light = trial("contact", "--variant", "openarm_left", robot=V2)
    assert light.failures == {IMPEDANCE}
    assert any("dry friction can hold 1.36 N" in note for note in light.printed["notes"])
    assert trial("contact", "--variant", "openarm_left", "--force", 20, robot=V2).failures == set()
