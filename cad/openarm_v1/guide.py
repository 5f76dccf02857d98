"""The linear guide and its support, in the hand's frame. From the official visual meshes and the leader STEP."""

from cad.shared.shapes import Point, Shape, box, combined, cylinder, cylinders, four, prism, rounded, symmetric, turned
from cad.shared.tree import Product, part

from .gripper_motor import STATOR_SCREWS

SUPPORT_BOTTOM = -5.6  # on the motor's stator
SHEET = 3.0
RAIL_BOTTOM = 8.9
RAIL_SCREW_SEAT = RAIL_BOTTOM + 2
RAIL_SCREWS = [(0.0, y) for y in (-70.0, -50.0, 50.0, 70.0)]
SLIDER_BOTTOM, SLIDER_TOP = 11.1, 18.9
SLIDER_SCREWS = four(7.5, 5)

_RAIL_TOP = RAIL_BOTTOM + 5.5
# Half of the rail's section, (x, height): the ball groove is drawn with straight flanks.
_RAIL_SIDE = [(4.5, 0), (4.5, 2.96), (3.8, 3.65), (3.1, 3.65), (3.1, 4.35), (3.8, 4.35), (4.5, 5.04), (4.5, 5.5)]


def _support_arm() -> Shape:
    """A 10 mm strip: up at 60° to the rail's seat, then bent into an end stop. Bends have an inner radius of 1."""
    ring_top, seat_bottom, stop, top = SUPPORT_BOTTOM + SHEET, RAIL_BOTTOM - SHEET, 81.06, 20.4
    outer: list[Point] = [(33.65, SUPPORT_BOTTOM), (38.56, RAIL_BOTTOM), (stop + SHEET, seat_bottom)]
    inner: list[Point] = [(31.92, ring_top), (40.29, seat_bottom), (stop, RAIL_BOTTOM)]
    below = [(27, SUPPORT_BOTTOM), outer[0], inner[1], outer[2], (stop + SHEET, top)]
    above = [(stop, top), inner[2], outer[1], inner[0], (27, ring_top)]
    strip = rounded(rounded(prism("x", (-5, 5), [*below, *above]), "x", 1 + SHEET, outer), "x", 1, inner)
    return rounded(strip, "y", 3, [(5, top), (-5, top)])


def rail_connector() -> Product:
    through, arm = (SUPPORT_BOTTOM, RAIL_BOTTOM), _support_arm()
    holes = [
        cylinder("z", through, 37),
        *cylinders("z", through, 3.4, STATOR_SCREWS),
        *cylinders("z", through, 2.5, [*RAIL_SCREWS, *((0, y) for y in (-64, -56, 56, 64))]),
    ]
    ring = cylinder("z", (SUPPORT_BOTTOM, SUPPORT_BOTTOM + SHEET), 57)
    return part("rail_connector", combined([ring, arm, turned(arm, 180)], holes))


def _rail_bar() -> Shape:
    return prism("y", (-77.5, 77.5), symmetric([(x, RAIL_BOTTOM + height) for x, height in _RAIL_SIDE]))


def rail() -> Product:
    """MiSUMi RSE2B10-155."""
    centres = [(0, y) for y in range(-70, 71, 20)]
    holes = [
        *cylinders("z", (RAIL_BOTTOM, _RAIL_TOP), 3.5, centres),
        *cylinders("z", (RAIL_SCREW_SEAT, _RAIL_TOP), 6, centres),
    ]
    return part("rail", combined([_rail_bar()], holes))


def slider() -> Product:
    """Centred on y = 0: a 19 mm block, end caps and seals."""
    blocks = [
        box((-10, 10), (-9.5, 9.5), (SLIDER_BOTTOM, SLIDER_TOP)),
        box((-9.8, 9.8), (-14.5, 14.5), (11.2, 18.6)),
        box((-5.7, 5.7), (-15, 15), (11.2, 15.6)),
    ]
    cuts = [
        _rail_bar(),
        box((-5.1, 5.1), (-9.5, 9.5), (18.65, SLIDER_TOP)),
        *cylinders("z", (12.7, SLIDER_TOP), 2.46, SLIDER_SCREWS),
    ]
    return part("slider", combined(blocks, cuts))
