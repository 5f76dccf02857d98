"""The two-piece bracket from joint 7's rotor to the gripper's motor, in link7's frame. From the leader STEP."""

from cad.shared.shapes import box, combined, cylinder, cylinders, polar, rounded
from cad.shared.tree import Product, part

from .gripper_motor import REAR_SCREWS

MOTOR_SEAT = 49.5  # z

# Where each set of screws sits, and the level of the faces under their heads.
ROTOR_SCREWS, ROTOR_SCREW_SEAT = polar(13.5, range(30, 390, 60)), 30.5  # (x, z), y
JOINT_SCREWS, JOINT_SCREW_SEAT = [(0.0, 38.0), (5.5, 44.5), (-5.5, 44.5)], 31.0  # (x, z), y
MOTOR_SCREW_SEAT = 45.5  # z

_OUTSIDE = 34.5  # y
_LAP = 29.0  # y of the faces where the two pieces meet


def j8_a() -> Product:
    """The hub on joint 7's rotor, and its T-shaped tongue."""
    hub, tongue = (20.5, _OUTSIDE), (_LAP, _OUTSIDE)
    shape = combined(
        [cylinder("y", hub, 35), box((-7.5, 7.5), hub, (0, 40.5)), box((-9.9, 9.9), tongue, (40.5, 48.5))],
        [box((-8, 8), (20, _LAP), (17, 41)).cut(cylinder("y", hub, 38.5))],
    )
    shape = rounded(shape, "y", 1, [(side * x, z) for side in (1, -1) for x, z in [(9.9, 48.5), (9.9, 40.5)]])
    shape = rounded(shape, "y", 1, [(7.5, 40.5), (-7.5, 40.5)])
    holes = [
        cylinder("y", hub, 12),
        *cylinders("y", hub, 3.2, ROTOR_SCREWS),
        *cylinders("y", (ROTOR_SCREW_SEAT, _OUTSIDE), 6, ROTOR_SCREWS),
        *cylinders("y", tongue, 3.2, JOINT_SCREWS),
        *cylinders("y", (JOINT_SCREW_SEAT, _OUTSIDE), 6, JOINT_SCREWS),
    ]
    return part("J8_A", combined([shape], holes))


def j8_b() -> Product:
    """The plate behind the motor, with a pocket for the tongue."""
    plate, lug = (40.5, MOTOR_SEAT), (25, _LAP)
    block = rounded(box((-12, 12), (20, _OUTSIDE), plate), "y", 1, [(12, MOTOR_SEAT), (-12, MOTOR_SEAT)])
    tab = rounded(box((-5, 5), lug, (35.5, 40.5)), "y", 1, [(5, 35.5), (-5, 35.5)])
    shape = combined([cylinder("z", plate, 57), block, tab])
    shape = rounded(shape, "y", 1, [(5, 40.5), (-5, 40.5)])
    cuts = [
        rounded(box((-10, 10), (_LAP, _OUTSIDE), (39, 48.5)), "y", 0.5),
        cylinder("z", plate, 20),
        *cylinders("z", plate, 3.2, REAR_SCREWS),
        *cylinders("z", (40.5, MOTOR_SCREW_SEAT), 6, REAR_SCREWS),
        *cylinders("y", lug, 2.5, JOINT_SCREWS),
    ]
    return part("J8_B", combined([shape], cuts))
