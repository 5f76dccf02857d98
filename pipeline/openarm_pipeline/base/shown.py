"""Paths as messages show them."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from openarm_pipeline.base.errors import InputError

_COPY: ContextVar[tuple[Path, Path] | None] = ContextVar("copy", default=None)


def shown(path: Path) -> str:
    """A path for a message: relative where it lies under the working directory."""
    absolute = Path(os.path.normpath(path.absolute()))
    if (copy := _COPY.get()) and absolute.is_relative_to(copy[0]):
        absolute = (copy[1] / absolute.relative_to(copy[0])).absolute()
    return str(absolute.relative_to(Path.cwd()) if absolute.is_relative_to(Path.cwd()) else absolute)


@contextmanager
def shown_as(scratch: Path, original: Path) -> Iterator[None]:
    """In this block, messages name the files of a temporary copy as the user knows them."""
    token = _COPY.set((scratch, original))
    try:
        yield
    except InputError as error:
        error.file = shown(error.file) if isinstance(error.file, Path) else error.file
        raise
    finally:
        _COPY.reset(token)
