"""Which components touch, where, and how likely it is that they are fixed to each other."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from openarm_pipeline.base.spatial import Array
from openarm_pipeline.geometry.contact.mates import EXACT, MISASSEMBLED, Mate, mates_between
from openarm_pipeline.geometry.contact.rounds import Line, Round
from openarm_pipeline.geometry.contact.solid import Solid, Surface, near_pairs
from openarm_pipeline.tools.init.assembly.components import Component

_HALF_WEIGHT_GAP = 3e-4  # m; faces this far apart count half. Moving parts are given about a millimetre.
_OVERLAP_WEIGHT = 0.1  # deep overlap is a careless pose as often as a press fit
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
        return max(0.0, float(self.gaps.min(initial=MISASSEMBLED)))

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

    def strength(self, axes: Sequence[Line] = ()) -> float:
        """As an area. A round fit about one of the joints' `axes` counts little, since it may be a bearing's."""
        weights = np.where(np.isinf(self.gaps), _OVERLAP_WEIGHT, 1 / (1 + (self.gaps.clip(0) / _HALF_WEIGHT_GAP) ** 2))
        for line in axes:
            if any(mate.fitting and "shaft" in mate.kinds and mate.holds(line, 0.02) for mate in self.mates):
                weights = weights * np.where(np.abs(self.faces.normals @ line.axis) < 0.5, 0.02, 0.2)
                break
        return float(weights @ self.faces.areas) + _BOLT * len(self.bolts)


def _facing(a: Solid, b: Solid) -> tuple[Surface, Array]:
    """From the side whose points lie closer together."""
    small, large = sorted((a, b), key=lambda solid: solid.size)
    sides = [small.facing(large, MISASSEMBLED)]
    if small.size > large.size / 10:
        sides.append(large.facing(small, MISASSEMBLED))
    return max(sides, key=lambda side: len(side[1]))


def touches(components: Sequence[Component]) -> list[Touch]:
    owner = {solid: index for index, component in enumerate(components) for solid in component.solids}
    pairs: dict[tuple[int, int], list[tuple[Solid, Solid]]] = defaultdict(list)
    for a, b in near_pairs(list(owner), list(owner), MISASSEMBLED):
        if owner[a] < owner[b]:
            pairs[owner[a], owner[b]].append((a, b))
    found = []
    for (one, other), solids in pairs.items():
        faces, gaps = zip(*(_facing(a, b) for a, b in solids), strict=True)
        if any(map(len, gaps)):
            mates = tuple(mate for a, b in solids for mate in mates_between(a, b))
            found.append(Touch((components[one], components[other]), Surface.from_union(faces), np.hstack(gaps), mates))
    return found
