"""`grip`: the jaws' force against the object's width, opening from closed, and the servo's step response."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import expm

from openarm_validation.model.robot import Array
from openarm_validation.readers.manifest import Gripper
from openarm_validation.results.values import Measure, at_most
from openarm_validation.text.errors import InputError
from openarm_validation.trials.gripper.bench import SETTLE, Bench
from openarm_validation.trials.gripper.hand import HandModel, find_hand, gripper_of
from openarm_validation.trials.gripper.options import Grip
from openarm_validation.trials.gripper.rig import Load
from openarm_validation.trials.result import Curve, Panel, Table, TrialResult

_TOLERANCE = 1.0  # %
_WIDTHS = np.arange(1, 12) / 11  # of the widest
_BLOCK_MASS = 0.1
_STEP = 0.05  # of the stroke, and of the error that saturates the servo if that is less
_FINE = 10  # substeps, so that the fit finds the model's parameters and not the integrator's
# The integrator treats part of the damping explicitly, which shifts a response by about one time step.
_RESPONSE_TOLERANCE = 5.0  # % of the step

Part = tuple[Table, list[Measure], Panel]


@dataclass(frozen=True)
class Servo:
    """Both fingers as one mass: m q̈ + c q̇ + k (q − target) = 0."""

    mass: float
    damping: float
    stiffness: float

    def response(self, times: Array) -> Array:
        """To a unit step, at evenly spaced times from zero."""
        advance = expm(np.array([[0, 1], [-self.stiffness / self.mass, -self.damping / self.mass]]) * times[1])
        errors = [np.array([-1.0, 0.0])]
        for _ in times[1:]:
            errors.append(advance @ errors[-1])
        return np.asarray(1 + np.array(errors)[:, 0])


def _bench(hand: HandModel, load: Load | None = None) -> Bench:
    bench = Bench(hand, load)
    bench.model.dof_frictionloss[bench.dofs] = 0
    return bench


def _command(bench: Bench, control: float) -> None:
    bench.data.actuator(bench.hand.actuators[0]).ctrl = control


def _percent(measured: Array | float, expected: Array | float) -> float:
    return float(100 * np.abs(np.asarray(measured) / expected - 1).max())


def _pressed(hand: HandModel, width: float, fixed: bool, control: float) -> Array:
    bench = _bench(hand, Load.block(width, 4 * hand.face.max(), _BLOCK_MASS, fixed))
    bench.place(hand.travel_at(width))
    _command(bench, control)
    bench.run(2 * SETTLE)
    return bench.jaw_forces()


def _jaw_force(hand: HandModel, gripper: Gripper, widths: Array, target: float | None) -> Array:
    """Half the servo's pull kp (q − target), up to its limit."""
    pull = np.full_like(widths, np.inf) if target is None else gripper.kp * ((widths - hand.closed_gap) / 2 - target)
    return np.asarray(np.minimum(pull, gripper.force_limit) / 2)


def _forces(hand: HandModel, gripper: Gripper, target: float | None) -> Part:
    """With no `target` the actuator is a force source, driven to its limit."""
    least = hand.closed_gap + 2 * max(target or 0, 0)
    widths = least + _WIDTHS * (hand.widest - least)
    predicted = _jaw_force(hand, gripper, widths, target)
    control = -gripper.force_limit if target is None else target
    fixed, free = (np.array([_pressed(hand, w, held, control) for w in widths]) for held in (True, False))
    limits = []
    for name, forces in {"fixed": fixed, "free": free}.items():
        unequal = np.abs(forces[:, 0] - forces[:, 1]) / predicted
        limits += [
            at_most(f"force error, {name} block", _percent(forces, predicted[:, None]), _TOLERANCE, "%"),
            at_most(f"asymmetry, {name} block", 100 * unequal.max(), _TOLERANCE, "%"),
        ]
    # A pad that sinks in takes a little of the servo's error away, so widths just past the knee do not count.
    if (saturated := _jaw_force(hand, gripper, 0.99 * widths, target) == gripper.force_limit / 2).any():
        # A fixed block may take unequal shares, which have their own limit.
        error = _percent(np.c_[free, fixed.mean(axis=1)][saturated], gripper.force_limit / 2)
        limits.append(at_most(f"error from {gripper.force_limit / 2:g} N at saturation", error, 0.01, "%"))
    aim = "full force" if target is None else f"target {target * 1e3:g} mm"
    table = Table(
        f"Force on each jaw, {aim}",
        ["width, mm", "predicted, N", "fixed 1, N", "fixed 2, N", "free 1, N", "free 2, N"],
        np.c_[(widths * 1e3).round(2), predicted, fixed, free].round(3).tolist(),
    )
    millimetres = table.column("width, mm")
    fine = np.linspace(least, hand.widest, 200)
    curves = [Curve("predicted", (fine * 1e3).tolist(), _jaw_force(hand, gripper, fine, target).tolist(), "dashed")]
    curves += [Curve(f"fixed block, jaw {i + 1}", millimetres, fixed[:, i].tolist(), "points") for i in (0, 1)]
    curves.append(Curve("free block", millimetres, free.mean(axis=1).tolist(), "points"))
    return table, limits, Panel(f"Jaw force, {aim}", "width, mm", "force, N", curves)


def _opening(hand: HandModel, gripper: Gripper, servo: bool) -> Part:
    bench = _bench(hand)
    bench.place(0)
    bench.squeeze()
    bench.run(SETTLE)
    _command(bench, gripper.stroke if servo else gripper.force_limit)
    travel, h = bench.record(4 * SETTLE), bench.model.opt.timestep
    opened = np.flatnonzero((travel > 0.99 * gripper.stroke).all(axis=1))
    rows: list[list[str | float | None]] = [
        ["past the closed stop while squeezing, mm", round(-travel[0].min() * 1e3, 4)],
        ["time to 99 % open, s", opened[0] * h if len(opened) else None],
        ["peak speed of a finger, m/s", round(np.diff(travel, axis=0).max() / h, 3)],
        ["speed limit, which MJCF cannot enforce, m/s", gripper.speed_limit],
    ]
    limits = [
        at_most("overlap of the closed pads", max(-hand.closed_gap - travel[0].sum(), 0) * 1e3, 0.1, "mm"),
        at_most("error of the opened fingers", _percent(travel[-1], gripper.stroke), _TOLERANCE, "%"),
    ]
    shown = travel[: 2 * opened[0] if len(opened) else None] * 1e3
    times = (np.arange(len(shown)) * h).tolist()
    curves = [Curve("finger 1", times, shown[:, 0].tolist()), Curve("finger 2", times, shown[:, 1].tolist(), "dashed")]
    panel = Panel("Opening from closed", "time, s", "travel, mm", curves)
    return Table("Opening from fully closed", ["quantity", "value"], rows), limits, panel


def _unit_response(hand: HandModel, step: float, substeps: int) -> tuple[Array, Array]:
    bench = _bench(hand)
    bench.model.opt.timestep /= substeps
    bench.place(hand.stroke / 2)
    _command(bench, hand.stroke / 2 + step)
    response = (bench.record(SETTLE).mean(axis=1) - hand.stroke / 2) / step
    return np.arange(len(response)) * bench.model.opt.timestep, response


def _identify(hand: HandModel, step: float, force: float) -> Servo:
    """From motion alone: k by the deflection under a known force, then c/m and k/m by least squares on a step."""
    bench = _bench(hand)
    bench.place(hand.stroke / 2)
    _command(bench, hand.stroke / 2)
    bench.data.qfrc_applied[bench.dofs] = force / 2 * hand.opening
    bench.run(4 * SETTLE)
    stiffness = force / (bench.travel.mean() - hand.stroke / 2)
    times, x = _unit_response(hand, step, _FINE)
    velocity, acceleration = (x[2:] - x[:-2]) / (2 * times[1]), np.diff(x, 2) / times[1] ** 2
    k_by_m, c_by_m = np.linalg.lstsq(np.c_[1 - x[1:-1], -velocity], acceleration)[0]
    with np.errstate(divide="ignore", invalid="ignore"):  # fingers that do not move fail as "not a number"
        return Servo(stiffness / k_by_m, stiffness * c_by_m / k_by_m, stiffness)


def _step(hand: HandModel, gripper: Gripper) -> Part:
    fingers = sum(hand.model.body(name).subtreemass[0] for name in hand.fingers)
    damping = sum(hand.model.joint(name).damping[0] for name in hand.joints)
    step = _STEP * min(gripper.stroke, gripper.force_limit / gripper.kp)
    found = _identify(hand, step, gripper.kp * step)
    # Each with what its error is a share of: a stated armature or kv may be zero.
    stated = Servo(2 * gripper.armature + fingers, gripper.kv + damping, gripper.kp)
    figures = [
        ("kp", "N/m", gripper.kp, found.stiffness, stated.stiffness),
        ("kv", "N·s/m", gripper.kv, found.damping - damping, gripper.kv or stated.damping),
        ("armature", "kg", gripper.armature, (found.mass - fingers) / 2, gripper.armature or stated.mass / 2),
    ]
    limits = [at_most(f"error of {n}", 100 * abs(b - a) / scale, _TOLERANCE, "%") for n, _, a, b, scale in figures]
    times, response = _unit_response(hand, step, 1)
    predicted = stated.response(times)
    error = 100 * np.abs(response - predicted).max()
    limits.append(at_most("step response off its closed form", error, _RESPONSE_TOLERANCE, "%"))
    rows = [(f"{name}, {unit}", a, float(f"{b:.4g}")) for name, unit, a, b, _ in figures]
    curves = [
        Curve("measured", times.tolist(), (response * step * 1e3).tolist()),
        Curve("from kp, kv and armature", times.tolist(), (predicted * step * 1e3).tolist(), "dashed"),
    ]
    table = Table(f"Step of {step * 1e3:.3g} mm", ["parameter", "stated", "from the motion"], rows)
    return table, limits, Panel("Step response", "time, s", "travel, mm", curves)


def grip(options: Grip) -> TrialResult:
    subject, target = options.subject(), options.target
    hand, gripper = find_hand(subject, options.variant, options.arm), gripper_of(subject)
    actuator = hand.model.actuator(hand.actuators[0])
    servo = bool(actuator.biasprm[1])
    low = actuator.ctrlrange[0] if actuator.ctrllimited[0] else -np.inf
    if target is not None and not servo:
        raise InputError(f"--target needs a position servo, and {actuator.name} is a force source")
    if target is not None and not low <= target < gripper.stroke:
        raise InputError(
            f"--target {target:g} m is not in the control range, from {low:g} to below {gripper.stroke:g} m"
        )
    parts = [_forces(hand, gripper, (max(low, 0.0) if target is None else target) if servo else None)]
    parts.append(_opening(hand, gripper, servo))
    notes = []
    if servo:
        parts.append(_step(hand, gripper))
        error = gripper.force_limit / gripper.kp
        notes.append(f"The servo saturates only beyond {error * 1e3:.3g} mm of error: narrow objects get less force.")
    else:
        notes.append(f"{actuator.name} is a force source, so it has no step response.")
    if any(hand.model.joint(name).frictionloss[0] for name in hand.joints):
        notes.append("The fingers' friction loss is switched off here, since the predictions leave it out.")
    tables, limits, panels = zip(*parts, strict=True)
    return TrialResult("grip", hand.label, tables, [limit for some in limits for limit in some], notes, panels)
