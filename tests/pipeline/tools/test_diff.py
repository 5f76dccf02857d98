import json

import numpy as np
import pinocchio
import pytest

from openarm_pipeline import InputError, build
from openarm_pipeline.tools.diff import diff
from openarm_pipeline.tools.diff.markdown import as_markdown
from openarm_pipeline.tools.diff.wording import folded
from support.bench import bench, box_file, box_parts, hinge, inertial
from support.projects import commit_all, copy_openarm, edit, emit
from support.reviewing import explain


def committed_openarm(folder):
    """Without its STEP."""
    description = copy_openarm(folder, models=True)
    commit_all(folder)
    return description


def committed_bench(folder, **blocks):
    assert build(bench(folder, **blocks), out=folder).passed
    commit_all(folder)


def changes(description):
    found = diff("HEAD", description)
    return as_markdown(found), json.loads(found.as_json())


@pytest.fixture(scope="module")
def heavier(tmp_path_factory):
    """The gripper weighs 322 g in place of 312 g, and the models are rebuilt."""
    folder = tmp_path_factory.mktemp("heavier")
    description = committed_openarm(folder)
    edit(description / "weighings.csv", "Gripper,312", "Gripper,322")
    emit(description, folder)
    return folder, *changes(description)


def test_ten_grams_name_the_row_the_jaws_and_every_finger_on_one_screen(heavier):
    _, text, found = heavier
    assert [(row["subject"], row["old"], row["new"]) for row in found["inputs"]] == [("Gripper", 0.312, 0.322)]
    assert [part["name"] for part in found["parts"]] == ["left_jaw", "right_jaw"]
    assert [body["name"].rsplit("_", 1)[1] for body in found["bodies"]] == ["finger"] * 6
    assert [each["new_mass"] - each["old_mass"] for each in found["parts"] + found["bodies"]] == pytest.approx(
        [5e-3] * 8
    )
    assert not found["breaking"] and not found["stale"]
    assert "312 → 322 g" in text and len(text.splitlines()) < 35


def test_one_sentence_leads_and_what_is_equal_stands_once(heavier):
    _, text, _ = heavier
    assert text.splitlines()[2] == (
        "**Confirm the new input:** the edit to weighing Gripper (mass: 312 → 322 g) changes gravity torques by up to "
        "0.057 N·m (joint2), and no name, order or limit."
    )
    assert r"| openarm\_\*\_finger (all 6) |" in text and text.count("11.422 → 11.479") == 1
    assert "| joint1 | 11.423 → 11.480 N·m (Δ 0.057) | all but openarm.xml |" in text


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["a_tip", "a_l_tip", "a_r_tip"], "a_*tip (all 3)"),
        (["a_l_1", "a_l_2", "a_l_tip"], "a_l_* (all 3)"),
        (["a_l_1", "a_l_2", "a_r_tip"], "a_l_1, a_l_2, a_r_tip"),
    ],
)
def test_a_pattern_stands_only_for_all_the_names_that_it_fits(names, expected):
    assert folded(names, {"a_tip", "a_l_tip", "a_r_tip", "a_l_1", "a_l_2"}) == expected


@pytest.mark.parametrize(
    ("arm", "action"),
    [
        ({"inertial": inertial(4, (0.1, 0, 0))}, "Check the motor of hinge"),
        ({"inertial": inertial(2, (0.1, 0, 0))}, "Build before you merge"),
        ({"inertial": inertial(1, (0.1, 0, 0)), "joint": hinge("elbow")}, "Check the code that uses these models"),
    ],
)
def test_the_first_sentence_asks_for_what_is_most_urgent(tmp_path, arm, action):
    emit(bench(tmp_path, arm={"inertial": inertial(1, (0.1, 0, 0))}), tmp_path)
    commit_all(tmp_path)
    assert changes(bench(tmp_path, arm=arm))[0].splitlines()[2].startswith(f"**{action}")


def test_the_torque_change_is_the_added_weight_times_its_lever(heavier):
    folder, _, found = heavier
    jaw = json.loads(explain("right_finger", folder / "measurements/openarm_v1").as_json())["body"]["parts"][0]
    # The two jaws' COM lies on the stretched arm's axis, at these distances from the joints.
    wrist = 0.1001 + 0.015 + jaw["com"][2]
    levers = {"joint7": wrist, "joint4": wrist + 0.216, "joint2": wrist + 0.436}
    for effect in found["effects"]:
        change = {torque["label"]: torque["largest_change"] for torque in effect["torques"]}
        assert {joint: change[joint] for joint in levers} == pytest.approx(
            {joint: 0.010 * 9.81 * lever for joint, lever in levers.items()}, rel=1e-4
        )


def test_the_worst_torques_bound_what_pinocchio_finds_in_the_urdf(heavier):
    folder, _, found = heavier
    model = pinocchio.buildModelFromUrdf(str(folder / "urdf/openarm_v1/openarm.urdf"))
    data = model.createData()
    poses = np.random.default_rng(0).uniform(model.lowerPositionLimit, model.upperPositionLimit, (20000, model.nq))
    sampled = np.max([abs(pinocchio.computeGeneralizedGravity(model, data, q)) for q in poses], axis=0)[1:7]
    worst = np.array([torque["new_worst"] for torque in found["effects"][0]["torques"][1:7]])
    assert np.all(sampled <= worst + 1e-6) and sampled == pytest.approx(worst, rel=0.01)


@pytest.mark.slow
def test_the_worst_torque_of_a_long_arm_is_that_of_the_stretched_one(tmp_path):
    """No sample of twenty joints comes near it."""
    links = {
        f"link{n}": {
            "joint": hinge(f"joint{n}", f"link{n - 1}" if n else "arm", xyz=[0.1, 0, 0], axis=[0, n % 2, 1 - n % 2]),
            "inertial": inertial(0.1),
        }
        for n in range(20)
    }
    emit(bench(tmp_path, arm={"inertial": inertial()}, links=links), tmp_path)
    commit_all(tmp_path)
    links["link19"]["inertial"] = inertial(0.11)
    first = changes(bench(tmp_path, arm={"inertial": inertial()}, links=links))[1]["effects"][0]["torques"][0]
    stretched = 9.81 * 0.1 * sum(0.1 * n for n in range(1, 21))
    assert [first["old_worst"], first["largest_change"]] == pytest.approx([stretched, 9.81 * 0.01 * 2], rel=1e-4)


def test_a_link_that_the_urdf_calls_otherwise_is_listed_once(tmp_path):
    emit(bench(tmp_path, arm={"inertial": inertial(1), "names": {"urdf": "other"}}), tmp_path)
    commit_all(tmp_path)
    found = changes(bench(tmp_path, arm={"inertial": inertial(1.5), "names": {"urdf": "other"}}))[1]
    assert [(body["name"], body["only_in"]) for body in found["bodies"]] == [("arm", None)]
    found = changes(bench(tmp_path, arm={"inertial": inertial(1), "names": {"urdf": "third"}}))[1]
    assert [(change["old"], change["new"]) for change in found["breaking"]] == [("other", "third")]


def test_no_change_is_one_line(tmp_path):
    text, found = changes(committed_openarm(tmp_path))
    assert text.startswith("No change") and len(text.splitlines()) == 1 and not found["changed"]


@pytest.mark.slow
def test_a_stronger_motor_shows_in_the_gripper_and_the_grip(tmp_path):
    description = committed_openarm(tmp_path)
    edit(description / "robot.yaml", "peak_torque: 7 N m", "peak_torque: 14 N m")
    text, found = changes(description)
    assert found["inputs"][0]["subject"] == "DM4310" and found["gripper"] and not found["bodies"]
    assert found["effects"][0]["grip_force"] == pytest.approx([75.375, 150.75], abs=0.01)
    assert "stale" in text


@pytest.mark.parametrize(("joint", "said"), [(hinge("elbow"), "elbow"), (hinge(range=[-1, 0.5]), "range")])
def test_names_and_limits_come_before_all_else(tmp_path, joint, said):
    committed_bench(tmp_path, arm={"inertial": inertial()})
    text, found = changes(bench(tmp_path, arm={"inertial": inertial(1.5), "joint": joint}))
    assert said in json.dumps(found["breaking"])
    assert text.index(said) < text.index("| Input")


def test_a_changed_part_in_the_cad_is_named(tmp_path):
    blocks = box_parts(tmp_path, [((0.1, 0.1, 0.1), (0.2, 0, 0))], material="wood")
    blocks["cad"]["box0"]["file"] = "box0.obj"
    committed_bench(tmp_path, materials={"wood": {"density": 500}}, **blocks)
    box_file(tmp_path / "box0.obj", (0.2, 0.1, 0.1), (0.2, 0, 0))
    _, found = changes(tmp_path / "robot.yaml")
    assert "box0" in json.dumps(found["inputs"])
    assert [(body["old_mass"], body["new_mass"]) for body in found["bodies"]] == [pytest.approx((0.5, 1.0))]
    assert found["effects"][0]["torques"][0]["largest_change"] == pytest.approx(0.5 * 9.81 * 0.2)


def test_a_model_edited_by_hand_is_not_passed_off_as_unchanged(tmp_path):
    committed_bench(tmp_path, arm={"inertial": inertial(1.5)})
    edit(tmp_path / "mjcf/bench/bench.xml", 'mass="1.5"', 'mass="2.5"')
    text, found = changes(tmp_path / "robot.yaml")
    assert found["stale"] == ["mjcf/bench/bench.xml"] and "stale" in text


@pytest.mark.slow
def test_a_joint_moved_within_its_body_by_hand_changes_the_torque(tmp_path):
    committed_bench(tmp_path, arm={"inertial": inertial(1.5)})
    edit(tmp_path / "mjcf/bench/bench.xml", '<joint name="hinge"', '<joint name="hinge" pos="0.1 0 0"')
    _, found = changes(tmp_path / "robot.yaml")
    assert [arm["torques"][0]["largest_change"] for arm in found["effects"]] == pytest.approx([1.5 * 9.81 * 0.1])


def test_an_unknown_revision_is_named(tmp_path):
    committed_bench(tmp_path, arm={"inertial": inertial()})
    with pytest.raises(InputError, match="v9"):
        diff("v9", tmp_path / "robot.yaml")


@pytest.mark.slow
def test_a_new_description_is_compared_with_the_one_that_it_extends(tmp_path):
    description = committed_openarm(tmp_path)
    fitted = "variants: {openarm: {mounts: {arm: {joints: {joint2: {friction: 0.4321}}}}}}"
    (description / "fitted.yaml").write_text(f"format: 1\nextends: robot.yaml\n{fitted}\n")
    text, found = changes(description / "fitted.yaml")
    assert "so it is compared with robot.yaml" in text
    assert [row["new"] for row in found["inputs"]] == [0.4321]
