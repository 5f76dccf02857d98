"""Against Enactic's own model, CAD and meshes."""

import mujoco
import numpy as np
import pytest
import trimesh
from numpy.testing import assert_allclose
from scipy.spatial import KDTree

from openarm_pipeline import InputError, build
from openarm_pipeline.base.distance import tensor_distance
from openarm_pipeline.derive.derivation import derive
from openarm_pipeline.description import load_description
from support.bench import MOTOR, hinge, inertial, mujoco_inertial, rotation_of
from support.projects import OPENARM, emit, openarm_model, write_description


@pytest.fixture(scope="module")
def ours_and_theirs(reference, tmp_path_factory):
    out = emit(OPENARM / "published.yaml", tmp_path_factory.mktemp("published"))
    files = out / "mjcf/openarm_v1/openarm_bimanual.xml", reference / "openarm_published/openarm_bimanual.xml"
    return [mujoco.MjModel.from_xml_path(str(file)) for file in files]


def test_published_description_has_the_published_dynamics(ours_and_theirs):
    ours, theirs = ours_and_theirs
    assert_allclose(ours.body_mass, theirs.body_mass, rtol=0, atol=1e-9)
    massive = np.flatnonzero(theirs.body_mass)  # a frame has no COM to compare
    for name in (theirs.body(index).name for index in massive):
        for a, b in zip(mujoco_inertial(ours, name), mujoco_inertial(theirs, name), strict=True):
            assert_allclose(a, b, rtol=0, atol=1e-9, err_msg=name)
    rng = np.random.default_rng(0)
    for q in (np.zeros(18), *theirs.jnt_range.T, *rng.uniform(*theirs.jnt_range.T, (100, 18))):
        velocity, seen = rng.uniform(-2, 2, 18), []
        for model in ours_and_theirs:
            data, matrix = mujoco.MjData(model), np.zeros((18, 18))
            data.qpos[:], data.qvel[:] = q, velocity
            mujoco.mj_forward(model, data)
            mujoco.mj_fullM(model, data, matrix)
            arrays = data.xpos, data.xmat, data.xipos[massive], matrix, data.qfrc_bias
            seen.append(np.concatenate([array.ravel() for array in arrays]))
        assert_allclose(*seen, rtol=0, atol=1e-9)


@pytest.mark.parametrize(
    ("kind", "count", "fields"),
    [
        ("body", "nbody", ()),
        ("joint", "njnt", ("type", "axis", "range", "qposadr", "armature", "damping", "frictionloss")),
        ("actuator", "nu", ("gainprm", "biasprm", "ctrlrange", "forcerange")),
        ("site", "nsite", ("bodyid", "pos", "quat", "rgba", "group")),
        ("camera", "ncam", ("mode", "pos", "quat", "fovy")),
        ("sensor", "nsensor", ("type", "objid")),
        ("key", "nkey", ("qpos", "ctrl")),
    ],
)
def test_names_and_order_are_upstreams(ours_and_theirs, kind, count, fields):
    ours, theirs = ([getattr(model, kind)(i) for i in range(getattr(model, count))] for model in ours_and_theirs)
    assert theirs and [item.name for item in ours] == [item.name for item in theirs]
    for a, b in zip(ours, theirs, strict=True):
        for field in fields:
            values = [rotation_of(item.quat) if field == "quat" else getattr(item, field) for item in (a, b)]
            assert_allclose(*values, rtol=0, atol=1e-9, err_msg=f"{a.name}.{field}")


def leader(folder, reference, frame):
    """Link 7 alone, from the real leader's STEP. Its M3×10 and M3×12 stand where the follower has M3×8 and M3×15."""
    folder.mkdir(exist_ok=True)
    (folder / "w.csv").write_text("name,mass,unit,uncertainty,parts\nAssembled,94,g,0.5,bracket + bracket_screws\n")
    near, far = ({"link": "link7", "min": [-1, -1, low], "max": [1, 1, high]} for low, high in ((-1, 0.07), (0.07, 1)))
    steel = {"material": "steel", "link": "link7", "drawn": False}
    cad = {
        "file": reference / "openarm_hardware/end-effector-leader.step",
        "lock": "leader.parts.json",
        "only": ["J7_J8_connection", "DM-J4310", "cbe3-*"],
        "frames": {"link7": frame},
        "ignore": [{"select": "cbe3-*", "within": far}],
    }
    return write_description(
        folder,
        name="leader",
        weighings="w.csv",
        cad={"leader": cad},
        materials={"steel": {"density": 7700}, "aluminium": {"density": 2700}},
        parts={
            "bracket": {"select": "J8_?", "count": 2, "material": "aluminium", "fit": "bracket", "link": "link7"},
            "bracket_screws": {"select": "cbe3-6", "within": near, "count": 3, **steel},
            "motor_screws": {"select": ["cbe3-10", "cbe3-12"], "within": near, "count": 10, **steel},
            "motor": {"select": "DM-J4310", "mass": "300 g", "link": "link7"},
        },
        motors={"servo": MOTOR},
        links={
            "base": {"inertial": inertial()},
            "link7": {"joint": hinge(), "symmetrize": {"axis": "x", "about": "com"}},
        },
    )


BY_NUMBERS = {"xyz": ["-13.62625 mm", "51.21749 mm", "-88.82543 mm"], "rpy": ["90 deg", 0, 0]}


@pytest.mark.slow
def test_link7_from_the_real_leader_lands_near_the_published_one(tmp_path, reference):
    result = build(leader(tmp_path, reference, BY_NUMBERS), tmp_path)
    assert result.passed
    _, com, tensor = mujoco_inertial(mujoco.MjModel.from_xml_path(str(result.mjcf_folder / "leader.xml")), "link7")
    published = load_description(OPENARM / "published.yaml").links["link7"].inertial.inertia
    assert np.linalg.norm(com - published.com) < 2.5e-3
    assert np.linalg.norm(tensor - published.tensor) < 0.05 * np.linalg.norm(published.tensor)


def test_a_frame_from_a_bore_equals_the_typed_one(tmp_path, reference):
    bore = {"part": "J8_A", "bore": "12 mm"}
    frame = {"at": bore, "axes": {"y": {"of": bore, "along": [0.1, 0, 1]}, "z": [0, -1, 0]}, "xyz": [0, "-27.5 mm", 0]}
    found, typed = (
        derive(load_description(leader(tmp_path, reference, each))).bodies["link7"].inertia
        for each in (frame, BY_NUMBERS)
    )
    assert np.linalg.norm(found.com - typed.com) < 2e-6 and tensor_distance(found, typed) < 1e-6
    with pytest.raises(InputError, match=r"has no bore of 1 mm; it has .*12 mm"):
        derive(load_description(leader(tmp_path, reference, {"at": {"part": "J8_A", "bore": "1 mm"}})))


def drawn(model, body):
    """A body's visual meshes as one, in its frame."""
    meshes = []
    for geom in np.flatnonzero((model.geom_bodyid == model.body(body).id) & (model.geom_group == 2)):
        mesh = model.mesh(model.geom_dataid[geom])
        points = model.mesh_vert[mesh.vertadr[0] :][: mesh.vertnum[0]]
        faces = model.mesh_face[mesh.faceadr[0] :][: mesh.facenum[0]]
        placed = points @ rotation_of(model.geom_quat[geom]).T + model.geom_pos[geom]
        meshes.append(trimesh.Trimesh(placed, faces, process=False))
    return trimesh.util.concatenate(meshes)


@pytest.mark.slow
def test_the_official_meshes_land_where_our_cad_is(tmp_path, reference):
    result = build(OPENARM, tmp_path, vendor_meshes=reference / "openarm_mujoco")
    assert result.passed
    assert "meshes/link5_2_mirrored.obj" in (result.urdf_folder / "openarm_bimanual.urdf").read_text()
    official = mujoco.MjModel.from_xml_path(str(result.mjcf_folder / "openarm_bimanual.xml"))
    ours = mujoco.MjModel.from_xml_path(str(openarm_model("openarm_bimanual.xml")))
    assert official.nmeshface > 5 * ours.nmeshface
    bodies = {ours.body(body).name for body in ours.geom_bodyid[ours.geom_group == 2]}
    assert len(bodies) == 23
    for body in bodies:
        theirs, mine = drawn(official, body), drawn(ours, body)
        distances, _ = KDTree(trimesh.sample.sample_surface(mine, int(mine.area * 1e6), seed=0)[0]).query(
            trimesh.sample.sample_surface(theirs, 1000, seed=0)[0]
        )
        assert np.median(distances) < 2e-3, body


def test_a_wrong_folder_of_official_meshes_is_named(tmp_path):
    with pytest.raises(InputError, match=r"vendor_meshes.links.link0.0: the mesh .*link0_0.obj does not exist"):
        build(OPENARM, tmp_path, vendor_meshes=tmp_path)
