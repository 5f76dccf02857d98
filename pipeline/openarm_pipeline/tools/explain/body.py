"""Trace one body to its parts, and those to the weighings."""

from collections.abc import Iterator, Mapping

import numpy as np

from openarm_pipeline.base.spatial import Array
from openarm_pipeline.derive.derivation import Derivation
from openarm_pipeline.derive.mass.priors import density_warnings, material_density, stated_mass
from openarm_pipeline.description.units import UNITS
from openarm_pipeline.description.variants import GAIN_KEYS, PASSIVE_KEYS, JointChange, Mount
from openarm_pipeline.model.robot import Link
from openarm_pipeline.tools.explain.values import BodyExplanation, GroupSum, PartShare, Reading, Term
from openarm_pipeline.tools.pieces import as_mounted, six, vector
from openarm_pipeline.tools.uncertainty.mass_model import ComponentKey, mass_model, scale_matrix
from openarm_validation.text.wording import listed

_NEGLIGIBLE = 1e-9


def _size(sensitivities: Array) -> float | None:
    return float(np.linalg.norm(sensitivities)) or None


def _part(derivation: Derivation, placed: Link, name: str, sensitivities: Array) -> PartShare:
    body, part = derivation.bodies[placed.described], derivation.parts[name]
    piece, spec = body.pieces[name], part.spec
    fraction, density = float(spec.link[placed.described]), material_density(derivation.description, spec)
    sources = (each.source for each in (stated_mass(spec), spec.inertial, spec) if each is not None)
    rows = sorted(derivation.weighings, key=lambda row: row.mass)
    return PartShare(
        name=name,
        count=part.count,
        fraction=fraction,
        mass=piece.mass,
        mass_uncertainty=_size(fraction * sensitivities),
        inertia_share=float(np.trace(piece.tensor_about(body.raw.com)) / np.trace(body.raw.tensor)),
        com=vector(as_mounted(piece, placed).com),
        origin=derivation.origin(name),
        group=spec.fit,
        decided_by=tuple(row.name for row in derivation.deciding_weighings(name)),
        held_by=tuple(row.name for row in rows if name in row.parts),
        material=spec.material,
        material_density=float(density) if density else None,
        implied_density=derivation.allocation.masses[name] / part.volume if part.pieces else None,
        cad_paths=tuple(each.name for each in part.pieces),
        source=next(filter(None, sources), None),
    )


def _group(derivation: Derivation, group: str) -> GroupSum:
    """The group's mass is its prior times G (y − H m_fixed), a sum over readings and over fixed parts."""
    allocation, priors = derivation.allocation, derivation.priors
    members = tuple(name for name, prior in priors.items() if prior.group == group)
    by_reading = allocation.gains[list(allocation.scales).index(group)] * sum(priors[name].mass for name in members)
    by_part = -by_reading @ scale_matrix(derivation)
    readings = zip(derivation.weighings, by_reading.tolist(), strict=True)
    parts = zip(priors.items(), by_part.tolist(), strict=True)
    return GroupSum(
        group,
        members,
        sum(allocation.masses[name] for name in members),
        allocation.scales[group],
        tuple(Term(row.name, factor, row.mass) for row, factor in readings if abs(factor) > _NEGLIGIBLE),
        tuple(Term(name, f, prior.mass) for (name, prior), f in parts if not prior.group and abs(f) > _NEGLIGIBLE),
    )


def _notes(derivation: Derivation, placed: Link) -> Iterator[str]:
    d, body = derivation.description, derivation.bodies[placed.described]
    link = d.links[placed.described]
    if link.frame_only:
        yield "It is only a frame, without mass."
    if body.stated and body.pieces:
        unused = sum(piece.mass for piece in body.pieces.values())
        yield f"The stated inertial overrides its parts, which weigh {unused * 1e3:.6g} g: {listed(body.pieces)}."
    steps = []
    if rule := link.symmetrize:
        steps.append(f"averaged with its mirror image in {rule.axis} about the {rule.about.replace('com', 'COM')}")
    if link.diagonal:
        steps.append("stripped of its products of inertia")
    if steps:
        yield f"The sum is {' and '.join(steps)}, which changes the tensor by {body.adjustment * 100:.3g} %."
    if placed.mirror:
        yield f"It is the mirror image of {placed.described} in {placed.mirror}."
    if body.stated:
        return
    if mechanism := derivation.mechanism:
        moving = [name for name in body.pieces if name in mechanism.moving_parts]
        if moving:
            yield f"Frozen at q = {mechanism.reference * 1e3:g} mm: {listed(moving)}."
    yield from map(
        str, density_warnings(d, {name: derivation.parts[name] for name in body.pieces}, derivation.allocation.masses)
    )


def _stated(derivation: Derivation, placed: Link, sensitivities: Mapping[ComponentKey, Array]) -> Iterator[PartShare]:
    d = derivation.description
    if inertial := d.links[placed.described].inertial:
        raw = as_mounted(derivation.bodies[placed.described].raw, placed)
        source = inertial.mass.source or inertial.source or d.links[placed.described].source or d.source
        sigma = _size(sensitivities["link", placed.described])
        yield PartShare(placed.described, 1, 1.0, raw.mass, sigma, 1.0, vector(raw.com), "stated", source=source)


def own_figures(placed: Link, mount: Mount) -> list[str]:
    """A sentence for each figure of the link and its joint that the mount states."""
    notes = []
    if placed.described in mount.inertials:
        notes.append(f"This arm states its own inertial, in place of that of {placed.described}.")
    change = mount.joints.get(placed.joint.described, JointChange())
    for key, figure in change.values(*PASSIVE_KEYS, *GAIN_KEYS).items():
        sigma = "" if figure.uncertainty is None else f" ± {figure.uncertainty:.2g}"
        unit = f" {next(iter(UNITS[figure.kind]))}" if figure.kind else ""
        source = figure.source or change.source or mount.source
        notes.append(
            f"{placed.joint.name} has its own {key}, {figure:.4g}{sigma}{unit}" + (f": {source}" if source else ".")
        )
    return notes


def _explain_own(placed: Link, mount: Mount) -> BodyExplanation:
    inertial, whole = mount.inertials[placed.described], placed.inertia
    sigma, source = inertial.mass.uncertainty, inertial.mass.source or inertial.source or mount.source
    part = PartShare(placed.described, 1, 1.0, whole.mass, sigma, 1.0, vector(whole.com), "stated", source=source)
    figures = whole.mass, sigma, vector(whole.com), six(whole.tensor)
    return BodyExplanation(placed.name, placed.described, *figures, (part,), (), (), tuple(own_figures(placed, mount)))


def explain_body(derivation: Derivation, placed: Link, mount: Mount | None = None) -> BodyExplanation:
    if mount and placed.described in mount.inertials:
        return _explain_own(placed, mount)
    body, model = derivation.bodies[placed.described], mass_model(derivation)
    sensitivities = dict(zip(model.components, model.sources()[1], strict=True))
    sensitivities.setdefault(("link", placed.described), np.zeros(0))  # a link without mass is no component
    parts = list(_stated(derivation, placed, sensitivities)) or [
        _part(derivation, placed, name, sensitivities["part", name]) for name in body.pieces
    ]
    shares = [part.fraction * sensitivities["link" if body.stated else "part", part.name] for part in parts]
    named = {name for part in parts for name in (*part.decided_by, *part.held_by)}
    rows = zip(derivation.weighings, derivation.allocation.residuals, strict=True)
    return BodyExplanation(
        name=placed.name,
        link=placed.described,
        mass=placed.inertia.mass,
        mass_uncertainty=_size(np.sum(shares, axis=0)),
        com=vector(placed.inertia.com),
        tensor=six(placed.inertia.tensor),
        parts=tuple(sorted(parts, key=lambda part: -part.mass)),
        groups=tuple(_group(derivation, group) for group in dict.fromkeys(p.group for p in parts if p.group)),
        weighings=tuple(Reading(r.name, r.mass, r.uncertainty, left, r.where) for r, left in rows if r.name in named),
        notes=(*_notes(derivation, placed), *(own_figures(placed, mount) if mount else ())),
    )
