"""The MJCF in MuJoCo, with torque sources that keep to the motors' limits."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import mujoco
import numpy as np

from openarm_validation.model.engines import mujoco_warnings
from openarm_validation.model.robot import Array
from openarm_validation.readers.manifest import Hand
from openarm_validation.results.values import Measure, at_most
from openarm_validation.text.errors import InputError, unknown
from openarm_validation.trials.arm.robot import Chain, Robot
from openarm_validation.trials.result import TrialResult
from openarm_validation.trials.subject import read_spec

Options = TypeVar("Options")


def watched(trial: Callable[[Options], TrialResult]) -> Callable[[Options], TrialResult]:
    """MuJoCo resets a run that diverges and only warns, so a warning fails the trial."""

    def run(options: Options) -> TrialResult:
        with mujoco_warnings() as messages:
            result = trial(options)
        notes = [*result.notes, *(f"MuJoCo warns: {message}" for message in messages[:3])]
        limit = at_most("warnings from MuJoCo", len(messages), 0)
        return replace(result, notes=notes, limits=[*result.limits, limit])

    return run


@dataclass
class Usage:
    """The largest shares of a motor's torque limit that were asked for, and of its speed that were reached."""

    torque: float = 0.0
    speed: float = 0.0

    def limits(self) -> list[Measure]:
        return [
            at_most("torque asked, of the motor's peak", 100 * self.torque, 100, "%"),
            at_most("speed, of the motor's limit", 100 * self.speed, 100, "%"),
        ]

    def add_holding(self, robot: Robot, q: Array) -> None:
        self.torque = float(np.max(np.abs(robot.holding(q)) / robot.peak, initial=self.torque))

    def add(self, sim: "Simulation") -> None:
        self.torque = float(np.max(sim.asked / sim.strength, initial=self.torque))
        self.speed = float(np.max(sim.fastest / sim.robot.speed, initial=self.speed))


def load_spec(robot: Robot, *, collisions: bool = True) -> Any:
    """The variant's MJCF, for a trial to add to, with a massless body at each TCP to take a load."""
    spec = read_spec(robot.subject.folder / robot.variant.files["MJCF"].model)
    _check_names(robot, spec)
    for geom in () if collisions else spec.geoms:
        geom.contype = geom.conaffinity = 0
    for arm in robot.variant.arms.values():
        if arm.tcp:
            spec.body(arm.tcp).add_body(name=_load_name(arm.tcp), ipos=[0, 0, 0], explicitinertial=True)
    return spec


def root_body(robot: Robot, spec: Any) -> tuple[Any, Array, Array]:
    """The body that carries the whole robot, for a trial to set in motion, with its position and rotation."""
    roots = [body for body in spec.worldbody.bodies if body.find_all(mujoco.mjtObj.mjOBJ_JOINT)]
    if len(roots) != 1:
        raise InputError(f"this trial moves {robot.name!r} as one piece, but it is {len(roots)} separate ones")
    sim, name = Simulation(robot, spec), roots[0].name
    model, fixed = sim.model, sim.data.body(name)
    if not model.body_mass[(model.body_rootid == fixed.id) & (model.body_weldid == 0)].any():
        raise InputError(f"this trial needs the mass of {name!r}, the base of {robot.name!r}, which has none")
    return roots[0], fixed.xpos.copy(), fixed.xmat.reshape(3, 3).copy()


class Simulation:
    """Vectors are in the order of `robot.joints`. Grippers stay position servos.

    Position servos on the arms become torque sources within their force range and the motor's peak torque.
    A motor at its speed limit gives no torque that would make it faster.
    """

    def __init__(self, robot: Robot, spec: Any, *, friction: bool = True, stops: bool = True) -> None:
        self.robot = robot
        self.model = model = spec.compile()
        self.data = mujoco.MjData(model)
        self.dt = float(model.opt.timestep)
        joints, moving = ([model.joint(name).id for name in names] for names in (robot.joints, robot.moving))
        self.places, self.dofs = model.jnt_qposadr[joints], model.jnt_dofadr[joints]
        self._moving_places, self._moving_dofs = model.jnt_qposadr[moving], model.jnt_dofadr[moving]
        motors = [model.actuator(drive.actuator).id for drive in robot.drives]
        self._controls, self._gears = model.actuator_ctrladr[motors], model.actuator_gear[motors, 0]
        self.strength: Array = np.minimum(robot.peak, [_torque_source(model, motor) for motor in motors])
        arms = robot.variant.arms.values()
        for drive in (drive for arm in arms for drive in arm.drives if drive not in robot.drives):
            _torque_source(model, model.actuator(drive.actuator).id)  # on a mimic joint, which its leader moves
        if not friction:
            model.dof_damping[self._moving_dofs] = model.dof_frictionloss[self._moving_dofs] = 0
        if not stops:
            model.jnt_limited[moving] = False
        self._hands = [arm.hand for arm in arms if arm.hand]
        if gripper := robot.subject.manifest.gripper:
            for hand in self._hands:
                _position_servo(model, hand, gripper.kp, gripper.kv)
        self.asked, self.fastest = robot.rest.copy(), robot.rest.copy()
        self.reset(robot.home)

    @property
    def q(self) -> Array:
        return np.asarray(self.data.qpos[self.places])

    @property
    def v(self) -> Array:
        return np.asarray(self.data.qvel[self.dofs])

    @property
    def bias(self) -> Array:
        """The torques of gravity and of the velocities."""
        return np.asarray(self.data.qfrc_bias[self._moving_dofs] @ self.robot.coupling)

    def reset(self, q: Array) -> None:
        """At rest at `q`, with the fingers at home."""
        mujoco.mj_resetData(self.model, self.data)
        self.data.qpos[self._moving_places] = self.robot.spread(q)
        for joint in self.robot.locked:
            self.data.joint(joint).qpos = self.robot.variant.home.get(joint, 0.0)
        for hand in self._hands:
            self.data.actuator(hand.actuator).ctrl = self.data.joint(hand.joints[0]).qpos
        mujoco.mj_forward(self.model, self.data)

    def load(self, mass: float, *chains: Chain) -> None:
        """Sets the point mass at these TCPs. Call `reset` afterwards."""
        for chain in chains:
            self.model.body(_load_name(chain.tcp)).mass = mass
        mujoco.mj_setConst(self.model, self.data)

    def put_fingers(self, chain: Chain, positions: Array) -> None:
        """With the joints that mimic them."""
        for joint, position in zip(chain.hand.joints, positions, strict=True):
            self.data.joint(joint).qpos = position
        for mimic in (each for each in self.robot.urdf.couplings if each.leader == chain.hand.joints[0]):
            self.data.joint(mimic.follower).qpos = mimic.polynomial[0] + mimic.polynomial[1] * positions[0]

    def grip(self, chain: Chain, target: float) -> None:
        """Commands the gripper's servo, as far as its control range goes."""
        actuator = self.model.actuator(chain.hand.actuator)
        self.data.actuator(actuator.id).ctrl = np.clip(target, *actuator.ctrlrange)

    def step(self, torque: Array) -> None:
        v = self.v
        speed = np.abs(v)
        np.maximum(self.asked, np.abs(torque), out=self.asked)
        np.maximum(self.fastest, speed, out=self.fastest)
        torque = np.minimum(np.maximum(torque, -self.strength), self.strength)
        torque[(speed >= self.robot.speed) & (torque * v > 0)] = 0
        self.data.ctrl[self._controls] = torque / self._gears
        mujoco.mj_step(self.model, self.data)

    def steps(self, duration: float) -> int:
        return round(duration / self.dt)

    def times(self, count: int) -> Array:
        """At the start of each of the first steps."""
        return self.dt * np.arange(count, dtype=np.float64)

    def position(self, chain: Chain) -> Array:
        """Of the TCP, at the start of the last step."""
        return np.array(self.data.body(chain.tcp).xpos)

    def overlapping(self, q: Array) -> list[str]:
        """Resets to `q`, and names the pairs of bodies that overlap there by more than the variant allows."""
        self.reset(q)
        deep = self.data.contact.dist < -self.robot.variant.overlap_tolerance
        pairs = self.model.geom_bodyid[self.data.contact.geom[deep]]
        return list(dict.fromkeys(" and ".join(self.model.body(body).name for body in pair) for pair in pairs))

    def contacts(self, geom: str) -> Iterable[tuple[int, Any, Array]]:
        """For each contact of this geom: the other geom's id, the contact, and the force on this one."""
        own, wrench = self.model.geom(geom).id, np.zeros(6)
        for index, (first, second) in enumerate(self.data.contact.geom.tolist()):
            if own in (first, second):
                contact = self.data.contact[index]
                mujoco.mj_contactForce(self.model, self.data, index, wrench)
                force = wrench[:3] @ contact.frame.reshape(3, 3)
                yield (first, contact, force) if own == second else (second, contact, -force)

    def force_on(self, geom: str) -> Array:
        return sum((force for _, _, force in self.contacts(geom)), np.zeros(3))

    def pinch(self, chain: Chain, geom: str) -> tuple[float, float]:
        """The smaller of the two pads' normal forces on a geom, and the least friction coefficient between them."""
        normal, friction = [0.0, 0.0], []
        for other, contact, force in self.contacts(geom):
            for side, pads in enumerate(chain.hand.pads):
                if self.model.geom(other).name in pads:
                    normal[side] += abs(float(force @ contact.frame[:3]))
                    friction.append(float(contact.friction[0]) if contact.dim > 1 else 0.0)
        return min(normal), min(friction, default=0.0)


def add_cube(spec: Any, name: str, size: float, mass: float) -> None:
    """A free cube, whose body, joint and geom have this name."""
    body = spec.worldbody.add_body(
        name=name, mass=mass, inertia=[mass * size**2 / 6] * 3, ipos=[0, 0, 0], explicitinertial=True
    )
    body.add_freejoint(name=name)
    body.add_geom(name=name, type=mujoco.mjtGeom.mjGEOM_BOX, size=[size / 2] * 3)


def _load_name(tcp: str) -> str:
    return f"trial load at {tcp}"


def _check_names(robot: Robot, spec: Any) -> None:
    arms = robot.variant.arms.values()
    hands = [arm.hand for arm in arms if arm.hand]
    for kind, elements, wanted in (
        ("joint", spec.joints, [*robot.moving, *robot.locked]),
        ("actuator", spec.actuators, [*(d.actuator for d in robot.drives), *(hand.actuator for hand in hands)]),
        ("body", spec.bodies, [arm.tcp for arm in arms if arm.tcp]),
    ):
        names = [element.name for element in elements]
        if absent := [name for name in wanted if name not in names]:
            raise InputError(
                f"{robot.variant.files['MJCF'].model}: robot.json names an {unknown(kind, absent[0], names)}"
            )


def _torque_source(model: Any, motor: int) -> float:
    """Makes the actuator's force its control, and returns the most that the MJCF lets it give at the joint."""
    bounds = [np.inf]
    if model.actuator_forcelimited[motor]:
        bounds += np.abs(model.actuator_forcerange[motor]).tolist()
    control = model.actuator_ctrladr[motor]
    if model.actuator_biastype[motor] == mujoco.mjtBias.mjBIAS_NONE and model.actuator_ctrllimited[control]:
        bounds += np.abs(model.actuator_ctrlrange[control] * model.actuator_gainprm[motor, 0]).tolist()
    model.actuator_biastype[motor], model.actuator_biasprm[motor] = mujoco.mjtBias.mjBIAS_NONE, 0
    model.actuator_gainprm[motor, 0], model.actuator_ctrllimited[control] = 1, False
    return float(min(bounds) * abs(model.actuator_gear[motor, 0]))


def _position_servo(model: Any, hand: Hand, kp: float, kv: float) -> None:
    """Closes the loop around a gripper that was built as a force source, over its fingers' travel."""
    motor = model.actuator(hand.actuator).id
    if model.actuator_biastype[motor] == mujoco.mjtBias.mjBIAS_NONE:
        model.actuator_biastype[motor] = mujoco.mjtBias.mjBIAS_AFFINE
        model.actuator_gainprm[motor, 0], model.actuator_biasprm[motor, :3] = kp, (0, -kp, -kv)
        model.actuator_ctrlrange[model.actuator_ctrladr[motor]] = model.joint(hand.joints[0]).range
