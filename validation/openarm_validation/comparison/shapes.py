"""Collision shapes, compared as the sets of points they fill, on each rigid body."""

from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

import numpy as np

from openarm_validation.comparison.context import AT_THE_LIMIT, Context
from openarm_validation.comparison.matching import Side
from openarm_validation.comparison.touching import compare_contacts
from openarm_validation.model.drives import close
from openarm_validation.model.kinematics import angle_between, inverse, norm, pose
from openarm_validation.model.robot import SCENERY, Array, Shape
from openarm_validation.model.shapes import reach
from openarm_validation.text.wording import against, counted, degrees, listed, millimetres

# MuJoCo and STL keep vertices in single precision.
_MESH_PRECISION = 1e-6


def _spread_directions(count: int) -> Array:
    """Evenly over the sphere, on a Fibonacci spiral, with the opposite of each in the second half."""
    z, azimuth = (np.arange(count) + 0.5) / count, np.pi * (3 - np.sqrt(5)) * np.arange(count)
    upper = np.vstack([np.eye(3), np.c_[np.sqrt(1 - z**2) * np.cos(azimuth), np.sqrt(1 - z**2) * np.sin(azimuth), z]])
    return np.vstack([upper, -upper])


_DIRECTIONS, _FINE_DIRECTIONS = _spread_directions(64), _spread_directions(1000)
# Shapes whose hulls together are within this share of their size are one shape, split in another way.
_SAME_OUTLINE = 0.05


@dataclass(frozen=True, eq=False)
class Placed:
    """A shape in A's world at the zero pose, on the matched link `owner`."""

    shape: Shape
    owner: str
    X_WS: Array
    reach: Array | None

    @property
    def label(self) -> str:
        name = self.shape.name or PurePosixPath(self.shape.mesh or "").name
        return f"{self.shape.kind} {name}".strip()

    def reach_along(self, directions: Array) -> Array | None:
        return reach(self.shape, self.X_WS @ inverse(self.shape.X_LS), directions)


def _without_capsule(shape: Shape) -> list[Shape]:
    """URDF has no capsule, and says one as a cylinder and two spheres."""
    if shape.kind != "capsule":
        return [shape]
    ends = (shape.X_LS @ pose(np.eye(3), np.array([0, 0, z])) for z in (-shape.size[1], shape.size[1]))
    return [
        replace(shape, kind="cylinder"),
        *(replace(shape, kind="sphere", size=shape.size[:1], X_LS=X) for X in ends),
    ]


def placed_shapes(context: Context, side: Side) -> list[Placed]:
    """One file's collision shapes, without scenery and those on links that the other file lacks."""
    lost = side.lost_links()
    other = context.sides[side.label == "A"]
    spelt_out = {other.mover[x.link] for x in other.model.shapes if x.collides and x.kind == "sphere"}
    spelt_out -= {other.mover[x.link] for x in other.model.shapes if x.collides and x.kind == "capsule"}
    solid = (
        piece
        for x in side.model.shapes
        if x.collides and x.kind not in SCENERY and x.link not in lost
        for piece in (_without_capsule(x) if side.mover[x.link] in spelt_out else [x])
    )
    poses = ((shape, context.in_a_world(side, shape.link)) for shape in solid)
    return [Placed(x, side.owner[x.link], X_WL @ x.X_LS, reach(x, X_WL, _DIRECTIONS)) for x, X_WL in poses]


def coincide(context: Context, mine: list[Placed], theirs: list[Placed], X: Array) -> bool:
    """Whether the two sets of shapes are the same once `theirs` are moved by X."""
    moved = [replace(each, X_WS=X @ each.X_WS) for each in theirs]
    moved = [replace(each, reach=each.reach_along(_DIRECTIONS)) for each in moved]
    return not any(_without_twins(context, mine, moved, []))


def compare_collisions(context: Context) -> None:
    bodies: dict[str, tuple[list[Placed], list[Placed]]] = defaultdict(lambda: ([], []))
    for index, side in enumerate(context.sides):
        scenery = (shape for shape in side.model.shapes if shape.collides and shape.kind in SCENERY)
        context.not_compared += (f"the {x.kind} on {x.link} in {side.label}, taken as scenery" for x in scenery)
        for placed in placed_shapes(context, side):
            bodies[context.match.in_a.mover[placed.owner]][index].append(placed)
    bare = [label for index, label in enumerate("AB") if not any(pair[index] for pair in bodies.values())]
    if len(bare) == 2 or (bare and not context.settings.strict):
        context.not_compared.append(f"collision shapes and contacts: there are no shapes in {' or '.join(bare)}")
        return

    unknown: list[str] = []
    differing = {mover for mover, pair in bodies.items() if _compare_body(context, *pair, unknown)}
    if unknown:
        context.not_compared.append(f"collision meshes that cannot be read, on {listed(dict.fromkeys(unknown))}")
    compare_contacts(context, differing)


def _without_twins(
    context: Context, mine: list[Placed], theirs: list[Placed], unknown: list[str]
) -> tuple[list[Placed], list[Placed]]:
    left, spare = [], list(theirs)
    for placed in mine:
        if twin := next((other for other in spare if _same(context, placed, other)), None):
            spare.remove(twin)
            unknown += [placed.owner] * (placed.reach is None or twin.reach is None)
        else:
            left.append(placed)
    return left, spare


def _split_differently(context: Context, mine: list[Placed], theirs: list[Placed]) -> bool:
    """Report, as one cause, a link's shapes that have one outline in both files but are other pieces."""
    if not (mine and theirs) or any(each.reach is None for each in (*mine, *theirs)):
        return False
    other_meshes = all(x.shape.mesh and y.shape.mesh and not _same_file(x, y) for x in mine for y in theirs)
    if len(mine) == len(theirs) and not (len(mine) > 1 and other_meshes):
        return False
    a, b = (np.max(np.array([each.reach_along(_FINE_DIRECTIONS) for each in side]), axis=0) for side in (mine, theirs))
    gap, width = float(np.abs(a - b).max()), float(a.reshape(2, -1).sum(axis=0).max())
    if gap > _SAME_OUTLINE * width:
        return False
    within = millimetres(round(gap, 4) or 1e-4)
    shapes = f"{counted(len(mine), 'collision shape')} against {len(theirs)}"
    message = f"{shapes}, whose hulls taken together agree to {within}"
    context.cause("collision", mine[0].owner, message, AT_THE_LIMIT * min(gap / context.size, 0.5))
    return True


def _compare_body(context: Context, mine: list[Placed], theirs: list[Placed], unknown: list[str]) -> bool:
    """Report the shapes of one rigid body that differ, and say whether there are any."""
    before = len(context.causes)
    left, spare = _without_twins(context, mine, theirs, unknown)
    for owner in dict.fromkeys(placed.owner for placed in left):
        if _split_differently(context, *([x for x in side if x.owner == owner] for side in (left, spare))):
            left, spare = ([x for x in side if x.owner != owner] for side in (left, spare))
    alone = []
    for placed in left:
        candidates = [other for other in spare if other.owner == placed.owner]
        if not candidates:
            alone.append(placed)
            continue
        other = min(candidates, key=lambda other: _unlikeness(placed, other))
        spare.remove(other)
        if (placed.reach is None or other.reach is None) and not _same_file(placed, other):
            unknown.append(placed.owner)
        else:
            context.cause("collision", placed.owner, *_difference(context, placed, other))
    for side, extra in (("A", alone), ("B", spare)):
        for owner in dict.fromkeys(placed.owner for placed in extra):
            labels = [placed.label for placed in extra if placed.owner == owner]
            message = f"{counted(len(labels), 'collision shape')} only in {side}: {listed(labels)}"
            context.cause("collision", owner, message, AT_THE_LIMIT / 2)
    return len(context.causes) > before


def _same_file(a: Placed, b: Placed) -> bool:
    names = [PurePosixPath(each.shape.mesh).stem for each in (a, b) if each.shape.mesh]
    return len(names) == 2 and names[0] == names[1]


def _unlikeness(a: Placed, b: Placed) -> tuple[bool, bool, float]:
    return a.label != b.label, not _same_file(a, b), norm(a.X_WS[:3, 3] - b.X_WS[:3, 3])


def _slack(context: Context, placed: Placed) -> float:
    """Rounding in a shape's pose and size both move its surface."""
    extent = context.size if placed.reach is None else max(context.size, float(np.abs(placed.reach).max()))
    return 2 * extent * max(context.tolerance, _MESH_PRECISION * (placed.shape.kind == "mesh"))


def _same(context: Context, a: Placed, b: Placed) -> bool:
    if a.reach is not None and b.reach is not None:
        return bool(np.abs(a.reach - b.reach).max() <= max(_slack(context, a), _slack(context, b)))
    return (
        _same_file(a, b)
        and close(tuple(a.shape.size), tuple(b.shape.size), context.tolerance)
        and norm(a.X_WS[:3, 3] - b.X_WS[:3, 3]) <= _slack(context, a)
        and bool(angle_between(a.X_WS[:3, :3], b.X_WS[:3, :3]) <= 2 * context.tolerance)
    )


def _difference(context: Context, a: Placed, b: Placed) -> tuple[str, float]:
    shift, turn = norm(a.X_WS[:3, 3] - b.X_WS[:3, 3]), float(angle_between(a.X_WS[:3, :3], b.X_WS[:3, :3]))
    gap = shift if a.reach is None or b.reach is None else float(np.abs(a.reach - b.reach).max())
    parts = []
    if a.shape.kind != b.shape.kind:
        parts.append(f"is a {b.shape.kind} in B")
    elif a.shape.kind == "mesh" and not _same_file(a, b):
        parts.append(f"is another mesh in B, whose hull lies up to {millimetres(gap)} away")
    else:
        if not close(tuple(a.shape.size), tuple(b.shape.size), context.tolerance):
            what = {"mesh": "scale", "sphere": "radius", "box": "half sizes", "ellipsoid": "half sizes"}
            sizes = against(a.shape.size, b.shape.size, "" if a.shape.mesh else "m")
            parts.append(f"has {what.get(a.shape.kind, 'radius and half length')} {sizes}")
        parts += [f"moved by {millimetres(shift)}"] * (shift > context.length_tolerance)
        parts += [f"turned by {degrees(turn)}"] * (turn > context.tolerance and a.shape.kind != "sphere")
    words = " and ".join(parts) or f"has other vertices, up to {millimetres(gap)} away"
    return f"collision {a.label} {words}", AT_THE_LIMIT * min(gap / context.size, 0.5)
