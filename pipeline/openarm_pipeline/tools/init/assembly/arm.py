"""From an assembly and the names of its motors to a tree of links and joints, with all that is doubtful in it."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.base.spatial import Array
from openarm_pipeline.geometry import Part, select
from openarm_pipeline.geometry.contact.mates import MISASSEMBLED, REACH, SKEW
from openarm_pipeline.geometry.contact.rounds import Line
from openarm_pipeline.tools.init.assembly.components import Component
from openarm_pipeline.tools.init.assembly.drives import Drive, Unclear
from openarm_pipeline.tools.init.assembly.links import Grouping, Hinge, group_links, with_motor_on
from openarm_pipeline.tools.init.assembly.orientation import inner_housings, likely_base, likely_up, outward
from openarm_pipeline.tools.init.assembly.pivots import pivots, turns_only_a_wheel, with_remote_joints
from openarm_pipeline.tools.init.assembly.ranges import STEP, Stop, is_free, stops
from openarm_pipeline.tools.init.assembly.touches import Touch, touches
from openarm_validation.text.wording import degrees, listed, millimetres

_NOTABLE_MISS, _NOTABLE_SKEW = 1e-4, math.radians(0.1)
_MOST_CANDIDATES = 5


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
        return self.stops is not None and self.stops[1].degrees - self.stops[0].degrees < STEP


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
    foreign: tuple[Component, ...]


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


def _output_notes(drive: Drive, line: Line) -> Iterator[str]:
    motor, turned = drive.motor.label, drive.turned.label
    if (theirs := _seat(drive)) and not line.holds(theirs, _NOTABLE_MISS, _NOTABLE_SKEW):
        skew = line.angle(theirs)
        miss = millimetres(round(line.miss(theirs), 5)) + (f" and {degrees(skew)}" if skew > _NOTABLE_SKEW else "")
        yield f"{turned} misses the axis of {motor} by {miss}; the motor's axis is used"
    if (gap := drive.output.touch.gap) > MISASSEMBLED:
        yield f"nothing is drawn on the output of {motor}. As a guess it turns {turned}, {millimetres(gap)} away"
    if drive.guessed:
        rivals = "".join(f"; or it is {_described(rival)}" for rival in drive.rivals)
        yield f"{motor} shows no axis. The guess is {drive.evidence}, {_described(line)}{rivals}"


def _joint_notes(link: Link, joint: Joint, parent: Link, turns_a_wheel: bool) -> Iterator[str]:
    drive = joint.drive
    if drive.pivot:
        yield (
            f"{drive.motor.label} turns only {drive.turned.label}. As a guess it drives the round fit "
            f"{_described(joint.line)} by a belt, gears or a rod; give its figures at that joint, after the reduction"
        )
    else:
        yield from _output_notes(drive, joint.line)
    if drive.reversible:
        yield f"nothing shows which end of {drive.motor.label} turns; its mass is put on {parent.name}"
    elif drive.motor in link.components:
        yield f"the housing of {drive.motor.label} seems to be on the outer link, {link.name}; check its `link`"
    if joint.stops and joint.is_jammed:
        clash = joint.stops[1].clash
        yield f"it cannot turn, since {clash.moving} meets {clash.fixed} at once; one of them may be on the wrong link"
    if turns_a_wheel:
        yield f"it turns only {drive.turned.label}, which is round. If that is a pulley, the real joint is elsewhere"


def _pivot_notes(grouping: Grouping) -> Iterator[str]:
    """A shaft in a bore, with no bolts beside it and no motor on its axis, may be a joint that was taken for rigid."""
    fits = [touch for touch in grouping.touches if not any(end.is_fastener for end in touch.between)]
    found = pivots(fits, [hinge.drive.line for hinge in grouping.hinges])
    named = [f"{' and '.join(end.label for end in touch.between)}, {_described(line)}" for line, touch in found.items()]
    if named:
        more = f"; and {len(named) - _MOST_CANDIDATES} more" if len(named) > _MOST_CANDIDATES else ""
        shown = "; ".join(named[:_MOST_CANDIDATES])
        yield f"these round fits have no motor, and are taken as rigid, but may be joints: {shown}{more}"


def _jammed(grouping: Grouping, deflection: float) -> list[Hinge]:
    def turns(hinge: Hinge) -> bool:
        housing, output = grouping.bodies[hinge.housing], grouping.bodies[hinge.output]
        return is_free(hinge.drive.line, housing, output, deflection, math.radians(STEP))

    return [hinge for hinge in grouping.hinges if not turns(hinge)]


def _grouped(components: Sequence[Component], deflection: float) -> Grouping:
    """Where a joint cannot turn, its motor's other neighbours are tried as the output, and then what lies beyond."""
    found = touches(components)

    def attempt(held: set[Touch]) -> tuple[Grouping, list[Hinge]]:
        grouping = with_remote_joints(group_links(components, found, held, deflection), deflection)
        return grouping, _jammed(grouping, deflection)

    first, jammed = attempt(set())
    if not jammed:
        return first
    outputs, motors = {hinge.drive.output.touch for hinge in jammed}, {hinge.drive.motor for hinge in jammed}
    others = attempt(outputs), attempt({touch for touch in found if motors.intersection(touch.between)})
    freer = [other for other, still in others if len(other.hinges) == len(first.hinges) and len(still) < len(jammed)]
    if not freer:
        return first
    best = max(freer, key=lambda other: inner_housings(other.hinges, likely_base(other)))
    now = {hinge.drive.motor: hinge.drive.turned for hinge in best.hinges}
    notes = (
        f"{drive.motor.label} seems to turn {drive.turned.label}, which is stuck; as a guess it turns {other.label}"
        for drive in (hinge.drive for hinge in jammed)
        if (other := now.get(drive.motor, drive.turned)) is not drive.turned
    )
    return replace(best, notes=(*best.notes, *notes))


def _chosen_base(grouping: Grouping, parts: Sequence[Part], pattern: str) -> int:
    wanted = set(select(parts, pattern))
    bodies = [n for n, body in enumerate(grouping.bodies) if any(wanted.intersection(c.parts) for c in body)]
    if not bodies:
        raise InputError(f"--base {pattern!r} matches only parts that lie far from the arm")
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
    grouping = _grouped(components, deflection)
    parts = [part for component in components for part in component.parts]
    root = likely_base(grouping) if base is None else _chosen_base(grouping, parts, base)
    for hinge, _, child in outward(grouping.hinges, root):
        if hinge.drive.reversible and hinge.housing == child:
            grouping = with_motor_on(grouping, hinge)

    links, numbers = [Link("base", grouping.bodies[root])], {root: 0}
    notes = [*map(_unclear_note, grouping.unclear), *grouping.notes]
    for number, (hinge, parent, child) in enumerate(outward(grouping.hinges, root), start=1):
        progress(f"turning joint{number}")
        line, numbers[child] = _signed(hinge.drive.line), number
        found = stops(line, grouping.bodies[parent], grouping.bodies[child], deflection)
        joint = Joint(f"joint{number}", numbers[parent], hinge.drive, line, found)
        links.append(Link(f"link{number}", grouping.bodies[child], joint))
        is_wheel = hinge.output == child and not hinge.drive.pivot and turns_only_a_wheel(grouping, hinge)
        notes += (f"{joint.name}: {note}" for note in _joint_notes(links[-1], joint, links[joint.parent], is_wheel))
    notes += _pivot_notes(grouping)
    brackets = tuple(unclear.motor for unclear in grouping.unclear if unclear.is_bracket)
    return Arm(tuple(links), likely_up(grouping.bodies[root]), tuple(notes), brackets, grouping.foreign)
