"""Units, placements, names and external files of STEP assemblies."""

import gzip
import re
import zipfile

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from OCP.BRepPrimAPI import BRepPrimAPI_MakeCone

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.geometry import LockedCad, select
from openarm_pipeline.geometry.polyhedron import mesh_inertia
from openarm_pipeline.geometry.step.names import decode_strings, numbered
from support import step_shapes
from support.step_text import StepText, at, box_tensor, one_box, two_pairs

SIZE = (0.01, 0.02, 0.03)


def read(path, **options):
    return LockedCad(path, None, **options).table


def assert_box(part, size, pose):
    inertia = part.unit_inertia
    assert inertia.mass == pytest.approx(np.prod(size), rel=1e-9)
    np.testing.assert_allclose(inertia.com, pose.position, atol=1e-10)
    tensor = pose.rotation @ box_tensor(size) @ pose.rotation.T
    np.testing.assert_allclose(inertia.tensor, tensor, atol=1e-9 * np.trace(tensor))


def test_an_inch_cube_has_one_volume_in_every_unit(tmp_path):
    for unit in ("inch", "mm", "m", "inch"):
        (part,) = read(one_box(tmp_path / f"{unit}.step", [0.0254] * 3, unit=unit), fresh=True).parts
        assert part.unit_inertia.mass == 1.6387064e-5


_INCH = r"LENGTH_MEASURE_WITH_UNIT\(LENGTH_MEASURE\(25.4\),(#\d+)\)"
_HALF_INCH = "#901=(CONVERSION_BASED_UNIT('HALF',#902)LENGTH_UNIT()NAMED_UNIT(*));#902=MEASURE_WITH_UNIT(12.7,\\1)"


def rewritten(file, pattern, replacement):
    text, count = re.subn(pattern, replacement, file.read_text(), flags=re.DOTALL)
    assert count
    file.write_text(text)
    return file


@pytest.mark.parametrize(
    ("pattern", "replacement"),
    [
        (_INCH, "LENGTH_MEASURE_WITH_UNIT(LENGTH_MEASURE(2.),#901);" + _HALF_INCH),
        (_INCH, r"(LENGTH_MEASURE_WITH_UNIT()MEASURE_WITH_UNIT(LENGTH_MEASURE(25.4),\1))"),
        (r"\(GEOMETRIC_REP\w+\(3\)(\w+)\((\(.*?\)).*?;", r"\1('','',\2);"),
    ],
    ids=["by another unit", "complex measure", "simple context"],
)
def test_a_unit_that_the_kernel_would_take_for_millimetres_is_converted(tmp_path, pattern, replacement):
    table = read(rewritten(one_box(tmp_path / "box.step", SIZE, unit="inch"), pattern, replacement))
    assert_box(table.parts[0], SIZE, at())
    assert table.notes == ()


def test_so_is_such_a_unit_of_angle(tmp_path):
    file = step_shapes.save(BRepPrimAPI_MakeCone(6, 3, 3).Shape(), tmp_path / "cone.step")
    rewritten(file, r"0\.785398\d+", "0.125")
    turn = (
        "(CONVERSION_BASED_UNIT('TURN',#901)NAMED_UNIT(*)PLANE_ANGLE_UNIT());#901=MEASURE_WITH_UNIT(360.,#902);"
        "#902=(CONVERSION_BASED_UNIT('DEGREE',#903)NAMED_UNIT(*)PLANE_ANGLE_UNIT());"
        r"#903=MEASURE_WITH_UNIT(0.017453292519943295,#904);#904=\g<0>"
    )
    table = read(rewritten(file, r"\( NAMED_UNIT\(\*\) PLANE_ANGLE_UNIT.*?;", turn))
    assert (table.parts[0].unit_inertia.mass, table.notes) == (pytest.approx(63e-9 * np.pi, rel=1e-9), ())


def test_two_units_of_length_at_once_are_refused(tmp_path):
    file = one_box(tmp_path / "box.step", unit="inch")
    millimetre = re.search(_INCH, file.read_text())[1]
    with pytest.raises(InputError, match="states several units of length"):
        read(rewritten(file, r"(UNIT_ASSIGNED_CONTEXT\(\(#\d+)", rf"\1,{millimetre}"))


def test_a_sub_assembly_placed_twice_gives_four_parts_with_stable_paths(tmp_path):
    table = read(two_pairs().save(tmp_path / "rig.step"))
    screws = select(table.parts, "screw")
    assert [part.path for part in screws] == [f"rig v3/pair:{i}/screw#{k}" for i in (1, 2) for k in (1, 2)]
    turned = (np.pi / 2, 0, 0)
    poses = [at(0.01, 0, 0.1), at(0, 0.02, 0.1), at(0.21, 0, 0, rpy=turned), at(0.2, 0, 0.02, rpy=turned)]
    for part, pose in zip(screws, poses, strict=True):
        assert_box(part, (0.003, 0.004, 0.012), pose)
    assert table.notes == ()
    assert read(tmp_path / "rig.step", only=["pair:2"], fresh=True).parts == screws[2:]


poses = st.builds(lambda xyz, rpy: at(*xyz, rpy=rpy), *[st.tuples(*[st.floats(-3, 3)] * 3)] * 2)
levels = st.tuples(poses, st.sampled_from(["mm", "m", "inch"]), st.sampled_from(["usual", "parent first", "mapped"]))


@settings(max_examples=25)
@given(st.lists(levels, min_size=1, max_size=4))
def test_placements_compose_in_any_units_and_any_of_the_three_notations(tmp_path_factory, levels):
    step, expected = StepText(), at()
    child = step.product("box", step.box(SIZE))
    for pose, unit, notation in levels:
        parent = step.product("level", unit=unit)
        if notation == "mapped":
            step.usage(parent, child)
            parent.items.append(step.mapped(child.rep, child.origin, step.axes(pose, unit)))
        else:
            step.place(parent, child, pose, parent_first=notation == "parent first")
        child, expected = parent, pose @ expected
    (part,) = read(step.save(tmp_path_factory.mktemp("nest") / "nest.step")).parts
    assert part.path == "level/" * len(levels) + "box"
    assert_box(part, SIZE, expected)


@pytest.mark.parametrize("also_related", [False, True])
def test_a_mapped_product_counts_once_with_or_without_an_instance(tmp_path, also_related):
    step = StepText()
    root, box = step.product("root"), step.product("box", step.box(SIZE))
    root.items.append(step.mapped(box.rep, box.origin, step.axes(at(1, 2, 3))))
    if also_related:
        step.place(root, box, at(1, 2, 3))
    (part,) = read(step.save(tmp_path / "mapped.step")).parts
    assert part.path == "root/box"
    assert_box(part, SIZE, at(1, 2, 3))


def test_a_mirrored_and_scaled_copy_has_a_positive_volume_and_an_outward_mesh(tmp_path):
    step = StepText()
    X_PB = at(0.01, 0.02, 0.03, rpy=(0.3, 0.2, 0.1))
    root, box = step.product("root"), step.product("box", step.box(SIZE, X_PB))
    x, y, z = (step.direction(axis) for axis in np.diag([1.0, -1, 1]))
    operator = step.add(f"CARTESIAN_TRANSFORMATION_OPERATOR_3D('','','',{x},{y},{step.point((0.1, 0, 0))},2.,{z})")
    step.usage(root, box)
    root.items.append(step.mapped(box.rep, box.origin, operator))
    cad = LockedCad(step.save(tmp_path / "mirror.step"), None)
    expected = type(X_PB)(X_PB.mirrored("y").rotation, (0.12, -0.04, 0.06))
    assert_box(cad.table.parts[0], 2 * np.array(SIZE), expected)
    meshed = mesh_inertia(cad.meshes(cad.table.parts, 1e-3, 100)[0])
    assert meshed.mass == pytest.approx(8 * np.prod(SIZE), rel=1e-4)
    np.testing.assert_allclose(meshed.com, expected.position, atol=1e-6)


def test_the_bodies_of_a_part_are_summed_and_an_assembly_may_have_its_own(tmp_path):
    step = StepText()
    root = step.product("root", step.box(SIZE))
    halves = [step.box((0.01, 0.02, 0.015), at(0, 0, z)) for z in (-0.0075, 0.0075)]
    step.place(root, step.product("halves", *halves), at(1, 0, 0))
    compound = step.product("compound")
    for z in (-0.0075, 0.0075):
        step.place(compound, step.product("SOLID", step.box((0.01, 0.02, 0.015))), at(0, 0, z), "=>[0:1:1:3]")
    step.place(root, compound, at(2, 0, 0))
    parts = read(step.save(tmp_path / "bodies.step")).parts
    assert [part.path for part in parts] == ["root/(bodies)", "root/halves", "root/compound"]
    for x, part in enumerate(parts):
        assert_box(part, SIZE, at(x, 0, 0))


@pytest.mark.parametrize(
    ("names", "encoding", "expected"),
    [
        (["ねじ", "軸受"], "utf-8", None),
        (["ねじ", "軸受"], "utf-8-sig", None),
        (["ねじ", "軸受"], "utf-16", None),
        (["ねじ", "軸受", "ソケット表"], "cp932", None),
        (["螺丝", "轴承座"], "gbk", None),
        (["Gehäuse", "Größe"], "latin-1", None),
        ([r"\X2\306D3058\X0\ 1", r"\X2\8EF853D7\X0\ 2"], "ascii", ["ねじ 1", "軸受 2"]),
        ([r"Geh\X\E4use", r"\S\X 5", r"a\\b", r"\X4\0001F529\X0\!"], "ascii", ["Gehäuse", "Ø 5", "a\\b", "🔩!"]),
        (["it''s #5; (x) /* y */", "Bob's", "1/4 nut"], "ascii", ["it's #5; (x) _* y *_", "Bob's", "1_4 nut"]),
        (["a\\X\\1B[31m", "e\u0301"], "utf-8", ["a [31m", "é"]),
    ],
)
def test_names_are_distinct_and_can_be_matched(tmp_path, names, encoding, expected):
    step = StepText()
    root = step.product("root")
    for index, name in enumerate(names):
        step.place(root, step.product(name, step.box(SIZE)), at(index, 0, 0))
    table = read(step.save(tmp_path / "names.step", encoding))
    assert [part.path for part in table.parts] == [f"root/{name}" for name in expected or names]
    for part in table.parts:
        assert select(table.parts, part.path.removeprefix("root/")) == (part,)
    assert any("encoding" in note for note in table.notes) == (encoding in ("cp932", "gbk", "latin-1"))


@given(st.lists(st.binary(max_size=12), max_size=5))
def test_any_bytes_decode(strings):
    assert len(decode_strings(strings)[0]) == len(strings)


@given(st.lists(st.sampled_from(["a", "b", "a#1", "a#2", "a#1#1"]), max_size=8))
def test_ordinals_make_names_unique_and_leave_single_ones_alone(names):
    unique = numbered(names)
    assert len(set(unique)) == len(names)
    assert all((new == old) == (names.count(old) == 1) for new, old in zip(unique, names, strict=True))


def test_packing_comments_and_line_ends_change_nothing(tmp_path):
    plain = two_pairs().text().encode()
    (tmp_path / "a.step.gz").write_bytes(gzip.compress(plain))
    (tmp_path / "b.step").write_bytes(plain.replace(b"\n", b" /* it's #1; */\r\n").replace(b",#", b" ,\r\n #"))
    with zipfile.ZipFile(tmp_path / "c.stpZ", "w") as archive:
        archive.writestr("c.stp", plain)
    expected = read(two_pairs().save(tmp_path / "plain.step")).parts
    for name in ("a.step.gz", "b.step", "c.stpZ"):
        parts = read(tmp_path / name).parts
        assert parts == expected
        assert all((a.unit_inertia.com == b.unit_inertia.com).all() for a, b in zip(parts, expected, strict=True))


def _with_external_files(folder):
    one_box(folder / "parts/Bolt.STEP", SIZE, unit="inch")
    two_pairs().save(folder / "rig.step")
    step = StepText("m")
    root = step.product("root")
    step.place(root, step.external("bolt", r"parts\\Bolt.STEP"), at(1, 2, 3, rpy=(1, 2, 3)))
    step.place(root, step.external("rig", r"C:\\work\\RIG.STEP"), at(0, 0, 1))
    return step.save(folder / "top.step")


def test_external_files_are_followed_from_a_relative_path(tmp_path, monkeypatch):
    file = _with_external_files(tmp_path)
    monkeypatch.chdir(tmp_path)
    parts = read(file.relative_to(tmp_path)).parts
    assert [part.path for part in parts[:3]] == ["root/bolt", "root/rig/plate", "root/rig/pair:1/screw#1"]
    assert_box(parts[0], SIZE, at(1, 2, 3, rpy=(1, 2, 3)))
    assert_box(parts[1], (0.1, 0.06, 0.005), at(0, 0, 0.95))


def test_a_changed_external_file_outdates_lock_and_cache_and_a_missing_one_is_named(tmp_path):
    file, lock = _with_external_files(tmp_path), tmp_path / "top.parts.json"
    before = LockedCad(file, lock)
    lock.write_bytes(before.changed_lock_files()[lock])
    one_box(tmp_path / "parts/Bolt.STEP", (0.01, 0.01, 0.01))
    after = LockedCad(file, lock).table
    assert after.parts[0].unit_inertia.mass == pytest.approx(1e-6)
    assert after.sha256 != before.table.sha256
    (tmp_path / "parts/Bolt.STEP").unlink()
    with pytest.raises(InputError, match=r"external files.*Bolt\.STEP"):
        read(file)


def test_duplicates_in_place_are_reported(tmp_path):
    step = StepText()
    root, box = step.product("root"), step.product("box", step.box(SIZE))
    for pose in (at(), at(rpy=(np.pi, 0, 0)), at(rpy=(np.pi / 2, 0, 0))):
        step.place(root, box, pose)
    step.place(root, step.product("twins", step.box(SIZE), step.box(SIZE)), at(1, 0, 0))
    assert read(step.save(tmp_path / "twice.step")).notes == (
        "duplicated in the same place, and both count: root/box#1 = root/box#2",
        "two solids of one part are duplicates in the same place, and both count: root/twins",
    )
