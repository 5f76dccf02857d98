"""A mesh file's faces by the colour that it gives them: COLLADA's effects, and the material library of an OBJ."""

import io
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.base.mesh import Mesh
from openarm_pipeline.geometry.mesh_file import SAME_VERTEX, obj_groups
from openarm_pipeline.geometry.simplify import split_at_sharp_edges, surface_area, welded
from openarm_pipeline.geometry.source import plain_name, read_content

Color = tuple[float, float, float, float]
_Group = tuple[Color | None, bool, Mesh]  # its colour, whether it has a texture, and its faces

_LEAST_VERTICES = 4  # that MuJoCo takes
_LEAST_AREA = 5e-10  # of the mesh's size squared; less cannot be seen, and may vanish when it is written


@dataclass(frozen=True)
class Colored:
    pieces: Mapping[Color | None, Mesh]
    """None holds the faces that have no colour."""
    textured: bool
    """Some faces have a texture, or colours at their vertices."""


def _color(*channels: float) -> Color:
    red, green, blue, alpha = (round(round(255 * min(max(each, 0), 1)) / 255, 4) for each in (*channels, 1)[:4])
    return red, green, blue, alpha or 1.0  # exporters disagree on which end is opaque, and none means invisible


def _collada_color(primitive: Any) -> tuple[Color | None, bool]:
    diffuse = primitive.material.effect.diffuse if primitive.material else None
    if isinstance(diffuse, tuple):
        return _color(*diffuse), bool(primitive.original.sources.get("COLOR"))
    return None, diffuse is not None or bool(primitive.original.sources.get("COLOR"))


def _collada_groups(path: Path) -> Iterator[_Group]:
    import collada

    document = collada.Collada(io.BytesIO(read_content(path)), ignore=[collada.common.DaeError])
    unit = document.assetInfo.unitmeter or 1.0
    for geometry in document.scene.objects("geometry"):
        for primitive in geometry.primitives():
            triangles = primitive.triangleset() if hasattr(primitive, "triangleset") else primitive
            if isinstance(triangles, collada.triangleset.BoundTriangleSet) and triangles.vertex is not None:
                faces = np.array(triangles.vertex_index, dtype=np.int64).reshape(-1, 3)
                faces = faces[:, ::-1] if np.linalg.det(geometry.matrix[:3, :3]) < 0 else faces
                yield *_collada_color(primitive), Mesh(np.array(triangles.vertex, dtype=float) * unit, faces)


def material_libraries(path: Path) -> list[Path]:
    """The files that an OBJ names and that lie beside it."""
    if plain_name(path).suffix.lower() != ".obj":
        return []
    names = re.findall(r"(?m)^[ \t]*mtllib[ \t]+(.*\S)", read_content(path).decode("utf-8-sig", errors="replace"))
    beside = (path.with_name(name) for written in names if (name := re.split(r"[/\\]", written)[-1]).strip("."))
    return [file for file in beside if file.is_file()]


def _obj_groups(path: Path) -> Iterator[_Group]:
    materials: dict[str, tuple[Color | None, bool]] = {}
    for library in material_libraries(path):
        text = read_content(library).decode("utf-8-sig", errors="replace")
        for block in re.split(r"(?m)^[ \t]*newmtl[ \t]+", text)[1:]:
            found = re.search(r"(?m)^[ \t]*Kd((?:[ \t]+\S+){3})", block)
            opacity = re.findall(r"(?m)^[ \t]*d[ \t]+([\d.]+)", block)
            color = _color(*map(float, (*found[1].split(), *opacity))) if found else None
            materials[" ".join(block.partition("\n")[0].split())] = color, "map_Kd" in block
    for name, mesh in obj_groups(read_content(path), path).items():
        yield *materials.get(name, (None, False)), mesh


def _drawable(mesh: Mesh, size: float) -> Mesh | None:
    used, faces = np.unique(mesh.faces, return_inverse=True)
    mesh = welded(Mesh(mesh.vertices[used], faces.reshape(-1, 3)), size * SAME_VERTEX)
    if surface_area(mesh) <= _LEAST_AREA * size**2:
        return None
    if len(np.unique(mesh.faces)) < _LEAST_VERTICES:
        corners = mesh.vertices[mesh.faces[0]]
        mesh = Mesh(np.vstack([corners, corners.mean(axis=0)]), np.array([[0, 1, 3], [1, 2, 3], [2, 0, 3]]))
    return split_at_sharp_edges(mesh)


def read_colored(path: Path) -> Colored:
    """In the units of `read_mesh`."""
    read = {".dae": _collada_groups, ".obj": _obj_groups}.get(plain_name(path).suffix.lower())
    if read is None:
        raise InputError("`own_colors` is for COLLADA and OBJ files", file=path)
    try:
        groups = [group for group in read(path) if len(group[2].faces)]
    except InputError:
        raise
    except Exception as error:  # pycollada fails in many ways
        raise InputError(f"its colours cannot be read: {type(error).__name__}: {error}", file=path) from error
    size = float(np.ptp(np.vstack([mesh.vertices for *_, mesh in groups]), axis=0).max()) if groups else 0.0
    if not 0 < size < np.inf:
        raise InputError("has no triangles, or a coordinate that is not a finite number", file=path)
    pieces = {
        color: _drawable(Mesh.from_union([mesh for own, _, mesh in groups if own == color]), size)
        for color in dict.fromkeys(color for color, *_ in groups)
    }
    if not any(pieces.values()):
        raise InputError("has no triangles", file=path)
    return Colored({color: mesh for color, mesh in pieces.items() if mesh}, any(textured for _, textured, _ in groups))
