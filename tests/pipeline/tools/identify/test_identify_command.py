"""The command, as its user calls it."""

import json

import mujoco
import numpy as np
import pytest
from typer.testing import CliRunner

from openarm_pipeline import InputError, build
from openarm_pipeline.cli.app import app
from openarm_pipeline.description import load_description
from support.logged_arm import TRUTH, simulate, waves
from support.projects import CHECKOUT, OPENARM, emit


def identify(*arguments):
    result = CliRunner().invoke(app, ["identify", *map(str, arguments)], catch_exceptions=False)
    return result.exit_code, json.loads(result.stdout) if "--json" in arguments else result.stdout


def file_of(subject):
    return subject.derivation.description.file


@pytest.mark.slow
def test_what_is_written_reaches_each_arm_of_the_built_model(two_arms, tmp_path):
    truth = TRUTH | {"friction": [0.5, 0.35, 0.15, 0.3, 0.2, 0.25]}
    run = simulate(two_arms, list(two_arms.model.joints), *waves(6), truth, [("left_fore", 0.2, (0.1, 0.2, 0))])
    log, out = run.noisy().csv(tmp_path / 'a "log": #1.csv'), tmp_path / "new" / "identified.yaml"
    arguments = (log, "-d", file_of(two_arms), "--inertials", "--write", out, "--plot", tmp_path / "plot.png", "--json")
    code, found = identify(*arguments)
    assert (code, found["format"], found["written"]) == (0, 1, str(out))
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")
    measured = load_description(out).variants["small"].measured
    assert measured.source == f"identified from {log.name}"
    assert measured.torque_error.after == pytest.approx(found["torque_error"]["after"], rel=0.01)
    built = build(out, tmp_path)
    assert built.passed
    model = mujoco.MjModel.from_xml_path(str(built.mjcf_folder / "small.xml"))
    assert model.dof_frictionloss == pytest.approx(truth["friction"], rel=0.05)
    assert model.actuator_gainprm[:, 0] == pytest.approx(TRUTH["kp"] * 2, rel=0.03)
    for name, link in found["links"].items():
        assert np.r_[model.body(name).mass, model.body(name).ipos] == pytest.approx(
            [link["mass"], *link["com"]], abs=1e-5
        )
    assert model.body("left_fore").ipos[1] > 0.03  # the image of −0.04

    before = out.read_bytes()
    code, text = identify(log, "-d", out, "--write", tmp_path / "again.yaml")
    assert (code, "no better" in text, (tmp_path / "again.yaml").exists()) == (1, True, False)
    with pytest.raises(InputError, match="is the description, or one that it extends"):
        identify(log, "-d", out, "--write", out)
    assert out.read_bytes() == before


def test_a_fault_stops_the_write_and_its_advice_works(one_arm, run, tmp_path):
    log = run.but(pos=np.degrees(run.pos), target=None).noisy().csv(tmp_path / "log.csv")
    arguments = (log, "-d", file_of(one_arm), "--write", tmp_path / "out.yaml")
    code, text = identify(*arguments)
    assert (code, (tmp_path / "out.yaml").exists()) == (1, False)
    code, text = identify(*arguments, *text.split("if so, pass ")[1].splitlines()[0].split())
    assert (code, (tmp_path / "out.yaml").exists()) == (0, True)


def test_map_leaves_a_name_out_and_takes_one_with_an_equals_sign(one_arm, run, tmp_path):
    log = run.noisy().csv(tmp_path / "log.csv")
    log.write_text(log.read_text().replace("right_joint1.", "id=1."))
    _, found = identify(log, "-d", file_of(one_arm), "--map", "id=1=right_joint1", "--map", "right_joint3=", "--json")
    logged_as = {joint: check["logged_as"] for joint, check in found["check"].items()}
    assert logged_as == {"right_joint1": "id=1", "right_joint2": "right_joint2"}
    assert found["unused"] == ["right_joint3"]


def test_a_urdf_that_its_engine_refuses(one_arm, run, tmp_path):
    emit(file_of(one_arm), tmp_path)
    urdf = tmp_path / "urdf/small/small.urdf"
    urdf.write_text(
        urdf.read_text().replace('friction="0.1"', 'friction="-0.1"').replace('izz="0.001"', 'izz="0.0081"')
    )
    code, found = identify(run.noisy().csv(tmp_path / "log.csv"), "--model", urdf, "--json")
    assert (code, "lint errors" in found["warnings"][0]) == (0, True)
    assert [joint["friction"] for joint in found["joints"].values()] == pytest.approx(TRUTH["friction"], rel=0.05)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "name a log"),
        (["missing.csv"], "no such file"),
        (["log.csv", "--test", "log.csv"], "cannot judge the fit"),
        (["log.csv", "--write", "log.csv"], "was not replaced"),
        (["--plan", "log.csv"], "was not replaced"),
        (["log.csv", "--plan", "plan.csv"], "of no use with --plan"),
        (["--plan", "plan.csv", "--zero", "joint1=5deg", "--reverse", "joint2"], "--reverse, --zero: of no use"),
        (["--plan", "plan.csv", "--payload-on", "right_base"], "right_base is on none of the arms"),
        (["--plan", "plan.csv", "--payload-on", "right_tip", "--payload-on", "right_fore"], "are on the same arm"),
        (["log.csv", "./log.csv"], "is named twice"),
        (["log.csv", "--topic", "/joint_states"], "no log is a ROS bag"),
        (["log.csv", "--loaded", "log.csv"], "needs the payload's mass"),
        (["log.csv", "--loaded", "log.csv", "--payload", "500"], "needs a unit of mass"),
        (["log.csv", "--map", "elbow=right_joint1"], "unknown name in the logs 'elbow'"),
        (["log.csv", "--reverse", "elbow"], "unknown joint 'elbow'"),
        (["log.csv", "--zero", "joint1=5mm"], "not a unit of angle"),
        (["log.csv", "--swap-arms"], "exactly two arms"),
        (["log.csv", "--variant", "big"], "unknown variant"),
        (["log.csv", "--model", "x.urdf"], "of no use with --model"),
    ],
)
def test_bad_usage(one_arm, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "log.csv").write_text("time,right_joint1.pos,right_joint1.torque\n0,0,1\n")
    with pytest.raises(InputError, match=message):
        identify(*arguments, "-d", file_of(one_arm))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fitted", "test", "default", "most"),
    [("rpl_demo", "rpl_demo3", 0.667, 0.35), ("rpl_demo3", "rpl_demo", 0.443, 0.28)],
)
def test_a_real_openarm(reference, fitted, test, default, most):
    logs = reference / "logs/openarm"
    code, found = identify(logs / fitted, "--test", logs / test, "-d", OPENARM, "--json")
    assert (code, found["faults"]) == (0, [])
    assert found["torque_error"]["before"] == pytest.approx(default, abs=0.001)
    assert found["torque_error"]["after"] <= most
    assert found["position_error"]["after"] <= 0.6 * found["position_error"]["before"]


@pytest.mark.slow
def test_a_real_kuka(reference):
    logs = reference / "logs/kuka_lwr4"
    files = (logs / "measurements_1.npz", "--test", logs / "measurements_3.npz", "--model", logs / "kuka_lwr4.urdf")
    code, found = identify(*files, "--inertials", "--json")
    assert (code, found["faults"]) == (0, [])
    assert found["calibrated_torque_error"] <= 0.45


@pytest.mark.slow
def test_the_shipped_fit_builds_and_leaves_nothing_to_gain(reference, tmp_path):
    shipped = CHECKOUT / "measurements/openarm_v1/identified.yaml"
    assert build(shipped, tmp_path).passed
    logs = reference / "logs/openarm"
    _, found = identify(logs / "rpl_demo", "--test", logs / "rpl_demo3", "-d", shipped, "--json")
    assert (found["verdict"], found["torque_error"]["before"] < 0.33) == ("no better", True)
