"""`init` on other people's files, and on our own."""

import re
from pathlib import Path

import pytest

from openarm_pipeline import InputError
from openarm_pipeline.tools.init import start
from openarm_validation import compare
from support.projects import openarm_model
from support.starting import built, round_trip

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("file", ["so101/so101_new_calib.xml", "openarm_v2/openarm_mujoco/v2/openarm_bimanual.xml"])
def test_the_makers_mjcf_comes_back_equal(reference, tmp_path, file):
    starter = start(tmp_path, reference / file)
    comparison = compare(reference / file, built(tmp_path, starter)[1], strict=True)
    assert starter.problems == () and comparison.passed and not comparison.unmatched, comparison.as_text()


def test_the_so101_comes_back_the_same(reference, tmp_path):
    notes, result = round_trip(reference / "so101/so101_new_calib.urdf", tmp_path)
    assert "not found" not in notes and len(list(result.parent.glob("meshes/*"))) == 13


@pytest.mark.parametrize("name", ["openarm", "openarm_bimanual"])
def test_our_own_urdfs_come_back_the_same(name, tmp_path):
    assert round_trip(openarm_model(f"{name}.urdf"), tmp_path)[0] == ""


@pytest.mark.parametrize(("name", "count"), [("single_2025-07", 2), ("bimanual_2026-05", 4)])
def test_upstreams_urdfs_differ_only_in_the_impossible_fingers_once_those_are_mended(reference, tmp_path, name, count):
    original = reference / f"openarm_description/{name}.urdf"
    starter = start(tmp_path, original)
    assert "--package openarm_description=DIR" in starter.notes[0]
    assert len(starter.problems) == count and all("finger: no real body" in text for text in starter.problems)
    file = tmp_path / starter.description
    tensor = "tensor: {xx: 3e-6, yy: 3e-6, zz: 1e-6, xy: 0, xz: 0, yz: 0}"
    file.write_text(re.sub(r"(?s)(FIX THIS.*?)tensor: \{.*?\}", rf"\1{tensor}", file.read_text("utf-8")), "utf-8")
    causes = compare(original, built(tmp_path, starter)[0]).causes
    inertial = {cause.subject for cause in causes if "collision" not in cause.message}
    assert len(inertial) == count and all(subject.endswith("_finger") for subject in inertial), causes


@pytest.mark.engines
@pytest.mark.parametrize(
    "name", ["r2d2", "pr2_gripper", "pendulum5", "a1/a1", "quadruped/spirit40", "racecar/racecar", "aliengo/aliengo"]
)
def test_robots_that_come_with_pybullet_come_back_the_same(name, tmp_path):
    import pybullet_data

    round_trip(Path(pybullet_data.getDataPath(), f"{name}.urdf"), tmp_path)


@pytest.mark.parametrize(
    "name", ["as1-oc-214.stp", "as1_pe_203.stp", "dfki_simple_pendulum.STEP", "so101_wrist_roll_follower.step"]
)
def test_a_real_step_file_gives_a_start_that_builds(reference, tmp_path, name):
    starter = start(tmp_path, reference / "step" / name)
    assert starter.problems == ()
    built(tmp_path, starter)


@pytest.mark.parametrize(
    ("name", "cause"),
    [("koch11_follower_extref.STEP", "external files"), ("koch11_xl330_surface.STEP", "surfaces only")],
)
def test_a_real_step_file_without_solids_is_refused_with_the_cause(reference, tmp_path, name, cause):
    with pytest.raises(InputError, match=cause):
        start(tmp_path, reference / "step" / name)
    assert list(tmp_path.iterdir()) == []
