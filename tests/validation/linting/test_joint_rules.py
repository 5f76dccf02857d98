"""Limits, couplings, servos, saved poses and closed loops: each slip is flagged, and its sound neighbour is not."""

import pytest

from openarm_validation import lint
from support.tiny_files import four_bar, inertial, joint, mjcf, urdf

RADIANS = '<compiler angle="radian"/><option integrator="implicitfast"/>'
TIED = '<joint joint1="idle" joint2="drive" polycoef="{} 1 0 0 0"/>'


def rules(path, **options):
    return [finding.rule for finding in lint(path, **options).findings]


def limit(lower, upper):
    return f'<axis xyz="0 0 1"/><limit lower="{lower}" upper="{upper}" effort="90" velocity="1"/>'


def links(*names):
    return "".join(f'<link name="{name}">{inertial(1)}</link>' for name in names)


def hinge(attributes):
    return f'<body name="a"><joint name="j" damping="1" {attributes}/><geom size=".1"/></body>'


@pytest.mark.parametrize(("upper", "flagged"), [(0.7, []), (0.5, ["third"])])
def test_a_chain_of_mimics_is_followed_from_its_first_leader(upper, flagged, tmp_path):
    joints = joint("first", "revolute", "a", "b", limit(0, 0.2))
    joints += joint("second", "revolute", "b", "c", limit(-3, 3) + '<mimic joint="first" offset="0.1"/>')
    joints += joint("third", "revolute", "c", "d", limit(0, upper) + '<mimic joint="second" multiplier="2"/>')
    assert [finding.subject for finding in lint(urdf(tmp_path, links(*"abcd") + joints)).findings] == flagged


@pytest.mark.parametrize(("height", "found"), [(2, []), (0.05, ["contact"])])
def test_contact_is_checked_where_the_file_draws_a_joint(height, found, tmp_path):
    body = f'<body pos="0 0 {height}"><joint type="slide" ref="2"/><geom size=".1"/></body>'
    assert rules(mjcf(tmp_path, f'<geom type="plane" size="1 1 1"/>{body}')) == found


@pytest.mark.parametrize("damping", ["1e6", "1e11", "1e15"])
def test_a_joint_locked_by_damping_runs(damping, tmp_path):
    assert rules(mjcf(tmp_path, f'<body><joint type="slide" damping="{damping}"/><geom size=".1"/></body>')) == []


@pytest.mark.parametrize(
    ("kind", "content", "found"),
    [
        ("continuous", "<axis/>", ["axis"]),
        ("continuous", "", []),
        ("fixed", "<axis/>", []),
        ("continuous", limit(-0.5, 2), ["limits"]),
        ("continuous", limit(0, 0), []),
        ("continuous", limit(-3.1416, 3.1416), []),
        ("revolute", limit("-1e16", "1e16"), []),
    ],
)
def test_what_a_urdf_joint_leaves_open(kind, content, found, tmp_path):
    assert rules(urdf(tmp_path, links("a", "b") + joint("j", kind, "a", "b", content))) == found


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ('<origin xzy="0 0 1"/>', "did you mean xyz?"),
        ('<dynamics dampng="1" friction="0"/>', "did you mean damping?"),
        ('<orgin xyz="0 0 1"/>', "did you mean <origin>?"),
        ('<origin xyz="0 0 1"/><origin rpy="0 0 1"/>', "a second <origin>"),
        ('<origin rpy="0 -90 0"/>', "looks like degrees"),
        ('<origin rpy="0 7.85398 5"/><dynamics damping="1" D="1" mu_viscous="2"/><calibration rising="0"/>', None),
    ],
)
def test_what_a_urdfs_readers_pass_over(content, words, tmp_path):
    file = urdf(tmp_path, links("a", "b") + joint("j", "revolute", "a", "b", limit(-1, 1) + content))
    assert [words in finding.message for finding in lint(file).findings] == [True] * bool(words)


@pytest.mark.parametrize("names", [("left_x", "right_x"), ("x_l", "x_r"), ("LHip", "RHip"), ("FL_hip", "FR_hip")])
@pytest.mark.parametrize("kind", ["revolute", "continuous", "prismatic", "fixed"])
def test_a_joint_whose_opposite_is_of_another_type(names, kind, tmp_path):
    left, right = names
    joints = joint("one", "revolute", "a", left, limit(-1, 1))
    joints += joint("two", kind, "a", right, "" if kind == "continuous" else limit(-1, 1))
    assert rules(urdf(tmp_path, links("a", *names) + joints)) == ["sides"] * (kind != "revolute")


@pytest.mark.parametrize(
    ("attributes", "flagged"),
    [
        ('ctrlrange="-0.5 2"', False),
        ('ctrlrange="0 1"', False),
        ('ctrlrange="-3.14 3.14"', False),
        ('ctrlrange="-2 0.5" gear="-1"', False),
        ('ctrlrange="-2 0.5"', True),
        ('ctrlrange="-0.6 -0.55"', True),
        ('ctrlrange="-29 115"', True),
    ],
)
def test_a_servos_range_against_its_joints(attributes, flagged, tmp_path):
    servo = f'<actuator><position joint="j" {attributes}/></actuator>'
    assert rules(mjcf(tmp_path, hinge('range="-0.5 2"'), RADIANS + servo)) == ["servo"] * flagged


@pytest.mark.parametrize(("q", "found"), [(1.5708, []), (1.8, ["key"]), (0, ["key"])])
def test_a_saved_pose_outside_the_limits(q, found, tmp_path):
    assert (
        rules(mjcf(tmp_path, hinge('range="1 1.57"'), f'{RADIANS}<keyframe><key qpos="{q or -1}"/></keyframe>'))
        == found
    )
    state = (
        '<group_state name="up" group="{}"><joint name="j" value="{}"/><joint name="base" value="0 0 1"/></group_state>'
    )
    urdf(tmp_path, state.format("arm", q) + state.format("all", 1.2), "tiny.srdf")
    assert rules(urdf(tmp_path, links("a", "b") + joint("j", "revolute", "a", "b", limit(1, 1.57)))) == found


@pytest.mark.parametrize(
    ("equality", "limits", "words"),
    [
        ('<connect site1="tip" site2="hole"/>', "", None),
        ('<connect site1="tip" site2="inner"/>', "", None),
        ('<connect site1="tip" site2="inner"/>', 'range="-.01 .01"', "no pose within"),
        ('<connect site1="tip" site2="beside"/>', "", "leaves 12 mm"),
        ('<connect site1="tip" site2="beside" active="false"/>', "", None),
        ('<weld site1="tip" site2="beside"/>', "", "leaves 0.012"),
        (TIED.format(0) + TIED.format(0), "", None),
        (TIED.format(0) + TIED.format(0.2), "", "leaves 0.1"),
    ],
)
def test_a_loop_must_close_somewhere_within_the_limits(equality, limits, words, tmp_path):
    found = [f.message for f in lint(four_bar(tmp_path, equality, joints=limits)).findings if f.rule == "loop"]
    assert [words in message for message in found] == [True] * bool(words)


@pytest.mark.parametrize("bounds", ["0 inf", "-inf 1", "0 1e16", "-1e10 1e10"])
def test_a_limit_that_stands_for_none_is_not_driven_to(bounds, tmp_path):
    assert rules(mjcf(tmp_path, hinge(f'range="{bounds}"'), RADIANS)) == []


def test_a_key_is_held_to_the_only_limit_of_a_joint(tmp_path):
    key = '<keyframe><key name="k" qpos="-0.5"/></keyframe>'
    assert rules(mjcf(tmp_path, hinge('range="0 1e16"'), RADIANS + key)) == ["key"]


@pytest.mark.parametrize("attribute", ['range="0 nan"', 'frictionloss="nan"', 'stiffness="nan"', 'armature="inf"'])
def test_a_joints_figure_must_be_a_number(attribute, tmp_path):
    assert ("number", "j") in [(each.rule, each.subject) for each in lint(mjcf(tmp_path, hinge(attribute))).errors]


def test_a_coupling_must_be_made_of_numbers(tmp_path):
    path = four_bar(tmp_path, '<joint joint1="idle" joint2="drive" polycoef="0 nan 0 0 0"/>')
    assert ("number", "idle") in [(each.rule, each.subject) for each in lint(path).errors]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "actuator",
    [
        'position kp="inf"',
        'position kv="inf"',
        'velocity kv="inf"',
        'motor gear="inf"',
        'general gainprm="inf"',
        'general biastype="affine" biasprm="0 -inf 0"',
    ],
)
def test_an_infinite_gain_is_named(actuator, tmp_path):
    path = mjcf(tmp_path, hinge('range="-90 90"'), f'<actuator><{actuator} name="drive" joint="j"/></actuator>')
    assert [(each.rule, each.subject) for each in lint(path).errors] == [("number", "drive")]


def test_any_figure_of_an_mjcf_must_be_a_number(tmp_path):
    path = mjcf(tmp_path, hinge(""), '<actuator><motor joint="j" forcerange="-3 nan"/></actuator>')
    assert [each.rule for each in lint(path).errors] == ["number"]


@pytest.mark.parametrize("step", [0, -0.002])
def test_time_must_advance(step, tmp_path):
    (error,) = lint(mjcf(tmp_path, hinge(""), f'<option timestep="{step}"/>')).errors
    assert f"time step is {step} s" in error.message
