"""The +Y finger's printed jaw: centred on its slider, with z = 0 on the adapter. It grips towards −Y.

Measured on sections of the jaw STLs and the official finger mesh. The blade is what a front outline and a side outline
have in common, less a pocket in its back. The 1 mm edge fillets are left out.
"""

from cad.shared.shapes import Arc, Point, Profile, arcs, box, combined, cylinder, cylinders, prism, rounded
from cad.shared.tree import Product, part

from .linkage import JAW_SCREWS

SCREW_SEAT = 3.0
_BASE, _TIP = 5.0, 76.0
_PAD = -18.37  # y of the flat gripping face
_WIDE = (-40, 40)

# Side outlines, (y, z).
_FACE: Profile = [
    (-5.2, _BASE),
    Arc((-3.7, 5.7), (-3.25, 7.25)),
    *arcs([(-4.7, 19.1), (-6.15, 29.15), (-8.73, 41.3), (-11.92, 50.4), (-16.67, 59.4), (_PAD, 64)]),
    (_PAD, _TIP),
]
_RIM: Profile = [(-12.35, _TIP), *arcs([(-10.5, 66.4), (-8.6, 60.8), (-3.8, 52.1), (-1.25, 46.7)]), (14, _BASE)]
_WING_BACK: Profile = [(-8, _TIP), (-2.6, 39), (9.8, _BASE)]
_POCKET_FLOOR: Profile = [(6.05, _BASE), Arc((3.4, 6), (2.08, 8.5)), (-1.65, 35.9), (-16.1, _TIP)]

# Front outlines from base to tip, (|x|, z). The rim is narrower on the +X side, where a thinner wing stands beside it.
_EDGE_MINUS = [(30.4, _BASE), (25.1, 11.1), (20.16, 19.1), (17.2, 26.1), (15.66, 33.1), (15, 42)]
_EDGE_PLUS = [(24.4, _BASE), (20.5, 11.1), (17.1, 19.1), (15.49, 26.1), (15.05, 33.1), (15, 42)]
_EDGE_TIP = [(14.57, 53.1), (13.49, 59.1), (11.56, 65.1), (8.84, 70.1), (3.6, 75.1)]
_POCKET_MINUS = [(24.3, _BASE), (19.3, 11.1), (14.8, 19.1), (12.15, 26.1), (10.6, 33.1), (10, 42)]
_POCKET_PLUS = [(18.8, _BASE), (15.2, 11.1), (12, 19.1), (10.45, 26.1), (10.05, 33.1), (10, 42)]
_POCKET_TIP = [(9.6, 53.1), (6.2, 65.1), (2.7, 70.1)]
_WING: Profile = [(12, _BASE), (30.4, _BASE), *arcs([(25.85, 11.1), (23.65, 19.1), (22.1, 26.1), (19.33, 33.1)])]

# Blind Ø2.5 holes in the blade's edges: their (y, z), and the x of their bottoms on the −X and +X sides.
_PIN_HOLES = [((0.4, 17.3), -16.5, 13.5), ((-4.1, 42.2), -11, 11), ((-13.55, 62.2), -8, 8)]


def _front(plus: list[Point], minus: list[Point], tip: list[Point], height: float) -> Profile:
    """Up the +X side, over the tip and down the −X side."""
    back = [(-x, z) for x, z in reversed([*minus, *tip])]
    return [plus[0], *arcs([*plus[1:], *tip, (0, height), *back])]


def jaw() -> Product:
    blade = prism("y", _WIDE, _front(_EDGE_PLUS, _EDGE_MINUS, _EDGE_TIP, _TIP - 0.01)).intersect(
        prism("x", _WIDE, [*_FACE, *_RIM])
    )
    wing = prism("y", _WIDE, [*_WING, (12, 42.5)]).intersect(prism("x", _WIDE, [*_FACE, *_WING_BACK]))
    pocket = prism("y", _WIDE, _front(_POCKET_PLUS, _POCKET_MINUS, _POCKET_TIP, 71.3)).intersect(
        prism("x", _WIDE, [*_POCKET_FLOOR, (20, _TIP), (20, _BASE)])
    )
    base = rounded(box((-30.5, 30.5), (-14.8, 14.8), (0, _BASE)), "z", 3)
    fence = box((10.1, 14.1), (-14.8, 14.8), (-12.8, 0))  # hangs beside the adapter and the slider
    holes = [*cylinders("z", (0, _BASE), 3.4, JAW_SCREWS), *cylinders("z", (SCREW_SEAT, _BASE), 4.6, JAW_SCREWS)]
    for centre, minus, plus in _PIN_HOLES:
        holes += [cylinder("x", span, 2.5, centre) for span in ((_WIDE[0], minus), (plus, _WIDE[1]))]
    return part("jaw", combined([base, fence, combined([blade, wing], [pocket])], holes))
