"""The two lock files: the part table as JSON with one part on each line, and the meshes as a zip of integers."""

from __future__ import annotations

import hashlib
import io
import json
import math
import zipfile
import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.base.mesh import Mesh
from openarm_pipeline.base.spatial import TENSOR_KEYS, Pose, SpatialInertia, frozen
from openarm_pipeline.geometry import patterns
from openarm_pipeline.geometry.notes import OF_SURFACES, Note
from openarm_pipeline.geometry.table import Bore, Part
from openarm_validation.text.output_file import FileKind

FORMAT = 1
SUFFIX = ".parts.json"
# A damaged lock is still a lock, and so is one with a merge's conflict markers, or a Git LFS pointer to the meshes.
TABLE_KIND = FileKind("a part table", rb'(\s|<{7}[^\n]*\n)*\{\s*"format": \d+,(\s|<{7}[^\n]*\n)*"sha256"')
MESHES_KIND = FileKind("a lock of meshes", rb"PK\x03\x04.{26}index\.json|PK.{0,38}\Z|version https://git-lfs")

_STEPS_PER_METRE = 10_000_000  # vertices are stored to 0.1 µm

Scope = tuple[str, ...]  # the patterns of one `only`; none means the whole file
MeshKey = tuple[str, float, int]  # shape, deflection, most faces
Filled = tuple[Part, tuple[Note, ...]]  # a part whose closed surfaces count as solids


def meshes_path(table: Path) -> Path:
    return table.with_name(table.name.removesuffix(SUFFIX) + ".meshes.zip")


@dataclass(frozen=True)
class Origin:
    """What a lock was derived from: the file's hash, those of its external files by name, and a mesh's unit."""

    sha256: str
    external: tuple[tuple[str, str], ...] = ()
    unit: float | None = None

    @property
    def combined_sha256(self) -> str:
        """The file's own hash if it has no external files."""
        hashes = [self.sha256, *(sha256 for _, sha256 in self.external)]
        return hashlib.sha256(" ".join(hashes).encode()).hexdigest() if self.external else self.sha256

    @property
    def key(self) -> str:
        return f"{self.combined_sha256} {self.unit}"


@dataclass(frozen=True)
class SavedTable:
    """The parts within `scopes`, and the bores of some shapes, each in its own frame."""

    origin: Origin
    scopes: tuple[Scope, ...]
    parts: tuple[Part, ...]
    notes: tuple[Note, ...]
    bores: Mapping[str, tuple[Bore, ...]] = field(default_factory=dict)
    filled: Mapping[str, Filled] = field(default_factory=dict)
    is_intact: bool | None = True
    """Whether its checksum fits. None if it was saved without one."""

    @property
    def with_surfaces(self) -> list[str]:
        return [note.path for note in self.notes if note.text in OF_SURFACES]

    def covers(self, only: Scope) -> bool:
        if () in self.scopes or only in self.scopes:
            return True
        whole = {pattern for scope in self.scopes if not any(p.startswith("!") for p in scope) for pattern in scope}
        return bool(only) and set(only) <= whole

    def narrowed(self, scopes: tuple[Scope, ...], file: Path) -> SavedTable:
        """What reading just these scopes would have given."""
        if scopes == self.scopes:
            return self
        named = dict.fromkeys([part.path for part in self.parts] + [note.path for note in self.notes if note.path])
        assemblies = {parent for path in named for parent in _parents(path)}
        paths = [path for path in named if path not in assemblies]
        if () in self.scopes:
            patterns.require_matches(paths, [pattern for only in scopes for pattern in only], file)
        chosen = {paths[index] for only in scopes for index in patterns.within(paths, only)}
        whole = assemblies - {parent for path in paths if path not in chosen for parent in _parents(path)}
        parts = tuple(part for part in self.parts if part.path in chosen)
        notes = tuple(note for note in self.notes if not note.path or note.path in chosen or note.path in whole)
        return SavedTable(self.origin, scopes, parts, notes, is_intact=self.is_intact)


def _parents(path: str) -> Iterable[str]:
    return accumulate(path.split("/")[:-1], "{}/{}".format)


def dump_table(saved: SavedTable) -> bytes:
    head: dict[str, Any] = {"format": FORMAT, "sha256": saved.origin.sha256}
    if saved.origin.unit is not None:
        head["unit_m"] = saved.origin.unit
    if () not in saved.scopes:
        head["only"] = saved.scopes
    lists = {
        "external": [{"file": name, "sha256": sha256} for name, sha256 in saved.origin.external],
        "notes": list(map(_note_row, saved.notes)),
        "parts": [_part_row(part) for part in saved.parts],
        "closed_surfaces": filled_rows(saved.filled),
        "bores": [{"shape": key, "bores": list(map(Bore.as_json, saved.bores[key]))} for key in sorted(saved.bores)],
    }
    lists = {key: rows for key, rows in lists.items() if rows or key == "parts"}
    entries = [f'"{key}": {_json(value)}' for key, value in head.items()]
    entries += [f'"{key}": [\n' + ",\n".join(map(_json, rows)) + "\n]" for key, rows in lists.items()]
    entries.append(f'"checksum": "{_checksum(head | lists)}"')
    return ("{\n" + ",\n".join(entries) + "\n}\n").encode()


def _checksum(data: Mapping[str, Any]) -> str:
    """Of the values, so that line endings and indentation do not count as an edit."""
    values = {key: value for key, value in data.items() if key != "checksum"}
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:16]


def _note_row(note: Note) -> dict[str, str]:
    return {"path": note.path, "note": note.text} | ({"detail": note.detail} if note.detail else {})


def _note(row: Mapping[str, Any]) -> Note:
    return Note(str(row["path"]), str(row["note"]), str(row.get("detail", "")))


def filled_rows(filled: Mapping[str, Filled]) -> list[dict[str, Any]]:
    return [_part_row(filled[path][0]) | {"notes": list(map(_note_row, filled[path][1]))} for path in sorted(filled)]


def load_filled(rows: Iterable[Mapping[str, Any]]) -> dict[str, Filled]:
    return {row["path"]: (_part(row), tuple(map(_note, row["notes"]))) for row in rows}


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, allow_nan=False)


def _part_row(part: Part) -> dict[str, Any]:
    inertia = part.unit_inertia
    return {
        "path": part.path,
        "volume_m3": inertia.mass,
        "centroid_m": inertia.com.tolist(),
        "inertia_m5": {key: float(inertia.tensor[index]) for key, index in TENSOR_KEYS.items()},
        "shape": part.shape,
        "position_m": part.pose.position.tolist(),
        "rotation": part.pose.rotation.tolist(),
    }


def load_table(content: bytes, file: Path | None = None) -> SavedTable:
    """Raises ValueError if the text is no lock."""
    try:
        data = json.loads(content, parse_constant=int)  # int refuses NaN and Infinity
        if "sha256" in data and data["format"] != FORMAT:
            raise InputError(f"has format {data['format']!r}, and this version reads {FORMAT}; upgrade it", file=file)
        external = tuple((str(row["file"]), str(row["sha256"])) for row in data.get("external", []))
        return SavedTable(
            Origin(str(data["sha256"]), external, data.get("unit_m")),
            tuple(tuple(map(str, scope)) for scope in data.get("only", [[]])),
            tuple(map(_part, data["parts"])),
            tuple(map(_note, data.get("notes", []))),
            {row["shape"]: tuple(map(load_bore, row["bores"])) for row in data.get("bores", [])},
            load_filled(data.get("closed_surfaces", [])),
            data["checksum"] == _checksum(data) if "checksum" in data else None,
        )
    except (LookupError, TypeError, AttributeError, RecursionError, OverflowError) as error:
        raise ValueError(f"an entry is missing or of the wrong type: {error}") from error


def is_table(content: bytes) -> bool:
    try:
        load_table(content)
    except ValueError:
        return False
    return True


def _part(row: Mapping[str, Any]) -> Part:
    xx, yy, zz, xy, xz, yz = (float(row["inertia_m5"][key]) for key in TENSOR_KEYS)
    inertia = SpatialInertia(row["volume_m3"], row["centroid_m"], frozen([[xx, xy, xz], [xy, yy, yz], [xz, yz, zz]]))
    pose = Pose(row["rotation"], row["position_m"])
    shapes = inertia.com.shape, pose.position.shape, pose.rotation.shape
    # numpy reads a null as NaN.
    finite = all(np.isfinite(each).all() for each in (inertia.com, inertia.tensor, pose.position, pose.rotation))
    if shapes != ((3,), (3,), (3, 3)) or not finite or not 0 < inertia.mass < math.inf:
        raise ValueError(f"the entry of {row['path']} is impossible")
    return Part(str(row["path"]), inertia, str(row["shape"]), pose)


def load_bore(row: Mapping[str, Any]) -> Bore:
    centre, axis = frozen(row["centre_m"]).reshape(3), frozen(row["axis"]).reshape(3)
    return Bore(centre, axis, float(row["diameter_m"]), float(row["length_m"]))


def pack_mesh(mesh: Mesh) -> bytes:
    """Two counts, then vertices and faces as differences down each column, byte plane by byte plane: that deflates."""
    rows = np.vstack([np.round(mesh.vertices * _STEPS_PER_METRE).astype(np.int64), mesh.faces])
    steps = np.diff(rows, axis=0, prepend=0).T.ravel()
    unsigned = ((steps << 1) ^ (steps >> 63)).astype("<i8")
    counts = np.array([len(mesh.vertices), len(mesh.faces)], dtype="<i8")
    return counts.tobytes() + unsigned.view(np.uint8).reshape(-1, 8).T.tobytes()


def unpack_mesh(content: bytes) -> Mesh:
    vertices = int(np.frombuffer(content, "<i8", 1)[0])
    unsigned = np.frombuffer(content, np.uint8, offset=16).reshape(8, -1).T.copy().view("<i8")
    rows = np.cumsum(((unsigned >> 1) ^ -(unsigned & 1)).reshape(3, -1).T, axis=0)
    return Mesh(rows[:vertices] / _STEPS_PER_METRE, np.ascontiguousarray(rows[vertices:]))


def dump_meshes(origin: Origin, meshes: Mapping[MeshKey, bytes]) -> bytes:
    keys = sorted(meshes)
    return dump_archive({"origin": origin.key, "meshes": keys}, [meshes[key] for key in keys])


def load_meshes(content: bytes, origin: Origin) -> dict[MeshKey, bytes]:
    """The packed meshes; none if the archive is damaged or belongs to another file."""
    index, members = load_archive(content)
    try:
        keys = [(shape, deflection, max_faces) for shape, deflection, max_faces in index["meshes"]]
        return dict(zip(keys, members, strict=True)) if index["origin"] == origin.key else {}
    except (LookupError, TypeError, ValueError):
        return {}


def dump_archive(index: Mapping[str, object], meshes: Sequence[bytes]) -> bytes:
    members = {"index.json": _json({"format": FORMAT, **index}).encode()} | {str(n): x for n, x in enumerate(meshes)}
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            member = zipfile.ZipInfo(name)  # dated 1980
            member.create_system = 0
            archive.writestr(member, content, zipfile.ZIP_DEFLATED, compresslevel=9)
    return buffer.getvalue()


def load_archive(content: bytes) -> tuple[dict[str, Any], list[bytes]]:
    """The index and the packed meshes; both empty if the archive is damaged or of another format."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            index = json.loads(archive.read("index.json"))
            meshes = [archive.read(str(number)) for number in range(len(archive.namelist()) - 1)]
            return (index, meshes) if index["format"] == FORMAT else ({}, [])
    except (zipfile.BadZipFile, zlib.error, EOFError, LookupError, TypeError, ValueError, RuntimeError):
        return {}, []
