"""`openarm-models trial`: the validation package's trials, told where the packaged models are."""

import typer

from openarm_pipeline.packaged import data_root

trials = typer.Typer(no_args_is_help=True, rich_markup_mode=None)


@trials.callback()
def _trial(context: typer.Context) -> None:
    """Make the emitted model do physical work, and measure it."""
    context.obj = data_root()
