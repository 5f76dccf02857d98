"""A triangle mesh as a frozen value."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from openarm_pipeline.base.spatial import Array, Pose, reflection


@dataclass(frozen=True, eq=False)
class Mesh:
    """Vertices (n, 3) in metres and faces (m, 3), counter-clockwise from outside.

    Faces that share a vertex index are shaded smoothly; a sharp edge has its vertices twice.
    """

    vertices: Array
    faces: NDArray[np.int64]

    @staticmethod
    def from_union(meshes: Sequence[Mesh]) -> Mesh:
        starts = np.cumsum([0] + [len(mesh.vertices) for mesh in meshes[:-1]])
        faces = [mesh.faces + start for mesh, start in zip(meshes, starts, strict=True)]
        return Mesh(np.vstack([mesh.vertices for mesh in meshes]), np.vstack(faces))

    def transformed(self, X_AB: Pose) -> Mesh:
        return Mesh(X_AB.apply(self.vertices), self.faces)

    def scaled(self, factors: Sequence[float]) -> Mesh:
        """Stretched along each axis. A reflection turns faces inside out, so it also reverses them."""
        reflects = bool(np.prod(factors) < 0)
        return Mesh(self.vertices * np.asarray(factors), self.faces[:, ::-1] if reflects else self.faces)

    def mirrored(self, axis: str) -> Mesh:
        return self.scaled(np.diag(reflection(axis)).tolist())
