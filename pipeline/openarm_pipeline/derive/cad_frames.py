"""The description's CAD files, opened: their parts, and where each link is in them."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from openarm_pipeline.base.errors import did_you_mean
from openarm_pipeline.base.spatial import Array, Pose
from openarm_pipeline.description import Description
from openarm_pipeline.description.link_poses import spread_frames
from openarm_pipeline.description.parts import Feature, Frame, Selector
from openarm_pipeline.description.yaml_file import Key
from openarm_pipeline.geometry import Bore, LockedCad, Part, PartTable, default_lock, select
from openarm_pipeline.geometry.lock import meshes_path
from openarm_pipeline.geometry.notes import SURFACES_ADVICE, some
from openarm_pipeline.geometry.patterns import matching

_BORE_TOLERANCE = 5e-5  # drill sizes step by 0.1 mm
_SQUARE_TOLERANCE = 1e-4  # the cosine between two axes typed with four or five digits
_MOST_PATHS = 12


def path_list(parts: tuple[Part, ...] | list[Part]) -> str:
    """Paths for a message, one to a line."""
    more = [f"and {len(parts) - _MOST_PATHS} more"] if len(parts) > _MOST_PATHS else []
    return "".join(f"\n  {line}" for line in [*(part.path for part in parts[:_MOST_PATHS]), *more])


@dataclass(frozen=True)
class OpenCad:
    name: str
    table: PartTable
    frames: Mapping[str, Pose]
    """X_CL: each link's pose in the file."""


def _matching(d: Description, key: Key, table: PartTable, pattern: str) -> tuple[Part, ...]:
    parts = select(table.parts, pattern)
    if not parts and (surfaces := [table.surfaces[index] for index in matching(table.surfaces, pattern)]):
        raise d.error(
            key, f"the pattern {pattern!r} matches only surfaces, and no solid: {some(surfaces)}; {SURFACES_ADVICE}"
        )
    if not parts:
        leaves = dict.fromkeys(part.path.rpartition("/")[2] for part in table.parts)
        near = did_you_mean(pattern.rpartition("/")[2], leaves)
        raise d.error(key, f"the pattern {pattern!r} matches no part{near}; `openarm-models parts` lists them")
    return parts


def _one_part(d: Description, key: Key, cad: LockedCad, feature: Feature) -> Part:
    parts = _matching(d, key, cad.table, feature.part)
    if len(parts) > 1:
        raise d.error(key, f"{feature.part!r} must match one part, not {len(parts)}:{path_list(parts)}")
    return parts[0]


def _bore(d: Description, key: Key, cad: LockedCad, feature: Feature) -> Bore:
    every = cad.bores(_one_part(d, key, cad, feature))
    bores = [bore for bore in every if abs(bore.diameter - (feature.bore or 0)) <= _BORE_TOLERANCE]
    if not bores:
        sizes = ", ".join(dict.fromkeys(f"{size * 1e3:.5g} mm" for size in sorted(bore.diameter for bore in every)))
        raise d.error(
            key, f"{feature.part!r} has no bore of {(feature.bore or 0) * 1e3:g} mm; it has {sizes or 'none'}"
        )
    if len(bores) > 1 and feature.near is None:
        places = "; ".join(", ".join(f"{value * 1e3:.2f}" for value in bore.centre) for bore in bores)
        raise d.error(key, f"{feature.part!r} has {len(bores)} such bores; pick one with `near`. In mm: {places}")
    return min(bores, key=lambda bore: float(np.linalg.norm(bore.centre - (feature.near or bore.centre))))


def _rotation(d: Description, key: Key, cad: LockedCad, frame: Frame) -> Array:
    columns: dict[int, Array] = {}
    for name, axis in frame.axes.items():
        direction = np.array(axis.along)
        if axis.of:
            along_bore = _bore(d, (*key, "axes", name), cad, axis.of).axis
            if abs(along_bore @ direction) < 0.5:
                raise d.error((*key, "axes", name), f"`along` must point roughly along the bore, {along_bore.round(3)}")
            direction = along_bore * np.sign(along_bore @ direction)
        columns["xyz".index(name)] = direction / np.linalg.norm(direction)
    if not columns:
        return np.eye(3)
    (_, first), (second_index, second) = columns.items()
    if abs(first @ second) > _SQUARE_TOLERANCE:
        angle = np.degrees(np.arccos(np.clip(first @ second, -1, 1)))
        raise d.error((*key, "axes"), f"the two axes are {angle:.4g}° apart, not 90°")
    second = second - (first @ second) * first
    columns[second_index] = second / np.linalg.norm(second)
    (third,) = {0, 1, 2} - columns.keys()
    columns[third] = np.cross(columns[(third + 1) % 3], columns[(third + 2) % 3])
    return np.column_stack([columns[index] for index in range(3)])


def _frame_pose(d: Description, key: Key, cad: LockedCad, frame: Frame) -> Pose:
    origin = np.zeros(3)
    if frame.at and frame.at.bore:
        origin = _bore(d, (*key, "at"), cad, frame.at).centre
    elif frame.at:
        origin = _one_part(d, (*key, "at"), cad, frame.at).unit_inertia.com
    return Pose(_rotation(d, key, cad, frame), origin) @ frame.pose


def open_cad_files(
    d: Description, progress: Callable[[str], None] | None = None, fresh: bool = False
) -> dict[str, LockedCad]:
    """A reader of each CAD file through its lock; with `fresh`, read anew."""
    opened: dict[str, LockedCad] = {}
    owners: dict[str, str] = {}
    for name, spec in d.cad.items():
        lock = spec.lock or default_lock(spec.file)
        owner = owners.setdefault(os.path.realpath(meshes_path(lock)), name)
        first = d.cad[owner]
        source, first_source = ((os.path.realpath(cad.file), cad.unit) for cad in (spec, first))
        if source != first_source or lock.name != (first.lock or default_lock(first.file)).name:
            raise d.error(("cad", name), f"would overwrite the lock of {owner!r}; give it another `lock`")
        opened[name] = LockedCad(
            spec.file,
            lock,
            unit=spec.unit,
            only=spec.only,
            closed_surfaces=spec.closed_surfaces,
            progress=progress,
            fresh=fresh,
            sharing=opened.get(owner),
        )
    return opened


def locate_links(d: Description, name: str, file: LockedCad) -> OpenCad:
    spec = d.cad[name]
    known = {link: _frame_pose(d, ("cad", name, "frames", link), file, frame) for link, frame in spec.frames.items()}
    return OpenCad(name, file.table, spread_frames(d, known, spec.saved_at))


def cad_of(cads: Mapping[str, OpenCad], selector: Selector) -> OpenCad:
    return cads[selector.cad or next(iter(cads))]


def link_in_cad(d: Description, key: Key, cad: OpenCad, link: str) -> Pose:
    """X_CL, or an error at `key`."""
    if link not in cad.frames:
        raise d.error(key, f"where is {link} in the CAD? Add it, or a link of its chain, to cad.{cad.name}.frames")
    return cad.frames[link]


def selected(d: Description, key: Key, cad: OpenCad, selector: Selector) -> tuple[Part, ...]:
    """The parts that a selector picks, in the table's order. Never empty."""
    found = {part.path: part for pattern in selector.select for part in _matching(d, key, cad.table, pattern)}
    for pattern in selector.without:
        for part in _matching(d, (*key, "without"), cad.table, pattern):
            found.pop(part.path, None)
    parts = list(found.values())
    if region := selector.within:
        X_RC = link_in_cad(d, key, cad, region.link).inverse() if region.link else Pose()
        centroids = X_RC.apply(np.reshape([part.unit_inertia.com for part in parts], (-1, 3)))
        inside = np.all((centroids >= region.min) & (centroids <= region.max), axis=1)
        parts = [part for part, keep in zip(parts, inside, strict=True) if keep]
    if not parts:
        raise d.error(key, "no part is left after `without` and `within`")
    if selector.count not in (None, len(parts)):
        raise d.error(key, f"expected {selector.count} parts, but {len(parts)} match:{path_list(parts)}")
    return tuple(sorted(parts, key=lambda part: part.path))
