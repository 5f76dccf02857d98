"""What couplings and actuators amount to, however a file words them."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from openarm_validation.model.robot import NO_LIMIT, SWITCHED_OFF, Actuator, Array, Coupling, Model, Range
from openarm_validation.text.wording import against, figure, in_full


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


def actuators_by_root(model: Model, tie: Mapping[str, Tie]) -> dict[str, list[Actuator]]:
    """Those that act on any joint of each coupled set, and are not switched off."""
    found: dict[str, list[Actuator]] = {each.root: [] for each in tie.values()}
    for actuator in model.actuators:
        for root in {tie[name].root for name in actuator.gears if SWITCHED_OFF not in actuator.rest}:
            found[root].append(actuator)
    return found


def gear_at(actuator: Actuator, joint: str, tie: Mapping[str, Tie]) -> float:
    """The actuator's travel for a unit of the joint's, with all joints that are coupled to it following."""
    coupled = (gear * tie[n].multiplier for n, gear in actuator.gears.items() if tie[n].root == tie[joint].root)
    return sum(coupled) / tie[joint].multiplier


def efforts(model: Model, together: bool = False) -> dict[str, Range | None]:
    """The least and most force on each joint; None where the file states no limit and has no actuator.

    A joint with an actuator to itself gets that actuator's force. A joint that shares one, through a tendon or a
    coupling, gets the force along the whole coupled motion: this is what URDF's effort means for a mimic pair.
    With `together`, and in USD, where each joint of a pair has a part of the one motor, every coupled joint does.
    """
    tie = ties(model)
    by_root = actuators_by_root(model, tie)
    found: dict[str, Range | None] = {}
    for name, joint in model.joints.items():
        acting = by_root[tie[name].root]
        direct = [actuator for actuator in acting if name in actuator.gears]
        if direct and all(len(actuator.gears) == 1 for actuator in direct) and not together and model.format != "USD":
            acting = direct
        forces = [np.sort(np.multiply(each.force, gear)) for each in acting if (gear := gear_at(each, name, tie))]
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


def as_range(bounds: Array) -> Range:
    return float(min(bounds)), float(max(bounds))


def reversed_range(bounds: Range) -> Range:
    return -bounds[1], -bounds[0]


@dataclass(frozen=True)
class DriveDifference:
    """`what` is "kind", "count", "direction" or the name of a figure."""

    what: str
    words: str

    def __str__(self) -> str:
        return self.words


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
                return DriveDifference(label, f"{label} {in_full(first)} against {in_full(second)}")
    return None
