"""The gate holds each described camera to the evidence, in every format."""

import pytest

from openarm_pipeline import build
from openarm_validation import check_models
from support.bench import bench, inertial, two_sided
from support.small_robot_files import edit

EYE = {"xyz": [0.1, 0.2, 0.3], "rpy": [0.3, -0.4, 1.1], "fovy": "60 deg", "resolution": [640, 480]}


@pytest.mark.parametrize(
    ("axis", "ending", "old", "new", "words"),
    [
        ("x", "urdf", 'name="left_eye"', 'name="other"', "the URDF has no such camera"),
        ("y", "urdf", "<pose>0.1", "<pose>0.11", "in the URDF, the pose"),
        ("z", "xml", 'fovy="60"', 'fovy="61"', "in the MJCF, the field of view"),
    ],
)
def test_a_camera_that_is_lost_or_changed_fails(axis, ending, old, new, words, tmp_path):
    description = bench(tmp_path, {"inertial": inertial(), "cameras": {"eye": EYE}}, **two_sided(axis=axis))
    result = build(description, out=tmp_path / "out")
    assert result.passed, result.validation.as_text()
    (file,) = (path for path in (tmp_path / "out").rglob(f"*.{ending}") if old in path.read_text())
    edit(file, old, new)
    report = check_models(result.mjcf_folder / "robot.json")
    assert not report.passed
    assert words in report.as_text()
