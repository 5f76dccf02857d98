"""A placed part as a closed mesh, and what two of them have to do with each other."""

from __future__ import annotations

import hashlib
import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from openarm_pipeline.base.mesh import Mesh
from openarm_pipeline.base.spatial import Array, Pose, SpatialInertia
from openarm_pipeline.geometry.contact.rays import Mask, RayTree
from openarm_pipeline.geometry.contact.rounds import SAME, Round, bolt_circles, cylinders
from openarm_pipeline.geometry.simplify import area_vectors
from openarm_pipeline.geometry.table import Bore

# Steps of the sequence that spreads points most evenly over a square: powers of the plastic number.
_EVEN_STEPS = np.array([0.7548776662466927, 0.5698402909980532])
_SPACING = 1e-3  # m, between the points of a surface, unless that takes too many
_FEWEST_POINTS, _MOST_POINTS = 60, 5000
_PATCH_POINTS = 1500
_PRESSED = 3e-4  # m; faces that overlap by less than this still face each other
_BOX_FACES = np.array([(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)])


@dataclass(frozen=True, eq=False)
class Surface:
    """Points on a surface with its outward normals, each standing for an area."""

    points: Array
    normals: Array
    areas: Array

    @staticmethod
    def from_mesh(mesh: Mesh, most: int, spacing: float = _SPACING) -> Surface:
        """Spread evenly, and the same on every run."""
        vectors = area_vectors(mesh)
        areas = np.linalg.norm(vectors, axis=1)
        total = float(areas.sum())
        count = int(np.clip(total / spacing**2, _FEWEST_POINTS, most)) if total else 0
        steps = np.arange(count) + 0.5
        face = np.searchsorted(np.cumsum(areas), steps * total / max(count, 1))
        weights = np.outer(steps, _EVEN_STEPS) % 1
        u, v = np.where(weights.sum(axis=1, keepdims=True) > 1, 1 - weights, weights).T
        points = np.einsum("in,nij->nj", np.array([1 - u - v, u, v]), mesh.vertices[mesh.faces[face]])
        return Surface(points, vectors[face] / areas[face, None], np.full(count, total / max(count, 1)))

    @staticmethod
    def from_union(surfaces: Sequence[Surface]) -> Surface:
        return Surface(
            np.vstack([np.empty((0, 3)), *(surface.points for surface in surfaces)]),
            np.vstack([np.empty((0, 3)), *(surface.normals for surface in surfaces)]),
            np.hstack([np.empty(0), *(surface.areas for surface in surfaces)]),
        )

    def where(self, kept: Mask) -> Surface:
        return Surface(self.points[kept], self.normals[kept], self.areas[kept])

    @property
    def area(self) -> float:
        return float(self.areas.sum())


@dataclass(frozen=True, eq=False)
class Solid:
    """`exact` is false for a box that stands in for a part of which only the inertia is known.

    `bores` are the CAD's own, where they are known: a simplified mesh has lost them.
    """

    name: str
    mesh: Mesh
    inertia: SpatialInertia
    exact: bool = True
    bores: tuple[Bore, ...] = ()

    @staticmethod
    def from_inertia(name: str, inertia: SpatialInertia) -> Solid:
        """The uniform box with the same centroid and radii of gyration."""
        moments, axes = np.linalg.eigh(inertia.tensor / inertia.mass)
        halves = np.sqrt(3 * np.maximum(moments.sum() / 2 - moments, 1e-12))
        corners = np.array(list(itertools.product((-1, 1), repeat=3))) * halves
        box = Mesh(corners, np.vstack([_BOX_FACES[:, [0, 1, 2]], _BOX_FACES[:, [0, 2, 3]]]))
        return Solid(name, box.transformed(Pose(axes * np.linalg.det(axes), inertia.com)), inertia, exact=False)

    @cached_property
    def bounds(self) -> Array:
        """The lowest and the highest corner."""
        return np.array([self.mesh.vertices.min(axis=0), self.mesh.vertices.max(axis=0)])

    @cached_property
    def size(self) -> float:
        return size_of([self])

    @cached_property
    def tree(self) -> RayTree:
        return RayTree(self.mesh)

    @cached_property
    def surface(self) -> Surface:
        return Surface.from_mesh(self.mesh, _MOST_POINTS)

    @cached_property
    def rounds(self) -> list[Round]:
        found = cylinders(self.mesh) if self.exact else []
        if self.bores:
            known = list(map(Round.from_bore, self.bores))
            found = known + [a for a in found if a.kind != "bore" or not any(b.holds(a, SAME) for b in known)]
        return found + bolt_circles(found)

    @cached_property
    def digest(self) -> str:
        numbers = self.mesh.vertices, self.mesh.faces, self.inertia.com, self.inertia.tensor
        return hashlib.sha256(b"".join(array.tobytes() for array in numbers) + repr(self.name).encode()).hexdigest()

    @cached_property
    def symmetry_axis(self) -> Array | None:
        """The direction about which its inertia is that of a turned part, as a screw's or a gear's is."""
        (a, b, c), axes = np.linalg.eigh(self.inertia.tensor)
        if min(b - a, c - b) > 0.01 * b:
            return None
        axis: Array = axes[:, 2 if b - a < c - b else 0]
        return axis

    @cached_property
    def _collider(self) -> Any:
        import coal

        model = coal.BVHModelOBBRSS()
        model.beginModel(len(self.mesh.faces), len(self.mesh.vertices))
        model.addVertices(self.mesh.vertices)
        model.addTriangles(self.mesh.faces)
        model.endModel()
        return model

    def gap(self, other: Solid) -> float:
        """The least distance between the two; zero if they overlap, or one holds the other."""
        import coal

        small, large = sorted((self, other), key=lambda solid: solid.size)
        if large.tree.contains(small.surface.points[:: max(1, len(small.surface.points) // 50)]).any():
            return 0.0
        here, request = coal.Transform3s(), coal.DistanceRequest()
        request.enable_signed_distance = False
        return max(0.0, coal.distance(self._collider, here, other._collider, here, request, coal.DistanceResult()))

    def buries(self, points: Array, depth: float) -> Mask:
        """Which points are inside, with `depth` of material on all six sides."""
        buried = self.tree.contains(points)
        for step in np.vstack([np.eye(3), -np.eye(3)]) * depth:
            if buried.any():
                buried[buried] = self.tree.contains(points[buried] + step)
        return buried

    def facing(self, other: Solid, reach: float) -> tuple[Surface, Array]:
        """The piece of this surface that has the other in front of it within `reach`, and the gap at each point.

        The gap is −∞ where the point is well inside the other.
        """
        low, high = other.bounds[0] - reach, other.bounds[1] + reach
        corners = self.mesh.vertices[self.mesh.faces]
        near = ((corners.max(axis=1) >= low) & (corners.min(axis=1) <= high)).all(axis=1)
        surface = Surface.from_mesh(Mesh(self.mesh.vertices, self.mesh.faces[near]), _PATCH_POINTS)
        starts, length = surface.points - _PRESSED * surface.normals, reach + _PRESSED
        gaps = other.tree.entries(starts, surface.normals * length) * length - _PRESSED
        gaps[other.tree.contains(starts)] = -np.inf
        return surface.where(gaps < np.inf), gaps[gaps < np.inf]


def size_of(solids: Sequence[Solid]) -> float:
    """The diagonal of the box round them."""
    return float(np.linalg.norm(np.ptp(np.vstack([solid.bounds for solid in solids]), axis=0)))


def box_gaps(ours: Sequence[Solid], theirs: Sequence[Solid]) -> Array:
    """The distances between their bounding boxes, (ours, theirs), which no true gap is below."""
    a, b = (np.reshape([solid.bounds for solid in solids], (-1, 2, 3)) for solids in (ours, theirs))
    apart = np.maximum(a[:, None, 0] - b[None, :, 1], b[None, :, 0] - a[:, None, 1])
    gaps: Array = np.linalg.norm(np.maximum(apart, 0), axis=2)
    return gaps


def near_pairs(ours: Sequence[Solid], theirs: Sequence[Solid], reach: float) -> Iterator[tuple[Solid, Solid]]:
    """The pairs whose bounding boxes are within `reach`."""
    return ((ours[i], theirs[j]) for i, j in np.argwhere(box_gaps(ours, theirs) <= reach).tolist())


def nearest(ours: Sequence[Solid], theirs: Sequence[Solid], enough: float = 0.0) -> tuple[float, Solid, Solid]:
    """The least gap between two sets, and the two solids that have it. The search ends at a gap of `enough`."""
    bounds = box_gaps(ours, theirs)
    best = np.inf, ours[0], theirs[0]
    for i, j in zip(*np.unravel_index(bounds.argsort(axis=None, kind="stable"), bounds.shape), strict=True):
        if best[0] <= max(bounds[i, j], enough):
            break
        if (gap := ours[i].gap(theirs[j])) < best[0]:
            best = gap, ours[i], theirs[j]
    return best


def clusters(solids: Sequence[Solid], slack: Callable[[Solid], float]) -> list[list[Solid]]:
    """Groups in which each solid is within the larger of the two slacks of some other, in the order given."""
    slacks = np.array([slack(solid) for solid in solids])
    left, groups = list(range(len(solids))), []
    while left:
        group = [left.pop(0)]
        for index in group:  # it grows meanwhile
            limits = np.maximum(slacks[left], slacks[index])
            close = np.flatnonzero(box_gaps([solids[index]], [solids[other] for other in left])[0] <= limits)
            joined = {left[at] for at in close if solids[index].gap(solids[left[at]]) <= limits[at]}
            group += sorted(joined)
            left = [other for other in left if other not in joined]
        groups.append([solids[index] for index in sorted(group)])
    return groups
