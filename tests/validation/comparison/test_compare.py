"""Options of a comparison, and robots that the two files lay out differently."""

import dataclasses

import numpy as np
import pytest

from openarm_validation import InputError, compare
from openarm_validation.comparison.compare import compare_models
from openarm_validation.comparison.settings import Settings
from openarm_validation.readers.any_format import read_model
from support.small_robot import Joint, Link, Robot, small_robot
from support.small_robot_files import Style, edit, write
from support.tiny_files import inertial, joint, mjcf, urdf


def causes(result):
    return [(cause.kind, cause.subject) for cause in result.causes]


def test_every_quantity_is_measured_at_103_poses(clean):
    result = compare(clean["urdf"], clean["mjcf"], tolerance=1e-9, absolute=1e-9, strict=True)
    assert (result.passed, result.poses, len(result.measures)) == (True, 103, 11)
    assert all(measure.value <= measure.limit <= 1e-9 for measure in result.measures)


def test_the_seed_fixes_the_poses(robot, clean, tmp_path):
    robot["left_fore"].mass += 0.1
    heavier = write(robot, tmp_path, "mjcf")
    first, again, other = (compare(clean["urdf"], heavier, seed=seed, poses=5) for seed in (1, 1, 2))
    assert first == again
    assert first.measures != other.measures


def test_the_worth_of_a_mass_is_its_weight_times_its_lever(tmp_path):
    def pendulum(mass):
        limit = '<axis xyz="0 1 0"/><limit lower="-1" upper="1" effort="9" velocity="1"/>'
        links = f'<link name="world"/><link name="bob">{inertial(mass, xyz="0.2 0 0")}</link>'
        return urdf(tmp_path, links + joint("pivot", "revolute", "world", "bob", limit), f"{mass}.urdf")

    result = compare(pendulum(1.37), pendulum(0.56))
    assert [str(cause) for cause in result.causes] == ["bob: 1.370 kg against 0.560 kg, worth 1.6 N·m at pivot"]
    gravity = next(measure for measure in result.measures if measure.name == "gravity torques")
    assert gravity.value == pytest.approx(0.81 * 9.81 * 0.2)


def test_tilted_gravity_shows_what_upright_gravity_cannot(robot, clean, tmp_path):
    robot["left_upper"].com += (0.01, 0, 0)
    passed = {
        measure.name: measure.passed for measure in compare(clean["urdf"], write(robot, tmp_path, "mjcf")).measures
    }
    assert (passed["gravity torques"], passed["tilted gravity torques"]) == (True, False)


@pytest.mark.parametrize("quantity", ["mass_matrix", "gravity", "coriolis"])
@pytest.mark.parametrize("error", [1e-8, np.nan])
def test_engines_that_disagree_fail_even_if_no_figure_differs(quantity, error, clean):
    first, second = (read_model(path) for path in clean.values())

    class Disturbed:
        mass = first.engine.mass

        def evaluate(self, *arguments):
            dynamics = first.engine.evaluate(*arguments)
            getattr(dynamics, quantity)[-1, ..., 3] += error
            return dynamics

    result = compare_models(dataclasses.replace(first, engine=Disturbed()), second, Settings(1e-9, 1e-9, poses=1))
    assert [cause.kind for cause in result.causes] == ["dynamics"]


def test_a_prefix_is_suggested_and_then_matches(robot, clean, tmp_path):
    prefixed = write(robot, tmp_path, "mjcf", Style(prefix="bot/"))
    assert "B's with 'bot/'" in compare(clean["urdf"], prefixed).causes[0].message
    assert compare(clean["urdf"], prefixed, prefix_b="bot/", strict=True).passed


def test_a_mapping_pairs_joints_links_and_sites(robot, clean, tmp_path):
    robot["left_fore"].joint.name = "elbow"
    del robot.links["left_tcp"]
    site = '<site name="tool" pos="0 0 0.08"/><geom name="left_palm"'
    renamed = edit(write(robot, tmp_path, "mjcf"), '<geom name="left_palm"', site)
    result = compare(clean["urdf"], renamed, mapping={"left_elbow": "elbow"})
    assert result.passed
    assert result.unmatched == ("link left_tcp is only in A (a massless frame)", "sites only in B: tool")
    result = compare(clean["urdf"], renamed, mapping={"left_elbow": "elbow", "left_tcp": "tool"})
    assert [str(cause) for cause in result.causes] == ["left_tcp: frame moved by 10 mm"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"mapping": {"left_elbo": "left_elbow"}}, "did you mean 'left_elbow'"),
        ({"mapping": {"left_elbow": "left_fore"}}, "one is a joint"),
        ({"mapping": {"left_fore": "left_fore", "right_fore": "left_fore"}}, "mapped twice"),
        ({"prefix_a": "arm_"}, "starts with the prefix 'arm_'"),
        ({"ignore": ["dampng"]}, "did you mean 'damping'"),
        ({"tolerance": 0}, "between 0 and 1"),
        ({"tolerance": float("nan")}, "between 0 and 1"),
        ({"absolute": -1}, "above 0"),
        ({"poses": -1}, "from 0 to"),
        ({"seed": -1}, "negative"),
        ({"srdf": "gone.srdf"}, "No such file"),
    ],
)
def test_bad_options_are_refused(options, words, clean):
    with pytest.raises(InputError, match=words):
        compare(clean["urdf"], clean["urdf"], **options)


def test_an_ignored_kind_is_listed_and_hides_no_other(robot, clean, tmp_path):
    robot["left_fore"].joint.damping = 1.0
    result = compare(clean["urdf"], write(robot, tmp_path, "mjcf"), ignore=["damping"], poses=0)
    assert result.passed
    assert any(entry.startswith("ignored on request: left_elbow: damping") for entry in result.not_compared)
    robot["left_fore"].mass = 1.0
    assert not compare(clean["urdf"], write(robot, tmp_path, "mjcf"), ignore=["damping"], poses=0).passed


@pytest.mark.parametrize("urdf_floats", [True, False])
def test_a_floating_base_may_start_anywhere(urdf_floats, robot, tmp_path):
    free = Joint("free", "floating", (0, 0, 1), None, 0)
    vars(robot["pedestal"]).update({"joint": free} if urdf_floats else {"parent": None})
    first = write(robot, tmp_path, "urdf")
    vars(robot["pedestal"]).update(joint=free, xyz=(1, 2, 3), rpy=(0.3, 0.2, 0.1))
    second = write(robot, tmp_path, "mjcf")
    for pair in ((first, second), (second, first)):
        result = compare(*pair, tolerance=1e-9, absolute=1e-9, poses=10)
        assert result.passed, result.as_text()
        assert len(result.measures) == 11
    robot["pedestal"].mass += 0.001
    assert causes(compare(first, write(robot, tmp_path, "mjcf"), poses=0)) == [("mass", "pedestal")]


def test_a_urdf_without_a_world_may_stand_anywhere_but_not_tilted(robot, tmp_path):
    robot["pedestal"].parent = None
    first = write(robot, tmp_path, "urdf")
    assert compare(first, write(robot, tmp_path, "mjcf"), poses=0, strict=True).passed
    robot["pedestal"].xyz = (0, 0, 0.75)
    assert compare(first, write(robot, tmp_path, "mjcf"), poses=5).passed
    robot["pedestal"].rpy = (0.5, 0, 0)
    assert causes(compare(first, write(robot, tmp_path, "mjcf"), poses=0)) == [("frame", "pedestal")]


def test_missing_meshes_do_not_stop_the_dynamics(robot, tmp_path):
    robot["left_hand"].shapes[0].file = "package://absent/wedge.obj"
    first = write(robot, tmp_path, "urdf")
    robot["left_hand"].shapes[0].file = "absent/wedge.obj"
    result = compare(first, write(robot, tmp_path, "mjcf"), poses=3)
    assert result.passed
    assert "mass matrices" in [measure.name for measure in result.measures]
    assert "collision meshes that cannot be read, on left_hand" in result.not_compared
    robot["left_hand"].shapes[0].xyz = (0, 0, 0)
    robot["left_fore"].mass = 1.0
    result = compare(first, write(robot, tmp_path, "mjcf"), poses=3)
    assert causes(result) == [("mass", "left_fore"), ("collision", "left_hand")]


def test_a_mass_from_a_missing_mesh_is_not_guessed(tmp_path):
    body = '<body name="a"><joint name="j"/><geom type="mesh" mesh="gone"/></body>'
    path = mjcf(tmp_path, body, '<asset><mesh file="gone.stl"/></asset>')
    result = compare(path, path)
    assert "mass matrices" not in [measure.name for measure in result.measures]
    assert "the inertial of a, which comes from a mesh that is missing" in result.not_compared


def test_a_changed_mesh_file_is_found(robot, clean, tmp_path):
    path = write(robot, tmp_path, "mjcf")
    edit(tmp_path / "wedge.obj", "v 0 -0.03 0.035", "v 0 -0.03 0.036")
    result = compare(clean["urdf"], path, poses=0)
    assert causes(result) == [("collision", "left_hand"), ("collision", "right_hand")]


def test_a_shape_that_no_longer_collides_shows_in_the_contacts(robot, clean, tmp_path):
    path = edit(write(robot, tmp_path, "mjcf"), 'name="left_beam"', 'name="left_beam" contype="2" conaffinity="2"')
    result = compare(clean["urdf"], path)
    assert causes(result) == [("contact", "left_fore")]
    assert "only in A" in result.causes[0].message


def test_without_an_srdf_the_other_files_excludes_serve(robot, clean, tmp_path):
    path = write(robot, tmp_path, "urdf")
    srdf = path.with_suffix(".srdf").rename(tmp_path / "other.srdf")
    result = compare(path, clean["mjcf"])
    assert result.passed
    assert any("no SRDF" in entry for entry in result.not_compared)
    assert not any("no SRDF" in entry for entry in compare(path, clean["mjcf"], srdf=srdf, poses=0).not_compared)


@pytest.mark.parametrize(("field", "value"), [("actuator", "motor"), ("kp", 90.0)])
def test_sides_driven_differently_differ_from_a_urdf(field, value, robot, clean, tmp_path):
    setattr(robot["right_fore"].joint, field, value)
    assert causes(compare(clean["urdf"], write(robot, tmp_path, "mjcf"), poses=0)) == [("actuator", "left_elbow")]


def test_a_joint_without_a_motor_states_its_effort_itself(robot, clean, tmp_path):
    robot["left_fore"].joint.actuator = None
    path = write(robot, tmp_path, "mjcf")
    assert causes(compare(clean["urdf"], path, poses=0)) == [("effort", "left_elbow")]
    assert compare(clean["urdf"], edit(path, 'name="left_elbow"', 'name="left_elbow" actuatorfrcrange="-20 20"')).passed


def test_a_gripper_may_be_driven_at_one_finger(robot, clean, tmp_path):
    for side in ("left", "right"):
        robot[f"{side}_finger1"].joint.actuator = "position"
    assert compare(clean["urdf"], write(robot, tmp_path, "mjcf"), poses=0, strict=True).passed


@pytest.mark.parametrize(
    ("old", "new", "kind", "unsaid"),
    [
        ('name="left_elbow"', 'name="left_elbow" stiffness="3"', "spring", "springs"),
        ('name="left_fore"', 'name="left_fore" gravcomp="1"', "option", "gravcomp of left_fore"),
        ("<equality>", '<equality><weld body1="left_hand"/>', "option", "weld equality"),
        ("<option", '<option gravity="0 0 -1.6"', "option", "solver options"),
    ],
)
def test_what_only_mjcf_can_say_is_compared_or_listed(old, new, kind, unsaid, clean, tmp_path):
    path = edit(write(small_robot(), tmp_path, "mjcf"), old, new)
    assert [cause.kind for cause in compare(clean["mjcf"], path, poses=0).causes] == [kind]
    result = compare(clean["urdf"], path, poses=0)
    assert result.passed
    assert any(unsaid in entry for entry in result.not_compared)


@pytest.mark.parametrize(
    ("form", "old", "new"),
    [
        ("urdf", 'value="0.56"', 'value="heavy"'),
        ("urdf", '<parent link="left_fore"/>', '<parent link="none"/>'),
        ("mjcf", 'joint2="left_slide1"', 'joint2="none"'),
        ("mjcf", 'mass="0.56"', 'mass="nan"'),
        ("mjcf", 'mass="0.56"', 'weight="0.56"'),
    ],
)
def test_a_broken_file_equals_nothing_not_even_itself(form, old, new, robot, tmp_path):
    path = edit(write(robot, tmp_path, form), old, new)
    assert {cause.kind for cause in compare(path, path, poses=0).causes} == {"unsound"}


def test_bodies_and_joints_without_names_are_matched_by_their_place(tmp_path):
    def chain(axis, name):
        tip = f'<body pos="1 0 0"><joint axis="{axis}"/><joint axis="1 0 0"/><geom size=".1"/></body>'
        return mjcf(tmp_path, f'<body><joint/><geom size=".1"/>{tip}</body>', name=name)

    assert compare(chain("0 1 0", "a.xml"), chain("0 1 0", "b.xml"), strict=True).passed
    assert causes(compare(chain("0 1 0", "a.xml"), chain("0 -1 0", "b.xml"))) == [("axis", "joint #1")]


def test_links_with_other_names_are_matched_by_their_joints_and_a_frame_on_them_still_counts(robot, clean, tmp_path):
    robot["left_tcp"].rpy = (0, 0.5, 0)
    path = write(robot, tmp_path, "mjcf")
    text = path.read_text()
    path.write_text(text.replace('"left_wrist"', '"w"').replace('"left_hand"', '"h"'))
    result = compare(clean["urdf"], path, poses=0)
    assert causes(result) == [("frame", "left_tcp")]
    assert "left_wrist = w" in result.notes[0]


def test_the_limit_of_nine_digits_holds_for_a_long_heavy_chain(tmp_path):
    def link(n):
        hinge = Joint(f"j{n}", "revolute", (0, 1, 0), (-1, 1), 1e5)
        return Link(f"l{n - 1}" if n else "world", (0, 0, 0.3), (0.1, 0.2, 0.3), 50.0, (0, 0, 0.1), np.eye(3), hinge)

    chain = Robot({f"l{n}": link(n) for n in range(60)}, [])
    result = compare(write(chain, tmp_path, "urdf"), write(chain, tmp_path, "mjcf"), tolerance=1e-9, absolute=1e-9)
    assert result.passed, result.as_text()
