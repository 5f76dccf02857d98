"""`pick`: move a cube from one spot of a table to another, judged from contacts and the cube's final pose."""

import math
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import mujoco
import numpy as np

from openarm_validation.model.kinematics import angle_between, norm
from openarm_validation.model.robot import Array
from openarm_validation.results.values import at_least
from openarm_validation.text.errors import InputError
from openarm_validation.text.wording import counted, degrees, figure, listed, millimetres
from openarm_validation.trials.arm.control import follow, hold
from openarm_validation.trials.arm.cube import CubeGrasp
from openarm_validation.trials.arm.ik import Unreachable
from openarm_validation.trials.arm.options import Pick
from openarm_validation.trials.arm.paths import Move
from openarm_validation.trials.arm.pick_plan import MOST_YAW, Picker, Spot, Workspace, find_centre, yawed
from openarm_validation.trials.arm.robot import Chain, Robot, robots_of
from openarm_validation.trials.arm.simulation import Simulation, Usage, add_cube, load_spec, watched
from openarm_validation.trials.gripper.rig import wxyz
from openarm_validation.trials.inputs import numbers, within
from openarm_validation.trials.result import Cell, Curve, Panel, Table, TrialResult

SUCCESS = 95.0  # %
POSITION_LIMIT, ANGLE_LIMIT, LINE_LIMIT = 0.003, math.radians(3), 0.003
_CUBE, _TABLE = "trial cube", "trial table"
_TABLE_THICKNESS = 0.02
_GRIP_TIME, _GRIP_WAITS = 0.25, 12  # s; fingers that still move get more of them
_AT_REST = 0.001  # m/s
_PROGRESS_EVERY = 20


@dataclass(frozen=True)
class Outcome:
    """`fault` is empty for a success. The errors are NaN where the cube was not put down."""

    fault: str
    position_error: float = math.nan
    angle_error: float = math.nan
    off_line: float = math.nan


def _tilt(robot: Robot, chain: Chain, options: Pick) -> float:
    """With fewer than six joints, a hand can turn about the vertical only while it points straight down."""
    if (count := robot.freedom(chain)) >= 6:
        return options.tilt
    if options.tilt != 90 and options.given("tilt"):
        raise InputError(
            f"{robot.label(chain)} has {counted(count, 'joint')}, and a tilted hand needs six to follow the "
            "cube's turn; leave --tilt out, and it picks from straight above"
        )
    return 90.0


@watched
def pick(options: Pick) -> TrialResult:
    """With a `size` of zero, `centre` is a single target."""
    subject, placements, mass, cube = options.subject(), options.placements, options.mass, options.cube
    centre = None if options.centre is None else numbers("--centre", options.centre, 3)
    size = None if options.size is None else numbers("--size", options.size, 2)
    for side in size or ():
        within("--size", side, 0, 100, "m")
    places: list[list[Cell]] = []
    scores: list[list[Cell]] = []
    faults: list[list[Cell]] = []
    limits, panels, tilts, raised, usage = [], [], [], [], Usage()
    for robot in robots_of(subject, options.variant, options.arm):
        for chain in robot.chains(options.arm):
            label, grasp = robot.label(chain), CubeGrasp.of(robot, chain, cube)
            tilts.append(_tilt(robot, chain, options))
            picker, space, start = _set_up(Picker.tilted(robot, chain, grasp, math.radians(tilts[-1])), centre, size)
            if picker.robot is not robot:
                raised.append(label)
            sim = Simulation(robot, _scene(robot, space, cube, mass))
            draws = np.random.default_rng(options.seed).uniform(-1, 1, (placements, 2, 3))
            jobs = [(space.at(*source), space.at(*goal)) for source, goal in draws]
            outcomes: list[Outcome] = []
            for source, goal in jobs:
                if outcomes and len(outcomes) % _PROGRESS_EVERY == 0:
                    print(f"{label}: {len(outcomes)} of {placements} placements tried", file=sys.stderr)
                outcomes.append(_attempt(picker, sim, start, source, goal, mass))
            usage.add(sim)
            good = [outcome for outcome in outcomes if not outcome.fault]
            places.append([label, *space.centre, *space.size])
            scores.append([label, len(good), placements, *_worst(good)])
            faults += [[label, number, each.fault] for number, each in enumerate(outcomes, 1) if each.fault]
            limits.append(at_least(f"{label}: placed", 100 * len(good) / placements, SUCCESS, "%"))
            panels.append(_panel(label, space, jobs, outcomes))
    errors = ("position error, mm", "angle error, °", "TCP off its line, mm")
    tables = [
        Table("Workspace of the cube's centre", ("arm", "x, m", "y, m", "z, m", "size x, m", "size y, m"), places),
        Table("Placements, with the largest errors of the successes", ("arm", "placed", "of", *errors), scores),
    ]
    if faults:
        tables.append(Table("Failures", ("arm", "placement", "cause"), faults))
    tilted = " or ".join(dict.fromkeys(f"{tilt:g}°" for tilt in tilts))
    notes = [
        f"A {millimetres(cube)} cube of {mass:g} kg, turned by up to {degrees(MOST_YAW)}; the hand tilts {tilted}.",
        "A success: both pads hold the cube all the while it is carried, the robot touches nothing else, the TCP keeps",
        f"within {millimetres(LINE_LIMIT)} of its lines, and the cube ends at rest on the table within "
        f"{millimetres(POSITION_LIMIT)} and {degrees(ANGLE_LIMIT)} of its goal.",
    ]
    if raised:
        notes.append(f"For room to work, the joints that carry {listed(raised)} stand in the middle of their range.")
    return TrialResult("pick", subject.manifest.name, tables, [*limits, *usage.limits()], notes, panels)


def _set_up(
    picker: Picker, centre: Sequence[float] | None, size: Sequence[float] | None, may_rise: bool = True
) -> tuple[Picker, Workspace, Array]:
    """With the joint positions to start from. An arm that finds no room, and stands on a lift, is raised."""
    robot, sides = picker.robot, np.array(size) if size else picker.default_size
    try:
        middle = np.array(centre) if centre else find_centre(picker, sides, Simulation(robot, load_spec(robot)))
        return picker, Workspace(middle, sides), picker.ready(middle)
    except Unreachable:
        if not may_rise or (higher := robot.raised(picker.chain)) is None:
            raise
        return _set_up(replace(picker, robot=higher), centre, size, may_rise=False)


def _scene(robot: Robot, space: Workspace, cube: float, mass: float) -> Any:
    spec = load_spec(robot)
    add_cube(spec, _CUBE, cube, mass)
    table = spec.worldbody.add_body(name=_TABLE, pos=space.centre - (0, 0, (cube + _TABLE_THICKNESS) / 2))
    table.add_geom(name=_TABLE, type=mujoco.mjtGeom.mjGEOM_BOX, size=[*(space.size / 2 + cube), _TABLE_THICKNESS / 2])
    return spec


def _attempt(picker: Picker, sim: Simulation, start: Array, source: Spot, goal: Spot, mass: float) -> Outcome:
    robot, chain = picker.robot, picker.chain
    try:
        moves = picker.moves(start, source, goal, sim.dt)
    except Unreachable as error:
        return Outcome(str(error))
    sim.reset(start)
    sim.data.joint(_CUBE).qpos = [*source.position, *wxyz(yawed(picker.heading + source.yaw))]
    sim.put_fingers(chain, picker.cube.fingers.positions(picker.cube.open_travel))
    sim.grip(chain, picker.cube.target(closed=False))
    off_line, loaded = 0.0, robot.carrying(mass, chain, at=picker.cube.X_TC.translation)
    for name, move in moves.items():
        fault, off = _run(loaded if name in ("lift", "carry", "place") else robot, sim, chain, move, name == "carry")
        if fault:
            return Outcome(f"{name}: {fault}")
        off_line = max(off_line, off)
        if name in ("approach", "place"):
            _work_fingers(picker, sim, move.q[-1], closed=name == "approach")
    body = sim.data.body(_CUBE)
    position = norm(body.xpos - goal.position)
    angle = float(angle_between(body.xmat.reshape(3, 3), yawed(picker.heading + goal.yaw)))
    if _touching(sim) != {sim.model.geom(_TABLE).id} or norm(sim.data.joint(_CUBE).qvel[:3]) > _AT_REST:
        fault = "the cube does not rest on the table alone"
    elif not (position <= POSITION_LIMIT and angle <= ANGLE_LIMIT):
        fault = f"the cube is {millimetres(position)} and {degrees(angle)} from {figure(goal.position, 3)} m"
    elif off_line > LINE_LIMIT:
        fault = f"the TCP left its line by {millimetres(off_line)}"
    return Outcome(fault, position, angle, off_line)


def _work_fingers(picker: Picker, sim: Simulation, q: Array, closed: bool) -> None:
    sim.grip(picker.chain, picker.cube.target(closed))
    finger, rate = sim.data.joint(picker.chain.hand.joints[0]), picker.cube.fingers.rate(0)
    for _ in range(_GRIP_WAITS):
        hold(picker.robot, sim, q, _GRIP_TIME)
        if abs(finger.qvel[0]) * rate < 10 * _AT_REST:
            return


def _run(robot: Robot, sim: Simulation, chain: Chain, move: Move, carrying: bool) -> tuple[str, float]:
    """What went wrong in one move, if anything, and how far the TCP left the straight line."""
    model, first = sim.model, robot.position(chain, move.q[0])
    line = robot.position(chain, move.q[-1]) - first
    line /= max(norm(line), 1e-12)
    cube, table = model.body(_CUBE).id, model.body(_TABLE).id
    allowed = [{cube, table}, *({cube, model.body(finger).id} for finger in chain.hand.fingers)]
    off_line, every = 0.0, max(sim.steps(0.01), 1)
    for index in follow(robot, sim, move):
        # At every step, since a pad that lets go for a single one kicks the cube.
        if carrying and sim.pinch(chain, _CUBE)[0] <= 0:
            return "a pad lost its hold on the cube", off_line
        if index % every:
            continue
        for pair in model.geom_bodyid[sim.data.contact.geom].tolist():
            if set(pair) not in allowed:
                return f"{model.body(pair[0]).name} touches {model.body(pair[1]).name}", off_line
        if carrying and model.geom(_TABLE).id in _touching(sim):
            return "the cube drags on the table", off_line
        offset = sim.position(chain) - first
        off_line = max(off_line, norm(offset - (offset @ line) * line))
    return "", off_line


def _touching(sim: Simulation) -> set[int]:
    return {other for other, _, _ in sim.contacts(_CUBE)}


def _worst(outcomes: Sequence[Outcome]) -> list[Cell]:
    if not outcomes:
        return [None] * 3
    errors = [(1e3 * each.position_error, math.degrees(each.angle_error), 1e3 * each.off_line) for each in outcomes]
    return list(np.max(errors, axis=0))


def _panel(label: str, space: Workspace, jobs: Sequence[tuple[Spot, Spot]], outcomes: Sequence[Outcome]) -> Panel:
    corners = [space.at(x, y, 0).position for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1))]
    curves = [Curve.through("workspace", corners, "dashed")]
    for name, end, failed in (("picked", 0, False), ("placed", 1, False), ("failed, from", 0, True)):
        spots = [job[end].position for job, each in zip(jobs, outcomes, strict=True) if bool(each.fault) == failed]
        if spots:
            curves.append(Curve.through(name, spots, "points"))
    return Panel(label, "x, m", "y, m", curves, equal_axes=True)
