"""Plain writing, for temporary folders. What a user keeps goes through `publish`."""

from collections.abc import Mapping
from pathlib import Path


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def write_folders(folders: Mapping[str, Mapping[str, bytes]], root: Path) -> None:
    for folder, files in folders.items():
        write_files(root / folder, files)
