"""The gripper's trials as commands. Light: `--help` imports this."""

import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from openarm_validation.text.errors import InputError, unknown
from openarm_validation.trials.inputs import MASSES, positive, within
from openarm_validation.trials.options import ArmOption, SeedOption, Source, VariantOption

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


def grip(
    source: Source,
    variant: VariantOption = None,
    arm: ArmOption = None,
    target: Annotated[
        float | None, typer.Option(metavar="M", help="The finger position commanded while pressing. By default 0.")
    ] = None,
) -> "TrialResult":
    """Jaw force against width, opening from closed, and step response."""
    from openarm_validation.trials.gripper.grip import grip_trial
    from openarm_validation.trials.gripper.hand import find_hand, gripper_of

    subject = source.subject()
    return grip_trial(find_hand(subject, variant, arm), gripper_of(subject), target)


def linkage(
    source: Source,
    variant: VariantOption = None,
    arm: ArmOption = None,
    torque: Annotated[float | None, typer.Option(metavar="N·M", help="On the crank. By default the peak.")] = None,
    points: Annotated[int, typer.Option(help="How many positions span the stroke.")] = 12,
) -> "TrialResult":
    """The exact gripper against theory, and the reduced one against it."""
    from openarm_validation.trials.gripper.linkage import linkage_trial

    within("--points", points, 2, 1000)
    return linkage_trial(source.subject(), variant, arm, torque, points)


def slip(
    source: Source,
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
) -> "TrialResult":
    """How fast a held object can be moved before it slips."""
    from openarm_validation.trials.gripper.hand import find_hand
    from openarm_validation.trials.gripper.slip import Task, slip_trial

    positive(width=width, force=force)
    within("--mass", mass, *MASSES)
    within("--friction", friction, 0.01, 10)
    within("--margin", margin, 1.05, 100)
    within("--lift", lift, 0.01, 10)
    within("--carry", carry, 0.01, 10)
    hand = find_hand(source.subject(), variant, arm, exact)
    return slip_trial(hand, Task(mass, width, force, friction, margin, lift, carry))


def audit(
    source: Source,
    mjcf: Annotated[
        Path | None, typer.Argument(metavar="[MJCF]", help="Any model, in place of robot.json's; name its parts below.")
    ] = None,
    joint: Annotated[list[str] | None, typer.Option(metavar="NAME", help="A finger's slide in MJCF; give two.")] = None,
    actuator: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Each that closes its fingers.")] = None,
    pad: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Each of its pad geoms. By default all on the fingers.")
    ] = None,
    variant: VariantOption = None,
    arm: ArmOption = None,
    exact: _Exact = False,
    mass: _Mass = 1.0,
    width: _Width = None,
    force: _Force = None,
    seconds: Annotated[float, typer.Option(help="How long to watch it creep.")] = 2.0,
) -> "TrialResult":
    """MuJoCo's checklist against slip, on this robot or any MJCF."""
    from openarm_validation.trials.gripper.audit import audit_trial
    from openarm_validation.trials.gripper.hand import Names, find_hand, load_hand

    positive(width=width, force=force)
    within("--mass", mass, *MASSES)
    within("--seconds", seconds, 0.1, 600)
    if mjcf is None:
        if joint or actuator or pad:
            raise InputError("--joint, --actuator and --pad name the parts of an MJCF; give that file too")
        hand = find_hand(source.subject(), variant, arm, exact)
    elif source.given or variant or arm or exact:
        raise InputError("--robot, --variant, --arm and --exact choose from a robot.json, and do not go with an MJCF")
    else:
        hand = load_hand(mjcf, Names(joint or (), actuator or (), pad or ()), str(mjcf))
    return audit_trial(hand, mass, width, force, seconds)


def grasps(
    source: Source,
    mesh: Annotated[Path, typer.Argument(metavar="MESH", help="A closed mesh with z up: STL, OBJ, PLY, OFF or GLB.")],
    variant: VariantOption = None,
    arm: ArmOption = None,
    exact: _Exact = False,
    unit: Annotated[str, typer.Option(metavar="|".join(_UNITS), help="The mesh's unit of length.")] = "m",
    mass: Annotated[float | None, typer.Option(metavar="KG", help="The object's mass.")] = None,
    density: Annotated[float | None, typer.Option(metavar="KG/M3", help="In place of --mass. By default 1000.")] = None,
    samples: Annotated[int, typer.Option(help="How many points of the surface to try.")] = 100,
    seed: SeedOption = 0,
    lifts: Annotated[int, typer.Option(help="How many of the best grasps to list and lift.")] = 3,
    table: Annotated[bool, typer.Option(help="Keep the gripper above the object's lowest point.")] = True,
) -> "TrialResult":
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
    hand = find_hand(source.subject(), variant, arm, exact)
    return grasps_trial(hand, mesh, search)
