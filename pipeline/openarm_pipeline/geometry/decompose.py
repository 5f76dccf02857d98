"""A concave mesh as convex pieces that lie within a tolerance of it.

V-HACD decides where to cut. It works on voxels, so each piece is then hulled again from the true surface, which keeps
a flat gripping face flat. V-HACD has no tolerance of length: the distance is measured here.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from openarm_pipeline.base.mesh import Mesh
from openarm_pipeline.base.spatial import Array
from openarm_pipeline.geometry.contact.rays import RayTree
from openarm_pipeline.geometry.contact.solid import Surface
from openarm_pipeline.geometry.hull import convex_hull, is_flat
from openarm_pipeline.geometry.simplify import area_vectors, surface_area

# Of the surface, in percent. Following the rest into every screw hole would take hundreds of pieces.
WITHIN_TOLERANCE = 95

_VOXELS = 400_000
_VOLUME_ERROR = 0.01  # percent; V-HACD cuts this finely, and then merges down to the count
_POINTS_PER_TOLERANCE = 2.5
_FEWEST_POINTS, _MOST_POINTS = 20_000, 150_000
_ON_A_FACE = 1e-6  # m


@dataclass(frozen=True)
class Decomposition:
    """How far the pieces stand off the mesh, or it sticks out of them: `distance` over most of the surface, in m."""

    pieces: tuple[Mesh, ...]
    distance: float
    worst: float


def decompose(mesh: Mesh, tolerance: float, max_pieces: int, max_vertices: int) -> Decomposition:
    """The fewest pieces found that keep the tolerance; if none do, those that come closest."""
    target = _Target(mesh, tolerance)
    tried = [target.measured([convex_hull(mesh.vertices, max_vertices)])]
    for count in _counts(max_pieces):
        if tried[-1].distance <= tolerance:
            break
        if pieces := target.hulled_again(_vhacd(mesh, count), max_vertices):
            tried.append(target.measured(pieces))
    return min(tried, key=lambda found: found.distance)


def _counts(most: int) -> list[int]:
    """2, 3, 4, 6, 8, 12, … and `most`."""
    return sorted({min(base << power, most) for power in range(most.bit_length()) for base in (2, 3)} - {1})


def _vhacd(mesh: Mesh, count: int) -> list[Mesh]:
    import vhacdx

    faces = np.column_stack([np.full(len(mesh.faces), 3), mesh.faces]).astype(np.uint32).ravel()
    found = vhacdx.compute_vhacd(mesh.vertices, faces, count, _VOXELS, _VOLUME_ERROR, asyncACD=False)
    return [Mesh(np.array(vertices), np.array(faces, np.int64)) for vertices, faces in found if len(faces)]


class _Target:
    """The mesh as points that cover it."""

    def __init__(self, mesh: Mesh, tolerance: float) -> None:
        from scipy.spatial import KDTree

        count = np.clip(surface_area(mesh) * (_POINTS_PER_TOLERANCE / tolerance) ** 2, _FEWEST_POINTS, _MOST_POINTS)
        self._spacing = float(np.sqrt(surface_area(mesh) / count))
        self._surface = Surface.from_mesh(mesh, _MOST_POINTS, self._spacing)
        self._points = np.vstack([self._surface.points, _along_edges(mesh, self._spacing)])
        self._nearest, self._solid = KDTree(self._surface.points), RayTree(mesh)

    def hulled_again(self, rough: Sequence[Mesh], max_vertices: int) -> list[Mesh]:
        """Each from the points of the surface that it is nearest to, and its own corners within the material."""
        heights = np.array([_heights(piece, self._points) for piece in rough], np.float32)
        is_own = heights <= np.maximum(heights.min(axis=0), 0) + self._spacing / 2  # so that neighbours overlap
        clouds = (
            np.vstack([self._points[own], piece.vertices[self._solid.contains(piece.vertices)]])
            for piece, own in zip(rough, is_own, strict=True)
        )
        return [convex_hull(points, max_vertices) for points in clouds if not is_flat(points)]

    def measured(self, pieces: Sequence[Mesh]) -> Decomposition:
        heights = np.min([_heights(piece, self._points) for piece in pieces], axis=0).clip(0)
        sticking_out = heights[: len(self._surface.points)]  # these stand for equal areas
        standing_off = self._standing_off(pieces)
        distance = max(np.percentile(gaps, WITHIN_TOLERANCE) for gaps in (sticking_out, standing_off))
        return Decomposition(tuple(pieces), float(distance), float(max(heights.max(), standing_off.max())))

    def _standing_off(self, pieces: Sequence[Mesh]) -> Array:
        """The distance to the mesh from points on the pieces, but for those within another piece or the material."""
        points = Surface.from_mesh(Mesh.from_union(pieces), _MOST_POINTS, self._spacing).points
        for piece in pieces:
            points = points[_heights(piece, points) > -_ON_A_FACE]
        gaps, nearest = self._nearest.query(points)
        is_far = gaps > 1.5 * self._spacing
        # Close by, most of the gap would be that between our own points.
        across = np.abs(((points - self._surface.points[nearest]) * self._surface.normals[nearest]).sum(axis=1))
        return np.hstack([0.0, across[~is_far], gaps[is_far][~self._solid.contains(points[is_far])]])


def _heights(convex: Mesh, points: Array) -> Array:
    """How far each point is above the highest plane of the piece or of its box: negative inside."""
    normals = area_vectors(convex)
    lengths = np.linalg.norm(normals, axis=1)
    normals, corners = normals[lengths > 0] / lengths[lengths > 0, None], convex.vertices[convex.faces[lengths > 0, 0]]
    heights: Array = np.maximum(convex.vertices.min(axis=0) - points, points - convex.vertices.max(axis=0)).max(axis=1)
    for normal, corner in zip(normals, corners, strict=True):
        np.maximum(heights, points @ normal - corner @ normal, out=heights)
    return heights


def _along_edges(mesh: Mesh, spacing: float) -> Array:
    """The vertices and points along the edges, thinned to about `spacing`. These keep the hulls' edges sharp."""
    edges = np.unique(np.sort([mesh.faces.ravel(), np.roll(mesh.faces, 1, axis=1).ravel()], axis=0), axis=1)
    start, end = mesh.vertices[edges]
    counts = (np.linalg.norm(end - start, axis=1) / spacing).astype(np.int64)
    edge = np.repeat(np.arange(len(counts)), counts)
    along = (np.arange(len(edge)) - (np.cumsum(counts) - counts)[edge] + 1) / (counts[edge] + 1)
    points = np.vstack([start, end, start[edge] + along[:, None] * (end - start)[edge]])
    cells = np.floor((points - points.min(axis=0)) / spacing).astype(np.int64) @ (1 << 40, 1 << 20, 1)
    return points[np.unique(cells, return_index=True)[1]]
