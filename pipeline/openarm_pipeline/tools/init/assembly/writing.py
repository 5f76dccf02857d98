"""A found arm as the blocks of a description, and as a sheet of what to weigh."""

import csv
import io
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from openarm_pipeline.base.spatial import Array
from openarm_pipeline.derive.unfinished import PLACEHOLDER
from openarm_pipeline.description.weighings import NOT_YET
from openarm_pipeline.geometry import Bore, Part
from openarm_pipeline.model.statics import GRAVITY
from openarm_pipeline.tools.init.assembly.anchors import anchor
from openarm_pipeline.tools.init.assembly.arm import Arm, Joint, Link
from openarm_pipeline.tools.init.assembly.components import Component
from openarm_pipeline.tools.init.assembly.naming import kind_names
from openarm_pipeline.tools.init.starter import unused
from openarm_pipeline.tools.init.yaml_text import Quantity, comment, flow
from openarm_pipeline.tools.selectors import selector

SHEET = "weighings.csv"

_DENSITIES = {"structure": 1240, "motor": 1800, "steel": 7850}  # kg/m³: solid PLA, a usual servo, and screws
_COLORS = {"structure": [0.85, 0.85, 0.8, 1], "motor": [0.15, 0.15, 0.17, 1], "steel": [0.6, 0.6, 0.65, 1]}
_ON_FLOOR = 5e-3  # m
_LEAST_TORQUE = 0.1  # N m
_UNKNOWN_RANGE = 90  # degrees each way, for a joint that is jammed as drawn


@dataclass(frozen=True)
class _Entry:
    """One line of `parts`. Copies of a thing share a `fit`, so one of them on the scale weighs them all."""

    name: str
    link: str
    components: tuple[Component, ...]
    fit: str | None


def _material(component: Component, motors: Sequence[Component]) -> str:
    return "motor" if component in motors else "steel" if component.is_fastener else "structure"


def _millimetres(metres: float) -> Quantity:
    return Quantity(f"{round(metres * 1e3, 3) + 0.0:.10g} mm" if round(metres * 1e3, 3) else "0")


def _direction(axis: Array) -> list[float]:
    return [round(value, 6) for value in axis.tolist()]


def _base_axes(up: Array) -> Array:
    """R_FB. X stays the file's, or as near to it as it can."""
    z = np.array(_direction(up))
    x = np.eye(3)[int(abs(z[0]) > 0.9)]
    x = np.array(_direction((x - (x @ z) * z) / np.linalg.norm(x - (x @ z) * z)))
    return np.column_stack([x, np.cross(z, x), z])


class ArmWriter:
    """Every link's frame is parallel to the base's, and every joint is at zero as the file has it."""

    def __init__(self, arm: Arm, parts: Sequence[Part], bores: Callable[[Part], Sequence[Bore]]) -> None:
        self._arm, self._paths = arm, [part.path for part in parts]
        self._joints = [link.joint for link in arm.links if link.joint]
        self._anchors = {joint.name: anchor(joint, bores) for joint in self._joints}
        self._motors = [c for link in arm.links for c in link.components if c.is_motor and c not in arm.brackets]
        self._R_FB = _base_axes(arm.up)
        self._kinds = kind_names([component for link in arm.links for component in link.components], parts)
        self._entries = list(self._make_entries())
        self._kind_of = {
            part.path: self._kinds[c] for entry in self._entries for c in entry.components for part in c.parts
        }

    def _make_entries(self) -> Iterator[_Entry]:
        driving, taken = {joint.drive.motor: joint.name for joint in self._joints}, set[str]()
        for link in self._arm.links:
            groups: dict[tuple[str, str | None], list[Component]] = {}
            for component in link.components:
                kind = self._kinds[component]
                if component.is_fastener:
                    key: tuple[str, str | None] = f"{link.name}_fasteners", None
                elif len(component.parts) > 1 or component in driving:
                    key = f"{driving[component]}_motor" if component in driving else component.path, kind
                else:
                    key = kind, kind
                groups.setdefault(key, []).append(component)
            for (name, fit), members in groups.items():
                wish = fit if fit and name == members[0].path else name
                yield _Entry(unused(wish, taken), link.name, tuple(members), fit)

    def _patterns(self, components: Sequence[Component]) -> str | list[str]:
        return selector(self._paths, [part.path for component in components for part in component.parts])

    def _origin(self) -> Array:
        """In the base's axes: the file's own where that will do, else the middle of what the base stands on."""
        solids = (solid for component in self._arm.links[0].components for solid in component.solids)
        points = np.vstack([solid.mesh.vertices for solid in solids]) @ self._R_FB
        low, high = points.min(axis=0), points.max(axis=0)
        middle = ((low + high) / 2).round(3)[:2]
        far = np.linalg.norm(middle) > np.linalg.norm(high - low)
        return np.array([*(middle if far else (0, 0)), low[2] if abs(low[2]) > _ON_FLOOR else 0])

    def frames(self, up_guessed: bool) -> list[str]:
        frame: dict[str, object] = {"xyz": list(map(_millimetres, self._origin()))}
        guess = "  # guess: the file's Z is up"
        if not np.array_equal(self._R_FB, np.eye(3)):
            frame["axes"] = {"z": self._R_FB[:, 2].tolist(), "x": self._R_FB[:, 0].tolist()}
            guess = "  # guess: `z` is up, away from the base's largest face"
        return [f"    frames: {flow({'base': frame})}{guess if up_guessed else ''}"]

    def ignored(self, asked: Sequence[str]) -> list[str]:
        entries = [flow({"select": pattern}) for pattern in asked]
        if self._arm.foreign:
            entries.append(f"{flow({'select': self._patterns(self._arm.foreign)})}  # guess: far from the arm")
        return ["    ignore:", *(f"      - {entry}" for entry in entries)] if entries else []

    def _material_lines(self) -> Iterator[str]:
        used = {_material(entry.components[0], self._motors) for entry in self._entries}
        yield "materials:  # guess: all densities. Once a part is weighed, its density only serves to catch a slip."
        for name in filter(used.__contains__, _DENSITIES):
            yield f"  {name}: {flow({'density': Quantity(f'{_DENSITIES[name]} kg/m3'), 'color': _COLORS[name]})}"

    def _part_lines(self) -> Iterator[str]:
        yield f"parts:  # with `fit`, {SHEET} decides the mass"
        for entry in self._entries:
            values = {
                "select": self._patterns(entry.components),
                "count": sum(len(component.parts) for component in entry.components),
                "material": _material(entry.components[0], self._motors),
                **({"fit": entry.fit} if entry.fit else {}),
                "link": entry.link,
            }
            yield f"  {flow(entry.name)}: {flow(values)}"

    def _load(self, joint: Joint) -> float:
        """No less than the torque of gravity on the joint, in any pose near the saved one."""
        moved, moment = set[int](), 0.0
        for index, link in enumerate(self._arm.links):
            if link.joint and (link.joint is joint or link.joint.parent in moved):
                moved.add(index)
                for component in link.components:
                    lever = float(np.linalg.norm(component.inertia.com - joint.line.centre))
                    moment += _DENSITIES[_material(component, self._motors)] * component.volume * lever
        return moment * float(np.linalg.norm(GRAVITY))

    def _motor_lines(self) -> Iterator[str]:
        loads: dict[str, float] = {}
        for joint in self._joints:
            kind = self._kinds[joint.drive.motor]
            loads[kind] = max(loads.get(kind, _LEAST_TORQUE), 2 * self._load(joint))
        yield "motors:  # guess: all figures, made up to hold the arm. Take them from the datasheets."
        for kind, load in loads.items():
            rated = float(f"{load:.1g}")
            figures = {
                "rated_torque": Quantity(f"{rated:g} N m"),
                "peak_torque": Quantity(f"{3 * rated:g} N m"),
                "speed": Quantity("60 rpm"),
                **{key: float(f"{rated * factor:.1g}") for key, factor in (("armature", 0.01), ("kp", 50), ("kv", 2))},
                "source": PLACEHOLDER,
            }
            yield f"  {flow(kind)}: {flow(figures)}"

    def _place(self, joint: Joint) -> dict[str, object]:
        found = self._anchors[joint.name]
        at: dict[str, object] = {"part": selector(self._paths, [found.part.path])}
        if found.feature:
            at["bore" if found.feature.kind == "bore" else "circle"] = _millimetres(found.feature.diameter)
        offset = list(map(_millimetres, found.offset @ self._R_FB))
        moved = {"xyz": offset} if set(offset) != {"0"} else {}
        return {"at": at, **moved, "axis": _direction(joint.line.axis @ self._R_FB)}

    def _joint_lines(self, joint: Joint) -> Iterator[str]:
        if joint.stops is None:
            limits, why = (-180, 180), "nothing stops it but its cables"
        elif joint.is_jammed:
            limits, why = (-_UNKNOWN_RANGE, _UNKNOWN_RANGE), "as drawn, it cannot turn"
        else:
            limits = joint.stops[0].degrees, joint.stops[1].degrees
            met = (self._kind_of[stop.clash.fixed] for stop in joint.stops)
            why = f"until it meets {' and '.join(dict.fromkeys(met))}"
        whose = {"name": joint.name, "parent": self._arm.links[joint.parent].name}
        yield f"    joint: {flow(whose | {'motor': self._kinds[joint.drive.motor]})[:-1]},"
        yield f"      {flow(self._place(joint))[1:-1]},{'  # guess' if joint.drive.is_doubtful else ''}"
        yield f"      range: {flow([Quantity(f'{limit} deg') for limit in limits])}}}  {comment(f'guess: {why}')}"

    def _link_lines(self, link: Link, base_guessed: bool) -> Iterator[str]:
        yield f"  {link.name}:{'  # guess: this is the base' if base_guessed and not link.joint else ''}"
        if link.joint:
            yield from self._joint_lines(link.joint)
        yield "    collisions: [{hull: {}}]"

    def blocks(self, base_guessed: bool, overlaps: Mapping[tuple[str, str], str]) -> list[str]:
        """All that follows the `cad` block."""
        lines = ["", *self._material_lines(), "", *self._part_lines()]
        lines += ["", *self._motor_lines()] if self._joints else []
        lines += ["", "links:  # every joint is at zero as the file has it"]
        lines += (line for link in self._arm.links for line in self._link_lines(link, base_guessed))
        if overlaps:
            lines += ["", "exclude:", *(f"  - {flow(pair)}  {comment(why)}" for pair, why in overlaps.items())]
        return lines

    def sheet(self) -> bytes:
        text = io.StringIO()
        rows = csv.writer(text, lineterminator="\n")
        rows.writerow(["name", "mass", "unit", "uncertainty", "parts", "note"])
        listed: set[str | None] = {None}
        for entry in self._entries:
            if entry.fit not in listed:
                listed.add(entry.fit)
                on_scale = entry.name if len(entry.components) == 1 else f"1 x {entry.name}"
                rows.writerow([entry.name, NOT_YET, "g", 0.5, on_scale, f"In the CAD: {entry.components[0].label}"])
        return text.getvalue().encode()
