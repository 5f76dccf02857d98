"""The arm trials' commands. Light: `--help` imports this."""

from typing import TYPE_CHECKING, Annotated

import typer

from openarm_validation.trials.inputs import finite, numbers, points
from openarm_validation.trials.options import ArmOption, SeedOption, Source, VariantOption

if TYPE_CHECKING:
    from openarm_validation.trials.result import TrialResult

_POSES = "home, reach, side, or joint positions with commas between"
AnyPoseOption = Annotated[str | None, typer.Option("--pose", help=f"{_POSES}. By default the three named ones.")]


def gravity(
    source: Source,
    variant: VariantOption = None,
    poses: Annotated[int, typer.Option(help="How many poses: home, then random ones.")] = 40,
    seed: SeedOption = 0,
    extra_mass: Annotated[float, typer.Option(help="A mass at each TCP that the controller is not told of, kg.")] = 0.0,
) -> "TrialResult":
    """Hold the arm with the URDF's gravity torque alone."""
    from openarm_validation.trials.arm.gravity import gravity as run

    return run(source.subject(), variant, poses=poses, seed=seed, extra_mass=extra_mass)


def payload(
    source: Source,
    variant: VariantOption = None,
    arm: ArmOption = None,
    pose: AnyPoseOption = None,
    samples: Annotated[int, typer.Option(help="How many random poses to try.")] = 200,
    seed: SeedOption = 0,
) -> "TrialResult":
    """Find the mass that a pose holds at rated and peak torque."""
    from openarm_validation.trials.arm.payload import payload as run

    return run(source.subject(), variant, arm, pose=_any_pose(pose), samples=samples, seed=seed)


def pick(
    source: Source,
    variant: VariantOption = None,
    arm: ArmOption = None,
    placements: Annotated[int, typer.Option(help="How many for each arm.")] = 5,
    seed: SeedOption = 0,
    mass: Annotated[float, typer.Option(help="The cube's mass, kg.")] = 0.2,
    cube: Annotated[float, typer.Option(help="The cube's edge, m.")] = 0.04,
    tilt: Annotated[float, typer.Option(help="How far the hand points below level, degrees.")] = 45.0,
    centre: Annotated[
        str | None, typer.Option(metavar="X,Y,Z", help="Of the workspace, m. By default one is found near home.")
    ] = None,
    size: Annotated[
        str | None, typer.Option(metavar="X,Y", help="Of the workspace, m. By default in proportion to the arm.")
    ] = None,
) -> "TrialResult":
    """Pick a cube from a table and place it, at random spots."""
    from openarm_validation.trials.arm.pick import pick as run

    return run(
        source.subject(),
        variant,
        arm,
        placements=placements,
        seed=seed,
        mass=mass,
        cube=cube,
        tilt=tilt,
        centre=_vector("--centre", centre),
        size=_vector("--size", size),
        progress=lambda text: typer.echo(text, err=True),
    )


def contact(
    source: Source,
    variant: VariantOption = None,
    arm: ArmOption = None,
    pose: Annotated[
        str | None, typer.Option(help=f"{_POSES}. By default home, unless the arm is singular there.")
    ] = None,
    force: Annotated[float, typer.Option(help="The push on the TCP, and the force on the surface, N.")] = 10.0,
    stiffness: Annotated[float, typer.Option(help="Of the impedance and the admittance, N/m.")] = 500.0,
    mass: Annotated[float, typer.Option(help="Of the admittance, kg.")] = 4.0,
    damping: Annotated[float, typer.Option(help="Of the admittance, N s/m.")] = 40.0,
) -> "TrialResult":
    """Run impedance, hybrid force and admittance control."""
    from openarm_validation.trials.arm.contact import contact as run

    subject, at = source.subject(), _any_pose(pose)
    return run(subject, variant, arm, pose=at, force=force, stiffness=stiffness, mass=mass, damping=damping)


def balance(
    source: Source,
    variant: VariantOption = None,
    arm: Annotated[str | None, typer.Option(help="The one arm that moves and is loaded. By default all.")] = None,
    pose: AnyPoseOption = None,
    payload: Annotated[float, typer.Option(help="At each TCP, kg.")] = 0.0,
    polygon: Annotated[
        str | None, typer.Option(metavar="'X,Y X,Y ...'", help="What it stands on, m. By default its footprint.")
    ] = None,
    duration: Annotated[float, typer.Option(help="Of the move from home to the pose, s.")] = 1.0,
    margin: Annotated[float | None, typer.Option(help="Fail unless the ZMP stays this far inside, m.")] = None,
) -> "TrialResult":
    """Find the COM, ZMP, tipping margin and bolt loads."""
    from openarm_validation.trials.arm.balance import balance as run

    subject, at = source.subject(), _any_pose(pose)
    corners = None if polygon is None else points("--polygon", polygon)
    return run(subject, variant, arm, pose=at, payload=payload, polygon=corners, duration=duration, margin=margin)


def carrier(
    source: Source,
    variant: VariantOption = None,
    arm: Annotated[str | None, typer.Option(help="The arm that carries and reaches. By default the first.")] = None,
    only: Annotated[str | None, typer.Option(metavar="cart|walker", help="By default both.")] = None,
    pose: Annotated[str, typer.Option(help=f"While travelling: {_POSES}.")] = "home",
    mass: Annotated[float, typer.Option(help="What the arm carries, kg; 0 for nothing.")] = 0.5,
    margin: Annotated[float, typer.Option(help="How far the ZMP must stay inside the support, m.")] = 0.02,
    cart_mass: Annotated[float, typer.Option(help="Cart: its own mass, kg.")] = 15.0,
    deck: Annotated[float, typer.Option(help="Cart: the height of the robot's base, m.")] = 0.4,
    wheels: Annotated[
        str, typer.Option(metavar="'X,Y X,Y ...'", help="Cart: where they touch the ground, m.")
    ] = "-0.25,-0.2 0.25,-0.2 0.25,0.2 -0.25,0.2",
    target: Annotated[
        str | None, typer.Option(metavar="X,Y,Z", help="Cart: to park for, Z from the ground, m.")
    ] = None,
    hip: Annotated[float, typer.Option(help="Walker: the height of the robot's base, m.")] = 0.6,
    steps: Annotated[int, typer.Option(help="Walker: steps forward.")] = 4,
    step_length: Annotated[float, typer.Option(help="Walker: m.")] = 0.25,
    step_time: Annotated[float, typer.Option(help="Walker: s.")] = 0.6,
    double_support: Annotated[float, typer.Option(help="Walker: the share of a step spent on both feet.")] = 0.2,
    stance: Annotated[float, typer.Option(help="Walker: between the middles of the feet, m.")] = 0.2,
    foot: Annotated[str, typer.Option(metavar="LENGTH,WIDTH", help="Walker: a sole, m.")] = "0.22,0.1",
    swing_height: Annotated[float, typer.Option(help="Walker: how high a foot lifts, m.")] = 0.05,
    push: Annotated[str, typer.Option(metavar="X,Y", help="Walker: a change of velocity to absorb, m/s.")] = "0.1,0",
    cube: Annotated[float, typer.Option(help="Walker: the edge of the carried cube, m.")] = 0.04,
    low_target: Annotated[
        str | None, typer.Option(metavar="X,Y,Z", help="Walker: to crouch for, Z from the ground, m.")
    ] = None,
) -> "TrialResult":
    """Put the robot on a cart and on a walker (no legs are simulated)."""
    from openarm_validation.trials.arm.carrier import carrier as run
    from openarm_validation.trials.arm.cart import Cart
    from openarm_validation.trials.arm.gait import Gait
    from openarm_validation.trials.arm.walker import Walker

    sole = numbers("--foot", foot)
    finite("--foot", sole, 2)
    gait = Gait(steps, step_length, step_time, double_support, stance, (sole[0], sole[1]), swing_height)
    return run(
        source.subject(),
        variant,
        arm,
        only=only,
        pose=_pose(pose),
        mass=mass,
        margin=margin,
        cart=Cart(cart_mass, deck, points("--wheels", wheels), _vector("--target", target)),
        walker=Walker(gait, hip, numbers("--push", push), cube, _vector("--low-target", low_target)),
    )


def _vector(option: str, text: str | None) -> tuple[float, ...] | None:
    return None if text is None else numbers(option, text)


def _pose(text: str) -> str | tuple[float, ...]:
    return text if text.isalpha() else numbers("--pose", text)


def _any_pose(text: str | None) -> str | tuple[float, ...] | None:
    return None if text is None else _pose(text)
