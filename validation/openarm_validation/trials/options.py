"""The options and the ending that all trial commands share. Light: `--help` imports this."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from openarm_validation.text.errors import InputError

if TYPE_CHECKING:
    from openarm_validation.trials.result import TrialResult
    from openarm_validation.trials.subject import Subject

_PICTURES = (".png", ".svg", ".pdf")


def _check_plot(path: Path | None) -> Path | None:
    """Before the trial, which may be long."""
    if path is not None and path.suffix.lower() not in _PICTURES:
        raise InputError(f"cannot write {path}: a plot's name must end in one of {', '.join(_PICTURES)}")
    if path is not None and not os.path.isdir(path.parent):  # noqa: PTH112, since `Path.is_dir` raises on long names
        raise InputError(f"cannot write {path}: there is no folder {path.parent}")
    return path


RobotOption = Annotated[
    Path | None,
    typer.Option(
        "--robot",
        metavar="PATH",
        help="A robot.json or its folder. By default the one under ./mjcf, else the packaged robot.",
    ),
]
VariantOption = Annotated[str | None, typer.Option("--variant", help="One variant of robot.json.")]
ArmOption = Annotated[str | None, typer.Option("--arm", help="One arm of the variant.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
PlotOption = Annotated[
    Path | None, typer.Option("--plot", metavar="FILE", callback=_check_plot, help="Save a plot: .png, .svg or .pdf.")
]


def find_subject(context: typer.Context, robot: Path | None) -> "Subject":
    """`context.obj` is the folder of the packaged models, which the program that mounts these commands knows."""
    from openarm_validation.trials.subject import Subject

    if robot is not None:
        return Subject.from_path(robot)
    for folder in (Path(), context.obj):
        found = sorted(folder.glob("mjcf/*/robot.json")) if folder else []
        if len(found) == 1:
            return Subject.from_path(found[0])
        if found:
            raise InputError(f"there are several robots; give --robot one of {', '.join(map(str, found))}")
    raise InputError("no mjcf/*/robot.json here; give --robot")


def finish(result: "TrialResult", as_json: bool, plot: Path | None) -> None:
    """Prints the result, saves its plot, and exits with 1 if it failed."""
    print(result.as_json() if as_json else result.as_text())
    if plot is not None and not result.panels and not result.passed:  # it failed too early to have curves
        typer.echo(f"nothing to plot, so {plot} is not written", err=True)
    elif plot is not None:
        from openarm_validation.trials.plot import save_plot

        save_plot(result, plot)
    raise typer.Exit(0 if result.passed else 1)
