"""Which generated files differ."""

from collections.abc import Mapping
from pathlib import Path

from openarm_pipeline.base import layout
from openarm_pipeline.building.publish import LIST_NAME, Folders
from openarm_pipeline.emit.render import left_alone

Files = Mapping[str, bytes]
"""By `<format>/...`, without the robot's name, so that a renamed robot can be compared."""

_PROSE = (layout.README, LIST_NAME)


def rendered_files(folders: Folders) -> Files:
    # git may turn line ends on checkout.
    return {
        f"{folder.partition('/')[0]}/{name}": content.replace(b"\r\n", b"\n")
        for folder, files in folders.items()
        for name, content in files.items()
        if name not in _PROSE
    }


def _generated(folder: Path) -> dict[str, bytes]:
    """What the folder lists as a build's, or all if it has no list. The rest is the user's own."""
    found = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.is_file()}
    names = found[LIST_NAME].read_text(encoding="utf-8", errors="replace").splitlines() if LIST_NAME in found else found
    return {name: found[name].read_bytes() for name in names if name in found}


def files_in(root: Path, name: str) -> Files:
    """Without the formats that cannot be written here, since nothing could tell whether they are stale."""
    formats = (each for each in layout.FORMATS if each not in left_alone(layout.FORMATS))
    return rendered_files({each: _generated(root / layout.folder(each, name)) for each in formats})


def differing(a: Files, b: Files) -> list[str]:
    """Models first, then meshes."""
    names = (name for name in {*a, *b} if a.get(name) != b.get(name))
    return sorted(names, key=lambda name: (name.count("/"), name))
