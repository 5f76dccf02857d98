"""Driving and measuring a gripper that is off its arm. The world is the grasp frame G; gravity starts at zero."""

import math
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import mujoco
import numpy as np

from openarm_validation.model.engines import mujoco_warnings
from openarm_validation.model.kinematics import inverse
from openarm_validation.model.robot import Array
from openarm_validation.text.errors import InputError
from openarm_validation.trials.gripper.fingers import body_pose
from openarm_validation.trials.gripper.hand import HandModel
from openarm_validation.trials.gripper.rig import CARRIAGE, CARRIAGE_MASS, LOAD, Load, assemble
from openarm_validation.trials.motion import minimum_jerk
from openarm_validation.trials.result import Diverged

DOWN = np.array([0.0, 0.0, 1.0])  # the hand points at the floor
_Y = np.array([0.0, 1.0, 0.0])
SETTLE = 0.25  # s; over ten time constants of a finger's servo
_BANDWIDTH = 0.25  # of the carriage's servo, in radians for each time step
_TRIMS = 8
_LOOP_STEP = 0.05  # of the stroke; small enough that a loop keeps its assembly


@dataclass(frozen=True, eq=False)
class Touch:
    """One contact of a finger. `force` is on the finger, and `normal` points into it."""

    side: int
    on_pad: bool
    point: Array
    normal: Array
    force: Array
    normal_force: float
    friction: float
    torsion: float
    dimension: int
    priority: int


@dataclass(frozen=True, eq=False)
class Carried:
    """One row for each step: the carriage's acceleration, and the load's place and speed against the carriage."""

    acceleration: Array
    slip: Array
    slip_speed: Array


class Bench:
    def __init__(self, hand: HandModel, load: Load | None = None, moving: bool = False) -> None:
        try:
            with mujoco_warnings(), warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Attaching a spec with an empty prefix")  # about saving it
                self.model = model = assemble(hand, load, moving)
        except ValueError as error:
            raise InputError(
                f"{hand.label}: MuJoCo refuses the gripper alone: {' '.join(str(error).split())}"
            ) from None
        if lost := [n for n in hand.actuators if mujoco.mj_name2id(model, mujoco.mjtObj.mjOBJ_ACTUATOR, n) < 0]:
            raise InputError(f"{hand.label}: the actuator {lost[0]} does not drive the gripper")
        model.opt.gravity, model.opt.jacobian = 0, mujoco.mjtJacobian.mjJAC_DENSE
        self.hand, self.load, self.data = hand, load, mujoco.MjData(model)
        self.dofs = [model.joint(name).dofadr[0] for name in hand.joints]
        self._positions = [model.joint(name).qposadr[0] for name in hand.joints]
        self._fingers = [model.body(name).weldid[0] for name in hand.fingers]
        self._pads = {model.geom(name).id for side in hand.pads for name in side}
        own = range(3 * moving, model.nv - (6 if load and not load.fixed else 0))
        self._linkage = [dof for dof in own if dof not in self.dofs]

    @property
    def travel(self) -> Array:
        return np.asarray((self.data.qpos[self._positions] - self.hand.shape.closed) * self.hand.shape.opening)

    def _loops(self) -> tuple[Array, Array]:
        """The equality constraints' errors and their Jacobian."""
        mujoco.mj_fwdPosition(self.model, self.data)
        data = self.data
        return data.efc_pos[: data.ne].copy(), data.efc_J.reshape(-1, self.model.nv)[: data.ne].copy()

    def place(self, travel: float) -> None:
        """Puts the fingers at `travel`, at rest, and any linkage where its loops close."""
        start = float(self.travel.mean())
        steps = math.ceil(abs(travel - start) / (_LOOP_STEP * self.hand.shape.stroke)) if self._linkage else 0
        for each in [*np.linspace(start, travel, steps, endpoint=False), travel]:
            self.data.qpos[self._positions] = self.hand.shape.positions(each)
            for _ in range(6 if self._linkage else 0):
                error, jacobian = self._loops()
                step = np.zeros(self.model.nv)
                step[self._linkage] = np.linalg.lstsq(jacobian[:, self._linkage], -error, rcond=1e-9)[0]
                mujoco.mj_integratePos(self.model, self.data.qpos, step, 1)
        self.data.qvel[:] = 0
        mujoco.mj_forward(self.model, self.data)

    def tangent(self) -> Array:
        """The velocity of every joint when the fingers open at a unit rate."""
        velocity, jacobian = np.zeros(self.model.nv), self._loops()[1]
        velocity[self.dofs] = self.hand.shape.opening
        if self._linkage:
            velocity[self._linkage] = np.linalg.lstsq(jacobian[:, self._linkage], -jacobian @ velocity, rcond=1e-9)[0]
        return velocity

    def loop_error(self) -> float:
        return float(np.abs(self._loops()[0]).max(initial=0))

    def squeeze(self, force: float | None = None) -> None:
        """Sets the controls for `force` on each jaw where the fingers now stand; None is as hard as they go."""
        model, data = self.model, self.data
        data.qvel[:] = self.tangent()
        mujoco.mj_fwdVelocity(model, data)
        rates, data.qvel[:] = data.actuator_velocity.copy(), 0
        for actuator in (model.actuator(name) for name in self.hand.actuators):
            rate, gain, (bias, stiffness, _) = rates[actuator.id], actuator.gainprm[0], actuator.biasprm[:3]
            if abs(rate * gain) < 1e-12:
                raise InputError(f"{self.hand.label}: the actuator {actuator.name} does not move the fingers")
            end = int(rate * gain < 0)
            if force is None and actuator.ctrllimited[0]:
                data.ctrl[actuator.id] = actuator.ctrlrange[end]
                continue
            if force is not None:
                wanted = -force * self.hand.shape.rate(float(self.travel.mean())) / (rate * len(self.hand.actuators))
            elif stiffness:  # a servo with no range: aim at the closed stop
                wanted = stiffness * rate * self.travel.mean()
            elif actuator.forcelimited[0]:
                wanted = actuator.forcerange[int(rate < 0)]
            else:
                raise InputError(f"{self.hand.label}: the actuator {actuator.name} has no limit; give --force")
            data.ctrl[actuator.id] = (wanted - bias - stiffness * data.actuator_length[actuator.id]) / gain

    def grasp(self, force: float | None = None, closing: float = 0.0) -> None:
        """Closes on the load from the first touch, and lets it settle. The force rises over `closing` seconds."""
        assert self.load is not None
        self.place(self.load.seat.travel)
        self.squeeze(0)
        slack = self.data.ctrl.copy()
        self.squeeze(force)
        for controls in np.linspace(slack, self.data.ctrl.copy(), self.steps(closing) + 1)[1:]:
            self.data.ctrl = controls
            self.run(0)
        self.run(SETTLE)
        if force is not None:
            self._trim(force)

    def _trim(self, force: float) -> None:
        """A servo loses force as the pads sink in, so it is aimed again from where they have come to rest.

        Fingers that turn may touch nearer to their pivots than the pads' centres are, and are then asked for less.
        """
        asked = force
        for _ in range(_TRIMS):
            if not (found := self.jaw_forces().mean()) or abs(found / force - 1) < 1e-4:
                break
            asked *= force / found if self.hand.shape.turn else 1
            self.squeeze(asked)
            self.run(SETTLE)
        if abs((found := self.jaw_forces().mean()) / force - 1) > 0.01:
            raise InputError(f"--force {force:g} N cannot be set: on this object a jaw gives {found:.4g} N")

    def steps(self, seconds: float) -> int:
        return max(round(seconds / self.model.opt.timestep), 1)

    @contextmanager
    def _watched(self) -> Iterator[None]:
        with mujoco_warnings() as messages:
            yield
        if self.data.warning.number.any():
            raise Diverged(self.hand.label, " ".join(" ".join(messages[:1]).split()))

    def run(self, seconds: float) -> None:
        """At least one step."""
        with self._watched():
            mujoco.mj_step(self.model, self.data, self.steps(seconds))

    def record(self, seconds: float) -> Array:
        """Each finger's travel, now and after each step."""
        rows = [self.travel]
        with self._watched():
            for _ in range(self.steps(seconds)):
                mujoco.mj_step(self.model, self.data)
                rows.append(self.travel)
        return np.array(rows)

    def carry(self, move: Array, duration: float, rest: float) -> Carried:
        """Servos the carriage along a minimum-jerk `move`, then keeps it still for `rest` seconds.

        The servo is an applied force. An actuator's damping would be integrated implicitly, after the contact forces
        are solved, and the carriage would then move from under the load.
        """
        model, data, h = self.model, self.data, self.model.opt.timestep
        position, velocity, omega = data.qpos, data.qvel, _BANDWIDTH / h
        start, rows = position[:3].copy(), [np.r_[velocity[:3], position[-7:-4] - position[:3]]]
        with self._watched():
            for step in range(self.steps(duration + rest)):
                s, rate, _ = minimum_jerk(step * h, duration)
                wanted = omega**2 * (start + s * move - position[:3]) + 2 * omega * (rate * move - velocity[:3])
                data.qfrc_applied[:3] = CARRIAGE_MASS * wanted
                mujoco.mj_step(model, data)
                rows.append(np.concatenate([velocity[:3], position[-7:-4] - position[:3]]))
        # Velocities are differenced since `qacc` is not what an implicit integrator applies.
        states = np.array(rows)
        change = np.diff(states, axis=0) / h
        return Carried(change[:, :3], states[1:, 3:] - states[0, 3:], np.linalg.norm(change[:, 3:], axis=1))

    def load_pose(self) -> Array:
        """X_GL, the load against the carriage."""
        mujoco.mj_kinematics(self.model, self.data)
        return np.asarray(inverse(body_pose(self.data, CARRIAGE)) @ body_pose(self.data, LOAD))

    def touches(self) -> list[Touch]:
        """The contacts that bear on the fingers."""
        model, found, force = self.model, [], np.zeros(6)
        for index, contact in enumerate(self.data.contact):
            mujoco.mj_contactForce(model, self.data, index, force)
            frame = contact.frame.reshape(3, 3)  # its first row points into the second geom
            for geom, sign in zip(contact.geom, (-1, 1), strict=True):
                body = model.geom_bodyid[geom]
                if model.body_weldid[body] in self._fingers and model.body(body).name != LOAD and force[0] > 0:
                    side = self._fingers.index(model.body_weldid[body])
                    sliding, torsion = contact.friction[0] * (contact.dim > 1), contact.friction[2] * (contact.dim > 3)
                    where = contact.pos.copy(), sign * frame[0], sign * force[:3] @ frame
                    on_pad, priority = geom in self._pads, model.geom_priority[geom]
                    found.append(Touch(side, on_pad, *where, force[0], sliding, torsion, contact.dim, priority))
        return found

    def jaw_forces(self, along: Array = _Y) -> Array:
        """What pushes each side open."""
        touches = self.touches()
        first, second = (sum(touch.force @ along for touch in touches if touch.side == side) for side in (0, 1))
        return np.array([first, -second], dtype=float)

    def friction(self) -> float:
        """The contacts' sliding friction, weighted by their normal forces."""
        touches = self.touches()
        total = sum(touch.normal_force for touch in touches)
        return float(sum(touch.friction * touch.normal_force for touch in touches) / total) if touches else 0.0

    def moving_mass(self) -> tuple[float, float]:
        """Twice the kinetic energy when the fingers open at a unit rate: that of the parts, and that of the rotor."""
        velocity, momentum = self.tangent(), np.zeros(self.model.nv)
        mujoco.mj_mulM(self.model, self.data, momentum, velocity)
        rotor = float(self.model.dof_armature @ velocity**2)
        return float(velocity @ momentum) - rotor, rotor
