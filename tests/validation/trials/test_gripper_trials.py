import pytest

from openarm_validation.trials.gripper.hand import find_hand
from openarm_validation.trials.gripper.options import Slip
from openarm_validation.trials.gripper.slip import Grasp
from support.projects import built_openarm, emit, extend_openarm
from support.trials import LEFT, extra_mass, spoiled, trial

SOFT_PADS = ('solref="0.004 1" solimp="0.9 0.9999 0.00005"', 'solref="0.02 1" solimp="0.9 0.95 0.001"')
DEFAULT_FRICTION = ('cone="elliptic" impratio="10"', 'cone="pyramidal" impratio="1"')


@pytest.mark.parametrize("name", ["grip", "linkage", "slip", "audit"])
def test_our_gripper_passes(name):
    assert trial(name).failures == set()


@pytest.mark.slow
@pytest.mark.parametrize("name", ["grip", "slip", "audit"])
def test_the_mirrored_gripper_passes(name):
    assert trial(name, *LEFT).failures == set()


@pytest.mark.parametrize(
    ("change", "failure"),
    [
        (('forcerange="-150.75 150.75"', 'forcerange="-333 333"'), "error from 75.375 N at saturation"),
        (('coef="0.5"', 'coef="1"'), "force error, free block"),
        (('tendon="split"', 'joint="openarm_finger_joint1"'), "asymmetry, fixed block"),
        (('kp="5664"', 'kp="5000"'), "error of kp"),
        (('kv="113.3"', 'kv="90"'), "error of kv"),
        (('armature="0.566"', 'armature="0.283"'), "error of armature"),
        (('size="0.009 0.002999 0.005"', 'size="0.009 0.0035 0.005" contype="0"'), "overlap of the closed pads"),
    ],
)
def test_grip_fails_a_spoiled_drive(tmp_path, change, failure):
    assert failure in trial("grip", robot=spoiled(tmp_path, change)).failures


@pytest.mark.parametrize(
    ("file", "change", "failure"),
    [
        (
            "gripper_exact.xml",
            ('joint="crank_joint" ctrl', 'joint="crank_joint" gear="0.97" ctrl'),
            "force error from τ/J",
        ),
        ("gripper_exact.xml", ("0.028661494098 0.001", "0.03 0.001"), "crank angle off its closed form"),
        ("openarm.xml", extra_mass("openarm_hand", 0.001), "locked mass at 22 mm, relative difference"),
        ("openarm.xml", ('pos="0 0.005 0.015"', 'pos="0 0.005 0.016"'), "locked tensor at 22 mm, relative difference"),
    ],
)
def test_linkage_fails_when_either_model_is_spoiled(tmp_path, file, change, failure):
    assert failure in trial("linkage", robot=spoiled(tmp_path, change, file=file)).failures


@pytest.mark.slow
def test_a_full_robot_with_the_exact_gripper_holds_a_cube(tmp_path):
    description = extend_openarm(tmp_path, variants={"openarm_bimanual": {"exact_gripper": True}})
    robot = emit(description, tmp_path / "out") / "mjcf/openarm_v1"
    for name in ("audit", "slip"):
        assert trial(name, *LEFT, "--exact", robot=robot).failures == set()


@pytest.mark.parametrize(
    ("force", "friction", "mass", "upward", "sideways"), [(7.83, 1.5, 1, 13.68, 21.34), (10, 1.2, 1.5, 6.19, 12.64)]
)
def test_slip_measures_the_known_budgets(force, friction, mass, upward, sideways):
    outcome = trial("slip", "--force", force, "--friction", friction, "--mass", mass)
    found = outcome.quantities("Holding")
    assert outcome.failures == set()
    assert found["largest upward acceleration, m/s²"] == pytest.approx(upward, abs=0.02)
    assert found["largest sideways acceleration, m/s²"] == pytest.approx(sideways, abs=0.02)


@pytest.mark.parametrize("move", ["Lift", "Carry"])
def test_moves_hold_within_the_budget_and_drop_far_beyond_it(move):
    rows = trial("slip").rows(move)
    assert {row["outcome"] for row in rows} == {"held", "slipped", "dropped"}
    assert all((row["outcome"] == "held") == (row["budget used, %"] < 100) for row in rows)


def test_slip_fails_pads_that_give_way_early(tmp_path):
    failures = trial("slip", robot=spoiled(tmp_path, SOFT_PADS, DEFAULT_FRICTION)).failures
    assert "lift: least budget used by a move that slipped" in failures


@pytest.mark.slow
def test_slip_does_not_give_the_start_of_its_sweep_as_a_capacity():
    outcome = trial("slip", "--mass", 0.0001)
    assert "error of the static capacity" in outcome.failures
    assert outcome.printed["notes"][0].startswith("At rest the cube already slides under the weight of 7.68")


@pytest.mark.parametrize(("margin", "share", "outcome"), [(1, 1, "starts to slide"), (2, 0.75, "still holds")])
def test_a_grip_that_outlasts_the_sweep_is_not_said_to_slide(margin, share, outcome):
    task = Slip(context=None, robot=built_openarm() / "mjcf/openarm_v1")
    hand = find_hand(task.subject(), task.variant, task.arm)
    grasp = Grasp(hand, task, hand.cube_side(None))
    capacity, grasp.budget = grasp.budget.static_capacity, grasp.budget.with_margin(margin)
    assert grasp.static_capacity() == (pytest.approx(share * capacity, rel=0.01), outcome)


def test_slip_fails_a_mass_beyond_the_grip():
    assert "static capacity over the mass" in trial("slip", "--mass", 20).failures


@pytest.mark.parametrize(
    ("change", "failure"),
    [
        (('forcerange="-150.75 150.75"', 'forcerange="-15 15"'), "normal force"),
        (('friction="1 0.01"', 'friction="0.3 0.01"'), "sliding friction"),
        ((' priority="1"', ""), "priority"),
        (('condim="4"', 'condim="3"'), "torsional friction"),
        (('type="box" size="0.009 0.002999 0.005"', 'type="sphere" size="0.002999"'), "contact points"),
        (('impratio="10"/>', 'impratio="10"><flag nativeccd="disable"/></option>'), "collision flags"),
        (("implicitfast", "Euler"), "integrator"),
        (("elliptic", "pyramidal"), "cone"),
        (('impratio="10"', 'impratio="1"'), "impratio"),
        (SOFT_PADS, "creep"),
    ],
)
def test_audit_names_what_is_spoiled(tmp_path, change, failure):
    assert failure in trial("audit", "--seconds", 0.5, robot=spoiled(tmp_path, change)).failures


def test_audit_fails_upstreams_model(reference):
    fingers = ["--joint", "openarm_finger_joint1", "--joint", "openarm_finger_joint2", "--actuator", "finger_ctrl"]
    outcome = trial("audit", reference / "openarm_mujoco/v1/openarm.xml", *fingers, robot=None)
    assert outcome.failures >= {"torsional friction", "integrator", "cone"}


def test_a_light_object_pinched_for_seconds_stays_put(tmp_path):
    pinch = "audit", "--mass", 0.045, "--seconds", 5
    assert trial(*pinch).failures == set()
    assert "creep" in trial(*pinch, robot=spoiled(tmp_path, SOFT_PADS, DEFAULT_FRICTION)).failures
