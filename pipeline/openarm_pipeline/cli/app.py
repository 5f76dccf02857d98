"""`openarm-models`: the list of commands and the exit codes."""

import gc
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.cli.apply import apply
from openarm_pipeline.cli.build import build
from openarm_pipeline.cli.common import say
from openarm_pipeline.cli.identify import identify
from openarm_pipeline.cli.init import init, schema
from openarm_pipeline.cli.parts import parts
from openarm_pipeline.cli.review import diff, explain, report
from openarm_pipeline.cli.streams import finish_output, guard_streams
from openarm_pipeline.cli.swap import swap
from openarm_pipeline.cli.trial import trials
from openarm_pipeline.cli.uncertainty import uncertainty
from openarm_validation.cli import compare, lint

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"openarm-models {version('openarm-models')}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version and exit.")
    ] = False,
) -> None:
    """Build MJCF and URDF from weighings and CAD, and check anyone's."""


app.command()(build)
app.add_typer(trials, name="trial")
for command in (lint, compare, diff, explain, uncertainty, parts, init, schema, report, apply, swap, identify):
    app.command()(command)


def _system_error(error: OSError) -> InputError:
    """What the system refused where no command expects it, such as a full disk under the temporary folder."""
    try:
        Path.cwd()
    except FileNotFoundError:
        return InputError("the working directory no longer exists; change to one that does")
    return InputError(error.strerror or error, file=error.filename)


def main() -> None:
    os.environ.setdefault("MUJOCO_GL", "disable")  # no command renders, so none needs to load OpenGL
    # Most objects here are modules and live to the end. Searching them for cycles takes a tenth of a build.
    gc.set_threshold(200_000)
    guard_streams()
    try:
        try:
            app()
        finally:
            gc.freeze()
            finish_output()
    except InputError as error:
        say(f"error: {error}")
        sys.exit(2)
    except OSError as error:
        say(f"error: {_system_error(error)}")
        sys.exit(2)
