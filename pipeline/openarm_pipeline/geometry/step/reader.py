"""Parts, meshes and bores of a STEP file."""

from __future__ import annotations

import functools
import hashlib
import json
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.base.mesh import Mesh
from openarm_pipeline.base.spatial import Array, SpatialInertia
from openarm_pipeline.geometry import cache, patterns
from openarm_pipeline.geometry.holes import merge_bores
from openarm_pipeline.geometry.kernel import pool
from openarm_pipeline.geometry.simplify import simplified
from openarm_pipeline.geometry.step.assembly import Assembly, Leaf
from openarm_pipeline.geometry.step.placement import scale_and_pose
from openarm_pipeline.geometry.table import Bore, Note, Part, coincident, some

_BYTES_PER_WORKER = 500_000  # less is done sooner than another process starts
_SECONDS_BETWEEN_REPORTS = 2


class StepReader:
    def __init__(self, file: Path, progress: Callable[[str], None], fresh: bool) -> None:
        self._file, self._progress, self._fresh = file, progress, fresh
        progress(f"reading {file.name}")
        pool.start(1 + (file.stat().st_size // _BYTES_PER_WORKER if file.is_file() else 0))
        self._assembly = Assembly(file)
        self.files = self._assembly.files
        self._paths = {leaf.shape: leaf.path for leaf in reversed(self._assembly.leaves)}  # for messages

    def parts(self, scopes: Sequence[Sequence[str]]) -> tuple[list[Part], list[Note]]:
        """The parts within any of the scopes, each of which is a list of patterns."""
        paths = [leaf.path for leaf in self._assembly.leaves]
        for only in scopes:
            patterns.require_matches(paths, only, self._file)
        chosen = set().union(*(patterns.within(paths, only) for only in scopes))
        leaves = [self._assembly.leaves[index] for index in sorted(chosen)]
        solid = [leaf for leaf in leaves if leaf.product.bodies]
        self._refuse_unreadable(leaves)
        measured = self._run("measure", "measuring", {leaf.shape: () for leaf in solid})
        shapes = {key: self._sum(key, results) for key, results in measured.items()}
        parts = [Part.from_shape(leaf.path, leaf.shape, shapes[leaf.shape][0], leaf.pose) for leaf in solid]
        notes = [Note(leaf.path, text) for leaf in solid for text in shapes[leaf.shape][1]]
        notes += [Note(leaf.path, text) for leaf in leaves if (text := _left_out(leaf))]
        return parts, self._assembly.notes + notes

    def _refuse_unreadable(self, leaves: Sequence[Leaf]) -> None:
        if other := [leaf.path for leaf in leaves if leaf.product.has_other_solids and not leaf.product.bodies]:
            raise InputError(
                f"these parts are tessellated or procedural solids, which cannot be read: {some(other)}; "
                "export exact (B-rep) geometry",
                file=self._file,
            )
        if any(leaf.product.bodies for leaf in leaves):
            return
        if surfaces := [leaf.path for leaf in leaves if leaf.product.has_surfaces]:
            raise InputError(
                f"has surfaces only, and no solid, so it has no volume: {some(surfaces)}; "
                "stitch the surfaces into a solid in the CAD system, or state the part's inertial",
                file=self._file,
            )
        raise InputError("has no solid" + (" in the chosen parts" if self._assembly.leaves else ""), file=self._file)

    def _sum(self, key: str, results: Sequence[tuple[SpatialInertia, list[str]]]) -> tuple[SpatialInertia, list[str]]:
        bodies = self._assembly.shapes[key]
        pieces = [_moved_inertia(inertia, body.matrix) for body, (inertia, _) in zip(bodies, results, strict=True)]
        remarks = [remark for _, texts in results for remark in texts]
        if coincident(pieces):
            remarks.append("two solids of one part are duplicates in the same place, and both count")
        return SpatialInertia.from_sum(pieces), list(dict.fromkeys(remarks))

    def meshes(self, keys: Iterable[str], deflection: float, max_faces: int) -> dict[str, Mesh]:
        """Each shape's mesh, in its own frame."""
        shapes = {key: self._assembly.shapes[key] for key in keys}
        settings = {
            key: (deflection / abs(scale_and_pose(bodies[0].matrix)[0]), max_faces) for key, bodies in shapes.items()
        }
        meshes = {}
        for key, pieces in self._run("tessellate", "meshing", settings).items():
            moved = [_moved_mesh(piece, body.matrix) for piece, body in zip(pieces, shapes[key], strict=True)]
            meshes[key] = simplified(Mesh.from_union(moved), max_faces, self._file, self._paths[key])
        return meshes

    def bores(self, key: str) -> list[Bore]:
        """A shape's bores, in its own frame."""
        bodies, found = self._assembly.shapes[key], self._run("hole_walls", "searching", {key: ()})[key]
        walls = [wall.moved(*scale_and_pose(b.matrix)) for b, own in zip(bodies, found, strict=True) for wall in own]
        return merge_bores(walls)

    def _run(self, task: str, verb: str, settings: dict[str, tuple[Any, ...]]) -> dict[str, list[Any]]:
        """A kernel task's result for each body of each shape. Equal solids are done once."""
        extract = functools.cache(lambda solid: solid.step.extract(solid.number, solid.context))
        jobs: dict[str, list[pool.Job]] = {
            key: [(task, extract(body.solid), arguments) for body in self._assembly.shapes[key]]
            for key, arguments in settings.items()
        }
        distinct = list(dict.fromkeys(job for some_jobs in jobs.values() for job in some_jobs))
        results: dict[pool.Job, Any] = {job: old for job in distinct if not self._fresh and (old := _cached(job))}
        waiting, last_report = [job for job in distinct if job not in results], time.monotonic()
        for index, result in pool.run(waiting):
            results[waiting[index]] = result
            _cache(waiting[index], result)
            if time.monotonic() - last_report > _SECONDS_BETWEEN_REPORTS:
                last_report = time.monotonic()
                self._progress(f"{verb} {self._file.name}: {len(results)} of {len(distinct)} different solids")
        found = {key: [results[job] for job in some_jobs] for key, some_jobs in jobs.items()}
        faults = [(key, result) for key in found for result in found[key] if isinstance(result, pool.Fault)]
        if faults:
            named = list(dict.fromkeys(f"{self._paths[key]} {fault.reason}" for key, fault in faults))
            raise InputError(
                f"{some(named)}. Repair the part in the CAD system, "
                "or leave it out with a pattern that starts with '!' (in a description, under `only`)",
                file=self._file,
            )
        return found


def _cached(job: pool.Job) -> tuple[SpatialInertia, list[str]] | None:
    """Measurements are cached solid by solid, so that after an edit only the edited solids are measured."""
    content = cache.get("solid", hashlib.sha256(job[1]).hexdigest()) if job[0] == "measure" else None
    if content is None:
        return None
    *inertia, remarks = json.loads(content)
    return SpatialInertia(*inertia), remarks


def _cache(job: pool.Job, result: Any) -> None:
    if job[0] == "measure" and not isinstance(result, pool.Fault):
        inertia, remarks = result
        content = json.dumps([inertia.mass, inertia.com.tolist(), inertia.tensor.tolist(), remarks]).encode()
        cache.put(content, "solid", hashlib.sha256(job[1]).hexdigest())


def _left_out(leaf: Leaf) -> str | None:
    if leaf.product.bodies:
        return "the surfaces beside these parts' solids add nothing" if leaf.product.has_surfaces else None
    return "left out, having surfaces but no solid" if leaf.product.has_surfaces else "left out, having no geometry"


def _moved_inertia(inertia: SpatialInertia, matrix: Array) -> SpatialInertia:
    scale, pose = scale_and_pose(matrix)
    size = abs(scale)
    return SpatialInertia(inertia.mass * size**3, inertia.com * scale, inertia.tensor * size**5).transformed(pose)


def _moved_mesh(mesh: Mesh, matrix: Array) -> Mesh:
    scale, pose = scale_and_pose(matrix)
    return mesh.scaled([scale] * 3).transformed(pose)
