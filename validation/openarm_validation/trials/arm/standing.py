"""MuJoCo's side of balance: a robot that stands free, and the reaction that a simulated motion needs."""

import math
from collections.abc import Sequence

import mujoco
import numpy as np

from openarm_validation.model import Array
from openarm_validation.trials.arm.control import JointServo
from openarm_validation.trials.arm.plant import Plant, load_spec, root_body
from openarm_validation.trials.arm.robot import Limb, Robot
from openarm_validation.trials.arm.support import Reaction, Support

ZMP_LIMIT = 0.001  # m: between a predicted ZMP or tipping point and MuJoCo's
MOVING_ZMP_LIMIT = 0.002  # m: a plant that moves also lags its plan a little
_FLOOR, _FOOT_RADIUS = "trial floor", 0.002
_FOOT_FRICTION = 5.0  # so that it tips and does not slide
_STIFF = (0.999, 0.9999, 1e-4, 0.5, 2.0)
_WATCH_TIME, _TIPPED = 0.3, 2e-4  # s, rad
_SEARCH_RANGE, _BISECTIONS = 0.128, 9  # m of ZMP travel on either side of the prediction


class FreeStanding:
    """The plant unbolted, on a ball at each corner of the support, holding the pose `q`.

    `robot` already carries `load` at each of `limbs`, and `ballast`: a mass and its place on the base.
    """

    def __init__(
        self,
        robot: Robot,
        support: Support,
        q: Array,
        load: float,
        limbs: Sequence[Limb],
        ballast: tuple[float, Array] | None = None,
    ) -> None:
        spec = load_spec(robot, collisions=False)
        root = root_body(robot, spec)
        fixed = Plant(robot, spec).data.body(root.name)
        p_WB, R_WB = fixed.xpos.copy(), fixed.xmat.reshape(3, 3).copy()
        root.add_freejoint()
        apart = {"contype": 0, "conaffinity": 0}
        plane = mujoco.mjtGeom.mjGEOM_PLANE
        spec.worldbody.add_geom(name=_FLOOR, type=plane, size=[0, 0, 1], pos=[0, 0, support.floor], **apart)
        contact = {
            "friction": [_FOOT_FRICTION] * 2 + [0] * 3,
            "solref": [4 * spec.option.timestep, 1],
            "solimp": _STIFF,
        }
        for number, corner in enumerate(support.corners):
            place = (np.array([*corner, support.floor + _FOOT_RADIUS]) - p_WB) @ R_WB
            foot = root.add_geom(name=f"trial foot {number}", size=[_FOOT_RADIUS, 0, 0], pos=place, mass=0, **apart)
            spec.add_pair(geomname1=foot.name, geomname2=_FLOOR, condim=3, **contact)
        if ballast:
            root.add_body(pos=(ballast[1] - p_WB) @ R_WB, mass=ballast[0], ipos=[0, 0, 0], explicitinertial=True)
        self.robot, self.support, self.q, self.plant = robot, support, q, Plant(robot, spec)
        self.plant.load(load, *limbs)
        self._root, self._up = self.plant.data.body(root.name), R_WB[2]

    def lean(self, acceleration: Array) -> Array:
        """Where the base's up axis has gone after a short time on a floor that accelerates; stops once it tips.

        In the floor's frame that only changes gravity, to g − a.
        """
        plant, gravity = self.plant, self.plant.model.opt.gravity.copy()
        plant.model.opt.gravity[:2] -= acceleration
        plant.reset(self.q)
        servo, torque = JointServo(self.robot, self.q, plant.dt), self.robot.holding(self.q, np.append(acceleration, 0))
        for _ in range(plant.steps(_WATCH_TIME)):
            plant.step(torque + servo.feedback(plant, self.q, self.robot.rest))
            lean = self._root.xmat.reshape(3, 3)[:2] @ self._up
            if math.hypot(*lean) > _TIPPED:
                break
        plant.model.opt.gravity[:] = gravity
        return np.asarray(lean)

    def pressure_centre(self) -> Array | None:
        """Of the contact forces on a floor at rest; None if the robot tips."""
        if math.hypot(*self.lean(np.zeros(2))) > _TIPPED:
            return None
        feet = [(contact.pos[:2].copy(), -force[2]) for _, contact, force in self.plant.contacts(_FLOOR)]
        return np.asarray(np.average([place for place, _ in feet], axis=0, weights=[weight for _, weight in feet]))

    def tipping_acceleration(self, direction: Array, predicted: float) -> float:
        """By bisection, the acceleration along `direction` at which it falls backward; NaN if far from `predicted`."""
        span = _SEARCH_RANGE * self.support.frequency(self.robot.com(self.q)) ** 2
        low, high = first = predicted - span, predicted + span
        for _ in range(_BISECTIONS):
            middle = (low + high) / 2
            low, high = (low, middle) if -self.lean(middle * direction) @ direction > _TIPPED / 2 else (middle, high)
        return math.nan if low == first[0] or high == first[1] else (low + high) / 2


class MomentumLog:
    """The ground's reaction from the change of the plant's momentum, which needs none of MuJoCo's accelerations."""

    def __init__(self, plant: Plant) -> None:
        self.plant = plant
        self._rows: list[Array] = []

    def record(self) -> None:
        model, data = self.plant.model, self.plant.data
        mujoco.mj_subtreeVel(model, data)
        self._rows.append(np.array([data.subtree_com[0], data.subtree_linvel[0], data.subtree_angmom[0]]))

    @property
    def com(self) -> Array:
        return np.array(self._rows)[:, 0]

    @property
    def velocity(self) -> Array:
        return np.array(self._rows)[:, 1]

    def reaction(self, interval: float) -> Reaction:
        """At each record, given the time between them."""
        model = self.plant.model
        mass = float(model.body_subtreemass[0])
        linear = mass * self.velocity
        angular = np.array(self._rows)[:, 2] + np.cross(self.com, linear)
        linear_rate, angular_rate = (np.gradient(each, interval, axis=0) for each in (linear, angular))
        return Reaction.of(mass, self.com, linear_rate, angular_rate, model.opt.gravity)
