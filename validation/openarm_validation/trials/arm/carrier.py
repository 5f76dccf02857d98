"""`carrier`: balance under base motion, on a cart and on a walker."""

from openarm_validation.text.errors import InputError, unknown
from openarm_validation.trials.arm import poses
from openarm_validation.trials.arm.cart import on_cart
from openarm_validation.trials.arm.options import Carrier
from openarm_validation.trials.arm.simulation import Simulation, load_spec, watched
from openarm_validation.trials.arm.support import standing_robot
from openarm_validation.trials.arm.walker import on_walker
from openarm_validation.trials.inputs import within
from openarm_validation.trials.result import TrialResult

KINDS = ("cart", "walker")


@watched
def carrier(options: Carrier) -> TrialResult:
    subject, only, mass = options.subject(), options.only, options.mass
    if only is not None and only not in KINDS:
        raise InputError(unknown("carrier", only, KINDS))
    within("--mass", mass or None, 0.001, 1000, "kg, or 0")
    bare = standing_robot(subject, options.variant, options.arm, needs_footprint=False)
    chain = bare.chains(options.arm)[0]
    (q,) = poses.chosen(bare, [chain], options.pose).values()
    poses.check_clear(Simulation(bare, load_spec(bare)), q)
    robot, parts = bare.carrying(mass, chain), []
    if only != "walker":
        parts.append(on_cart(robot, chain, q, options))
    if only != "cart":
        parts.append(on_walker(bare, chain, q, options))
    return TrialResult(
        "carrier",
        f"{subject.manifest.name}, {robot.label(chain)} holding {mass:g} kg",
        [table for part in parts for table in part.tables],
        [limit for part in parts for limit in part.limits],
        [note for part in parts for note in part.notes],
        [panel for part in parts for panel in part.panels],
    )
