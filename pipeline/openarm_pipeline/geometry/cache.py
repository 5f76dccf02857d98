"""The cache of what was derived from CAD files."""

import functools
import hashlib
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from openarm_pipeline.base import cache


def get(*key: object) -> bytes | None:
    return cache.get("geometry", (_code_version(), key))


def put(content: bytes, *key: object) -> None:
    cache.put(content, "geometry", (_code_version(), key))


def remembered(measure: Callable[[], object], *key: object, fresh: bool = False) -> Any:
    """The result as JSON gives it back, so that it is the same whether or not the cache had it."""
    content = None if fresh else get(*key)
    if content is None:
        content = json.dumps(measure()).encode()
        put(content, *key)
    return json.loads(content)


@functools.cache
def _code_version() -> str:
    """A hash of this package's source, so that a fix to the reader is never hidden by an old result."""
    sources = sorted(Path(__file__).parent.rglob("*.py"))
    return hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()
