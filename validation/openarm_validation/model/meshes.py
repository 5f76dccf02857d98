"""Mesh files, in their own units. A file that holds no mesh raises `InputError`.

STL, and the vertices of OBJ, are read here: every build needs them, and importing trimesh would double its start-up.
"""

import re
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

import numpy as np

from openarm_validation.model.robot import Array
from openarm_validation.text.errors import InputError

_STL_HEADER = 84
_STL_FACE = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("attribute", "<u2")])
_COLLADA_UNIT = re.compile(rb"""<unit\s[^>]*?\bmeter\s*=\s*["']([^"']*)""")
_STL_VERTEX = rb"vertex[ \t]+(\S+)[ \t]+(\S+)[ \t]+(\S+)"


def read_triangles(path: Path) -> Array:
    """Shape (count, 3 corners, 3)."""
    return _checked(path, _triangles)


def read_vertices(path: Path) -> Array:
    status = path.stat()
    return _cached_vertices(path, status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=256)
def _cached_vertices(path: Path, _modified: int, _size: int) -> Array:
    if path.suffix.lower() == ".obj":
        return _checked(path, lambda file: _obj_vertices(file.read_bytes()))
    corners = np.ascontiguousarray(read_triangles(path).reshape(-1, 3))
    return np.unique(corners.view("V24")).view(float).reshape(-1, 3)


def _checked(path: Path, read: Callable[[Path], Array]) -> Array:
    try:
        points = read(path)
    except Exception as error:  # each library's loader fails in its own way
        raise InputError(f"is not a readable mesh: {error}", file=path) from None
    if not len(points) or not np.isfinite(points).all():
        raise InputError("has no triangles, or a coordinate that is not a finite number", file=path)
    return points


def _triangles(path: Path) -> Array:
    match path.suffix.lower():
        case ".stl":
            return _stl_triangles(path.read_bytes())
        case ".obj" | ".ply" | ".off" | ".glb":
            import trimesh

            return np.array(trimesh.load_scene(path, process=False, skip_materials=True).to_mesh().triangles)
    import coal  # comes with Pinocchio, and reads COLLADA

    mesh = coal.MeshLoader().load(str(path))
    faces = [(face[0], face[1], face[2]) for face in map(mesh.tri_indices, range(mesh.num_tris))]
    # coal leaves out the unit that a COLLADA file states, although ROS applies it.
    unit = _COLLADA_UNIT.search(path.read_bytes()) if path.suffix.lower() == ".dae" else None
    return np.asarray(np.array(mesh.vertices())[np.array(faces, dtype=int)] * (float(unit[1]) if unit else 1.0))


def _obj_vertices(content: bytes) -> Array:
    rows = re.findall(rb"\n[ \t]*v[ \t]([^\r\n]*)", b"\n" + content)  # a literal start is found much faster than ^
    return np.loadtxt(rows, usecols=(0, 1, 2), ndmin=2) if rows else np.zeros((0, 3))


def _stl_triangles(content: bytes) -> Array:
    faces = int.from_bytes(content[_STL_HEADER - 4 : _STL_HEADER], "little")
    # Binary files may start with "solid" too, so the length decides.
    if len(content) < _STL_HEADER + faces * _STL_FACE.itemsize:
        return np.array(re.findall(_STL_VERTEX, content), dtype=float).reshape(-1, 3, 3)
    return np.frombuffer(content, _STL_FACE, faces, _STL_HEADER)["corners"].astype(float)
