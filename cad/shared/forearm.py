"""Links 5 and 6, in link0's frame with every joint at zero. From the official visual meshes."""

from .elbow import JOINT_5
from .looks import WALL, dm4310, hollow, link
from .shapes import Arc, Profile, Shape, box, combined, cylinder, prism, revolved, symmetric
from .tree import Product, at

WRIST = 558.5  # z of the axes of joints 6 and 7

_MOTOR_6 = 483.5  # z of its axis
_AXIS = (0, WRIST)


def _link5_skin(inset: float) -> Shape:
    """A drum round the motor, let into a round-shouldered column with two flats."""
    flats, radius = (-32.3 + inset, 32.3 - inset), 38 - inset
    side = [(0, 443.5 + inset), (radius, 443.5 + inset), (radius, _MOTOR_6)]
    column = revolved([*side, Arc((33.5 - inset, 499), (20, 510 - inset)), (0, 510 - inset)])
    drum = cylinder("x", flats, 67 - 2 * inset, (0, _MOTOR_6))
    return combined([column.intersect(box(flats, (-40, 40), (440, 520))), drum])


def _fork_tine(side: int) -> Shape:
    """A bent plate that carries one of joint 6's bearings."""
    bend = [(28.8, 452), (30.3, 452), (30.3, 510), (36, 516.5), (36, 570), (34.2, 570), (34.2, 517), (28.8, 511)]
    face: Profile = [(-15, 452), (15, 452), (15, 546), (10, 556), Arc((0, 568.5), (-10, 556)), (-15, 546)]
    plate = prism("y", (-15, 15), [(side * x, z) for x, z in bend]).intersect(prism("x", (-40, 40), face))
    housing = cylinder("x", (side * 33.5, side * 37.5), 15, _AXIS)
    return combined([plate, housing], [cylinder("x", (-40, 40), 10, _AXIS)])


def link5() -> Product:
    cover = hollow(
        _link5_skin(0),
        _link5_skin(WALL),
        cylinder("z", (440, 447), 46),
        box((-40, 40), (-17, 17), (510.5, 520)),
        box((13, 30.3), (-40, 17), (452, 520)),  # where the rod to joint 6 comes out
    )
    gusset = symmetric([(30, 510), (36, 516.5), (36, 531), (28, 531), (15, 518.5)])
    frame = combined(
        [
            cylinder("z", (JOINT_5, 451.5), 34),
            box((-30.3, 30.3), (-15, 15), (446, 452)),
            _fork_tine(1),
            _fork_tine(-1),
            prism("y", (-17, -15), gusset),
            prism("y", (15, 17), gusset),
        ],
        [cylinder("z", (JOINT_5, 452), 15)],
    )
    face = (16.2, 19.2)
    mount = hollow(cylinder("x", face, 57, (0, _MOTOR_6)), cylinder("x", face, 37, (0, _MOTOR_6)))
    return link("link5", [frame, mount], [cover], dm4310(at(17.2, 0, _MOTOR_6, up="+x")))


def link6() -> Product:
    face = (19.5, 28)
    arm: Profile = [(28, WRIST - 7.5), (28, WRIST + 7.5), (0, WRIST + 7.5), Arc((-7.5, WRIST), (0, WRIST - 7.5))]
    yoke = combined(
        [
            cylinder("y", face, 57, _AXIS),
            box((-33, 33), face, (WRIST - 7.5, WRIST + 7.5)),
            *(prism("x", (x, x + 4), arm) for x in (-33, 29)),
            *(cylinder("x", (side * 33, side * 37.5), 10, _AXIS) for side in (1, -1)),
        ],
        [cylinder("y", face, 40, _AXIS)],
    )
    lever = combined(
        [box((8.5, 18.5), (-33, -25.5), (540, 577)), box((8.5, 24.3), (-38, -25.5), (WRIST - 5, WRIST + 5))]
    )
    return link("link6", [yoke, lever], motors=dm4310(at(0, 20.5, WRIST, up="+y")))
