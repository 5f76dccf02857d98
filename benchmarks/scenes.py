"""Our V2 in place of upstream's file, in each of upstream's scenes. Exits 1 if it does not stand in for it."""

import shutil
import sys
import tempfile
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import mujoco
import numpy as np

from benchmarks.measure import reference_folder
from openarm_pipeline import model_path

UPSTREAM = "openarm_v2/openarm_mujoco/v2"
ROBOT = "openarm_bimanual.xml"
STEPS = 1000
STATES = 200
LIMIT = 1e-4  # kg·m² and N·m
NAMED = {
    "body": "nbody",
    "joint": "njnt",
    "actuator": "nu",
    "site": "nsite",
    "camera": "ncam",
    "eq": "neq",
    "key": "nkey",
}


@dataclass(frozen=True)
class Run:
    model: Any
    warnings: set[str]
    qpos: Any


def with_our_robot(upstream: Path, robot: Path, folder: Path) -> Path:
    """A copy of upstream's `v2/` in `folder`, with our file and its meshes copied over it."""
    copy = folder / "v2"
    for file in (file for file in upstream.rglob("*") if file.is_file()):
        (copy / file.relative_to(upstream)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy / file.relative_to(upstream))
    shutil.copyfile(robot, copy / ROBOT)
    shutil.copytree(robot.with_name("meshes"), copy / "meshes")
    return copy


def scenes(folder: Path) -> list[Path]:
    return sorted(file.relative_to(folder) for file in folder.glob("*/*.xml"))


def names(model: Any) -> dict[str, list[str]]:
    """In order. Of the geoms, those that collide."""
    found = {
        kind: [getattr(model, kind)(i).name for i in range(getattr(model, count))] for kind, count in NAMED.items()
    }
    return found | {"geom": [model.geom(i).name for i in np.flatnonzero(model.geom_contype | model.geom_conaffinity)]}


def run(scene: Path) -> Run:
    """Load the scene and step it from its key `home`, if it has one."""
    messages: list[str] = []
    before = mujoco.get_mju_user_warning()
    mujoco.set_mju_user_warning(messages.append)
    try:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            model = mujoco.MjModel.from_xml_path(str(scene))
            data = mujoco.MjData(model)
            if "home" in names(model)["key"]:
                mujoco.mj_resetDataKeyframe(model, data, model.key("home").id)
            mujoco.mj_step(model, data, STEPS)
    finally:
        mujoco.set_mju_user_warning(before)
    lines = {line for text in (*messages, *(str(each.message) for each in caught)) for line in text.splitlines()}
    return Run(model, lines, data.qpos.copy())


def dynamics_gaps(ours: Any, theirs: Any) -> tuple[float, float]:
    """The largest differences in the mass matrix and the bias, over seeded positions and speeds up to 2 rad/s."""
    random = np.random.default_rng(0)
    low, high = theirs.jnt_range.T
    gaps = []
    for qpos, qvel in zip(
        random.uniform(low, high, (STATES, len(low))), random.uniform(-2, 2, (STATES, len(low))), strict=True
    ):
        results = []
        for model in (ours, theirs):
            data, matrix = mujoco.MjData(model), np.zeros((model.nv, model.nv))
            data.qpos, data.qvel = qpos, qvel
            mujoco.mj_forward(model, data)
            mujoco.mj_fullM(model, data, matrix)
            results.append((matrix, data.qfrc_bias.copy()))
        gaps.append([np.abs(a - b).max() for a, b in zip(*results, strict=True)])
    matrix_gap, bias_gap = np.max(gaps, axis=0)
    return float(matrix_gap), float(bias_gap)


def main() -> int:
    upstream, robot = reference_folder() / UPSTREAM, model_path("openarm_bimanual", robot="openarm_v2")
    matrix, bias = dynamics_gaps(*(mujoco.MjModel.from_xml_path(str(file)) for file in (robot, upstream / ROBOT)))
    print(f"mass matrix within {matrix:.2g} kg·m², bias within {bias:.2g} N·m (target {LIMIT:g})\n")
    print("| Scene | Names and order | New warnings | Largest difference in qpos at the end |\n|---|---|---|--:|")
    passed = max(matrix, bias) <= LIMIT
    with tempfile.TemporaryDirectory() as folder:
        copy = with_our_robot(upstream, robot, Path(folder))
        for scene in scenes(upstream):
            ours, theirs = run(copy / scene), run(upstream / scene)
            same, new = names(ours.model) == names(theirs.model), sorted(ours.warnings - theirs.warnings)
            drift = np.abs(ours.qpos - theirs.qpos).max()
            print(f"| {scene.as_posix()} | {'same' if same else 'differ'} | {'; '.join(new) or 'none'} | {drift:.2g} |")
            passed &= same and not new
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
