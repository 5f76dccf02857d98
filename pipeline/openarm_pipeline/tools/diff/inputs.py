"""Which inputs differ between two derivations, and what that does to the parts' masses and the gripper."""

import hashlib
import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from openarm_pipeline.derive.derivation import Derivation
from openarm_pipeline.derive.gripper.servo import Gripper
from openarm_pipeline.description import Weighing
from openarm_pipeline.description.fields import Block
from openarm_pipeline.description.units import UNITS, Figure
from openarm_pipeline.geometry import PartTable
from openarm_pipeline.tools.diff.values import Change, PartChange, Value
from openarm_pipeline.tools.pieces import six, vector
from openarm_validation.text.wording import listed

PRESENT = "present"

_SAME = 1e-9  # relative: the part table's last digit
_KINDS = {"motors": "motor", "materials": "material", "parts": "part", "links": "link", "variants": "variant"}
_FRAME_KEYS = {"xyz", "rpy", "axis", "frames", "saved_at"}
# These say where inputs are kept. What they hold is compared, wherever it comes from.
_PLACES = {("extends",), ("yardstick",), ("weighings",), ("cad", "file"), ("cad", "lock")}


def _change(key: tuple[str, ...], old: Value, new: Value, unit: str = "") -> Change:
    named = len(key) > 1 and (key[0] in _KINDS or key[0] == "cad")
    kind = _KINDS.get(key[0], key[0]) if named or key[0] == "gripper" else "setting"
    subject, rest = (key[1], key[2:]) if named else (key[0], key[1:])
    return Change("frame" if _FRAME_KEYS.intersection(rest) else kind, subject, ".".join(rest), old, new, unit)


def _unit(*values: object) -> str:
    figures = [each for value in values for each in (value if isinstance(value, tuple) else (value,))]
    kind = next((figure.kind for figure in figures if isinstance(figure, Figure) and figure.kind), "number")
    return next(iter(UNITS[kind]))


def _is_vector(value: object) -> bool:
    return isinstance(value, tuple) and bool(value) and all(isinstance(each, float) for each in value)


def _leaf(value: object) -> Value:
    if value is None or value in ((), {}):
        return None
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        return float(value)
    if isinstance(value, Path):
        content = value.read_bytes().replace(b"\r\n", b"\n") if value.is_file() else None
        return value.name if content is None else f"{value.name} (SHA-256 {hashlib.sha256(content).hexdigest()[:8]})"
    if isinstance(value, tuple) and _is_vector(value):
        return tuple(map(float, value))
    if isinstance(value, tuple) and all(isinstance(each, str) for each in value):
        return ", ".join(value)
    return value if isinstance(value, str) else PRESENT


def _children(value: object) -> dict[str, object] | None:
    if isinstance(value, Block | dict):
        return dict(value)
    if isinstance(value, tuple) and _leaf(value) in (PRESENT, None):
        return {str(index): child for index, child in enumerate(value)}
    return None


def _description_changes(old: object, new: object, key: tuple[str, ...] = ()) -> Iterator[Change]:
    if key[:1] + key[2:] in _PLACES:  # the second key is the name of a CAD file
        return
    before, after = _children(old), _children(new)
    if key[:1] == ("variants",) and key[4:5] in (("joints",), ("inertials",)) and len(key) == 6:
        before, after = before or {}, after or {}  # what an arm states for itself shows figure by figure
    if before is not None and after is not None:
        for name in {**before, **after}:
            yield from _description_changes(before.get(name), after.get(name), (*key, name))
        order, new_order = [name for name in before if name in after], [name for name in after if name in before]
        if order != new_order:
            yield Change("setting", ".".join(key), "order", ", ".join(order), ", ".join(new_order))
        return
    if _leaf(old) != _leaf(new):
        yield _change(key, _leaf(old), _leaf(new), _unit(old, new))
    if isinstance(old, Figure) and isinstance(new, Figure):
        if old.uncertainty != new.uncertainty:
            yield _change((*key, "uncertainty"), _leaf(old.uncertainty), _leaf(new.uncertainty), _unit(old, new))
        if old.source != new.source:
            yield _change((*key, "source"), old.source, new.source)


def _on_scale(row: Weighing, other: Weighing) -> str | None:
    """The parts of `row` that `other` lacks."""
    own = [name if n is None else f"{n} × {name}" for name, n in row.parts.items() if other.parts.get(name, 0) != n]
    return listed(own) or None


def _weighing_changes(old: Mapping[str, Weighing], new: Mapping[str, Weighing]) -> Iterator[Change]:
    for name in {**old, **new}:
        a, b = old.get(name), new.get(name)
        if a is None or b is None:
            yield Change("weighing", name, "", a.mass if a else None, b.mass if b else None, "kg")
            continue
        pairs = [
            Change("weighing", name, "mass", a.mass, b.mass, "kg"),
            Change("weighing", name, "uncertainty", a.uncertainty, b.uncertainty, "kg"),
            Change("weighing", name, "on the scale", _on_scale(a, b), _on_scale(b, a)),
            Change("weighing", name, "note", a.note or None, b.note or None),
        ]
        yield from (change for change in pairs if change.old != change.new)


def _solid_changes(old: PartTable, new: PartTable) -> Iterator[Change]:
    before, after = ({part.path: part.unit_inertia for part in table.parts} for table in (old, new))
    for path in {**before, **after}:
        a, b = before.get(path), after.get(path)
        if a is None or b is None:
            yield Change("CAD part", path, "", a.mass if a else None, b.mass if b else None, "m3")
        elif not math.isclose(a.mass, b.mass, rel_tol=_SAME):
            yield Change("CAD part", path, "volume", a.mass, b.mass, "m3")
        elif np.abs(a.com - b.com).max() > _SAME:
            yield Change("CAD part", path, "centroid", vector(a.com), vector(b.com), "m")
        elif np.abs(a.tensor - b.tensor).max() > _SAME * np.trace(a.tensor):
            yield Change("CAD part", path, "tensor (turned or reshaped)", six(a.tensor), six(b.tensor), "m5")


def _cad_changes(old: Derivation, new: Derivation) -> Iterator[Change]:
    for name in (name for name in new.cads if name in old.cads):
        a, b = old.cads[name].table, new.cads[name].table
        solids = list(_solid_changes(a, b))
        yield from solids
        if not solids and a.sha256 != b.sha256:
            yield Change("cad", name, "SHA-256 (no part's volume or place differs)", a.sha256[:8], b.sha256[:8])


def input_changes(old: Derivation, new: Derivation) -> tuple[Change, ...]:
    before, after = ({row.name: row for row in each.weighings} for each in (old, new))
    described = _description_changes(old.description, new.description)
    return (*_weighing_changes(before, after), *_cad_changes(old, new), *described)


def part_changes(old: Derivation, new: Derivation) -> Iterator[PartChange]:
    """A part that one side lacks has no mass there."""
    before, after = old.allocation.masses, new.allocation.masses
    for name in {**before, **after}:
        a, b, side = before.get(name, 0.0), after.get(name, 0.0), new if name in after else old
        if not math.isclose(a, b, rel_tol=_SAME):
            yield PartChange(name, a, b, side.origin(name), tuple(row.name for row in side.deciding_weighings(name)))


def _plain(unit: str) -> str:
    """As a description spells it."""
    return unit.replace("·", " ").replace("²", "2")


def _gripper_figures(gripper: Gripper) -> list[Change]:
    servo, units, stroke = gripper.written, gripper.units, gripper.spec.stroke
    figures = [
        ("gear ratio", gripper.gear_ratio, f"rad/{units.travel}"),
        ("least Jacobian", gripper.min_jacobian, f"{units.travel}/rad"),
        ("greatest Jacobian", gripper.max_jacobian, f"{units.travel}/rad"),
        ("kp", servo.kp, units.kp),
        ("kv", servo.kv, units.kv),
        ("armature", servo.armature, units.armature),
        ("force limit", servo.force_limit, units.force),
        ("speed limit", servo.speed_limit, f"{units.travel}/s"),
        ("force on a pad, closed", gripper.model_pad_force(0), "N"),
        ("force on a pad, open", gripper.model_pad_force(stroke), "N"),
        ("widest opening", gripper.transmission.opening(stroke), "m"),
    ]
    return [Change("gripper", "gripper", name, None, float(value), _plain(unit)) for name, value, unit in figures]


def gripper_changes(old: Derivation, new: Derivation) -> tuple[Change, ...]:
    if old.gripper is None or new.gripper is None:
        return ()
    pairs = zip(_gripper_figures(old.gripper), _gripper_figures(new.gripper), strict=True)
    return tuple(replace(b, old=a.new) for a, b in pairs if a.new != b.new)
