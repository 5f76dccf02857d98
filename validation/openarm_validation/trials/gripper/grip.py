"""`grip`: the jaws' force against the object's width, opening from closed, and the servo's step response."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import expm

from openarm_validation.model.robot import Array
from openarm_validation.readers.manifest import Gripper
from openarm_validation.results.values import Measure, at_most
from openarm_validation.text.errors import InputError
from openarm_validation.trials.gripper.bench import SETTLE, Bench
from openarm_validation.trials.gripper.gauge import span, specimen
from openarm_validation.trials.gripper.hand import HandModel, find_hand, gripper_of
from openarm_validation.trials.gripper.options import Grip
from openarm_validation.trials.gripper.rig import Load
from openarm_validation.trials.result import Curve, Panel, Table, TrialResult

_TOLERANCE = 1.0  # %
_SHARES = np.arange(1, 12) / 11  # of the stroke
_STEP = 0.05  # of the stroke, and of the error that saturates the servo if that is less
_FINE = 10  # substeps, so that the fit finds the model's parameters and not the integrator's
_MASS_BIAS = 0.002  # the most, of the mass, that implicit damping may add to it in one substep: c h / 2
# The integrator treats part of the damping explicitly, which shifts a response by about one time step.
_RESPONSE_TOLERANCE = 5.0  # % of the step

Part = tuple[Table, list[Measure], Panel]


@dataclass(frozen=True)
class Servo:
    """The fingers as one mass: m q̈ + c q̇ + k (q − target) = 0."""

    mass: float
    damping: float
    stiffness: float

    @property
    def settling(self) -> float:
        """Long enough to come to rest, also where the damping makes it creep."""
        return max(4 * SETTLE, 15 * self.damping / self.stiffness) if self.stiffness else 4 * SETTLE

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


def _is_servo(hand: HandModel) -> bool:
    return bool(hand.model.actuator(hand.actuators[0]).biasprm[1])


def _command(bench: Bench, value: float) -> None:
    """A travel for a servo, else a force that opens."""
    shape = bench.hand.shape
    bench.data.actuator(bench.hand.actuators[0]).ctrl = (
        shape.closed[0] * _is_servo(bench.hand) + shape.opening[0] * value
    )


def _units(gripper: Gripper) -> tuple[float, str]:
    """How a travel is shown: the factor and the unit."""
    return (180 / np.pi, "°") if gripper.turns else (1e3, "mm")


def _shown(gripper: Gripper, travel: float) -> str:
    scale, unit = _units(gripper)
    return f"{travel * scale:.3g} {unit}".replace(" °", "°")


def _stated_servo(hand: HandModel, gripper: Gripper) -> tuple[Servo, float, float]:
    """With the shares of its mass and damping that are the fingers' own."""
    bench = Bench(hand)
    bench.place(hand.shape.stroke / 2)
    mass, damping = bench.moving_mass()[0], float(bench.model.dof_damping @ bench.tangent() ** 2)
    return Servo(len(hand.joints) * gripper.armature + mass, gripper.kv + damping, gripper.kp), mass, damping


def _percent(measured: Array | float, expected: Array | float) -> float:
    return float(100 * np.abs(np.asarray(measured) / expected - 1).max())


def _pressed(hand: HandModel, load: Load, along: Array, control: float) -> Array:
    bench = _bench(hand, load)
    bench.place(load.seat.travel)
    _command(bench, control)
    bench.run(2 * SETTLE)
    return bench.jaw_forces(along)


def _pull(gripper: Gripper, travels: Array, target: float | None) -> Array:
    """The servo's kp (q − target), up to its limit."""
    pull = np.full_like(travels, np.inf) if target is None else gripper.kp * (travels - target)
    return np.asarray(np.minimum(pull, gripper.force_limit))


def _forces(hand: HandModel, gripper: Gripper, target: float | None) -> Part:
    """By virtual work each pad presses with the pull over dw/dq. With no `target` the actuator is a force source."""
    shape, least = hand.shape, max(target or 0, 0)
    travels, fine = (least + shares * (shape.stroke - least) for shares in (_SHARES, np.linspace(1e-3, 1, 200)))
    (widths, rates), (fine_widths, fine_rates) = (np.array([span(hand, q) for q in each]).T for each in (travels, fine))
    predicted, control = _pull(gripper, travels, target) / rates, -gripper.force_limit if target is None else target

    def measured(fixed: bool) -> Array:
        return np.array([_pressed(hand, *specimen(hand, q, fixed), control) for q in travels])

    # Against a fixed jaw, or between pads that tilt, a fixed object's forces are not determined by statics.
    runs = {"fixed": measured(True)} if shape.parallel else {}
    runs["free"], thing, limits = measured(False), "gauge" if shape.turn else "block", []
    for name, forces in runs.items():
        unequal = np.abs(forces[:, 0] - forces[:, 1]) / predicted
        limits += [
            at_most(f"force error, {name} {thing}", _percent(forces, predicted[:, None]), _TOLERANCE, "%"),
            at_most(f"asymmetry, {name} {thing}", 100 * unequal.max(), _TOLERANCE, "%"),
        ]
    # A pad that sinks in takes a little of the servo's error away, so widths just past the knee do not count.
    if not shape.turn and (saturated := _pull(gripper, 0.99 * travels, target) == gripper.force_limit).any():
        # A fixed block may take unequal shares, which have their own limit.
        most, shares = gripper.force_limit / rates[0], np.c_[runs["free"], runs.get("fixed", runs["free"]).mean(axis=1)]
        limits.append(at_most(f"error from {most:g} N at saturation", _percent(shares[saturated], most), 0.01, "%"))
    aim = "full force" if target is None else f"target {_shown(gripper, target)}"
    table = Table(
        f"Force on each jaw, {aim}",
        ["width, mm", "predicted, N", *(f"{name} {side}, N" for name in runs for side in (1, 2))],
        np.c_[(widths * 1e3).round(2), predicted, *runs.values()].round(3).tolist(),
    )
    millimetres, line = table.column("width, mm"), _pull(gripper, fine, target) / fine_rates
    curves = [Curve("predicted", fine_widths * 1e3, line, "dashed")]
    if shape.parallel:
        curves += [Curve(f"fixed block, jaw {i}", millimetres, table.column(f"fixed {i}, N"), "points") for i in (1, 2)]
    curves.append(Curve(f"free {thing}", millimetres, runs["free"].mean(axis=1), "points"))
    return table, limits, Panel(f"Jaw force, {aim}", "width, mm", "force, N", curves)


def _opening(hand: HandModel, gripper: Gripper, seconds: float) -> Part:
    bench, (scale, unit), per_second = _bench(hand), _units(gripper), "rad/s" if gripper.turns else "m/s"
    bench.place(0)
    bench.squeeze()
    bench.run(SETTLE)
    _command(bench, gripper.stroke if _is_servo(hand) else gripper.force_limit)
    travel, h = bench.record(seconds), bench.model.opt.timestep
    opened = np.flatnonzero((travel > 0.99 * gripper.stroke).all(axis=1))
    rows: list[list[str | float | None]] = [
        [f"past the closed stop while squeezing, {unit}", round(-travel[0].min() * scale, 4)],
        ["time to 99 % open, s", opened[0] * h if len(opened) else None],
        [f"peak speed of a finger, {per_second}", round(np.diff(travel, axis=0).max() / h, 3)],
        [f"speed limit, which MJCF cannot enforce, {per_second}", gripper.speed_limit],
    ]
    limits = [
        at_most("overlap of the closed pads", max(-hand.shape.width_at(travel[0].mean()), 0) * 1e3, 0.1, "mm"),
        at_most("error of the opened fingers", _percent(travel[-1], gripper.stroke), _TOLERANCE, "%"),
    ]
    shown = travel[: 2 * opened[0] if len(opened) else None] * scale
    times = np.arange(len(shown)) * h
    curves = [Curve(f"finger {i + 1}", times, each, "dashed" if i else "line") for i, each in enumerate(shown.T)]
    panel = Panel("Opening from closed", "time, s", f"travel, {unit}", curves)
    return Table("Opening from fully closed", ["quantity", "value"], rows), limits, panel


def _unit_response(hand: HandModel, step: float, substeps: int) -> tuple[Array, Array]:
    bench = _bench(hand)
    bench.model.opt.timestep /= substeps
    bench.place(hand.shape.stroke / 2)
    _command(bench, hand.shape.stroke / 2 + step)
    response = (bench.record(SETTLE).mean(axis=1) - hand.shape.stroke / 2) / step
    return np.arange(len(response)) * bench.model.opt.timestep, response


def _identify(hand: HandModel, step: float, stated: Servo) -> Servo:
    """From motion alone: k by the deflection under a known force, then c/m and k/m by least squares on a step."""
    bench = _bench(hand)
    bench.place(hand.shape.stroke / 2)
    _command(bench, hand.shape.stroke / 2)
    force = stated.stiffness * step
    bench.data.qfrc_applied[bench.dofs] = force / len(bench.dofs) * hand.shape.opening
    bench.run(stated.settling)
    stiffness = force / (bench.travel.mean() - hand.shape.stroke / 2)
    bias = stated.damping * bench.model.opt.timestep / (2 * stated.mass)
    times, x = _unit_response(hand, step, max(_FINE, int(bias / _MASS_BIAS)))
    velocity, acceleration = (x[2:] - x[:-2]) / (2 * times[1]), np.diff(x, 2) / times[1] ** 2
    k_by_m, c_by_m = np.linalg.lstsq(np.c_[1 - x[1:-1], -velocity], acceleration)[0]
    with np.errstate(divide="ignore", invalid="ignore"):  # fingers that do not move fail as "not a number"
        return Servo(stiffness / k_by_m, stiffness * c_by_m / k_by_m, stiffness)


def _step(hand: HandModel, gripper: Gripper) -> Part:
    (stated, fingers, damping), count, (scale, unit) = _stated_servo(hand, gripper), len(hand.joints), _units(gripper)
    step = _STEP * min(gripper.stroke, gripper.force_limit / gripper.kp)
    found = _identify(hand, step, stated)
    kp, kv, mass = ("N·m/rad", "N·m·s/rad", "kg·m²") if gripper.turns else ("N/m", "N·s/m", "kg")
    # Each with what its error is a share of: a stated armature or kv may be zero.
    figures = [
        ("kp", kp, gripper.kp, found.stiffness, stated.stiffness),
        ("kv", kv, gripper.kv, found.damping - damping, gripper.kv or stated.damping),
        ("armature", mass, gripper.armature, (found.mass - fingers) / count, gripper.armature or stated.mass / count),
    ]
    limits = [at_most(f"error of {n}", 100 * abs(b - a) / whole, _TOLERANCE, "%") for n, _, a, b, whole in figures]
    times, response = _unit_response(hand, step, 1)
    predicted = stated.response(times)
    error = 100 * np.abs(response - predicted).max()
    limits.append(at_most("step response off its closed form", error, _RESPONSE_TOLERANCE, "%"))
    rows = [(f"{name}, {of}", a, float(f"{b:.4g}")) for name, of, a, b, _ in figures]
    curves = [
        Curve("measured", times, response * step * scale),
        Curve("from kp, kv and armature", times, predicted * step * scale, "dashed"),
    ]
    table = Table(f"Step of {_shown(gripper, step)}", ["parameter", "stated", "from the motion"], rows)
    return table, limits, Panel("Step response", "time, s", f"travel, {unit}", curves)


def grip(options: Grip) -> TrialResult:
    subject, target = options.subject(), options.target
    hand, gripper = find_hand(subject, options.variant, options.arm), gripper_of(subject)
    actuator = hand.model.actuator(hand.actuators[0])
    servo, unit = _is_servo(hand), "rad" if gripper.turns else "m"
    ends = (actuator.ctrlrange - hand.shape.closed[0]) * hand.shape.opening[0]
    low = ends.min() if actuator.ctrllimited[0] else -np.inf
    if target is not None and not servo:
        raise InputError(f"--target needs a position servo, and {actuator.name} is a force source")
    if target is not None and not low <= target < gripper.stroke:
        raise InputError(
            f"--target {target:g} {unit} is not in the control range, from {low:g} to below {gripper.stroke:g} {unit}"
        )
    parts = [_forces(hand, gripper, (max(low, 0.0) if target is None else target) if servo else None)]
    parts.append(_opening(hand, gripper, _stated_servo(hand, gripper)[0].settling))
    notes = []
    if hand.shape.turn:
        closed = 1 / (span(hand, 1e-6)[1] * gripper.max_jacobian)
        peak, rated = closed * gripper.peak_torque, closed * gripper.rated_torque
        notes.append("The gauge is a rod between the pads' centres, which does not slip; the force is along it.")
        notes.append(f"Near closed, the motor gives each pad {rated:.3g} N at rated and {peak:.3g} N at peak torque.")
    if servo:
        parts.append(_step(hand, gripper))
        error = _shown(gripper, gripper.force_limit / gripper.kp)
        notes.append(f"The servo saturates only beyond {error} of error: narrow objects get less force.")
    else:
        notes.append(f"{actuator.name} is a force source, so it has no step response.")
    if any(hand.model.joint(name).frictionloss[0] for name in hand.joints):
        notes.append("The fingers' friction loss is switched off here, since the predictions leave it out.")
    tables, limits, panels = zip(*parts, strict=True)
    return TrialResult("grip", hand.label, tables, [limit for some in limits for limit in some], notes, panels)
