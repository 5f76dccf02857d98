"""The meshes' MTL file. RViz before June 2026 draws an OBJ without one in grey, whatever the URDF says."""

import re
from collections.abc import Iterable, Mapping

from openarm_pipeline.emit.numbers import number, numbers
from openarm_pipeline.emit.obj import MATERIAL_LIBRARY, MESH_FOLDER, PaintedMesh, mesh_name
from openarm_pipeline.emit.xml import NOTICE
from openarm_pipeline.model.robot import Robot

Painted = Mapping[tuple[str, str], PaintedMesh]
"""By a visual's file and material in the URDF."""


def _words(materials: Iterable[str]) -> dict[str, str]:
    """A distinct word for each, that fits in an MTL and in a file's name."""
    words: dict[str, str] = {}
    for material in sorted(set(materials)):
        word = re.sub(r"[^A-Za-z0-9_-]", "_", material)[:80]
        while word.lower() in map(str.lower, words.values()):
            word += "_"
        words[material] = word
    return words


def painted_meshes(robots: Iterable[Robot]) -> Painted:
    """An OBJ has one colour, so a mesh that is drawn in several gets a copy for each."""
    shapes = [shape for robot in robots for link in robot.links for shape in link.visuals]
    looks: dict[str, set[str | None]] = {}
    for shape in shapes:
        if shape.mesh:
            looks.setdefault(shape.mesh.stem, set()).add(shape.material)
    words, painted = _words(shape.material for shape in shapes if shape.material), {}
    for shape in shapes:
        if (file := shape.mesh) and shape.material:
            word = words[shape.material]
            stem = file.stem if len(looks[file.stem]) == 1 else f"{file.stem}.{word}"  # no other stem has a dot
            painted[f"{MESH_FOLDER}/{mesh_name(file)}", shape.material] = PaintedMesh(stem, file.mesh, word)
    return painted


def material_files(painted: Painted, colors: Mapping[str, tuple[float, ...]]) -> dict[str, bytes | PaintedMesh]:
    if not painted:
        return {}
    used = {file.material: colors[material] for (_, material), file in painted.items()}
    # The ambient colour is half the diffuse one, as RViz makes it of a URDF's colour.
    blocks = (
        f"\nnewmtl {word}\nKa {numbers(channel / 2 for channel in rgb)}\nKd {numbers(rgb)}\nd {number(alpha)}\n"
        for word, (*rgb, alpha) in sorted(used.items())
    )
    meshes = {f"{MESH_FOLDER}/{mesh_name(file)}": file for file in painted.values()}
    return {**meshes, f"{MESH_FOLDER}/{MATERIAL_LIBRARY}": f"# {NOTICE}\n{''.join(blocks)}".encode()}
