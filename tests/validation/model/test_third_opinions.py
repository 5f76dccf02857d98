"""The committed models in tools that neither wrote nor checked them."""

import json
import shutil
import subprocess

import numpy as np
import pytest
from lxml import etree

from openarm_validation.model.kinematics import TILTED_GRAVITY, sample_states
from openarm_validation.readers.any_format import read_model
from support.projects import openarm_model

pytestmark = pytest.mark.engines

LIMIT = 1e-9


@pytest.fixture(scope="module", params=["openarm", "openarm_bimanual"])
def variant(request):
    folder = openarm_model("robot.json").parent
    entry = json.loads((folder / "robot.json").read_text())["variants"][request.param]
    frames = [arm["tcp"] for arm in entry["arms"].values()]
    assert frames
    return {**entry, "urdf": (folder / entry["urdf"]).resolve(), "mjcf": folder / entry["mjcf"], "frames": frames}


def drake_plant(path):
    from pydrake.multibody.parsing import Parser
    from pydrake.multibody.plant import AddMultibodyPlantSceneGraph
    from pydrake.systems.framework import DiagramBuilder

    builder = DiagramBuilder()
    plant, _ = AddMultibodyPlantSceneGraph(builder, time_step=0.001)  # Drake reads a mimic only in discrete time
    Parser(plant).AddModels(str(path))
    plant.mutable_gravity_field().set_gravity_vector(TILTED_GRAVITY)
    plant.Finalize()
    return plant, builder.Build()


def pybullet_masses(path):
    import pybullet

    client = pybullet.connect(pybullet.DIRECT)
    try:
        body = pybullet.loadURDF(str(path), flags=pybullet.URDF_USE_INERTIA_FROM_FILE, physicsClientId=client)
        links = range(pybullet.getNumJoints(body, physicsClientId=client))
        names = {i: pybullet.getJointInfo(body, i, physicsClientId=client)[12].decode() for i in links}
        names[-1] = pybullet.getBodyInfo(body, physicsClientId=client)[0].decode()
        return {name: pybullet.getDynamicsInfo(body, i, physicsClientId=client)[0] for i, name in names.items()}
    finally:
        pybullet.disconnect(client)


def test_drake_on_the_urdf_agrees_with_mujoco_on_the_mjcf(variant):
    plant, diagram = drake_plant(variant["urdf"])
    root = diagram.CreateDefaultContext()
    context = plant.GetMyContextFromRoot(root)
    model = read_model(variant["mjcf"], visuals=False)
    names = list(model.joints)
    q, v = sample_states(list(model.joints.values()), 100, seed=0)
    expected = model.engine.evaluate(names, q, v, TILTED_GRAVITY[None])
    order = [plant.GetJointByName(name).velocity_start() for name in names]
    assert sorted(order) == list(range(plant.num_positions()))

    for i in range(len(q)):
        plant.SetPositions(context, q[i][np.argsort(order)])
        plant.SetVelocities(context, v[i][np.argsort(order)])
        for found, wanted in (
            (plant.CalcMassMatrix(context)[np.ix_(order, order)], expected.mass_matrix[i]),
            (-plant.CalcGravityGeneralizedForces(context)[order], expected.gravity[i, 0]),
            (plant.CalcBiasTerm(context)[order], expected.coriolis[i]),
            (
                [plant.GetBodyByName(name).EvalPoseInWorld(context).GetAsMatrix4() for name in model.links],
                [expected.X_WL[name][i] for name in model.links],
            ),
        ):
            np.testing.assert_allclose(found, wanted, rtol=0, atol=LIMIT)
    assert plant.CalcTotalMass(context) == pytest.approx(variant["mass"], abs=LIMIT)


def test_pybullet_sees_the_same_total_mass(variant):
    assert sum(pybullet_masses(variant["urdf"]).values()) == pytest.approx(variant["mass"], abs=LIMIT)


def test_a_frame_weighs_nothing_in_any_engine(variant):
    plant, _diagram = drake_plant(variant["urdf"])
    bullet = pybullet_masses(variant["urdf"])
    models = [read_model(variant[form], visuals=False) for form in ("urdf", "mjcf")]
    for frame in variant["frames"]:
        masses = [plant.GetBodyByName(frame).default_mass(), bullet[frame]]
        assert [*masses, *(model.links[frame].inertial.mass for model in models)] == [0, 0, 0, 0]


def test_pybullet_does_give_a_kilogram_to_a_link_without_an_inertial(tmp_path):
    (tmp_path / "frame.urdf").write_text('<robot name="r"><link name="frame"/></robot>')
    assert pybullet_masses(tmp_path / "frame.urdf") == {"frame": 1}


def test_check_urdf_accepts_it(variant):
    assert shutil.which("check_urdf"), "install check_urdf (Debian: liburdfdom-tools)"
    run = subprocess.run(["check_urdf", variant["urdf"]], capture_output=True, text=True)
    assert (run.returncode, run.stderr) == (0, "")
    assert all(frame in run.stdout for frame in variant["frames"])


def test_yourdfpy_loads_it_with_every_mesh(variant):
    import yourdfpy

    collisions = {"build_collision_scene_graph": True, "load_collision_meshes": True, "force_collision_mesh": False}
    robot = yourdfpy.URDF.load(str(variant["urdf"]), **collisions)
    assert robot.validate()
    # It leaves out a missing mesh without a word, so count them.
    document = etree.parse(variant["urdf"])
    for scene, tag in ((robot.scene, "visual"), (robot.collision_scene, "collision")):
        assert len(scene.graph.nodes_geometry) == len(document.findall(f"link/{tag}")) > 0
        assert all(len(mesh.faces) for mesh in scene.geometry.values())
