"""A description's `cad` entries and their locks."""

import json

import pytest

from openarm_pipeline import InputError
from openarm_pipeline.derive.derivation import derive
from openarm_pipeline.description import load_description
from openarm_pipeline.geometry.step import reader
from support.projects import write_description
from support.step_text import StepText, one_box, two_pairs

FRAMES = {"base": {"xyz": [0, 0, 0]}}


def derived(folder, cad, parts, **options):
    parts = {name: {"link": "base", "mass": "10 g", **part} for name, part in parts.items()}
    cad = {name: {"frames": FRAMES, **entry} for name, entry in cad.items()}
    write_description(folder, format=1, name="rig", cad=cad, parts=parts, links={"base": {}})
    return derive(load_description(folder), assets=True, **options)


def test_one_file_in_six_entries_is_read_once_and_has_one_lock(tmp_path, monkeypatch):
    file = two_pairs().save(tmp_path / "rig.step")
    scopes = ["plate", "pair:1", "pair:2", "pair:1/screw#1", "plate", "pair:2/screw#2"]
    cad = {f"c{n}": {"file": "rig.step", "only": only, "deflection": f"{n + 1} mm"} for n, only in enumerate(scopes)}
    parts = {name: {"cad": name, "select": "**"} for name in cad}
    opened, real = [], reader.StepReader
    monkeypatch.setattr(reader, "StepReader", lambda *arguments: opened.append(1) or real(*arguments))
    first = derived(tmp_path, cad, parts, fresh=True)
    assert [len(entry.table.parts) for entry in first.cads.values()] == [1, 2, 2, 1, 1, 1]
    assert (opened, sorted(path.name for path in first.assets.locks)) == ([1], ["rig.meshes.zip", "rig.parts.json"])
    for path, content in first.assets.locks.items():
        path.write_bytes(content)
    assert len(json.loads((tmp_path / "rig.parts.json").read_text())["parts"]) == 5
    assert derived(tmp_path, cad, parts, fresh=True).assets.locks == {}
    file.unlink()
    again = derived(tmp_path, cad, parts)
    assert again.assets.locks == {}
    assert ("cad-file-absent", "c0") in {(warning.rule, warning.subject) for warning in again.warnings}


@pytest.mark.parametrize("second", [{"file": "rig.stp"}, {"file": "rig.stp", "lock": "rig"}])
def test_two_files_cannot_share_a_lock_or_its_meshes(tmp_path, second):
    for name in ("rig.step", "rig.stp"):
        one_box(tmp_path / name)
    with pytest.raises(InputError, match="would overwrite the lock of 'a'"):
        derived(tmp_path, {"a": {"file": "rig.step"}, "b": second}, {"box": {"cad": "a", "select": "box"}})


def test_a_lock_that_names_the_step_file_is_refused(tmp_path):
    one_box(tmp_path / "box.step")
    with pytest.raises(InputError, match=r"box\.step: exists and is not a part table"):
        derived(tmp_path, {"a": {"file": "box.step", "lock": "box.step"}}, {"box": {"select": "box"}})


def test_a_selector_that_matches_only_surfaces_says_so_and_its_advice_works(tmp_path):
    step = StepText()
    root = step.product("root")
    step.place(root, step.product("plate", step.box((0.1, 0.1, 0.001))))
    step.place(root, step.product("servo", step.surfaces(step.shell((0.01, 0.02, 0.03)))))
    step.save(tmp_path / "arm.step")
    parts = {name: {"select": name} for name in ("plate", "servo")}
    with pytest.raises(InputError, match=r"'servo' matches only surfaces, and no solid: root/servo.*`closed_surfaces`"):
        derived(tmp_path, {"arm": {"file": "arm.step"}}, parts)
    table = derived(tmp_path, {"arm": {"file": "arm.step", "closed_surfaces": "servo"}}, parts).cads["arm"].table
    assert [part.unit_inertia.mass for part in table.parts] == pytest.approx([1e-5, 6e-6])
