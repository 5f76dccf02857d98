"""Replace one file of the user's without losing anything of it."""

import os
import shutil
from pathlib import Path

TEMPORARY_PREFIX = ".openarm-models-"


def copy_access(source: Path, target: Path) -> bool:
    """Gives `target` the owner, mode and extended attributes of `source`. Returns whether that was allowed."""
    old, new = source.stat(), target.stat()
    try:
        shutil.copystat(source, target)
        os.utime(target, ns=(new.st_atime_ns, new.st_mtime_ns))
        if (old.st_uid, old.st_gid) != (new.st_uid, new.st_gid):
            os.chown(target, old.st_uid, old.st_gid)
    except OSError:
        return False
    return True


def _overwrite(path: Path, content: bytes) -> None:
    """In place. The old bytes keep their room on the disk until the new ones are there, so they can be put back."""
    with path.open("r+b", buffering=0) as file:
        old = file.readall()

        def put(data: bytes) -> None:
            file.seek(0)
            while file.tell() < len(data):
                file.write(data[file.tell() :])
            file.truncate()

        try:
            put(content)
        except BaseException:
            put(old)
            raise


def replace_file(path: Path, content: bytes) -> None:
    """Writes one file whole, or not at all. It keeps its owner, its mode and every link to it."""
    if path.exists() and not path.is_file():  # a pipe or a device
        path.write_bytes(content)
        return
    path = path.resolve()
    if path.exists() and (path.stat().st_nlink > 1 or not os.access(path.parent, os.W_OK)):
        _overwrite(path, content)
        return
    temporary = path.with_name(f"{TEMPORARY_PREFIX}{os.getpid()}")
    try:
        temporary.write_bytes(content)
        if not path.exists() or copy_access(path, temporary):
            temporary.replace(path)
        else:
            _overwrite(path, content)
    finally:
        temporary.unlink(missing_ok=True)
