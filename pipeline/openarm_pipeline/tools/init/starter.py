"""The files of a new description, and writing them all or not at all."""

import os
import re
import shutil
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from openarm_pipeline.base import layout
from openarm_pipeline.base.errors import InputError
from openarm_pipeline.base.packaged import MAIN_FILE
from openarm_pipeline.base.scratch import write_files
from openarm_pipeline.base.shown import shown
from openarm_pipeline.building.publish import Folders
from openarm_pipeline.description.fields import FileName


@dataclass(frozen=True)
class Starter:
    name: str
    folders: Folders
    """By each folder's path below the project, then by each file's path in it."""
    notes: tuple[str, ...] = ()
    """What was left out, changed or assumed."""
    problems: tuple[str, ...] = ()
    """What must be put right before it builds."""
    summary: tuple[str, ...] = ()
    """Lines on what was found in the source."""

    @property
    def description(self) -> str:
        return f"{description_folder(self.name)}/{MAIN_FILE}"


def description_folder(name: str) -> str:
    return f"measurements/{name}"


def plain_word(text: str, fallback: str) -> str:
    """What is left of somebody's name as a file name on any system."""
    return re.sub(r"[^\w-]+", "_", text).strip("_-")[:60] or fallback


def robot_name(chosen: str | None, found: str) -> str:
    """The name that the user chose, or else one made from that in the source."""
    name = plain_word(found, "robot") if chosen is None else chosen
    if layout.model_file("mjcf", name.lower()) == layout.SCENE:
        raise InputError(f"the robot cannot be called {name!r}, as {layout.SCENE} is written too; use --name")
    try:
        return TypeAdapter(FileName).validate_python(name)
    except ValidationError as error:
        raise InputError(f"--name: {error.errors()[0]['msg'].removeprefix('Value error, ')}") from None


def unused(wish: str, taken: set[str]) -> str:
    """`wish`, with a number if needed, which is then taken too. Case is ignored, as some file systems do."""
    name, number = wish, 1
    while name.casefold() in taken:
        number += 1
        name = f"{wish}_{number}"
    taken.add(name.casefold())
    return name


def refuse_existing(folder: Path) -> None:
    if os.path.lexists(folder):
        raise InputError(f"{shown(folder)} is already there, and init overwrites nothing; choose another folder")


def write_starter(project: Path, starter: Starter) -> None:
    """Each folder appears whole by one rename, the description's last. After a failure, nothing new remains."""
    names = sorted(starter.folders, key=lambda name: name == description_folder(starter.name))
    for name in reversed(names):
        refuse_existing(project / name)
    missing = {above for name in names for above in (project / name).parents if not os.path.lexists(above)}
    placed: list[Path] = []
    try:
        project.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".openarm-init-", dir=project) as stage:
            for name in names:
                write_files(Path(stage, name), starter.folders[name])
            for name in names:
                (project / name).parent.mkdir(parents=True, exist_ok=True)
                placed.append(Path(stage, name).rename(project / name))  # fails on a folder filled meanwhile
    except BaseException as error:
        for folder in placed:
            shutil.rmtree(folder, ignore_errors=True)
        for folder in sorted(missing, reverse=True):
            with suppress(OSError):
                folder.rmdir()
        if isinstance(error, OSError):
            raise InputError(f"cannot write to {shown(project)}: {error.strerror}; nothing was written") from None
        raise
