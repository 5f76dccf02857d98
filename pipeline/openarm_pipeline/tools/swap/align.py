"""Find a rigid group of parts among others, knowing only each part's volume, centroid and tensor.

N is the new file's frame, and O the frame in which the old parts are given.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, islice

import numpy as np
from numpy.typing import NDArray

from openarm_pipeline.base.spatial import Array, Pose
from openarm_pipeline.geometry import Part

Indices = NDArray[np.intp]

IN_PLACE = 5e-4  # m
SIMILAR = 0.03  # in volume and radii of gyration: a part drawn again from measurements is this close
SAME_TURN = 0.1  # the distance between two tensors, each scaled to a trace of 1

_DISTINCT_MOMENTS = 0.01
_ANCHORS = 6
_MOST_GUESSES = 500  # from each anchor, or triple of anchors
_NOISE = 1e-8  # m
_HALF_TURNS = [np.diag(signs) for signs in ((1, 1, 1), (1, -1, -1), (-1, 1, -1), (-1, -1, 1))]


@dataclass(frozen=True, eq=False)
class PartArrays:
    """`forms` are the parts' tensors scaled to a trace of 1."""

    volumes: Array
    centroids: Array
    forms: Array
    radii: Array
    poses: Sequence[Pose]

    @staticmethod
    def from_parts(parts: Sequence[Part]) -> PartArrays:
        volumes = np.array([part.unit_inertia.mass for part in parts])
        tensors = np.reshape([part.unit_inertia.tensor for part in parts], (-1, 3, 3))
        return PartArrays(
            volumes,
            np.reshape([part.unit_inertia.com for part in parts], (-1, 3)),
            tensors / np.trace(tensors, axis1=1, axis2=2)[:, None, None],
            np.sqrt(np.abs(np.linalg.eigvalsh(tensors)) / volumes[:, None]),
            [part.pose for part in parts],
        )


@dataclass(frozen=True, eq=False)
class Pairs:
    """Old and new parts, and which of them have a similar shape."""

    old: PartArrays
    new: PartArrays

    @cached_property
    def unlikeness(self) -> Array:
        """For each old and each new part, the largest relative difference of volume and radii of gyration."""
        worst = np.abs(np.log(self.old.volumes)[:, None] - np.log(self.new.volumes))
        for old, new in zip(np.log(self.old.radii.T), np.log(self.new.radii.T), strict=True):
            worst = np.maximum(worst, np.abs(old[:, None] - new))
        return np.asarray(worst)

    def similar(self, members: Indices, free: NDArray[np.bool_]) -> tuple[Indices, Indices]:
        """The pairs of one of these old parts and one of the `free` new ones."""
        rows, columns = np.nonzero((self.unlikeness[members] < SIMILAR) & free)
        return members[rows], columns

    def in_place(self, X_NO: Pose, i: Indices, j: Indices) -> tuple[Indices, Indices]:
        """Those of the pairs whose parts coincide at this pose."""
        near = np.linalg.norm(X_NO.apply(self.old.centroids[i]) - self.new.centroids[j], axis=1) < IN_PLACE
        i, j = i[near], j[near]
        turned = X_NO.rotation @ self.old.forms[i] @ X_NO.rotation.T
        alike = np.linalg.norm(turned - self.new.forms[j], axis=(1, 2)) < SAME_TURN
        return i[alike], j[alike]


def count(i: Indices, j: Indices) -> int:
    """How many parts some pairs can match one to one, at most."""
    return min(len(set(i.tolist())), len(set(j.tolist())))


def best_poses(pairs: Pairs, i: Indices, j: Indices, first: Sequence[Pose]) -> list[Pose]:
    """The different X_NO that put the most of these pairs in place. Those near one of `first` come first."""
    best: list[Pose] = []
    most = 1
    for guess in (*first, *_guesses(pairs, i, j)):
        found = count(*pairs.in_place(guess, i, j))
        if found > most:
            best, most = [], found
        if found == most and not any(_same(guess, other, pairs.old.centroids[i[0]]) for other in best):
            best.append(guess)
    return [_refined(pairs, pose, i, j) for pose in best]


def _same(a: Pose, b: Pose, point: Array) -> bool:
    return bool(np.abs(a.rotation - b.rotation).max() < 0.1 and np.abs(a.apply(point) - b.apply(point)).max() < 4e-3)


def _guesses(pairs: Pairs, i: Indices, j: Indices) -> Iterator[Pose]:
    old, new = pairs.old, pairs.new
    partners = {index: j[i == index] for index in set(i.tolist())}
    anchors = sorted(partners, key=lambda index: (len(partners[index]), -old.volumes[index], index))[:_ANCHORS]
    # A product mostly keeps its own frame from one export to the next, and then this is exact.
    for a in anchors:
        for b in partners[a][:_MOST_GUESSES]:
            yield new.poses[b] @ old.poses[a].inverse()
    for triple in combinations(anchors, 3):
        points = old.centroids[list(triple)]
        if _spans_a_plane(points):
            triangles = _congruent(points, [new.centroids[partners[index]] for index in triple])
            yield from (_fitted(points, triangle) for triangle in islice(triangles, _MOST_GUESSES))
    for a in anchors:
        moments, R_OP = np.linalg.eigh(old.forms[a])
        if np.diff(moments).min() > _DISTINCT_MOMENTS:
            for b in partners[a][:_MOST_GUESSES]:
                R_NP = np.linalg.eigh(new.forms[b])[1]
                for half_turn in _HALF_TURNS:
                    rotation = R_NP @ half_turn @ R_OP.T * np.linalg.det(R_NP @ R_OP)
                    yield Pose(rotation, new.centroids[b] - rotation @ old.centroids[a])


def _congruent(points: Array, candidates: Sequence[Array]) -> Iterator[Array]:
    """Triangles with one corner from each set of candidates, and the sides of `points`."""

    def fits(one: int, corner: Array, other: int) -> NDArray[np.bool_]:
        side = np.linalg.norm(points[one] - points[other])
        return np.asarray(np.abs(np.linalg.norm(candidates[other] - corner, axis=1) - side) < IN_PLACE)

    for a in candidates[0]:
        for b in candidates[1][fits(0, a, 1)]:
            for c in candidates[2][fits(0, a, 2) & fits(1, b, 2)]:
                yield np.array([a, b, c])


def _spans_a_plane(points: Array) -> bool:
    return len(points) >= 3 and bool(np.linalg.svd(points - points.mean(axis=0))[1][1] > 4 * IN_PLACE)


def _fitted(source: Array, target: Array) -> Pose:
    """The rigid motion of least squared distance (Kabsch)."""
    u, _, vt = np.linalg.svd((target - target.mean(axis=0)).T @ (source - source.mean(axis=0)))
    rotation = u @ np.diag([1, 1, np.linalg.det(u @ vt)]) @ vt
    return Pose(rotation, target.mean(axis=0) - rotation @ source.mean(axis=0))


def _refined(pairs: Pairs, pose: Pose, i: Indices, j: Indices) -> Pose:
    """Fitted to the parts in place, less those that stand out: a part that moved must not tilt the rest."""
    i, j = pairs.in_place(pose, i, j)
    source, target = pairs.old.centroids[i], pairs.new.centroids[j]
    while _spans_a_plane(source):
        if np.median(np.linalg.norm(pose.apply(source) - target, axis=1)) > _NOISE:
            pose = _fitted(source, target)
        errors = np.linalg.norm(pose.apply(source) - target, axis=1)
        if errors.max() <= max(2 * float(np.median(errors)), _NOISE):
            break
        source, target = (np.delete(points, errors.argmax(), axis=0) for points in (source, target))
    return pose
