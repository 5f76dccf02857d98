"""A small robot with two arms of three joints, and logs of it from MuJoCo, which `identify` does not fit with."""

from dataclasses import dataclass, replace
from pathlib import Path

import mujoco
import numpy as np
from mujoco import rollout

from openarm_pipeline.derive.derivation import derive
from openarm_pipeline.description import load_description
from openarm_pipeline.tools.identify.logs.log import Log, Series
from openarm_pipeline.tools.identify.subject import from_description
from support.bench import inertial
from support.projects import write_description

MOTOR = {"rated_torque": 8, "peak_torque": 20, "speed": 10, "kp": 80, "kv": 2, "armature": 0.01}
MOTOR |= {"damping": 0.5, "friction": 0.1}
TRUTH = {"friction": [0.5, 0.35, 0.15], "damping": [0.2, 0.1, 0.05], "armature": [0.03, 0.02, 0.01]}
TRUTH |= {"kp": [120, 90, 40], "kv": [3, 1.5, 0.5]}


def _link(number, parent, xyz, axis, limits, mass, com, **more):
    joint = {"name": f"joint{number}", "parent": parent, "xyz": xyz, "axis": axis, "range": limits, "motor": "servo"}
    shapes = [{"box": [0.03, 0.03, 0.12], "xyz": [0, 0, -0.1]}]
    return {"joint": joint, "inertial": inertial(mass, com, (0.004, 0.004, 0.001)), "collisions": shapes, **more}


def small_description(folder, arms=("left", "right"), **blocks):
    weighed = {"value": 0.4, "uncertainty": "1 g"}
    links = {
        "base": {"inertial": inertial(), "collisions": [{"box": [0.05, 0.05, 0.05], "xyz": [0, 0, 0.1]}]},
        "upper": _link(1, "base", [0, 0, 0], [0, 1, 0], [-1.2, 2.0], 1.2, (0.01, 0.02, -0.12)),
        "fore": _link(2, "upper", [0, 0, -0.25], [1, 0, 0], [-1.6, 1.0], 0.8, (0, -0.04, -0.1)),
        "hand": _link(3, "fore", [0, 0, -0.22], [0, 1, 0], [-1.5, 1.5], weighed, (0.01, 0, -0.08)),
        "tip": {
            "joint": {"name": "tip_joint", "parent": "hand", "type": "fixed", "xyz": [0, 0, -0.15]},
            "frame_only": True,
            "tcp": True,
        },
    }
    mounts = {
        side: {"root": "base", "prefix": f"{side}_", "mirrored": side == "left", "xyz": [0, y, 0.7]}
        for side, y in (("left", 0.3), ("right", -0.3))
        if side in arms
    }
    mirror = {"axis": "y", "links": list(links), "reversed_joints": ["joint1", "joint2"]}
    described = {"name": "small", "world": "world", "motors": {"servo": MOTOR}, "links": links, "mirror": mirror}
    return write_description(folder, **described, variants={"small": {"mounts": mounts}}, **blocks)


def subject_of(description, variant=None):
    return from_description(derive(load_description(description), assets=True), variant, [])


@dataclass(frozen=True)
class Run:
    names: list
    time: np.ndarray
    pos: np.ndarray
    torque: np.ndarray
    target: np.ndarray | None

    def noisy(self, seed=0, torque=0.05, position=1e-4):
        random = np.random.default_rng(seed)
        noise = random.standard_normal((2, *self.pos.shape))
        return replace(self, pos=self.pos + position * noise[0], torque=self.torque + torque * noise[1])

    def but(self, **changes):
        return replace(self, **changes)

    def _columns(self):
        tables = {"pos": self.pos, "torque": self.torque, "target": self.target}
        return {(n, key): x[:, j] for key, x in tables.items() if x is not None for j, n in enumerate(self.names)}

    def log(self, name="run"):
        episode = {key: Series(self.time, values) for key, values in self._columns().items()}
        return Log(Path(name), (episode,), "")

    def csv(self, path):
        columns = self._columns()
        header = ",".join(["time", *(".".join(key) for key in columns)])
        np.savetxt(path, np.column_stack([self.time, *columns.values()]), "%.6f", ",", header=header, comments="")
        return path


def waves(count, seconds=24.0, seed=0):
    """Times and targets: two sines for each joint, starting from rest at zero."""
    random, time = np.random.default_rng(seed), np.arange(0, seconds, 0.01)
    slow, fast = (np.sin(np.outer(time, random.uniform(*band, count))) for band in ((0.6, 1.1), (2.0, 3.2)))
    return time, (0.6 * slow + 0.25 * fast) * np.minimum(time, 1)[:, None] ** 2


def add_mass(model, body, mass, position):
    """A point mass, by the parallel-axis theorem."""
    link = model.body(body)
    own, com = link.mass[0], link.ipos.copy()
    R = np.zeros(9)
    mujoco.mju_quat2Mat(R, link.iquat)
    R, r = R.reshape(3, 3), np.array(position) - com
    tensor = R @ np.diag(link.inertia) @ R.T + own * mass / (own + mass) * (r @ r * np.eye(3) - np.outer(r, r))
    link.inertia[:], axes = np.linalg.eigh(tensor)
    mujoco.mju_mat2Quat(link.iquat, (axes * np.linalg.det(axes)).ravel())
    link.ipos[:], link.mass[0] = com + mass * r / (own + mass), own + mass
    model.body_sameframe[link.id] = 0


def simulate(subject, names, time, targets, truth=None, masses=(), delay=0.02, every=5):
    """`truth` has figures for each joint, repeated for each arm. `masses` are (body, kg, position)."""
    model = subject.model.engine.model.__copy__()
    model.opt.disableflags |= int(mujoco.mjtDisableBit.mjDSBL_CONTACT)
    model.opt.timestep = 0.002
    ids = [model.joint(name).id for name in names]
    dofs, drives = model.jnt_dofadr[ids], [model.actuator_trnid[:, 0].tolist().index(i) for i in ids]
    figures = {key: np.resize(values, len(names)) for key, values in (truth or {}).items()}
    for key, stored in {"friction": "frictionloss", "damping": "damping", "armature": "armature"}.items():
        if key in figures:
            getattr(model, f"dof_{stored}")[dofs] = figures[key]
    if "kp" in figures:
        model.actuator_gainprm[drives, 0] = figures["kp"]
        model.actuator_biasprm[drives, 1:3] = -np.c_[figures["kp"], figures["kv"]]
    for mass in masses:
        add_mass(model, *mass)
    mujoco.mj_setConst(model, mujoco.MjData(model))
    steps = np.arange(0, time[-1], model.opt.timestep)
    sent, acting = (np.column_stack([np.interp(steps - late, time, x) for x in targets.T]) for late in (0, delay))
    controls, start = np.zeros((len(steps), model.nu)), np.zeros(1 + model.nq + model.nv)
    controls[:, drives], start[1 + dofs] = acting, targets[0]
    after = rollout.rollout(model, mujoco.MjData(model), start, controls)[0][0]
    states = np.vstack([start, after[:-1]])
    q, v = states[:, 1 + dofs], (states + after)[:, 1 + model.nq + dofs] / 2  # a step uses the velocity at its end
    torque = model.actuator_gainprm[drives, 0] * (acting - q) + model.actuator_biasprm[drives, 2] * v
    return Run(list(names), steps[::every], q[::every], torque[::every], sent[::every])
