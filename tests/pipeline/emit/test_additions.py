"""Capsules, limits that are none, a servo's own range, and hand-written MJCF that changes what a build writes."""

import json

import mujoco
import numpy as np
import pytest
from lxml import etree

from openarm_pipeline import InputError, build
from openarm_validation import check_models
from support.projects import edit

INERTIAL = {"mass": 1, "com": [0, 0, 0], "tensor": {"xx": 0.01, "yy": 0.01, "zz": 0.01, "xy": 0, "xz": 0, "yz": 0}}
CAPSULE = {"capsule": {"radius": 0.03, "length": 0.2}, "xyz": [0.1, 0, 0], "rpy": [0.2, 1, 0]}
SERVO = {"rated_torque": 2, "peak_torque": 5, "speed": "unlimited", "kp": 20, "kv": 1}


def built(folder, arm=None, joint=None, extra="", variant=None, **top):
    swing = {"name": "swing", "parent": "base", "axis": [0, 1, 0], "range": [-1, 1], "motor": "servo", **(joint or {})}
    links = {"base": {"inertial": INERTIAL}, "arm": {"joint": swing, **(arm or {"inertial": INERTIAL})}}
    variants = {"r": {"mounts": {"arm": {"root": "base"}}, "extra_mjcf": ["extra.xml"], **(variant or {})}}
    (folder / "extra.xml").write_text(f"<mujoco>{extra}</mujoco>")
    description = {"format": 1, "name": "r", "motors": {"servo": SERVO}, "links": links, "variants": variants}
    (folder / "robot.yaml").write_text(json.dumps(description | top))
    result = build(folder / "robot.yaml", folder)
    assert result.passed, result.validation.as_text()
    return mujoco.MjModel.from_xml_path(str(result.mjcf_folder / "r.xml"))


def test_a_capsule_weighs_what_mujoco_says_and_is_three_shapes_in_urdf(tmp_path):
    arm = {"mass_from": "collisions", "collisions": [CAPSULE]}
    body = built(tmp_path, arm, meshes={"capsule": {"mass_each": 2}}).body("arm")
    xml = '<mujoco><worldbody><body><geom type="capsule" size=".03 .1" mass="2"/></body></worldbody></mujoco>'
    assert np.sort(body.inertia) == pytest.approx(np.sort(mujoco.MjModel.from_xml_string(xml).body_inertia[1]))
    urdf = tmp_path / "urdf/r/r.urdf"
    assert [each.tag for each in etree.parse(urdf).xpath("//geometry/*")] == ["cylinder", "sphere", "sphere"]
    urdf.write_text(urdf.read_text().replace('<sphere radius="0.03"', '<sphere radius="0.031"', 1))
    assert not check_models(tmp_path / "mjcf/r/robot.json").passed


def test_a_servo_has_its_own_range_and_the_gate_holds_it(tmp_path):
    model = built(tmp_path, joint={"type": "prismatic", "range": "unlimited", "control_range": [-0.5, 0.7]})
    assert model.actuator_ctrlrange.tolist() == [[-0.5, 0.7]] and model.jnt_range.tolist() == [[-1e16, 1e16]]
    edit(tmp_path / "mjcf/r/r.xml", "-0.5 0.7", "-0.5 0.8")
    assert not check_models(tmp_path / "mjcf/r/robot.json").passed
    with pytest.raises(InputError, match="under `control: position`"):
        built(tmp_path, joint={"control_range": [0, 1]}, control="torque")


def test_a_hand_written_element_with_our_name_sets_attributes_and_actuators_take_their_order(tmp_path):
    extra = '<worldbody><body name="arm" gravcomp="1"><joint name="swing" stiffness="3"/></body></worldbody>'
    extra += '<actuator><adhesion name="suction" body="arm" ctrlrange="0 1"/></actuator>'
    model = built(tmp_path, joint={"home": 0.3}, extra=extra, variant={"ctrl_order": ["suction"]})
    assert (model.nbody, model.body_gravcomp[2], model.joint("swing").stiffness) == (3, 1, 3)
    assert model.actuator(0).name == "suction" and model.key("home").ctrl.tolist() == [0, 0.3]
    with pytest.raises(InputError, match="unknown actuator 'sucker'"):
        built(tmp_path, extra=extra, variant={"ctrl_order": ["sucker"]})
