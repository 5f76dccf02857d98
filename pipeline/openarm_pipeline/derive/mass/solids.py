"""How a part fills space, where that is not simply a CAD solid: a link's own shapes, a print, a line or a point."""

import hashlib
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.base.mesh import Mesh
from openarm_pipeline.base.shown import shown
from openarm_pipeline.base.spatial import Array, Pose, SpatialInertia
from openarm_pipeline.base.warnings import BuildWarning
from openarm_pipeline.description import Description
from openarm_pipeline.description.link_meshes import shape_name, shapes_of
from openarm_pipeline.description.links import ShapeSpec
from openarm_pipeline.description.parts import PartSpec
from openarm_pipeline.description.yaml_file import Key
from openarm_pipeline.geometry import LockedCad, Part, cache, default_lock
from openarm_pipeline.geometry.filling import convex, core_inertia, filled
from openarm_pipeline.geometry.mesh_file import read_welded
from openarm_pipeline.geometry.source import fingerprint

_FINE = 0.1  # of the wall: the deflection of the mesh from which a CAD part's core is found
_FINE_FACES = 40_000
_NOTABLE_HOLES = 0.01  # of the mesh's area
_SAME_PLACE, _SAME_BOX = 0.03, 0.1  # of the mesh's size, between a STEP file and its mesh

_SolidAndCore = tuple[SpatialInertia, SpatialInertia]


@dataclass(frozen=True)
class Piece:
    """At unit density, in axes of its own, which `pose` puts into its link's frame or its CAD file's."""

    name: str
    solid: SpatialInertia
    core: SpatialInertia
    """What lies within a print's walls; nothing for a solid part."""
    pose: Pose

    def material(self, infill: float) -> SpatialInertia:
        """The solid, less the air in its core, and placed."""
        return SpatialInertia.from_sum([self.solid, self.core.scaled(infill - 1)]).transformed(self.pose)


def print_settings(d: Description, spec: PartSpec) -> tuple[float | None, float]:
    """The wall's thickness, if the part is a print, and the share of its core that is filled."""
    material = d.materials[spec.material] if spec.material else None
    return (material.wall, material.infill or 0.0) if material and material.wall else (None, 1.0)


def _figures(inertia: SpatialInertia) -> list[Any]:
    """Rounded as a part table's, so that machines agree."""
    spread = np.trace(inertia.tensor) > 0
    rounded = Part.from_shape("", "", inertia, Pose()).unit_inertia if spread else SpatialInertia()
    return [rounded.mass, rounded.com.tolist(), rounded.tensor.tolist()]


def primitive_solid(shape: ShapeSpec, wall: float = 0) -> SpatialInertia:
    """What lies deeper than `wall`. `second` holds the means of x², y² and z²."""
    if shape.box:
        sides = np.maximum(np.array(shape.box) - 2 * wall, 0)
        volume, second = sides.prod(), sides**2 / 12
    elif shape.cylinder:
        radius, length = max(shape.cylinder.radius - wall, 0), max(shape.cylinder.length - 2 * wall, 0)
        volume, second = math.pi * radius**2 * length, np.array([radius**2 / 4, radius**2 / 4, length**2 / 12])
    elif shape.capsule:
        radius, length = max(shape.capsule.radius - wall, 0), shape.capsule.length
        tube, ends = length, 4 / 3 * radius  # their volumes over the cross section
        across = (tube / 4 + ends / 5) * radius**2
        along = tube * length**2 / 12 + ends * (radius**2 / 5 + 3 / 8 * radius * length + length**2 / 4)
        volume, second = math.pi * radius**2 * (tube + ends), np.array([across, across, along]) / (tube + ends)
    else:
        radius = max((shape.sphere or 0) - wall, 0)
        volume, second = 4 / 3 * math.pi * radius**3, np.full(3, radius**2 / 5)
    return SpatialInertia(volume, tensor=volume * np.diag(second.sum() - second))


def line_inertia(points: Sequence[Sequence[float]]) -> SpatialInertia:
    """1 kg, spread evenly along straight runs through the points, or all at a single one."""
    rods = []
    for start, end in pairwise(np.array(points)):
        run = end - start
        length = float(np.linalg.norm(run))
        rods.append(SpatialInertia(length, start + run / 2, length / 12 * (run @ run * np.eye(3) - np.outer(run, run))))
    whole = SpatialInertia.from_sum(rods) if rods else SpatialInertia(1, np.array(points[0]))
    return whole.scaled(1 / whole.mass)


def _cad_pieces(file: LockedCad, parts: Sequence[Part], wall: float | None, fresh: bool) -> list[Piece]:
    """In the file's axes. The copies of a shape share one core, so that they weigh the same."""
    if not wall:
        return [Piece(part.path, part.unit_inertia, SpatialInertia(), Pose()) for part in parts]
    cores: dict[str, SpatialInertia] = {}
    for part in parts:
        if part.shape not in cores:
            (mesh,) = file.meshes([part], wall * _FINE, _FINE_FACES)
            cores[part.shape] = _core(mesh.transformed(part.pose.inverse()), wall, fresh)
    return [Piece(part.path, part.unit_inertia, cores[part.shape].transformed(part.pose), Pose()) for part in parts]


def _core(mesh: Mesh, wall: float, fresh: bool) -> SpatialInertia:
    digest = hashlib.sha256(mesh.vertices.tobytes() + mesh.faces.tobytes()).hexdigest()
    figures = cache.remembered(lambda: _figures(core_inertia(mesh, wall)), "core", digest, float(wall), fresh=fresh)
    return SpatialInertia(*figures)


def _measure_mesh(file: Path, scale: tuple[float, ...], spec: PartSpec, wall: float | None) -> dict[str, Any]:
    mesh = read_welded(file).scaled(scale)
    found: dict[str, Any] = {"box": [mesh.vertices.min(axis=0).tolist(), mesh.vertices.max(axis=0).tolist()]}
    try:
        solid = filled(convex(mesh, file) if spec.hull else mesh, file)
    except InputError as error:
        return found | {"error": str(error.cause)}
    core = core_inertia(solid.mesh, wall) if wall else SpatialInertia()
    found |= {"holes": solid.holes, "bodies": solid.bodies}
    return found | {"solid": _figures(solid.inertia), "core": _figures(core)}


def _step_misfit(solid: SpatialInertia, mesh: Mapping[str, Any]) -> str | None:
    """A mesh that is simplified or open still shows where its part is, and how far it reaches."""
    low, high = box = np.array(mesh["box"])
    size = float(np.linalg.norm(high - low))

    def reach(inertia: SpatialInertia) -> Array:
        """Along each axis, the half side of a uniform box with the same spread."""
        halves: Array = np.sqrt(3 * (np.trace(inertia.tensor) / 2 - np.diag(inertia.tensor)) / inertia.mass)
        return halves

    if "solid" in mesh and mesh["holes"] < _NOTABLE_HOLES:
        drawn = SpatialInertia(*mesh["solid"])
        gap = max(np.linalg.norm(solid.com - drawn.com), np.abs(reach(solid) - reach(drawn)).max())
        limit = _SAME_PLACE * size
    else:
        gap = max(np.abs(solid.com - box.mean(axis=0)) + reach(solid) / 3**0.5 - (high - low) / 2)
        limit = _SAME_BOX * size
    message = f"its STEP file lies {gap * 1e3:.3g} mm from its mesh; both must be in the same frame"
    return message if gap > limit else None


class _ShapeReader:
    """Reads the files behind parts with `visuals` or `collisions`, each once."""

    def __init__(
        self, d: Description, files: Mapping[str, LockedCad], progress: Callable[[str], None] | None, fresh: bool
    ) -> None:
        self._d, self._progress, self._fresh = d, progress, fresh
        self._sharing = {cad.file: files[name] for name, cad in d.cad.items() if not cad.lock}
        self._meshes: dict[object, dict[str, Any]] = {}
        self.steps: dict[str, LockedCad] = {}
        self.warnings: list[BuildWarning] = []

    def pieces(self, name: str) -> list[Piece]:
        spec = self._d.parts[name]
        wall, _ = print_settings(self._d, spec)
        pieces = []
        for key, shape in shapes_of(self._d, name).items():
            if shape.mesh and not shape.mesh.is_file():
                raise self._d.error(key, f"the mesh {shown(shape.mesh)} does not exist")
            if spec.step:
                solid, core = self._from_step(name, spec.step, shape, wall)
            elif shape.mesh:
                solid, core = self._from_mesh(name, shape.mesh, shape, wall)
            else:
                solid, core = primitive_solid(shape, 0), primitive_solid(shape, wall) if wall else SpatialInertia()
            pieces.append(Piece(shape_name(shape) or "", solid, core, shape.pose))
        return pieces

    def _measured(self, file: Path, shape: ShapeSpec, spec: PartSpec, wall: float | None) -> dict[str, Any]:
        key = (fingerprint(file), file.suffix, *shape.factors, spec.hull, wall and float(wall))
        if key not in self._meshes:
            self._meshes[key] = cache.remembered(
                lambda: _measure_mesh(file, shape.factors, spec, wall), "mesh solid", *key, fresh=self._fresh
            )
        return self._meshes[key]

    def _from_mesh(self, name: str, file: Path, shape: ShapeSpec, wall: float | None) -> _SolidAndCore:
        found = self._measured(file, shape, self._d.parts[name], wall)
        if "error" in found:
            advice = "take its solid from a `step` file, or say `hull: true` to fill its convex hull"
            raise self._d.error(("parts", name), f"{shown(file)}: {found['error']}; {advice}")
        if found["holes"] > _NOTABLE_HOLES:
            message = f"{file.name} has holes of {found['holes']:.0%} of its area, which were closed to find its volume"
            self.warnings.append(BuildWarning("mesh-solid", name, message))
        if found["bodies"] > 1:
            message = f"{file.name} holds {found['bodies']} bodies, and where they overlap both count"
            self.warnings.append(BuildWarning("mesh-solid", name, message))
        return SpatialInertia(*found["solid"]), SpatialInertia(*found["core"])

    def _from_step(self, name: str, step: Path, shape: ShapeSpec, wall: float | None) -> _SolidAndCore:
        if str(step) not in self.steps:
            self.steps[str(step)] = LockedCad(
                step, default_lock(step), progress=self._progress, fresh=self._fresh, sharing=self._sharing.get(step)
            )
        file = self.steps[str(step)]
        self.warnings += [BuildWarning(each.rule, name, each.message) for each in file.table.warnings]
        pieces = _cad_pieces(file, file.table.parts, wall, self._fresh)
        solid, core = (SpatialInertia.from_sum(getattr(each, key) for each in pieces) for key in ("solid", "core"))
        # A STEP file has its own unit, so of the mesh's scale only a mirror counts.
        for axis in (axis for axis, factor in zip("xyz", shape.scale, strict=True) if factor < 0):
            solid, core = solid.mirrored(axis), core.mirrored(axis)
        if shape.mesh and (misfit := _step_misfit(solid, self._measured(shape.mesh, shape, self._d.parts[name], None))):
            self.warnings.append(BuildWarning("step-off-mesh", name, misfit))
        return solid, core


@dataclass(frozen=True)
class Solids:
    pieces: Mapping[str, Sequence[Piece]]
    """Of each part that has a volume."""
    steps: Mapping[str, LockedCad]
    """The files that stand in for meshes, by their paths."""
    warnings: tuple[BuildWarning, ...]


def read_solids(
    d: Description,
    files: Mapping[str, LockedCad],
    claimed: Mapping[Key, tuple[Part, ...]],
    progress: Callable[[str], None] | None,
    fresh: bool,
) -> Solids:
    reader, pieces = _ShapeReader(d, files, progress, fresh), {}
    for name, spec in d.parts.items():
        if spec.select:
            file = files[spec.cad or next(iter(files))]
            pieces[name] = _cad_pieces(file, claimed["parts", name], print_settings(d, spec)[0], fresh)
        elif spec.from_shapes:
            pieces[name] = reader.pieces(name)
    return Solids(pieces, reader.steps, tuple(dict.fromkeys(reader.warnings)))
