"""A description in the making: plain values under the description's keys, with the comments to write beside them."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from openarm_pipeline.base.mesh import Mesh
from openarm_pipeline.base.spatial import TENSOR_KEYS, Array, Pose
from openarm_pipeline.description.fields import UNLIMITED
from openarm_validation.model.robot import NO_LIMIT, LinkPair
from openarm_validation.text.wording import listed

Entry = dict[str, Any]

_PLACES = 12  # as the models are written; exporters leave noise such as 1e-29 below that


@dataclass
class Notes:
    """What was left out, changed or assumed, each with the names that it concerns."""

    groups: dict[str, dict[str, None]] = field(default_factory=dict)

    def add(self, what: str, *names: str) -> None:
        self.groups.setdefault(what, {}).update(dict.fromkeys(names))

    def leave_out(self, why: str, *names: str) -> None:
        self.add(f"left out {why}", *names)

    def lines(self, whole: bool) -> list[str]:
        return [
            f"{what}: {listed(names, len(names)) if whole else listed(names)}" if names else what
            for what, names in self.groups.items()
        ]


@dataclass
class LinkDraft:
    """Without an `inertial` it is a frame. Until it is mounted, its joint may be `floating`, or hang on the world."""

    joint: Entry | None = None
    inertial: Entry | None = None
    visuals: list[Entry] = field(default_factory=list)
    collisions: list[Entry] = field(default_factory=list)
    sites: dict[str, Entry] = field(default_factory=dict)
    cameras: dict[str, Entry] = field(default_factory=dict)
    lines: dict[str, int | None] = field(default_factory=dict)
    """Where the source states its `joint` and its `inertial`."""
    comments: list[str] = field(default_factory=list)


@dataclass
class Draft:
    links: dict[str, LinkDraft] = field(default_factory=dict)
    """Each parent before its children, depth first."""
    mounts: dict[str, Entry] = field(default_factory=dict)
    settings: Entry = field(default_factory=dict)
    """Single keys at the top."""
    variant: Entry = field(default_factory=dict)
    materials: dict[str, Entry] = field(default_factory=dict)
    motors: dict[str, Entry] = field(default_factory=dict)
    contacts: dict[str, Entry] = field(default_factory=dict)
    excludes: dict[LinkPair, str] = field(default_factory=dict)
    """With the reason."""
    files: dict[str, bytes] = field(default_factory=dict)
    meshes: dict[str, Mesh] = field(default_factory=dict)
    """Of the mesh files among `files`."""
    notes: Notes = field(default_factory=Notes)

    @property
    def joints(self) -> dict[str, Entry]:
        return {link.joint["name"]: link.joint for link in self.links.values() if link.joint}

    def chain(self, root: str) -> dict[str, LinkDraft]:
        found = {root: self.links[root]}
        for name, link in self.links.items():
            if link.joint and link.joint["parent"] in found:
                found[name] = link
        return found

    def mounted_joints(self) -> Iterator[Entry]:
        """In the order of `qpos`. A floating mount stands for its joint."""
        for mount in self.mounts.values():
            yield from [{**mount, "name": mount["joint"], "type": "floating"}] if mount.get("floating") else ()
            joints = (link.joint for link in self.chain(mount["root"]).values())
            yield from (joint for joint in joints if joint and joint["type"] != "fixed")


def actuator_name(joint: Entry) -> str:
    return str(joint.get("actuator", f"{joint['name']}_ctrl"))


def tidy(value: float) -> float:
    """A computed figure, to the digits that the models are written with."""
    return float(f"{value:.{_PLACES}g}")


def coordinates(values: Iterable[float]) -> list[float]:
    return [round(float(value), _PLACES) for value in values]


def tensor_entry(tensor: Array, digits: int = 13) -> Entry:
    places = digits - 1 - math.floor(math.log10(np.abs(tensor).max() or 1))
    return {key: round(float(tensor[index]), places) for key, index in TENSOR_KEYS.items()}


def placement(xyz: Iterable[float], rpy: Iterable[float]) -> Entry:
    """Without those that are zero."""
    stated = {"xyz": xyz, "rpy": rpy}
    values = {key: [value if round(value, _PLACES) else 0 for value in each] for key, each in stated.items()}
    return {key: each for key, each in values.items() if any(each)}


def computed_placement(pose: Pose) -> Entry:
    turn = pose.as_rpy().tolist()
    whole = [math.radians(round(math.degrees(angle))) for angle in turn]
    angles = [a if abs(a - b) < 1e-12 else round(b, _PLACES + 1) for a, b in zip(whole, turn, strict=True)]
    return placement(coordinates(pose.position), angles)


def pose_of(entry: Mapping[str, Any]) -> Pose:
    return Pose.from_xyz_rpy(entry.get("xyz", (0, 0, 0)), entry.get("rpy", (0, 0, 0)))


def limit(value: float) -> float | str:
    return UNLIMITED if value >= NO_LIMIT else tidy(value)


def span(bounds: Iterable[float]) -> list[float] | str:
    low, high = bounds
    return UNLIMITED if min(-low, high) >= NO_LIMIT else [low, high]
