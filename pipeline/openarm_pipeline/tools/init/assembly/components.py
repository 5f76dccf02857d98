"""What an assembly is made of, as far as joints go: motors, each perhaps of many parts, fasteners, and the rest."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from openarm_pipeline.base.spatial import SpatialInertia
from openarm_pipeline.geometry import Part
from openarm_pipeline.geometry.contact.mates import EXACT
from openarm_pipeline.geometry.contact.rounds import Line
from openarm_pipeline.geometry.contact.solid import Solid, clusters, nearest, size_of
from openarm_pipeline.geometry.patterns import bare_name, matching

_MOTOR_NAME = re.compile(
    r"motor|servo|actuator|drive|stepper|dynamixel|feetech|damiao|robstride|cybergear|nema|モータ|サーボ|电机|舵机"
    r"|(?<![a-z])(?:x[lcmhw]|sts|scs|sm|ak|dm(?:.?[jh])?|rmd(?:.?[xls])?|gim|mg|sg|ds|lx|rs)[-_ ]?\d{2}"
    r"|(?<![a-z])[amr]x-\d{2}",
    re.IGNORECASE,
)
_ACCESSORY = re.compile(
    r"hold|mount|bracket|connect|adapt|cover|plate|horn|frame|clamp|support|spacer|board|driver|cable|shaft|pulley"
    r"|[-_ ]to[-_ ]",
    re.IGNORECASE,
)
_FASTENER = re.compile(
    r"(?<![a-z])(?:(?:screw|bolt|nut|washer|rivet|dowel|schraube|mutter)s?(?![a-z])|M\d[\d._]* ?x ?\d)", re.IGNORECASE
)
_FLEXIBLE = re.compile(
    r"(?<![a-z])(?:belt|cable|wire|harness|loom|hose|spring|tendon|riemen|kabel)s?(?![a-z])", re.IGNORECASE
)
_NOT_FLEXIBLE = re.compile(
    r"hold|mount|bracket|cover|guide|clip|clamp|tension|pulley|plate|duct|guard|idler|support", re.IGNORECASE
)
_WHEEL = re.compile(r"pulley|pinion|sprocket|gear(?![-_ ]?(?:box|head|motor))|zahnrad|ritzel", re.IGNORECASE)
_GEARBOX = re.compile(r"gear[-_ ]?(?:box|head)|reduc(?:er|tor)|harmonic|getriebe|减速|減速", re.IGNORECASE)
_GEARBOX_PIECE = re.compile(r"out|flange|hub|arm|link", re.IGNORECASE)
_FASTENER_RADIUS, _FASTENER_LENGTH = 5.1e-3, 0.06  # m; up to an M6's head
_TOUCHING = 2e-3  # m


@dataclass(frozen=True, eq=False)
class Component:
    """One part, or all those of one motor. `path` is the part's, or the sub-assembly's."""

    path: str
    parts: tuple[Part, ...]
    solids: tuple[Solid, ...]
    is_motor: bool = False

    @cached_property
    def inertia(self) -> SpatialInertia:
        """At unit density."""
        return SpatialInertia.from_sum(part.unit_inertia for part in self.parts)

    @property
    def volume(self) -> float:
        return self.inertia.mass

    @property
    def size(self) -> float:
        return size_of(self.solids)

    @property
    def label(self) -> str:
        """The path without the file's own name."""
        return self.path.partition("/")[2] or self.path

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def is_flexible(self) -> bool:
        """A belt or a cable, by its name. It holds nothing and stops nothing."""
        return not self.is_motor and bool(_FLEXIBLE.search(self.name)) and not _NOT_FLEXIBLE.search(self.name)

    @property
    def is_wheel(self) -> bool:
        """A pulley or a gear, by its name."""
        return not self.is_motor and bool(_WHEEL.search(self.name))

    @cached_property
    def is_screw(self) -> bool:
        """By its name."""
        if self.is_motor or len(self.solids) > 1:
            return False
        return bool(_FASTENER.search(self.name)) and not _ACCESSORY.search(self.name) and solidity(self.inertia) > 0.25

    @cached_property
    def is_fastener(self) -> bool:
        """By its name, or as a small turned part."""
        if self.is_screw or self.is_motor or len(self.solids) > 1:
            return self.is_screw
        (solid,) = self.solids
        if solid.symmetry_axis is None or solid.size > _FASTENER_LENGTH:
            return False
        return bool(Line(solid.inertia.com, solid.symmetry_axis).radii(solid.mesh.vertices).max() < _FASTENER_RADIUS)

    def is_round_on(self, line: Line) -> bool:
        return all(
            solid.symmetry_axis is not None and line.holds(Line(solid.inertia.com, solid.symmetry_axis), EXACT)
            for solid in self.solids
        )

    def is_copy_of(self, other: Component) -> bool:
        """An export may give each copy its own solid, drawn in place. Then the name and the moments tell."""
        if sorted(part.shape for part in self.parts) == sorted(part.shape for part in other.parts):
            return True
        ours, theirs = ([c.volume, *c.inertia.principal_moments()] for c in (self, other))
        stem, other_stem = (bare_name(c.name).rstrip("0123456789_- ") for c in (self, other))
        return stem == other_stem and bool(np.allclose(ours, theirs, rtol=1e-5, atol=0))


def solidity(inertia: SpatialInertia) -> float:
    """The share that it fills of the box with its radii of gyration: near 1 for a motor, far less for a bracket."""
    moments = inertia.principal_moments() / inertia.mass
    return inertia.mass / float(np.prod(np.sqrt(12 * np.maximum(moments.sum() / 2 - moments, 1e-18))))


def _nodes(parts: Sequence[Part]) -> dict[str, list[Part]]:
    """Each part and sub-assembly by its path, a sub-assembly before what it holds."""
    nodes = defaultdict(list)
    for part in parts:
        segments = part.path.split("/")
        for depth in range(1, len(segments) + 1):
            nodes["/".join(segments[:depth])].append(part)
    return nodes


def _outermost(paths: Sequence[str]) -> list[str]:
    chosen: list[str] = []
    for path in sorted(paths, key=lambda path: path.count("/")):
        if not any(path.startswith(f"{outer}/") for outer in chosen):
            chosen.append(path)
    return chosen


def _matched(nodes: Mapping[str, Sequence[Part]], pattern: str, count: int) -> list[str]:
    """The nodes that the pattern names. The whole assembly is no motor, even if it is called `servo_arm`."""
    parts = [path for path, members in nodes.items() if path == members[0].path]
    hits = {parts[index] for index in matching(parts, pattern)}
    inner = [path for path, members in nodes.items() if len(members) < count and hits >= {p.path for p in members}]
    if len(hits) == count:
        names = [bare_name(path.rpartition("/")[2]) for path in inner]
        return [path for path, name in zip(inner, names, strict=True) if matching([name], pattern)]
    # A sub-assembly that holds nothing but matches counts only if it is a match itself.
    return [path for path in inner if matching([path], pattern)]


def _split(path: str, nodes: Mapping[str, Sequence[Part]], solids: Mapping[Part, Solid]) -> Iterator[str]:
    """A sub-assembly that only gathers several motors gives way to them."""
    groups = clusters([solids[part] for part in nodes[path]], lambda _: _TOUCHING)
    volumes = sorted(sum(solid.inertia.mass for solid in group) for group in groups)
    if len(volumes) == 1 or volumes[-2] < 0.2 * volumes[-1]:
        yield path
        return
    for child in nodes:
        if child.rpartition("/")[0] == path:
            yield from _split(child, nodes, solids)


def _piece_of(small: Component, large: Component) -> bool:
    """Whether two matches are pieces of one motor that has no sub-assembly, as a body and its rotor or lid are."""
    siblings = small.path.rpartition("/")[0] == large.path.rpartition("/")[0]
    if not siblings or len(small.parts) > 1 or large.path != large.parts[0].path or small.volume > 0.7 * large.volume:
        return False
    piece, body = small.solids[0], large.solids[0]
    if nearest([piece], large.solids, enough=EXACT)[0] > EXACT:
        return False
    coaxial = piece.symmetry_axis is not None and any(
        found.holds(Line(piece.inertia.com, piece.symmetry_axis), EXACT) for found in body.rounds
    )
    one_block = solidity(SpatialInertia.from_sum([small.inertia, large.inertia])) > 0.85
    return coaxial or one_block or small.volume < 0.15 * large.volume


def _joined(motor: Component, piece: Component) -> Component:
    return Component(motor.path, motor.parts + piece.parts, motor.solids + piece.solids, is_motor=True)


def _geared(motors: Sequence[Component], parts: Sequence[Part], solids: Mapping[Part, Solid]) -> Iterator[Component]:
    """A bought gearbox is drawn in one piece with its output, as a motor is, so the two make one drive."""
    taken = {part for motor in motors for part in motor.parts}
    rest = (Component(part.path, (part,), (solids[part],)) for part in parts if part not in taken)
    named = (c for c in rest if _GEARBOX.search(c.name) and not _GEARBOX_PIECE.search(c.name))
    gearboxes = [c for c in named if not _ACCESSORY.search(c.name) and solidity(c.inertia) > 0.6]
    for motor in motors:
        gearbox = next((c for c in gearboxes if nearest(motor.solids, c.solids, enough=EXACT)[0] <= EXACT), None)
        gearboxes = [c for c in gearboxes if c is not gearbox]
        yield _joined(motor, gearbox) if gearbox else motor


def components(parts: Sequence[Part], solids: Mapping[Part, Solid], patterns: Sequence[str]) -> list[Component]:
    """In the file's order."""
    nodes = _nodes(parts)
    named = _outermost([path for pattern in patterns for path in _matched(nodes, pattern, len(parts))])
    found = [
        Component(path, tuple(nodes[path]), tuple(solids[part] for part in nodes[path]), is_motor=True)
        for outer in dict.fromkeys(named)
        for path in _split(outer, nodes, solids)
    ]
    motors: list[Component] = []
    for piece in sorted(found, key=lambda motor: -motor.volume):
        for index, body in enumerate(motors):
            if _piece_of(piece, body):
                motors[index] = _joined(body, piece)
                break
        else:
            motors.append(piece)
    motors = list(_geared(motors, parts, solids))
    taken, order = {part for motor in motors for part in motor.parts}, {part: n for n, part in enumerate(parts)}
    rest = [Component(part.path, (part,), (solids[part],)) for part in parts if part not in taken]
    return sorted(motors + rest, key=lambda component: order[component.parts[0]])


def named_as_motors(paths: Sequence[str]) -> dict[str, int]:
    """With their counts, for parts of which only the names are known."""
    names = (bare_name(path.rpartition("/")[2]) for path in paths)
    return dict(Counter(name for name in names if _MOTOR_NAME.search(name) and not _ACCESSORY.search(name)))


def likely_motors(parts: Sequence[Part], by_name: bool = False) -> dict[str, int]:
    """The names of what may be motors, with their counts: bulky things that are called so, or else that recur."""
    nodes = {path: members for path, members in _nodes(parts).items() if len(members) < len(parts)}
    volumes = sorted(part.unit_inertia.mass for part in parts)
    total = sum(volumes[: max(3, round(0.9 * len(volumes)))])  # less a table or a cell, which would dwarf the motors
    names = {path: bare_name(path.rpartition("/")[2]) for path in nodes}
    counts = Counter(names.values())

    def bulky(path: str, least_solidity: float) -> bool:
        inertia = SpatialInertia.from_sum(part.unit_inertia for part in nodes[path])
        smallest, _, largest = inertia.principal_moments()
        compact = solidity(inertia) > least_solidity and largest < 8 * smallest
        return compact and inertia.mass > 0.01 * total and not _ACCESSORY.search(names[path])

    called = [path for path in nodes if _MOTOR_NAME.search(names[path]) and bulky(path, 0.4)]
    recurring = [path for path in nodes if counts[names[path]] > 1 and not _FASTENER.search(names[path])]
    chosen = _outermost(called if called or by_name else [path for path in recurring if bulky(path, 0.7)])
    return {names[path]: counts[names[path]] for path in chosen}
