"""What the models need besides figures: meshes and hand-written XML, read once so that no later stage opens a file."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.base.mesh import Mesh
from openarm_pipeline.base.shown import shown
from openarm_pipeline.derive.cad_frames import OpenCad, cad_of, selected
from openarm_pipeline.description import Description
from openarm_pipeline.description.links import Collision, ShapeSpec, Visual
from openarm_pipeline.description.parts import Selector
from openarm_pipeline.description.text import read_text
from openarm_pipeline.description.yaml_file import Key
from openarm_pipeline.geometry import LockedCad, Part, read_mesh
from openarm_pipeline.geometry.decompose import Decomposition
from openarm_pipeline.geometry.mesh_colors import Color, read_colored
from openarm_pipeline.geometry.pieces_lock import pieces_path, read_pieces
from openarm_validation.text.xmlfile import Element, load_xml


@dataclass(frozen=True)
class Assets:
    part_meshes: Mapping[str, Mapping[str, Mesh]]
    """By CAD file and part path, in the file's axes."""
    mesh_files: Mapping[Path, Mesh]
    """In the file's own unit."""
    fragments: Mapping[Path, Element]
    licence: Mapping[str, bytes]
    """By file name in the generated folders."""
    locks: Mapping[Path, bytes]
    """The lock files that must change to hold all that was read from the CAD."""
    pieces: Mapping[Path, Mapping[str, Decomposition]]
    """What each lock of convex pieces holds."""
    colored: Mapping[Path, Mapping[Color | None, Mesh]]
    """The mesh files that are drawn in their own colours."""


def with_vendor_meshes(d: Description, folder: Path | None) -> Description:
    """`d` with its visuals taken from the maker's checkout in `folder`."""
    if folder is None:
        return d
    if d.vendor_meshes is None:
        raise d.error((), "has no `vendor_meshes` block to say where each mesh belongs")
    return d.model_copy(update={"vendor_meshes": d.vendor_meshes.model_copy(update={"folder": folder})})


def vendor_visuals(d: Description, link: str) -> dict[Key, Visual] | None:
    """The maker's meshes that replace a link's looks, if any do."""
    vendor = d.vendor_meshes
    if not (vendor and vendor.folder and link in vendor.links):
        return None
    return {
        ("vendor_meshes", "links", link, index): Visual.model_construct(
            None, **dict(mesh), mesh=vendor.folder / mesh.file, unit=vendor.unit
        )
        for index, mesh in enumerate(vendor.links[link])
    }


def own_visuals(d: Description, link: str) -> dict[Key, Visual]:
    return {("links", link, "visuals", index): visual for index, visual in enumerate(d.links[link].visuals)}


def all_shapes(d: Description) -> Iterator[tuple[Key, ShapeSpec]]:
    for name, link in d.links.items():
        vendor = vendor_visuals(d, name)
        yield from (own_visuals(d, name) if vendor is None else vendor).items()
        yield from ((("links", name, "collisions", index), shape) for index, shape in enumerate(link.collisions))


def _mesh_files(d: Description) -> tuple[dict[Path, Mesh], dict[Path, Mapping[Color | None, Mesh]]]:
    """Each whole, and by colour those that are drawn so."""
    meshes, colored = {}, {}
    for key, shape in all_shapes(d):
        if shape.mesh and not shape.mesh.is_file():
            raise d.error(key, f"the mesh {shown(shape.mesh)} does not exist")
        if shape.mesh and isinstance(shape, Visual) and shape.own_colors:
            if shape.mesh not in colored:
                colored[shape.mesh] = read_colored(shape.mesh).pieces
        elif shape.mesh and shape.mesh not in meshes:
            meshes[shape.mesh] = read_mesh(shape.mesh)
    return {path: Mesh.from_union(list(pieces.values())) for path, pieces in colored.items()} | meshes, colored


def _drawn_selectors(d: Description) -> Iterator[tuple[Key, Selector]]:
    yield from ((("parts", name), part) for name, part in d.parts.items() if part.select and part.drawn)
    for name, link in d.links.items():
        yield from ((key, visual.parts) for key, visual in own_visuals(d, name).items() if visual.parts)
        for index, shape in enumerate(link.collisions):
            if shape.hull and shape.hull.select:
                yield ("links", name, "collisions", index), shape.hull


def _part_meshes(
    d: Description, files: Mapping[str, LockedCad], cads: Mapping[str, OpenCad], claimed: Mapping[Key, tuple[Part, ...]]
) -> dict[str, dict[str, Mesh]]:
    wanted: dict[str, dict[str, Part]] = {}
    for key, selector in _drawn_selectors(d):
        cad = cad_of(cads, selector)
        parts = claimed.get(key) or selected(d, key, cad, selector)
        wanted.setdefault(cad.name, {}).update((part.path, part) for part in parts)
    meshes = {}
    for name, parts_by_path in wanted.items():
        made = files[name].meshes(list(parts_by_path.values()), d.cad[name].deflection, d.cad[name].max_faces)
        meshes[name] = dict(zip(parts_by_path, made, strict=True))
    return meshes


def pieces_locks(d: Description) -> list[Path]:
    """The locks of those files that `d` extends and that ask for convex pieces, and last its own. None if none do."""
    keys = [(*key, "pieces") for key, shape in all_shapes(d) if isinstance(shape, Collision) and shape.pieces]
    bases = {line.file for key in keys if (line := d.line(key)) and line.file != d.file}
    return [pieces_path(file) for file in (*sorted(bases), d.file)] if keys else []


def _fragment(path: Path, tag: str) -> Element:
    root = load_xml(path)
    if root.tag != tag:
        raise InputError(f"the root element must be <{tag}>, not <{root.tag}>", file=shown(path))
    return root


def _licence(d: Description) -> dict[str, bytes]:
    paths = {"LICENSE": d.license.text, "NOTICE": d.license.notice} if d.license else {}
    return {name: read_text(path).encode() for name, path in paths.items() if path}


def read_assets(
    d: Description, files: Mapping[str, LockedCad], cads: Mapping[str, OpenCad], claimed: Mapping[Key, tuple[Part, ...]]
) -> Assets:
    part_meshes = _part_meshes(d, files, cads, claimed)
    fragments = {
        path: _fragment(path, tag)
        for variant in d.variants.values()
        for tag, paths in (("mujoco", variant.extra_mjcf), ("robot", variant.extra_urdf))
        for path in paths
    }
    locks = {path: content for file in files.values() for path, content in file.changed_lock_files().items()}
    pieces = {path: read_pieces(path) for path in pieces_locks(d)}
    meshes, colored = _mesh_files(d)
    return Assets(part_meshes, meshes, fragments, _licence(d), locks, pieces, colored)
