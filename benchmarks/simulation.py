"""Compiling and stepping our bimanual model beside upstream's, from the same pose and with the same options."""

import statistics
import time
from pathlib import Path
from typing import Any

import mujoco

from benchmarks.measure import reference_folder
from openarm_pipeline import model_path

ROUNDS = 7
STEPS = 5000
OPTIONS = ("timestep", "integrator", "cone", "impratio", "solver", "iterations", "tolerance")


def compile_seconds(path: Path) -> float:
    mujoco.mj_clearCache(mujoco.mj_getCache())  # or the second compile would reuse the first one's meshes
    start = time.perf_counter()
    mujoco.MjModel.from_xml_path(str(path))
    return time.perf_counter() - start


def steps_per_second(model: Any, pose: dict[str, float]) -> float:
    """Steps in short runs from `pose`: upstream's torque motors do not hold it, and a fallen arm is another load."""
    data = mujoco.MjData(model)
    qpos = [pose[model.joint(index).name] for index in range(model.njnt)]
    seconds = 0.0
    for _ in range(STEPS // 50):
        mujoco.mj_resetData(model, data)
        data.qpos[:] = qpos
        mujoco.mj_forward(model, data)
        servos = model.actuator_biastype == mujoco.mjtBias.mjBIAS_AFFINE
        data.ctrl[:] = data.actuator_length * servos
        start = time.perf_counter()
        mujoco.mj_step(model, data, 50)
        seconds += time.perf_counter() - start
    return STEPS / seconds


def main() -> None:
    files = model_path("openarm_bimanual"), reference_folder() / "openarm_mujoco/v1/openarm_bimanual.xml"
    ours, theirs = (statistics.median(compile_seconds(file) for _ in range(3)) for file in files)
    print(f"compile      ours {ours:.3f} s, upstream {theirs:.2f} s: {theirs / ours:.1f} times faster (target 10)")
    models = [mujoco.MjModel.from_xml_path(str(file)) for file in files]
    for option in OPTIONS:
        setattr(models[1].opt, option, getattr(models[0].opt, option))
    names = [models[0].joint(index).name for index in range(models[0].njnt)]
    for label, qpos in (("home", models[0].key("home").qpos), ("zero", models[0].qpos0)):
        rates = [[steps_per_second(m, dict(zip(names, qpos, strict=True))) for m in models] for _ in range(ROUNDS)]
        ours, theirs = (statistics.median(column) for column in zip(*rates, strict=True))
        print(
            f"step at {label} ours {ours:.0f} /s, upstream {theirs:.0f} /s: {ours / theirs:.2f} times as fast (target 1)"
        )


if __name__ == "__main__":
    main()
