"""From the components' masses to each body's inertial and to the gravity torques."""

from collections.abc import Iterable, Mapping

import numpy as np

from openarm_pipeline.base.spatial import TENSOR_KEYS, Array, SpatialInertia
from openarm_pipeline.derive.derivation import Derivation
from openarm_pipeline.derive.mass.inertia import symmetrized
from openarm_pipeline.description.links import LinkSpec
from openarm_pipeline.description.parts import Inertial
from openarm_pipeline.model.robot import Link, Robot
from openarm_pipeline.model.statics import GRAVITY, link_poses
from openarm_pipeline.tools.pieces import as_mounted, six, vector
from openarm_pipeline.tools.uncertainty.mass_model import ComponentKey, MassModel, mass_model, own_name
from openarm_pipeline.tools.uncertainty.values import BodyUncertainty, Piece, Product

_PRODUCTS: tuple[Product, ...] = ("xy", "xz", "yz")
_NEGLIGIBLE = 1e-12  # relative to the terms of a sum; what is left of an exact cancellation

Pieces = Mapping[int, SpatialInertia]
"""By the index of the component."""


def body_pieces(derivation: Derivation, model: MassModel, placed: Link) -> Pieces:
    """Averaging about the origin is linear in the masses, so it is done to each piece."""
    if (own := model.components.get(("link", own_name(placed.name)))) is not None:
        return {own: placed.inertia}
    body, rule = derivation.bodies[placed.described], derivation.description.links[placed.described].symmetrize
    parts: dict[ComponentKey, SpatialInertia] = {("part", name): piece for name, piece in body.pieces.items()}
    if body.stated:
        parts = {("link", placed.described): body.raw}
    return {
        model.components[key]: as_mounted(symmetrized(p, rule) if rule and rule.about == "origin" else p, placed)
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
    zeroed = () if ("link", own_name(placed.name)) in model.components else zeroed
    kept = [key not in zeroed for key in TENSOR_KEYS]
    growth = np.array(
        [
            np.r_[p.mass, p.mass * (p.com - whole.com) / whole.mass, np.array(six(p.tensor_about(whole.com))) * kept]
            for p in pieces.values()
        ]
    )
    fractions = sensitivities[list(pieces)] / model.masses[list(pieces), None]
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


def link_uncertainties(
    derivation: Derivation, links: Iterable[Link], own: Mapping[str, Inertial] | None = None
) -> dict[str, BodyUncertainty]:
    """Of those links that have mass. `own` are the inertials that their mounts state."""
    model = mass_model(derivation, own)
    S, massive = model.sources()[1], (link for link in links if link.inertia.mass)
    return {k.name: body_uncertainty(derivation, model, S, k, body_pieces(derivation, model, k)) for k in massive}


def torques_per_kilogram(robot: Robot, pieces: Mapping[str, Pieces], masses: Array, q: Array) -> Array:
    """(poses, joints, components): ∂ torque / ∂ mass.

    A kilogram at c needs (a × g) · (c − p) of each joint at p with axis a that carries it, or −a · g of a slide.
    """
    poses, result = link_poses(robot, q), np.zeros((*q.shape, len(masses)))
    columns = {joint.name: index for index, joint in enumerate(robot.moving_joints)}
    slopes, offsets = np.zeros((*q.shape, 3)), np.zeros((*q.shape, 1))
    carriers: dict[str | None, list[int]] = {None: []}
    for link in robot.links:
        (R, p), column = poses[link.name], columns.get(link.joint.name)
        carriers[link.name] = rows = carriers[link.joint.parent] + ([] if column is None else [column])
        if link.joint.type == "prismatic":
            offsets[:, column, 0] = -R @ link.joint.axis @ GRAVITY
        elif column is not None:
            slopes[:, column] = np.cross(R @ link.joint.axis, GRAVITY)
            offsets[:, column, 0] = -np.sum(slopes[:, column] * p, axis=1)
        for index, piece in pieces.get(link.name, {}).items():
            torques = slopes[:, rows] @ (p + R @ piece.com)[:, :, None] + offsets[:, rows]
            result[:, rows, index] += torques[..., 0] * piece.mass / masses[index]
    return result
