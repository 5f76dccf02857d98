"""Wavefront OBJ, in metres, with normals: Drake and RViz need them to shade a mesh."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.base.mesh import Mesh
from openarm_pipeline.base.reuse import reusable
from openarm_pipeline.base.spatial import Array
from openarm_pipeline.model.robot import MeshFile, Robot

MESH_FOLDER = "meshes"
MATERIAL_LIBRARY = "materials.mtl"
_PLACES = 6  # a micrometre
_NORMAL_PLACES = 2


@dataclass(frozen=True)
class PaintedMesh(MeshFile):
    """Its OBJ names a material of the `MATERIAL_LIBRARY` beside it."""

    material: str


def material_lines(file: MeshFile) -> bytes:
    """What stands before `obj_file`."""
    return f"mtllib {MATERIAL_LIBRARY}\nusemtl {file.material}\n".encode() if isinstance(file, PaintedMesh) else b""


def mesh_name(file: MeshFile) -> str:
    return f"{file.stem}.obj"


def mesh_files(robots: Iterable[Robot]) -> dict[str, MeshFile]:
    """By their paths in a format's folder."""
    return {f"{MESH_FOLDER}/{mesh_name(file)}": file for robot in robots for file in robot.meshes}


def _normals(mesh: Mesh) -> Array:
    """At each vertex, the mean of its faces' normals, weighted by area."""
    a, b, c = np.moveaxis(mesh.vertices[mesh.faces], 1, 0)
    across = np.repeat(np.cross(b - a, c - a), 3, axis=0)
    sums = np.column_stack([np.bincount(mesh.faces.ravel(), part, len(mesh.vertices)) for part in across.T])
    sums[~sums.any(axis=1)] = (0, 0, 1)  # opposite faces cancel on a sheet; any direction then does
    normals: Array = sums / np.linalg.norm(sums, axis=1, keepdims=True)
    return normals


def _distinct(rows: Array, places: int) -> tuple[Array, NDArray[np.intp]]:
    """The distinct rows after rounding, and each row's number among them."""
    # CAD dimensions often lie exactly half-way between two printed values; rounding the noise away first makes
    # every machine fall on the same side.
    steps = np.rint(np.round(rows * 10**places, 4)).astype(np.int64)
    order = np.lexsort(steps.T)
    first = np.concatenate([[True], np.diff(steps[order], axis=0).any(axis=1)])
    numbers = np.empty(len(rows), dtype=np.intp)
    numbers[order] = np.cumsum(first) - 1
    return steps[order][first] / 10**places, numbers


def rounded_mesh(file: MeshFile) -> tuple[Array, Array, NDArray[np.intp]]:
    """As every format has it: points, normals, and for each corner of each face the index of one of each."""
    mesh = file.mesh
    points, point_numbers = _distinct(mesh.vertices, _PLACES)
    normals, normal_numbers = _distinct(_normals(mesh), _NORMAL_PLACES)
    corners = point_numbers[mesh.faces]
    faces = mesh.faces[(corners != np.roll(corners, 1, axis=1)).all(axis=1)]  # without those rounded to a line
    if not len(faces):
        raise InputError(f"the mesh {file.stem} is smaller than a micrometre; check its `unit`")
    return points, normals, np.stack([point_numbers[faces], normal_numbers[faces]], axis=2)


@reusable
def obj_file(file: MeshFile) -> bytes:
    points, normals, corners = rounded_mesh(file)
    lines = (("v %.9g %.9g %.9g\n", points), ("vn %g %g %g\n", normals), ("f %d//%d %d//%d %d//%d\n", corners + 1))
    return "".join(line * len(rows) % tuple(rows.ravel().tolist()) for line, rows in lines).encode()
