"""A finger, in its own frame: the pivot along X, hanging down Z, gripping towards -Y.

A metal lever carries a printed hook. Four rubber pads line it: in a cradle near the pivot, on the flat below that, in
the hollow, and on the tip. Only the tips meet.
"""

from cad.shared.shapes import Arc, Point, Profile, Shape, Span, box, combined, cylinder, prism, rounded
from cad.shared.tree import Product, once, part

from .hand import PIVOT_SPACING

_PAD = 1.0  # thickness
_TIP_FACE = -PIVOT_SPACING / 2  # y: closed, the two tips touch
_FLAT = -0.8  # y, under the pad
_TIP = (-101.9, -90.0)  # z
_TIP_BACK = -11.0  # y, where the tip stands free of the hook
_LEVER = (-26.5, -20.5)  # x
_WIDTH = (-26.5, 27.5)  # x


def _groove(y: float) -> list[Point]:
    """Down the tip's face at `y`: two lands with a groove between them, which holds thin round things."""
    return [(y, -92.6), (y + 1.5, -95.3), (y + 1.5, -96.5), (y, -99.2)]


def _hollow(lift: float) -> list[Point | Arc]:
    """From the flat's lower end to the tip's top, `lift` clear of the hook."""
    return [
        (_FLAT - lift, -70.5),
        Arc((-2.6 - lift, -80.3 + lift / 3), (-7.2 - 0.7 * lift, -88.3 + 0.7 * lift)),
        Arc((-8.9 - lift / 3, -89.6 + lift), (-10.9, _TIP[1] + lift)),
    ]


def _tip_plan(lift: float, span: Span) -> Shape:
    """The tip from above, with its rounded free end, `lift` clear of the hook."""
    end, sides = _WIDTH[0] - lift, (_TIP_FACE + _PAD - lift, _TIP_BACK + lift)
    return rounded(box((end, _WIDTH[1]), sides, span), "z", 2 + lift, [(end, y) for y in sides])


def _lever() -> Shape:
    outline: Profile = [
        (15.4, 1.4),
        Arc((-5.3, 14.6), (-9.4, -12.3)),
        Arc((-4.6, -16.2), (-2.8, -21.3)),
        (-1.5, -35.5),
        (6.5, -39.9),
        (10.5, -45.3),
        Arc((16, -46.6), (19, -41.6)),
    ]
    return combined([prism("x", _LEVER, outline)], [cylinder("x", (-23.5, _LEVER[1]), 17)])


def _hook() -> Shape:
    """What a side outline and a front outline have in common."""
    seat = _TIP_FACE + _PAD
    side: Profile = [
        (-7.8, -29.6),
        (-7.8, -31),
        Arc((-5.3, -38.6), (-7, -46.4)),
        (-7, -47.6),
        (-2.5, -48.6),
        (_FLAT, -50.5),
        *_hollow(0),
        (seat, _TIP[1]),
        *_groove(seat),
        (seat, _TIP[0]),
        (-9.5, _TIP[0]),
        Arc((4, -88.7), (11.3, -72.7)),
        (16.3, -49.7),
        (21.3, -44.5),
        (21.3, -21.8),
        (20, -21.8),
        Arc((10.6, -27.5), (0, -29.6)),
    ]
    left, right = _WIDTH
    front: Profile = [
        (left, -20),
        (left, -54.3),
        Arc((-24.8, -59.7), (-20.4, -63.5)),
        (-12.2, -65.9),
        Arc((-8.7, -68.9), (-7.4, -73.2)),
        (-7.4, -105),
        (right, -105),
        (right, -70.5),
        Arc((26.6, -66.4), (23.4, -63.2)),
        (-2.5, -53.6),
        (-2.5, -20),
    ]
    bounds = combined([prism("y", (-20, 25), front), _tip_plan(0, (-105, _TIP[1]))])
    return combined([prism("x", _WIDTH, side).intersect(bounds)], [_lever()])


def _cradle_pad() -> Shape:
    outline: Profile = [(-7.8, -31), Arc((-5.3, -38.6), (-7, -46.4)), (-7.5, -46.2), Arc((-5.8, -38.6), (-8.3, -31.3))]
    return prism("x", (-25.5, -3.5), outline)


def _flat_pad() -> Shape:
    outline: Profile = [
        (-25.5, -52.1),
        Arc((-24.4, -58.6), (-19.9, -62.7)),
        (-11, -65.4),
        (-6.4, -69.8),
        (25.8, -69.8),
        Arc((25.2, -66.2), (22.5, -63.8)),
        (-0.9, -55.2),
        (-4.4, -52.1),
    ]
    return prism("y", (_FLAT - _PAD, _FLAT), outline)


def _hollow_pad() -> Shape:
    span = (-6.5, 26.5)
    outer, inner = (prism("x", span, [*_hollow(lift), (-12, _TIP[1] + lift), (-12, -70.5)]) for lift in (0, _PAD))
    return combined([outer], [inner, box(span, (-13, -10.9), (-95, -65))])


def _tip_pad() -> Shape:
    """Across the tip's face, round its free end and a little way along its back."""
    top, bottom = span = (-90.9, -100.9)

    def skin(lift: float) -> Shape:
        face = _TIP_FACE + _PAD - lift
        side = [(face, top), *_groove(face), (face, bottom), (0, bottom), (0, top)]
        return prism("x", (-30, 26.5), side).intersect(_tip_plan(lift, span))

    return combined([skin(_PAD)], [skin(0), box((-12.8, 30), (_TIP_BACK, 0), span)])


def finger(name: str, side: int) -> Product:
    """The finger on +Y for `side` 1, and its mirror image for -1."""
    # The hook is one print. Its tip is drawn apart, so that no convex hull of a part fills the notch beside it.
    hook, tip = _hook(), box((-30, 30), (-20, -9.5), (-105, -85))
    shapes = {
        "lever": _lever(),
        "hook": combined([hook], [tip]),
        "tip": hook.intersect(tip),
        "pad_cradle": _cradle_pad(),
        "pad_flat": _flat_pad(),
        "pad_hollow": _hollow_pad(),
        "pad_tip": _tip_pad(),
    }
    return Product(
        name, [once(part(kind, shape if side > 0 else shape.mirror("XZ"))) for kind, shape in shapes.items()]
    )
