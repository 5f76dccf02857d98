"""Each link's looks and collision shapes, from the CAD, mesh files and primitives."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

import numpy as np

from openarm_pipeline.base.mesh import Mesh
from openarm_pipeline.base.spatial import Array
from openarm_pipeline.derive.assets import own_visuals, vendor_visuals
from openarm_pipeline.derive.cad_frames import OpenCad, cad_of, link_in_cad, selected
from openarm_pipeline.derive.derivation import Derivation
from openarm_pipeline.description.links import Hull, Pieces, ShapeSpec, Visual
from openarm_pipeline.description.parts import Selector
from openarm_pipeline.description.yaml_file import Key
from openarm_pipeline.geometry import Part, convex_hull
from openarm_pipeline.geometry.decompose import Decomposition
from openarm_pipeline.geometry.hull import is_flat
from openarm_pipeline.geometry.mesh_colors import Color
from openarm_pipeline.geometry.pieces_lock import make_pieces, request_key
from openarm_pipeline.model.robot import MeshFile, Shape

MIRRORED = "_mirrored"


@dataclass(frozen=True)
class Split:
    """A collision shape in convex pieces. `request` is its key in the lock."""

    request: str
    tolerance: float
    found: Decomposition


@dataclass(frozen=True)
class LinkShapes:
    visuals: tuple[Shape, ...]
    collisions: tuple[Shape, ...]
    splits: tuple[Split, ...] = ()
    colors: Mapping[str, Color] = field(default_factory=dict)
    """Materials that mesh files state."""


def slab_points(mesh: Mesh, axis: int, low: float, high: float) -> Array:
    """The corners of the mesh's slice between two planes: its vertices there, and where its edges cross them."""
    heights = mesh.vertices[:, axis]
    points = [mesh.vertices[(heights >= low) & (heights <= high)]]
    starts, ends = mesh.faces.ravel(), np.roll(mesh.faces, 1, axis=1).ravel()
    for plane in (low, high):
        crossing = (heights[starts] - plane) * (heights[ends] - plane) < 0
        a, b = mesh.vertices[starts[crossing]], mesh.vertices[ends[crossing]]
        points.append(a + (b - a) * ((plane - a[:, axis]) / (b[:, axis] - a[:, axis]))[:, None])
    return np.vstack(points)


class ShapeMaker:
    """Makes the shapes of one build, giving each mesh a file name of its own."""

    def __init__(self, derivation: Derivation, progress: Callable[[str], None] | None = None) -> None:
        self._progress = progress or (lambda _: None)
        self._derivation = derivation
        self._d = derivation.description
        self._assets = derivation.require_assets()
        self._stems: set[str] = set()
        self._from_file = cache(self._scaled_file)
        self._by_color = cache(self._colored_file)

    def _mesh_file(self, wish: str, mesh: Mesh) -> MeshFile:
        base = re.sub(r"[^A-Za-z0-9_-]", "_", wish)[:80]
        stem, number = base, 1
        while {stem.lower(), stem.lower() + MIRRORED} & self._stems:  # some file systems ignore case
            number += 1
            stem = f"{base}_{number}"
        self._stems |= {stem.lower(), stem.lower() + MIRRORED}
        return MeshFile(stem, mesh)

    def _scaled_file(self, file: Path, scale: tuple[float, ...]) -> MeshFile:
        return self._mesh_file(file.stem, self._assets.mesh_files[file].scaled(scale))

    def _colored_file(self, file: Path, scale: tuple[float, ...]) -> dict[Color | None, MeshFile]:
        pieces = self._assets.colored[file]
        if len(pieces) == 1:
            return dict.fromkeys(pieces, self._from_file(file, scale))
        return {c: self._mesh_file(f"{file.stem}_{_hex(c)}", mesh.scaled(scale)) for c, mesh in pieces.items()}

    def _visual(self, spec: Visual) -> Iterator[tuple[Shape, Color | None]]:
        """Each with its colour, where that is the mesh file's."""
        if not (spec.mesh and spec.own_colors):
            yield replace(self._stated(spec), material=self._look(spec.material)), None
            return
        for color, file in self._by_color(spec.mesh, spec.factors).items():
            material = f"color_{_hex(color)}" if color else self._look(spec.material)
            yield Shape("mesh", spec.pose, mesh=file, material=material), color

    def _look(self, material: str | None) -> str | None:
        return (self._d.materials[material].look or material) if material else None

    def _stated(self, spec: ShapeSpec) -> Shape:
        if spec.mesh:
            return Shape("mesh", spec.pose, mesh=self._from_file(spec.mesh, spec.factors))
        if spec.capsule:
            return Shape("capsule", spec.pose, (spec.capsule.radius, spec.capsule.length))
        if spec.cylinder:
            return Shape("cylinder", spec.pose, (spec.cylinder.radius, spec.cylinder.length))
        return Shape("box", spec.pose, spec.box) if spec.box else Shape("sphere", spec.pose, (spec.sphere or 0,))

    def _tessellated(self, key: Key, cad: OpenCad, parts: Sequence[Part], link: str) -> Mesh:
        meshes = [self._assets.part_meshes[cad.name][part.path] for part in parts]
        return Mesh.from_union(meshes).transformed(link_in_cad(self._d, key, cad, link).inverse())

    def _drawn(self, keys: Iterable[tuple[Key, Selector, str | None]], link: str) -> dict[str | None, Mesh]:
        """The CAD parts of these selectors, one mesh for each look, in the link's frame."""
        by_look: dict[str | None, list[Mesh]] = {}
        for key, selector, material in keys:
            mesh = self._tessellated(key, cad_of(self._derivation.cads, selector), self._derivation.claimed[key], link)
            by_look.setdefault(self._look(material), []).append(mesh)
        return {look: Mesh.from_union(meshes) for look, meshes in by_look.items()}

    def _as_visuals(self, name: str, meshes: dict[str | None, Mesh]) -> tuple[Shape, ...]:
        return tuple(
            Shape("mesh", mesh=self._mesh_file(f"{name}_{look}" if look else name, mesh), material=look)
            for look, mesh in meshes.items()
        )

    def _part_keys(self, names: Iterable[str]) -> Iterator[tuple[Key, Selector, str | None]]:
        specs = ((name, self._d.parts[name]) for name in names)
        return ((("parts", name), spec, spec.material) for name, spec in specs if spec.select and spec.drawn)

    def part_visuals(self, name: str, parts: Iterable[str], link: str) -> tuple[Shape, ...]:
        """The looks of some parts as the CAD has them, in the frame of `link`."""
        return self._as_visuals(name, self._drawn(self._part_keys(parts), link))

    def _own_meshes(self, link: str) -> dict[str | None, Mesh]:
        # Crank and rods move against every link, so frozen into one they would hang in the air.
        moving = self._derivation.mechanism.moving_parts if self._derivation.mechanism else ()
        largest_share = (n for n in self._derivation.bodies[link].pieces if _main_link(self._d.parts[n].link) == link)
        keys = list(self._part_keys(name for name in largest_share if name not in moving))
        keys += [(key, each.parts, each.material) for key, each in own_visuals(self._d, link).items() if each.parts]
        return self._drawn(keys, link)

    def _hull_source(self, key: Key, link: str, hull: Hull, own: Sequence[Mesh]) -> Mesh:
        if hull.select:
            cad = cad_of(self._derivation.cads, hull)
            return self._tessellated(key, cad, selected(self._d, key, cad, hull), link)
        if not own:
            raise self._d.error(key, f"{link} draws no CAD parts to take the hull of")
        return Mesh.from_union(own)

    def _hull(self, key: Key, hull: Hull, mesh: Mesh) -> Mesh:
        points = mesh.vertices
        for axis, (low, high) in hull.between.items():
            points = slab_points(mesh, "xyz".index(axis), low, high)
        if len(points) < 4 or np.linalg.matrix_rank(points - points[0], tol=1e-7) < 3:
            raise self._d.error(key, "the hull is empty or flat")
        return convex_hull(points, hull.max_vertices)

    def _split(self, key: Key, link: str, spec: Pieces, mesh: Mesh) -> Split:
        if is_flat(mesh.vertices):
            raise self._d.error(key, "a flat shape has no convex pieces")
        settings = (float(spec.tolerance), spec.max_pieces, spec.max_vertices)
        request = request_key(mesh, settings)
        found = next((lock[request] for lock in self._assets.pieces.values() if request in lock), None)
        if found is None:
            self._progress(f"splitting a collision shape of {link} into convex pieces")
            found = make_pieces(mesh, settings)
        if found.distance > spec.tolerance:
            raise self._d.error(
                (*key, "pieces"),
                f"up to {spec.max_pieces} pieces of {spec.max_vertices} vertices come only within "
                f"{found.distance * 1e3:.3g} mm of the shape, not {spec.tolerance * 1e3:g} mm; "
                "raise `tolerance`, `max_pieces` or `max_vertices`",
            )
        return Split(request, spec.tolerance, found)

    def _collisions(self, link: str, own: Sequence[Mesh]) -> tuple[tuple[Shape, ...], tuple[Split, ...]]:
        shapes, splits = [], []
        for index, spec in enumerate(self._d.links[link].collisions):
            key, meshes = ("links", link, "collisions", index), {}
            source = self._hull_source(key, link, spec.hull, own) if spec.hull else None
            if spec.pieces and spec.mesh:
                source = self._assets.mesh_files[spec.mesh].scaled(spec.factors)
            if spec.pieces and source:
                splits.append(self._split(key, link, spec.pieces, source))
                meshes = {f"{link}_piece_{index}_{n}": mesh for n, mesh in enumerate(splits[-1].found.pieces)}
            elif spec.hull and source:
                meshes = {f"{link}_hull_{index}": self._hull(key, spec.hull, source)}
            made = [Shape("mesh", spec.pose, mesh=self._mesh_file(*named)) for named in meshes.items()]
            shapes += [
                replace(s, pad=spec.pad, contact=spec.contact, name=spec.name) for s in made or [self._stated(spec)]
            ]
        return tuple(shapes), tuple(splits)

    def link_shapes(self, link: str) -> LinkShapes:
        spec, own, vendor = self._d.links[link], self._own_meshes(link), vendor_visuals(self._d, link)
        listed = spec.visuals if vendor is None else vendor.values()
        stated = [each for visual in listed if not visual.parts for each in self._visual(visual)]
        visuals = (*(self._as_visuals(link, own) if vendor is None else ()), *(shape for shape, _ in stated))
        colors = {str(shape.material): color for shape, color in stated if color}
        return LinkShapes(visuals, *self._collisions(link, list(own.values())), colors)


def _hex(color: Color | None) -> str:
    return bytes(round(255 * channel) for channel in color[: 3 + (color[3] < 1)]).hex() if color else "plain"


def _main_link(shares: Mapping[str, float]) -> str:
    """The link that draws a split part: that with the largest share, or the first of equals."""
    return max(shares, key=lambda link: shares[link])
