"""The evidence's poses and inertias as Pinocchio's. `X_AB` is frame B's pose in frame A."""

from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

import numpy as np
import pinocchio

from openarm_validation.model.robot import Array
from openarm_validation.readers.evidence import Joint, Posed, Stated

SE3: TypeAlias = Any
Inertia: TypeAlias = Any


def placement(posed: Posed) -> SE3:
    return pinocchio.SE3(pinocchio.rpy.rpyToMatrix(*posed.rpy), np.array(posed.xyz))


def shift(vector: Array) -> SE3:
    return pinocchio.SE3(np.eye(3), vector)


def turn(vector: Array, through: Array) -> SE3:
    """About the line along `vector` through a point, by the vector's length."""
    return shift(through) * pinocchio.SE3(pinocchio.exp3(vector), np.zeros(3)) * shift(-through)


def in_parent(joint: Joint, q: float) -> SE3:
    """X_PL: the link in its parent, with the joint at `q`."""
    motion = q * np.array(joint.axis or (0.0, 0.0, 0.0))
    return placement(joint) * (shift(motion) if joint.type == "prismatic" else turn(motion, np.zeros(3)))


def flips(axis: str) -> Array:
    """−1 for the mirrored coordinate, and 1 for the others."""
    return np.where(np.arange(3) == "xyz".index(axis), -1.0, 1.0)


def mirrored_pose(X: SE3, axis: str) -> SE3:
    signs = flips(axis)
    return pinocchio.SE3(np.outer(signs, signs) * X.rotation, signs * X.translation)


def solid(figures: Sequence[float]) -> Inertia:
    mass, x, y, z, xx, yy, zz, xy, xz, yz = figures
    return pinocchio.Inertia(mass, np.array([x, y, z]), np.array([[xx, xy, xz], [xy, yy, yz], [xz, yz, zz]]))


def stated(inertial: Stated) -> Inertia:
    t, sign = inertial.tensor, -1 if inertial.tensor.products == "integrals" else 1
    centred = solid((inertial.mass, 0, 0, 0, t.xx, t.yy, t.zz, sign * t.xy, sign * t.xz, sign * t.yz))
    return placement(Posed(xyz=inertial.com, rpy=inertial.rpy)).act(centred)


def with_mass(mass: float, shape: Inertia) -> Inertia:
    """The same distribution with another mass."""
    return pinocchio.Inertia(mass, shape.lever, shape.inertia * mass / shape.mass)


def total(inertias: Iterable[Inertia]) -> Inertia:
    return sum(inertias, pinocchio.Inertia.Zero())


def mirrored_inertia(inertia: Inertia, axis: str) -> Inertia:
    signs = flips(axis)
    return pinocchio.Inertia(inertia.mass, signs * inertia.lever, np.outer(signs, signs) * inertia.inertia)
