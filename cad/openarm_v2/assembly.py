"""The whole robot, in the frame of the right arm's base: hanging, every joint at zero, the gripper closed."""

import cadquery as cq

from cad.shared.elbow import link3, link4
from cad.shared.forearm import WRIST, link5, link6
from cad.shared.pedestal import pedestal
from cad.shared.shoulder import JOINT_2, link0, link1, link2
from cad.shared.tree import Instance, Product, at, once

from .cell import cell, lifter
from .finger import finger
from .hand import PIVOT_SPACING, PIVOT_Z, hand

# The stands are beside the arm, clear of it.
PEDESTAL_X = -500.0
CELL_X = 500.0
LIFTER = (185.0, 0.0, 1340.0)  # in the cell, at its lowest

_FINGER_X = -1.43  # of the fingers' frames in the hand


def _hanging(turn: float) -> cq.Location:
    """For a link that is drawn upright: down from joint 2, and turned about its length."""
    return at(0, -JOINT_2, JOINT_2, up="-z", turn=turn)


def _arm() -> Product:
    """The V1's links. The wrist is a quarter turn further round, so joint 6 is about Y and joint 7 about X."""
    sideways = at(up="-y")
    return Product(
        "arm",
        [
            Instance("base_link", link0(with_ring=False), sideways),
            once(link1(), sideways),
            *(once(link(), _hanging(0)) for link in (link2, link3, link4)),
            *(once(link(), _hanging(-90)) for link in (link5, link6)),
        ],
    )


def _gripper() -> Product:
    fingers = [
        once(finger(name, side), at(_FINGER_X, side * PIVOT_SPACING / 2, PIVOT_Z))
        for name, side in (("inner_finger", 1), ("outer_finger", -1))
    ]
    return Product("gripper", [once(hand()), *fingers])


def openarm_v2() -> Product:
    return Product(
        "openarm_v2",
        [
            once(_arm()),
            once(_gripper(), at(0, -JOINT_2, JOINT_2 - WRIST)),
            once(pedestal(), at(x=PEDESTAL_X)),
            once(cell(), at(x=CELL_X)),
            once(lifter(), at(x=CELL_X) * at(*LIFTER)),
        ],
    )
