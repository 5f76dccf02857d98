"""How large and heavy the robot is, estimated so that a few figures in the wrong unit do not change the answer."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from statistics import median_low

import numpy as np

from openarm_pipeline.base.mesh import Mesh
from openarm_pipeline.base.spatial import Array, SpatialInertia
from openarm_pipeline.derive.assets import all_shapes
from openarm_pipeline.derive.cad_frames import OpenCad
from openarm_pipeline.description import Description
from openarm_pipeline.description.links import ShapeSpec

_LIGHT_MACHINE = 200.0  # kg/m³, over the box around it
_MOST_SLENDER = 30  # no robot's typical link is this many times the side of that box; in millimetres it is 300 times


@dataclass(frozen=True)
class RobotSize:
    length: float
    """Of its larger pieces, in m."""
    measured: float
    """The same from shapes and joints alone, without the masses; zero if there are none."""
    mass: float


def body_length(inertia: SpatialInertia) -> float:
    """The longest side of the uniform box that has this inertia."""
    if inertia.mass <= 0:
        return 0.0
    least, middle, most = inertia.principal_moments()
    return float(np.sqrt(max(6 * (middle + most - least), 0) / inertia.mass))


def mesh_corners(shape: ShapeSpec, meshes: Mapping[Path, Mesh]) -> Array | None:
    """The two ends of the box around a shape's mesh, in metres and before its pose."""
    if shape.mesh not in meshes or shape.mesh is None:
        return None
    vertices = meshes[shape.mesh].vertices
    corners: Array = np.array([vertices.min(axis=0), vertices.max(axis=0)]) * shape.factors
    return corners


def _shape_length(shape: ShapeSpec, meshes: Mapping[Path, Mesh]) -> float:
    if (corners := mesh_corners(shape, meshes)) is not None:
        return float(np.ptp(corners, axis=0).max())
    if shape.capsule:
        return shape.capsule.length + 2 * shape.capsule.radius
    if shape.cylinder:
        return max(shape.cylinder.length, 2 * shape.cylinder.radius)
    return max(shape.box) if shape.box else 2 * (shape.sphere or 0.0)


def robot_size(
    d: Description, cads: Mapping[str, OpenCad], bodies: Mapping[str, SpatialInertia], meshes: Mapping[Path, Mesh]
) -> RobotSize:
    """A CAD file states its unit, so its largest part counts. Of the lengths that were typed, only medians do."""
    shapes = {part.shape: part for cad in cads.values() for part in cad.table.parts if part.shape != "mesh"}
    cad_parts = [*shapes.values(), *(cad.table.parts[0] for cad in cads.values())]
    from_cad = max((body_length(part.unit_inertia) for part in cad_parts), default=0.0)
    mass = sum(body.mass for body in bodies.values())
    from_mass = float(np.cbrt(mass / _LIGHT_MACHINE))
    typed = (
        [float(np.linalg.norm(joint.xyz)) for joint in d.joints.values()],
        [_shape_length(shape, meshes) for _, shape in all_shapes(d)],
        [body_length(body) for body in bodies.values()],
    )
    medians = [median_low(filter(None, lengths)) if any(lengths) else 0.0 for lengths in typed]
    limit = _MOST_SLENDER * max(from_cad, from_mass) or np.inf
    joints, drawn, weighed = (median if median <= limit else 0.0 for median in medians)
    measured = max(from_cad, joints, drawn)
    return RobotSize(max(measured, weighed, from_mass) or 1.0, measured, mass)
