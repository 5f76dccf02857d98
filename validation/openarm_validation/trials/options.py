"""The options that all trials share, and the command made of a class of options. Light: `--help` imports this."""

import importlib
import inspect
import math
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from openarm_validation.text.errors import InputError
from openarm_validation.text.output_file import FileKind, check_replaceable
from openarm_validation.trials.inputs import within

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


def text(help: str, metavar: str | None = None) -> Any:
    return typer.Option(help=help, metavar=metavar)


def number(help: str, low: float, high: float, unit: str = "") -> Any:
    def check(option: typer.CallbackParam, value: float | None) -> float | None:
        within(option.opts[0], value, low, high, unit)
        return value

    return typer.Option(help=f"{help}, {unit}." if unit else f"{help}.", callback=check)


Seed = Annotated[int, number("Of the random draws", 0, math.inf)]
_ROBOT = "A robot.json or its folder. By default the one under ./mjcf, else the packaged robot."
PLOT_OPTION = typer.Option(metavar="FILE", callback=_check_plot, help="Save a plot: .png, .svg or .pdf.")


@dataclass(frozen=True, kw_only=True)
class Options:
    context: typer.Context
    """Its `obj` is the folder of the packaged models of the robot that is meant by default."""
    robot: Annotated[Path | None, text(_ROBOT, "PATH")] = None
    variant: Annotated[str | None, text("One variant of robot.json.")] = None
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as JSON.")] = False
    plot: Annotated[Path | None, PLOT_OPTION] = None

    def given(self, name: str) -> bool:
        source = self.context.get_parameter_source(name)
        return source is not None and source.name != "DEFAULT"

    def subject(self) -> "Subject":
        from openarm_validation.trials.subject import Subject

        if self.robot is not None:
            return Subject.from_path(self.robot)
        found = sorted(Path().glob("mjcf/*/robot.json"))
        meant = [file for file in found if len(found) == 1 or file.parent.name == self.context.obj.name]
        if found and not meant:
            raise InputError(f"there are several robots; give --robot one of {', '.join(map(str, found))}")
        return Subject.from_path(meant[0] if meant else self.context.obj)


@dataclass(frozen=True, kw_only=True)
class ArmOptions(Options):
    arm: Annotated[str | None, text("One arm of the variant.")] = None


def command(kind: type[Options]) -> Callable[..., None]:
    """For the class `Pick`, it runs the function `pick` of the module `pick` beside it, which is slow to import."""
    name = kind.__name__.lower()

    def run(**given: Any) -> None:
        from openarm_validation.trials.result import Diverged

        options, module = kind(**given), importlib.import_module(f"..{name}", kind.__module__)
        try:
            result = getattr(module, name)(options)
        except Diverged as error:
            result = error.result(name)
        _finish(result, options.as_json, options.plot)

    run.__dict__["__signature__"] = inspect.signature(kind)
    run.__name__, run.__doc__, run.__annotations__ = name, kind.__doc__, kind.__init__.__annotations__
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
