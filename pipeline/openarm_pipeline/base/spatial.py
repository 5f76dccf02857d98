"""Poses and spatial inertias as frozen values, in SI. `X_AB` is frame B's pose in frame A."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]

TENSOR_KEYS = {"xx": (0, 0), "yy": (1, 1), "zz": (2, 2), "xy": (0, 1), "xz": (0, 2), "yz": (1, 2)}

# A flat plate lies exactly on the triangle inequality, so rounding to 12 digits may put it just beyond.
_TRIANGLE_SLACK = 1e-10


def frozen(values: ArrayLike) -> Array:
    """A read-only float copy."""
    array = np.array(values, dtype=np.float64)
    array.setflags(write=False)
    return array


def reflection(axis: str) -> Array:
    """The matrix that flips the coordinate `x`, `y` or `z`."""
    return np.diag([-1.0 if name == axis else 1.0 for name in "xyz"])


def skew(vector: ArrayLike) -> Array:
    """The matrix of `vector ×`."""
    x, y, z = np.asarray(vector, dtype=np.float64)
    return np.array([[0.0, -z, y], [z, 0.0, -x], [-y, x, 0.0]])


@dataclass(frozen=True, eq=False)
class Pose:
    """A rigid transform: p_A = rotation · p_B + position."""

    rotation: Array = field(default_factory=lambda: np.eye(3))
    position: Array = field(default_factory=lambda: np.zeros(3))

    def __post_init__(self) -> None:
        object.__setattr__(self, "rotation", frozen(self.rotation))
        object.__setattr__(self, "position", frozen(self.position))

    @staticmethod
    def from_xyz_rpy(xyz: ArrayLike = (0, 0, 0), rpy: ArrayLike = (0, 0, 0)) -> Pose:
        """URDF's convention: R = Rz(yaw) Ry(pitch) Rx(roll)."""
        x, y, z = (Pose.from_axis_angle(axis, angle) for axis, angle in zip(np.eye(3), np.asarray(rpy), strict=True))
        return Pose((z @ y @ x).rotation, frozen(xyz))

    @staticmethod
    def from_axis_angle(axis: ArrayLike, angle: float, through: ArrayLike = (0, 0, 0)) -> Pose:
        """A turn about the line along the unit vector `axis` through a point."""
        k = skew(axis)
        rotation = np.eye(3) + math.sin(angle) * k + (1 - math.cos(angle)) * (k @ k)
        return Pose(rotation, frozen(through) - rotation @ frozen(through))

    def __matmul__(self, other: Pose) -> Pose:
        return Pose(self.rotation @ other.rotation, self.apply(other.position))

    def apply(self, points: ArrayLike) -> Array:
        """Points (…, 3) of frame B, in frame A."""
        return np.asarray(points, dtype=np.float64) @ self.rotation.T + self.position

    def inverse(self) -> Pose:
        return Pose(self.rotation.T, -self.rotation.T @ self.position)

    def mirrored(self, axis: str) -> Pose:
        """The pose between the mirror images of both frames, each kept right-handed: S X S."""
        s = reflection(axis)
        return Pose(s @ self.rotation @ s, s @ self.position)

    def as_rpy(self) -> Array:
        """Roll, pitch and yaw. Roll is solved after yaw, so the triple stays exact at a pitch of 90°."""
        r = self.rotation
        level = math.hypot(r[0, 0], r[1, 0])
        yaw = math.atan2(r[1, 0], r[0, 0]) if level > 1e-14 else 0.0
        c, s = math.cos(yaw), math.sin(yaw)
        roll = math.atan2(s * r[0, 2] - c * r[1, 2], c * r[1, 1] - s * r[0, 1])
        return np.array([roll, math.atan2(-r[2, 0], level), yaw])

    def as_wxyz(self) -> Array:
        """The unit quaternion whose first non-zero entry is positive."""
        r = self.rotation
        outer = np.empty((4, 4))  # 4 q qᵀ; its largest row is the best conditioned multiple of q
        outer[0, 0] = 1 + np.trace(r)
        outer[0, 1:] = outer[1:, 0] = r[2, 1] - r[1, 2], r[0, 2] - r[2, 0], r[1, 0] - r[0, 1]
        outer[1:, 1:] = r + r.T + (1 - np.trace(r)) * np.eye(3)
        row = outer[np.argmax(np.diag(outer))]
        q: Array = row / np.linalg.norm(row)
        return q if q[np.abs(q) > 1e-14][0] > 0 else -q


@dataclass(frozen=True, eq=False)
class SpatialInertia:
    """Mass, centre of mass, and the tensor about that centre in the frame's axes, with Ixy = −∫xy dm."""

    mass: float = 0.0
    com: Array = field(default_factory=lambda: np.zeros(3))
    tensor: Array = field(default_factory=lambda: np.zeros((3, 3)))

    def __post_init__(self) -> None:
        object.__setattr__(self, "mass", float(self.mass))
        object.__setattr__(self, "com", frozen(self.com))
        object.__setattr__(self, "tensor", frozen(self.tensor))

    @staticmethod
    def from_sum(pieces: Iterable[SpatialInertia]) -> SpatialInertia:
        """Pieces in one frame as one body, by the parallel-axis theorem."""
        massive = [piece for piece in pieces if piece.mass != 0 or piece.tensor.any()]
        if len(massive) <= 1:
            return massive[0] if massive else SpatialInertia()
        mass = math.fsum(piece.mass for piece in massive)
        com = np.sum([piece.mass * piece.com for piece in massive], axis=0) / (mass or 1.0)
        return SpatialInertia(mass, com, np.sum([piece.tensor_about(com) for piece in massive], axis=0))

    def tensor_about(self, point: ArrayLike) -> Array:
        """I + m (|d|² 1 − d dᵀ), with d from the point to the centre of mass."""
        d = self.com - frozen(point)
        tensor: Array = self.tensor + self.mass * (d @ d * np.eye(3) - np.outer(d, d))
        return tensor

    def scaled(self, factor: float) -> SpatialInertia:
        """The same shape at `factor` times the density."""
        return SpatialInertia(self.mass * factor, self.com, self.tensor * factor)

    def transformed(self, X_AB: Pose) -> SpatialInertia:
        """This inertia, given in frame B, in frame A."""
        return SpatialInertia(self.mass, X_AB.apply(self.com), X_AB.rotation @ self.tensor @ X_AB.rotation.T)

    def mirrored(self, axis: str) -> SpatialInertia:
        s = reflection(axis)
        return SpatialInertia(self.mass, s @ self.com, s @ self.tensor @ s)

    def principal_moments(self) -> Array:
        """In rising order."""
        return frozen(np.linalg.eigvalsh(self.tensor))

    def impossibility(self, idealized: bool = False) -> str | None:
        """Why no real body has this inertia, or None. A bare frame, with all zero, is possible.

        An `idealized` body may be a limit of real ones: a point, a thin rod, or a tensor without mass.
        """
        if self.mass == 0 and not self.tensor.any():
            return None
        if self.mass < 0 or (self.mass == 0 and not idealized):
            return f"its mass is {self.mass:.6g} kg, and must be above zero"
        a, b, c = self.principal_moments()
        moments = f"its principal moments are {a:.3g}, {b:.3g} and {c:.3g} kg·m²"
        if a < -_TRIANGLE_SLACK * abs(c) or (a <= 0 and not idealized):
            return f"{moments}; all must be above zero"
        if a + b < c * (1 - _TRIANGLE_SLACK):
            return f"{moments}; the two smaller must add up to at least the largest"
        return None
