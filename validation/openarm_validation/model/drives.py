"""What couplings and actuators amount to, however a file words them."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from openarm_validation.model.robot import NO_LIMIT, Actuator, Coupling, Model, Range
from openarm_validation.text.wording import against, figure

_LEFT = re.compile(r"(?<![a-z])left|Left|LEFT")
_SHORT_LEFT = re.compile(r"(?<![A-Za-z])[lL](?![A-Za-z0-9])|(?<![A-Za-z])L(?=[A-Z][a-z])|(?<=^[FHR])L(?=_)")
_RIGHT = {"left": "right", "Left": "Right", "LEFT": "RIGHT", "l": "r", "L": "R"}


@dataclass(frozen=True)
class Tie:
    """q = multiplier · q_root + offset, where `root` stands for all joints that linear couplings tie together."""

    root: str
    multiplier: float = 1.0
    offset: float = 0.0


def is_linear(coupling: Coupling) -> bool:
    return len(coupling.polynomial) == 2 and coupling.polynomial[1] != 0


def ties(model: Model) -> dict[str, Tie]:
    """Each joint against the first of its set, so that it does not matter which one a file makes the leader."""
    neighbours: dict[str, list[tuple[str, float, float]]] = {name: [] for name in model.joints}
    for coupling in model.couplings:
        if is_linear(coupling) and coupling.leader in neighbours and coupling.follower in neighbours:
            offset, multiplier = coupling.polynomial
            neighbours[coupling.leader].append((coupling.follower, multiplier, offset))
            neighbours[coupling.follower].append((coupling.leader, 1 / multiplier, -offset / multiplier))
    found: dict[str, Tie] = {}
    for root in neighbours:
        waiting = [(root, Tie(root))]
        while waiting:
            name, tie = waiting.pop()
            if name not in found:
                found[name] = tie
                waiting += [(n, Tie(root, m * tie.multiplier, m * tie.offset + c)) for n, m, c in neighbours[name]]
    return found


def actuators_by_joint(model: Model) -> dict[str, list[Actuator]]:
    found: dict[str, list[Actuator]] = {name: [] for name in model.joints}
    for actuator in model.actuators:
        for name in actuator.gears:
            found[name].append(actuator)
    return found


def efforts(model: Model, together: bool = False) -> dict[str, Range | None]:
    """The least and most force on each joint; None where the file states no limit and has no actuator.

    A joint with an actuator to itself gets that actuator's force. A joint that shares one, through a tendon or a
    coupling, gets the force along the whole coupled motion: this is what URDF's effort means for a mimic pair.
    With `together`, and in USD, where each joint of a pair has a part of the one motor, every coupled joint does.
    """
    tie, direct = ties(model), actuators_by_joint(model)
    shared: dict[str, dict[str, Actuator]] = {}
    for name, actuators in direct.items():
        shared.setdefault(tie[name].root, {}).update((actuator.name, actuator) for actuator in actuators)
    found: dict[str, Range | None] = {}
    for name, joint in model.joints.items():
        own = direct[name] and all(len(actuator.gears) == 1 for actuator in direct[name])
        own = own and not together and model.format != "USD"
        forces = []
        for actuator in direct[name] if own else shared[tie[name].root].values():
            gear = sum(g * tie[n].multiplier for n, g in actuator.gears.items() if tie[n].root == tie[name].root)
            if gear:
                forces.append(np.sort(np.multiply(actuator.force, gear / tie[name].multiplier)))
        found[name] = joint.effort
        if forces:
            low, high = np.clip(np.sum(forces, axis=0), *(joint.effort or (None, None)))
            found[name] = (float(low), float(high))
    return found


def close(a: float | tuple[float, ...], b: float | tuple[float, ...], tolerance: float, scale: float = 0.0) -> bool:
    """Equal within `tolerance` of the larger of the two, or of `scale` if that is larger. `NO_LIMIT` is infinite.

    In a tuple, a zero may be off by the rounding of its neighbours. They count up to 1, or a stiffness of 1e5 would
    hide any difference in the rest position beside it.
    """
    first, second = (value if isinstance(value, tuple) else (value,) for value in (a, b))
    if first == second:
        return True
    scale = max(scale, min(_largest(*first, *second), 1.0))
    return len(first) == len(second) and all(
        min(x, y) >= NO_LIMIT or max(x, y) <= -NO_LIMIT or abs(x - y) <= tolerance * max(scale, _largest(x, y))
        for x, y in zip(first, second, strict=True)
    )


def _largest(*figures: float) -> float:
    return max((abs(each) for each in figures if abs(each) < NO_LIMIT), default=0.0)


def reversed_range(bounds: Range) -> Range:
    return -bounds[1], -bounds[0]


@dataclass(frozen=True)
class DriveDifference:
    """`what` is "kind", "count", "direction" or the name of a figure."""

    what: str
    words: str

    def __str__(self) -> str:
        return self.words


def values(figures: tuple[float, ...]) -> str:
    return figure(figures if len(figures) > 1 else figures[0], 9)


def drive_difference(
    a: list[Actuator], b: list[Actuator], tolerance: float, signs: tuple[int, ...] = (1,)
) -> DriveDifference | None:
    """The first difference between two joints' actuators. `signs` are the directions that B's joint may have."""
    if len(a) != len(b):
        sides = (" and ".join(f"a {x.kind}" for x in side) or "no actuator" for side in (a, b))
        return DriveDifference("count", " against ".join(sides))
    for x, y in zip(*(sorted(side, key=lambda each: (each.kind, each.gain)) for side in (a, b)), strict=True):
        if x.kind != y.kind:
            return DriveDifference("kind", f"a {x.kind} against a {y.kind}")
        gears_x, gears_y = (tuple(sorted(map(abs, each.gears.values()))) for each in (x, y))
        figures = (("kp", x.kp, y.kp), ("kv", x.kv, y.kv), ("gain", x.gain, y.gain), ("gear", gears_x, gears_y))
        for label, first, second in figures:
            if not close(first, second, tolerance):
                return DriveDifference(label, f"{label} {against(first, second)}")
        for label, mine, theirs in (("force range", x.force, y.force), ("control range", x.control, y.control)):
            if not any(close(mine, theirs if sign > 0 else reversed_range(theirs), tolerance) for sign in signs):
                mirrored = ", which should be its mirror image" if signs == (-1,) else ""
                return DriveDifference(label, f"{label} {figure(mine, 12)} against {figure(theirs, 12)}{mirrored}")
        for label in {**x.rest, **y.rest}:
            first, second = (each.rest.get(label, (0.0,)) for each in (x, y))
            if not close(first, second, tolerance):
                return DriveDifference(label, f"{label} {values(first)} against {values(second)}")
    return None


def opposite(name: str, short: bool = False) -> str | None:
    """The name of the right twin of something on the left. `short` admits l_arm, LArm and FL_hip too."""
    twin, count = (_SHORT_LEFT if short and not _LEFT.search(name) else _LEFT).subn(
        lambda side: _RIGHT[side[0]], name, count=1
    )
    return twin if count else None


def unequal_sides(model: Model, tolerance: float) -> Iterator[tuple[str, str, DriveDifference]]:
    """Joints whose names differ only by left and right but whose actuators differ: left, right, and how."""
    driven: Mapping[str, list[Actuator]] = actuators_by_joint(model)
    for name in driven:
        if twin := opposite(name):
            # One actuator often serves a left and a right finger through a coupling.
            coupled = any({name, twin} == {coupling.follower, coupling.leader} for coupling in model.couplings)
            how = drive_difference(driven[name], driven[twin], tolerance, (1, -1)) if twin in driven else None
            if how and not coupled:
                yield name, twin, how
