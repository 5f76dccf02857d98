"""`audit`: the checklist "Preventing slip" of MuJoCo's manual, read from the compiled model and a live grasp."""

from dataclasses import dataclass
from typing import Any

import mujoco
import numpy as np

from openarm_validation.model.kinematics import norm
from openarm_validation.model.robot import Array
from openarm_validation.results.values import Measure, at_least, at_most
from openarm_validation.text.errors import InputError
from openarm_validation.trials.friction import FrictionBudget
from openarm_validation.trials.gripper.bench import DOWN, SETTLE, Bench, Touch
from openarm_validation.trials.gripper.hand import HandModel, Names, find_hand, load_hand
from openarm_validation.trials.gripper.options import Audit
from openarm_validation.trials.gripper.rig import Load
from openarm_validation.trials.gripper.wedge import grasp_budget
from openarm_validation.trials.result import Curve, Panel, Table, TrialResult

CREEP_LIMIT = 0.1  # mm/s
_SAMPLES = 100
_NOSLIP_ITERATIONS = 3


@dataclass(frozen=True)
class Item:
    limit: Measure
    found: str
    remedy: str


@dataclass(frozen=True, eq=False)
class Hold:
    """A cube pinched at rest. `touches` and `budget` are from before it has any weight."""

    touches: list[Touch]
    budget: FrictionBudget
    times: Array
    crept: Array
    """How far the cube is from where it had settled under its weight."""
    forces: Array
    dropped: bool

    @property
    def creep(self) -> float:
        """In mm/s; infinite if it fell."""
        return np.inf if self.dropped else float(1e3 * self.crept[-1] / self.times[-1])

    @property
    def creep_text(self) -> str:
        return "the cube falls out" if self.dropped else f"{self.creep:.2g} mm/s"


def _hold(hand: HandModel, mass: float, width: float, force: float | None, seconds: float, noslip: bool) -> Hold:
    bench = Bench(hand, cube := Load.block(hand, width, width, mass))
    if noslip:
        bench.model.opt.noslip_iterations = _NOSLIP_ITERATIONS
    bench.grasp(force)
    touches, budget = bench.touches(), grasp_budget(bench, mass)
    bench.model.opt.gravity = hand.gravity * DOWN
    rows = []
    for wait in [SETTLE, *[seconds / _SAMPLES] * _SAMPLES]:
        bench.run(wait)
        place = bench.load_pose()[:3, 3]
        rows.append((bench.data.time, place, bench.jaw_forces().mean()))
        if (dropped := norm(place - cube.seat.centre) > 2 * width) and len(rows) > 1:
            break
    times, places, forces = map(np.array, zip(*rows, strict=True))
    return Hold(touches, budget, times - times[0], np.linalg.norm(places - places[0], axis=1), forces, dropped)


def _contact_items(hold: Hold, turn: bool) -> list[Item]:
    on_pads = [touch for touch in hold.touches if touch.on_pad]
    points = [sum(touch.side == side for touch in on_pads) for side in (0, 1)]
    priority = min((int(touch.priority) for touch in on_pads), default=0)
    dimension = min((touch.dimension for touch in on_pads), default=0)
    torsion = min((touch.torsion for touch in on_pads), default=0.0)
    budget, weight = hold.budget.force, hold.budget.mass * hold.budget.gravity
    flat = 2 if turn else 3  # a pad that tilts meets the cube along an edge
    return [
        Item(
            at_least("normal force", budget / weight, 2, "× weight"),
            f"{hold.budget.normal_force:.4g} N holds {budget:.4g} N; the weight is {weight:.4g} N",
            "raise the actuator's gain or force range",
        ),
        Item(
            at_least("sliding friction", hold.budget.friction, 0.5),
            f"μ = {hold.budget.friction:.3g} in the contacts",
            "raise the pads' first `friction` coefficient",
        ),
        Item(
            at_least("priority", priority, 1),
            f"pads have priority {priority}",
            'give the pads priority="1", so that their parameters count whatever they touch',
        ),
        Item(
            at_least("torsional friction", torsion * 1e3, 0.1, "mm"),
            f"condim {dimension}" + (f", {torsion * 1e3:.3g} mm" if dimension > 3 else ""),
            'give the pads condim="4" and a second `friction` coefficient',
        ),
        Item(
            at_least("contact points", min(points), flat, "on each pad"),
            f"{points[0]} and {points[1]}",
            "use flat boxes as pads, and leave multiccd and nativeccd enabled",
        ),
    ]


def _option_items(option: Any) -> list[Item]:
    integrator = mujoco.mjtIntegrator(option.integrator).name.removeprefix("mjINT_").lower()
    implicit = integrator in ("implicit", "implicitfast", "discrete")
    cone = mujoco.mjtCone(option.cone).name.removeprefix("mjCONE_").lower()
    flags = {"multiccd": mujoco.mjtDisableBit.mjDSBL_MULTICCD, "nativeccd": mujoco.mjtDisableBit.mjDSBL_NATIVECCD}
    disabled = [name for name, bit in flags.items() if option.disableflags & int(bit)]
    return [
        Item(
            at_most("collision flags", len(disabled), 0, "disabled"),
            f"{' and '.join(disabled)} disabled" if disabled else "multiccd and nativeccd enabled",
            "leave multiccd and nativeccd enabled",
        ),
        Item(at_least("integrator", implicit, 1, "implicit"), integrator, 'set integrator="implicitfast"'),
        Item(at_least("cone", cone == "elliptic", 1, "elliptic"), cone, 'set cone="elliptic"'),
        Item(at_least("impratio", option.impratio, 10), f"{option.impratio:g}", 'set impratio="10"'),
    ]


def _hold_items(hold: Hold, noslip: Hold, iterations: int) -> list[Item]:
    ripple = np.nan if hold.dropped or not hold.forces.any() else 100 * np.ptp(hold.forces) / hold.forces.mean()
    needed = not iterations and noslip.creep <= CREEP_LIMIT < hold.creep
    return [
        Item(
            at_most("vibration", ripple, 1, "%"),
            hold.creep_text if hold.dropped else f"the normal force varies by {ripple:.2f} %",
            "hold the cube first" if hold.dropped else "shorten the time step, or add armature to the fingers",
        ),
        Item(
            at_most("noslip", needed, 0, "needed but off"),
            f"{iterations} iterations" if iterations else f"off; with it, {noslip.creep_text}",
            f'set noslip_iterations="{_NOSLIP_ITERATIONS}", if the cone and impratio are not enough',
        ),
        Item(at_most("creep", hold.creep, CREEP_LIMIT, "mm/s"), hold.creep_text, "fix what fails above"),
    ]


def _hand(options: Audit) -> HandModel:
    if options.mjcf is None:
        if options.joint or options.actuator or options.pad:
            raise InputError("--joint, --actuator and --pad name the parts of an MJCF; give that file too")
        return find_hand(options.subject(), options.variant, options.arm, options.exact)
    if options.robot or options.variant or options.arm or options.exact:
        raise InputError("--robot, --variant, --arm and --exact choose from a robot.json, and do not go with an MJCF")
    return load_hand(
        options.mjcf, Names(options.joint or (), options.actuator or (), options.pad or ()), str(options.mjcf)
    )


def audit(options: Audit) -> TrialResult:
    hand, mass, force, seconds = _hand(options), options.mass, options.force, options.seconds
    width = hand.cube_side(options.width)
    option = hand.model.opt
    hold = _hold(hand, mass, width, force, seconds, noslip=False)
    noslip = hold if option.noslip_iterations else _hold(hand, mass, width, force, seconds, noslip=True)
    items = [
        *_contact_items(hold, hand.shape.turn),
        *_option_items(option),
        *_hold_items(hold, noslip, option.noslip_iterations),
    ]
    title = f"Pinching a {width * 1e3:.4g} mm cube of {mass:g} kg for {seconds:g} s"
    table = Table(title, ["check", "found", "passed"], [(i.limit.name, i.found, i.limit.passed) for i in items])
    shown = {"as the model is": hold} | ({} if noslip is hold else {"with noslip": noslip})
    curves = [Curve(label, each.times, 1e3 * each.crept) for label, each in shown.items()]
    notes = [f"For {item.limit.name}: {item.remedy}." for item in items if not item.limit.passed]
    panel = Panel(title, "time, s", "creep, mm", curves)
    return TrialResult("audit", hand.label, [table], [item.limit for item in items], notes, [panel])
