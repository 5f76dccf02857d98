"""Sum the parts of each link into its inertial."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from openarm_pipeline.base.distance import tensor_distance
from openarm_pipeline.base.spatial import Pose, SpatialInertia
from openarm_pipeline.derive.mass.ownership import PlacedPart
from openarm_pipeline.description import Description
from openarm_pipeline.description.links import LinkSpec, Symmetrize


@dataclass(frozen=True)
class Body:
    """One link's inertial, in its frame, and the steps to it."""

    pieces: Mapping[str, SpatialInertia]
    """Each part's share."""
    raw: SpatialInertia
    """The stated inertial, or else the sum of the pieces."""
    inertia: SpatialInertia
    """`raw` after `symmetrize` and `diagonal`."""
    stated: bool

    @property
    def adjustment(self) -> float:
        """How much `symmetrize` and `diagonal` changed the tensor, relative, by the Frobenius norm."""
        return tensor_distance(self.inertia, self.raw)


def symmetrized(inertia: SpatialInertia, rule: Symmetrize) -> SpatialInertia:
    """Half the body and half its mirror image. About the COM that is (I + S I S) / 2."""
    shift = Pose(position=inertia.com if rule.about == "com" else np.zeros(3))
    half = inertia.scaled(0.5).transformed(shift.inverse())
    return SpatialInertia.from_sum([half, half.mirrored(rule.axis)]).transformed(shift)


def adjusted(inertia: SpatialInertia, link: LinkSpec) -> SpatialInertia:
    if link.symmetrize:
        inertia = symmetrized(inertia, link.symmetrize)
    return SpatialInertia(inertia.mass, inertia.com, np.diag(np.diag(inertia.tensor))) if link.diagonal else inertia


def _check_sources(d: Description, name: str, parts: Iterable[str]) -> None:
    link, key, listed = d.links[name], ("links", name), ", ".join(parts)
    if link.frame_only and (listed or link.inertial):
        raise d.error(key, f"is `frame_only`, but has {f'the parts {listed}' if listed else 'an `inertial`'}")
    if not (link.frame_only or listed or link.inertial):
        raise d.error(key, "has no mass: give it parts or an `inertial`, or say `frame_only: true`")
    if link.inertial and listed and not link.overrides_parts:
        raise d.error(
            (*key, "inertial"), f"would hide the parts {listed}; remove it, or say `overrides_parts: true` to keep it"
        )


def compose_bodies(d: Description, parts: Mapping[str, PlacedPart], masses: Mapping[str, float]) -> dict[str, Body]:
    pieces: dict[str, dict[str, SpatialInertia]] = {name: {} for name in d.links}
    for name, part in parts.items():
        for link_name, share in part.shares.items():
            pieces[link_name][name] = share.scaled(masses[name])
    bodies = {}
    for name, link in d.links.items():
        _check_sources(d, name, pieces[name])
        raw = link.inertial.inertia if link.inertial else SpatialInertia.from_sum(pieces[name].values())
        bodies[name] = Body(pieces[name], raw, adjusted(raw, link), stated=link.inertial is not None)
        idealized = link.inertial is not None and link.inertial.idealized
        if reason := raw.impossibility(idealized) or bodies[name].inertia.impossibility(idealized):
            raise d.error(("links", name), f"no real body has this inertia: {reason}")
    return bodies
