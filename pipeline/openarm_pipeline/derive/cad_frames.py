"""The description's CAD files, opened: their parts, and where each link is in them."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from openarm_pipeline.base.errors import did_you_mean
from openarm_pipeline.base.spatial import Array, Pose
from openarm_pipeline.description import Description
from openarm_pipeline.description.link_poses import spread_frames
from openarm_pipeline.description.links import JointSpec
from openarm_pipeline.description.parts import Anchor, Feature, Frame, Selector
from openarm_pipeline.description.units import Figure
from openarm_pipeline.description.yaml_file import Key
from openarm_pipeline.geometry import Bore, LockedCad, Part, PartTable, default_lock, select
from openarm_pipeline.geometry.contact.rounds import SAME, Round, bolt_circles
from openarm_pipeline.geometry.lock import meshes_path
from openarm_pipeline.geometry.notes import SURFACES_ADVICE, some
from openarm_pipeline.geometry.patterns import matching

_ANCHOR_DECIMALS = 10
_SQUARE_TOLERANCE = 1e-4  # the cosine between two axes typed with four or five digits
_MOST_PATHS = 12


def path_list(parts: Sequence[Part]) -> str:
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


def round_features(bores: Sequence[Bore], circles: bool) -> list[Round]:
    """A part's bores or bolt circles, as a description can name them. Equal circles on one axis are one."""
    found = list(map(Round.from_bore, bores))
    if not circles:
        return found
    kept: list[Round] = []
    for circle in bolt_circles(found):
        if not any(abs(other.diameter - circle.diameter) <= SAME and other.holds(circle, SAME) for other in kept):
            kept.append(circle)
    return kept


def _round(d: Description, key: Key, cad: LockedCad, feature: Feature) -> Round:
    kind, wanted = "bolt circle" if feature.circle else "bore", feature.diameter or 0
    every = round_features(cad.bores(_one_part(d, key, cad, feature)), circles=bool(feature.circle))
    found = [one for one in every if abs(one.diameter - wanted) <= SAME]
    if not found:
        sizes = ", ".join(dict.fromkeys(f"{size * 1e3:.5g} mm" for size in sorted(one.diameter for one in every)))
        raise d.error(key, f"{feature.part!r} has no {kind} of {wanted * 1e3:g} mm; it has {sizes or 'none'}")
    if len(found) > 1 and feature.near is None:
        places = "; ".join(", ".join(f"{value * 1e3:.2f}" for value in one.centre) for one in found)
        raise d.error(key, f"{feature.part!r} has {len(found)} such {kind}s; pick one with `near`. In mm: {places}")
    return min(found, key=lambda one: float(np.linalg.norm(one.centre - (feature.near or one.centre))))


def _centre(d: Description, key: Key, cad: LockedCad, feature: Feature) -> Array:
    if feature.diameter:
        return _round(d, key, cad, feature).centre
    return _one_part(d, key, cad, feature).unit_inertia.com


def _pointing(d: Description, key: Key, axis: Array, roughly: Array, name: str) -> Array:
    """`axis` or its opposite, whichever points the way that the key `name` does."""
    if abs(axis @ roughly) < 0.5:
        raise d.error(key, f"`{name}` must point roughly along the bore, {axis.round(3) + 0.0}")
    return axis if axis @ roughly > 0 else -axis


def _rotation(d: Description, key: Key, cad: LockedCad, frame: Frame) -> Array:
    columns: dict[int, Array] = {}
    for name, axis in frame.axes.items():
        direction = np.array(axis.along)
        if axis.of:
            place = (*key, "axes", name)
            direction = _pointing(d, place, _round(d, place, cad, axis.of).axis, direction, "along")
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
    origin = _centre(d, (*key, "at"), cad, frame.at) if frame.at else np.zeros(3)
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


def _figures(values: Array) -> tuple[Figure, ...]:
    """Rounded, so that noise in the CAD does not reach the models."""
    return tuple(Figure(round(value, _ANCHOR_DECIMALS) + 0.0) for value in values.tolist())


def _anchored(d: Description, link: str, joint: JointSpec, at: Anchor, file: LockedCad, X_CP: Pose) -> JointSpec:
    key = ("links", link, "joint", "at")
    bore = _round(d, key, file, at) if at.diameter else None
    origin = X_CP.inverse().apply(bore.centre if bore else _centre(d, key, file, at)) + joint.xyz
    update: dict[str, object] = {"at": None, "xyz": _figures(origin)}
    if joint.axis and bore:
        along = bore.axis @ (X_CP @ joint.pose).rotation
        update["axis"] = _figures(_pointing(d, key, along, np.array(joint.axis), "axis"))
    return joint.model_copy(update=update)


def anchor_joints(d: Description, files: Mapping[str, LockedCad]) -> Description:
    """`d` with the place and axis of each joint that has `at` written out in figures."""
    for link in (link for chain in d.chains().values() for link in chain):
        if not (joint := d.links[link].joint) or not joint.at:
            continue
        name = joint.at.cad or next(iter(files))
        frames = locate_links(d, name, files[name]).frames
        if joint.parent not in frames:
            cause = f"where is {joint.parent} in the CAD? Add it, or a link nearer the root, to cad.{name}.frames"
            raise d.error(("links", link, "joint", "at"), cause)
        placed = _anchored(d, link, joint, joint.at, files[name], frames[joint.parent])
        d = d.model_copy(update={"links": {**d.links, link: d.links[link].model_copy(update={"joint": placed})}})
    return d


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
