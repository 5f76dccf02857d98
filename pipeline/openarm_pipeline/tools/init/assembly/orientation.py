"""Which link is the base, and which way is up. A STEP file says neither."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from openarm_pipeline.base.mesh import Mesh
from openarm_pipeline.base.spatial import Array
from openarm_pipeline.geometry.simplify import area_vectors
from openarm_pipeline.tools.init.assembly.components import Component
from openarm_pipeline.tools.init.assembly.links import Grouping, Hinge

_BASE_NAME = re.compile(r"base|pedestal|stand|foot|ground|torso|chassis|mount|link_?0", re.IGNORECASE)
_PROUD = 4e-3  # m; a screw's head may stand out from the face that the robot rests on
_MOST_PLANES = 40
# CAD systems have Z or Y up. A face has to be this much larger to overrule them.
_USUAL_DOWN = (((0, 0, -1), 3.0), ((0, -1, 0), 1.5))


def _mesh(components: Sequence[Component]) -> Mesh:
    return Mesh.from_union([solid.mesh for component in components for solid in component.solids])


def _resting_faces(mesh: Mesh, points: Array) -> Iterator[tuple[float, Array]]:
    """The area and outward normal of each large flat face of the mesh that has all the points behind it."""
    vectors = area_vectors(mesh)
    areas = np.linalg.norm(vectors, axis=1)
    normals = vectors / np.maximum(areas, 1e-300)[:, None]
    offsets = (normals * mesh.vertices[mesh.faces[:, 0]]).sum(axis=1)
    plane = np.unique(np.column_stack([normals, offsets]).round(3) + 0.0, axis=0, return_inverse=True)[1].ravel()
    totals = np.bincount(plane, areas)
    for index in np.argsort(-totals, kind="stable")[:_MOST_PLANES]:
        face = np.where(plane == index, areas, 0).argmax()
        if (points @ normals[face]).max() < offsets[face] + _PROUD:
            yield float(totals[index]), normals[face]


def outward(hinges: Sequence[Hinge], base: int) -> list[tuple[Hinge, int, int]]:
    """Each hinge with its parent and child, depth first from the base."""
    ordered, seen = [], {base}
    stack: list[tuple[Hinge | None, int, int]] = [(None, base, base)]
    while stack:
        hinge, parent, body = stack.pop()
        ordered += [(hinge, parent, body)] if hinge else []
        for other in reversed(hinges):
            if body in (other.housing, other.output) and (child := other.housing + other.output - body) not in seen:
                seen.add(child)
                stack.append((other, body, child))
    return ordered


def inner_housings(hinges: Sequence[Hinge], base: int) -> int:
    """How many motors show that their housing is on the link nearer the base."""
    return sum(hinge.housing == parent for hinge, parent, _ in outward(hinges, base) if not hinge.drive.reversible)


def likely_base(grouping: Grouping) -> int:
    """Motors mostly sit on the inner link, and a base mostly has a name to match and a large face to stand on."""
    meshes = [_mesh(body) for body in grouping.bodies]
    points = np.vstack([mesh.vertices for mesh in meshes])
    resting = [max((area for area, _ in _resting_faces(mesh, points)), default=0.0) for mesh in meshes]

    def score(body: int) -> tuple[float, float]:
        ordered, members = outward(grouping.hinges, body), grouping.bodies[body]
        inner = inner_housings(grouping.hinges, body)
        at_an_end = sum(parent == body for _, parent, _ in ordered) == 1
        named = any(_BASE_NAME.search(component.label) for component in members if not component.is_motor)
        stands = resting[body] / max(*resting, 1e-300)
        return inner + 0.5 * at_an_end + named + 1.25 * stands, sum(component.volume for component in members)

    return max(range(len(meshes)), key=score)


def likely_up(base: Sequence[Component]) -> Array:
    """Away from the largest flat face on the outside of the base."""
    mesh = _mesh(base)

    def weight(face: tuple[float, Array]) -> float:
        return face[0] * next((factor for down, factor in _USUAL_DOWN if face[1] @ down > 0.9999), 1.0)

    return -max(_resting_faces(mesh, mesh.vertices), key=weight, default=(0.0, np.array([0.0, 0.0, -1.0])))[1]
