"""What a build writes as USD, read by usd-core's own schemas. `validation/gate/test_usd.py` breaks the files."""

import json
import math
import re
import sys

import numpy as np
import pytest
from typer.testing import CliRunner

from openarm_pipeline import build, model_path
from openarm_pipeline.cli.app import app
from openarm_pipeline.tools.diff import diff
from openarm_validation import check_models, compare, lint
from support.projects import commit_all, edit, emit, snapshot
from support.usd_arm import WEDGE, built, describe, joint, stated

pytest.importorskip("pxr", reason="usd-core is not installed")
from pxr import Usd, UsdGeom, UsdPhysics

TWO_ARMS = {side: {"root": "base", "prefix": f"{side}_", "xyz": [x, 0, 0]} for side, x in (("a", 1), ("b", 3))}


@pytest.fixture(scope="module")
def arm(tmp_path_factory):
    return built(tmp_path_factory.mktemp("usd"))


def with_api(stage, api):
    return {prim.GetName(): api(prim) for prim in stage.Traverse() if prim.HasAPI(api)}


def test_angular_figures_go_by_the_degree(arm):
    stage = Usd.Stage.Open(str(arm))
    pan, flap = (stage.GetPrimAtPath(f"/arm/joints/{name}") for name in ("pan", "flap"))
    drive = UsdPhysics.DriveAPI(pan, "angular")
    assert UsdPhysics.RevoluteJoint(pan).GetLowerLimitAttr().Get() == pytest.approx(-114.59156)
    assert drive.GetStiffnessAttr().Get() == pytest.approx(200 * math.pi / 180)
    assert drive.GetTargetPositionAttr().Get() == pytest.approx(14.323945)
    assert drive.GetMaxForceAttr().Get() == 40
    assert flap.GetAttribute("newton:mimicCoef0").Get() == pytest.approx(7.161972)
    assert flap.GetAttribute("physxMimicJoint:rotX:gearing").Get() == 1.5
    camera = UsdGeom.Camera(stage.GetPrimAtPath("/arm/lower/eye")).GetCamera()
    assert camera.GetFieldOfView(camera.FOVVertical) == pytest.approx(50)


def test_the_tool_frame_is_a_body_with_mass_and_the_sum_stays(arm):
    stage = Usd.Stage.Open(str(arm))
    masses = {name: api.GetMassAttr().Get() for name, api in with_api(stage, UsdPhysics.MassAPI).items()}
    assert masses.keys() == with_api(stage, UsdPhysics.RigidBodyAPI).keys()
    assert (masses["tip"], masses["lower"]) == pytest.approx((0.001, 0.999))
    assert lint(arm).findings == ()
    for other in ("mjcf/arm/arm.xml", "urdf/arm/arm.urdf"):
        result = compare(arm, arm.parents[2] / other, mapping={"tip": "tool"})
        assert result.passed, result.as_text()


def test_the_meshes_are_those_of_the_other_formats_and_only_they_change_their_layer(tmp_path):
    file = describe(tmp_path)
    before = snapshot(emit(file, tmp_path / "a") / "usd/arm")
    stage = Usd.Stage.Open(str(tmp_path / "a/usd/arm/geometry.usdc"))
    meshes = [UsdGeom.Mesh(prim) for prim in stage.Traverse() if prim.IsA(UsdGeom.Mesh)]
    assert meshes
    for mesh in meshes:
        obj = (tmp_path / f"a/mjcf/arm/meshes/{mesh.GetPrim().GetParent().GetName()}.obj").read_text()
        points = np.array(re.findall(r"(?m)^v (\S+) (\S+) (\S+)", obj), dtype=float)
        corners = np.array(re.findall(r" (\d+)//", obj), dtype=int) - 1
        own = np.array(mesh.GetPointsAttr().Get())[np.array(mesh.GetFaceVertexIndicesAttr().Get())]
        assert own == pytest.approx(points[corners], abs=1e-8)

    edit(file, '"mass": 2,', '"mass": 2.5,')
    after = snapshot(emit(file, tmp_path / "b") / "usd/arm")
    assert after["geometry.usdc"] == before["geometry.usdc"]
    changed = set(after["arm.usda"].splitlines()) - set(before["arm.usda"].splitlines())
    assert [line.strip() for line in changed] == [b"float physics:mass = 2.5"]
    (tmp_path / "wedge.obj").write_text(WEDGE.replace("0.06", "0.07"))
    assert snapshot(emit(file, tmp_path / "c") / "usd/arm")["geometry.usdc"] != before["geometry.usdc"]


def test_bases_away_from_the_origin_hang_from_one_body_there(tmp_path):
    stage = Usd.Stage.Open(str(built(tmp_path, mounts=TWO_ARMS)))
    joints = [UsdPhysics.Joint(prim) for prim in stage.Traverse() if prim.IsA(UsdPhysics.Joint)]
    (fixed,) = (each for each in joints if not each.GetBody0Rel().GetTargets())
    assert fixed.GetBody1Rel().GetTargets() == ["/arm/world"]
    assert tuple(fixed.GetLocalPos0Attr().Get()) == (0, 0, 0)
    assert list(with_api(stage, UsdPhysics.ArticulationRootAPI)) == ["arm"]


def test_a_floating_base_is_an_articulation_without_a_joint(tmp_path):
    stage = Usd.Stage.Open(str(built(tmp_path, mounts=TWO_ARMS | {"b": TWO_ARMS["b"] | {"floating": True}})))
    assert list(with_api(stage, UsdPhysics.ArticulationRootAPI)) == ["b_base", "world_joint"]
    children = [UsdPhysics.Joint(p).GetBody1Rel().GetTargets() for p in stage.Traverse() if p.IsA(UsdPhysics.Joint)]
    assert ["/arm/a_base"] in children and ["/arm/b_base"] not in children


@pytest.mark.parametrize(
    "inertial",
    [{"frame_only": True}, stated(2, (0, 0, 0), idealized=True), stated(0, (0.01, 0.01, 0.01), idealized=True)],
)
@pytest.mark.slow
def test_no_body_is_left_for_an_engine_to_make_up(tmp_path, inertial):
    upper = inertial | joint("pan", "base", "revolute", [0, 0, 1], [-1, 1], motor="servo")
    stage = Usd.Stage.Open(str(built(tmp_path, links={"upper": upper})))
    for api in with_api(stage, UsdPhysics.MassAPI).values():
        assert min(api.GetMassAttr().Get(), *api.GetDiagonalInertiaAttr().Get()) > 0


@pytest.mark.slow
def test_names_that_usd_cannot_take_are_changed_and_read_back(tmp_path):
    names = ("2nd-arm.tip", "2nd_arm_tip", "joints")
    links = {
        name: stated(0.5) | {"joint": {"name": f"to-{name}", "parent": "lower", "type": "fixed"}} for name in names
    }
    stage = Usd.Stage.Open(str(built(tmp_path, links=links)))
    assert {"_2nd_arm_tip", "_2nd_arm_tip_", "joints"} < with_api(stage, UsdPhysics.MassAPI).keys()
    assert stage.GetPrimAtPath("/arm/_2nd_arm_tip").GetCustomDataByKey("sourceName") == "2nd-arm.tip"


@pytest.mark.slow
def test_what_is_hand_written_and_missing_from_the_usd_is_a_warning(tmp_path):
    body = '<body name="lower"><body name="lamp"/></body>'
    (tmp_path / "a.xml").write_text(f"<mujoco><worldbody>{body}</worldbody></mujoco>")
    lamp = '<link name="lamp"/><joint name="j" type="fixed"><parent link="lower"/><child link="lamp"/></joint>'
    (tmp_path / "b.xml").write_text(f"<robot>{lamp}</robot>")
    result = build(describe(tmp_path, variant={"extra_mjcf": ["a.xml"], "extra_urdf": ["b.xml"]}), tmp_path)
    assert result.passed, result.validation.as_text()
    assert any("the USD lacks what is hand-written" in text and "lamp" in text for text in result.warnings)


@pytest.mark.slow
def test_without_usd_core_a_build_says_that_it_left_the_usd_alone(tmp_path, monkeypatch):
    path = built(tmp_path)
    before = snapshot(path.parent)
    commit_all(tmp_path)
    monkeypatch.setitem(sys.modules, "pxr", None)
    edit(tmp_path / "robot.yaml", '"mass": 2,', '"mass": 2.5,')
    for flag in ("--strict", "--check"):
        run = CliRunner().invoke(app, ["build", str(tmp_path), "--out", str(tmp_path), flag])
        assert run.exit_code == 0, run.output
        assert re.search(r"the USD in .*usd/arm was left alone, and may be stale: usd-core is not", run.stderr)
    assert snapshot(path.parent) == before
    assert json.loads((tmp_path / "mjcf/arm/robot.json").read_text())["variants"]["arm"]["usd"]
    assert "the USD is not checked" in str(check_models(tmp_path / "mjcf/arm/robot.json").warnings[-1])
    assert not diff("HEAD", tmp_path).stale
    assert "openarm-models[usd]" in str(CliRunner().invoke(app, ["lint", str(path)]).exception)
    monkeypatch.undo()
    assert not check_models(tmp_path / "mjcf/arm/robot.json").passed


@pytest.mark.slow
def test_a_folder_that_is_no_longer_asked_for_is_named(tmp_path):
    built(tmp_path)
    result = build(describe(tmp_path, usd=False), tmp_path)
    assert result.passed and result.usd_folder is None
    assert "the description asks for no USD" in result.left_alone[0]


@pytest.mark.slow
def test_diff_gives_a_change_once_and_a_name_that_only_usd_has_as_breaking(tmp_path):
    built(tmp_path)
    commit_all(tmp_path)
    edit(tmp_path / "robot.yaml", '"mass": 2,', '"mass": 2.1,')
    edit(tmp_path / "robot.yaml", '"usd": "tip"', '"usd": "end"')
    result = diff("HEAD", tmp_path)
    assert [body.name for body in result.bodies] == ["upper"]
    assert [(c.old, c.new, c.only_in) for c in result.breaking] == [("tip", "end", "arm.usda")]
    assert "usd/arm/arm.usda" in result.files


@pytest.mark.parametrize(
    ("model", "prefixes"), [("openarm", ["openarm_"]), ("openarm_bimanual", ["openarm_left_", "openarm_right_"])]
)
def test_enactics_isaac_lab_tasks_find_their_names(model, prefixes):
    """The paths and patterns of the reach, lift and cabinet tasks in enactic/openarm_isaac_lab."""
    stage = Usd.Stage.Open(str(model_path(model, "usd", robot="openarm_v1")))
    root = stage.GetDefaultPrim()
    assert root.HasAPI(UsdPhysics.ArticulationRootAPI)
    bodies = {prim.GetName() for prim in root.GetChildren() if prim.HasAPI(UsdPhysics.RigidBodyAPI)}
    moving = [p.GetName() for p in stage.Traverse() if p.IsA(UsdPhysics.Joint) and not p.IsA(UsdPhysics.FixedJoint)]
    for prefix in prefixes:
        assert {prefix + name for name in ("link0", "hand", "ee_tcp", "left_finger", "right_finger")} <= bodies
        for pattern, count in (("joint[1-7]", 7), ("joint.*", 7), ("finger_joint.*", 2)):
            assert sum(bool(re.fullmatch(prefix + pattern, name)) for name in moving) == count
    assert len(moving) == 9 * len(prefixes)


@pytest.mark.slow
def test_openusds_own_validators_and_parser_accept_the_committed_files(checkout):
    from pxr import UsdValidation

    registry = UsdValidation.ValidationRegistry()
    context = UsdValidation.ValidationContext(registry.GetOrLoadAllValidators())
    assert any("usdPhysics" in each.name for each in registry.GetAllValidatorMetadata())
    files = sorted(checkout.glob("usd/*/*.usda"))
    assert files
    for file in files:
        stage = Usd.Stage.Open(str(file))
        assert [error.GetMessage() for error in context.Validate(stage)] == [], file
        parsed = UsdPhysics.UsdPhysicsLoadStageFromPrimRange(stage, ["/"])
        (articulation,) = parsed[UsdPhysics.ObjectType.Articulation][1]
        assert set(parsed[UsdPhysics.ObjectType.RigidBody][0]) <= set(articulation.articulatedBodies)
        assert stage.GetPrimAtPath(articulation.rootPrims[0]).IsA(UsdPhysics.FixedJoint)
