"""The round features of a mesh: bores, shafts and bolt circles.

A tessellation's vertices lie on the true surface, so a cylinder fitted to them is as exact as the CAD. That needs no
STEP file, and also finds the cylinders that a CAD system wrote as splines.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from openarm_pipeline.base.mesh import Mesh
from openarm_pipeline.base.spatial import Array, Pose
from openarm_pipeline.geometry.simplify import Indices, area_vectors, components
from openarm_pipeline.geometry.table import Bore

SAME = 5e-5  # m; drill sizes step by 0.1 mm
_PARALLEL = math.sin(math.radians(0.5))
_OFF_SURFACE = 5e-6  # m
# The mean of the normals of an arc of 200°, as in `holes`: a fillet's or a slot end's is longer.
_WHOLE = 0.56
_NEIGHBOURS = 12  # among which a hole's two neighbours on its circle are sought


@dataclass(frozen=True, eq=False)
class Line:
    """Through `centre`, along the unit vector `axis`."""

    centre: Array
    axis: Array

    def heights(self, points: Array) -> Array:
        along: Array = (points - self.centre) @ self.axis
        return along

    def radii(self, points: Array) -> Array:
        offsets = points - self.centre
        across: Array = np.linalg.norm(offsets - (offsets @ self.axis)[..., None] * self.axis, axis=-1)
        return across

    def miss(self, other: Line) -> float:
        """How far the other's centre is from this line."""
        return float(self.radii(other.centre))

    def angle(self, other: Line) -> float:
        """From 0 to π/2."""
        cosine = min(1.0, abs(float(self.axis @ other.axis)))
        return math.acos(cosine)

    def holds(self, other: Line, miss: float, angle: float = math.radians(1)) -> bool:
        """Whether the other is on this line, within the two tolerances."""
        return self.angle(other) <= angle and self.miss(other) <= miss

    def turn(self, angle: float) -> Pose:
        return Pose.from_axis_angle(self.axis, angle, self.centre)

    def flattened(self, points: Array) -> Array:
        """The points as seen along the line, (n, 2), with the line at the origin."""
        flat: Array = (points - self.centre) @ _bases(self.axis[None])[0, :2].T
        return flat


@dataclass(frozen=True, eq=False)
class Round(Line):
    """`centre` is at mid-length. An arc is a cylinder that goes at most half way round, as a link's rounded end."""

    kind: Literal["bore", "shaft", "arc", "bolt circle"]
    diameter: float
    length: float
    holes: tuple[Round, ...] = ()
    """Those of a bolt circle."""

    @staticmethod
    def from_bore(bore: Bore) -> Round:
        return Round(bore.centre, bore.axis, "bore", bore.diameter, bore.length)

    @property
    def reach(self) -> float:
        """The radius that holds all of it."""
        return (self.diameter + (self.holes[0].diameter if self.holes else 0)) / 2

    def axial_gap(self, other: Round) -> float:
        """Negative where the two overlap along the axis."""
        return abs(float(self.heights(other.centre))) - (self.length + other.length) / 2

    def __str__(self) -> str:
        return f"Ø{self.diameter * 1e3:.4g} mm {self.kind}"


def _bases(axes: Array) -> Array:
    """For each unit vector, the rows of a rotation whose last row it is."""
    x = np.cross(axes, np.eye(3)[np.abs(axes).argmin(axis=1)])
    x /= np.linalg.norm(x, axis=1, keepdims=True)
    return np.stack([x, np.cross(axes, x), axes], axis=1)


def _sums(groups: Indices, values: Array, count: int) -> Array:
    columns = values.reshape(len(values), -1).T
    sums = np.array([np.bincount(groups, column, count) for column in columns], dtype=np.float64)
    return sums.T.reshape(-1, *values.shape[1:])


def _fit(points: Array, face: Indices, axes: Array) -> tuple[Array, Array]:
    """A point on each face's axis, and that axis, from a first guess at it.

    About a guess along z, x² + y² is linear in x, y, 1, xz and yz, whose factors give the axis' shift and tilt.
    """
    count = len(axes)
    sizes = np.bincount(face, minlength=count)[:, None]
    centres = _sums(face, points, count) / sizes
    scales = np.sqrt(_sums(face, (points - centres[face]) ** 2, count).sum(axis=1, keepdims=True) / sizes)
    for _ in range(4):
        bases = _bases(axes)
        x, y, z = np.einsum("nij,nj->in", bases[face], (points - centres[face]) / scales[face])
        terms = np.column_stack([2 * x, 2 * y, np.ones(len(x)), 2 * x * z, 2 * y * z])
        normal = _sums(face, terms[:, :, None] * terms[:, None, :], count) + 1e-12 * np.eye(5)
        factors = np.linalg.solve(normal, _sums(face, terms * (x * x + y * y)[:, None], count)[..., None])[..., 0]
        centres = centres + scales * np.einsum("ni,nij->nj", factors[:, :2], bases[:, :2])
        axes = axes + np.einsum("ni,nij->nj", factors[:, 3:], bases[:, :2])
        axes /= np.linalg.norm(axes, axis=1, keepdims=True)
    return centres, axes


@dataclass(frozen=True)
class _Wall:
    """A cylindrical face, with its area and the sum of its triangles' area vectors."""

    round: Round
    area: float
    facing: Array


def _walls(mesh: Mesh) -> Iterator[_Wall]:
    # The mesher gives each face of the solid its own vertices, so a face is a connected piece of the mesh.
    labels = components(len(mesh.vertices), mesh.faces[:, :2].ravel(), mesh.faces[:, 1:].ravel())
    of_triangle, vectors = labels[mesh.faces[:, 0]], area_vectors(mesh)
    areas = np.linalg.norm(vectors, axis=1)
    names, piece = np.unique(of_triangle, return_inverse=True)
    spread = _sums(piece, vectors[:, :, None] * vectors[:, None, :] / (areas[:, None, None] + 1e-300), len(names))
    moments, directions = np.linalg.eigh(spread)
    bent_one_way = np.flatnonzero((moments[:, 1] > 0.02 * moments[:, 2]) & (moments[:, 0] < 0.1 * moments[:, 1]))
    if not len(bent_one_way):
        return
    kept = np.isin(labels, names[bent_one_way])
    points, face = mesh.vertices[kept], np.searchsorted(names[bent_one_way], labels[kept])
    centres, axes = _fit(points, face, directions[bent_one_way, :, 0])
    middles = mesh.vertices[mesh.faces].mean(axis=1)
    for index, line in enumerate(map(Line, centres, axes)):
        own, triangles = points[face == index], piece == bent_one_way[index]
        radii, heights = line.radii(own), line.heights(own)
        if np.ptp(radii) < 2 * _OFF_SURFACE + 1e-3 * radii.mean():
            convex = ((middles[triangles] - line.centre) * vectors[triangles]).sum() > 0
            centre = line.centre + line.axis * (heights.min() + heights.max()) / 2
            found = Round(centre, line.axis, "shaft" if convex else "bore", 2 * radii.mean(), np.ptp(heights))
            yield _Wall(found, areas[triangles].sum(), vectors[triangles].sum(axis=0))


def _spanning(first: Round, rounds: Sequence[Round]) -> Round:
    """`first`, as long as all of them together."""
    heights, halves = first.heights(np.array([r.centre for r in rounds])), np.array([r.length for r in rounds]) / 2
    low, high = float((heights - halves).min()), float((heights + halves).max())
    return replace(first, centre=first.centre + first.axis * (low + high) / 2, length=high - low)


def _alike(rounds: Sequence[Round], coaxial: bool) -> Iterator[list[int]]:
    """Groups of one kind, diameter and direction, each led by the earliest."""
    centres, axes = np.array([r.centre for r in rounds]), np.array([r.axis for r in rounds])
    diameters, kinds = np.array([r.diameter for r in rounds]), np.array([r.kind for r in rounds])
    free = np.ones(len(rounds), bool)
    for index, first in enumerate(rounds):
        if free[index]:
            same = free & (kinds == first.kind) & (np.abs(diameters - first.diameter) < SAME)
            same &= 1 - (axes @ first.axis) ** 2 < _PARALLEL**2
            if coaxial:
                same &= first.radii(centres) < SAME
            free &= ~same
            yield np.flatnonzero(same).tolist()


def cylinders(mesh: Mesh) -> list[Round]:
    """Bores, shafts and arcs. Faces of one axis and diameter are one feature, even across a gap, as in a fork."""
    walls = sorted(_walls(mesh), key=lambda wall: -wall.area)
    found = []
    for group in _alike([wall.round for wall in walls], coaxial=True):
        members = [walls[index] for index in group]
        merged = _spanning(members[0].round, [wall.round for wall in members])
        lopsided = np.linalg.norm(sum(wall.facing for wall in members)) / sum(wall.area for wall in members)
        found.append(merged if lopsided < _WHOLE else replace(merged, kind="arc"))
    return found


def _circle_centres(flat: Array) -> Array:
    """The centres of the circles through any hole and two near ones that are equally far from it."""
    distances = np.linalg.norm(flat[:, None] - flat, axis=2)
    nearest = distances.argsort(axis=1)[:, 1 : _NEIGHBOURS + 1]
    chords = np.take_along_axis(distances, nearest, axis=1)
    hole, i, j = np.nonzero(np.triu(np.abs(chords[:, :, None] - chords[:, None, :]) < 2 * SAME, 1))
    a, b = flat[nearest[hole, i]] - flat[hole], flat[nearest[hole, j]] - flat[hole]
    bisector = a + b
    towards = (a * bisector).sum(axis=1)
    bent = towards > 1e-2 * (a * a).sum(axis=1)
    centres = flat[hole[bent]] + bisector[bent] * ((a[bent] ** 2).sum(axis=1) / (2 * towards[bent]))[:, None]
    unique: Array = centres[np.sort(np.unique(np.round(centres / (4 * SAME)), axis=0, return_index=True)[1])]
    return unique


def _rings(flat: Array) -> Iterator[tuple[int, ...]]:
    """Sets of three or more points that are spread evenly round a circle. A rectangle's corners are not."""
    for centre in _circle_centres(flat):
        offsets = (flat - centre) @ (1, 1j)
        order = np.abs(offsets).argsort()
        starts = np.flatnonzero(np.diff(np.abs(offsets[order]), prepend=-1) > 4 * SAME)
        sizes = np.diff(starts, append=len(order))
        for start, size in zip(starts[sizes >= 3], sizes[sizes >= 3], strict=True):
            ring = offsets[order[start : start + size]]
            radius = np.abs(ring).mean()
            if abs(ring.mean()) < 2 * SAME and abs((ring**2).mean()) < 0.02 * radius**2:
                yield tuple(sorted(order[start : start + size].tolist()))


def bolt_circles(rounds: Sequence[Round]) -> list[Round]:
    """The circles of three or more equal, evenly spaced bores among `rounds`, the smallest first."""
    bores = [found for found in rounds if found.kind == "bore"]
    circles = []
    for group in _alike(bores, coaxial=False):
        if len(group) < 3:
            continue
        longest = max((bores[index] for index in group), key=lambda bore: bore.length)
        for ring in dict.fromkeys(_rings(longest.flattened(np.array([bores[index].centre for index in group])))):
            holes = tuple(bores[group[index]] for index in ring)
            centres = np.array([hole.centre for hole in holes])
            line = Line(centres.mean(axis=0), longest.axis)
            diameter = 2 * float(line.radii(centres).mean())
            if diameter > longest.diameter:
                circles.append(_spanning(Round(line.centre, line.axis, "bolt circle", diameter, 0, holes), holes))
    return sorted(circles, key=lambda circle: round(circle.diameter / SAME))
