"""The crank-slider: crank, rod and the adapter on each slider, at their heights in the hand's frame.

The follower's three parts are published only as drawings, so every dimension of their shapes is an estimate: scaled
from a drawing by a known length, and checked against the leader's similar part where it has one.
"""

import math

from cad.shared.shapes import Point, box, combined, cylinder, cylinders, four, polar, rounded
from cad.shared.tree import Product, part

from .gripper_motor import ROTOR_BOLT_RADIUS, ROTOR_FACE, STATOR_FACE
from .guide import SLIDER_SCREWS, SLIDER_TOP, SUPPORT_BOTTOM

# Published, not estimates.
CRANK_RADIUS = 40.0
ROD_LENGTH = 35.0
SLIDER_OFFSET = 18.6
OPEN_PIVOT = 62.5

_CRANK_BOTTOM = SUPPORT_BOTTOM + ROTOR_FACE - STATOR_FACE
CRANK_SCREW_SEAT = _CRANK_BOTTOM + 4
CRANK_SCREWS = polar(ROTOR_BOLT_RADIUS, (60, 120, 240, 300))
ROD_BOTTOM = _CRANK_BOTTOM + 13.5
ROD_TOP = ROD_BOTTOM + 5
ADAPTER_TOP = SLIDER_TOP + 5
ADAPTER_SCREW_SEAT = ADAPTER_TOP - 2
JAW_SCREWS = four(7.5, 10.8)

_EYE = 16.0  # the diameter of the crank's and the rod's ends
_M4_TAP = 3.3


def open_pivots() -> tuple[Point, Point]:
    """The +Y finger's crank pin and slider pin, (x, y), with the gripper open. Both lie on the −X side.

    The crank's angle from +Y is that of the slider pin plus the angle between them, by the law of cosines.
    """
    reach = math.hypot(SLIDER_OFFSET, OPEN_PIVOT)
    between = math.acos((CRANK_RADIUS**2 + reach**2 - ROD_LENGTH**2) / (2 * CRANK_RADIUS * reach))
    angle = math.atan2(SLIDER_OFFSET, OPEN_PIVOT) + between
    return (-CRANK_RADIUS * math.sin(angle), CRANK_RADIUS * math.cos(angle)), (-SLIDER_OFFSET, OPEN_PIVOT)


def swivel_rotor() -> Product:
    """The crank, along X: a disc on the motor's rotor, under a 12 mm bar with a boss at each pin."""
    pins = [(CRANK_RADIUS, 0.0), (-CRANK_RADIUS, 0.0)]
    level = (CRANK_SCREW_SEAT + 2, ROD_BOTTOM - 1)
    bar = combined([box((-CRANK_RADIUS, CRANK_RADIUS), (-6, 6), level), *cylinders("z", level, _EYE, pins)])
    hub = combined(
        [cylinder("z", (_CRANK_BOTTOM, level[0]), 35)],
        [box((-18, 18), (6 * side, 18 * side), (CRANK_SCREW_SEAT, level[0])) for side in (1, -1)],
    )
    holes = [
        *cylinders("z", (_CRANK_BOTTOM, CRANK_SCREW_SEAT), 3.4, CRANK_SCREWS),
        *cylinders("z", level, _M4_TAP, pins),  # estimate: the drawing does not show that they go through
        *cylinders("z", (level[1], ROD_BOTTOM), 6.1, pins),
    ]
    bosses = cylinders("z", (level[1], ROD_BOTTOM), 8, pins)
    return part("swivel_rotor", combined([hub, rounded(bar, "z", 10, four(CRANK_RADIUS - 5.3, 6)), *bosses], holes))


def swivel_link() -> Product:
    """The rod, along X from its crank pin. The two bearings go in from opposite sides, each against a 1 mm lip."""
    level, ends = (ROD_BOTTOM, ROD_TOP), [(0.0, 0.0), (ROD_LENGTH, 0.0)]
    blank = combined([box((0, ROD_LENGTH), (-3, 3), level), *cylinders("z", level, _EYE, ends)])
    necks = [(ROD_LENGTH / 2 + x, y) for x, y in four(10, 3)]
    bores = [
        *cylinders("z", level, 11, ends),
        cylinder("z", (ROD_BOTTOM, ROD_TOP - 1), 12.05, ends[0]),
        cylinder("z", (ROD_BOTTOM + 1, ROD_TOP), 12.05, ends[1]),
    ]
    return part("swivel_link", combined([rounded(blank, "z", 2, necks)], bores))


def rail_cnc_attachment() -> Product:
    """The +Y finger's adapter, centred on y = 0: a plate, a rib beside the slider, and the boss of the slider pin."""
    pin, plate, rib = (-SLIDER_OFFSET, 0), (SLIDER_TOP, ADAPTER_TOP), (SLIDER_TOP - 2, SLIDER_TOP)
    # The rib runs into the boss through two fillets of radius 6.
    web = combined([box((-17.1, -10.1), (-13.7, 13.7), rib)], cylinders("z", rib, 12, [(-17.1, 13.7), (-17.1, -13.7)]))
    solids = [
        rounded(box((-30.5, 10), (-14.8, 14.8), plate), "z", 3),
        box((-11.1, -10.1), (-14.8, 14.8), rib),
        web,
        cylinder("z", (ROD_TOP + 1, SLIDER_TOP), 15.5, pin),
        cylinder("z", (ROD_TOP, SLIDER_TOP), 9, pin),
    ]
    holes = [
        cylinder("z", (ROD_TOP, ROD_TOP + 1), 6.1, pin),
        cylinder("z", (ROD_TOP, ADAPTER_TOP), _M4_TAP, pin),  # estimate: through
        *cylinders("z", plate, 3.4, SLIDER_SCREWS),
        *cylinders("z", (ADAPTER_SCREW_SEAT, ADAPTER_TOP), 4.6, SLIDER_SCREWS),  # estimate: as the jaw's
        *cylinders("z", plate, 2.5, JAW_SCREWS),
    ]
    return part("rail_CNC_attachment", combined(solids, holes))
