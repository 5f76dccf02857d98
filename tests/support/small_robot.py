"""A small two-armed robot as plain data that a test may change. `small_robot_files` writes it out."""

from dataclasses import dataclass, field

import numpy as np
from scipy.spatial.transform import Rotation

GRIP_FORCE = 40.0


@dataclass
class Shape:
    name: str
    kind: str
    size: tuple  # half extents; radius and half length; radius; or a mesh's scale
    xyz: tuple = (0, 0, 0)
    rpy: tuple = (0, 0, 0)
    file: str = "wedge.obj"


@dataclass
class Joint:
    name: str
    kind: str
    axis: tuple
    limits: tuple | None
    effort: float
    damping: float = 0.2
    friction: float = 0.05
    armature: float = 0.01
    speed: float = 5.0
    actuator: str | None = "position"
    kp: float = 60.0
    mimic: tuple | None = None  # leader, multiplier, offset


@dataclass
class Link:
    parent: str
    xyz: tuple
    rpy: tuple = (0, 0, 0)
    mass: float = 0.0
    com: tuple = (0, 0, 0)
    tensor: np.ndarray = field(default_factory=lambda: np.zeros((3, 3)))
    joint: Joint | None = None
    shapes: list = field(default_factory=list)


@dataclass
class Robot:
    links: dict
    excludes: list

    def __getitem__(self, name):
        return self.links[name]

    def children(self, name):
        return [child for child, link in self.links.items() if link.parent == name]


def tensor(xx, yy, zz, xy=0.0, xz=0.0, yz=0.0):
    return np.array([[xx, xy, xz], [xy, yy, yz], [xz, yz, zz]], dtype=float)


def rotation(rpy):
    return Rotation.from_euler("xyz", rpy).as_matrix()


def _arm(side, s):
    """The right arm for s = 1, and its mirror image in Y for s = -1. Hands and fingers are the same parts."""
    flip = np.diag([1.0, s, 1.0])

    def link(parent, xyz, rpy, mass, com, entries, joint=None, shapes=()):
        rpy = (s * rpy[0], rpy[1], s * rpy[2])
        return Link(parent, flip @ xyz, rpy, mass, flip @ com, flip @ tensor(*entries) @ flip, joint, list(shapes))

    def finger(number, y, mimic):
        joint = Joint(f"{side}_slide{number}", "prismatic", (0, y, 0), (0, 0.03), GRIP_FORCE, 3.0, 0.0, 0.2, 0.5)
        joint.actuator, joint.kp, joint.mimic = (None if mimic else "tendon"), 2000.0, mimic
        pad = Shape(f"{side}_pad{number}", "box", (0.008, 0.004, 0.025), (0, y * 0.004001, 0.025))
        inertia = tensor(1.2e-5, 1.3e-5, 2e-6, 0, 0, y * 3e-7)
        return Link(f"{side}_hand", (0, 0, 0.03), (0, 0, 0), 0.05, (0, y * 0.004, 0.02), inertia, joint, [pad])

    yaw = Joint(f"{side}_yaw", "revolute", (0, 0, 1), (-1.0, 2.0) if s > 0 else (-2.0, 1.0), 30.0)
    elbow = Joint(f"{side}_elbow", "revolute", (0, 1, 0), (-0.3, 2.8), 20.0)
    roll = Joint(f"{side}_roll", "continuous", (0, 0.6 * s, 0.8), None, 5.0, kp=10.0)
    # fmt: off
    return {
        f"{side}_base": link("pedestal", (0.01, -0.09, 0.4), (0, 0, 0.3), 0.7, (0.002, 0.001, 0.02),
                             (6e-4, 7e-4, 8e-4, 1e-5, 2e-5, 3e-5), None,
                             [Shape(f"{side}_foot", "cylinder", (0.04, 0.03), (0, 0, 0.02))]),
        f"{side}_upper": link(f"{side}_base", (0, 0, 0.04), (0, 0, 0), 1.1, (0.011, 0.005, 0.1),
                              (5e-3, 5.5e-3, 1.1e-3, 1e-4, -2e-4, 3e-4), yaw,
                              [Shape(f"{side}_tube", "cylinder", (0.03, 0.1), (0, 0, 0.1))]),
        f"{side}_fore": link(f"{side}_upper", (0.02, 0.01, 0.22), (0.1, 0.2, -0.3), 0.56, (0.004, -0.006, 0.09),
                             (2e-3, 2.2e-3, 4e-4, 2e-5, 5e-5, -7e-5), elbow,
                             [Shape(f"{side}_beam", "box", (0.02, 0.025, 0.09), (0, 0, 0.09))]),
        f"{side}_wrist": link(f"{side}_fore", (0, 0, 0.21), (0, 0, 0), 0.3, (0.003, 0.002, 0.01),
                              (1.5e-4, 1.8e-4, 1.2e-4, 1e-5, 4e-6, 8e-6), roll,
                              [Shape(f"{side}_ball", "sphere", (0.028,))]),
        f"{side}_hand": Link(f"{side}_wrist", (0, 0, 0.05), (0, 0, s * 0.5), 0.17, (0.001, 0.002, 0.005),
                             tensor(9e-5, 4e-5, 1.1e-4, 5e-6, 1e-6, 2e-6), None,
                             [Shape(f"{side}_palm", "mesh", (1, 1, 1), (0, 0, -0.01))]),
        f"{side}_tcp": Link(f"{side}_hand", (0, 0, 0.07)),
        f"{side}_finger1": finger(1, -1, None),
        f"{side}_finger2": finger(2, 1, (f"{side}_slide1", 1.0, 0.0)),
    }
    # fmt: on


def small_robot():
    post = Shape("post", "box", (0.05, 0.05, 0.18), (0, 0, 0.18))
    pedestal = Link("world", (0, 0, 0), (0, 0, 0), 3.74, (-0.01, 0, 0.2), tensor(0.05, 0.052, 0.007), None, [post])
    excludes = [(f"{side}_{a}", f"{side}_{b}") for side in ("left", "right") for a, b in _EXCLUDED]
    return Robot({"pedestal": pedestal, **_arm("left", -1), **_arm("right", 1)}, excludes)


_EXCLUDED = (("base", "upper"), ("upper", "hand"))


def reframe(robot, name, xyz, rpy):
    """Choose another frame for a link, and rewrite all that is given in it, so that the robot stays the same."""
    link, R, p = robot[name], rotation(rpy), np.array(xyz, dtype=float)

    def angles(matrix):
        return Rotation.from_matrix(matrix).as_euler("xyz")

    link.xyz, link.rpy = link.xyz + rotation(link.rpy) @ p, angles(rotation(link.rpy) @ R)
    link.com, link.tensor = R.T @ (link.com - p), R.T @ link.tensor @ R
    if link.joint:
        link.joint.axis = R.T @ link.joint.axis
    for part in (*link.shapes, *(robot[child] for child in robot.children(name))):
        part.xyz, part.rpy = R.T @ (part.xyz - p), angles(R.T @ rotation(part.rpy))


def merge_into_parent(robot, name):
    """Remove a fixed link, and give its inertial, shapes and children to its parent."""
    reframe(robot, name, -rotation(robot[name].rpy).T @ robot[name].xyz, inverse_angles(robot[name].rpy))
    link = robot.links.pop(name)
    parent = robot[link.parent]
    mass = parent.mass + link.mass
    com = (parent.mass * np.array(parent.com) + link.mass * link.com) / mass
    arms = [(part.mass, np.array(part.com) - com) for part in (parent, link)]
    parent.tensor = parent.tensor + link.tensor + sum(m * (r @ r * np.eye(3) - np.outer(r, r)) for m, r in arms)
    parent.mass, parent.com, parent.shapes = mass, com, parent.shapes + link.shapes
    for child in robot.children(name):
        robot[child].parent = link.parent
    robot.excludes = [tuple(link.parent if each == name else each for each in pair) for pair in robot.excludes]


def inverse_angles(rpy):
    return Rotation.from_euler("xyz", rpy).inv().as_euler("xyz")
