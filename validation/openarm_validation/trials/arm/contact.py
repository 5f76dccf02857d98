"""`contact`: Cartesian impedance, hybrid position and force control, and admittance, each against its closed form."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import mujoco
import numpy as np
import pinocchio

from openarm_validation.model.kinematics import norm
from openarm_validation.model.robot import Array
from openarm_validation.results.values import at_most
from openarm_validation.text.errors import InputError
from openarm_validation.text.wording import counted, figure, millimetres
from openarm_validation.trials.arm import poses
from openarm_validation.trials.arm.control import Admittance, Impedance
from openarm_validation.trials.arm.ik import travel_used
from openarm_validation.trials.arm.options import Contact
from openarm_validation.trials.arm.robot import STILL, Chain, Robot, robots_of
from openarm_validation.trials.arm.simulation import Simulation, Usage, load_spec, watched
from openarm_validation.trials.inputs import within
from openarm_validation.trials.motion import minimum_jerk
from openarm_validation.trials.result import Cell, Curve, Panel, Table, TrialResult

TOLERANCE = 5.0  # %
LINE_LIMIT = 0.002
_TURNING_STIFFNESS, _LINE_STIFFNESS = 30.0, 3000.0  # N·m/rad, N/m
_PUSH_TIME, _SETTLE_TIME, _ADMITTANCE_TIME = 0.5, 1.0, 1.2
_JUDGED_TIME = 0.5  # the end of the settling; with friction compensated the arm hunts, and one instant could be lucky
_AT_REST = 0.01  # of F/K: how far the TCP may still move in that time
_MOST_WAITS = 8  # of that time, for an arm that still moves
_PRESS_TIME, _SLIDE_TIME = 0.8, 2.0
_FORCE_SHARE, _FORCE_GAIN = 1.0, 30.0  # of the force error: proportional, and integral in 1/s
_PROBE, _SURFACE, _PROBE_RADIUS, _GAP, _SURFACE_FRICTION = "trial probe", "trial surface", 0.01, 0.001, 0.3
_LINE = 0.15  # of the arm's length
_SINGULAR = 0.02
# A rubber tip with little damping. MuJoCo lifts a sliding contact by μ v b/k, and a hard tip would skip.
_RUBBER = {"solref": [-10_000, -40], "solimp": [0.5, 0.5, 0.001, 0.5, 2]}
_DIAGONAL = np.ones(3) / np.sqrt(3)


@dataclass(frozen=True, eq=False)
class Setup:
    """One arm in its working pose `q`."""

    robot: Robot
    chain: Chain
    q: Array
    sim: Simulation

    @property
    def label(self) -> str:
        return self.robot.label(self.chain)

    def curve(self, values: Array) -> Curve:
        return Curve(self.label, self.sim.times(len(values)), values)


@watched
def contact(options: Contact) -> TrialResult:
    subject, usage = options.subject(), Usage()
    robots = robots_of(subject, options.variant, options.arm)
    arms = [_set_up(robot, chain, options) for robot in robots for chain in robot.chains(options.arm)]
    springs, spring_panel, friction_notes = _impedance(arms, options)
    lines, line_panel = _hybrid(arms, options.force, usage)
    responses, response_panel = _admittance(arms, options)
    for arm in arms:
        usage.add(arm.sim)
    limits = [
        at_most(name, float(np.max(table.column(column))), limit, unit)
        for name, table, column, limit, unit in (
            ("impedance: deflection against F/K", springs, "error, %", TOLERANCE, "%"),
            ("hybrid: force against the command", lines, "error, %", TOLERANCE, "%"),
            ("admittance: path against theory", responses, "error, %", TOLERANCE, "%"),
            ("hybrid: off the path", lines, "off the path, mm", 1e3 * LINE_LIMIT, "mm"),
        )
    ]
    notes = [
        "Joint friction is on. Hybrid control and admittance read an ideal force sensor at the TCP.",
        *(f"{arm.label} works at {figure(arm.q[arm.chain.columns].round(3))}." for arm in arms),
        *friction_notes,
    ]
    tables, panels = [springs, lines, responses], [spring_panel, line_panel, response_panel]
    return TrialResult("contact", subject.manifest.name, tables, [*limits, *usage.limits()], notes, panels)


def _set_up(robot: Robot, chain: Chain, options: Contact) -> Setup:
    label, longest = robot.label(chain), _LINE * robot.length(chain)
    if (count := robot.freedom(chain)) < 6:
        raise InputError(
            f"{label} has {counted(count, 'joint')}, and `contact` needs six, to control the TCP "
            "in every direction; `gravity`, `payload`, `pick`, `balance` and `carrier` run with fewer"
        )
    sim = Simulation(robot, load_spec(robot))
    (q,) = [_working_pose(sim, chain)] if options.pose is None else poses.chosen(robot, [chain], options.pose).values()
    if _dexterity(robot, chain, q) < _SINGULAR:
        raise InputError(f"{label} is singular in this pose, or nearly; give a --pose with the arm bent")
    if (deflection := options.force / options.stiffness) > longest:
        raise InputError(
            f"--force over --stiffness is {millimetres(deflection)}; "
            f"for {label} it must be at most {millimetres(longest)}"
        )
    poses.check_clear(sim, q)
    stable = "for this --mass and the model's time step"
    within("--damping", options.damping, 0, options.mass / sim.dt, f"N·s/m, {stable}")
    within("--stiffness", options.stiffness, 1, options.mass / sim.dt**2, f"N/m, {stable}")
    return Setup(robot, chain, q, sim)


def _impedance(arms: Sequence[Setup], options: Contact) -> tuple[Table, Panel, list[str]]:
    """With a note if an arm fails by no more than its dry friction can explain."""
    force, stiffness = options.force, options.stiffness
    rows: list[list[Cell]] = []
    curves, notes, expected = [], {}, force / stiffness
    for arm in arms:
        held = _held_by_friction(arm)
        for axis, direction in zip("xyz", np.eye(3), strict=True):
            path = _push(arm, force, stiffness, direction)
            error = np.linalg.norm(path[-arm.sim.steps(_JUDGED_TIME) :] - expected * direction, axis=1).max() / expected
            rows.append([arm.label, axis, 1e3 * expected, 1e3 * path[-1] @ direction, 100 * error])
            if TOLERANCE / 100 < error <= held / force:
                notes[arm.label] = (
                    f"{arm.label}: the joints' dry friction can hold {held:.3g} N at the TCP, so it may stick up to "
                    f"{100 * held / force:.0f} % from F/K; a larger --force lessens that."
                )
        curves.append(arm.curve(1e3 * path[:, 2]))
    curves.append(Curve("F/K", [0, max(curve.x[-1] for curve in curves)], [1e3 * expected] * 2, "dashed"))
    title = f"Impedance: {force:g} N against {stiffness:g} N/m"
    table = Table(title, ("arm", "along", "F/K, mm", "deflection, mm", "error, %"), rows)
    return table, Panel("Impedance, pushed along z", "time, s", "deflection, mm", curves), list(notes.values())


def _hybrid(arms: Sequence[Setup], force: float, usage: Usage) -> tuple[Table, Panel]:
    rows: list[list[Cell]] = []
    curves = []
    for arm in arms:
        length = _LINE * arm.robot.length(arm.chain)
        normal, drag, off_line = np.array(list(_slide(arm, force, length, usage))).T
        sliding = slice(arm.sim.steps(_PRESS_TIME), None)
        held, off = normal[sliding], 1e3 * off_line[sliding].max()
        error = np.abs(held / force - 1).max()
        rows.append([arm.label, 1e3 * length, drag.max(), held.min(), held.max(), 100 * error, off])
        curves.append(arm.curve(normal))
    curves.append(Curve("command", [0, curves[0].x[-1]], [force] * 2, "dashed"))
    title = f"Hybrid: {force:g} N on a surface of friction {_SURFACE_FRICTION}, along a line in {_SLIDE_TIME:g} s"
    columns = ("arm", "line, mm", "drag, N", "least force, N", "most force, N", "error, %", "off the path, mm")
    panel = Panel(f"Hybrid, sliding from {_PRESS_TIME} s", "time, s", "normal force, N", curves)
    return Table(title, columns, rows), panel


def _admittance(arms: Sequence[Setup], options: Contact) -> tuple[Table, Panel]:
    force, mass, damping, stiffness = options.force, options.mass, options.damping, options.stiffness
    rows: list[list[Cell]] = []
    curves = []
    for arm in arms:
        path = np.array(list(_give_way(arm, options)))
        theory = step_response(mass, damping, stiffness, force, arm.sim.times(len(path)))
        error = np.linalg.norm(path - np.outer(theory, _DIAGONAL), axis=1).max() / theory.max()
        rows.append([arm.label, 1e3 * theory.max(), 1e3 * (path @ _DIAGONAL).max(), 100 * error])
        curves.append(arm.curve(1e3 * path @ _DIAGONAL))
    curves.append(Curve("m ẍ + d ẋ + k x = F", curves[-1].x, 1e3 * theory, "dashed"))
    title = f"Admittance: a step of {force:g} N on {mass:g} kg, {damping:g} N·s/m and {stiffness:g} N/m"
    table = Table(title, ("arm", "peak in theory, mm", "peak, mm", "error, %"), rows)
    return table, Panel("Admittance", "time, s", "displacement, mm", curves)


def step_response(mass: float, damping: float, stiffness: float, force: float, time: Array) -> Array:
    """x = F/k (1 − e^(−σt) (cos ωt + σ t sinc ωt)), with σ = d/2m and ω² = k/m − σ², which may be zero or negative."""
    decay = damping / (2 * mass)
    root = np.sqrt(complex(decay**2 - stiffness / mass)) or 1e-6
    slow, fast = np.exp((root - decay) * time), np.exp(-(root + decay) * time)
    return np.asarray(force / stiffness * (1 - ((slow + fast) / 2 + decay * (slow - fast) / (2 * root)).real))


def _dexterity(robot: Robot, chain: Chain, q: Array) -> float:
    """The Jacobian's least singular value, with lengths in units of the arm's."""
    J = robot.jacobian(chain, q)
    J[:3] /= robot.length(chain)
    return float(np.linalg.svd(J, compute_uv=False)[-1])


def _working_pose(sim: Simulation, chain: Chain) -> Array:
    """Home, unless the arm is singular there: then the random pose that is farthest from singular and from limits."""
    robot = sim.robot
    if _dexterity(robot, chain, robot.home) >= _SINGULAR:
        return robot.home
    places = [np.where(np.isin(np.arange(len(q)), chain.columns), q, robot.home) for q in poses.sampled(sim, 300, 0)]
    return max(places, key=lambda q: _dexterity(robot, chain, q) * (1 - np.abs(travel_used(robot, chain, q)).max()))


def _held_by_friction(arm: Setup) -> float:
    """The largest force along one of the world's axes that the joints' dry friction can hold: |J⁺ᵀ| τ."""
    forces = np.linalg.pinv(arm.robot.jacobian(arm.chain, arm.q).T)[:3]
    return float((np.abs(forces) @ arm.robot.friction[arm.chain.columns]).max())


def _gains(stiffness: float) -> Array:
    return np.repeat([stiffness, _TURNING_STIFFNESS], 3)


def _apply(sim: Simulation, chain: Chain, force: Array) -> None:
    """An outside force at the TCP; MuJoCo takes it at the body's COM."""
    body = sim.data.body(chain.tcp)
    body.xfrc_applied[:3] = force
    body.xfrc_applied[3:] = pinocchio.skew(body.xpos - body.xipos) @ force


def _push(arm: Setup, force: float, stiffness: float, direction: Array) -> Array:
    """The TCP's offset from its goal while a force builds up, and stays until the arm has come to rest.

    The damping is tuned without the rotors' inertia, which URDF cannot state. So an arm with heavy ones rings longer.
    """
    robot, chain, sim = arm.robot, arm.chain, arm.sim
    sim.reset(arm.q)
    law, goal = Impedance(robot, chain, arm.q, _gains(stiffness), sim.dt), robot.tcp(chain, arm.q)
    path: list[Array] = []
    for end in _PUSH_TIME + _SETTLE_TIME + _JUDGED_TIME * np.arange(_MOST_WAITS):
        for step in range(len(path), sim.steps(end)):
            _apply(sim, chain, force * minimum_jerk(step * sim.dt, _PUSH_TIME)[0] * direction)
            sim.step(law.torque(sim, goal, STILL, STILL))
            path.append(sim.position(chain) - goal.translation)
        if norm(np.ptp(path[-sim.steps(_JUDGED_TIME) :], axis=0)) < _AT_REST * force / stiffness:
            break
    return np.array(path)


def _slide(arm: Setup, force: float, length: float, usage: Usage) -> Iterator[tuple[float, float, float]]:
    """The normal force, the drag, and the error along a surface that faces the hand and a ball at the TCP."""
    robot, chain = arm.robot, arm.chain
    X_WS = robot.tcp(chain, arm.q)
    inward = X_WS.rotation @ robot.pointing(chain)
    axis = np.eye(3)[2 if abs(inward[2]) < 0.7 else 0]
    along = axis - (axis @ inward) * inward
    along /= norm(along)
    spec = load_spec(robot)
    apart = {"contype": 0, "conaffinity": 0}
    spec.body(chain.tcp).add_geom(name=_PROBE, size=[_PROBE_RADIUS, 0, 0], mass=0, **apart)
    place = X_WS.translation + (_PROBE_RADIUS + _GAP) * inward
    spec.worldbody.add_geom(
        name=_SURFACE, type=mujoco.mjtGeom.mjGEOM_PLANE, size=[0, 0, 1], pos=place, zaxis=-inward, **apart
    )
    spec.add_pair(
        geomname1=_PROBE, geomname2=_SURFACE, condim=3, friction=[_SURFACE_FRICTION] * 2 + [0, 0, 0], **_RUBBER
    )
    sim = Simulation(robot, spec)
    sim.reset(arm.q)
    # Stiff enough that the drag takes up only half of the limit.
    stiffness = max(_LINE_STIFFNESS, 2 * _SURFACE_FRICTION * force / LINE_LIMIT)
    law = Impedance(robot, chain, arm.q, _gains(stiffness), sim.dt, free=inward)
    integral = measured = 0.0
    for step in range(sim.steps(_PRESS_TIME + _SLIDE_TIME)):
        time = step * sim.dt
        wanted = force * minimum_jerk(time, _PRESS_TIME / 2)[0]
        integral += _FORCE_GAIN * (wanted - measured) * sim.dt * (measured > 0)
        share, rate, _ = minimum_jerk(time - _PRESS_TIME, _SLIDE_TIME)
        goal = pinocchio.SE3(X_WS.rotation, X_WS.translation + length * share * along)
        push = wanted + integral + _FORCE_SHARE * (wanted - measured)
        sim.step(law.torque(sim, goal, length * rate * along, push * inward))
        sensed, error = sim.force_on(_PROBE), sim.position(chain) - goal.translation
        measured = float(-sensed @ inward)
        yield measured, float(-sensed @ along), norm(error - (error @ inward) * inward)
    usage.add(sim)


def _give_way(arm: Setup, options: Contact) -> Iterator[Array]:
    """The TCP's displacement under a step of force along all three axes at once."""
    robot, chain, sim, force = arm.robot, arm.chain, arm.sim, options.force * _DIAGONAL
    sim.reset(arm.q)
    law = Admittance(robot, chain, arm.q, options.mass, options.damping, options.stiffness, sim.dt)
    start = robot.position(chain, arm.q)
    for _ in range(sim.steps(_ADMITTANCE_TIME)):
        _apply(sim, chain, force)
        sim.step(law.torque(sim, force))
        yield sim.position(chain) - start
