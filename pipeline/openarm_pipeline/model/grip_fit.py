"""Whether the fingers collide where they are drawn.

The closed gripper is looked at along the way that each finger closes. The gripping surface is what sees the opposite
finger, in the half farther from the joint; the collision shapes should begin where it does.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from openarm_pipeline.base.mesh import Mesh
from openarm_pipeline.base.reuse import reusable
from openarm_pipeline.base.spatial import Array, Pose
from openarm_pipeline.base.warnings import BuildWarning
from openarm_pipeline.description import Description
from openarm_pipeline.description.link_poses import joint_pose
from openarm_pipeline.description.links import JointSpec
from openarm_pipeline.geometry import convex_hull
from openarm_pipeline.geometry.contact.rays import RayTree
from openarm_pipeline.geometry.contact.solid import Surface
from openarm_pipeline.geometry.hull import is_flat
from openarm_pipeline.model.robot import Shape
from openarm_pipeline.model.shapes import LinkShapes

_FAR_OFF = 3e-3  # m
_SHARE = 0.25  # of the gripping surface; ribs and screw holes are less
_FACING = 0.7  # the least cosine between a surface's normal and the way that it closes
_POINTS = 1500
_HULL_VERTICES = 64
_CLEAR = 1e-4  # m; rays start this far from their own surface


@dataclass(frozen=True)
class _Jaw:
    """A finger of the closed gripper, or the hand opposite a single one. All is in the hand's frame."""

    link: str
    drawn: Mesh | None
    colliding: Mesh | None
    slides: bool
    origin: Array
    axis: Array
    """Of the joint, pointing so that a positive motion closes this jaw on the other."""


def grip_warnings(d: Description, shapes: Mapping[str, LinkShapes]) -> Iterator[BuildWarning]:
    if d.gripper is None:
        return

    def jaw(link: str, X_HL: Pose, joint: JointSpec, way: int) -> _Jaw:
        drawn = _union([shape for shape in shapes[link].visuals if shape.mesh], X_HL, as_hulls=False)
        colliding = _union(shapes[link].collisions, X_HL, as_hulls=True) if drawn else None
        axis = way * joint.pose.rotation @ np.array(joint.axis)
        return _Jaw(link, drawn, colliding, joint.type == "prismatic", joint.pose.position, axis)

    closed, opens = d.gripper.closed, d.gripper.direction
    fingers = {name: link.joint for name, link in d.links.items() if link.joint and link.joint.name in d.gripper.joints}
    jaws = [jaw(name, joint_pose(joint, closed), joint, -opens) for name, joint in fingers.items()]
    if len(fingers) == 1:  # the other jaw is the hand, which comes the other way
        (joint,) = fingers.values()
        jaws.append(jaw(joint.parent, Pose(), joint, opens))
    yield from _jaw_warnings(jaws)


@reusable
def _jaw_warnings(jaws: Sequence[_Jaw]) -> list[BuildWarning]:
    if not all(jaw.drawn for jaw in jaws):
        return []
    trees, warnings = [RayTree(jaw.drawn) for jaw in jaws if jaw.drawn], []
    for jaw, own, opposite in zip(jaws, trees, reversed(trees), strict=True):
        gaps = _gaps(jaw, own, opposite)
        if len(gaps) and (off := np.quantile(np.abs(gaps), 1 - _SHARE)) > _FAR_OFF:
            worst = gaps[np.argmax(np.abs(gaps))]
            message = (
                f"its collision shapes {'stand proud of' if worst > 0 else 'lie behind'} a quarter of its gripping "
                f"surface by {off * 1e3:.1f} to {abs(worst) * 1e3:.1f} mm, so objects are held in the wrong place; "
                "move the pad, or split a hull or mesh with `pieces: {tolerance: 2 mm}`"
            )
            warnings.append(BuildWarning("grip-shape", jaw.link, message))
    return warnings


def _gaps(jaw: _Jaw, own: RayTree, opposite: RayTree) -> Array:
    """How far in front of each point of the gripping surface the collision shapes begin, where they are in line."""
    drawn, colliding = jaw.drawn, jaw.colliding
    if drawn is None or colliding is None:
        return np.empty(0)
    surface = Surface.from_mesh(drawn, _POINTS)
    round_axis = np.cross(jaw.axis, surface.points - jaw.origin)
    radii = np.linalg.norm(round_axis, axis=1)
    closing = np.tile(jaw.axis, (len(radii), 1)) if jaw.slides else round_axis / (radii[:, None] + 1e-12)
    reach = float(np.linalg.norm(np.ptp(np.vstack([drawn.vertices, colliding.vertices]), axis=0)))
    kept = np.flatnonzero((surface.normals * closing).sum(axis=1) > _FACING)
    starts, steps = surface.points[kept] + _CLEAR * closing[kept], reach * closing[kept]
    kept = kept[(opposite.entries(starts, steps) < own.entries(starts, steps)) | opposite.contains(starts)]
    kept = kept[radii[kept] > (radii[kept].min(initial=np.inf) + radii[kept].max(initial=0)) / 2]
    steps = reach * closing[kept]
    gaps: Array = reach * (1 - 2 * RayTree(colliding).entries(surface.points[kept] + steps, -2 * steps))
    return np.extract(np.isfinite(gaps), gaps)


def _union(shapes: Sequence[Shape], X_HL: Pose, as_hulls: bool) -> Mesh | None:
    """In the hand's frame. Engines collide a mesh as its hull."""
    meshes = []
    for shape in (piece for each in shapes for piece in each.plain):
        if shape.mesh and not as_hulls:
            meshes.append(shape.mesh.mesh.transformed(X_HL @ shape.pose))
        elif not is_flat(points := _outline(shape)):
            meshes.append(convex_hull(points, _HULL_VERTICES).transformed(X_HL @ shape.pose))
    return Mesh.from_union(meshes) if meshes else None


def _outline(shape: Shape) -> Array:
    if shape.mesh:
        return shape.mesh.mesh.vertices
    if shape.kind == "box":
        return np.array([*product(*((-half, half) for half in shape.half_size))])
    turns, radius = np.linspace(0, 2 * np.pi, 24, endpoint=False), shape.size[0]
    rings = (
        [(radius, side * shape.half_size[1]) for side in (-1, 1)]
        if shape.kind == "cylinder"
        else [(radius * np.sin(angle), radius * np.cos(angle)) for angle in turns[:13]]
    )
    return np.array([(r * np.cos(turn), r * np.sin(turn), z) for r, z in rings for turn in turns])
