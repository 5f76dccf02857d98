"""A difference is reported once, and the count over a list is the list's."""

import re

import pytest

from openarm_validation import compare
from support.small_robot_files import write
from support.tiny_files import mjcf

INERTIAL = '<inertial pos=".02 .01 .03" mass="1" fullinertia="3e-3 4e-3 5e-3 1e-4 2e-4 3e-4"/>'
BOX = '<geom type="box" size=".04 .02 .01" pos=".05 0 .02"/>'


def link(folder, name, content):
    return mjcf(folder, f'<body name="a"><joint name="j"/>{content}<body name="tool" pos=".1 0 0"/></body>', name=name)


@pytest.mark.parametrize(
    ("frame", "words"),
    [
        ('euler="0 180 0"', "turned by 180° about the link's Y axis"),
        ('euler="0 0 25"', "turned by 25° about the link's Z axis"),
        ('pos="0 .004 0"', "moved by 4 mm"),
    ],
)
def test_a_links_contents_moved_as_one_are_one_cause(frame, words, tmp_path):
    a = link(tmp_path, "a.xml", INERTIAL + BOX)
    b = link(tmp_path, "b.xml", f"<frame {frame}>{INERTIAL}{BOX}</frame>")
    (cause,) = compare(a, b, poses=0).causes
    assert f"its inertial and collision shapes are {words}" in cause.message
    assert "collision" in {cause.kind for cause in compare(a, b, poses=0, ignore=["com"]).causes}


def test_two_motions_stay_two_causes(tmp_path):
    b = link(tmp_path, "b.xml", f'<frame pos="0 .004 0">{INERTIAL}</frame><frame pos="0 .008 0">{BOX}</frame>')
    assert {cause.kind for cause in compare(link(tmp_path, "a.xml", INERTIAL + BOX), b).causes} == {"com", "collision"}


@pytest.mark.parametrize(("last", "count"), [(0.0803, 1), (0.2, 2)])
def test_a_shape_against_its_own_pieces(last, count, tmp_path):
    pieces = "".join(f'<geom type="box" size=".01 .02 .01" pos="{x} 0 .02"/>' for x in (0.02, 0.04, 0.06, last))
    causes = compare(link(tmp_path, "a.xml", INERTIAL + BOX), link(tmp_path, "b.xml", INERTIAL + pieces)).causes
    assert len(causes) == count
    assert (causes[0].message == "1 collision shape against 4, whose hulls taken together agree to 0.3 mm") == (
        count == 1
    )


def test_the_count_of_causes_is_that_of_the_list(robot, clean, tmp_path):
    for side in ("left", "right"):
        robot[f"{side}_fore"].joint.damping = 3.0
    robot["left_fore"].mass += 0.1
    text = compare(clean["urdf"], write(robot, tmp_path, "mjcf"), poses=0).as_text()
    assert "2 causes in 3 places." in text
    assert re.findall(r"(?m)^  (\d+)\. ", text) == ["1", "2"]
