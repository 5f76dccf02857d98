"""`linkage`: the exact gripper against τ/J(q), and what the reduced gripper loses by leaving crank and rods out."""

import numpy as np

from openarm_validation.model.crank_slider import CrankSlider
from openarm_validation.model.kinematics import inverse, pose
from openarm_validation.model.robot import Array, Inertial
from openarm_validation.readers.manifest import Gripper
from openarm_validation.results.values import Measure, at_most
from openarm_validation.text.errors import InputError
from openarm_validation.trials.gripper.bench import SETTLE, Bench
from openarm_validation.trials.gripper.fingers import body_pose
from openarm_validation.trials.gripper.hand import HandModel, find_hand, gripper_of, load_stated_hand
from openarm_validation.trials.gripper.options import Linkage
from openarm_validation.trials.gripper.rig import Load
from openarm_validation.trials.inputs import within
from openarm_validation.trials.result import Curve, Panel, Table, TrialResult

_FORCE_TOLERANCE = 1.0  # %
_LOOP_TOLERANCE = 0.1  # mm
_SAME_INERTIA = 1e-8  # the files have 12 digits


def crank_slider(gripper: Gripper) -> CrankSlider:
    found = CrankSlider(gripper.crank, gripper.rod, gripper.offset, gripper.open_pivot, gripper.stroke)
    if not np.isfinite(found.jacobian(np.array([0, gripper.stroke]))).all():
        raise InputError("robot.json: gripper: the crank and rod cannot reach the whole stroke")
    return found


def locked_inertia(bench: Bench) -> Inertial:
    """The hand and all on it as one rigid body, in the hand's frame."""
    model, data = bench.model, bench.data
    bodies = [model.body(bench.hand.link).id]
    for body in range(bodies[0] + 1, model.nbody):
        bodies += [body] if model.body_parentid[body] in bodies else []
    X_HW = inverse(body_pose(data, bodies[0]))
    parts = [Inertial(model.body_mass[body], np.zeros(3), np.diag(model.body_inertia[body])) for body in bodies]
    X_WI = [pose(data.ximat[body].reshape(3, 3), data.xipos[body]) for body in bodies]
    return Inertial.total([part.moved(X_HW @ X) for part, X in zip(parts, X_WI, strict=True)])


def _pressed(exact: HandModel, q: float, torque: float) -> tuple[float, float]:
    """Both jaws' force together, and how far the loops have opened. Closed jaws press on each other."""
    width = exact.shape.closed_gap + 2 * q
    bench = Bench(exact, Load.block(exact, width, 4 * exact.shape.face.max(), fixed=True) if q > 0 else None)
    if q == 0:
        bench.model.jnt_limited = 0  # the stops would take a share
    bench.place(q)
    bench.data.actuator(exact.actuators[0]).ctrl = -torque
    bench.run(SETTLE)
    return float(bench.jaw_forces().sum()), bench.loop_error()


def _forces(exact: HandModel, gripper: Gripper, positions: Array, torque: float) -> tuple[Table, list[Measure], Panel]:
    jacobians = crank_slider(gripper).jacobian(positions)
    predicted = torque / jacobians
    measured, gaps = np.array([_pressed(exact, q, torque) for q in positions]).T
    errors = 100 * (measured / predicted - 1)
    table = Table(
        f"Force of both jaws together under {torque:g} N·m",
        ["q, mm", "J, mm/rad", "τ/J, N", "measured, N", "error, %", "loop gap, mm"],
        np.c_[
            (positions * 1e3).round(4),
            (jacobians * 1e3).round(4),
            np.c_[predicted, measured, errors, gaps * 1e3].round(3),
        ].tolist(),
    )
    promised = 100 * gripper.force_limit * jacobians.max() / gripper.peak_torque
    limits = [
        at_most("force error from τ/J", np.abs(errors).max(), _FORCE_TOLERANCE, "%"),
        at_most("gap in a loop under load", gaps.max() * 1e3, _LOOP_TOLERANCE, "mm"),
        at_most("reduced force limit, of the least that the linkage gives", round(promised, 6), 100, "%"),
    ]
    fine = np.linspace(0, gripper.stroke, 89)
    ends, reduced = [0, gripper.stroke * 1e3], gripper.force_limit * torque / gripper.peak_torque
    curves = [
        Curve("τ/J", fine * 1e3, torque / crank_slider(gripper).jacobian(fine)),
        Curve("exact model", positions * 1e3, measured, "points"),
        Curve("reduced model", ends, [reduced, reduced], "dashed"),
    ]
    return table, limits, Panel(f"Force under {torque:g} N·m", "q, mm", "both jaws, N", curves)


def _differences(reduced: Bench, exact: Bench, q: float) -> tuple[float, float, float]:
    """Of the locked inertia: the mass relative, the COM in metres, the tensor relative in Frobenius' norm."""
    reduced.place(q)
    exact.place(q)
    a, b = locked_inertia(reduced), locked_inertia(exact)
    tensor = np.linalg.norm(a.tensor - b.tensor) / np.linalg.norm(b.tensor)
    return abs(a.mass / b.mass - 1), float(np.linalg.norm(a.com - b.com)), float(tensor)


def _rod_split(reduced: Bench, exact: Bench, positions: Array) -> Table:
    rows = []
    for q in positions:
        _, com, tensor = _differences(reduced, exact, q)
        ours, true = reduced.moving_mass()[0], exact.moving_mass()[0]
        row = [q * 1e3, com * 1e3, 100 * tensor, true * 1e3, ours * 1e3, 100 * (ours / true - 1)]
        rows.append(np.round(row, 4).tolist())
    columns = ["COM error, mm", "tensor error, %", "moving mass, g", "reduced, g", "moving mass error, %"]
    return Table("Error of freezing the crank and splitting the rods", ["q, mm", *columns], rows)


def _gear_ratio(reduced: Bench, exact: Bench, gripper: Gripper, positions: Array, crank: str) -> tuple[Table, float]:
    """With how far the exact model's crank is from the closed form's, in radians."""
    rows, off = [], []
    for q in positions:
        reduced.place(q)
        exact.place(q)
        turn = float(exact.data.joint(crank).qpos[0])
        ratio = abs(exact.tangent()[exact.model.joint(crank).dofadr[0]])
        ours, true = reduced.moving_mass()[1], exact.moving_mass()[1]
        force = gripper.force_limit / (gripper.peak_torque * ratio)
        errors = 100 * (np.array([gripper.gear_ratio / ratio, ours / true if true else 1, force]) - 1)
        rows.append([round(q * 1e3, 4), *np.round([ratio, (turn / gripper.gear_ratio - q) * 1e3, *errors], 3).tolist()])
        off.append(abs(turn - crank_slider(gripper).turn(q)))
    columns = ["1/J, rad/m", "position error, mm", "ratio error, %", "armature error, %", "force limit error, %"]
    title = f"Error of the constant gear ratio, {gripper.gear_ratio:.6g} rad/m"
    return Table(title, ["q, mm", *columns], rows), max(off)


def _panel(title: str, table: Table, columns: list[str]) -> Panel:
    curves = [Curve(name.removesuffix(" error, %"), table.column("q, mm"), table.column(name)) for name in columns]
    return Panel(title, "q, mm", "reduced against exact, %", curves)


def linkage(options: Linkage) -> TrialResult:
    """The reference and the weakest position are added to the `points` that span the stroke."""
    subject = options.subject()
    gripper = gripper_of(subject)
    if gripper.transmission != "crank_slider":
        raise InputError(f"this trial is for a crank-slider; `trial grip` covers `{gripper.transmission}`")
    if gripper.exact is None:
        raise InputError(
            f"{subject.manifest.name} has no exact gripper: its description has no `gripper.linkage.parts`"
        )
    torque = gripper.peak_torque if options.torque is None else options.torque
    within("--torque", torque, gripper.peak_torque / 100, gripper.peak_torque)
    hand = find_hand(subject, options.variant, options.arm)
    model = load_stated_hand(subject.folder / gripper.exact.mjcf, gripper.exact.hand, gripper.exact.mjcf)
    reduced, exact = Bench(hand), Bench(model)
    spread = np.linspace(0, gripper.stroke, options.points)
    positions = np.unique(np.round([*spread, gripper.reference, crank_slider(gripper).extremes()[1]], 12))
    forces, limits, panel = _forces(model, gripper, positions, torque)
    split = _rod_split(reduced, exact, positions)
    ratio, crank_error = _gear_ratio(reduced, exact, gripper, positions, gripper.exact.crank_joint)
    mass, com, tensor = _differences(reduced, exact, gripper.reference)
    where = f"at {gripper.reference * 1e3:g} mm"
    limits += [
        at_most("crank angle off its closed form", crank_error, 1e-3, "rad"),
        at_most(f"locked mass {where}, relative difference", mass, _SAME_INERTIA),
        at_most(f"locked COM {where}, distance in strokes", com / gripper.stroke, _SAME_INERTIA),
        at_most(f"locked tensor {where}, relative difference", tensor, _SAME_INERTIA),
    ]
    panels = [
        panel,
        _panel("Frozen crank, split rods", split, ["tensor error, %", "moving mass error, %"]),
        _panel("Constant gear ratio", ratio, ["ratio error, %", "armature error, %", "force limit error, %"]),
    ]
    notes = [
        "Errors are the reduced model's, against the exact one. Moving mass is along q, without the motor's rotor."
    ]
    return TrialResult("linkage", f"{model.label} and {hand.label}", [forces, split, ratio], limits, notes, panels)
