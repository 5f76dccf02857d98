"""The torso driven along a walk in MuJoCo, with the arms holding a pose and one gripper holding a cube."""

from dataclasses import dataclass

import mujoco
import numpy as np

from openarm_validation.model.kinematics import norm
from openarm_validation.model.robot import Array
from openarm_validation.trials.arm.control import JointServo, hold
from openarm_validation.trials.arm.cube import CubeGrasp
from openarm_validation.trials.arm.gait import Walk
from openarm_validation.trials.arm.robot import Chain, Robot
from openarm_validation.trials.arm.simulation import Simulation, add_cube, load_spec, root_body
from openarm_validation.trials.arm.standing import MomentumLog
from openarm_validation.trials.gripper.rig import wxyz

_CUBE = "trial cube"
_SETTLE_TIME, _INTERVAL = 0.3, 0.005
# The slides that stand in for legs get this many times the robot's inertia, so that the arms cannot shake them.
_SLIDE_INERTIA = 100


@dataclass(frozen=True, eq=False)
class Carried:
    """The weaker pad's least normal force, the friction, the cube's acceleration, and its most slip in a second."""

    normal_force: float
    friction: float
    acceleration: Array
    slip: float


@dataclass(frozen=True, eq=False)
class Ride:
    """Arrays have a row for each of `time`. `zmp` is in the walk's frame."""

    time: Array
    zmp: Array
    torques: Array
    carried: Carried | None


def ride(robot: Robot, chain: Chain, q: Array, walk: Walk, ground: Array, mass: float, grasp: CubeGrasp | None) -> Ride:
    """`ground` is the walk's origin in the world. Joint friction is off.

    `robot` already carries `mass`. MuJoCo has it as a cube in the gripper, or without one as a point at the TCP.
    """
    spec = load_spec(robot)
    root, _, R_WB = root_body(robot, spec)
    inertia, slide = _SLIDE_INERTIA * robot.mass, mujoco.mjtJoint.mjJNT_SLIDE
    for name, axis in zip("xy", R_WB, strict=False):
        root.add_joint(name=f"trial {name}", type=slide, axis=axis, armature=inertia)
    if grasp:
        add_cube(spec, _CUBE, grasp.size, mass)
    sim = Simulation(robot, spec, friction=False)
    slides = [sim.model.joint(f"trial {name}").dofadr[0] for name in "xy"]
    sim.load(0 if grasp else mass, chain)
    sim.reset(q)
    if grasp:
        _put_in_hand(sim, chain, q, grasp)
    hold(robot, sim, q, _SETTLE_TIME)

    time = sim.times(sim.steps(float(walk.times[-1])) + 1)
    every, servo, log = max(sim.steps(_INTERVAL), 1), JointServo(robot, q, sim.dt), MomentumLog(sim)
    torques, pinches, in_hand, velocities = [], [], [], []
    for index, acceleration in enumerate(np.c_[walk.com(time)[2], np.zeros(len(time))]):
        sim.data.qfrc_applied[slides] = (inertia + robot.mass) * acceleration[:2]
        torque = robot.holding(q, acceleration) + servo.feedback(sim, q, robot.rest)
        sim.step(torque)
        log.record()
        if index % every == 0 and index < len(time) - 1:
            torques.append(torque)
            if grasp:
                hand = sim.data.body(chain.tcp)
                pinches.append(sim.pinch(chain, _CUBE))
                in_hand.append((sim.data.body(_CUBE).xpos - hand.xpos) @ hand.xmat.reshape(3, 3))
                velocities.append(sim.data.joint(_CUBE).qvel[:3].copy())
    carried = None
    if grasp:
        normal_force, friction = np.min(pinches, axis=0)
        # MuJoCo's contacts always creep, so over a whole walk the slip would only measure the walk's length.
        later = in_hand[round(1 / (every * sim.dt)) :]
        slip = max(norm(after - before) for before, after in zip(in_hand, later, strict=False))
        carried = Carried(normal_force, friction, np.gradient(velocities, every * sim.dt, axis=0), slip)
    zmp = log.zmp(float(ground[2])) - ground[:2]
    return Ride(time[:-1:every], zmp[::every], np.array(torques), carried)


def _put_in_hand(sim: Simulation, chain: Chain, q: Array, grasp: CubeGrasp) -> None:
    X_WC = sim.robot.tcp(chain, q) * grasp.X_TC
    sim.data.joint(_CUBE).qpos = [*X_WC.translation, *wxyz(X_WC.rotation)]
    sim.put_fingers(chain, grasp.fingers.positions(grasp.seat.travel))
    sim.grip(chain, grasp.target(closed=True))
