"""Each fault is named, with a correction that undoes it, and nothing is fitted."""

import numpy as np
import pytest

from openarm_pipeline.tools.identify.corrections import Corrections
from openarm_pipeline.tools.identify.recordings import Naming
from openarm_pipeline.tools.identify.study import Logs, Options, identify
from support.logged_arm import TRUTH, simulate, waves

SECOND = np.array([0, 1, 0])
FLIP = 1 - 2 * SECOND
J2 = "right_joint2"

FAULTS = {
    "reversed": (lambda r: r.but(pos=r.pos * FLIP, torque=r.torque * FLIP), "sign", {"reverse": {J2}}),
    "torque reversed": (lambda r: r.but(torque=r.torque * FLIP), "sign", {"reverse_torque": {J2}}),
    "position reversed": (lambda r: r.but(pos=r.pos * FLIP), "sign", {"reverse": {J2}, "reverse_torque": {J2}}),
    "zero": (lambda r: r.but(pos=r.pos + 0.15 * SECOND), "zero", {"zero": {J2: -0.15}}),
    "quarter turn": (lambda r: r.but(pos=r.pos - 1.571 * SECOND), "zero", {"zero": {J2: 1.571}}),
    "degrees": (lambda r: r.but(pos=np.degrees(r.pos)), "unit", {"angles": "deg"}),
    "late": (lambda r: r.but(torque=np.roll(r.torque, 3, axis=0)), "delay", {"delay": 0.03}),
    "early": (lambda r: r.but(torque=np.roll(r.torque, -10, axis=0)), "delay", {"delay": -0.1}),
}
QUICK = ("zero", "degrees")


def studied(subject, run, **options):
    return identify(subject, Logs([run.log()]), Options(**options))[0]


@pytest.mark.parametrize("name", [n if n in QUICK else pytest.param(n, marks=pytest.mark.slow) for n in FAULTS])
def test_a_fault_is_named(one_arm, run, name):
    spoil, kind, undo = FAULTS[name]
    result = studied(one_arm, spoil(run.noisy().but(target=None)))
    assert (result.verdict, result.joints) == ("faulty log", {})
    (fault,) = result.faults
    assert fault.kind == kind
    options = [word for word in fault.correction.replace("=", " ").split() if word.startswith("--")]
    assert options == [f"--{key.replace('_', '-')}" for key in undo]
    if kind in ("sign", "zero"):
        assert fault.joints == (J2,)
    if kind in ("zero", "delay"):
        assert fault.value == pytest.approx(undo["zero"][J2] if kind == "zero" else undo["delay"], abs=0.01)


@pytest.mark.slow
@pytest.mark.parametrize("name", FAULTS)
def test_its_correction_brings_the_friction_back(one_arm, run, name):
    spoil, _, undo = FAULTS[name]
    result = studied(one_arm, spoil(run.noisy().but(target=None)), corrections=Corrections(**undo))
    assert [joint.friction for joint in result.joints.values()] == pytest.approx(TRUTH["friction"], rel=0.05)


@pytest.mark.slow
def test_swapped_arms(two_arms, run_of_two):
    swapped = run_of_two.but(names=run_of_two.names[3:] + run_of_two.names[:3])
    assert [fault.kind for fault in studied(two_arms, swapped).faults] == ["swapped", "swapped"]
    result = studied(two_arms, swapped, naming=Naming(swap_arms=True))
    assert result.joints["right_joint1"].friction == pytest.approx(0.3, rel=0.05)
    alone = swapped.but(names=swapped.names[:3], pos=swapped.pos[:, :3], torque=swapped.torque[:, :3], target=None)
    assert [fault.kind for fault in studied(two_arms, alone).faults] == ["swapped"]


@pytest.mark.slow
def test_two_faults_at_once(one_arm, run):
    spoiled = run.but(pos=run.pos + 0.2 * SECOND, torque=run.torque * [-1, 1, 1]).noisy()
    found = {(fault.kind, *fault.joints) for fault in studied(one_arm, spoiled).faults}
    assert found == {("sign", "right_joint1"), ("zero", J2)}


@pytest.mark.slow
def test_one_faulty_log_among_many_is_found(one_arm, run):
    runs = [run.noisy(seed).but(target=None) for seed in range(9)]
    runs[6] = FAULTS["late"][0](runs[6])
    result, _ = identify(one_arm, Logs([each.log(str(n)) for n, each in enumerate(runs)]), Options())
    assert [(fault.log, fault.kind) for fault in result.faults] == [("6", "delay")]


@pytest.mark.slow
def test_torques_that_no_fit_explains_are_refused(one_arm, run):
    result = studied(one_arm, run.but(torque=0 * run.torque, target=None).noisy(torque=2.0))
    assert (result.verdict, [fault.kind for fault in result.faults]) == ("faulty log", ["unexplained"])


def test_other_units(one_arm, run):
    assert "no angle exceeds" in studied(one_arm, run, corrections=Corrections("deg")).faults[0].cause
    assert "check the units" in studied(one_arm, run.but(pos=run.pos * 652)).faults[0].cause
    assert "are they currents" in studied(one_arm, run.but(torque=run.torque * 1000)).faults[0].cause


def test_a_faulty_test_log_is_named_too(one_arm, run):
    logs = Logs([run.noisy().log()], test=[run.but(pos=np.degrees(run.pos)).log("other")])
    assert [fault.log for fault in identify(one_arm, logs, Options())[0].faults] == ["other"]


@pytest.mark.slow
@pytest.mark.parametrize("position", [(0.08, 0, -0.1), (0, 0.06, -0.05)])
def test_a_camera_and_a_sensors_errors_are_no_fault(one_arm, position):
    run = simulate(one_arm, list(one_arm.model.joints), *waves(3), TRUTH, [("right_hand", 0.15, position)])
    assert not studied(one_arm, run.but(torque=1.1 * run.torque + 0.2).noisy(torque=0.01)).faults
