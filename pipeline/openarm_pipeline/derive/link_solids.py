"""The robot's CAD parts as solids, put together through the description's joints."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from openarm_pipeline.base.spatial import Pose
from openarm_pipeline.derive.cad_frames import OpenCad, cad_of
from openarm_pipeline.derive.derivation import Derivation
from openarm_pipeline.description import Description
from openarm_pipeline.description.link_poses import spread_frames, with_mimics
from openarm_pipeline.description.yaml_file import Key
from openarm_pipeline.geometry.contact.solid import Solid


@dataclass(frozen=True)
class Owner:
    link: str
    part: str | None
    """The entry of `parts`; none for a link's `visuals`."""


@dataclass(frozen=True)
class LinkSolids:
    """Everything is in the frame of its chain's root, with the joints at the `positions` that the CAD is saved in.

    A body is a set of links that fixed joints hold together, named after its first.
    """

    positions: Mapping[str, float]
    poses: Mapping[str, Pose]
    body_of: Mapping[str, str]
    rigid: Mapping[str, Sequence[Solid]]
    """By body."""
    bridges: Mapping[str, Sequence[Solid]]
    """By body: what may hold its parts together without being fixed to them, such as a linkage or an ignored part."""
    owners: Mapping[Solid, Owner]


def _bodies(d: Description) -> dict[str, str]:
    body_of: dict[str, str] = {}
    for chain in d.chains().values():
        for link in chain:
            joint = d.links[link].joint
            body_of[link] = body_of[joint.parent] if joint and joint.type == "fixed" else link
    return body_of


def _solids(derivation: Derivation, key: Key, cad: OpenCad, X_WC: Pose) -> Iterator[Solid]:
    # Only the meshes that are drawn anyway, so that a released lock serves, and the result is the same without the CAD.
    meshes = derivation.require_assets().part_meshes.get(cad.name, {})
    for part in derivation.claimed[key]:
        inertia = part.unit_inertia.transformed(X_WC)
        if part.path in meshes:
            yield Solid(part.path, meshes[part.path].transformed(X_WC), inertia)
        else:
            yield Solid.from_inertia(part.path, inertia)


def link_solids(derivation: Derivation) -> LinkSolids:
    d, cads = derivation.description, derivation.cads
    saved = {joint: q for cad in d.cad.values() for joint, q in cad.saved_at.items()}
    poses, body_of = spread_frames(d, dict.fromkeys(d.chains(), Pose()), saved), _bodies(d)
    rigid: dict[str, list[Solid]] = defaultdict(list)
    bridges: dict[str, list[Solid]] = defaultdict(list)
    owners: dict[Solid, Owner] = {}

    def placed(key: Key, cad: OpenCad, link: str) -> list[Solid]:
        return list(_solids(derivation, key, cad, poses[link] @ cad.frames[link].inverse()))

    def add(solids: list[Solid], owner: Owner) -> None:
        rigid[body_of[owner.link]] += solids
        owners.update(dict.fromkeys(solids, owner))

    moving = derivation.mechanism.moving_parts if derivation.mechanism else ()
    for name, part in d.parts.items():
        for link in part.link:
            if not part.select:
                stated = derivation.parts[name].shares[link].transformed(poses[link])
                bridges[body_of[link]].append(Solid.from_inertia(name, stated))
            elif name in moving or len({body_of[other] for other in part.link}) > 1:
                bridges[body_of[link]] += placed(("parts", name), cad_of(cads, part), link)
            else:
                add(placed(("parts", name), cad_of(cads, part), link), Owner(link, name))
                break
    for name, spec in d.links.items():
        for index, visual in enumerate(spec.visuals):
            if visual.parts:
                add(placed(("links", name, "visuals", index), cad_of(cads, visual.parts), name), Owner(name, None))
    for name, cad in cads.items():
        for root in cad.frames.keys() & d.chains().keys():
            ignored = [s for i in range(len(d.cad[name].ignore)) for s in placed(("cad", name, "ignore", i), cad, root)]
            for body in rigid.keys() & d.chains()[root]:
                bridges[body] += ignored
    return LinkSolids(with_mimics(d, saved), poses, body_of, dict(rigid), dict(bridges), owners)
