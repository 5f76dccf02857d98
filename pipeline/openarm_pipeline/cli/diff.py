"""`openarm-models diff`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

DescriptionOption = Annotated[
    Path | None,
    typer.Option(
        "--description",
        "-d",
        metavar="PATH",
        help="A YAML file or its folder. By default the working directory's, else the packaged one.",
    ),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON, in SI units.")]


def say(text: str) -> None:
    print(text, file=sys.stderr)


def show(text: str) -> None:
    """Print a result, even where the terminal's encoding lacks some of its signs."""
    encoding = sys.stdout.encoding or "utf-8"
    print(text.encode(encoding, "backslashreplace").decode(encoding))


def diff(
    revision: Annotated[str, typer.Argument(metavar="[REV]", help="A branch, tag or commit.")] = "HEAD",
    description: DescriptionOption = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where mjcf/<name>/ is. By default, above the description.")
    ] = None,
    vendor_meshes: Annotated[
        Path | None, typer.Option(metavar="DIR", help="As for `build`, if the models were built with it.")
    ] = None,
    exit_code: Annotated[bool, typer.Option("--exit-code", help="Exit 1 if anything changed or is stale.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Say what changed since a git revision, from cause to effect, as Markdown for a pull request."""
    from openarm_pipeline.review import diff as review

    result = review.diff(revision, description, out, vendor_meshes=vendor_meshes, progress=say)
    show(result.as_json() if as_json else result.as_markdown())
    raise typer.Exit(1 if exit_code and (result.changed or result.stale) else 0)
