"""What is known of a CAD file's parts, as frozen values."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from openarm_pipeline.base.spatial import Array, Pose, SpatialInertia, frozen
from openarm_pipeline.base.warnings import BuildWarning

# Five digits short of a float's noise, so that machines round alike, and five beyond any CAD file's accuracy.
_DIGITS = 10
_LENGTH_DECIMALS = 10
_DIRECTION_DECIMALS = 12

_SAME_PLACE = 1e-6  # m
_SAME_SHAPE = 1e-6  # relative


@dataclass(frozen=True)
class Part:
    """One placed part that has a solid. Parts are equal when their paths are.

    `unit_inertia` is at unit density and in file axes, so its mass is the volume in m³. Parts with the same `shape`
    are copies of one product, and `pose` is that product's frame in the file.
    """

    path: str
    unit_inertia: SpatialInertia = field(compare=False, repr=False)
    shape: str = field(default="", compare=False, repr=False)
    pose: Pose = field(default_factory=Pose, compare=False, repr=False)

    @staticmethod
    def from_shape(path: str, shape: str, inertia: SpatialInertia, X_FS: Pose) -> Part:
        """A copy of a shape at a pose in the file, rounded as the lock holds it."""
        placed = inertia.transformed(X_FS)
        tensor = (placed.tensor + placed.tensor.T) / 2
        rounded = SpatialInertia(
            float(f"{placed.mass:.{_DIGITS - 1}e}"),
            round_lengths(placed.com),
            _rounded(tensor, _DIGITS - math.floor(math.log10(np.trace(tensor)))),
        )
        return Part(path, rounded, shape, Pose(round_directions(X_FS.rotation), round_lengths(X_FS.position)))


@dataclass(frozen=True)
class PartTable:
    """The parts of a file, the warnings that its user should see, and the paths that have surfaces but no solid."""

    sha256: str
    parts: tuple[Part, ...]
    warnings: tuple[BuildWarning, ...]
    surfaces: tuple[str, ...] = ()
    external: tuple[str, ...] = ()
    """The other files of an assembly, relative to its own folder."""

    @property
    def notes(self) -> tuple[str, ...]:
        return tuple(warning.message for warning in self.warnings)


@dataclass(frozen=True, eq=False)
class Bore:
    """A round hole. `centre` is at mid-length; of the unit vector `axis`, the largest component is positive."""

    centre: Array
    axis: Array
    diameter: float
    length: float

    def transformed(self, X_AB: Pose) -> Bore:
        axis = X_AB.rotation @ self.axis
        leading = axis[np.argmax(np.round(np.abs(axis), 6))]  # of equal components the first, whatever their noise
        return Bore(frozen(X_AB.apply(self.centre)), frozen(axis * np.sign(leading) + 0.0), self.diameter, self.length)

    def as_json(self) -> dict[str, object]:
        centre, axis = self.centre.tolist(), self.axis.tolist()
        return {"diameter_m": self.diameter, "length_m": self.length, "centre_m": centre, "axis": axis}


def round_lengths(values: Array) -> Array:
    return _rounded(values, _LENGTH_DECIMALS)


def round_directions(values: Array) -> Array:
    return _rounded(values, _DIRECTION_DECIMALS)


def _rounded(values: Array, decimals: int) -> Array:
    # Python's round gives the float nearest to a short decimal; numpy's does not. Adding zero removes -0.
    return frozen([round(value, decimals) + 0.0 for value in values.ravel().tolist()]).reshape(values.shape)


def coincident(inertias: Sequence[SpatialInertia]) -> list[tuple[int, int]]:
    """Pairs of indices of solids with the same volume, centroid and tensor: a copy left in place."""
    # Sorting along a skew line brings equal centroids together, and keeps those of a row or a grid apart.
    along = [float(inertia.com @ (0.48, 0.6, 0.64) + inertia.com[0] / math.pi) for inertia in inertias]
    order = sorted(range(len(inertias)), key=along.__getitem__)
    pairs = []
    for rank, index in enumerate(order):
        for earlier in range(rank - 1, -1, -1):
            other = order[earlier]
            if along[index] - along[other] > 2 * _SAME_PLACE:
                break
            if _coincide(inertias[index], inertias[other]):
                pairs.append((min(index, other), max(index, other)))
                break
    return sorted(pairs)


def _coincide(a: SpatialInertia, b: SpatialInertia) -> bool:
    return bool(
        math.isclose(a.mass, b.mass, rel_tol=_SAME_SHAPE)
        and np.abs(a.com - b.com).max() < _SAME_PLACE
        and np.abs(a.tensor - b.tensor).max() < _SAME_SHAPE * np.trace(a.tensor)
    )
