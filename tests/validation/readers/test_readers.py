"""What the readers make of each format, against closed forms and the other engine."""

import subprocess
import sys

import numpy as np
import pytest

from openarm_validation import compare
from openarm_validation.model.drives import efforts
from openarm_validation.model.kinematics import TILTED_GRAVITY, link_poses, own_weight, sample_states, static_torques
from openarm_validation.readers.any_format import read_model
from support.tiny_files import inertial, joint, mjcf, urdf

HALF_PI = "1.5707963267948966"


def test_a_urdf_inertial_is_turned_by_its_yaw(tmp_path):
    model = read_model(urdf(tmp_path, f'<link name="a">{inertial(1, (1, 2, 2.5), rpy=f"0 0 {HALF_PI}")}</link>'))
    np.testing.assert_allclose(model.links["a"].inertial.tensor, np.diag([2, 1, 2.5]), atol=1e-15)


@pytest.mark.parametrize("order", ["1 2 2.5", "1 2.5 2", "2 1 2.5", "2 2.5 1", "2.5 1 2", "2.5 2 1", "2 2 1"])
def test_tensors_are_rebuilt_whatever_principal_axes_mujoco_picks(order, tmp_path):
    body = f'<body name="a"><inertial pos="0 0 0" mass="1" fullinertia="{order} 0 0 0"/></body>'
    moments = tuple(map(float, order.split()))
    other = urdf(tmp_path, f'<link name="a">{inertial(1, moments)}</link>')
    assert compare(other, mjcf(tmp_path, body), tolerance=1e-9, strict=True).passed
    np.testing.assert_allclose(
        read_model(mjcf(tmp_path, body)).links["a"].inertial.tensor, np.diag(moments), atol=1e-14
    )


def test_two_welded_links_equal_their_sum_and_the_childs_frame_still_counts(tmp_path):
    link = inertial(1, (1, 2, 2.5))
    weld = joint("w", "fixed", "a", "b", f'<origin rpy="0 0 {HALF_PI}"/>')
    welded = urdf(tmp_path, f'<link name="a">{link}</link><link name="b">{link}</link>{weld}')
    body = '<body name="a"><inertial pos="0 0 0" mass="2" diaginertia="3 3 5"/>{}</body>'
    assert compare(welded, mjcf(tmp_path, body.format("")), tolerance=1e-9).passed
    assert compare(welded, mjcf(tmp_path, body.format('<body name="b" euler="0 0 90"/>')), tolerance=1e-9).passed
    for frame in ("body", "site"):
        (cause,) = compare(welded, mjcf(tmp_path, body.format(f'<{frame} name="b" euler="0 0 80"/>'))).causes
        assert (cause.subject, cause.kind) == ("b", "frame")
        assert "turned by 10°" in cause.message


def test_roll_pitch_yaw_are_about_fixed_axes(tmp_path):
    def placed(rpy):
        return urdf(
            tmp_path,
            '<link name="world"/><link name="b"/>' + joint("w", "fixed", "world", "b", f'<origin rpy="{rpy}"/>'),
        )

    np.testing.assert_allclose(
        read_model(placed("1 2 3")).links["b"].X_WL[0, :3], [0.41198, -0.83374, -0.36763], atol=5e-6
    )
    # At a pitch of 90°, only roll minus yaw counts.
    upright = mjcf(tmp_path, '<body name="b" xyaxes="0 0 -1 1 0 0"/>')
    assert compare(placed(f"{HALF_PI} {HALF_PI} 0"), upright, tolerance=1e-9, strict=True).passed
    assert compare(placed(f"0 {HALF_PI} -{HALF_PI}"), upright, tolerance=1e-9, strict=True).passed
    assert not compare(placed(f"0 {HALF_PI} {HALF_PI}"), upright).passed


def _siblings(tmp_path, mimic="", in_mjcf="", z_attributes='armature="0.3"'):
    limit = '<axis xyz="0 1 0"/><limit lower="-1" upper="1" effort="1" velocity="1"/>'
    links = "".join(f'<link name="{n}_link">{inertial(m, xyz="0.1 0 0")}</link>' for n, m in (("z", 1), ("a", 2)))
    joints = joint("z", "revolute", "world", "z_link", limit) + joint("a", "revolute", "world", "a_link", limit + mimic)
    bodies = "".join(
        f'<body name="{n}_link"><joint name="{n}" axis="0 1 0" range="-1 1" {attributes}/>'
        f'<inertial pos="0.1 0 0" mass="{m}" diaginertia=".01 .01 .01"/></body>'
        for n, m, attributes in (("z", 1, z_attributes), ("a", 2, 'armature="0.7"'))
    )
    radians = '<compiler angle="radian"/>'
    return urdf(tmp_path, f'<link name="world"/>{links}{joints}'), mjcf(tmp_path, bodies, radians + in_mjcf)


def test_siblings_are_matched_by_name_and_armature_is_taken_out(tmp_path):
    result = compare(*_siblings(tmp_path), tolerance=1e-9, absolute=1e-12)
    assert result.passed
    assert any("armature" in entry for entry in result.not_compared)
    assert "mass matrices" in [measure.name for measure in result.measures]


def test_armature_on_an_actuator_or_tendon_is_taken_out_too(tmp_path):
    extra = """<tendon><fixed name="t" armature="0.4"><joint joint="a" coef="2"/></fixed></tendon>
        <actuator><motor joint="z" gear="3" armature="0.05" forcerange="-0.333333333333 0.333333333333"/>
        <motor joint="a" ctrlrange="-1 1"/></actuator>"""
    first, second = _siblings(tmp_path, in_mjcf=extra)
    assert compare(first, second, tolerance=1e-9, absolute=1e-12).causes == ()
    assert read_model(second).joints["z"].armature == pytest.approx(0.3 + 0.05 * 9)


@pytest.mark.parametrize(("multiplier", "offset"), [(-1, 0.02), (2, 0)])
def test_a_mimic_equals_the_equality_in_either_direction(multiplier, offset, tmp_path):
    mimic = f'<mimic joint="z" multiplier="{multiplier}" offset="{offset}"/>'
    for first, second, polynomial, same in (
        ("a", "z", f"{offset} {multiplier}", True),
        ("z", "a", f"{-offset / multiplier} {1 / multiplier}", True),
        ("a", "z", "0 1", False),
        ("a", "z", f"{offset} {multiplier} 0.1", False),
    ):
        equality = f'<equality><joint joint1="{first}" joint2="{second}" polycoef="{polynomial}"/></equality>'
        causes = compare(*_siblings(tmp_path, mimic, equality), poses=0).causes
        assert [cause.kind for cause in causes] == ([] if same else ["coupling"])


@pytest.mark.parametrize(
    "off",
    [
        '<equality><joint joint1="a" joint2="z" active="false"/></equality>',
        '<option><flag equality="disable"/></option><equality><joint joint1="a" joint2="z"/></equality>',
    ],
)
def test_an_equality_that_is_switched_off_couples_nothing(off, tmp_path):
    assert [cause.kind for cause in compare(*_siblings(tmp_path, '<mimic joint="z"/>', off)).causes] == ["coupling"]


def test_a_joints_ref_shifts_its_zero_and_its_equality(tmp_path):
    equality = '<equality><joint joint1="a" joint2="z" polycoef="0 2"/></equality>'
    first, second = _siblings(tmp_path, '<mimic joint="z" multiplier="2" offset="-0.2"/>', equality, 'ref="0.1"')
    (cause,) = compare(first, second).causes
    assert str(cause) == "z: origin turned by 5.73°, in the joint's own direction: its zero differs"


def test_two_joints_in_one_body_equal_a_chain_with_a_massless_link(tmp_path):
    chain = (
        f'<link name="world"/><link name="cross"/><link name="b">{inertial(2, xyz="0.1 0.2 0.2")}</link>'
        + joint("x", "continuous", "world", "cross", '<origin xyz="0 0 1"/>')
        + joint("y", "continuous", "cross", "b", '<origin xyz="0 0 0.1"/><axis xyz="0 1 0"/>')
    )
    body = """<body name="b" pos="0 0 1"><inertial pos="0.1 0.2 0.3" mass="2" diaginertia=".01 .01 .01"/>
        <joint name="x" axis="1 0 0"/><joint name="y" axis="0 1 0" pos="0 0 {}"/></body>"""
    result = compare(urdf(tmp_path, chain), mjcf(tmp_path, body.format(0.1)), tolerance=1e-9)
    assert result.passed, result.as_text()
    (cause,) = compare(urdf(tmp_path, chain), mjcf(tmp_path, body.format(0.12))).causes
    assert str(cause) == "y: axis displaced by 20 mm"


def test_effort_follows_gears_control_ranges_and_joint_limits(tmp_path):
    bodies = "".join(
        f'<body><joint name="{name}" {extra}/><geom size=".1"/></body>'
        for name, extra in (("geared", ""), ("capped", 'actuatorfrcrange="-3 3"'), ("bare", ""), ("two", ""))
    )
    actuators = """<actuator><motor joint="geared" gear="-50" ctrlrange="-1 2"/><position joint="capped" kp="5"/>
        <motor joint="two" forcerange="-1 1"/><motor joint="two" forcerange="-2 2"/></actuator>"""
    found = efforts(read_model(mjcf(tmp_path, bodies, actuators)))
    assert found == {"geared": (-100, 50), "capped": (-3, 3), "bare": None, "two": (-3, 3)}


def test_our_kinematics_and_statics_equal_the_engines(form, clean):
    model = read_model(clean[form])
    names = list(model.joints)
    q, v = sample_states(list(model.joints.values()), 5, seed=1)
    dynamics = model.engine.evaluate(names, q, v, TILTED_GRAVITY[None])
    X_WL = link_poses(model, names, q)
    torques = static_torques(model, X_WL, own_weight(model), TILTED_GRAVITY)
    np.testing.assert_allclose([X_WL[n] for n in model.links], [dynamics.X_WL[n] for n in model.links], atol=1e-11)
    np.testing.assert_allclose(np.transpose([torques[name] for name in names]), dynamics.gravity[:, 0], atol=1e-10)
    assert np.abs(dynamics.coriolis).max() > 1e-3


def test_importing_the_package_and_its_commands_loads_no_engine():
    code = (
        "import sys, openarm_validation.cli as _, openarm_validation as v; v.Comparison; print('numpy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "False\n"
