"""Faults that users of CAD exporters have reported, each with its right value, read back through both engines."""

import itertools

import mujoco
import numpy as np
import pinocchio
import pytest
import trimesh
from numpy.testing import assert_allclose

from openarm_pipeline import InputError, build
from support.bench import bench, both_inertials, box_parts, engines, hinge, inertial, rotation_of, two_sided
from support.projects import emit

CUBE = (0.1, 0.1, 0.1)


def assert_tensor(description, expected, **names):
    for _, _, tensor in both_inertials(description, **names):
        assert_allclose(tensor, expected, rtol=1e-9, atol=1e-11 * np.abs(expected).max())


def test_two_cubes_sum_by_the_parallel_axis_theorem(tmp_path):
    parts = box_parts(tmp_path, [(CUBE, (0.1, 0, 0)), (CUBE, (-0.1, 0, 0))], mass="1 kg")
    assert_tensor(bench(tmp_path, **parts), np.diag([1 / 300, 7 / 300, 7 / 300]))


@pytest.mark.parametrize(
    ("degrees", "xx", "yy", "xy"), [(90, 505, 25, 0), (30, 145, 385, 120 * 3**0.5)], ids=["90", "30"]
)
def test_a_bar_in_a_turned_link_frame(tmp_path, degrees, xx, yy, xy):
    parts = box_parts(tmp_path, [((0.1, 0.02, 0.01), (0, 0, 0))], {"rpy": [0, 0, f"{degrees} deg"]}, mass=0.1)
    assert_tensor(bench(tmp_path, **parts), np.array([[xx, xy, 0], [xy, yy, 0], [0, 0, 520]]) / 6e6)


def test_products_of_inertia_have_urdfs_sign(tmp_path):
    parts = box_parts(tmp_path, [(CUBE, (0.1, 0.1, 0)), (CUBE, (-0.1, -0.1, 0))], mass=1)
    expected = np.array([[7 / 300, -0.02, 0], [-0.02, 7 / 300, 0], [0, 0, 13 / 300]])
    assert_tensor(bench(tmp_path, **parts), expected)
    typed = inertial(2, tensor=(7 / 300, 7 / 300, 13 / 300, 0.02))
    typed["tensor"]["products"] = "integrals"
    assert_tensor(bench(tmp_path, {"inertial": typed}), expected)


def test_six_distinct_entries_land_in_their_places(tmp_path):
    description = bench(tmp_path, {"inertial": inertial(tensor=(1, 1.2, 1.4, 0.01, 0.02, 0.03))})
    assert_tensor(description, [[1, 0.01, 0.02], [0.01, 1.2, 0.03], [0.02, 0.03, 1.4]])


def test_a_weighed_cube_keeps_its_mass_on_a_mirrored_link(tmp_path):
    (tmp_path / "w.csv").write_text("name,mass,unit,uncertainty,parts\nCube,50,g,0.1,box0\n")
    parts = box_parts(tmp_path, [((0.02,) * 3, (0, 0.03, 0))], mass="1 g", fit="cube")
    description = bench(tmp_path, weighings="w.csv", **parts, **two_sided())
    for side, y in (("left", -0.03), ("right", 0.03)):
        for mass, com, tensor in both_inertials(description, f"{side}_arm", f"{side}_hinge"):
            assert_allclose([mass, *com, *np.diag(tensor)], [0.05, 0, y, 0, *[1e-5 / 3] * 3], rtol=1e-9, atol=1e-15)


def test_a_tensor_that_only_its_principal_moments_betray_is_refused(tmp_path):
    impossible = inertial(0.036, tensor=(2.375e-6, 2.375e-6, 7.5e-7, 1e-6, 1e-6, 1e-6))
    with pytest.raises(InputError, match=r"links.arm.inertial: .*1.33e-07, 1.3[78]e-06 and 3.99e-06"):
        build(bench(tmp_path, {"inertial": impossible}), tmp_path)


@pytest.mark.parametrize("sign", [1, -1])
def test_a_lopsided_arm_mirrors_in_every_respect(tmp_path, sign):
    joint = hinge(axis=[3, -2, 1], range=[-0.3, 1.1], home=0.5, xyz=[0.1, 0.2, 0.3], rpy=[0.3, -0.2, 0.7])
    arm = {"joint": joint, "inertial": inertial(2, (0.1, 0.2, 0.3), (1, 1.2, 1.4, 0.01, 0.02, 0.03))}
    description = bench(tmp_path, arm, **two_sided(reversed_joints=["hinge"] if sign < 0 else []))
    for _, com, tensor in both_inertials(description, "left_arm", "left_hinge"):
        assert_allclose([*com, tensor[0, 1], tensor[0, 2], tensor[1, 2]], [0.1, -0.2, 0.3, -0.01, 0.02, -0.03])
    model, _ = engines(description)
    assert_allclose(sorted(sign * model.joint("left_hinge").range), (-0.3, 1.1))
    data = mujoco.MjData(model)
    mujoco.mj_resetDataKeyframe(model, data, 0)
    mujoco.mj_forward(model, data)
    assert_allclose(data.qpos, (sign * 0.5, 0.5))
    assert_allclose(data.body("left_arm").xipos, data.body("right_arm").xipos * (1, -1, 1), atol=1e-11)
    assert abs(data.qfrc_bias[1]) > 0.1 and data.qfrc_bias[0] == pytest.approx(sign * data.qfrc_bias[1], abs=1e-10)
    assert build(description, tmp_path).passed


def test_a_tiny_link_is_not_floored(tmp_path):
    parts = box_parts(tmp_path, [((0.005,) * 3, (0, 0, 0))], mass="1 g")
    assert_tensor(bench(tmp_path, **parts), np.eye(3) * 25e-9 / 6)


@pytest.mark.parametrize("moments", [*itertools.permutations((1, 2, 2.5)), (1, 1, 0.5)])
def test_principal_moments_keep_their_axes(tmp_path, moments):
    assert_tensor(bench(tmp_path, {"inertial": inertial(tensor=moments)}), np.diag(moments))


def test_a_frame_weighs_nothing_even_with_a_visual_box(tmp_path):
    joint = {"name": "weld", "parent": "arm", "type": "fixed", "xyz": [0, 0, 0.1]}
    tcp = {"joint": joint, "frame_only": True, "visuals": [{"box": CUBE}]}
    mjcf, urdf = engines(bench(tmp_path, {"inertial": inertial(0.5)}, {"tcp": tcp}))
    assert (mjcf.body("tcp").mass[0], mjcf.body_mass.sum()) == (0, 1.5)
    assert sum(body.mass for body in urdf.inertias) == 1.5
    assert '<mass value="0"/>' in (tmp_path / "out/urdf/bench/bench.urdf").read_text()


@pytest.mark.parametrize(
    ("rpy", "first_row"),
    [((1, 2, 3), (0.41198, -0.83374, -0.36763)), ((0.3, "90 deg", 0.5), (0, -0.19867, 0.98007))],
)
def test_both_formats_turn_a_frame_alike(tmp_path, rpy, first_row):
    mjcf, urdf = engines(bench(tmp_path, {"joint": hinge(rpy=rpy), "inertial": inertial()}))
    assert_allclose(urdf.jointPlacements[1].rotation[0], first_row, atol=5e-6)
    assert_allclose(rotation_of(mjcf.body("arm").quat), urdf.jointPlacements[1].rotation, atol=1e-11)


def test_a_mirrored_mesh_is_written_mirrored_with_its_faces_outward(tmp_path):
    parts = box_parts(tmp_path, [(CUBE, (0, 0.3, 0))], mass=1)
    out = emit(bench(tmp_path, **parts, **two_sided()), tmp_path / "out")
    for folder, model in (("mjcf", "bench.xml"), ("urdf", "bench.urdf")):
        mesh = trimesh.load_mesh(out / folder / "bench/meshes/arm_mirrored.obj")
        assert (mesh.volume, mesh.center_mass[1]) == pytest.approx((0.001, -0.3))
        assert "scale" not in (out / folder / "bench" / model).read_text()


def test_a_fixed_base_that_overlaps_its_first_link_gets_an_exclude(tmp_path):
    solid = {"inertial": inertial(), "collisions": [{"box": CUBE}]}
    model, _ = engines(bench(tmp_path, solid, {"base": solid}))
    data = mujoco.MjData(model)
    mujoco.mj_forward(model, data)
    assert (model.nexclude, data.ncon) == (1, 0)
    assert 'link1="base" link2="arm" reason="Adjacent"' in (tmp_path / "out/urdf/bench/bench.srdf").read_text()


@pytest.mark.parametrize(("reach", "excluded"), [(0.0, True), (0.3, False)])
def test_only_a_pair_that_always_touches_is_excluded_by_sampling(tmp_path, reach, excluded):
    ball = {"inertial": inertial(), "collisions": [{"sphere": 0.05, "xyz": [reach, 0, 0]}]}
    links = {"base": ball, "tip": {**ball, "joint": hinge("wrist", "arm")}}
    description = bench(tmp_path, {"inertial": inertial()}, links)
    assert engines(description)[0].nexclude == excluded
    assert build(description, tmp_path).passed == excluded  # the other pair touches at rest, which the user must settle


def test_torque_control_and_a_mimic_reach_both_engines(tmp_path):
    twin = {
        "joint": hinge(
            "twin", motor=None, effort=2, speed=3, mimic={"joint": "hinge", "multiplier": -1, "offset": 0.02}
        )
    }
    description = bench(
        tmp_path, {"inertial": inertial()}, {"other": {**twin, "inertial": inertial()}}, control="torque"
    )
    model, _ = engines(description)
    assert_allclose(model.eq_data[0, :2], (0.02, -1))
    assert (model.actuator_biastype[0], *model.actuator_ctrlrange[0]) == (mujoco.mjtBias.mjBIAS_NONE, -7, 7)
    coupled = pinocchio.buildModelFromUrdf(str(tmp_path / "out/urdf/bench/bench.urdf"), mimic=True)
    assert coupled.nv == 1
    assert build(description, tmp_path).passed


def test_odd_names_stay_text_in_xml_file_names_and_markdown(tmp_path):
    odd = '../<b>ねじ & "x" | --> *'
    parts = box_parts(tmp_path, [(CUBE, (0, 0, 0))], mass=1, material=odd)
    parts["cad"]["box0"]["frames"] = {odd: {}}
    parts["parts"]["box0"]["link"] = odd
    links = {odd: {"joint": hinge(odd, "arm"), "collisions": [{"hull": {}}]}}
    description = bench(tmp_path, {"inertial": inertial()}, links, materials={odd: {}}, **parts)
    result = build(description, tmp_path / "out")
    assert result.passed
    assert mujoco.MjModel.from_xml_path(str(result.mjcf_folder / "bench.xml")).body(odd).mass[0] == 1
    assert len(list((result.mjcf_folder / "meshes").glob("*.obj"))) == 2
    assert r'../\<b\>ねじ \& "x" \| --\> \*' in (result.mjcf_folder / "README.md").read_text(encoding="utf-8")
