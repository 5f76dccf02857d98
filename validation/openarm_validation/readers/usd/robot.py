"""USD into a `Model`. No engine reads the file here: the dynamics are those of the figures that it states."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from pxr import UsdGeom

from openarm_validation.model.kinematics import inverse
from openarm_validation.model.newton_euler import TreeEngine
from openarm_validation.model.robot import SELF_COLLISION, WORLD, Joint, Link, Model, Shape
from openarm_validation.model.soundness import inertial_error
from openarm_validation.readers.usd.bodies import Body, body_at, body_inertial, find_bodies, unique_names
from openarm_validation.readers.usd.contents import (
    SHAPES,
    collider_of,
    excluded_pairs,
    in_link,
    read_camera,
    read_shape,
    self_collision_off,
)
from openarm_validation.readers.usd.joints import read_drive, read_mimic, read_positions
from openarm_validation.readers.usd.stage import Prim, Stage, open_stage, schemas
from openarm_validation.readers.usd.tree import Connection, build_tree, find_connections, with_world


def read_usd(path: Path, visuals: bool) -> Model | None:
    """None for a layer without a rigid body, such as one that holds only meshes."""
    with open_stage(path) as stage:
        bodies = with_world(stage, find_bodies(stage))
        if not bodies and stage.whole:
            return None
        connections = find_connections(stage, bodies)
        if not bodies or any(finding.rule == "structure" for finding in stage.findings):
            return Model(path, "USD", findings=tuple(stage.findings))
        links = build_tree(stage, bodies, connections)
        shapes = _shapes(stage, bodies, visuals)
        links |= _with_inertials(stage, bodies, links, shapes)
        frames = _frames(stage, bodies, links)
        massless = {path: frame for path, frame in frames.items() if frame.role == "link"}
        links |= {frame.name: frame for frame in massless.values()}
        cameras = [prim for prim in stage.prims if prim.GetTypeName() == "Camera"]
        named = zip(cameras, unique_names(cameras), strict=True)
        model = Model(
            path,
            "USD",
            links,
            tuple(_on_own_link(prim, shape, massless, links) for prim, shape in shapes),
            sites={frame.name: frame for frame in frames.values() if frame.role == "site"},
            excludes=frozenset(excluded_pairs(stage, bodies, connections)),
            cameras={name: read_camera(stage, prim, name, bodies) for prim, name in named},
            disabled=(SELF_COLLISION,) * self_collision_off(stage),
            engine=TreeEngine(Model(path, "USD", links)),
        )
        return replace(_with_drives(stage, model, connections), findings=tuple(dict.fromkeys(stage.findings)))


def _shapes(stage: Stage, bodies: Mapping[Any, Body], visuals: bool) -> list[tuple[Prim, Shape]]:
    """Without `visuals`, the points of what is only looked at stay on the disk."""
    shapes = []
    for prim in (each for each in stage.prims if each.IsA(UsdGeom.Gprim)):
        collider, kind = collider_of(prim, bodies), prim.GetTypeName()
        if kind in SHAPES and (collider or body_at(prim.GetPath(), bodies)):
            shapes.append((prim, read_shape(stage, prim, collider, bodies, visuals)))
        elif collider:
            stage.report(
                "warning", "unread", prim.GetName(), f"a collider of the type {kind} is left out, with its mass"
            )
    return shapes


def _with_inertials(
    stage: Stage, bodies: Mapping[Any, Body], links: Mapping[str, Link], shapes: list[tuple[Prim, Shape]]
) -> dict[str, Link]:
    colliders = defaultdict(list)
    for prim, shape in shapes:
        if shape.collides:
            colliders[shape.link].append((prim, shape))
    found = {}
    for body in bodies.values():
        inertial, source = body_inertial(stage, body, colliders[body.name])
        found[body.name] = replace(links[body.name], inertial=inertial, mass_from=source)
        stage.findings.extend(filter(None, [inertial_error(body.name, inertial)]))
    return found


def _frames(stage: Stage, bodies: Mapping[Any, Body], links: Mapping[str, Link]) -> dict[Any, Link]:
    """An Xform of the kind `subcomponent` is a link without mass, and one with nothing below it is a site."""
    xforms = [prim for prim in stage.prims if prim.GetTypeName() == "Xform" and prim.GetPath() not in bodies]
    massless = [prim for prim in xforms if prim.GetMetadata("kind") == "subcomponent"]
    names = dict(zip((prim.GetPath() for prim in massless), unique_names(massless, links), strict=True))
    sites = [
        prim
        for prim in xforms
        if not (prim.GetPath() in names or prim.IsInstance() or prim.GetAllChildren() or prim.HasAuthoredReferences())
        and prim.GetName() not in ("visuals", "collisions")  # Isaac Sim's groups, where they are empty
        and "PhysicsCollisionAPI" not in schemas(prim)
    ]
    found = {}
    for prim, name in zip((*massless, *sites), (*names.values(), *unique_names(sites)), strict=True):
        link, X_LP, _ = in_link(stage, prim, bodies)
        parent = names.get(prim.GetParent().GetPath(), link)
        role: Any = "link" if prim.GetPath() in names else "site"
        if role == "link" or parent != WORLD:
            found[prim.GetPath()] = Link(name, parent, links[link].X_WL @ X_LP, role=role, mass_from="inertial")
    return found


def _on_own_link(prim: Prim, shape: Shape, massless: Mapping[Any, Link], links: Mapping[str, Link]) -> Shape:
    """A shape may stand below a link that is no body."""
    while prim and massless and "PhysicsRigidBodyAPI" not in schemas(prim):
        if frame := massless.get(prim.GetPath()):
            return replace(shape, link=frame.name, X_LS=inverse(frame.X_WL) @ links[shape.link].X_WL @ shape.X_LS)
        prim = prim.GetParent()
    return shape


def _with_drives(stage: Stage, model: Model, connections: list[Connection]) -> Model:
    prims = {connection.name: connection.prim for connection in connections}
    joints: list[tuple[Prim, Joint]] = [
        (prims[name] if name in prims else prims[name.rpartition(":")[0]], joint)
        for name, joint in model.joints.items()
        if joint.scalar
    ]
    by_path = {prim.GetPath(): joint for prim, joint in joints}
    keys: dict[str, dict[str, float]] = defaultdict(dict)
    for prim, joint in joints:
        for key, position in read_positions(stage, prim, joint):
            keys[key][joint.name] = position
    if any(prim.GetTypeName() in ("MjcActuator", "MjcTendon", "NewtonActuator") for prim in stage.prims):
        stage.report("warning", "unread", "", "actuators and tendons that are prims of their own are left out")
    return replace(
        model,
        actuators=tuple(filter(None, (read_drive(stage, *each) for each in joints))),
        couplings=tuple(filter(None, (read_mimic(stage, *each, by_path) for each in joints))),
        keys={key: positions for key, positions in keys.items() if any(positions.values())},
    )
