"""`balance`: whether the robot stands unbolted, what its bolts carry, and how a move shifts both."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from openarm_validation.model.kinematics import norm
from openarm_validation.model.robot import Array
from openarm_validation.results.values import at_least, at_most
from openarm_validation.trials.arm import poses
from openarm_validation.trials.arm.control import follow
from openarm_validation.trials.arm.options import Balance
from openarm_validation.trials.arm.paths import joint_move
from openarm_validation.trials.arm.robot import STILL, Chain, Robot
from openarm_validation.trials.arm.simulation import Simulation, Usage, load_spec, watched
from openarm_validation.trials.arm.standing import MOVING_ZMP_LIMIT, ZMP_LIMIT, FreeStanding, MomentumLog
from openarm_validation.trials.arm.support import G, Reaction, Support, base_support, on_base, standing_robot
from openarm_validation.trials.inputs import points
from openarm_validation.trials.result import Cell, Curve, Panel, Table, TrialResult

_INTERVAL = 0.01


@dataclass(frozen=True, eq=False)
class Swing:
    """A move of the bolted robot, with a row for each sample. `measured` is MuJoCo's ZMP."""

    time: Array
    com: Array
    capture: Array
    reaction: Reaction
    zmp: Array
    measured: Array


@watched
def balance(options: Balance) -> TrialResult:
    subject, payload, duration, margin = options.subject(), options.payload, options.duration, options.margin
    polygon = None if options.polygon is None else points("--polygon", options.polygon)
    bare = standing_robot(subject, options.variant, options.arm, needs_footprint=polygon is None)
    base, chains = bare.variant.base, bare.chains(options.arm)
    footprint = base.footprint if base else ()
    support = base_support(bare, *((footprint, "footprint") if polygon is None else (polygon, "--polygon")))
    bolts = on_base(bare, base.bolts if base else ())
    bolted = len(bolts) > 2 and np.linalg.matrix_rank(bolts - bolts[0], tol=1e-9) > 1  # else they are on one line
    robot, places, usage = bare.carrying(payload, *chains), poses.chosen(bare, chains, options.pose), Usage()
    still: list[list[Cell]] = []
    tipping: list[list[Cell]] = []
    moving: list[list[Cell]] = []
    loads: list[list[Cell]] = []
    above = [Curve.through("support", [*support.corners, support.corners[0]])]
    against_time, gaps, margins = [], [], []
    for name, q in places.items():
        com = robot.com(q)
        height, inside = com[2] - support.floor, support.margin(com)
        away = -support.normals[support.margins(com).argmin()]
        predicted = support.tipping_acceleration(com, away)
        free = FreeStanding(robot, support, q, payload, chains)
        centre, measured = free.pressure_centre(), free.tipping_acceleration(away, predicted)
        usage.add_holding(robot, q)
        gaps += [abs(measured - predicted) * height / G, max(inside, 0) if centre is None else norm(centre - com[:2])]
        still.append([name, *_millimetres(com), 1e3 * inside, math.degrees(math.atan2(inside, height))])
        tipping.append([name, inside > 0, centre is not None, predicted, measured])
        margins.append(inside)
        above.append(Curve.through(f"{name}: at rest", [com], "points"))
        reactions = [Reaction.of(robot.mass, com, STILL, STILL)]
        if not np.array_equal(q, robot.home):
            swing = _swing(robot, support, q, payload, chains, duration, usage)
            zmp, capture = ([support.margin(point) for point in path] for path in (swing.zmp, swing.capture))
            error = np.linalg.norm(swing.zmp - swing.measured, axis=1).max()
            worst = [*_millimetres(swing.zmp[np.argmin(zmp)]), 1e3 * min(zmp), 1e3 * error]
            moving.append([name, *worst, *_millimetres(swing.capture[np.argmin(capture), :2]), 1e3 * min(capture)])
            margins.append(min(zmp))
            reactions.append(swing.reaction)
            above.append(Curve.through(f"{name}: ZMP on the way", swing.zmp))
            against_time.append(_margins_panel(name, support, swing))
        if bolted:
            forces = [each.max(axis=0).round(6) for reaction in reactions for each in reaction.on_bolts(bolts)]
            for k, bolt in enumerate(bolts):
                loads.append([name, *_millimetres(bolt[:2]), *[*(each[k] for each in forces), None, None][:4]])
    tables = [
        Table(
            f"At rest, where the ZMP and the capture point lie under the COM; {robot.mass:.4g} kg in all",
            ("pose", "COM x, mm", "COM y, mm", "COM z, mm", "tipping margin, mm", "tipping angle, °"),
            still,
        ),
        Table(
            "Unbolted, and accelerated away from the nearest edge",
            ("pose", "stands", "stands in MuJoCo", "tips at, m/s²", "tips in MuJoCo at, m/s²"),
            tipping,
        ),
    ]
    limits = [at_most("ZMP and tipping point against MuJoCo", 1e3 * float(np.max(gaps)), 1e3 * ZMP_LIMIT, "mm")]
    if moving:
        columns = ("to pose", "ZMP x, mm", "ZMP y, mm", "ZMP margin, mm", "against MuJoCo, mm")
        title = (
            f"Bolted, moving from home in {duration:g} s: the ZMP and the capture point where their margins are least"
        )
        tables.append(Table(title, (*columns, "capture x, mm", "capture y, mm", "capture margin, mm"), moving))
        gap = float(np.max(tables[-1].column(columns[-1])))
        limits.append(at_most("moving ZMP against MuJoCo", gap, 1e3 * MOVING_ZMP_LIMIT, "mm"))
    limits += usage.limits()
    notes = ["A negative margin means that the robot falls over unless it is bolted down."]
    if loads:
        headings = ("tension, N", "shear, N", "most tension moving, N", "most shear moving, N")
        tables.append(Table("Bolts", ("pose", "x, mm", "y, mm", *headings), loads))
        notes.append(
            "Bolt loads are for a rigid plate, without preload or prying; negative tension presses on the mount."
        )
    elif len(bolts):
        notes.append("The bolts are on one line, so the plate's edge bears too; their loads are not computed.")
    if margin is not None:
        limits.append(at_least("least ZMP margin", 1e3 * min(margins), 1e3 * margin, "mm"))
    notes += poses.collision_notes(Simulation(robot, load_spec(robot)), places)
    panels = [Panel("From above", "x, m", "y, m", above, equal_axes=True), *against_time]
    return TrialResult("balance", f"{subject.manifest.name}, {robot.name}", tables, limits, notes, panels)


def _millimetres(point: Array) -> list[float]:
    return list(np.round(1e3 * point, 3))


def _swing(
    robot: Robot, support: Support, q: Array, payload: float, chains: Sequence[Chain], duration: float, usage: Usage
) -> Swing:
    """The capture point is x + ẋ/ω: where the ZMP would have to be to bring the COM to rest.

    Joint friction is off: it does not change the ZMP of a given motion, but makes MuJoCo start and stop with a jerk.
    """
    sim = Simulation(robot, load_spec(robot, collisions=False), friction=False)
    sim.load(payload, *chains)
    sim.reset(robot.home)
    move, log, every = joint_move(robot.home, q, duration, sim.dt), MomentumLog(sim), max(sim.steps(_INTERVAL), 1)
    for _ in follow(robot.frictionless(), sim, move):
        log.record()
    usage.add(sim)
    samples = slice(0, -1, every)
    states = zip(move.q[samples], move.v[samples], move.a[samples], strict=True)
    com, velocity, *rates = np.array([robot.momentum(*state) for state in states]).transpose(1, 0, 2)
    reaction = Reaction.of(robot.mass, com, *rates)
    capture = com + velocity / np.array([[support.frequency(point)] for point in com])
    measured = log.zmp(support.floor)[::every]
    return Swing(move.time[samples], com, capture, reaction, reaction.zmp(support.floor), measured)


def _margins_panel(name: str, support: Support, swing: Swing) -> Panel:
    paths = {"COM": swing.com, "capture point": swing.capture, "ZMP": swing.zmp, "ZMP in MuJoCo": swing.measured}
    curves = [
        Curve(label, swing.time, [1e3 * support.margin(p) for p in path], "dashed" if k == 3 else "line")
        for k, (label, path) in enumerate(paths.items())
    ]
    return Panel(f"From home to {name}", "time, s", "margin, mm", curves)
