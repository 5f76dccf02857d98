"""Fit one arm, and decide which figures the log has determined."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from openarm_pipeline.base.spatial import Array
from openarm_pipeline.tools.identify.arm import FIGURES, Arm, parameters
from openarm_pipeline.tools.identify.equations import Equations, equations
from openarm_pipeline.tools.identify.masses import PointMass, RefinedLink
from openarm_pipeline.tools.identify.motion import Stretch
from openarm_pipeline.tools.identify.priors import AS_STATED, DECISIVE, WIDTHS, Known, most_evident
from openarm_pipeline.tools.identify.screening import impacts
from openarm_pipeline.tools.identify.signals import Mask
from openarm_pipeline.tools.identify.solver import (
    OFFSET,
    PER_JOINT,
    SCALE,
    SCALE_SIGMA,
    Problem,
    Solution,
    solve,
    solve_reweighted,
)
from openarm_pipeline.tools.identify.values import AddedMass, LinkResult
from openarm_pipeline.tools.pieces import six, vector
from openarm_validation.model.robot import Inertial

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
    links: tuple[tuple[str, LinkResult], ...] = ()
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


def _link_results(solution: Solution) -> tuple[list[tuple[RefinedLink, LinkResult, Inertial]], AddedMass | None]:
    """An added mass becomes part of the nearest link of its body."""
    problem, x = solution.problem, solution.x
    pairs = list(zip(problem.masses, problem.slices, strict=False))
    links = [(mass, own) for mass, own in pairs if isinstance(mass, RefinedLink)]
    point, at = next(((mass, own) for mass, own in pairs if isinstance(mass, PointMass)), (None, slice(0)))

    def position(link: RefinedLink, x: Array) -> Array:
        X_JL = link.member.X_JL
        return np.asarray(X_JL[:3, :3].T @ (point.position_at(x[at]) - X_JL[:3, 3])) if point else np.zeros(3)

    near = [link for link, _ in links if point and link.body == point.body]
    carrier = min(near, key=lambda link: np.linalg.norm(position(link, x) - link.member.inertial.com), default=None)

    def inertial(link: RefinedLink, own: slice, x: Array) -> Inertial:
        alone = link.inertial(x[own]) if x[own].any() else link.member.inertial
        if point is None or link is not carrier:
            return alone
        return Inertial.total([alone, Inertial(float(point.mass_at(x[at])), position(link, x), np.zeros((3, 3)))])

    def ten(each: Inertial) -> Array:
        return np.array([each.mass, *each.com, *six(each.tensor)])

    results = []
    for link, own in links:
        indices = np.r_[own, at] if link is carrier else np.r_[own]
        steps = 1e-4 * np.eye(len(x))[indices]
        J = np.array([ten(inertial(link, own, x + h)) - ten(inertial(link, own, x - h)) for h in steps]).T / 2e-4
        sigma = np.sqrt(np.diag(J @ solution.covariance[np.ix_(indices, indices)] @ J.T))
        new, old = inertial(link, own, x), link.member.inertial
        figures = (
            new.mass,
            vector(new.com),
            six(new.tensor),
            float(sigma[0]),
            vector(sigma[1:4]),
            tuple(sigma[4:].tolist()),
        )
        results.append((link, LinkResult(*figures, old.mass, vector(old.com), new is not old), new))
    if point is None or carrier is None:
        return results, None
    mass = float(point.mass_at(x[at]))
    uncertainty = mass * point.mass_sigma * float(np.sqrt(solution.covariance[at.start, at.start]))
    return results, AddedMass(carrier.member.name, mass, uncertainty, vector(position(carrier, x)))


def _refined(stated: Solution, known: Known) -> tuple[float, Solution, Mask]:
    """Without a payload, more mass and a larger scale look alike. The scale then has the first claim: where it
    differs from 1 with the links as they are, it keeps that value, and only the rest is put down to the links.
    Links that are far off cannot calibrate a sensor, though; the scale then stays at 1, undetermined.
    """
    arm, rows = stated.problem.arm, stated.problem.equations
    weights = solve_reweighted(known.problem(arm, rows, WIDTHS[-1])).weights
    width, solution = most_evident(arm, rows, known, weights)
    determined = _determined(solution)
    if known.payload or isinstance(solution.problem.masses[-1], PointMass):
        return width, _settled(solution, determined), determined
    scale, sigma = (stated.problem.of_joints(v)[:, SCALE] for v in (stated.x, np.sqrt(np.diag(stated.covariance))))
    claimed = np.abs(scale - 1) > _SIGMAS * sigma
    if width == WIDTHS[-1] and solution.evidence > solve(stated.problem, weights, stated.x).evidence + DECISIVE:
        claimed[:] = False
    determined[:, SCALE] = claimed
    return width, _settled(solution, determined, np.where(claimed, scale, 1.0)), determined


def _lacks_payload(stated: Solution) -> bool:
    problem: Problem = stated.problem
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
        links, added = _link_results(solution)
        bodies = arm.bodies.copy()
        for link, _, new in links:
            before, after = (parameters(each.moved(link.member.X_JL)) for each in (link.member.inertial, new))
            bodies[link.body] += after - before
        named = tuple((link.member.name, found) for link, found, _ in links)
        result = replace(result, bodies=bodies, width=width, links=named, added=added)
    else:
        determined = _determined(stated)
        solution = _settled(stated, determined, links=False)
        # The figures now suit the links as they are. Where refined links would move one, that is part of its error.
        shift = (solution.x - stated.x)[stated.problem.first_joint :]
        solution.covariance[-len(shift) :, -len(shift) :] += np.diag(shift**2)
    problem = solution.problem
    known_figures = _joint_table(rows, determined.astype(float), np.zeros(old.shape)) > 0
    return replace(
        result,
        values=np.where(known_figures, _joint_table(rows, problem.of_joints(solution.x), old), old),
        uncertainties=_joint_table(
            rows, problem.of_joints(np.sqrt(np.diag(solution.covariance))), nothing.uncertainties
        ),
        determined=known_figures,
        lacks_payload=_lacks_payload(stated),
    )
