"""Inertials and poses to and from plain values, and an inertial as a mounted link has it."""

import numpy as np

from openarm_pipeline.base.spatial import TENSOR_KEYS, Array, Pose, SpatialInertia
from openarm_pipeline.derive.derivation import Derivation
from openarm_pipeline.description.parts import Inertial
from openarm_pipeline.description.variants import VariantSpec
from openarm_pipeline.model.robot import Joint, Link

Vector = tuple[float, float, float]
Six = tuple[float, float, float, float, float, float]
"""A tensor about the COM: xx, yy, zz, xy, xz, yz, with xy = −∫xy dm."""

ROWS, COLUMNS = zip(*TENSOR_KEYS.values(), strict=True)


def vector(values: Array) -> Vector:
    x, y, z = (values + 0.0).tolist()
    return x, y, z


def six(tensor: Array) -> Six:
    return (*vector(tensor[ROWS[:3], COLUMNS[:3]]), *vector(tensor[ROWS[3:], COLUMNS[3:]]))


def tensor_from_six(entries: Six) -> Array:
    tensor = np.zeros((3, 3))
    tensor[ROWS, COLUMNS] = tensor[COLUMNS, ROWS] = entries
    return tensor


def pose_from_matrix(X: Array) -> Pose:
    """From a 4 × 4 matrix, as validation's models have them."""
    return Pose(X[:3, :3], X[:3, 3])


def as_mounted(inertia: SpatialInertia, link: Link) -> SpatialInertia:
    return inertia.mirrored(link.mirror) if link.mirror else inertia


def own_inertials(variant: VariantSpec) -> dict[str, Inertial]:
    """Those that a mount states for its own copy of a link, by the link's name in the models."""
    return {mount.prefix + link: each for mount in variant.mounts.values() for link, each in mount.inertials.items()}


def described_links(derivation: Derivation) -> dict[str, Link]:
    """The description's own links, unmounted."""
    return {n: Link(n, Joint(n, None, Pose()), body.inertia, described=n) for n, body in derivation.bodies.items()}
