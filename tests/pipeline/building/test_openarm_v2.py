"""The committed V2 beside upstream's files, in all that a reweighing leaves as it is."""

import mujoco
import numpy as np
import pytest
from lxml import etree

from benchmarks.scenes import ROBOT, UPSTREAM, names, run, scenes, with_our_robot
from openarm_pipeline import build
from support.projects import CHECKOUT

OURS = CHECKOUT / "mjcf/openarm_v2" / ROBOT


@pytest.fixture(scope="module")
def models(reference):
    return [mujoco.MjModel.from_xml_path(str(file)) for file in (OURS, reference / UPSTREAM / ROBOT)]


def test_names_and_order_are_upstreams(models):
    assert names(models[0]) == names(models[1])


@pytest.mark.parametrize(
    "field",
    [
        *("body_parentid", "body_pos", "body_quat", "jnt_axis", "jnt_range", "site_pos", "site_rgba"),
        *("dof_armature", "dof_damping", "dof_frictionloss", "cam_bodyid", "cam_pos", "cam_fovy", "cam_resolution"),
        *("actuator_trntype", "actuator_trnid", "actuator_gainprm", "actuator_biasprm"),
        *("actuator_forcerange", "actuator_ctrlrange"),
    ],
)
def test_figures_are_upstreams(models, field):
    assert getattr(models[0], field) == pytest.approx(getattr(models[1], field), abs=5e-5)  # its ranges have 5 digits


def test_cameras_look_upstreams_way(models):
    assert np.abs(np.sum(models[0].cam_quat * models[1].cam_quat, axis=1)) == pytest.approx([1, 1], abs=1e-10)


def test_the_arms_hit_themselves_where_upstreams_do(models):
    poses = np.random.default_rng(0).uniform(*models[1].jnt_range.T, (500, 18))
    hits = np.zeros((2, len(poses)), bool)
    for row, model in zip(hits, models, strict=True):
        data = mujoco.MjData(model)
        for index, data.qpos in enumerate(poses):
            mujoco.mj_kinematics(model, data)
            mujoco.mj_collision(model, data)
            row[index] = data.ncon
    assert hits[1].sum() > 10
    assert np.mean(hits[0] != hits[1]) < 0.01


def test_the_urdf_has_upstreams_links_and_joints(reference):
    theirs = reference / "openarm_v2/openarm_description/urdf/v2_default_bimanual_grasp_frame.urdf"
    files = CHECKOUT / "urdf/openarm_v2/openarm_pedestal.urdf", theirs
    found = [sorted(etree.parse(file).xpath("/robot/link/@name | /robot/joint/@name")) for file in files]
    assert found[0] == found[1]


def test_meshes_are_small():
    assert 0 < sum(file.stat().st_size for file in OURS.with_name("meshes").iterdir()) < 5e6


@pytest.mark.slow
def test_it_stands_in_for_upstreams_file_in_every_scene(reference, tmp_path):
    upstream = reference / UPSTREAM
    copy = with_our_robot(upstream, OURS, tmp_path)
    assert len(scenes(upstream)) == 20
    for scene in scenes(upstream):
        ours, theirs = run(copy / scene), run(upstream / scene)
        assert ours.warnings <= theirs.warnings, scene
        assert names(ours.model) == names(theirs.model), scene


@pytest.mark.slow
def test_vendor_meshes_land_on_our_own(reference, tmp_path):
    def extents(file):
        model = mujoco.MjModel.from_xml_path(str(file))
        data, points = mujoco.MjData(model), {}
        mujoco.mj_kinematics(model, data)
        for geom in np.flatnonzero(model.geom_group == 2):
            mesh = model.mesh(model.geom_dataid[geom])
            vertices = model.mesh_vert[mesh.vertadr[0] :][: mesh.vertnum[0]]
            placed = vertices @ data.geom_xmat[geom].reshape(3, 3).T + data.geom_xpos[geom]
            points.setdefault(model.geom_bodyid[geom], []).append(placed)
        return np.array([[np.vstack(each).min(axis=0), np.vstack(each).max(axis=0)] for each in points.values()])

    result = build(CHECKOUT / "measurements/openarm_v2", tmp_path, vendor_meshes=(reference / UPSTREAM).parent)
    assert result.passed
    for name in ("openarm_pedestal.xml", "openarm_cell.xml"):
        gap = np.abs(extents(result.mjcf_folder / name) - extents(OURS.with_name(name))).max()
        assert 0 < gap < 0.006
