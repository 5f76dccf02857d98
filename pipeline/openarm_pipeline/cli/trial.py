"""`openarm-models trial`: the validation package's trials, told where the packaged models are."""

import typer

from openarm_pipeline.base.packaged import data_root
from openarm_validation.trials.arm.commands import balance, carrier, contact, gravity, payload, pick
from openarm_validation.trials.gripper.commands import audit, grasps, grip, linkage, slip
from openarm_validation.trials.options import command

trials = typer.Typer(no_args_is_help=True, rich_markup_mode=None)


@trials.callback()
def _trial(context: typer.Context) -> None:
    """Make the emitted model do physical work, and measure it."""
    context.obj = data_root() / "mjcf/openarm_v1"


for trial in (grip, linkage, slip, audit, grasps, gravity, payload, pick, contact, balance, carrier):
    trials.command()(command(trial))
