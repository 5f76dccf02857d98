"""What the engines and MoveIt read, we read."""

import pytest

from openarm_validation import lint
from support.small_robot_files import write
from support.tiny_files import inertial, joint, urdf


@pytest.mark.parametrize(
    "start",
    ['\n  <?xml version="1.0"?>\n', '<?xml version="0.0"?>\n\n', "\ufeff\n<?xml\n?>", '<?xml encoding="utf-8"?>\n\n'],
)
def test_a_loose_declaration_is_read_and_keeps_the_line_numbers(start, form, robot, tmp_path):
    robot["left_fore"].joint.limits = (-17, 160)
    path = write(robot, tmp_path, form)
    path.write_text(start + path.read_text().rpartition("?>")[2], encoding="utf-8")
    (finding,) = (finding for finding in lint(path).findings if finding.rule == "limits")
    assert 'name="left_elbow"' in path.read_text(encoding="utf-8").split("\n")[finding.line - 1]


def test_a_loose_declaration_keeps_its_encoding(tmp_path):
    (tmp_path / "a.urdf").write_bytes(
        b'\n<?xml version="0.0" encoding="latin1"?><robot name="r"><link name="\xe4"/></robot>'
    )
    assert lint(tmp_path / "a.urdf").findings[0].subject == "ä"


@pytest.mark.parametrize(
    ("srdf", "found"),
    [
        ('<disable_default_collisions link="c"/>', []),
        ('<disable_default_collisions link="c"/><enable_collisions link1="c" link2="a"/>', ["contact"]),
        ('<enable_collisions link1="c" link2="a"/><disable_collisions link1="a" link2="c"/>', []),
        ('<disable_default_collisions link="x"/><disable_collisions link1="y" link2="c"/>', ["srdf", "contact"]),
    ],
)
def test_an_srdfs_defaults_and_exceptions(srdf, found, tmp_path):
    ball = '<collision><geometry><sphere radius="0.1"/></geometry></collision>'
    links = "".join(f'<link name="{name}">{inertial(1)}{ball * (name != "b")}</link>' for name in "abc")
    urdf(tmp_path, srdf, "tiny.srdf")
    path = urdf(tmp_path, links + joint("j", "continuous", "a", "b") + joint("k", "continuous", "b", "c"))
    assert [finding.rule for finding in lint(path).findings] == found


def test_a_package_path_with_three_slashes(tmp_path):
    (tmp_path / "m.obj").write_text("v 0 0 0\nv .3 0 0\nv 0 .3 0\nv 0 0 .3\n")
    visual = '<visual><geometry><mesh filename="package:///parts/m.obj"/></geometry></visual>'
    assert not lint(
        urdf(tmp_path, f'<link name="a">{inertial(1)}{visual}</link>'), packages={"parts": tmp_path}
    ).findings
