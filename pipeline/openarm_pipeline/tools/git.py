"""Read the files of a git commit without touching the working tree or the index."""

import hashlib
import io
import os
import re
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.base.shown import shown

_LFS_POINTER = re.compile(rb"version https://git-lfs\S+\s.{0,1000}?oid sha256:([0-9a-f]{64})", re.DOTALL)


class GitError(InputError):
    """git ran and refused."""


def _git(folder: Path, *arguments: str, stdin: bytes = b"") -> bytes:
    command = ["git", "--literal-pathspecs", "-C", str(folder), *arguments]
    try:
        result = subprocess.run(command, input=stdin, capture_output=True, check=False)
    except OSError as error:
        raise InputError(f"a revision is read with git, which cannot be run: {error.strerror}") from None
    if result.returncode:
        raise GitError(result.stderr.decode(errors="replace").strip().removeprefix("fatal: "))
    return result.stdout


def _line(folder: Path, *arguments: str) -> str:
    return os.fsdecode(_git(folder, *arguments)).rstrip("\r\n")


def is_lfs_pointer(content: bytes) -> bool:
    return _LFS_POINTER.match(content) is not None


@dataclass(frozen=True)
class Commit:
    """Paths given to a commit are absolute, as they would be in the working tree at `root`."""

    root: Path
    sha: str

    @staticmethod
    def find(revision: str, file: Path) -> "Commit":
        """A revision of the repository that holds `file`."""
        try:
            root = Path(_line(file.parent, "rev-parse", "--show-toplevel")).resolve()
        except GitError as error:
            raise InputError(f"{shown(file)} has no history to compare with; git says: {error}") from None
        try:
            return Commit(root, _line(root, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}"))
        except GitError:
            shallow = _line(root, "rev-parse", "--is-shallow-repository") == "true"
            hint = "this clone is shallow, so fetch it first" if shallow else "give a branch, a tag or a commit"
            if not _line(root, "rev-list", "--all", "--max-count=1"):
                hint = "nothing is committed yet"
            raise InputError(f"unknown revision {revision!r} in {root}; {hint}") from None

    def files(self, folder: Path) -> list[Path]:
        """All files below a folder."""
        if not folder.is_relative_to(self.root):
            return []
        listing = _git(self.root, "ls-tree", "-r", "-z", "--name-only", self.sha, "--", f"{self._name(folder)}/")
        paths = [self.root / os.fsdecode(name) for name in listing.split(b"\0") if name]
        return [path for path in paths if ".." not in path.parts]

    def read(self, paths: Sequence[Path]) -> dict[Path, bytes]:
        """Those of the files that the commit holds, through symbolic links and submodules.

        A Git LFS pointer gives way to its content if that is on this machine. Nothing is fetched.
        """
        asked = [path for path in paths if path.is_relative_to(self.root) and "\n" not in str(path)]
        requests = b"".join(os.fsencode(f"{self.sha}:{self._name(path)}\n") for path in asked)
        answers = io.BytesIO(_git(self.root, "cat-file", "--batch", "--follow-symlinks", stdin=requests))
        found: dict[Path, bytes] = {}
        for path in asked:
            *kind, size = answers.readline().split()
            if not size.isdigit():
                found |= self._in_submodule(path)
                continue
            content = answers.read(int(size) + 1)[:-1]
            if kind[-1] == b"blob":
                found[path] = self._without_pointer(path, content)
        return found

    def _name(self, path: Path) -> str:
        return path.relative_to(self.root).as_posix()

    def _in_submodule(self, path: Path) -> dict[Path, bytes]:
        for folder in reversed(path.parents):
            if self.root in folder.parents and (folder / ".git").exists():
                entry = _line(self.root, "ls-tree", self.sha, "--", self._name(folder)).split()
                return Commit(folder, entry[2]).read([path]) if entry[1:2] == ["commit"] else {}
        return {}

    def _without_pointer(self, path: Path, content: bytes) -> bytes:
        if not (pointer := _LFS_POINTER.match(content)):
            return content
        oid = pointer[1].decode()
        store = self.root / _line(self.root, "rev-parse", "--git-common-dir") / "lfs/objects"
        for place in (store / oid[:2] / oid[2:4] / oid, path):
            if place.is_file() and hashlib.sha256(data := place.read_bytes()).hexdigest() == oid:
                return data
        return content
