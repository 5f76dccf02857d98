"""STL, OBJ and COLLADA files: as something to look at, or, when closed, as a part."""

from __future__ import annotations

import io
import math
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from openarm_pipeline.base.errors import InputError, unknown
from openarm_pipeline.base.mesh import Mesh
from openarm_pipeline.base.spatial import Array, Pose
from openarm_pipeline.geometry import patterns
from openarm_pipeline.geometry.lock import Filled
from openarm_pipeline.geometry.notes import Note
from openarm_pipeline.geometry.polyhedron import enclosed
from openarm_pipeline.geometry.simplify import Indices, simplified, split_at_sharp_edges, welded
from openarm_pipeline.geometry.source import plain_name, read_content
from openarm_pipeline.geometry.step.names import segment
from openarm_pipeline.geometry.table import Bore, Part
from openarm_validation.model.meshes import read_triangles

PART_FORMATS = (".stl", ".obj")
_FORMATS = (*PART_FORMATS, ".dae", ".ply", ".glb")
SAME_VERTEX = 1e-8  # of the mesh's size
_LARGEST = 1e30  # a tensor of larger coordinates overflows

_STL_FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("attribute", "<u2")])
_STL_HEADER = 84
_STL_VERTEX = re.compile(rb"^\s*vertex\s+(\S+)\s+(\S+)\s+(\S+)", re.IGNORECASE | re.MULTILINE)


def read_mesh(path: Path) -> Mesh:
    """Any mesh, closed or not, with its vertices split at sharp edges.

    STL and OBJ have no unit, so their numbers are returned as they are. COLLADA states one, and comes in metres.
    """
    return split_at_sharp_edges(read_welded(path))


def read_welded(path: Path) -> Mesh:
    suffix = plain_name(path).suffix.lower()
    if suffix not in _FORMATS:
        raise InputError(unknown("mesh format", suffix, _FORMATS), file=path)
    content = read_content(path)
    try:
        mesh = (
            _stl(content) if suffix == ".stl" else _obj(content, path) if suffix == ".obj" else _scene(content, suffix)
        )
    except ValueError as error:
        raise InputError(f"is not a readable {suffix[1:].upper()} file: {error}", file=path) from error
    if suffix == ".dae" and not len(mesh.faces):  # pycollada drops a whole mesh for one flaw that Assimp passes over
        corners = read_triangles(path)
        mesh = Mesh(corners.reshape(-1, 3), np.arange(corners.size // 3).reshape(-1, 3))
    if not (np.abs(mesh.vertices) < _LARGEST).all():
        raise InputError("has a coordinate that is too large, or not a finite number", file=path)
    if len(mesh.faces) and (size := np.ptp(mesh.vertices, axis=0).max()):
        mesh = welded(mesh, size * SAME_VERTEX)
        if len(mesh.faces):
            return mesh
    raise InputError("has no triangles", file=path)


def _stl(content: bytes) -> Mesh:
    """Read here, since trimesh is slow to import and takes a truncated file for an empty one."""
    count = int.from_bytes(content[_STL_HEADER - 4 : _STL_HEADER], "little")
    spare = len(content) - _STL_HEADER - count * _STL_FACET.itemsize
    if 0 <= spare < _STL_FACET.itemsize:
        corners = np.frombuffer(content, _STL_FACET, count, _STL_HEADER)["corners"].astype(np.float64)
    elif b"\0" in content or b"solid" not in content[:_STL_HEADER].lower():
        raise ValueError(f"its size does not fit the {count} triangles that it announces; it may be truncated")
    elif b"endsolid" not in content[content.lower().rfind(b"endfacet") + 1 :].lower():
        raise ValueError("it does not end with `endsolid`; it may be truncated")
    else:
        corners = np.array([[float(value) for value in vertex] for vertex in _STL_VERTEX.findall(content)])
        if len(corners) != 3 * content.lower().count(b"endfacet"):
            raise ValueError("a facet does not have three vertices")
    return Mesh(corners.reshape(-1, 3), np.arange(corners.size // 3).reshape(-1, 3))


def _obj(content: bytes, path: Path) -> Mesh:
    vertices, faces, _ = _obj_faces(content, path)
    return Mesh(vertices, faces)


def obj_groups(content: bytes, path: Path) -> dict[str, Mesh]:
    """By the name of their material. All share the file's vertices."""
    vertices, faces, starts = _obj_faces(content, path)
    groups: dict[str, list[Indices]] = {}
    for name, run in zip(starts.values(), np.split(faces, list(starts)[1:]), strict=True):
        groups.setdefault(name, []).append(run)
    return {name: Mesh(vertices, np.vstack(runs)) for name, runs in groups.items()}


def _obj_faces(content: bytes, path: Path) -> tuple[Array, Indices, dict[int, str]]:
    """Vertices, faces, and the material that starts at a face."""
    starts = {0: ""}
    vertices: list[tuple[float, float, float]] = []
    faces: list[tuple[int, int, int]] = []
    text = re.sub(r"\\\r?\n", " ", content.decode("utf-8-sig", errors="replace"))
    for number, line in enumerate(text.splitlines(), start=1):
        kind, *values = line.partition("#")[0].split() or [""]
        try:
            if kind == "v":
                x, y, z = map(float, values[:3])
                vertices.append((x, y, z))
            elif kind == "usemtl":
                starts[len(faces)] = " ".join(values)
            elif kind == "f":
                written = [int(value.partition("/")[0]) for value in values]
                corners = [index - 1 if index > 0 else len(vertices) + index for index in written]
                if len(corners) < 3 or not all(0 <= corner < len(vertices) for corner in corners):
                    raise ValueError(line)
                faces += [(corners[0], corners[k], corners[k + 1]) for k in range(1, len(corners) - 1)]
        except ValueError:
            raise InputError(f"is no valid vertex or face: {line[:60]!r}", file=path, line=number) from None
    return np.array(vertices).reshape(-1, 3), np.array(faces, dtype=np.int64).reshape(-1, 3), starts


def _scene(content: bytes, suffix: str) -> Mesh:
    import trimesh

    try:
        scene = trimesh.load_scene(io.BytesIO(content), file_type=suffix[1:], process=False)
        mesh = scene.to_mesh()
        units = {geometry.units for geometry in scene.geometry.values()} - {None}
        scale = trimesh.units.unit_conversion(units.pop(), "meters") if suffix == ".dae" and units else 1.0
    except Exception as error:  # each loader fails in its own way
        raise ValueError(f"{type(error).__name__}: {error}") from error
    return Mesh(np.array(mesh.vertices).reshape(-1, 3) * scale, np.array(mesh.faces, dtype=np.int64).reshape(-1, 3))


class MeshReader:
    """A closed mesh as a file of one part, named after the file."""

    files: Sequence[str] = ()

    def __init__(self, file: Path, unit: float) -> None:
        if not (math.isfinite(unit) and unit > 0):
            raise InputError(f"its unit must be a length above zero, not {unit}", file=file)
        self._file = file
        self._name = segment(plain_name(file).stem)
        self._mesh, self._inertia, self._remarks = enclosed(read_welded(file).scaled([unit] * 3), file)

    def parts(self, scopes: Sequence[Sequence[str]]) -> tuple[list[Part], list[Note]]:
        for only in scopes:
            patterns.require_matches([self._name], only, self._file)
        part = Part.from_shape(self._name, "mesh", self._inertia, Pose())
        return [part], [Note(self._name, remark) for remark in self._remarks]

    def meshes(self, keys: Iterable[str], deflection: float, max_faces: int) -> dict[str, Mesh]:
        return dict.fromkeys(keys, simplified(split_at_sharp_edges(self._mesh), max_faces, self._file, self._name))

    def filled(self, paths: Sequence[str]) -> dict[str, Filled]:
        return {}

    def boxes(self, parts: Sequence[Part]) -> list[Array]:
        return [np.array([self._mesh.vertices.min(axis=0), self._mesh.vertices.max(axis=0)]) for _ in parts]

    def bores(self, key: str) -> list[Bore]:
        raise InputError(
            "a mesh has no cylindrical faces to take a bore from; give the frame in numbers", file=self._file
        )
