"""A working copy of the description that ships with the project."""

import os
from pathlib import Path

from openarm_pipeline.base.packaged import data_root
from openarm_pipeline.description import find_description, load_description
from openarm_pipeline.geometry import default_lock
from openarm_pipeline.geometry.lock import meshes_path
from openarm_pipeline.tools.init.json_schema import SCHEMA_FILE, SCHEMA_LINE, schema_text
from openarm_pipeline.tools.init.starter import Starter, description_folder


def _with_schema_line(content: bytes) -> bytes:
    lines = (line for line in content.splitlines(keepends=True) if not line.startswith(b"# yaml-language-server:"))
    return f"{SCHEMA_LINE}\n".encode() + b"".join(lines)


def copy_packaged() -> Starter:
    """The description's folder, and its CAD files and locks where its relative paths expect them."""
    root = data_root()
    d = load_description(find_description(root))
    own = {
        file.relative_to(d.file.parent).as_posix(): file.read_bytes()
        for file in sorted(d.file.parent.rglob("*"))
        if file.is_file()
    }
    own |= {name: _with_schema_line(content) for name, content in own.items() if Path(name).match("*.yaml")}
    folders = {description_folder(d.name): own | {SCHEMA_FILE: schema_text().encode()}}
    for cad in d.cad.values():
        lock = cad.lock or default_lock(cad.file)
        for file in filter(Path.is_file, (cad.file, lock, meshes_path(lock))):
            folders.setdefault(Path(os.path.relpath(file.parent, root)).as_posix(), {})[file.name] = file.read_bytes()
    return Starter(d.name, folders)
