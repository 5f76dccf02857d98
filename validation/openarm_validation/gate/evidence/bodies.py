"""Each link's inertial, composed again from the parts."""

from collections.abc import Iterator, Mapping
from itertools import pairwise

import numpy as np
import pinocchio

from openarm_validation.gate.evidence import algebra
from openarm_validation.gate.evidence.algebra import SE3, Inertia
from openarm_validation.gate.evidence.crank_slider import moved_shares
from openarm_validation.readers.evidence import Cad, Evidence, Link, Part


def frames_in_cad(evidence: Evidence, cad: Cad) -> dict[str, SE3]:
    """X_CL of the stated links, of those that hang from them, and then of their ancestors and all else on those."""
    q = dict(cad.saved_at)
    q |= {name: m.multiplier * cad.saved_at.get(m.joint, 0.0) + m.offset for name, m in evidence.mimics.items()}
    roots = [name for name, link in evidence.links.items() if link.joint is None]
    steps = [
        (joint.parent, name, algebra.in_parent(joint, q.get(joint.name, 0.0)))
        for root in roots
        for name in evidence.depth_first(root)
        if (joint := evidence.links[name].joint)
    ]
    X_CL = {name: algebra.placement(frame) for name, frame in cad.frames.items()}
    upwards = [(child, parent, X_PL.inverse()) for parent, child, X_PL in reversed(steps)]
    for known, other, X in (*steps, *upwards, *steps):
        if known in X_CL and other not in X_CL:
            X_CL[other] = X_CL[known] * X
    return X_CL


def _filled_pieces(part: Part) -> list[Inertia]:
    """At unit density: each piece, placed, and without the air in its core."""
    solids = [algebra.solid(piece) for piece in part.pieces]
    for index, core in enumerate(part.cores):
        air = (1 - part.infill) * algebra.solid(core).toDynamicParameters()
        solids[index] = pinocchio.Inertia.FromDynamicParameters(solids[index].toDynamicParameters() - air)
    for index, pose in enumerate(part.poses):
        solids[index] = algebra.placement(pose).act(solids[index])
    return solids


def _beads(part: Part) -> Iterator[Inertia]:
    """Half of a rod's mass at each of its two Gauss points has the rod's inertia."""
    if part.point:
        yield algebra.solid((1, *part.point, *[0] * 6))
    for start, end in pairwise(np.array(part.line)):
        for along in (0.5 - 12**-0.5, 0.5 + 12**-0.5):
            yield algebra.solid((float(np.linalg.norm(end - start)), *(start + along * (end - start)), *[0] * 6))


def _whole(part: Part) -> Inertia:
    if part.inertial:
        return algebra.with_mass(part.allocated, algebra.stated(part.inertial))
    solids = _filled_pieces(part) or _beads(part)
    shape = algebra.total(algebra.with_mass(1.0, solid) if part.mass_each else solid for solid in solids)
    return algebra.with_mass(part.allocated, shape)


def _adjusted(inertia: Inertia, link: Link) -> Inertia:
    if (rule := link.symmetrize) and inertia.mass:
        image = algebra.mirrored_inertia(inertia, rule.axis)
        if rule.about == "com":
            image = pinocchio.Inertia(image.mass, inertia.lever, image.inertia)
        inertia = algebra.with_mass(inertia.mass, inertia + image)
    if link.diagonal:
        inertia = pinocchio.Inertia(inertia.mass, inertia.lever, np.diag(np.diag(inertia.inertia)))
    return inertia


def placed_shares(evidence: Evidence, frames: Mapping[str, Mapping[str, SE3]]) -> dict[str, dict[str, Inertia]]:
    """For each part and each of its links, that link's share of it in the link's frame."""
    wholes = {name: _whole(part) for name, part in evidence.parts.items()}
    shares: dict[str, dict[str, Inertia]] = {}
    for name, part in evidence.parts.items():
        in_file = {link: algebra.with_mass(share * part.allocated, wholes[name]) for link, share in part.link.items()}
        shares[name] = {link: frames[part.cad][link].actInv(I_C) if part.cad else I_C for link, I_C in in_file.items()}
    return shares | moved_shares(evidence, shares, frames)


def compose(evidence: Evidence, frames: Mapping[str, Mapping[str, SE3]]) -> dict[str, Inertia]:
    """In each link's own frame, unmirrored."""
    pieces: dict[str, list[Inertia]] = {name: [] for name in evidence.links}
    for shares in placed_shares(evidence, frames).values():
        for link_name, share in shares.items():
            pieces[link_name].append(share)
    return {
        name: _adjusted(algebra.stated(link.inertial) if link.inertial else algebra.total(pieces[name]), link)
        for name, link in evidence.links.items()
    }
