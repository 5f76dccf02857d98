"""A faulty file gives an error that names the cause, or the right values; never a part of them."""

import contextlib
import gzip
import random
import re

import numpy as np
import pytest

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.geometry import LockedCad, source
from openarm_pipeline.geometry.kernel import pool
from support.step_text import StepText, at, one_box, two_pairs

SIZE = (0.01, 0.02, 0.03)


def read(path, **options):
    return LockedCad(path, None, **options).table


def values(table):
    inertias = [part.unit_inertia for part in table.parts]
    return np.array([[inertia.mass * 1e6, *inertia.com, *inertia.tensor.ravel() * 1e9] for inertia in inertias])


def test_a_five_faced_box_is_refused_by_name_and_can_be_left_out(tmp_path):
    step = StepText()
    root = step.product("root")
    step.place(root, step.product("good", step.box(SIZE)))
    step.place(root, step.product("tray", step.box(SIZE, faces=5)))
    file = step.save(tmp_path / "open.step")
    with pytest.raises(InputError, match="root/tray is not closed"):
        read(file)
    assert [part.path for part in read(file, only=["!tray"]).parts] == ["root/good"]


def test_a_reversed_cube_is_corrected_and_reported(tmp_path):
    table = read(one_box(tmp_path / "reversed.step", inside_out=True))
    np.testing.assert_allclose(values(table), values(read(one_box(tmp_path / "right.step"))), atol=1e-9)
    assert table.notes == ("a solid was inside out, and was corrected: box",)


def test_sheets_add_nothing_and_are_reported(tmp_path):
    step = StepText()
    root = step.product("root")
    step.place(root, step.product("box", step.box(SIZE), step.sheet((1, 1, 1))))
    step.place(root, step.product("label", step.sheet((1, 1, 1))))
    step.place(root, step.product("glue"))
    table = read(step.save(tmp_path / "sheet.step"))
    np.testing.assert_array_equal(values(table), values(read(one_box(tmp_path / "box.step"))))
    assert table.notes == (
        "left out, having no geometry: root/glue",
        "left out, having surfaces but no solid: root/label",
        "the surfaces beside these parts' solids add nothing: root/box",
    )
    with pytest.raises(InputError, match="surfaces only"):
        read(tmp_path / "sheet.step", only=["label"], fresh=True)


def _without_units(text):
    return re.sub(rb"GLOBAL_UNIT_ASSIGNED_CONTEXT\(\(.*?\)\)", b"", text)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda text: b"", "is empty"),
        (lambda text: b"solid cube\nendsolid", "not a STEP file"),
        (lambda text: text[: len(text) // 2], "truncated"),
        (lambda text: gzip.compress(text)[:-40], "compressed data is truncated"),
        (lambda text: text + text, "several STEP files"),
        (lambda text: text.replace(b"\n#20=", b"\n#19="), r":\d+: .*#19 is defined twice"),
        (lambda text: text.replace(b"\n#20=", b"\n<<<<<<< HEAD\n#20="), r":26: .*#19 is followed by text"),
        (lambda text: text[:3000] + bytes(512) + text[3512:], "damaged"),
        (_without_units, "no unit of length"),
        (lambda text: b"version https://git-lfs.github.com/spec/v1\noid sha256:" + b"a" * 64, "git lfs pull"),
    ],
)
def test_a_spoilt_file_names_its_fault(tmp_path, spoil, message):
    (tmp_path / "bad.step").write_bytes(spoil(two_pairs().text().encode()))
    with pytest.raises(InputError, match=rf"bad\.step.*{message}"):
        read(tmp_path / "bad.step")


def _refusals(variants, file, expected):
    refused = 0
    for what, text in variants:
        file.write_bytes(text)
        try:
            table = read(file)
        except InputError:
            refused += 1
        else:
            assert table.parts == expected.parts, what
            np.testing.assert_allclose(values(table), values(expected), atol=1e-7, err_msg=what)
    return refused


def _each_without_a_record(text, records):
    return ((record[0].decode()[:80], text[: record.start()] + text[record.end() :]) for record in records)


@pytest.mark.parametrize("stride", [7, pytest.param(1, marks=pytest.mark.slow)])
def test_no_single_missing_record_changes_the_result_in_silence(tmp_path, stride):
    file = two_pairs().save(tmp_path / "rig.step")
    text = file.read_bytes()
    records = list(re.finditer(rb"#\d+=.*\n", text))[::stride]
    assert _refusals(_each_without_a_record(text, records), file, read(file)) > 0.9 * len(records)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["as1-oc-214.stp", "as1_pe_203.stp", "dfki_simple_pendulum.STEP"])
def test_nor_does_a_missing_record_of_a_real_file(tmp_path, reference, name):
    text = (reference / "step" / name).read_bytes()
    by_kind = {}
    for record in re.finditer(rb"^#\d+ *= *\(? *(\w+)[^;]*;", text, re.MULTILINE):
        by_kind.setdefault(record[1], []).append(record)
    records = [random.Random(1).choice(some) for some in by_kind.values()]
    assert _refusals(_each_without_a_record(text, records), tmp_path / name, read(reference / "step" / name)) > 20


@pytest.mark.slow
def test_a_wrong_digit_that_changes_a_real_volume_is_refused_or_reported(tmp_path, reference):
    text, rng = (reference / "step/so100_sts3215.step").read_bytes(), random.Random(0)
    right, warned = read(reference / "step/so100_sts3215.step").parts[0].unit_inertia.mass, 0
    for digit in rng.sample(list(re.finditer(rb"(?<=[(,-])\d(?=\d*\.\d)", text)), 30):
        wrong = b"%d" % ((int(digit[0]) + 3) % 9 + 1)
        (tmp_path / "servo.step").write_bytes(text[: digit.start()] + wrong + text[digit.end() :])
        with contextlib.suppress(InputError):
            table = read(tmp_path / "servo.step")
            warned += bool(table.notes)
            assert table.notes or table.parts[0].unit_inertia.mass == pytest.approx(right, rel=1e-3)
    assert warned


@pytest.mark.slow
def test_garbled_syntax_gives_an_error_or_the_right_values(tmp_path):
    file = two_pairs().save(tmp_path / "rig.step")
    text, rng = file.read_bytes(), random.Random(2)
    marks = [mark.start() for mark in re.finditer(rb"[(),;=#]|(?<==)[A-Z]", text) if mark.start() > 150]
    variants = [
        (repr(text[place - 40 : place + 20]), text[:place] + rng.choice([b"", b"(", b"$", b"X"]) + text[place + 1 :])
        for place in rng.sample(marks, 150)
    ]
    assert _refusals(variants, file, read(file)) > 100


def _nested(depth, copies):
    step = StepText()
    child = bottom = step.product("box", step.box(SIZE))
    for _ in range(depth):
        parent = step.product("level")
        for index in range(copies):
            step.place(parent, child, at(index, 0, 0))
        child = parent
    return step, child, bottom


def test_absurd_trees_are_refused_before_they_are_expanded(tmp_path):
    with pytest.raises(InputError, match="limit of 100000 parts"):
        read(_nested(40, 2)[0].save(tmp_path / "wide.step"))
    with pytest.raises(InputError, match="limit of 100 levels"):
        read(_nested(101, 1)[0].save(tmp_path / "deep.step"))
    step, top, bottom = _nested(2, 1)
    step.place(bottom, top)
    with pytest.raises(InputError, match="contains itself"):
        read(step.save(tmp_path / "cycle.step"))


def test_a_file_that_refers_to_itself_is_refused(tmp_path):
    step = StepText()
    step.place(step.product("root"), step.external("again", "self.step"))
    with pytest.raises(InputError, match="contains itself"):
        read(step.save(tmp_path / "self.step"))


def test_the_size_limit_holds_after_unpacking(tmp_path, monkeypatch):
    monkeypatch.setattr(source, "MOST_BYTES", 1 << 20)
    (tmp_path / "big.step.gz").write_bytes(gzip.compress(bytes(2 << 20)))
    with pytest.raises(InputError, match="limit of 1 MiB"):
        read(tmp_path / "big.step.gz")


def test_a_kernel_that_hangs_is_stopped_and_replaced(tmp_path, monkeypatch):
    file = one_box(tmp_path / "box.step")
    pool.stop()
    with monkeypatch.context() as patch:
        patch.setattr(pool, "MOST_SECONDS", 0.01)  # less than it needs to start
        with pytest.raises(InputError, match="box crashed the geometry kernel, or took it more than"):
            read(file, fresh=True)
    assert len(read(file, fresh=True).parts) == 1


def test_a_missing_system_library_says_what_to_install(tmp_path, monkeypatch):
    (tmp_path / "OCP.py").write_text("raise ImportError('libGL.so.1: cannot open shared object file')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(pool, "_workers", [])
    with pytest.raises(InputError, match=r"libGL\.so\.1.*apt-get install libgl1 libx11-6"):
        read(one_box(tmp_path / "box.step"), fresh=True)
