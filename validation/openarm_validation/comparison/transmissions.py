"""Effort limits and actuators."""

from dataclasses import replace

import numpy as np

from openarm_validation.comparison.context import AT_THE_LIMIT, Context
from openarm_validation.comparison.couplings import compare_couplings
from openarm_validation.comparison.gains import compare_gains
from openarm_validation.model.drives import (
    DriveDifference,
    actuators_by_joint,
    as_range,
    close,
    drive_difference,
    efforts,
    ties,
)
from openarm_validation.model.robot import UNLIMITED, Actuator, Joint, Model, Range
from openarm_validation.model.sides import unequal_sides
from openarm_validation.text.wording import figure


def compare_transmissions(context: Context) -> None:
    explained = _with_coupled(context, compare_couplings(context))
    formats = {context.a.format, context.b.format}
    if formats == {"MJCF", "URDF"}:
        _compare_sides(context, explained)
    elif formats == {"MJCF"}:
        explained |= _compare_actuators(context, explained)
    elif "URDF" not in formats:
        compare_gains(context, explained)
    _compare_efforts(context, explained)


def _with_coupled(context: Context, differing: set[str]) -> set[str]:
    """Joints, by A's names, that are coupled to one of `differing` or to one that the other file lacks."""
    found = set()
    for side in context.sides:
        tied, names = ties(side.model), side.joints
        roots = {tie.root for name, tie in tied.items() if name not in names or names[name] in differing}
        found |= {names[name] for name in names if tied[name].root in roots}
    return found


def _saturating(actuators: list[Actuator], joint: Joint) -> list[Actuator]:
    """A limit is the same whether the joint or its only actuator states it, and a motor's control ends there."""
    if len(actuators) != 1 or len(actuators[0].gears) != 1 or not (gear := actuators[0].gears[joint.name]):
        return actuators
    (own,) = actuators
    force = as_range(np.clip(own.force, *as_range(np.divide(joint.effort or UNLIMITED, gear))))
    control = as_range(np.divide(force, own.gain)) if own.kind == "motor" else own.control
    return [replace(own, force=force, control=control)]


def _compare_actuators(context: Context, explained: set[str]) -> set[str]:
    driven_a, driven_b = actuators_by_joint(context.a), actuators_by_joint(context.b)
    differing, reported = set(), set()
    for first, second in context.joint_pairs:
        mine, theirs = _saturating(driven_a[first.name], first), _saturating(driven_b[second.name], second)
        signs = (1, -1) if first.name in context.flipped else (1,)
        how = drive_difference(mine, theirs, context.tolerance, signs) or _other_shares(context, mine, theirs)
        directions = [
            sorted(x.gears[j.name] * x.gain > 0 for x in side) for side, j in ((mine, first), (theirs, second))
        ]
        if not how and len(signs) == 1 and directions[0] != directions[1]:
            how = DriveDifference("direction", "the actuator's direction is reversed")
        if how and not (first.name in explained and how.what == "gear"):
            differing.add(first.name)
            if (key := tuple(actuator.name for actuator in mine or theirs)) not in reported:  # once for a tendon
                reported.add(key)
                context.cause("actuator", first.name, f"actuator: {how}", 5 * AT_THE_LIMIT)
    tied = ties(context.a)
    roots = {tied[name].root for name in differing}
    return {name for name, tie in tied.items() if tie.root in roots}


def _other_shares(context: Context, mine: list[Actuator], theirs: list[Actuator]) -> DriveDifference | None:
    """Actuators on fixed tendons must pull on the same joints, each by the same amount."""
    a, b = (
        sorted((side.joints.get(name, name), abs(gear)) for each in actuators for name, gear in each.gears.items())
        for side, actuators in zip(context.sides, (mine, theirs), strict=True)
    )
    if len(a) == len(b) and all(
        x[0] == y[0] and close(x[1], y[1], context.tolerance) for x, y in zip(a, b, strict=True)
    ):
        return None
    sums = (" + ".join(f"{figure(gear, 9)} × {name}" for name, gear in each) for each in (a, b))
    return DriveDifference("gear", f"it drives {' against '.join(sums)}")


def _compare_sides(context: Context, explained: set[str]) -> None:
    """URDF has no actuators, but where it gives left and right the same effort, the MJCF should drive them alike."""
    mjcf_is_a = context.a.format == "MJCF"
    mjcf, urdf = (context.a, context.b) if mjcf_is_a else (context.b, context.a)
    in_urdf = context.match.joints if mjcf_is_a else context.match.in_b.joints
    driven, reported = actuators_by_joint(mjcf), set[str]()
    for left, right, how in unequal_sides(mjcf, context.tolerance):
        stated = [urdf.joints[in_urdf[name]].effort for name in (left, right) if name in in_urdf]
        if len(stated) < 2 or stated[0] != stated[1]:
            continue
        # A wrong force or a missing actuator is reported as an effort, at the joint that has it.
        if how.what == "force range" or not (driven[left] and driven[right]) or driven[left][0].name in reported:
            continue
        if how.what == "gear" and explained & {left, right, in_urdf[left], in_urdf[right]}:
            continue
        reported.add(driven[left][0].name)
        message = f"in {'A' if mjcf_is_a else 'B'} it is driven unlike {right}: {how}"
        context.cause("actuator", left if mjcf_is_a else in_urdf[left], message, 5 * AT_THE_LIMIT)


def _compare_efforts(context: Context, explained: set[str]) -> None:
    for side, model in (("A", context.a), ("B", context.b)):
        silent = model.format != "URDF" and not model.actuators and not any(j.effort for j in model.joints.values())
        if silent and context.a.format != context.b.format:
            context.not_compared.append(f"effort limits: {side} has no actuators")
            return
    together = "USD" in (context.a.format, context.b.format)
    limits_a, limits_b, tied = efforts(context.a, together), efforts(context.b, together), ties(context.a)
    reported = set()
    # Leaders first, so that a pair with one motor is reported at the joint that has it.
    followers = {name for model in (context.a, context.b) if model.format != "MJCF" for name in _mimics(model)}
    for first, second in sorted(context.moving, key=lambda pair: bool({pair[0].name, pair[1].name} & followers)):
        mine, theirs = limits_a[first.name], limits_b[second.name]
        if first.name in explained or tied[first.name].root in reported or _same_effort(context, mine, theirs):
            continue
        placeholder = _is_placeholder(context.a, first) or _is_placeholder(context.b, second)
        if placeholder and context.a.format != context.b.format:
            continue
        reported.add(tied[first.name].root)
        words = " against ".join(_effort_words(each, first) for each in (mine, theirs))
        context.cause("effort", first.name, f"effort limit {words}", AT_THE_LIMIT)


def _mimics(model: Model) -> dict[str, str | None]:
    return {coupling.follower: coupling.leader for coupling in model.couplings}


def _is_placeholder(model: Model, joint: Joint) -> bool:
    """A mimic joint has no motor, but URDF demands an effort: files put 0 there, or repeat the leader's."""
    if model.format == "USD":  # its drive counts with its leader's
        return joint.name in _mimics(model)
    leader = model.joints.get(_mimics(model).get(joint.name) or "") if model.format == "URDF" else None
    return leader is not None and joint.effort in (leader.effort, (0.0, 0.0))


def _same_effort(context: Context, a: Range | None, b: Range | None) -> bool:
    # A URDF that states no limit has none; an MJCF that states none has no motor, like a URDF's effort of 0.
    sides = (a, context.a.format == "URDF"), (b, context.b.format == "URDF")
    mine, theirs = (limit or (UNLIMITED if is_urdf else (0.0, 0.0)) for limit, is_urdf in sides)
    unstated = all(limit is None or (is_urdf and close(limit, UNLIMITED, 0.0)) for limit, is_urdf in sides)
    return unstated or close(mine, theirs, context.tolerance)


def _effort_words(limit: Range | None, joint: Joint) -> str:
    if limit is None:
        return "none (no actuator or limit)"
    if limit == UNLIMITED:
        return "unlimited"
    return f"{figure(limit[1] if limit[0] == -limit[1] else limit, 12)} {joint.effort_unit}"
