"""`init --from` an MJCF builds one that moves the same, and lists what it could not keep."""

import mujoco
import numpy as np
import pytest
import trimesh

from openarm_pipeline import InputError
from openarm_pipeline.tools.init import start
from openarm_validation import compare
from support.starting import arm, built
from support.tiny_files import urdf

ROD = '<geom type="capsule" fromto="0 0 0 0.2 0 -0.1" size="0.02"/>'
SERVO = '<position name="lift" joint="j" kp="30" kv="2" forcerange="-4 4" ctrlrange="-0.5 0.8"/>'


def body(name, joints, inner="", pos="0.2 0 -0.1"):
    return f'<body name="{name}" pos="{pos}" euler="10 -20 5">{joints}{ROD}{inner}</body>'


def hinge(name, more='range="-60 70"'):
    return f'<joint name="{name}" axis="0 1 0.2" damping="0.05" armature="0.01" {more}/>'


def write(folder, bodies, rest=""):
    (folder / "robot.xml").write_text(f'<mujoco model="r">{rest}<worldbody>{bodies}</worldbody></mujoco>')
    return folder / "robot.xml"


TWO = body("a", hinge("j"), body("b", hinge("k")))
KINDS = {
    "servos in another order, with defaults and keys": (
        TWO.replace('name="a"', 'name="a" childclass="soft" gravcomp="0.5"'),
        '<default><default class="soft"><joint stiffness="2" springref="20" frictionloss="0.01"/></default></default>'
        f'<actuator><position joint="k" kp="5"/>{SERVO}</actuator><sensor><jointpos joint="j"/></sensor>'
        '<keyframe><key name="home" qpos="0.1 0.2" ctrl="0.2 0.1"/><key name="up" qpos="1 1" ctrl="0 0.5"/></keyframe>',
    ),
    "several joints in a body, off its origin and with ref, in a fluid": (
        body(
            "a",
            '<joint name="x" type="slide" axis="1 0 0" ref="0.3"/>'
            + hinge("j", 'pos="0.05 0 0.1" ref="20"')
            + '<joint axis="1 0 0" pos="0 0.1 0" ref="-10"/>',
        ),
        '<option density="1000" viscosity="0.1"/><actuator><motor joint="j" gear="3" ctrlrange="-1 0.5"/></actuator>',
    ),
    "a floating base that does not touch itself": (
        body("base", "<freejoint/>", TWO, pos="0 0 1"),
        '<option integrator="RK4" gravity="0 1 -3"/><default><geom conaffinity="0"/></default>'
        '<actuator><motor joint="j" ctrlrange="-2 2"/><velocity joint="k" kv="0.1"/></actuator>'
        '<keyframe><key name="home" qpos="0 0 0.3 0 1 0 0 0.2 0.1"/></keyframe>',
    ),
    "a mimic whose follower is driven, and a tendon": (
        TWO,
        '<equality><joint joint1="j" joint2="k" polycoef="0.1 -0.5 0 0 0"/></equality>'
        '<tendon><fixed name="t" stiffness="1"><joint joint="j" coef="1"/><joint joint="k" coef="0.5"/></fixed>'
        "</tendon>"
        f'<actuator>{SERVO}<general tendon="t" gainprm="0.2" forcerange="-1 1"/></actuator>',
    ),
    "a connect, and a post that it hits": (
        body("a", hinge("j", 'ref="15"'), body("b", hinge("k", ""))).replace("0 1 0.2", "0 1 0")
        + body("c", "<freejoint/>", pos="0.4 0.05 -0.2")
        + '<geom type="box" size="0.1 0.1 0.05" pos="0.35 0 -0.5" friction="0.4" solimp="0.8 0.9"/>',
        '<equality><connect body1="b" body2="c" anchor="0.2 0 -0.1"/></equality>',
    ),
}


@pytest.mark.parametrize("kind", [pytest.param(k, marks=[pytest.mark.slow] * bool(i)) for i, k in enumerate(KINDS)])
def test_it_compares_equal_and_mujoco_moves_it_the_same(tmp_path, kind):
    original = write(tmp_path, *KINDS[kind])
    starter = start(tmp_path, original)
    assert (starter.problems, starter.summary) == ((), ("Built, it compares equal to robot.xml.",))
    result = built(tmp_path, starter)[1]
    assert compare(original, result).passed
    theirs, ours = (mujoco.MjModel.from_xml_path(str(file)) for file in (original, result))
    ends = []
    for model in (theirs, ours):
        data = mujoco.MjData(model)
        data.qpos, data.ctrl = theirs.qpos0, np.linspace(0.7, -0.4, theirs.nu)
        mujoco.mj_step(model, data, 200)
        ends.append([*data.qpos, *data.sensordata])
    # MuJoCo scales the softness of a constraint by the inertia at the pose that a file draws.
    np.testing.assert_allclose(*ends, atol=5e-3 if "connect" in kind else 1e-6)
    assert np.abs(ends[0][: theirs.nq] - theirs.qpos0).max() > 0.05
    for key in map(theirs.key, range(theirs.nkey)):
        np.testing.assert_allclose([*ours.key(key.name).qpos, *ours.key(key.name).ctrl], [*key.qpos, *key.ctrl])


@pytest.mark.slow
def test_what_cannot_be_kept_is_listed_in_the_output_and_the_description(tmp_path):
    inner = '<geom type="ellipsoid" size="0.01 0.02 0.03"/><light/>'
    bodies = body(
        "a", '<joint name="hip" type="ball" armature="0.01"/>' + inner, body("b", hinge("j"), body("c", hinge("k")))
    )
    rest = '<sensor><ballquat name="turn" joint="hip"/></sensor><keyframe><key name="bent" qpos="0.5 0.7 0.1 0.5 0 0"/>'
    rest += '</keyframe><equality><joint joint1="k" joint2="j" polycoef="0 1 0.1 0 0"/></equality>'
    original = write(tmp_path, bodies + '<geom name="ground" type="plane" size="1 1 1" pos="0 0 -2"/>', rest)
    starter = start(tmp_path, original)
    text = (tmp_path / starter.description).read_text().lower()
    for words in ("ball joint is three hinges", "ellipsoids are meshes", "scenery: ground", "lights", "left out: turn"):
        assert words in text and words in "\n".join(starter.notes)
    assert "k (up to 0.085 rad off)" in "".join(starter.notes) and "  hip: ball against revolute" in starter.summary
    poses = []
    for model in (mujoco.MjModel.from_xml_path(str(file)) for file in (original, built(tmp_path, starter)[1])):
        data = mujoco.MjData(model)
        data.qpos = model.key("bent").qpos
        mujoco.mj_kinematics(model, data)
        poses.append(data.body("c").xmat)
    np.testing.assert_allclose(*poses, atol=1e-9)


@pytest.mark.slow
def test_meshes_keep_their_place_and_colour_and_a_mass_is_never_taken_from_a_missing_one(tmp_path):
    trimesh.creation.cone(20, 70).export(tmp_path / "cone.stl")
    assets = '<mesh file="cone.stl" scale="0.001 -0.001 0.001"/><material name="red" rgba="1 0 0 1"/>'
    assets += '<mesh name="turned" file="cone.stl" scale="0.002 0.002 0.002" refquat="1 1 0 0" refpos="9 0 0"/>'
    geoms = '<geom type="mesh" mesh="cone" material="red" pos="0 0.1 0"/><geom type="mesh" mesh="turned" group="3"/>'
    original = write(tmp_path, f'<body name="a">{hinge("j")}{geoms}</body>', f"<asset>{assets}</asset>")
    result = built(tmp_path, start(tmp_path, original))[1]
    assert compare(original, result).passed
    model = mujoco.MjModel.from_xml_path(str(result))
    assert model.geom_group.tolist() == [2, 3, 3] and model.mat_rgba.tolist() == [[1, 0, 0, 1]]
    (tmp_path / "cone.stl").unlink()
    with pytest.raises(InputError, match=r"the mass of a comes from meshes that are missing: cone\.stl"):
        start(tmp_path / "other", original)


BESIDE = '<actuator><position name="lift" joint="swing" kp="5" kv="0.5" gear="2" forcerange="-3 3"/></actuator>'


@pytest.mark.parametrize(("given", "effort", "damping"), [(False, 20, 0), (True, 6, 0.05)])
def test_a_urdf_takes_motors_from_the_mjcf_beside_it_which_prevails_only_on_request(tmp_path, given, effort, damping):
    mjcf = write(tmp_path, body("arm", hinge("swing")), BESIDE).rename(tmp_path / "tiny.xml")
    starter = start(tmp_path, urdf(tmp_path, arm()), mjcf=mjcf if given else None)
    model = mujoco.MjModel.from_xml_path(str(built(tmp_path, starter)[1]))
    servo, joint = model.actuator("lift"), model.joint("swing")
    assert (*servo.biasprm[1:3], servo.forcerange[1], *joint.damping, *joint.armature) == (
        -20,
        -2,
        effort,
        damping,
        0.01,
    )
    assert any("has another `effort`" in note and "swing (6 for 20)" in note for note in starter.notes)
    assert ("equal" in starter.summary[0]) != given
    assert start(tmp_path / "plain", tmp_path / "tiny.urdf", mjcf_beside=False).notes == ()


@pytest.mark.slow
def test_a_base_that_floats_on_request_gets_its_place_in_the_keys(tmp_path):
    bodies = '<geom size="0.1" pos="3 0 0"/><body name="base" pos="0 0 1">' + ROD + TWO + "</body>"
    starter = start(
        tmp_path, write(tmp_path, bodies, '<keyframe><key name="up" qpos="0.1 0.2"/></keyframe>'), floating=True
    )
    model = mujoco.MjModel.from_xml_path(str(built(tmp_path, starter)[1]))
    assert model.key("up").qpos.tolist() == [0, 0, 1, 1, 0, 0, 0, 0.1, 0.2]


def test_what_a_borrowed_servo_loses_is_said(tmp_path):
    servo = '<position name="lift" joint="swing" kp="30" timeconst="0.1" ctrlrange="-0.1 0.1"/>'
    mjcf = write(tmp_path, body("arm", hinge("swing")), f"<actuator>{servo}</actuator>")
    notes = start(tmp_path, urdf(tmp_path, arm()), mjcf=mjcf).notes
    assert "left out the control ranges of these servos of robot.xml: lift" in notes
    assert "left out the filters, delays and the like of these actuators of robot.xml: lift" in notes
