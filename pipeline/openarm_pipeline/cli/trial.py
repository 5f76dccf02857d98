"""`openarm-models trial`: the validation package's trials, told where the packaged models are."""

import typer

from openarm_pipeline.base.layout import main_folder
from openarm_pipeline.base.packaged import data_root, default_robot
from openarm_validation.trials.arm.options import Balance, Carrier, Contact, Gravity, Payload, Pick
from openarm_validation.trials.gripper.options import Audit, Grasps, Grip, Linkage, Slip
from openarm_validation.trials.options import command

trials = typer.Typer(no_args_is_help=True, rich_markup_mode=None)


@trials.callback()
def _trial(context: typer.Context) -> None:
    """Make the emitted model do physical work, and measure it."""
    context.obj = data_root() / main_folder(default_robot(data_root()) or "")


for trial in (Grip, Linkage, Slip, Audit, Grasps, Gravity, Payload, Pick, Contact, Balance, Carrier):
    trials.command()(command(trial))
