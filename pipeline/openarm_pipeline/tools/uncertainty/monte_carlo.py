"""Check the propagation: draw the inputs, and run the build's own stages on each draw."""

from collections.abc import Mapping
from dataclasses import replace
from statistics import NormalDist

import numpy as np

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.base.spatial import Array, SpatialInertia
from openarm_pipeline.derive.derivation import Derivation
from openarm_pipeline.derive.mass.inertia import compose_bodies
from openarm_pipeline.derive.mass.ownership import PlacedPart
from openarm_pipeline.derive.mass.priors import prior_masses
from openarm_pipeline.derive.mass.solve import solve_masses
from openarm_pipeline.description.units import Figure
from openarm_pipeline.model.robot import Robot
from openarm_pipeline.model.statics import gravity_torques
from openarm_pipeline.tools.pieces import as_mounted, own_inertials, six
from openarm_pipeline.tools.uncertainty.mass_model import own_name
from openarm_pipeline.tools.uncertainty.values import MonteCarlo, Uncertainty

LEAST_DRAWS = 100

_FALSE_ALARMS = 1e-4  # how often a right propagation may fail by chance
# Widening all readings alike leaves the solution as it is, and keeps the solver from refusing a draw as a conflict.
_WIDENING = 1e6
# An uncertainty below this share of the largest of its body and kind is mostly of second order, and matters little.
_MINOR = 0.1


def _solve(
    derivation: Derivation, posed: Mapping[str, PlacedPart], drawn: Mapping[tuple[str, str], float]
) -> dict[str, SpatialInertia]:
    """Each link's inertial, with the figures in `drawn`, by kind and name, multiplied by their factors."""
    d = derivation.description
    materials = {
        name: material.model_copy(update={"density": Figure(material.density * drawn.get(("density", name), 1))})
        for name, material in d.materials.items()
        if material.density
    }
    priors = {
        name: replace(prior, mass=prior.mass * drawn.get(("part", name), 1))
        for name, prior in prior_masses(d.model_copy(update={"materials": d.materials | materials}), posed).items()
    }
    rows = [
        replace(row, mass=row.mass * drawn.get(("weighing", row.name), 1), uncertainty=row.uncertainty * _WIDENING)
        for row in derivation.weighings
    ]
    if min(drawn.values(), default=1) <= 0:
        raise InputError("a figure was drawn at or below zero")
    bodies = compose_bodies(d, posed, solve_masses(priors, rows).masses)
    return {name: body.inertia.scaled(drawn.get(("link", name), 1)) for name, body in bodies.items()}


def _gap(propagated: Array, scatter: Array, values: Array) -> float:
    """Rows are bodies or joints. `values` are the figures themselves, whose rounding is no scatter."""
    floor = np.maximum(_MINOR * propagated.max(axis=1), 1e-9 * np.abs(values).max(initial=1e-9))
    return float((np.abs(scatter - propagated) / np.maximum(propagated, floor[:, None])).max(initial=0))


def check_by_monte_carlo(derivation: Derivation, robot: Robot, result: Uncertainty, draws: int) -> MonteCarlo:
    if draws < LEAST_DRAWS:
        raise InputError(f"a Monte Carlo check needs at least {LEAST_DRAWS} draws, not {draws}")
    posed, own = derivation.posed_parts, own_inertials(derivation.description.all_variants()[result.variant])
    q = np.reshape([torque.pose for torque in result.torques], (len(result.torques),) * 2)
    random = np.random.default_rng(0)
    inertials: list[list[list[float]]] = []
    torques, refused = [], 0
    while len(inertials) < draws:
        drawn = {(str(s.kind), s.name): random.normal(1, s.uncertainty / s.value) for s in result.sources}
        try:
            solved = _solve(derivation, posed, drawn)
        except InputError as error:
            if (refused := refused + 1) > draws:
                raise InputError(f"most draws have no solution, so the uncertainties are too large: {error}") from None
            continue
        bodies = {link.name: as_mounted(solved[link.described], link) for link in robot.links}
        bodies |= {
            k.name: k.inertia.scaled(drawn.get(("link", own_name(k.name)), 1)) for k in robot.links if k.name in own
        }
        ordered = (bodies[body.name] for body in result.bodies)
        inertials.append([[each.mass, *each.com, *six(each.tensor)] for each in ordered])
        if len(q):
            links = tuple(replace(link, inertia=bodies[link.name]) for link in robot.links)
            torques.append(np.diag(gravity_torques(replace(robot, links=links), q)))

    values = np.array(inertials)
    scatter = values.std(axis=0, ddof=1)
    sigma = np.array([[b.mass_uncertainty, *b.com_uncertainty, *b.tensor_uncertainty] for b in result.bodies])
    kinds = {"mass": slice(0, 1), "COM": slice(1, 4), "tensor": slice(4, 10)}
    gaps = {name: _gap(sigma[:, part], scatter[:, part], values[..., part]) for name, part in kinds.items()}
    if torques:
        largest = np.array([[torque.largest] for torque in result.torques])
        gaps["torque"] = _gap(largest, np.std(torques, axis=0, ddof=1)[:, None], np.array(torques))
    # The standard deviation of n normal draws scatters by 1 / sqrt(2 (n − 1)) of itself.
    figures = max(1, int(np.count_nonzero(sigma)) + len(result.torques))
    limit = NormalDist().inv_cdf(1 - _FALSE_ALARMS / figures / 2) / float(np.sqrt(2 * (draws - 1)))
    return MonteCarlo(draws, refused, gaps, limit, max(gaps.values()) <= limit)
