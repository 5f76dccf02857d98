import json
import shutil
import time

import pytest
from typer.testing import CliRunner

from openarm_pipeline.building import unchanged
from openarm_pipeline.cli.app import app
from support.projects import edit, write_description

CUBE = "".join(f"v {x} {y} {z}\n" for x, y, z in [(0, 0, 0), (90, 0, 0), (0, 90, 0), (0, 0, 90)])
CUBE += "f 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"


@pytest.fixture
def project(tmp_path):
    """A description that extends one in another folder, whose mesh is in a third."""
    (tmp_path / "meshes").mkdir()
    (tmp_path / "meshes/block.obj").write_text(CUBE)
    tensor = {"xx": 1e-4, "yy": 1e-4, "zz": 1e-4, "xy": 0, "xz": 0, "yz": 0}
    inertial = {"mass": 0.25, "com": [0.02, 0.02, 0.02], "tensor": tensor}
    links = {"base": {"inertial": inertial, "visuals": [{"mesh": "../meshes/block.obj", "unit": "mm"}]}}
    write_description(tmp_path / "base", name="block", links=links)
    write_description(tmp_path / "mine", extends="../base")
    return tmp_path


def build(project, *options):
    """Whether it was skipped, and its JSON."""
    time.sleep(0.03)  # a file as new as the build may have been written during it
    run = CliRunner().invoke(app, ["build", str(project / "mine"), "--out", str(project / "out"), "--json", *options])
    assert run.exit_code == 0, run.output
    return "its checks stand" in run.stderr, json.loads(run.stdout)


def test_a_repeated_build_is_skipped_and_says_the_same(project):
    skipped, first = build(project)
    assert not skipped
    assert build(project) == (True, first | {"changed": []})
    assert not build(project, "--check")[0]
    assert not build(project, "--strict")[0]


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("base/robot.yaml", "0.25", "0.26"),
        ("meshes/block.obj", "v 90", "v 91"),
        ("out/urdf/block/block.urdf", "0.25", "0.26"),
        ("out/mjcf/block/meshes/block.obj", "0.09", "0.08"),
    ],
)
def test_any_changed_input_or_output_is_built_again(file, old, new, project):
    build(project)
    edit(project / file, old, new)
    skipped, result = build(project)
    assert not skipped
    assert result["changed"]
    build(project, "--check")  # what it reused is what a fresh build computes


def test_changed_code_builds_again(project, monkeypatch):
    (project / "code").mkdir()
    (project / "code/stage.py").write_text("GRAVITY = 9.81")
    monkeypatch.setattr(unchanged.openarm_validation, "__file__", str(project / "code/__init__.py"))
    build(project)
    assert build(project)[0]
    edit(project / "code/stage.py", "9.81", "9.80")
    assert not build(project)[0]


def test_an_input_that_changes_during_a_build_is_not_taken_as_built(project):
    started = time.time_ns()
    edit(project / "base/robot.yaml", "0.25", "0.26")
    watched = unchanged.Watched((project / "base/robot.yaml",), ())
    unchanged.remember("request", watched, unchanged.Printed("block", [], "passed"), started)
    assert unchanged.recall("request") is None


def test_a_link_to_a_description_is_built_from_the_files_beside_the_link(project):
    build(project)
    (project / "other/mine").mkdir(parents=True)
    (project / "other/mine/robot.yaml").symlink_to(project / "mine/robot.yaml")
    for name in ("base", "meshes"):
        shutil.copytree(project / name, project / "other" / name)
    edit(project / "other/base/robot.yaml", "0.25", "0.26")
    run = CliRunner().invoke(app, ["build", str(project / "other/mine"), "--out", str(project / "out"), "--json"])
    assert "urdf/block/block.urdf" in json.loads(run.stdout)["changed"]


@pytest.mark.parametrize("remembered", [False, True])
def test_two_descriptions_of_one_name_do_not_overwrite_each_other(remembered, project):
    write_description(project / "mine", extends="../base", links={"base": {"inertial": {"mass": 0.5}}})
    command = ["build", "--out", str(project / "out"), str(project / "base")]
    time.sleep(0.03)
    if remembered:
        CliRunner().invoke(app, command)
    run = CliRunner().invoke(app, [*command, str(project / "mine")])
    assert ("its checks stand" in run.stderr) == remembered
    assert "would replace the models of" in str(run.exception)
    assert '"0.25"' in (project / "out/urdf/block/block.urdf").read_text()
