"""What stands below the bodies: shapes, frames and cameras, and which bodies never collide."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, product
from typing import Any

import numpy as np

from openarm_validation.model.kinematics import inverse, pose
from openarm_validation.model.robot import WORLD, Array, Camera, LinkPair, Shape, link_pair
from openarm_validation.readers.usd.bodies import Body, body_at, bound_material, physics_material
from openarm_validation.readers.usd.stage import (
    Prim,
    Stage,
    axis_index,
    name_of,
    number,
    schemas,
    targets,
    value,
    vector,
)
from openarm_validation.readers.usd.tree import Connection

SHAPES = ("Mesh", "Cube", "Sphere", "Cylinder", "Capsule", "Cone", "Plane")
_CONE_SIDES = np.linspace(0, 2 * np.pi, 64, endpoint=False)
_UNIT_CONE = np.vstack([np.c_[np.cos(_CONE_SIDES), np.sin(_CONE_SIDES), np.full_like(_CONE_SIDES, -0.5)], [0, 0, 0.5]])


def in_link(stage: Stage, prim: Prim, bodies: Mapping[Any, Body]) -> tuple[str, Array, Array]:
    """The link that carries a prim, X_LP, and the prim's scale."""
    body, (X_WP, scale) = body_at(prim.GetPath(), bodies), stage.placement(prim)
    return (body.name, inverse(body.X_WB) @ X_WP, scale) if body else (WORLD, X_WP, scale)


def collider_of(prim: Prim, bodies: Mapping[Any, Body]) -> Prim | None:
    """The prim that makes a shape collide: itself, or a group within its body."""
    while prim and "PhysicsCollisionAPI" not in schemas(prim):
        prim = None if prim.GetPath() in bodies else prim.GetParent()
    return prim if prim and value(prim, "physics:collisionEnabled", True) else None


def _points(stage: Stage, prim: Prim, link: str) -> Array | None:
    points = np.array(value(prim, "points", ()), dtype=float)
    if points.ndim == 2 and points.shape[1:] == (3,) and len(points) and np.isfinite(points).all():
        return points
    if stage.whole:
        stage.report("error", "mesh", link, f"{prim.GetPath()} has no points, or one that is not finite")
    return None


def _color(prim: Prim) -> tuple[float, ...]:
    """That of a preview surface; nothing for other shaders."""
    material = bound_material(prim, "material:binding")
    for shader in material.GetChildren() if material else ():
        if value(shader, "info:id") == "UsdPreviewSurface":
            return (*vector(shader, "inputs:diffuseColor", 0.18).tolist(), number(shader, "inputs:opacity", 1.0))
    return ()


def read_shape(stage: Stage, prim: Prim, collider: Prim | None, bodies: Mapping[Any, Body], visuals: bool) -> Shape:
    """Round shapes stay round under an uneven scale, as in PhysX, and take the largest."""
    (link, X_LS, scale), kind = in_link(stage, prim, bodies), prim.GetTypeName().lower()
    stretch, points = np.abs(np.diag(scale)), None
    if kind == "mesh":
        size, points = np.ones(3), _points(stage, prim, link) if collider or visuals else None
    elif kind == "cube":
        kind, size = "box", stretch * number(prim, "size", 2.0) / 2
    elif kind == "sphere":
        size = np.array([number(prim, "radius", 1.0) * stretch.max()])
    else:
        axis = axis_index(prim, "axis", "Z")
        onto_axis = np.roll(np.eye(3), axis + 1, axis=0)  # takes Z there
        radius = number(prim, "radius", 0.5 if kind == "capsule" else 1.0)
        height = number(prim, "height", 1.0 if kind == "capsule" else 2.0)
        if kind == "cone":
            kind, size, points = "mesh", np.ones(3), _UNIT_CONE * (radius, radius, height) @ onto_axis.T
        else:
            size = np.array([radius * np.delete(stretch, axis).max(), height * stretch[axis] / 2])
            X_LS = X_LS @ pose(onto_axis, np.zeros(3))
    if not (size > 0).all():
        stage.report("error", "geometry", link, f"{prim.GetPath()} needs a size above zero")
    material = collider and physics_material(prim)
    if collider and kind == "mesh" and str(how := value(collider, "physics:approximation", "")).startswith("bounding"):
        stage.report("warning", "unread", link, f"{name_of(prim)} collides as its {how}, and is read as its hull")
    return Shape(
        name_of(prim.GetParent() if prim.IsInstanceProxy() and prim.GetParent().IsInstance() else prim),
        link,
        kind,
        size,
        X_LS,
        collides=collider is not None,
        mesh=str(prim.GetPath()) if kind == "mesh" else None,
        vertices=None if points is None else points @ scale.T,
        color=None if collider else _color(prim),
        friction=(number(material, "physics:staticFriction"), number(material, "physics:dynamicFriction"))
        if material
        else None,
    )


def read_camera(stage: Stage, prim: Prim, name: str, bodies: Mapping[Any, Body]) -> Camera:
    link, X_LC, _ = in_link(stage, prim, bodies)
    fovy = 2 * math.atan2(number(prim, "verticalAperture", 15.2908) / 2, number(prim, "focalLength", 50.0))
    pixels = np.ravel(value(prim, "resolution", ()))
    stated = len(pixels) == 2 and pixels.dtype.kind == "i"
    return Camera(name, link, X_LC, fovy, (int(pixels[0]), int(pixels[1])) if stated else None)


def self_collision_off(stage: Stage) -> bool:
    """Whether an articulation switches it off, for either engine."""
    roots = [prim for prim in stage.prims if any(name.endswith("ArticulationRootAPI") for name in schemas(prim))]
    switches = ("physxArticulation:enabledSelfCollisions", "newton:selfCollisionEnabled")
    return any(not value(prim, name, True) for prim in roots for name in switches)


def excluded_pairs(stage: Stage, bodies: Mapping[Any, Body], connections: Sequence[Connection]) -> Iterator[LinkPair]:
    """The two bodies of a joint, filtered pairs, and collision groups that filter each other."""

    def links(paths: Sequence[Any]) -> set[str]:
        above = {body.name for path in paths if (body := body_at(path, bodies))}
        groups = [path for path in paths if path not in bodies]
        return above | {body.name for group in groups for own, body in bodies.items() if own.HasPrefix(group)}

    def members(path: Any) -> set[str]:
        if not (group := stage.usd.GetPrimAtPath(path)):
            return set()
        inside, outside = (links(targets(group, f"collection:colliders:{key}")) for key in ("includes", "excludes"))
        return inside - outside

    pairs = [joint.ends for joint in connections if not value(joint.prim, "physics:collisionEnabled")]
    for prim in stage.prims:
        if "PhysicsFilteredPairsAPI" in schemas(prim):
            pairs += product(links([prim.GetPath()]), links(targets(prim, "physics:filteredPairs")))
        if prim.GetTypeName() == "PhysicsCollisionGroup":
            others = {name for path in targets(prim, "physics:filteredGroups") for name in members(path)}
            if value(prim, "physics:invertFilteredGroups"):
                others = {body.name for body in bodies.values()} - others
            pairs += product(members(prim.GetPath()), others)
    if self_collision_off(stage):
        pairs += combinations((body.name for body in bodies.values()), 2)
    return (link_pair(first, second) for first, second in pairs if first != second)
