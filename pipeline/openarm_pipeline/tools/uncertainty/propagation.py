"""From the components' masses to each body's inertial and to the gravity torques."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from openarm_pipeline.base.spatial import TENSOR_KEYS, Array, SpatialInertia
from openarm_pipeline.derive.derivation import Derivation
from openarm_pipeline.derive.mass.inertia import symmetrized
from openarm_pipeline.description.links import LinkSpec
from openarm_pipeline.model.robot import Link, Robot
from openarm_pipeline.model.statics import gravity_torques
from openarm_pipeline.tools.pieces import as_mounted, six, vector
from openarm_pipeline.tools.uncertainty.mass_model import ComponentKey, MassModel
from openarm_pipeline.tools.uncertainty.values import BodyUncertainty, Piece, Product

_PRODUCTS: tuple[Product, ...] = ("xy", "xz", "yz")
_NEGLIGIBLE = 1e-12  # relative to the terms of a sum; what is left of an exact cancellation

Pieces = Mapping[int, SpatialInertia]
"""By the index of the component."""


def body_pieces(derivation: Derivation, model: MassModel, placed: Link) -> Pieces:
    """Averaging about the origin is linear in the masses, so it is done to each piece."""
    body, rule = derivation.bodies[placed.described], derivation.description.links[placed.described].symmetrize
    parts: dict[ComponentKey, SpatialInertia] = {("part", name): piece for name, piece in body.pieces.items()}
    if body.stated:
        parts = {("link", placed.described): body.raw}
    return {
        model.components.index(key): as_mounted(symmetrized(p, rule) if rule and rule.about == "origin" else p, placed)
        for key, p in parts.items()
    }


def _zeroed(link: LinkSpec) -> tuple[Product, ...]:
    """Averaging about the COM drops the products that hold the mirror's axis, and nothing else."""
    return tuple(key for key in _PRODUCTS if link.diagonal or (link.symmetrize and link.symmetrize.axis in key))


def body_uncertainty(
    derivation: Derivation, model: MassModel, sensitivities: Array, placed: Link, pieces: Pieces
) -> BodyUncertainty:
    """A piece that grows by the fraction ε adds ε mᵢ to the mass, ε mᵢ (cᵢ − c) / m to the COM, and ε times its
    tensor about c to the tensor. The COM's own move changes the tensor only in second order.
    """
    whole, zeroed = placed.inertia, _zeroed(derivation.description.links[placed.described])
    kept = [key not in zeroed for key in TENSOR_KEYS]
    growth = np.array(
        [
            np.r_[p.mass, p.mass * (p.com - whole.com) / whole.mass, np.array(six(p.tensor_about(whole.com))) * kept]
            for p in pieces.values()
        ]
    )
    fractions = (sensitivities / model.masses[:, None])[list(pieces)]
    rows = growth.T @ fractions
    size = np.sqrt(np.trace(whole.tensor) / whole.mass)
    scales = np.r_[whole.mass, [size] * 3, [np.trace(whole.tensor)] * 6]
    rows[np.abs(rows) < _NEGLIGIBLE * scales[:, None]] = 0
    sigma = np.linalg.norm(rows, axis=1)
    return BodyUncertainty(
        name=placed.name,
        pieces=tuple(Piece(component, p.mass, vector(p.com), six(p.tensor)) for component, p in pieces.items()),
        zeroed=zeroed,
        link=placed.described,
        mass=whole.mass,
        com=vector(whole.com),
        tensor=six(whole.tensor),
        mass_uncertainty=float(sigma[0]),
        com_uncertainty=vector(sigma[1:4]),
        tensor_uncertainty=(*vector(sigma[4:7]), *vector(sigma[7:])),
        sensitivities=tuple(map(tuple, rows.tolist())),
    )


def torques_per_kilogram(robot: Robot, pieces: Mapping[str, Pieces], masses: Sequence[float], q: Array) -> Array:
    """(poses, joints, components): ∂ torque / ∂ mass. It is linear, so each one's own torque over its mass."""
    result = np.zeros((*q.shape, len(masses)))
    for component, mass in enumerate(masses):
        alone = [
            replace(link, inertia=pieces.get(link.name, {}).get(component, SpatialInertia())) for link in robot.links
        ]
        result[..., component] = gravity_torques(replace(robot, links=tuple(alone)), q) / mass
    return result
