import os
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from openarm_pipeline.cli.app import app
from support.projects import edit, write_description

# In a process of its own, since the tests' process has loaded the engines and so would not fork.
COMPARE = """
import sys
from pathlib import Path
from openarm_pipeline.base.forks import allowing_forks
from openarm_pipeline.building.side_gate import own_gate, side_gate
from openarm_validation import InputError

sound, faulty, broken = map(Path, sys.argv[1:])
with allowing_forks(), side_gate() as gate:
    reports = [gate(path)() for path in (sound, faulty)]
    assert "mujoco" not in sys.modules, "the gate ran in this process"
    try:
        gate(broken)()
    except InputError as error:
        print(error)
assert reports == [own_gate(path)() for path in (sound, faulty)]
assert [report.passed for report in reports] == [True, False]
"""


def block(folder, name, **more):
    tensor = {"xx": 1e-4, "yy": 1e-4, "zz": 1e-4, "xy": 0, "xz": 0, "yz": 0}
    links = {"base": {"inertial": {"mass": 0.25, "com": [0, 0, 0.02], "tensor": tensor}}}
    write_description(folder / name, name=name, links=links, **more)
    return str(folder / name)


def test_several_descriptions_are_built_in_turn_but_not_as_one_json(tmp_path):
    arguments = ["build", block(tmp_path, "a"), block(tmp_path, "b"), "--out", str(tmp_path)]
    refused = CliRunner().invoke(app, [*arguments, "--json"])
    assert "name one description" in str(refused.exception)
    assert CliRunner().invoke(app, arguments).exit_code == 0
    assert CliRunner().invoke(app, [*arguments, "--check"]).exit_code == 0
    edit(tmp_path / "urdf/a/a.urdf", "0.25", "0.26")
    assert CliRunner().invoke(app, [*arguments, "--check"]).exit_code == 1  # although the last one is fresh


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2, reason="the gate forks only there")
def test_the_forked_gate_gives_the_same_reports_and_errors(tmp_path):
    names = ("sound", "faulty", "broken")
    descriptions = [block(tmp_path, name) for name in names]
    assert CliRunner().invoke(app, ["build", *descriptions, "--out", str(tmp_path)]).exit_code == 0
    edit(tmp_path / "urdf/faulty/faulty.urdf", "0.25", "0.26")
    (tmp_path / "mjcf/broken/robot.json").write_text("{")
    manifests = [tmp_path / "mjcf" / name / "robot.json" for name in names]
    done = subprocess.run([sys.executable, "-c", COMPARE, *manifests], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert "broken/robot.json" in done.stdout
