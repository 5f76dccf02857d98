"""Many line segments against one mesh at once, through a tree of boxes."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from openarm_pipeline.base.mesh import Mesh
from openarm_pipeline.base.spatial import Array
from openarm_pipeline.geometry.simplify import Indices

Mask = NDArray[np.bool_]

_BATCH = 4096  # segments; bounds the memory
# CAD is full of round numbers. Moved by this much, a ray meets no edge exactly, where it would count twice.
_OFF_GRID = np.array([1.31e-8, 1.73e-8, 2.23e-8])


class RayTree:
    """A complete binary tree over the triangles, each level halving them along their widest spread."""

    def __init__(self, mesh: Mesh) -> None:
        depth = (len(mesh.faces) - 1).bit_length()
        triangles = mesh.vertices[mesh.faces]
        # The tree is filled up with triangles that have shrunk to a point, which nothing hits.
        spare = np.linspace(0, len(triangles) - 1, (1 << depth) - len(triangles)).astype(int)
        triangles = np.vstack([triangles, triangles[spare].mean(axis=1, keepdims=True).repeat(3, axis=1)])
        centres, order = triangles.mean(axis=1), np.arange(1 << depth)
        for level in range(depth):
            nodes = centres[order].reshape(1 << level, -1, 3)
            along = nodes[np.arange(1 << level), :, nodes.var(axis=1).argmax(axis=1)]
            order = np.take_along_axis(order.reshape(1 << level, -1), along.argsort(axis=1), axis=1).ravel()
        triangles = triangles[order]
        self._corner = triangles[:, 0]
        self._sides = triangles[:, 1] - self._corner, triangles[:, 2] - self._corner
        self._normal = np.cross(*self._sides)
        # A box is (low, −high), so that a parent is the minimum of its children and one comparison tests overlap.
        self._levels = [np.hstack([triangles.min(axis=1), -triangles.max(axis=1)])]
        for _ in range(depth):
            self._levels.insert(0, self._levels[0].reshape(-1, 2, 6).min(axis=1))
        self._low, self._high = self._levels[0][0, :3], -self._levels[0][0, 3:]

    def _candidates(self, starts: Array, ends: Array) -> tuple[Indices, Indices]:
        wanted = np.hstack([np.maximum(starts, ends), -np.minimum(starts, ends)])
        segment, node = np.arange(len(starts)), np.zeros(len(starts), np.int64)
        for level, boxes in enumerate(self._levels):
            if level:
                segment, node = segment.repeat(2), (2 * node[:, None] + (0, 1)).ravel()
            apart = boxes.take(node, axis=0) > wanted.take(segment, axis=0)
            kept = np.flatnonzero(~(apart[:, 0] | apart[:, 1] | apart[:, 2] | apart[:, 3] | apart[:, 4] | apart[:, 5]))
            segment, node = segment[kept], node[kept]
        return segment, node

    def crossings(self, starts: Array, steps: Array) -> Iterator[tuple[Indices, Array, Mask]]:
        """For each crossing: its segment, the fraction of the step at which it lies, and whether it leads inside."""
        for first in range(0, len(starts), _BATCH):
            start, step = starts[first : first + _BATCH] + _OFF_GRID, steps[first : first + _BATCH]
            segment, face = self._candidates(start, start + step)
            offset, along, normal = start[segment] - self._corner[face], step[segment], self._normal[face]
            swept, towards = np.cross(offset, along), -_dots(along, normal)
            with np.errstate(divide="ignore", invalid="ignore"):
                u, v = _dots(self._sides[1][face], swept) / towards, -_dots(self._sides[0][face], swept) / towards
                t = _dots(offset, normal) / towards
                hit = (u >= 0) & (v >= 0) & (u + v <= 1) & (t >= 0) & (t <= 1)
            yield first + segment[hit], t[hit], towards[hit] > 0

    def entries(self, starts: Array, steps: Array) -> Array:
        """The fraction of each step at which it first enters the solid; infinite if it does not."""
        fractions = np.full(len(starts), np.inf)
        for segment, t, entering in self.crossings(starts, steps):
            np.minimum.at(fractions, segment[entering], t[entering])
        return fractions

    def contains(self, points: Array) -> Mask:
        """By the winding number along a ray, so that bodies of one part may overlap."""
        within = np.flatnonzero(((points > self._low) & (points < self._high)).all(axis=1))
        size = self._high - self._low
        step = np.eye(3)[size.argmin()] * size.min() * 1.01
        winding = np.zeros(len(points))
        for segment, _, entering in self.crossings(points[within], np.broadcast_to(step, (len(within), 3))):
            np.add.at(winding, within[segment], np.where(entering, -1, 1))
        return winding > 0


def _dots(a: Array, b: Array) -> Array:
    products: Array = np.einsum("ij,ij->i", a, b)
    return products
