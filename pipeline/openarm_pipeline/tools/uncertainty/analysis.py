"""The uncertainty of one variant, from the inputs to what to weigh next."""

import math
import statistics
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from openarm_pipeline.base.errors import InputError, unknown
from openarm_pipeline.base.spatial import Array
from openarm_pipeline.derive.derivation import Derivation
from openarm_pipeline.description.fields import leaves
from openarm_pipeline.description.units import Figure
from openarm_pipeline.model.robot import Robot
from openarm_pipeline.model.statics import sample_poses
from openarm_pipeline.model.variants import make_variants
from openarm_pipeline.tools.pieces import own_inertials
from openarm_pipeline.tools.uncertainty.mass_model import MassModel, mass_model
from openarm_pipeline.tools.uncertainty.monte_carlo import check_by_monte_carlo
from openarm_pipeline.tools.uncertainty.propagation import body_pieces, body_uncertainty, torques_per_kilogram
from openarm_pipeline.tools.uncertainty.ranking import weigh_next
from openarm_pipeline.tools.uncertainty.values import Component, LeftOut, TorqueUncertainty, Uncertainty
from openarm_validation.text.wording import listed

POSES = 1000

_KITCHEN_SCALE = 1e-3  # kg, for a description without weighings
_NOISE = 1e-12  # N·m
_PROPAGATED = ("mass", "mass_each", "density")


def _left_out(
    derivation: Derivation, model: MassModel, used: list[int], weights: Array, assume: float | None
) -> LeftOut:
    """`used` are the components that are in the variant. A guess that the weighings cancel is not left out."""
    exact = [
        index
        for index, each in enumerate(model.inputs)
        if each.uncertainty is None and not assume and model.jacobian[used, index].any()
    ]
    percent = model.jacobian[:, exact] * [0.01 * model.inputs[index].value for index in exact]
    figures = (model.inputs[index] for index in exact)
    others = ((key, value) for key, value in leaves(derivation.description) if key[-1] not in _PROPAGATED)
    return LeftOut(
        tuple(f"{each.name} density" if each.kind == "density" else each.name for each in figures),
        math.sqrt(max(np.sum(percent * (weights @ percent)), 0)),
        tuple(".".join(key) for key, value in others if isinstance(value, Figure) and value.uncertainty),
    )


def _limitations(derivation: Derivation, variant: str, components: tuple[Component, ...]) -> Iterator[str]:
    d = derivation.description
    if any(part.pieces for part in derivation.parts.values()):
        yield "Each part has a uniform density, although a motor has not; a print's `wall` and `infill` are exact."
        yield "The CAD's shapes and positions are exact, and the parts of a fitted group keep their ratio of masses."
    if any(link.inertial for link in d.links.values()) or any(part.inertial for part in d.parts.values()):
        yield "A stated inertial keeps its COM, and its tensor only scales with its mass."
    if derivation.weighings:
        yield "Readings are independent: an error that they share, such as the scale's calibration, is not counted."
    if derivation.mechanism:
        yield "The gripper's linkage is frozen at the reference opening."
    if own_inertials(spec := d.all_variants()[variant]):
        yield "An arm's own masses count as independent, which overstates the uncertainty if they were fitted."
    if spec.measured:
        error = spec.measured.torque_error.after
        yield f"Friction and sensors are left out. With them, a real robot's torques were missed by {error:.3g} N·m."
    roots = [mount.root for mount in spec.mounts.values()]
    twins = ", and every copy of a chain has the same errors" * (len(set(roots)) < len(roots))
    yield f"Robots do not differ from the one that was weighed{twins}."
    yield "Frames and gravity are exact. What the description lacks, such as cables, weighs nothing."
    if wide := [
        component.name for component in components if 3 * math.hypot(*component.sensitivities) > component.mass
    ]:
        yield f"The propagation is linear, and so only rough for {listed(wide)}: uncertain by over a third of the mass."


def _torques(robot: Robot, q: Array, sigmas: Array) -> Iterator[TorqueUncertainty]:
    for joint, sigma in zip(robot.moving_joints, np.where(sigmas > _NOISE, sigmas, 0).T, strict=True):
        unit, rms = "N" if joint.type == "prismatic" else "N·m", math.sqrt(np.mean(sigma**2))
        yield TorqueUncertainty(joint.name, unit, rms, float(sigma.max()), tuple(q[sigma.argmax()].tolist()))


def propagate(
    derivation: Derivation,
    variant: str | None = None,
    assume: float | None = None,
    scale: float | None = None,
    monte_carlo: int = 0,
) -> Uncertainty:
    """Propagate the uncertainties of weighings, stated masses and densities.

    `variant` is by default the scene's. `assume` is a relative uncertainty, such as 0.02, for the masses and densities
    that have none. `scale` is the uncertainty in kg of the next weighings; by default the median of those so far.
    `monte_carlo` is a number of draws to check the result with.
    """
    d = derivation.description
    variant = d.scene_variant if variant is None else variant
    if variant not in d.all_variants():
        raise InputError(unknown("variant", variant, d.all_variants()))
    if assume is not None and not 0 < assume < 1:
        raise InputError(f"the assumed uncertainty must lie between 0 and 100 %, not {assume * 100:g} %")
    if scale is not None and not 0 < scale < math.inf:
        raise InputError(f"the scale's uncertainty must be above zero, not {scale:g} kg")
    scale = scale or statistics.median([row.uncertainty for row in derivation.weighings] or [_KITCHEN_SCALE])

    model, robot = mass_model(derivation, own_inertials(d.all_variants()[variant])), make_variants(derivation)[variant]
    sources, S = model.sources(assume)
    links = {link.name: link for link in robot.links}
    placed = [links[name] for arm in robot.arms for name in arm.links if links[name].inertia.mass]
    if not placed:
        raise InputError(f"the variant {variant} has no mass, so it has no uncertainty")
    pieces = {each.name: body_pieces(derivation, model, each) for each in placed}
    bodies = tuple(body_uncertainty(derivation, model, S, each, pieces[each.name]) for each in placed)
    components = tuple(
        Component(*key, m, tuple(row))
        for key, m, row in zip(model.components, model.masses.tolist(), S.tolist(), strict=True)
    )

    q = sample_poses(robot, POSES) if robot.moving_joints else np.zeros((POSES, 0))
    T = torques_per_kilogram(robot, pieces, model.masses, q)
    # S Sᵀ = L Lᵀ, and L has no more columns than there are components, however many sources there are.
    L = np.transpose(np.linalg.qr(S.T, mode="r"))
    turning = [joint.type != "prismatic" for joint in robot.moving_joints]
    counted = (T[:, turning] if any(turning) else T).reshape(-1, len(components))
    by_component = counted.T @ counted / max(len(counted), 1)
    by_source = np.maximum(np.sum(S * (by_component @ S), axis=0), 0)
    variance = float(by_source.sum()) if by_source.sum() > _NOISE**2 else 0.0
    used = sorted({index for own in pieces.values() for index in own})

    result = Uncertainty(
        robot=d.name,
        variant=variant,
        poses=POSES,
        sources=sources,
        lumps=components,
        bodies=bodies,
        mass=robot.mass,
        mass_uncertainty=float(np.linalg.norm(np.sum([body.sensitivities[0] for body in bodies], axis=0))),
        torques=tuple(_torques(robot, q, np.linalg.norm(np.tensordot(T, L, axes=1), axis=2))),
        torque_uncertainty=math.sqrt(variance),
        torque_unit="N·m" if any(turning) else "N",
        torque_shares=tuple((by_source / (variance or math.inf)).tolist()),
        scale_uncertainty=scale,
        weigh_next=tuple(weigh_next(derivation, model, L @ L.T, by_component, scale)) if variance else (),
        left_out=_left_out(derivation, model, used, by_component, assume),
        limitations=tuple(_limitations(derivation, variant, components)),
    )
    check = check_by_monte_carlo(derivation, robot, result, monte_carlo) if monte_carlo else None
    return replace(result, monte_carlo=check)
