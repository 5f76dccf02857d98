"""Each motor's axis, and which of its neighbours it turns.

A motor drives near its axis and is held further out. So of the neighbours that are free to turn about the axis, the one
that grips it at the smallest radius is on the output, and those that grip it further out hold its housing.
"""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from openarm_pipeline.geometry.contact.fit import beside
from openarm_pipeline.geometry.contact.interference import Interference
from openarm_pipeline.geometry.contact.mates import EXACT, MISASSEMBLED, REACH, SKEW, Mate, hub_radius
from openarm_pipeline.geometry.contact.rounds import SAME, Line, Round
from openarm_pipeline.tools.init.assembly.components import Component
from openarm_pipeline.tools.init.assembly.touches import Touch, touch_between

_TRIAL_TURN = math.radians(12)
_MOST_AXES = 4
_FACE_PENALTY = 1.25  # on the radius of faces that merely touch, so that bolts at about that radius come first
_TAIL_PENALTY = 1.5  # likewise, on the end away from a motor's nose
_NOSE = 0.75  # of the other end's width
_BODY = 0.9  # of the motor's width
_SAME_GRIP = 1.15
_UNDRAWN = 0.015  # m; the length of a horn or hub that was left out of the drawing


@dataclass(frozen=True, eq=False)
class Grip:
    """How a neighbour holds a motor: at about `radius` from its axis, through `mate` if their features fit."""

    touch: Touch
    radius: float
    mate: Mate | None
    turns: bool
    """Whether it could be on the output."""


@dataclass(frozen=True, eq=False)
class Drive:
    """`line` is centred where the motor meets what it turns, and points that way."""

    motor: Component
    line: Line
    output: Grip
    driven: tuple[Touch, ...]
    """Its touches on the output's side; the others hold the housing."""
    holder: Touch
    """The firmest of those others."""
    undecided: tuple[Touch, ...]
    """Those that could be on either side."""
    evidence: str
    guessed: bool = False
    reversible: bool = False
    """Nothing shows which end is the output."""
    rivals: tuple[Line, ...] = ()
    """Other axes that fit as well."""
    pivot: Touch | None = None
    """The round fit that `line` is on, if the motor turns that from a distance."""
    lever: Component | None = None
    """Then, a part of the link that it turns."""

    @property
    def turned(self) -> Component:
        return self.output.touch.other(self.motor)

    @property
    def is_doubtful(self) -> bool:
        return self.guessed or self.output.touch.gap > MISASSEMBLED


@dataclass(frozen=True)
class Unclear:
    motor: Component
    reason: str
    candidates: tuple[Line, ...] = ()
    is_bracket: bool = False


def _own_axes(motor: Component) -> list[Round]:
    """The widest feature on each of the motor's likeliest axes, the one with the most on it first."""
    rounds = sorted((found for solid in motor.solids for found in solid.rounds), key=lambda found: -found.diameter)
    bores = [found for found in rounds if found.kind == "bore"]
    lines: dict[Round, list[Round]] = {}
    for found in rounds:
        lines.setdefault(next((line for line in lines if line.holds(found, EXACT)), found), []).append(found)

    def is_output(found: Round) -> bool:
        """A shaft may be, or a bore that is not one of several for screws."""
        alike = sum(abs(bore.diameter - found.diameter) < SAME and bore.angle(found) < SKEW for bore in bores)
        return found.kind == "shaft" or (found.kind == "bore" and alike == 1)

    scores = {
        next(found for found in on_it if found.kind != "arc"): sum(found.diameter for found in on_it)
        for on_it in lines.values()
        if any(map(is_output, on_it))
    }
    return sorted(scores, key=lambda line: -scores[line])[:_MOST_AXES]


def _round_axes(motor: Component, touches: Sequence[Touch]) -> Iterator[Round]:
    """Bolt circles, and the neighbours' lone bores and shafts, that lie on the faces where they touch the motor."""
    for touch in touches:
        theirs = [found for solid in touch.other(motor).solids for found in solid.rounds]
        lone = [a for a in theirs if sum(abs(a.diameter - b.diameter) < SAME and a.kind == b.kind for b in theirs) == 1]
        ours = [found for solid in motor.solids for found in solid.rounds if found.kind == "bolt circle"]
        for found in sorted(ours + lone, key=lambda found: (found.kind != "bolt circle", found.diameter)):
            across = touch.tight.where(np.abs(touch.tight.normals @ found.axis) > 0.99)
            near = across.area and np.abs(found.heights(across.points)).min() < found.length / 2 + REACH
            if near and not beside(found, across.points):
                yield found


def _face_axis(motor: Component, touch: Touch) -> Line:
    """Square to the largest flat face where they meet, through its middle."""
    faces = touch.tight
    _, first, kinds = np.unique(np.abs(faces.normals).round(2), axis=0, return_index=True, return_inverse=True)
    normal = faces.normals[first[np.bincount(kinds.ravel(), faces.areas).argmax()]]
    flat = faces.where(np.abs(faces.normals @ normal) > 0.999)
    # The middle of scattered points is good to about a millimetre, so it is rounded to that in the motor's own frame.
    X_FM, centroid = motor.parts[0].pose, motor.inertia.com
    offset = (flat.areas @ flat.points / flat.area - centroid) @ X_FM.rotation
    return Line(centroid + X_FM.rotation @ np.where(np.abs(offset) < 1.5e-3, 0, offset.round(3)), normal)


def _rms_radius(line: Line, touch: Touch) -> float:
    return math.sqrt(touch.tight.areas @ line.radii(touch.tight.points) ** 2 / touch.tight.area)


def _is_screw(motor: Component, touch: Touch) -> bool:
    """A small coupling or pinion looks like a fastener too, but sits on the motor's shaft."""
    on_shaft = any(mate.fitting and own.kind == "shaft" for mate, own, _ in touch.rounds_of(motor))
    return touch.other(motor).is_fastener and not on_shaft


def _grip(motor: Component, line: Line, touch: Touch, deflection: float) -> Grip:
    other = touch.other(motor)
    fitting = [(mate, own) for mate, own, _ in touch.rounds_of(motor) if mate.fitting and line.holds(own, EXACT)]
    fitting.sort(key=lambda pair: (pair[1].kind == "bolt circle", pair[1].diameter))
    mate, own = fitting[-1] if fitting else (None, None)
    bolted = max((line.miss(hole) for hole in touch.bolts), default=0)
    if own and own.kind == "bolt circle":
        radius = own.diameter / 2
    elif bolted > EXACT:
        radius, mate = bolted, None
    elif own and own.diameter > _BODY * 2 * max(line.radii(solid.mesh.vertices).max() for solid in motor.solids):
        radius, mate = _FACE_PENALTY * own.diameter / 2, None  # a clamp round the body shows no output
    else:
        # A plate with a hole round the shaft may still lie against the housing further out.
        radius = max(own.diameter / 2, _rms_radius(line, touch)) if own else _FACE_PENALTY * _rms_radius(line, touch)
    if mate is None and beside(line, touch.tight.points) > EXACT:
        return Grip(touch, radius, None, turns=False)
    hub = hub_radius(line, [mate] if mate else [], motor.solids)
    interference = Interference.about(line, motor.solids, other.solids, deflection, hub)
    return Grip(touch, radius, mate, any(not interference.clash(line.turn(way * _TRIAL_TURN)) for way in (1, -1)))


def _height(line: Line, touch: Touch) -> float:
    return float(np.average(line.heights(touch.tight.points), weights=touch.tight.areas))


def _nose(motor: Component, line: Line) -> int:
    """1 or −1 for the end that tapers to a clearly narrower shaft or boss than the other does, else 0."""
    points = np.vstack([solid.mesh.vertices for solid in motor.solids])
    heights, radii = line.heights(points), line.radii(points)
    back, front = (radii[np.abs(heights - end) < EXACT].max() for end in (heights.min(), heights.max()))
    return int(front < _NOSE * back) - int(back < _NOSE * front)


def _output(motor: Component, line: Line, free: Sequence[Grip], nose: int) -> Grip:
    circles = [r.diameter for s in motor.solids for r in s.rounds if r.kind == "bolt circle" and line.holds(r, EXACT)]
    if any(grip.mate and 2 * grip.radius < _SAME_GRIP * min(circles, default=0) for grip in free):
        # What is merely near lies behind the part that is bolted on.
        free = [grip for grip in free if grip.mate or grip.touch.gap < EXACT]

    def radius(grip: Grip) -> float:
        return grip.radius * (_TAIL_PENALTY if not grip.mate and _height(line, grip.touch) * nose < 0 else 1)

    alike = [grip for grip in free if radius(grip) <= _SAME_GRIP * min(map(radius, free)) + EXACT]
    if fitting := [grip for grip in alike if grip.mate]:
        return min(fitting, key=radius)
    # With no feature to go by, the one that was given clearance turns, if just one touches.
    clear = [grip for grip in free if grip.touch.gap > EXACT]
    if len(free) == 2 and len(clear) == 1 and _height(line, free[0].touch) * _height(line, free[1].touch) < 0:
        return clear[0] if not nose and not any(grip.mate for grip in clear) else min(free, key=radius)
    return min(alike, key=lambda grip: (round(grip.touch.gap, 4), radius(grip)))


@dataclass(frozen=True)
class _Surroundings:
    """A motor among its neighbours. Those of `held` are known not to be on its output."""

    motor: Component
    touches: Sequence[Touch]
    held: Collection[Touch]
    deflection: float

    @property
    def firm(self) -> list[Touch]:
        return [t for t in self.touches if not _is_screw(self.motor, t) and not t.other(self.motor).is_flexible]


def _drive(around: _Surroundings, axis: Line, evidence: str) -> Drive | None:
    motor = around.motor
    line = Line(axis.centre + axis.axis * float(axis.heights(motor.inertia.com)), axis.axis)
    screws = [touch for touch in around.touches if _is_screw(motor, touch)]
    grips = [_grip(motor, line, touch, around.deflection) for touch in around.firm]
    free = [grip for grip in grips if grip.turns and grip.touch not in around.held]
    if not free:
        return None
    nose = _nose(motor, line)
    output = _output(motor, line, free, nose)
    height = _height(line, output.touch)
    near_axis = [grip for grip in free if grip.radius <= _SAME_GRIP * output.radius + EXACT]
    # What lies against the far end may be the other cheek of a fork as well as the motor's seat.
    far = [g for g in near_axis if _height(line, g.touch) * height < 0 and not (g.mate and len(near_axis) < len(grips))]
    driven = [grip for grip in near_axis if grip not in far]
    holders = [grip for grip in grips if grip not in near_axis]
    if not any(grip.touch.gap < EXACT or grip.touch.bolts for grip in holders):
        holders += far
    if not holders:
        return None
    holder = max(holders, key=lambda grip: grip.touch.strength())
    reach = min(output.radius + REACH / 2, holder.radius - REACH / 2)
    if output.mate:
        own = next(own for mate, own, _ in output.touch.rounds_of(motor) if mate is output.mate)
        evidence = f"its {own} fits {output.touch.other(motor).label}"
    return Drive(
        motor,
        Line(line.centre + line.axis * height, line.axis * math.copysign(1, height)),
        output,
        (*(grip.touch for grip in driven), *(touch for touch in screws if _rms_radius(line, touch) < reach)),
        holder.touch,
        tuple(grip.touch for grip in far if grip is not holder),
        evidence,
        reversible=not (nose or output.mate or holder.mate)
        and holder.turns
        and _height(line, holder.touch) * height < 0,
    )


def _distinct(lines: Sequence[Line]) -> list[Line]:
    kept: list[Line] = []
    for line in lines:
        if not any(other.holds(line, MISASSEMBLED, SKEW) for other in kept):
            kept.append(line)
    return kept


def _on_own_axes(around: _Surroundings) -> Drive | None:
    tried = (_drive(around, line, f"the axis of its {line}") for line in _own_axes(around.motor))
    drives = [drive for drive in tried if drive]
    fitted = [drive for drive in drives if drive.output.mate]
    # A gearbox's shaft may stand beside the body's axis.
    on_shafts = [drive for drive in fitted if drive.output.mate and "shaft" in drive.output.mate.kinds]
    return min(fitted[:1] + on_shafts, key=lambda drive: drive.output.radius, default=drives[0] if drives else None)


def _guessed(around: _Surroundings) -> Drive | None:
    """For a motor that is drawn as a plain block."""
    motor, firm = around.motor, around.firm
    options: list[tuple[Line, str]] = [(found, f"the axis of a {found} at it") for found in _round_axes(motor, firm)]
    for touch in sorted(firm, key=lambda touch: (-round(touch.gap, 4), touch.tight.area)):
        other = touch.other(motor).label
        if touch.bolts:
            middle = np.mean([hole.centre for hole in touch.bolts], axis=0)
            options.append((Line(middle, touch.bolts[0].axis), f"the middle of the holes that it shares with {other}"))
        else:
            options.append((_face_axis(motor, touch), f"the middle of its face against {other}"))
    evidence = dict(options)
    tried = (_drive(around, line, evidence[line]) for line in _distinct(list(evidence)))
    drives = sorted(filter(None, tried), key=lambda drive: -round(drive.output.touch.gap, 4))
    if not drives:
        return None
    return replace(drives[0], guessed=not drives[0].output.mate, rivals=tuple(drive.line for drive in drives[1:]))


def _is_ahead(motor: Component, line: Line, touch: Touch) -> bool:
    """Whether it faces the middle of the motor's end, as a collar round the rim does not."""
    ends = touch.faces.where(np.abs(touch.faces.normals @ line.axis) > 0.9)
    width = max(line.radii(solid.mesh.vertices).max() for solid in motor.solids)
    return bool((line.radii(ends.points) < width / 2).any())


def _across_a_gap(around: _Surroundings, others: Sequence[Component]) -> Drive | None:
    """Where the horn or hub is not drawn, the output is the nearest part that the axis runs into."""
    motor, axes = around.motor, _own_axes(around.motor)
    known = {touch.other(motor) for touch in around.touches} | {motor}
    reached = (touch_between(motor, c, _UNDRAWN) for c in others if not (c in known or c.is_screw or c.is_flexible))
    for touch in sorted(filter(None, reached), key=lambda touch: touch.gap):
        wider = replace(around, touches=[*around.touches, touch], held=around.touches)
        drive = _on_own_axes(wider) if axes else _guessed(wider)
        if drive and _is_ahead(motor, drive.line, touch):
            return drive
    return None


def _between_two(around: _Surroundings, axis: Line) -> Drive:
    """A plain cylinder, with a link against each side of it."""
    output, holder = sorted(around.firm, key=lambda touch: touch.strength())
    line = Line(axis.centre + axis.axis * float(axis.heights(around.motor.inertia.com)), axis.axis)
    grip = Grip(output, _rms_radius(line, output), None, turns=True)
    return Drive(around.motor, line, grip, (output,), holder, (), f"the axis of its {axis}", reversible=True)


def find_drive(
    motor: Component, touches: Sequence[Touch], others: Sequence[Component], held: Collection[Touch], deflection: float
) -> Drive | Unclear:
    """`touches` are the motor's own. Those of `held` are known not to be on its output."""
    around, candidates = _Surroundings(motor, touches, held, deflection), tuple(_own_axes(motor))
    names = [touch.other(motor).label for touch in around.firm]
    # A wide shaft is the motor's body or horn. Small ones, on a motor that is otherwise a block, may be anything.
    is_block = not any(found.diameter > motor.size / 4 for found in candidates)
    drive = (_on_own_axes(around) or (_guessed(around) if is_block else None)) if len(names) > 1 else None
    if drive := drive or (_across_a_gap(around, others) if names else None):
        return drive
    if len(names) == 2 and not held and candidates and motor.is_round_on(candidates[0]):
        return _between_two(around, candidates[0])
    if len(names) > 1:
        return Unclear(motor, f"none of {', '.join(names)} is free to turn on its axis", candidates)
    return Unclear(motor, f"it touches only {names[0]}" if names else "it touches no other part", candidates)
