"""The two lock files: the part table as JSON with one part on each line, and the meshes as a zip of integers."""

from __future__ import annotations

import hashlib
import io
import json
import math
import zipfile
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.base.mesh import Mesh
from openarm_pipeline.base.spatial import TENSOR_KEYS, Pose, SpatialInertia, frozen
from openarm_pipeline.geometry import patterns
from openarm_pipeline.geometry.table import Bore, Note, Part

FORMAT = 1

_STEPS_PER_METRE = 10_000_000  # vertices are stored to 0.1 µm

Scope = tuple[str, ...]  # the patterns of one `only`; none means the whole file
MeshKey = tuple[str, float, int]  # shape, deflection, most faces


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

    def covers(self, only: Scope) -> bool:
        if () in self.scopes or only in self.scopes:
            return True
        whole = {pattern for scope in self.scopes if not any(p.startswith("!") for p in scope) for pattern in scope}
        return bool(only) and set(only) <= whole

    def narrowed(self, scopes: tuple[Scope, ...], file: Path) -> SavedTable:
        """What reading just these scopes would have given."""
        if scopes == self.scopes:
            return self
        paths = list(
            dict.fromkeys([part.path for part in self.parts] + [note.path for note in self.notes if note.path])
        )
        if () in self.scopes:
            patterns.require_matches(paths, [pattern for only in scopes for pattern in only], file)
        chosen = {paths[index] for only in scopes for index in patterns.within(paths, only)} | {""}
        parts = tuple(part for part in self.parts if part.path in chosen)
        return SavedTable(self.origin, scopes, parts, tuple(note for note in self.notes if note.path in chosen))


def dump_table(saved: SavedTable) -> bytes:
    head: dict[str, Any] = {"format": FORMAT, "sha256": saved.origin.sha256}
    if saved.origin.unit is not None:
        head["unit_m"] = saved.origin.unit
    if () not in saved.scopes:
        head["only"] = saved.scopes
    lists = {
        "external": [{"file": name, "sha256": sha256} for name, sha256 in saved.origin.external],
        "notes": [{"path": note.path, "note": note.text} for note in saved.notes],
        "parts": [_part_row(part) for part in saved.parts],
        "bores": [{"shape": key, "bores": list(map(Bore.as_json, saved.bores[key]))} for key in sorted(saved.bores)],
    }
    entries = [f'"{key}": {_json(value)}' for key, value in head.items()]
    entries += [f'"{key}": [\n' + ",\n".join(map(_json, rows)) + "\n]" for key, rows in lists.items() if rows]
    return ("{\n" + ",\n".join(entries) + "\n}\n").encode()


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
        if data["format"] != FORMAT:
            raise InputError(f"has format {data['format']}, and this version reads {FORMAT}; upgrade it", file=file)
        external = tuple((str(row["file"]), str(row["sha256"])) for row in data.get("external", []))
        return SavedTable(
            Origin(str(data["sha256"]), external, data.get("unit_m")),
            tuple(tuple(map(str, scope)) for scope in data.get("only", [[]])),
            tuple(map(_part, data["parts"])),
            tuple(Note(str(row["path"]), str(row["note"])) for row in data.get("notes", [])),
            {row["shape"]: tuple(map(_bore, row["bores"])) for row in data.get("bores", [])},
        )
    except (LookupError, TypeError, AttributeError, RecursionError) as error:
        raise ValueError(f"an entry is missing or of the wrong type: {error}") from error


def _part(row: Mapping[str, Any]) -> Part:
    xx, yy, zz, xy, xz, yz = (float(row["inertia_m5"][key]) for key in TENSOR_KEYS)
    inertia = SpatialInertia(row["volume_m3"], row["centroid_m"], frozen([[xx, xy, xz], [xy, yy, yz], [xz, yz, zz]]))
    pose = Pose(row["rotation"], row["position_m"])
    shapes = inertia.com.shape, pose.position.shape, pose.rotation.shape
    if shapes != ((3,), (3,), (3, 3)) or not 0 < inertia.mass < math.inf:
        raise ValueError(f"the entry of {row['path']} is impossible")
    return Part(str(row["path"]), inertia, str(row["shape"]), pose)


def _bore(row: Mapping[str, Any]) -> Bore:
    centre, axis = frozen(row["centre_m"]).reshape(3), frozen(row["axis"]).reshape(3)
    return Bore(centre, axis, float(row["diameter_m"]), float(row["length_m"]))


def dump_bores(bores: Iterable[Bore]) -> bytes:
    return _json(list(map(Bore.as_json, bores))).encode()


def load_bores(content: bytes) -> tuple[Bore, ...]:
    return tuple(map(_bore, json.loads(content)))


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
    index = _json({"format": FORMAT, "origin": origin.key, "meshes": keys}).encode()
    members = {"index.json": index} | {str(number): meshes[key] for number, key in enumerate(keys)}
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            member = zipfile.ZipInfo(name)  # dated 1980
            member.create_system = 0
            archive.writestr(member, content, zipfile.ZIP_DEFLATED, compresslevel=9)
    return buffer.getvalue()


def load_meshes(content: bytes, origin: Origin) -> dict[MeshKey, bytes]:
    """The packed meshes; none if the archive is damaged or belongs to another file."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            index = json.loads(archive.read("index.json"))
            if (index["format"], index["origin"]) != (FORMAT, origin.key):
                return {}
            keys = [(shape, deflection, max_faces) for shape, deflection, max_faces in index["meshes"]]
            return {key: archive.read(str(number)) for number, key in enumerate(keys)}
    except (zipfile.BadZipFile, zlib.error, EOFError, LookupError, TypeError, ValueError, RuntimeError):
        return {}
