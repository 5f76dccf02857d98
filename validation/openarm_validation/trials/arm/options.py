"""The arm trials' options, in SI. A class's docstring is its command's help. Light: `--help` imports this."""

from dataclasses import dataclass
from typing import Annotated

from openarm_validation.trials.options import ArmOptions, Options, Seed, number, text

_POSES = "home, reach, side, or joint positions with commas between"
_AnyPose = Annotated[str | None, text(f"{_POSES}. By default the three named ones.")]


@dataclass(frozen=True, kw_only=True)
class Gravity(Options):
    """Hold the arm with the URDF's gravity torque alone."""

    poses: Annotated[int, number("How many poses: home, then random ones", 1, 100_000)] = 40
    seed: Seed = 0
    extra_mass: Annotated[float, number("A mass at each TCP that the controller is not told of", 0, 1000, "kg")] = 0.0


@dataclass(frozen=True, kw_only=True)
class Payload(ArmOptions):
    """Find the mass that a pose holds at rated and peak torque."""

    pose: _AnyPose = None
    samples: Annotated[int, number("How many random poses to try", 1, 100_000)] = 200
    seed: Seed = 0


@dataclass(frozen=True, kw_only=True)
class Pick(ArmOptions):
    """Pick a cube from a table and place it, at random spots."""

    placements: Annotated[int, number("How many for each arm", 1, 100_000)] = 5
    seed: Seed = 0
    mass: Annotated[float, number("The cube's mass", 0.001, 1000, "kg")] = 0.2
    cube: Annotated[float, number("The cube's edge", 0.002, 100, "m")] = 0.04
    tilt: Annotated[float, number("Of the hand below level; under six joints take 90", 0, 90, "degrees")] = 45.0
    centre: Annotated[str | None, text("Of the workspace, m. By default one is found near home.", "X,Y,Z")] = None
    size: Annotated[str | None, text("Of the workspace, m. By default in proportion to the arm.", "X,Y")] = None


@dataclass(frozen=True, kw_only=True)
class Contact(ArmOptions):
    """Run impedance, hybrid force and admittance control."""

    pose: Annotated[str | None, text(f"{_POSES}. By default home, unless the arm is singular there.")] = None
    force: Annotated[float, number("The push on the TCP, and the force on the surface", 0.01, 1e4, "N")] = 10.0
    stiffness: Annotated[float, number("Of the impedance and the admittance", 1, 1e6, "N/m")] = 500.0
    mass: Annotated[float, number("Of the admittance", 0.01, 1e4, "kg")] = 4.0
    damping: Annotated[float, number("Of the admittance", 0, 1e5, "N·s/m")] = 40.0


@dataclass(frozen=True, kw_only=True)
class Balance(ArmOptions):
    """Find the COM, ZMP, tipping margin and bolt loads."""

    arm: Annotated[str | None, text("The one arm that moves and is loaded. By default all.")] = None
    pose: _AnyPose = None
    payload: Annotated[float, number("At each TCP", 0, 1000, "kg")] = 0.0
    polygon: Annotated[str | None, text("What it stands on, m. By default its footprint.", "'X,Y X,Y ...'")] = None
    duration: Annotated[float, number("Of the move from home to the pose", 0.1, 60, "s")] = 1.0
    margin: Annotated[float | None, number("Fail unless the ZMP stays this far inside", 0, 100, "m")] = None


@dataclass(frozen=True, kw_only=True)
class Carrier(ArmOptions):
    """Put the robot on a cart and on a walker (no legs are simulated)."""

    arm: Annotated[str | None, text("The arm that carries and reaches. By default the first.")] = None
    only: Annotated[str | None, text("By default both.", "cart|walker")] = None
    pose: Annotated[str, text(f"While travelling: {_POSES}.")] = "home"
    mass: Annotated[float, number("What the arm carries, or 0", 0, 1000, "kg")] = 0.5
    margin: Annotated[float, number("How far the ZMP must stay inside the support", 0, 100, "m")] = 0.02
    cart_mass: Annotated[float, number("Cart: its own mass", 0, 1e4, "kg")] = 15.0
    deck: Annotated[float, number("Cart: the height of the robot's base", 0, 5, "m")] = 0.4
    wheels: Annotated[str, text("Cart: where they touch the ground, m.", "'X,Y X,Y ...'")] = (
        "-0.25,-0.2 0.25,-0.2 0.25,0.2 -0.25,0.2"
    )
    target: Annotated[str | None, text("Cart: to park for, Z from the ground, m.", "X,Y,Z")] = None
    hip: Annotated[float, number("Walker: the height of the robot's base", 0.05, 5, "m")] = 0.6
    steps: Annotated[int, number("Walker: steps forward", 2, 100)] = 4
    step_length: Annotated[float, number("Walker: a step", 0, 2, "m")] = 0.25
    step_time: Annotated[float, number("Walker: a step", 0.1, 2, "s")] = 0.6
    double_support: Annotated[float, number("Walker: the share of a step spent on both feet", 0.05, 0.9)] = 0.2
    stance: Annotated[float, number("Walker: between the middles of the feet", 0.01, 2, "m")] = 0.2
    foot: Annotated[str, text("Walker: a sole, m.", "LENGTH,WIDTH")] = "0.22,0.1"
    swing_height: Annotated[float, number("Walker: how high a foot lifts", 0.001, 1, "m")] = 0.05
    push: Annotated[str, text("Walker: a change of velocity in the second swing, m/s.", "X,Y")] = "0.1,0"
    cube: Annotated[float, number("Walker: the edge of the carried cube", 0.002, 100, "m")] = 0.04
    low_target: Annotated[str | None, text("Walker: to crouch for, Z from the ground, m.", "X,Y,Z")] = None
