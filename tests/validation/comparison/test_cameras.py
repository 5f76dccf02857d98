"""An MJCF camera against a URDF's Gazebo sensor."""

import math

import pytest

from openarm_validation import compare, lint
from support.small_robot_files import edit
from support.tiny_files import inertial, joint, mjcf, urdf


@pytest.fixture
def pair(tmp_path):
    """The camera looks along the link's +Y with +Z up, so its image's right is +X. tan(fovy / 2) = 1 × 300 / 400."""
    image = "<image><width>400</width><height>300</height></image>"
    camera = (
        f"<pose>0.1 0 0 0 0 {math.pi / 2}</pose><camera><horizontal_fov>{math.pi / 2}</horizontal_fov>{image}</camera>"
    )
    sensor = f'<gazebo reference="a"><sensor name="eye" type="camera">{camera}</sensor></gazebo>'
    links = f'<link name="world"/><link name="a">{inertial(1)}</link>' + joint("j", "continuous", "world", "a")
    fovy = 2 * math.degrees(math.atan(0.75))
    eye = f'<camera name="eye" pos=".1 0 0" xyaxes="1 0 0 0 0 1" fovy="{fovy}" resolution="400 300"/>'
    mass = '<inertial pos="0 0 0" mass="1" diaginertia=".01 .01 .01"/>'
    body = f'<body name="a"><joint name="j" axis="1 0 0"/>{mass}{eye}</body>'
    return urdf(tmp_path, links + sensor), mjcf(tmp_path, body)


def test_the_two_conventions_agree(pair):
    assert compare(*pair, tolerance=1e-9, strict=True, poses=0).passed


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("<pose>0.1", "<pose>0.11", "moved by 10 mm"),
        ("0.1 0 0 0 0", f"0.1 0 0 {math.pi} 0", "turned by 180°"),
        ("<horizontal_fov>1", "<horizontal_fov>0", "vertical field of view"),
        ("400</width><height>300", "800</width><height>600", "800 × 600 against 400 × 300 pixels"),
        ('reference="a"', 'reference="world"', "is on world against a"),
    ],
)
def test_a_camera_that_differs(old, new, words, pair):
    (cause,) = compare(edit(pair[0], old, new), pair[1], poses=0).causes
    assert (cause.kind, cause.subject, words in cause.message) == ("camera", "eye", True)


@pytest.mark.parametrize(("old", "new"), [("<pose>0.1", "<pose>0,1"), ("400", "0"), ('reference="a"', 'reference="b"')])
def test_a_camera_that_cannot_be_read_is_said_and_left_unmatched(old, new, pair):
    assert [finding.rule for finding in lint(edit(pair[0], old, new)).findings] == ["camera"]
    result = compare(*pair, poses=0, strict=True)
    assert (result.passed, result.unmatched) == (True, ("cameras only in B: eye",))
