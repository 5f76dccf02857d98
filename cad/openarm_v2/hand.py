"""The gripper's body, in the frame of the wrist. The motor turns the inner finger; a camera sits beside it."""

import cadquery as cq

from cad.shared.looks import WALL, dm4310, hollow, link
from cad.shared.shapes import Arc, Profile, Shape, Span, box, combined, cylinder, cylinders, prism, rounded
from cad.shared.tree import Product, at

PIVOT_SPACING = 36.0  # y
PIVOT_Z = -68.0

_MOTOR = (PIVOT_SPACING / 2, PIVOT_Z)
_IDLER = (-PIVOT_SPACING / 2, PIVOT_Z)
_MOTOR_DIAMETER = 57.0
_CASE = 25.5  # the radius of the covers round either pivot

# x, from the fingers' side to the back
_LID = -31.9
_CASE_FRONT = -20.4  # the fingers' levers turn between the lid and this
_PLATE = (-14.9, -7.9)
_MOTOR_FACE = -8.9
_MOTOR_BACK = 37.1
_BACK = 45.1

_LENS = cq.Vector(16.5, -17, -107)  # the middle of the hood's mouth
_VIEW = cq.Vector(-0.225, 0.349, -0.909)  # from there towards the fingertips


def _oval(span: Span, radius: float) -> Shape:
    """What lies within `radius` of the line between the pivots."""
    y, top, bottom = PIVOT_SPACING / 2, PIVOT_Z + radius, PIVOT_Z - radius
    ends = Arc((y + radius, PIVOT_Z), (y, bottom)), Arc((-y - radius, PIVOT_Z), (-y, top))
    return prism("x", span, [(-y, top), (y, top), ends[0], (-y, bottom), ends[1]])


def _motor_plate() -> Shape:
    return combined(
        [_oval(_PLATE, 23), cylinder("x", _PLATE, _MOTOR_DIAMETER, _MOTOR)],
        [cylinder("x", _PLATE, 39, _MOTOR), cylinder("x", _PLATE, 24, _IDLER)],
    )


def _bracket() -> Shape:
    """From joint 7's flange down to a ring on the motor's back."""
    arm: Profile = [(-7.5, 15.5), (7.5, 15.5), (7.5, -41.5), (-9, -57.2), (-16.2, -50), (-7.5, -41.5)]
    ring = (_MOTOR_BACK, 42.6)
    tab = prism("x", (35.5, ring[1]), [(-16.2, -50), (0, -33.8), (7.5, -41.5), (-9, -57.2)])
    web = prism("x", ring, [(-9, -57.2), (7.5, -41.5), (14, -48), (-2.5, -63.7)])
    return combined(
        [cylinder("x", (20.5, 30), 35), prism("x", (29, 35.5), arm), tab, web, cylinder("x", ring, 46.4, _MOTOR)],
        [cylinder("x", ring, 30, _MOTOR)],
    )


def _lid() -> Shape:
    """Over the levers: a plate on two posts, with a rim wherever the levers do not pass."""
    gap = (_LID + WALL, _CASE_FRONT)
    slots = [box(gap, (side * 10, side * 50), (-100, -55)) for side in (1, -1)]
    shell = hollow(_oval((_LID, _CASE_FRONT), _CASE), _oval(gap, _CASE - WALL), *slots)
    posts = cylinders("x", gap, 9, [(0, PIVOT_Z + 17.7), (0, PIVOT_Z - 17.7)])
    return combined([shell, *posts, box(gap, (-1.5, 1.5), (PIVOT_Z - 17.7, PIVOT_Z + 17.7))])


def _hood(inset: float) -> Shape:
    """The cone round the camera's lens. Its inside runs out beyond both ends."""
    length, mouth, flare = 18.0, 9.5 - inset, 0.4
    base = _LENS - _VIEW.normalized() * (length + inset)
    return cq.Solid.makeCone(mouth + flare * (length + inset), mouth - flare * inset, length + 2 * inset, base, _VIEW)


def _camera_skin(inset: float) -> Shape:
    top, bottom = PIVOT_Z + _CASE - inset, PIVOT_Z - _CASE + inset
    end_view: Profile = [
        (3, top),
        (-18, top),
        Arc((-28, -44.6 - inset), (-36, -50.5 - inset)),
        (-40, -50.5 - inset),
        Arc((-49.7 + inset, -56.5 - inset / 2), (-52 + inset, -68)),
        (-41 + inset, -96.5 + inset),
        (-12, bottom),
        (3, bottom),
    ]
    side_view = [(2 + inset, -40), (_BACK - inset, -40), (_BACK - inset, -72), (40.5 - inset, -100), (2 + inset, -100)]
    return prism("x", (0, 50), end_view).intersect(prism("y", (-60, 10), side_view))


def _housing() -> Shape:
    """Round the idler and the camera, as far as the motor."""
    beside_motor = box((-50, 50), (3, 50), (-100, -30))
    gable = prism("x", (_MOTOR_BACK, _BACK), [(-20, -43), (-3, -27.6), (10, -40.5), (-8, -58)])
    return combined(
        [_oval((_CASE_FRONT, 3), _CASE).cut(beside_motor), _camera_skin(0), _hood(0), gable],
        [
            _oval((_CASE_FRONT, 5), _CASE - WALL),
            _camera_skin(WALL),
            _hood(WALL),
            cylinder("x", (_PLATE[0], _BACK), _MOTOR_DIAMETER + 0.4, _MOTOR),
            rounded(box((11, _MOTOR_BACK), (-12, 20), (-50, -40)), "z", 5),  # where the bracket goes in
        ],
    )


def _collar() -> Shape:
    """Between the lid and the motor's plate, on the motor's side."""
    span = (_CASE_FRONT, _PLATE[0])
    ring = hollow(cylinder("x", span, _MOTOR_DIAMETER, _MOTOR), _oval(span, _CASE - WALL))
    return ring.intersect(box(span, (3, 50), (-100, -30)))


def hand() -> Product:
    cap = hollow(
        cylinder("x", (_MOTOR_BACK, _BACK), _MOTOR_DIAMETER, _MOTOR),
        cylinder("x", (_MOTOR_BACK, _BACK - WALL), _MOTOR_DIAMETER - 2 * WALL, _MOTOR),
    )
    motor = dm4310(at(_MOTOR_FACE, *_MOTOR, up="-x"))
    return link("hand", [_bracket(), _motor_plate()], [_lid(), _housing(), _collar(), cap], motor)
