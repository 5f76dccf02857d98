"""Standing on a polygon: the ground's reaction, the zero-moment point (ZMP), tipping, and the loads on bolts."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pinocchio
from scipy.spatial import ConvexHull, QhullError

from openarm_validation.model.kinematics import GRAVITY, norm
from openarm_validation.model.robot import Array
from openarm_validation.text.errors import InputError
from openarm_validation.text.wording import listed
from openarm_validation.trials.arm.robot import Robot, robots_of
from openarm_validation.trials.subject import Subject

G = norm(GRAVITY)
Polygon = Sequence[Sequence[float]]


@dataclass(frozen=True, eq=False)
class Support:
    """A convex polygon, anticlockwise, on a level floor at height `floor`."""

    corners: Array
    floor: float

    @staticmethod
    def around(points: Polygon | Array, floor: float, name: str = "the support") -> "Support":
        """The convex hull of the points, which is what a body tips about."""
        try:
            hull = ConvexHull(np.reshape(points, (-1, 2)))
        except (QhullError, ValueError):
            raise InputError(f"{name} needs three corners or more that are not on one line") from None
        return Support(hull.points[hull.vertices], floor)

    @property
    def normals(self) -> Array:
        """Of the edges, outward."""
        edges = np.roll(self.corners, -1, axis=0) - self.corners
        return np.asarray(edges[:, ::-1] * (1, -1) / np.linalg.norm(edges, axis=1, keepdims=True))

    def margins(self, point: Array) -> Array:
        """How far the point is inside each edge; negative beyond it."""
        return np.asarray(np.sum(self.normals * (self.corners - point[:2]), axis=1))

    def margin(self, point: Array) -> float:
        return float(self.margins(point).min())

    def moved(self, offset: Array) -> "Support":
        return Support(self.corners + offset[:2], self.floor + float(offset[2]))

    def frequency(self, com: Array) -> float:
        """ω = sqrt(g / h) of the linear inverted pendulum."""
        if com[2] <= self.floor:
            raise InputError("the centre of mass is not above the floor, so the robot hangs and cannot tip")
        return math.sqrt(G / (com[2] - self.floor))

    def tipping_acceleration(self, com: Array, direction: Array) -> float:
        """The base's acceleration along a unit vector that takes the ZMP, c − a / ω², over an edge behind it.

        It is 0 for a robot that falls at rest.
        """
        if self.margin(com) <= 0:
            return 0.0
        facing = -self.normals @ direction
        behind = facing > 1e-9
        return float(np.min(self.margins(com)[behind] / facing[behind])) * self.frequency(com) ** 2


@dataclass(frozen=True, eq=False)
class Reaction:
    """What the ground or the bolts exert on the robot, with the moment about the origin. Arrays may be stacked."""

    force: Array
    moment: Array

    @staticmethod
    def of(mass: float, com: Array, linear_rate: Array, angular_rate: Array, gravity: Array = GRAVITY) -> "Reaction":
        """Newton and Euler: F = Ṗ − m g and N = L̇ − c × m g."""
        return Reaction(linear_rate - mass * gravity, angular_rate - np.cross(com, mass * gravity))

    def zmp(self, floor: float) -> Array:
        """The point of the floor about which the reaction has no level moment."""
        F, N = self.force.T, self.moment.T
        return np.asarray(np.array([(floor * F[0] - N[1]) / F[2], (floor * F[1] + N[0]) / F[2]]).T)

    def on_bolts(self, bolts: Array) -> tuple[Array, Array]:
        """Each bolt's tension and shear, for a rigid plate on equal springs: the least forces that make the reaction.

        There is no preload and no prying. Negative tension is pressure on the mount.
        """
        grasp = np.hstack([np.vstack([np.eye(3), pinocchio.skew(bolt)]) for bolt in bolts])
        forces = (np.hstack([self.force, self.moment]) @ np.linalg.pinv(grasp).T).reshape(-1, len(bolts), 3)
        return -forces[..., 2], np.linalg.norm(forces[..., :2], axis=-1)


def standing_robot(subject: Subject, variant: str | None, arm: str | None, needs_footprint: bool) -> Robot:
    """The variant named, else the first that has a footprint, else the first."""
    robots = robots_of(subject, variant, arm)
    robot = next((robot for robot in robots if robot.variant.base), robots[0])
    if needs_footprint and robot.variant.base is None:
        raise InputError(
            f"{listed(each.name for each in robots)} has no footprint; "
            "give --polygon, or a `footing` to the base link in the description"
        )
    return robot


def on_base(robot: Robot, points: Polygon) -> Array:
    """Points of the base link's XY plane, in the world. Without a base link, the plane is the world's."""
    flat = np.c_[np.reshape(points, (-1, 2)), np.zeros(len(points))]
    if robot.variant.base is None:
        return np.asarray(flat)
    frame = robot.model.frames[robot.frame(robot.variant.base.link)]
    if frame.parentJoint or frame.placement.rotation[2, 2] < 1 - 1e-9:
        raise InputError(f"the footprint's link {frame.name!r} must be fixed and upright for this trial")
    return np.asarray(flat @ frame.placement.rotation.T + frame.placement.translation)


def base_support(robot: Robot, polygon: Polygon, name: str) -> Support:
    """A polygon given in the base link's XY plane."""
    placed = on_base(robot, Support.around(polygon, 0.0, name).corners.tolist())
    return Support(placed[:, :2], float(placed[0, 2]))
