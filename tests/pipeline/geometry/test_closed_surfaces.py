"""Parts drawn as surfaces get a volume when it is asked for; and bounding boxes."""

from math import pi

import numpy as np
import pytest

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.geometry import LockedCad, default_lock
from openarm_pipeline.geometry.polyhedron import mesh_inertia
from support import step_shapes as shapes
from support.step_text import StepText, at, box_tensor

SIZE, SMALL = (0.01, 0.02, 0.03), (0.005, 0.01, 0.01)


def with_servo(folder, *shells):
    step = StepText()
    root = step.product("root")
    step.place(root, step.product("plate", step.box(SIZE)))
    servo = step.product("servo", step.surfaces(*(step.shell(**options) for options in shells)))
    step.place(root, servo, at(0.1, 0, 0))
    return step.save(folder / "arm.step")


@pytest.mark.parametrize("options", [{}, {"kind": "OPEN"}, {"inside_out": True}])
def test_a_closed_surface_is_the_solid_that_it_encloses(tmp_path, options):
    cad = LockedCad(with_servo(tmp_path, {"size": SIZE, **options}), None, closed_surfaces=["servo"])
    inertia = cad.table.parts[1].unit_inertia
    assert (inertia.mass, cad.table.notes) == (pytest.approx(6e-6), ())
    np.testing.assert_allclose(inertia.com, (0.1, 0, 0), atol=1e-12)
    np.testing.assert_allclose(inertia.tensor, box_tensor(SIZE), atol=1e-18)
    assert mesh_inertia(cad.meshes(cad.table.parts[1:], 1e-3, 100)[0]).mass == pytest.approx(6e-6)


@pytest.mark.parametrize(
    ("second", "volume", "rules"),
    [
        ({"pose": at(0, 0.1, 0)}, 6500, []),
        ({"inside_out": True}, 5500, []),
        ({}, 6500, ["cad-overlap"]),
        ({"faces": 5, "kind": "OPEN"}, 6000, ["cad-surfaces"]),
    ],
)
def test_a_second_surface_is_a_body_or_a_cavity_or_is_reported(tmp_path, second, volume, rules):
    table = LockedCad(
        with_servo(tmp_path, {"size": SIZE}, {"size": SMALL, **second}), None, closed_surfaces=["servo"]
    ).table
    assert table.parts[1].unit_inertia.mass * 1e9 == pytest.approx(volume)
    assert [warning.rule for warning in table.warnings] == rules


@pytest.mark.parametrize(
    ("kind", "pattern", "message"),
    [
        ("OPEN", "servo", "root/servo has no closed surface"),
        ("CLOSED", "servo", "root/servo is not closed"),
        ("OPEN", "plate", "'plate' matches no part that has surfaces; these have: root/servo"),
    ],
)
def test_what_encloses_nothing_is_refused(tmp_path, kind, pattern, message):
    file = with_servo(tmp_path, {"size": SIZE, "faces": 5, "kind": kind})
    with pytest.raises(InputError, match=message):
        _ = LockedCad(file, None, closed_surfaces=[pattern]).table


def test_the_lock_serves_those_who_ask_and_those_who_do_not(tmp_path):
    file = with_servo(tmp_path, {"size": SIZE})
    cad = LockedCad(file, default_lock(file), closed_surfaces=["servo"])
    cad.meshes(cad.table.parts, 1e-3, 100)
    for path, content in cad.changed_lock_files().items():
        path.write_bytes(content)
    assert LockedCad(file, default_lock(file), fresh=True).changed_lock_files() == {}
    file.unlink()
    again = LockedCad(file, default_lock(file), closed_surfaces=["servo"])
    assert len(again.meshes(again.table.parts, 1e-3, 100)) == 2
    plain = LockedCad(file, default_lock(file)).table
    assert ([part.path for part in plain.parts], plain.surfaces) == (["root/plate"], ("root/servo",))


@pytest.mark.slow
def test_a_real_servo_of_surfaces_fills_most_of_its_datasheet_case(reference):
    cad = LockedCad(reference / "step/koch11_xl330_surface.STEP", None, closed_surfaces=["*"])
    (servo,) = cad.table.parts
    assert 0.8 < servo.unit_inertia.mass * 1e9 / (20 * 34 * 26) < 1
    np.testing.assert_allclose(np.ptp(cad.boxes()[servo], axis=0) * 1e3, (34, 20, 26), atol=0.05)
    assert "5 of 17 shells" in cad.table.notes[-1]


def test_boxes_are_tight_round_turned_curved_parts(tmp_path):
    shapes.save(shapes.cylinder((0, 0, 0), (0, 0, 1), 10, 30), tmp_path / "pin.step")
    step = StepText()
    root, pin = step.product("root"), step.external("pin", "pin.step")
    step.place(root, pin, at(0.1, 0, 0))
    step.place(root, pin, at(0, 0, 0, rpy=(0, pi / 4, 0)))
    upright, leaning = LockedCad(step.save(tmp_path / "pins.step"), None).boxes().values()
    np.testing.assert_allclose(upright * 1e3, [(95, -5, 0), (105, 5, 30)], atol=1e-5)
    np.testing.assert_allclose(
        leaning * 1e3, np.array([(-5, -5 * 2**0.5, -5), (35, 5 * 2**0.5, 35)]) / 2**0.5, atol=1e-5
    )
