"""The whole robot, in the frame of link0 of the single upright right arm with every joint at zero."""

from .elbow import link3, link4
from .end_effector import end_effector
from .forearm import WRIST, link5, link6
from .pedestal import pedestal
from .shoulder import link0, link1, link2
from .tree import Product, at, once

PEDESTAL_X = -500.0  # beside the arm, clear of it


def openarm_v1() -> Product:
    arm = Product("arm", [once(link()) for link in (link0, link1, link2, link3, link4, link5, link6)])
    return Product("openarm_v1", [once(arm), once(end_effector(), at(z=WRIST)), once(pedestal(), at(x=PEDESTAL_X))])
