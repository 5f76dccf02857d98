"""The export command, run in CadQuery's own environment on a copy of the sources."""

import shutil
import subprocess

import pytest

pytestmark = pytest.mark.slow


@pytest.fixture
def sources(checkout, tmp_path):
    return shutil.copytree(checkout / "cad", tmp_path / "cad") / "openarm_v1"


@pytest.fixture
def export(checkout, sources, tmp_path):
    python = checkout / ".venv-cad/bin/python"
    if not python.exists():
        pytest.skip("there is no .venv-cad; `make cad` creates it")

    def run(*arguments, robot="openarm_v1"):
        command = [python, "-m", f"cad.{robot}", *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    return run


def edit(file, old, new):
    text = file.read_text(encoding="utf-8")
    assert old in text
    file.write_text(text.replace(old, new), encoding="utf-8")


def test_unchanged_geometry_leaves_the_file_alone(sources, export):
    before = (sources / "openarm_v1.step").read_bytes()
    result = export()
    assert (result.returncode, result.stdout) == (0, "openarm_v1.step is up to date\n")
    assert (sources / "openarm_v1.step").read_bytes() == before


def test_an_edit_of_a_shared_link_reaches_the_v2(sources, export):
    edit(sources.with_name("shared") / "shoulder.py", 'cylinder("z", level, 72)', 'cylinder("z", level, 72.1)')
    result = export("--check", robot="openarm_v2")
    assert result.returncode == 1
    assert [line.partition(":")[0] for line in result.stdout.splitlines()[:-1]] == ["openarm_v2/arm/base_link/frame_1"]


def test_check_names_what_changed_and_writes_nothing(sources, export):
    before = (sources / "openarm_v1.step").read_bytes()
    edit(sources / "guide.py", 'cylinder("z", through, 37)', 'cylinder("z", through, 37.01)')
    edit(sources / "assembly.py", "-500.0", "-500.01")
    edit(sources / "end_effector.py", '"step_bolt", step_bolt()', '"pin", step_bolt()')
    result = export("--check")
    assert result.returncode == 1
    for line in ["rail_connector: volume", "pedestal/frame_1: placement", "left/step_bolt: removed", "left/pin: added"]:
        assert line in result.stdout
    assert "link0" not in result.stdout
    assert (sources / "openarm_v1.step").read_bytes() == before


def test_damaged_file_is_replaced(sources, export):
    step = sources / "openarm_v1.step"
    whole = step.read_bytes()
    step.write_bytes(whole[:1000])
    result = export()
    assert result.returncode == 0, result.stderr
    assert step.stat().st_size == pytest.approx(len(whole), rel=0.05)


def test_missing_output_folder_is_a_usage_error(export):
    result = export("--out", "nowhere/robot.step")
    assert result.returncode == 2
    assert "nowhere/robot.step" in result.stderr
    assert "Traceback" not in result.stderr
