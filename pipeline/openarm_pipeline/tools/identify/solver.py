"""The most probable figures for one arm, by Gauss-Newton, with their covariance and the evidence for the prior.

A joint's sensor reads  scale · (Y π + friction · tanh(v / 0.02) + damping · v + armature · a) + offset.
The unknowns are each `Mass`'s θ, and then for each joint friction, damping, armature, scale and offset.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise

import numpy as np
from scipy import linalg, optimize

from openarm_pipeline.base.spatial import Array
from openarm_pipeline.tools.identify.arm import Arm
from openarm_pipeline.tools.identify.equations import Equations
from openarm_pipeline.tools.identify.masses import Mass, PointMass, change_and_jacobian
from openarm_pipeline.tools.identify.signals import Mask

SCALE, OFFSET = 3, 4
PER_JOINT = 5
SCALE_SIGMA = 0.1
"""Of a torque from motor current. Half of its variance is common to the arm's joints."""

_OFFSET_SIGMA = 0.25  # of the joint's largest torque
_MOST_STEPS = 60
_CONVERGED = 1e-3  # in log probability


@dataclass(frozen=True, eq=False)
class Problem:
    arm: Arm
    equations: Sequence[Equations]
    masses: Sequence[Mass] = ()
    payload: PointMass | None = None

    @cached_property
    def slices(self) -> list[slice]:
        """Of the unknowns: for each of the masses, and then for the payload."""
        sizes = [each.size for each in self._all_masses]
        return [slice(*ends) for ends in pairwise(accumulate(sizes, initial=0))]

    @property
    def _all_masses(self) -> list[Mass]:
        return [*self.masses, *([self.payload] if self.payload else [])]

    @property
    def added(self) -> tuple[PointMass, slice] | None:
        """The mass that the model may lack, and its unknowns. It is the last of `masses`."""
        last = self.masses[-1] if self.masses else None
        return (last, self.slices[len(self.masses) - 1]) if isinstance(last, PointMass) else None

    @property
    def first_joint(self) -> int:
        return self.slices[-1].stop if self.slices else 0

    def of_joints(self, values: Array) -> Array:
        """(equations, 5): a view of the joints' part of a vector over the unknowns."""
        return values[self.first_joint :].reshape(-1, PER_JOINT)

    @cached_property
    def prior(self) -> tuple[Array, Array]:
        """The mean, and W with Wᵀ W the precision. Friction, damping and armature may be all of the torque."""
        size = self.first_joint + PER_JOINT * len(self.equations)
        mean, sigma = np.zeros(size), np.ones(size)
        for each, means, sigmas in zip(self.equations, self.of_joints(mean), self.of_joints(sigma), strict=True):
            peak, old = np.abs(each.rows[:, -1]).max(), self.arm.figures[each.joint].clip(0)
            wide = old + peak * np.array([1, *[10 / self.arm.radian[each.joint]] * 2])
            means[:], sigmas[:] = [*old, 1, 0], [*wide, SCALE_SIGMA, _OFFSET_SIGMA * peak]
        correlation = np.eye(size)
        scales = np.arange(self.first_joint + SCALE, size, PER_JOINT)
        correlation[np.ix_(scales, scales)] = (1 + np.eye(len(scales))) / 2
        return mean, np.linalg.inv(np.linalg.cholesky(correlation)) / sigma

    def inertials(self, x: Array) -> tuple[Array, Array]:
        """The bodies' parameters followed by the payload's, and their Jacobian."""
        values = np.r_[self.arm.bodies.ravel(), np.zeros(10)]
        jacobian = np.zeros((len(values), self.first_joint))
        for mass, own in zip(self._all_masses, self.slices, strict=True):
            rows = slice(-10, None) if mass is self.payload else slice(10 * mass.body, 10 * mass.body + 10)
            change, jacobian[rows, own] = change_and_jacobian(mass, x[own])
            values[rows] += change
        return values, jacobian

    def coefficients(self, x: Array) -> list[Array]:
        inertials, _ = self.inertials(x)
        return [np.r_[own[SCALE] * inertials, own[SCALE] * own[:3], own[OFFSET], -1] for own in self.of_joints(x)]

    def weights(self, x: Array, correlated: bool = True) -> Array:
        pairs = zip(self.equations, self.coefficients(x), strict=True)
        return np.array([each.weight(coefficients, correlated) for each, coefficients in pairs])

    def linearised(self, x: Array, weights: Array) -> tuple[Array, Array]:
        """The residuals of data and prior, each of unit variance, and their Jacobian."""
        inertials, by_theta = self.inertials(x)
        mean, W = self.prior
        residuals, jacobians = [W @ (x - mean)], [W]
        for number, (each, own, weight) in enumerate(zip(self.equations, self.of_joints(x), weights, strict=True)):
            R, at = weight * each.compressed, self.first_joint + PER_JOINT * number
            torque = R[:, :-5] @ inertials + R[:, -5:-2] @ own[:3]
            J = np.zeros((len(R), len(x)))
            J[:, : self.first_joint] = own[SCALE] * R[:, :-5] @ by_theta
            J[:, at : at + PER_JOINT] = np.column_stack([own[SCALE] * R[:, -5:-2], torque, R[:, -2]])
            residuals.append(own[SCALE] * torque + own[OFFSET] * R[:, -2] - R[:, -1])
            jacobians.append(J)
        return np.concatenate(residuals), np.vstack(jacobians)


@dataclass(frozen=True, eq=False)
class Solution:
    problem: Problem
    x: Array
    weights: Array
    covariance: Array
    evidence: float
    """The log probability of the data under the prior, by Laplace's method. Comparable at equal weights."""

    @property
    def figures(self) -> tuple[Array, Array]:
        """The joints' values and variances, each (equations, 5)."""
        return self.problem.of_joints(self.x), self.problem.of_joints(np.diag(self.covariance))


def _step(r: Array, J: Array, x: Array, free: Mask, bounded: Mask) -> Array:
    """The least-squares step that keeps the `bounded` at or above zero.

    With those last in a triangular factor, the others can meet their rows exactly whatever the bounded ones are.
    """
    order = np.r_[np.flatnonzero(free & ~bounded), np.flatnonzero(free & bounded)]
    count = int(np.sum(free & ~bounded))
    factor = np.asarray(np.linalg.qr(np.c_[J[:, order], -r], mode="r"))[: len(order)]
    R, b, step = factor[:, :-1], factor[:, -1], np.zeros(len(x))
    plain, last = order[:count], order[count:]
    if len(last):
        corner = R[count:, count:]
        step[last] = optimize.nnls(corner, b[count:] + corner @ x[last], maxiter=50 * len(last))[0] - x[last]
    step[plain] = linalg.solve_triangular(R[:count, :count], b[:count] - R[:count, count:] @ step[last])
    return step


def solve(problem: Problem, weights: Array, start: Array | None = None, held: Mask | None = None) -> Solution:
    """`held` unknowns keep their value in `start`. The covariance is that with all of them free."""
    x = (problem.prior[0] if start is None else start).copy()
    free = np.ones(len(x), dtype=bool) if held is None else ~held
    bounded = np.r_[np.zeros(problem.first_joint), [1, 1, 1, 1, 0] * len(problem.equations)] > 0
    r, J = problem.linearised(x, weights)
    for _ in range(_MOST_STEPS):
        step, cost = _step(r, J, x, free, bounded), r @ r / 2
        for fraction in 0.5 ** np.arange(12):
            with np.errstate(over="ignore", invalid="ignore"):  # a step that overflows is halved like any bad one
                tried = problem.linearised(x + fraction * step, weights)
                if tried[0] @ tried[0] / 2 < cost:
                    x, (r, J) = x + fraction * step, tried
                    break
        if cost - r @ r / 2 < _CONVERGED:
            break
    R = np.linalg.qr(J, mode="r")
    inverse = linalg.solve_triangular(R, np.eye(len(x)))
    narrowing = np.log(np.abs(np.diag(R))).sum() - np.log(np.diag(problem.prior[1])).sum()
    return Solution(problem, x, weights, inverse @ inverse.T, float(-r @ r / 2 - narrowing))


def solve_reweighted(problem: Problem) -> Solution:
    """With each joint weighted by its own residuals.

    The first round ignores their correlation: the prior's errors are slow, and would pass for noise that hides them.
    """
    x = problem.prior[0]
    for correlated in (False, True, True):
        solution = solve(problem, problem.weights(x, correlated), x)
        x = solution.x
    return solution
