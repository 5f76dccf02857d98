"""`init --from` a URDF builds the same robot, or says what stands in the way."""

import contextlib

import mujoco
import numpy as np
import pytest
import trimesh
from lxml import etree

from openarm_pipeline import InputError, build
from openarm_pipeline.tools.init import start
from openarm_validation import compare, lint
from support.projects import edit
from support.starting import LIMIT, arm, built, hinge, link, round_trip, shape
from support.tiny_files import inertial, joint, urdf

BALL = shape('<sphere radius="0.25"/>', "collision")
TIP = link("tip") + hinge("wrist", "arm", "tip")


def mimic(leader, multiplier, offset):
    return f'{LIMIT}<mimic joint="{leader}" multiplier="{multiplier}" offset="{offset}"/>'


KINDS = {
    "one link": link("base"),
    "every joint type": link("base")
    + "".join(map(link, "abcde"))
    + hinge("spin", "base", "a", "", "continuous")
    + hinge("wheel", "a", "b", '<limit effort="2" velocity="5"/>', "continuous", axis="0 3 4")
    + hinge("slide", "b", "c", f'{LIMIT}<dynamics damping="0.4" friction="0.1"/>', "prismatic")
    + hinge("weld", "c", "d", "", "fixed", axis="0 0 0")
    + joint("no origin or axis", "revolute", "d", "e", LIMIT),
    "a mimic": arm() + link("tip") + hinge("wrist", "arm", "tip", mimic("swing", -0.5, 0.1)),
    "a mimic before its leader": link("tip") + hinge("twin", "base", "tip", mimic("swing", 1, 0)) + arm(),
    "frames": link("root", mass=0)
    + hinge("foot", "root", "base", "", "fixed")
    + arm()
    + f'<link name="tool">{inertial(0, (0, 0, 0))}</link>'
    + hinge("flange", "arm", "tool", "", "fixed"),
    "mass on a fixed child": link("base")
    + link("hub", mass=0)
    + link("arm")
    + hinge("swing", "base", "hub")
    + hinge("weld", "hub", "arm", "", "fixed"),
    "a world link": link("world", mass=0) + hinge("bolt", "world", "base", "", "fixed") + arm(),
    "two chains on the world": link("world", mass=0)
    + hinge("bolt", "world", "base", "", "fixed")
    + arm()
    + link("post")
    + joint("peg", "fixed", "world", "post"),
    "a hinge on the world": link("world", mass=0) + link("arm") + hinge("swing", "world", "arm"),
    "a range without zero": arm(limit='<limit lower="-3" upper="-0.07" effort="20" velocity="3"/>'),
    "an effort and a speed of 0": arm(limit='<limit lower="-1" upper="1" effort="0" velocity="0"/>'),
    "a joint named as the mount would be": link("base") + link("arm") + hinge("base_mount", "base", "arm"),
    "a joint named as its link": link("base") + link("arm") + hinge("arm", "base", "arm"),
    "primitives": arm(
        shape('<box size="0.1 0.2 0.3"/>', "collision", '<origin xyz="0 0 0.1" rpy="0 1 0"/>')
        + shape('<cylinder radius="0.02" length="0.3"/>', "collision")
        + shape('<sphere radius="0.03"/>')
    ),
}


@pytest.mark.parametrize("kind", KINDS)
def test_it_builds_the_same_robot_and_has_nothing_to_remark(tmp_path, kind):
    notes, _ = round_trip(urdf(tmp_path, KINDS[kind]), tmp_path / "project")
    assert notes == ""


def test_odd_names_stay_as_they_are(tmp_path):
    names = ["7", "1e3", "007", "null", "No", "a: b #c", "腕 1", "&lt;x&gt;&amp;&quot;", "a/b\\c", "Link", "link", "*"]
    names += ["~", " edge ", "${x}", "joint", "Mass", "&lt;&lt;"]
    joints = (hinge(name, names[0], name, "", "continuous") for name in names[1:])
    original = urdf(tmp_path, "".join([*map(link, names), *joints]))
    edit(original, 'name="tiny"', 'name="../my robot: v2"')
    _, result = round_trip(original, tmp_path / "project")
    assert result == tmp_path / "project/urdf/my_robot_v2/my_robot_v2.urdf"
    for path in ("link/@name", "joint/@name"):
        assert sorted(etree.parse(result).xpath(path)) == sorted(etree.parse(original).xpath(path))


def test_a_mimic_of_a_mimic_follows_the_free_joint(tmp_path):
    content = arm() + link("b") + link("c") + hinge("jb", "arm", "b", mimic("swing", -0.5, 0.1))
    original = urdf(tmp_path, content + hinge("jc", "b", "c", mimic("jb", 0.4, 0.2)))
    result, _ = built(tmp_path, start(tmp_path, original))
    found = etree.parse(result).find("joint[@name='jc']/mimic").attrib
    assert dict(found) == {"joint": "swing", "multiplier": "-0.2", "offset": "0.24"}


def test_links_that_overlap_at_rest_are_excluded_with_a_note(tmp_path):
    content = link("base", BALL) + link("arm") + hinge("swing", "base", "arm") + link("tip", BALL)
    content += joint("slide", "prismatic", "arm", "tip", LIMIT)
    starter = start(tmp_path, urdf(tmp_path, content))
    depth = 1000 * (0.5 - np.linalg.norm([0.1, 0.02, 0.3]))
    assert starter.notes == (
        f"these overlap at rest, so they are excluded from contact: base and tip by {depth:.0f} mm",
    )
    assert mujoco.MjModel.from_xml_path(str(built(tmp_path, starter)[1])).nexclude == 1


def test_the_srdf_beside_it_is_taken_over(tmp_path):
    original = urdf(tmp_path, link("base", BALL) + link("arm") + hinge("swing", "base", "arm") + TIP)
    edit(original, '<link name="tip">', '<link name="tip">' + BALL.replace("0.25", "0.01"))
    original.with_suffix(".srdf").write_text('<robot><disable_collisions link1="tip" link2="base"/></robot>')
    _, result = round_trip(original, tmp_path / "project")
    assert 'link1="base" link2="tip"' in result.with_suffix(".srdf").read_text()


@pytest.mark.parametrize("form", ['<box size="0.1 0.2 0.3"/>', '<cylinder radius="0.1" length="0.4"/>', "mesh"])
def test_the_floor_lies_just_under_an_arm_that_hangs(tmp_path, form):
    trimesh.creation.cone(0.1, 0.3).export(tmp_path / "cone.stl")
    form = '<mesh filename="cone.stl"/>' if form == "mesh" else form
    content = arm(shape(form, "collision", '<origin xyz="0 0 -1" rpy="0.7 2 0"/>'))
    _, mjcf = built(tmp_path, start(tmp_path, urdf(tmp_path, content)))
    model = mujoco.MjModel.from_xml_path(str(mjcf.with_name("scene.xml")))
    data = mujoco.MjData(model)
    mujoco.mj_forward(model, data)
    gap = mujoco.mj_geomDistance(model, data, model.geom("floor").id, model.geom("arm_collision_0").id, 1, None)
    assert 0.01 <= gap <= 0.02


def test_what_is_not_carried_is_named_and_extensions_reach_the_urdf(tmp_path):
    content = arm(shape('<sphere radius="0"/>') + "<visual/>" + shape('<cone radius="1" length="1"/>'))
    content = content.replace(LIMIT, LIMIT + '<safety_controller k_velocity="10"/><hardware id="3"/>')
    content += '<gazebo reference="arm"><mu1>0.2</mu1></gazebo><transmission name="t"/>'
    starter = start(tmp_path, urdf(tmp_path, content))
    assert starter.notes == (
        "left out <hardware> in <joint>, which a description cannot say, on: swing",
        "left out shapes without a size, on: arm",
        "left out <cone> shapes, on: arm",
        "kept for the URDF alone, in extra_urdf.xml: <gazebo>, <transmission>, <safety_controller>",
    )
    assert "# Left out <cone> shapes, on: arm" in (tmp_path / starter.description).read_text()
    result = etree.parse(built(tmp_path, starter)[0])
    assert (result.findtext("gazebo/mu1"), result.xpath("transmission/@name")) == ("0.2", ["t"])
    assert result.xpath("joint[@name='swing']/safety_controller/@k_velocity") == ["10"]


def test_each_visual_keeps_its_colour_whatever_the_materials_are_called(tmp_path):
    def painted(name, rgba):
        color = f'<color rgba="{rgba}"/>' if rgba else ""
        return shape('<sphere radius="0.1"/>', content=f'<material name="{name}">{color}</material>')

    looks = painted("", "1 0 0 1") + painted("", "0 1 0 1") + painted("blue", "") + painted("blue", "0 0 0 0.5")
    original = urdf(tmp_path, arm(looks) + '<material name="blue"><color rgba="0 0 1 1"/></material>')
    model = mujoco.MjModel.from_xml_path(str(built(tmp_path, start(tmp_path, original))[1]))
    assert model.mat_rgba[model.geom_matid].tolist() == [[1, 0, 0, 1], [0, 1, 0, 1], [0, 0, 1, 1], [0, 0, 0, 0.5]]


STATED = "inertial: {mass: 0.5, com: [0, 0, 0], tensor: {xx: 1, yy: 1, zz: 1, xy: 0, xz: 0, yz: 0}}"
MENDS = {
    "its limits are not all stated: it lacks `range`, `effort`, `speed`": (
        arm(limit=""),
        ("axis:", "range: [-1, 1]\n      effort: 1\n      speed: 1\n      axis:"),
    ),
    "its limits are 0 and 0, so its `range` is empty": (
        arm(limit='<limit lower="0" upper="0" effort="0" velocity="0"/>'),
        ("range: [0, 0]", "range: [0, 1]"),
    ),
    "its `effort` is below zero": (arm(limit=LIMIT.replace("20", "-1")), ("effort: -1", "effort: 1")),
    "it moves with swing but has no mass": (
        link("base") + link("arm", mass=0) + hinge("swing", "base", "arm"),
        ("frame_only: true", STATED),
    ),
    "no real body has this inertia": (arm().replace('izz="0.004"', 'izz="0.04"', 1), ("zz: 0.04", "zz: 0.004")),
    "its mass is below zero": (arm().replace('value="0.5"', 'value="-2"', 1), ("mass: -2\n", "mass: 2\n")),
}


@pytest.mark.parametrize("reason", MENDS)
def test_a_fault_is_marked_and_nothing_builds_until_it_is_mended(tmp_path, reason):
    content, mend = MENDS[reason]
    starter = start(tmp_path, urdf(tmp_path, content))
    (problem,) = starter.problems
    assert problem.startswith(f"{tmp_path / 'tiny.urdf'}:") and reason in problem
    file = tmp_path / starter.description
    (marked,) = (line for line in file.read_text().splitlines() if "FIX THIS" in line)
    assert reason in marked
    with contextlib.suppress(InputError):  # some faults are bad input, and others fail a check
        build(file, tmp_path)
    assert not (tmp_path / "mjcf/tiny").exists()
    edit(file, *mend)
    built(tmp_path, starter)


def test_a_continuous_joint_with_half_of_its_limits_is_marked_and_keeps_that_half(tmp_path):
    starter = start(tmp_path, urdf(tmp_path, arm(limit='<limit effort="1"/>', kind="continuous")))
    (problem,) = starter.problems
    assert "its limits are not all stated: it lacks `speed`" in problem
    limit = etree.parse(built(tmp_path, starter)[0]).find("joint[@name='swing']/limit")
    assert {key: float(value) for key, value in limit.items()} == {"effort": 1, "velocity": 1e16}


def test_a_point_mass_on_its_joints_axis_builds(tmp_path):
    """Its mass matrix is zero, so only the URDF can equal it: the MJCF has a trace there."""
    original = urdf(tmp_path, SWING + f'<link name="arm">{inertial(2, (0, 0, 0), "0 0 0")}</link>')
    result, mjcf = built(tmp_path, start(tmp_path, original))
    assert etree.parse(result).xpath("link[@name='arm']//inertia/@*") == ["0"] * 6
    assert mujoco.MjModel.from_xml_path(str(mjcf)).body("arm").inertia.tolist() == [1e-14] * 3


def test_a_tensor_of_noise_becomes_a_point_mass(tmp_path):
    starter = start(tmp_path, urdf(tmp_path, SWING + weighty(1, (2e-20, 3e-20, 4e-20))))
    assert "are zero now: arm" in starter.notes[0]
    built(tmp_path, starter)


def test_a_robot_that_fails_the_builds_checks_is_a_problem_at_once(tmp_path):
    speck = f'<link name="arm">{inertial(1e-3, (1e-17, 1e-13, 1e-13))}</link>'
    starter = start(tmp_path, urdf(tmp_path, link("base") + speck + hinge("swing", "base", "arm")))
    assert "tensor" in starter.problems[0]
    assert not build(tmp_path / starter.description, tmp_path).passed


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (arm() + link("stray"), "one link without a parent, not base"),
        (arm().replace("0.1 0.02 0.3", "0,1 0,02 0,3"), "tiny.urdf:4: swing: .* is not 3 finite numbers"),
        (arm(limit=mimic("nobody", 1, 0)), "unknown moving joint 'nobody'"),
        (
            '<xacro:include xmlns:xacro="http://ros.org/wiki/xacro" filename="a"/>',
            "xacro cannot expand it: No such file",
        ),
        ("<link", "not well-formed XML"),
    ],
    ids=["two roots", "commas", "mimic", "xacro", "truncated"],
)
def test_a_file_that_is_no_robot_is_refused_and_nothing_is_written(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        start(tmp_path / "project", urdf(tmp_path, content))
    assert not (tmp_path / "project").exists()


def test_a_token_mass_that_no_body_has_is_dropped_with_a_note(tmp_path):
    token = f'<link name="tool">{inertial(1e-9, (1e-9, 0, 0))}</link>'
    original = urdf(tmp_path, arm() + token + hinge("j", "arm", "tool", "", "fixed"))
    assert "from the frames: tool (1e-09 kg)" in round_trip(original, tmp_path / "project")[0]
    edit(original, 'value="1e-09"', 'value="0.01"')
    assert "no real body has this inertia" in start(tmp_path / "heavier", original).problems[0]


def weighty(mass, moments):
    return f'<link name="arm">{inertial(mass, moments, "0.1 0 0", "0.3 0.2 0.1")}</link>'


SWING = link("base") + hinge("swing", "base", "arm")


@pytest.mark.parametrize(
    ("content", "note"),
    [
        (SWING + weighty(2, (0, 0, 0)), "point masses are kept, as `idealized`: arm (2 kg)"),
        (SWING + weighty(2, (0, 0.1, 0.1)), "thin rods are kept"),
        (SWING + weighty(0, (0.1, 0.1, 0.1)) + TIP, "tensors without mass are kept"),
        (SWING + link("arm", mass=0) + TIP, "links without mass between joints are kept"),
        (SWING + weighty(2, (0.333333, 0.333333, 0.666667)), "rounding made impossible"),
    ],
    ids=["point", "rod", "tensor", "frame", "plate"],
)
def test_what_lint_finds_no_error_in_builds_and_it_says_how(tmp_path, content, note):
    original = urdf(tmp_path, content)
    assert not lint(original).errors
    assert note in round_trip(original, tmp_path / "project")[0]


@pytest.mark.parametrize("root", ["world", "odom"])
def test_a_floating_base_stays_one(tmp_path, root):
    original = urdf(tmp_path, link(root, mass=0) + hinge("free", root, "base", "", "floating") + arm())
    round_trip(original, tmp_path)
    assert mujoco.MjModel.from_xml_path(str(tmp_path / "mjcf/tiny/tiny.xml")).joint("free").type == 0


def test_a_base_floats_on_request(tmp_path):
    round_trip(urdf(tmp_path, arm()), tmp_path, floating=True)
    assert mujoco.MjModel.from_xml_path(str(tmp_path / "mjcf/tiny/tiny.xml")).nv == 7


def test_a_planar_base_is_two_slides_and_a_hinge_in_its_plane(tmp_path):
    original = urdf(tmp_path, link("floor", mass=0) + hinge("cart", "floor", "base", "", "planar", "0 0 1") + arm())
    notes, result = round_trip(original, tmp_path)
    assert "cart_x, cart_y, cart_turn" in notes
    edit(result, '<axis xyz="1 0 0"/>', '<axis xyz="1 0 1"/>')
    assert not compare(original, result).passed


@pytest.mark.slow
def test_a_floating_joint_on_a_link_that_moves_is_six_joints(tmp_path):
    starter = start(tmp_path, urdf(tmp_path, arm() + link("ball") + hinge("toss", "arm", "ball", "", "floating")))
    assert "toss_x, toss_y, toss_z, toss_rx, toss_ry, toss_rz" in starter.notes[0]
    assert mujoco.MjModel.from_xml_path(str(built(tmp_path, starter)[1])).nv == 7


@pytest.mark.parametrize(
    ("right", "slip", "note"),
    [
        ("<inertial><origin", "<inertial><orgin", "engines ignore <orgin>; did you mean <origin>?: base, arm"),
        ('rpy="0.1 0.2 1.5707963267948966"', 'rpy="0 0 90"', "is in radians, but looks like degrees: swing"),
        ("<axis xyz", "<axis xzy", "the default is X: swing"),
    ],
)
def test_a_slip_that_the_description_would_hide_is_said(tmp_path, right, slip, note):
    (said,) = start(tmp_path, urdf(tmp_path, arm().replace(right, slip))).notes
    assert said.endswith(note)
