"""The lock of convex pieces. Making them takes seconds and differs between machines, so a build reuses them."""

import hashlib
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from openarm_pipeline.base.mesh import Mesh
from openarm_pipeline.geometry import cache
from openarm_pipeline.geometry.decompose import Decomposition, decompose
from openarm_pipeline.geometry.lock import MESHES_KIND, dump_archive, load_archive, pack_mesh, unpack_mesh
from openarm_pipeline.geometry.source import content_or_nothing
from openarm_validation.text.output_file import check_replaceable

Settings = tuple[float, int, int]  # the tolerance, the most pieces, and the most vertices of one

_GRID = 1e-6  # m
_OFF_ROUND_NUMBERS = 0.3719  # so that no drawn length lies where a float's last digit would decide its cell
_DECIMALS = 6  # of a distance in m


def pieces_path(description: Path) -> Path:
    return description.with_suffix(".pieces.zip")


def request_key(mesh: Mesh, settings: Settings) -> str:
    cells = np.floor(mesh.vertices / _GRID + _OFF_ROUND_NUMBERS).astype("<i8")
    numbers = np.array(settings, "<f4"), cells, mesh.faces.astype("<i8")
    return hashlib.sha256(b"".join(array.tobytes() for array in numbers)).hexdigest()[:16]


def make_pieces(mesh: Mesh, settings: Settings) -> Decomposition:
    """Through the user's cache, and rounded as the lock holds them."""
    key = request_key(mesh, settings)
    content = cache.get("pieces", key)
    if content is None:
        content = _dump({key: decompose(mesh, *settings)})
        cache.put(content, "pieces", key)
    return _load(content)[key]


def changed_pieces_lock(
    locks: Mapping[Path, Mapping[str, Decomposition]], used: Mapping[str, Decomposition]
) -> dict[Path, bytes]:
    """The last of the locks, if it must change to hold just those of the used pieces that the others lack."""
    if not locks:
        return {}
    *others, own = locks
    wanted = {key: found for key, found in used.items() if not any(key in locks[path] for path in others)}
    return {} if wanted.keys() == locks[own].keys() else {own: _dump(wanted)}


def _dump(found: Mapping[str, Decomposition]) -> bytes:
    rows = {key: found[key] for key in sorted(found)}
    index = {
        key: {"count": len(x.pieces), "distance_m": round(x.distance, _DECIMALS), "worst_m": round(x.worst, _DECIMALS)}
        for key, x in rows.items()
    }
    return dump_archive({"pieces": index}, [pack_mesh(piece) for row in rows.values() for piece in row.pieces])


def read_pieces(path: Path) -> dict[str, Decomposition]:
    """Nothing if the lock is absent or damaged."""
    check_replaceable(path, MESHES_KIND)
    return _load(content_or_nothing(path))


def _load(content: bytes) -> dict[str, Decomposition]:
    index, members = load_archive(content)
    try:
        meshes, found = list(map(unpack_mesh, members)), {}
        for key, row in index["pieces"].items():
            pieces = tuple(meshes.pop(0) for _ in range(row["count"]))
            found[key] = Decomposition(pieces, float(row["distance_m"]), float(row["worst_m"]))
    except (LookupError, TypeError, ValueError, AttributeError):
        return {}
    return found
