"""An object's surface as an array of triangles, shape (count, 3 corners, 3), and what planning a grasp asks of it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path

import numpy as np

from openarm_validation.model.meshes import read_triangles
from openarm_validation.model.robot import Array
from openarm_validation.text.errors import InputError, unknown
from openarm_validation.text.xmlfile import is_file

_FORMATS = (".stl", ".obj", ".ply", ".off", ".glb")
_PROBES = 200


@dataclass(frozen=True, eq=False)
class Solid:
    """A closed surface, wound outwards, of uniform density. `gyration` is the central inertia tensor of 1 kg."""

    triangles: Array
    volume: float
    com: Array
    gyration: Array
    convex: bool

    @property
    def points(self) -> Array:
        return self.triangles.reshape(-1, 3)

    @cached_property
    def radius(self) -> float:
        """From the centre of mass to the farthest point."""
        return float(np.linalg.norm(self.points - self.com, axis=1).max())

    @cached_property
    def _balls(self) -> tuple[Array, Array]:
        """A ball about each triangle, to pass over most of them cheaply: the centres as three rows, and the radii."""
        centres = self.triangles.mean(axis=1)
        radii = np.linalg.norm(self.triangles - centres[:, None], axis=2).max(axis=1)
        return np.ascontiguousarray(centres.T), radii * (1 + 1e-9)

    def near_line(self, origin: Array, direction: Array, distance: float = 0.0) -> Array:
        """At least the triangles that come within `distance` of a line."""
        centres, radii = self._balls
        x, y, z = np.cross(np.eye(3), direction).T @ (centres - origin[:, None])
        return np.asarray(self.triangles[x**2 + y**2 + z**2 <= (radii + distance) ** 2])

    def near_boxes(self, X_GO: Array, boxes: Iterable[tuple[Array, Array]]) -> Iterator[Array]:
        """For each box in G, given by two corners, at least the triangles that enter it, in G."""
        centres, radii = self._balls
        centres = X_GO[:3, :3] @ centres + X_GO[:3, 3:]
        least, most = centres - radii, centres + radii
        for low, high in boxes:
            yield moved(self.triangles[((most >= low[:, None]) & (least <= high[:, None])).all(axis=0)], X_GO)

    def is_doubled(self) -> bool:
        """Whether shells overlap, as far as some rays from the surface show: they then leave twice without entering."""
        random = np.random.default_rng(0)
        for point, normal in zip(*sample(self.triangles, _PROBES, random), strict=True):
            start, direction = point - 1e-6 * self.radius * normal, unit(random.normal(size=3))
            crossed = self.near_line(start, direction)
            if len(exits(crossed, start, direction)[0]) - len(exits(crossed[:, ::-1], start, direction)[0]) > 1:
                return True
        return False


def moved(points: Array, X: Array) -> Array:
    return np.asarray((points.reshape(-1, 3) @ X[:3, :3].T + X[:3, 3]).reshape(points.shape))


def read_solid(path: Path, unit: float) -> Solid:
    import trimesh

    if not is_file(path):
        raise InputError(f"{path}: no such file")
    if path.suffix.lower() not in _FORMATS:
        raise InputError(f"{path}: {unknown('mesh format', path.suffix, _FORMATS)}")
    corners = read_triangles(path).reshape(-1, 3) * unit
    mesh = trimesh.Trimesh(corners, np.arange(len(corners)).reshape(-1, 3))  # welds the corners
    # Each edge must be run as often one way as the other. Unlike `is_watertight`, that allows solids that touch.
    forward, backward = (np.sort(edges @ [len(mesh.vertices), 1]) for edges in (mesh.edges, mesh.edges[:, ::-1]))
    if not np.array_equal(forward, backward):
        raise InputError(f"{path}: is not a closed, consistently wound surface, so it has no inside and no mass")
    with np.errstate(divide="ignore", invalid="ignore"):
        if not abs(mesh.volume) > 1e-9 * mesh.scale**3:
            raise InputError(f"{path}: encloses no volume")
    if mesh.volume < 0:
        mesh = trimesh.Trimesh(mesh.vertices, mesh.faces[:, ::-1], process=False)
    triangles = np.array(mesh.triangles)[mesh.area_faces > 0]
    convex = bool(abs(mesh.volume / mesh.convex_hull.volume - 1) < 1e-4)
    return Solid(triangles, float(mesh.volume), np.array(mesh.center_mass), mesh.moment_inertia / mesh.volume, convex)


def area_vectors(triangles: Array) -> Array:
    """Outward normals, as long as twice the area."""
    return np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])


def unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))


def sample(triangles: Array, count: int, random: np.random.Generator) -> tuple[Array, Array]:
    """Points spread evenly by area, with their outward normals."""
    vectors = area_vectors(triangles)
    areas = np.linalg.norm(vectors, axis=1)
    chosen = random.choice(len(areas), count, p=areas / areas.sum())
    return np.einsum("nc,nci->ni", random.dirichlet([1, 1, 1], count), triangles[chosen]), unit(vectors[chosen])


def exits(triangles: Array, origin: Array, direction: Array) -> tuple[Array, Array]:
    """Where a ray leaves the solid, nearest first: the distances and the outward normals."""
    corners = triangles - origin
    # The ray passes through a triangle from behind when it turns the same way about all three edges.
    turns = np.einsum("nci,nci->nc", corners @ np.cross(np.eye(3), direction).T, np.roll(corners, -1, axis=1))
    crossed = corners[(turns >= 0).all(axis=1) & (turns > 0).any(axis=1)]
    normals = unit(area_vectors(crossed))
    facing = normals @ direction > 1e-9
    distances = np.einsum("ni,ni->n", crossed[facing, 0], normals[facing]) / (normals[facing] @ direction)
    order = [index for index in np.argsort(distances) if distances[index] > 0]
    return distances[order], normals[facing][order]


def box_planes(low: Array, high: Array) -> Array:
    return np.block([[np.eye(3), -high[:, None]], [-np.eye(3), low[:, None]]])


def _cut(triangles: Array, plane: Array) -> Array:
    heights = triangles @ plane[:3] + plane[3]
    inside = heights <= 0
    count, pieces = inside.sum(axis=1), []
    for kept in (1, 2):
        # Turned so that the corner that is alone on its side comes first.
        lone = (inside[count == kept] == (kept == 1)).argmax(axis=1)
        index = np.flatnonzero(count == kept)[:, None], (lone[:, None] + np.arange(3)) % 3
        (a, b, c), (ha, hb, hc) = triangles[index].transpose(1, 0, 2), heights[index].T[:, :, None]
        ab, ac = a + (b - a) * ha / (ha - hb), a + (c - a) * ha / (ha - hc)
        pieces += [(a, ab, ac)] if kept == 1 else [(ab, b, c), (ab, c, ac)]
    return np.concatenate([triangles[count == 3], *(np.stack(piece, axis=1) for piece in pieces)])


def clip(triangles: Array, planes: Array) -> Array:
    """The part of a surface within a convex region: where n · p + d ≤ 0 for each row (n, d) of `planes`."""
    while len(triangles):
        a, b, c = (planes[:, :3] @ triangles[:, corner].T + planes[:, 3:] for corner in range(3))
        near = (np.minimum(np.minimum(a, b), c) <= 0).all(axis=0)
        triangles, worst = triangles[near], np.maximum(np.maximum(a, b), c)[:, near].max(axis=1, initial=0)
        if not worst.any():
            break
        deepest = int(worst.argmax())
        triangles, worst[deepest] = _cut(triangles, planes[deepest]), 0
        planes = planes[worst > 0]
    return triangles


def enters(triangles: Array, planes: Array) -> bool:
    """Whether `clip` would leave anything. Mostly a corner inside settles it."""
    inside = (planes[:, :3] @ triangles[:, 0].T + planes[:, 3:] <= 0).all(axis=0)
    return bool(inside.any() or len(clip(triangles, planes)))


def columns(triangles: Array, x_edges: Array, z_edges: Array, reach: float) -> Iterator[Array]:
    """The surface within |y| ≤ `reach`, cut into columns along y: the corners of each, to take the hull of.

    A hull fills the hollows of its column, which a jaw that comes along y cannot enter anyway.
    """
    for x in pairwise(x_edges):
        slab = clip(triangles, box_planes(np.array([x[0], -reach, z_edges[0]]), np.array([x[1], reach, z_edges[-1]])))
        for z in pairwise(z_edges):
            planes = np.array([[0, 0, -1, z[0]], [0, 0, 1, -z[1]]])
            points = np.unique(clip(slab, planes).reshape(-1, 3).round(9), axis=0)
            # A flat scrap has no hull.
            if len(points) > 3 and np.linalg.svd(points - points.mean(axis=0), compute_uv=False)[2] > 1e-3 * reach:
                yield points
