"""Fit one arm, and decide which figures the log has determined."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from openarm_pipeline.base.spatial import Array
from openarm_pipeline.tools.identify.arm import FIGURES, Arm
from openarm_pipeline.tools.identify.equations import Equations, equations
from openarm_pipeline.tools.identify.links import SolvedLinks, expected_error
from openarm_pipeline.tools.identify.masses import RefinedLink
from openarm_pipeline.tools.identify.motion import Stretch
from openarm_pipeline.tools.identify.priors import AS_STATED, DECISIVE, WIDTHS, Known, alternatives, most_evident
from openarm_pipeline.tools.identify.screening import impacts
from openarm_pipeline.tools.identify.signals import Mask
from openarm_pipeline.tools.identify.solver import (
    OFFSET,
    PER_JOINT,
    SCALE,
    SCALE_SIGMA,
    Solution,
    solve,
    solve_reweighted,
)
from openarm_pipeline.tools.identify.values import AddedMass, LinkResult

_ARMATURE = FIGURES.index("armature")
_SIGMAS = 2.0
_UNMOVED = 0.1  # of the prior's sigma
_UNSEEN = 0.9  # of the prior's variance


@dataclass(frozen=True, eq=False)
class ArmFit:
    """The arrays are (joints, 5): friction, damping, armature, scale and offset."""

    values: Array
    uncertainties: Array
    determined: Mask
    bodies: Array
    impact_seconds: Array
    used_seconds: Array
    width: float | None = None
    links: Mapping[str, LinkResult] = field(default_factory=dict)
    added: AddedMass | None = None
    lacks_payload: bool = False
    """The loaded stretches fit better without the payload."""

    @property
    def figures(self) -> Array:
        return self.values[:, :SCALE]


def _determined(solution: Solution) -> Mask:
    """A figure is, if its uncertainty is small beside it or beside the old value, or if it rules the old value out."""
    problem = solution.problem
    variance = np.diag(solution.covariance)
    residuals, jacobian = problem.linearised(solution.x, solution.weights)
    unbounded = solution.x - variance * (jacobian.T @ residuals)  # for a figure at zero, where the log would put it
    value, sigma, old, wanted = map(problem.of_joints, (solution.x, np.sqrt(variance), problem.prior[0], unbounded))
    found = (_SIGMAS * sigma < np.maximum(value, old)) | (_SIGMAS * sigma < np.abs(wanted - old))
    # An armature that the motion does not show comes out near zero, which no motor has.
    found[:, _ARMATURE] = (_SIGMAS * sigma < np.maximum(value, np.abs(value - old)))[:, _ARMATURE]
    found[:, SCALE] = sigma[:, SCALE] < SCALE_SIGMA / 2
    found[:, OFFSET] = True
    return np.asarray(found)


def _unseen_links(solution: Solution) -> Iterator[slice]:
    for mass, own in zip(solution.problem.masses, solution.problem.slices, strict=False):
        unseen = np.linalg.eigvalsh(solution.covariance[own, own])[0] > _UNSEEN
        if isinstance(mass, RefinedLink) and unseen and np.abs(solution.x[own]).max() < _UNMOVED:
            yield own


def _settled(solution: Solution, determined: Mask, scales: Array | None = None, links: bool = True) -> Solution:
    """Solved again, with the old value for what is not determined, with these `scales`, and perhaps the old links."""
    problem = solution.problem
    x, held = solution.x.copy(), np.zeros(len(solution.x), dtype=bool)
    held[problem.first_joint :] = ~determined.ravel()
    for own in _unseen_links(solution) if links else problem.slices[: len(problem.masses)]:
        held[own] = True
    x[held] = problem.prior[0][held]
    if scales is not None:
        at = slice(problem.first_joint + SCALE, None, PER_JOINT)
        x[at], held[at] = scales, True
    return solve(problem, solution.weights, x, held)


def _refined(stated: Solution, known: Known) -> tuple[float, Solution, Mask]:
    """Without a payload, more mass and a larger scale look alike. The scale then has the first claim: where it
    differs from 1 with the links as they are, it keeps that value, and only the rest is put down to the links.
    Links that are far off cannot calibrate a sensor, though; the scale then stays at 1, undetermined.
    """
    arm, rows = stated.problem.arm, stated.problem.equations
    weights = solve_reweighted(known.problem(arm, rows, WIDTHS[-1])).weights
    width, solution = most_evident(arm, rows, known, weights)
    determined = _determined(solution)
    if known.payload or solution.problem.added:
        return width, _settled(solution, determined), determined
    scale, variance = (each[:, SCALE] for each in stated.figures)
    claimed = np.abs(scale - 1) > _SIGMAS * np.sqrt(variance)
    if width == WIDTHS[-1] and solution.evidence > solve(stated.problem, weights, stated.x).evidence + DECISIVE:
        claimed[:] = False
    determined[:, SCALE] = claimed
    return width, _settled(solution, determined, np.where(claimed, scale, 1.0)), determined


def _lacks_payload(stated: Solution) -> bool:
    problem = stated.problem
    return bool(problem.payload) and solve(replace(problem, payload=None), stated.weights).evidence > stated.evidence


def _seconds(motion: Sequence[Stretch], masks: Sequence[Mask]) -> Array:
    return np.asarray(np.sum([mask.sum(axis=0) / s.rate for s, mask in zip(motion, masks, strict=True)], axis=0))


def _joint_table(rows: Sequence[Equations], found: Array, default: Array) -> Array:
    table = default.copy()
    table[[each.joint for each in rows]] = found
    return table


def fit_arm(
    arm: Arm, motion: Sequence[Stretch], known: Known, inertials: bool, openings: Sequence[Stretch] = ()
) -> ArmFit:
    """The links are always among the unknowns, so that their errors count; only `inertials` keeps the result.

    `openings` are the recordings' first seconds. They serve only a joint that moves nowhere else.
    """
    count = len(arm.joints)
    old = np.c_[arm.figures, np.ones(count), np.zeros(count)]
    nothing = ArmFit(old, np.full(old.shape, np.nan), np.zeros(old.shape, bool), arm.bodies, *np.zeros((2, count)))
    if not motion:
        return nothing
    sliding = [stretch.sliding(arm) for stretch in motion]
    used = [
        mask & ~hit[:, None] for mask, hit in zip(sliding, impacts(arm, motion, sliding, known.load(arm)), strict=True)
    ]
    seconds = _seconds(motion, used)
    result = replace(nothing, used_seconds=seconds, impact_seconds=_seconds(motion, sliding) - seconds)
    rows = equations(arm, motion, used, known.carrier)
    if not rows:
        return result
    idle = ~np.isin(np.arange(count), [each.joint for each in rows])
    jumps = [replace(s, inside=s.time > s.time[1]).sliding(arm) & idle for s in openings]
    rows += equations(arm, openings, jumps, known.carrier, rough=True)
    stated = solve_reweighted(known.problem(arm, rows, AS_STATED))
    if inertials and stated.problem.masses:
        width, solution, determined = _refined(stated, known)
        possible, solved = alternatives(arm, rows, known, solution.weights), SolvedLinks(solution)
        links, added = solved.results(possible)
        result = replace(result, bodies=solved.bodies(), width=width, links=links, added=added)
        sigma = expected_error(solution.figures[0], [(p, *each.figures) for p, each in possible])
    else:
        determined = _determined(stated)
        solution = _settled(stated, determined, links=False)
        # The figures now suit the links as they are. Where refined links would move one, that is part of its error.
        sigma = expected_error(solution.figures[0], [(1.0, stated.figures[0], solution.figures[1])])
    known_figures = _joint_table(rows, determined.astype(float), np.zeros(old.shape)) > 0
    return replace(
        result,
        values=np.where(known_figures, _joint_table(rows, solution.figures[0], old), old),
        uncertainties=_joint_table(rows, sigma, nothing.uncertainties),
        determined=known_figures,
        lacks_payload=_lacks_payload(stated),
    )
