"""A URDF's meshes are found, copied, and end up the same size in the same place."""

import re
import shutil

import mujoco
import numpy as np
import pytest
import trimesh
from lxml import etree

from openarm_pipeline.tools.init import start
from support.starting import arm, built, round_trip, shape
from support.tiny_files import urdf

BOUNDS = np.array([[0.0, 1.0, 2.0], [4.0, 3.0, 8.0]])

COLLADA = """<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset><unit meter="0.01" name="centimeter"/><up_axis>Z_UP</up_axis></asset>
<library_geometries><geometry id="g"><mesh>
  <source id="p"><float_array id="a" count="12">0 0 0  4 0 0  0 2 0  0 0 6</float_array>
    <technique_common><accessor source="#a" count="4" stride="3">
      <param name="X" type="float"/><param name="Y" type="float"/><param name="Z" type="float"/>
    </accessor></technique_common></source>
  <vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
  <triangles count="4"><input semantic="VERTEX" source="#v" offset="0"/><p>0 2 1 0 1 3 0 3 2 1 2 3</p></triangles>
</mesh></geometry></library_geometries>
<library_visual_scenes><visual_scene id="s">
  <node id="n"><translate>0 1 2</translate><instance_geometry url="#g"/></node>
</visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#s"/></scene>
</COLLADA>"""


def save_box(path, factor=0.01):
    path.parent.mkdir(parents=True, exist_ok=True)
    trimesh.creation.box(bounds=BOUNDS * factor).export(path)


def mesh(name, scale="1 1 1", tag="visual"):
    return shape(f'<mesh filename="{name}" scale="{scale}"/>', tag)


def emitted(result):
    return [trimesh.load_mesh(result.parent / name) for name in etree.parse(result).xpath("//mesh/@filename")]


@pytest.mark.parametrize(
    ("name", "factor", "scale"),
    [
        ("part.STL", 0.01, (1, 1, 1)),
        ("my part (2).obj", 10, (0.001, 0.001, 0.001)),
        ("part.stl", 10, (0.001, -0.001, 0.001)),
        ("part.stl", 0.01, (2, 0.5, 1)),
        ("part.dae", 0.01, (1, 1, 1)),
        ("part.DAE", 0.01, (2, 2, 2)),
    ],
)
def test_a_mesh_keeps_its_size_and_its_outside(tmp_path, name, factor, scale):
    save_box(tmp_path / name, factor) if "dae" not in name.lower() else (tmp_path / name).write_text(COLLADA)
    written = " ".join(map(str, scale))
    original = urdf(tmp_path, arm(mesh(name, written) + mesh(name, written, "collision")))
    _, result = round_trip(original, tmp_path / "project")
    assert len(list(tmp_path.glob("project/measurements/tiny/meshes/*"))) == 1
    visual, collision = emitted(result)
    for found in (visual, collision):
        np.testing.assert_allclose(found.bounds, np.sort(BOUNDS * factor * scale, axis=0), atol=1e-7)
        assert found.volume > 0


def test_every_kind_of_path_is_found_and_the_project_needs_none_of_them_afterwards(tmp_path):
    home = tmp_path / "workspace/renamed_checkout"
    places = {
        "package://mine/meshes/part.stl": home / "meshes/part.stl",
        "package://given/part.stl": tmp_path / "workspace/elsewhere/part.stl",
        "package://assets/part.stl": home / "urdf/assets/part.stl",
        "package:///Part.stl": home / "urdf/Part.stl",
        "../other/part.stl": home / "other/part.stl",
        f"file://{home}/part.stl": home / "part.stl",
    }
    for number, path in enumerate(places.values(), 1):
        save_box(path, number / 100)
    (home / "package.xml").write_text("<package><name>mine</name></package>")
    original = urdf(home / "urdf", arm("".join(map(mesh, places))))
    starter = start(tmp_path / "project", original, packages={"given": tmp_path / "workspace/elsewhere"})
    assert starter.notes == ()
    shutil.rmtree(tmp_path / "workspace")
    widths = [found.extents[0] for found in emitted(built(tmp_path / "project", starter)[0])]
    assert widths == pytest.approx([0.04, 0.08, 0.12, 0.16, 0.2, 0.24], abs=1e-7)


def test_meshes_that_are_missing_or_unreadable_are_reported_and_left_out(tmp_path):
    save_box(tmp_path / "good.stl")
    (tmp_path / "cut.stl").write_bytes((tmp_path / "good.stl").read_bytes()[:200])
    names = ["good.stl", "gone.stl", "package://absent/meshes/hand.dae", "cut.stl"]
    starter = start(tmp_path / "project", urdf(tmp_path, arm("".join(map(mesh, names)))))
    gone, absent, cut = starter.notes
    assert gone == "left out meshes that were not found: gone.stl"
    assert absent == "left out meshes that were not found; give --package absent=DIR: hand.dae"
    assert "cut.stl" in cut and "truncated" in cut
    assert starter.problems == () and len(emitted(built(tmp_path / "project", starter)[0])) == 1


def painted(collada, *colors):
    """The tetrahedron's first face in the first colour, the next two in the second, and the last in none."""
    effect = '<effect id="e{0}"><profile_COMMON><technique sid="t"><phong><diffuse><color>{1} 1</color></diffuse>'
    effects = "".join(
        effect.format(*each) + "</phong></technique></profile_COMMON></effect>" for each in enumerate(colors)
    )
    materials = "".join(f'<material id="m{i}"><instance_effect url="#e{i}"/></material>' for i in (0, 1))
    libraries = f"<library_effects>{effects}</library_effects><library_materials>{materials}</library_materials>"
    group = (
        '<triangles count="{}" material="s{}"><input semantic="VERTEX" source="#v" offset="0"/><p>{}</p></triangles>'
    )
    faces = group.format(1, 0, "0 2 1") + group.format(2, 1, "0 1 3 0 3 2") + group.format(1, 2, "1 2 3")
    bound = "".join(f'<instance_material symbol="s{i}" target="#m{i}"/>' for i in (0, 1))
    instance = (
        f'url="#g"><bind_material><technique_common>{bound}</technique_common></bind_material></instance_geometry>'
    )
    collada = re.sub("<triangles.*</triangles>", faces, collada).replace('url="#g"/>', instance)
    return collada.replace("<library_geometries>", libraries + "<library_geometries>")


OBJ = "mtllib part.mtl\nv 0 .01 .02\nv .04 .01 .02\nv 0 .03 .02\nv 0 .01 .08\nusemtl a\nf 1 3 2\nusemtl b\nf 1 2 4\n"


@pytest.mark.parametrize("name", ["part.dae", "part.obj"])
def test_a_meshs_own_colours_are_kept_and_the_urdfs_fills_the_rest(tmp_path, name):
    (tmp_path / "part.dae").write_text(painted(COLLADA, "1 0 0", "0 0.2 1"))
    (tmp_path / "part.obj").write_text(OBJ + "f 1 4 3\nusemtl c\nf 2 3 4\n")
    (tmp_path / "part.mtl").write_text("newmtl a\nKd 1 0 0\nnewmtl b\nKd 0 0.2 1\n")
    green = '<material name="green"><color rgba="0 1 0 1"/></material>'
    original = urdf(tmp_path, arm(shape(f'<mesh filename="{name}"/>', content=green)))
    notes, result = round_trip(original, tmp_path / "project")
    model = mujoco.MjModel.from_xml_path(str(tmp_path / "project/mjcf/tiny/tiny.xml"))
    np.testing.assert_allclose(model.mat_rgba[model.geom_matid, :3], [[1, 0, 0], [0, 0.2, 1], [0, 1, 0]], atol=1e-6)
    pieces = emitted(result)
    assert notes == "" and [piece.area * 1e4 for piece in pieces] == pytest.approx([4, 18, 14], rel=1e-3)
    np.testing.assert_allclose(trimesh.util.concatenate(pieces).bounds, BOUNDS / 100, atol=1e-7)


def test_a_mesh_that_mujoco_would_refuse_is_reported_and_left_out(tmp_path):
    corners = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\nf 1 2 3\n"
    (tmp_path / "one.obj").write_text(corners)
    (tmp_path / "sheet.obj").write_text(corners + "f 2 4 3\n")
    shapes = mesh("one.obj") + mesh("sheet.obj") + mesh("sheet.obj", tag="collision")
    starter = start(tmp_path / "project", urdf(tmp_path, arm(shapes)))
    assert [note.rpartition(" ")[2] for note in starter.notes] == ["one.obj", "sheet.obj"]
    assert len(emitted(built(tmp_path / "project", starter)[0])) == 1
