"""Integration against closed forms and real files; bores; tessellation."""

import json
from math import pi

import numpy as np
import pytest
from OCP.BRepBuilderAPI import BRepBuilderAPI_NurbsConvert
from OCP.BRepPrimAPI import BRepPrimAPI_MakeCone, BRepPrimAPI_MakeSphere, BRepPrimAPI_MakeTorus

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.base.spatial import SpatialInertia
from openarm_pipeline.geometry import LockedCad, select
from openarm_pipeline.geometry.kernel import integrate
from openarm_pipeline.geometry.kernel.solid import Loaded, UnusableError
from openarm_pipeline.geometry.polyhedron import mesh_inertia
from support import step_shapes as shapes
from support.step_text import StepText, at

# Each with its volume, its centroid's height, and Ixx and Izz over the volume; in millimetres.
CLOSED_FORMS = {
    "cylinder": (lambda: shapes.cylinder((0, 0, 0), (0, 0, 1), 10, 30), 750 * pi, 15, (75 + 900) / 12, 12.5),
    "cone": (lambda: BRepPrimAPI_MakeCone(6, 0, 20).Shape(), 240 * pi, 5, 3 * 36 / 20 + 3 * 400 / 80, 10.8),
    "sphere": (lambda: BRepPrimAPI_MakeSphere(9).Shape(), 972 * pi, 0, 32.4, 32.4),
    "torus": (lambda: BRepPrimAPI_MakeTorus(10, 2).Shape(), 80 * pi**2, 0, 50 + 2.5, 100 + 3),
    "cavity": (
        lambda: shapes.cut(shapes.box((-6,) * 3, (6,) * 3), shapes.box((-3,) * 3, (3,) * 3)),
        1512,
        0,
        *[(12**5 - 6**5) / 6 / 1512] * 2,
    ),
}


@pytest.mark.parametrize("as_splines", [False, True])
@pytest.mark.parametrize("name", CLOSED_FORMS)
def test_curved_solids_equal_their_closed_forms(tmp_path, name, as_splines):
    make, volume, height, across, along = CLOSED_FORMS[name]
    shape = BRepBuilderAPI_NurbsConvert(make()).Shape() if as_splines else make()
    table = LockedCad(shapes.save(shape, tmp_path / "solid.step"), None).table
    inertia, tolerance = table.parts[0].unit_inertia, 1e-6 if as_splines else 1e-9
    assert inertia.mass == pytest.approx(volume * 1e-9, rel=tolerance)
    np.testing.assert_allclose(inertia.com * 1e3, (0, 0, height), atol=10 * tolerance)
    moments = inertia.tensor / inertia.mass * 1e6
    np.testing.assert_allclose(moments, np.diag([across, across, along]), atol=along * 10 * tolerance)
    assert table.notes == ()


def test_the_cross_check_refuses_a_wrong_integral(monkeypatch):
    right, solid = integrate.face_moments, Loaded(shapes.fork())
    monkeypatch.setattr(integrate, "face_moments", lambda face, origin: right(face, origin) * 1.01)
    with pytest.raises(UnusableError, match="no second method confirms"):
        integrate.measure(solid)
    monkeypatch.setattr(integrate, "face_moments", lambda face, origin: right(face, origin) * 1.003)
    assert integrate.measure(solid)[1] == ["a second method confirms the volume only to 0.5%"]


QUICK = ["as1-oc-214.stp", "as1_pe_203.stp", "m6_threaded_screw.step", "amazinghand_distal_shell.step"]
OTHERS = ["nist_ctc_02_ap242.stp", "so101_moving_jaw.step", "so101_wrist_roll_follower.step"]
OTHERS += ["so100_sts3215.step", "ssg48_main_body.STEP", "dfki_simple_pendulum.STEP", "koch_follower_arm.step"]
REFUSED = {"koch11_xl330_surface.STEP": "surfaces only", "koch11_follower_extref.STEP": "external files.*missing"}


@pytest.fixture(scope="module")
def expected(reference):
    files = json.loads((reference / "step/expected.json").read_text())["files"]
    assert files.keys() == {*QUICK, *OTHERS, *REFUSED}
    return files


@pytest.mark.parametrize("name", [*QUICK, *(pytest.param(name, marks=pytest.mark.slow) for name in OTHERS)])
def test_real_files_give_their_known_values(reference, expected, name):
    known = expected[name]
    parts = LockedCad(reference / "step" / name, None).table.parts
    whole, tolerance = SpatialInertia.from_sum(part.unit_inertia for part in parts), known["suggested_rel_tol"]
    assert len(set(parts)) == len(parts) == min(known["leaf_instances"], known["solids"])
    assert whole.mass == pytest.approx(known["volume_m3"], rel=tolerance)
    np.testing.assert_allclose(whole.com, known["centroid_m"], atol=tolerance * whole.mass ** (1 / 3), rtol=0)
    np.testing.assert_allclose(whole.tensor, known["inertia_m5"], atol=tolerance * whole.tensor.max(), rtol=0)


@pytest.mark.parametrize("name", REFUSED)
def test_real_files_without_solids_say_why(reference, name):
    with pytest.raises(InputError, match=REFUSED[name]):
        _ = LockedCad(reference / "step" / name, None).table


def test_the_real_leader_has_the_listed_paths_and_places(reference):
    folder = reference / "openarm_hardware"
    rows = [line.split("\t") for line in (folder / "end-effector-leader.parts.tsv").read_text().splitlines()[1:]]
    parts = LockedCad(folder / "end-effector-leader.step", None).table.parts
    assert [part.path for part in parts] == [row[0] for row in rows]
    for part, row in zip(parts, rows, strict=True):
        # The list comes from the kernel's fixed rule, which is 1e-4 off on the free-form handle.
        assert part.unit_inertia.mass * 1e9 == pytest.approx(float(row[4]), rel=2e-4)
        np.testing.assert_allclose(part.unit_inertia.com * 1e3, np.array(row[5].split(), float), atol=0.01)
    assert [part.path for part in select(parts, "cbe3-6:9")] == ["end-effector-leader v4/cbe3-6:9"]


def test_bores_are_whole_holes_merged_along_their_axis(tmp_path):
    shapes.save(shapes.fork(), tmp_path / "fork.step")
    step = StepText()
    step.place(step.product("root"), step.external("fork", "fork.step"), at(0.1, 0, 0, rpy=(0, 0, pi / 2)))
    cad = LockedCad(step.save(tmp_path / "placed.step"), None)
    pin, blind = cad.bores(cad.table.parts[0])
    assert (pin.diameter, pin.length, blind.diameter, blind.length) == (0.008, 0.03, 0.005, 0.012)
    np.testing.assert_allclose([pin.centre, pin.axis], [(0.1, 0, 0.03), (1, 0, 0)], atol=1e-10)
    np.testing.assert_allclose([blind.centre, blind.axis], [(0.097, 0.002, 0.006), (0, 0, 1)], atol=1e-10)


def test_a_shaft_is_no_bore_and_its_mesh_keeps_the_deflection(tmp_path):
    cad = LockedCad(shapes.save(shapes.cylinder((0, 0, 0), (0, 0, 1), 100, 30), tmp_path / "disc.step"), None)
    assert cad.bores(cad.table.parts[0]) == ()
    (mesh,) = cad.meshes(cad.table.parts, 1e-4, 4000)
    corners = mesh.vertices[mesh.faces]
    is_side = np.ptp(corners[..., 2], axis=1) > 0
    middles = (corners[is_side] + np.roll(corners[is_side], 1, axis=1)) / 2
    assert np.hypot(middles[..., 0], middles[..., 1]).min() > 0.05 - 1e-4
    assert not set(mesh.faces[is_side].ravel()) & set(mesh.faces[~is_side].ravel())


@pytest.mark.parametrize(("max_faces", "tolerance"), [(4000, 0.03), (300, 0.15)])
def test_a_threaded_screw_keeps_to_the_face_limit_and_to_its_shape(reference, max_faces, tolerance):
    cad = LockedCad(reference / "step/m6_threaded_screw.step", None)
    (mesh,) = cad.meshes(cad.table.parts, 5e-5, max_faces)
    assert max_faces / 4 < len(mesh.faces) <= max_faces
    assert mesh_inertia(mesh).mass == pytest.approx(cad.table.parts[0].unit_inertia.mass, rel=tolerance)
