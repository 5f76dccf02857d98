"""Density, collision shapes against visual ones, and mesh files that an engine reads in part."""

import mujoco
import pytest
import trimesh

from openarm_validation import lint
from support.tiny_files import inertial, joint, mjcf, urdf

BAR = '<box size="0.3 0.09 0.09"/>'


def shape(tag, geometry=BAR, xyz="0 0 0", rpy="0 0 0"):
    return f'<{tag}><origin xyz="{xyz}" rpy="{rpy}"/><geometry>{geometry}</geometry></{tag}>'


def said(path):
    return " ".join(f"{finding.rule}: {finding.message}" for finding in lint(path).findings)


@pytest.mark.parametrize(
    ("geometry", "litres"),
    [(BAR, 2.43), ('<cylinder radius="0.05" length="0.2"/>', 1.571), ('<mesh filename="bar.stl"/>', 2.43)],
)
def test_a_link_denser_than_any_metal(geometry, litres, tmp_path):
    trimesh.creation.box((0.3, 0.09, 0.09)).export(tmp_path / "bar.stl")

    def link(density):
        tensor = (0.003 * density * litres,) * 3
        content = inertial(density * litres, tensor) + shape("collision", geometry, rpy="0.5 0.5 0.5")
        return urdf(tmp_path, f'<link name="a">{content}</link>')

    assert said(link(19.3)) == ""
    assert said(link(30)).startswith("density: ")
    assert "is 30,00" in said(link(30))


@pytest.mark.parametrize(
    ("collision", "words"),
    [
        (shape("collision", xyz="0 0.01 0"), ""),
        (shape("collision", '<cylinder radius="0.035" length="0.25"/>', rpy="0 1.5708 0"), ""),
        (shape("collision", xyz="0 0 -0.1"), "lie 100 mm along Z"),
        (shape("collision", xyz="0.15 0 0"), "lie 150 mm along X"),
        (shape("collision", '<box size="0.3 0.03 0.09"/>'), "cover 30 mm of the 90 mm"),
        (shape("collision", rpy="0 0 1.5708"), "cover 90 mm of the 300 mm"),
    ],
)
def test_collision_shapes_against_visual_ones(collision, words, tmp_path):
    found = said(urdf(tmp_path, f'<link name="a">{inertial(1)}{shape("visual")}{collision}</link>'))
    assert words in found if words else not found


def test_a_welded_link_may_hold_the_rest_of_the_collision_shapes(tmp_path):
    small = shape("collision", '<sphere radius="0.01"/>')
    links = f'<link name="a">{inertial(1)}{shape("visual")}{small}</link>'
    links += f'<link name="b">{inertial(0, (0, 0, 0))}{shape("collision")}</link>'
    assert said(urdf(tmp_path, links + joint("w", "fixed", "a", "b"))) == ""


def test_a_marker_is_not_the_links_visual_shape(tmp_path):
    geoms = '<geom size=".1"/><geom size=".01" pos="0 0 .12" contype="0" conaffinity="0"/>'
    assert said(mjcf(tmp_path, f"<body><joint/>{geoms}</body>")) == ""


@pytest.mark.parametrize("separator", ["o second", "g second", "usemtl red", ""])
def test_an_obj_is_flagged_exactly_when_mujoco_drops_some_of_its_mass(separator, tmp_path):
    def tetrahedron(x):
        corners = f"v {x} 0 0\nv {x + 0.1} 0 0\nv {x} 0.1 0\nv {x} 0 0.1\n"
        return corners + "f -4 -2 -3\nf -4 -3 -1\nf -4 -1 -2\nf -3 -2 -1\n"

    (tmp_path / "two.obj").write_text(f"o first\n{tetrahedron(0)}{separator}\n{tetrahedron(0.2)}")
    asset = '<asset><mesh file="two.obj" inertia="exact"/></asset>'
    path = mjcf(tmp_path, '<body><joint/><geom type="mesh" mesh="two"/></body>', asset)
    dropped = mujoco.MjModel.from_xml_path(str(path)).body_mass[1] < 0.3
    assert dropped == separator.endswith("second")
    assert ("4 of 8 faces" in said(path)) == dropped
