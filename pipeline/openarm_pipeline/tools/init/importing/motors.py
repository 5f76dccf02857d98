"""An MJCF's actuators as a description's motors."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import mujoco

from openarm_pipeline.description.fields import UNLIMITED
from openarm_pipeline.tools.init.importing.draft import Draft, Entry, Notes, actuator_name, limit, span, tidy
from openarm_pipeline.tools.init.importing.mjcf_source import class_word
from openarm_pipeline.tools.init.starter import unused
from openarm_validation.comparison.matching import match_models
from openarm_validation.comparison.settings import Settings
from openarm_validation.model.drives import actuators_by_joint, close, efforts
from openarm_validation.model.robot import Actuator, Joint, Model
from openarm_validation.results.values import DEFAULT_TOLERANCE
from openarm_validation.text.wording import figure

_ON_JOINT = (int(mujoco.mjtTrn.mjTRN_JOINT), int(mujoco.mjtTrn.mjTRN_JOINTINPARENT))
_PASSIVE = ("armature", "damping", "friction")
_SAME_RANGE = 1e-3  # relative; files often give a joint's range in degrees and its servo's in rounded radians


@dataclass(frozen=True)
class _Drive:
    actuator: Actuator
    label: str
    figures: Entry
    """At the joint, under a motor's keys."""


def _passive(joint: Joint) -> Entry:
    return {key: tidy(value) for key in _PASSIVE if (value := getattr(joint, key))}


def _drives(mjcf: Model, spec: Any, exact: bool) -> dict[str, _Drive]:
    """By joint, the servos or the torque motors, whichever there are more of. If `exact`, none with a gear or a lag."""
    found, limits = {}, efforts(mjcf)
    for name, actuators in actuators_by_joint(mjcf).items():
        joint, effort = mjcf.joints[name], limits[name]
        if len(actuators) != 1 or not joint.scalar or not effort or effort[1] <= 0 or effort[0] != -effort[1]:
            continue
        (actuator,), element = actuators, spec.actuator(actuators[0].name)
        gear, servo = actuator.gears[name], actuator.kind == "position servo"
        plain = gear == 1 and actuator.gain == (actuator.kp if servo else 1) and not actuator.rest
        on_joint = element is not None and int(element.trntype) in _ON_JOINT
        sound = min([actuator.kv, *_passive(joint).values()]) >= 0  # else the joint keeps its figures, to be mended
        if not (on_joint and sound and (servo or actuator.kind == "motor")) or (exact and not plain):
            continue
        gains = {"kp": tidy(actuator.kp * gear**2), "kv": tidy(actuator.kv * gear**2)} if servo else {}
        gains = {key: value for key, value in gains.items() if value}
        figures = {"peak_torque": limit(effort[1]), "speed": UNLIMITED, **_passive(joint), **gains}
        found[name] = _Drive(actuator, class_word(element, "servo" if servo else "motor"), figures)
    kinds = Counter(drive.actuator.kind for drive in found.values())
    return {name: drive for name, drive in found.items() if drive.actuator.kind == kinds.most_common(1)[0][0]}


def _give_motor(draft: Draft, joint: Entry, drive: _Drive, source: str, **changes: object) -> None:
    """Joints with the same figures share a motor."""
    motor = {"rated_torque": drive.figures["peak_torque"], **drive.figures, **changes, "source": source}
    sliding = {each["motor"] for each in draft.joints.values() if each["type"] == "prismatic" and "motor" in each}
    alike = (
        n for n, known in draft.motors.items() if known == motor and (n in sliding) == (joint["type"] == "prismatic")
    )
    name = next(alike, None) or unused(drive.label, {name.casefold() for name in draft.motors})
    draft.motors[name], joint["motor"] = motor, name
    if drive.actuator.name != actuator_name(joint):
        joint["actuator"] = drive.actuator.name
    if drive.actuator.kind == "motor":
        draft.settings["control"] = "torque"
    draft.notes.add(
        "MJCF states no rated torque, so these motors have their peak there; take it from the datasheet", name
    )


def own_motors(draft: Draft, mjcf: Model, spec: Any, source: str) -> set[str]:
    """Gives each hinge and slide of an MJCF's draft its figures. Returns the actuators that are motors now."""
    drives, limits, entries = _drives(mjcf, spec, exact=True), efforts(mjcf), draft.joints
    for name, joint in ((name, joint) for name, joint in mjcf.joints.items() if joint.scalar):
        entry = entries[name]
        if drive := drives.get(name):
            _give_motor(draft, entry, drive, source)
            if "kp" in drive.figures and not close(drive.actuator.control, joint.limits, 0):
                entry["control_range"] = span(drive.actuator.control)
        else:
            entry |= passive_figures(joint, max(map(abs, limits[name] or (0,))))
    if any(joint.scalar for joint in mjcf.joints.values()):
        draft.notes.add("MJCF states no speed limits, so they are `unlimited`, which the URDF writes as 1e16")
    return {drive.actuator.name for drive in drives.values()}


def passive_figures(joint: Joint, effort: float) -> Entry:
    """For a joint without a motor. URDF wants limits of all but a continuous one."""
    needed = effort or joint.kind == "prismatic" or math.isfinite(joint.limits[1])
    return ({"effort": limit(effort), "speed": UNLIMITED} if needed else {}) | _passive(joint)


def _note_losses(notes: Notes, actuator: Actuator, joint: Joint, source: str) -> None:
    """A borrowed servo has no lag, and takes every position of its joint."""
    if actuator.rest:
        notes.leave_out(f"the filters, delays and the like of these actuators of {source}", actuator.name)
    if actuator.kind == "position servo" and all(map(math.isfinite, actuator.control)):
        # At rest, gain · control = kp · gear · q.
        asked = sorted(actuator.gain * bound for bound in actuator.control)
        needed = sorted(actuator.kp * actuator.gears[joint.name] * q for q in joint.limits)
        if not close(tuple(asked), tuple(needed), _SAME_RANGE):
            notes.leave_out(f"the control ranges of these servos of {source}", actuator.name)


def borrow_motors(draft: Draft, urdf: Model, mjcf: Model, spec: Any, prevails: bool) -> None:
    """Gives a URDF's draft the motors and gains of an MJCF. Unless that `prevails`, what the URDF states stays."""
    source, entries, notes = mjcf.path.name, draft.joints, draft.notes
    drives, used = _drives(mjcf, spec, exact=False), set[str]()
    matched: Mapping[str, str] = match_models(urdf, mjcf, Settings()).joints
    for name, other in matched.items():
        if not urdf.joints[name].scalar or urdf.joints[name].kind != mjcf.joints[other].kind:
            continue
        entry, theirs = entries[name], dict.fromkeys(_PASSIVE, 0) | _passive(mjcf.joints[other])
        if drive := drives.get(other):
            speed = entry.get("speed", 0)
            _give_motor(draft, entry, drive, source, **({"speed": entry.pop("speed")} if speed > 0 else {}))
            _note_losses(notes, drive.actuator, mjcf.joints[other], source)
            used.add(drive.actuator.name)
            theirs["effort"] = drive.figures["peak_torque"]
        for key, value in theirs.items():
            mine = entry.pop(key, 0)
            differs = value == UNLIMITED or not close(mine, value, DEFAULT_TOLERANCE)
            # A URDF has no armature, and an effort of 0 or less is a placeholder.
            open_question = key == "armature" or (key == "effort" and mine <= 0)
            if differs and not open_question and (value == UNLIMITED or not prevails):
                entry[key] = mine
            elif value and not drive:
                entry[key] = value
            if differs and not open_question and value != UNLIMITED:
                outcome = "which stands" if prevails else "but the URDF's stands; to take these, give --mjcf"
                notes.add(f"{source} has another `{key}`, {outcome}", f"{name} ({figure(value)} for {figure(mine)})")
    notes.add(f"motors, gains and armature are from {source}" if used else f"no actuator of {source} fits a joint here")
    if spare := [actuator.name for actuator in mjcf.actuators if actuator.name not in used]:
        notes.leave_out(f"actuators of {source} that are no motor of one joint here, or of another kind", *spare)
