"""How far one body's inertial lies from another's."""

from dataclasses import dataclass

import numpy as np

from openarm_pipeline.base.spatial import SpatialInertia


def tensor_distance(inertia: SpatialInertia, reference: SpatialInertia) -> float:
    """By the Frobenius norm, relative to the reference, or to `inertia` where the reference has no tensor."""
    size = np.linalg.norm(reference.tensor) or np.linalg.norm(inertia.tensor)
    return float(np.linalg.norm(inertia.tensor - reference.tensor) / size) if size else 0.0


@dataclass(frozen=True)
class BodyDistance:
    """Ours less the reference's mass in kg; the COMs' distance in m; and the `tensor_distance`."""

    link: str
    mass: float
    com: float
    tensor: float


def body_distance(link: str, ours: SpatialInertia, reference: SpatialInertia) -> BodyDistance:
    com = float(np.linalg.norm(ours.com - reference.com))
    return BodyDistance(link, ours.mass - reference.mass, com, tensor_distance(ours, reference))
