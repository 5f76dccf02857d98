"""Which components touch, where, and how likely it is that they are fixed to each other."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from openarm_pipeline.base.spatial import Array
from openarm_pipeline.geometry.contact.mates import EXACT, MISASSEMBLED, SKEW, Mate, mates_between
from openarm_pipeline.geometry.contact.rounds import Line, Round
from openarm_pipeline.geometry.contact.solid import Solid, Surface, near_pairs
from openarm_pipeline.tools.init.assembly.components import Component

_HALF_WEIGHT_GAP = 3e-4  # m; faces this far apart count half. Moving parts are given about a millimetre.
_OVERLAP_WEIGHT = 0.1  # deep overlap is a careless pose as often as a press fit
_LOOSE_WEIGHT = 1e-4
_BOLT = 3e-4  # m²; one bolt holds like this much of faces that touch
_TIGHT = 5e-4  # m, beyond the least gap


@dataclass(frozen=True, eq=False)
class Touch:
    """`faces` are those of either component that have the other within reach, each point at its `gap`."""

    between: tuple[Component, Component]
    faces: Surface
    gaps: Array
    mates: tuple[Mate, ...]

    def other(self, one: Component) -> Component:
        return self.between[self.between[0] is one]

    @property
    def gap(self) -> float:
        return max(0.0, float(self.gaps.min()))

    @cached_property
    def tight(self) -> Surface:
        """Where they are nearest."""
        return self.faces.where(self.gaps < self.gap + _TIGHT)

    def rounds_of(self, one: Component) -> list[tuple[Mate, Round, Round]]:
        """Each mate with this component's feature, then the other's."""
        ours = self.between[1] is one
        return [(mate, mate.rounds[ours], mate.rounds[not ours]) for mate in self.mates]

    @cached_property
    def bolts(self) -> list[Round]:
        """The holes that line up, one for each line, if there are several. One alone may be a pivot."""
        holes: list[Round] = []
        for mate in self.mates:
            if mate.kinds == {"bore"} and not any(hole.holds(mate.rounds[0], EXACT) for hole in holes):
                holes.append(mate.rounds[0])
        return holes if len(holes) > 1 else []

    @cached_property
    def is_loose(self) -> bool:
        """Whether one is a belt or a cable, or they are two wheels that roll on each other."""
        a, b = self.between
        if a.is_flexible or b.is_flexible:
            return True
        if any(end.is_motor or end.is_fastener for end in self.between):
            return False
        axes = [Line(s.inertia.com, s.symmetry_axis) for s in a.solids + b.solids if s.symmetry_axis is not None]
        if len(axes) < 2 or axes[0].angle(axes[1]) > SKEW or axes[0].miss(axes[1]) < MISASSEMBLED or self.mates:
            return False
        return bool(np.mean(np.abs(self.faces.normals @ axes[0].axis) < 0.5) > 0.5)

    def strength(self, axes: Sequence[Line] = ()) -> float:
        """As an area. A round fit about one of the joints' `axes` counts little, since it may be a bearing's."""
        weights = np.where(np.isinf(self.gaps), _OVERLAP_WEIGHT, 1 / (1 + (self.gaps.clip(0) / _HALF_WEIGHT_GAP) ** 2))
        for line in axes:
            if any(mate.fitting and "shaft" in mate.kinds and mate.holds(line, 0.02) for mate in self.mates):
                weights = weights * np.where(np.abs(self.faces.normals @ line.axis) < 0.5, 0.02, 0.2)
                break
        return (float(weights @ self.faces.areas) + _BOLT * len(self.bolts)) * (_LOOSE_WEIGHT if self.is_loose else 1)


def _facing(a: Solid, b: Solid, reach: float) -> tuple[Surface, Array]:
    """From the side whose points lie closer together."""
    small, large = sorted((a, b), key=lambda solid: solid.size)
    sides = [small.facing(large, reach)]
    if small.size > large.size / 10:
        sides.append(large.facing(small, reach))
    return max(sides, key=lambda side: len(side[1]))


def touch_between(one: Component, other: Component, reach: float = MISASSEMBLED) -> Touch | None:
    solids = list(near_pairs(one.solids, other.solids, reach))
    facing = [_facing(a, b, reach) for a, b in solids]
    if not any(len(gaps) for _, gaps in facing):
        return None
    faces, gaps = zip(*facing, strict=True)
    mates = tuple(mate for a, b in solids for mate in mates_between(a, b))
    return Touch((one, other), Surface.from_union(faces), np.hstack(gaps), mates)


def touches(components: Sequence[Component]) -> list[Touch]:
    owner = {solid: index for index, component in enumerate(components) for solid in component.solids}
    near = ((owner[a], owner[b]) for a, b in near_pairs(list(owner), list(owner), MISASSEMBLED))
    found = (touch_between(components[one], components[other]) for one, other in dict.fromkeys(near) if one < other)
    return list(filter(None, found))
