import mujoco
import numpy as np
import pytest

from openarm_validation.text.errors import InputError
from support.projects import emit, extend_openarm, openarm_model
from support.trials import LEFT, SINGLE, extra_mass, spoiled, trial

pytestmark = pytest.mark.slow

BIMANUAL = "openarm_bimanual.xml"
ONE_PICK = "pick", *SINGLE, "--placements", 1


@pytest.mark.parametrize("name", ["gravity", "payload", "contact", "balance", "carrier"])
def test_our_robot_passes(name):
    assert trial(name).failures == set()


def test_each_arm_places_a_cube():
    assert [row["placed"] for row in trial("pick", "--placements", 1).rows("Placements")] == [1, 1, 1]


@pytest.mark.parametrize("arm", [SINGLE, LEFT, (*LEFT[:-1], "right")], ids=["single", "left", "right"])
def test_each_arm_places_95_cubes_of_100(arm):
    outcome = trial("pick", *arm, "--placements", 100)
    assert outcome.failures == set()
    assert outcome.rows("Placements")[0]["placed"] >= 95


@pytest.mark.parametrize(("variant", "hand"), [("openarm", "openarm_hand"), ("openarm_bimanual", "openarm_right_hand")])
def test_gravity_fails_with_50_g_too_much_in_a_hand(tmp_path, variant, hand):
    robot = spoiled(tmp_path, extra_mass(hand, 0.05), file=f"{variant}.xml")
    failures = trial("gravity", "--poses", 3, robot=robot).failures
    assert {name for name in failures if ":" in name} == {
        f"{variant}: drift in 0.5 s",
        f"{variant}: torque, URDF against MJCF",
    }


def test_gravity_passes_with_torque_actuators(tmp_path):
    robot = emit(extend_openarm(tmp_path, control="torque"), tmp_path / "out") / "mjcf/openarm_v1"
    model = mujoco.MjModel.from_xml_path(str(robot / "openarm.xml"))
    assert not model.actuator_biasprm[:7].any()
    assert trial("gravity", "--poses", 3, robot=robot).failures == set()


def test_the_elbows_payload_is_its_spare_torque_over_the_lever():
    model = mujoco.MjModel.from_xml_path(str(openarm_model("openarm.xml")))
    data = mujoco.MjData(model)
    mujoco.mj_resetDataKeyframe(model, data, 0)
    mujoco.mj_forward(model, data)
    elbow = data.joint("openarm_joint4")
    lever = data.body("openarm_hand_tcp").xpos[0] - elbow.xanchor[0]
    row = trial("payload").rows("Payload")[0]
    assert (row["pose"], row["torque"], row["limiting joint"]) == ("home", "rated", "openarm_joint4")
    assert row["payload, kg"] == pytest.approx((9 - abs(elbow.qfrc_bias[0])) / (9.81 * lever))


def test_payload_fails_a_motor_weaker_than_stated(tmp_path):
    robot = spoiled(tmp_path, ('forcerange="-7 7"', 'forcerange="-6 6"'))
    assert "payloads that MuJoCo does not confirm within 1 %" in trial("payload", *SINGLE, robot=robot).failures


@pytest.mark.parametrize(
    "change",
    [('friction="1 0.01"', 'friction="0.005 0.0001"'), ('pos="0 0.0315 0.15375"', 'pos="0 0.0315 0.16375"')],
    ids=["slippery pads", "a longer arm"],
)
def test_pick_fails_a_spoiled_robot(tmp_path, change):
    assert "openarm: placed" in trial(*ONE_PICK, robot=spoiled(tmp_path, change)).failures


def test_a_target_out_of_reach_is_refused():
    with pytest.raises(InputError, match="cannot reach"):
        trial(*ONE_PICK, "--centre", "1.5,0,0.3")


def test_deflection_and_overshoot_follow_the_stated_spring_and_damper():
    outcome = trial("contact", *LEFT, "--force", 12, "--stiffness", 400, "--mass", 4, "--damping", 40)
    assert [row["deflection, mm"] for row in outcome.rows("Impedance")] == pytest.approx([30] * 3, rel=0.05)
    # ζ = d / 2 sqrt(k m) = 1/2
    overshoot = np.exp(-np.pi / np.sqrt(3))
    assert outcome.rows("Admittance")[0]["peak, mm"] == pytest.approx(30 * (1 + overshoot), rel=0.01)


@pytest.mark.parametrize(
    ("change", "failure"),
    [
        (extra_mass("openarm_hand", 0.3), "impedance: deflection against F/K"),
        (('frictionloss="0.1"', 'frictionloss="1"'), "hybrid: force against the command"),
        (('damping="0.9"', 'damping="20"'), "admittance: path against theory"),
    ],
)
def test_contact_fails_a_spoiled_robot(tmp_path, change, failure):
    assert failure in trial("contact", *SINGLE, robot=spoiled(tmp_path, change)).failures


def test_the_robot_stands_at_home_and_falls_at_full_reach_in_both_engines():
    rows = trial("balance").rows("Unbolted")
    stands = {row["pose"]: (row["stands"], row["stands in MuJoCo"]) for row in rows}
    assert stands == {"home": (True, True), "reach": (False, False), "side": (True, True)}


def test_the_bolts_carry_the_whole_weight():
    pressed = -sum(row["tension, N"] for row in trial("balance").rows("Bolts") if row["pose"] == "reach")
    assert pressed == pytest.approx(9.81 * mujoco.MjModel.from_xml_path(str(openarm_model(BIMANUAL))).body_mass.sum())


def test_balance_takes_a_payload_a_polygon_and_a_margin():
    table = "balance", "--pose", "reach", "--polygon", "-0.3,-0.3 0.3,-0.3 0.3,0.3 -0.3,0.3", "--margin", 0.1
    assert trial(*table).failures == set()
    assert any("margin" in name for name in trial(*table, "--payload", 1).failures)


@pytest.mark.parametrize(
    ("arguments", "failure"),
    [
        (("balance", "--pose", "home"), "ZMP and tipping point against MuJoCo"),
        (("carrier", "--only", "cart"), "cart: tipping point against MuJoCo"),
        (("carrier", "--only", "walker"), "walker: ZMP against the plan"),
    ],
)
def test_a_heavier_hand_in_the_plant_fails_balance_and_carrier(tmp_path, arguments, failure):
    robot = spoiled(tmp_path, extra_mass("openarm_left_hand", 0.3), file=BIMANUAL)
    assert failure in trial(*arguments, robot=robot).failures


def test_the_walker_fails_pads_that_lose_the_cube(tmp_path):
    robot = spoiled(tmp_path, ('friction="1 0.01"', 'friction="0.02 0.01"'), file=BIMANUAL)
    assert "walker: slip of the cube" in trial("carrier", "--only", "walker", robot=robot).failures


def test_carrier_says_that_it_has_no_legs():
    assert any("No legs are simulated" in note for note in trial("carrier").printed["notes"])
