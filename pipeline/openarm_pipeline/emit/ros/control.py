"""The ros2_control systems of a variant: one for each mount that moves."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from openarm_pipeline.base.errors import unknown
from openarm_pipeline.description import Description
from openarm_pipeline.description.ros import RosSpec
from openarm_pipeline.model.robot import Joint
from openarm_pipeline.model.variants import Variant

MOCK_ARGUMENT = "use_mock_hardware"


@dataclass(frozen=True)
class System:
    name: str
    joints: tuple[Joint, ...]
    parameters: Mapping[str, str]
    arguments: Mapping[str, str]
    """For some of the parameters, the xacro argument that sets it."""


def _commanded(variant: Variant) -> dict[str, tuple[Joint, ...]]:
    """For each mount that has any, the joints that mimic no other, as they are emitted."""
    emitted = {joint.name: joint for joint in variant.robot.moving_joints}
    joints = {
        label: tuple(emitted[mount.prefix + j.name] for j in variant.chains[label].moving_joints if not j.mimic)
        for label, mount in variant.spec.mounts.items()
    }
    return {label: found for label, found in joints.items() if found}


def systems(ros: RosSpec, variant: Variant) -> list[System]:
    commanded, hardware = _commanded(variant), ros.hardware
    prefixes = [variant.spec.mounts[label].prefix for label in commanded]
    found = []
    for (label, joints), prefix in zip(commanded.items(), prefixes, strict=True):
        parameters = hardware.parameters | hardware.mounts.get(label, {}) if hardware else {}
        word = re.sub(r"[^A-Za-z0-9_]", "_", label) + "_" if len(commanded) > 1 else ""
        arguments = {name: word + name for name in (hardware.arguments if hardware else ()) if name in parameters}
        name = f"{prefix}{word if prefixes.count(prefix) > 1 else ''}hardware_interface"
        found.append(System(name, joints, parameters, arguments))
    return found


def check_hardware(d: Description, ros: RosSpec, variants: Mapping[str, Variant]) -> None:
    """Parameters that miss their arm would send one arm's commands down another's bus."""
    if ros.hardware is None:
        return
    key, stated = ("ros", "hardware", "mounts"), ros.hardware.mounts
    labels = dict.fromkeys(label for variant in variants.values() for label in _commanded(variant))
    for label in (label for label in stated if label not in labels):
        raise d.error((*key, label), unknown("moving mount", label, labels))
    for label in (label for label in labels if stated and label not in stated):
        raise d.error(key, f"says nothing of the mount {label!r}; add it, with {{}} if it needs no parameters")
    for name, variant in variants.items():
        taken = [MOCK_ARGUMENT, *(argument for s in systems(ros, variant) for argument in s.arguments.values())]
        for argument in (argument for argument in taken if taken.count(argument) > 1):
            raise d.error(("ros", "hardware", "arguments"), f"{name} would have two arguments called {argument!r}")
