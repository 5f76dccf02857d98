"""Boxes and capsules around collision shapes, for engines in which each distinct mesh is costly."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from openarm_pipeline.base.mesh import Mesh
from openarm_pipeline.base.spatial import Array, Pose
from openarm_pipeline.description import Description
from openarm_pipeline.description.link_poses import joint_pose
from openarm_pipeline.model.robot import Shape
from openarm_pipeline.model.shapes import LinkShapes, slab_points

_MOST_MESHES = 4  # a link with more has them merged
_CUTS = (0.0, 0.45, 0.7, 0.85, 1.0)  # of a merged finger, from root to tip, which needs the closest fit
_STEEPEST = math.pi / 4
_THINNEST = 1e-4  # m; MuJoCo refuses a size of zero


def _micrometres(lengths: Array) -> Array:
    # Rounding the noise away first makes every machine fall on the same side of a half.
    return np.round(np.round(lengths, 10), 6)


def box_around(points: Array, axes: Array) -> Shape:
    """The least box whose edges are the columns of `axes`."""
    local = points @ axes
    low, high = _micrometres(local.min(axis=0)), _micrometres(local.max(axis=0))
    return Shape("box", Pose(axes, axes @ (low + high) / 2), tuple(np.maximum(high - low, _THINNEST).tolist()))


def capsule_around(points: Array, axes: Array) -> Shape:
    """The shortest of the thinnest capsules along the last column of `axes`, through the middle of the points."""
    local = points @ axes
    middle = _micrometres((local.min(axis=0) + local.max(axis=0))[:2] / 2)
    across = np.linalg.norm(local[:, :2] - middle, axis=1)
    radius = max(float(_micrometres(across.max())) + 1e-6, _THINNEST)
    cap = np.sqrt(radius**2 - across**2)
    low, high = _micrometres(np.array([(local[:, 2] + cap).min(), (local[:, 2] - cap).max()]))
    pose = Pose(axes, axes @ [*middle, (low + high) / 2])
    return Shape("capsule", pose, (radius, float(high - low))) if high > low else Shape("sphere", pose, (radius,))


def _volume(shape: Shape) -> float:
    radius = shape.size[0]
    return (
        math.prod(shape.size) if shape.kind == "box" else math.pi * radius**2 * (4 / 3 * radius + sum(shape.size[1:]))
    )


def _least_around(points: Array) -> Shape:
    capsules = (capsule_around(points, np.roll(np.eye(3), turn, axis=1)) for turn in range(3))
    return min(box_around(points, np.eye(3)), *capsules, key=lambda shape: float(f"{_volume(shape):.9g}"))


def _slope_half_way(x: Array, y: Array) -> float:
    """Of the upper edge of the points' hull. A line across the middle is swung up about each of its ends in turn."""
    middle = (x.min() + x.max()) / 2
    left, right = np.flatnonzero(x < middle + 1e-9), np.flatnonzero(x >= middle + 1e-9)
    if not len(right):
        return 0.0
    a, tried = left[y[left].argmax()], set()
    while a not in tried:
        tried.add(a)
        b = right[((y[right] - y[a]) / (x[right] - x[a])).argmax()]
        a = left[((y[b] - y[left]) / (x[b] - x[left])).argmin()]
    return float((y[b] - y[a]) / (x[b] - x[a]))


def finger_box(points: Array, axes: Array) -> Shape:
    """A box whose front lies on the points' hull half-way along them, so that it grips where they do.

    The columns of `axes` are across the finger, the way that it closes, and along it.
    """
    _, front, along = (points @ axes).T
    tilt = math.atan(_slope_half_way(along, front))
    return box_around(points, axes @ Pose.from_axis_angle((-1, 0, 0), tilt if abs(tilt) < _STEEPEST else 0.0).rotation)


def _meshes(shapes: Sequence[Shape]) -> list[Mesh]:
    return [shape.mesh.mesh.transformed(shape.pose) for shape in shapes if shape.mesh]


def finger_axes(d: Description, shapes: Mapping[str, LinkShapes]) -> dict[str, Array]:
    """For each link that grips, in its frame: across it, the way that it closes, and from its root to its tip."""
    if d.gripper is None:
        return {}
    found = {}
    for name in d.gripper.joints:
        link, joint = d.joint_links[name], d.joints[name]
        own = shapes[link].collisions
        points = np.vstack([(0, 0, 0), *(s.pose.position for s in own), *(mesh.vertices for mesh in _meshes(own))])
        axis, middle = np.array(joint.axis), (points.min(axis=0) + points.max(axis=0)) / 2
        flat = np.eye(3) - np.outer(axis, axis)
        if joint.type == "prismatic" or np.linalg.norm(flat @ middle) < _THINNEST:
            along = flat[np.argmax(np.round(np.ptp(points @ flat, axis=0), 9) + 1e-12 * flat.diagonal())]
            along = along * math.copysign(1, along @ middle)
        else:
            along = flat @ middle
        along = along / np.linalg.norm(along)
        closing = -d.gripper.direction * (axis if joint.type == "prismatic" else np.cross(axis, along))
        found[link] = np.column_stack([np.cross(closing, along), closing, along])
        if len(d.gripper.joints) == 1:  # the other jaw is the hand, which comes the other way
            found[joint.parent] = joint_pose(joint, d.gripper.closed).rotation @ found[link] * (-1, -1, 1)
    return found


def _like(original: Shape, fitted: Shape) -> Shape:
    return replace(fitted, pad=original.pad, contact=original.contact, name=original.name)


def _finger_slices(meshes: Sequence[Shape], axes: Array) -> Iterator[Shape]:
    """Each slice takes its settings from a shape in it, a pad if there is one."""
    local = [mesh.transformed(Pose(axes.T)) for mesh in _meshes(meshes)]
    heights = np.concatenate([mesh.vertices[:, 2] for mesh in local])
    for low, high in pairwise(np.interp(_CUTS, (0, 1), (heights.min(), heights.max()))):
        cut = [(shape, slab_points(mesh, 2, low, high)) for shape, mesh in zip(meshes, local, strict=True)]
        if inside := [shape for shape, points in cut if len(points)]:
            points = np.vstack([points for _, points in cut]) @ axes.T
            yield _like(max(inside, key=lambda shape: shape.pad), finger_box(points, axes))


def _around_cylinder(cylinder: Shape, rolls: bool) -> Shape:
    radius, length = cylinder.size
    capsule = replace(cylinder, kind="capsule")
    box = replace(cylinder, kind="box", size=(2 * radius, 2 * radius, length))
    return capsule if rolls else min(capsule, box, key=_volume)


def _simplified(shapes: Sequence[Shape], axes: Array | None, rolls: bool) -> Iterator[Shape]:
    meshes = [shape for shape in shapes if shape.mesh]
    for shape in shapes:
        if not shape.mesh:
            yield _around_cylinder(shape, rolls) if shape.kind == "cylinder" else shape
        elif len(meshes) <= _MOST_MESHES:
            points = shape.pose.apply(shape.mesh.mesh.vertices)
            yield _like(shape, _least_around(points) if axes is None else finger_box(points, axes))
    if len(meshes) > _MOST_MESHES and axes is not None:
        yield from _finger_slices(meshes, axes)
    elif len(meshes) > _MOST_MESHES:
        yield _like(meshes[0], _least_around(Mesh.from_union(_meshes(meshes)).vertices))


def primitive_shapes(d: Description, shapes: Mapping[str, LinkShapes]) -> dict[str, LinkShapes]:
    """Each link's shapes, colliding only as boxes, capsules and spheres."""
    axes = finger_axes(d, shapes)
    wheels = {name for name, link in d.links.items() if link.joint and link.joint.type == "continuous"}
    return {
        name: replace(own, collisions=tuple(_simplified(own.collisions, axes.get(name), name in wheels)), splits=())
        for name, own in shapes.items()
    }
