"""Where shapes reach: mesh vertices, support functions and volumes."""

import numpy as np

from openarm_validation.model.meshes import read_vertices
from openarm_validation.model.robot import Array, Shape
from openarm_validation.text.errors import InputError

_BATCH = 4096  # vertices at a time, to bound memory


def vertices(shape: Shape) -> Array | None:
    """A mesh's scaled vertices in its own frame; None if its file is missing or holds no mesh."""
    if shape.vertices is not None or shape.file is None:
        return shape.vertices
    try:
        return read_vertices(shape.file) * shape.size
    except InputError:
        return None


def reach(shape: Shape, X_FL: Array, directions: Array) -> Array | None:
    """The support function max(p · d) over the shape's points p, for unit directions d in frame F.

    Two convex shapes are the same set exactly when these agree, however their frames were chosen.
    None for a shape without bounds, or whose mesh cannot be read.
    """
    X_FS = X_FL @ shape.X_LS
    d, size = directions @ X_FS[:3, :3], shape.size
    match shape.kind:
        case "sphere":
            local = np.full(len(d), size[0])
        case "box":
            local = np.abs(d) @ size
        case "ellipsoid":
            local = np.linalg.norm(d * size, axis=1)
        case "cylinder":
            local = size[0] * np.linalg.norm(d[:, :2], axis=1) + size[1] * np.abs(d[:, 2])
        case "capsule":
            local = size[0] + size[1] * np.abs(d[:, 2])
        case "mesh" if (points := vertices(shape)) is not None:
            local = np.max([(d @ points[i : i + _BATCH].T).max(axis=1) for i in range(0, len(points), _BATCH)], axis=0)
        case _:
            return None
    return np.asarray(local + directions @ X_FS[:3, 3])


def largest_volume(shape: Shape) -> float:
    """A primitive's volume, or that of a box about a mesh, in its own or its principal axes. Infinite if unknown."""
    size = shape.size
    match shape.kind:
        case "box":
            return float(8 * size.prod())
        case "sphere" | "ellipsoid":
            return float(4 / 3 * np.pi * np.broadcast_to(size, 3).prod())
        case "cylinder" | "capsule":
            return float(np.pi * size[0] ** 2 * (2 * size[1] + (shape.kind == "capsule") * 4 / 3 * size[0]))
        case "mesh" if (points := vertices(shape)) is not None:
            spread = points - points.mean(axis=0)
            principal = spread @ np.linalg.eigh(spread.T @ spread)[1]
            return float(min(np.ptp(each, axis=0).prod() for each in (points, principal)))
    return np.inf
