"""`slip`: how hard a held object can be accelerated, in theory and in ever faster moves."""

import copy
from dataclasses import dataclass, replace

import numpy as np

from openarm_validation.model.robot import Array
from openarm_validation.results.values import Measure, at_least, at_most
from openarm_validation.text.errors import InputError
from openarm_validation.trials.friction import FrictionBudget, shortest_move
from openarm_validation.trials.gripper.bench import DOWN, SETTLE, Bench
from openarm_validation.trials.gripper.hand import HandModel, find_hand
from openarm_validation.trials.gripper.options import Slip
from openarm_validation.trials.gripper.rig import Load
from openarm_validation.trials.gripper.wedge import contact_centres, grasp_budget
from openarm_validation.trials.motion import MINIMUM_JERK_PEAK
from openarm_validation.trials.result import Cell, Curve, Panel, Table, TrialResult

SLIDING = 1e-3  # m/s; ten times the creep that `audit` allows
_ACROSS = np.array([1.0, 0.0, 0.0])  # level, and in the plane of the pads
_PLANNED = (0.5, 0.7, 0.85, 1.0, 1.15, 1.3, 1.5, 2.0, 3.0)  # of the largest acceleration that theory allows
_LOADS = np.arange(0.5, 1.5, 0.0025)  # of the weight that theory allows
_HALVINGS = 6
_ONSET_TOLERANCE = 3.0  # %
_LEAST_STEPS = 60  # in one move; a quicker one gets a shorter time step
_LONGEST = 20.0  # s


@dataclass(frozen=True)
class Run:
    duration: float
    planned: float
    delivered: float
    used: float
    """The largest share of the friction budget that the delivered acceleration took."""
    slip: float
    coulomb_slip: float
    outcome: str

    def as_row(self) -> list[Cell]:
        slips = [None if self.outcome == "dropped" else round(each * 1e3, 3) for each in (self.slip, self.coulomb_slip)]
        peaks = [round(self.planned, 2), round(self.delivered, 2), round(100 * self.used, 1)]
        return [round(self.duration, 4), *peaks, *slips, self.outcome]


def coulomb_slip(accelerations: Array, step: float, budget: FrictionBudget) -> float:
    """How far a point mass slides between ideal pads, which take up to 2μN·step of its momentum in each step."""
    velocity, position, farthest = 0j, 0j, 0.0
    for x, _, z in accelerations.tolist():
        velocity += complex(-x, budget.gravity - z) * step
        if velocity:
            velocity *= max(1 - budget.limit(velocity.real, velocity.imag) / budget.mass * step / abs(velocity), 0)
        position += velocity * step
        farthest = max(farthest, abs(position))
    return farthest


class Grasp:
    """A cube held still, from which every move starts afresh."""

    def __init__(self, hand: HandModel, task: Slip, width: float) -> None:
        cube = Load.block(hand, width, width, task.mass)
        bench = self._closed(hand, task, cube)
        if hand.shape.turn and bench.jaw_forces().all():  # the budget is for a load that does not twist the cube out
            between = contact_centres(bench)[0].mean(axis=0)
            bench = self._closed(hand, task, replace(cube, com=between - cube.seat.centre))
        self.bench, self.budget = bench, grasp_budget(bench, task.mass)
        self._settled, self._timestep = copy.copy(bench.data), float(bench.model.opt.timestep)

    @staticmethod
    def _closed(hand: HandModel, task: Slip, cube: Load) -> Bench:
        bench = Bench(hand, cube, moving=True)
        if task.friction is not None:
            bench.model.geom_friction[:, 0] = task.friction
        bench.grasp(task.force)
        return bench

    def _restart(self, gravity: float, duration: float) -> None:
        self.bench.data = copy.copy(self._settled)
        self.bench.model.opt.gravity = gravity * DOWN
        self.bench.model.opt.timestep = min(self._timestep, duration / _LEAST_STEPS)

    def move(self, direction: Array, distance: float, acceleration: float) -> Run:
        bench, duration = self.bench, shortest_move(distance, acceleration)
        if duration > _LONGEST:
            raise InputError(
                f"a move of {distance:g} m would take {duration:.3g} s; give a lighter mass or a shorter move"
            )
        self._restart(self.budget.gravity, duration)
        carried = bench.carry(direction * distance, duration, min(duration, SETTLE))
        dropped = not bench.jaw_forces().all() and carried.slip_speed[-1] > SLIDING
        return Run(
            duration,
            MINIMUM_JERK_PEAK * distance / duration**2,
            float((carried.acceleration @ direction).max()),
            max(self.budget.used(x, y, -z) for x, y, z in carried.acceleration.tolist()),
            float(np.linalg.norm(carried.slip, axis=1).max()),
            coulomb_slip(carried.acceleration, bench.model.opt.timestep, self.budget),
            "dropped" if dropped else "slipped" if carried.slip_speed.max() > SLIDING else "held",
        )

    def static_capacity(self) -> tuple[float, str]:
        """Gravity rises until the cube slides. Returns the last weight, as a mass, and what the cube does under it."""
        budget = self.budget
        self._restart(0, np.inf)
        for share in _LOADS:
            self.bench.model.opt.gravity = share * budget.force / budget.mass * DOWN
            self.bench.run(10 * self._timestep)
            if np.linalg.norm(self.bench.data.qvel[-6:-3] - self.bench.data.qvel[:3]) > SLIDING:
                outcome = "starts to slide" if share > _LOADS[0] else "already slides"
                return float(share * budget.static_capacity), outcome
        return float(_LOADS[-1] * budget.static_capacity), "still holds"


def _onset(grasp: Grasp, direction: Array, distance: float, runs: list[Run]) -> list[Run]:
    """More runs, closing in on the boundary between the last that held and the first that did not."""
    first = next((index for index, run in enumerate(runs) if run.outcome != "held"), 0)
    if not first:
        return []
    low, high, more = runs[first - 1].planned, runs[first].planned, []
    for _ in range(_HALVINGS):
        more.append(run := grasp.move(direction, distance, (low + high) / 2))
        low, high = (run.planned, high) if run.outcome == "held" else (low, run.planned)
    return more


def _series(
    grasp: Grasp, name: str, direction: Array, distance: float, most: float
) -> tuple[Table, list[Measure], Panel]:
    runs = [grasp.move(direction, distance, share * most) for share in _PLANNED]
    every = sorted(runs + _onset(grasp, direction, distance, runs), key=lambda run: run.used)
    earliest = min((100 * run.used for run in every if run.outcome != "held"), default=np.nan)
    latest = max((100 * run.used for run in every if run.outcome == "held"), default=np.nan)
    limits = [
        at_least(f"{name}: least budget used by a move that slipped", earliest, 100 - _ONSET_TOLERANCE, "%"),
        at_most(f"{name}: most budget used by a move that held", latest, 100 + _ONSET_TOLERANCE, "%"),
    ]
    columns = ["time, s", "planned, m/s²", "delivered, m/s²", "budget used, %", "slip, mm", "ideal slip, mm", "outcome"]
    kept = [run for run in every if run.outcome != "dropped"]
    used, slips = [100 * run.used for run in kept], [run.slip * 1e3 for run in kept]
    curves = [
        Curve("ideal Coulomb friction", used, [run.coulomb_slip * 1e3 for run in kept]),
        Curve("measured", used, slips, "points"),
        Curve("the budget", [100, 100], [0, max(slips, default=1)], "dashed"),
    ]
    title = f"{name.capitalize()} {distance:g} m"
    return Table(title, columns, [run.as_row() for run in runs]), limits, Panel(title, columns[3], "slip, mm", curves)


def _budget_table(budget: FrictionBudget, task: Slip, width: float) -> Table:
    up, side = budget.upward, budget.sideways
    rows = [
        ("normal force on each pad N, N", budget.normal_force),
        ("friction μ", budget.friction),
        (f"friction budget {'in the wedge' if budget.outline else '2μN'}, N", budget.force),
        ("static capacity, kg", budget.static_capacity),
        ("largest upward acceleration, m/s²", up),
        ("largest sideways acceleration, m/s²", side),
        (f"shortest lift of {task.lift:g} m, s", shortest_move(task.lift, up) if up else None),
        (f"shortest carry of {task.carry:g} m, s", shortest_move(task.carry, side) if side else None),
    ]
    rounded = [(name, value and float(f"{value:.4g}")) for name, value in rows]
    return Table(f"Holding a {width * 1e3:.4g} mm cube of {task.mass:g} kg", ["quantity", "value"], rounded)


def slip(task: Slip) -> TrialResult:
    hand = find_hand(task.subject(), task.variant, task.arm, task.exact)
    width = hand.cube_side(task.width)
    grasp = Grasp(hand, task, width)
    budget = grasp.budget
    tables = [_budget_table(budget, task, width)]
    limits = [at_least("static capacity over the mass", budget.static_capacity / task.mass, 1)]
    if not (budget.upward and budget.sideways):
        return TrialResult("slip", hand.label, tables, limits, ["The grip cannot hold this mass still."])
    capacity, outcome = grasp.static_capacity()
    notes = [f"At rest the cube {outcome} under the weight of {capacity:.4g} kg."]
    if budget.outline:
        notes.append(
            "The pads tilt, so the budget depends on the direction. The cube's COM is put between the contacts."
        )
    panels: list[Panel] = []
    error = 100 * abs(capacity / budget.static_capacity - 1)
    limits.append(at_most("error of the static capacity", error, _ONSET_TOLERANCE, "%"))
    safe, advice = budget.with_margin(task.margin), []
    for name, direction, distance, most, allowed in [
        ("lift", -DOWN, task.lift, budget.upward, safe.upward),
        ("carry", _ACROSS, task.carry, budget.sideways, safe.sideways),
    ]:
        table, some, panel = _series(grasp, name, direction, distance, most)
        tables, limits, panels = [*tables, table], limits + some, [*panels, panel]
        if allowed:
            run = grasp.move(direction, distance, allowed)
            if run.delivered > allowed:  # the margin is to hold for what the servo delivers, not just for the plan
                run = grasp.move(direction, distance, allowed**2 / run.delivered)
            advice.append([f"{name} {distance:g} m", *run.as_row()[:4], run.outcome])
    if advice:
        columns = ["move", *tables[-1].columns[:4], "outcome"]
        tables.append(Table(f"Fastest safe moves with a margin of {task.margin:g}", columns, advice))
        limits.append(at_most("safe moves that did not hold", sum(row[-1] != "held" for row in advice), 0))
        notes.append("These are the grip's limits. The arm's motors may not reach them.")
    else:
        notes.append(f"No move has a margin of {task.margin:g}: that needs a mass below {safe.static_capacity:.4g} kg.")
    return TrialResult("slip", hand.label, tables, limits, notes, panels)
