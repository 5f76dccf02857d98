"""From a description and a new CAD file to a tried override, and an account of what differs."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from openarm_pipeline.base.distance import BodyDistance, body_distance
from openarm_pipeline.base.errors import InputError, unknown
from openarm_pipeline.base.scratch import scratch
from openarm_pipeline.base.shown import shown_as
from openarm_pipeline.derive.cad_frames import OpenCad, anchor_joints, cad_of, locate_links, open_cad_files, selected
from openarm_pipeline.derive.derivation import derive
from openarm_pipeline.derive.mass.ownership import claim_parts
from openarm_pipeline.description import Description, load_description
from openarm_pipeline.description.yaml_file import Key
from openarm_pipeline.geometry import LockedCad, Part, default_lock
from openarm_pipeline.geometry.locked import is_stale
from openarm_pipeline.geometry.patterns import within
from openarm_pipeline.geometry.table import PartTable
from openarm_pipeline.tools.swap.locate import Locator, OldPart
from openarm_pipeline.tools.swap.override import Swap, override
from openarm_pipeline.tools.swap.override_text import as_yaml
from openarm_pipeline.tools.swap.pairing import Match, pair_up

_DRAFT = "override.yaml"


@dataclass(frozen=True)
class Proposal:
    override: Mapping[str, Any]
    matches: Sequence[Match]
    new: Sequence[str]
    """The unmatched paths of the new file, within the part of it that the override reads."""
    outside: int
    """How many of its parts the override does not read."""
    kept: Sequence[Key]
    """The selectors that stay with the old file, since not all of their parts were found."""
    warnings: Sequence[str]
    effects: Sequence[BodyDistance]
    """What the swap does to each link."""
    refusal: str | None
    """Why the override does not build as it is."""

    @property
    def is_complete(self) -> bool:
        """Whether it builds, with every part that has mass taken from the new file."""
        return self.refusal is None and not any(key[0] == "parts" for key in self.kept)


def propose(
    d: Description,
    file: Path,
    *,
    cad: str | None = None,
    only: Sequence[str] = (),
    links: Sequence[str] = (),
    progress: Callable[[str], None] | None = None,
) -> Proposal:
    """Replace the description's file `cad` with `file`, or its sub-assemblies `only`, for all or some `links`."""
    name = _chosen_file(d, cad)
    for link in links:
        if link not in d.links:
            raise InputError(unknown("link", link, d.links))
    file, d = Path(os.path.normpath(file.absolute())), _as_locked(d, name)
    files = open_cad_files(d, progress)
    anchored = [link for link, spec in d.links.items() if spec.joint and spec.joint.at]
    d = anchor_joints(d, files)
    cads = {each: locate_links(d, each, opened) for each, opened in files.items()}
    selections = dict(_selections(d, cads, name))
    owners = {key: _link_of(d, key) for key in selections if not links or _link_of(d, key) in links}
    old = [
        OldPart(part, link, key[0] == "parts")
        for key, link in owners.items()
        if "collisions" not in key[2:] and link in cads[name].frames
        for part in selections[key]
    ]
    if not old:
        raise InputError(f"{' and '.join(links) or 'the description'} takes no part from the CAD file {name!r}")
    table, filled = _new_table(file, only, d.cad[name].closed_surfaces, progress)
    locator = Locator(d, old, cads[name].frames, table.parts)
    layout = locator.locate(d.cad[name].saved_at, list(d.cad[name].frames))
    matches = pair_up(old, table.parts, locator.pairs, locator.motions(layout))
    became = {match.old: match.new.path for match in matches if match.new}
    found = {key: [became[part] for part in selections[key]] for key in owners if became.keys() >= set(selections[key])}
    if not found:
        raise InputError(
            f"{file.name}: no link was found in it: none has enough parts of a similar shape in the same arrangement. "
            "Write `frames` and the selectors by hand; `openarm-models parts` lists the parts"
        )
    old_paths, new_paths = [part.path for part in cads[name].table.parts], [part.path for part in table.parts]
    paths = {key: [part.path for part in parts] for key, parts in selections.items()}
    swap = Swap(d, name, old_paths, paths, file, only, new_paths, filled, found, layout)
    blocks = override(swap, anchored)
    read, taken = within(new_paths, swap.scope), set(became.values())
    warnings = [
        f"{link} fits as well in {count} other place(s) or turn(s); choose the sub-assembly with --only, or check it"
        for link, count in layout.rivals.items()
    ]
    if anchored:
        warnings.append(f"the joints of {', '.join(anchored)} lose their `at`, and stay as the old file has them")
    return Proposal(
        blocks,
        matches,
        [new_paths[index] for index in sorted(read) if new_paths[index] not in taken],
        len(new_paths) - len(read),
        [key for key in owners if key not in found],
        [*warnings, *table.notes],
        *_tried(d, blocks, progress),
    )


def _chosen_file(d: Description, name: str | None) -> str:
    if name is None and len(d.cad) != 1:
        choices = f"choose one of {', '.join(d.cad)} with --cad" if d.cad else "`openarm-models init` starts one"
        raise InputError(f"{d.file.name} has {len(d.cad)} CAD files; {choices}")
    if name is not None and name not in d.cad:
        raise InputError(unknown("CAD file", name, d.cad))
    return name or next(iter(d.cad))


def _as_locked(d: Description, name: str) -> Description:
    """If the old file has been overwritten, the description with its lock standing in for it."""
    spec = d.cad[name]
    lock = spec.lock or default_lock(spec.file)
    if not is_stale(lock, spec.file):
        return d
    absent = spec.file.with_name(f"previous-{spec.file.name}")
    return d.model_copy(update={"cad": d.cad | {name: spec.model_copy(update={"file": absent, "lock": lock})}})


def _new_table(
    file: Path, only: Sequence[str], closed_surfaces: Sequence[str], progress: Callable[[str], None] | None
) -> tuple[PartTable, list[str]]:
    """The new file's parts, and the paths of those whose surfaces are filled as `closed_surfaces` fills the old."""
    lock = default_lock(file)
    plain = LockedCad(file, lock, only=only, progress=progress)

    def filled_by(patterns: Sequence[str]) -> PartTable:
        return LockedCad(file, lock, only=only, closed_surfaces=patterns, sharing=plain).table

    volumes = {part.path: part.unit_inertia.mass for part in plain.table.parts}
    # Names may have changed, so all that has no solid is filled. A part that has one needs its old name.
    patterns = list(plain.table.surfaces) if closed_surfaces else []
    for pattern in closed_surfaces:
        with suppress(InputError):  # it matches nothing in the new file
            filled_by([pattern])
            patterns.append(pattern)
    table = filled_by(patterns) if not all(pattern.startswith("!") for pattern in patterns) else plain.table
    return table, [part.path for part in table.parts if part.unit_inertia.mass != volumes.get(part.path)]


def _selections(d: Description, cads: Mapping[str, OpenCad], name: str) -> Iterator[tuple[Key, Sequence[Part]]]:
    """The parts of each selector that reads the CAD file `name`."""
    claimed = claim_parts(d, cads)
    for part, spec in d.parts.items():
        if spec.select and cad_of(cads, spec).name == name:
            yield ("parts", part), claimed["parts", part]
    for link, shapes in d.links.items():
        for index, visual in enumerate(shapes.visuals):
            if visual.parts and cad_of(cads, visual.parts).name == name:
                yield ("links", link, "visuals", index), claimed["links", link, "visuals", index]
        for index, collision in enumerate(shapes.collisions):
            if (hull := collision.hull) and hull.select and cad_of(cads, hull).name == name:
                key = ("links", link, "collisions", index)
                yield key, selected(d, key, cads[name], hull)


def _link_of(d: Description, key: Key) -> str:
    return next(iter(d.parts[str(key[1])].link)) if key[0] == "parts" else str(key[1])


def _tried(
    d: Description, blocks: Mapping[str, Any], progress: Callable[[str], None] | None
) -> tuple[list[BodyDistance], str | None]:
    """Each link's change when the override is read back and its inertials derived, or why that fails."""
    before = derive(d, progress).bodies
    try:
        with scratch({"": {_DRAFT: as_yaml(blocks, None).encode()}}) as folder, shown_as(folder, Path()):
            after = derive(load_description(folder / _DRAFT), progress).bodies
    except InputError as error:
        return [], str(error)
    computed = {link: body.inertia for link, body in before.items() if body.inertia.mass and not body.stated}
    return [body_distance(link, after[link].inertia, old) for link, old in computed.items()], None
