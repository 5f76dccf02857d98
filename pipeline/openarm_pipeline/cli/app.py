"""`openarm-models`: the list of commands and the exit codes."""

import sys

import typer

from openarm_pipeline.errors import InputError

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


@app.callback()
def _root() -> None:
    """Build MJCF and URDF from weighings and CAD, and check anyone's."""


def main() -> None:
    try:
        app()
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
