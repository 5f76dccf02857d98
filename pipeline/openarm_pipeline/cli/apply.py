"""`openarm-models apply`."""

from pathlib import Path
from typing import Annotated

import typer

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.cli.common import DescriptionOption, JsonOption, derived, say, show
from openarm_validation.text.options import named_values

_Names = list[str] | None


def apply(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Hand-kept URDF or MJCF files.")],
    description: DescriptionOption = None,
    write: Annotated[bool, typer.Option("--write", help="Save the changes. Without it they are only shown.")] = False,
    check: Annotated[bool, typer.Option("--check", help="Also exit 1 if a file needs a change.")] = False,
    variant: Annotated[str | None, typer.Option(metavar="NAME", help="By default the one that fits each file.")] = None,
    prefix: Annotated[str, typer.Option(metavar="OURS=THEIRS", help="How our names and the file's start.")] = "=",
    mapping: Annotated[_Names, typer.Option("--map", metavar="OURS=THEIRS", help="Pair a link or a joint.")] = None,
    skip: Annotated[_Names, typer.Option(metavar="NAME", help="Leave out this link or gripper actuator.")] = None,
    merge: Annotated[_Names, typer.Option(metavar="NAME", help="The file has this link's mass in its parent.")] = None,
    moved: Annotated[_Names, typer.Option(metavar="NAME", help="This link has our frame, but sits elsewhere.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Write the computed inertials and gripper parameters into hand-kept files, and change nothing else.

    Each NAME is one of ours, and may hold * and ?. --map, --skip, --merge and --moved may be repeated.
    """
    from openarm_pipeline.base.shown import shown
    from openarm_pipeline.description import find_description
    from openarm_pipeline.tools import apply as applying
    from openarm_pipeline.tools.apply.result import Choices

    say(f"Applying {shown(find_description(description))}")
    ours, sign, theirs = prefix.partition("=")
    if not sign:
        raise InputError(f"--prefix takes OURS=THEIRS, not {prefix!r}")
    pairs = named_values("--map", "OURS=THEIRS", mapping or ())
    choices = Choices(variant, pairs, (ours, theirs), tuple(skip or ()), tuple(merge or ()), tuple(moved or ()))
    result = applying.apply(files, derived(description), choices, write=write)
    show(result.as_json() if as_json else result.as_text())
    raise typer.Exit(1 if not result.passed or (check and result.files) else 0)
