"""An object's surface as an array of triangles, shape (count, 3 corners, 3), and what planning a grasp asks of it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path

import numpy as np

from openarm_validation.errors import InputError, unknown
from openarm_validation.model import Array
from openarm_validation.xmlfile import is_file

_FORMATS = (".stl", ".obj", ".ply", ".off", ".glb")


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


def read_solid(path: Path, unit: float) -> Solid:
    import trimesh

    if not is_file(path):
        raise InputError(f"{path}: no such file")
    if path.suffix.lower() not in _FORMATS:
        raise InputError(f"{path}: {unknown('mesh format', path.suffix, _FORMATS)}")
    try:
        loaded = trimesh.load_scene(path, process=False, skip_materials=True).to_mesh()
    except Exception as error:  # each loader fails in its own way
        raise InputError(f"{path}: is not a readable mesh: {error}") from None
    if not len(loaded.faces) or not np.isfinite(loaded.vertices).all():
        raise InputError(f"{path}: has no triangles, or a coordinate that is not a finite number")
    mesh = trimesh.Trimesh(loaded.vertices * unit, loaded.faces)  # welds what normals and textures had split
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
    convex = mesh.volume > (1 - 1e-4) * mesh.convex_hull.volume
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
        heights = triangles @ planes[:, :3].T + planes[:, 3]
        near = (heights.min(axis=1) <= 0).all(axis=1)
        triangles, worst = triangles[near], heights[near].max(axis=(0, 1), initial=0)
        if not worst.any():
            break
        deepest = int(worst.argmax())
        triangles, planes = _cut(triangles, planes[deepest]), np.delete(planes, deepest, axis=0)
    return triangles


def columns(triangles: Array, x_edges: Array, z_edges: Array, reach: float) -> Iterator[Array]:
    """The surface within |y| ≤ `reach`, cut into columns along y: the corners of each, to take the hull of.

    A hull fills the hollows of its column, which a jaw that comes along y cannot enter anyway.
    """
    for x in pairwise(x_edges):
        for z in pairwise(z_edges):
            planes = box_planes(np.array([x[0], -reach, z[0]]), np.array([x[1], reach, z[1]]))
            points = np.unique(clip(triangles, planes).reshape(-1, 3).round(9), axis=0)
            # A flat scrap has no hull.
            if len(points) > 3 and np.linalg.svd(points - points.mean(axis=0), compute_uv=False)[2] > 1e-3 * reach:
                yield points
