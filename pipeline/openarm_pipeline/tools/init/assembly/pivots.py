"""Joints that a motor turns from a distance, through a belt, gears or a rod.

Such a motor seems at first to turn only a wheel, and the joint's two links seem to be one. The joint is then the round
fit, parallel to the motor, at which that link comes apart into two pieces that are free to turn.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from openarm_pipeline.geometry.contact.mates import EXACT, MISASSEMBLED, SKEW
from openarm_pipeline.geometry.contact.rounds import Line
from openarm_pipeline.tools.init.assembly.components import Component
from openarm_pipeline.tools.init.assembly.links import Grouping, Hinge
from openarm_pipeline.tools.init.assembly.ranges import is_free
from openarm_pipeline.tools.init.assembly.touches import Touch

_FREE_TURN = math.radians(12)


def _fit(touch: Touch) -> Line | None:
    """The axis of a shaft in a bore, if nothing else holds the two together."""
    fits = [mate.rounds[0] for mate in touch.mates if mate.fitting and "shaft" in mate.kinds]
    return fits[0] if fits and not touch.bolts and all(fits[0].holds(found, EXACT) for found in fits) else None


def pivots(touches: Sequence[Touch], axes: Sequence[Line] = ()) -> dict[Line, Touch]:
    """The round fits that could be joints, one for each line, less those on `axes`."""
    found: dict[Line, Touch] = {}
    for touch in touches:
        line = None if any(end.is_motor or end.is_screw for end in touch.between) else _fit(touch)
        if line and not any(other.holds(line, MISASSEMBLED) for other in (*axes, *found)):
            found[line] = touch
    return found


def turns_only_a_wheel(grouping: Grouping, hinge: Hinge) -> bool:
    is_end = sum(hinge.output in (other.housing, other.output) for other in grouping.hinges) == 1
    body = (c for c in grouping.bodies[hinge.output] if not c.is_fastener and not c.is_flexible)
    return is_end and all(component.is_wheel or component.is_round_on(hinge.drive.line) for component in body)


def _beyond(body: Sequence[Component], touches: Sequence[Touch], motor: Component, line: Line) -> set[Component]:
    """What of the body would turn about the line while the motor stays; nothing if it holds together."""

    def may_turn(touch: Touch) -> bool:
        fit, spins = _fit(touch), any(end.is_round_on(line) for end in touch.between)
        return bool(fit and line.holds(fit, MISASSEMBLED)) or (spins and not touch.bolts)

    groups = DisjointSet(body)
    for touch in touches:
        if (touch.bolts or touch.gap < EXACT) and not touch.is_loose and not may_turn(touch):
            groups.merge(*touch.between)
    borne = {groups[end] for touch in touches if may_turn(touch) for end in touch.between} - {groups[motor]}
    levers = [c for c in body if groups[c] in borne and not (c.is_round_on(line) or c.is_fastener or c.is_flexible)]
    if not levers:
        return set()
    lever = max(levers, key=lambda component: component.volume)
    for touch in sorted(touches, key=lambda touch: touch.strength([line]), reverse=True):
        if {groups[end] for end in touch.between} != {groups[motor], groups[lever]}:
            groups.merge(*touch.between)
    return {component for component in body if groups.connected(component, lever)}


def _is_driven(far: set[Component], line: Line, wheel: Sequence[Component]) -> bool:
    """Whether more than a parallel axis speaks for it, since the wheel may as well be the flange for a tool."""

    def span(component: Component) -> tuple[float, float]:
        heights = line.heights(np.vstack([solid.mesh.vertices for solid in component.solids]))
        return heights.min(), heights.max()

    mates = [span(c) for c in far if c.is_wheel or (c.is_round_on(line) and not c.is_fastener)]
    in_one_plane = any(low < span(c)[1] and span(c)[0] < high for low, high in mates for c in wheel)
    return in_one_plane or any(c.is_wheel for c in wheel) or any(c.is_motor for c in far)


def _regrouped(grouping: Grouping, hinge: Hinge, line: Line, pivot: Touch, far: set[Component]) -> Grouping:
    bodies = list(grouping.bodies)
    whole = bodies[hinge.housing] + bodies[hinge.output]
    bodies[hinge.housing] = tuple(component for component in whole if component not in far)
    bodies[hinge.output] = tuple(component for component in whole if component in far)
    index = {component: number for number, body in enumerate(bodies) for component in body}
    fit = " and ".join(end.label for end in pivot.between)
    drive = replace(
        hinge.drive,
        line=line,
        evidence=f"it turns {hinge.drive.turned.label}, and through that the fit of {fit}",
        guessed=True,
        reversible=False,
        rivals=(),
        pivot=pivot,
        lever=max(bodies[hinge.output], key=lambda component: component.volume),
    )
    drives = (drive if other is hinge else other.drive for other in grouping.hinges)
    hinges = tuple(Hinge(each, index[each.motor], index[each.lever or each.turned]) for each in drives)
    return replace(grouping, bodies=tuple(bodies), hinges=hinges)


def _options(grouping: Grouping, hinge: Hinge, deflection: float) -> Iterator[Grouping]:
    body, own = grouping.bodies[hinge.housing], hinge.drive.line
    inner = [touch for touch in grouping.touches if set(touch.between) <= set(body)]
    found = pivots(inner, [other.drive.line for other in grouping.hinges])
    for line in sorted((line for line in found if line.angle(own) < SKEW), key=own.miss):
        far = _beyond(body, inner, hinge.drive.motor, line)
        if far and _is_driven(far, line, grouping.bodies[hinge.output]):
            near, beyond = ([c for c in body if (c in far) == side] for side in (False, True))
            if is_free(line, near, beyond, deflection, _FREE_TURN):
                yield _regrouped(grouping, hinge, line, found[line], far)


def with_remote_joints(grouping: Grouping, deflection: float) -> Grouping:
    for number in range(len(grouping.hinges)):
        if turns_only_a_wheel(grouping, grouping.hinges[number]):
            grouping = next(_options(grouping, grouping.hinges[number], deflection), grouping)
    return grouping
