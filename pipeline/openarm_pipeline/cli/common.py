"""What the commands share: options, and where their text goes."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from openarm_pipeline.derive.derivation import Derivation

DESCRIPTION_HELP = "A YAML file or its folder. By default the working directory's, else the packaged one."

DescriptionArgument = Annotated[Path | None, typer.Argument(help=DESCRIPTION_HELP)]
DescriptionOption = Annotated[Path | None, typer.Option("--description", "-d", metavar="PATH", help=DESCRIPTION_HELP)]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON, in SI units.")]


def say(text: str) -> None:
    """Progress and warnings."""
    print(text, file=sys.stderr)


def show(text: str) -> None:
    """Print a result, even where the terminal's encoding lacks some of its signs."""
    encoding = sys.stdout.encoding or "utf-8"
    print(text.encode(encoding, "backslashreplace").decode(encoding))


def derived(description: Path | None) -> "Derivation":
    from openarm_pipeline.derive.derivation import derive
    from openarm_pipeline.description import load_description

    return derive(load_description(description), say)
