"""Where shapes reach: mesh vertices and support functions."""

import re
from functools import lru_cache
from pathlib import Path

import numpy as np

from openarm_validation.model.robot import Array, Shape

_STL_HEADER = 84
_STL_FACE = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("attribute", "<u2")])
_COLLADA_UNIT = re.compile(rb"""<unit\s[^>]*?\bmeter\s*=\s*["']([^"']*)""")
_THREE_NUMBERS = rb"[ \t]+(\S+)[ \t]+(\S+)[ \t]+(\S+)"


def vertices(shape: Shape) -> Array | None:
    """A mesh's scaled vertices in its own frame; None if its file is missing or holds no mesh."""
    if shape.vertices is not None or shape.file is None:
        return shape.vertices
    status = shape.file.stat()
    points = _read_vertices(shape.file, status.st_mtime_ns, status.st_size)
    return None if points is None else points * shape.size


def reach(shape: Shape, X_FL: Array, directions: Array) -> Array | None:
    """The support function max(p · d) over the shape's points p, for unit directions d in frame F.

    Two convex shapes are the same set exactly when these agree, however their frames were chosen.
    None for a shape without bounds, or whose mesh cannot be read.
    """
    X_FS = X_FL @ shape.X_LS
    d, size = directions @ X_FS[:3, :3], shape.size
    match shape.kind:
        case "sphere":
            local = np.full(len(d), size[0])
        case "box":
            local = np.abs(d) @ size
        case "ellipsoid":
            local = np.linalg.norm(d * size, axis=1)
        case "cylinder":
            local = size[0] * np.linalg.norm(d[:, :2], axis=1) + size[1] * np.abs(d[:, 2])
        case "capsule":
            local = size[0] + size[1] * np.abs(d[:, 2])
        case "mesh" if (points := vertices(shape)) is not None:
            local = (d @ points.T).max(axis=1)
        case _:
            return None
    return np.asarray(local + directions @ X_FS[:3, 3])


@lru_cache(maxsize=256)
def _read_vertices(path: Path, _modified: int, _size: int) -> Array | None:
    try:
        match path.suffix.lower():
            case ".obj":
                points = np.array(re.findall(rb"(?m)^[ \t]*v" + _THREE_NUMBERS, path.read_bytes()), dtype=float)
            case ".stl":
                points = _stl_vertices(path.read_bytes())
            case _:
                import coal  # comes with Pinocchio, and reads COLLADA and glTF

                points = np.array(coal.MeshLoader().load(str(path)).vertices()) * _unit(path)
    except (OSError, ValueError, RuntimeError):
        return None
    return points if len(points) and np.isfinite(points).all() else None


def _unit(path: Path) -> float:
    """In metres. coal leaves out the unit that a COLLADA file states, although ROS applies it."""
    stated = _COLLADA_UNIT.search(path.read_bytes()) if path.suffix.lower() == ".dae" else None
    return float(stated[1]) if stated else 1.0


def _stl_vertices(content: bytes) -> Array:
    faces = int.from_bytes(content[_STL_HEADER - 4 : _STL_HEADER], "little")
    # Binary files may start with "solid" too, so the length decides.
    if len(content) < _STL_HEADER + faces * _STL_FACE.itemsize:
        return np.array(re.findall(rb"vertex" + _THREE_NUMBERS, content), dtype=float)
    corners = np.ascontiguousarray(np.frombuffer(content, _STL_FACE, faces, _STL_HEADER)["corners"])
    return np.unique(corners.reshape(-1, 3).view("V12")).view("<f4").reshape(-1, 3).astype(float)
