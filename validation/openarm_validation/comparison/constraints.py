"""Connects, welds, tendons and actuators on sites, by the bodies and joints that they join and where they do."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from openarm_validation.comparison.context import STRUCTURAL, Context
from openarm_validation.comparison.matching import Side
from openarm_validation.model.drives import close
from openarm_validation.model.kinematics import angle_between, inverse, norm
from openarm_validation.model.robot import Constraint, End
from openarm_validation.text.wording import against, degrees, figure, in_full, listed, millimetres


@dataclass(frozen=True, eq=False)
class _Placed:
    """A constraint under A's names, with its ends in A's world at the zero pose, in each order that means the same."""

    source: Constraint
    orders: list[tuple[End, ...]]
    joins: tuple[tuple[str, str], ...]  # each end's kind, and its joint or rigid body, sorted


def compare_constraints(context: Context) -> None:
    mine, theirs = ([_placed(context, side, each) for each in side.model.constraints] for side in context.sides)
    spare: dict[object, list[_Placed]] = defaultdict(list)
    for each in theirs:
        spare[each.joins].append(each)
    left = []
    for each in mine:
        if twin := next((other for other in spare[each.joins] if not _differences(context, each, other)), None):
            spare[each.joins].remove(twin)
        else:
            left.append(each)
    others = [each for group in spare.values() for each in group]
    for each in left:
        alike = [x for x in others if x.joins == each.joins or x.source.label == each.source.label]
        message = f"only in A, where it joins {_joined(each)}"
        pair = [each]
        if alike:
            other = min(alike, key=lambda x: (x.joins != each.joins, x.source.label != each.source.label))
            others.remove(other)
            pair.append(other)
            message = "; ".join(_differences(context, each, other))
        _report(context, pair, message)
    for each in others:
        _report(context, [each], f"only in B, where it joins {_joined(each)}")


def _report(context: Context, pair: list[_Placed], message: str) -> None:
    first = pair[0].source
    if any(each.source.figures for each in pair):
        context.cause("actuator" if first.kind == "actuator" else "option", first.label, message, STRUCTURAL / 2)
    else:
        context.harmless("option", first.label, f"{message}; it gives no force")


def _placed(context: Context, side: Side, constraint: Constraint) -> _Placed:
    def place(end: End) -> End:
        if end.X is not None:
            return replace(end, name=side.owner[end.name], X=context.in_a_world(side, end.name) @ end.X)
        if end.kind != "joint":
            return end
        name = side.joints.get(end.name, f"{end.name} of {side.label}")
        return replace(end, name=name, value=-end.value if side.label == "B" and name in context.flipped else end.value)

    # The joints of a fixed tendon are a sum, in any order.
    runs = groupby(map(place, constraint.ends), key=lambda end: end.kind == "joint" and bool(end.value))
    ends = tuple(end for summed, run in runs for end in (sorted(run, key=lambda e: e.name) if summed else run))
    orders = [ends]
    if all(end.X is not None for end in ends):
        # A side site follows the shape that it belongs to, whichever way the tendon runs.
        steps = [ends[i : i + 1 + (i + 1 < len(ends) and ends[i + 1].kind == "side site")] for i in range(len(ends))]
        orders.append(tuple(end for step in reversed(steps) if step[0].kind != "side site" for end in step))
    return _Placed(constraint, orders, tuple(sorted(_target(context, end) for end in ends)))


def _target(context: Context, end: End) -> tuple[str, str]:
    return end.kind, end.name if end.X is None else context.match.in_a.mover[end.name]


def _joined(placed: _Placed) -> str:
    return listed(name for name, _ in groupby(end.name for end in placed.orders[0] if end.name))


def _differences(context: Context, a: _Placed, b: _Placed) -> list[str]:
    targets = [_target(context, end) for end in a.orders[0]]
    orders = [ends for ends in b.orders if [_target(context, end) for end in ends] == targets]
    if a.source.kind != b.source.kind:
        return [f"is a {b.source.kind} in B"]
    if orders:
        found = min((list(_moved_ends(context, a.orders[0], ends)) for ends in orders), key=len)
    elif _joined(a) != _joined(b):
        found = [f"joins {_joined(a)} against {_joined(b)}"]
    else:
        found = [f"has {' against '.join(listed(end.kind for end in each.orders[0]) for each in (a, b))}"]
    for name in {**a.source.figures, **b.source.figures}:
        mine, theirs = (each.source.figures.get(name, ()) for each in (a, b))
        if name == "active" and mine != theirs:
            found.append(f"is active only in {'A' if mine[0] else 'B'}")
        elif not (mine and theirs):
            found.append(f"{name} {figure(mine or theirs)} only in {'A' if mine else 'B'}")
        elif not close(mine, theirs, context.tolerance):
            same_size = len(mine) == len(theirs) > 1
            words = against(mine, theirs) if same_size else f"{in_full(mine)} against {in_full(theirs)}"
            found.append(f"{name} {words}")
    return found


def _moved_ends(context: Context, mine: tuple[End, ...], theirs: tuple[End, ...]) -> Iterator[str]:
    frames = [end.X for end in (*mine, *theirs) if end.kind == "frame" and end.X is not None]
    if frames:  # a weld holds two bodies in one relative pose, wherever its anchor is
        X_a, X_b = frames[0], frames[2] @ inverse(frames[3]) @ frames[1]
        if words := context.gap(X_a, X_b, 2.0)[0]:
            yield f"holds {mine[1].name} {words} against {mine[0].name}"
        return
    for a, b in zip(mine, theirs, strict=True):
        if not close(a.value, b.value, context.tolerance):
            what = {"joint": f"the coefficient of {a.name}", "pulley": "a pulley's divisor", "site": "its rod's length"}
            yield f"{what.get(a.kind, f'the radius of its {a.kind} on {a.name}')} {against(a.value, b.value)}"
        if a.X is None or b.X is None or a.kind == "body":
            continue
        offset, turn = a.X[:3, 3] - b.X[:3, 3], float(angle_between(a.X[:3, :3], b.X[:3, :3]))
        if a.kind == "cylinder":
            offset = np.cross(offset, a.X[:3, 2])
            if norm(np.cross(a.X[:3, 2], b.X[:3, 2])) > 2 * context.tolerance:
                yield f"its {a.kind} on {a.name} is turned by {degrees(turn)}"
        elif a.kind == "site" and turn > 2 * context.tolerance:
            yield f"its site on {a.name} is turned by {degrees(turn)}"
        if norm(offset) > 2 * context.length_tolerance:
            yield f"its {a.kind} on {a.name} is moved by {millimetres(norm(offset))}"
