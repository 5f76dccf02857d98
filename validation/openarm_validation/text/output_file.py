"""Writing a file that the user named, without destroying one that they named by mistake."""

import re
from dataclasses import dataclass
from pathlib import Path

from openarm_validation.text.errors import InputError

_HEAD_BYTES = 4096


@dataclass(frozen=True)
class FileKind:
    """`name` completes "is not ...", and the regular expression `start` matches the first bytes of such a file."""

    name: str
    start: bytes


def check_replaceable(path: Path, kind: FileKind) -> None:
    """Refuse a file that holds anything but `kind`. Call it before slow work. Pipes and devices hold nothing."""
    try:
        if path.is_dir():
            raise InputError("is a folder; name a file", file=path)
        if not path.is_file():
            return
        with path.open("rb") as stream:
            head = stream.read(_HEAD_BYTES)
    except OSError as error:
        raise InputError(error.strerror, file=path) from None
    if head and not re.match(kind.start, head, re.DOTALL):
        raise InputError(f"exists and is not {kind.name}, so it was not replaced; name another file", file=path)


def write_output(path: Path, content: str | bytes, kind: FileKind) -> None:
    """Write in place, which keeps the file's mode, owner and links. For results that a second run gives again."""
    check_replaceable(path, kind)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    except OSError as error:
        raise InputError(error.strerror, file=path) from None
