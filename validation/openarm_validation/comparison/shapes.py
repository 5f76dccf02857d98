"""Collision shapes, compared as the sets of points they fill, on each rigid body."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import PurePosixPath

import numpy as np

from openarm_validation.comparison.context import AT_THE_LIMIT, Context
from openarm_validation.comparison.touching import compare_contacts
from openarm_validation.model.drives import close
from openarm_validation.model.kinematics import angle_between, norm
from openarm_validation.model.robot import Array, Shape
from openarm_validation.model.shapes import reach
from openarm_validation.text.wording import against, counted, degrees, listed, millimetres

# MuJoCo and STL keep vertices in single precision.
_MESH_PRECISION = 1e-6


def _spread_directions(count: int) -> Array:
    """Evenly over the sphere, on a Fibonacci spiral, with the opposite of each in the second half."""
    z, azimuth = (np.arange(count) + 0.5) / count, np.pi * (3 - np.sqrt(5)) * np.arange(count)
    upper = np.vstack([np.eye(3), np.c_[np.sqrt(1 - z**2) * np.cos(azimuth), np.sqrt(1 - z**2) * np.sin(azimuth), z]])
    return np.vstack([upper, -upper])


_DIRECTIONS = _spread_directions(64)


@dataclass(frozen=True, eq=False)
class _Placed:
    """A shape in A's world at the zero pose, on the matched link `owner`."""

    shape: Shape
    owner: str
    X_WS: Array
    reach: Array | None

    @property
    def label(self) -> str:
        name = self.shape.name or PurePosixPath(self.shape.mesh or "").name
        return f"{self.shape.kind} {name}".strip()


def compare_collisions(context: Context) -> None:
    bodies: dict[str, tuple[list[_Placed], list[_Placed]]] = defaultdict(lambda: ([], []))
    for index, side in enumerate(context.sides):
        model, lost = side.model, side.lost_links()
        for shape in model.shapes:
            owner = side.owner[shape.link]
            if shape.collides and shape.kind in ("plane", "hfield"):
                context.not_compared.append(f"the {shape.kind} on {shape.link} in {side.label}, taken as scenery")
            elif shape.collides and shape.link not in lost:
                X_WL = (context.X_AB[owner] if index else np.eye(4)) @ model.links[shape.link].X_WL
                placed = _Placed(shape, owner, X_WL @ shape.X_LS, reach(shape, X_WL, _DIRECTIONS))
                bodies[context.match.in_a.mover[owner]][index].append(placed)
    bare = [label for index, label in enumerate("AB") if not any(pair[index] for pair in bodies.values())]
    if len(bare) == 2 or (bare and not context.settings.strict):
        context.not_compared.append(f"collision shapes and contacts: there are no shapes in {' or '.join(bare)}")
        return

    unknown: list[str] = []
    differing = {mover for mover, pair in bodies.items() if _compare_body(context, *pair, unknown)}
    if unknown:
        context.not_compared.append(f"collision meshes that cannot be read, on {listed(dict.fromkeys(unknown))}")
    compare_contacts(context, differing)


def _compare_body(context: Context, mine: list[_Placed], theirs: list[_Placed], unknown: list[str]) -> bool:
    """Report the shapes of one rigid body that differ, and say whether there are any."""
    before, spare, left = len(context.causes), list(theirs), []
    for placed in mine:
        if twin := next((other for other in spare if _same(context, placed, other)), None):
            spare.remove(twin)
            unknown += [placed.owner] * (placed.reach is None or twin.reach is None)
        else:
            left.append(placed)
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


def _same_file(a: _Placed, b: _Placed) -> bool:
    names = [PurePosixPath(each.shape.mesh).stem for each in (a, b) if each.shape.mesh]
    return len(names) == 2 and names[0] == names[1]


def _unlikeness(a: _Placed, b: _Placed) -> tuple[bool, bool, float]:
    return a.label != b.label, not _same_file(a, b), norm(a.X_WS[:3, 3] - b.X_WS[:3, 3])


def _slack(context: Context, placed: _Placed) -> float:
    """Rounding in a shape's pose and size both move its surface."""
    extent = context.size if placed.reach is None else max(context.size, float(np.abs(placed.reach).max()))
    return 2 * extent * max(context.tolerance, _MESH_PRECISION * (placed.shape.kind == "mesh"))


def _same(context: Context, a: _Placed, b: _Placed) -> bool:
    if a.reach is not None and b.reach is not None:
        return bool(np.abs(a.reach - b.reach).max() <= max(_slack(context, a), _slack(context, b)))
    return (
        _same_file(a, b)
        and close(tuple(a.shape.size), tuple(b.shape.size), context.tolerance)
        and norm(a.X_WS[:3, 3] - b.X_WS[:3, 3]) <= _slack(context, a)
        and bool(angle_between(a.X_WS[:3, :3], b.X_WS[:3, :3]) <= 2 * context.tolerance)
    )


def _difference(context: Context, a: _Placed, b: _Placed) -> tuple[str, float]:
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
