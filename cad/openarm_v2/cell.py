"""The cell, in its own frame: X forward from its open back, Z up from the floor."""

from cad.shared.shapes import box, combined
from cad.shared.tree import Product, once, part

_DEPTH = (0.0, 850.0)
_WIDTH = (-550.0, 550.0)
_BEAM = 60.0  # the side of the posts, and the thickness of the table and the roof
_TABLE = 1005.0  # z of its top
_CEILING = 1825.5


def cell() -> Product:
    (back, front), (right, left) = _DEPTH, _WIDTH
    inside = (_TABLE, _CEILING)
    corners = [(x, y) for x in (back, front - _BEAM) for y in (right, left - _BEAM)]
    posts = [box((x, x + _BEAM), (y, y + _BEAM), (0, _CEILING)) for x, y in corners]
    slabs = [box(_DEPTH, _WIDTH, (z, z + _BEAM)) for z in (_TABLE - _BEAM, _CEILING)]
    walls = [box((front - 5, front), _WIDTH, inside), *(box(_DEPTH, (y, y + 2), inside) for y in (right, left - 2))]
    rail = [box((0, _BEAM), (-30, 30), (1225.5, _CEILING)), box((_BEAM, 123), (-40, 40), (1245.5, 1793))]
    sheet = box((97.5, 747.5), (-450, 450), (_TABLE, _TABLE + 2))
    return Product("cell", [once(part("booth", combined([*posts, *slabs, *walls, *rail]))), once(part("sheet", sheet))])


def lifter() -> Product:
    """The block between the arms' bases, from the rail forward. Its origin is between the two joints 1."""
    return part("lifter", box((-61.5, 30), (-31, 31), (-61, 61)))
