"""A crank-slider from its dimensions: its leverage, and where its crank and rods stand at the reference opening.

H is the hand's frame.
"""

from collections.abc import Mapping

import numpy as np

from openarm_validation.gate.evidence import algebra
from openarm_validation.gate.evidence.algebra import SE3, Inertia
from openarm_validation.model.crank_slider import CrankSlider
from openarm_validation.model.robot import Array
from openarm_validation.readers.evidence import Evidence, Linkage


def _mechanism(sizes: Linkage, stroke: float) -> CrankSlider:
    return CrankSlider(sizes.crank, sizes.rod, sizes.offset, sizes.open_pivot, stroke)


def jacobian_range(sizes: Linkage, stroke: float) -> tuple[float, float]:
    mechanism = _mechanism(sizes, stroke)
    least, greatest = mechanism.jacobian(mechanism.extremes()).tolist()
    return least, greatest


def moved_shares(
    evidence: Evidence, shares: Mapping[str, Mapping[str, Inertia]], frames: Mapping[str, Mapping[str, SE3]]
) -> dict[str, dict[str, Inertia]]:
    """The shares of the crank's parts and the rods, moved from the opening in the CAD to the reference one."""
    if not ((gripper := evidence.gripper) and gripper.linkage and (named := gripper.linkage.parts)):
        return {}
    joints = [evidence.joints[name] for name in gripper.joints]
    hand, centre, reference = joints[0].parent, np.array(named.centre), gripper.linkage.reference
    first_file = next(iter(evidence.cad))
    saved = evidence.cad[evidence.parts[named.sides[0].rod].cad or first_file].saved_at.get(joints[0].name, 0.0)

    def centroid(name: str) -> Array:
        part = evidence.parts[name]
        X_CH = frames[part.cad or first_file][hand]
        return np.array(X_CH.actInv(algebra.total(map(algebra.solid, part.pieces))).lever)

    pins, pivots = [centroid(s.crank_pivot) for s in named.sides], [centroid(s.slider_pivot) for s in named.sides]
    # φ rises from the slider's pivot towards the crank's pin.
    axis = np.array(named.axis) * np.sign(np.cross(pivots[0] - centre, pins[0] - centre) @ named.axis)
    mechanism = _mechanism(gripper.linkage, gripper.stroke)
    X_crank = algebra.turn(axis * (mechanism.turn(saved) - mechanism.turn(reference)), centre)
    moved = {name: {hand: X_crank.act(shares[name][hand])} for name in named.crank}
    for joint, side, pin, pivot in zip(joints, named.sides, pins, pivots, strict=True):
        slide = algebra.placement(joint).rotation @ np.array(joint.axis)
        plane = slide + 1j * np.cross(axis, slide)
        new_pin, new_pivot = X_crank.act(pin), pivot + (reference - saved) * slide
        swing = float(np.angle(((new_pivot - new_pin) @ plane) / ((pivot - pin) @ plane)))
        I_H = (algebra.shift(new_pin - pin) * algebra.turn(axis * swing, pin)).act(shares[side.rod][hand])
        moved[side.rod] = {
            link: I_H
            if link == hand
            else algebra.in_parent(joint, reference).actInv(algebra.with_mass(share.mass, I_H))
            for link, share in shares[side.rod].items()
        }
    return moved
