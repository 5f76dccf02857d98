"""One cause for a link whose COM, tensor and shapes differ only by one rigid motion of them all."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import permutations, product

import numpy as np

from openarm_validation.comparison.context import Context
from openarm_validation.comparison.inertials import merged_inertials, same_inertial
from openarm_validation.comparison.shapes import Placed, coincide, placed_shapes
from openarm_validation.model.kinematics import inverse, norm, pose
from openarm_validation.model.robot import Array, Inertial

_SYMPTOMS = ("com", "tensor", "collision")
_SIGNED_AXES = [
    np.eye(3)[list(order)] * signs for order in permutations(range(3)) for signs in product((1, -1), repeat=3)
]
_QUARTER_TURNS = [R for R in _SIGNED_AXES[1:] if np.linalg.det(R) > 0]


def merge_rigid_motions(context: Context) -> None:
    found: dict[str, dict[str, float]] = defaultdict(dict)
    for cause in context.causes:
        if cause.kind in _SYMPTOMS and cause.subject in context.match.links:
            found[cause.subject][cause.kind] = cause.effect
    # A kind that the user accepts must not take another with it.
    suspects = {
        name: kinds for name, kinds in found.items() if len(kinds) > 1 and context.settings.ignore.isdisjoint(kinds)
    }
    if not suspects:
        return
    inertials = merged_inertials(context)
    shapes: dict[str, tuple[list[Placed], list[Placed]]] = defaultdict(lambda: ([], []))
    for index, side in enumerate(context.sides):
        for placed in placed_shapes(context, side):
            shapes[placed.owner][index].append(placed)
    for name, kinds in suspects.items():
        X_WL = context.a.links[name].X_WL
        a, b = inertials[name][0], inertials[name][1].moved(context.X_AB[name])
        moved_shapes = shapes[name] if "collision" in kinds else ([], [])
        for X in _candidates(X_WL, a, b, *moved_shapes):
            if same_inertial(context, a, b.moved(X)) and coincide(context, *moved_shapes, X):
                for kind in kinds:
                    context.withdraw(kind, name)
                what = "inertial and collision shapes are" if "collision" in kinds else "inertial is"
                worth = context.worth(name, 0.0, a.mass * X_WL[:3, :3].T @ (a.com - b.com))[0] if "com" in kinds else ""
                motion = context.gap(X_WL, X @ X_WL)[0] + _about(context, inverse(X_WL) @ X @ X_WL)
                context.cause(
                    next(k for k in _SYMPTOMS if k in kinds), name, f"its {what} {motion}{worth}", max(kinds.values())
                )
                break


def _candidates(X_WL: Array, a: Inertial, b: Inertial, mine: list[Placed], theirs: list[Placed]) -> Iterator[Array]:
    """Motions in A's world that may lay B's contents on A's, the simplest first."""
    yield pose(np.eye(3), a.com - b.com)
    yield from (X_WL @ pose(R, np.zeros(3)) @ inverse(X_WL) for R in _QUARTER_TURNS)
    yield from (mine[0].X_WS @ inverse(other.X_WS) for other in theirs if mine)


def _about(context: Context, X: Array) -> str:
    """The axis of a turn in the link's frame, if it is one of the frame's own."""
    fixed = [
        name for name, axis in zip("XYZ", np.eye(3), strict=True) if norm(X[:3, :3] @ axis - axis) <= context.tolerance
    ]
    return f" about the link's {fixed[0]} axis" if len(fixed) == 1 else ""
