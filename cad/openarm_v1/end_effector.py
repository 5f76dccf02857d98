"""The right arm's end effector, assembled open, in link7's frame."""

import math
from collections.abc import Iterable

from cad.shared.shapes import Point
from cad.shared.tree import Instance, Product, at, numbered, once

from . import bracket, gripper_motor, guide, jaw, linkage
from .fasteners import BEARING_WIDTH, bearing, cap_screw, low_head_screw, step_bolt

# The hand's frame is 100.1 mm along link7's Z; the support sits on the motor's stator.
HAND = bracket.MOTOR_SEAT + gripper_motor.STATOR_FACE - guide.SUPPORT_BOTTOM


def _screws(screw: Product, centres: Iterable[Point], seat: float, up: str = "+z", name: str = "") -> list[Instance]:
    """Screws whose heads point along `up` and sit at `seat` on that axis."""
    places = [at(u, seat, v, up=up) if up.endswith("y") else at(u, v, seat, up=up) for u, v in centres]
    return numbered(name or screw.name, [(screw, place) for place in places])


def _wrist() -> Product:
    parts = [
        once(bracket.j8_a()),
        once(bracket.j8_b()),
        once(gripper_motor.dm_j4310(), at(z=bracket.MOTOR_SEAT)),
        *_screws(cap_screw(6), bracket.JOINT_SCREWS, bracket.JOINT_SCREW_SEAT, "+y"),
        *_screws(cap_screw(15), bracket.ROTOR_SCREWS, bracket.ROTOR_SCREW_SEAT, "+y"),
        *_screws(cap_screw(8), gripper_motor.REAR_SCREWS, bracket.MOTOR_SCREW_SEAT, "-z"),
    ]
    return Product("wrist", parts)


def _hand() -> Product:
    parts = [
        once(guide.rail_connector()),
        once(guide.rail()),
        *_screws(cap_screw(8), gripper_motor.STATOR_SCREWS, guide.SUPPORT_BOTTOM + guide.SHEET),
        *_screws(cap_screw(5), guide.RAIL_SCREWS, guide.RAIL_SCREW_SEAT),
    ]
    return Product("hand", parts)


def _crank() -> Product:
    """Along X, with the +Y finger's pin at +X."""
    parts = [once(linkage.swivel_rotor()), *_screws(cap_screw(8), linkage.CRANK_SCREWS, linkage.CRANK_SCREW_SEAT)]
    for side, x in (("left", linkage.CRANK_RADIUS), ("right", -linkage.CRANK_RADIUS)):
        parts += [
            Instance(f"bearing_{side}", bearing(), at(x, 0, linkage.ROD_BOTTOM + BEARING_WIDTH / 2)),
            Instance(f"step_bolt_{side}", step_bolt(), at(x, 0, linkage.ROD_BOTTOM + BEARING_WIDTH)),
        ]
    return Product("crank", parts)


def _heading(start: Point, end: Point) -> float:
    return math.degrees(math.atan2(end[1] - start[1], end[0] - start[0]))


def _finger() -> Product:
    """The +Y finger with its rod."""
    crank_pin, slider_pin = linkage.open_pivots()
    travel = slider_pin[1]

    def screws(name: str, centres: Iterable[Point], seat: float) -> list[Instance]:
        return _screws(low_head_screw(), [(x, y + travel) for x, y in centres], seat, name=name)

    parts = [
        once(linkage.swivel_link(), at(*crank_pin, turn=_heading(crank_pin, slider_pin))),
        Instance("bearing", bearing(), at(*slider_pin, linkage.ROD_TOP - BEARING_WIDTH / 2)),
        Instance("step_bolt", step_bolt(), at(*slider_pin, linkage.ROD_TOP - BEARING_WIDTH, up="-z")),
        once(guide.slider(), at(y=travel)),
        once(linkage.rail_cnc_attachment(), at(y=travel)),
        once(jaw.jaw(), at(y=travel, z=linkage.ADAPTER_TOP)),
        *screws("adapter_screw", guide.SLIDER_SCREWS, linkage.ADAPTER_SCREW_SEAT),
        *screws("jaw_screw", linkage.JAW_SCREWS, linkage.ADAPTER_TOP + jaw.SCREW_SEAT),
    ]
    return Product("finger", parts)


def end_effector() -> Product:
    finger = _finger()
    crank_pin, _ = linkage.open_pivots()
    groups = [
        once(_wrist()),
        once(_hand(), at(z=HAND)),
        once(_crank(), at(z=HAND, turn=_heading((0, 0), crank_pin))),
        Instance("left", finger, at(z=HAND)),
        Instance("right", finger, at(z=HAND, turn=180)),
    ]
    return Product("end_effector", groups)
