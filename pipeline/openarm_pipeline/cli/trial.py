"""`openarm-models trial`: the validation package's trials, told where the packaged models are."""

import typer

from openarm_pipeline.packaged import data_root
from openarm_validation.trials.gripper.commands import audit, grasps, grip, linkage, slip

trials = typer.Typer(no_args_is_help=True, rich_markup_mode=None)


@trials.callback()
def _trial(context: typer.Context) -> None:
    """Make the emitted model do physical work, and measure it."""
    context.obj = data_root()


trials.command()(grip)
trials.command()(linkage)
trials.command()(slip)
trials.command()(audit)
trials.command()(grasps)
