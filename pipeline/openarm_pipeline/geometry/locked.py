"""A CAD file behind its lock, as one entry of a description sees it."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.base.mesh import Mesh
from openarm_pipeline.base.spatial import Array
from openarm_pipeline.base.warnings import BuildWarning
from openarm_pipeline.geometry import lock, notes, patterns
from openarm_pipeline.geometry.lock import SavedTable
from openarm_pipeline.geometry.mesh_file import PART_FORMATS
from openarm_pipeline.geometry.notes import Note, some
from openarm_pipeline.geometry.source import content_or_nothing, fingerprint, plain_name, renamed
from openarm_pipeline.geometry.store import Store
from openarm_pipeline.geometry.table import Bore, Part, PartTable, coincident, round_lengths

_FINEST_DEFLECTION = 1e-6  # m


def default_lock(file: Path) -> Path:
    """`arm.parts.json` for `arm.step` and for `arm.step.gz`."""
    return file.with_name(plain_name(file).stem + lock.SUFFIX)


def is_stale(path: Path, file: Path) -> bool:
    """Whether a lock is there, and of another version of the file."""
    try:
        return fingerprint(file) not in (None, lock.load_table(content_or_nothing(path), path).origin.sha256)
    except ValueError:
        return False


class LockedCad:
    """A STEP file, or a closed STL or OBJ whose `unit` is given in metres. Nothing is read until it is asked for.

    `lock` is the part table's path, or None to do without one. `only` restricts the table to the parts that match
    its patterns, less those that match a `!pattern`. The parts that match `closed_surfaces` are filled: each of
    their closed surfaces counts as a solid. `fresh` takes nothing from the lock or the cache. `sharing` is another
    reader of the same file and lock, so that the file is read once and the lock holds what both ask for.
    """

    def __init__(
        self,
        file: Path,
        lock: Path | None,
        *,
        unit: float | None = None,
        only: Sequence[str] = (),
        closed_surfaces: Sequence[str] = (),
        progress: Callable[[str], None] | None = None,
        fresh: bool = False,
        sharing: LockedCad | None = None,
    ) -> None:
        is_mesh = plain_name(file).suffix.lower() in PART_FORMATS
        if is_mesh and unit is None:
            raise InputError("an STL or OBJ file does not say its unit of length; state it, such as mm", file=file)
        if not is_mesh and unit is not None:
            raise InputError("a STEP file has its own unit of length; state one only for STL and OBJ", file=file)
        self.file, self._only, self._closed_surfaces = file, tuple(sorted(set(only))), closed_surfaces
        self._store: Store = sharing._store if sharing else Store(file, lock, unit, progress or (lambda _: None), fresh)

    @cached_property
    def _saved(self) -> SavedTable:
        return self._store.table(self._only).narrowed((self._only,), self.file)

    @cached_property
    def table(self) -> PartTable:
        saved = self._saved
        filled = self._store.filled(self._paths_to_fill())
        parts = {part.path: part for part in saved.parts} | {path: part for path, (part, _) in filled.items()}
        found = [note for note in saved.notes if note.path not in filled or note.text not in notes.OF_SURFACES]
        surfaces = tuple(note.path for note in found if note.text == notes.SURFACES_ONLY)
        if not parts and surfaces:
            raise InputError(
                f"has surfaces only, and no solid: {some(surfaces)}; {notes.SURFACES_ADVICE}", file=self.file
            )
        if not parts:
            raise InputError("has no solid" + " in the chosen parts" * bool(self._only), file=self.file)
        found += [note for _, own in filled.values() for note in own if note not in found]
        paths = list(parts)
        for a, b in coincident([part.unit_inertia for part in parts.values()]):
            found.append(Note(f"{paths[a]} = {paths[b]}", notes.DUPLICATE))
        warnings = (*self._lock_warnings(), *notes.as_warnings(found))
        external = tuple(name for name, _ in saved.origin.external)
        return PartTable(saved.origin.combined_sha256, tuple(parts.values()), warnings, surfaces, external)

    def _paths_to_fill(self) -> list[str]:
        paths = self._saved.with_surfaces
        for pattern in self._closed_surfaces:
            if not patterns.matching(paths, pattern.removeprefix("!")):
                have = f"these have: {some(paths)}" if paths else "there is none"
                raise InputError(f"{pattern!r} matches no part that has surfaces; {have}", file=self.file)
        chosen = patterns.within(paths, self._closed_surfaces) if self._closed_surfaces else ()
        return [paths[index] for index in sorted(chosen)]

    def _lock_warnings(self) -> Iterator[BuildWarning]:
        saved, table = self._saved, self._store.lock_file.name if self._store.lock_file else ""
        hashes = [saved.origin.sha256, *(sha256 for _, sha256 in saved.origin.external)]
        absent = {file: old for file, old in zip(self._store.sources(), hashes, strict=True) if not file.exists()}
        if absent:
            names = some([file.name for file in absent])
            hint = renamed(*next(iter(absent.items())))
            yield BuildWarning("cad-file-absent", "", f"{names} cannot be found, so {table} is used unchecked{hint}")
        if saved.is_intact is False:
            message = f"{table} has been edited, and {self.file.name} cannot be read to derive it again"
            yield BuildWarning("cad-table-edited", "", message)

    def meshes(self, parts: Sequence[Part], deflection: float, max_faces: int) -> list[Mesh]:
        """Each part's mesh in file axes, within `deflection` metres of its surface if `max_faces` allows that."""
        if not _FINEST_DEFLECTION <= deflection < math.inf or max_faces < 4:
            raise InputError(
                f"meshes need a deflection of at least {_FINEST_DEFLECTION:g} m and at least 4 faces, "
                f"not {deflection:g} m and {max_faces}",
                file=self.file,
            )
        self._store.table(self._only)
        packed = self._store.meshes(dict.fromkeys((part.shape, float(deflection), int(max_faces)) for part in parts))
        shapes = {key[0]: lock.unpack_mesh(content) for key, content in packed.items()}
        return [shapes[part.shape].transformed(part.pose) for part in parts]

    def bores(self, part: Part) -> tuple[Bore, ...]:
        """A part's round holes in file axes, the widest first."""
        self._store.table(self._only)
        return tuple(bore.transformed(part.pose) for bore in self._store.bores(part.shape))

    def boxes(self) -> dict[Part, Array]:
        """Each part's lowest and highest corner (2, 3) in file axes. The lock does not hold these."""
        parts = self.table.parts
        names = [name for part in parts for name in (part.path, part.shape)]
        boxes = self._store.remembered("bounding box", names, lambda reader: np.array(reader.boxes(parts)).tolist())
        return {part: round_lengths(np.array(box)) for part, box in zip(parts, boxes, strict=True)}

    def changed_lock_files(self) -> dict[Path, bytes]:
        """The lock files that must change to hold all that was asked for, besides what they hold of this same file."""
        self._store.table(self._only)
        return self._store.changed_lock_files()
