"""The rules on joints: their limits, couplings, servos, saved poses, twins and strength."""

from collections.abc import Iterator, Mapping

import numpy as np

from openarm_validation.model.drives import efforts, ties
from openarm_validation.model.kinematics import GRAVITY, link_poses, own_weight, sample_states, static_torques, travel
from openarm_validation.model.robot import FAR_LIMIT, UNLIMITED, Array, Coupling, Joint, Link, Model
from openarm_validation.model.sides import opposite, unequal_sides
from openarm_validation.results.values import DEFAULT_TOLERANCE, Finding
from openarm_validation.text.errors import unknown
from openarm_validation.text.wording import figure, listed

# Limits beyond two turns each way are more likely degrees; beyond this many metres, millimetres.
_LONGEST_TRAVEL = {"revolute": 4 * np.pi + 0.01, "prismatic": 10.0}
# Shares of a joint's range: what rounding explains, and what a servo's range may be off by.
_ROUNDING, _SERVO_SLACK = 0.01, 0.1
# A gripper's servo aims beyond its stop to squeeze, but not by the 57 times of degrees for radians.
_WIDEST_SERVO = 20.0


def warning(rule: str, part: Joint | Link, message: str) -> Finding:
    return Finding("warning", rule, part.name, message, part.line)


def _outside(joint: Joint, least: float, most: float) -> bool:
    """Whether these positions pass a limit by more than rounding explains."""
    (low, high), (start, end) = joint.limits, travel(joint)
    return not (low - _ROUNDING * (end - start) <= least and most <= high + _ROUNDING * (end - start))


def joint_findings(joint: Joint) -> Iterator[Finding]:
    limits = {"limit": joint.limits, "effort limit": joint.effort, "velocity limit": joint.velocity}
    passive = {"damping": joint.damping, "friction": joint.friction, "armature": joint.armature}
    for label, figures in {**limits, **passive, "spring": joint.spring}.items():
        if np.isnan(figures or 0).any() or (label not in limits and np.isinf(figures or 0).any()):
            yield Finding("error", "number", joint.name, f"its {label} is not a finite number", joint.line)
    low, high = joint.limits
    effort = None if joint.effort is None else joint.effort[1] - joint.effort[0]
    if low > high:
        yield Finding("error", "limits", joint.name, f"lower limit {low:g} is above upper limit {high:g}", joint.line)
    elif low == high:
        yield warning("limits", joint, f"both limits are {low:g}, so it cannot move")
    elif joint.scalar and _LONGEST_TRAVEL[joint.kind] < max(-low, high) < FAR_LIMIT:
        guess = "degrees" if joint.kind == "revolute" else "millimetres"
        yield warning("limits", joint, f"limits of {figure(joint.limits)} {joint.unit} look like {guess}")
    for label, value in (("effort limit", effort), ("velocity limit", joint.velocity)):
        if value == 0:
            yield warning("limits", joint, f"its {label} is 0, which some engines read as none and others as locked")
        elif value is not None and value < 0:
            yield Finding("error", "limits", joint.name, f"negative {label}", joint.line)
    for label, value in passive.items():
        if value is not None and value < 0:
            yield Finding("error", "dynamics", joint.name, f"negative {label}, {value:g}", joint.line)


def coupling_findings(model: Model) -> Iterator[Finding]:
    movable = {name: joint for name, joint in model.joints.items() if joint.scalar}
    followed = {coupling.follower: coupling for coupling in model.couplings}
    for coupling in model.couplings:
        name, leader = coupling.follower, coupling.leader
        if not np.isfinite(coupling.polynomial).all():
            yield Finding("error", "number", name, "its coupling has a figure that is not finite", coupling.line)
            continue
        if leader is None or name not in model.joints:
            continue
        if leader not in movable:
            message = f"mimics an {unknown('moving joint', leader, movable)}"
            yield Finding("error", "mimic", name, message, coupling.line)
            continue
        chain, step = {name: coupling}, followed.get(leader)
        while step is not None and step.follower not in chain:
            chain[step.follower], step = step, followed.get(step.leader or "")
        if step is not None and step.follower == name and model.format != "MJCF":
            yield Finding("error", "mimic", name, "mimics itself, directly or through other joints", coupling.line)
            continue
        asked = _followed(list(chain.values()), movable)
        if name in movable and asked is not None and _outside(movable[name], asked.min(), asked.max()):
            span, limits = figure((asked.min(), asked.max())), figure(movable[name].limits)
            message = f"following {leader} takes it over {span}, beyond its limits {limits}"
            yield Finding("warning", "mimic", name, message, coupling.line)


def _followed(chain: list[Coupling], joints: Mapping[str, Joint]) -> Array | None:
    """Where the first coupling takes its follower. Each joint further up stays within its own limits."""
    q: Array | None = None
    for coupling in reversed(chain):
        limits = leader.limits if (leader := joints.get(coupling.leader or "")) else (0.0, 0.0)
        if q is not None or np.isfinite(limits).all():
            led = np.linspace(*limits, 33) if q is None else np.clip(q, *limits)
            q = np.asarray(np.polyval(coupling.polynomial[::-1], led), dtype=float)
    return q


def servo_findings(model: Model) -> Iterator[Finding]:
    for servo in model.actuators:
        joints = [model.joints[name] for name in servo.gears]
        if servo.kind != "position servo" or not joints or not all(joint.scalar for joint in joints):
            continue
        if np.abs([servo.control, *(joint.limits for joint in joints)]).max() >= FAR_LIMIT:
            continue
        # At rest, gain · control = kp · Σ gear · q. Both ranges are given as controls.
        ends = np.sort([np.multiply(joint.limits, servo.gears[joint.name] * servo.kp / servo.gain) for joint in joints])
        (low, high), (least, most) = ends.sum(axis=0), servo.control
        # A narrower or a wider range is a choice; one that misses one end and passes the other is a slip.
        shifted = max(min(least - low, most - high), min(low - least, high - most)) > _SERVO_SLACK * (high - low)
        apart = least >= high or most <= low
        if high > low and (shifted or apart or most - least > _WIDEST_SERVO * (high - low)):
            hint = "" if shifted or apart else "; a control range is never in degrees"
            allowed = figure((low, high))
            message = f"the control range of {servo.name} is {figure(servo.control)}, but the limits allow {allowed}"
            yield warning("servo", joints[0], message + hint)


def key_findings(model: Model) -> Iterator[Finding]:
    for key, positions in model.keys.items():
        outside = []
        for name, q in positions.items():
            low, high = (joint := model.joints[name]).limits
            if low < high and _outside(joint, q, q):
                outside.append(f"{name} at {figure(q)} {joint.unit}, outside {figure(joint.limits)}")
        if outside:
            subject = f"{'state' if model.format == 'URDF' else 'key'} {key}"
            yield Finding("warning", "key", subject, f"puts {listed(outside, 3)}")


def side_findings(model: Model) -> Iterator[Finding]:
    for left, right, how in unequal_sides(model, DEFAULT_TOLERANCE):
        yield warning("sides", model.joints[left], f"driven unlike {right}: {how}")
    # Twins by their joints' names, or else by their links', since a fixed joint leaves only its link.
    for name, link in model.links.items():
        joint = link.joint
        twin = model.joints.get(opposite(joint.name, short=True) or "") if joint else None
        other = model.links[twin.link] if twin else model.links.get(opposite(name, short=True) or "")
        if other and (kinds := (_type(joint), _type(other.joint)))[0] != kinds[1]:
            message = f"its joint is {kinds[0]}, but that of its opposite {other.name} is {kinds[1]}"
            yield Finding("warning", "sides", name, message, (joint or link).line)


def _type(joint: Joint | None) -> str:
    if joint is None:
        return "fixed"
    return "continuous" if joint.kind == "revolute" and joint.limits == UNLIMITED else joint.kind


def strength_findings(model: Model) -> Iterator[Finding]:
    """Joints too weak for the robot's own weight at most poses: a mass or a limit is off by a large factor."""
    joints = [joint for joint in model.joints.values() if joint.scalar]
    if len(joints) < len(model.joints) or not joints:
        return  # a floating robot does not hang from its base
    q, _ = sample_states(joints, 30, seed=0)
    torques = static_torques(model, link_poses(model, [joint.name for joint in joints], q), own_weight(model), GRAVITY)
    limits, tie = efforts(model), ties(model)
    coupled = {tie[name].root for name in tie if tie[name].root != name}
    for joint in joints:
        limit, needed = limits[joint.name], float(np.median(np.abs(torques[joint.name])))
        if limit and tie[joint.name].root not in coupled and 0 < (most := max(map(abs, limit))) < needed:
            message = (
                f"cannot hold the robot's own weight at most poses: the median load is {needed:.3g} "
                f"{joint.effort_unit} and its limit {most:g}"
            )
            yield warning("strength", joint, message)
