"""`grasps`: plan grasps on a mesh, rank them, and lift the object by the best."""

from dataclasses import dataclass

import numpy as np

from openarm_validation.model.kinematics import angle_between, inverse, pose
from openarm_validation.model.robot import Array
from openarm_validation.results.values import at_least, at_most
from openarm_validation.text.errors import InputError, unknown
from openarm_validation.trials.gripper.antipodal import STAGES, UP, Grasp, Jaws, clearance, plan_grasps
from openarm_validation.trials.gripper.bench import SETTLE, Bench
from openarm_validation.trials.gripper.hand import HandModel, find_hand
from openarm_validation.trials.gripper.options import MASSES, UNITS, Grasps
from openarm_validation.trials.gripper.rig import Load, wxyz
from openarm_validation.trials.gripper.surface import Solid, columns, moved, read_solid, sample
from openarm_validation.trials.result import Cell, Curve, Panel, Table, TrialResult

HEIGHT, DURATION = 0.1, 0.5  # of the lift, in m and s
MOST_SLIP, MOST_TURN = 1.0, 2.0  # mm, degrees
_CLOSING = 0.1  # s
_CELLS = np.arange(-5, 6, 2)  # the columns' edges, in half pads from the pads' middle


@dataclass(frozen=True)
class Lift:
    """Of the object against the hand, from the closed grasp to the end: in mm at the pads, and in degrees."""

    force: float
    slip: float
    turn: float
    dropped: bool

    @property
    def outcome(self) -> str:
        return "dropped" if self.dropped else "held" if self.slip <= MOST_SLIP and self.turn <= MOST_TURN else "slipped"


def _load(solid: Solid, mass: float, hand: HandModel, grasp: Grasp) -> Load:
    """MuJoCo collides convex shapes only, so a hollow object's hull would be gripped where there is nothing."""
    X_GO = inverse(grasp.X_OG)
    triangles = moved(solid.triangles, X_GO)
    if solid.convex:
        hulls = [np.unique(triangles.reshape(-1, 3), axis=0)]
    else:
        x_edges, z_edges = np.outer(hand.shape.face * 1.05, _CELLS)
        hulls = list(columns(triangles, x_edges, z_edges, grasp.width / 2 + clearance(hand)))
    inertia = mass * X_GO[:3, :3] @ solid.gyration @ X_GO[:3, :3].T
    return Load(grasp.seat, mass, moved(solid.com, X_GO), inertia, hulls=hulls)


def lift(solid: Solid, mass: float, hand: HandModel, grasp: Grasp) -> Lift:
    """The object has no weight until the jaws have closed, as if it stood on a table without friction."""
    bench, up = Bench(hand, _load(solid, mass, hand, grasp), moving=True), UP @ grasp.X_OG[:3, :3]
    bench.grasp(closing=_CLOSING)
    force, before = float(bench.jaw_forces().mean()), bench.load_pose()
    bench.model.opt.gravity = -hand.gravity * up
    bench.carry(HEIGHT * up, DURATION, 2 * SETTLE)
    change = inverse(before) @ bench.load_pose()
    slip, turn = np.linalg.norm(change[:3, 3]), angle_between(change[:3, :3], np.eye(3))
    return Lift(
        force, float(slip * 1e3), float(np.degrees(turn)), bool(slip > hand.shape.face.min()) and not bench.touches()
    )


def _tables(hand: HandModel, grasps: list[Grasp], lifts: list[Lift]) -> list[Table]:
    ranked: list[list[Cell]] = []
    poses: list[list[Cell]] = []
    for rank, (grasp, lifted) in enumerate(zip(grasps, lifts, strict=False), 1):
        holds = round(grasp.weight_held(lifted.force) / hand.gravity, 2)
        motion = [None if lifted.dropped else round(each, 3) for each in (lifted.slip, lifted.turn)]
        measures = [round(grasp.quality, 4), round(grasp.width * 1e3, 2), round(lifted.force, 2), holds]
        ranked.append([rank, *measures, *motion, lifted.outcome])
        X_OH = grasp.X_OG @ pose(np.eye(3), -grasp.seat.centre) @ hand.shape.X_GH
        poses.append([rank, *np.r_[X_OH[:3, 3], wxyz(X_OH[:3, :3])].round(6).tolist()])
    headings = ["quality ε", "width, mm", "jaw force, N", "holds, kg", "slip, mm", "turn, °", "outcome"]
    return [
        Table(f"The best, lifted {HEIGHT:g} m in {DURATION:g} s", ["rank", *headings], ranked),
        Table(
            f"Poses of {hand.link} in the mesh's frame", ["rank", "x, m", "y, m", "z, m", "qw", "qx", "qy", "qz"], poses
        ),
    ]


def _sketch(hand: HandModel, grasp: Grasp) -> Array:
    """From one pad back to the hand and out to the other, in mm."""
    y, z = grasp.width / 2, hand.shape.X_GH[2, 3]
    return moved(np.array([[0, y, 0], [0, y, z], [0, -y, z], [0, -y, 0]]), grasp.X_OG) * 1e3


def _panels(solid: Solid, hand: HandModel, grasps: list[Grasp]) -> list[Panel]:
    cloud = sample(solid.triangles, 3000, np.random.default_rng(0))[0] * 1e3
    panels = []
    for title, (a, b) in {"Front": (0, 2), "Side": (1, 2), "Top": (0, 1)}.items():
        curves = [Curve("surface", cloud[:, a], cloud[:, b], "cloud")]
        for rank, line in enumerate((_sketch(hand, grasp) for grasp in grasps), 1):
            curves.append(Curve(f"grasp {rank}", line[:, a], line[:, b]))
        panels.append(Panel(title, f"{'xyz'[a]}, mm", f"{'xyz'[b]}, mm", curves, equal_axes=True))
    return panels


def grasps(search: Grasps) -> TrialResult:
    if search.unit not in UNITS:
        raise InputError(f"--unit: {unknown('unit', search.unit, UNITS)}")
    if search.mass is not None and search.density is not None:
        raise InputError("give --mass or --density, not both")
    path, hand = search.mesh, find_hand(search.subject(), search.variant, search.arm, search.exact)
    solid = read_solid(path, UNITS[search.unit])
    extent = np.ptp(solid.points, axis=0)
    size = " × ".join(f"{float(f'{length * 1e3:.4g}'):g}" for length in extent)
    mass = (search.density or 1000) * solid.volume if search.mass is None else search.mass
    jaws = Jaws.from_hand(hand)
    found, counts = plan_grasps(solid, jaws, search.samples, search.seed, search.table)
    best = found[: search.lifts]
    if best and not MASSES[0] <= mass <= MASSES[1]:
        raise InputError(f"{path}: {size} mm weigh {mass:.3g} kg; give a --mass from {MASSES[0]:g} to {MASSES[1]:g} kg")
    lifts = [lift(solid, mass, hand, grasp) for grasp in best]
    tables = [Table(f"Candidates on {size} mm, {mass:.4g} kg", ["stage", "left"], [(s, counts[s]) for s in STAGES])]
    limits = [at_least("grasps in force closure", len(found), 1)]
    notes = [f"The pads have μ = {jaws.friction:.3g} and {jaws.torsion * 1e3:.3g} mm of torsional friction."]
    if solid.is_doubled():
        notes.append("The mesh has shells that overlap. What they share counts twice in its volume and centre of mass.")
    if lifts:
        tables += _tables(hand, best, lifts)
        limits.append(at_most("slip of the best grasp", lifts[0].slip, MOST_SLIP, "mm"))
        limits.append(at_most("turn of the best grasp", lifts[0].turn, MOST_TURN, "°"))
    elif counts[STAGES[2]]:
        notes.append("Try more --samples" + (", or --no-table." if search.table else "."))
    elif counts[STAGES[1]]:
        notes.append(f"The object is wider than the {jaws.widest * 1e3:.3g} mm that the jaws can close on.")
    if not 0.01 < extent.max() / hand.shape.widest < 20:
        notes.append(f"The object measures {size} mm and the jaws open {hand.shape.widest * 1e3:.3g} mm: check --unit.")
    panels = _panels(solid, hand, best)
    return TrialResult("grasps", f"{path.name} in {hand.label}", tables, limits, notes, panels)
