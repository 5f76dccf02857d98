"""The build as a maintainer runs it: edit a weighing, run the command, read the diff."""

import difflib
import json
import os
import re
import subprocess
import sys

import mujoco
import pinocchio
import pytest

from support.projects import built_openarm, copy_openarm, edit, snapshot

REPORT_IMPORTS = """
import atexit, sys
atexit.register(lambda: print("imported:", *sorted({name.partition(".")[0] for name in sys.modules}), file=sys.stderr))
from openarm_pipeline.cli.app import main
main()
"""


def run(folder, *arguments, **environment):
    command = [sys.executable, "-c", REPORT_IMPORTS, *arguments]
    return subprocess.run(
        command, cwd=folder, capture_output=True, text=True, env=os.environ | environment, check=False
    )


def imported(process):
    return set(process.stderr.rpartition("imported:")[2].split())


@pytest.fixture(scope="module")
def heavier(tmp_path_factory):
    """A copy of the project without its STEP, rebuilt after the gripper's reading went from 312 g to 322 g."""
    folder = tmp_path_factory.mktemp("heavier")
    edit(copy_openarm(folder, models=True) / "weighings.csv", "312", "322")
    before = snapshot(folder), {path: path.stat().st_mtime_ns for path in folder.rglob("*.obj")}
    return folder, before, run(folder, "build", "--json", PYTHONHASHSEED="1")


def test_ten_grams_more_add_five_to_each_finger_in_all_four_models(heavier):
    folder, _, process = heavier
    assert process.returncode == 0, process.stderr
    for name, fingers in (("openarm", 2), ("openarm_bimanual", 4)):
        mjcf = [
            mujoco.MjModel.from_xml_path(f"{root}/mjcf/openarm_v1/{name}.xml") for root in (built_openarm(), folder)
        ]
        urdf = [
            pinocchio.buildModelFromUrdf(f"{root}/urdf/openarm_v1/{name}.urdf") for root in (built_openarm(), folder)
        ]
        by_body = {mjcf[0].body(i).name: gain for i, gain in enumerate(mjcf[1].body_mass - mjcf[0].body_mass)}
        by_joint = {
            n: b.mass - a.mass for n, a, b in zip(urdf[0].names, urdf[0].inertias, urdf[1].inertias, strict=True)
        }
        for gains in (by_body, by_joint):
            assert [gain for key, gain in gains.items() if "finger" in key] == pytest.approx(
                [0.005] * fingers, abs=1e-12
            )
            assert not any(gain for key, gain in gains.items() if "finger" not in key)


def test_only_the_fingers_inertials_change_and_no_mesh_is_written_again(heavier):
    folder, (old, stamps), process = heavier
    new = snapshot(folder)
    changed = sorted(name for name in old.keys() | new.keys() if old.get(name) != new.get(name))
    assert changed == json.loads(process.stdout)["changed"]
    assert stamps == {path: path.stat().st_mtime_ns for path in folder.rglob("*.obj")}
    models = [name for name in changed if not name.endswith(("README.md", "robot.json"))]
    assert len(models) >= 4
    for name in models:
        lines = [files[name].decode().splitlines() for files in (old, new)]
        added = [line for line in difflib.unified_diff(*lines, n=0) if re.match(r"\+ ", line)]
        assert len(added) == (4 if "bimanual" in name else 2) * (1 if name.startswith("mjcf") else 3), name
        assert all(re.match(r"\+ +<(inertial|origin|mass|inertia) ", line) for line in added)


def test_a_rebuild_with_unchanged_cad_imports_no_heavy_library(heavier):
    assert "mujoco" in imported(heavier[2])
    assert not imported(heavier[2]) & {"OCP", "scipy", "trimesh", "matplotlib", "openpyxl"}


def test_help_and_version_import_no_numbers(tmp_path):
    for arguments in (["--help"], ["--version"], ["trial", "--help"]):
        process = run(tmp_path, *arguments)
        assert process.returncode == 0 and process.stdout and not imported(process) & {"numpy", "mujoco", "lxml"}


@pytest.mark.slow
def test_another_folder_and_hash_seed_give_the_same_bytes(tmp_path):
    copy_openarm(tmp_path)
    process = run(tmp_path, "build", "--out", "else where", PYTHONHASHSEED="2")
    assert process.returncode == 0, process.stderr
    assert "Distance to published.yaml" in process.stdout
    assert sorted(os.listdir(tmp_path / "else where")) == ["mjcf", "urdf"]  # noqa: PTH208
    for name in ("mjcf", "urdf"):
        assert snapshot(tmp_path / "else where" / name) == snapshot(built_openarm() / name)


@pytest.mark.slow
def test_a_reading_that_leaves_the_jaws_nothing_exits_2_and_changes_no_file(tmp_path):
    edit(copy_openarm(tmp_path, models=True) / "weighings.csv", "312", "240")
    before = snapshot(tmp_path)
    process = run(tmp_path, "build")
    assert process.returncode == 2 and "Traceback" not in process.stderr
    assert re.findall(r"'([\w ]+)' \(\d+ g, \S+csv:(\d)\)", process.stderr) == [
        ("Rail support", "3"),
        ("Mechanism", "5"),
        ("Gripper", "6"),
    ]
    assert "left_jaw, right_jaw" in process.stderr
    assert snapshot(tmp_path) == before
