"""Links 0 to 2, in link0's frame with every joint at zero. From the official visual meshes."""

from .looks import WALL, dm8009, hollow, link
from .shapes import Arc, Shape, box, combined, cylinder, cylinders, four, prism, revolved, rounded, symmetric
from .tree import Product, at

JOINT_1 = 62.5  # z
JOINT_2 = 122.5  # z of its axis
JOINT_3 = 188.75  # z

_JOINT_2_FACE = -30.1  # x
_AXIS = (0, JOINT_2)


def _dome(rim: float, inset: float, up: str) -> Shape:
    """The chamfered cap on either end of joint 2, from `rim` along `up` to 49 mm from the arm's axis."""
    radius, slant = 49 - inset, 34 - 0.4 * inset
    shape = revolved([(0, rim), (radius, rim), (radius, slant), (slant, radius), (0, radius)])
    return shape.moved(at(z=JOINT_2, up=up))


def link0(*, with_ring: bool = True) -> Product:
    level = (0, 12)
    plate = combined(
        [rounded(box((-30, 30), (-61, 61), level), "z", 5), cylinder("z", level, 98)],
        [
            cylinder("z", level, 72),
            box((20, 50), (-30, 30), level),
            box((30, 50), (-61, 61), level),
            *cylinders("z", level, 8, four(15, 52.5)),
        ],
    )
    ring = hollow(cylinder("z", (49.8, 56), 98.6), cylinder("z", (49.8, 56), 82))
    return link("link0", [plate, ring] if with_ring else [plate], motors=dm8009(at(z=JOINT_1)))


def _link1_skin(inset: float) -> Shape:
    """The dome behind the motor, a neck, and a cup round the base whose rim rises towards the dome."""
    cup = combined(
        [cylinder("z", (63 + inset, 86 + inset), 92 - 2 * inset)],
        [prism("y", (-50, 50), [(-50, 72.5 + inset), (8, 80 + inset), (18, 86.5 + inset), (18, 90), (-50, 90)])],
    )
    plan = [
        (16, -40 + inset),
        (31, -33 + inset),
        (45 - inset, -17),
        (45 - inset, 17),
        (31, 33 - inset),
        (16, 40 - inset),
    ]
    return combined([cup, prism("z", (78, 98), plan), _dome(16, inset, "+x")])


def link1() -> Product:
    cover = hollow(
        _link1_skin(0),
        _link1_skin(WALL),
        cylinder("x", (-24, 20.4), 97, _AXIS),
        cylinder("z", (JOINT_1, 66), 63),
    )
    frame = combined(
        [
            cylinder("z", (JOINT_1, 72.5), 62),
            prism("x", (20.4, 23.4), symmetric([(24, JOINT_1), (24, 80), (43, 99), (43, 104)])),
            prism("x", (-26.3, -23.3), symmetric([(24, JOINT_1), (24, 76), (44, 99), (38, 104), (15, 82)])),
        ],
        [cylinder("z", (JOINT_1, 72.5), 10), cylinder("x", (20.4, 24), 72, _AXIS)],
    )
    return link("link1", [frame], [cover], dm8009(at(_JOINT_2_FACE, 0, JOINT_2, up="-x")))


def _link2_skin(inset: float) -> Shape:
    """The dome in front of the motor, rising into a collar that reaches over it."""
    radius, back = 34.8 - inset, -13.6
    plan = prism(
        "z",
        (140, 185.5 - inset),
        [(0, -radius), Arc((radius, 0), (0, radius)), (back, radius), Arc((back - radius, 0), (back, -radius))],
    )
    under = prism("y", (-40, 40), [(-28.4, 139), (-28.4, 156), Arc((-24.5, 164), (-16, 167.5)), (36, 174), (36, 139)])
    return combined([combined([plan], [under]), _dome(28.4, inset, "-x")])


def link2() -> Product:
    cover = hollow(
        _link2_skin(0),
        _link2_skin(WALL),
        cylinder("x", (-50, -40), 16, _AXIS),
        cylinder("z", (180, 186), 57),
    )
    plate = (_JOINT_2_FACE - 5, _JOINT_2_FACE)
    frame = combined(
        [
            cylinder("x", plate, 50, _AXIS),
            box(plate, (-23, 23), (JOINT_2, 183.5)),
            box((plate[1], -18.5), (-23, 23), (164.5, 183.5)),
            prism("z", (173.5, 183.5), [(plate[1], -23), (0, -23), Arc((21, 0), (0, 23)), (plate[1], 23)]),
            cylinder("z", (183.5, JOINT_3), 37),
        ],
        [cylinder("x", plate, 20, _AXIS), cylinder("z", (173.5, JOINT_3), 15)],
    )
    return link("link2", [frame], [cover])
