"""The pedestal, in its own frame: X forward, Z up, the foot's underside at z = 0. From the official visual meshes."""

import math

from .looks import WALL, hollow, link
from .shapes import Arc, Point, Shape, box, combined, cylinder, cylinders, four, prism, rounded, symmetric, turned
from .tree import Product

FOOT_HOLES = [(x, y) for x in range(-135, 76, 30) for y in range(-75, 76, 30)]
_FOOT_TOP = 8.0
_ARM_AXIS = 697.0  # z


def _foot() -> Shape:
    level = (0, _FOOT_TOP)
    # The holes under the column, the brackets and the brace are taken or covered, so they are not drawn.
    free = [(x, y) for x, y in FOOT_HOLES if abs(x) != 15 and (x, abs(y)) != (-135, 15)]
    return combined([rounded(box((-155, 95), (-95, 95), level), "z", 5)], cylinders("z", level, 5.5, free))


def _slots(face: float, centres: tuple[float, ...], span: tuple[float, float]) -> list[Shape]:
    """T-slots in the two faces at x = ±`face` of an extrusion along Z."""
    slot = symmetric([(4, 0), (4, 2), (8.25, 2), (8.25, 5.3), (4.6, 9)])
    shapes = [prism("z", span, [(face - depth, centre + across) for across, depth in slot]) for centre in centres]
    return [*shapes, *(turned(shape, 180) for shape in shapes)]


def _column() -> Shape:
    """A 60×60 extrusion."""
    span = (_FOOT_TOP, 758)
    slots = _slots(30, (-15, 15), span)
    quarter: list[Point] = [(27, 4.4), (23.8, 4.4), (18.3, 10), (13.5, 9.5), (18, 18), (9.5, 13.5), (10, 18.3)]
    quarter += [(4.4, 23.8), (4.4, 27)]
    core = [(c * x - s * y, s * x + c * y) for c, s in [(1, 0), (0, 1), (-1, 0), (0, -1)] for x, y in quarter]
    hollows = [*slots, *(turned(slot, 90) for slot in slots), prism("z", span, core)]
    return combined([box((-30, 30), (-30, 30), span)], hollows)


def _brace() -> Shape:
    """A 30×60 extrusion, leaning 30° from the foot to the column's back."""
    span = (-20.0, 270.0)
    core = symmetric([(5, -9.5), (13, -4.5), (13, 4.5), (5, 9.5)])
    hollows = [
        *_slots(15, (-15, 15), span),
        *(turned(slot, 90) for slot in _slots(30, (0,), span)),
        prism("z", span, core),
    ]
    bar = combined([box((-15, 15), (-30, 30), span)], hollows).rotate((0, 0, 0), (0, 1, 0), 30)
    heel = -153 + 15 / math.cos(math.radians(30))
    return bar.translate((heel, 0, _FOOT_TOP)).intersect(box((-160, -30), (-40, 40), (_FOOT_TOP, 230)))


def _angle_bracket() -> Shape:
    """Between the column's +Y face and the foot: an angle with three ribs."""
    angle = [(30, _FOOT_TOP), (85, _FOOT_TOP), (85, 13), (35, 13), (35, 63), (30, 63)]
    rib: list[Point | Arc] = [(30, _FOOT_TOP), (85, _FOOT_TOP), (85, 15), Arc((57, 35), (37, 63)), (30, 63)]
    return combined([prism("x", (-25, 25), angle), *(prism("x", (x, x + 3), rib) for x in (-25, -1.5, 22))])


def _chest_skin(inset: float) -> Shape:
    """What a six-sided side outline and a tapered front outline have in common."""
    low, high = 613 + inset, 773 - inset
    back, front = -88 + inset, 68.5 - inset
    side = [
        (-65.5 + inset, low),
        (46 - inset, low),
        (front, 696),
        (33.5 - inset, high),
        (-53 + inset, high),
        (back, 696),
    ]
    face = symmetric([(71.5 - inset, low), (81 - inset, 631), (63 - inset, 697), (47.5 - inset, high)])
    corners = [face[index] for index in (0, 1, 3, 4, 6, 7)]
    return rounded(prism("y", (-90, 90), side), "y", 22 - inset).intersect(
        rounded(prism("x", (-90, 90), face), "x", 13 - inset, corners)
    )


def _chest() -> Shape:
    shell = hollow(
        _chest_skin(0),
        _chest_skin(WALL),
        cylinder("y", (-90, 90), 99, (0, _ARM_AXIS)),
        rounded(box((-30, 90), (-50, 50), (590, 653)), "x", 14, four(50, 653)[:2]),
    )
    ribs = [box((x, x + 28), (-1, 1), (742, 772)).intersect(_chest_skin(1)) for x in (-58, 30)]
    return combined([shell, *ribs])


def pedestal() -> Product:
    bracket = _angle_bracket()
    return link("pedestal", [_foot(), _brace(), bracket, turned(bracket, 180)], [_column(), _chest()])
