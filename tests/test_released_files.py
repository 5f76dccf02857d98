"""Files of the release open whole, and give what they gave."""

import hashlib

import numpy as np
import pytest

from openarm_pipeline import sample_inertials
from openarm_validation import check_models, compare
from support.projects import OPENARM, RELEASED, built_openarm, emit, released_models, snapshot


@pytest.fixture(scope="module")
def manifest(tmp_path_factory):
    return released_models(tmp_path_factory.mktemp("released"))


def test_nothing_has_edited_or_regenerated_them():
    files = sorted((name, data) for name, data in snapshot(RELEASED).items() if name != "README.md")
    assert hashlib.sha256(b"".join(data for _, data in files)).hexdigest()[:16] == "d0fe31802a31cd06"


@pytest.mark.parametrize("variant", ["openarm", "openarm_bimanual"])
def test_description_sheet_and_part_table_build_the_same_robot_without_the_step(manifest, variant):
    old, new = (folder / f"{variant}.xml" for folder in (manifest.parent, built_openarm() / "mjcf/openarm_v1"))
    comparison = compare(old, new, absolute=1e-9, poses=3, strict=True)
    assert comparison.passed, comparison.as_text()


def test_every_generated_file_keeps_its_name(manifest):
    assert snapshot(manifest.parents[2]).keys() <= snapshot(built_openarm()).keys()


def test_a_description_that_extends_another_builds(tmp_path):
    assert (
        b'mass="0.405497126815"'
        in (emit(OPENARM / "published.yaml", tmp_path) / "mjcf/openarm_v1/openarm.xml").read_bytes()
    )


def test_the_gate_reads_robot_json(manifest):
    report = check_models(manifest)
    assert report.passed, report.as_text()


def test_saved_uncertainty_gives_the_same_draws():
    draws = sample_inertials(RELEASED / "uncertainty.json", 2, seed=0)
    np.testing.assert_allclose(draws.mass["openarm_left_hand"], [0.1735680570538816, 0.17095315399721103], rtol=1e-9)
