"""Couplings, effort limits and actuators, and the options that only MJCF has."""

from collections.abc import Mapping

from openarm_validation.comparison.context import AT_THE_LIMIT, STRUCTURAL, Context
from openarm_validation.drives import (
    Tie,
    actuators_by_joint,
    close,
    drive_difference,
    efforts,
    is_linear,
    ties,
    unequal_sides,
)
from openarm_validation.model import UNLIMITED, Joint, Model, Range
from openarm_validation.wording import against, figure, listed


def compare_transmissions(context: Context) -> None:
    explained = _compare_couplings(context)
    if context.a.format != context.b.format:
        _compare_sides(context)
        context.not_compared.append("actuator types and gains, and solver options, which URDF cannot express")
        if special := [name for name in (*context.a.extras, *context.b.extras) if not name.startswith("option ")]:
            context.not_compared.append(f"{listed(special)}, which URDF cannot express")
    elif context.a.format == "MJCF":
        explained |= _compare_actuators(context)
        _compare_extras(context)
    _compare_efforts(context, explained)
    context.not_compared.append("visual geometry, sensors, cameras, keyframes, and contact and constraint parameters")


def _compare_couplings(context: Context) -> set[str]:
    """Returns the joints whose couplings differ, by A's names."""
    ties_a, ties_b, joints = ties(context.a), ties(context.b), context.match.joints
    in_a = {second: first for first, second in joints.items()}
    stated = [(c.follower, c.leader) for c in context.a.couplings if is_linear(c)]
    stated += [(in_a.get(c.follower, ""), in_a.get(c.leader or "")) for c in context.b.couplings if is_linear(c)]
    differing: set[str] = set()
    for follower, leader in stated:
        if follower not in joints or leader is None or leader not in joints or {follower, leader} <= differing:
            continue
        mine, theirs = _relation(ties_a, follower, leader), _relation(ties_b, joints[follower], joints[leader])
        # A flipped axis is the cause, whether or not the coupling was written to follow it.
        sign_f, sign_l = (-1 if name in context.flipped else 1 for name in (follower, leader))
        accepted = [] if theirs is None else [theirs, (theirs[0] * sign_f * sign_l, theirs[1] * sign_f)]
        unit = context.size if context.a.joints[follower].kind == "prismatic" else 1.0
        if not any(
            mine and close(mine[0], m, context.tolerance) and close(mine[1], c, context.tolerance, unit)
            for m, c in accepted
        ):
            differing |= {follower, leader}
            message = f"coupling {_equation(mine, leader)} against {_equation(theirs, leader)}"
            context.cause("coupling", follower, message, STRUCTURAL / 2)

    curved_a = {(c.follower, c.leader): c.polynomial for c in context.a.couplings if not is_linear(c)}
    curved_b = {
        (in_a.get(c.follower, c.follower), in_a.get(c.leader or "", c.leader)): c.polynomial
        for c in context.b.couplings
        if not is_linear(c)
    }
    for follower, leader in curved_a | curved_b:
        polynomials = [each.get((follower, leader), ()) for each in (curved_a, curved_b)]
        if follower in joints and not close(polynomials[0], polynomials[1], context.tolerance):
            if follower in differing:  # linear in the other file, and reported as missing from this one
                context.causes[:] = [c for c in context.causes if (c.kind, c.subject) != ("coupling", follower)]
            differing |= {follower, leader or follower}
            words = " against ".join(figure(each, 12) if each else "none, or a linear one" for each in polynomials)
            context.cause(
                "coupling", follower, f"polynomial coupling to {leader or 'a constant'}: {words}", STRUCTURAL / 2
            )
    return differing


def _relation(tied: Mapping[str, Tie], follower: str, leader: str) -> tuple[float, float] | None:
    """Multiplier and offset of q_follower against q_leader."""
    if tied[follower].root != tied[leader].root:
        return None
    multiplier = tied[follower].multiplier / tied[leader].multiplier
    return multiplier, tied[follower].offset - multiplier * tied[leader].offset


def _equation(relation: tuple[float, float] | None, leader: str) -> str:
    if relation is None:
        return "none"
    multiplier, offset = relation
    return f"{multiplier:.12g} × {leader}" + (f" {'+' if offset > 0 else '-'} {abs(offset):.12g}" if offset else "")


def _compare_actuators(context: Context) -> set[str]:
    driven_a, driven_b = actuators_by_joint(context.a), actuators_by_joint(context.b)
    differing, reported = set(), set()
    for first, second in context.joint_pairs:
        mine, theirs = driven_a[first.name], driven_b[second.name]
        signs = (1, -1) if first.name in context.flipped else (1,)
        how = drive_difference(mine, theirs, context.tolerance, signs)
        directions = [
            sorted(x.gears[j.name] * x.gain > 0 for x in side) for side, j in ((mine, first), (theirs, second))
        ]
        if not how and len(signs) == 1 and directions[0] != directions[1]:
            how = "the actuator's direction is reversed"
        if how:
            differing.add(first.name)
            if (key := tuple(actuator.name for actuator in mine or theirs)) not in reported:  # once for a tendon
                reported.add(key)
                context.cause("actuator", first.name, f"actuator: {how}", 5 * AT_THE_LIMIT)
    for side, model in (("A", context.a), ("B", context.b)):
        if elsewhere := [actuator.name for actuator in model.actuators if not actuator.gears]:
            context.not_compared.append(f"actuators of {side} that drive no joint directly: {listed(elsewhere)}")
    tied = ties(context.a)
    roots = {tied[name].root for name in differing}
    return {name for name, tie in tied.items() if tie.root in roots}


def _compare_extras(context: Context) -> None:
    for name in {**context.a.extras, **context.b.extras}:
        mine, theirs = context.a.extras.get(name), context.b.extras.get(name)
        if mine is None or theirs is None:
            context.cause("option", name, f"only in {'B' if mine is None else 'A'}", 5 * AT_THE_LIMIT)
        elif not close(mine, theirs, context.tolerance):
            values = against(mine, theirs) if len(mine) > 1 else against(mine[0], theirs[0])
            context.cause("option", name, values, 5 * AT_THE_LIMIT)


def _compare_sides(context: Context) -> None:
    """URDF has no actuators, but where it gives left and right the same effort, the MJCF should drive them alike."""
    mjcf_is_a = context.a.format == "MJCF"
    mjcf, urdf = (context.a, context.b) if mjcf_is_a else (context.b, context.a)
    in_urdf = dict(context.match.joints) if mjcf_is_a else {y: x for x, y in context.match.joints.items()}
    driven, reported = actuators_by_joint(mjcf), set[str]()
    for left, right, how in unequal_sides(mjcf, context.tolerance):
        if (
            not {left, right} <= in_urdf.keys()
            or urdf.joints[in_urdf[left]].effort != urdf.joints[in_urdf[right]].effort
        ):
            continue
        # A wrong force or a missing actuator is reported as an effort, at the joint that has it.
        if how.startswith("force range") or not (driven[left] and driven[right]) or driven[left][0].name in reported:
            continue
        reported.add(driven[left][0].name)
        message = f"in {'A' if mjcf_is_a else 'B'} it is driven unlike {right}: {how}"
        context.cause("actuator", left if mjcf_is_a else in_urdf[left], message, 5 * AT_THE_LIMIT)


def _compare_efforts(context: Context, explained: set[str]) -> None:
    for side, model in (("A", context.a), ("B", context.b)):
        silent = model.format == "MJCF" and not model.actuators and not any(j.effort for j in model.joints.values())
        if silent and context.a.format != context.b.format:
            context.not_compared.append(f"effort limits: {side} has no actuators")
            return
    limits_a, limits_b, tied = efforts(context.a), efforts(context.b), ties(context.a)
    reported = set()
    # Leaders first, so that a pair with one motor is reported at the joint that has it.
    followers = {name for model in (context.a, context.b) if model.format == "URDF" for name in _mimics(model)}
    for first, second in sorted(context.moving, key=lambda pair: bool({pair[0].name, pair[1].name} & followers)):
        mine, theirs = limits_a[first.name], limits_b[second.name]
        if first.name in explained or tied[first.name].root in reported or _same_effort(context, mine, theirs):
            continue
        if context.a.format != context.b.format and any(
            _is_placeholder(model, joint) for model, joint in ((context.a, first), (context.b, second))
        ):
            continue
        reported.add(tied[first.name].root)
        words = " against ".join(_effort_words(each, first) for each in (mine, theirs))
        context.cause("effort", first.name, f"effort limit {words}", AT_THE_LIMIT)


def _mimics(model: Model) -> dict[str, str | None]:
    return {coupling.follower: coupling.leader for coupling in model.couplings}


def _is_placeholder(model: Model, joint: Joint) -> bool:
    """A mimic joint has no motor, but URDF demands an effort: files put 0 there, or repeat the leader's."""
    leader = model.joints.get(_mimics(model).get(joint.name) or "") if model.format == "URDF" else None
    return leader is not None and joint.effort in (leader.effort, (0.0, 0.0))


def _same_effort(context: Context, a: Range | None, b: Range | None) -> bool:
    # A URDF that states no limit has none; an MJCF that states none has no motor, like a URDF's effort of 0.
    mine, theirs = (
        limit or (UNLIMITED if model.format == "URDF" else (0.0, 0.0))
        for limit, model in ((a, context.a), (b, context.b))
    )
    return (a is None and b is None) or close(mine, theirs, context.tolerance)


def _effort_words(limit: Range | None, joint: Joint) -> str:
    if limit is None:
        return "none (no actuator or limit)"
    if limit == UNLIMITED:
        return "unlimited"
    return f"{figure(limit[1] if limit[0] == -limit[1] else limit, 12)} {joint.effort_unit}"
