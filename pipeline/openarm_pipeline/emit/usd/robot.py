"""One robot's layer: its bodies side by side below the root, as Isaac Lab expects them, then joints and materials."""

import math
from collections.abc import Mapping

from pxr import Gf, Sdf

from openarm_pipeline.base.spatial import Pose, SpatialInertia
from openarm_pipeline.emit.usd.bodies import body_inertias, principal_axes, with_origin
from openarm_pipeline.emit.usd.joints import add_joint, add_transmissions
from openarm_pipeline.emit.usd.prims import (
    Prim,
    apply,
    define,
    new_layer,
    place,
    put,
    put_floats,
    relate,
    rounded,
    single_quaternion,
)
from openarm_pipeline.emit.usd.shapes import add_library, add_shapes
from openarm_pipeline.emit.xml import NOTICE
from openarm_pipeline.model.robot import Camera, Robot
from openarm_validation.model.robot import TRACE

_APERTURE = 20.955  # USD's default width; only its ratio to the focal length counts
_CLIPPING = (0.01, 100.0)  # by default a camera sees nothing within a metre


def _add_inertial(prim: Prim, inertia: SpatialInertia) -> None:
    axes, moments = principal_axes(inertia)
    apply(prim, "PhysicsRigidBodyAPI", "PhysicsMassAPI")
    put_floats(prim, "physics:", {"mass": inertia.mass})
    put(prim, "point3f physics:centerOfMass", rounded(inertia.com))
    # USD takes moments of zero for none stated, and computes them from the colliders.
    put(prim, "float3 physics:diagonalInertia", tuple(max(moment, TRACE) for moment in moments))
    put(prim, "quatf physics:principalAxes", single_quaternion(axes))


def _add_camera(parent: Prim, camera: Camera) -> None:
    prim, (width, height) = define(parent, "Camera", camera.name), camera.resolution
    vertical = _APERTURE * height / width
    focal_length = vertical / 2 / math.tan(camera.fovy / 2)
    put_floats(prim, "", {"focalLength": focal_length, "horizontalAperture": _APERTURE, "verticalAperture": vertical})
    put(prim, "float2 clippingRange", _CLIPPING)
    put(prim, "custom int2 resolution", Gf.Vec2i(width, height))
    place(prim, camera.pose)


def _add_links(
    top: Prim, robot: Robot, inertias: Mapping[str, SpatialInertia], X_WL: Mapping[str | None, Pose]
) -> dict[str, Prim]:
    """A link that is no body stands below its parent, and so moves with it."""
    prims: dict[str, Prim] = {}
    for link in robot.links:
        if link.name in inertias:
            prim = prims[link.name] = define(top, "Xform", link.name)
            place(prim, X_WL[link.name])
            _add_inertial(prim, inertias[link.name])
        else:
            prim = prims[link.name] = define(prims.get(link.joint.parent or "", top), "Xform", link.name)
            prim.kind = "subcomponent"
            place(prim, link.joint.origin)
        for site in link.sites:
            place(define(prim, "Xform", site.name), site.pose)
        for camera in link.cameras:
            _add_camera(prim, camera)
    return prims


def _make_articulation(prim: Prim) -> None:
    apply(prim, "PhysicsArticulationRootAPI", "NewtonArticulationRootAPI", "PhysxArticulationAPI")
    put(prim, "bool newton:selfCollisionEnabled", True)
    put(prim, "bool physxArticulation:enabledSelfCollisions", True)


def _add_joints(top: Prim, robot: Robot, bodies: Mapping[str, Prim], X_WL: Mapping[str | None, Pose]) -> None:
    """Only the first base is fixed to the world. Others are fixed to it, so that all is one articulation.

    A floating base has no joint, and starts an articulation of its own. No articulation may lie within another.
    """
    floats = any(link.joint.floating for link in robot.links)
    scope, joints = define(top, "Scope", "joints"), {}
    carriers: dict[str | None, str | None] = {None: None}  # for each link, the body that it is or lies on
    for link in robot.links:
        parent = carriers[link.joint.parent]
        carriers[link.name] = link.name if link.name in bodies else parent
        if link.name not in bodies:
            continue
        if link.joint.floating:
            _make_articulation(bodies[link.name])
            continue
        X_PC = X_WL[parent].inverse() @ X_WL[link.name]
        joint = joints[link.joint.name] = add_joint(
            scope, link.joint, bodies.get(parent or ""), bodies[link.name], X_PC
        )
        if {(parent, link.name), (link.name, parent)} & set(robot.colliding):
            put(joint, "bool physics:collisionEnabled", True)
        if parent is None:
            carriers[None] = link.name
            _make_articulation(joint if floats else top)
    add_transmissions(robot, joints)


def _add_filters(robot: Robot, bodies: Mapping[str, Prim]) -> None:
    others: dict[str, list[Prim]] = {}
    for first, second in robot.excludes:
        if first in bodies and second in bodies:  # a frame has no colliders
            others.setdefault(first, []).append(bodies[second])
    for name, targets in others.items():
        apply(bodies[name], "PhysicsFilteredPairsAPI")
        relate(bodies[name], "physics:filteredPairs", *targets)


def _add_robot(top: Prim, robot: Robot, meshes: Mapping[str, str]) -> None:
    place(top, Pose())
    X_WL = robot.zero_poses()
    inertias = body_inertias(robot, X_WL)
    prims = _add_links(top, robot, inertias, X_WL)
    bodies = {name: prims[name] for name in inertias}
    _add_joints(top, robot, bodies, X_WL)
    _add_filters(robot, bodies)
    library = add_library(top, robot, meshes)
    for link in robot.links:
        add_shapes(prims[link.name], link, library)


def usd_file(robot: Robot, meshes: Mapping[str, str]) -> bytes:
    """`meshes` holds each mesh's path in the geometry layer."""
    layer = new_layer("usda")
    with Sdf.ChangeBlock():  # else USD sends a notice for each attribute
        top = define(layer.pseudoRoot, "Xform", robot.name)
        layer.defaultPrim, layer.documentation, top.kind = top.name, NOTICE, "component"
        _add_robot(top, with_origin(robot), meshes)
    return f"{layer.ExportToString().rstrip()}\n".encode()
