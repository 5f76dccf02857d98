"""What differs between two versions of one model file, as the engines read them."""

import hashlib
import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import astuple, dataclass, replace
from functools import cached_property
from typing import TypeVar

import numpy as np

from openarm_pipeline.base.distance import body_distance
from openarm_pipeline.base.spatial import Array, Pose, SpatialInertia
from openarm_pipeline.tools.diff.inputs import PRESENT
from openarm_pipeline.tools.diff.values import BodyChange, Change, Value
from openarm_validation.model.kinematics import inverse
from openarm_validation.model.robot import UNLIMITED, Actuator, Joint, Model, Range
from openarm_validation.text.wording import counted, figure
from openarm_validation.text.xmlfile import load_xml

_SAME = 1e-9  # relative; the files have 12 digits
_NOISE = 1e-11  # what 12 digits leave of an exact zero in a rotation

_ORDERED = {"joint": "qpos", "actuator": "ctrl", "sensor": "sensordata"}
_NAMED_IN_XML = {
    "MJCF": {"sensor": "sensor/*", "camera": ".//camera", "tendon": "tendon/*"},
    "URDF": {"fixed joint": "joint[@type='fixed']", "ros2_control system": "ros2_control"},
}
BREAKING = frozenset(
    ("", "order", "parent", "type", "axis", "range", "effort", "speed", "follows", "drives", "control range", "force")
)
"""The quantities that users' code relies on."""

Key = tuple[str, str, str]
"""Kind, subject and quantity."""
_Fact = tuple[str, Value, str]
_Found = TypeVar("_Found", Change, BodyChange)


def same(a: object, b: object) -> bool:
    if isinstance(a, tuple) and isinstance(b, tuple):
        return len(a) == len(b) and all(map(same, a, b))
    if isinstance(a, float) and isinstance(b, float):
        return math.isclose(a, b, rel_tol=_SAME, abs_tol=_NOISE)
    return a == b


def _names(model: Model) -> dict[str, list[str]]:
    root = load_xml(model.path)
    return {
        "body": [name for name, link in model.links.items() if link.parent and link.role == "link"],
        "joint": list(model.joints),
        "actuator": [actuator.name for actuator in model.actuators],
        "site": list(model.sites),
        "key": list(model.keys),
    } | {kind: root.xpath(f"{path}/@name", smart_strings=False) for kind, path in _NAMED_IN_XML[model.format].items()}


def _vector(values: Array) -> tuple[float, ...]:
    return tuple(np.where(np.abs(values) < _NOISE, 0.0, values).tolist())


def _limits(bounds: Range | None) -> Value:
    return None if bounds in (None, UNLIMITED) else bounds


def _frame_facts(X_WP: Array, X_WL: Array) -> list[_Fact]:
    X_PL = inverse(X_WP) @ X_WL
    # Rounded first, so that noise cannot turn +180° into −180°.
    rpy = Pose(np.reshape(_vector(X_PL[:3, :3].ravel()), (3, 3))).as_rpy()
    return [("position", _vector(X_PL[:3, 3]), "m"), ("roll, pitch, yaw", _vector(rpy), "rad")]


def _joint_facts(joint: Joint) -> list[_Fact]:
    slides = joint.kind == "prismatic"
    return [
        ("type", joint.kind, ""),
        ("axis", _vector(joint.axis), ""),
        ("position", _vector(joint.anchor), "m"),
        ("range", _limits(joint.limits), joint.unit),
        ("effort", _limits(joint.effort), joint.effort_unit),
        ("speed", joint.velocity, f"{joint.unit}/s"),
        ("damping", joint.damping, "N s/m" if slides else "N m s/rad"),
        ("friction", joint.friction, joint.effort_unit),
        ("armature", joint.armature, "kg" if slides else "kg m2"),
        ("spring", joint.spring, ""),
    ]


def _actuator_facts(actuator: Actuator, model: Model, joint_names: Mapping[str, str]) -> list[_Fact]:
    joint = next((model.joints[name] for name in actuator.gears), None)
    travel, effort = (joint.unit, joint.effort_unit) if joint else ("", "")
    gears = ", ".join(f"{figure(gear, 9)} × {joint_names.get(name, name)}" for name, gear in actuator.gears.items())
    return [
        ("type", actuator.kind, ""),
        ("drives", gears, ""),
        ("control range", _limits(actuator.control), travel if actuator.kind == "position servo" else ""),
        ("force", _limits(actuator.force), effort),
        ("kp", actuator.kp, (joint and f"{effort}/{travel}") or ""),
        ("kv", actuator.kv, (joint and f"{effort} s/{travel}") or ""),
        *((name, _vector(np.array(value)), "") for name, value in actuator.rest.items()),
    ]


def _collision_shapes(model: Model, link: str) -> str | None:
    """A count and a digest of the files' content: enough to tell that they changed."""
    shapes = [shape for shape in model.shapes if shape.link == link and shape.collides]
    digest = hashlib.sha256()
    for shape in shapes:
        digest.update((np.r_[shape.size, shape.X_LS.ravel()].round(7) + 0.0).tobytes() + shape.kind.encode())
        digest.update(shape.file.read_bytes().replace(b"\r\n", b"\n") if shape.file else b"")
    return f"{counted(len(shapes), 'shape')} ({digest.hexdigest()[:6]})" if shapes else None


def _facts(model: Model, renames: Mapping[str, Mapping[str, str]]) -> dict[Key, tuple[Value, str]]:
    """Every figure of a model but its inertials, under the names that `renames` give."""
    bodies, joints = renames.get("body", {}), renames.get("joint", {})
    found: list[tuple[str, str, list[_Fact]]] = []
    for kind, links in (("body", model.links), ("site", model.sites)):
        for name, link in links.items():
            if link.parent is not None:
                frame = _frame_facts(model.links[link.parent].X_WL, link.X_WL)
                found.append((kind, name, [("parent", bodies.get(link.parent, link.parent), ""), *frame]))
    found += [("body", name, [("collision", _collision_shapes(model, name), "")]) for name in model.links]
    leaders = {c.follower: f"{joints.get(c.leader or '', c.leader)} {figure(c.polynomial, 9)}" for c in model.couplings}
    for name, joint in model.joints.items():
        keys: list[_Fact] = [(f"in the key {key}", q.get(name), joint.unit) for key, q in model.keys.items()]
        found.append(("joint", name, [*_joint_facts(joint), ("follows", leaders.get(name), ""), *keys]))
    found += [("actuator", each.name, _actuator_facts(each, model, joints)) for each in model.actuators]
    for pair in sorted(model.excludes or ()):
        found.append(("bodies", " and ".join(sorted(bodies.get(n, n) for n in pair)), [("exclude", PRESENT, "")]))
    settings = {**model.options, **model.extras, **{f"flag {flag}": "disable" for flag in model.disabled}}
    found += [("setting", name, [("value", v[0] if len(v) == 1 else v, "")]) for name, v in settings.items()]
    for each in model.constraints:
        ends = ", ".join((joints if end.X is None else bodies).get(end.name, end.name or end.kind) for end in each.ends)
        places = np.concatenate([[end.value] if end.X is None else [*end.X[:3].flat, end.value] for end in each.ends])
        figures = _vector(np.concatenate([places, *each.figures.values()]))
        found.append(("setting", each.label, [("joins", ends, ""), ("value", figures, "")]))
    return {
        (kind, renames.get(kind, {}).get(subject, subject), quantity): (value, unit)
        for kind, subject, facts in found
        for quantity, value, unit in facts
    }


def renamed(old: Sequence[str], new: Sequence[str]) -> dict[str, str]:
    """A name that is gone is taken as renamed if a new one stands in its place, in a list of the same length."""
    pairs = zip(old, new, strict=True) if len(old) == len(new) else ()
    return {a: b for a, b in pairs if a not in new and b not in old}


@dataclass(frozen=True)
class ModelPair:
    """The old and the new version of one file."""

    old: Model
    new: Model

    @cached_property
    def names(self) -> tuple[dict[str, list[str]], dict[str, list[str]]]:
        return _names(self.old), _names(self.new)

    @cached_property
    def renames(self) -> dict[str, dict[str, str]]:
        """For each kind, the new name of each old one that has another."""
        return {kind: renamed(old, self.names[1][kind]) for kind, old in self.names[0].items()}

    @cached_property
    def _old_names(self) -> dict[tuple[str, str], str]:
        return {(kind, new.get(old, old)): old for kind, new in self.renames.items() for old in self.names[0][kind]}

    def old_name(self, kind: str, name: str) -> str | None:
        return self._old_names.get((kind, name))

    @cached_property
    def facts(self) -> tuple[dict[Key, tuple[Value, str]], dict[Key, tuple[Value, str]]]:
        return _facts(self.old, self.renames), _facts(self.new, {})

    def _name_changes(self) -> Iterator[Change]:
        for kind, renames in self.renames.items():
            old, new = [renames.get(name, name) for name in self.names[0][kind]], self.names[1][kind]
            yield from (Change(kind, name, "", name, other) for name, other in renames.items())
            yield from (Change(kind, name, "", PRESENT, None) for name in old if name not in new)
            yield from (Change(kind, name, "", None, PRESENT) for name in new if name not in old)
            moved = [name for index, name in enumerate(old) if name in new and new.index(name) != index]
            if moved and kind in _ORDERED:
                before, after = (tuple(float(names.index(name)) for name in moved) for names in (old, new))
                yield Change(kind, ", ".join(moved), "order", before, after, f"in {_ORDERED[kind]}")

    def changes(self) -> list[Change]:
        found = list(self._name_changes())
        one_sided = {(change.kind, change.subject) for change in found if None in (change.old, change.new)}
        before, after = self.facts
        for key, (_, unit) in {**before, **after}.items():
            old, new = (side[key][0] if key in side else None for side in (before, after))
            if key[:2] not in one_sided and not same(old, new):
                found.append(Change(*key, old, new, unit))
        return found

    def states(self, change: Change | BodyChange) -> bool:
        """Whether this format has a place for what changed in the other."""
        if isinstance(change, BodyChange):
            return True
        if not change.quantity:
            return change.kind in ("body", "joint")
        key = (change.kind, change.subject, change.quantity)
        return any(side.get(key, (None,))[0] is not None for side in self.facts)

    def body_changes(self) -> list[BodyChange]:
        found = []
        for name in self.names[1]["body"]:
            if (old_name := self.old_name("body", name)) is None:
                continue
            sides = self.old.links[old_name].inertial, self.new.links[name].inertial
            a, b = (SpatialInertia(each.mass, each.com, each.tensor) for each in sides)
            apart = body_distance(name, b, a)
            shift, change = apart.com * (apart.com > _NOISE), apart.tensor * (apart.tensor > _SAME)
            if shift or change or not same(a.mass, b.mass):
                found.append(BodyChange(name, a.mass, b.mass, shift, change))
        return found


def _subject(change: Change | BodyChange) -> str:
    return change.name if isinstance(change, BodyChange) else change.subject


def merged(found: Sequence[tuple[ModelPair, list[_Found]]]) -> list[_Found]:
    """The changes of one robot's formats, each once. One that a format could have and lacks is marked."""
    result: list[_Found] = []
    by_subject: dict[tuple[int, str], list[_Found]] = defaultdict(list)
    for index, (_, changes) in enumerate(found):
        for change in changes:
            by_subject[index, _subject(change)].append(change)
    for index, (pair, changes) in enumerate(found):
        for change in changes:
            values, rivals = astuple(change), (by_subject[other, _subject(change)] for other in range(len(found)))
            has = [any(same(values, astuple(each)) for each in others) for others in rivals]
            lacking = any(not there and other.states(change) for there, (other, _) in zip(has, found, strict=True))
            if not any(has[:index]):
                result.append(replace(change, only_in=pair.new.path.name) if lacking else change)
    return result
