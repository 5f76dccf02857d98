"""One joint, mounted in each of the ways that builders have. The motor's axis is Z, and lengths are in millimetres."""

import numpy as np
import pytest

from openarm_pipeline.geometry import LockedCad
from openarm_pipeline.geometry.contact.rounds import Line
from openarm_pipeline.geometry.contact.solid import Solid
from openarm_pipeline.tools.init.assembly.arm import find_arm
from openarm_pipeline.tools.init.assembly.components import components
from support.drawn_arm import KINDS, circle, drilled, fused, rod
from support.step_assembly import StepAssembly
from support.step_shapes import box, cut, save
from support.step_text import at


def floor(top):
    return box((-80, -80, top - 8), (80, 80, top))


def lever(low, high):
    return box((-12, -12, low), (90, 12, high))


def hobby_servo_with_a_loose_horn():
    tabs = [(x, y) for x in (-34, 14) for y in (-5, 5)]
    body = fused(box((-30, -10, -40), (10, 10, -4)), drilled(box((-37, -10, -14), (17, 10, -11)), tabs, -20, 0, 4))
    deck = cut(box((-50, -20, -18), (25, 20, -14)), box((-30.3, -10.3, -30), (10.3, 10.3, 0)))
    base = {"floor": floor(-50), "leg": box((-50, -15, -50), (-45, 15, -18)), "deck": drilled(deck, tabs, -30, 0)}
    horn = cut(fused(rod(9, -1, 3), box((-18, -3, 3), (18, 3, 5))), rod(6, -1, 3))
    return base | {"motor": fused(body, rod(6, -4, 3))}, {"horn": horn, "lever": lever(5, 9)}


def gearbox_whose_shaft_is_off_centre():
    holes = [(x - 7, y) for x, y in circle(31, 6)]
    motor = drilled(fused(rod(37, -55, 0, -7), rod(6, 0, 22)), holes, -5, 0)
    plate = drilled(cut(box((-37, -20, 0), (15, 20, 2)), rod(13, 0, 2)), holes, 0, 2)
    base = {"floor": floor(-70), "leg": box((-37, -20, -70), (-32, 20, 0)), "plate": plate, "motor": motor}
    return base, {"hub": cut(rod(25, 10, 19), rod(6, 0, 30)), "lever": cut(lever(19, 23), rod(7, 0, 30))}


def plain_cylinder_in_two_sockets():
    base = {"floor": floor(-60), "clamp": cut(box((-25, -25, -60), (25, 25, -25)), rod(30.2, -40, 0))}
    return base | {"motor": rod(30, -40, 0)}, {"lever": cut(box((-20, -20, -8), (99, 20, 5)), rod(30.2, -9, 0))}


def plain_cylinder_between_two_cheeks():
    cradle = cut(box((-12, -40, -15), (12, 0, 15)), rod(30, -30, 30))
    base = {"floor": box((-80, -48, -80), (80, -40, 80)), "cradle": cradle, "motor": rod(30, -20, 20)}
    return base, {"near": lever(20, 24), "far": lever(-24, -20), "tie": box((80, -5, -20), (90, 5, 20))}


def pieces_without_a_subassembly():
    servo = KINDS["servo"]()
    pieces = {f"motor_{name}": shape for name, shape in servo.pieces.items()}
    return {"floor": floor(-34), **pieces}, {"lever": drilled(lever(0, 4), servo.output_holes, 0, 4)}


def coupling_as_small_as_a_screw():
    base = {"floor": floor(-40), "motor": fused(box((-20, -20, -40), (20, 20, 0)), rod(5, 0, 20))}
    return base, {"coupling": cut(rod(9, 8, 28), rod(5, 0, 20)), "lever": lever(28, 32)}


def shaft_through_a_bearing():
    stepper = KINDS["stepper"]()
    plate = drilled(cut(box((-30, -25, -8), (25, 25, 0)), rod(22, -8, -5), rod(16, -9, 1)), stepper.seat_holes, -9, 1)
    base = {"floor": floor(-60), "leg": box((-30, -20, -60), (-25, 20, -8)), "plate": plate}
    moving = {"bearing": cut(rod(16, -5, 0), rod(5, -9, 1)), "lever": cut(lever(1, 8), rod(5, 0, 9))}
    return base | {"motor": stepper.pieces[""]}, moving


def housing_on_the_outer_link():
    servo = KINDS["servo"]()
    pieces = {f"motor/{name}": shape for name, shape in servo.pieces.items()}
    base = {"floor": drilled(floor(8), servo.output_holes, 0, 8)}
    return base, pieces | {"lever": drilled(box((-32, -15, -38), (120, 15, -34)), servo.seat_holes, -40, 0)}


def block_with_two_holes():
    horn = [(-7, 0), (7, 0)]
    base = {"floor": floor(-35), "motor": drilled(box((-42, -15, -35), (18, 15, 0)), horn, -5, 0, 2)}
    return base, {"lever": drilled(lever(0.5, 5), horn, 0, 5, 2.2)}


def servo_whose_horn_is_not_drawn():
    return {"floor": floor(-40), "motor": fused(box((-30, -10, -40), (10, 10, -4)), rod(6, -4, 0))}, {
        "lever": lever(6, 9)
    }


def plain_cylinder_with_a_link_at_each_side():
    base = {"floor": box((-80, -68, -80), (80, -60, 80)), "post": box((-15, -60, -15), (15, -8, 15))}
    return base | {"motor": rod(36, -22, 22)}, {"lever": box((-12, 8, -12), (12, 120, 12))}


def gearbox_that_holds_its_motor():
    motor = fused(box((-21, -21, -75), (21, 21, -35)), rod(5, -35, -25))
    gearbox = fused(cut(rod(42, -35, 0), rod(5, -35, -25)), rod(8, 0, 17))
    plate = cut(box((-45, -25, 0), (25, 25, 3)), rod(12, 0, 3))
    base = {"floor": floor(-80), "leg": box((-45, -20, -80), (-35, 20, 0)), "plate": plate}
    return base | {"motor": motor, "gearbox": gearbox}, {
        "hub": cut(rod(24, 5, 17), rod(8, 0, 17)),
        "lever": lever(17, 23),
    }


def _motor_beside_the_joint(small, large, **between):
    """A stepper 90 mm from the axle. The wheels, of these diameters, have names that say nothing."""
    motor, screws = fused(box((-111, -21, -48), (-69, 21, -8)), rod(5, -8, 8, -90)), [(-15, 0), (15, 0)]
    deck = cut(box((-120, -40, -8), (40, 40, -1)), rod(22, -9, 0, -90), rod(22, -9, 0))
    base = {"floor": box((-150, -60, -68), (70, 60, -60)), "leg": box((-55, -40, -60), (-45, 40, -8)), "deck": deck}
    base |= {"motor": motor, "small": cut(rod(small, 0, 7, -90), rod(5, 0, 8, -90))}
    turning = {"large": rod(large, 0, 8), "lever": box((-20, -15, 8), (160, 15, 14))}
    either = {"bearing": cut(rod(22, -8, -1), rod(8, -9, 0)), "axle": rod(8, -12, 20), **between}
    return base, {name: drilled(cut(shape, rod(8, 0, 20)), screws, 0, 20) for name, shape in turning.items()}, either


def belt_to_the_joint():
    outside = fused(fused(rod(15, 1, 7, -90), rod(63, 1, 7)), box((-90, -7.5, 1), (0, 7.5, 7)))
    return _motor_beside_the_joint(
        12, 60, belt=cut(outside, rod(12, 0, 8, -90), rod(60, 0, 8), box((-90, -6, 0), (0, 6, 8)))
    )


def gears_to_the_joint():
    return _motor_beside_the_joint(40, 141)


def tool_flange_beside_a_pin():
    """The flange is round and a fit lies parallel to it, as with a pulley, but the joint is the motor's own."""
    deck = cut(floor(-40), rod(16, -48, -40, 60))
    base = {"floor": deck, "motor": fused(rod(30, -40, 0), rod(6, 0, 8))}
    base["handle"] = fused(rod(16, -48, -30, 60), box((55, -4, -30), (110, 4, -22)))
    return base, {"flange": cut(rod(40, 2, 8), rod(6, 0, 8))}


def collar_that_seems_to_be_the_output():
    """It lies against the motor's face, but a lug of the case is in its way. The lever's hub is not drawn."""
    case = fused(fused(floor(-40), box((22, -4, -40), (40, 4, 4))), box((22, -4, -4), (30, 4, 4)))
    collar = cut(rod(64, 0, 4), rod(16, 0, 4), box((22, -4, 0), (40, 4, 4)))
    clamp = cut(rod(42, -40, -20), rod(36, -40, -20))
    return {"floor": case, "clamp": clamp, "collar": collar, "motor": fused(rod(36, -40, 0), rod(12, 0, 1))}, {
        "lever": lever(9, 13)
    }


@pytest.mark.slow
@pytest.mark.parametrize(
    ("draw", "note"),
    [
        (hobby_servo_with_a_loose_horn, ""),
        (gearbox_whose_shaft_is_off_centre, ""),
        (plain_cylinder_in_two_sockets, ""),
        (plain_cylinder_between_two_cheeks, ""),
        (pieces_without_a_subassembly, ""),
        (coupling_as_small_as_a_screw, ""),
        (shaft_through_a_bearing, ""),
        (housing_on_the_outer_link, "seems to be on the outer link"),
        (block_with_two_holes, "the middle of the holes that it shares with lever"),
        (servo_whose_horn_is_not_drawn, "As a guess it turns lever, 6 mm away"),
        (plain_cylinder_with_a_link_at_each_side, "nothing shows which end of motor turns"),
        (gearbox_that_holds_its_motor, ""),
        (belt_to_the_joint, "by a belt, gears or a rod"),
        (gears_to_the_joint, "by a belt, gears or a rod"),
        (tool_flange_beside_a_pin, "it turns only flange, which is round"),
        (collar_that_seems_to_be_the_output, "seems to turn collar, which is stuck; as a guess it turns lever"),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_the_joint_and_its_two_links_are_found(tmp_path, draw, note):
    """A third group of parts may be on either link."""
    groups, assembly, X_FM = draw(), StepAssembly("rig"), at(0.1, -0.2, 0.05, rpy=(0.3, -0.5, 0.9))
    for number, (name, shape) in enumerate(item for group in groups for item in group.items()):
        assembly.add(name, save(shape, tmp_path / f"{number}.step"), X_FM)
    cad = LockedCad(assembly.save(tmp_path / "rig.step"), None)
    parts = cad.table.parts
    meshes = cad.meshes(parts, 3e-4, 4000)
    solids = {part: Solid(part.path, mesh, part.unit_inertia) for part, mesh in zip(parts, meshes, strict=True)}
    arm = find_arm(components(parts, solids, ["motor*"]), None, 3e-4, lambda _: None)
    found = [{part.path.removeprefix("rig/") for c in link.components for part in c.parts} for link in arm.links]
    assert [names.difference(*groups[2:]) for names in found] == [set(link) for link in groups[:2]]
    assert arm.links[1].joint.line.holds(Line(X_FM.position, X_FM.rotation[:, 2]), 1e-5, np.radians(0.01))
    assert note in "\n".join(arm.notes) and not arm.links[1].joint.is_jammed
