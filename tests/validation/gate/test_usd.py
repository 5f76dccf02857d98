"""The gate on a USD with one fault. Figures are changed by about ten times what single precision explains."""

import shutil

import pytest

from openarm_validation.gate.checks import _usd_checks
from openarm_validation.readers.any_format import read_model
from openarm_validation.readers.manifest import read_manifest
from openarm_validation.results.values import GateReport
from support.usd_arm import built

pytest.importorskip("pxr", reason="usd-core is not installed")
from pxr import Gf, Sdf

from openarm_validation import check_models

GROWN, GONE = object(), object()
AXIS = "physxJointAxis:angular:"
FAULTS = [
    ("upper.physics:mass", GROWN, "upper: 2.0000"),
    ("upper.physics:mass", 0, "upper"),
    ("upper.physics:centerOfMass", (0.01, 0.02, 0.03001), "upper: COM"),
    ("upper.physics:diagonalInertia", GROWN, "upper: the tensor in B is"),
    ("upper.physics:principalAxes", Gf.Quatf(1), "upper: the tensor"),
    ("tip.physics:mass", GONE, "PhysX gives it 1 kg"),
    ("tip.physics:mass", 0.00101, "tip: 0.001"),
    ("lower.xformOp:translate", (0, 0, 1), "drawn"),
    ("base.physics:filteredPairs", GONE, "excluded only in B"),
    (".newton:selfCollisionEnabled", False, "self-collision is switched off"),
    ("joints/pan.physics:localPos0", (0.02001, 0, 0.2), "origin moved"),
    ("joints/pan.physics:axis", "X", "axis turned"),
    ("joints/pan.physics:upperLimit", GROWN, "pan: limits"),
    ("joints/pan.drive:angular:physics:stiffness", GROWN, "pan: drive: kp"),
    ("joints/pan.drive:angular:physics:damping", 6, "pan: drive: kv"),
    ("joints/pan.drive:angular:physics:type", "acceleration", "pan"),
    ("joints/pan.drive:angular:physics:maxForce", GROWN, "pan: effort limit"),
    ("joints/pan.drive:angular:physics:targetPosition", 0.25, "pan: the drive's target"),
    ("joints/pan.state:angular:physics:position", GONE, "pan: the position at the start"),
    (f"joints/pan.{AXIS}armature", GROWN, "pan: armature"),
    (f"joints/pan.{AXIS}maxJointVelocity", 8, "pan: the speed limit"),
    (f"joints/tilt.{AXIS}viscousFrictionCoefficient", 0.5, "tilt: damping"),
    (f"joints/tilt.{AXIS}dynamicFrictionEffort", GROWN, "tilt: friction"),
    (f"joints/tilt.{AXIS}staticFrictionEffort", 0, "tilt: its static friction"),
    ("joints/pan.newton:armature", GONE, "for PhysX and Newton"),
    ("joints/tilt.newton:damping", GROWN, "for PhysX and Newton"),
    ("joints/slide.drive:linear:physics:maxForce", GONE, "slide: effort limit"),
    ("joints/flap.physxMimicJoint:rotX:gearing", -1.5, "flap: coupling"),
    ("joints/flap.newton:mimicCoef0", 0.125, "its mimic is another"),
    ("joints/base_joint", GONE, "floating against fixed"),
    ("upper/collisions/upper_collision_0.height", 0.0601, "upper: collision capsule"),
    ("slider/collisions", GONE, "collision shape only in B"),
    ("slider/visuals", GONE, "slider: the USD does not draw"),
    ("materials/collision.physics:dynamicFriction", GROWN, "the friction"),
    ("materials/red/shader.inputs:opacity", 0.5, "colour"),
    ("lower/eye.focalLength", GROWN, "field of view"),
    ("lower/eye", GONE, "eye: the USD has no such camera"),
]


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    root = built(tmp_path_factory.mktemp("usd"), mounts={"arm": {"root": "base", "joint": "base_joint"}}).parents[2]
    models = [read_model(root / name) for name in ("mjcf/arm/arm.xml", "urdf/arm/arm.urdf")]
    return root, read_manifest(root / "mjcf/arm/robot.json").variant("arm"), models


def spoil(root, place, value):
    layer = Sdf.Layer.FindOrOpen(str(root / "usd/arm/arm.usda"))
    spec = layer.GetObjectAtPath(f"/arm/{place}".replace("/.", "."))
    if value is GONE:
        edit = Sdf.BatchNamespaceEdit()
        edit.Add(spec.path, Sdf.Path.emptyPath)
        assert layer.Apply(edit)
    else:
        spec.default = spec.default * (1 + 1e-5) if value is GROWN else value
    layer.Save()


@pytest.mark.slow
@pytest.mark.parametrize(("place", "value", "words"), FAULTS, ids=[fault[0] for fault in FAULTS])
def test_one_fault_fails_and_is_named(sound, tmp_path, place, value, words):
    root, variant, models = sound
    shutil.copytree(root / "usd", tmp_path / "usd")
    (folder := tmp_path / "mjcf/arm").mkdir(parents=True)
    spoil(tmp_path, place, value)
    failed = GateReport(tuple(check for check in _usd_checks("arm", variant, folder, models, None) if not check.passed))
    assert failed.checks and words in failed.as_text(), failed.as_text()


@pytest.mark.parametrize(
    ("file", "content"), [("geometry.usdc", None), ("arm.usda", None), ("arm.usda", "#usda 1.0\n{")]
)
def test_a_missing_or_broken_layer_fails_the_whole_gate(sound, tmp_path, file, content):
    shutil.copytree(sound[0], tmp_path, dirs_exist_ok=True)
    (path := tmp_path / "usd/arm" / file).unlink()
    if content:
        path.write_text(content)
    report = check_models(tmp_path / "mjcf/arm/robot.json")
    assert file in next(check for check in report.checks if not check.passed).detail


def test_hand_written_xml_excuses_no_wrong_mass(tmp_path):
    (tmp_path / "mine.xml").write_text('<mujoco><actuator><motor name="extra" joint="pan"/></actuator></mujoco>')
    built(tmp_path, variant={"extra_mjcf": ["mine.xml"]})
    spoil(tmp_path, "upper.physics:mass", GROWN)
    report = check_models(tmp_path / "mjcf/arm/robot.json")
    assert [check.name for check in report.checks if not check.passed] == ["arm: USD = MJCF"]
