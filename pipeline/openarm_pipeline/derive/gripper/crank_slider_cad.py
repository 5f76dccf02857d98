"""The linkage as the CAD has it: checked against the stated dimensions, and moved to another opening.

H is the hand's frame. A `motion` takes points of a part from where the CAD has them to where they are at `q`, in H.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from openarm_pipeline.base.spatial import Array, Pose, SpatialInertia
from openarm_pipeline.derive.cad_frames import OpenCad, cad_of, link_in_cad
from openarm_pipeline.derive.gripper.crank_slider import Linkage
from openarm_pipeline.derive.gripper.servo import Gripper
from openarm_pipeline.derive.mass.ownership import PlacedPart
from openarm_pipeline.description import Description
from openarm_pipeline.description.gripper import LinkageParts, Side
from openarm_pipeline.description.link_poses import joint_pose

_KEY = ("gripper", "linkage")


@dataclass(frozen=True)
class Rod:
    """One side as saved, in H."""

    part: str
    joint: str
    finger: str
    slide: Array
    crank_pivot: Array
    slider_pivot: Array


@dataclass(frozen=True)
class Mechanism:
    linkage: Linkage
    hand: str
    saved: float
    """The finger position in the CAD."""
    axis: Array
    """The crank's axis, pointing so that a positive turn raises φ and closes the fingers."""
    centre: Array
    crank: tuple[str, ...]
    rods: tuple[Rod, ...]

    @property
    def moving_parts(self) -> tuple[str, ...]:
        return (*self.crank, *(rod.part for rod in self.rods))

    @property
    def reference(self) -> float:
        return self.linkage.reference

    @property
    def note(self) -> str:
        return (
            f"Crank and rods are moved from q = {self.saved * 1e3:g} mm, as in the CAD, "
            f"to q = {self.reference * 1e3:g} mm. Each share of a rod stays at the rod's own COM."
        )

    def crank_motion(self, q: float) -> Pose:
        return Pose.from_axis_angle(self.axis, self.linkage.angle(q) - self.linkage.angle(self.saved), self.centre)

    def rod_turn(self, rod: Rod, q: float) -> float:
        """How far the rod has turned about `axis` since it was saved."""
        before = _flat(rod.slider_pivot - rod.crank_pivot, self.axis)
        slider_pivot = rod.slider_pivot + (q - self.saved) * rod.slide
        after = _flat(slider_pivot - self.crank_motion(q).apply(rod.crank_pivot), self.axis)
        return math.atan2(np.cross(before, after) @ self.axis, before @ after)

    def rod_motion(self, rod: Rod, q: float) -> Pose:
        """Turns the rod to point at the slider, and carries its crank end with the crank."""
        carried = Pose(position=self.crank_motion(q).apply(rod.crank_pivot) - rod.crank_pivot)
        return carried @ Pose.from_axis_angle(self.axis, self.rod_turn(rod, q), rod.crank_pivot)


def _flat(vector: Array, axis: Array) -> Array:
    flat: Array = vector - (vector @ axis) * axis
    return flat


def in_hand(part: PlacedPart, hand: str) -> SpatialInertia:
    """1 kg of a crank or rod part, as saved, in H."""
    return part.shares[hand].scaled(1 / part.shares[hand].mass)


def _checked_axis(d: Description, linkage: Linkage, stated: LinkageParts, rod: Rod, saved: float) -> Array:
    """Compares one side's pivots with the stated dimensions, and returns the axis that it turns about."""
    axis: Array = np.array(stated.axis)
    if abs(axis @ rod.slide) > 1e-6:
        raise d.error((*_KEY, "parts", "axis"), f"is not square to the slide of {rod.joint}")
    pin, pivot = (_flat(point - stated.centre, axis) for point in (rod.crank_pivot, rod.slider_pivot))
    # Of the two assemblies that meet these pivots, y(φ) is the one with the crank turned ahead of the slider pivot.
    axis = axis * math.copysign(1, np.cross(pivot, pin) @ axis)
    measured: dict[str, tuple[float, float]] = {
        "crank": (float(np.linalg.norm(pin)), linkage.crank),
        "rod": (float(np.linalg.norm(pivot - pin)), linkage.rod),
        "offset": (float(pivot @ np.cross(axis, rod.slide)), linkage.offset),
        "open_pivot": (float(pivot @ rod.slide) + linkage.stroke - saved, linkage.open_pivot),
    }
    for name, (in_cad, expected) in measured.items():
        if abs(in_cad - expected) > stated.tolerance:
            hint = f", if the CAD is saved at {saved * 1e3:g} mm (`saved_at`)" if name == "open_pivot" else ""
            raise d.error(
                (*_KEY, name),
                f"is {expected * 1e3:.6g} mm, but the CAD's pivots of {rod.joint} give {in_cad * 1e3:.6g} mm{hint}; "
                f"the tolerance is {stated.tolerance * 1e3:g} mm",
            )
    return axis


def _rod(d: Description, cads: Mapping[str, OpenCad], parts: Mapping[str, PlacedPart], joint: str, side: Side) -> Rod:
    spec, finger = d.joints[joint], d.joint_links[joint]

    def centroid(name: str) -> Array:
        X_CH = link_in_cad(d, ("parts", name), cad_of(cads, d.parts[name]), spec.parent)
        return X_CH.inverse().apply(SpatialInertia.from_sum(piece.solid for piece in parts[name].pieces).com)

    if not {spec.parent} <= d.parts[side.rod].link.keys() <= {spec.parent, finger}:
        raise d.error(("parts", side.rod, "link"), f"a rod is shared between {spec.parent} and {finger}")
    slide = spec.pose.rotation @ np.array(spec.axis)
    return Rod(side.rod, joint, finger, slide, centroid(side.crank_pivot), centroid(side.slider_pivot))


def find_mechanism(
    d: Description, gripper: Gripper | None, cads: Mapping[str, OpenCad], parts: Mapping[str, PlacedPart]
) -> Mechanism | None:
    stated = gripper.spec.linkage_parts if gripper else None
    if gripper is None or stated is None or not isinstance(linkage := gripper.transmission, Linkage):
        return None
    joints = gripper.spec.joints
    hand = d.joints[joints[0]].parent
    for name in stated.crank:
        if list(d.parts[name].link) != [hand]:
            raise d.error(("parts", name, "link"), f"a part of the crank belongs to {hand}")
    names = [*stated.crank, *(name for side in stated.sides for name in (side.rod, side.slider_pivot))]
    openings = {d.cad[cad_of(cads, d.parts[name]).name].saved_at.get(joints[0], 0.0) for name in names}
    saved = openings.pop()
    if openings or not 0 <= saved <= gripper.spec.stroke:
        raise d.error(
            (*_KEY, "parts"), f"the linkage's CAD must be saved at one position of {joints[0]}, in its stroke"
        )
    rods = tuple(_rod(d, cads, parts, joint, side) for joint, side in zip(joints, stated.sides, strict=True))
    first, second = (_checked_axis(d, linkage, stated, rod, saved) for rod in rods)
    if first @ second < 0:
        raise d.error((*_KEY, "parts"), "one turn of the crank would open one finger and close the other")
    return Mechanism(linkage, hand, saved, first, np.array(stated.centre), stated.crank, rods)


def pose_mechanism(
    d: Description, mechanism: Mechanism, parts: Mapping[str, PlacedPart], q: float
) -> dict[str, PlacedPart]:
    """`parts` with crank and rods moved to the opening `q`. Each share of a rod stays at the rod's own COM."""
    posed = dict(parts)
    hand = mechanism.hand
    for name in mechanism.crank:
        posed[name] = replace(
            parts[name], shares={hand: in_hand(parts[name], hand).transformed(mechanism.crank_motion(q))}
        )
    for rod in mechanism.rods:
        part = parts[rod.part]
        I_H = in_hand(part, hand).transformed(mechanism.rod_motion(rod, q))
        X_LH = {hand: Pose(), rod.finger: joint_pose(d.joints[rod.joint], q).inverse()}
        shares = {link: I_H.scaled(share).transformed(X_LH[link]) for link, share in part.spec.link.items()}
        posed[rod.part] = replace(part, shares=shares)
    return posed
