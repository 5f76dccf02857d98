"""The robot as the torso of a walker. No legs are simulated: the torso is moved along the pendulum's path."""

import math

import numpy as np

from openarm_validation.model.kinematics import norm
from openarm_validation.model.robot import Array
from openarm_validation.results.values import Measure, at_least, at_most
from openarm_validation.text.wording import figure
from openarm_validation.trials.arm.cube import CubeGrasp
from openarm_validation.trials.arm.gait import Gait, Walk
from openarm_validation.trials.arm.options import Carrier
from openarm_validation.trials.arm.poses import farthest
from openarm_validation.trials.arm.ride import Carried, Ride, ride
from openarm_validation.trials.arm.robot import STILL, Chain, Robot
from openarm_validation.trials.arm.standing import MOVING_ZMP_LIMIT
from openarm_validation.trials.arm.support import G, on_base
from openarm_validation.trials.arm.whole_body import Reach, target_above
from openarm_validation.trials.friction import FrictionBudget
from openarm_validation.trials.inputs import numbers, within
from openarm_validation.trials.result import Cell, Curve, Panel, Table, TrialResult

TORQUE_LIMIT = 2.0  # % of the rated torque, between Pinocchio and MuJoCo
SLIP_LIMIT, RECOVERY_LIMIT = 0.001, 1e-4
_CROUCH, _SWAY = 0.75, 0.25  # of the hip's height: how far the torso may go down, and off to any side


def _gait(o: Carrier) -> Gait:
    length, width = numbers("--foot", o.foot, 2)
    within("--foot length", length, 0.01, 2, "m")
    within("--foot width", width, 0.01, o.stance, "m, or the feet would overlap")
    return Gait(o.steps, o.step_length, o.step_time, o.double_support, o.stance, (length, width), o.swing_height)


def on_walker(bare: Robot, chain: Chain, q: Array, options: Carrier) -> TrialResult:
    """By default the target is ahead, and lower than the arm reaches standing."""
    load, margin, push = options.mass, options.margin, numbers("--push", options.push, 2)
    within("the size of --push", math.hypot(*push), 0, 5, "m/s")
    grasp = CubeGrasp.of(bare, chain, options.cube) if load and chain.arm.hand else None
    robot = bare.carrying(load, chain, at=grasp.X_TC.translation if grasp else STILL)
    gait, com = _gait(options), robot.com(q)
    ground = np.array([*com[:2], on_base(robot, [(0, 0)])[0, 2] - options.hip])
    standing = gait.support(0).moved(ground)
    if options.low_target is None:
        lowest = robot.position(chain, farthest(robot, chain, np.array([0, 0, -1.0])))
        ahead, beside = com[0] + robot.length(chain) / 2, robot.position(chain, robot.home)[1]
        target = np.array([ahead, beside, max(lowest[2] - _CROUCH * options.hip / 2, ground[2])])
    else:
        target = target_above("--low-target", options.low_target, ground[2])
    bounds = -options.hip * np.array([_SWAY, _SWAY, _CROUCH]), options.hip * np.array([_SWAY, _SWAY, 0])
    asked = options.low_target is not None
    reach = Reach(bare.carrying(load, chain), chain, standing, False, *bounds, target, margin, asked)
    low = reach.report("Walker: a low target, with both feet on the ground", load)

    walk = Walk.planned(gait, standing.frequency(com))
    run = ride(robot, chain, q, walk, ground, load, grasp)
    inside = min(gait.support(time).margin(zmp) for time, zmp in zip(run.time[::2], run.zmp[::2], strict=True))
    gap = np.linalg.norm(run.zmp - walk.zmp(run.time), axis=1).max()
    parts = [_recovery(gait, walk, np.array(push)), _torques(robot, q, walk, run)]
    if run.carried:
        parts.append(_grip(run.carried, load))
    limits = [
        at_most("walker: ZMP against the plan", 1e3 * gap, 1e3 * MOVING_ZMP_LIMIT, "mm"),
        at_least("walker: ZMP margin in MuJoCo", 1e3 * inside, 1e3 * margin, "mm"),
        *(limit for _, each in parts for limit in each),
        *low.limits,
    ]
    notes = [
        "No legs are simulated. They have no mass and no limits here: the torso is driven, level and at one height,",
        "along the pendulum's path, so there is no impact at a footfall. Joint friction is off during the walk.",
        *robot.unit_notes("N for N·m"),
        *low.notes,
    ]
    if load and not chain.arm.hand:
        notes.append("The arm has no gripper, so the load is fixed to its TCP.")
    tables = [_footsteps(gait, walk), *(table for table, _ in parts), *low.tables]
    return TrialResult("carrier", robot.name, tables, limits, notes, _panels(gait, walk, run))


def _footsteps(gait: Gait, walk: Walk) -> Table:
    landings = gait.lift_offs + gait.swing_time
    rows: list[list[Cell]] = [
        [("right", "left")[k % 2], gait.lift_offs[k], landings[k], *gait.footsteps[k + 2], *capture.round(4)]
        for k, capture in enumerate(walk.capture_point(landings))
    ]
    title = f"Walker: footsteps; the COM is {G / walk.omega**2:.3g} m high, so ω = {walk.omega:.4g} /s"
    return Table(title, ("foot", "lifts, s", "lands, s", "x, m", "y, m", "capture x, m", "capture y, m"), rows)


def _recovery(gait: Gait, walk: Walk, push: Array) -> tuple[Table, list[Measure]]:
    """A push on the pendulum alone, integrated over the next step with and without the new foot placement."""
    start = float(gait.lift_offs[1]) + gait.swing_time / 2
    end = start + gait.step_time
    position, velocity, _ = (each[0] for each in walk.com(np.array([start])))
    adjusted, shift = walk.after_push(start, push)
    errors = [
        norm(plan.integrated(start, end, position, velocity + push) - plan.capture_point(np.array([end]))[0])
        for plan in (walk, adjusted)
    ]
    rows: list[list[Cell]] = [
        ["as planned", *gait.footsteps[3], 1e3 * errors[0]],
        ["from the capture point", *(gait.footsteps[3] + shift), 1e3 * errors[1]],
    ]
    title = f"Walker: the pendulum pushed by {figure(push)} m/s at {start:.3g} s"
    table = Table(title, ("next footstep", "x, m", "y, m", "capture point astray a step later, mm"), rows)
    return table, [at_most("walker: astray after the push", 1e3 * errors[1], 1e3 * RECOVERY_LIMIT, "mm")]


def _torques(robot: Robot, q: Array, walk: Walk, run: Ride) -> tuple[Table, list[Measure]]:
    planned = np.array([robot.holding(q, np.append(a, 0)) for a in walk.com(run.time)[2]])
    most = np.abs(run.torques).max(axis=0)
    spare, gap = 100 * (1 - most / robot.rated), 100 * np.max(np.abs(run.torques - planned) / robot.rated)
    columns = (np.abs(robot.holding(q)).round(6), np.abs(planned).max(axis=0), most, robot.rated, spare)
    rows: list[list[Cell]] = [list(row) for row in zip(robot.joints, *columns, strict=True)]
    headings = ("joint", "standing, N·m", "walking, N·m", "in MuJoCo, N·m", "rated, N·m", "margin, %")
    return Table("Walker: largest joint torques", headings, rows), [
        at_least("walker: least margin to a rated torque", spare.min(), 0, "%"),
        at_most("walker: torque against MuJoCo, of the rated", gap, TORQUE_LIMIT, "%"),
    ]


def _grip(carried: Carried, mass: float) -> tuple[Table, list[Measure]]:
    budget = FrictionBudget(carried.normal_force, carried.friction, mass, G)
    used = 100 * max(budget.used(*a) for a in carried.acceleration) if budget.force > 0 else math.inf
    peak = np.linalg.norm(carried.acceleration, axis=1).max()
    headings = ("normal force, N", "friction", "acceleration, m/s²", "sideways budget, m/s²", "used, %", "slip, mm/s")
    row = [carried.normal_force, carried.friction, peak, budget.sideways, used, 1e3 * carried.slip]
    return Table(f"Walker: a cube of {mass:g} kg in the gripper", headings, [row]), [
        at_most("walker: friction budget used", used, 100, "%"),
        at_most("walker: slip of the cube", 1e3 * carried.slip, 1e3 * SLIP_LIMIT, "mm/s"),
    ]


def _panels(gait: Gait, walk: Walk, run: Ride) -> list[Panel]:
    time = run.time[::2]
    paths = {"ZMP plan": walk.zmp(time), "COM": walk.com(time)[0], "capture point": walk.capture_point(time)}
    corners = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1), (np.nan, np.nan)]) * gait.foot / 2
    above = [Curve.through(label, points) for label, points in paths.items()]
    above.append(Curve.through("ZMP in MuJoCo", run.zmp, "dashed"))
    above.append(Curve.through("feet", np.vstack([foot + corners for foot in gait.footsteps])))
    sideways = [Curve(label, time, points[:, 1]) for label, points in paths.items()]
    sideways.append(Curve("ZMP in MuJoCo", run.time, run.zmp[:, 1], "dashed"))
    feet = np.array([gait.feet(t) for t in time])
    swings = [Curve.through(name, feet[:, side, ::2]) for side, name in enumerate(("right", "left"))]
    return [
        Panel("Walker from above", "x, m", "y, m", above, equal_axes=True),
        Panel("Walker's sway", "time, s", "y, m", sideways),
        Panel("Swing feet, planned only", "x, m", "z, m", swings),
    ]
