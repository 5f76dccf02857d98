"""The lock and the cache: the same answers as the file, without it."""

import hashlib
import json
import subprocess
import sys

import numpy as np
import pytest

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.geometry import LockedCad, default_lock
from openarm_pipeline.geometry.kernel import pool
from openarm_pipeline.geometry.step import reader
from support.step_text import two_pairs


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENARM_MODELS_CACHE", str(tmp_path / "cache"))
    return two_pairs().save(tmp_path / "rig.step")


def build(file, deflection=1e-3, bores=True, **options):
    """Asks what a build asks, and writes the locks. Returns the answers, and the names of the files written."""
    cad = LockedCad(file, default_lock(file), **options)
    parts = cad.table.parts
    meshes = cad.meshes(parts, deflection, 100)
    answers = [cad.table.sha256, cad.table.notes, [cad.bores(part) for part in parts if bores]]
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
    monkeypatch.setattr(pool, "run", lambda jobs: tasks.extend(job[0] for job in jobs) or run(jobs))
    build(file)
    after = default_lock(file).read_text()
    assert json.loads(after)["format"] == 1
    changed = [line for line in after.splitlines() if line not in before]
    assert len(changed) == 5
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


def test_fresh_finds_an_edited_lock(file):
    build(file)
    lock = default_lock(file)
    right = lock.read_bytes()
    lock.write_bytes(right.replace(b"3e-05", b"4e-05"))
    assert LockedCad(file, lock).table.parts[0].unit_inertia.mass == 4e-05
    assert build(file, fresh=True)[1] == ["rig.parts.json"]
    assert lock.read_bytes() == right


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
    lock.write_bytes(right[:-20])
    file.unlink()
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
