"""`payload`: the mass that a pose can hold at the TCP, from the URDF, confirmed by hanging it on the MJCF."""

import math
from dataclasses import dataclass

import numpy as np

from openarm_validation.model.kinematics import GRAVITY
from openarm_validation.model.robot import Array
from openarm_validation.readers.manifest import Payload
from openarm_validation.trials.arm import poses
from openarm_validation.trials.arm.control import hold
from openarm_validation.trials.arm.plant import Plant, load_spec, watched
from openarm_validation.trials.arm.robot import Limb, Robot, robots_of
from openarm_validation.trials.inputs import within
from openarm_validation.trials.result import Cell, Curve, Limit, Panel, Table, TrialResult
from openarm_validation.trials.subject import Subject

BRACKET = 0.01  # the plant must hold this share less than the prediction, and give way under this share more
_HOLD_TIME, _GIVES_WAY = 0.3, 1e-4  # s, rad
# Beyond this many times the robot's own mass the load hangs along the links, and torque is not what limits it.
_MOST_LOAD = 10


@dataclass(frozen=True)
class Capacity:
    """In kg: 0 where the arm cannot hold itself, and infinite where the load turns no joint."""

    mass: float
    column: int


def capacity(robot: Robot, limb: Limb, q: Array, torques: Array, each: Array | None = None) -> Capacity:
    """m = min over joints of (τ − sign(u) g(q)) / |u|, where u = −Jᵀ g, or `each`, is the torque for a kilogram."""
    own, limit = robot.holding(q)[limb.columns], torques[limb.columns]
    if np.any(np.abs(own) > limit):
        return Capacity(0.0, int(limb.columns[np.argmax(np.abs(own) / limit)]))
    each = _per_kilogram(robot, limb, q) if each is None else each
    with np.errstate(divide="ignore"):
        masses = (limit - np.sign(each) * own) / np.abs(each)
    mass = float(masses.min())
    return Capacity(mass if mass < _MOST_LOAD * robot.mass else math.inf, int(limb.columns[masses.argmin()]))


@watched
def payload(
    subject: Subject,
    variant: str | None = None,
    arm: str | None = None,
    *,
    pose: poses.Pose | None = None,
    samples: int = 200,
    seed: int = 0,
) -> TrialResult:
    within("--samples", samples, 1, 100_000)
    within("--seed", seed, 0, 2**32)
    stated = subject.manifest.payload
    held: list[list[Cell]] = []
    spread: list[list[Cell]] = []
    published: list[list[Cell]] = []
    notes = ["The load is a point mass at the TCP, held still, with no help from friction or the joint stops."]
    curves: dict[str, list[Curve]] = {"rated": [], "peak": []}
    for robot in robots_of(subject, variant, arm):
        solid = Plant(robot, load_spec(robot))
        drawn = poses.sampled(solid, samples, seed)
        for limb in robot.limbs(arm):
            label, places = robot.label(limb), poses.chosen(robot, [limb], pose)
            notes += poses.collision_notes(solid, places)
            for rating, torques in (("rated", robot.rated), ("peak", robot.peak)):
                plant = Plant(robot, load_spec(robot, collisions=False), friction=False, stops=False)
                plant.strength[limb.columns] = np.minimum(plant.strength, torques)[limb.columns]
                for name, q in places.items():
                    found = capacity(robot, limb, q, torques)
                    joint = robot.joints[found.column] if found.mass < math.inf else None
                    held.append([label, name, rating, found.mass, joint, _confirmed(plant, limb, q, found)])
                masses = sorted(capacity(robot, limb, q, torques).mass for q in drawn)
                spread.append([label, rating, masses[0], masses[len(masses) // 2]])
                shown = masses[: math.ceil(0.9 * samples)]  # the rest runs off toward infinity
                curves[rating].append(Curve(label, shown, [100 * (1 - k / samples) for k in range(len(shown))]))
                if stated:
                    published.append([label, rating, *_beside(stated, rating, robot, limb, torques)])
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
        notes.append("Where the payload is inf the load hangs along the links, and no motor limits it.")
    wrong = tables[0].column("MuJoCo agrees").count(False)
    limit = Limit(f"payloads that MuJoCo does not confirm within {100 * BRACKET:g} %", wrong, "at most", 0)
    panels = [
        Panel(f"At {rating} torque", "payload, kg", "random poses that hold it, %", lines)
        for rating, lines in curves.items()
    ]
    return TrialResult("payload", subject.manifest.name, tables, [limit], notes, panels)


def _per_kilogram(robot: Robot, limb: Limb, q: Array) -> Array:
    return np.asarray(-GRAVITY @ robot.jacobian(limb, q)[:3])


def _confirmed(plant: Plant, limb: Limb, q: Array, found: Capacity) -> bool:
    """Whether the plant holds a little less, and the limiting joint gives way under a little more."""
    if found.mass == math.inf:
        return bool(_sag(plant, limb, q, plant.robot.mass).max() < _GIVES_WAY)
    holds = found.mass == 0 or _sag(plant, limb, q, (1 - BRACKET) * found.mass)[limb.columns].max() < _GIVES_WAY
    return bool(holds and _sag(plant, limb, q, (1 + BRACKET) * found.mass)[found.column] > _GIVES_WAY)


def _sag(plant: Plant, limb: Limb, q: Array, mass: float) -> Array:
    plant.load(mass, limb)
    plant.reset(q)
    hold(plant.robot.carrying(mass, limb), plant, q, _HOLD_TIME)
    return np.abs(plant.q - q)


def _beside(stated: Payload, rating: str, robot: Robot, limb: Limb, torques: Array) -> list[Cell]:
    """A maker seldom says where the load sits, so the kindest reading is given too: all of it at the last joint."""
    q = poses.named(robot, [limb], "reach")
    end_effector = float(robot.model.inertias[int(limb.columns[-1]) + 1].mass)
    counted = end_effector if stated.includes_end_effector else 0.0
    found, figure = capacity(robot, limb, q, torques), getattr(stated, rating)
    bare, loaded = (robot.with_end_effector(limb, mass) for mass in (0.0, 1.0))
    each = (loaded.holding(q) - bare.holding(q))[limb.columns]
    at_wrist = capacity(bare, limb, q, torques, each).mass - (end_effector - counted)
    computed = found.mass + counted
    return [end_effector, computed, robot.joints[found.column], figure, computed - figure, at_wrist]
