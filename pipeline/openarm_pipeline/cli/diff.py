"""`openarm-models diff`."""

from pathlib import Path
from typing import Annotated

import typer

from openarm_pipeline.cli.common import JsonOption, say, show


def diff(
    revision: Annotated[str, typer.Argument(metavar="[REV]", help="A branch, tag or commit.")] = "HEAD",
    description: Annotated[
        Path | None,
        typer.Option(
            "--description", "-d", metavar="PATH", help="A YAML file or its folder. By default the working directory's."
        ),
    ] = None,
    models: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where mjcf/<name>/ is. By default, above the description.")
    ] = None,
    vendor_meshes: Annotated[
        Path | None, typer.Option(metavar="DIR", help="As for `build`, if the models were built with it.")
    ] = None,
    exit_code: Annotated[bool, typer.Option("--exit-code", help="Exit 1 if anything changed or is stale.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Say what changed since a git revision, from cause to effect, as Markdown for a pull request."""
    from openarm_pipeline.tools import diff as review
    from openarm_pipeline.tools.diff.markdown import as_markdown

    result = review.diff(revision, description, models=models, vendor_meshes=vendor_meshes, progress=say)
    show(result.as_json() if as_json else as_markdown(result))
    raise typer.Exit(1 if exit_code and (result.changed or result.stale) else 0)
