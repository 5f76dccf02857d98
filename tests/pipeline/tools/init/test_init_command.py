"""The command line of `init`, and that it never costs the user a file."""

import errno
import json
import shlex
from pathlib import Path

import pytest
from typer.testing import CliRunner

from openarm_pipeline import InputError
from openarm_pipeline.cli.app import app
from openarm_pipeline.tools.init import start
from support.projects import emit, snapshot
from support.starting import arm
from support.step_text import one_box
from support.tiny_files import mjcf, urdf


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def test_the_command_that_it_prints_builds_the_robot(tmp_path):
    result = run("init", tmp_path / "my project", "--from", urdf(tmp_path, arm()), "--name", "boom")
    assert (result.exit_code, result.stderr) == (0, "")
    program, *arguments = shlex.split(result.stdout.splitlines()[-1])
    assert program == "openarm-models" and run(*arguments).exit_code == 0
    assert (tmp_path / "my project/urdf/boom/boom.urdf").is_file()


def test_a_start_that_needs_mending_is_written_and_exits_with_1(tmp_path):
    result = run("init", tmp_path, "--from", urdf(tmp_path, arm(limit="")), "--json")
    report = json.loads(result.stdout)
    assert result.exit_code == 1 and Path(report["description"]).is_file()
    assert report["notes"] == [] and len(report["problems"]) == 1


@pytest.mark.slow
def test_the_copy_of_the_packaged_robot_gives_the_committed_models(tmp_path, checkout):
    starter = start(tmp_path)
    emit(tmp_path / starter.description, tmp_path)
    for folder in ("mjcf/openarm_v1", "urdf/openarm_v1"):
        committed = snapshot(checkout / folder)
        del committed[".generated"]
        assert snapshot(tmp_path / folder) == committed


@pytest.mark.parametrize("taken", ["measurements/openarm_v1/notes.txt", "cad/openarm_v1/mine.step", "measurements"])
def test_it_overwrites_nothing_and_leaves_nothing_behind(tmp_path, taken):
    (tmp_path / taken).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / taken).write_text("mine")
    before = sorted(tmp_path.rglob("*"))
    with pytest.raises(InputError, match=r"overwrites nothing|nothing was written"):
        start(tmp_path)
    assert sorted(tmp_path.rglob("*")) == before and snapshot(tmp_path) == {taken: b"mine"}


def test_a_second_start_keeps_the_first_and_another_name_goes_beside_it(tmp_path):
    original, step = urdf(tmp_path, arm()), one_box(tmp_path / "tiny.step")
    (tmp_path / start(tmp_path, original).description).write_text("edited")
    before = snapshot(tmp_path)
    for source in (original, step):
        with pytest.raises(InputError, match="measurements/tiny is already there"):
            start(tmp_path, source)
    assert snapshot(tmp_path) == before
    start(tmp_path, original, name="other")
    assert snapshot(tmp_path).items() > before.items()


@pytest.mark.parametrize("room", [0, 3])
def test_a_full_disk_gets_a_message_and_leaves_nothing(tmp_path, monkeypatch, room):
    original, write, written = urdf(tmp_path, arm()), Path.write_bytes, []

    def write_until_full(path, content):
        if len(written) == room:
            raise OSError(errno.ENOSPC, "No space left on device")
        written.append(path)
        return write(path, content)

    monkeypatch.setattr(Path, "write_bytes", write_until_full)
    for source in (None, original):
        with pytest.raises(InputError, match="No space left on device; nothing was written"):
            start(tmp_path / "new/project", source)
        assert list(tmp_path.iterdir()) == [original]


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        ("gone.urdf", {}, "gone.urdf"),
        ("gone.step", {}, "gone.step"),
        ("robot.sdf", {}, "this is not a URDF"),
        ("tiny.xml", {}, "has no <body>"),
        ("tiny.xml", {"mjcf": Path("a.xml")}, "are for a URDF or a xacro file"),
        ("tiny.urdf", {"arguments": {"a": "1"}}, "--arg is for a xacro file"),
        ("tiny.urdf", {"mjcf": Path("gone.xml")}, "gone.xml"),
        (None, {"mend": True}, "--mend goes with --from"),
        ("tiny.urdf", {"name": "../up"}, "--name"),
        ("tiny.urdf", {"name": "Scene"}, "scene.xml is written too"),
        (None, {"name": "mine"}, "--name goes with --from"),
        (None, {"packages": {"a": Path()}}, "--package is for the meshes of a URDF"),
    ],
)
def test_bad_arguments_get_a_message(tmp_path, source, options, message):
    urdf(tmp_path, arm())
    mjcf(tmp_path, "")
    with pytest.raises(InputError, match=message):
        start(tmp_path / "project", source and tmp_path / source, **options)
    assert not (tmp_path / "project").exists()
