"""The robot bolted to a cart: how hard the cart may accelerate, and where to park it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from openarm_validation.model.robot import Array
from openarm_validation.results.values import at_least, at_most
from openarm_validation.trials.arm.robot import Chain, Robot
from openarm_validation.trials.arm.standing import ZMP_LIMIT, FreeStanding
from openarm_validation.trials.arm.support import Polygon, base_support, trace
from openarm_validation.trials.arm.whole_body import Reach
from openarm_validation.trials.inputs import finite, within
from openarm_validation.trials.result import Cell, Panel, Table, TrialResult

_DIRECTIONS = {"forward": (1.0, 0.0), "backward": (-1.0, 0.0), "left": (0.0, 1.0), "right": (0.0, -1.0)}
_STAND_OFF = 0.05  # m, from the foremost wheel to the target


@dataclass(frozen=True)
class Cart:
    """In SI. Its COM is over the mean of the support's corners, at half the deck's height."""

    mass: float = 15.0
    deck: float = 0.4
    wheels: Polygon = ((-0.25, -0.2), (0.25, -0.2), (0.25, 0.2), (-0.25, 0.2))
    target: Sequence[float] | None = None
    """From the ground under the robot's origin. By default well ahead, and a little above the TCP's home."""

    def __post_init__(self) -> None:
        within("--cart-mass", self.mass, 0, 1e4, "kg")
        within("--deck", self.deck, 0, 5, "m")
        if self.target is not None:
            finite("--target", self.target, 3)
            within("the height of --target", self.target[2], 0, 100, "m")


def on_cart(robot: Robot, chain: Chain, q: Array, load: float, margin: float, cart: Cart) -> TrialResult:
    """`robot` already carries `load`."""
    support = base_support(robot, cart.wheels, "--wheels").moved(np.array([0, 0, -cart.deck]))
    ballast = cart.mass, np.array([*support.corners.mean(axis=0), support.floor + cart.deck / 2])
    robot = robot.ballasted(*ballast)
    if cart.target is None:
        target = robot.position(chain, robot.home) + robot.length(chain) * np.array([2, 0.5, 0.2])
    else:
        target = np.add(cart.target, (0, 0, support.floor))
    foremost = target[0] - support.corners[:, 0].max() - _STAND_OFF
    bounds = np.array([-np.inf, -np.inf, 0]), np.array([foremost, np.inf, 0])
    reach = Reach(robot, chain, support, True, *bounds, target, margin, asked=cart.target is not None)
    parking = reach.report("Cart: where to park, facing the same way", load, ballast)

    com, free = robot.com(q), FreeStanding(robot, support, q, load, [chain], ballast)
    rows: list[list[Cell]] = []
    gaps, dots, edges = [], [], []
    for name, direction in _DIRECTIONS.items():
        predicted = support.tipping_acceleration(com, np.array(direction))
        measured = free.tipping_acceleration(np.array(direction), predicted)
        rows.append([name, predicted, measured])
        dots.append(measured * np.array(direction))
        edges.append(np.append(predicted * np.array(direction), 0))
        gaps.append(abs(measured - predicted) / support.frequency(com) ** 2)
    title = f"Cart: largest acceleration before tipping; {robot.mass:.4g} kg, COM {com[2] - support.floor:.3g} m high"
    table = Table(title, ("accelerating", "predicted, m/s²", "in MuJoCo, m/s²"), rows)
    strain = 100 * max(np.max(np.abs(robot.holding(q, a)) / robot.peak) for a in edges)
    limits = [
        at_least("cart: ZMP margin at rest", 1e3 * support.margin(com), 1e3 * margin, "mm"),
        at_most("cart: tipping point against MuJoCo", 1e3 * float(np.max(gaps)), 1e3 * ZMP_LIMIT, "mm"),
        *parking.limits,
    ]
    safe = (com[:2] - support.corners) * support.frequency(com) ** 2
    curves = [trace("predicted", np.vstack([safe, safe[:1]])), replace(trace("MuJoCo", dots), style="points")]
    panel = Panel("Cart: accelerations that do not tip it", "forward, m/s²", "left, m/s²", curves, equal_axes=True)
    notes = [
        f"The cart is a rigid {cart.mass:g} kg with its deck {cart.deck:g} m high; its wheels do not slide.",
        f"The joints are locked; to hold them at these accelerations takes up to {strain:.3g} % of a peak torque.",
        *parking.notes,
    ]
    return TrialResult("carrier", robot.name, [table, *parking.tables], limits, notes, [panel])
