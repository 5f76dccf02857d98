"""Tell that a build would only repeat an earlier one: its inputs, its outputs and our code are all as they were.

This module loads no engine and no description, since that would take most of the time that it saves.
"""

import hashlib
import json
import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

import openarm_validation
from openarm_pipeline.base import cache

_SECTION = "builds"
_CLOCK_STEP_NS = 20_000_000  # the kernel stamps files from a clock that lags by up to a tick


@dataclass(frozen=True)
class Watched:
    """All that a build read and wrote."""

    inputs: tuple[Path, ...]
    """Each file's neighbours count too: its locks, a mesh's materials, or the same name with another ending."""
    outputs: tuple[Path, ...]
    """Folders, with all below them."""


@dataclass(frozen=True)
class Printed:
    robot: str
    notes: list[str]
    result: str


def _files_in(folder: Path) -> list[Path]:
    with suppress(OSError), os.scandir(folder) as entries:
        return [Path(entry.path) for entry in entries if entry.is_file()]
    return []


def _files_below(folders: Iterable[Path]) -> list[Path]:
    return [Path(top, name) for folder in folders for top, _, names in os.walk(folder) for name in names]


def _stats(files: Iterable[Path]) -> list[tuple[str, int, int, int, int]]:
    stats = ((str(file), file.stat()) for file in files)
    return sorted((name, stat.st_ctime_ns, stat.st_mtime_ns, stat.st_size, stat.st_ino) for name, stat in stats)


def _code() -> list[Path]:
    packages = Path(__file__).parents[1], Path(openarm_validation.__file__ or "").parent
    return [file for file in _files_below(packages) if file.suffix == ".py"]


def _neighbours(watched: Watched) -> list[Path]:
    return [file for folder in {path.parent for path in watched.inputs} for file in _files_in(folder)]


def code_state() -> str:
    """Changes with our source, with Python and with any installed library."""
    libraries = [sorted(each.name for each in Path(path).glob("*.dist-info")) for path in sys.path if path]
    return repr((sys.version, libraries, _stats(_code())))


def _state(watched: Watched) -> str:
    """The named inputs by their content, since a coarse clock can hide a quick edit; all else by `stat`."""
    contents = []
    for file in filter(Path.is_file, watched.inputs):
        with file.open("rb") as opened:
            contents.append(hashlib.file_digest(opened, "sha256").hexdigest())
    state = (code_state(), contents, _stats(_neighbours(watched)), _stats(_files_below(watched.outputs)))
    return hashlib.sha256(repr(state).encode()).hexdigest()


def remember(request: object, watched: Watched, printed: Printed, started_ns: int) -> None:
    """After a build that passed. Not if an input has changed since it started, as it may have read the old one."""
    with suppress(OSError):
        state = _state(watched)
        if all(changed < started_ns - _CLOCK_STEP_NS for _, changed, *_ in _stats(_code() + _neighbours(watched))):
            record = {"watched": asdict(watched), "state": state, "printed": asdict(printed)}
            cache.put(json.dumps(record, default=str).encode(), _SECTION, request)


def recall(request: object) -> Printed | None:
    """What the same request would print again, if nothing has changed."""
    if (content := cache.get(_SECTION, request)) is None:
        return None
    record = json.loads(content)
    with suppress(OSError, KeyError, TypeError):  # the last two: another release wrote it
        watched = Watched(**{key: tuple(map(Path, paths)) for key, paths in record["watched"].items()})
        return Printed(**record["printed"]) if _state(watched) == record["state"] else None
    return None
