"""The figures of each joint: limits, speed, damping, friction, armature and springs."""

import numpy as np

from openarm_validation.comparison.context import ACCELERATION, AT_THE_LIMIT, Context
from openarm_validation.model.drives import close, reversed_range
from openarm_validation.model.kinematics import travel
from openarm_validation.model.robot import FAR_LIMIT, UNLIMITED, Joint
from openarm_validation.text.wording import against, figure, listed


def compare_joints(context: Context) -> None:
    for first, second in context.joint_pairs:
        _compare_limits(context, first, second)
        _compare_figures(context, first, second)
    formats = {context.a.format, context.b.format}
    if len(formats) == 1:
        return
    joints = [joint for pair in context.joint_pairs for joint in pair]
    if "MJCF" in formats:
        context.not_compared.append("speed limits, which MJCF cannot express")
    if "URDF" in formats and any(joint.armature for joint in joints):
        context.not_compared.append("armature, which URDF cannot express; it is taken out of the mass matrix")
    if soft := [joint.name for joint in joints if joint.safety]:
        context.not_compared.append(f"soft limits, which only URDF can express, on {listed(soft)}")
    if sprung := [joint.name for joint in joints if joint.spring and joint.spring[0]]:
        context.not_compared.append(f"springs, which {min(formats - {'MJCF'})} cannot express, on {listed(sprung)}")


def _compare_limits(context: Context, first: Joint, second: Joint) -> None:
    # A flipped axis is the cause, whether or not the limits were flipped with it.
    accepted = [second.limits, *([reversed_range(second.limits)] if first.name in context.flipped else [])]
    if any(close(first.limits, limits, context.tolerance) for limits in accepted):
        return
    if UNLIMITED in (first.limits, second.limits):
        each = ("none" if x.limits == UNLIMITED else f"{figure(x.limits)} {x.unit}" for x in (first, second))
        words, share = " against ".join(each), 1.0
    else:
        mine, theirs = np.clip([first.limits, second.limits], -FAR_LIMIT, FAR_LIMIT)
        words = against(first.limits, second.limits, first.unit)
        share = min(np.abs(mine - theirs).max() / (max(np.ptp(mine), np.ptp(theirs)) or 1), 1.0)
    context.cause("limits", first.name, f"limits {words}", 5 * AT_THE_LIMIT * share)


def _compare_figures(context: Context, first: Joint, second: Joint) -> None:
    # A short slide moves through its stroke in about a second, and a hinge through a radian.
    pace = min(float(np.ptp(travel(first))), 1.0) if first.scalar else 1.0
    force, linear = first.effort_unit, first.kind == "prismatic"
    for kind, mine, theirs, unit, effort in (
        ("damping", first.damping, second.damping, f"{force}·s/{first.unit}", pace),
        ("friction", first.friction, second.friction, force, 1.0),
        ("armature", first.armature, second.armature, "kg" if linear else "kg·m²", ACCELERATION * pace),
    ):
        if mine is not None and theirs is not None and not close(mine, theirs, context.tolerance):
            effect = context.share(first, abs(mine - theirs) * effort)
            context.cause(kind, first.name, f"{kind} {against(mine, theirs, unit)}", effect)
    if first.spring and second.spring and not close(first.spring, second.spring, context.tolerance):
        (k_a, rest_a), (k_b, rest_b) = first.spring, second.spring
        effect = context.share(first, abs(k_a - k_b) * pace + abs(k_a * rest_a - k_b * rest_b))
        context.cause("spring", first.name, f"spring stiffness and rest {against(first.spring, second.spring)}", effect)
    if "MJCF" not in (context.a.format, context.b.format):
        speed_a, speed_b = (np.inf if joint.velocity is None else joint.velocity for joint in (first, second))
        if not close(speed_a, speed_b, context.tolerance):
            message = f"speed limit {against(speed_a, speed_b, f'{first.unit}/s')}"
            context.cause("velocity", first.name, message, AT_THE_LIMIT / 2)
    if context.a.format == context.b.format == "URDF":
        _compare_safety(context, first, second)


def _compare_safety(context: Context, first: Joint, second: Joint) -> None:
    if bool(first.safety) != bool(second.safety):
        parts = [f"only in {'A' if first.safety else 'B'}"]
    else:
        values = {
            key: [each.safety.get(key, (0.0,))[0] for each in (first, second)]
            for key in {**first.safety, **second.safety}
        }
        parts = [f"{key} {against(a, b)}" for key, (a, b) in values.items() if not close(a, b, context.tolerance)]
    if parts and first.name not in context.flipped:
        context.cause("limits", first.name, f"safety controller: {', '.join(parts)}", AT_THE_LIMIT / 2)
