"""`carrier`: balance under base motion, on a cart and on a walker."""

from openarm_validation.text.errors import InputError, unknown
from openarm_validation.trials.arm import poses
from openarm_validation.trials.arm.cart import Cart, on_cart
from openarm_validation.trials.arm.simulation import Simulation, load_spec, watched
from openarm_validation.trials.arm.support import standing_robot
from openarm_validation.trials.arm.walker import Walker, on_walker
from openarm_validation.trials.inputs import within
from openarm_validation.trials.result import TrialResult
from openarm_validation.trials.subject import Subject

KINDS = ("cart", "walker")


@watched
def carrier(
    subject: Subject,
    variant: str | None = None,
    arm: str | None = None,
    *,
    only: str | None = None,
    pose: poses.Pose = "home",
    mass: float = 0.5,
    margin: float = 0.02,
    cart: Cart | None = None,
    walker: Walker | None = None,
) -> TrialResult:
    """One arm, by default the first, takes `pose`, carries `mass` and reaches for the targets."""
    if only is not None and only not in KINDS:
        raise InputError(unknown("carrier", only, KINDS))
    if mass:
        within("--mass", mass, 0.001, 1000, "kg, or 0")
    within("--margin", margin, 0, 100, "m")
    bare = standing_robot(subject, variant, arm, needs_footprint=False)
    chain = bare.chains(arm)[0]
    (q,) = poses.chosen(bare, [chain], pose).values()
    poses.check_clear(Simulation(bare, load_spec(bare)), q)
    robot, parts = bare.carrying(mass, chain), []
    if only != "walker":
        parts.append(on_cart(robot, chain, q, mass, margin, cart or Cart()))
    if only != "cart":
        parts.append(on_walker(robot, chain, q, mass, margin, walker or Walker()))
    return TrialResult(
        "carrier",
        f"{subject.manifest.name}, {robot.label(chain)} holding {mass:g} kg",
        [table for part in parts for table in part.tables],
        [limit for part in parts for limit in part.limits],
        [note for part in parts for note in part.notes],
        [panel for part in parts for panel in part.panels],
    )
