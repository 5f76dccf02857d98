"""Two parallel fingers, or one jaw, that slide on a rack or a screw."""

from dataclasses import dataclass

import numpy as np

from openarm_pipeline.derive.gripper.transmission import Geared, Words
from openarm_pipeline.description import Description
from openarm_pipeline.description.gripper import GripperSpec


@dataclass(frozen=True)
class Sliding(Geared):
    fingers: int

    def opening(self, q: float) -> float:
        return self.fingers * q

    def opening_rate(self, q: float) -> float:
        return self.fingers

    def words(self) -> Words:
        kind = "two parallel fingers" if self.fingers == 2 else "one sliding jaw"
        dimensions = f"The motor drives {kind} by a rack or a screw, whose losses are left out."
        return Words(kind, dimensions, f"q(φ) = J φ        the pads open by w = {'2 ' * (self.fingers == 2)}q")


def sliding(d: Description, spec: GripperSpec) -> Sliding:
    slides = [d.joints[name].pose.rotation @ np.array(d.joints[name].axis) for name in spec.joints]
    if len(slides) == 2 and np.linalg.norm(slides[0] + slides[1]) > 1e-3:
        raise d.error(("gripper", "joints"), "both fingers move by the same q, so their axes must point opposite ways")
    return Sliding(spec.stroke, spec.motor_turn, len(slides))
