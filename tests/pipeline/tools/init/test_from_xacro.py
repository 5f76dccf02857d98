"""`init --from` a xacro file, with no ROS installed."""

import pytest
import trimesh
from lxml import etree

from openarm_pipeline import InputError
from openarm_pipeline.tools.init import start
from support.starting import arm, built, shape

TOP = '<robot xmlns:xacro="http://www.ros.org/wiki/xacro" name="r">{}</robot>'
MACRO = arm(shape('<mesh filename="file://$(find parts)/meshes/box.stl"/>')).replace('value="0.5"', 'value="${2 * m}"')


@pytest.fixture
def template(tmp_path):
    parts, mine = tmp_path / "src/vendor/parts", tmp_path / "src/mine/urdf"
    for folder in (parts / "meshes", mine):
        folder.mkdir(parents=True)
    trimesh.creation.box([0.1] * 3).export(parts / "meshes/box.stl")
    (parts / "package.xml").write_text("<package><name>parts</name></package>")
    (parts / "arm.xacro").write_text(TOP.format(f'<xacro:macro name="arm" params="m">{MACRO}</xacro:macro>'))
    content = '<xacro:arg name="mass" default="1"/><xacro:include filename="$(find parts)/arm.xacro"/>'
    (mine / "r.urdf.xacro").write_text(TOP.format(content + '<xacro:arm m="$(arg mass)"/>'))
    return mine / "r.urdf.xacro"


@pytest.mark.parametrize(("arguments", "mass"), [({}, "2"), ({"mass": "1.5"}, "3")])
def test_it_finds_the_workspaces_packages_and_takes_arguments(tmp_path, template, arguments, mass):
    starter = start(tmp_path, template, arguments=arguments)
    assert starter.notes == (() if arguments else ("xacro arguments have their defaults; --arg sets them: mass=1",))
    result = etree.parse(built(tmp_path, starter)[0])
    assert result.xpath("//mass/@value") == [mass] * 2 and len(result.xpath("//mesh")) == 1
    assert "package://parts/meshes/box.stl" in (tmp_path / "measurements/r/expanded.urdf").read_text()


def test_each_failure_names_its_remedy(tmp_path, template):
    with pytest.raises(InputError, match=r"unknown xacro argument 'mas' \(did you mean 'mass'"):
        start(tmp_path, template, arguments={"mas": "2"})
    with pytest.raises(InputError, match="only defines macros"):
        start(tmp_path, tmp_path / "src/vendor/parts/arm.xacro")
    moved = (tmp_path / "src/vendor/parts").rename(tmp_path / "elsewhere")
    with pytest.raises(InputError, match="give --package parts=DIR"):
        start(tmp_path, template)
    template.write_text(template.read_text().replace('<xacro:arg name="mass" default="1"/>', ""))
    with pytest.raises(InputError, match="mass; give it with --arg"):
        start(tmp_path, template, packages={"parts": moved})
    assert not (tmp_path / "measurements").exists()
