"""`contact`: Cartesian impedance, hybrid position and force control, and admittance, each against its closed form."""

from collections.abc import Iterator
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
_PRESS_TIME, _SLIDE_TIME = 0.8, 2.0
_FORCE_SHARE, _FORCE_GAIN = 1.0, 30.0  # of the force error: proportional, and integral in 1/s
_PROBE, _SURFACE, _PROBE_RADIUS, _GAP, _SURFACE_FRICTION = "trial probe", "trial surface", 0.01, 0.001, 0.3
_LINE = 0.15  # of the arm's length
_SINGULAR = 0.02
# A rubber tip with little damping. MuJoCo lifts a sliding contact by μ v b/k, and a hard tip would skip.
_RUBBER = {"solref": [-10_000, -40], "solimp": [0.5, 0.5, 0.001, 0.5, 2]}
_DIAGONAL = np.ones(3) / np.sqrt(3)


@dataclass(frozen=True, eq=False)
class Bench:
    robot: Robot
    chain: Chain
    q: Array
    force: float
    usage: Usage


@watched
def contact(options: Contact) -> TrialResult:
    subject, pose, force = options.subject(), options.pose, options.force
    stiffness, mass, damping = options.stiffness, options.mass, options.damping
    springs: list[list[Cell]] = []
    lines: list[list[Cell]] = []
    responses: list[list[Cell]] = []
    pushes, presses, yields, usage, still = [], [], [], Usage(), force / stiffness
    notes = ["Joint friction is on. Hybrid control and admittance read an ideal force sensor at the TCP."]
    for robot in robots_of(subject, options.variant, options.arm):
        for chain in robot.chains(options.arm):
            if (count := robot.freedom(chain)) < 6:
                raise InputError(
                    f"{robot.label(chain)} has {counted(count, 'joint')}, and `contact` needs six, to control the TCP "
                    "in every direction; `gravity`, `payload`, `pick`, `balance` and `carrier` run with fewer"
                )
            sim = Simulation(robot, load_spec(robot))
            (q,) = [_working_pose(sim, chain)] if pose is None else poses.chosen(robot, [chain], pose).values()
            bench, label = Bench(robot, chain, q, force, usage), robot.label(chain)
            _check_pose(bench, still)
            poses.check_clear(sim, q)
            notes.append(f"{label} works at {figure(q[chain.columns].round(3))}.")
            within("--damping", damping, 0, mass / sim.dt, "N·s/m, for this --mass and the model's time step")
            within("--stiffness", stiffness, 1, mass / sim.dt**2, "N/m, for this --mass and the model's time step")
            for axis, direction in zip("xyz", np.eye(3), strict=True):
                path = np.array(list(_push(bench, sim, stiffness, direction)))
                error = np.linalg.norm(path[-sim.steps(_JUDGED_TIME) :] - still * direction, axis=1).max() / still
                springs.append([label, axis, 1e3 * still, 1e3 * path[-1] @ direction, 100 * error])
            pushes.append(_curve(label, sim, 1e3 * path[:, 2]))

            length = _LINE * robot.length(chain)
            normal, drag, off_line = np.array(list(_slide(bench, length))).T
            sliding = slice(sim.steps(_PRESS_TIME), None)
            held, error = normal[sliding], np.abs(normal[sliding] / force - 1).max()
            off = 1e3 * off_line[sliding].max()
            lines.append([label, 1e3 * length, drag.max(), held.min(), held.max(), 100 * error, off])
            presses.append(_curve(label, sim, normal))

            path = np.array(list(_give_way(bench, sim, mass, damping, stiffness)))
            theory = step_response(mass, damping, stiffness, force, sim.times(len(path)))
            error = np.linalg.norm(path - np.outer(theory, _DIAGONAL), axis=1).max() / theory.max()
            responses.append([label, 1e3 * theory.max(), 1e3 * (path @ _DIAGONAL).max(), 100 * error])
            yields.append(_curve(label, sim, 1e3 * path @ _DIAGONAL))
            usage.add(sim)
    tables = [
        Table(
            f"Impedance: {force:g} N against {stiffness:g} N/m",
            ("arm", "along", "F/K, mm", "deflection, mm", "error, %"),
            springs,
        ),
        Table(
            f"Hybrid: {force:g} N on a surface of friction {_SURFACE_FRICTION}, along a line in {_SLIDE_TIME:g} s",
            ("arm", "line, mm", "drag, N", "least force, N", "most force, N", "error, %", "off the path, mm"),
            lines,
        ),
        Table(
            f"Admittance: a step of {force:g} N on {mass:g} kg, {damping:g} N·s/m and {stiffness:g} N/m",
            ("arm", "peak in theory, mm", "peak, mm", "error, %"),
            responses,
        ),
    ]
    names = (
        "impedance: deflection against F/K",
        "hybrid: force against the command",
        "admittance: path against theory",
    )
    limits = [
        at_most(name, float(np.max(table.column("error, %"))), TOLERANCE, "%")
        for name, table in zip(names, tables, strict=True)
    ]
    off = float(np.max(tables[1].column("off the path, mm")))
    limits += [at_most("hybrid: off the path", off, 1e3 * LINE_LIMIT, "mm"), *usage.limits()]
    pushes.append(Curve("F/K", [0, pushes[0].x[-1]], [1e3 * still] * 2, "dashed"))
    presses.append(Curve("command", [0, presses[0].x[-1]], [force] * 2, "dashed"))
    yields.append(Curve("m ẍ + d ẋ + k x = F", yields[-1].x, list(1e3 * theory), "dashed"))
    panels = [
        Panel("Impedance, pushed along z", "time, s", "deflection, mm", pushes),
        Panel(f"Hybrid, sliding from {_PRESS_TIME} s", "time, s", "normal force, N", presses),
        Panel("Admittance", "time, s", "displacement, mm", yields),
    ]
    return TrialResult("contact", subject.manifest.name, tables, limits, notes, panels)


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


def _check_pose(bench: Bench, deflection: float) -> None:
    robot, chain = bench.robot, bench.chain
    length = robot.length(chain)
    if _dexterity(robot, chain, bench.q) < _SINGULAR:
        raise InputError(f"{robot.label(chain)} is singular in this pose, or nearly; give a --pose with the arm bent")
    if deflection > _LINE * length:
        raise InputError(
            f"--force over --stiffness is {millimetres(deflection)}; "
            f"for {robot.label(chain)} it must be at most {millimetres(_LINE * length)}"
        )


def _gains(stiffness: float) -> Array:
    return np.repeat([stiffness, _TURNING_STIFFNESS], 3)


def _apply(sim: Simulation, chain: Chain, force: Array) -> None:
    """An outside force at the TCP; MuJoCo takes it at the body's COM."""
    body = sim.data.body(chain.tcp)
    body.xfrc_applied[:3] = force
    body.xfrc_applied[3:] = pinocchio.skew(body.xpos - body.xipos) @ force


def _push(bench: Bench, sim: Simulation, stiffness: float, direction: Array) -> Iterator[Array]:
    """The TCP's offset from its goal while a force builds up and stays."""
    robot, chain = bench.robot, bench.chain
    sim.reset(bench.q)
    law, goal = Impedance(robot, chain, bench.q, _gains(stiffness), sim.dt), robot.tcp(chain, bench.q)
    for step in range(sim.steps(_PUSH_TIME + _SETTLE_TIME)):
        _apply(sim, chain, bench.force * minimum_jerk(step * sim.dt, _PUSH_TIME)[0] * direction)
        sim.step(law.torque(sim, goal, STILL, STILL))
        yield sim.position(chain) - goal.translation


def _slide(bench: Bench, length: float) -> Iterator[tuple[float, float, float]]:
    """The normal force, the drag, and the error along a surface that faces the hand and a ball at the TCP."""
    robot, chain = bench.robot, bench.chain
    X_WS = robot.tcp(chain, bench.q)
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
    sim.reset(bench.q)
    # Stiff enough that the drag takes up only half of the limit.
    stiffness = max(_LINE_STIFFNESS, 2 * _SURFACE_FRICTION * bench.force / LINE_LIMIT)
    law = Impedance(robot, chain, bench.q, _gains(stiffness), sim.dt, free=inward)
    integral = measured = 0.0
    for step in range(sim.steps(_PRESS_TIME + _SLIDE_TIME)):
        time = step * sim.dt
        wanted = bench.force * minimum_jerk(time, _PRESS_TIME / 2)[0]
        integral += _FORCE_GAIN * (wanted - measured) * sim.dt * (measured > 0)
        share, rate, _ = minimum_jerk(time - _PRESS_TIME, _SLIDE_TIME)
        goal = pinocchio.SE3(X_WS.rotation, X_WS.translation + length * share * along)
        sim.step(
            law.torque(
                sim, goal, length * rate * along, (wanted + integral + _FORCE_SHARE * (wanted - measured)) * inward
            )
        )
        sensed, error = sim.force_on(_PROBE), sim.position(chain) - goal.translation
        measured = float(-sensed @ inward)
        yield measured, float(-sensed @ along), norm(error - (error @ inward) * inward)
    bench.usage.add(sim)


def _give_way(bench: Bench, sim: Simulation, mass: float, damping: float, stiffness: float) -> Iterator[Array]:
    """The TCP's displacement under a step of force along all three axes at once."""
    robot, chain, force = bench.robot, bench.chain, bench.force * _DIAGONAL
    sim.reset(bench.q)
    law = Admittance(robot, chain, bench.q, mass, damping, stiffness, sim.dt)
    start = robot.position(chain, bench.q)
    for _ in range(sim.steps(_ADMITTANCE_TIME)):
        _apply(sim, chain, force)
        sim.step(law.torque(sim, force))
        yield sim.position(chain) - start


def _curve(label: str, sim: Simulation, values: Array) -> Curve:
    return Curve(label, list(sim.times(len(values))), list(values))
