"""Grouping an assembly's components into links.

Each motor is two nodes, its housing and its output, with its joint between them. The firmest contacts are then made
rigid first, and one that would close a loop is left out. Every loop passes through a joint or is redundant, so parts
that merely rub or collide across a joint stay apart. This is Kruskal's spanning tree, with the joints taken first.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from scipy.cluster.hierarchy import DisjointSet

from openarm_pipeline.geometry.contact.mates import EXACT, MISASSEMBLED, SKEW
from openarm_pipeline.geometry.contact.solid import nearest, size_of
from openarm_pipeline.tools.init.assembly.components import Component, solidity
from openarm_pipeline.tools.init.assembly.drives import Drive, Unclear, find_drive
from openarm_pipeline.tools.init.assembly.touches import Touch
from openarm_validation.text.wording import listed, millimetres

_FIRM = 2e-5  # m², of faces that touch
_FOREIGN = 0.2  # of the arm's size; what lies further from it is no part of it

Node = Component | Drive  # a drive stands for its motor's output


@dataclass(frozen=True)
class Hinge:
    """A drive between two of the `bodies`, by their indices."""

    drive: Drive
    housing: int
    output: int


@dataclass(frozen=True)
class Grouping:
    """The hinges join the bodies into one tree."""

    bodies: tuple[tuple[Component, ...], ...]
    hinges: tuple[Hinge, ...]
    unclear: tuple[Unclear, ...]
    touches: tuple[Touch, ...]
    notes: tuple[str, ...]
    foreign: tuple[Component, ...]
    """What lies far from the arm, and is in none of the bodies."""


def _drives(
    components: Sequence[Component], found: Sequence[Touch], held: Collection[Touch], deflection: float
) -> list[Drive | Unclear]:
    """Two that turn each other are one joint, and the less solid of them is a bracket or rotor that matched too."""
    own = {motor: [touch for touch in found if motor in touch.between] for motor in components if motor.is_motor}
    results = {
        motor: find_drive(motor, touches, components, [touch for touch in touches if touch in held], deflection)
        for motor, touches in own.items()
    }
    drives = [result for result in results.values() if isinstance(result, Drive)]
    for a, b in combinations(drives, 2):
        if a.output.touch in b.driven and b.output.touch in a.driven and a.line.holds(b.line, MISASSEMBLED, SKEW):
            bracket, motor = sorted((a.motor, b.motor), key=lambda motor: solidity(motor.inertia))
            reason = f"it is on the output of {motor.label}, and seems to be no motor"
            results[bracket] = Unclear(bracket, reason, is_bracket=True)
    return list(results.values())


class _Joiner:
    def __init__(self, components: Sequence[Component], drives: Sequence[Drive]) -> None:
        self.bodies, self._trees = DisjointSet([*components, *drives]), DisjointSet([*components, *drives])
        self.drives = {drive.motor: drive for drive in drives}
        self.left_out: list[Touch] = []
        self.notes: list[str] = []
        for drive in drives:
            self._trees.merge(drive.motor, drive)

    def ends(self, touch: Touch) -> tuple[Node, Node]:
        a, b = (
            self.drives[end] if end in self.drives and touch in self.drives[end].driven else end
            for end in touch.between
        )
        return a, b

    def add(self, found: Iterable[Touch]) -> None:
        for touch in found:
            if self._trees.merge(*self.ends(touch)):
                self.bodies.merge(*self.ends(touch))
            else:
                self.left_out.append(touch)

    def sides(self, drive: Drive) -> set[Node]:
        return {self.bodies[drive.motor], self.bodies[drive]}

    def join_twins(self, drives: Sequence[Drive]) -> list[Drive]:
        """Two motors on one axis whose far sides hold together turn one joint. Returns the drives that remain."""
        remaining = list(drives)
        for a, b in combinations(drives, 2):
            far = self.sides(a) ^ self.sides(b)
            if a in remaining and len(far) == 2 and a.line.holds(b.line, MISASSEMBLED, SKEW):
                across = [touch for touch in self.left_out if {self.bodies[end] for end in self.ends(touch)} == far]
                if any(touch.strength() > _FIRM for touch in across):
                    self.bodies.merge(*far)
                    remaining.remove(b)
                    self.notes.append(f"{a.motor.label} and {b.motor.label} turn one joint; add up their torques")
        return remaining

    def doubts(self, drives: Sequence[Drive]) -> Iterator[str]:
        """About firm contacts that were left out. Neighbouring links may well rub."""
        neighbours = [self.sides(drive) for drive in drives]
        for touch in self.left_out:
            bodies = {self.bodies[end] for end in self.ends(touch)}
            if len(bodies) == 1 or touch.gap > EXACT or touch.is_loose:
                continue
            pair = " and ".join(end.label for end in touch.between)
            if touch.bolts and not any(end.is_motor for end in touch.between):
                yield f"{pair} have holes that line up, but are put on different links; check both"
            elif bodies not in neighbours and touch.strength() > _FIRM:
                yield f"{pair} touch, but are put on links that no joint connects; check both"

    def join_strays(self, components: Sequence[Component]) -> list[Component]:
        """What touches nothing goes with its nearest neighbour, the smallest group first. Returns what is too far."""
        trees: dict[Node, list[Component]] = {}
        for component in components:
            trees.setdefault(self._trees[component], []).append(component)
        owner = {solid: component for component in components for solid in component.solids}
        groups, foreign = list(trees.values()), []
        while len(groups) > 1:
            groups.sort(key=lambda group: (-sum(c.is_motor for c in group), -sum(c.volume for c in group)))
            stray = groups.pop()
            others = [solid for group in groups for component in group for solid in component.solids]
            gap, ours, theirs = nearest([solid for component in stray for solid in component.solids], others)
            names, size = listed([c.label for c in stray], 3), size_of([s for c in groups[0] for s in c.solids])
            if gap > _FOREIGN * size and not any(component.is_motor for component in stray):
                foreign += stray
                self.notes.append(f"{names}: {millimetres(gap)} from all else, and so put in `ignore` as a guess")
                continue
            self.bodies.merge(owner[theirs], owner[ours])
            next(group for group in groups if owner[theirs] in group).extend(stray)
            self.notes.append(
                f"nothing joins {names} to the rest; as a guess it is fixed to {owner[theirs].label}, "
                f"{millimetres(gap)} away. If it is foreign, leave it out with --ignore"
            )
        return foreign


def group_links(
    components: Sequence[Component], found: Sequence[Touch], held: Collection[Touch], deflection: float
) -> Grouping:
    """`found` are all of their touches. Those of `held` are known not to be on a motor's output."""
    results = _drives(components, found, held, deflection)
    drives = [result for result in results if isinstance(result, Drive)]
    unclear = [result for result in results if isinstance(result, Unclear)]
    axes, undecided = [drive.line for drive in drives], {touch for drive in drives for touch in drive.undecided}

    def firmness(touch: Touch) -> float:
        """The parts of one sub-assembly tend to move together."""
        if touch in undecided:
            return 0
        folders = {end.path.rpartition("/")[0] for end in touch.between}
        on_motor = any(end.is_motor for end in touch.between)
        return touch.strength(() if on_motor else axes) * (2 if len(folders) == 1 and "/" in folders.pop() else 1)

    joiner = _Joiner(components, drives)
    first = [drive.output.touch for drive in drives] + [drive.holder for drive in drives]
    first += [touch for drive in drives for touch in drive.driven if any(mate.fitting for mate in touch.mates)]
    joiner.add(dict.fromkeys(first + sorted(found, key=firmness, reverse=True)))
    drives = joiner.join_twins(drives)
    foreign = joiner.join_strays(components)

    bodies: dict[Node, list[Component]] = {}
    for component in (component for component in components if component not in foreign):
        bodies.setdefault(joiner.bodies[component], []).append(component)
    index = {node: number for number, node in enumerate(bodies)}
    hinges = []
    for drive in drives:
        if joiner.bodies[drive] in index:
            hinges.append(Hinge(drive, index[joiner.bodies[drive.motor]], index[joiner.bodies[drive]]))
        else:
            reason = f"{drive.turned.label}, which it turns, closes a loop of joints"
            unclear.append(Unclear(drive.motor, reason, (drive.line,)))
    notes = *joiner.notes, *joiner.doubts(drives)
    kept = tuple(touch for touch in found if touch.between[0] not in foreign)
    return Grouping(tuple(map(tuple, bodies.values())), tuple(hinges), tuple(unclear), kept, notes, tuple(foreign))


def with_motor_on(grouping: Grouping, hinge: Hinge) -> Grouping:
    """With the housing of this hinge's motor on what was its output's side."""
    motor, bodies = hinge.drive.motor, list(grouping.bodies)
    bodies[hinge.housing] = tuple(component for component in bodies[hinge.housing] if component is not motor)
    bodies[hinge.output] += (motor,)
    hinges = (Hinge(other.drive, other.output, other.housing) if other is hinge else other for other in grouping.hinges)
    return replace(grouping, bodies=tuple(bodies), hinges=tuple(hinges))
