"""Unknown mass in forms that are physical for any value of their unknowns, each with a normal prior about zero."""

from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from openarm_pipeline.base.spatial import Array
from openarm_pipeline.tools.identify.arm import Arm, Member
from openarm_validation.model.robot import Inertial

_LOWER = np.tril_indices(3)
_THINNEST = 1e-4  # of a link's size squared; the least spread of mass along any axis


class Mass(Protocol):
    """`theta` is (…, size), scaled so that its prior has unit variance."""

    @property
    def body(self) -> int: ...

    @property
    def size(self) -> int: ...

    def change(self, theta: Array) -> Array:
        """(…, 10): what this adds to its body's inertial parameters."""


def _parameters(mass: Array, com: Array, spread: Array) -> Array:
    """As `arm.parameters`, for many at once. `spread` is ∫ r rᵀ dm / m about the COM."""
    second = mass[..., None, None] * (spread + com[..., :, None] * com[..., None, :])
    tensor = np.trace(second, axis1=-2, axis2=-1)[..., None, None] * np.eye(3) - second
    return np.concatenate([mass[..., None], mass[..., None] * com, tensor[..., *_LOWER]], axis=-1)


def _spread(inertial: Inertial) -> Array:
    return np.asarray((np.trace(inertial.tensor) / 2 * np.eye(3) - inertial.tensor) / inertial.mass)


def body_size(arm: Arm, body: int) -> float:
    """How far the body's mass lies from its joint, as a root mean square; at least a twentieth of the arm's length."""
    mass, *_, xx, _, yy, _, _, zz = arm.bodies[body]
    length = sum(np.linalg.norm(X[:3, 3]) for X, parent in zip(arm.X_PJ, arm.parents, strict=True) if parent >= 0)
    return float(max(np.sqrt(max(xx + yy + zz, 0) / (2 * mass)) if mass > 0 else 0, length / 20, 0.01))


@dataclass(frozen=True, eq=False)
class RefinedLink:
    """m = m₀ exp(θ₀), c = c₀ + θ₁₋₃, and a spread of L U Uᵀ Lᵀ with L Lᵀ the old one and U log-Cholesky.

    The sigmas are the prior's: relative for the mass and the extents, and in metres for the COM.
    """

    member: Member
    mass_sigma: float
    com_sigma: Array
    extent_sigma: float
    length: float
    size: int = 10

    @property
    def body(self) -> int:
        return self.member.body

    @cached_property
    def _root(self) -> Array:
        """An impossible tensor starts from the nearest possible one."""
        values, axes = np.linalg.eigh(_spread(self.member.inertial))
        return np.asarray(axes * np.sqrt(np.where(values > 0, values, _THINNEST * self.length**2)))

    def _shape(self, theta: Array) -> tuple[Array, Array, Array]:
        old = self.member.inertial
        U = np.zeros((*theta.shape[:-1], 3, 3))
        U[..., *_LOWER] = self.extent_sigma * theta[..., 4:]
        U[..., range(3), range(3)] = np.exp(U[..., range(3), range(3)])
        root = self._root @ U
        mass = old.mass * np.exp(self.mass_sigma * theta[..., 0])
        return mass, old.com + self.com_sigma * theta[..., 1:4], root @ root.swapaxes(-1, -2)

    def inertial(self, theta: Array) -> Inertial:
        """In the link's frame."""
        mass, com, spread = self._shape(theta)
        return Inertial(float(mass), com, mass * (np.trace(spread) * np.eye(3) - spread))

    def change(self, theta: Array) -> Array:
        R, p = self.member.X_JL[:3, :3], self.member.X_JL[:3, 3]
        mass, com, spread = self._shape(theta)
        return np.asarray(_parameters(mass, com @ R.T + p, R @ spread @ R.T) - self._before)

    @cached_property
    def _before(self) -> Array:
        old = self.member.inertial.moved(self.member.X_JL)
        return _parameters(np.array(old.mass), old.com, _spread(old))


@dataclass(frozen=True, eq=False)
class PointMass:
    """At about `centre` in its body's frame: a payload, or something that the model lacks."""

    body: int
    mass: float
    mass_sigma: float
    """Of the mass's logarithm."""
    centre: Array
    reach: float
    size: int = 4

    def mass_at(self, theta: Array) -> Array:
        return np.asarray(self.mass * np.exp(self.mass_sigma * theta[..., 0]))

    def position_at(self, theta: Array) -> Array:
        return np.asarray(self.centre + self.reach * theta[..., 1:])

    def change(self, theta: Array) -> Array:
        return _parameters(self.mass_at(theta), self.position_at(theta), np.zeros((3, 3)))


def change_and_jacobian(mass: Mass, theta: Array) -> tuple[Array, Array]:
    """By central differences, in one evaluation."""
    steps = 1e-4 * np.eye(mass.size)
    values = mass.change(theta + np.vstack([np.zeros(mass.size), steps, -steps]))
    return values[0], (values[1 : mass.size + 1] - values[mass.size + 1 :]).T / 2e-4
