"""The feature of the CAD that a found joint is written on, so that it follows a new export."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from openarm_pipeline.base.spatial import Array
from openarm_pipeline.derive.cad_frames import round_features
from openarm_pipeline.geometry import Bore, Part
from openarm_pipeline.geometry.contact.rounds import SAME, Round
from openarm_pipeline.tools.init.assembly.arm import Joint

_ON_AXIS, _ALONG_AXIS = 2e-5, math.radians(0.02)


@dataclass(frozen=True)
class Anchor:
    """A round feature of the part, or else its centroid and an offset from that in the file's axes."""

    part: Part
    feature: Round | None
    offset: Array


def _features(joint: Joint, parts: Sequence[Part], bores: Callable[[Part], Sequence[Bore]]) -> Iterator[Anchor]:
    """Those on the axis that their diameter alone names, since `near` would pick another once the part has moved."""
    for part in parts:
        for circles in (True, False):
            every = round_features(bores(part), circles)
            for found in every:
                alone = sum(abs(other.diameter - found.diameter) <= 2 * SAME for other in every) == 1
                if alone and joint.line.holds(found, _ON_AXIS, _ALONG_AXIS):
                    yield Anchor(part, found, np.zeros(3))


def anchor(joint: Joint, bores: Callable[[Part], Sequence[Bore]]) -> Anchor:
    motor, line = joint.drive.motor, joint.line

    def rank(option: Anchor) -> tuple[bool, float]:
        """The horn's bolt circle is the first choice, as it is the last thing that a redesign changes."""
        assert option.feature
        return option.feature.kind == "bore", round(abs(float(line.heights(option.feature.centre))), 4)

    for component in joint.drive.pivot.between if joint.drive.pivot else (motor, joint.drive.turned):
        if options := list(_features(joint, component.parts, bores)):
            return min(options, key=rank)
    body = max(motor.parts, key=lambda part: part.unit_inertia.mass)
    return Anchor(body, None, line.centre - body.unit_inertia.com)
