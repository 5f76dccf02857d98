"""A first description of a STEP file. Given its motors, it has the joints and links too."""

import os
import shlex
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.base.packaged import MAIN_FILE
from openarm_pipeline.base.shown import shown
from openarm_pipeline.description.parts import CadFile
from openarm_pipeline.geometry import LockedCad, Part, default_lock, select
from openarm_pipeline.geometry.contact.solid import Solid
from openarm_pipeline.geometry.lock import load_table
from openarm_pipeline.geometry.patterns import bare_name, matching, require_matches
from openarm_pipeline.geometry.source import plain_name
from openarm_pipeline.geometry.table import PartTable
from openarm_pipeline.tools.init.assembly.arm import Arm, find_arm
from openarm_pipeline.tools.init.assembly.components import Component, components, likely_motors, named_as_motors
from openarm_pipeline.tools.init.assembly.hints import UPS, Hints
from openarm_pipeline.tools.init.assembly.one_link import ONE_LINK, one_link_blocks
from openarm_pipeline.tools.init.assembly.writing import SHEET, ArmWriter
from openarm_pipeline.tools.init.dry_run import dry_run
from openarm_pipeline.tools.init.json_schema import SCHEMA_FILE, schema_text
from openarm_pipeline.tools.init.starter import Starter, description_folder, refuse_existing, robot_name
from openarm_pipeline.tools.init.yaml_text import comment, entries, flow, heading
from openarm_validation.text.wording import counted, millimetres

_DEFLECTION, _MAX_FACES = (CadFile.model_fields[key].default for key in ("deflection", "max_faces"))
_MOST_SUGGESTED = 8


@dataclass(frozen=True)
class _Draft:
    """A description's lines before and after those that name its CAD file, and the files beside it."""

    before: Sequence[str]
    after: Sequence[str]
    beside: Mapping[str, bytes]
    notes: Sequence[str]
    problems: Sequence[str] = ()
    summary: Sequence[str] = ()

    def files(self, place: Mapping[str, str]) -> dict[str, bytes]:
        lines = [*self.before, "", "cad:", "  robot:", *entries(place, 2), *self.after]
        return {**self.beside, MAIN_FILE: "\n".join(lines).encode()}


def _suggestion(table: PartTable) -> str:
    likely = list((likely_motors(table.parts) | named_as_motors(table.surfaces)).items())[:_MOST_SUGGESTED]
    if not likely:
        return "nothing in it looks like a motor; `openarm-models parts` lists the names for --motors"
    found = ", ".join(f"{count} × {name}" for name, count in likely)
    options = shlex.join(word for name, _ in likely for word in ("--motors", name))
    return f"these look like motors: {found}. To find the joints, start in a new folder with {options}"


def _one_link(head: Sequence[str], table: PartTable) -> _Draft:
    about = f"about: {flow(f'Only a start: {ONE_LINK}.')}"
    before = [*head, "# For the generated README. Replace it when the masses are real.", about]
    notes = [ONE_LINK, *([_suggestion(table)] if len(table.parts) > 1 else [])]
    return _Draft(before, one_link_blocks(table.parts), {}, notes)


def _surface_motors(table: PartTable, motors: Sequence[str]) -> list[str]:
    """Patterns of the motors' parts that are drawn as surfaces alone, as makers' downloads often are."""
    solid, found = [part.path for part in table.parts], []
    for pattern in motors:
        if hits := [table.surfaces[index] for index in matching(table.surfaces, pattern)]:
            found += hits if matching(solid, pattern) else [pattern]
    return found


def _solids(cad: LockedCad, parts: Sequence[Part]) -> dict[Part, Solid]:
    solids = {}
    for part, mesh in zip(parts, cad.meshes(parts, _DEFLECTION, _MAX_FACES), strict=True):
        # A mesh near the limit may have been simplified, and lost its bores.
        bores = cad.bores(part) if len(mesh.faces) > _MAX_FACES / 2 else ()
        solids[part] = Solid(part.path, mesh, part.unit_inertia, bores=bores)
    return solids


def _unmatched(parts: Sequence[Part], found: Sequence[Component]) -> Iterator[str]:
    """A pattern that misses one kind of motor would otherwise weld its joints without a word."""
    taken = {part for component in found if component.is_motor for part in component.parts}
    for name in likely_motors(parts, by_name=True):
        if left := [part for part in select(parts, name) if part not in taken]:
            option = shlex.join(["--motors", name])
            yield f"{left[0].path.partition('/')[2]} is taken as rigid, but looks like a motor; if it is, add {option}"


def _find(cad: LockedCad, hints: Hints, progress: Callable[[str], None]) -> Arm:
    if negated := [pattern for pattern in hints.motors if pattern.startswith("!")]:
        raise InputError(f"--motors {negated[0]!r}: name the motors themselves, with --motors once for each kind")
    every, named = cad.table.parts, [*hints.motors, *([] if hints.base is None else [hints.base])]
    require_matches([part.path for part in every], [*named, *hints.ignore], cad.file)
    ignored = {part for pattern in hints.ignore for part in select(every, pattern)}
    parts = [part for part in every if part not in ignored]
    if lost := [pattern for pattern in named if ignored.issuperset(select(every, pattern))]:
        raise InputError(f"--ignore leaves out all that {lost[0]!r} matches", file=cad.file)
    found = components(parts, _solids(cad, parts), hints.motors)
    if not any(component.is_motor for component in found):
        raise InputError(f"--motors matches only the whole assembly; {_suggestion(cad.table)}", file=cad.file)
    arm = find_arm(found, hints.base, _DEFLECTION, progress)
    up = arm.up if hints.up is None else np.array(UPS[hints.up], float)
    return replace(arm, up=up, notes=(*_unmatched(parts, found), *arm.notes))


def _summary(arm: Arm) -> list[str]:
    lines = [f"Found {counted(len(arm.links) - 1, 'joint')} and {counted(len(arm.links), 'link')}."]
    for link in arm.links:
        if joint := link.joint:
            turns = "{}° to {}°".format(*(stop.degrees for stop in joint.stops)) if joint.stops else "all round"
            lines.append(f"  {joint.name}, {turns}: {joint.drive.motor.label}; {joint.drive.evidence}")
    return lines


def _locks(cad: LockedCad) -> dict[str, bytes]:
    return {path.name: content for path, content in cad.changed_lock_files().items()}


def _jointed(head: Sequence[str], cad: LockedCad, arm: Arm, home: Path, hints: Hints, filled: list[str]) -> _Draft:
    writer = ArmWriter(arm, cad.table.parts, cad.bores)
    before = [*head, *(comment(f"Check: {note}.") for note in arm.notes), f"weighings: {SHEET}"]

    def draft(overlaps: Mapping[tuple[str, str], str], problems: Sequence[str] = ()) -> _Draft:
        after = [*writer.frames(hints.up is None), *writer.ignored(hints.ignore)]
        after += entries({"closed_surfaces": filled}, 2) if filled else []
        after += [*writer.blocks(hints.base is None, overlaps), ""]
        notes = [*arm.notes, *(f"{a} and {b} never collide in the models: {why}" for (a, b), why in overlaps.items())]
        notes.append(f"no mass is real until {SHEET} has the readings; the description marks every other guess")
        return _Draft(before, after, {SHEET: writer.sheet()}, notes, problems, _summary(arm))

    # The locks stand in for the CAD file in the trial.
    place, locks = {"file": cad.file.name}, _locks(cad)
    result = dry_run(draft({}).files(place) | locks, home, validate=True)
    overlaps = {
        pair: f"their hulls overlap by {millimetres(depth)} as saved" for pair, depth in result.overlaps.items()
    }
    if overlaps:
        result = dry_run(draft(overlaps).files(place) | locks, home, validate=True)
    return draft(overlaps, result.problems)


def from_step(
    step: Path, project: Path, chosen: str | None, progress: Callable[[str], None] | None, hints: Hints
) -> Starter:
    name = robot_name(chosen, bare_name(plain_name(step).stem))
    home = project / description_folder(name)
    refuse_existing(home)
    lock, head = default_lock(Path(step.name)), heading(name, step.name)
    cad = LockedCad(step, home / lock, progress=progress)
    if hints.motors:
        if filled := _surface_motors(cad.table, hints.motors):
            cad = LockedCad(step, home / lock, closed_surfaces=filled, sharing=cad)
        draft = _jointed(head, cad, _find(cad, hints, progress or (lambda _: None)), home, hints, filled)
    else:
        draft = _one_link(head, cad.table)
    notes, locks = [*draft.notes, *cad.table.notes], _locks(cad)

    inside = step.resolve().is_relative_to(project.resolve())
    if inside or load_table(locks[lock.name]).origin.external:
        place = {"file": Path(os.path.relpath(step.resolve(), home.resolve())).as_posix(), "lock": lock.name}
        folders = {description_folder(name): draft.files(place) | locks}
        notes += [] if inside else [f"{shown(step)} is not copied, since its parts lie in other files"]
    else:
        own = draft.files({"file": f"../../cad/{name}/{step.name}"})
        folders = {description_folder(name): own, f"cad/{name}": {step.name: step.read_bytes(), **locks}}
    folders[description_folder(name)][SCHEMA_FILE] = schema_text().encode()
    return Starter(name, folders, tuple(notes), tuple(draft.problems), tuple(draft.summary))
