"""The axes that round features of two sets of solids have in common."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from openarm_pipeline.geometry.contact.rounds import Line, Round
from openarm_pipeline.geometry.contact.solid import Solid, near_pairs

EXACT = 3e-4  # m; coaxial as far as anybody types figures
MISASSEMBLED = 3e-3  # m; real assemblies have mates that miss by 2 mm
REACH = 5e-3  # m; along the axis, as across a washer or a bearing that is not drawn
SKEW = math.radians(3)  # likewise for misassembly


@dataclass(frozen=True)
class Mate:
    """Two features on one axis, or nearly. `fitting` ones were made for each other: equal bolt circles, or a shaft in
    its bore."""

    solids: tuple[Solid, Solid]
    rounds: tuple[Round, Round]
    fitting: bool

    @property
    def miss(self) -> float:
        return self.rounds[0].miss(self.rounds[1])

    @property
    def skew(self) -> float:
        return self.rounds[0].angle(self.rounds[1])

    @property
    def kinds(self) -> set[str]:
        return {found.kind for found in self.rounds}

    def holds(self, line: Line, angle: float) -> bool:
        """Whether the line is on either axis, or between them."""
        near = all(line.holds(found, self.miss + EXACT, self.skew + angle) for found in self.rounds)
        return near or any(line.holds(found, EXACT, angle) for found in self.rounds)


def _fitting(a: Round, b: Round) -> bool:
    if a.kind == b.kind == "bolt circle":
        return abs(a.diameter - b.diameter) < 6e-4
    alike = abs(a.diameter - b.diameter) < max(6e-4, 0.05 * a.diameter)
    return {a.kind, b.kind} == {"bore", "shaft"} and alike and a.axial_gap(b) < -EXACT


def mates_between(one: Solid, other: Solid) -> Iterator[Mate]:
    theirs = [found for found in other.rounds if found.kind != "arc"]
    if not theirs:
        return
    centres, axes = np.array([found.centre for found in theirs]), np.array([found.axis for found in theirs])
    for a in one.rounds:
        if a.kind == "arc":
            continue
        misses = a.radii(centres)
        for index in np.flatnonzero((misses < MISASSEMBLED) & (np.abs(axes @ a.axis) > math.cos(SKEW))):
            b = theirs[index]
            fitting = _fitting(a, b) and misses[index] < a.diameter / 2
            if a.axial_gap(b) < REACH and (fitting or a.holds(b, EXACT)):
                yield Mate((one, other), (a, b), fitting)


def shared_axes(ours: Sequence[Solid], theirs: Sequence[Solid]) -> list[Mate]:
    """Where the two sets could turn about each other: their mates, less the bolts of a shared bolt circle."""
    mates = [mate for one, other in near_pairs(ours, theirs, REACH) for mate in mates_between(one, other)]
    circles = [mate for mate in mates if mate.fitting and mate.kinds == {"bolt circle"}]
    bolts = [hole for mate in circles for circle in mate.rounds for hole in circle.holes]
    return [mate for mate in mates if not any(bolt.holds(found, EXACT) for bolt in bolts for found in mate.rounds)]


def hub_radius(line: Line, mates: Sequence[Mate], solids: Sequence[Solid]) -> float:
    """The radius of the horn, flange or shaft through which a joint drives; zero if none is drawn."""
    fitted = [found.reach for mate in mates if mate.fitting for found in mate.rounds if line.holds(found, MISASSEMBLED)]
    on_line = [found for solid in solids for found in solid.rounds if line.holds(found, MISASSEMBLED)]
    innermost = [
        min((found.reach for found in on_line if found.kind == kind), default=0) for kind in ("bolt circle", "shaft")
    ]
    return 1.1 * max(fitted + innermost)


def without_spinners(line: Line, solids: Sequence[Solid]) -> list[Solid]:
    """Less the small turned parts beside the line and parallel to it: screws in a horn, rollers and pinions."""
    largest = max(solid.size for solid in solids)

    def spins(solid: Solid) -> bool:
        if solid.symmetry_axis is None or solid.size > largest / 2:
            return False
        own = Line(solid.inertia.com, solid.symmetry_axis)
        return line.angle(own) < SKEW and line.miss(own) > EXACT

    return [solid for solid in solids if not spins(solid)]
