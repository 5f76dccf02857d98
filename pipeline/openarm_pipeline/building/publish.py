"""Replace generated folders whole, or not at all.

New folders are written to a stage beside the old ones and exchanged with them in one system call each. Every folder
lists the files that a build wrote; all others are the user's and are carried over.
"""

import ctypes
import errno
import fcntl
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.description.text import shown

LIST_NAME = ".generated"
_STAGE_PREFIX = ".openarm-models-"
_PREVIOUS = "previous"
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
    try:
        os.link(source, target, follow_symlinks=False)
    except (OSError, NotImplementedError):
        shutil.copy2(source, target, follow_symlinks=False)


def _carry_over(old: Path, new: Path) -> None:
    """Gives `new` each file and empty folder of `old` that no build wrote."""
    ours, written = _ours(old), _ours(new)
    for directory, folders, files in os.walk(old, onerror=_raise):
        here = Path(directory).relative_to(old)
        links = [name for name in folders if Path(directory, name).is_symlink()]
        if not folders and not files:
            (new / here).mkdir(parents=True, exist_ok=True)
        for path in (here / name for name in files + links):
            if path.as_posix() in ours or path.as_posix() in written:
                continue
            if (new / path).is_dir() and not (new / path).is_symlink():
                raise InputError(f"{shown(old / path)} stands where the build needs a folder; move it")
            (new / path).parent.mkdir(parents=True, exist_ok=True)
            (new / path).unlink(missing_ok=True)
            _link_or_copy(old / path, new / path)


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


def _swap(staged: Path, target: Path, aside: Path) -> None:
    """Exchanges two folders, of which one may be missing."""
    if not target.exists() or not staged.exists():
        staged.rename(target) if staged.exists() else target.rename(staged)
        return
    try:
        _exchange(staged, target)
    except OSError as error:
        if error.errno not in _NO_EXCHANGE:
            raise
        # Network file systems cannot exchange. A kill between these renames leaves the old folder aside, whole, for
        # the next build to put back.
        aside.parent.mkdir(parents=True, exist_ok=True)
        target.rename(aside)
        staged.rename(target)
        aside.rename(staged)


def _clear_stages(out: Path) -> None:
    for stage in out.glob(f"{_STAGE_PREFIX}*/"):
        for aside in stage.glob(f"{_PREVIOUS}/*/*"):
            if not (target := out / aside.relative_to(stage / _PREVIOUS)).exists():
                aside.rename(target.resolve())
        shutil.rmtree(stage)


class Stage:
    """The new folders, written under `root` as they will lie under `out`."""

    def __init__(self, out: Path, root: Path, folders: Folders) -> None:
        self._out, self.root, self._folders = out, root, folders
        for name, files in folders.items():
            _refuse_overwriting(out / name, files)
            for file, content in _listed(files).items():
                path, old = root / name / file, out / name / file
                path.parent.mkdir(parents=True, exist_ok=True)
                _link_or_copy(old, path) if _holds(old, content) else path.write_bytes(content)
            if (out / name).exists():
                _carry_over(out / name, root / name)  # hand-written fragments may refer to them

    def publish(self) -> list[str]:
        """Puts the folders that differ in place, all or none, and returns the paths that changed."""
        changed = changes(self._out, self._folders)
        names = [name for name in self._folders if any(path.startswith(f"{name}/") for path in changed)]
        moves = [(self.root / name, (self._out / name).resolve(), self.root / _PREVIOUS / name) for name in names]
        inodes = [staged.stat().st_ino for staged, _, _ in moves]
        try:
            for staged, target, aside in moves:
                target.parent.mkdir(parents=True, exist_ok=True)
                if target.exists():
                    _carry_over(target, staged)  # again, for what was saved there during validation
                _swap(staged, target, aside)
        except BaseException:
            # The inode tells which folders were swapped, wherever an interrupt fell.
            for (staged, target, aside), inode in zip(moves, inodes, strict=True):
                if target.exists() and target.stat().st_ino == inode:
                    _swap(staged, target, aside)
            raise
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
        with _locked(out):
            _clear_stages(out)
            try:
                yield Stage(out, Path(tempfile.mkdtemp(prefix=_STAGE_PREFIX, dir=out)), folders)
            finally:
                with suppress(OSError):  # the next build clears what is left
                    _clear_stages(out)
    except OSError as error:
        raise InputError(f"cannot write to {shown(out)}: {error.strerror or error}; no model was changed") from None


def replace_file(path: Path, content: bytes) -> None:
    """Writes one file whole, or not at all."""
    temporary = path.with_name(f"{_STAGE_PREFIX}{os.getpid()}-{path.name}")
    try:
        temporary.write_bytes(content)
        if path.exists():
            shutil.copymode(path, temporary)
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)
