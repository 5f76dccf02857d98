"""The robot bolted to a cart: how hard the cart may accelerate, and where to park it."""

import numpy as np

from openarm_validation.model.robot import Array
from openarm_validation.results.values import at_least, at_most
from openarm_validation.trials.arm.options import Carrier
from openarm_validation.trials.arm.robot import Chain, Robot
from openarm_validation.trials.arm.standing import ZMP_LIMIT, FreeStanding
from openarm_validation.trials.arm.support import base_support
from openarm_validation.trials.arm.whole_body import Reach, target_above
from openarm_validation.trials.inputs import points
from openarm_validation.trials.result import Cell, Curve, Panel, Table, TrialResult

_DIRECTIONS = {"forward": (1.0, 0.0), "backward": (-1.0, 0.0), "left": (0.0, 1.0), "right": (0.0, -1.0)}
_STAND_OFF = 0.05  # m, from the foremost wheel to the target


def on_cart(robot: Robot, chain: Chain, q: Array, options: Carrier) -> TrialResult:
    """`robot` already carries the load. The cart's COM is over the mean of the wheels, at half the deck's height."""
    load, margin = options.mass, options.margin
    support = base_support(robot, points("--wheels", options.wheels), "--wheels").moved(np.array([0, 0, -options.deck]))
    ballast = options.cart_mass, np.array([*support.corners.mean(axis=0), support.floor + options.deck / 2])
    robot = robot.ballasted(*ballast)
    if options.target is None:
        target = robot.position(chain, robot.home) + robot.length(chain) * np.array([2, 0.5, 0.2])
    else:
        target = target_above("--target", options.target, support.floor)
    foremost = target[0] - support.corners[:, 0].max() - _STAND_OFF
    bounds = np.array([-np.inf, -np.inf, 0]), np.array([foremost, np.inf, 0])
    reach = Reach(robot, chain, support, True, *bounds, target, margin, asked=options.target is not None)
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
    curves = [Curve.through("predicted", [*safe, safe[0]]), Curve.through("MuJoCo", dots, "points")]
    panel = Panel("Cart: accelerations that do not tip it", "forward, m/s²", "left, m/s²", curves, equal_axes=True)
    notes = [
        f"The cart is a rigid {options.cart_mass:g} kg with its deck {options.deck:g} m high; its wheels do not slide.",
        f"The joints are locked; to hold them at these accelerations takes up to {strain:.3g} % of a peak torque.",
        *parking.notes,
    ]
    return TrialResult("carrier", robot.name, [table, *parking.tables], limits, notes, [panel])
