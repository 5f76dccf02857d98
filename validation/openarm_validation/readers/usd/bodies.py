"""Rigid bodies, and the inertial that UsdPhysics gives each."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from openarm_validation.model.kinematics import inverse
from openarm_validation.model.robot import MASSLESS, TRACE, WORLD, Array, Inertial, MassSource, Shape
from openarm_validation.readers.usd.stage import Prim, Stage, name_of, number, rotation, schemas, target, value, vector

_WATER = 1000.0  # kg/m³, where no density is stated


@dataclass(frozen=True, eq=False)
class Body:
    """`X_WB` is where the file draws it. `scale` takes its own coordinates to metres."""

    name: str
    prim: Prim
    X_WB: Array
    scale: Array


def unique_names(prims: Sequence[Prim], taken: Iterable[str] = ()) -> list[str]:
    """A prim goes by its path where another has its name."""
    names = [name_of(prim) for prim in prims]
    counts = Counter([*names, *taken])
    return [name if counts[name] == 1 else str(prim.GetPath()) for prim, name in zip(prims, names, strict=True)]


def find_bodies(stage: Stage) -> dict[Any, Body]:
    """By path. One that is switched off is no body, but part of what it stands below."""
    prims = [p for p in stage.prims if "PhysicsRigidBodyAPI" in schemas(p) and value(p, "physics:rigidBodyEnabled", 1)]
    named = zip(prims, unique_names(prims), strict=True)
    return {prim.GetPath(): Body(name, prim, *stage.placement(prim)) for prim, name in named}


def body_at(path: Any, bodies: Mapping[Any, Body]) -> Body | None:
    """The body that a prim is, or stands below."""
    return next((bodies[each] for each in reversed(path.GetPrefixes()) if each in bodies), None)


def bound_material(prim: Prim, binding: str) -> Prim | None:
    while prim and not (path := target(prim, binding)):
        prim = prim.GetParent()
    return (prim and prim.GetStage().GetPrimAtPath(path)) or None


def physics_material(prim: Prim) -> Prim | None:
    for binding in ("material:binding:physics", "material:binding"):
        material = bound_material(prim, binding)
        if material and any(name in ("PhysicsMaterialAPI", "NewtonMaterialAPI") for name in schemas(material)):
            return material
    return None


def _density(prim: Prim) -> float:
    return number(prim, "physics:density") if "PhysicsMassAPI" in schemas(prim) else 0.0


def _scaled(inertial: Inertial, factor: float) -> Inertial:
    return Inertial(inertial.mass * factor, inertial.com, inertial.tensor * factor)


def _solid(shape: Shape) -> Inertial:
    """At a density of one, in the shape's frame. A mesh counts as its hull."""
    size = shape.size
    if shape.kind == "mesh" and shape.vertices is not None:
        if np.linalg.matrix_rank(shape.vertices - shape.vertices[0]) < 3:
            return MASSLESS  # flat, and Qhull refuses it
        import trimesh

        hull = trimesh.convex.convex_hull(shape.vertices)
        return Inertial(float(hull.volume), np.array(hull.center_mass), np.array(hull.moment_inertia))
    # Each second moment is the integral of x², y² or z² over the volume.
    if shape.kind == "box":
        volume = 8 * size.prod()
        second = volume * size**2 / 3
    elif shape.kind == "sphere":
        volume = 4 / 3 * np.pi * size[0] ** 3
        second = np.full(3, volume * size[0] ** 2 / 5)
    elif shape.kind in ("cylinder", "capsule"):
        r, h = size
        tube, caps = 2 * np.pi * r**2 * h, 4 / 3 * np.pi * r**3 * (shape.kind == "capsule")
        across = (tube / 4 + caps / 5) * r**2
        along = tube * h**2 / 3 + caps * (h**2 + 0.75 * h * r + r**2 / 5)
        volume, second = tube + caps, np.array([across, across, along])
    else:
        return MASSLESS
    return Inertial(float(volume), np.zeros(3), np.diag(second.sum() - second))


def _statement(prim: Prim) -> tuple[float, Array | None, Array | None]:
    """Mass, COM and principal moments, in the file's units. None stands for what it leaves out, or states as zero."""
    if "PhysicsMassAPI" not in schemas(prim):
        return 0.0, None, None
    com, moments = vector(prim, "physics:centerOfMass", -np.inf), vector(prim, "physics:diagonalInertia")
    return number(prim, "physics:mass"), None if np.isinf(com).all() else com, moments if moments.any() else None


def _as_stated(stage: Stage, prim: Prim, scale: Array, solid: Inertial) -> Inertial:
    """`solid`, in the frame of a body or a collider, with what that prim states in its place."""
    mass, centre, moments = _statement(prim)
    mass, com = mass * stage.kilogram or solid.mass, solid.com if centre is None else scale @ centre
    solid = _scaled(solid, mass / solid.mass) if solid.mass else solid
    if moments is not None:
        axes, moments = rotation(prim, "physics:principalAxes"), np.where(moments == TRACE, 0.0, moments)
        tensor = axes @ np.diag(moments * stage.kilogram * stage.metre**2) @ axes.T
    else:  # about the COM that is stated, as UsdPhysics has it
        shift = com - solid.com
        tensor = solid.tensor + solid.mass * (shift @ shift * np.eye(3) - np.outer(shift, shift))
    return Inertial(mass, com, tensor)


def _of_collider(stage: Stage, body: Body, prim: Prim, shape: Shape) -> Inertial:
    """Its own density counts first, then its body's and its material's."""
    density, material = _density(prim) or _density(body.prim), physics_material(prim)
    density = density or (number(material, "physics:density") if material else 0.0)
    solid = _scaled(_solid(shape), density * stage.kilogram / stage.metre**3 or _WATER)
    X_WP, scale = stage.placement(prim)
    X_BP = inverse(body.X_WB) @ X_WP
    return _as_stated(stage, prim, scale, solid.moved(inverse(X_BP) @ shape.X_LS)).moved(X_BP)


def body_inertial(stage: Stage, body: Body, colliders: Sequence[tuple[Prim, Shape]]) -> tuple[Inertial, MassSource]:
    """What the body leaves unstated comes from its colliders."""
    prim, (mass, com, moments) = body.prim, _statement(body.prim)
    if mass and com is not None and moments is not None:
        return _as_stated(stage, prim, body.scale, MASSLESS), "inertial"
    solid = Inertial.total([_of_collider(stage, body, *each) for each in colliders] or [MASSLESS])
    inertial = _as_stated(stage, prim, body.scale, solid)
    lost = not stage.whole and any("PhysicsCollisionAPI" in schemas(each) for each in prim.GetAllChildren())
    if lost and not colliders:
        return inertial, "unknown"
    if not inertial.mass and body.name != WORLD:
        stage.report("error", "phantom-mass", body.name, "states no mass; without a collider, PhysX gives it 1 kg")
    return inertial, "inertial" if mass else "geometry" if solid.mass else "nothing"
