"""Mesh operations in plain numpy: welding, splitting at sharp edges, and bounding the number of faces."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.base.mesh import Mesh
from openarm_pipeline.base.spatial import Array

Indices = NDArray[np.int64]

_SHARP = np.cos(np.radians(35))
_SEARCH_STEPS = 12


def welded(mesh: Mesh, tolerance: float) -> Mesh:
    """With one vertex for those that round to the same place, and without the faces that this collapses."""
    cells = np.round(mesh.vertices / tolerance)
    order = np.lexsort(cells.T[::-1])  # as `np.unique` sorts rows, and several times as fast
    first = np.diff(cells[order], axis=0, prepend=np.full((1, 3), np.inf)).any(axis=1)
    index = np.empty(len(cells), dtype=np.int64)
    index[order] = np.cumsum(first) - 1
    return Mesh(mesh.vertices[order[first]], _without_degenerate(index[mesh.faces]))


def _without_degenerate(faces: Indices) -> Indices:
    kept: Indices = faces[(faces != np.roll(faces, 1, axis=1)).all(axis=1)]
    return kept


def distinct_faces(faces: Indices) -> Indices:
    """Without repeats, whichever corner they start at. A face and its reverse are different."""
    lowest_first = (faces.argmin(axis=1)[:, None] + np.arange(3)) % 3
    return np.unique(np.take_along_axis(faces, lowest_first, axis=1), axis=0)


def area_vectors(mesh: Mesh) -> Array:
    a, b, c = mesh.vertices[mesh.faces].transpose(1, 0, 2)
    return np.cross(b - a, c - a) / 2


def surface_area(mesh: Mesh) -> float:
    return float(np.linalg.norm(area_vectors(mesh), axis=1).sum())


def numbered_edges(faces: Indices) -> tuple[Indices, Indices, Indices]:
    """Each corner's edge as its start, its end, and a number that is the same in both directions."""
    start, end = faces.ravel(), np.roll(faces, -1, axis=1).ravel()
    pairs = np.minimum(start, end) * (faces.max() + 1) + np.maximum(start, end)
    return start, end, np.unique(pairs, return_inverse=True)[1]


def components(count: int, a: Indices, b: Indices) -> Indices:
    """For each of `count` nodes, the lowest one that the links a–b connect it with."""
    labels = np.arange(count)
    while (labels[a] != labels[b]).any():
        np.minimum.at(labels, np.maximum(labels[a], labels[b]), np.minimum(labels[a], labels[b]))
        while (labels[labels] != labels).any():
            labels = labels[labels]
    return labels


def shared_edges(faces: Indices) -> tuple[Indices, Indices]:
    """Pairs of corners (3 × face + position) at which one edge starts, in opposite directions."""
    start, end = faces.ravel(), np.roll(faces, -1, axis=1).ravel()
    size = int(faces.max()) + 1
    keys, opposite = start * size + end, end * size + start
    order = np.argsort(keys, kind="stable")
    other = order[np.minimum(np.searchsorted(keys[order], opposite), len(keys) - 1)]
    found = keys[other] == opposite
    return np.flatnonzero(found), other[found]


def split_at_sharp_edges(mesh: Mesh) -> Mesh:
    """A welded mesh with its vertices repeated wherever faces meet at more than 35°."""
    areas = area_vectors(mesh)
    normals = areas / np.maximum(np.linalg.norm(areas, axis=1, keepdims=True), np.finfo(float).tiny)
    one, other = shared_edges(mesh.faces)
    smooth = (normals[one // 3] * normals[other // 3]).sum(axis=1) > _SHARP
    same_vertex = other - other % 3 + (other + 1) % 3
    corners, faces = np.unique(components(mesh.faces.size, one[smooth], same_vertex[smooth]), return_inverse=True)
    return Mesh(mesh.vertices[mesh.faces.ravel()[corners]], faces.reshape(-1, 3))


def simplified(mesh: Mesh, max_faces: int, file: Path, part: str) -> Mesh:
    """The mesh itself if it has at most `max_faces`, else its vertices merged on the finest grid that achieves that."""
    if len(mesh.faces) <= max_faces:
        return mesh
    size = float(np.ptp(mesh.vertices, axis=0).max())
    fine, coarse, best = size / 4096, size, None
    for _ in range(_SEARCH_STEPS):
        cell = (fine * coarse) ** 0.5
        cells, faces = _clustered(mesh, cell)
        if len(faces) <= max_faces:
            coarse, best = cell, (cells, faces, cell)
        else:
            fine = cell
    if best is None or len(best[1]) < 4:
        raise InputError(f"{part} cannot be drawn with {max_faces} triangles; allow more", file=file)
    cells, faces, cell = best
    return split_at_sharp_edges(Mesh(_representatives(mesh, cells, cell), faces))


def _clustered(mesh: Mesh, cell: float) -> tuple[Indices, Indices]:
    """Each vertex's cell, and the faces between three different cells."""
    grid = np.floor((mesh.vertices - mesh.vertices.min(axis=0)) / cell + 0.5).astype(np.int64)
    cells = np.unique(grid @ (1 << 40, 1 << 20, 1), return_inverse=True)[1]
    return cells, distinct_faces(_without_degenerate(cells[mesh.faces]))


def _representatives(mesh: Mesh, cells: Indices, cell: float) -> Array:
    """For each cell the point nearest to the planes of its faces (Lindstrom's quadrics), which keeps edges sharp."""
    count = int(cells.max()) + 1
    means = np.zeros((count, 3))
    np.add.at(means, cells, mesh.vertices)
    means /= np.bincount(cells)[:, None]
    areas = area_vectors(mesh)
    planes = np.einsum("fi,fj->fij", areas, areas) / (np.linalg.norm(areas, axis=1)[:, None, None] + 1e-300)
    quadrics, pulls = np.zeros((count, 3, 3)), np.zeros((count, 3))
    for corner in mesh.faces.T:
        np.add.at(quadrics, cells[corner], planes)
        np.add.at(pulls, cells[corner], np.einsum("fij,fj->fi", planes, mesh.vertices[corner] - means[cells[corner]]))
    # A weak spring to the mean settles the directions that the planes leave free.
    quadrics += np.eye(3) * (1e-3 * np.trace(quadrics, axis1=1, axis2=2)[:, None, None] + 1e-12 * cell**2)
    shifts = np.clip(np.linalg.solve(quadrics, pulls[..., None])[..., 0], -cell / 2, cell / 2)
    points: Array = np.clip(means + shifts, mesh.vertices.min(axis=0), mesh.vertices.max(axis=0))
    return points
