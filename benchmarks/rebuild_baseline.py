"""The checks of a build, written plainly, on upstream's hand-kept files. They disagree; only the time matters here."""

import sys
from pathlib import Path
from typing import Any

import mujoco
import numpy as np
import pinocchio

PAIRS = {"openarm.xml": "single_2025-07.urdf", "openarm_bimanual.xml": "bimanual_2026-05.urdf", "scene.xml": None}


def largest_difference(model: Any, urdf: Path) -> float:
    other = pinocchio.buildModelFromUrdf(str(urdf))
    data, other_data = mujoco.MjData(model), other.createData()
    order = [model.joint(name).id for name in list(other.names)[1:]]
    bodies = [
        (i, other.getFrameId(name)) for i in range(1, model.nbody) if other.existFrame(name := model.body(i).name)
    ]
    rng, matrix, worst = np.random.default_rng(0), np.zeros((model.nv, model.nv)), 0.0
    low, high = model.jnt_range.T
    for q in (np.zeros(model.nq), low, high, *rng.uniform(low, high, (100, model.nq))):
        data.qpos[:], data.qvel[:] = q, rng.uniform(-1, 1, model.nv)
        mujoco.mj_forward(model, data)
        mujoco.mj_fullM(model, data, matrix)
        mass = (matrix - np.diag(model.dof_armature))[np.ix_(order, order)] - pinocchio.crba(
            other, other_data, q[order]
        )
        bias = data.qfrc_bias[order] - pinocchio.nonLinearEffects(other, other_data, q[order], data.qvel[order])
        pinocchio.framesForwardKinematics(other, other_data, q[order])
        frames = [data.xpos[body] - other_data.oMf[frame].translation for body, frame in bodies]
        worst = max(worst, *(float(np.abs(difference).max()) for difference in (mass, bias, frames)))
    return worst


def main() -> None:
    reference = Path(sys.argv[1])
    for name, urdf in PAIRS.items():
        model = mujoco.MjModel.from_xml_path(str(reference / "openarm_mujoco/v1" / name))
        data = mujoco.MjData(model)
        for step in range(1000):
            data.ctrl[:] = np.sin(step / 100)
            mujoco.mj_step(model, data)
        print(name, data.time, data.warning.number.sum(), model.body_mass.sum())
        if urdf:
            print(largest_difference(model, reference / "openarm_description" / urdf))


if __name__ == "__main__":
    main()
