"""USD as other people write it, against the same robot in MJCF, where MuJoCo does the sums."""

import math

import numpy as np
import pytest

from openarm_pipeline import model_path
from openarm_validation import InputError, compare, lint
from openarm_validation.readers.any_format import NotAModel, read_model

pytest.importorskip("pxr", reason="usd-core is not installed")
from pxr import Gf, Sdf, Usd, UsdPhysics, UsdUtils

BODY = '(apiSchemas = ["PhysicsRigidBodyAPI", "PhysicsMassAPI"])'
SOLID = '(apiSchemas = ["PhysicsCollisionAPI"])'
LOCKS = "; ".join(
    f"float limit:{axis}:physics:low = 1; float limit:{axis}:physics:high = -1"
    for axis in ("transX", "transY", "transZ", "rotZ")
)


def at(x, y, z, scale=(1, 1, 1)):
    order = 'uniform token[] xformOpOrder = ["xformOp:translate", "xformOp:scale"]'
    return f"double3 xformOp:translate = {(x, y, z)}; double3 xformOp:scale = {scale}; {order}"


# In centimetres and grams, with Y up. Bodies are nested and take their mass from their colliders. The hinge points from
# the child to the parent and lies off the child's origin, and the wrist is a general joint with two free axes.
USDA = f"""#usda 1.0
(defaultPrim = "r"; metersPerUnit = 0.01; kilogramsPerUnit = 0.001; upAxis = "Y")
def Xform "r" {{
  def Xform "base" {BODY} {{
    float physics:density = 2.7
    def Cube "block" {SOLID} {{ double size = 10; {at(0, 0, 0, (1, 0.5, 2))} }}
    def Xform "arm" {BODY} {{
      float physics:mass = 800; {at(0, 30, 0)}
      def Capsule "rod" {SOLID} {{ double radius = 2; double height = 16; token axis = "X"; {at(5, 0, 0)} }}
      def Sphere "ball" {SOLID} {{ double radius = 3; {at(0, 4, 0)} }}
    }}
  }}
  def Xform "hand" {BODY} {{
    {at(0, 50, 0, (2, 2, 2))}
    def Cylinder "drum" {SOLID} {{ double radius = 1; double height = 3; token axis = "Y" }}
    def Mesh "claw" {SOLID} {{ point3f[] points = [(0, 0, 0), (3, 0, 0), (0, 2, 0), (0, 0, 1)] }}
  }}
  def PhysicsFixedJoint "root" {{ rel physics:body1 = </r/base> }}
  def PhysicsRevoluteJoint "hinge" (apiSchemas = ["PhysicsDriveAPI:angular"]) {{
    rel physics:body0 = </r/base/arm>; rel physics:body1 = </r/base>; token physics:axis = "Z"
    point3f physics:localPos0 = (0, -10, 0); point3f physics:localPos1 = (0, 20, 0)
    float physics:lowerLimit = -30; float physics:upperLimit = 60; float physxJoint:armature = 200000
    float drive:angular:physics:stiffness = 17453292.5; float drive:angular:physics:maxForce = 5e8
  }}
  def PhysicsJoint "wrist" {{
    rel physics:body0 = </r/base/arm>; rel physics:body1 = </r/hand>
    point3f physics:localPos0 = (0, 16, 0); point3f physics:localPos1 = (0, -2, 0)
    {LOCKS}
    float limit:rotX:physics:low = -45; float limit:rotX:physics:high = 45
  }}
}}
"""
MJCF = """<mujoco><asset><mesh name="claw" vertex="0 0 0  .06 0 0  0 .04 0  0 0 .02"/></asset>
<worldbody><body name="base" euler="90 0 0"><geom type="box" size=".05 .025 .1" density="2700"/>
  <body name="arm" pos="0 .3 0"><joint name="hinge" axis="0 0 -1" pos="0 -.1 0" range="-30 60" armature=".02"/>
    <geom type="capsule" size=".02" fromto="-.03 0 0 .13 0 0" mass=".53975903614"/>
    <geom size=".03" pos="0 .04 0" mass=".26024096386"/>
    <body name="hand" pos="0 .2 0">
      <joint name="wrist:rotX" axis="1 0 0" pos="0 -.04 0" range="-45 45"/>
      <joint name="wrist:rotY" axis="0 1 0" pos="0 -.04 0"/>
      <geom type="cylinder" size=".02" fromto="0 -.03 0 0 .03 0"/><geom type="mesh" mesh="claw"/>
    </body></body></body></worldbody>
<contact><exclude body1="base" body2="arm"/></contact>
<actuator><position joint="hinge" kp="100" forcerange="-50 50"/></actuator></mujoco>"""


def written(folder, *changes):
    text = USDA
    for old, new in changes:
        assert old in text
        text = text.replace(old, new, 1)
    (folder / "r.usda").write_text(text.replace(" }", "\n}"))  # USD wants a line's end before each brace
    (folder / "r.xml").write_text(MJCF)
    return folder / "r.usda"


def test_units_nesting_densities_and_joints_of_any_form_come_out_as_in_mujoco(tmp_path, capfd):
    path = written(tmp_path)
    result = compare(path, tmp_path / "r.xml", strict=True, tolerance=1e-6, poses=5)
    assert result.passed, result.as_text()
    assert {"mass matrices", "Coriolis torques", "contacts in one only"} <= {each.name for each in result.measures}
    assert lint(path).findings == ()
    Sdf.Layer.FindOrOpen(str(path)).Export(str(tmp_path / "r.usdc"))
    assert UsdUtils.CreateNewUsdzPackage(str(path), str(tmp_path / "r.usdz"))
    assert compare(tmp_path / "r.usdc", tmp_path / "r.usdz", strict=True, poses=0).passed
    assert capfd.readouterr() == ("", "")


def test_hinges_between_the_same_two_bodies_are_one_chain(tmp_path):
    ends = "rel physics:body0 = </r/base/arm>; rel physics:body1 = </r/hand>"
    ends += "; point3f physics:localPos0 = (0, 16, 0); point3f physics:localPos1 = (0, -2, 0)"
    limits = "float physics:lowerLimit = -45; float physics:upperLimit = 45"
    hinges = f'def PhysicsRevoluteJoint "x" {{ {ends}; {limits} }}\n'
    hinges += f'def PhysicsRevoluteJoint "y" {{ {ends}; token physics:axis = "Y" }}\n'
    path = written(tmp_path, ('def PhysicsJoint "wrist"', f'{hinges}def PhysicsJoint "wrist" (active = false)'))
    result = compare(path, tmp_path / "r.xml", mapping={"x": "wrist:rotX", "y": "wrist:rotY"}, strict=True, poses=5)
    assert result.passed, result.as_text()


@pytest.mark.parametrize(
    ("old", "new", "rule", "words"),
    [
        ("mass = 800", "mass = -800", "mass", "negative"),
        ("mass = 800", "mass = nan", "number", "number"),
        ("mass = 800", "mass = 800; float3 physics:diagonalInertia = (1e4, 1e4, 9e4)", "tensor", "impossible"),
        ("lowerLimit = -30", "lowerLimit = nan", "number", "limit"),
        ("armature = 200000", "armature = nan", "number", "armature"),
        ("armature = 200000", "maxJointVelocity = nan", "number", "velocity"),
        ('Sphere "ball"', 'Capsule_1 "ball"', "unread", "Capsule_1"),
        (
            'PhysicsJoint "wrist" {',
            'PhysicsSphericalJoint "wrist" { float physics:coneAngle0Limit = 20',
            "unread",
            "cone",
        ),
        ("radius = 3", "radius = -3", "geometry", "a size above zero"),
        ("upperLimit = 60", "upperLimit = -60", "limits", "above upper limit"),
        ("stiffness = 17453292.5", "stiffness = nan", "number", "number"),
        ("stiffness = 17453292.5", "stiffness = inf", "number", "number"),
        ("stiffness = 17453292.5", "stiffness = -1", "dynamics", "stiffness"),
        ("body1 = </r/hand>", "body1 = </r/paw>", "structure", "/r/paw, which does not exist"),
        ("localPos1 = (0, 20, 0)", "localPos1 = (0, 21, 0)", "pose", "drawn 10 mm from"),
        ("metersPerUnit = 0.01;", "", "units", "centimetres"),
        ('upAxis = "Y"', 'upAxis = "Y"; subLayers = [@gone.usd@]', "layer", "gone.usd"),
        ("def PhysicsFixed", f'def Xform "tcp" {BODY} {{}}\n def PhysicsFixed', "phantom-mass", "1 kg"),
        (
            "def PhysicsFixed",
            'def PhysicsSphericalJoint "strut" { rel physics:body0 = </r/hand>; rel physics:body1 = </r/base> }\n'
            "def PhysicsFixed",
            "unread",
            "closes a loop",
        ),
    ],
)
def test_lint_names_a_fault(tmp_path, capfd, old, new, rule, words):
    report = lint(written(tmp_path, (old, new)))
    assert any(finding.rule == rule and words in finding.message for finding in report.findings), report.as_text()
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("#usda 1.0", "<robot/>", "not readable as USD"),
        ("mass = 800;", "mass = ;", "not readable as USD"),
        ("float physics:mass = 800", 'string physics:mass = "heavy"', "physics:mass must be a number"),
        ('physics:axis = "Z"', 'physics:axis = "W"', "must be X, Y or Z"),
        ("(2, 2, 2)", "(2, 0, 2)", "a scale of zero"),
        ("metersPerUnit = 0.01", "metersPerUnit = 0", "must be above zero"),
        ("metersPerUnit = 0.01", "metersPerUnit = 1e300", "must be above zero"),
    ],
)
def test_a_file_that_cannot_be_used_is_bad_input(tmp_path, capfd, old, new, words):
    with pytest.raises(InputError, match=rf"r\.usda: .*{words}"):
        lint(written(tmp_path, (old, new)))
    assert capfd.readouterr() == ("", "")


def test_a_joint_may_have_one_limit(tmp_path):
    path = written(tmp_path, ("float physics:lowerLimit = -30;", ""))
    assert lint(path).findings == ()
    for files in ((path, tmp_path / "r.xml"), (tmp_path / "r.xml", path)):
        (cause,) = compare(*files, poses=3).causes
        assert cause.kind == "limits"
        assert 0 < cause.effect < 1


@pytest.mark.parametrize("last", ["", ", (3, 2, 0)"])
def test_a_flat_collider_weighs_nothing(tmp_path, last):
    hand = read_model(written(tmp_path, (", (0, 0, 1)]", f"{last}]"))).links["hand"]
    assert hand.inertial.mass == pytest.approx(1000 * math.pi * 0.02**2 * 0.06)  # the drum, of water


@pytest.mark.parametrize(
    "stated",
    [
        "point3f physics:centerOfMass = (0.1, 0.2, 0.3)",
        "float3 physics:diagonalInertia = (3, 4, 5)",
        "point3f physics:centerOfMass = (0.1, 0.2, 0.3); float3 physics:diagonalInertia = (3, 4, 5)",
    ],
)
def test_a_colliders_own_com_and_tensor_count_as_in_usd_physics(tmp_path, stated):
    box = 'def Cube "box" (apiSchemas = ["PhysicsCollisionAPI", "PhysicsMassAPI"])'
    box += f" {{\n double size = 1; float physics:mass = 2; {at(1, 0, 0)}; {stated}\n}}"
    path = tmp_path / "b.usda"
    path.write_text(f'#usda 1.0\n(metersPerUnit = 1; upAxis = "Z")\ndef Xform "b" {BODY} {{\n{box}\n}}')

    cube = UsdPhysics.RigidBodyAPI.MassInformation()
    cube.volume, cube.inertia, cube.centerOfMass = 1.0, Gf.Matrix3f(1 / 6), Gf.Vec3f(0)
    cube.localPos, cube.localRot = Gf.Vec3f(1, 0, 0), Gf.Quatf(1)
    stage = Usd.Stage.Open(str(path))
    mass, moments, com, _ = UsdPhysics.RigidBodyAPI(stage.GetPrimAtPath("/b")).ComputeMassProperties(lambda _: cube)
    read = read_model(path).links["b"].inertial
    assert [read.mass, *read.com, *np.linalg.eigvalsh(read.tensor)] == pytest.approx(
        [mass, *com, *sorted(moments)], 1e-5
    )


def test_a_layer_of_meshes_is_no_model_and_a_missing_file_is_named(tmp_path):
    with pytest.raises(NotAModel, match="no rigid body"):
        lint(model_path("openarm", "usd").with_name("geometry.usdc"))
    with pytest.raises(InputError, match="No such file"):
        lint(tmp_path / "absent.usd")


def test_the_faults_of_enactics_usd_are_named(reference):
    """A reweighing changes our figures a little, so only their first digit is given."""
    single, double = (reference / f"openarm_isaac_lab/openarm_{n}/openarm_{n}.usd" for n in ("unimanual", "bimanual"))
    errors = {(finding.rule, finding.subject) for finding in lint(double).errors}
    assert {("tensor", "openarm_left_left_finger"), ("phantom-mass", "openarm_right_hand"), ("layer", "")} <= errors

    text = "\n".join(map(str, compare(single, model_path("openarm", robot="openarm_v1"), poses=5).causes))
    for words in (
        "openarm_joint7: axis flipped",
        "openarm_link4: 1.370 kg against 0.6",
        "openarm_left_finger: 0.036 kg against 0.07",
        "openarm_hand: has no mass in A, so PhysX gives it 1 kg",
        "openarm_ee_tcp: has no mass in A, so PhysX gives it 1 kg",
    ):
        assert words in text
    # Enactic's MJCF has the same masses in the arm, so a cause among those would be the reader's.
    source = compare(single, reference / "openarm_mujoco/v1/openarm.xml", poses=5)
    assert not [c for c in source.causes if c.kind == "mass" and c.subject[-1].isdigit()]
