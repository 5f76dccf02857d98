"""A planar joint is the same as two slides and a hinge without limits, which is how other formats say one."""

from dataclasses import replace

import numpy as np

from openarm_validation.model.robot import NO_LIMIT, Link, Model

_SQUARE = 1e-6


def _chain(model: Model, name: str) -> list[Link] | None:
    """The links of the hinge and of the two slides, if they move `name` freely in a plane and do nothing else."""
    chain = [model.links[name]] if name in model.links else []
    while 0 < len(chain) < 3 and chain[-1].parent:
        chain.append(model.links[chain[-1].parent])
    joints = [link.joint for link in chain if link.joint]
    if [joint.kind for joint in joints] != ["revolute", "prismatic", "prismatic"]:
        return None
    bare = {link.name for link in chain[1:]}
    used = {n for a in model.actuators for n in a.gears} | {n for c in model.couplings for n in (c.follower, c.leader)}
    normal, first, second = (model.links[joint.link].X_WL[:3, :3] @ joint.axis for joint in joints)
    free = all(min(map(abs, j.limits)) >= NO_LIMIT and not (j.damping or j.friction or j.name in used) for j in joints)
    empty = not any(link.inertial.mass for link in chain[1:]) and not any(s.link in bare for s in model.shapes)
    alone = sum(link.parent in bare for link in (*model.links.values(), *model.sites.values())) == 2
    flat = max(abs(normal @ first), abs(normal @ second)) < _SQUARE < np.linalg.norm(np.cross(first, second))
    return chain if free and empty and alone and flat else None


def with_planar_joints(model: Model, other: Model) -> Model:
    """`model` with a planar joint wherever `other` has one and it has such a chain."""
    for planar in (joint for joint in other.joints.values() if joint.kind == "planar"):
        if chain := _chain(model, planar.link):
            moved, *slides = chain
            joint = moved.joint and replace(moved.joint, name=planar.name, kind="planar", effort=None)
            links = {name: link for name, link in model.links.items() if link not in slides}
            model = replace(model, links=links | {moved.name: replace(moved, parent=slides[1].parent, joint=joint)})
    return model
