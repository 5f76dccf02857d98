"""Each committed MJCF folder, held to what the tests of MuJoCo Menagerie ask of a model's folder, and run in MJX."""

import copy

import mujoco
import numpy as np
import pytest

from openarm_pipeline import model_path
from support.holding import Holding
from support.projects import CHECKOUT

folders = pytest.mark.parametrize("folder", sorted((CHECKOUT / "mjcf").iterdir()), ids=lambda folder: folder.name)


@folders
def test_the_folder_has_the_files_and_each_scene_steps_without_a_warning(folder):
    """Menagerie runs every `scene*.xml` for 0.1 s, with Halton's sequence over the whole of each control's range."""
    assert all((folder / name).is_file() for name in ("README.md", "LICENSE", "CHANGELOG.md"))
    scenes = sorted(folder.glob("scene*.xml"))
    assert [scene.name for scene in scenes] == ["scene.xml", "scene_mjx.xml"]
    for scene in scenes:
        model = mujoco.MjModel.from_xml_path(str(scene))
        data, (low, high) = mujoco.MjData(model), model.actuator_ctrlrange.T
        for step in range(round(0.1 / model.opt.timestep)):
            data.ctrl = low + (high - low) * [mujoco.mju_Halton(step, base + 2) for base in range(model.nu)]
            mujoco.mj_step(model, data)
        assert not data.warning.number.any(), scene
        assert data.time == pytest.approx(0.1)


@folders
def test_model_path_finds_the_mjx_models(folder):
    for name in ("scene_mjx", "openarm_bimanual_mjx"):
        assert model_path(name, robot=folder.name) == folder / f"{name}.xml"


class Mjx:
    """One compiled `step`, which advances MuJoCo's `data`."""

    def __init__(self, model):
        import jax
        from mujoco import mjx

        self.model, self.start = mjx.put_model(model), mjx.make_data(model)
        # XLA's fusion emitters take seconds for each step of one long chain on a CPU.
        self.step = jax.jit(mjx.step).lower(self.model, self.start).compile({"xla_cpu_use_fusion_emitters": False})

    def __call__(self, data, count):
        fields = ("qpos", "qvel", "ctrl", "qfrc_applied", "qacc_warmstart")
        state = self.start.replace(**{name: getattr(data, name).astype(np.float32) for name in fields})
        for _ in range(count):
            state = self.step(self.model, state)
        data.qpos, data.qvel, data.qacc_warmstart = state.qpos, state.qvel, state.qacc_warmstart


@pytest.mark.engines
@pytest.mark.parametrize(
    ("robot", "file", "variant"),
    [("openarm_v1", "openarm_mjx", "openarm"), ("openarm_v2", "scene_mjx", "openarm_pedestal")],
)
def test_mjx_moves_as_mujoco_does_and_holds_a_cube(robot, file, variant):
    simple = Holding(model_path(file, robot=robot), variant)
    step, rng, (low, high) = Mjx(simple.model), np.random.default_rng(0), simple.model.actuator_ctrlrange.T
    for share in (0.02, 0.2, 0.4):  # the larger moves take the servos to their force limits
        ours = copy.copy(simple.data)
        ours.qpos[-7:-4], ours.qfrc_applied = 1, 0  # the cube is out of the way
        ours.ctrl = np.clip(ours.actuator_length + share * (high - low) * rng.uniform(-1, 1, len(low)), low, high)
        theirs = copy.copy(ours)
        step(ours, 200)
        mujoco.mj_step(simple.model, theirs, 200)
        assert np.abs(ours.qpos - simple.data.qpos)[:-7].max() > share
        assert ours.qpos == pytest.approx(theirs.qpos, abs=1e-3)

    noisy = mujoco.MjData(simple.model)  # as Menagerie runs each `scene*mjx.xml`
    noisy.qpos[-7:-4] = 1
    for noisy.ctrl in rng.uniform(low, high, (100, len(low))):
        step(noisy, 1)
    assert np.isfinite(noisy.qpos).all()

    slip, travel = simple.run(step)
    assert slip < 1e-3 < 0.05 < travel
