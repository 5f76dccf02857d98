"""Replace generated folders whole, or not at all.

New folders are written to a stage and validated there. A copy beside each old folder then takes its place in one system
call. The old folder is brought up to date out of sight and exchanged back, so that it keeps its owner and permissions,
and a shell that stands in it stays there. Every folder lists the files that a build wrote; all others are the user's.
"""

import ctypes
import errno
import fcntl
import os
import shutil
import stat
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.base.replacing import TEMPORARY_PREFIX, copy_access
from openarm_pipeline.base.shown import shown

LIST_NAME = ".generated"
_NO_EXCHANGE = (errno.ENOSYS, errno.EINVAL, errno.ENOTSUP)

Folders = Mapping[str, Mapping[str, bytes]]


def _listed(files: Mapping[str, bytes]) -> dict[str, bytes]:
    return {**files, LIST_NAME: "".join(f"{name}\n" for name in sorted(files)).encode()}


def _ours(folder: Path) -> set[str]:
    """The files in `folder` that a build wrote."""
    try:
        return {*(folder / LIST_NAME).read_text(encoding="utf-8", errors="replace").splitlines(), LIST_NAME}
    except FileNotFoundError:
        return set()


def _holds(path: Path, content: bytes) -> bool:
    return path.is_file() and not path.is_symlink() and path.read_bytes() == content


def changes(out: Path, folders: Folders) -> list[str]:
    """The paths below `out` that publishing would write or remove."""
    changed = []
    for name, files in folders.items():
        wanted = _listed(files)
        changed += [f"{name}/{file}" for file, content in wanted.items() if not _holds(out / name / file, content)]
        changed += [f"{name}/{file}" for file in _ours(out / name) - wanted.keys() if (out / name / file).exists()]
    return sorted(changed)


def _refuse_overwriting(folder: Path, files: Mapping[str, bytes]) -> None:
    ours = _ours(folder)
    for name, content in files.items():
        if name not in ours and os.path.lexists(folder / name) and not _holds(folder / name, content):
            raise InputError(f"{shown(folder / name)} was not written by a build; move it, or choose another --out")


def _link_or_copy(source: Path, target: Path) -> None:
    """A hard link keeps the file's time stamp, so that tools which watch it see no change."""
    target.parent.mkdir(parents=True, exist_ok=True)
    target.unlink(missing_ok=True)
    try:
        os.link(source, target, follow_symlinks=False)
    except (OSError, NotImplementedError):
        shutil.copy2(source, target, follow_symlinks=False)


def _entries(folder: Path) -> Iterator[Path]:
    """The files, links and folders below `folder`, relative to it, each folder after what it holds."""
    for directory, folders, files in os.walk(folder, topdown=False, onerror=_raise):
        yield from (Path(directory, name).relative_to(folder) for name in files + folders)


def _is_folder(path: Path) -> bool:
    return path.is_dir() and not path.is_symlink()


def _remove(folder: Path) -> None:
    """Also where it holds a copy of a user's read-only folder."""
    for directory, _, _ in os.walk(folder):
        Path(directory).chmod(stat.S_IRWXU)
    shutil.rmtree(folder)


def _carry_over(old: Path, new: Path) -> None:
    """Gives `new` each file and empty folder of `old` that no build wrote."""
    generated = _ours(old) | _ours(new)
    for path in _entries(old):
        if _is_folder(old / path):
            if not any((old / path).iterdir()):
                (new / path).mkdir(parents=True, exist_ok=True)
        elif path.as_posix() not in generated:
            if _is_folder(new / path):
                raise InputError(f"{shown(old / path)} stands where the build needs a folder; move it")
            _link_or_copy(old / path, new / path)


def _fill(folder: Path, files: Mapping[str, bytes], old: Path) -> None:
    """Writes a new version of the folder `old`, with the user's files, to which hand-written fragments may refer."""
    for name, content in _listed(files).items():
        if _holds(old / name, content):
            _link_or_copy(old / name, folder / name)
        else:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
            if (old / name).is_file():
                copy_access(old / name, folder / name)
    if old.exists():
        _carry_over(old, folder)


def _update(old: Path, new: Path) -> None:
    """Makes the generated files in `old` those of `new`."""
    before, after = _ours(old), _ours(new)
    for path in _entries(old):
        if _is_folder(old / path):
            if not _is_folder(new / path) and not any((old / path).iterdir()):
                (old / path).rmdir()
        elif path.as_posix() in before - after:
            (old / path).unlink()
    for path in _entries(new):
        missing = not _is_folder(new / path) and not os.path.lexists(old / path)
        if missing or (path.as_posix() in after and not (new / path).samefile(old / path)):
            _link_or_copy(new / path, old / path)


def _raise(error: OSError) -> None:
    raise error


def _exchange(first: Path, second: Path) -> None:
    libc = ctypes.CDLL(None, use_errno=True)
    a, b = os.fsencode(first), os.fsencode(second)
    at_cwd, swap = -100, 2  # AT_FDCWD; RENAME_EXCHANGE on Linux and RENAME_SWAP on macOS
    if sys.platform == "darwin":
        failed = libc.renamex_np(a, b, swap)
    elif hasattr(libc, "renameat2"):
        failed = libc.renameat2(at_cwd, a, at_cwd, b, swap)
    else:
        raise OSError(errno.ENOSYS, os.strerror(errno.ENOSYS))
    if failed:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()), str(second))


@dataclass(frozen=True)
class _Place:
    """A generated folder, and room beside it. Links are followed, since only one file system can exchange folders."""

    folder: Path

    @property
    def room(self) -> Path:
        return self.folder.with_name(TEMPORARY_PREFIX + self.folder.name)

    @property
    def spare(self) -> Path:
        return self.room / "spare"

    @property
    def aside(self) -> Path:
        return self.room / "aside"

    def prepare(self, files: Mapping[str, bytes]) -> int:
        """Writes the spare, and returns its inode."""
        self.room.mkdir(mode=stat.S_IRWXU, parents=True)
        _fill(self.spare, files, self.folder)
        for path in (*_entries(self.spare), Path()):
            if _is_folder(self.spare / path) and _is_folder(self.folder / path):
                copy_access(self.folder / path, self.spare / path)
        return self.spare.stat().st_ino

    def swap(self) -> None:
        """Exchanges the folder and its spare, of which one may be missing."""
        if not self.folder.exists():
            self.spare.rename(self.folder)
        elif not self.spare.exists():
            self.folder.rename(self.spare)
        else:
            try:
                _exchange(self.spare, self.folder)
            except OSError as error:
                if error.errno not in _NO_EXCHANGE:
                    raise
                # Network file systems cannot exchange. A kill between these renames leaves the folder aside, whole.
                self.folder.rename(self.aside)
                self.spare.rename(self.folder)
                self.aside.rename(self.spare)

    def clear(self) -> None:
        if self.aside.exists() and not self.folder.exists():
            self.aside.rename(self.folder)
        if self.room.exists():
            _remove(self.room)


def _clear_stages(out: Path, folders: Folders) -> None:
    for name in folders:
        _Place((out / name).resolve()).clear()
    for stage in out.glob(f"{TEMPORARY_PREFIX}*/"):
        _remove(stage)


class Stage:
    """The new folders, written under `root` as they will lie under `out`."""

    def __init__(self, out: Path, root: Path, folders: Folders) -> None:
        self._out, self.root, self._folders = out, root, folders
        for name, files in folders.items():
            _refuse_overwriting(out / name, files)
            _fill(root / name, files, out / name)

    def publish(self) -> list[str]:
        """Puts the folders that differ in place, all or none, and returns the paths that changed."""
        changed = changes(self._out, self._folders)
        inodes = {}
        for name, files in self._folders.items():
            if any(path.startswith(f"{name}/") for path in changed):
                place = _Place((self._out / name).resolve())
                inodes[place] = place.prepare(files)
        try:
            for place in inodes:
                place.swap()
        except BaseException:
            # The inode tells which folders were swapped, wherever an interrupt fell.
            for place, inode in inodes.items():
                if place.folder.exists() and place.folder.stat().st_ino == inode:
                    place.swap()
            raise
        for place in inodes:
            with suppress(OSError):  # the copy is whole, and stays
                if place.spare.exists():
                    _update(place.spare, place.folder)
                    place.swap()
        return changed


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    handle = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(handle, fcntl.LOCK_EX)  # the system lets go of it when a build is killed
        yield
    finally:
        os.close(handle)


@contextmanager
def staging(out: Path, folders: Folders) -> Iterator[Stage]:
    """A stage that is removed afterwards. Builds into one directory take turns."""
    try:
        out.mkdir(parents=True, exist_ok=True)
        out = out.resolve()
        with _locked(out):
            _clear_stages(out, folders)
            try:
                yield Stage(out, Path(tempfile.mkdtemp(prefix=TEMPORARY_PREFIX, dir=out)), folders)
            finally:
                with suppress(OSError):  # the next build clears what is left
                    _clear_stages(out, folders)
    except OSError as error:
        raise InputError(f"cannot write to {shown(out)}: {error.strerror or error}; no model was changed") from None
