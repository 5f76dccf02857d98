"""What the jaws press on to have their force measured: a block, or between fingers that turn, a rod.

A rod that is held at two points alone carries force only along the line that joins them. So with its ends on the line
between the pads' centres, its force is known, however the faces tilt.
"""

from functools import lru_cache

import numpy as np

from openarm_validation.model.kinematics import norm
from openarm_validation.model.robot import Array
from openarm_validation.text.errors import InputError
from openarm_validation.text.wording import millimetres
from openarm_validation.trials.gripper.fingers import Seat
from openarm_validation.trials.gripper.hand import HandModel
from openarm_validation.trials.gripper.rig import TIP_RADIUS, Load
from openarm_validation.trials.gripper.surface import exits, moved, unit

_MASS = 0.1  # kg


@lru_cache(maxsize=1)
def _centres(hand: HandModel) -> Array:
    """`pad_centre`, moved onto each face of the closed gripper, since real jaws may stop short of each other."""
    stated, found = np.zeros(3) if hand.pad_centre is None else hand.pad_centre, []
    for side, name, way in zip(hand.shape.sides, hand.fingers, (1, -1), strict=True):
        direction = np.array([0.0, way, 0.0])
        start = stated - direction * hand.shape.widest / 20
        distances, _ = exits(side.triangles[:, ::-1], start, direction)
        if not len(distances):
            raise InputError(f"{hand.label}: `pad_centre` is not on the face of {name}")
        found.append(start + distances[0] * direction)
    return np.array(found)


def _ends(hand: HandModel, travel: float) -> Array:
    return np.array([moved(at, side.motion(travel)) for side, at in zip(hand.shape.sides, _centres(hand), strict=True)])


def span(hand: HandModel, travel: float) -> tuple[float, float]:
    """The width w between the pads' centres, and dw/dq."""
    if not hand.shape.turn:
        return hand.shape.width_at(travel), hand.shape.rate(travel)
    ends = _ends(hand, travel)
    first, second = (side.velocity(end) for side, end in zip(hand.shape.sides, ends, strict=True))
    return norm(ends[0] - ends[1]), float(unit(ends[0] - ends[1]) @ (first - second))


def specimen(hand: HandModel, travel: float, fixed: bool) -> tuple[Load, Array]:
    """What the fingers touch at `travel`, and the direction of its force on the first."""
    shape = hand.shape
    if shape.slanted and not shape.turn:
        raise InputError(f"{hand.label}: the pads reach across each other; mark only the gripping faces `pad: true`")
    if not shape.turn:
        side = max(4 * shape.face.max(), shape.widest / 20)
        return Load.block(hand, shape.width_at(travel), side, _MASS, fixed), np.array([0, 1.0, 0])
    ends = _ends(hand, travel)
    middle, along, tips = ends.mean(axis=0), unit(ends[0] - ends[1]), []
    for side, name, direction in zip(shape.sides, hand.fingers, (along, -along), strict=True):
        distances, inward = exits(moved(side.triangles, side.motion(travel))[:, ::-1], middle, direction)
        if not len(distances):
            width = millimetres(norm(ends[0] - ends[1]))
            raise InputError(f"{hand.label}: `pad_centre` is not on the face of {name}: at {width} the gauge misses it")
        tips.append(distances[0] * direction - TIP_RADIUS * inward[0])
    return Load(Seat(travel, middle), _MASS, np.zeros(3), np.eye(3) * _MASS * shape.widest**2 / 12, tips=tips), along
