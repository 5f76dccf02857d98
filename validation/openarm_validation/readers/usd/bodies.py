"""Rigid bodies, and the inertial that UsdPhysics gives each."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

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


def _stated(prim: Prim, name: str) -> float:
    return number(prim, f"physics:{name}") if "PhysicsMassAPI" in schemas(prim) else 0.0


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
        volume, second = (
            tube + caps,
            np.array([across, across, tube * h**2 / 3 + caps * (h**2 + 0.75 * h * r + r**2 / 5)]),
        )
    else:
        return MASSLESS
    return Inertial(float(volume), np.zeros(3), np.diag(second.sum() - second))


def _of_collider(stage: Stage, body: Body, prim: Prim, shape: Shape) -> Inertial:
    """Its own mass counts first, then its density, its body's and its material's."""
    solid, material = _solid(shape).moved(shape.X_LS), physics_material(prim)
    if solid.mass and (mass := _stated(prim, "mass")):
        return _scaled(solid, mass * stage.kilogram / solid.mass)
    density = _stated(prim, "density") or _stated(body.prim, "density")
    density = density or (number(material, "physics:density") if material else 0.0)
    return _scaled(solid, density * stage.kilogram / stage.metre**3 or _WATER)


def body_inertial(stage: Stage, body: Body, colliders: Sequence[tuple[Prim, Shape]]) -> tuple[Inertial, MassSource]:
    """What the body leaves unstated, or states as zero, comes from its colliders."""
    prim, states = body.prim, "PhysicsMassAPI" in schemas(body.prim)
    mass = _stated(prim, "mass") * stage.kilogram
    centre = vector(prim, "physics:centerOfMass", -np.inf) if states else np.full(3, -np.inf)
    moments = vector(prim, "physics:diagonalInertia") if states else np.zeros(3)
    com = None if np.isinf(centre).all() else body.scale @ centre
    tensor = None
    if moments.any():
        axes, moments = rotation(prim, "physics:principalAxes"), np.where(moments == TRACE, 0.0, moments)
        tensor = axes @ np.diag(moments * stage.kilogram * stage.metre**2) @ axes.T
    if mass and com is not None and tensor is not None:
        return Inertial(mass, com, tensor), "inertial"

    solid = Inertial.total([_of_collider(stage, body, *each) for each in colliders] or [MASSLESS])
    solid = _scaled(solid, mass / solid.mass) if mass and solid.mass else solid
    if tensor is None:  # about the COM that is stated, as UsdPhysics has it
        shift = np.zeros(3) if com is None else com - solid.com
        tensor = solid.tensor + solid.mass * (shift @ shift * np.eye(3) - np.outer(shift, shift))
    inertial = Inertial(mass or solid.mass, solid.com if com is None else com, tensor)
    lost = not stage.whole and any("PhysicsCollisionAPI" in schemas(each) for each in prim.GetAllChildren())
    if lost and not colliders:
        return inertial, "unknown"
    if not inertial.mass and body.name != WORLD:
        stage.report("error", "phantom-mass", body.name, "states no mass; without a collider, PhysX gives it 1 kg")
    return inertial, "inertial" if mass else "geometry" if solid.mass else "nothing"
