"""Which links are rigid bodies, and their inertials.

Engines make up a mass for a body that states none, so a massless link is a plain frame where it can be. One that must
be a body borrows a share of a link that it is welded to, which leaves their sum as it was.
"""

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from openarm_pipeline.base.spatial import Pose, SpatialInertia
from openarm_pipeline.emit.numbers import tensor_entries
from openarm_pipeline.emit.usd.prims import is_identity
from openarm_pipeline.model.robot import Joint, Link, Robot
from openarm_validation.model.robot import WORLD

SHARE = 1e-3
# For a body with nothing to borrow from, such as the cross of a universal joint.
_TOKEN = SpatialInertia(1e-9, np.zeros(3), 1e-12 * np.eye(3))
_JACOBI_SWEEPS = 8  # the products fall quadratically: five reach rounding


def with_origin(robot: Robot) -> Robot:
    """With a link at the origin that carries all that is fixed, unless the first base stands there.

    Isaac Lab puts an articulation's first body at the pose that a task gives for the robot.
    """
    bases = [link for link in robot.links if link.joint.parent is None and link.joint.welds]
    if not bases or is_identity(bases[0].joint.origin):
        return robot
    origin = Link(WORLD, Joint(f"{WORLD}_joint", None, Pose()), SpatialInertia(0.0, np.zeros(3), np.zeros((3, 3))))
    names = {link.name for link in bases}
    links = (replace(x, joint=replace(x.joint, parent=WORLD)) if x.name in names else x for x in robot.links)
    return replace(robot, links=(origin, *links))


def body_inertias(robot: Robot, X_WL: Mapping[str | None, Pose]) -> dict[str, SpatialInertia]:
    """For each link that is a rigid body. Isaac Lab can follow only those, so each tool centre point is one."""
    tcps = {arm.tcp for arm in robot.arms}
    inertias = {link.name: link.inertia for link in robot.links if link.inertia.mass}
    for links in robot.rigid_bodies().values():
        lender = max(links, key=lambda link: link.inertia.mass)
        massless = [link for link in links if not link.inertia.mass]
        borrowers = [link for link in massless if link is links[0] or link.collisions or link.name in tcps]
        for link in massless:
            if link.inertia.tensor.any():
                inertias[link.name] = SpatialInertia(_TOKEN.mass, link.inertia.com, link.inertia.tensor)
        borrowers = [link for link in borrowers if link.name not in inertias]
        share = min(SHARE, 0.5 / max(len(borrowers), 1))
        for link in borrowers:
            borrowed = lender.inertia.scaled(share).transformed(X_WL[link.name].inverse() @ X_WL[lender.name])
            inertias[link.name] = borrowed if borrowed.mass else _TOKEN
        if lender.inertia.mass:
            inertias[lender.name] = lender.inertia.scaled(1 - share * len(borrowers))
    return inertias


def principal_axes(inertia: SpatialInertia) -> tuple[Pose, tuple[float, ...]]:
    """The principal frame and its moments.

    Jacobi's rotations are the smallest that do, so the axes stay near the link's own and a small change of the tensor
    makes a small change in the file. LAPACK's choice of order and sign differs between machines.
    """
    tensor = np.array(tensor_entries(inertia.tensor.ravel()), dtype=float).reshape(3, 3)
    noise, axes = 1e-13 * np.abs(tensor).max(), np.eye(3)
    for i, j in ((0, 1), (0, 2), (1, 2)) * _JACOBI_SWEEPS:
        if abs(tensor[i, j]) > noise:
            gap = tensor[i, i] - tensor[j, j]
            angle = math.atan(2 * tensor[i, j] / gap) / 2 if abs(gap) > noise else math.pi / 4
            turn = np.eye(3)
            turn[i, i] = turn[j, j] = math.cos(angle)
            turn[i, j], turn[j, i] = -math.sin(angle), math.sin(angle)
            tensor, axes = turn.T @ tensor @ turn, axes @ turn
    return Pose(axes), tuple(map(float, tensor_entries(np.diag(tensor))))
