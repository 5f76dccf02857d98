"""Compiling and stepping our bimanual models beside upstream's, from the same poses and with the same options."""

import json
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import mujoco
import numpy as np

from benchmarks.measure import reference_folder
from openarm_pipeline import model_path

RUNS = 1000
STEPS = 50  # short runs: upstream's torque motors hold no pose, and a fallen arm is another load
# Upstream's file, and how many times faster ours is to compile.
UPSTREAM = {
    "openarm_v1": ("openarm_mujoco/v1/openarm_bimanual.xml", 10),
    "openarm_v2": ("openarm_v2/openarm_mujoco/v2/openarm_bimanual.xml", 5),
}
OPTIONS = ("timestep", "integrator", "cone", "impratio", "solver", "iterations", "tolerance")


def compile_seconds(path: Path) -> tuple[float, float]:
    """Wall and CPU time. MuJoCo reads meshes on several threads."""
    mujoco.mj_clearCache(mujoco.mj_getCache())  # or the second compile would reuse the first one's meshes
    wall, cpu = time.perf_counter(), time.process_time()
    mujoco.MjModel.from_xml_path(str(path))
    return time.perf_counter() - wall, time.process_time() - cpu


def run_seconds(model: Any, data: Any, pose: dict[str, float]) -> float:
    mujoco.mj_resetData(model, data)
    data.qpos[:] = [pose[model.joint(index).name] for index in range(model.njnt)]
    mujoco.mj_forward(model, data)
    data.ctrl[:] = data.actuator_length * (model.actuator_biastype == mujoco.mjtBias.mjBIAS_AFFINE)
    start = time.thread_time()
    mujoco.mj_step(model, data, STEPS)
    return time.thread_time() - start


def steps_per_second(models: Sequence[Any], poses: Sequence[Any]) -> list[float]:
    """Of each model over all poses, which are in the first model's order. The models take turns."""
    names = [models[0].joint(index).name for index in range(models[0].njnt)]
    pairs = [(model, mujoco.MjData(model)) for model in models]
    seconds = [[run_seconds(*pair, dict(zip(names, qpos, strict=True))) for pair in pairs] for qpos in poses]
    return list(STEPS / np.mean(seconds, axis=0))


def random_poses(model: Any) -> list[Any]:
    low, high = model.jnt_range.T
    poses = low + (high - low) * np.random.default_rng(0).random((RUNS, model.njnt))
    poses[:, model.eq_obj1id] = poses[:, model.eq_obj2id]
    return list(poses)


def report(robot: str, upstream: str, target: int) -> None:
    files = model_path("openarm_bimanual", robot=robot), reference_folder() / upstream
    home = json.loads(files[0].with_name("robot.json").read_bytes())["variants"]["openarm_bimanual"]["home"]
    print(
        f"{robot}: {sum(file.stat().st_size for file in files[0].with_name('meshes').iterdir()) / 1e6:.1f} MB of meshes"
    )
    medians = np.median([[compile_seconds(file) for file in files] for _ in range(5)], axis=0)
    for clock, (ours, theirs) in zip(("wall", "CPU"), medians.T, strict=True):
        ratio = f"{theirs / ours:.1f} times faster (target {target})"
        print(f"compile, {clock}: ours {ours:.3f} s, upstream {theirs:.2f} s, {ratio}")
    models = [mujoco.MjModel.from_xml_path(str(file)) for file in files]
    for option in OPTIONS:
        setattr(models[1].opt, option, getattr(models[0].opt, option))
    starts = {
        "zero": [models[0].qpos0] * RUNS,
        "home": [list(home.values())] * RUNS,
        "random poses": random_poses(models[0]),
    }
    for label, poses in starts.items():
        ours, theirs = steps_per_second(models, poses)
        print(f"steps/s from {label}: ours {ours:.0f}, upstream {theirs:.0f}, {ours / theirs:.2f} times (target 1)")


def main() -> None:
    for robot, (upstream, target) in UPSTREAM.items():
        report(robot, upstream, target)


if __name__ == "__main__":
    main()
