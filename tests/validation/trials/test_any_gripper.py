"""The trials on grippers other than the crank-slider, on mimic joints, and on short arms."""

import json
import math
import shutil

import pytest
import trimesh

from openarm_validation.text.errors import InputError
from support.bench import MOTOR, bench, box_file, hinge, inertial
from support.grippers import GRIPPERS, built, built_gripper, gripper_blocks, mirrored
from support.projects import CHECKOUT, edit, emit
from support.trials import trial

RADIUS = math.hypot(0.08, 0.02)
FULL_FORCE = {  # on a pad of the open gripper, under 2 N·m
    "rack": 2 / 0.02 / 2,
    "screw": 2 * math.tau / 0.2,
    "pivoting": 2 * 1.5 / 2 / (0.08 * math.cos(math.radians(40)) + 0.02 * math.sin(math.radians(40))),
    "jaw": 2 / (RADIUS * math.cos(math.radians(35))),
}


def changed(folder, robot, old, new, file="bench.xml"):
    shutil.copytree(robot.parents[1], folder, dirs_exist_ok=True)
    edit(folder / "mjcf/bench" / file, old, new)
    return folder / "mjcf/bench"


@pytest.mark.parametrize("kind", GRIPPERS)
def test_the_jaw_force_is_the_closed_forms(kind):
    outcome = trial("grip", robot=built_gripper(kind))
    assert outcome.failures == set()
    assert outcome.rows("Force")[-1]["free 1, N"] == pytest.approx(FULL_FORCE[kind], rel=0.005)


@pytest.mark.parametrize(
    ("kind", "old", "new", "failure"),
    [
        ("pivoting", 'forcerange="-3 3"', 'forcerange="-2.9 2.9"', "force error, free gauge"),
        ("pivoting", 'armature="0.00225"', 'armature="0.0045"', "error of armature"),
        ("jaw", 'kp="8"', 'kp="7"', "force error, free gauge"),
        ("screw", 'name="gripper_ctrl"', 'name="gripper_ctrl" forcerange="-60 60"', "force error, free block"),
    ],
)
def test_grip_fails_a_wrong_drive(tmp_path, kind, old, new, failure):
    assert failure in trial("grip", robot=changed(tmp_path, built_gripper(kind), old, new)).failures


def test_a_pad_centre_off_the_pads_is_named(tmp_path):
    robot = changed(tmp_path, built_gripper("pivoting"), "-0.11]\n", "-0.2]\n", "robot.json")
    with pytest.raises(InputError, match="`pad_centre` is not on the face of left_finger"):
        trial("grip", robot=robot)


@pytest.mark.slow
@pytest.mark.parametrize("kind", GRIPPERS)
def test_each_transmission_holds_picks_and_grasps(tmp_path, kind):
    trimesh.creation.box([0.06, 0.025, 0.08]).export(tmp_path / "box.stl")
    for arguments in (
        ("slip",),
        ("audit", "--mass", 0.3),
        ("gravity", "--poses", 3),
        ("pick", "--placements", 2),
        ("grasps", tmp_path / "box.stl", "--samples", 20, "--lifts", 1),
    ):
        assert trial(*arguments, robot=built_gripper(kind)).failures == set(), arguments


@pytest.mark.slow
@pytest.mark.parametrize(("kind", "changes"), [("pivoting", {"drive": "joint"}), ("jaw", {"control": "force"})])
def test_a_mirrored_gripper_that_opens_downward_works_on_both_arms(tmp_path, kind, changes):
    robot = built(tmp_path, mirrored(gripper_blocks(kind, opens="negative", **changes)))
    assert trial("pick", "--placements", 1, robot=robot).failures == set()
    for arm in ("left", "right"):
        assert trial("grip", "--arm", arm, robot=robot).failures == set()


@pytest.mark.slow
def test_pads_that_tilt_hold_less_than_parallel_ones_and_slip_finds_it():
    outcome = trial("slip", robot=built_gripper("pivoting"))
    found = outcome.quantities("Holding")
    assert outcome.failures == set()
    assert (
        found["friction budget in the wedge, N"]
        < 0.9 * 2 * found["friction μ"] * found["normal force on each pad N, N"]
    )


def test_linkage_says_that_it_is_for_the_crank_slider():
    with pytest.raises(InputError, match="for a crank-slider"):
        trial("linkage", robot=built_gripper("rack"))


@pytest.mark.slow
def test_five_joints_pick_from_above_and_are_told_what_takes_six():
    robot = built_gripper("jaw", 5)
    outcome = trial("pick", "--placements", 1, robot=robot)
    assert outcome.failures == set()
    assert "the hand tilts 90°" in outcome.printed["notes"][0]
    for arguments in (("pick", "--tilt", 45), ("contact",)):
        with pytest.raises(InputError, match=r"has 5 joints, and .* needs six"):
            trial(*arguments, robot=robot)


@pytest.fixture(scope="module")
def folding(tmp_path_factory):
    """Two links of 1 kg, 0.2 m long. The second turns by −0.5 q + 0.1 against the first."""
    folder, link = tmp_path_factory.mktemp("mimic"), inertial(com=(0.1, 0, 0))
    mimic = {"motor": None, "effort": 7, "speed": 5, "mimic": {"joint": "hinge", "multiplier": -0.5, "offset": 0.1}}
    links = {
        "second": {"inertial": link, "joint": hinge("follower", "arm", xyz=[0.2, 0, 0], range=[-0.2, 1], **mimic)},
        "tip": {
            "frame_only": True,
            "tcp": True,
            "joint": {"name": "t", "parent": "second", "type": "fixed", "xyz": [0.2, 0, 0]},
        },
    }
    return emit(bench(folder, {"inertial": link}, links), folder / "out") / "mjcf/bench"


def test_a_mimic_joint_loads_its_leader_by_virtual_work(folding):
    outcome = trial("payload", "--pose", "0.3", "--samples", 2, robot=folding)
    first, second = math.cos(0.3), 0.5 * math.cos(0.3 - 0.15 + 0.1)  # the links' rates of sinking, for each metre
    own, each = 9.81 * (0.3 * first + 0.1 * second), 9.81 * 0.2 * (first + second)
    assert outcome.failures == set()
    assert outcome.rows("Payload")[1]["payload, kg"] == pytest.approx((MOTOR["peak_torque"] - own) / each)


def test_a_leader_stops_where_its_follower_does(folding):
    with pytest.raises(InputError, match=r"must be from -1 to 0\.6"):
        trial("payload", "--pose", "0.7", robot=folding)


def test_gravity_holds_a_mimic_joint_and_fails_a_wrong_coupling(tmp_path, folding):
    assert trial("gravity", "--poses", 4, robot=folding).failures == set()
    wrong = changed(tmp_path, folding, 'polycoef="0.1 -0.5', 'polycoef="0.1 -0.6')
    assert "bench: drift in 0.5 s" in trial("gravity", "--poses", 4, robot=wrong).failures


@pytest.mark.slow
def test_creep_is_not_hidden_by_a_cube_that_one_jaw_has_pushed_aside():
    """It creeps at a steady rate, so the time for which it is watched must not matter."""
    outcomes = [trial("audit", "--mass", 0.045, "--seconds", s, robot=built_gripper("screw")) for s in (0.1, 0.5)]
    assert outcomes[0].value("creep") == pytest.approx(outcomes[1].value("creep"), rel=0.05)


def test_audit_loads_fingers_that_are_meshes(tmp_path):
    blocks = gripper_blocks("rack")
    for name in ("left_finger", "right_finger"):
        (pad,) = blocks["links"][name]["collisions"]
        mesh = {"mesh": box_file(tmp_path / f"{name}.obj", pad["box"], pad["xyz"]), "unit": "m"}
        blocks["links"][name] |= {"collisions": [mesh | {"pad": True}], "visuals": [mesh]}
    robot = built(tmp_path, blocks)
    assert trial("audit", "--seconds", 0.2, robot=robot).failures == set()
    names = "--joint", "left", "--joint", "right", "--actuator", "gripper_ctrl"
    assert trial("audit", robot / "scene.xml", *names, "--seconds", 0.2, robot=None).failures == set()


def test_audit_loads_fingers_whose_racks_pass_each_other(tmp_path):
    blocks = gripper_blocks("rack") | {"exclude": [["left_finger", "right_finger"]]}
    for name, side in (("left_finger", 1), ("right_finger", -1)):
        (pad,) = blocks["links"][name]["collisions"]
        rack = trimesh.creation.box([0.005, 0.12, 0.005]).apply_translation([side * 0.02, -side * 0.02, 0])
        (rack + trimesh.creation.box(pad["box"]).apply_translation(pad["xyz"])).export(tmp_path / f"{name}.stl")
        blocks["links"][name]["collisions"] = [{"mesh": tmp_path / f"{name}.stl", "unit": "m", "pad": True}]
    outcome = trial("audit", "--seconds", 0.2, robot=built(tmp_path, blocks))
    assert "contact points" in outcome.failures  # the hulls slant from the tips to the racks' ends


@pytest.mark.slow
@pytest.mark.parametrize("file", sorted(CHECKOUT.glob("mjcf/*/robot.json")), ids=lambda file: file.parent.name)
def test_audit_holds_a_cube_in_every_committed_model(file):
    manifest = json.loads(file.read_text("utf-8"))
    hands = {
        name: [a["hand"] for a in each["arms"].values() if "hand" in a] for name, each in manifest["variants"].items()
    }
    models = {each[key]: hands[name][-1] for name, each in manifest["variants"].items() for key in ("mjcf", "mjx")}
    models |= {manifest[key]: hands[manifest["scene_variant"]][0] for key in ("scene", "mjx_scene")}
    models |= {exact["mjcf"]: exact["hand"] for exact in [manifest["gripper"].get("exact")] if exact}
    assert set(models) == {model.name for model in file.parent.glob("*.xml")}
    for model, hand in models.items():
        names = [word for joint in hand["joints"] for word in ("--joint", joint)] + ["--actuator", hand["actuator"]]
        outcome = trial("audit", file.parent / model, *names, "--mass", 0.3, "--seconds", 0.2, robot=None)
        assert "normal force" not in outcome.failures, model
        assert "creep" not in outcome.failures or model.endswith("_mjx.xml"), model  # its pyramidal cone lets it creep


@pytest.mark.slow
@pytest.mark.parametrize(
    "arguments",
    [("grip",), ("slip",), ("gravity", "--poses", 3), ("payload", "--samples", 2), ("pick", "--placements", 1)],
)
@pytest.mark.parametrize("variant", ["openarm_left", "openarm_cell"])
def test_the_v2_passes(variant, arguments):
    assert trial(*arguments, "--variant", variant, robot=CHECKOUT / "mjcf/openarm_v2").failures == set()
