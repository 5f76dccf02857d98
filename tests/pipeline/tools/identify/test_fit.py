"""Planted figures come back, with uncertainties that mean what they say."""

import io

import numpy as np
import pytest

from openarm_pipeline import InputError
from openarm_pipeline.base.spatial import SpatialInertia
from openarm_pipeline.tools.identify.arm import find_arms
from openarm_pipeline.tools.identify.fit import fit_arm
from openarm_pipeline.tools.identify.motion import stretches
from openarm_pipeline.tools.identify.plan import plan
from openarm_pipeline.tools.identify.priors import AS_STATED, Known
from openarm_pipeline.tools.identify.servo import fit_servos
from openarm_pipeline.tools.identify.study import Logs, Options, identify
from openarm_pipeline.tools.pieces import tensor_from_six
from support.logged_arm import MOTOR, TRUTH, Run, simulate, subject_of, waves
from support.projects import OPENARM


def studied(subject, run, **options):
    return identify(subject, Logs([run.log()]), Options(**options))[0]


def figures(result, key):
    return [getattr(joint, key) for joint in result.joints.values()]


def test_planted_figures_come_back(one_arm, run):
    result = studied(one_arm, run.but(torque=1.08 * run.torque - 0.1).noisy())
    for key, tolerance in {"friction": 0.05, "damping": 0.25, "armature": 0.15, "kp": 0.03, "kv": 0.1}.items():
        assert figures(result, key) == pytest.approx(TRUTH[key], rel=tolerance), key
    assert figures(result, "delay") == pytest.approx([0.02] * 3, abs=0.002)
    assert figures(result, "scale") == pytest.approx([1.08] * 3, abs=0.02)
    assert figures(result, "offset") == pytest.approx([-0.1] * 3, abs=0.03)
    assert result.verdict == "better"
    assert result.calibrated_torque_error < 0.02
    assert result.position_error.after < 0.2 * result.position_error.before


def test_uneven_steps_gaps_and_impacts_are_survived_and_counted(one_arm, run):
    kept = (np.random.default_rng(1).random(len(run.time)) > 0.2) & ((run.time < 8) | (run.time > 10))
    knock = 6 * np.exp(-(((run.time - 15) / 0.15) ** 2))[:, None]
    noisy = run.but(torque=run.torque + knock).noisy()
    result = studied(one_arm, Run(run.names, run.time[kept] + 1.7e9, noisy.pos[kept], noisy.torque[kept], None))
    assert figures(result, "friction") == pytest.approx(TRUTH["friction"], rel=0.05)
    seconds = result.check["right_joint1"].seconds
    assert 3 < seconds["gap"] < 4.5
    assert 0.5 < seconds["impact"] < 2
    assert sum(seconds.values()) == pytest.approx(24, abs=0.1)


def test_a_joint_that_rests_keeps_its_figures_and_a_stop_is_left_out(one_arm):
    time, targets = waves(3)
    targets = targets * [1, 1, 0] + np.outer(np.minimum(time, 1), [0, 0.6, 0])
    one_arm.model.engine.model.actuator_ctrllimited[1] = False  # so that the servo presses on the stop
    try:
        run = simulate(one_arm, list(one_arm.model.joints), time, targets, TRUTH)
    finally:
        one_arm.model.engine.model.actuator_ctrllimited[1] = True
    result = studied(one_arm, run.noisy().but(target=None))
    idle = result.joints["right_joint3"]
    assert (idle.friction, idle.damping, idle.kp) == (MOTOR["friction"], MOTOR["damping"], MOTOR["kp"])
    assert {"friction", "damping", "armature"} <= set(idle.undetermined)
    assert result.check["right_joint2"].seconds["stop"] > 3
    assert result.joints["right_joint2"].friction == pytest.approx(0.35, rel=0.05)


def test_a_right_model_is_not_improved(one_arm):
    run = simulate(one_arm, list(one_arm.model.joints), *waves(3)).noisy()
    assert studied(one_arm, run).verdict == "no better"


@pytest.mark.slow
def test_the_test_log_changes_no_figure(one_arm, run):
    tests = [run.noisy(1), simulate(one_arm, run.names, *waves(3, 8, seed=1))]
    logs = (Logs([run.noisy().but(target=None).log()], test=[each.log()]) for each in tests)
    same, other = (identify(one_arm, each, Options())[0] for each in logs)
    assert figures(same, "friction") == figures(other, "friction")
    assert (same.verdict, other.verdict) == ("better", "no better")


def test_a_log_at_rest_is_refused(one_arm, run):
    with pytest.raises(InputError, match=r"no joint with a torque moves faster than 0\.1"):
        studied(one_arm, run.but(pos=0 * run.pos).noisy())


def test_a_servo_with_gravity_compensation_gets_no_gains(one_arm, run):
    (arm,) = find_arms(one_arm.model, run.names)
    gravity = arm.rigid_torques(run.pos.copy(), 0 * run.pos, 0 * run.pos)
    result = studied(one_arm, run.but(target=run.target - gravity / TRUTH["kp"]).noisy())
    assert "kp" in result.joints["right_joint1"].undetermined
    assert any("plain position servo" in warning for warning in result.warnings)


@pytest.mark.slow
def test_a_torque_scale_is_never_written_as_mass(one_arm, run):
    result = studied(one_arm, run.but(torque=1.12 * run.torque).noisy(), inertials=True)
    assert figures(result, "scale") == pytest.approx([1.12] * 3, abs=0.02)
    assert any("may be mass that the model lacks" in warning for warning in result.warnings)
    assert [link.mass for link in result.links.values()] == pytest.approx([1.2, 0.8, 0.4], rel=0.01)


@pytest.mark.slow
def test_a_weighed_mass_holds_while_the_others_move(one_arm):
    masses = [("right_upper", 0.3, (0, 0, -0.2)), ("right_fore", 0.2, (0.03, 0, -0.05))]
    result = studied(
        one_arm, simulate(one_arm, list(one_arm.model.joints), *waves(3), TRUTH, masses).noisy(), inertials=True
    )
    assert result.links["right_hand"].mass == pytest.approx(0.4, abs=0.003)
    assert result.calibrated_torque_error < 0.03
    for link in result.links.values():
        assert SpatialInertia(link.mass, link.com, tensor_from_six(link.tensor)).impossibility() is None


@pytest.mark.slow
def test_the_planned_motion_finds_50_g_on_the_openarm():
    subject = subject_of(OPENARM, "openarm")
    planned, table = plan(subject, "plan.csv", None, ())
    rows = np.loadtxt(io.StringIO(table), delimiter=",", skiprows=1)
    truth, camera = {"friction": [0.5, 0.45, 0.4, 0.55, 0.15, 0.12, 0.2]}, ("openarm_hand", 0.05, (0.03, 0, 0.02))
    loads = [camera], [camera, ("openarm_hand", planned.payload, (0, 0.01, 0.11))]
    runs = (simulate(subject, planned.joints, rows[:, 0], rows[:, 1:], truth, load) for load in loads)
    plain, loaded = (r.but(torque=1.07 * r.torque + 0.1, target=None).noisy(n).log(str(n)) for n, r in enumerate(runs))
    result, _ = identify(subject, Logs([plain], [loaded]), Options(inertials=True, payload=planned.payload))
    assert sum(link.mass - link.mass_before for link in result.links.values()) == pytest.approx(0.05, abs=0.01)
    assert [each.mass for each in result.added_masses] == pytest.approx([0.05], abs=0.01)
    assert figures(result, "friction") == pytest.approx(truth["friction"], rel=0.05)
    assert figures(result, "scale") == pytest.approx([1.07] * 7, abs=0.015)


@pytest.mark.slow
def test_a_payload_that_was_not_there_is_named(one_arm, run):
    logs = Logs([run.noisy().log()], [run.noisy(1).log("loaded")])
    assert "payload" in [fault.kind for fault in identify(one_arm, logs, Options(payload=0.3))[0].faults]


@pytest.mark.slow
def test_a_payload_on_a_link_that_no_joint_moves_is_refused(one_arm, run):
    logs = Logs([run.noisy().log()], [run.noisy(1).log("loaded")])
    with pytest.raises(InputError, match="right_base is on none of the arms"):
        identify(one_arm, logs, Options(payload=0.3, payload_on=["right_base"]))


@pytest.mark.slow
@pytest.mark.parametrize("colour", [1, 20])
def test_uncertainties_cover_the_truth_as_often_as_they_claim(one_arm, run, colour):
    """Each draw has other noise, white or correlated over 0.2 s, and other sensors and links, from the priors."""
    (arm,) = find_arms(one_arm.model, run.names)
    random, errors = np.random.default_rng(colour), []
    (clean,) = stretches(arm, run.log().episodes[0])
    links = Known().problem(arm, [], AS_STATED)
    for _ in range(40):
        bodies = links.inertials(random.standard_normal(links.first_joint))[0][:-10].reshape(-1, 10)
        change = arm.rigid_torques(clean.q, clean.v, clean.a, bodies) - arm.rigid_torques(clean.q, clean.v, clean.a)
        torque = run.torque + np.column_stack([np.interp(run.time, clean.time, x) for x in change.T])
        scale, offset = 1 + 0.07 * (random.standard_normal(3) + random.standard_normal()), random.normal(0, 0.1, 3)
        noise = [np.convolve(random.standard_normal(len(torque)), np.ones(colour), "same") for _ in range(3)]
        noisy = run.noisy(int(random.integers(1e6))).but(
            torque=scale * torque + offset + 0.1 * np.transpose(noise) / colour**0.75
        )
        fit = fit_arm(arm, stretches(arm, noisy.log().episodes[0]), Known(), inertials=False)
        truth = np.column_stack([*(TRUTH[key] for key in ("friction", "damping", "armature")), scale, offset])
        errors.append(np.where(fit.determined, (fit.values - truth) / fit.uncertainties, np.nan))
    z = np.abs(np.array(errors)[np.isfinite(errors)])
    print(f"within 1 and 2 sigma: {np.mean(z < 1):.2f}, {np.mean(z < 2):.2f} of {len(z)}")
    assert len(z) > 500
    assert 0.60 < np.mean(z < 1) < 0.80
    assert 0.92 < np.mean(z < 2) < 0.995


@pytest.mark.slow
def test_so_do_those_of_the_servos(one_arm, run):
    (arm,) = find_arms(one_arm.model, run.names)
    fits = (fit_servos(arm, stretches(arm, run.noisy(seed).log().episodes[0])) for seed in range(20))
    z = np.abs([(fit.values - np.c_[TRUTH["kp"], TRUTH["kv"], [0.02] * 3]) / fit.uncertainties for fit in fits])
    assert 0.55 < np.mean(z < 1) < 0.85
    assert np.mean(z < 2) > 0.9


def test_a_delay_that_drifts_does_not_lower_the_gains(one_arm, run):
    (arm,) = find_arms(one_arm.model, run.names)
    runs = run.noisy(), run.but(target=np.roll(run.target, -3, axis=0)).noisy(1)
    fit = fit_servos(arm, [stretch for each in runs for stretch in stretches(arm, each.log().episodes[0])])
    assert fit.values[:, 0] == pytest.approx(TRUTH["kp"], rel=0.05)
    assert fit.values[:, 2] == pytest.approx([0.035] * 3, abs=0.012)


@pytest.mark.parametrize(("delay", "found"), [(-0.08, False), (0.29, True), (0.37, False)])
def test_a_delay_beyond_the_search_does_not_pass_for_gains(one_arm, run, delay, found):
    (arm,) = find_arms(one_arm.model, run.names)
    shifted = run.but(target=np.roll(run.target, round(2 - 100 * delay), axis=0)).noisy()
    fit = fit_servos(arm, stretches(arm, shifted.log().episodes[0]))
    assert fit.unexplained == (() if found else (0, 1, 2))
    assert fit.values[:, 1] == pytest.approx(TRUTH["kv"] if found else [np.nan] * 3, rel=0.1, nan_ok=True)


def test_dropped_samples_are_no_pause_in_the_targets(one_arm, run):
    (arm,) = find_arms(one_arm.model, run.names)
    kept, noisy = np.arange(len(run.time)) % 50 > 3, run.noisy()
    holed = Run(run.names, *(each[kept] for each in (run.time, noisy.pos, noisy.torque, run.target)))
    (stretch,) = stretches(arm, holed.log().episodes[0])
    sent = np.column_stack([np.interp(stretch.time, run.time, each) for each in run.target.T])
    assert stretch.target[stretch.inside] == pytest.approx(sent[stretch.inside], abs=2e-3)
