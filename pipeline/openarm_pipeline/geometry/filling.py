"""The solid behind a mesh that was made to be looked at, and the core that a print's walls leave."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.base.mesh import Mesh
from openarm_pipeline.base.spatial import Array, SpatialInertia
from openarm_pipeline.geometry.contact.rays import RayTree
from openarm_pipeline.geometry.polyhedron import facing_outward, from_moments, mesh_inertia
from openarm_pipeline.geometry.simplify import Indices, area_vectors, components, numbered_edges, surface_area

_MOST_HOLES = 0.25  # of the surface
_POINTS_INSIDE, _COLUMNS, _MOST_IN_COLUMN = 100_000, 2**14, 128
_SURFACE_POINTS, _NEIGHBOURS = (30_000, 400_000), 6


@dataclass(frozen=True)
class Filled:
    mesh: Mesh
    inertia: SpatialInertia
    """At unit density."""
    holes: float
    """The area that had to be added, over the mesh's own."""
    bodies: int


def _is_closed(faces: Indices) -> bool:
    start, end, edge = numbered_edges(faces)
    return not np.bincount(edge, weights=np.sign(end - start)).any()


def _oriented(faces: Indices) -> Indices:
    """With the fewer faces of each patch turned to agree with the rest. Node 2i is face i, and 2i + 1 its reverse."""
    start, _, edge = numbered_edges(faces)
    order = np.argsort(edge, kind="stable")
    one, other = order[np.bincount(edge)[edge[order]] == 2].reshape(-1, 2).T
    a, b = 2 * (one // 3), 2 * (other // 3) + (start[one] == start[other])
    as_is, turned = components(2 * len(faces), np.append(a, a ^ 1), np.append(b, b ^ 1)).reshape(-1, 2).T
    votes = np.bincount(as_is, minlength=2 * len(faces))
    flip = (votes[turned] > votes[as_is]) | ((votes[turned] == votes[as_is]) & (turned < as_is))
    return np.where(flip[:, None], faces[:, ::-1], faces)


def _capped(mesh: Mesh) -> Mesh:
    """With a fan over each hole, from the middle of its rim."""
    start, end, edge = numbered_edges(mesh.faces)
    direction = np.sign(end - start)
    surplus = np.bincount(edge, weights=direction).astype(int)
    one = np.unique(edge, return_index=True)[1]
    ends = np.sort(np.column_stack([start[one], end[one]]), axis=1)
    rim = np.where(surplus[:, None] > 0, ends[:, ::-1], ends).repeat(np.abs(surplus), axis=0)
    holes, hole = np.unique(components(len(mesh.vertices), rim[:, 0], rim[:, 1])[rim[:, 0]], return_inverse=True)
    middles = np.zeros((len(holes), 3))
    np.add.at(middles, hole, mesh.vertices[rim[:, 0]] / np.bincount(hole)[hole, None])
    fans = np.column_stack([rim, len(mesh.vertices) + hole])
    return Mesh(np.vstack([mesh.vertices, middles]), np.vstack([mesh.faces, fans]))


def filled(mesh: Mesh, file: Path) -> Filled:
    """A welded mesh as a solid, although it has holes, faces that point the wrong way, or each face twice."""
    once = np.sort(np.unique(np.sort(mesh.faces, axis=1), axis=0, return_index=True)[1])
    # Bodies that touch share a face too, and need both of its sides.
    keeps_both = 3 * len(once) > 2 * len(mesh.faces) and _is_closed(mesh.faces)
    own = mesh if keeps_both else Mesh(mesh.vertices, mesh.faces[once])
    closed = own if _is_closed(own.faces) else _capped(Mesh(own.vertices, _oriented(own.faces)))
    holes = surface_area(closed) / surface_area(own) - 1 if surface_area(own) else 1.0
    if holes > _MOST_HOLES:
        raise InputError(f"the mesh is too open to hold a volume: its holes are {holes:.0%} of its area", file=file)
    outward, inertia, _, bodies = facing_outward(closed, file)
    return Filled(outward, inertia, holes, bodies)


def convex(mesh: Mesh, file: Path) -> Mesh:
    from scipy.spatial import ConvexHull, QhullError

    try:
        hull = ConvexHull(mesh.vertices)
    except QhullError:
        raise InputError("the mesh is flat, so its hull has no volume", file=file) from None
    faces = hull.simplices.astype(np.int64)
    inward = (area_vectors(Mesh(mesh.vertices, faces)) * hull.equations[:, :3]).sum(axis=1) < 0
    return Mesh(mesh.vertices, np.where(inward[:, None], faces[:, ::-1], faces))


def _spread(count: int, dimensions: int) -> Array:
    """At least `count` points that fill the unit square or cube evenly, and are the same on every machine."""
    from scipy.stats.qmc import Sobol

    power = (count - 1).bit_length()
    return np.asarray(Sobol(dimensions, scramble=False).random_base2(power) + 0.5 / 2**power)


def _depths(mesh: Mesh, points: Array, wall: float) -> Array:
    """Each point's distance to the triangles of the nearest samples of the surface; infinite well beyond `wall`."""
    from scipy.spatial import KDTree
    from trimesh.triangles import closest_point

    triangles, areas = mesh.vertices[mesh.faces], np.linalg.norm(area_vectors(mesh), axis=1).cumsum()
    count = int(np.clip(4 * areas[-1] / wall**2, *_SURFACE_POINTS))
    face = np.searchsorted(areas, (np.arange(count) + 0.5) / count * areas[-1])
    flat = _spread(count, 2)[:count]
    u, v = np.where(flat.sum(axis=1, keepdims=True) > 1, 1 - flat, flat).T
    samples = np.einsum("nk,nki->ni", np.column_stack([1 - u - v, u, v]), triangles[face])
    tree, spacing = KDTree(samples, leafsize=32, balanced_tree=False, compact_nodes=False), np.sqrt(areas[-1] / count)
    depths = tree.query(points, distance_upper_bound=np.hypot(wall, 4 * spacing))[0]
    near = np.flatnonzero(np.isfinite(depths) & (depths > wall))
    for nearest in tree.query(points[near], k=_NEIGHBOURS)[1].T if len(near) else ():
        # In walls, since trimesh's tolerances are absolute.
        closest = closest_point(triangles[face[nearest]] / wall, points[near] / wall)
        depths[near] = np.fmin(depths[near], np.linalg.norm(closest * wall - points[near], axis=1))
    return np.asarray(depths)


def core_inertia(mesh: Mesh, wall: float) -> SpatialInertia:
    """What lies deeper than `wall` in a closed mesh, at unit density, by quasi-Monte Carlo integration."""
    used = mesh.vertices[np.unique(mesh.faces)]
    low, sides = used.min(axis=0) + wall, np.ptp(used, axis=0) - 2 * wall
    if sides.min() <= 0:
        return SpatialInertia()
    box, middle, along = float(sides.prod()), low + sides / 2, int(sides.argmin())
    count = int(np.clip(_POINTS_INSIDE / _COLUMNS * box / mesh_inertia(mesh).mass, 1, _MOST_IN_COLUMN))
    # The points stand in columns, so that one ray tells for a whole column which are inside. The columns come in
    # pairs about the middle, so that a symmetric part's core has its centroid exactly there.
    half = _spread(_COLUMNS // 2, 3)
    unit = np.vstack([half, 1 - half])[:, None].repeat(count, axis=1)
    unit[:, :, along] = (unit[:, :, along] + np.arange(count)) / count
    offsets, step = (unit - 0.5) * sides, np.eye(3)[along] * (sides[along] + 4 * wall)
    starts = middle + offsets[:, 0] * (step == 0) - step / 2
    fractions, winding = 0.5 + offsets[:, :, along] / step[along], np.zeros((_COLUMNS, count))
    for column, t, entering in RayTree(mesh).crossings(starts, np.broadcast_to(step, starts.shape)):
        np.add.at(winding, column, np.where(entering, 1, -1)[:, None] * (fractions[column] > t[:, None]))
    inside = offsets[winding > 0]
    core, each = inside[_depths(mesh, middle + inside, wall) > wall], box / winding.size
    return from_moments(each * len(core), each * core.sum(axis=0), each * core.T @ core, middle)
