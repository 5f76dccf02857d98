"""Control laws. Each turns measured joint positions and velocities into torques, from the URDF alone."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pinocchio

from openarm_validation.model.robot import Array
from openarm_validation.trials.arm.ik import pose_error
from openarm_validation.trials.arm.paths import Move
from openarm_validation.trials.arm.robot import Chain, Robot
from openarm_validation.trials.arm.simulation import Simulation

_FULL_TORQUE_ERROR = 0.05  # rad: the error at which the joint servo asks for the motor's peak torque
_DAMPING_RATIO = 0.8
_RETUNE_STEPS = 25
_COMPENSATED = 0.9  # of the joints' losses at the measured speed; all of them would leave nothing to stop a joint
_POSTURE_SHARE = 0.02  # of the joint servo's stiffness, for the motion that leaves the TCP still


def modal_damping(mass: Array, stiffness: Array, dt: float) -> Array:
    """The matrix that gives each mode of M ẍ + D ẋ + diag(k) x = 0 the same damping ratio.

    A mode too fast for the time step gets less, since sampled damping is stable only while D dt < M.
    """
    root = np.sqrt(stiffness)
    values, modes = np.linalg.eigh(mass / np.outer(root, root))
    values = np.maximum(values, 0)
    gains = np.minimum(2 * _DAMPING_RATIO * np.sqrt(values), values / dt)
    return np.asarray(np.outer(root, root) * ((modes * gains) @ modes.T))


class JointServo:
    """τ = ID(q*, v*, a*) + losses(v*) + K (q* − q) + D (v* − v)."""

    def __init__(self, robot: Robot, q: Array, dt: float) -> None:
        self.robot, self.dt, self.stiffness = robot, dt, robot.peak / _FULL_TORQUE_ERROR
        self.tune(q)

    def tune(self, q: Array) -> None:
        self.damping = modal_damping(self.robot.mass_matrix(q), self.stiffness, self.dt)

    def feedback(self, sim: Simulation, q: Array, v: Array) -> Array:
        return np.asarray(self.stiffness * (q - sim.q) + self.damping @ (v - sim.v))


def follow(robot: Robot, sim: Simulation, move: Move) -> Iterator[int]:
    """Drives the simulation through a move, and yields each row's index after its step."""
    servo = JointServo(robot, move.q[0], sim.dt)
    for index, (q, v, a, losses) in enumerate(zip(move.q, move.v, move.a, robot.losses(move.v), strict=True)):
        if index % _RETUNE_STEPS == 0:
            servo.tune(q)
        sim.step(robot.torque(q, v, a) + losses + servo.feedback(sim, q, v))
        yield index


def hold(robot: Robot, sim: Simulation, q: Array, duration: float, feedforward: Array | None = None) -> None:
    servo = JointServo(robot, q, sim.dt)
    torque = robot.holding(q) if feedforward is None else feedforward
    for _ in range(sim.steps(duration)):
        sim.step(torque + servo.feedback(sim, q, robot.rest))


class Impedance:
    """τ = Jᵀ (S (K e + D ė) + F) + N τ_posture + ID(q, v, 0) + losses(v), about the pose `q`.

    N = 1 − J⁺J passes only torques that no force at the TCP can balance, so at rest K e equals the outside force.
    With `free`, S = 1 − n nᵀ takes the spring away along that direction and leaves the damper: hybrid control.
    """

    def __init__(
        self, robot: Robot, chain: Chain, q: Array, stiffness: Array, dt: float, free: Array | None = None
    ) -> None:
        self.robot, self.chain, self.posture, self.servo = robot, chain, q, JointServo(robot, q, dt)
        J, M = robot.jacobian(chain, q), robot.mass_matrix(q)[np.ix_(chain.columns, chain.columns)]
        self.damping = modal_damping(np.linalg.inv(J @ np.linalg.solve(M, J.T)), stiffness, dt)
        selection = np.eye(6)
        if free is not None:
            selection[:3, :3] -= np.outer(free, free)
        self.stiffness = selection * stiffness

    def torque(self, sim: Simulation, X_WG: Any, velocity: Array, force: Array) -> Array:
        """Toward a goal that moves without turning, while pushing with `force`."""
        robot, columns, q, v = self.robot, self.chain.columns, sim.q, sim.v
        J = robot.jacobian(self.chain, q)
        inverse = np.linalg.solve(J @ J.T, J).T
        wanted = robot.rest.copy()
        wanted[columns] = inverse[:, :3] @ velocity
        error = pose_error(robot.tcp(self.chain, q), X_WG)
        wrench = self.stiffness @ error + self.damping @ (J @ (wanted - v)[columns])
        wrench[:3] += force
        torque = self.servo.feedback(sim, self.posture, robot.rest)
        posture = _POSTURE_SHARE * torque[columns]
        torque[columns] = J.T @ wrench + posture - inverse @ (J @ posture)
        return np.asarray(torque + robot.torque(q, v, robot.rest) + _COMPENSATED * robot.losses(v))


class Admittance:
    """Integrates m ẍ + d ẋ + k x = F from the measured force, and makes the joint servo follow x."""

    def __init__(self, robot: Robot, chain: Chain, q: Array, mass: float, damper: float, spring: float, dt: float):
        self.robot, self.chain, self.servo, self.dt = robot, chain, JointServo(robot, q, dt), dt
        self.mass, self.damper, self.spring = mass, damper, spring
        self.X_WS, self.q, self.v = robot.tcp(chain, q), q.copy(), robot.rest
        self.offset, self.velocity = np.zeros(3), np.zeros(3)

    def torque(self, sim: Simulation, force: Array) -> Array:
        robot, chain, dt = self.robot, self.chain, self.dt
        self.velocity += dt * (force - self.damper * self.velocity - self.spring * self.offset) / self.mass
        self.offset += dt * self.velocity
        goal = pinocchio.SE3(self.X_WS.rotation, self.X_WS.translation + self.offset)
        J, v = robot.jacobian(chain, self.q), robot.rest.copy()
        v[chain.columns] = J.T @ np.linalg.solve(J @ J.T, pose_error(robot.tcp(chain, self.q), goal)) / dt
        torque = robot.torque(self.q, v, (v - self.v) / dt) + robot.losses(v)
        torque += self.servo.feedback(sim, self.q, self.v)
        torque[chain.columns] -= force @ J[:3]
        self.q, self.v = self.q + dt * v, v
        return torque
