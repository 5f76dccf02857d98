"""The lock and the cache: the same answers as the file, without it."""

import hashlib
import json
import re
import subprocess
import sys
import zipfile

import numpy as np
import pytest

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.geometry import LockedCad, default_lock
from openarm_pipeline.geometry import lock as locks
from openarm_pipeline.geometry.kernel import NoKernelError, pool
from openarm_pipeline.geometry.step import reader
from support.step_text import two_pairs

A_BORE = {"diameter_m": 0.01, "length_m": 0.01, "centre_m": [0, 0, 0], "axis": [0, 0, 1]}


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENARM_MODELS_CACHE", str(tmp_path / "cache"))
    return two_pairs().save(tmp_path / "rig.step")


def build(file, deflection=1e-3, bores=True, **options):
    """Asks what a build asks, and writes the locks. Returns the answers, and the names of the files written."""
    cad = LockedCad(file, default_lock(file), **options)
    parts = cad.table.parts
    meshes = cad.meshes(parts, deflection, 100)
    notes = [warning.message for warning in cad.table.warnings if warning.rule != "cad-file-absent"]
    answers = [cad.table.sha256, notes, [cad.bores(part) for part in parts if bores]]
    for part, mesh in zip(parts, meshes, strict=True):
        inertia = part.unit_inertia
        arrays = (inertia.com, inertia.tensor, part.pose.rotation, mesh.vertices, mesh.faces)
        answers.append((part.path, inertia.mass, *(array.tolist() for array in arrays)))
    changed = cad.changed_lock_files()
    for path, content in changed.items():
        path.write_bytes(content)
    return answers, sorted(path.name for path in changed)


def forbid_reading(monkeypatch):
    monkeypatch.setattr(reader, "StepReader", lambda *_: pytest.fail("the STEP file was read"))


def lfs_pointer(file):
    digest = hashlib.sha256(file.read_bytes()).hexdigest()
    file.write_text(f"version https://git-lfs.github.com/spec/v1\noid sha256:{digest}\nsize 1\n")


@pytest.mark.parametrize("fate", [lambda file: None, lambda file: file.unlink(), lfs_pointer])
def test_the_lock_gives_exactly_what_the_file_gave(file, monkeypatch, fate):
    first, written = build(file)
    assert written == ["rig.meshes.zip", "rig.parts.json"]
    assert first[0] == hashlib.sha256(file.read_bytes()).hexdigest()
    assert build(file, fresh=True) == (first, [])
    fate(file)
    monkeypatch.setenv("OPENARM_MODELS_CACHE", str(file.parent / "empty"))
    forbid_reading(monkeypatch)
    assert build(file) == (first, [])


def test_a_locked_read_imports_no_heavy_library_and_starts_no_kernel(file):
    build(file)
    script = f"""
import sys, pathlib
from openarm_pipeline.geometry import *
file = pathlib.Path({str(file)!r})
cad = LockedCad(file, default_lock(file))
convex_hull(cad.meshes(cad.table.parts, 1e-3, 100)[0].vertices, 8), cad.bores(cad.table.parts[0])
assert not cad.changed_lock_files()
assert not {{"OCP", "scipy", "trimesh", "openarm_pipeline.geometry.kernel.pool"}} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_cad_change_shows_on_the_lines_of_its_parts_and_measures_only_those(file, monkeypatch):
    build(file)
    before = default_lock(file).read_text().splitlines()
    two_pairs(screw_length=0.015).save(file)
    tasks, run = [], pool.run
    monkeypatch.setattr(pool, "run", lambda jobs: run(tasks.append(job[0]) or job for job in jobs))
    build(file)
    after = default_lock(file).read_text()
    assert json.loads(after)["format"] == 1
    changed = [line for line in after.splitlines() if line not in before]
    assert len(changed) == 6
    assert "checksum" in changed.pop()
    assert "sha256" in changed[0]
    assert all("screw#" in line for line in changed[1:])
    assert tasks.count("measure") == 1


def test_descriptions_share_a_lock_which_grows_and_never_shrinks(file, monkeypatch):
    one, _ = build(file, only=["pair:1"])
    assert "plate" not in default_lock(file).read_text()
    other, written = build(file, deflection=2e-3, only=["plate"], bores=False)
    assert len(written) == 2
    assert build(file, only=["pair:1"], fresh=True) == (one, [])
    file.unlink()
    assert build(file, only=["pair:1"]) == (one, [])
    assert build(file, deflection=2e-3, only=["plate"], bores=False) == (other, [])
    for options, lack in [
        ({}, "the parts asked for"),
        ({"only": ["plate"], "deflection": 2e-3}, "the bores of 'plate'"),
        ({"only": ["plate"]}, "a mesh of 'plate'"),
        ({"only": ["pair:1"], "fresh": True}, "cannot be derived again"),
    ]:
        with pytest.raises(InputError, match=f"no such file.*{lack}"):
            build(file, **options)


def without_checksum(text):
    """As the first release wrote it."""
    return re.sub(rb',\n"checksum": "\w+"', b"", text)


def rules(file, **options):
    return [warning.rule for warning in LockedCad(file, default_lock(file), **options).table.warnings]


@pytest.mark.parametrize("age", [bytes, without_checksum])
@pytest.mark.parametrize(
    "edit",
    [
        lambda text: text.replace(b"3e-05", b"4e-05"),
        lambda text: re.sub(rb'\{"path": "rig v3/plate".*\n', b"", text),
        lambda text: text.replace(b'"bores": []', b'"bores": [%s]' % json.dumps(A_BORE).encode()),
    ],
)
def test_an_edited_table_is_derived_again(file, age, edit):
    first, _ = build(file)
    lock = default_lock(file)
    right = lock.read_bytes()
    assert edit(age(right)) != age(right)
    lock.write_bytes(edit(age(right)))
    assert build(file) == (first, ["rig.parts.json"])
    assert lock.read_bytes() == right


def test_a_reformatted_table_is_no_edit(file, monkeypatch):
    first, _ = build(file)
    lock = default_lock(file)
    lock.write_text(json.dumps(json.loads(lock.read_text()), indent=4, sort_keys=True))
    monkeypatch.setenv("OPENARM_MODELS_CACHE", str(file.parent / "empty"))
    forbid_reading(monkeypatch)
    assert build(file) == (first, ["rig.parts.json"])


def no_kernel(file, monkeypatch):
    def run(jobs):
        raise NoKernelError

    monkeypatch.setattr(pool, "run", run)


@pytest.mark.parametrize("fate", [lambda file, _: file.unlink(), lambda file, _: lfs_pointer(file), no_kernel])
def test_a_table_that_cannot_be_derived_again_is_used_as_it_is_and_an_edit_is_reported(file, monkeypatch, fate):
    first, _ = build(file)
    lock = default_lock(file)
    right = lock.read_bytes()
    monkeypatch.setenv("OPENARM_MODELS_CACHE", str(file.parent / "empty"))
    fate(file, monkeypatch)
    lock.write_bytes(without_checksum(right))
    assert build(file) == (first, [])
    lock.write_bytes(right.replace(b"3e-05", b"4e-05"))
    assert build(file)[1] == []
    assert "cad-table-edited" in rules(file)


def test_an_old_table_with_a_wrong_volume_loses_that_mesh(file):
    first, _ = build(file)
    table, archive = default_lock(file), file.with_name("rig.meshes.zip")
    origin = locks.load_table(table.read_bytes()).origin
    meshes = locks.load_meshes(archive.read_bytes(), origin)
    archive.write_bytes(locks.dump_meshes(origin, dict.fromkeys(meshes, meshes["screw", 1e-3, 100])))
    table.write_bytes(without_checksum(table.read_bytes()).replace(b"3e-05", b"4e-05"))
    assert build(file) == (first, ["rig.meshes.zip", "rig.parts.json"])


def test_an_absent_or_renamed_file_is_reported(file):
    build(file)
    assert rules(file) == []
    renamed = file.rename(file.with_suffix(".stp"))
    (warning,) = LockedCad(file, default_lock(file)).table.warnings
    assert warning.rule == "cad-file-absent"
    assert re.match(
        r"rig.step cannot be found, so rig.parts.json .*did you mean rig.stp, which is the same", str(warning)
    )
    two_pairs(screw_length=0.015).save(renamed)
    assert "rig.stp, which differs" in LockedCad(file, default_lock(file)).table.notes[0]
    with pytest.raises(InputError, match=r"no such file; did you mean rig\.stp\?"):
        _ = LockedCad(file, None).table
    renamed.unlink()
    assert rules(file) == ["cad-file-absent"]


@pytest.mark.parametrize("content", [None, b"name: arm\n", b'{"format": 1, "name": "arm"}', b'{"format": 3}', b"[1]"])
def test_a_lock_never_replaces_another_kind_of_file(file, content):
    other = file if content is None else file.with_name("robot.json")
    other.write_bytes(content or file.read_bytes())
    with pytest.raises(InputError, match=f"{other.name}: exists and is not a part table"):
        LockedCad(file, other).changed_lock_files()


def test_nor_do_its_meshes(file):
    with zipfile.ZipFile(file.with_name("rig.meshes.zip"), "w") as archive:
        archive.writestr("plate.stl", "solid plate")
    with pytest.raises(InputError, match=r"rig\.meshes\.zip: exists and is not a lock of meshes"):
        build(file)


def test_damaged_locks_are_made_again_or_named(file):
    first, _ = build(file)
    lock = default_lock(file)
    right = lock.read_bytes()
    lock.write_bytes(b"<<<<<<< HEAD\n" + right)
    (file.parent / "rig.meshes.zip").write_bytes(b"PK")
    assert build(file) == (first, ["rig.meshes.zip", "rig.parts.json"])
    lock.write_bytes(right.replace(b'"format": 1', b'"format": 2'))
    with pytest.raises(InputError, match="has format 2"):
        build(file)
    file.unlink()
    for damaged in (right[:-20], right.replace(b'"centroid_m": [0.0,', b'"centroid_m": [null,')):
        lock.write_bytes(damaged)
        with pytest.raises(InputError, match=r"rig\.parts\.json: is damaged"):
            build(file)


def test_the_cache_serves_an_unchanged_file_and_any_part_of_it(file, monkeypatch):
    part = LockedCad(file, default_lock(file), only=["pair:2"], fresh=True).changed_lock_files()
    for entry in (file.parent / "cache/geometry").iterdir():
        entry.unlink()
    whole = LockedCad(file, None).table
    forbid_reading(monkeypatch)
    assert LockedCad(file, None).table == whole
    assert LockedCad(file, default_lock(file), only=["pair:2"]).changed_lock_files() == part
    with pytest.raises(InputError, match=r"no part matches 'plat'.*did you mean 'plate'"):
        _ = LockedCad(file, None, only=["plat"]).table


def test_a_damaged_or_unwritable_cache_does_no_harm(file, monkeypatch):
    def volumes():
        return [part.unit_inertia.mass for part in LockedCad(file, None).table.parts]

    first = volumes()
    np.testing.assert_allclose(first, [3e-5] + [1.44e-7] * 4)
    for entry in (file.parent / "cache/geometry").iterdir():
        entry.write_bytes(entry.read_bytes().replace(b"e-05", b"e-04"))
    assert volumes() == first
    monkeypatch.setenv("OPENARM_MODELS_CACHE", str(file))
    assert volumes() == first
