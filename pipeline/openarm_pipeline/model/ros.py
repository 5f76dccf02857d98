"""The ROS 2 package of a description, with a ros2_control system for each arm that moves."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from openarm_pipeline.base import layout
from openarm_pipeline.base.errors import unknown
from openarm_pipeline.base.warnings import BuildWarning
from openarm_pipeline.description import Description
from openarm_pipeline.description.ros import PACKAGE_NAME, Entry, Hardware, RosSpec
from openarm_pipeline.model.planning import Planning, label_prefix, make_planning, planning_warnings
from openarm_pipeline.model.robot import Arm, Joint, Robot

MOCK_ARGUMENT = "use_mock_hardware"
FAKE_ARGUMENT = "use_fake_hardware"
"""The same under the name that ros2_control had for it first."""
CONTROL_ARGUMENT = "ros2_control"
PLUGIN_ARGUMENT = "hardware_plugin"
_OWN_ARGUMENTS = (MOCK_ARGUMENT, FAKE_ARGUMENT, CONTROL_ARGUMENT, PLUGIN_ARGUMENT)


@dataclass(frozen=True)
class Argument:
    """One of xacro. Where it is not given, it has the value of `alias`, and that has `default`."""

    name: str
    default: str
    alias: str | None = None


@dataclass(frozen=True)
class System:
    name: str
    joints: tuple[Joint, ...]
    """Those that mimic no other."""
    plugin: Argument
    """Of the real hardware. Its default is empty if the description names none."""
    parameters: Mapping[str, str | Argument]


@dataclass(frozen=True)
class RosPackage:
    name: str
    spec: RosSpec
    systems: Mapping[str, tuple[System, ...]]
    """By variant; none for one whose hand-written URDF has its own."""
    planning: Mapping[str, Planning]
    """By variant."""
    entries: Mapping[str, Entry]
    views: Mapping[str, str]
    """The description's `entries` and `rviz`, without the variants that it lacks."""
    warnings: tuple[BuildWarning, ...]


def hardware_arguments(systems: Iterable[System]) -> list[Argument]:
    values = (value for system in systems for value in (system.plugin, *system.parameters.values()))
    return list(dict.fromkeys(value for value in values if isinstance(value, Argument)))


def argument_names(systems: Iterable[System]) -> list[str]:
    return [name for each in hardware_arguments(systems) for name in (each.name, each.alias) if name]


def has_own_control(robot: Robot) -> bool:
    return any(extra.root.find("ros2_control") is not None for extra in robot.extras.get("urdf", ()))


def _parameters(hardware: Hardware, arm: Arm, alone: bool, paired: bool) -> dict[str, str | Argument]:
    """An arm that is `alone` here, but `paired` in another variant, also answers to the arguments that it has there."""
    own = hardware.mounts.get(arm.label, {})

    def parameter(name: str, value: str) -> str | Argument:
        if name not in hardware.arguments:
            return Argument(name, value) if name in hardware.shared_arguments and name not in own else value
        named = label_prefix(arm) + name
        return Argument(name, value, named if paired else None) if alone else Argument(named, value)

    return {name: parameter(name, value) for name, value in (hardware.parameters | own).items()}


def _systems(d: Description, hardware: Hardware | None, robot: Robot, paired: set[str]) -> tuple[System, ...]:
    if has_own_control(robot):
        if hardware:
            message = f"{robot.name} also has a <ros2_control> in its `extra_urdf`; keep one of the two"
            raise d.error(("ros", "hardware"), message)
        return ()
    arms, joints = robot.moving_arms, {joint.name: joint for joint in robot.moving_joints}
    prefixes = [arm.prefix for arm in arms]
    systems = []
    for arm in arms:
        plugin, parameters = Argument(PLUGIN_ARGUMENT, hardware.plugin if hardware else ""), {}
        if hardware and arm.label in hardware.without:
            plugin = Argument(label_prefix(arm) + PLUGIN_ARGUMENT, "")
        elif hardware:
            parameters = _parameters(hardware, arm, len(arms) == 1, arm.label in paired)
        name = f"{arm.prefix}{label_prefix(arm) if prefixes.count(arm.prefix) > 1 else ''}hardware_interface"
        commanded = tuple(joints[joint] for joint in arm.joints if not joints[joint].mimic)
        systems.append(System(name, commanded, plugin, parameters))
    if hardware:
        _check_arguments(d, hardware, robot.name, systems)
    return tuple(systems)


def _check_arguments(d: Description, hardware: Hardware, variant: str, systems: Sequence[System]) -> None:
    shared = set(hardware.shared_arguments) - set(hardware.arguments)
    taken = [*_OWN_ARGUMENTS, *shared]
    for system in systems:
        own = (each for name, each in system.parameters.items() if isinstance(each, Argument) and name not in shared)
        taken += [each.name for each in own]
    if twice := [argument for argument in taken if taken.count(argument) > 1]:
        raise d.error(("ros", "hardware", "arguments"), f"{variant} would have two arguments called {twice[0]!r}")


def _moving_mounts(variants: Mapping[str, Robot]) -> Collection[str]:
    return dict.fromkeys(arm.label for robot in variants.values() for arm in robot.moving_arms)


def _check_mounts(d: Description, hardware: Hardware, variants: Mapping[str, Robot]) -> None:
    """Parameters that miss their arm would send one arm's commands down another's bus."""
    key = ("ros", "hardware", "mounts")
    labels = _moving_mounts(variants)
    if strangers := [label for label in hardware.mounts if label not in labels]:
        raise d.error((*key, strangers[0]), unknown("moving mount", strangers[0], labels))
    stated = {*hardware.mounts, *hardware.without}
    if hardware.mounts and (missed := [label for label in labels if label not in stated]):
        raise d.error(key, f"says nothing of the mount {missed[0]!r}; add it, with {{}} if it needs no parameters")


def _entries(d: Description, ros: RosSpec, systems: Mapping[str, Sequence[System]]) -> dict[str, Entry]:
    taken, entries = {layout.xacro_file(name).lower() for name in systems}, {}
    for path, entry in ros.entries.items():
        key = ("ros", "entries", path)
        if path.lower() in taken:
            raise d.error(key, f"two files would be called {path}")
        taken.add(path.lower())
        if len({value.lower() for value in entry.variants}) < len(entry.variants):
            raise d.error((*key, "variants"), "two values differ only in case, which is ignored")
        variants = {value: name for value, name in entry.variants.items() if name in systems}
        known = {*_OWN_ARGUMENTS, *(name for each in variants.values() for name in argument_names(systems[each]))}
        if entry.argument in known or entry.argument in (*entry.only, *entry.unused):
            raise d.error(key, f"would have two arguments called {entry.argument!r}")
        # A description that extends another may have made a real argument of one of these.
        only = {name: values for name, values in entry.only.items() if name not in known}
        unused = tuple(name for name in entry.unused if name not in known)
        if variants:
            entries[path] = entry.model_copy(update={"variants": variants, "only": only, "unused": unused})
    return entries


def _views(ros: RosSpec, variants: Collection[str]) -> dict[str, str]:
    """A variant keeps the file of its own name."""
    taken = {name.lower() for name in variants}
    return {name: variant for name, variant in ros.rviz.items() if variant in variants and name.lower() not in taken}


def _warnings(ros: RosSpec, variants: Mapping[str, Robot]) -> Iterator[BuildWarning]:
    """No errors, since a description that extends another may remove what that one's block names."""
    uses: list[tuple[str, str, Iterable[str], Collection[str]]] = [("rviz", "variant", ros.rviz.values(), variants)]
    uses += [(f"entries.{path}", "variant", entry.variants.values(), variants) for path, entry in ros.entries.items()]
    if hardware := ros.hardware:
        labels = _moving_mounts(variants)
        uses.append(("hardware.without", "moving mount", hardware.without, labels))
        uses.append(("hardware.shared_arguments", "parameter", hardware.shared_arguments, hardware.parameters))
    for subject, kind, names, known in uses:
        strangers = (name for name in names if name not in known)
        yield from (BuildWarning("ros", subject, str(unknown(kind, name, known))) for name in strangers)
    for name, variant in ros.rviz.items():
        if name != variant and name.lower() in map(str.lower, variants):
            yield BuildWarning("ros", "rviz", f"{name}.rviz is the file of the variant of that name, and stays so")


def ros_package(d: Description, variants: Mapping[str, Robot]) -> RosPackage | None:
    if d.ros is None:
        return None
    if d.ros.package is None and not re.fullmatch(PACKAGE_NAME, d.name):
        rule = "a small letter, then small letters, digits and '_'"
        raise d.error(("ros",), f"{d.name!r} cannot name a ROS package; add `package`, of {rule}")
    if d.ros.hardware:
        _check_mounts(d, d.ros.hardware, variants)
    paired = {arm.label for robot in variants.values() if len(robot.moving_arms) > 1 for arm in robot.moving_arms}
    systems = {name: _systems(d, d.ros.hardware, robot, paired) for name, robot in variants.items()}
    planning = {name: make_planning(d, d.ros.moveit, robot) for name, robot in variants.items()}
    warnings = (*_warnings(d.ros, variants), *planning_warnings(d, d.ros.moveit, planning.values()))
    entries, views = _entries(d, d.ros, systems), _views(d.ros, variants)
    return RosPackage(d.ros.package or d.name, d.ros, systems, planning, entries, views, warnings)
