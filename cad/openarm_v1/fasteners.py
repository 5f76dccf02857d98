"""Screws, bearing and step bolt. Each stands along Z with the underside of its head at z = 0 and the head above."""

import math
from functools import cache

from cad.shared.shapes import Shape, combined, polar, prism, revolved
from cad.shared.tree import Product, part

BEARING_WIDTH = 4.0
_M3_ROOT = 2.387  # the thread's root diameter, to which the tip is chamfered
_M4_ROOT = 3.141


def _socket(across_flats: float, top: float, depth: float) -> Shape:
    return prism("z", (top - depth, top), polar(across_flats / math.sqrt(3), range(30, 390, 60)))


def _m3(length: float, head_diameter: float, head_height: float, socket: Shape) -> Shape:
    tip, head, chamfer = _M3_ROOT / 2, head_diameter / 2, 0.3
    shank = [(0, -length), (tip, -length), (1.5, 1.5 - tip - length), (1.5, 0)]
    cap = [(head, 0), (head, head_height - chamfer), (head - chamfer, head_height), (0, head_height)]
    return combined([revolved([*shank, *cap])], [socket])


@cache
def cap_screw(length: int) -> Product:
    """MiSUMi CBE3, as the leader STEP draws it: no thread."""
    return part(f"M3x{length}", _m3(length, 5.5, 3, _socket(2.5, top=3, depth=1.3)))


@cache
def low_head_screw() -> Product:
    """M3×6. The head's diameter is scaled from the drawings; its height (the counterbores' depth) and socket are
    estimates."""
    return part("M3x6_low_head", _m3(6, 4.5, 2, _socket(2, top=2, depth=1.3)))


@cache
def bearing() -> Product:
    """MR126ZZ, a plain ring as in the leader STEP. It is centred on its origin, so its centroid is the pivot."""
    half = BEARING_WIDTH / 2
    return part("MR126ZZ", revolved([(3, -half), (6, -half), (6, half), (3, half)]))


@cache
def step_bolt() -> Product:
    """MiSUMi DBSY4-5-4: a Ø6×5 shoulder, then 4 mm of M4."""
    tip = _M4_ROOT / 2
    body = revolved([(0, -9), (tip, -9), (2, -7 - tip), (2, -5), (3, -5), (3, 0), (5, 0), (5, 2.8), (0, 2.8)])
    drill_point = revolved([(0, 0.3 - 1.25 * math.tan(math.radians(30))), (1.25, 0.3), (0, 0.3)])
    return part("DBSY4-5-4", combined([body], [_socket(2.5, top=2.8, depth=2.5), drill_point]))
