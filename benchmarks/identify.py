"""`identify` on the real logs, scored from the files that its result builds; and on an hour at 250 Hz.

The scoring shares no code with the command: it is MuJoCo's inverse dynamics and scipy's filters.
"""

import json
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import mujoco
import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet
from mujoco import rollout
from scipy import signal

from benchmarks.measure import CHECKOUT, cost, reference_folder
from openarm_pipeline import build, model_path

COMMAND = [Path(sys.executable).with_name("openarm-models")]
OPENARM = CHECKOUT / "measurements/openarm_v1"
JOINTS = [f"{side}_joint{number}" for side in ("left", "right") for number in range(1, 8)]
RATE = 60


def run(*arguments: str | Path) -> Any:
    return json.loads(subprocess.run([*COMMAND, *arguments, "--json"], stdout=subprocess.PIPE, check=True).stdout)


def rms(values: Any) -> float:
    return float(np.sqrt(np.mean(np.square(values))))


def low_pass(values: Any, cutoff: float) -> Any:
    return signal.sosfiltfilt(signal.butter(4, cutoff, fs=RATE, output="sos"), values, axis=0)


def dofs_of(model: Any, names: list[str]) -> list[int]:
    return [model.joint(name).dofadr[0] for name in names]


def torques(model: Any, dofs: list[int], q: Any, v: Any, a: Any) -> Any:
    data, force, found = mujoco.MjData(model), np.zeros(model.nv), np.zeros(q.shape)
    for i, state in enumerate(zip(q, v, a, strict=True)):
        data.qpos[dofs], data.qvel[dofs], data.qacc[dofs] = state
        for stage in (mujoco.mj_kinematics, mujoco.mj_comPos, mujoco.mj_comVel):
            stage(model, data)
        mujoco.mj_rne(model, data, 1, force)
        found[i] = force[dofs]
    passive = model.dof_frictionloss[dofs] * np.tanh(v / 0.02) + model.dof_damping[dofs] * v
    return found + passive + model.dof_armature[dofs] * a


def replayed(model: Any, dofs: list[int], q: Any, targets: Any, frames_late: int) -> Any:
    """Each target holds for its frame."""
    frames = (np.arange(0, len(q), RATE * model.opt.timestep).astype(int) - frames_late).clip(0)
    controls, start = np.zeros((len(frames), model.nu)), np.zeros(1 + model.nq + model.nv)
    controls[:, [model.actuator(f"{name}_ctrl").id for name in JOINTS]], start[1:][dofs] = targets[frames], q[0]
    states = rollout.rollout(model, mujoco.MjData(model), start, controls)[0][0]
    return states[(np.arange(len(q)) / RATE / model.opt.timestep).astype(int)][:, 1:][:, dofs]


def openarm_errors(file: Path, log: Path) -> tuple[float, float]:
    """Of torque, and of the replayed position at the best whole-frame delay; both where the joints move freely."""
    model = mujoco.MjModel.from_xml_path(str(file))
    model.opt.disableflags |= int(mujoco.mjtDisableBit.mjDSBL_CONTACT)
    names = [f"openarm_{name}" for name in JOINTS]
    table, dofs = pyarrow.parquet.read_table(next(log.glob("data/*/*.parquet"))), dofs_of(model, names)
    state, action = (np.array(table[key].to_pylist())[RATE:] for key in ("observation.state", "action"))
    columns = np.array([24 * side + 3 * joint for side in range(2) for joint in range(7)])
    logged, targets = np.radians(state[:, columns]), np.radians(action[:, columns])
    q = low_pass(logged, 12)
    v = np.gradient(q, 1 / RATE, axis=0)
    low, high = np.transpose([model.joint(name).range for name in names])
    free = (np.abs(v) > 0.1) & (q > low + 0.03) & (q < high - 0.03)
    error = low_pass(state[:, columns + 2] - torques(model, dofs, q, v, np.gradient(v, 1 / RATE, axis=0)), 4)
    return rms(error[free]), min(rms((replayed(model, dofs, logged, targets, n) - logged)[free]) for n in range(4))


def openarm(logs: Path, folder: Path) -> None:
    for fitted, test, target in (("rpl_demo", "rpl_demo3", 0.35), ("rpl_demo3", "rpl_demo", 0.28)):
        run("identify", logs / fitted, "-d", OPENARM, "--write", folder / "fitted.yaml")
        built = build(folder / "fitted.yaml", folder).mjcf_folder / "openarm_bimanual.xml"
        before, after = (openarm_errors(file, logs / test) for file in (model_path("openarm_bimanual"), built))
        print(f"OpenArm on {test}: {before[0]:.3f} -> {after[0]:.3f} N m (target {target})")
        print(
            f"  replayed: {before[1] * 1e3:.1f} -> {after[1] * 1e3:.1f} mrad, {after[1] / before[1]:.2f} (target 0.6)"
        )


def kuka(logs: Path, folder: Path) -> None:
    """On all samples of the third file, with its own velocities and accelerations, as the published score is."""
    subprocess.run([*COMMAND, "init", folder, "--from", logs / "kuka_lwr4.urdf"], capture_output=True, check=True)
    found = run("identify", logs / "measurements_1.npz", "-d", folder, "--inertials", "--write", folder / "fitted.yaml")
    built = build(folder / "fitted.yaml", folder).mjcf_folder
    model, log = mujoco.MjModel.from_xml_path(str(built / "scene.xml")), np.load(logs / "measurements_3.npz")
    motion = (log[key] for key in ("positions", "velocities", "accelerations"))
    error = log["torques"] - torques(model, dofs_of(model, list(found["joints"])), *motion)
    offsets = [joint["offset"] for joint in found["joints"].values()]
    print(f"KUKA on file 3: {rms(error - offsets):.3f} N m with the sensors' offsets (target 0.45, published 0.417)")
    print(f"  {rms(error):.3f} N m without them; the offsets alone are {rms(offsets):.3f} N m")


def write_hour(path: Path) -> None:
    """Both arms in constant motion: a minute of sines, sixty times over with new noise."""
    model, random = mujoco.MjModel.from_xml_path(str(model_path("openarm_bimanual"))), np.random.default_rng(0)
    names = [f"openarm_{name}" for name in JOINTS]
    dofs, limits = dofs_of(model, names), np.array([model.joint(name).range for name in names])
    model.dof_frictionloss[dofs], model.dof_damping[dofs] = 0.4, 0.1
    time, frequencies = np.arange(60 * 250) / 250, 2 * np.pi / 60 * random.integers(5, 25, len(dofs))
    sine, cosine = (0.6 * wave(np.outer(time, frequencies)) for wave in (np.sin, np.cos))
    q, v = limits.mean(axis=1) + sine, cosine * frequencies
    torque = torques(model, dofs, q, v, -sine * frequencies**2)
    minute = {"pos": (q, 1e-4), "torque": (torque, 0.05), "target": (q + (torque + 2 * v) / 200, 0.0)}
    columns = {"time": np.arange(60 * len(time)) / 250}
    for key, (values, noise) in minute.items():
        for name, column in zip(JOINTS, values.T, strict=True):
            columns[f"{name}.{key}"] = (np.tile(column, 60) + random.normal(0, noise, 60 * len(time))).round(6)
    pyarrow.csv.write_csv(pa.table(columns), path)


def hour(folder: Path) -> None:
    # In a process of its own, since a child starts with its parent's peak memory.
    script = f"from benchmarks.identify import *; write_hour(Path({str(folder / 'hour.csv')!r}))"
    subprocess.run([sys.executable, "-c", script], cwd=CHECKOUT, check=True)
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    spent = cost([*COMMAND, "identify", "hour.csv", "-d", OPENARM, "--inertials"], folder)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    print(f"An hour of 14 joints at 250 Hz as CSV: {spent}, {cpu:.0f} s of CPU (target 60 s, 2000 MB)")


def main(wanted: list[str]) -> None:
    parts: dict[str, Callable[[Path], None]] = {
        "hour": hour,
        "openarm": lambda folder: openarm(reference_folder() / "logs/openarm", folder),
        "kuka": lambda folder: kuka(reference_folder() / "logs/kuka_lwr4", folder),
    }
    for name in wanted or parts:
        with tempfile.TemporaryDirectory() as folder:
            parts[name](Path(folder))


if __name__ == "__main__":
    main(sys.argv[1:])
