"""The solid that a triangle mesh encloses."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.base.mesh import Mesh
from openarm_pipeline.base.spatial import Array, SpatialInertia
from openarm_pipeline.geometry.notes import INSIDE_OUT, SEVERAL_BODIES
from openarm_pipeline.geometry.simplify import components, distinct_faces, numbered_edges, shared_edges

_PROBES = 16


def mesh_inertia(mesh: Mesh) -> SpatialInertia:
    """At unit density, as a sum of signed tetrahedra: ∫ x xᵀ dV = V (Σ v vᵀ + Σv Σvᵀ) / 20 for each."""
    origin = mesh.vertices[mesh.faces[:, 0]].mean(axis=0)
    corners = mesh.vertices[mesh.faces] - origin
    volumes, sums = np.linalg.det(corners) / 6, corners.sum(axis=1)
    second = (
        np.einsum("f,fki,fkj->ij", volumes, corners, corners) + np.einsum("f,fi,fj->ij", volumes, sums, sums)
    ) / 20
    return from_moments(float(volumes.sum()), volumes @ sums / 4, second, origin)


def from_moments(volume: float, first: Array, second: Array, origin: Array) -> SpatialInertia:
    """From ∫ dV, ∫ x dV and ∫ x xᵀ dV, with x measured from `origin`."""
    if volume == 0:
        return SpatialInertia()
    central = second - np.outer(first, first) / volume
    return SpatialInertia(volume, origin + first / volume, np.trace(central) * np.eye(3) - central)


def enclosed(mesh: Mesh, file: Path) -> tuple[Mesh, SpatialInertia, list[str]]:
    """A welded mesh facing outward, its inertia at unit density, and remarks. Refuses one that is not closed."""
    _refuse_open(mesh, file)
    outward, inertia, flipped, bodies = facing_outward(mesh, file)
    return outward, inertia, [INSIDE_OUT] * flipped + [SEVERAL_BODIES] * (bodies > 1)


def facing_outward(mesh: Mesh, file: Path) -> tuple[Mesh, SpatialInertia, bool, int]:
    """A closed mesh facing outward, its inertia, whether a shell had to be turned, and the number of its bodies.

    A shell that faces inward is a cavity if it lies within the others, and is otherwise inside out.
    """
    one, other = shared_edges(mesh.faces)
    labels = components(len(mesh.faces), one // 3, other // 3)
    order = np.argsort(labels, kind="stable")
    shells = [
        Mesh(mesh.vertices, mesh.faces[group]) for group in np.split(order, np.flatnonzero(np.diff(labels[order])) + 1)
    ]
    volumes = [mesh_inertia(shell).mass for shell in shells]
    flips = [False] * len(shells)
    largest_first = sorted(range(len(shells)), key=lambda index: -abs(volumes[index]))
    for rank, index in enumerate(largest_first):
        if volumes[index] < 0 or any(flips):
            host = next((k for k in reversed(largest_first[:rank]) if _contains(shells[k], shells[index])), None)
            flips[index] = volumes[index] < 0 if host is None else flips[host]
    faces = [shell.faces[:, ::-1] if flip else shell.faces for shell, flip in zip(shells, flips, strict=True)]
    outward = Mesh(mesh.vertices, np.vstack(faces))
    inertia = mesh_inertia(outward)
    if inertia.mass <= 1e-12 * np.ptp(mesh.vertices, axis=0).max() ** 3 or inertia.impossibility():
        raise InputError("the mesh encloses no volume, or passes through itself", file=file)
    bodies = sum((volume > 0) != flip for volume, flip in zip(volumes, flips, strict=True))
    return outward, inertia, any(flips), bodies


def cavity_signs(shells: Sequence[Mesh], inward: Sequence[bool]) -> tuple[list[int], bool]:
    """−1 for each closed shell that bounds a cavity, else 1; and whether one lies in another that faces the same way.

    The meshes all face outward, and `inward` says which of them were drawn the other way.
    """
    largest_first = sorted(range(len(shells)), key=lambda index: -mesh_inertia(shells[index]).mass)
    signs, has_twins = [1] * len(shells), False
    for rank, index in enumerate(largest_first):
        host = next((k for k in reversed(largest_first[:rank]) if _contains(shells[k], shells[index])), None)
        if host is not None and signs[host] > 0:
            has_twins |= inward[host] == inward[index]
            signs[index] = 1 if inward[host] == inward[index] else -1
    return signs, has_twins


def _refuse_open(mesh: Mesh, file: Path) -> None:
    """On a closed surface every edge is run as often in one direction as in the other."""
    start, end, edge = numbered_edges(mesh.faces)
    if loose := np.count_nonzero(np.bincount(edge) % 2):
        raise InputError(f"the mesh is not closed ({loose} edges border a hole), so it has no volume", file=file)
    if crossed := np.count_nonzero(np.bincount(edge, weights=np.sign(end - start))):
        raise InputError(f"some triangles face the wrong way ({crossed} edges); recalculate the normals", file=file)
    if repeated := len(mesh.faces) - len(distinct_faces(mesh.faces)):
        raise InputError(f"{repeated} triangles are there twice, as when a body is duplicated in place", file=file)


def _contains(outer: Mesh, inner: Mesh) -> bool:
    """Whether `outer` winds round points spread over `inner`, by the solid angles of Van Oosterom and Strackee."""
    corners = outer.vertices[outer.faces]
    for point in inner.vertices[inner.faces[:: max(1, len(inner.faces) // _PROBES)]].mean(axis=1):
        rays = corners - point
        lengths = np.linalg.norm(rays, axis=2)
        dots = (rays * np.roll(rays, -1, axis=1)).sum(axis=2) * np.roll(lengths, -2, axis=1)
        if abs(np.arctan2(np.linalg.det(rays), lengths.prod(axis=1) + dots.sum(axis=1)).sum()) < np.pi:
            return False
    return True
