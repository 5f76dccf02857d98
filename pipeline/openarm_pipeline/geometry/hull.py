"""A convex hull of few vertices. Qhull can stop early too (`TAn`), but fits worse and depends on the points' order."""

import numpy as np
from numpy.typing import NDArray

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.base.mesh import Mesh
from openarm_pipeline.base.reuse import reusable
from openarm_pipeline.base.spatial import Array

# On a grid of this many steps, orientation tests are exact in 64-bit integers, so every machine decides alike.
_STEPS = 1 << 19
_FLAT = 4  # steps; a point no further out than this is rounding

Integers = NDArray[np.int64]


def is_flat(points: Array) -> bool:
    """Whether the points are too few, or too nearly in one plane, to have a hull."""
    if len(points) < 4:
        return True
    centred = points - points.mean(axis=0)
    extents = np.ptp(centred @ np.linalg.eigh(centred.T @ centred)[1], axis=0)
    return bool(extents[0] <= 8 * _FLAT / _STEPS * extents.max())


@reusable
def convex_hull(points: Array, max_vertices: int) -> Mesh:
    """The hull of at most `max_vertices` of the points (n, 3), grown by always adding the one furthest outside.

    With enough vertices it is the whole hull, to 1e-5 of its size; with fewer it lies inside that.
    """
    if max_vertices < 4:
        raise InputError(f"a convex hull needs at least 4 vertices, not {max_vertices}")
    points = np.asarray(points, dtype=np.float64)
    if len(points) < 4 or not np.isfinite(points).all() or not np.ptp(points, axis=0).any():
        raise InputError("a convex hull needs at least 4 different, finite points")
    scaled = (points - points.min(axis=0)) * (_STEPS / np.ptp(points, axis=0).max())
    codes, source = np.unique(np.round(scaled).astype(np.int64) @ (1 << 40, 1 << 20, 1), return_index=True)
    grid = (codes[:, None] >> (40, 20, 0)) & ((1 << 20) - 1)

    faces = _tetrahedron(grid)
    outside = np.arange(len(grid))
    normals, offsets = _planes(grid, faces)
    heights, above = _highest(grid, normals, offsets)
    alive = np.ones(4, dtype=bool)
    while alive.sum() // 2 + 2 < max_vertices:  # Euler's formula
        keep = heights > _FLAT
        outside, heights, above = outside[keep], heights[keep], above[keep]
        if not len(outside):
            break
        apex = int(outside[np.argmax(heights)])
        visible = alive & (normals @ grid[apex] > offsets)
        edges = {(face[k], face[(k + 1) % 3]) for face in faces[visible].tolist() for k in range(3)}
        cone = np.array([(a, b, apex) for a, b in sorted(edges) if (b, a) not in edges])
        cone_normals, cone_offsets = _planes(grid, cone)
        # A point above a face that goes is now inside, or above one of the new faces.
        orphans = visible[above]
        heights[orphans], highest = _highest(grid[outside[orphans]], cone_normals, cone_offsets)
        above[orphans] = highest + len(faces)
        faces, alive = np.vstack([faces, cone]), np.concatenate([alive & ~visible, np.ones(len(cone), dtype=bool)])
        normals, offsets = np.vstack([normals, cone_normals]), np.concatenate([offsets, cone_offsets])
    used, index = np.unique(faces[alive], return_inverse=True)
    return Mesh(points[source[used]], index.reshape(-1, 3))


def _tetrahedron(grid: Integers) -> Integers:
    offsets = grid - grid[0]
    b = int(np.argmax((offsets**2).sum(axis=1)))
    normals = np.cross(offsets[b], offsets)
    c = int(np.argmax(_lengths(normals)))
    volumes = offsets @ normals[c]
    d = int(np.argmax(np.abs(volumes)))
    if abs(volumes[d]) <= _FLAT * _lengths(normals)[c]:
        raise InputError("the points lie in one plane, so their convex hull has no volume")
    if volumes[d] > 0:
        b, c = c, b
    return np.array([(0, b, c), (0, d, b), (b, d, c), (c, d, 0)])


def _planes(grid: Integers, faces: Integers) -> tuple[Integers, Integers]:
    a, b, c = grid[faces].transpose(1, 0, 2)
    u, v = b - a, c - a
    normals = u[:, [1, 2, 0]] * v[:, [2, 0, 1]] - u[:, [2, 0, 1]] * v[:, [1, 2, 0]]
    return normals, (normals * a).sum(axis=1)


def _highest(points: Integers, normals: Integers, offsets: Integers) -> tuple[Array, Integers]:
    """Each point's greatest height above the planes, and above which."""
    heights = (points @ normals.T - offsets) / _lengths(normals)
    return heights.max(axis=1), heights.argmax(axis=1)


def _lengths(vectors: Integers) -> Array:
    x, y, z = vectors.T.astype(np.float64)
    lengths: Array = np.sqrt(x * x + y * y + z * z)
    return lengths
