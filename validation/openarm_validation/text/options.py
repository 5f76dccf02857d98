"""Options of the form NAME=VALUE, which several commands take."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from openarm_validation.text.errors import InputError

PackagesOption = Annotated[
    list[str] | None, typer.Option("--package", metavar="NAME=DIR", help="Where package://NAME is. May be repeated.")
]


def named_values(
    option: str, form: str, entries: Iterable[str], empty: bool = False, last_sign: bool = False
) -> dict[str, str]:
    """`empty` allows `NAME=`. With `last_sign` a name may hold `=`, and otherwise a value may."""
    pairs: dict[str, str] = {}
    for entry in entries:
        key, sign, value = entry.rpartition("=") if last_sign else entry.partition("=")
        if not key or not (value or (empty and sign)):
            raise InputError(f"{option} {entry!r}: write it as {form}")
        if pairs.setdefault(key, value) != value:
            raise InputError(f"{option}: {key!r} is given twice")
    return pairs


def package_folders(entries: list[str] | None) -> dict[str, Path]:
    folders = {name: Path(folder) for name, folder in named_values("--package", "NAME=DIR", entries or ()).items()}
    for name, folder in folders.items():
        if not folder.is_dir():
            raise InputError(f"--package {name}: {folder} is not a folder")
    return folders
