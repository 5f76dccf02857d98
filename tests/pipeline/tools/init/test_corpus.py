"""Every URDF of example-robot-data that Pinocchio loads builds after `init --mend`, and equals it if it needed none."""

from importlib.metadata import PackageNotFoundError

import pytest

from benchmarks.importing import corpus, loads, round_trip

pytestmark = [pytest.mark.slow, pytest.mark.engines]

try:
    URDFS = corpus()
except PackageNotFoundError:
    URDFS = [pytest.param(None, marks=pytest.mark.skip(reason="example-robot-data is not installed"))]


@pytest.mark.parametrize("urdf", URDFS, ids=lambda urdf: urdf and f"{urdf.parents[1].name}/{urdf.stem}")
def test_it_builds_and_equals_the_original_unless_mended(urdf, tmp_path):
    if not loads(urdf):
        pytest.skip("Pinocchio refuses it")
    outcome = round_trip(urdf, tmp_path)
    assert (outcome.failure, outcome.differences) == ("", ())
