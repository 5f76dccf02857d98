"""`payload`: the mass that a pose can hold at the TCP, from the URDF, confirmed by hanging it on the MJCF."""

import math
from dataclasses import dataclass

import numpy as np

from openarm_validation.model.robot import Array
from openarm_validation.readers import manifest
from openarm_validation.results.values import at_most
from openarm_validation.trials.arm import poses
from openarm_validation.trials.arm.control import hold
from openarm_validation.trials.arm.options import Payload
from openarm_validation.trials.arm.robot import Chain, Robot, robots_of
from openarm_validation.trials.arm.simulation import Simulation, load_spec, watched
from openarm_validation.trials.result import Cell, Curve, Panel, Table, TrialResult

BRACKET = 0.01  # the simulation must hold this share less than the prediction, and give way under this share more
_HOLD_TIME, _GIVES_WAY = 0.3, 1e-4  # s, rad
# Beyond this many times the robot's own mass the load hangs along the links, and torque is not what limits it.
_MOST_LOAD = 10


@dataclass(frozen=True)
class Capacity:
    """In kg: 0 where the arm cannot hold itself, and infinite where the load turns no joint."""

    mass: float
    column: int


def capacity(robot: Robot, loaded: Robot, chain: Chain, q: Array, torques: Array) -> Capacity:
    """m = min over joints of (τ − sign(u) g(q)) / |u|, where u is the torque for the kilogram that `loaded` adds."""
    columns = robot.bearing(chain)
    own, limit = robot.holding(q)[columns], torques[columns]
    if np.any(np.abs(own) > limit):
        return Capacity(0.0, int(columns[np.argmax(np.abs(own) / limit)]))
    each = loaded.holding(q)[columns] - own
    with np.errstate(divide="ignore"):
        masses = (limit - np.sign(each) * own) / np.abs(each)
    mass = float(masses.min())
    return Capacity(mass if mass < _MOST_LOAD * robot.mass else math.inf, int(columns[masses.argmin()]))


@watched
def payload(options: Payload) -> TrialResult:
    subject, arm, samples = options.subject(), options.arm, options.samples
    stated = subject.manifest.payload
    held: list[list[Cell]] = []
    spread: list[list[Cell]] = []
    published: list[list[Cell]] = []
    notes = ["The load is a point mass at the TCP, held still, with no help from friction or the joint stops."]
    curves: dict[str, list[Curve]] = {"rated": [], "peak": []}
    for robot in robots_of(subject, options.variant, arm):
        solid = Simulation(robot, load_spec(robot))
        drawn = poses.sampled(solid, samples, options.seed)
        for chain in robot.chains(arm):
            label, places = robot.label(chain), poses.chosen(robot, [chain], options.pose)
            loaded, bearing = robot.carrying(1.0, chain), robot.bearing(chain)
            notes += poses.collision_notes(solid, places)
            for rating, torques in (("rated", robot.rated), ("peak", robot.peak)):
                sim = Simulation(robot, load_spec(robot, collisions=False), friction=False, stops=False)
                sim.strength[bearing] = np.minimum(sim.strength, torques)[bearing]
                for name, q in places.items():
                    found = capacity(robot, loaded, chain, q, torques)
                    joint = robot.joints[found.column] if found.mass < math.inf else None
                    held.append([label, name, rating, found.mass, joint, _confirmed(sim, chain, q, found)])
                masses = sorted(capacity(robot, loaded, chain, q, torques).mass for q in drawn)
                spread.append([label, rating, masses[0], masses[len(masses) // 2]])
                shown = masses[: math.ceil(0.9 * samples)]  # the rest runs off toward infinity
                curves[rating].append(Curve(label, shown, [100 * (1 - k / samples) for k in range(len(shown))]))
                if stated:
                    published.append([label, rating, *_against_published(stated, rating, robot, chain, torques)])
    tables = [
        Table("Payload", ("arm", "pose", "torque", "payload, kg", "limiting joint", "MuJoCo agrees"), held),
        Table(f"Over {samples} random poses", ("arm", "torque", "least, kg", "median, kg"), spread),
    ]
    if stated:
        columns = ("arm", "torque", "end effector, kg", "computed, kg", "limiting joint", "published, kg")
        counted = "with" if stated.includes_end_effector else "without"
        title = f"At full reach, {counted} the end effector (all that the last joint moves)"
        tables.append(Table(title, (*columns, "difference, kg", "if at the last joint, kg"), published))
        notes.append("The published figures are shown for comparison; they do not decide the result.")
    if math.inf in tables[0].column("payload, kg"):
        notes.append(f"A payload of inf is over {_MOST_LOAD} times the robot's mass, as when it hangs along the links.")
    wrong = tables[0].column("MuJoCo agrees").count(False)
    limit = at_most(f"payloads that MuJoCo does not confirm within {100 * BRACKET:g} %", wrong, 0)
    panels = [
        Panel(f"At {rating} torque", "payload, kg", "random poses that hold it, %", lines)
        for rating, lines in curves.items()
    ]
    return TrialResult("payload", subject.manifest.name, tables, [limit], notes, panels)


def _confirmed(sim: Simulation, chain: Chain, q: Array, found: Capacity) -> bool:
    """Whether the simulation holds a little less, and the limiting joint gives way under a little more."""
    if found.mass == math.inf:
        return bool(_sag(sim, chain, q, sim.robot.mass).max() < _GIVES_WAY)
    bearing = sim.robot.bearing(chain)
    holds = found.mass == 0 or _sag(sim, chain, q, (1 - BRACKET) * found.mass)[bearing].max() < _GIVES_WAY
    return bool(holds and _sag(sim, chain, q, (1 + BRACKET) * found.mass)[found.column] > _GIVES_WAY)


def _sag(sim: Simulation, chain: Chain, q: Array, mass: float) -> Array:
    sim.load(mass, chain)
    sim.reset(q)
    hold(sim.robot.carrying(mass, chain), sim, q, _HOLD_TIME)
    return np.abs(sim.q - q)


def _against_published(stated: manifest.Payload, rating: str, robot: Robot, chain: Chain, torques: Array) -> list[Cell]:
    """A maker seldom says where the load sits, so the kindest reading is given too: all of it at the last joint."""
    q = poses.named(robot, [chain], "reach")
    end_effector = float(robot.model.inertias[robot.last_joint(chain)].mass)
    counted = end_effector if stated.includes_end_effector else 0.0
    found, figure = capacity(robot, robot.carrying(1.0, chain), chain, q, torques), getattr(stated, rating)
    bare, loaded = (robot.with_end_effector(chain, mass) for mass in (0.0, 1.0))
    at_wrist = capacity(bare, loaded, chain, q, torques).mass - (end_effector - counted)
    computed = found.mass + counted
    return [end_effector, computed, robot.joints[found.column], figure, computed - figure, at_wrist]
