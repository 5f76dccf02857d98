"""A CAD file behind its lock: each answer comes from the lock, else from the cache, else from the file."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.base.mesh import Mesh
from openarm_pipeline.geometry import cache, lock
from openarm_pipeline.geometry.lock import MeshKey, Origin, SavedTable, Scope
from openarm_pipeline.geometry.mesh_file import PART_FORMATS, MeshReader
from openarm_pipeline.geometry.source import fingerprint, plain_name, reading
from openarm_pipeline.geometry.table import Bore, Note, Part, PartTable, coincident, summarize

if TYPE_CHECKING:
    from openarm_pipeline.geometry.step.reader import StepReader

_LOCK_SUFFIX = ".parts.json"
_WHOLE: tuple[Scope, ...] = ((),)
_FINEST_DEFLECTION = 1e-6  # m


def default_lock(file: Path) -> Path:
    """`arm.parts.json` for `arm.step` and for `arm.step.gz`."""
    return file.with_name(plain_name(file).stem + _LOCK_SUFFIX)


def is_stale(path: Path, file: Path) -> bool:
    """Whether a lock is there, and of another version of the file."""
    try:
        return path.exists() and fingerprint(file) not in (None, lock.load_table(_content(path), path).origin.sha256)
    except ValueError:
        return False


class LockedCad:
    """A STEP file, or a closed STL or OBJ whose `unit` is given in metres. Nothing is read until it is asked for.

    `lock` is the part table's path, or None to do without one. `only` restricts the table to the parts that match
    its patterns, less those that match a `!pattern`. `fresh` takes nothing from the lock or the cache.
    """

    def __init__(
        self,
        file: Path,
        lock: Path | None,
        *,
        unit: float | None = None,
        only: Sequence[str] = (),
        progress: Callable[[str], None] | None = None,
        fresh: bool = False,
    ) -> None:
        is_mesh = plain_name(file).suffix.lower() in PART_FORMATS
        if is_mesh and unit is None:
            raise InputError("an STL or OBJ file does not say its unit of length; state it, such as mm", file=file)
        if not is_mesh and unit is not None:
            raise InputError("a STEP file has its own unit of length; state one only for STL and OBJ", file=file)
        self.file, self._lock, self._unit, self._fresh = file, lock, unit, fresh
        self._only: Scope = tuple(sorted(set(only)))
        self._progress = progress or (lambda message: None)
        self._new_meshes: dict[MeshKey, bytes] = {}
        self._new_bores: dict[str, tuple[Bore, ...]] = {}

    @cached_property
    def table(self) -> PartTable:
        saved = self._saved.narrowed((self._only,), self.file)
        parts = saved.parts
        if not parts:
            raise InputError("has no solid in the chosen parts", file=self.file)
        notes = list(saved.notes)
        for a, b in coincident([part.unit_inertia for part in parts]):
            notes.append(Note(f"{parts[a].path} = {parts[b].path}", "duplicated in the same place, and both count"))
        return PartTable(saved.origin.combined_sha256, parts, summarize(notes))

    def meshes(self, parts: Sequence[Part], deflection: float, max_faces: int) -> list[Mesh]:
        """Each part's mesh in file axes, within `deflection` metres of its surface if `max_faces` allows that."""
        if not _FINEST_DEFLECTION <= deflection < math.inf or max_faces < 4:
            raise InputError(
                f"meshes need a deflection of at least {_FINEST_DEFLECTION:g} m and at least 4 faces, "
                f"not {deflection:g} m and {max_faces}",
                file=self.file,
            )
        keys = {part.shape: (part.shape, float(deflection), int(max_faces)) for part in parts}
        locked = {} if self._fresh else self._locked_meshes
        self._derive_meshes(key for key in keys.values() if key not in locked)
        shapes = {shape: lock.unpack_mesh(locked.get(key) or self._new_meshes[key]) for shape, key in keys.items()}
        return [shapes[part.shape].transformed(part.pose) for part in parts]

    def bores(self, part: Part) -> tuple[Bore, ...]:
        """A part's round holes in file axes, the widest first."""
        locked = self._locked.bores if self._locked and not self._fresh else {}
        found = locked[part.shape] if part.shape in locked else self._derive_bores(part.shape)
        return tuple(bore.transformed(part.pose) for bore in found)

    def changed_lock_files(self) -> dict[Path, bytes]:
        """The lock files that must change to hold all that was asked for, besides what they hold of this same file."""
        if self._lock is None:
            return {}
        locked, saved = self._locked, self._saved
        if self._fresh:  # what other descriptions asked for is checked too
            shapes = {part.shape for part in saved.parts}
            self._derive_meshes(key for key in self._locked_meshes if key[0] in shapes)
            for shape in shapes.intersection(locked.bores if locked else ()):
                self._derive_bores(shape)
        changed = {}
        if saved is not locked or self._new_bores:
            text = lock.dump_table(replace(saved, bores={**(locked.bores if locked else {}), **self._new_bores}))
            if text != _content(self._lock).replace(b"\r\n", b"\n"):
                changed[self._lock] = text
        # Meshes are compared unpacked, since two versions of zlib may deflate them differently.
        if self._new_meshes and not self._new_meshes.items() <= self._locked_meshes.items():
            changed[_meshes_path(self._lock)] = lock.dump_meshes(saved.origin, self._locked_meshes | self._new_meshes)
        return changed

    @cached_property
    def _sha256(self) -> str | None:
        return fingerprint(self.file)

    @cached_property
    def _locked(self) -> SavedTable | None:
        """The lock, if it is of this file."""
        if self._lock is None or not self._lock.exists():
            return None
        try:
            saved = lock.load_table(_content(self._lock), self._lock)
        except ValueError as error:
            if self._sha256 is None:
                raise InputError(f"is damaged ({error}), and {self.file} is not there", file=self._lock) from error
            return None
        origin = saved.origin
        same = self._sha256 in (None, origin.sha256) and origin.unit == self._unit
        return saved if same and all(self._hash_of(name) in (None, old) for name, old in origin.external) else None

    def _hash_of(self, external: str) -> str | None:
        return fingerprint(self.file.parent / external)

    @cached_property
    def _locked_meshes(self) -> dict[MeshKey, bytes]:
        return lock.load_meshes(_content(_meshes_path(self._lock)), self._saved.origin) if self._lock else {}

    @cached_property
    def _saved(self) -> SavedTable:
        locked = self._locked
        if locked and not self._fresh and locked.covers(self._only):
            return locked
        scopes = set(locked.scopes if locked else ())
        if not (locked and locked.covers(self._only)):
            scopes.add(self._only)
        wanted = _WHOLE if () in scopes else tuple(sorted(scopes))
        key = ("parts", self._sha256, self._unit and (self._unit, self.file.name))  # a mesh is named after its file
        if content := self._cached(*key, wanted) or self._cached(*key, _WHOLE):
            saved = lock.load_table(content)
            if all(self._hash_of(name) == old for name, old in saved.origin.external):
                return saved.narrowed(wanted, self.file)
        reader = self._reader("the parts asked for")
        parts, notes = reader.parts(wanted)
        external = tuple((name, self._hash_of(name) or "") for name in reader.files)
        saved = SavedTable(Origin(self._sha256 or "", external, self._unit), wanted, tuple(parts), tuple(notes))
        cache.put(lock.dump_table(saved), *key, wanted)
        return saved

    def _derive_meshes(self, keys: Iterable[MeshKey]) -> None:
        origin = self._saved.origin.key
        needed: dict[tuple[float, int], list[str]] = {}
        for key in keys:
            if content := self._new_meshes.get(key) or self._cached("mesh", origin, key):
                self._new_meshes[key] = content
            else:
                needed.setdefault(key[1:], []).append(key[0])
        for settings, shapes in needed.items():
            reader = self._reader(f"a mesh of {shapes[0]!r} with these settings")
            for shape, mesh in reader.meshes(shapes, *settings).items():
                key = (shape, *settings)
                self._new_meshes[key] = lock.pack_mesh(mesh)
                cache.put(self._new_meshes[key], "mesh", origin, key)

    def _derive_bores(self, shape: str) -> tuple[Bore, ...]:
        if shape not in self._new_bores:
            key = ("bores", self._saved.origin.key, shape)
            content = self._cached(*key)
            if content is None:
                content = lock.dump_bores(self._reader(f"the bores of {shape!r}").bores(shape))
                cache.put(content, *key)
            self._new_bores[shape] = lock.load_bores(content)
        return self._new_bores[shape]

    def _cached(self, *key: object) -> bytes | None:
        # Without the file, a build that worked only thanks to this user's cache would fail for everybody else.
        return None if self._fresh or self._sha256 is None else cache.get(*key)

    def _reader(self, needed: str) -> MeshReader | StepReader:
        if self._sha256 is None:
            if self._locked is None:
                unusable = self._lock and self._lock.exists()
                raise InputError(
                    "no such file" + (f", and {self._lock} does not fit" if unusable else ""), file=self.file
                )
            lack = "it cannot be derived again" if self._fresh else f"it does not hold {needed}"
            raise InputError(
                f"no such file. The lock {self._lock} stands in for it, but {lack}; "
                f"put the file there (SHA-256 {self._locked.origin.sha256})",
                file=self.file,
            )
        return self._opened

    @cached_property
    def _opened(self) -> MeshReader | StepReader:
        if self._unit is not None:
            return MeshReader(self.file, self._unit)
        from openarm_pipeline.geometry.step.reader import StepReader

        return StepReader(self.file, self._progress, self._fresh)


def _meshes_path(table: Path) -> Path:
    return table.with_name(table.name.removesuffix(_LOCK_SUFFIX) + ".meshes.zip")


def _content(path: Path) -> bytes:
    with reading(path):
        return path.read_bytes() if path.exists() else b""
