"""The bytes of a CAD file: its hash, and its content however it was packed."""

import gzip
import hashlib
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from openarm_pipeline.base.errors import InputError

MOST_BYTES = 1 << 30

_LFS_POINTER = re.compile(rb"version https://git-lfs\S+\s.*?oid sha256:([0-9a-f]{64})", re.DOTALL)
_POINTER_BYTES = 1024
_CAD_ENDINGS = (".step", ".stp", ".stpz", ".p21", ".stl", ".obj")


@contextmanager
def reading(file: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", file=file) from error


def fingerprint(file: Path) -> str | None:
    """The file's SHA-256, or the one that it stands for if it is a Git LFS pointer. None if it is absent."""
    if not file.exists():
        return None
    with reading(file), _open(file) as stream:
        if pointer := _LFS_POINTER.match(stream.read(_POINTER_BYTES)):
            return pointer[1].decode()
        stream.seek(0)
        return hashlib.file_digest(stream, "sha256").hexdigest()


def is_fetched(file: Path) -> bool:
    """Whether the file is there, and more than a Git LFS pointer."""
    if not file.is_file():
        return False
    with reading(file), _open(file) as stream:
        return not _LFS_POINTER.match(stream.read(_POINTER_BYTES))


def renamed(absent: Path, sha256: str | None) -> str:
    """For a message: the CAD file beside an absent one whose name differs only in case or ending, if there is one."""

    def stem(file: Path) -> str:
        return plain_name(file).stem.casefold()

    with suppress(OSError):
        for other in sorted(absent.parent.iterdir()):
            if stem(other) == stem(absent) and plain_name(other).suffix.lower() in _CAD_ENDINGS and other.is_file():
                if sha256 is None:
                    return f"; did you mean {other.name}?"
                verdict = "is the same" if fingerprint(other) == sha256 else "differs"
                return f"; did you mean {other.name}, which {verdict}?"
    return ""


def content_or_nothing(path: Path) -> bytes:
    with reading(path):
        return path.read_bytes() if path.exists() else b""


def read_content(file: Path) -> bytes:
    """The file's bytes, unpacked if it is gzip or a zip of one file (`.stpZ`)."""
    with reading(file), _open(file) as stream:
        content = stream.read()
    if _LFS_POINTER.match(content[:_POINTER_BYTES]):
        raise InputError("is a Git LFS pointer, not the file itself; fetch it with `git lfs pull`", file=file)
    try:
        content = _unpacked(content, file)
    except (OSError, EOFError, zlib.error, zipfile.BadZipFile, RuntimeError) as error:
        raise InputError(f"the compressed data is truncated or damaged ({error})", file=file) from error
    if len(content) > MOST_BYTES:
        raise InputError(f"unpacks to more than the limit of {MOST_BYTES >> 20} MiB", file=file)
    if not content:
        raise InputError("is empty", file=file)
    return content


def _unpacked(content: bytes, file: Path) -> bytes:
    if content.startswith(b"\x1f\x8b"):
        return gzip.GzipFile(fileobj=io.BytesIO(content)).read(MOST_BYTES + 1)
    if content.startswith(b"PK\x03\x04"):
        archive = zipfile.ZipFile(io.BytesIO(content))
        if len(archive.namelist()) != 1:
            raise InputError(f"is an archive of {len(archive.namelist())} files; unpack it, or export STEP", file=file)
        return archive.open(archive.namelist()[0]).read(MOST_BYTES + 1)
    return content


def _open(file: Path) -> io.BufferedReader:
    if not file.is_file():
        raise InputError("is not a file" if file.exists() else "no such file", file=file)
    if file.stat().st_size > MOST_BYTES:
        raise InputError(f"is larger than the limit of {MOST_BYTES >> 20} MiB; export a sub-assembly", file=file)
    return file.open("rb")


def plain_name(file: Path) -> Path:
    """The file's name without `.gz`."""
    return Path(file.stem if file.suffix.lower() == ".gz" else file.name)
