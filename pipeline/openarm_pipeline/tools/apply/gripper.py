"""Write what is computed of the gripper: gains, armature and the limits on force and speed."""

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from itertools import combinations

import numpy as np

from openarm_pipeline.model.robot import Actuator, Joint
from openarm_pipeline.tools.apply.defaults import actuator_elements, holder, set_inherited, value
from openarm_pipeline.tools.apply.fitting import Fit
from openarm_pipeline.tools.apply.result import Change, Choices, Plan, among
from openarm_pipeline.tools.apply.source import Source
from openarm_pipeline.tools.apply.text import Edit
from openarm_pipeline.tools.apply.values import READ_BACK, Figure, agree, plain, write
from openarm_validation.model import robot as read
from openarm_validation.model.drives import Tie, ties
from openarm_validation.text.xmlfile import Element


@dataclass
class _Setting:
    """The attributes that one element should have, and the fields of the joint or actuator that is read from it."""

    subject: str
    element: Element
    attributes: dict[str, list[Figure]] = field(default_factory=dict)
    expected: dict[str, float | tuple[float, float]] = field(default_factory=dict)
    other_edits: dict[str, list[Edit]] = field(default_factory=dict)


def _holds(setting: _Setting, model: read.Model) -> bool:
    actuators = {actuator.name: actuator for actuator in model.actuators}
    subject = (model.joints if setting.element.tag in ("joint", "limit") else actuators)[setting.subject]
    found = {key: getattr(subject, key) for key in setting.expected}
    return all(
        found[key] is not None and np.allclose(found[key], wanted, rtol=READ_BACK, atol=0)
        for key, wanted in setting.expected.items()
    )


def _joint_setting(source: Source, ours: Joint, theirs: read.Joint) -> _Setting | None:
    element, force, speed = source.named("joint", theirs.name), ours.effort or 0.0, ours.speed or 0.0
    if element is not None and source.model.format == "URDF":
        element = element.find("limit")
    if element is None:
        return None
    if element.tag == "limit":
        attributes = {"effort": plain(force), "velocity": plain(speed)}
        return _Setting(theirs.name, element, attributes, {"effort": (-force, force), "velocity": speed})
    setting = _Setting(theirs.name, element, {"armature": plain(ours.armature)}, {"armature": ours.armature})
    if theirs.effort:  # it would cap the actuator
        setting.attributes["actuatorfrcrange"], setting.expected["effort"] = plain(-force, force), (-force, force)
    return setting


def _set_gains(source: Source, setting: _Setting, theirs: read.Actuator, kp: float, kv: float) -> None:
    element = setting.element
    setting.expected |= {"kp": kp, "kv": kv}
    if element.tag == "position":
        setting.attributes["kp"] = plain(kp)
        if "dampratio" in element.attrib:
            setting.other_edits["kv"] = source.tags[element].rename("dampratio", "kv", plain(kv)[0].text)
        else:
            setting.attributes["kv"] = plain(kv)
        return
    # The gain over kp is the travel for one unit of control, which users' code relies on.
    for key, start in (("gainprm", [theirs.gain / theirs.kp * kp]), ("biasprm", [0.0, -kp, -kv])):
        rest = (value(source, element, key) or "").split()[len(start) :]
        setting.attributes[key] = plain(*start, *map(float, rest))


def _set_force(source: Source, setting: _Setting, theirs: read.Actuator, force: float) -> str | None:
    """Returns why it cannot be set."""
    element = setting.element
    if theirs.kind == "motor" and theirs.control != read.UNLIMITED:
        low, high = sorted(theirs.gain * bound for bound in theirs.control)
        if theirs.gain == 1 and low == -high and agree(value(source, element, "forcerange"), plain(low, high)):
            setting.attributes["ctrlrange"] = plain(-force, force)  # the two say the same, and go on doing so
        elif min(-low, high) < force:
            return f"force limit ±{force:.6g}: its ctrlrange allows only {low:g} to {high:g}"
    setting.attributes["forcerange"], setting.expected["force"] = plain(-force, force), (-force, force)
    switch = holder(source, element, "forcelimited")
    automatic = not source.root.xpath("compiler[@autolimits='false']")
    if (not automatic) if switch is None else switch.get("forcelimited") == "false":
        setting.other_edits["forcelimited"] = source.tags[element].set("forcelimited", "true")
    return None


def _gear(actuator: read.Actuator, tie: Mapping[str, Tie]) -> float:
    """Its length for a unit of each finger's travel. Coupled fingers move as one, so their gears may cancel."""
    by_root: dict[str, float] = defaultdict(float)
    for joint, gear in actuator.gears.items():
        by_root[tie[joint].root] += gear * math.copysign(1, tie[joint].multiplier)
    return math.fsum(map(abs, by_root.values()))


def _unlike_ours(fingers: list[str], drives: list[read.Actuator], tie: Mapping[str, Tie]) -> str | None:
    """Why figures for fingers that move together and equally far do not hold for the file's."""
    driven = {tie[joint].root for actuator in drives for joint in actuator.gears}
    if any(tie[finger].root not in driven for finger in fingers):
        return "our figures are for both fingers together, and nothing couples the file's"
    for a, b in combinations((tie[finger] for finger in fingers), 2):
        if a.root == b.root and not math.isclose(abs(a.multiplier), abs(b.multiplier)):
            return "our figures are for fingers that travel equally far, and the file's do not"
    return None


def _actuator_settings(source: Source, ours: Actuator, fingers: list[str], plan: Plan) -> list[_Setting]:
    """With gear G, an actuator's length is G q and its force counts G times; n actuators share the motor's work."""
    actuators, elements = source.model.actuators, actuator_elements(source)
    named = {element.get("name"): element for element in elements}
    drives = [(index, actuator) for index, actuator in enumerate(actuators) if actuator.gears.keys() & set(fingers)]
    if not drives:
        plan.refuse(ours.name, "no actuator drives the fingers; add one, or leave it out with --skip")
    settings, tie = [], ties(source.model)
    unlike = _unlike_ours(fingers, [actuator for _, actuator in drives], tie)
    for index, theirs in drives:
        element = elements[index] if len(elements) == len(actuators) else named.get(theirs.name)
        gear = _gear(theirs, tie)
        if element is None or not gear or theirs.gears.keys() - set(fingers):
            plan.refuse(theirs.name, "drives more than the fingers, has no gear, or has no element of its own")
            continue
        if unlike:
            plan.refuse(theirs.name, unlike)
            continue
        setting = _Setting(theirs.name, element)
        if len(drives) > 1:
            plan.note(theirs.name, f"one of {len(drives)} that stand for one motor; each gets an equal share")
        if not math.isclose(gear, 1):
            plan.note(theirs.name, f"its gear is {gear:g}; gains and force are scaled to match")
        if reason := _set_force(source, setting, theirs, ours.limit / len(drives) / gear):
            plan.refuse(theirs.name, reason)
        if ours.kp is not None:
            if element.tag == "position" or (element.tag == "general" and theirs.kind == "position servo"):
                share = len(drives) * gear**2
                _set_gains(source, setting, theirs, ours.kp / share, ours.kv / share)
            else:
                plan.refuse(theirs.name, f"kp and kv: it is a {theirs.kind}, not a position servo")
        settings += [setting] * bool(setting.attributes)
    return settings


def _settings(source: Source, fit: Fit, choices: Choices, plan: Plan) -> list[_Setting]:
    links = {link.joint.name: link for link in fit.variant.links if link.joint.finger}
    settings = []
    for drive in fit.variant.actuators:
        if drive.joints[0] not in links or among(drive.name, choices.skip):
            continue
        pairs = [(links[j].joint, source.model.joints.get(fit.match.joints.get(j, ""))) for j in drive.joints]
        alike = [(ours, theirs) for ours, theirs in pairs if theirs and theirs.kind == ours.type]
        if len(alike) < len(pairs):
            kind = "slides" if pairs[0][0].type == "prismatic" else "hinges"
            if not all(among(links[joint].name, choices.skip) for joint in drive.joints):
                plan.refuse(drive.name, f"the gripper's figures need {' and '.join(drive.joints)} as {kind}")
            continue
        for ours, theirs in alike:
            if setting := _joint_setting(source, ours, theirs):
                settings.append(setting)
            else:
                plan.refuse(theirs.name, "has no element of that name, or no <limit>")
        if source.model.format == "MJCF":
            settings += _actuator_settings(source, drive, [theirs.name for _, theirs in alike], plan)
    return settings


def _edits(source: Source, key: str, wanted: Mapping[Element, list[Figure]]) -> dict[Element, list[Edit]]:
    if source.model.format == "MJCF":
        return set_inherited(source, key, wanted)
    return {element: write(source.tags[element], key, figures) for element, figures in wanted.items()}


def plan_grippers(source: Source, fit: Fit, choices: Choices, plan: Plan) -> None:
    settings = _settings(source, fit, choices, plan)
    wanted: dict[str, dict[Element, list[Figure]]] = defaultdict(dict)
    for setting in settings:
        for key, figures in setting.attributes.items():
            wanted[key][setting.element] = figures
    by_key = {key: _edits(source, key, elements) for key, elements in wanted.items()}
    for setting in settings:
        edits = {key: by_key[key][setting.element] for key in setting.attributes} | setting.other_edits
        what = ", ".join([key for key in edits if edits[key]] or edits)
        every = [edit for some in edits.values() for edit in some]
        plan.changes.append(Change(setting.subject, what, every, partial(_holds, setting)))
