"""Mesh files and convex hulls, against closed forms, trimesh and Qhull."""

import numpy as np
import pytest
import trimesh
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import ConvexHull

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.geometry import LockedCad, convex_hull, default_lock, read_mesh
from openarm_pipeline.geometry.polyhedron import mesh_inertia
from support.step_text import BOX_FACES, at, box_corners, box_tensor

SIZE = np.array([10.0, 20.0, 30.0])
POSE = at(100, -50, 7, rpy=(1, 2, 3))


def obj(path, *boxes):
    """Each box is its corners and its faces."""
    lines = []
    for corners, faces in boxes:
        lines += [f"v {x!r} {y!r} {z!r}" for x, y, z in corners.tolist()]
        lines += ["f " + " ".join(f"{index - 8}//1" for index in face) for face in faces]
    path.write_text("\n".join(lines))
    return path


def table(path, unit=1e-3):
    return LockedCad(path, None, unit=unit).table


@pytest.mark.parametrize("kind", ["stl", "stl_ascii", "obj"])
def test_a_closed_mesh_is_a_part_in_the_stated_unit(tmp_path, kind):
    box = trimesh.creation.box(SIZE)
    box.vertices = POSE.apply(box.vertices)
    path = tmp_path / f"bar.{kind[:3].upper()}"
    box.export(path, file_type=kind)
    for unit in (1e-3, 0.0254):
        cad = LockedCad(path, default_lock(path), unit=unit)
        (part,) = cad.table.parts
        tensor = POSE.rotation @ box_tensor(SIZE * unit) @ POSE.rotation.T
        assert part.path == "bar"
        np.testing.assert_allclose(part.unit_inertia.com, POSE.position * unit, atol=1e-5 * unit)
        np.testing.assert_allclose(part.unit_inertia.tensor, tensor, atol=1e-5 * tensor.max())
        assert mesh_inertia(cad.meshes([part], 1e-3, 12)[0]).mass == pytest.approx(6000 * unit**3, rel=1e-4)
        for lock, content in cad.changed_lock_files().items():
            lock.write_bytes(content)
    with pytest.raises(InputError, match="does not say its unit"):
        table(path, unit=None)


def test_a_real_jaw_agrees_with_trimesh_and_can_be_simplified(reference):
    path = reference / "openarm_hardware/left-jaw.STL"
    cad, theirs = LockedCad(path, None, unit=1.0), trimesh.load_mesh(path)
    ours = cad.table.parts[0].unit_inertia
    np.testing.assert_allclose([ours.mass, *ours.com], [theirs.volume, *theirs.center_mass], rtol=1e-8)
    np.testing.assert_allclose(ours.tensor, theirs.moment_inertia, atol=1e-8 * ours.tensor.max())
    (mesh,) = cad.meshes(cad.table.parts, 1e-3, 800)
    assert len(mesh.faces) <= 800 < len(theirs.faces)
    assert mesh_inertia(mesh).mass == pytest.approx(ours.mass, rel=0.05)


INWARD = [face[::-1] for face in BOX_FACES]
BIG, SMALL, APART = box_corners(SIZE), box_corners(SIZE / 2), box_corners(SIZE / 2, at(50, 0, 0))


@pytest.mark.parametrize(
    ("boxes", "volume", "corrected"),
    [
        ([(BIG, INWARD)], 6000, True),
        ([(BIG, BOX_FACES), (SMALL, INWARD)], 5250, False),
        ([(BIG, INWARD), (SMALL, BOX_FACES)], 5250, True),
        ([(BIG, BOX_FACES), (APART, INWARD)], 6750, True),
    ],
)
def test_a_reversed_shell_is_corrected_and_a_cavity_is_not(tmp_path, boxes, volume, corrected):
    read = table(obj(tmp_path / "part.obj", *boxes))
    assert read.parts[0].unit_inertia.mass == pytest.approx(volume * 1e-9)
    assert any("inside out" in note for note in read.notes) == corrected


@pytest.mark.parametrize(
    ("boxes", "message"),
    [
        ([(BIG, BOX_FACES[:5])], r"not closed \(4 edges"),
        ([(BIG, BOX_FACES[:5] + INWARD[5:])], "face the wrong way"),
        ([(BIG, BOX_FACES)] * 2, "there twice"),
        ([(BIG, [BOX_FACES[0], INWARD[0]])], "no volume"),
        ([(BIG, [(0, 1, 20)])], ":9: is no valid"),
        ([(BIG * np.nan, BOX_FACES)], "not a finite number"),
        ([(BIG * 1e70, BOX_FACES)], "too large"),
        ([(BIG, [])], "no triangles"),
    ],
)
def test_a_mesh_that_bounds_no_solid_is_refused(tmp_path, boxes, message):
    with pytest.raises(InputError, match=rf"part\.obj.*{message}"):
        table(obj(tmp_path / "part.obj", *boxes))


@pytest.mark.parametrize("kind", ["stl", "stl_ascii"])
def test_a_truncated_stl_is_refused(tmp_path, kind):
    path = tmp_path / "cut.stl"
    trimesh.creation.box(SIZE).export(path, file_type=kind)
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(InputError, match="truncated"):
        read_mesh(path)


def test_a_visual_mesh_may_be_open_and_is_split_only_at_sharp_edges(tmp_path):
    assert len(read_mesh(obj(tmp_path / "tray.obj", (BIG, BOX_FACES[:5]))).vertices) == 20
    trimesh.creation.cylinder(1, 2, sections=32).export(tmp_path / "can.stl")
    assert len(read_mesh(tmp_path / "can.stl").vertices) == 4 * 32 + 2
    with pytest.raises(InputError, match=r"unknown mesh format '\.fbx'"):
        read_mesh(tmp_path / "can.fbx")


def test_collada_comes_in_metres(tmp_path):
    pytest.importorskip("collada")
    text = trimesh.creation.box(SIZE).export(file_type="dae")
    (tmp_path / "mm.dae").write_bytes(text.replace(b"<up_axis>", b'<unit name="mm" meter="0.001"/><up_axis>'))
    (tmp_path / "m.dae").write_bytes(text)
    (tmp_path / "cut.dae").write_bytes(text[:900])
    np.testing.assert_allclose(np.ptp(read_mesh(tmp_path / "mm.dae").vertices, axis=0), SIZE / 1000)
    np.testing.assert_allclose(np.ptp(read_mesh(tmp_path / "m.dae").vertices, axis=0), SIZE)
    with pytest.raises(InputError, match=r"cut\.dae"):
        read_mesh(tmp_path / "cut.dae")


@given(st.integers(0, 10**6), st.integers(20, 400), st.booleans())
def test_a_hull_equals_qhulls_in_any_order_of_the_points(seed, count, on_a_grid):
    rng = np.random.default_rng(seed)
    points = rng.integers(0, 4, (count, 3)).astype(float) if on_a_grid else rng.normal(size=(count, 3)) * (1, 5, 0.2)
    hull = convex_hull(points, 1000)
    assert trimesh.Trimesh(hull.vertices, hull.faces, process=False).is_watertight
    assert mesh_inertia(hull).mass == pytest.approx(ConvexHull(points).volume, rel=1e-4)
    np.testing.assert_array_equal(convex_hull(rng.permutation(points), 1000).vertices, hull.vertices)


def test_a_hull_keeps_to_its_vertices_and_stays_close():
    points = np.random.default_rng(0).normal(size=(5000, 3))
    hull = convex_hull(points / np.linalg.norm(points, axis=1, keepdims=True), 64)
    assert len(hull.vertices) == 64
    assert mesh_inertia(hull).mass == pytest.approx(ConvexHull(hull.vertices).volume)
    assert mesh_inertia(hull).mass > 0.88 * 4 / 3 * np.pi
    with pytest.raises(InputError, match="one plane"):
        convex_hull(POSE.apply(points * (1, 1, 0)), 64)
