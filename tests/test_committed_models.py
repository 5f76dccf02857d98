"""The checkout's own descriptions. A reweighing changes their figures, so only staleness and the gate are tested."""

import pytest

from openarm_pipeline.base.packaged import descriptions_in
from openarm_validation import check_models
from support.projects import CHECKOUT, emit, snapshot

ROBOTS = descriptions_in(CHECKOUT)


@pytest.mark.parametrize("robot", ROBOTS)
def test_the_committed_files_are_what_the_description_gives(robot, tmp_path):
    files = snapshot(emit(ROBOTS[robot], tmp_path))
    assert files
    for name, content in files.items():
        assert (CHECKOUT / name).read_bytes() == content, f"{name} is stale; run `make models`"


@pytest.mark.parametrize("robot", ROBOTS)
def test_the_committed_models_pass_the_gate(robot):
    report = check_models(CHECKOUT / "mjcf" / robot / "robot.json")
    assert report.passed, report.as_text()
