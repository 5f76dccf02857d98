"""The whole robot, in the frame of link0 of the single upright right arm with every joint at zero."""

from cad.shared.elbow import link3, link4
from cad.shared.forearm import WRIST, link5, link6
from cad.shared.pedestal import pedestal
from cad.shared.shoulder import link0, link1, link2
from cad.shared.tree import Product, at, once

from .end_effector import end_effector

PEDESTAL_X = -500.0  # beside the arm, clear of it


def openarm_v1() -> Product:
    arm = Product("arm", [once(link()) for link in (link0, link1, link2, link3, link4, link5, link6)])
    return Product("openarm_v1", [once(arm), once(end_effector(), at(z=WRIST)), once(pedestal(), at(x=PEDESTAL_X))])
