"""Plain writing, for temporary folders. What a user keeps goes through `publish`."""

import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        try:
            (folder / name).write_bytes(content)
        except OSError as error:
            error.filename = str(folder / name)  # a failed write names no file, and so not the disk that is full
            raise


def write_folders(folders: Mapping[str, Mapping[str, bytes]], root: Path) -> None:
    for folder, files in folders.items():
        write_files(root / folder, files)


@contextmanager
def scratch(folders: Mapping[str, Mapping[str, bytes]]) -> Iterator[Path]:
    """A temporary folder that holds these."""
    with tempfile.TemporaryDirectory(prefix="openarm-models-") as name:
        write_folders(folders, Path(name).resolve())
        yield Path(name).resolve()
