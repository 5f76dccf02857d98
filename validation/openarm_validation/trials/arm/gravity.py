"""`gravity`: with the URDF's gravity torque alone and no joint friction, the arm stays where it is put."""

import numpy as np

from openarm_validation.model.robot import Array
from openarm_validation.results.values import at_most
from openarm_validation.trials.arm.options import Gravity
from openarm_validation.trials.arm.poses import sampled
from openarm_validation.trials.arm.robot import robots_of
from openarm_validation.trials.arm.simulation import Simulation, Usage, load_spec, watched
from openarm_validation.trials.result import Cell, Curve, Panel, Table, TrialResult

DURATION = 0.5
DRIFT_LIMIT = 1e-3  # rad; a gram at the end of a 0.6 m arm gives more
TORQUE_LIMIT = 1e-4  # N·m


@watched
def gravity(options: Gravity) -> TrialResult:
    subject, poses, extra_mass = options.subject(), options.poses, options.extra_mass
    rows: list[list[Cell]] = []
    limits, curves, usage = [], [], Usage()
    notes = ["Dry friction, damping, joint stops and contacts are off, so only the motors hold the arm."]
    for robot in robots_of(subject, options.variant):
        notes += robot.unit_notes("N for N·m and mm for mrad")
        places = [robot.home, *sampled(Simulation(robot, load_spec(robot)), poses, options.seed)][:poses]
        sim = Simulation(robot, load_spec(robot, collisions=False), friction=False, stops=False)
        if extra_mass:
            sim.load(extra_mass, *robot.chains())
        torques, gaps, drifts = np.abs([_release(sim, q) for q in places]).transpose(1, 0, 2)
        usage.add(sim)
        for j, drive in enumerate(robot.drives):
            rows.append([robot.name, drive.joint, torques[:, j].max(), gaps[:, j].max(), 1e3 * drifts[:, j].max()])
        limits += [
            at_most(f"{robot.name}: drift in {DURATION} s", 1e3 * drifts.max(), 1e3 * DRIFT_LIMIT, "mrad"),
            at_most(f"{robot.name}: torque, URDF against MJCF", gaps.max(), TORQUE_LIMIT, "N·m"),
        ]
        shown = np.maximum(drifts.max(axis=1), 1e-12)  # zero has no logarithm
        curves.append(Curve(robot.name, range(poses), np.log10(1e3 * shown), "points"))
    curves.append(Curve("limit", [0, poses - 1], np.log10([1e3 * DRIFT_LIMIT] * 2), "dashed"))
    columns = ("variant", "joint", "gravity torque, N·m", "URDF against MJCF, N·m", "drift, mrad")
    if extra_mass:
        notes.append(f"Each TCP carries {extra_mass:g} kg that the controller does not know of.")
    return TrialResult(
        "gravity",
        subject.manifest.name,
        [Table(f"Largest over home and {poses - 1} random poses", columns, rows)],
        [*limits, *usage.limits()],
        notes,
        [Panel(f"Largest joint drift in {DURATION} s", "pose", "log₁₀ of drift in mrad", curves)],
    )


def _release(sim: Simulation, q: Array) -> tuple[Array, Array, Array]:
    """For each joint: the URDF's torque, its difference from MuJoCo's, and the largest drift."""
    robot = sim.robot
    sim.reset(q)
    torque, drift = robot.holding(q), robot.rest
    gap = torque - sim.bias
    for _ in range(sim.steps(DURATION)):
        sim.step(robot.holding(sim.q))
        drift = np.maximum(drift, np.abs(sim.q - q))
    return torque, gap, drift
