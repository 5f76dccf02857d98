"""A robot as a motion planner sees it: groups of joints, their named states, and the joints that nobody commands."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from openarm_pipeline.base.errors import unknown
from openarm_pipeline.base.warnings import BuildWarning
from openarm_pipeline.description import Description
from openarm_pipeline.description.ros import MoveIt
from openarm_pipeline.model.robot import Arm, Joint, Link, Robot

State = Mapping[str, float]


@dataclass(frozen=True)
class Group:
    """Joints that are planned for, and controlled, together."""

    name: str
    kind: Literal["arm", "gripper", "other"]
    prefix: str
    """Of its controllers' names."""
    joints: tuple[Joint, ...]
    """Those that take commands."""
    chain: tuple[str, str] | None = None
    """The base and the tip, if the joints lie in a row between them."""
    mounted_on: "Group | None" = None
    """A gripper's arm, if that is a chain."""
    states: Mapping[str, State] = field(default_factory=dict)

    @property
    def names(self) -> list[str]:
        return [joint.name for joint in self.joints]


@dataclass(frozen=True)
class Planning:
    groups: tuple[Group, ...]
    all_arms: str | None
    """The name of the group of all arms, if there are several."""
    passive: tuple[str, ...]
    accelerations: Mapping[str, float]
    """Of each joint of a group."""

    @property
    def arms(self) -> list[Group]:
        return [group for group in self.groups if group.kind == "arm"]


def label_prefix(arm: Arm) -> str:
    """The mount's name as the start of a name in ROS."""
    return re.sub(r"[^A-Za-z0-9_]", "_", arm.label) + "_"


def _prefixes(arms: Sequence[Arm]) -> list[str]:
    """The mounts' names where they can start the name of a ROS node, and else numbers."""
    if len(arms) == 1:
        return [""]
    words = list(map(label_prefix, arms))
    usable = len(set(words)) == len(words) and all(word[0].isalpha() for word in words)
    return words if usable else [f"mount{number}_" for number in range(1, len(arms) + 1)]


def _path(links: Mapping[str, Link], base: str, tip: str) -> list[Joint]:
    """The moving joints from `base` to `tip`."""
    joints = []
    while tip != base:
        joints.append(links[tip].joint)
        tip = joints[-1].parent or base
    return [joint for joint in reversed(joints) if joint.type != "fixed"]


def _passive(links: Mapping[str, Link], arm: Arm) -> set[str]:
    """Mimics, and joints without a motor. An arm without any motor is taken to lack only their figures."""
    joints = (joint for name in arm.links if (joint := links[name].joint).type != "fixed")
    return {joint.name for joint in joints if joint.mimic or (arm.drives and not joint.motor and not joint.finger)}


def _mount_groups(links: Mapping[str, Link], arm: Arm, prefix: str) -> Iterator[Group]:
    base, idle = arm.links[0], _passive(links, arm)
    child = {links[name].joint.name: name for name in arm.links}
    commanded = [links[child[name]].joint for name in arm.joints if name not in idle]
    fingers = [joint for joint in commanded if joint.finger]
    own = [joint for joint in commanded if not joint.finger]
    others: list[Joint] = []
    carrier = None
    if own:
        tips = filter(None, (arm.tcp, arm.hand.link if arm.hand else None, child[own[-1].name]))
        tip = next(name for name in tips if not any(joint.finger for joint in _path(links, base, name)))
        path = [joint.name for joint in _path(links, base, tip) if not joint.mimic]
        if (arm.tcp or arm.hand) and not idle.issuperset(path):
            own, others = [j for j in own if j.name in path], [j for j in own if j.name not in path]
        chain = (base, tip) if path == [joint.name for joint in own] else None
        name = prefix[:-1] if prefix and len(commanded) == 1 else f"{prefix}arm"  # a lifter or a rail is no arm
        group = Group(name, "arm", prefix, tuple(own), chain)
        carrier = group if chain else None
        yield group
    if fingers:
        yield Group(f"{prefix}gripper", "gripper", prefix, tuple(fingers), mounted_on=carrier)
    if others:
        yield Group(f"{prefix}other", "other", f"{prefix}other_", tuple(others))


def _within(joint: Joint, q: float) -> bool:
    return joint.range is None or joint.range[0] <= q <= joint.range[1]


def _gripper_states(d: Description, links: Mapping[str, Link], joint: Joint) -> dict[str, State]:
    assert d.gripper and joint.parent
    flipped = d.mirror and links[joint.parent].mirror and joint.described in d.mirror.reversed_joints
    closed, stroke, sign = d.gripper.closed, d.gripper.direction * d.gripper.stroke, -1 if flipped else 1
    shares = {"open": 1, "half_closed": 0.5, "closed": 0}
    return {name: {joint.name: sign * (closed + share * stroke)} for name, share in shares.items()}


def _states(d: Description, spec: MoveIt, robot: Robot, group: Group) -> dict[str, State]:
    home = {joint.name: joint.home for joint in group.joints}
    states: dict[str, State] = {"home": home}
    if group.kind == "gripper":
        states = _gripper_states(d, {link.name: link for link in robot.links}, group.joints[0])
    elif any(home.values()) and "zero" in robot.contact_free and all(_within(joint, 0) for joint in group.joints):
        states["zero"] = dict.fromkeys(home, 0.0)
    for name, positions in spec.states.items():
        state = {joint: positions.get(joint, q) for joint, q in home.items()}
        if positions.keys() & home.keys() and all(_within(joint, state[joint.name]) for joint in group.joints):
            states[name] = state
    return states


def make_planning(d: Description, spec: MoveIt, robot: Robot) -> Planning:
    links, arms = {link.name: link for link in robot.links}, robot.moving_arms
    groups = tuple(
        replace(group, states=_states(d, spec, robot, group))
        for arm, prefix in zip(arms, _prefixes(arms), strict=True)
        for group in _mount_groups(links, arm, prefix)
    )
    accelerations = {
        joint.name: float(spec.accelerations.get(joint.described, spec.acceleration))
        for group in groups
        for joint in group.joints
    }
    passive = tuple(joint.name for joint in robot.moving_joints if joint.name not in accelerations)
    all_arms = spec.all_arms if sum(group.kind == "arm" for group in groups) > 1 else None
    names = [*(group.name for group in groups), all_arms]
    if twice := [name for name in names if names.count(name) > 1]:
        message = f"{robot.name} would have two groups called {twice[0]!r}; rename a mount, or set `moveit.all_arms`"
        raise d.error(("ros",), message)
    return Planning(groups, all_arms, passive, accelerations)


def planning_warnings(d: Description, spec: MoveIt, variants: Iterable[Planning]) -> Iterator[BuildWarning]:
    """No errors, since a description that extends another may rename its joints or narrow their ranges."""
    joints = [joint for planning in variants for group in planning.groups for joint in group.joints]
    described, names = dict.fromkeys(joint.described for joint in joints), dict.fromkeys(joint.name for joint in joints)
    for name in spec.accelerations:
        if name not in described:
            yield BuildWarning("ros", "moveit.accelerations", str(unknown("commanded joint", name, described)))
    for state, positions in spec.states.items():
        subject = f"moveit.states.{state}"
        for name in positions:
            if name not in names:
                yield BuildWarning("ros", subject, str(unknown("commanded joint", name, names)))
        for joint in (joint for joint in joints if joint.name in positions):
            q, kind = positions[joint.name], "length" if joint.type == "prismatic" else "angle"
            if q.kind not in (None, kind):
                key = ("ros", "moveit", "states", state, joint.name)
                raise d.error(key, f"a {joint.type} joint needs a unit of {kind}")
            if not _within(joint, q):
                yield BuildWarning("ros", subject, f"is left out, since {q:g} is outside the range of {joint.name}")
