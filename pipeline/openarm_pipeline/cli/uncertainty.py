"""`openarm-models uncertainty`."""

from pathlib import Path
from typing import Annotated

import typer

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.cli.arguments import quantity, refuse
from openarm_pipeline.cli.common import DescriptionOption, JsonOption, derived, show


def _fraction(option: str, text: str) -> float:
    """Of a percentage. A bare number would be ambiguous."""
    from openarm_pipeline.description.units import split_quantity

    try:
        number, unit = split_quantity(text)
    except ValueError as error:
        raise InputError(error, key=option) from None
    if unit != "%":
        raise InputError(f"{text!r} needs to be a percentage, such as 2%", key=option)
    return float(number) / 100


def uncertainty(
    description: DescriptionOption = None,
    variant: Annotated[str | None, typer.Option(metavar="NAME", help="By default the scene's.")] = None,
    assume: Annotated[
        str | None, typer.Option(metavar="2%", help="An uncertainty for the masses and densities that have none.")
    ] = None,
    scale: Annotated[
        str | None, typer.Option(metavar="0.1g", help="The uncertainty of the next weighings. By default as so far.")
    ] = None,
    monte_carlo: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Check against N draws, and exit 1 if they disagree.")
    ] = None,
    sample: Annotated[int | None, typer.Option(metavar="N", help="Print N draws of all inertials, as JSON.")] = None,
    data: Annotated[
        Path | None, typer.Option("--from", metavar="FILE", help="Draw them from the saved output of --json.")
    ] = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="For the draws. By default 0.")] = None,
    spread: Annotated[float | None, typer.Option(metavar="X", help="Draw with X times each uncertainty.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Say how far each inertial and gravity torque can be trusted and what to weigh next, or draw random robots."""
    from openarm_pipeline.tools.uncertainty.sampling import sample_inertials
    from openarm_pipeline.tools.uncertainty.text import as_text

    if sample is None:
        refuse("of use only with --sample", {"--from": data, "--seed": seed, "--spread": spread})
    else:
        refuse("of no use with --sample", {"--scale": scale, "--monte-carlo": monte_carlo})
    if data is None:
        from openarm_pipeline.tools.uncertainty.analysis import propagate

        assumed = None if assume is None else _fraction("--assume", assume)
        next_scale = None if scale is None else quantity("--scale", scale, "mass")
        result = propagate(derived(description), variant, assumed, next_scale, monte_carlo or 0)
    else:
        refuse("of no use with --from", {"--description": description, "--variant": variant, "--assume": assume})
    if sample is not None:
        spread = 1.0 if spread is None else spread
        show(sample_inertials(data or result, sample, seed=seed or 0, spread=spread).as_json())
        return
    show(result.as_json() if as_json else as_text(result))
    raise typer.Exit(1 if result.monte_carlo and not result.monte_carlo.passed else 0)
