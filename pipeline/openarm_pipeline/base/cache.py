"""The user's cache of slow results. Losing or damaging it only costs time."""

import hashlib
import os
import sys
from contextlib import suppress
from pathlib import Path

_CHECKSUM_BYTES = 32


def folder() -> Path:
    if chosen := os.environ.get("OPENARM_MODELS_CACHE"):
        return Path(chosen)
    if sys.platform == "darwin":
        return Path.home() / "Library/Caches/openarm-models"
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "openarm-models"


def get(section: str, key: object) -> bytes | None:
    with suppress(OSError, RuntimeError):  # RuntimeError: the user has no home folder
        stored = _path(section, key).read_bytes()
        content = stored[_CHECKSUM_BYTES:]
        if hashlib.sha256(content).digest() == stored[:_CHECKSUM_BYTES]:
            return content
    return None


def put(content: bytes, section: str, key: object) -> None:
    with suppress(OSError, RuntimeError):
        path = _path(section, key)
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(f".{os.urandom(6).hex()}")
        try:
            draft.write_bytes(hashlib.sha256(content).digest() + content)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


def _path(section: str, key: object) -> Path:
    return folder() / section / hashlib.sha256(repr(key).encode()).hexdigest()
