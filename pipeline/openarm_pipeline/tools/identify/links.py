"""The links' inertials in a solution, with uncertainties that count the doubt about the prior too."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from openarm_pipeline.base.spatial import Array
from openarm_pipeline.tools.identify.arm import parameters
from openarm_pipeline.tools.identify.masses import RefinedLink
from openarm_pipeline.tools.identify.solver import Solution
from openarm_pipeline.tools.identify.values import AddedMass, LinkResult
from openarm_pipeline.tools.pieces import six, vector
from openarm_validation.model.robot import Inertial

_STEP = 1e-4  # of the prior's sigma, for central differences


def _ten(inertial: Inertial) -> Array:
    return np.array([inertial.mass, *inertial.com, *six(inertial.tensor)])


@dataclass(frozen=True, eq=False)
class SolvedLinks:
    """An added mass becomes part of the nearest link of its body."""

    solution: Solution

    @cached_property
    def _links(self) -> dict[RefinedLink, slice]:
        pairs = zip(self.solution.problem.masses, self.solution.problem.slices, strict=False)
        return {mass: own for mass, own in pairs if isinstance(mass, RefinedLink)}

    @cached_property
    def _carrier(self) -> RefinedLink | None:
        if (added := self.solution.problem.added) is None:
            return None
        near = [link for link in self._links if link.body == added[0].body]
        x = self.solution.x
        return min(near, key=lambda link: np.linalg.norm(self._point(link, x).com - link.member.inertial.com))

    def _point(self, link: RefinedLink, x: Array) -> Inertial:
        """The added mass, in the link's frame."""
        assert self.solution.problem.added
        (point, at), X_JL = self.solution.problem.added, link.member.X_JL
        position = X_JL[:3, :3].T @ (point.position_at(x[at]) - X_JL[:3, 3])
        return Inertial(float(point.mass_at(x[at])), position, np.zeros((3, 3)))

    def _inertial(self, link: RefinedLink, x: Array) -> Inertial:
        theta = x[self._links[link]]
        alone = link.inertial(theta) if theta.any() else link.member.inertial
        return Inertial.total([alone, self._point(link, x)]) if link is self._carrier else alone

    def _variances(self, link: RefinedLink) -> Array:
        x, added = self.solution.x, self.solution.problem.added
        indices = np.r_[self._links[link], added[1] if added and link is self._carrier else slice(0)]
        steps = _STEP * np.eye(len(x))[indices]
        J = np.array([_ten(self._inertial(link, x + h)) - _ten(self._inertial(link, x - h)) for h in steps]).T
        return np.asarray(np.diag(J @ self.solution.covariance[np.ix_(indices, indices)] @ J.T) / (2 * _STEP) ** 2)

    @cached_property
    def figures(self) -> tuple[Array, Array]:
        """Values and variances: the mass, COM and tensor of each link, and last the added mass."""
        x, mass, variance = self.solution.x, 0.0, 0.0
        if added := self.solution.problem.added:
            point, at = added
            mass = float(point.mass_at(x[at]))
            variance = (mass * point.mass_sigma) ** 2 * self.solution.covariance[at.start, at.start]
        values = [_ten(self._inertial(link, x)) for link in self._links]
        return np.append(values, mass), np.append([self._variances(link) for link in self._links], variance)

    def bodies(self) -> Array:
        """The arm's, with these links."""
        bodies = self.solution.problem.arm.bodies.copy()
        for link in self._links:
            old, new = link.member.inertial, self._inertial(link, self.solution.x)
            bodies[link.body] += parameters(new.moved(link.member.X_JL)) - parameters(old.moved(link.member.X_JL))
        return bodies

    def results(self, alternatives: Sequence[tuple[float, Solution]]) -> tuple[dict[str, LinkResult], AddedMass | None]:
        """`alternatives` are the solutions under each possible prior, with their probabilities."""
        x = self.solution.x
        sigmas = expected_error(self.figures[0], [(p, *SolvedLinks(each).figures) for p, each in alternatives])
        links = {}
        for link, sigma in zip(self._links, sigmas[:-1].reshape(-1, 10), strict=True):
            new, old = self._inertial(link, x), link.member.inertial
            links[link.member.name] = LinkResult(
                mass=new.mass,
                com=vector(new.com),
                tensor=six(new.tensor),
                mass_uncertainty=float(sigma[0]),
                com_uncertainty=vector(sigma[1:4]),
                tensor_uncertainty=tuple(sigma[4:].tolist()),
                mass_before=old.mass,
                com_before=vector(old.com),
                refined=new is not old,
            )
        if self._carrier is None:
            return links, None
        point = self._point(self._carrier, x)
        return links, AddedMass(self._carrier.member.name, point.mass, float(sigmas[-1]), vector(point.com))


def expected_error(reported: Array, alternatives: Sequence[tuple[float, Array, Array]]) -> Array:
    """The RMS of truth − `reported`, where the truth has each mean and variance with that probability."""
    return np.asarray(np.sqrt(sum(p * (variance + (mean - reported) ** 2) for p, mean, variance in alternatives)))
