"""Finding the file that a URDF's mesh path means."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path

from openarm_validation.text.errors import InputError
from openarm_validation.text.xmlfile import is_file, load_xml

PACKAGE = "package://"


class MeshFinder:
    """Resolves relative, absolute, `file://` and `package://` paths. Other URLs are never fetched."""

    def __init__(self, urdf: Path, packages: Mapping[str, Path]) -> None:
        self._folder = urdf.absolute().parent
        self._packages: dict[str, Path | None] = dict(packages)

    def locate(self, written: str) -> Path | None:
        """Where the file should be; None for a URL or a package that is not on this machine."""
        if written.startswith(PACKAGE):
            name, _, inside = written.removeprefix(PACKAGE).lstrip("/").partition("/")
            if name not in self._packages:
                self._packages[name] = next(self._package_folders(name), None)
            folder = self._packages[name]
            return folder / inside if folder else None
        local = written.removeprefix("file://")
        return None if "://" in local else self._folder / local

    def _package_folders(self, name: str) -> Iterator[Path]:
        above = [self._folder, *self._folder.parents]
        yield from (folder for folder in above if _package_name(folder) == name)
        searched = [folder / name for folder in above]
        for variable, below in (("ROS_PACKAGE_PATH", "."), ("AMENT_PREFIX_PATH", "share")):
            searched += [Path(entry, below, name) for entry in os.environ.get(variable, "").split(os.pathsep) if entry]
        # A folder that only shares the name is taken if it has a manifest or the usual place for meshes.
        yield from (f for f in searched if is_file(f / "package.xml") or os.path.isdir(f / "meshes"))  # noqa: PTH112


def _package_name(folder: Path) -> str | None:
    if not is_file(folder / "package.xml"):
        return None
    try:
        return str(load_xml(folder / "package.xml").findtext("name", "")).strip()
    except InputError:
        return None
