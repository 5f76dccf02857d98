"""Kinematics and dynamics of a Pinocchio model whose joints each have one coordinate, in the world's axes.

The model is an argument, since a trial's robots differ only in their inertias and so share one work space.
"""

from typing import Any

import numpy as np
import pinocchio

from openarm_validation.model.engines import MOST_DENSE_JOINTS
from openarm_validation.model.robot import Array


class Dense:
    """Pinocchio's own algorithms."""

    def __init__(self, model: Any) -> None:
        self._data = model.createData()

    def poses(self, model: Any, q: Array) -> Any:
        """X_WJ by Pinocchio's numbers, valid until the next call."""
        pinocchio.forwardKinematics(model, self._data, q)
        return self._data.oMi

    def jacobian(self, model: Any, q: Array, frame: int) -> Array:
        J = pinocchio.computeFrameJacobian(model, self._data, q, frame, pinocchio.LOCAL_WORLD_ALIGNED)
        return np.reshape(J, (6, -1))

    def torque(self, model: Any, q: Array, v: Array, a: Array, gravity: Array) -> Array:
        model.gravity.linear = gravity
        return np.atleast_1d(pinocchio.rnea(model, self._data, q, v, a))

    def mass_matrix(self, model: Any, q: Array) -> Array:
        return np.atleast_2d(pinocchio.crba(model, self._data, q))

    def momentum(self, model: Any, q: Array, v: Array, a: Array) -> tuple[Array, Array, Array, Array]:
        """Of the links that move: their COM, linear momentum, its rate, and the angular rate about the origin."""
        rate = pinocchio.computeCentroidalMomentumTimeVariation(model, self._data, q, v, a)
        com, force = np.array(self._data.com[0]), np.array(rate.linear)
        return com, np.array(self._data.hg.linear), force, rate.angular + np.cross(com, force)


class Large:
    """The same by Newton and Euler, without Pinocchio's work space. Spatial vectors are linear, then angular."""

    def __init__(self, model: Any) -> None:
        self._axes = [np.ravel(joint.createData().S) for joint in list(model.joints)[1:]]
        self._moved_by = np.zeros((model.nv, model.nv))  # a row for each body, a column for each joint
        for body, supports in enumerate(list(model.supports)[1:]):
            self._moved_by[body, np.array(supports[1:]) - 1] = 1

    def poses(self, model: Any, q: Array) -> Any:
        X_WJ = [pinocchio.SE3.Identity()]
        for parent, X_PJ, axis, position in zip(
            list(model.parents)[1:], list(model.jointPlacements)[1:], self._axes, q, strict=True
        ):
            X_WJ.append(X_WJ[parent] * X_PJ * pinocchio.exp6(axis * position))
        return X_WJ

    def _placed(self, model: Any, q: Array) -> tuple[Array, list[Any]]:
        """Each joint's axis and each body's inertia, about the world's origin."""
        X_WJ = self.poses(model, q)[1:]
        axes = np.array([X.action @ axis for X, axis in zip(X_WJ, self._axes, strict=True)])
        return axes, [X.act(inertia) for X, inertia in zip(X_WJ, list(model.inertias)[1:], strict=True)]

    def _rates(self, S: Array, inertias: list[Any], v: Array, a: Array, gravity: Array) -> tuple[Array, Array]:
        """Each body's momentum, and the wrench that it needs."""
        matrices = np.array([inertia.matrix() for inertia in inertias])
        V = self._moved_by @ (S * v[:, None])
        u, w = V[:, :3], V[:, 3:]
        S_rate = np.hstack([np.cross(w, S[:, :3]) + np.cross(u, S[:, 3:]), np.cross(w, S[:, 3:])])
        A = self._moved_by @ (S * a[:, None] + S_rate * v[:, None]) - [*gravity, 0, 0, 0]
        h = np.einsum("nij,nj->ni", matrices, V)
        turning = np.hstack([np.cross(w, h[:, :3]), np.cross(w, h[:, 3:]) + np.cross(u, h[:, :3])])
        return h, np.einsum("nij,nj->ni", matrices, A) + turning

    def jacobian(self, model: Any, q: Array, frame: int) -> Array:
        joint = model.frames[frame].parentJoint
        point = (self.poses(model, q)[joint] * model.frames[frame].placement).translation
        S = self._placed(model, q)[0] * (self._moved_by[joint - 1, :, None] if joint else 0)
        return np.hstack([S[:, :3] + np.cross(S[:, 3:], point), S[:, 3:]]).T

    def torque(self, model: Any, q: Array, v: Array, a: Array, gravity: Array) -> Array:
        S, inertias = self._placed(model, q)
        return np.asarray((S * (self._moved_by.T @ self._rates(S, inertias, v, a, gravity)[1])).sum(axis=1))

    def mass_matrix(self, model: Any, q: Array) -> Array:
        S, inertias = self._placed(model, q)
        composite = np.tensordot(self._moved_by.T, [inertia.matrix() for inertia in inertias], 1)
        lower = np.einsum("nij,nj->ni", composite, S) @ S.T * self._moved_by
        return np.asarray(lower + np.tril(lower, -1).T)

    def momentum(self, model: Any, q: Array, v: Array, a: Array) -> tuple[Array, Array, Array, Array]:
        S, inertias = self._placed(model, q)
        h, rate = (each.sum(axis=0) for each in self._rates(S, inertias, v, a, np.zeros(3)))
        com = np.average([each.lever for each in inertias], axis=0, weights=[each.mass for each in inertias])
        return com, h[:3], rate[:3], rate[3:]


def dynamics_for(model: Any) -> Dense | Large:
    return Large(model) if model.nv > MOST_DENSE_JOINTS else Dense(model)
