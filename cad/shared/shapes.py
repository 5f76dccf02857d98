"""The few primitives that every part is drawn from.

A profile's points are (y, z) for axis "x", (x, z) for "y" and (x, y) for "z".
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

import cadquery as cq

Axis = Literal["x", "y", "z"]
Point = tuple[float, float]
Span = tuple[float, float]
Shape: TypeAlias = cq.Shape


@dataclass(frozen=True)
class Arc:
    """A profile's step: a circular arc from the previous point."""

    through: Point
    end: Point


@dataclass(frozen=True)
class Bow(Arc):
    """An arc drawn as a parabola. Lofts through these stay regular, however flat a section gets."""


Profile = Sequence[Point | Arc]


def arcs(points: Sequence[Point]) -> list[Arc]:
    """A curve from the previous point through an even number of `points`, two to an arc.

    Not a spline: OCCT's volume of a solid cut from extruded splines was up to 3.5 % off, depending on its tolerance.
    """
    return [Arc(through, end) for through, end in zip(points[::2], points[1::2], strict=True)]


def _vector(axis: Axis, point: Point, level: float) -> cq.Vector:
    u, v = point
    return cq.Vector(*{"x": (level, u, v), "y": (u, level, v), "z": (u, v, level)}[axis])


def outline(axis: Axis, level: float, profile: Profile) -> cq.Wire:
    """The closed wire through `profile`, which starts with a point, in the plane `axis` = `level`."""
    first, *steps = profile
    assert isinstance(first, tuple)
    start = here = _vector(axis, first, level)
    edges = []
    for step in steps:
        if isinstance(step, Bow):
            end = _vector(axis, step.end, level)
            control = _vector(axis, step.through, level) * 2 - (here + end) / 2
            edges.append(cq.Edge.makeBezier([here, control, end]))
        elif isinstance(step, Arc):
            end = _vector(axis, step.end, level)
            edges.append(cq.Edge.makeThreePointArc(here, _vector(axis, step.through, level), end))
        else:
            end = _vector(axis, step, level)
            edges.append(cq.Edge.makeLine(here, end))
        here = end
    if (here - start).Length > 1e-9:
        edges.append(cq.Edge.makeLine(here, start))
    return cq.Wire.assembleEdges(edges)


def prism(axis: Axis, span: Span, profile: Profile) -> Shape:
    """`profile` extruded along `axis` over `span`."""
    face = cq.Face.makeFromWires(outline(axis, span[0], profile))
    return cq.Solid.extrudeLinear(face, _vector(axis, (0, 0), span[1] - span[0]))


def cylinder(axis: Axis, span: Span, diameter: float, centre: Point = (0, 0)) -> Shape:
    low, high = sorted(span)
    return cq.Solid.makeCylinder(diameter / 2, high - low, _vector(axis, centre, low), _vector(axis, (0, 0), 1))


def cylinders(axis: Axis, span: Span, diameter: float, centres: Iterable[Point]) -> list[Shape]:
    return [cylinder(axis, span, diameter, centre) for centre in centres]


def box(x: Span, y: Span, z: Span) -> Shape:
    return cq.Solid.makeBox(*(abs(high - low) for low, high in (x, y, z)), (min(x), min(y), min(z)))


def revolved(profile: Profile) -> Shape:
    """`profile`, in (radius, z), turned about Z."""
    return cq.Solid.revolve(outline("y", 0, profile), [], 360, (0, 0, 0), (0, 0, 1))


def lofted(axis: Axis, sections: Iterable[tuple[float, Profile]]) -> Shape:
    """The solid through (level, profile) sections, which all have the same steps.

    It is straight between sections: a smooth loft needs several times the triangles.
    """
    return cq.Solid.makeLoft([outline(axis, level, profile) for level, profile in sections], ruled=True)


def rounded(shape: Shape, axis: Axis, radius: float, corners: Iterable[Point] | None = None) -> Shape:
    """`shape` with its edges along `axis` filleted: all of them, or the nearest to each of `corners`."""
    edges = cq.Workplane(obj=shape).edges(f"|{axis.upper()}").vals()
    if corners is not None:

        def across(edge: cq.Edge) -> list[float]:
            return [value for name, value in zip("xyz", edge.Center().toTuple(), strict=True) if name != axis]

        edges = [min(edges, key=lambda edge: math.dist(across(edge), corner)) for corner in corners]
    return shape.fillet(radius, edges)


def combined(add: Sequence[Shape], cut: Sequence[Shape] = ()) -> Shape:
    """The union of `add`, less `cut`, with split faces merged again."""
    shape = add[0].fuse(*add[1:]) if len(add) > 1 else add[0]
    return (shape.cut(*cut) if cut else shape).clean()


def turned(shape: Shape, angle: float) -> Shape:
    """`shape` turned about Z."""
    return shape.rotate((0, 0, 0), (0, 0, 1), angle)


def polar(radius: float, angles: Iterable[float]) -> list[Point]:
    return [(radius * math.cos(math.radians(angle)), radius * math.sin(math.radians(angle))) for angle in angles]


def four(u: float, v: float) -> list[Point]:
    """The points (±u, ±v)."""
    return [(u, v), (-u, v), (-u, -v), (u, -v)]


def symmetric(half: Sequence[Point]) -> list[Point]:
    """`half`, then its mirror image in the first coordinate, walked back."""
    return [*half, *((-u, v) for u, v in reversed(half))]
