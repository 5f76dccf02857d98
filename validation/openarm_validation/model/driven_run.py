"""Step an MJCF with every actuator working. An idle model passes with faults that a driven one shows."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import mujoco
import numpy as np

from openarm_validation.model.engines import MujocoEngine, mujoco_warnings
from openarm_validation.model.kinematics import travel
from openarm_validation.model.robot import Array, Model

STEPS = 1000
# Each target swings once to either side of its start, by this share of its range.
_SWING = 0.25
# Torque motors and bare joints follow their targets as a critically damped oscillator of this frequency, in rad/s.
_BANDWIDTH = 20.0
_LOCKING_RATE = 1e7  # damping over inertia, in 1/s


@dataclass(frozen=True)
class Run:
    """`failure` is empty if all steps ran, with no warning, and the full time elapsed. Figures go by joint name."""

    steps: int
    failure: str
    subject: str
    moved: dict[str, float]
    fastest: dict[str, float]


def driven_run(model: Model, engine: MujocoEngine, home: Mapping[str, float] | None = None) -> Run:
    """Start from the key `home`, or without one from the positions `home`, and run `STEPS` steps."""
    compiled, data = engine.model, mujoco.MjData(engine.model)
    if not compiled.opt.timestep > 0:
        return Run(0, f"the driven run cannot start: the time step is {compiled.opt.timestep:g} s", "", {}, {})
    if "home" in model.keys:
        mujoco.mj_resetDataKeyframe(compiled, data, compiled.key("home").id)
    elif known := {name: q for name, q in (home or {}).items() if name in model.joints and model.joints[name].scalar}:
        data.qpos = engine.positions(list(known), np.array([list(known.values())]))[0]
    start_time = data.time
    names = [name for name, joint in model.joints.items() if joint.scalar]
    ids = [engine.joint_ids[name] for name in names]
    addresses, dofs = compiled.jnt_qposadr[ids], compiled.jnt_dofadr[ids]
    q, v = np.zeros((STEPS, compiled.nq)), np.zeros((STEPS, compiled.nv))
    steps, failure, subject = 0, "", ""
    with mujoco_warnings() as messages:
        try:
            driver = _Driver(model, compiled, data, names, addresses, dofs)
            qpos, qvel = data.qpos, data.qvel
            # A run that diverges is reset by MuJoCo and ends finite: only the warning and the clock tell.
            while steps < STEPS and not messages:
                q[steps], v[steps] = qpos, qvel
                driver.drive(steps)
                mujoco.mj_step(compiled, data)
                steps += not messages
        except mujoco.FatalError as error:
            messages.append(str(error).splitlines()[0])
    q, v = q[:, addresses], v[:, dofs]
    if messages:
        failure = f"the driven run fails at step {steps + 1} of {STEPS}: {messages[0].strip()}"
        subject = names[int(np.argmax(np.abs(v[min(steps, STEPS - 1)])))] if names else ""
    elif not np.isclose(elapsed := data.time - start_time, STEPS * compiled.opt.timestep):
        failure = f"the driven run ends after {elapsed:g} s, not {STEPS * compiled.opt.timestep:g} s"
    moved, fastest = np.ptp(q[: max(steps, 1)], axis=0).tolist(), np.abs(v).max(axis=0).tolist()
    return Run(steps, failure, subject, dict(zip(names, moved, strict=True)), dict(zip(names, fastest, strict=True)))


class _Driver:
    """Servos get moving targets. Motors, and the joints of a model without actuators, get a computed torque."""

    def __init__(self, model: Model, compiled: Any, data: Any, names: list[str], addresses: Array, dofs: Array) -> None:
        self._data, self._ctrl, self._addresses, self._dofs = data, data.ctrl, addresses, dofs
        low, high = np.array([travel(model.joints[name]) for name in names]).reshape(-1, 2).T
        wave = _SWING * np.sin(2 * np.pi * np.arange(STEPS) / STEPS)[:, None]
        self._targets = np.clip(data.qpos[addresses] + wave * (high - low), low, high)
        self._bare = not model.actuators
        # 1 / invweight is the inertia that a joint shows when all others are free: the least, so the gains are stable.
        self._inertia = 1 / np.maximum(compiled.dof_invweight0[dofs], 1e-12)
        self._frequency = min(_BANDWIDTH, 0.2 / compiled.opt.timestep)
        # Some files lock a joint with a huge damping. The force to move it would overflow MuJoCo's accelerations.
        damping = compiled.dof_damping[dofs]
        self._damping = np.where(damping < _LOCKING_RATE * self._inertia, damping, 0.0)

        column = {name: i for i, name in enumerate(names)}
        self._controls = np.tile(data.ctrl, (STEPS, 1))
        self._control_of_torque = np.zeros((compiled.nu, len(names)))
        for i, actuator in enumerate(model.actuators):
            if compiled.actuator_ctrlnum[i] != 1:
                continue
            slot, gears = compiled.actuator_ctrladr[i], np.zeros(len(names))
            for name in actuator.gears.keys() & column.keys():
                gears[column[name]] = actuator.gears[name]
            if gears.any() and actuator.kind == "position servo":
                self._controls[:, slot] = self._targets @ gears * actuator.kp / actuator.gain
            elif gears.any() and actuator.kind == "motor":
                self._controls[:, slot] = 0.0
                self._control_of_torque[slot] = gears / (gears @ gears * actuator.gain)
            else:
                least, most = actuator.control if np.isfinite(actuator.control).all() else (-1.0, 1.0)
                self._controls[:, slot] = (least + most) / 2 + wave[:, 0] * (most - least)
        self._needs_torque = self._bare or bool(self._control_of_torque.any())

    def drive(self, step: int) -> None:
        self._ctrl[:] = self._controls[step]
        if self._needs_torque:
            data = self._data
            q, v = data.qpos[self._addresses], data.qvel[self._dofs]
            wanted = self._frequency / 2 * (self._targets[step] - q)
            torque = 2 * self._frequency * self._inertia * (wanted - v) + self._damping * wanted
            torque += data.qfrc_bias[self._dofs]
            if self._bare:
                data.qfrc_applied[self._dofs] = torque
            else:
                self._ctrl += self._control_of_torque @ torque
