"""The gripper's trials as commands. Light: `--help` imports this."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from openarm_validation.text.errors import InputError, unknown
from openarm_validation.trials.inputs import MASSES, positive, within
from openarm_validation.trials.options import (
    ArmOption,
    JsonOption,
    PlotOption,
    RobotOption,
    VariantOption,
    find_subject,
    finish,
)

if TYPE_CHECKING:
    from openarm_validation.trials.result import TrialResult

_UNITS = {"m": 1.0, "cm": 0.01, "mm": 0.001, "in": 0.0254}

_Mass = Annotated[float, typer.Option("--mass", metavar="KG", help="The cube's mass.")]
_Width = Annotated[
    float | None, typer.Option("--width", metavar="M", help="The cube's side. By default half the widest opening.")
]
_Force = Annotated[
    float | None, typer.Option("--force", metavar="N", help="The force on each jaw. By default as much as it gives.")
]
_Exact = Annotated[bool, typer.Option("--exact", help="Use the variant's model with cranks and rods.")]


def _run(name: str, trial: Callable[[], "TrialResult"], as_json: bool, plot: Path | None) -> None:
    from openarm_validation.trials.gripper.bench import Diverged
    from openarm_validation.trials.result import Limit, TrialResult

    try:
        result = trial()
    except Diverged as error:
        label, warning = error.args
        result = TrialResult(name, label, [], [Limit("runs that diverged", 1, "at most", 0)], [f"MuJoCo: {warning}"])
    finish(result, as_json, plot)


def grip(
    context: typer.Context,
    robot: RobotOption = None,
    variant: VariantOption = None,
    arm: ArmOption = None,
    target: Annotated[
        float | None, typer.Option(metavar="M", help="The finger position commanded while pressing. By default 0.")
    ] = None,
    as_json: JsonOption = False,
    plot: PlotOption = None,
) -> None:
    """Jaw force against width, opening from closed, and step response."""
    from openarm_validation.trials.gripper.grip import grip_trial
    from openarm_validation.trials.gripper.hand import find_hand, gripper_of

    subject = find_subject(context, robot)
    _run("grip", lambda: grip_trial(find_hand(subject, variant, arm), gripper_of(subject), target), as_json, plot)


def linkage(
    context: typer.Context,
    robot: RobotOption = None,
    variant: VariantOption = None,
    arm: ArmOption = None,
    torque: Annotated[float | None, typer.Option(metavar="N·M", help="On the crank. By default the peak.")] = None,
    points: Annotated[int, typer.Option(help="How many positions span the stroke.")] = 12,
    as_json: JsonOption = False,
    plot: PlotOption = None,
) -> None:
    """The exact gripper against theory, and the reduced one against it."""
    from openarm_validation.trials.gripper.linkage import linkage_trial

    within("--points", points, 2, 1000)
    subject = find_subject(context, robot)
    _run("linkage", lambda: linkage_trial(subject, variant, arm, torque, points), as_json, plot)


def slip(
    context: typer.Context,
    robot: RobotOption = None,
    variant: VariantOption = None,
    arm: ArmOption = None,
    exact: _Exact = False,
    mass: _Mass = 1.0,
    width: _Width = None,
    force: _Force = None,
    friction: Annotated[float | None, typer.Option(metavar="MU", help="In place of the pads' own.")] = None,
    margin: Annotated[float, typer.Option(help="A safe move uses 1/margin of the friction budget.")] = 2.0,
    lift: Annotated[float, typer.Option(metavar="M", help="The upward move.")] = 0.1,
    carry: Annotated[float, typer.Option(metavar="M", help="The sideways move.")] = 0.2,
    as_json: JsonOption = False,
    plot: PlotOption = None,
) -> None:
    """How fast a held object can be moved before it slips."""
    from openarm_validation.trials.gripper.hand import find_hand
    from openarm_validation.trials.gripper.slip import Task, slip_trial

    positive(width=width, force=force)
    within("--mass", mass, *MASSES)
    within("--friction", friction, 0.01, 10)
    within("--margin", margin, 1.05, 100)
    within("--lift", lift, 0.01, 10)
    within("--carry", carry, 0.01, 10)
    hand = find_hand(find_subject(context, robot), variant, arm, exact)
    _run("slip", lambda: slip_trial(hand, Task(mass, width, force, friction, margin, lift, carry)), as_json, plot)


def audit(
    context: typer.Context,
    mjcf: Annotated[
        Path | None, typer.Argument(metavar="[MJCF]", help="Any model, in place of robot.json's; name its parts below.")
    ] = None,
    joint: Annotated[list[str] | None, typer.Option(metavar="NAME", help="A finger's slide in MJCF; give two.")] = None,
    actuator: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Each that closes its fingers.")] = None,
    pad: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Each of its pad geoms. By default all on the fingers.")
    ] = None,
    robot: RobotOption = None,
    variant: VariantOption = None,
    arm: ArmOption = None,
    exact: _Exact = False,
    mass: _Mass = 1.0,
    width: _Width = None,
    force: _Force = None,
    seconds: Annotated[float, typer.Option(help="How long to watch it creep.")] = 2.0,
    as_json: JsonOption = False,
    plot: PlotOption = None,
) -> None:
    """MuJoCo's checklist against slip, on this robot or any MJCF."""
    from openarm_validation.trials.gripper.audit import audit_trial
    from openarm_validation.trials.gripper.hand import Names, find_hand, load_hand

    positive(width=width, force=force)
    within("--mass", mass, *MASSES)
    within("--seconds", seconds, 0.1, 600)
    if mjcf is None:
        if joint or actuator or pad:
            raise InputError("--joint, --actuator and --pad name the parts of an MJCF; give that file too")
        hand = find_hand(find_subject(context, robot), variant, arm, exact)
    elif robot or variant or arm or exact:
        raise InputError("--robot, --variant, --arm and --exact choose from a robot.json, and do not go with an MJCF")
    else:
        hand = load_hand(mjcf, Names(joint or (), actuator or (), pad or ()), str(mjcf))
    _run("audit", lambda: audit_trial(hand, mass, width, force, seconds), as_json, plot)


def grasps(
    context: typer.Context,
    mesh: Annotated[Path, typer.Argument(metavar="MESH", help="A closed mesh with z up: STL, OBJ, PLY, OFF or GLB.")],
    robot: RobotOption = None,
    variant: VariantOption = None,
    arm: ArmOption = None,
    exact: _Exact = False,
    unit: Annotated[str, typer.Option(metavar="|".join(_UNITS), help="The mesh's unit of length.")] = "m",
    mass: Annotated[float | None, typer.Option(metavar="KG", help="The object's mass.")] = None,
    density: Annotated[float | None, typer.Option(metavar="KG/M3", help="In place of --mass. By default 1000.")] = None,
    samples: Annotated[int, typer.Option(help="How many points of the surface to try.")] = 100,
    seed: Annotated[int, typer.Option(help="Of the sampling.")] = 0,
    lifts: Annotated[int, typer.Option(help="How many of the best grasps to list and lift.")] = 3,
    table: Annotated[bool, typer.Option(help="Keep the gripper above the object's lowest point.")] = True,
    as_json: JsonOption = False,
    plot: PlotOption = None,
) -> None:
    """Plan grasps on a mesh, rank them, and lift it by the best."""
    from openarm_validation.trials.gripper.grasps import Search, grasps_trial
    from openarm_validation.trials.gripper.hand import find_hand

    if unit not in _UNITS:
        raise InputError(f"--unit: {unknown('unit', unit, _UNITS)}")
    if mass is not None and density is not None:
        raise InputError("give --mass or --density, not both")
    positive(density=density, lifts=lifts)
    within("--mass", mass, *MASSES)
    within("--samples", samples, 1, 100_000)
    within("--seed", seed, 0, math.inf)
    search = Search(_UNITS[unit], mass, density or Search.density, samples, seed, lifts, table)
    hand = find_hand(find_subject(context, robot), variant, arm, exact)
    _run("grasps", lambda: grasps_trial(hand, mesh, search), as_json, plot)
