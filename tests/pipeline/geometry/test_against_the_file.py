"""Each built solid is held against what the file itself says."""

import re
from math import pi

import numpy as np
import pytest
from OCP.BRepPrimAPI import BRepPrimAPI_MakeCone

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.geometry import LockedCad
from openarm_pipeline.geometry.kernel import solid
from openarm_pipeline.geometry.polyhedron import mesh_inertia
from openarm_pipeline.geometry.step.assembly import Assembly
from support import step_shapes as shapes
from support.step_text import StepText, at, two_pairs

SIZE = (0.01, 0.02, 0.03)


def read(file, **options):
    return LockedCad(file, None, **options).table


def volume(table):
    return sum(part.unit_inertia.mass for part in table.parts) * 1e9


@pytest.fixture
def dome(reference):
    return reference / "step/catia_head_back.stp"


@pytest.mark.slow
def test_a_face_built_on_the_wrong_side_of_its_loop_is_built_again(dome):
    cad = LockedCad(dome, None)
    # The wrong solid, of 881 148 mm³, is the rest of a ball of radius 60 mm.
    assert volume(cad.table) == pytest.approx(4 / 3 * pi * 60**3 - 881_148, rel=1e-3)
    assert cad.table.notes == ()
    (mesh,) = cad.meshes(cad.table.parts, 2e-5, 100_000)
    assert mesh_inertia(mesh).mass * 1e9 == pytest.approx(
        volume(cad.table), rel=0.1
    )  # the same solid; its wall is 1 mm


def test_and_is_refused_if_that_does_not_help(dome, monkeypatch):
    record = Assembly(dome).leaves[0].product.bodies[0].solid
    text, transfer = record.extract(), solid._transfer
    monkeypatch.setattr(solid, "with_spheres_turned", bytes)
    assert solid.load(text).remarks == ()
    monkeypatch.setattr(solid, "_transfer", lambda text, settings=None: transfer(text))
    with pytest.raises(solid.UnusableError, match="wrong side of its edges"):
        solid.load(text)


def state(step, subject, volume=None, centroid=None):
    """Validation properties, given in millimetres and written in the file's unit."""
    items, per_unit = [], {"mm": 1, "inch": 25.4}[step.unit]
    if volume:
        length = re.search(r"\(\((#\d+)", step.records[int(step.context()[1:]) - 1])[1]
        unit = step.add(f"DERIVED_UNIT(({step.add(f'DERIVED_UNIT_ELEMENT({length},3.)')}))")
        measure = f"VOLUME_MEASURE({volume / per_unit**3:.9E})"
        items.append(step.add(f"MEASURE_REPRESENTATION_ITEM('volume measure',{measure},{unit})"))
    if centroid:
        items.append(step.point(np.divide(centroid, 1e3)))
        step.records[-1] = step.records[-1].replace("''", "'centre point'")
    if not step.records[int(subject[1:]) - 1].startswith("SHAPE_ASPECT"):
        subject = step.add(f"PRODUCT_DEFINITION_SHAPE('','',{subject})")
    definition = step.add(f"PROPERTY_DEFINITION('geometric validation property','',{subject})")
    rep = step.add(f"REPRESENTATION('',({','.join(items)}),{step.context()})")
    step.add(f"PROPERTY_DEFINITION_REPRESENTATION({definition},{rep})")


def stated_assembly(unit, wrong):
    """Two boxes in one part, placed twice. Everything is stated, and rightly but for `wrong`."""
    step = StepText(unit)
    first = step.box(SIZE)
    root, part = step.product("root"), step.product("part", first, step.box(SIZE, at(0.1, 0, 0)))
    step.place(root, part, at(0, 0, 0), "a")
    step.place(root, part, at(0, 0, 0.2, rpy=(0, 0, pi / 2)), "b")
    usage = f"#{max(n for n, record in enumerate(step.records, 1) if record.startswith('NEXT_ASSEMBLY'))}"
    shape = step.add(f"PRODUCT_DEFINITION_SHAPE('','',{part.definition})")
    aspect = step.add(f"SHAPE_ASPECT('','',{shape},.F.)")
    step.add(f"GEOMETRIC_ITEM_SPECIFIC_USAGE('','',{aspect},{part.rep},{first})")
    state(step, aspect, 6600 if wrong == "solid" else 6000)
    state(step, part.definition, 12_200 if wrong == "part" else 12_000, (50, 0, 0))
    state(step, usage, centroid=(0, 50, 203 if wrong == "instance" else 200))
    state(step, root.definition, 30_000 if wrong == "root" else 24_000, (25, 25, 100))
    return step


@pytest.mark.parametrize("unit", ["mm", "inch"])
@pytest.mark.parametrize(
    ("wrong", "reported"),
    [
        (None, None),
        ("solid", "root/a (6000 mm³, stated as 6600), root/b (6000 mm³, stated as 6600)"),
        ("part", "root/a (12000 mm³, stated as 12200), root/b (12000 mm³, stated as 12200)"),
        ("instance", "root/b (3 mm from the stated centroid)"),
        ("root", "root (24000 mm³, stated as 30000)"),
    ],
)
def test_stated_volumes_and_centroids_are_checked(tmp_path, unit, wrong, reported):
    table = read(stated_assembly(unit, wrong).save(tmp_path / "stated.step"))
    found = [(warning.rule, warning.message.partition(": ")[2].replace(" and ", ", ")) for warning in table.warnings]
    assert found == ([("cad-stated", reported)] if wrong else [])


@pytest.mark.parametrize(("only", "count"), [(["root"], 1), (["a"], 0), (["!a"], 0)])
def test_an_assembly_is_checked_only_when_all_of_it_is_read(tmp_path, only, count):
    file = stated_assembly("mm", "root").save(tmp_path / "stated.step")
    anew = read(file, only=only, fresh=True)
    read(file)
    assert len(anew.warnings) == count
    assert LockedCad(file, None, only=only).table == anew


def test_a_statement_that_cannot_be_read_is_reported_and_does_no_harm(tmp_path):
    file = tmp_path / "stated.step"
    file.write_text(re.sub(r"VOLUME_MEASURE\(.*?\)", "VOLUME_MEASURE($)", stated_assembly("mm", None).text()))
    table = read(file)
    assert volume(table) == pytest.approx(24_000)
    assert "states volumes or centroids that cannot be read" in table.notes[0]


@pytest.mark.parametrize(
    "name", ["as1-oc-214.stp", "as1_pe_203.stp", pytest.param("nist_ctc_02_ap242.stp", marks=pytest.mark.slow)]
)
def test_real_statements_agree_until_they_are_changed(reference, tmp_path, name):
    def is_reported(file):
        return "cad-stated" in {warning.rule for warning in read(file).warnings}

    text = (reference / "step" / name).read_bytes()
    assert not is_reported(reference / "step" / name)
    for start in (rb"VOLUME_MEASURE\(\s*", rb"'centre point',\(\s*-?"):
        (tmp_path / name).write_bytes(re.sub(rb"(%s)" % start, rb"\g<1>99", text))
        assert is_reported(tmp_path / name)


def hide_style(step, part, body, relationship):
    return step.add(f"STYLED_ITEM('',(),{body})")


def hide_layer(step, part, body, relationship):
    return step.add(f"PRESENTATION_LAYER_ASSIGNMENT('1','',({body}))")


def hide_instance(step, part, body, relationship):
    plain = hide_style(step, part, body, relationship)
    return step.add(f"CONTEXT_DEPENDENT_OVER_RIDING_STYLED_ITEM('',(),{body},{plain},({relationship}))")


@pytest.mark.parametrize(
    ("hide", "paths"),
    [
        (hide_style, "root/a.*root/b"),
        (hide_layer, "root/a.*root/b"),
        (hide_instance, "root/b"),
        (lambda _, part, *__: part.rep, "root/a.*root/b"),
    ],
)
def test_hidden_bodies_are_reported(tmp_path, hide, paths):
    step = StepText()
    body = step.box(SIZE)
    root, part = step.product("root"), step.product("part", body)
    step.place(root, step.product("shown", step.box(SIZE, at(1, 0, 0))))
    step.place(root, part, at(0, 0, 0), "a")
    step.place(root, part, at(0, 0, 0.2), "b")
    step.add(f"INVISIBILITY(({hide(step, part, body, f'#{len(step.records) - 1}')}))")
    (warning,) = read(step.save(tmp_path / "hidden.step")).warnings
    assert warning.rule == "cad-hidden"
    assert re.fullmatch(paths, warning.message.partition(": ")[2])


@pytest.mark.parametrize(
    ("linked", "in_part", "rules"),
    [(False, True, ["cad-inexact-solid"]), (False, False, ["cad-file"]), (True, True, [])],
)
def test_a_tessellated_solid_is_reported_unless_it_repeats_an_exact_one(tmp_path, linked, in_part, rules):
    step = StepText()
    body = step.box(SIZE)
    points = step.add("COORDINATES_LIST('',4,((0.,0.,0.),(9.,0.,0.),(0.,9.,0.),(0.,0.,9.)))")
    face = step.add(f"TRIANGULATED_FACE('',{points},4,(),$,(),((1,3,2),(1,2,4),(2,3,4),(3,1,4)))")
    triangles = step.add(f"TESSELLATED_SOLID('',({face}),{body if linked else '$'})")
    step.product("part", body, *[triangles] * in_part)
    assert [warning.rule for warning in read(step.save(tmp_path / "mixed.step")).warnings] == rules


def test_labels_may_be_left_out(tmp_path):
    head, _, data = two_pairs().text().partition("DATA;")
    (tmp_path / "rig.step").write_text(head + "DATA;" + data.replace("''", "$"))
    table = read(tmp_path / "rig.step")
    assert (volume(table), table.notes) == (pytest.approx(30_576), ())


def test_a_degree_without_its_dimensions_is_still_a_degree(tmp_path):
    text = shapes.save(BRepPrimAPI_MakeCone(16, 6, 10).Shape(), tmp_path / "cone.step").read_text()
    radian = r"\(\s*NAMED_UNIT\(\*\)\s*PLANE_ANGLE_UNIT\(\)\s*SI_UNIT\(\$,\.RADIAN\.\)\s*\);"
    degree = (
        "(CONVERSION_BASED_UNIT('DEGREE',#901)NAMED_UNIT(*)PLANE_ANGLE_UNIT());\n"
        "#901=PLANE_ANGLE_MEASURE_WITH_UNIT(PLANE_ANGLE_MEASURE(0.0174532925199433),#902);\n#902="
    )
    text, units = re.subn(radian, lambda match: degree + match[0], text)
    text, cones = re.subn(r"(CONICAL_SURFACE\([^;]*,)\s*0\.785\d+", r"\g<1>45.", text)
    text = re.sub(r"(SURFACE_CURVE|SEAM_CURVE)\('',(#\d+),[^;]*;", r"TRIMMED_CURVE_\2;", text)
    for number, basis in re.findall(r"(#\d+) = TRIMMED_CURVE_(#\d+);", text):  # edges lose their curves in (u, v)
        text = re.sub(rf"{number} = TRIMMED_CURVE_#\d+;", "", text).replace(f",{number},", f",{basis},")
    assert (units, cones) == (1, 1)
    (tmp_path / "cone.step").write_text(text)
    table = read(tmp_path / "cone.step")
    assert (volume(table), table.notes) == (pytest.approx(pi * 10 / 3 * (256 + 96 + 36)), ())


def test_a_value_that_shapes_the_solid_may_not_be_left_out(tmp_path):
    (tmp_path / "rig.step").write_text(re.sub(r"(ADVANCED_FACE.*),\.T\.", r"\1,$", two_pairs().text()))
    with pytest.raises(InputError, match=r"is damaged.*same_sense"):
        read(tmp_path / "rig.step")
