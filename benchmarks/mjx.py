"""Compiling each robot's MJX scene, and how far MJX then is from MuJoCo. Needs the `engines` extra."""

import time

import jax
import mujoco
import numpy as np
from mujoco import mjx

from openarm_pipeline import model_path
from openarm_pipeline.base.packaged import data_root, descriptions_in

TARGET = 120  # seconds to compile
RUNS, STEPS = 5, 200


def report(robot: str) -> None:
    simple, full = (mujoco.MjModel.from_xml_path(str(model_path(name, robot=robot))) for name in ("scene_mjx", "scene"))
    model, start = mjx.put_model(simple), mjx.make_data(simple)
    wall, cpu = time.perf_counter(), time.process_time()
    step = jax.jit(mjx.step).lower(model, start).compile()
    seconds = f"{time.perf_counter() - wall:.0f} s (target {TARGET}), {time.process_time() - cpu:.0f} s of CPU"
    print(f"{robot}: {start._impl.ncon} contact slots; jit(step) takes {seconds}")
    home, (low, high), gaps = simple.key("home"), simple.actuator_ctrlrange.T, []
    for shares in np.random.default_rng(0).uniform(-0.2, 0.2, (RUNS, simple.nu)):
        ctrl = np.clip(home.ctrl + shares * (high - low), low, high)
        state = start.replace(qpos=home.qpos.astype(np.float32), ctrl=ctrl.astype(np.float32))
        for _ in range(STEPS):
            state = step(model, state)
        for each in (simple, full):
            data = mujoco.MjData(each)
            data.qpos, data.ctrl = home.qpos, ctrl
            mujoco.mj_step(each, data, STEPS)
            gaps.append(np.abs(data.qpos - state.qpos).max())
    same, other = np.reshape(gaps, (RUNS, 2)).max(axis=0)
    print(f"after {STEPS} steps: {same:.1e} from MuJoCo on the same file (target 1e-3), {other:.1e} on the full model")


def main() -> None:
    for robot in descriptions_in(data_root()):
        report(robot)


if __name__ == "__main__":
    main()
