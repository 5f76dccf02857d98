"""The gripper's DM-J4310, from the leader STEP: along Z, rear face at z = 0.

Its mass is spread evenly over its volume, so the hollows matter and are drawn. The 0.1 mm chamfers are not.
"""

from cad.shared.shapes import Shape, box, combined, cylinder, cylinders, polar, prism, revolved, turned
from cad.shared.tree import Product, part

STATOR_FACE = 45.0
ROTOR_FACE = 46.0
_DIAGONALS = range(45, 360, 90)
REAR_SCREWS = polar(19, _DIAGONALS)
STATOR_SCREWS = polar(25, range(30, 390, 60))
ROTOR_BOLT_RADIUS = 13.5

_COVER = 6.5  # the rear cover's height
_COVER_SCREWS = polar(25.5, _DIAGONALS)


def _rear_cover() -> Shape:
    """A 1 mm floor inside a wall with three cable openings; ribs and screw bosses; a heat pad on the −X side."""
    tray = combined(
        [cylinder("z", (0, _COVER), 57)],
        [
            cylinder("z", (1, _COVER), 54),
            box((-7.2, 7.2), (-29, 29), (1, _COVER)),
            box((26, 29), (-4.1, 4.1), (1.7, _COVER)),
        ],
    )
    corner = [
        box((0, 19), (-2.25, 2.25), (0, 1.9)),
        cylinder("z", (0, 4), 4.5, (19, 0)),
        box((19, 24), (-2.25, 2.25), (0, 4)),
        prism("z", (0, _COVER), [(22.5, -0.6), (25.3, -3.6), (27.1, -5), (27.1, 5), (25.3, 3.6), (22.5, 0.6)]),
    ]
    pad = [
        box((-16.5, -6.5), (-10, 10), (0, 4.5)),
        prism("z", (0, 4), [(-6.5, -9.7), (-6.5, 9.7), (-13.4, 16.6), (-16, 12), (-16, -12), (-13.4, -16.6)]),
    ]
    holes = [
        *cylinders("z", (0, 4), 2.5, REAR_SCREWS),
        *cylinders("z", (0, _COVER), 2.6, _COVER_SCREWS),
        *cylinders("z", (0, 0.9), 5.2, _COVER_SCREWS),  # a countersink, as a bore of the same volume
        *cylinders("z", (5.4, _COVER), 4, _COVER_SCREWS),
    ]
    return combined([tray, *(turned(shape, angle) for angle in _DIAGONALS for shape in corner), *pad], holes)


def _body() -> Shape:
    side = [(28.5, _COVER), (28.5, 39), (27.5, 39), (27.5, 40), (28.5, 40), (28.5, STATOR_FACE)]
    front = [(17.8, STATOR_FACE), (17.8, 44.6), (17.5, 44.6), (17.5, ROTOR_FACE), (0, ROTOR_FACE)]
    sixths = range(0, 360, 60)
    notch = combined([cylinder("z", (42, STATOR_FACE), 4, (26.75, 0)), box((26.75, 29), (-2, 2), (42, STATOR_FACE))])
    hollows = [
        revolved([(17.75, 39), (22, 39), (22, 44), (21.15, 44), (21.15, 44.5), (17.75, 44.5)]),  # the bearing's seat
        *cylinders("z", (_COVER, 16.5), 1.8, _COVER_SCREWS),
        # Tapped holes are 5 deep; a drill point adds the volume of 0.25 mm more.
        *cylinders("z", (ROTOR_FACE - 5.25, ROTOR_FACE), 2.5, polar(ROTOR_BOLT_RADIUS, sixths)),
        *cylinders("z", (STATOR_FACE - 5.25, STATOR_FACE), 2.5, STATOR_SCREWS),
        *cylinders("z", (42, ROTOR_FACE), 4, polar(12.15, (90, 210, 330))),
        *cylinders("z", (40, STATOR_FACE), 3, polar(25, (75, 255))),
        *cylinders("z", (39, 42), 2.1, polar(26.75, sixths)),
        *(turned(notch, angle) for angle in sixths),
    ]
    return combined([revolved([(0, _COVER), *side, *front])], hollows)


def dm_j4310() -> Product:
    return part("DM-J4310", combined([_rear_cover(), _body()]))
