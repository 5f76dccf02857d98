"""How far a link turns before it meets its parent."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from openarm_pipeline.geometry.contact.interference import Clash, Interference
from openarm_pipeline.geometry.contact.mates import hub_radius, shared_axes, without_spinners
from openarm_pipeline.geometry.contact.rounds import Line
from openarm_pipeline.tools.init.assembly.components import Component

STEP = 5  # degrees between the poses that are tried first

Body = Sequence[Component]


@dataclass(frozen=True)
class Stop:
    """The last whole degree that is free, and what meets beyond it."""

    degrees: int
    clash: Clash


def _interference(line: Line, parent: Body, child: Body, deflection: float) -> Interference:
    """Only the joint's own two links count, so that the range does not depend on the pose that the file is saved in."""
    fixed, moving = (
        [solid for component in [c for c in body if not c.is_flexible] or body for solid in component.solids]
        for body in (parent, child)
    )
    hub = hub_radius(line, shared_axes(fixed, moving), fixed)
    return Interference.about(line, without_spinners(line, fixed), without_spinners(line, moving), deflection, hub)


def is_free(line: Line, parent: Body, child: Body, deflection: float, angle: float) -> bool:
    """Whether it turns by this angle one way or the other."""
    interference = _interference(line, parent, child, deflection)
    return any(not interference.clash(line.turn(way * angle)) for way in (1, -1))


def _stop(interference: Interference, line: Line, way: int, most: int) -> Stop | None:
    def clash(angle: int) -> Clash | None:
        return interference.clash(line.turn(way * math.radians(angle)))

    for coarse in range(STEP, most + STEP, STEP):
        if found := clash(coarse):
            finer = ((angle, clash(angle)) for angle in range(coarse - STEP + 1, coarse))
            angle, first = next(((angle, first) for angle, first in finer if first), (coarse, found))
            # A clash shows only once the parts overlap a little, so one more degree is taken off.
            return Stop(way * max(0, angle - 2), first)
    return None


def stops(line: Line, parent: Body, child: Body, deflection: float) -> tuple[Stop, Stop] | None:
    """The lower and the upper one; none if it turns all the way round."""
    interference = _interference(line, parent, child, deflection)
    upper = _stop(interference, line, 1, 360 - STEP)
    if upper is None:
        return None
    return _stop(interference, line, -1, 360 - upper.degrees) or Stop(upper.degrees - 359, upper.clash), upper
