"""The options and the ending that all trial commands share. Light: `--help` imports this."""

import inspect
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from openarm_validation.text.errors import InputError
from openarm_validation.text.output_file import FileKind, check_replaceable

if TYPE_CHECKING:
    from openarm_validation.trials.result import TrialResult
    from openarm_validation.trials.subject import Subject

_PICTURES = {
    ".png": FileKind("a PNG picture", rb"\x89PNG"),
    ".svg": FileKind("an SVG picture", rb".*<svg"),
    ".pdf": FileKind("a PDF file", rb"%PDF"),
}


def _check_plot(path: Path | None) -> Path | None:
    """Before the trial, which may be long."""
    if path is None:
        return None
    if path.suffix.lower() not in _PICTURES:
        raise InputError(f"cannot write {path}: a plot's name must end in one of {', '.join(_PICTURES)}")
    if not os.path.isdir(path.parent):  # noqa: PTH112, since `Path.is_dir` raises on long names
        raise InputError(f"cannot write {path}: there is no folder {path.parent}")
    check_replaceable(path, _PICTURES[path.suffix.lower()])
    return path


_RobotOption = Annotated[
    Path | None,
    typer.Option(
        "--robot",
        metavar="PATH",
        help="A robot.json or its folder. By default the one under ./mjcf, else the packaged robot.",
    ),
]
VariantOption = Annotated[str | None, typer.Option("--variant", help="One variant of robot.json.")]
ArmOption = Annotated[str | None, typer.Option("--arm", help="One arm of the variant.")]
SeedOption = Annotated[int, typer.Option(help="Of the random draws.")]
_JsonOption = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
_PlotOption = Annotated[
    Path | None, typer.Option("--plot", metavar="FILE", callback=_check_plot, help="Save a plot: .png, .svg or .pdf.")
]


@dataclass(frozen=True)
class Source:
    """Where to look for the robot: `--robot`, and the packaged models of the robot that is meant by default."""

    given: Path | None
    default: Path

    def subject(self) -> "Subject":
        from openarm_validation.trials.subject import Subject

        if self.given is not None:
            return Subject.from_path(self.given)
        found = sorted(Path().glob("mjcf/*/robot.json"))
        meant = [file for file in found if len(found) == 1 or file.parent.name == self.default.name]
        if found and not meant:
            raise InputError(f"there are several robots; give --robot one of {', '.join(map(str, found))}")
        return Subject.from_path(meant[0] if meant else self.default)


def command(trial: Callable[..., "TrialResult"]) -> Callable[..., None]:
    """Gives `trial(source, ...)` the options --robot, --json and --plot. `context.obj` is the source's default."""

    def run(
        context: typer.Context,
        robot: _RobotOption = None,
        as_json: _JsonOption = False,
        plot: _PlotOption = None,
        **options: Any,
    ) -> None:
        from openarm_validation.trials.result import Diverged

        try:
            result = trial(Source(robot, context.obj), **options)
        except Diverged as error:
            result = error.result(trial.__name__)
        _finish(result, as_json, plot)

    shared, own = (list(inspect.signature(each).parameters.values()) for each in (run, trial))
    every = [each.replace(kind=each.KEYWORD_ONLY) for each in (*shared[:2], *own[1:], *shared[2:4])]
    run.__dict__["__signature__"] = inspect.Signature(every)
    run.__name__, run.__doc__, run.__annotations__ = (
        trial.__name__,
        trial.__doc__,
        {p.name: p.annotation for p in every},
    )
    return run


def _finish(result: "TrialResult", as_json: bool, plot: Path | None) -> None:
    """Prints the result, saves its plot, and exits with 1 if it failed."""
    print(result.as_json() if as_json else result.as_text())
    if plot is not None and not result.panels and not result.passed:  # it failed too early to have curves
        typer.echo(f"nothing to plot, so {plot} is not written", err=True)
    elif plot is not None:
        from openarm_validation.trials.plot import save_plot

        save_plot(result, plot)
    raise typer.Exit(0 if result.passed else 1)
