"""Links 3 and 4, in link0's frame with every joint at zero. From the official visual meshes.

Each is two sheet-metal side plates between a front and a back cover.
"""

from collections.abc import Sequence
from typing import NamedTuple

from .looks import WALL, dm4310, dm4340, link
from .shapes import Arc, Bow, Point, Profile, Shape, box, combined, cylinder, lofted, prism
from .shoulder import JOINT_3
from .tree import Product, at

JOINT_4 = 342.5  # z of its axis
JOINT_5 = 438.0  # z

_AXIS = (0, JOINT_4)
_SHOULDER = 0.85  # where a cover's bow turns into its side, as a share of its half-width


class Station(NamedTuple):
    """A cover's section at height z: its x in the middle, at its shoulder, and where it meets the side plates."""

    z: float
    middle: float
    shoulder: float
    seam: float


_LINK3_BACK = [
    Station(188.5, -42.5, -26.7, -12.5),
    Station(225, -42.5, -26.5, -12.8),
    Station(245, -42.4, -28.8, -16.5),
    Station(262, -40.5, -33.3, -23.1),
    Station(275, -38, -35.5, -26.8),
    Station(295, -37, -36.5, -28.5),
    Station(322.5, -37, -36.5, -28.5),
]
_LINK3_FRONT = [
    Station(188.5, 34.8, 21.3, 12.5),
    Station(228, 34.8, 21.2, 12.2),
    Station(245, 34.6, 18.9, 9.4),
    Station(255, 31.4, 15.7, 6.5),
    Station(262, 25.4, 12.3, 3.9),
    Station(268, 15.1, 8.8, 1.3),
    Station(275, 7.7, 5.6, -1.1),
    Station(285, 3.3, 2.8, -3),
    Station(295, 2.4, 2, -3.5),
    Station(311, 7.3, 6.7, 1.4),
]
_LINK4_BACK = [
    Station(362.5, -37.2, -36.7, -31),
    Station(380, -38.6, -37.9, -31),
    Station(392, -41.8, -37.5, -27.5),
    Station(410, -42.5, -30.9, -17.6),
    Station(425, -42.5, -27, -12.9),
    Station(439, -42.5, -26.6, -12.5),
]
_LINK4_FRONT = [
    Station(387, 31.5, 11.8, 0.7),
    Station(400, 32.5, 16.2, 5.4),
    Station(420, 32.5, 20.9, 11.8),
    Station(439, 32.5, 21.3, 12.5),
]


def _bow(station: Station, half_width: float, inset: float) -> tuple[Point, list[Bow]]:
    """The cover's skin from one side plate round to the other: its start, and three arcs."""
    outward = 1 if station.middle > station.seam else -1
    middle, shoulder = station.middle - outward * inset, station.shoulder - outward * inset
    side, turn = half_width - inset, _SHOULDER * half_width - inset / 2
    corner_x, corner_y = station.seam + 0.62 * (shoulder - station.seam), side - 0.38 * (side - turn)
    return (station.seam, -side), [
        Bow((corner_x, -corner_y), (shoulder, -turn)),
        Bow((middle, 0), (shoulder, turn)),
        Bow((corner_x, corner_y), (station.seam, side)),
    ]


def _wall(station: Station, half_width: float) -> Profile:
    start, outer = _bow(station, half_width, 0)
    (x, y), inner = _bow(station, half_width, WALL)

    def flip(point: Point) -> Point:
        return point[0], -point[1]

    return [start, *outer, (x, -y), *(Bow(flip(arc.through), flip(arc.end)) for arc in inner)]


def _cover(stations: Sequence[Station], half_width: float) -> Shape:
    return lofted("z", [(station.z, _wall(station, half_width)) for station in stations])


def _lid(station: Station, half_width: float, thickness: float) -> Shape:
    """What closes a cover's end, as far as the side plates; it grows from `station` by `thickness` along Z."""
    start, arcs = _bow(station, half_width, 0)
    level = (station.z, station.z + thickness)
    return prism("z", level, [start, *arcs])


def _seam(stations: Sequence[Station]) -> list[Point]:
    return [(station.seam, station.z) for station in stations]


def _side_plates(profile: Profile, half_width: float) -> list[Shape]:
    return [prism("y", (y, y + WALL), profile) for y in (-half_width, half_width - WALL)]


def link3() -> Product:
    half = 32.5
    back, front = _seam(_LINK3_BACK[:-1]), _seam(_LINK3_FRONT)
    side: Profile = [
        *back,
        (-28.5, JOINT_4),
        Arc((0, JOINT_4 + 28.5), (8, JOINT_4 - 27.35)),
        *reversed(front),
    ]
    floor = (_LINK3_BACK[0].z, _LINK3_BACK[0].z + WALL)
    frame = combined(
        [
            *_side_plates(side, half),
            box((-12.5, 12.5), (-half + 1, half - 1), floor),
            box((-33.5, -31.5), (-half + WALL, half - WALL), (302, 322.5)),
            *(box((-33.5, -27), (y, y + WALL), (302, 322.5)) for y in (-half + 1, half - 3)),
            cylinder("y", (-half + 1, half - 1), 8, (-9.5, 261)),
            cylinder("y", (-36, -21.75), 28.5, _AXIS),
            cylinder("y", (-41, -36), 26, _AXIS),
        ],
        [cylinder("z", floor, 24), cylinder("y", (half - WALL, half), 36, _AXIS), cylinder("y", (-41, -28), 11, _AXIS)],
    )
    lids = [_lid(stations[0], half, -0.2) for stations in (_LINK3_BACK, _LINK3_FRONT)]
    covers = [_cover(_LINK3_BACK, half), _cover(_LINK3_FRONT, half), *lids]
    motors = [*dm4340(at(z=JOINT_3, up="-z"), 56.5), *dm4340(at(0, 31.5, JOINT_4, up="+y"), 53.25)]
    return link("link3", [frame], covers, motors)


def link4() -> Product:
    half = 39.1
    back, front = _seam(_LINK4_BACK), _seam(_LINK4_FRONT)
    side: Profile = [
        (-28.5, back[0][1]),
        *back,
        *reversed(front),
        (6, 372.5),
        (13, JOINT_4 + 25.35),
        Arc((0, JOINT_4 - 28.5), (-28.5, JOINT_4)),
    ]
    top = (JOINT_5 - 1, JOINT_5 + 1)
    frame = combined(
        [
            *_side_plates(side, half),
            box((-12.5, 12.5), (-half + 1, half - 1), top),
            box((-33.5, -31.5), (-half + WALL, half - WALL), (362.5, 382.5)),
            *(box((-33.5, -29), (y, y + WALL), (362.5, 382.5)) for y in (-half + 1, half - 3)),
            cylinder("y", (-half + 1, half - 1), 8, (-3.5, 383)),
            cylinder("y", (31.5, half - 1), 42, _AXIS),
        ],
        [cylinder("z", top, 24), cylinder("y", (-half, 0), 26, _AXIS), cylinder("y", (0, half), 18, _AXIS)],
    )
    lids = [_lid(stations[-1], half, 0.2) for stations in (_LINK4_BACK, _LINK4_FRONT)]
    chin = _lid(_LINK4_FRONT[0], half, -1)
    cheeks = [box((5, 11), (side * 25, side * half), (373, 386)) for side in (1, -1)]
    covers = [_cover(_LINK4_BACK, half), _cover(_LINK4_FRONT, half), *lids, combined([chin, *cheeks])]
    return link("link4", [frame], covers, dm4310(at(z=JOINT_5)))
