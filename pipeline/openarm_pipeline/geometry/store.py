"""Where each answer about a CAD file comes from: its lock, else the user's cache, else the file itself."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.geometry import cache, lock
from openarm_pipeline.geometry.kernel import NoKernelError
from openarm_pipeline.geometry.lock import Filled, MeshKey, Origin, SavedTable, Scope
from openarm_pipeline.geometry.mesh_file import MeshReader
from openarm_pipeline.geometry.source import content_or_nothing, fingerprint, is_fetched, renamed
from openarm_pipeline.geometry.table import Bore
from openarm_validation.text.output_file import check_replaceable

if TYPE_CHECKING:
    from openarm_pipeline.geometry.step.reader import StepReader

_WHOLE: tuple[Scope, ...] = ((),)


class Store:
    """All that has been asked of one file, which grows as more is asked. `fresh` trusts neither lock nor cache."""

    def __init__(
        self, file: Path, lock_file: Path | None, unit: float | None, progress: Callable[[str], None], fresh: bool
    ) -> None:
        self.file, self.lock_file, self.unit, self._progress, self._fresh = file, lock_file, unit, progress, fresh
        self._table: SavedTable | None = None
        self._meshes: dict[MeshKey, bytes] = {}
        self._bores: dict[str, tuple[Bore, ...]] = {}
        self._filled: dict[str, Filled] = {}

    def table(self, only: Scope) -> SavedTable:
        """A table that holds at least the parts within `only`."""
        if self._table is None and self._trusted:
            self._adopt(self._trusted)
        if self._table and self._table.covers(only):
            return self._table
        known = self._table or self._locked
        is_covered = known is not None and known.covers(only)
        scopes = {*(known.scopes if known else ()), *(() if is_covered else (only,))}
        try:
            self._table = self._derive_table(_WHOLE if () in scopes else tuple(sorted(scopes)))
        except NoKernelError:
            if self._fresh or not known or not is_covered:
                raise
            self._trusted = known  # there is nothing to check it against
            return self._adopt(known)
        return self._table

    def _adopt(self, locked: SavedTable) -> SavedTable:
        self._table, self._bores, self._filled = locked, dict(locked.bores), dict(locked.filled)
        return locked

    @property
    def _current(self) -> SavedTable:
        assert self._table, "the table is asked for first"
        return self._table

    def meshes(self, keys: Iterable[MeshKey]) -> dict[MeshKey, bytes]:
        """Packed, and each in its shape's own frame."""
        origin, keys = self._current.origin.key, list(keys)
        needed: dict[tuple[float, int], list[str]] = {}
        for key in keys:
            if content := self._meshes.get(key) or self._trusted_meshes.get(key) or self._cached("mesh", origin, key):
                self._meshes[key] = content
            else:
                needed.setdefault(key[1:], []).append(key[0])
        for settings, shapes in needed.items():
            reader = self.reader(f"a mesh of {shapes[0]!r} with these settings")
            for shape, mesh in reader.meshes(shapes, *settings).items():
                key = (shape, *settings)
                self._meshes[key] = lock.pack_mesh(mesh)
                cache.put(self._meshes[key], "mesh", origin, key)
        return {key: self._meshes[key] for key in keys}

    def bores(self, shape: str) -> tuple[Bore, ...]:
        if shape not in self._bores:
            rows = self.remembered("bores", shape, lambda reader: list(map(Bore.as_json, reader.bores(shape))))
            self._bores[shape] = tuple(map(lock.load_bore, rows))
        return self._bores[shape]

    def filled(self, paths: Sequence[str]) -> dict[str, Filled]:
        if new := tuple(path for path in paths if path not in self._filled):
            rows = self.remembered("closed surfaces", new, lambda reader: lock.filled_rows(reader.filled(new)))
            self._filled |= lock.load_filled(rows)
        return {path: self._filled[path] for path in paths}

    def remembered(self, what: str, of: str | Sequence[str], ask: Callable[[MeshReader | StepReader], object]) -> Any:
        """The reader's answer as JSON, through the cache."""
        key, first = (what, self._current.origin.key, of), of if isinstance(of, str) else of[0]
        return cache.remembered(lambda: ask(self.reader(f"the {what} of {first!r}")), *key, fresh=self._skips_cache)

    def changed_lock_files(self) -> dict[Path, bytes]:
        """The lock files that must change to hold all that was asked for, besides what they hold of this same file."""
        if self.lock_file is None:
            return {}
        if self._locked and not self._trusted:
            self._derive_again(self._locked)
        changed = {}
        if self._current.is_intact:  # else saving it would vouch for it
            text = lock.dump_table(replace(self._current, bores=self._bores, filled=self._filled))
            if text != content_or_nothing(self.lock_file).replace(b"\r\n", b"\n"):
                changed[self.lock_file] = text
        # Meshes are compared unpacked, since two versions of zlib may deflate them differently.
        if not self._meshes.items() <= self._locked_meshes.items():
            archive = lock.dump_meshes(self._current.origin, self._locked_meshes | self._meshes)
            changed[lock.meshes_path(self.lock_file)] = archive
        for path in changed:
            self._refuse_other_kind(path)
        return changed

    def _derive_again(self, locked: SavedTable) -> None:
        """What other descriptions have asked of this file."""
        self.filled([path for path in self._current.with_surfaces if path in locked.filled])
        shapes = {part.shape for part in (*self._current.parts, *(part for part, _ in self._filled.values()))}
        self.meshes(key for key in self._locked_meshes if key[0] in shapes)
        for shape in shapes.intersection(locked.bores):
            self.bores(shape)

    def _refuse_other_kind(self, path: Path) -> None:
        if path != self.lock_file:
            check_replaceable(path, lock.MESHES_KIND)
        elif not path.is_file() or not lock.is_table(content_or_nothing(path)):
            check_replaceable(path, lock.TABLE_KIND)

    @cached_property
    def sha256(self) -> str | None:
        return fingerprint(self.file)

    def sources(self) -> list[Path]:
        """The file, and those that it refers to."""
        table = self._table or self._locked
        return [self.file, *(self.file.parent / name for name, _ in (table.origin.external if table else ()))]

    @cached_property
    def _locked(self) -> SavedTable | None:
        """The lock, if it is of this file."""
        if self.lock_file is None or not self.lock_file.exists():
            return None
        try:
            saved = lock.load_table(content_or_nothing(self.lock_file), self.lock_file)
        except ValueError as error:
            self._refuse_other_kind(self.lock_file)
            if self.sha256 is None:
                raise InputError(f"is damaged ({error}), and {self.file} is not there", file=self.lock_file) from error
            return None
        origin = saved.origin
        same = self.sha256 in (None, origin.sha256) and origin.unit == self.unit
        return saved if same and all(self._hash_of(name) in (None, old) for name, old in origin.external) else None

    @cached_property
    def _trusted(self) -> SavedTable | None:
        """The lock, unless it was edited or is too old to tell, and the file is there to derive it again."""
        locked = self._locked
        is_doubted = self._fresh or (locked and not locked.is_intact and all(map(is_fetched, self.sources())))
        return None if is_doubted else locked

    @cached_property
    def _locked_meshes(self) -> dict[MeshKey, bytes]:
        if self.lock_file is None:
            return {}
        return lock.load_meshes(content_or_nothing(lock.meshes_path(self.lock_file)), self._current.origin)

    @cached_property
    def _trusted_meshes(self) -> dict[MeshKey, bytes]:
        """Those of a doubted table too, where its volume proved right: another machine might mesh otherwise."""
        if self._fresh or self._trusted:
            return {} if self._fresh else self._locked_meshes
        old = {part.shape: part.unit_inertia.mass for part in (self._locked.parts if self._locked else ())}
        wrong = {
            part.shape
            for part in self._current.parts
            if abs(old.get(part.shape, part.unit_inertia.mass) / part.unit_inertia.mass - 1) > 1e-6
        }
        return {key: mesh for key, mesh in self._locked_meshes.items() if key[0] not in wrong}

    def _hash_of(self, external: str) -> str | None:
        return fingerprint(self.file.parent / external)

    def _derive_table(self, scopes: tuple[Scope, ...]) -> SavedTable:
        key = ("parts", self.sha256, self.unit and (self.unit, self.file.name))  # a mesh is named after its file
        if content := self._cached(*key, scopes) or self._cached(*key, _WHOLE):
            saved = lock.load_table(content)
            if all(self._hash_of(name) == old for name, old in saved.origin.external):
                return saved.narrowed(scopes, self.file)
        reader = self.reader("the parts asked for")
        parts, notes = reader.parts(scopes)
        external = tuple((name, self._hash_of(name) or "") for name in reader.files)
        saved = SavedTable(Origin(self.sha256 or "", external, self.unit), scopes, tuple(parts), tuple(notes))
        cache.put(lock.dump_table(saved), *key, scopes)
        return saved

    @property
    def _skips_cache(self) -> bool:
        # Without the file, a build that worked only thanks to this user's cache would fail for everybody else.
        return self._fresh or self.sha256 is None

    def _cached(self, *key: object) -> bytes | None:
        return None if self._skips_cache else cache.get(*key)

    def reader(self, needed: str) -> MeshReader | StepReader:
        if self.sha256 is not None:
            return self._opened
        if self._locked is None:
            unusable = f", and {self.lock_file} does not fit" if self.lock_file and self.lock_file.exists() else ""
            raise InputError(f"no such file{unusable}{renamed(self.file, None)}", file=self.file)
        lack = "it cannot be derived again" if self._fresh else f"it does not hold {needed}"
        raise InputError(
            f"no such file. The lock {self.lock_file} stands in for it, but {lack}; put the file there "
            f"(SHA-256 {self._locked.origin.sha256}){renamed(self.file, self._locked.origin.sha256)}",
            file=self.file,
        )

    @cached_property
    def _opened(self) -> MeshReader | StepReader:
        if self.unit is not None:
            return MeshReader(self.file, self.unit)
        from openarm_pipeline.geometry.step.reader import StepReader

        return StepReader(self.file, self._progress, self._fresh)
