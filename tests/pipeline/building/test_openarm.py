"""The frozen OpenArm's figures against the published ones, and its models as engines read them."""

import math
import re
import shutil

import mujoco
import numpy as np
import pinocchio
import pytest
from numpy.testing import assert_allclose

from openarm_pipeline import InputError, model_path
from openarm_pipeline.building.distance import measure_distance
from openarm_pipeline.derive.derivation import derive
from openarm_pipeline.derive.mass.inertia import symmetrized, tensor_distance
from openarm_pipeline.description import load_description
from openarm_pipeline.model.statics import gravity_torques, sample_poses
from openarm_pipeline.model.variants import make_variants
from support.bench import mujoco_inertial
from support.projects import OPENARM, built_openarm, emit, extend_openarm, openarm_model


@pytest.fixture(scope="module")
def openarm():
    return derive(load_description(OPENARM))


@pytest.fixture(scope="module")
def bimanual():
    return mujoco.MjModel.from_xml_path(str(openarm_model("openarm_bimanual.xml")))


def printed(value, text):
    """Whether `value` rounds to `text`."""
    return f"{value:.{len(text.partition('.')[2])}f}" == text


def test_gripper_figures_to_their_last_printed_digit(openarm):
    g = openarm.gripper
    opened, closed = (math.degrees(g.transmission.angle(q)) for q in (0.044, 0))
    figures = {
        "23.799944": g.gear_ratio,
        "5664.373508": g.computed.kp,
        "113.287470": g.computed.kv,
        "0.566437351": g.computed.armature,
        "0.031565962684": g.min_jacobian,
        "0.0464337254": g.max_jacobian,
        "25.2285": g.max_jacobian_at * 1e3,
        "150.752496": g.computed.force_limit,
        "75.376": g.computed.force_limit / 2,
        "64.61": g.motor.rated_torque / g.max_jacobian,
        "221.758": g.motor.peak_torque / g.min_jacobian,
        "44.07": opened,
        "104.72": closed,
        "60.64": closed - opened,
    }
    assert {text: value for text, value in figures.items() if not printed(value, text)} == {}
    assert g.min_jacobian_at == pytest.approx(0, abs=1e-12)
    assert tuple(vars(g.written).values()) == (5664, 113.3, 0.566, 150.75, 0.661)


def test_pedestal_to_its_last_printed_digit(openarm):
    pedestal = openarm.bodies["body_link0"].inertia
    texts = ("3.74", "-0.016206894902", "0.244091987626", "0.248946829107", "0.253033907704", "0.0140271775534")
    assert all(map(printed, (pedestal.mass, *pedestal.com[::2], *np.diag(pedestal.tensor)), texts))
    assert pedestal.com[1] == 0 and np.count_nonzero(pedestal.tensor) == 3
    assert printed(openarm.bodies["body_link0"].raw.tensor[0, 2], "-0.0103")


def test_masses_within_a_milligram(openarm):
    masses, bodies = openarm.allocation.masses, {name: body.inertia.mass for name, body in openarm.bodies.items()}
    single, both = (variant.mass for variant in make_variants(openarm).values())
    outside = sum(masses[f"{name}_screws"] for name in ("wrist", "motor_rear", "support", "rotor"))
    jaws = sum(mass for name, mass in masses.items() if "_jaw" in name)
    end_effector = sum(bodies[name] for name in ("link7", "hand", "left_finger", "right_finger"))
    computed = outside, masses["rail_screws"], jaws, bodies["link7"], end_effector, single, both - 3.74, both
    published = 0.020708274, 0.003031322, 0.063968678, 0.405497127, 0.726708274, 6.088692878, 12.177385756, 15.917385756
    assert_allclose(computed, published, rtol=0, atol=1e-6)


def test_the_end_effector_is_near_the_published_one(openarm):
    yardstick = measure_distance(
        openarm, make_variants(openarm), derive(load_description(openarm.description.yardstick))
    )
    finger = (0.75e-3, 1.5e-3, 0.08)
    targets = {
        "link7": (1e-6, 0.5e-3, 0.02),
        "hand": (1.5e-3, 1e-3, 0.04),
        "left_finger": finger,
        "right_finger": finger,
    }
    assert {body.link for body in yardstick.bodies} == targets.keys()
    for body in yardstick.bodies:
        assert np.all(np.array([abs(body.mass), body.com, body.tensor]) <= targets[body.link]), body
    assert 11 < yardstick.peak_torque < 11.5 and 0 < yardstick.torque_error <= 1e-3 * yardstick.peak_torque


def test_symmetrizing_about_the_com_is_the_mean_with_the_mirrored_tensor(openarm):
    link7, flip = openarm.bodies["link7"], np.diag([-1, 1, 1])
    assert link7.raw.com[0] != 0 and link7.raw.tensor[0, 2] != 0
    assert_allclose(link7.inertia.tensor, (link7.raw.tensor + flip @ link7.raw.tensor @ flip) / 2, atol=1e-18)
    assert_allclose([link7.inertia.mass, *link7.inertia.com], [link7.raw.mass, *link7.raw.com], rtol=1e-14)
    assert (
        tensor_distance(symmetrized(link7.inertia, openarm.description.links["link7"].symmetrize), link7.inertia)
        < 1e-14
    )


def test_our_statics_agree_with_pinocchio_also_under_tilted_gravity(openarm):
    robot = make_variants(openarm)["openarm"]
    model = pinocchio.buildModelFromUrdf(str(openarm_model("openarm.urdf")))
    model.gravity.linear = gravity = np.array([3.0, -4.0, -8.0])
    assert list(model.names)[1:] == [joint.name for joint in robot.moving_joints]
    poses = sample_poses(robot, 10)
    expected = np.array([pinocchio.computeGeneralizedGravity(model, model.createData(), q).copy() for q in poses])
    assert np.abs(expected[:, 0]).max() > 1  # upright, joint 1 feels no gravity at all
    assert_allclose(gravity_torques(robot, poses, gravity), expected, atol=1e-9)


def test_generated_text_has_no_trailing_space_negative_zero_or_path_of_this_machine():
    files = [
        path for name in ("mjcf", "urdf") for path in (built_openarm() / name).rglob("*.*") if path.suffix != ".obj"
    ]
    unwanted = re.compile(rb"[ \t]$|[ \"]-0[ \"]|" + re.escape(str(built_openarm()).encode()), re.MULTILINE)
    assert files and [path.name for path in files if unwanted.search(path.read_bytes())] == []


def test_meshes_are_bounded_and_resolve_after_a_move(tmp_path):
    meshes = list(built_openarm().glob("*/openarm_v1/meshes/*.obj"))
    assert 0 < sum(path.stat().st_size for path in meshes) < 5_000_000
    mjcf = shutil.copytree(built_openarm() / "mjcf/openarm_v1", tmp_path / "a b/one")
    urdf = shutil.copytree(built_openarm() / "urdf/openarm_v1", tmp_path / "two") / "openarm_bimanual.urdf"
    model = mujoco.MjModel.from_xml_path(str(mjcf / "scene.xml"))
    assert model.mesh_facenum.max() < 8000
    _, collision, visual = pinocchio.buildModelsFromUrdf(str(urdf), str(urdf.parent))
    assert (collision.ngeoms, visual.ngeoms) == (np.sum(model.geom_group == 3), np.sum(model.geom_group == 2))


def test_both_arms_have_the_same_actuators(bimanual):
    for values in (bimanual.actuator_gainprm, bimanual.actuator_biasprm, bimanual.actuator_forcerange):
        assert values[:8].any() and np.array_equal(values[:8], values[8:])
    assert list(bimanual.actuator_trntype) == [*[mujoco.mjtTrn.mjTRN_JOINT] * 7, mujoco.mjtTrn.mjTRN_TENDON] * 2


def test_links_are_mirror_images_or_the_same_parts(bimanual):
    for link in [f"link{n}" for n in range(8)] + ["hand", "left_finger", "right_finger"]:
        flip = np.diag([1, -1 if link[-1] in "012567" else 1, 1])
        (_, com, tensor), (_, image_com, image_tensor) = (
            mujoco_inertial(bimanual, f"openarm_{side}_{link}") for side in ("right", "left")
        )
        assert_allclose([image_com, *image_tensor], [flip @ com, *(flip @ tensor @ flip)], atol=1e-14)


def test_pads_meet_when_closed_and_both_grippers_open(bimanual):
    data = mujoco.MjData(bimanual)
    pads = [[bimanual.geom(f"openarm_{s}_{f}_finger_pad_0") for f in ("left", "right")] for s in ("left", "right")]

    def gaps():
        return [math.dist(data.geom_xpos[a.id], data.geom_xpos[b.id]) - a.size[1] - b.size[1] for a, b in pads]

    mujoco.mj_forward(bimanual, data)
    assert data.ncon == 0 and all(0 <= gap < 1e-5 for gap in gaps())
    assert {(pad.condim[0], pad.priority[0]) for pair in pads for pad in pair} == {(4, 1)}
    data.ctrl[[7, 15]] = 0.02
    mujoco.mj_step(bimanual, data, 400)
    assert gaps() == pytest.approx([0.04, 0.04], abs=2e-4)


def test_the_single_arm_has_upstreams_names_and_its_own_joint_2():
    model = mujoco.MjModel.from_xml_path(str(openarm_model("openarm.xml")))
    assert [model.actuator(i).name for i in range(8)] == [*(f"joint{n}_ctrl" for n in range(1, 8)), "finger_ctrl"]
    assert model.site("ee_control_point").bodyid == model.body("openarm_link7").id
    assert_allclose(model.key("home").qpos, [0, 0, 0, 1.570796, 0, 0, 0, 0.044, 0.044])
    assert_allclose(
        [*model.body("openarm_link2").quat, *model.joint("openarm_joint2").range], [1, 0, 0, 0, -1.745329, 1.745329]
    )
    options = model.opt.integrator, model.opt.cone, model.opt.impratio, model.opt.timestep
    assert options == (mujoco.mjtIntegrator.mjINT_IMPLICITFAST, mujoco.mjtCone.mjCONE_ELLIPTIC, 10, 0.001)


def test_the_gripper_can_drive_its_joint_instead(tmp_path):
    out = emit(extend_openarm(tmp_path, gripper={"drive": "joint"}), tmp_path)
    model = mujoco.MjModel.from_xml_path(str(out / "mjcf/openarm_v1/openarm.xml"))
    assert (model.ntendon, model.neq) == (0, 1)
    assert model.actuator("finger_ctrl").trnid[0] == model.joint("openarm_finger_joint1").id


def test_an_unknown_model_lists_the_packaged_ones():
    with pytest.raises(InputError, match="choose from openarm, openarm_bimanual"):
        model_path("scene", "urdf")
