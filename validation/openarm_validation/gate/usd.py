"""The USD against the other formats, as far as its single precision goes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from openarm_validation.comparison.settings import Settings
from openarm_validation.gate.gaps import Gap, as_check, gap
from openarm_validation.model.engines import MujocoEngine
from openarm_validation.model.kinematics import inverse, norm
from openarm_validation.model.robot import MASSLESS, NO_LIMIT, Inertial, Model
from openarm_validation.readers.manifest import Variant
from openarm_validation.results.values import Check

SINGLE = 1e-6
"""A figure is off by up to 6e-8 of itself, and a rotation or a tensor by several times that."""

# Every figure is compared by itself, so a few poses prove the rest. Equal shapes and excludes make equal contacts.
_POSES = 5
_MOST_BORROWED = 1.001e-3  # of the link that lends it
_MOST_TOKEN = 1.001e-9  # kg, and kg·m²


def usd_settings(mjcf: Model, by_hand: bool) -> Settings:
    """With `by_hand`, the MJCF has hand-written defaults, which may change its motors; the evidence shows that."""
    farthest = max(norm(link.X_WL[:3, 3]) for link in mjcf.links.values())  # a mount's position is rounded too
    tolerance = max(SINGLE, float(np.finfo(np.float32).eps) * farthest / mjcf.size)
    ignore = frozenset({"actuator", "armature"} if by_hand else ())
    return Settings(tolerance, poses=_POSES, strict=True, ignore=ignore, contacts=False)


def repaid(usd: Model, mjcf: Model, link_names: Mapping[str, str]) -> Model:
    """With the mass that a massless link borrowed, to be a body, back in the heaviest link that it is welded to.

    Where there is none, it has a token mass. A link that has more than either keeps it, and so differs.
    """
    links = dict(usd.links)
    for link in mjcf.links.values():
        if link.inertial.mass or not (own := links.get(link_names.get(link.name, link.name))) or not own.inertial.mass:
            continue
        welded = (each for each in mjcf.links.values() if mjcf.heads[each.name] == mjcf.heads[link.name])
        heaviest = max(welded, key=lambda each: each.inertial.mass)
        lender = links.get(link_names.get(heaviest.name, heaviest.name))
        if link.inertial.tensor.any() or not heaviest.inertial.mass:
            if own.inertial.mass <= _MOST_TOKEN:
                tensor = own.inertial.tensor * (np.abs(own.inertial.tensor).max() > _MOST_TOKEN)
                links[own.name] = replace(own, inertial=replace(MASSLESS, tensor=tensor))
        elif lender and own.inertial.mass <= _MOST_BORROWED * heaviest.inertial.mass:
            borrowed = own.inertial.moved(inverse(lender.X_WL) @ own.X_WL)
            links[lender.name] = replace(lender, inertial=Inertial.total([lender.inertial, borrowed]))
            links[own.name] = replace(own, inertial=MASSLESS)
    return replace(usd, links=links)


def _other_gaps(usd: Model, variant: Variant, mjcf: Model, others: Sequence[Model], by_hand: bool) -> Iterator[Gap]:
    servos = {actuator.name for actuator in usd.actuators if actuator.kind == "position servo"}
    for name, joint in usd.joints.items():
        if not joint.scalar:
            continue
        home = variant.home.get(name, 0.0)
        yield gap(f"{name}: the position at the start", usd.keys.get("home", {}).get(name, 0.0), home, 1.0, SINGLE)
        if name in servos:
            yield gap(f"{name}: the drive's target", usd.keys.get("targets", {}).get(name, 0.0), home, 1.0, SINGLE)
    for other in others:
        for name in usd.joints.keys() & other.joints.keys():
            stated, found = other.joints[name].velocity, usd.joints[name].velocity
            if stated and stated < NO_LIMIT:
                yield gap(f"{name}: the speed limit", found or np.inf, stated, 0.0, SINGLE)
        lacking = other.cameras.keys() & mjcf.cameras.keys() - usd.cameras.keys()
        yield from (Gap(np.inf, f"{name}: the USD has no such camera") for name in sorted(lacking))
    if isinstance(mjcf.engine, MujocoEngine) and not by_hand:
        sliding = {shape.name: mjcf.engine.model.geom_friction[i, 0] for i, shape in enumerate(mjcf.shapes)}
        for shape in usd.shapes:
            if shape.name in sliding:
                yield gap(f"{shape.name}: the friction", shape.friction or (), [sliding[shape.name]] * 2, 0.0, SINGLE)
    # What lint only doubts in other people's files is a fault in ours.
    yield from (Gap(np.inf, str(finding)) for finding in usd.findings if finding.severity == "warning")


def other_figures(
    name: str, usd: Model, variant: Variant, mjcf: Model, others: Sequence[Model], by_hand: bool
) -> Check:
    """What `compare` leaves out, since one of the two formats has no place for it."""
    summary = "start, targets, speed limits, cameras, friction, and PhysX's figures against Newton's"
    return as_check(name, summary, _other_gaps(usd, variant, mjcf, others, by_hand), SINGLE)
