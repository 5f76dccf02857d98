"""MuJoCo's side of balance: a robot that stands free, and the reaction that a simulated motion needs."""

import math
from collections.abc import Sequence

import mujoco
import numpy as np

from openarm_validation.model.kinematics import norm
from openarm_validation.model.robot import Array
from openarm_validation.trials.arm.robot import Chain, Robot
from openarm_validation.trials.arm.simulation import Simulation, load_spec, root_body
from openarm_validation.trials.arm.support import G, Reaction, Support
from openarm_validation.trials.gripper.rig import HARD, NO_SLIP

ZMP_LIMIT = 0.001  # m: between a predicted ZMP or tipping point and MuJoCo's
MOVING_ZMP_LIMIT = 0.002  # m: a simulation that moves also lags its plan a little
_FLOOR, _FOOT_RADIUS = "trial floor", 0.002
_LOCKED = 1e6  # an armature that no load turns in the time watched
# A body of size s whose ZMP is δ beyond an edge leans by about δ / s in the time _WATCH sqrt(s / g).
_WATCH, _TIPPED = 1.5, 5e-5  # m
_FIRST_BRACKET, _RESOLUTION = 5e-4, 1e-4  # m of ZMP travel
_WIDENINGS = 7


class FreeStanding:
    """The simulation unbolted, on a ball at each corner of the support, with its joints locked in the pose `q`.

    `robot` already carries `load` at each of `chains`, and `ballast`: a mass and its place on the base.
    """

    def __init__(
        self,
        robot: Robot,
        support: Support,
        q: Array,
        load: float,
        chains: Sequence[Chain],
        ballast: tuple[float, Array] | None = None,
    ) -> None:
        spec = load_spec(robot, collisions=False)
        root, p_WB, R_WB = root_body(robot, spec)
        root.add_freejoint()
        apart = {"contype": 0, "conaffinity": 0}
        plane = mujoco.mjtGeom.mjGEOM_PLANE
        spec.worldbody.add_geom(name=_FLOOR, type=plane, size=[0, 0, 1], pos=[0, 0, support.floor], **apart)
        # MuJoCo drops a contact whose gap opens by a hair, and the robot would rattle. So the feet have a margin and no
        # spring: they only stop moving down or sideways, as on a rigid floor.
        contact = {
            "friction": [NO_SLIP] * 2 + [0] * 3,
            "margin": _FOOT_RADIUS,
            "solref": [0, -0.5 / spec.option.timestep],
            "solimp": HARD,
        }
        for number, corner in enumerate(support.corners):
            place = (np.array([*corner, support.floor + _FOOT_RADIUS]) - p_WB) @ R_WB
            foot = root.add_geom(name=f"trial foot {number}", size=[_FOOT_RADIUS, 0, 0], pos=place, mass=0, **apart)
            spec.add_pair(geomname1=foot.name, geomname2=_FLOOR, condim=3, **contact)
        if ballast:
            root.add_body(pos=(ballast[1] - p_WB) @ R_WB, mass=ballast[0], ipos=[0, 0, 0], explicitinertial=True)
        self.robot, self.support, self.q, self.sim = robot, support, q, Simulation(robot, spec)
        self.sim.load(load, *chains)
        self._root, self._up = self.sim.data.body(root.name), R_WB[2]
        model, com = self.sim.model, robot.com(q)
        model.dof_armature[model.jnt_type[model.dof_jntid] != mujoco.mjtJoint.mjJNT_FREE] = _LOCKED
        model.opt.tolerance = 0  # with the usual one the solver stops early on these stiff feet, and they jump
        self._size = max(norm(com - (*corner, support.floor)) for corner in support.corners)

    def tips(self, acceleration: Array) -> bool:
        """On a floor that accelerates, which in the floor's frame only changes gravity, to g − a."""
        sim, gravity = self.sim, self.sim.model.opt.gravity.copy()
        sim.model.opt.gravity[:2] -= acceleration
        sim.reset(self.q)
        for _ in range(math.ceil(_WATCH * math.sqrt(self._size / G) / sim.dt)):
            mujoco.mj_step(sim.model, sim.data)
            if tipped := self._size * norm(self._root.xmat.reshape(3, 3)[:2] @ self._up) > _TIPPED:
                break
        sim.model.opt.gravity[:] = gravity
        return tipped

    def pressure_centre(self) -> Array | None:
        """Of the contact forces on a floor at rest; None if the robot tips."""
        if self.tips(np.zeros(2)):
            return None
        feet = [(contact.pos[:2].copy(), -force[2]) for _, contact, force in self.sim.contacts(_FLOOR)]
        return np.asarray(np.average([place for place, _ in feet], axis=0, weights=[weight for _, weight in feet]))

    def tipping_acceleration(self, direction: Array, guess: float) -> float:
        """By bisection, the least acceleration along `direction` that tips it; 0 if it falls at rest."""
        scale = self.support.frequency(self.robot.com(self.q)) ** 2
        for span in scale * _FIRST_BRACKET * 4.0 ** np.arange(_WIDENINGS):
            low, high = max(guess - span, 0.0), guess + span
            if self.tips(low * direction):
                if low == 0:
                    return 0.0
            elif self.tips(high * direction):
                break
        else:
            return math.inf
        while high - low > scale * _RESOLUTION:
            middle = (low + high) / 2
            low, high = (low, middle) if self.tips(middle * direction) else (middle, high)
        return float(low + high) / 2


class MomentumLog:
    """The ground's reaction from the change of the robot's momentum, which needs none of MuJoCo's accelerations."""

    def __init__(self, sim: Simulation) -> None:
        self.sim = sim
        self._rows: list[Array] = []

    def record(self) -> None:
        """Call after each step; MuJoCo then still holds the velocities of the step's start."""
        model, data = self.sim.model, self.sim.data
        mujoco.mj_subtreeVel(model, data)
        self._rows.append(np.array([data.subtree_com[0], data.subtree_linvel[0], data.subtree_angmom[0]]))

    def zmp(self, floor: float) -> Array:
        """During each step but the last. A difference over more than one step would round off the ZMP's corners."""
        model = self.sim.model
        mass = float(model.body_subtreemass[0])
        com, velocity, spin = np.array(self._rows).transpose(1, 0, 2)
        momenta = mass * velocity, spin + mass * np.cross(com, velocity)
        linear_rate, angular_rate = (np.diff(each, axis=0) / self.sim.dt for each in momenta)
        return Reaction.of(mass, com[:-1], linear_rate, angular_rate, model.opt.gravity).zmp(floor)
