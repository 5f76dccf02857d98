"""Which links overlap at given poses.

MuJoCo finds the contacts for every format, so that a difference comes from the files and not from two collision
libraries. An MJCF collides under its own rules. Other formats' shapes go into a MuJoCo model of loose bodies, one for
each link. Meshes count as their convex hulls.
"""

from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import combinations, product
from typing import Any

import mujoco
import numpy as np
import pinocchio

from openarm_validation.model.engines import MujocoEngine, mujoco_warnings
from openarm_validation.model.kinematics import link_poses
from openarm_validation.model.robot import SCENERY, WORLD, Array, LinkPair, Model, Shape, link_pair
from openarm_validation.model.shapes import vertices

Overlaps = dict[LinkPair, float]

_PRIMITIVES = ("sphere", "box", "cylinder", "capsule")


class NoContacts(Exception):
    """Contacts cannot be found for this model; the message says why."""


def overlaps(model: Model, joints: Sequence[str], q: Array, excludes: Collection[LinkPair] = ()) -> list[Overlaps]:
    """For each row of `q`, how deep each pair of links overlaps, in metres. `excludes` adds to the model's own."""
    shapes = _solids(model)
    if absent := [shape for shape in shapes if shape.kind == "mesh" and vertices(shape) is None]:
        raise NoContacts(f"{absent[0].mesh} cannot be read")
    if isinstance(model.engine, MujocoEngine):
        found = _collide(model.engine.model, model.engine.bodies, model.engine.positions(joints, q))
    elif model.format == "MJCF":
        raise NoContacts("MuJoCo refuses the file")
    else:
        links = list(dict.fromkeys(shape.link for shape in shapes))
        if len(links) < 2:
            return [{} for _ in q]
        loose = _loose_bodies(model)
        X_WL = link_poses(model, joints, q)
        found = _collide(loose, [WORLD, *links], np.hstack([_free_qpos(X_WL[name]) for name in links]))
    return [{pair: depth for pair, depth in row.items() if pair not in excludes} for row in found]


def _solids(model: Model) -> list[Shape]:
    return [shape for shape in model.shapes if shape.collides and shape.kind != "plane"]


@lru_cache(maxsize=1)
def _loose_bodies(model: Model) -> Any:
    """Kept, since a planner asks hundreds of times and the hulls of dense meshes take seconds."""
    spec, shapes, bodies = mujoco.MjSpec(), _solids(model), {}
    for number, name in enumerate(dict.fromkeys(shape.link for shape in shapes)):
        bodies[name] = spec.worldbody.add_body(name=str(number), mass=1, inertia=[1, 1, 1], ipos=[0, 0, 0])
        bodies[name].explicitinertial = True
        bodies[name].add_freejoint()
    meshes: dict[tuple[object, ...], str] = {}
    for shape in shapes:
        if shape.kind not in (*_PRIMITIVES, "mesh"):
            raise NoContacts(f"{shape.link} has a <{shape.kind}>, which is not part of URDF")
        placed = _free_qpos(shape.X_LS[None])[0]
        kind = getattr(mujoco.mjtGeom, f"mjGEOM_{shape.kind.upper()}")
        geom = bodies[shape.link].add_geom(type=kind, pos=placed[:3], quat=placed[3:])
        if shape.kind != "mesh":
            geom.size[: len(shape.size)] = shape.size
            continue
        key = (shape.file or shape.mesh, *shape.size)
        if key not in meshes:
            meshes[key] = str(len(meshes))
            spec.add_mesh(name=meshes[key], uservert=np.ravel(np.asarray(vertices(shape))).tolist())
        geom.meshname = meshes[key]
    for first, second in {*(model.excludes or ()), *never_tested(model)}:
        if first in bodies and second in bodies:
            spec.add_exclude(bodyname1=bodies[first].name, bodyname2=bodies[second].name)
    try:
        with mujoco_warnings():
            return spec.compile()
    except ValueError as error:
        raise NoContacts(f"MuJoCo cannot use a collision shape ({str(error).splitlines()[0]})") from None


def never_tested(model: Model) -> set[LinkPair]:
    """Pairs of solid links that need no exclude: welded together, or on the two sides of a joint.

    MuJoCo does test a link against a parent that is fixed to the world, and so does a URDF that has an SRDF.
    """
    members: dict[str, list[str]] = {}
    for name in dict.fromkeys(shape.link for shape in model.shapes if shape.collides):
        members.setdefault(model.heads[name], []).append(name)
    pairs: set[LinkPair] = set()
    for head, names in members.items():
        pairs.update(link_pair(*pair) for pair in combinations(names, 2))
        parent = model.links[head].parent
        # Bare links that only chain two joints, as in a universal joint, are looked through.
        while parent and model.links[parent].joint and parent not in members and not model.links[parent].inertial.mass:
            parent = model.links[parent].parent
        if parent and (model.heads[parent] != WORLD or model.excludes is None):
            pairs.update(link_pair(*pair) for pair in product(names, members.get(model.heads[parent], ())))
    return pairs


def masked_pairs(model: Model, compiled: Any) -> tuple[set[LinkPair], bool]:
    """The pairs of links that an MJCF's contype, conaffinity and flags keep from colliding, whatever their poses.

    Also whether that says all: every other pair that MuJoCo tests then collides with all its shapes.
    """
    geoms: dict[str, list[int]] = {}
    for index, shape in enumerate(model.shapes):
        if shape.collides and shape.kind not in SCENERY:
            geoms.setdefault(shape.link, []).append(index)
    touch = compiled.geom_contype[:, None] & compiled.geom_conaffinity != 0
    touch[compiled.pair_geom1, compiled.pair_geom2] = True
    touch = (touch | touch.T) & {"contact", "constraint"}.isdisjoint(model.disabled)
    if not geoms:
        return set(), not compiled.npair
    # For each two links, whether any and whether all of their pairs of shapes may touch.
    names = sorted(geoms)
    order, starts = np.concatenate([geoms[n] for n in names]), np.cumsum([0, *(len(geoms[n]) for n in names[:-1])])
    touch = touch[np.ix_(order, order)]
    some, every = (op.reduceat(op.reduceat(touch, starts), starts, axis=1) for op in (np.logical_or, np.logical_and))
    untested = never_tested(model) | (model.excludes or set())
    masked, partly = (
        {(names[i], names[j]) for i, j in np.argwhere(np.triu(which, 1)).tolist()} - untested
        for which in (~some, some & ~every)
    )
    return masked, not compiled.npair and not partly


def _free_qpos(X: Array) -> Array:
    return np.array([pinocchio.SE3ToXYZQUAT(pinocchio.SE3(each)) for each in X])[:, [0, 1, 2, 6, 3, 4, 5]]


def _collide(model: Any, bodies: Sequence[str], positions: Array) -> list[Overlaps]:
    data = mujoco.MjData(model)
    found = []
    with mujoco_warnings() as messages:
        for qpos in positions:
            data.qpos = qpos
            try:
                mujoco.mj_kinematics(model, data)
                mujoco.mj_flex(model, data)
                mujoco.mj_collision(model, data)
            except mujoco.FatalError as error:
                raise NoContacts(str(error).splitlines()[0]) from None
            deepest: Overlaps = {}
            geoms, distances = data.contact.geom, data.contact.dist
            touching = (distances < 0) & (geoms >= 0).all(axis=1)
            for (i, j), distance in zip(model.geom_bodyid[geoms[touching]].tolist(), distances[touching], strict=True):
                pair = link_pair(bodies[i], bodies[j])
                deepest[pair] = max(deepest.get(pair, 0.0), -float(distance))
            found.append(deepest)
    if messages:
        raise NoContacts(messages[0])
    return found
