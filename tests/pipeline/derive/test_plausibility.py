"""Figures in the wrong unit are flagged with the right one, and sound robots of any size are not."""

import re
import shutil

import pytest

from openarm_pipeline import InputError, build
from openarm_pipeline.derive.derivation import derive
from openarm_pipeline.description import load_description
from support.bench import MOTOR, bench, box_file, hinge, inertial
from support.projects import CHECKOUT, OPENARM, edit, extend_openarm


def doubts(description):
    warnings = derive(load_description(description), assets=True).warnings
    return [str(warning) for warning in warnings if warning.rule == "implausible"]


@pytest.fixture
def desk_arm(tmp_path):
    return shutil.copytree(CHECKOUT / "examples/desk_arm", tmp_path / "desk_arm") / "robot.yaml"


def test_our_own_robots_raise_no_doubt(desk_arm):
    assert doubts(desk_arm) == doubts(OPENARM) == []


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("28 mm", "28", r"links.boom.joint.xyz: 28 m; did you mean 28 mm\? The robot is about 0.2 m .*robot.yaml:\d+"),
        ("28 mm", "0.5", "0.5 m; did you mean 0.5 mm"),
        ("28 mm", "28 m", "did you mean 28 mm"),
        ("28 mm, 34 mm", "28, 34", "28 m, 34 m; did you mean 28 mm, 34 mm"),
        ("[210 mm, 0, 0]", "[210, 0, 0]", "did you mean 210 mm"),
        ("[210 mm, 0, 0]", "[0,21, 0]", "21 m; did you mean"),
        ("[210 mm, 0, 0]", "[210 mm, 0, 0], rpy: [0, 90, 0]", "rpy: 90 rad; did you mean 90 deg"),
        ("[210 mm, 0, 0]", "[210 mm, 0, 0], rpy: [0, 5, 0]", "did you mean 5 deg"),
        ("[210 mm, 0, 0]", "[210 mm, 0, 0], rpy: [0, 1.5708 deg, 0]", "did you mean 1.5708 rad"),
        ("[-150 deg, 150 deg]", "[-150, 150]", "did you mean -150 deg, 150 deg"),
        ("-10 deg", "-2", "did you mean -2 deg"),
        ("ros: {}", "simulation: {timestep: 1}", "1 s; did you mean 1 ms"),
        ("ros: {}", "simulation: {pad_torsion: 10}", "did you mean 10 mm"),
        ("ros: {}", "simulation: {pad_friction: 80}", "pad_friction: 80, but"),
        ("ros: {}", "payload: {rated: 50, peak: 0.1}", "did you mean 50 g"),
        ("60 rpm", "60", "60 rad/s; did you mean 60 rpm"),
        ("file: desk_arm.step", "file: desk_arm.step\n    saved_at: {tilt: 30}", "30 rad; did you mean 30 deg"),
        ("{xyz: [0, 0, 0]}", "{xyz: [0, 0, 45]}", "did you mean 45 mm"),
        ("1240 kg/m3", "1.24", "did you mean 1.24 g/cm3"),
        ("1.2 N m", "1200", "did you mean 1200 N mm"),
        ("1.2 N m", "12 N m", None),
        ("0.4 N m, peak_torque: 1.2 N m", "0.4 N mm, peak_torque: 1.2 N m", "did you mean 0.4 N m"),
        ("armature: 0.002", "armature: 20", "did you mean 20 kg cm2"),
        ("damping: 0.05", "damping: 50", "hardly move"),
        ("damping: 0.05", "friction: 20", "did you mean 20 N mm"),
        ("kp: 8", "kp: 80000", "its peak at an error"),
        ("kv: 0.2", "kv: 200", "25 s to settle"),
        ("motor: servo}", "motor: servo, speed: 300}", "300 rad/s; did you mean 300 deg/s"),
        ("[{hull: {}}]", "[{box: [40, 20, 20]}]", "did you mean 40 mm, 20 mm"),
        ("[{hull: {}}]", "[{sphere: 0.02 mm}]", "did you mean 0.02 m"),
        ("60 rpm", "60 rad/s", None),
        ("[-150 deg, 150 deg]", "[-12.566, 12.566]", None),
        ("[-150 deg, 150 deg]", "[-1e16, 1e16]", None),
        ("[210 mm, 0, 0]", "[0.21, 0, 0], rpy: [0, 1.5708, -3.1416]", None),
    ],
)
def test_a_slip_in_the_desk_arm_is_named_once_with_its_unit(desk_arm, old, new, expected):
    edit(desk_arm, old, new)
    found = doubts(desk_arm)
    assert len(found) == bool(expected) and all(re.search(expected, text) for text in found), found


def scaled(folder, k, **changes):
    """A sound robot of the size `k` metres, with all its figures bare and in proportion."""
    body = inertial(50 * k**3, (0.4 * k, 0, 0), (0.3 * k**5, 4 * k**5, 4 * k**5))
    motor = {"rated_torque": 200 * k**4, "peak_torque": 600 * k**4, "speed": 4, "kp": 5000 * k**4, "armature": k**5}
    mesh = {"mesh": box_file(folder / "arm.obj", (1000 * k, 100 * k, 100 * k)), "unit": changes.pop("unit", "mm")}
    arm = {"joint": hinge(xyz=[0, 0, changes.pop("z", 0.5 * k)]), "inertial": body | changes, "visuals": [mesh]}
    base = {"inertial": body, "collisions": [{"box": [0.4 * k] * 3}]}
    return bench(folder, arm, {"base": base}, motors={"servo": motor})


@pytest.mark.parametrize("k", [0.005, 0.1, 1, 20])
def test_a_robot_is_judged_by_its_own_size(tmp_path, k):
    assert doubts(scaled(tmp_path, k)) == []
    tensor = inertial(tensor=(0.3e6 * k**5, 4e6 * k**5, 4e6 * k**5))["tensor"]
    for change, words in [
        ({"z": 500 * k}, f"did you mean {500 * k:g} mm"),
        ({"unit": "m"}, f"did you mean {1000 * k:g} mm"),
        ({"mass": 50_000 * k**3}, f"did you mean {50_000 * k**3:g} g"),
        ({"tensor": tensor}, f"did you mean {4e6 * k**5:g} kg mm2"),
    ]:
        (found,) = doubts(scaled(tmp_path, k, **change))
        assert words in found


def test_a_robot_typed_wholly_in_millimetres_is_no_giant(tmp_path):
    arm = {"joint": hinge(xyz=[0, 0, 300]), "inertial": inertial(), "collisions": [{"box": [200, 40, 40]}]}
    assert len(doubts(bench(tmp_path, arm))) == 2


def test_a_slide_has_lengths_and_speeds(tmp_path):
    arm = {"joint": hinge(type="prismatic", range=[0, 44]), "inertial": inertial()}
    found = doubts(bench(tmp_path, arm, motors={"servo": MOTOR | {"speed": 50}}))
    assert [text.split("mean ")[1].split("?")[0] for text in found] == ["44 mm", "50 mm/s"]


def test_an_error_lists_the_slip_that_caused_it(tmp_path):
    with pytest.raises(
        InputError, match=r"(?s)dead centres.*This may be why:\s+gripper.stroke: 44 m; did you mean 44 mm"
    ):
        build(extend_openarm(tmp_path, gripper={"stroke": 44}), tmp_path)


@pytest.mark.parametrize(
    ("file", "old", "new", "words"),
    [
        ("robot.yaml", "mass: 55 g", "mass: 55", "for 'Whole arm'.*pan_servo: .*grams were taken for kilograms"),
        ("weighings.csv", "+ clamp,The clamp is glued on and gets what the tube leaves.", ",clamp", "why:.*join parts"),
    ],
)
def test_weighings_that_cannot_be_solved_list_the_slip(file, old, new, words, desk_arm):
    edit(desk_arm.with_name(file), old, new)
    with pytest.raises(InputError, match=f"(?s){words}"):
        build(desk_arm, desk_arm.parent)


def test_a_slip_still_builds_and_is_listed(desk_arm):
    edit(desk_arm, "[210 mm, 0, 0]", "[210, 0, 0]")
    result = build(desk_arm, desk_arm.parent)
    assert result.passed and any("did you mean 210 mm" in warning for warning in result.warnings)


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"inertials": {"arm": inertial(950)}}, "inertials.arm.mass: 950 kg; did you mean 950 g?"),
        ({"joints": {"hinge": {"friction": 50}}}, "joints.hinge.friction: 50 N m; did you mean"),
        ({"joints": {"hinge": {"armature": 100}}}, "joints.hinge.armature: 100 kg m2; did you mean 100 kg cm2?"),
    ],
)
def test_a_mounts_own_figures_are_judged_as_the_chains_are(tmp_path, changes, expected):
    variants = {"bench": {"mounts": {"one": {"root": "base", **changes}}}}
    (doubt,) = doubts(bench(tmp_path, {"inertial": inertial()}, variants=variants))
    assert doubt.startswith(f"variants.bench.mounts.one.{expected}")
