"""Faults to plant in the small robot, each with the one cause that a comparison must name."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation

from support.small_robot import Joint, Link, Shape, rotation, tensor


@dataclass(frozen=True)
class Fault:
    name: str
    plant: Callable
    kind: str
    subject: str
    words: str
    only: str = ""  # the one format that can express it


def put(link, **values):
    return lambda robot: vars(robot[link]).update(values)


def put_joint(link, **values):
    return lambda robot: vars(robot[link].joint).update(values)


def put_shape(link, **values):
    return lambda robot: vars(robot[link].shapes[0]).update(values)


def change(link, field, function):
    return lambda robot: setattr(robot[link], field, function(np.array(getattr(robot[link], field), dtype=float)))


def shift(link, field, by):
    return change(link, field, lambda value: value + by)


def both(*steps):
    return lambda robot: [step(robot) for step in steps]


def remove(name):
    def plant(robot):
        del robot.links[name]
        robot.excludes = [pair for pair in robot.excludes if name not in pair]

    return plant


def add(name, link):
    return lambda robot: robot.links.update({name: link})


def _turned(rpy):
    return lambda inertia: rotation(rpy) @ inertia @ rotation(rpy).T


def _about_origin(robot):
    link = robot["right_fore"]
    link.tensor = link.tensor + link.mass * (link.com @ link.com * np.eye(3) - np.outer(link.com, link.com))


def _swap_products(inertia):
    return tensor(*np.diag(inertia), inertia[1, 2], inertia[0, 2], inertia[0, 1])


def _intrinsic_angles(robot):
    robot["right_fore"].rpy = Rotation.from_euler("XYZ", robot["right_fore"].rpy).as_euler("xyz")


def _offset_zero(robot):
    link = robot["right_fore"]
    link.rpy = Rotation.from_matrix(rotation(link.rpy) @ rotation((0, 0.05, 0))).as_euler("xyz")


_IMPOSSIBLE = tensor(2.375e-6, 2.375e-6, 7.5e-7, 1e-6, 1e-6, 1e-6)
_SMALL = tensor(1e-5, 1e-5, 1e-5)
_EXTRA_JOINT = Joint("right_flap", "revolute", (1, 0, 0), (-1, 1), 2.0, kp=1.0)
FORE, ELBOW, SLIDE = "right_fore", "right_elbow", "right_slide2"

# fmt: off
FAULTS = [
    Fault("one gram more", put(FORE, mass=0.561), "mass", FORE, "0.560 kg against 0.561 kg"),
    Fault("a link ten times too heavy", put(FORE, mass=5.6), "mass", FORE, "N·m at right_elbow"),
    Fault("grams for kilograms", put("left_finger1", mass=50.0), "mass", "left_finger1", "50.000 kg"),
    Fault("another density", both(put(FORE, mass=1.12), change(FORE, "tensor", lambda i: 2 * i)),
          "mass", FORE, "1.120"),
    Fault("a negative mass", put(FORE, mass=-0.56), "mass", FORE, "impossible in B"),
    Fault("a wrong pedestal", put("pedestal", mass=13.89), "mass", "pedestal", "no joint carries it"),
    Fault("one gram on the pedestal", put("pedestal", mass=3.741), "mass", "pedestal", "3.741 kg"),
    Fault("the pedestal's COM", put("pedestal", com=(0, 0, 0)), "com", "pedestal", "200 mm apart"),
    Fault("the pedestal's tensor", put("pedestal", tensor=tensor(0.05, 0.052, 0.008)), "tensor", "pedestal", "Izz"),
    Fault("a welded link's mass", put("right_hand", mass=0.2), "mass", "right_hand", "0.170 kg against 0.200 kg"),
    Fault("a TCP with a mass", put("right_tcp", mass=1.0, tensor=_SMALL), "mass", "right_tcp", "1.000 kg"),
    Fault("a mass that only tilted gravity shows", shift("left_upper", "com", (0.002, 0, 0)),
          "com", "left_upper", "at left_yaw with the base tilted"),
    Fault("a COM off by a millimetre", shift(FORE, "com", (0, 0, 0.001)), "com", FORE, "1 mm apart"),
    Fault("a COM not mirrored", change("left_fore", "com", lambda c: c * (1, -1, 1)),
          "com", "left_fore", "12 mm apart"),
    Fault("a COM in millimetres", change(FORE, "com", lambda c: c * 1000), "com", FORE, "COM"),
    Fault("an impossible tensor", put("left_finger2", tensor=_IMPOSSIBLE), "tensor", "left_finger2", "impossible in B"),
    Fault("products dropped", change(FORE, "tensor", lambda i: np.diag(np.diag(i))), "tensor", FORE, "no products"),
    Fault("products negated", change(FORE, "tensor", lambda i: 2 * np.diag(np.diag(i)) - i),
          "tensor", FORE, "opposite signs"),
    Fault("products in the other format's order", change(FORE, "tensor", _swap_products), "tensor", FORE, "5.99 %"),
    Fault("a tensor in g·mm²", change(FORE, "tensor", lambda i: i * 1e9), "tensor", FORE, "1e+09 times"),
    Fault("a tensor about the origin", _about_origin, "tensor", FORE, "tensor differs"),
    Fault("an inertial's yaw dropped", change(FORE, "tensor", _turned((0, 0, np.pi / 2))),
          "tensor", FORE, "same principal moments"),
    Fault("principal moments in another order", change("right_hand", "tensor", _turned((np.pi / 2, 0, 0))),
          "tensor", "right_hand", "same principal moments"),
    Fault("a floored tensor", put("left_finger1", tensor=_SMALL * 10), "tensor", "left_finger1", "tensor differs"),
    Fault("a joint moved", shift(FORE, "xyz", (0, 0, 0.001)), "frame", ELBOW, "origin moved by 1 mm"),
    Fault("a joint moved along its axis", shift("left_upper", "xyz", (0, 0, 0.002)),
          "frame", "left_yaw", "moved by 2 mm"),
    Fault("an origin in millimetres", change(FORE, "xyz", lambda p: p * 1000), "frame", ELBOW, "origin moved"),
    Fault("a joint turned", shift(FORE, "rpy", (0, 0, np.radians(1))), "frame", ELBOW, "turned by 1°"),
    Fault("angles in the wrong order", _intrinsic_angles, "frame", ELBOW, "turned by"),
    Fault("degrees for radians", change(FORE, "rpy", np.degrees), "frame", ELBOW, "turned by"),
    Fault("another zero", _offset_zero, "frame", ELBOW, "its zero differs"),
    Fault("a finger set further out", put("left_finger1", xyz=(0, -0.006, 0.03)),
          "frame", "left_slide1", "its zero differs"),
    Fault("a mount moved", shift("left_base", "xyz", (0, 0.001, 0)), "frame", "left_base", "1 mm"),
    Fault("the pedestal lifted", put("pedestal", xyz=(0, 0, 0.1)), "frame", "pedestal", "100 mm"),
    Fault("a welded link turned", shift("right_hand", "rpy", (0, 0, np.pi / 2)),
          "frame", "right_hand", "turned by 90°"),
    Fault("a TCP moved", put("right_tcp", xyz=(0, 0, 0.08)), "frame", "right_tcp", "moved by 10 mm"),
    Fault("a TCP turned", put("left_tcp", rpy=(np.pi, 0, 0)), "frame", "left_tcp", "turned by 180°"),
    Fault("an axis flipped", put_joint(FORE, axis=(0, -1, 0)), "axis", ELBOW, "axis flipped"),
    Fault("an axis flipped with its limits", put_joint(FORE, axis=(0, -1, 0), limits=(-2.8, 0.3)),
          "axis", ELBOW, "axis flipped"),
    Fault("a slide flipped", put_joint("right_finger2", axis=(0, -1, 0)), "axis", SLIDE, "axis flipped"),
    Fault("another axis", put_joint(FORE, axis=(1, 0, 0)), "axis", ELBOW, "turned by 90°"),
    Fault("a skew axis not mirrored", put_joint("left_wrist", axis=(0, 0.6, 0.8)), "axis", "left_roll", "73.7°"),
    Fault("a slide for a hinge", put_joint(FORE, kind="prismatic"), "joint-type", ELBOW, "revolute against prismatic"),
    Fault("a joint welded", put(FORE, joint=None), "joint-type", ELBOW, "revolute against fixed"),
    Fault("a weld with a joint", put("right_hand", joint=_EXTRA_JOINT), "joint-type", "right_flap", "fixed against"),
    Fault("a base set free", put("pedestal", joint=Joint("free", "floating", (0, 0, 1), None, 0)),
          "joint-type", "", "fixed against floating"),
    Fault("a joint renamed", put_joint(FORE, name="elbow_r"), "name", ELBOW, "is called elbow_r"),
    Fault("a finger left out", remove("right_finger2"), "missing", SLIDE, "only in A"),
    Fault("a camera added", add("camera", Link("right_hand", (0.03, 0, 0), mass=0.07, tensor=_SMALL)),
          "missing", "camera", "only in B"),
    Fault("a finger on the wrong link", put("right_finger1", parent=FORE),
          "parent", "right_slide1", "against right_fore"),
    Fault("a TCP on the wrong link", put("right_tcp", parent=FORE), "parent", "right_tcp", "against right_elbow"),
    Fault("a limit changed", put_joint(FORE, limits=(-0.3, 2.79)), "limits", ELBOW, "(-0.3, 2.79) rad"),
    Fault("limits not mirrored", put_joint("left_upper", limits=(-1, 2)), "limits", "left_yaw", "(-2, 1) rad against"),
    Fault("limits lost", put_joint(FORE, kind="continuous", limits=None), "limits", ELBOW, "against none"),
    Fault("limits on a continuous joint", put_joint("left_wrist", kind="revolute", limits=(-3, 3)),
          "limits", "left_roll", "none against"),
    Fault("another effort", put_joint(FORE, effort=27.0), "effort|actuator", ELBOW, "27"),
    Fault("half the grip force", both(put_joint("right_finger1", effort=20.0), put_joint("right_finger2", effort=20.0)),
          "effort|actuator", "right_slide1", "20"),
    Fault("other damping", put_joint(FORE, damping=0.25), "damping", ELBOW, "0.2 N·m·s/rad against 0.25"),
    Fault("friction lost", put_joint(FORE, friction=0.0), "friction", ELBOW, "0.05 N·m against 0 N·m"),
    Fault("a coupling deleted", put_joint("right_finger2", mimic=None), "coupling", SLIDE, "against none"),
    Fault("a coupling doubled", put_joint("right_finger2", mimic=("right_slide1", 2, 0)),
          "coupling", SLIDE, "against 2 × right_slide1"),
    Fault("a coupling reversed", put_joint("right_finger2", mimic=("right_slide1", -1, 0.02)),
          "coupling", SLIDE, "against -1 × right_slide1 + 0.02"),
    Fault("a coupling offset", put_joint("right_finger2", mimic=("right_slide1", 1, 0.001)),
          "coupling", SLIDE, "0.001"),
    Fault("a coupling to the other arm", put_joint("right_finger2", mimic=("left_slide1", 1, 0)),
          "coupling", SLIDE, "1 × right_slide1 against 1 × left_slide1"),
    Fault("a shape moved", put_shape(FORE, xyz=(0, 0, 0.092)), "collision", FORE, "moved by 2 mm"),
    Fault("a shape turned", put_shape(FORE, rpy=(0, 0, np.pi / 2)), "collision", FORE, "turned by 90°"),
    Fault("full sizes for half sizes", put_shape(FORE, size=(0.04, 0.05, 0.18)), "collision", FORE, "half sizes"),
    Fault("a box for a sphere", put_shape("left_wrist", kind="box", size=(0.028,) * 3),
          "collision", "left_wrist", "is a box in B"),
    Fault("a mesh mirrored", put_shape("left_hand", size=(1, -1, 1)), "collision", "left_hand", "has scale"),
    Fault("a shape left out", put(FORE, shapes=[]), "collision", FORE, "only in A: box right_beam"),
    Fault("a shape added", put("left_tcp", shapes=[Shape("tip", "sphere", (0.005,))]),
          "collision", "left_tcp", "only in B"),
    Fault("an exclude lost", lambda robot: robot.excludes.remove(("left_base", "left_upper")),
          "exclude", "left_base", "left_upper is excluded only in A"),
    Fault("an exclude added", lambda robot: robot.excludes.append(("left_hand", "right_hand")),
          "exclude", "left_hand", "only in B"),
    Fault("another speed limit", put_joint(FORE, speed=6.0), "velocity", ELBOW, "5 rad/s against 6", only="urdf"),
    Fault("other armature", put_joint(FORE, armature=0.02), "armature", ELBOW, "0.01 kg·m² against 0.02", only="mjcf"),
    Fault("a motor for a servo", put_joint(FORE, actuator="motor"), "actuator", ELBOW, "against a motor", only="mjcf"),
    Fault("another gain", put_joint("right_finger1", kp=900.0), "actuator", "right_slide1", "kp 2000", only="mjcf"),
    Fault("an actuator lost", put_joint(FORE, actuator=None), "actuator", ELBOW, "no actuator", only="mjcf"),
]
# fmt: on
