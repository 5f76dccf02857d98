"""The product as a user gets it: installed into a clean environment, outside the checkout."""

import sys

import pytest

from support.installing import run
from support.projects import CHECKOUT, committed_copy, snapshot

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_builds_the_committed_models_and_its_commands_work(tmp_path, source):
    repository, tools, empty = committed_copy(tmp_path / "repository"), tmp_path / "venv/bin", tmp_path / "empty"
    empty.mkdir()
    run(sys.executable, "-m", "venv", tools.parent, cwd=tmp_path)
    requirement = f"git+{repository.as_uri()}"
    if source == "wheel":
        run(tools / "pip", "wheel", "--no-deps", "--wheel-dir", tmp_path, repository, cwd=tmp_path)
        (requirement,) = tmp_path.glob("*.whl")
    run(tools / "pip", "install", "--no-compile", "-c", CHECKOUT / "constraints.txt", requirement, cwd=tmp_path)
    repository.rename(tmp_path / "gone")
    command = tools / "openarm-models"

    run(command, "build", "--out", "out", cwd=empty)
    (empty / "v2.yaml").write_text("format: 1\nextends: packaged:openarm_v2\n")
    run(command, "build", "--strict", "v2.yaml", "--out", "out", cwd=empty)
    assert snapshot(empty / "out") == {
        f"{name}/{file}": content for name in ("mjcf", "urdf") for file, content in snapshot(CHECKOUT / name).items()
    }
    ask = "from openarm_pipeline import model_path as p; print(p('openarm'), p('openarm', 'urdf'), sep='\\n')"
    packaged = run(tools / "python", "-c", ask, cwd=empty).splitlines()
    assert all(path.startswith(str(tools.parent)) for path in packaged)
    # It was installed without usd-core, so the builds wrote no USD, but the packaged one is there.
    ask = "from openarm_pipeline import model_path as p; print(p('openarm', 'usd').with_name('geometry.usdc').exists())"
    assert run(tools / "python", "-c", ask, cwd=empty).strip() == "True"
    assert "The same robot" in run(command, "compare", *packaged, cwd=empty)
    run(command, "report", cwd=empty)
    assert "openarm_bimanual" in (empty / "report.html").read_text(encoding="utf-8")
    run(command, "trial", "gravity", cwd=empty)
    run(command, "init", "mine", cwd=empty)
    run(command, "build", cwd=empty / "mine")
    assert snapshot(empty / "mine/mjcf/openarm_v1") == snapshot(CHECKOUT / "mjcf/openarm_v1")
    assert "J8_A" in run(command, "parts", "mine/cad/openarm_v1/openarm_v1.step", "J8_A", "--fresh", cwd=empty)
