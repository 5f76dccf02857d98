"""What is known of an arm's mass before the log, and which of the possible priors the log bears out."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from scipy import special

from openarm_pipeline.base.spatial import Array
from openarm_pipeline.tools.identify.arm import Arm, Member
from openarm_pipeline.tools.identify.equations import Equations
from openarm_pipeline.tools.identify.masses import PointMass, RefinedLink, body_size
from openarm_pipeline.tools.identify.solver import Problem, Solution, solve
from openarm_validation.model.robot import TOKEN_MASS

WIDTHS = (0.01, 0.03, 0.1, 0.3)
"""The relative uncertainties that may be assumed for what has none. A wider one extrapolates badly."""
AS_STATED = 0.03
"""The width when the links are taken as they are: no model is exact."""
DECISIVE = 10.0
"""A difference in log evidence."""

_WORTH_WIDENING = 2.0  # in log evidence
# A weighed payload calibrates the sensors. A log can then bear out a narrower width, and a mass on less evidence.
_CALIBRATED_WIDTHS, _CALIBRATED_EVIDENCE = (0.003, *WIDTHS), 3.0
_WEIGHED = 0.25  # the uncertainty of an added mass's logarithm, below which the log has determined it
_ADDED_SHARE, _ADDED_SIGMA = 0.02, 1.5  # of the arm's mass, and of the logarithm of that
_FAR, _NEAR = 2.0, 0.5  # of the body's size: how far from its COM an added mass may sit, as a tool or a cable does
_ADDED_CHANCE = 0.5  # that an arm carries a mass which its model lacks, before the log
_NEGLIGIBLE = 1e-4  # of probability


@dataclass(frozen=True)
class LinkUncertainty:
    """The build's. `unstated_mass` is how much of the mass rests on figures that have no uncertainty."""

    mass: float
    com: tuple[float, ...]
    unstated_mass: float


@dataclass(frozen=True, eq=False)
class Known:
    links: Mapping[str, LinkUncertainty] = field(default_factory=dict)
    payload: PointMass | None = None
    """What the arm carries in its loaded stretches."""

    @property
    def carrier(self) -> int:
        return self.payload.body if self.payload else 0

    @property
    def widths(self) -> tuple[float, ...]:
        return _CALIBRATED_WIDTHS if self.payload else WIDTHS

    def load(self, arm: Arm) -> Array:
        """What the payload adds to the bodies' parameters."""
        added = np.zeros_like(arm.bodies)
        if self.payload:
            added[self.carrier] = self.payload.change(np.zeros(self.payload.size))
        return added

    def _refined(self, arm: Arm, member: Member, width: float) -> RefinedLink:
        mass, length = member.inertial.mass, body_size(arm, member.body)
        known = self.links.get(member.name, LinkUncertainty(0.0, (0.0, 0.0, 0.0), mass))
        mass_sigma = float(np.hypot(known.mass, width * known.unstated_mass)) / mass
        return RefinedLink(member, mass_sigma, np.hypot(known.com, width * length), width, length)

    def problem(self, arm: Arm, equations: Sequence[Equations], width: float) -> Problem:
        links = [self._refined(arm, member, width) for member in refinable(arm)]
        return Problem(arm, equations, links, self.payload)


def refinable(arm: Arm) -> list[Member]:
    return [member for member in arm.members if member.inertial.mass > TOKEN_MASS and not member.loose]


def _with_added_mass(problem: Problem, reach: float) -> Iterator[Problem]:
    """Once for each body: a camera, a cable or a tool that the model lacks."""
    arm = problem.arm
    for body in sorted({member.body for member in refinable(arm)}):
        mass, *moment = arm.bodies[body, :4]
        guess = _ADDED_SHARE * arm.bodies[:, 0].sum()
        added = PointMass(body, guess, _ADDED_SIGMA, np.array(moment) / mass, reach * body_size(arm, body))
        yield replace(problem, masses=[*problem.masses, added])


def _narrowest(solutions: Sequence[Solution]) -> int:
    best = max(each.evidence for each in solutions)
    return next(index for index, each in enumerate(solutions) if each.evidence >= best - _WORTH_WIDENING)


def _weighs_added_mass(solution: Solution) -> bool:
    """Near the first joints, a log shows at most a mass's moment."""
    assert solution.problem.added
    at = solution.problem.added[1].start
    return bool(_ADDED_SIGMA * np.sqrt(solution.covariance[at, at]) < _WEIGHED)


def most_evident(arm: Arm, equations: Sequence[Equations], known: Known, weights: Array) -> tuple[float, Solution]:
    """The width, and the solution with it. An added mass is taken up only on clear evidence."""
    widths = known.widths
    plain = [solve(known.problem(arm, equations, width), weights) for width in widths]
    index = _narrowest(plain)
    tried = (solve(problem, weights) for problem in _with_added_mass(plain[0].problem, _FAR))
    best = max(tried, key=lambda each: each.evidence, default=None)
    if best is None or best.evidence < plain[0].evidence + DECISIVE:
        return widths[index], plain[index]
    added = best.problem.masses[-1]
    wider = [solve(replace(each.problem, masses=[*each.problem.masses, added]), weights, best.x) for each in plain]
    other = _narrowest(wider)
    needed = _CALIBRATED_EVIDENCE if known.payload and _weighs_added_mass(wider[other]) else DECISIVE / 2
    if wider[other].evidence < plain[index].evidence + needed:
        return widths[index], plain[index]
    return widths[other], wider[other]


def alternatives(
    arm: Arm, equations: Sequence[Equations], known: Known, weights: Array
) -> list[tuple[float, Solution]]:
    """The solution for each width, and each body and reach of an added mass, with its probability given the log.

    A log seldom rules out all but one, and they share the mass among the links differently.
    """
    found = []
    for width in known.widths:
        plain = solve(known.problem(arm, equations, width), weights)
        loaded = [solve(each, weights) for reach in (_FAR, _NEAR) for each in _with_added_mass(plain.problem, reach)]
        found += [(1 - _ADDED_CHANCE, plain), *((_ADDED_CHANCE / len(loaded), each) for each in loaded)]
    chances = special.softmax([np.log(chance) + each.evidence for chance, each in found]).tolist()
    return [(chance, each) for chance, (_, each) in zip(chances, found, strict=True) if chance > _NEGLIGIBLE]
