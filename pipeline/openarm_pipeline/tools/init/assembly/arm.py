"""From an assembly and the names of its motors to a tree of links and joints, with all that is doubtful in it."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.base.spatial import Array
from openarm_pipeline.geometry import Part, select
from openarm_pipeline.geometry.contact.interference import Clash, Interference
from openarm_pipeline.geometry.contact.mates import (
    EXACT,
    MISASSEMBLED,
    REACH,
    SKEW,
    hub_radius,
    shared_axes,
    without_spinners,
)
from openarm_pipeline.geometry.contact.rounds import Line
from openarm_pipeline.geometry.contact.solid import Solid
from openarm_pipeline.tools.init.assembly.components import Component
from openarm_pipeline.tools.init.assembly.drives import Drive, Unclear
from openarm_pipeline.tools.init.assembly.links import Grouping, group_links, with_motor_on
from openarm_pipeline.tools.init.assembly.stance import likely_base, likely_up, outward
from openarm_validation.text.wording import degrees, listed, millimetres

_STEP = 5  # degrees between the poses that are tried first
_NOTABLE_MISS, _NOTABLE_SKEW = 1e-4, math.radians(0.1)
_MOST_CANDIDATES = 5


@dataclass(frozen=True)
class Stop:
    """The last whole degree that is free, and what meets beyond it."""

    degrees: int
    clash: Clash


@dataclass(frozen=True)
class Joint:
    """`stops` are the lower and the upper one; none if it turns all the way round."""

    name: str
    parent: int
    drive: Drive
    line: Line
    stops: tuple[Stop, Stop] | None

    @property
    def is_jammed(self) -> bool:
        return self.stops is not None and self.stops[1].degrees - self.stops[0].degrees < _STEP


@dataclass(frozen=True)
class Link:
    name: str
    components: tuple[Component, ...]
    joint: Joint | None = None


@dataclass(frozen=True)
class Arm:
    """In the file's axes. The base comes first, and a parent before its children."""

    links: tuple[Link, ...]
    up: Array
    notes: tuple[str, ...]
    brackets: tuple[Component, ...]
    """What matched as a motor, but is none."""


def _solids(components: Sequence[Component]) -> list[Solid]:
    return [solid for component in components for solid in component.solids]


def _stop(interference: Interference, line: Line, way: int, most: int) -> Stop | None:
    def clash(angle: int) -> Clash | None:
        return interference.clash(line.turn(way * math.radians(angle)))

    for coarse in range(_STEP, most + _STEP, _STEP):
        if found := clash(coarse):
            finer = ((angle, clash(angle)) for angle in range(coarse - _STEP + 1, coarse))
            angle, first = next(((angle, first) for angle, first in finer if first), (coarse, found))
            # A clash shows only once the parts overlap a little, so one more degree is taken off.
            return Stop(way * max(0, angle - 2), first)
    return None


def _stops(line: Line, parent: Sequence[Solid], child: Sequence[Solid], deflection: float) -> tuple[Stop, Stop] | None:
    """Only the joint's own two links count, so that the range does not depend on the pose that the file is saved in."""
    hub = hub_radius(line, shared_axes(parent, child), parent)
    fixed, moving = without_spinners(line, parent), without_spinners(line, child)
    interference = Interference.about(line, fixed, moving, deflection, hub)
    upper = _stop(interference, line, 1, 360 - _STEP)
    if upper is None:
        return None
    return _stop(interference, line, -1, 360 - upper.degrees) or Stop(upper.degrees - 359, upper.clash), upper


def _signed(line: Line) -> Line:
    """With its largest component positive, so that parallel joints turn the same way."""
    leading = line.axis[np.abs(line.axis).round(6).argmax()]
    return Line(line.centre, line.axis * np.sign(leading) + 0.0)


def _described(line: Line) -> str:
    point = ", ".join(f"{round(value * 1e3, 2) + 0.0:g}" for value in line.centre.tolist())
    axis = ", ".join(f"{round(value, 4) + 0.0:g}" for value in _signed(line).axis.tolist())
    return f"through ({point}) mm along ({axis})"


def _unclear_note(unclear: Unclear) -> str:
    axes = f". Its axis may be {'; or '.join(map(_described, unclear.candidates))}" if unclear.candidates else ""
    return f"{unclear.motor.label} has no joint, since {unclear.reason}{axes}"


def _seat(drive: Drive) -> Line | None:
    """The feature of the driven part that is meant to be on the motor's axis."""
    touch, line = drive.output.touch, drive.line
    if drive.output.mate:
        return next(theirs for mate, _, theirs in touch.rounds_of(drive.motor) if mate is drive.output.mate)
    rounds = (found for solid in touch.other(drive.motor).solids for found in solid.rounds if found.kind != "arc")
    near = [
        r for r in rounds if line.holds(r, MISASSEMBLED, SKEW) and abs(line.heights(r.centre)) < r.length / 2 + REACH
    ]
    return min(near, key=line.miss, default=None)


def _joint_notes(link: Link, joint: Joint, links: Sequence[Link]) -> Iterator[str]:
    drive, stops = joint.drive, joint.stops
    turned = drive.output.touch.other(drive.motor)
    if (theirs := _seat(drive)) and not joint.line.holds(theirs, _NOTABLE_MISS, _NOTABLE_SKEW):
        skew = joint.line.angle(theirs)
        miss = millimetres(round(joint.line.miss(theirs), 5)) + (
            f" and {degrees(skew)}" if skew > _NOTABLE_SKEW else ""
        )
        yield f"{turned.label} misses the axis of {drive.motor.label} by {miss}; the motor's axis is used"
    if drive.guessed:
        rivals = "".join(f"; or it is {_described(line)}" for line in drive.rivals)
        yield f"{drive.motor.label} shows no axis. The guess is {drive.evidence}, {_described(joint.line)}{rivals}"
    if drive.reversible:
        yield f"nothing shows which end of {drive.motor.label} turns; its mass is put on {links[joint.parent].name}"
    elif drive.motor in link.components:
        yield f"the housing of {drive.motor.label} seems to be on the outer link, {link.name}; check its `link`"
    if stops and joint.is_jammed:
        clash = stops[1].clash
        yield f"it cannot turn, since {clash.moving} meets {clash.fixed} at once; one of them may be on the wrong link"
    body = [solid for component in link.components if not component.is_fastener for solid in component.solids]
    is_round = all(
        s.symmetry_axis is not None and joint.line.holds(Line(s.inertia.com, s.symmetry_axis), EXACT) for s in body
    )
    if is_round and not any(other.joint and links[other.joint.parent] is link for other in links):
        yield f"it turns only {turned.label}, which is round. If that is a pulley or gear, the real joint is elsewhere"


def _pivot_notes(grouping: Grouping, axes: Sequence[Line]) -> Iterator[str]:
    """A shaft in a bore, with no bolts beside it and no motor on its axis, may be a joint that was taken for rigid."""
    pivots: dict[Line, str] = {}
    for touch in grouping.touches:
        if touch.bolts or any(end.is_motor or end.is_fastener for end in touch.between):
            continue
        fits = [mate.rounds[0] for mate in touch.mates if mate.fitting and "shaft" in mate.kinds]
        alone = fits and all(fits[0].holds(found, EXACT) for found in fits)
        if alone and not any(line.holds(fits[0], MISASSEMBLED) for line in (*axes, *pivots)):
            pivots[fits[0]] = f"{' and '.join(end.label for end in touch.between)}, {_described(fits[0])}"
    if pivots:
        named = "; ".join(list(pivots.values())[:_MOST_CANDIDATES])
        more = f"; and {len(pivots) - _MOST_CANDIDATES} more" if len(pivots) > _MOST_CANDIDATES else ""
        yield f"these round fits have no motor, and are taken as rigid, but may be joints: {named}{more}"


def _chosen_base(grouping: Grouping, parts: Sequence[Part], pattern: str) -> int:
    wanted = set(select(parts, pattern))
    bodies = [n for n, body in enumerate(grouping.bodies) if any(wanted.intersection(c.parts) for c in body)]
    if len(bodies) > 1:
        raise InputError(
            f"--base {pattern!r} matches parts of {len(bodies)} links: {listed(sorted(p.path for p in wanted))}"
        )
    return bodies[0]


def find_arm(
    components: Sequence[Component], base: str | None, deflection: float, progress: Callable[[str], None]
) -> Arm:
    """`base` is a pattern that matches some part of the base, or None to guess it."""
    progress("finding the joints")
    grouping = group_links(components, deflection)
    parts = [part for component in components for part in component.parts]
    root = likely_base(grouping) if base is None else _chosen_base(grouping, parts, base)
    for hinge, _, child in outward(grouping.hinges, root):
        if hinge.drive.reversible and hinge.housing == child:
            grouping = with_motor_on(grouping, hinge)

    links, numbers = [Link("base", grouping.bodies[root])], {root: 0}
    for number, (hinge, parent, child) in enumerate(outward(grouping.hinges, root), start=1):
        progress(f"turning joint{number}")
        line, numbers[child] = _signed(hinge.drive.line), number
        stops = _stops(line, _solids(grouping.bodies[parent]), _solids(grouping.bodies[child]), deflection)
        joint = Joint(f"joint{number}", numbers[parent], hinge.drive, line, stops)
        links.append(Link(f"link{number}", grouping.bodies[child], joint))

    notes = [*map(_unclear_note, grouping.unclear), *grouping.notes]
    for link in links:
        notes += (f"{link.joint.name}: {note}" for note in _joint_notes(link, link.joint, links)) if link.joint else ()
    notes += _pivot_notes(grouping, [hinge.drive.line for hinge in grouping.hinges])
    brackets = tuple(unclear.motor for unclear in grouping.unclear if unclear.is_bracket)
    return Arm(tuple(links), likely_up(grouping.bodies[root]), tuple(notes), brackets)
