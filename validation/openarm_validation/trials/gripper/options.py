"""The gripper trials' options, in SI. A class's docstring is its command's help. Light: `--help` imports this."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

from openarm_validation.trials.options import ArmOptions, Seed, number, text

MASSES = (1e-4, 100.0)  # kg; the carriage that moves the hand must far outweigh the object
UNITS = {"m": 1.0, "cm": 0.01, "mm": 0.001, "in": 0.0254}
_Exact = Annotated[bool, typer.Option("--exact", help="Use the variant's model with the closed-loop gripper.")]
_Names = list[str] | None


@dataclass(frozen=True, kw_only=True)
class Grip(ArmOptions):
    """Jaw force against width, opening from closed, and step response."""

    target: Annotated[float | None, text("The fingers' travel commanded while pressing. By default 0.", "M|RAD")] = None


@dataclass(frozen=True, kw_only=True)
class Linkage(ArmOptions):
    """The exact gripper against theory, and the reduced one against it."""

    torque: Annotated[float | None, text("On the crank. By default the peak.", "N·M")] = None
    points: Annotated[int, number("How many positions span the stroke", 2, 1000)] = 12


@dataclass(frozen=True, kw_only=True)
class Pinch(ArmOptions):
    exact: _Exact = False
    mass: Annotated[float, number("The cube's mass", *MASSES, "kg")] = 1.0
    width: Annotated[float | None, number("The cube's side, by default a share of the opening", 1e-6, 100, "m")] = None
    force: Annotated[float | None, number("On each jaw, by default all that it gives", 1e-6, 1e6, "N")] = None


@dataclass(frozen=True, kw_only=True)
class Slip(Pinch):
    """How fast a held object can be moved before it slips."""

    friction: Annotated[float | None, number("In place of the pads' own", 0.01, 10)] = None
    margin: Annotated[float, number("A safe move uses 1/margin of the friction budget", 1.05, 100)] = 2.0
    lift: Annotated[float, number("The upward move", 0.01, 10, "m")] = 0.1
    carry: Annotated[float, number("The sideways move", 0.01, 10, "m")] = 0.2


@dataclass(frozen=True, kw_only=True)
class Audit(Pinch):
    """MuJoCo's checklist against slip, on this robot or any MJCF."""

    mjcf: Annotated[Path | None, typer.Argument(metavar="[MJCF]", help="Any model, in place of robot.json's.")] = None
    joint: Annotated[_Names, text("The joint of each of one or two fingers in MJCF.", "NAME")] = None
    actuator: Annotated[_Names, text("Each that closes its fingers.", "NAME")] = None
    pad: Annotated[_Names, text("Each of its pad geoms. By default all on the fingers.", "NAME")] = None
    seconds: Annotated[float, number("How long to watch it creep", 0.1, 600, "s")] = 2.0


@dataclass(frozen=True, kw_only=True)
class Grasps(ArmOptions):
    """Plan grasps on a mesh, rank them, and lift it by the best."""

    mesh: Annotated[Path, typer.Argument(metavar="MESH", help="A closed mesh with z up: STL, OBJ, PLY, OFF or GLB.")]
    exact: _Exact = False
    unit: Annotated[str, text("The mesh's unit of length.", "|".join(UNITS))] = "m"
    mass: Annotated[float | None, number("The object's mass", *MASSES, "kg")] = None
    density: Annotated[float | None, number("In place of --mass, by default 1000", 1e-6, 1e9, "kg/m³")] = None
    samples: Annotated[int, number("How many points of the surface to try", 1, 100_000)] = 100
    seed: Seed = 0
    lifts: Annotated[int, number("How many of the best grasps to list and lift", 1, math.inf)] = 3
    table: Annotated[bool, text("Keep the gripper above the object's lowest point.")] = True
