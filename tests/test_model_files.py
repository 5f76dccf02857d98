"""The wheel that holds only the models, beside the oldest Python and MuJoCo that it is for."""

import json
import os
import re
import sys
import zipfile

import pytest

from openarm_pipeline import model_path
from openarm_pipeline.base.layout import FORMATS
from support.installing import run
from support.projects import CHECKOUT

# Steps each model as MuJoCo Menagerie's tests do: for 0.1 s, under controls that jump about their ranges.
LOAD_ALL = """
import json, pathlib, sys
import mujoco, numpy, openarm_models

paths = [str(openarm_models.model_path(name, kind, robot=robot)) for name, kind, robot in json.loads(sys.argv[1])]
for path in paths:
    assert not path.endswith(".usda") or pathlib.Path(path).with_name("geometry.usdc").is_file(), path
    if path.endswith(".xml"):
        model = mujoco.MjModel.from_xml_path(path)
        data, rng = mujoco.MjData(model), numpy.random.default_rng(0)
        while data.time < 0.1 and not data.warning.number.any():
            data.ctrl[:] = rng.uniform(*model.actuator_ctrlrange.T)
            mujoco.mj_step(model, data)
        assert not data.warning.number.any(), path
print(json.dumps({"mujoco": mujoco.__version__, "paths": paths}))
"""


def example_in(page):
    """The manual marks as `py` the code that needs this wheel."""
    (code,) = re.findall(r"^```py\n(.*?)^```", (CHECKOUT / page).read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)
    return code


@pytest.mark.slow
def test_it_needs_nothing_and_gives_every_model_as_the_pipeline_does(tmp_path):
    run(os.environ.get("OPENARM_OLD_PYTHON", sys.executable), "-m", "venv", "venv", cwd=tmp_path)
    pip, python = tmp_path / "venv/bin/pip", tmp_path / "venv/bin/python"
    run(pip, "wheel", "--wheel-dir", "dist", CHECKOUT / "model_files", cwd=tmp_path)
    (wheel,) = (tmp_path / "dist").iterdir()  # a dependency would have a wheel there too
    assert [name for name in zipfile.ZipFile(wheel).namelist() if name.endswith("__init__.py")] == [
        "openarm_models/__init__.py"
    ]
    run(pip, "install", "--no-compile", "--only-binary", ":all:", wheel, "mujoco==3.3.0", cwd=tmp_path)

    files = [(kind, file) for kind, ending in FORMATS.items() for file in CHECKOUT.glob(f"{kind}/*/*.{ending}")]
    asked = [(file.stem, kind, robot) for kind, file in files for robot in (file.parent.name, None)]
    found = json.loads(run(python, "-c", LOAD_ALL, json.dumps(asked), cwd=tmp_path))
    assert found["mujoco"] == "3.3.0"
    assert len(found["paths"]) >= 2 * len(FORMATS)
    for (name, kind, robot), path in zip(asked, found["paths"], strict=True):
        assert path.endswith(model_path(name, kind, robot=robot).relative_to(CHECKOUT).as_posix())
    run(python, "-c", example_in("README.md") + "assert urdf.is_file() and usd.is_file()", cwd=tmp_path)


@pytest.mark.engines
def test_the_manuals_mjx_example_makes_a_step(tmp_path, monkeypatch):
    monkeypatch.setenv("XLA_FLAGS", "--xla_cpu_use_fusion_emitters=false")
    run(sys.executable, "-m", "pip", "install", "--target", ".", CHECKOUT / "model_files", cwd=tmp_path)
    time = run(sys.executable, "-c", example_in("docs/mjx.md") + "print(state.time / model.opt.timestep)", cwd=tmp_path)
    assert float(time.split()[-1]) == pytest.approx(1)


@pytest.mark.parametrize("kind", FORMATS)
def test_each_committed_folder_carries_the_licence(kind):
    folders = list((CHECKOUT / kind).iterdir())
    assert folders
    for folder in folders:
        assert (folder / "LICENSE").read_bytes() == (CHECKOUT / "LICENSE").read_bytes()
        assert "Enactic" in (folder / "NOTICE").read_text(encoding="utf-8")
