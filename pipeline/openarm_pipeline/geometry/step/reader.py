"""Parts, meshes and bores of a STEP file."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.base.mesh import Mesh
from openarm_pipeline.base.spatial import Array, SpatialInertia
from openarm_pipeline.geometry import notes, patterns
from openarm_pipeline.geometry.holes import merge_bores
from openarm_pipeline.geometry.kernel import pool
from openarm_pipeline.geometry.lock import Filled
from openarm_pipeline.geometry.notes import Note, some
from openarm_pipeline.geometry.polyhedron import cavity_signs
from openarm_pipeline.geometry.simplify import simplified
from openarm_pipeline.geometry.step.assembly import Assembly, Leaf
from openarm_pipeline.geometry.step.placement import scale_and_pose
from openarm_pipeline.geometry.step.products import Body
from openarm_pipeline.geometry.step.tasks import Measured, run_task
from openarm_pipeline.geometry.table import Bore, Part, coincident

_BYTES_PER_WORKER = 500_000  # less is done sooner than another process starts
_FILLED = "/filled"  # ends the key of a shape whose closed surfaces count as solids
_NESTING_DEFLECTION = 2e-3  # of the size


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
        leaves = {index: self._assembly.leaves[index] for index in sorted(chosen)}
        if inexact := [x.path for x in leaves.values() if x.product.has_inexact_solids and not x.product.bodies]:
            raise InputError(
                f"these parts are tessellated or procedural solids, which cannot be read: {some(inexact)}; "
                "export exact (B-rep) geometry",
                file=self._file,
            )
        solid = {index: leaf for index, leaf in leaves.items() if leaf.product.bodies}
        measured = self._run("measure", "measuring", {leaf.shape: () for leaf in solid.values()})
        shapes = {key: self._sum(key, results) for key, results in measured.items()}
        parts = {i: Part.from_shape(x.path, x.shape, shapes[x.shape][0], x.pose) for i, x in solid.items()}
        found = [replace(note, path=leaf.path) for leaf in solid.values() for note in shapes[leaf.shape][1]]
        found += [Note(leaf.path, text) for leaf in leaves.values() for text in _remarks(leaf)]
        reported = {note.path for note in found if note.text == notes.NOT_AS_STATED}
        found += self._against_statements(parts, chosen, reported)
        return list(parts.values()), self._assembly.notes + found

    def _against_statements(self, parts: Mapping[int, Part], chosen: set[int], reported: set[str]) -> Iterator[Note]:
        """Parts come before their assemblies, and an assembly is not blamed for a part that has been reported."""
        blamed = {index for index, part in parts.items() if part.path in reported}
        for statement in self._assembly.statements:
            inertias = [parts[index].unit_inertia for index in statement.leaves if index in parts]
            is_comparable = inertias and chosen.issuperset(statement.leaves) and blamed.isdisjoint(statement.leaves)
            if is_comparable and (difference := statement.stated.difference(SpatialInertia.from_sum(inertias))):
                blamed.update(statement.leaves)
                yield Note(statement.path, notes.NOT_AS_STATED, difference)

    def _sum(
        self, key: str, results: Sequence[Measured], signs: Sequence[int] = ()
    ) -> tuple[SpatialInertia, list[Note]]:
        """A shape's inertia in its own frame, and notes that lack their path. A sign of −1 marks a cavity."""
        pieces, found = [], []
        for body, (inertia, remarks) in zip(self._bodies(key), results, strict=True):
            pieces.append(_moved_inertia(inertia, body.matrix))
            differences = filter(None, (stated.difference(inertia) for stated in body.solid.stated))
            found += [Note("", remark) for remark in remarks]
            found += [Note("", notes.NOT_AS_STATED, difference) for difference in list(differences)[:1]]
        if coincident(pieces):
            found.append(Note("", notes.DUPLICATE_SOLID))
        for index, sign in enumerate(signs):
            pieces[index] = SpatialInertia(sign * pieces[index].mass, pieces[index].com, sign * pieces[index].tensor)
        return SpatialInertia.from_sum(pieces), list(dict.fromkeys(found))

    def filled(self, paths: Sequence[str]) -> dict[str, Filled]:
        """These parts with each closed surface taken as a solid."""
        wanted = set(paths)
        leaves = [leaf for leaf in self._assembly.leaves if leaf.path in wanted]
        shapes = {leaf.shape: self._fill(leaf) for leaf in {leaf.shape: leaf for leaf in leaves}.values()}
        return {
            leaf.path: (
                Part.from_shape(leaf.path, leaf.shape + _FILLED, shapes[leaf.shape][0], leaf.pose),
                tuple(replace(note, path=leaf.path) for note in shapes[leaf.shape][1]),
            )
            for leaf in leaves
        }

    def _fill(self, leaf: Leaf) -> tuple[SpatialInertia, list[Note]]:
        key, shells = leaf.shape + _FILLED, self._assembly.shells[leaf.shape]
        bodies = self._bodies(key)
        closed = len(bodies) - len(leaf.product.bodies)
        if not closed:
            raise InputError(
                f"{leaf.path} has no closed surface; stitch its faces in the CAD system, or state its inertial",
                file=self._file,
            )
        results: list[Measured] = self._run("measure", "measuring", {key: ()})[key]
        size = max(inertia.mass for inertia, _ in results) ** (1 / 3)
        meshes = self._run("tessellate", "meshing", {key: (size * _NESTING_DEFLECTION, math.inf)})[key]
        moved = [_moved_mesh(mesh, body.matrix) for mesh, body in zip(meshes, bodies, strict=True)]
        signs, has_twins = cavity_signs(moved, [notes.INSIDE_OUT in remarks for _, remarks in results])
        inertia, found = self._sum(key, results, signs)
        found = [note for note in found if note.text != notes.INSIDE_OUT]  # a surface may face either way
        if has_twins:
            found.append(Note("", notes.NESTED))
        if closed < len(shells):
            found.append(Note("", notes.OPEN_SURFACES, f"{len(shells) - closed} of {len(shells)} shells"))
        return inertia, found

    def _bodies(self, key: str) -> list[Body]:
        if key not in self._assembly.shapes:
            shape = key.removesuffix(_FILLED)
            closed = [body for body in self._assembly.shells[shape] if body.solid.is_closed()]
            self._assembly.shapes[key], self._paths[key] = self._assembly.shapes[shape] + closed, self._paths[shape]
        return self._assembly.shapes[key]

    def boxes(self, parts: Sequence[Part]) -> list[Array]:
        """Each part's lowest and highest corner (2, 3) in the file's axes."""
        placed = [
            [(scale, part.pose @ pose) for scale, pose in (scale_and_pose(b.matrix) for b in self._bodies(part.shape))]
            for part in parts
        ]
        turns: dict[str, dict[tuple[float, ...], int]] = {part.shape: {} for part in parts}
        for part, bodies in zip(parts, placed, strict=True):
            for _, pose in bodies:
                turns[part.shape].setdefault(tuple(pose.rotation.flat), len(turns[part.shape]))
        extents = self._run("extents", "bounding", {key: (tuple(turns[key]),) for key in turns})
        boxes = []
        for part, bodies in zip(parts, placed, strict=True):
            own = zip(bodies, extents[part.shape], strict=True)
            index = turns[part.shape]
            corners = np.vstack([x[index[tuple(X.rotation.flat)]] * scale + X.position for (scale, X), x in own])
            boxes.append(np.array([corners.min(axis=0), corners.max(axis=0)]))
        return boxes

    def meshes(self, keys: Iterable[str], deflection: float, max_faces: int) -> dict[str, Mesh]:
        """Each shape's mesh, in its own frame."""
        shapes = {key: self._bodies(key) for key in keys}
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
        bodies, found = self._bodies(key), self._run("hole_walls", "searching", {key: ()})[key]
        walls = [wall.moved(*scale_and_pose(b.matrix)) for b, own in zip(bodies, found, strict=True) for wall in own]
        return merge_bores(walls)

    def _run(self, task: str, verb: str, settings: dict[str, tuple[Any, ...]]) -> dict[str, list[Any]]:
        """A kernel task's result for each body of each shape."""
        shapes = {key: (self._bodies(key), arguments) for key, arguments in settings.items()}
        found = run_task(task, shapes, lambda done: self._progress(f"{verb} {self._file.name}: {done}"), self._fresh)
        faults = [(key, result) for key in found for result in found[key] if isinstance(result, pool.Fault)]
        if faults:
            named = list(dict.fromkeys(f"{self._paths[key]} {fault.reason}" for key, fault in faults))
            raise InputError(
                f"{some(named)}. Repair the part in the CAD system, "
                "or leave it out with a pattern that starts with '!' (in a description, under `only`)",
                file=self._file,
            )
        return found


def _remarks(leaf: Leaf) -> Iterator[str]:
    product = leaf.product
    if product.has_surfaces:
        yield notes.SURFACES_BESIDE if product.bodies else notes.SURFACES_ONLY
    elif not product.bodies:
        yield notes.NO_GEOMETRY
    if product.has_inexact_solids:
        yield notes.INEXACT_SOLID
    if product.has_hidden_solids or (leaf.hidden and product.bodies):
        yield notes.HIDDEN


def _moved_inertia(inertia: SpatialInertia, matrix: Array) -> SpatialInertia:
    scale, pose = scale_and_pose(matrix)
    size = abs(scale)
    return SpatialInertia(inertia.mass * size**3, inertia.com * scale, inertia.tensor * size**5).transformed(pose)


def _moved_mesh(mesh: Mesh, matrix: Array) -> Mesh:
    scale, pose = scale_and_pose(matrix)
    return mesh.scaled([scale] * 3).transformed(pose)
