"""`openarm-models diff`, `explain` and `report`."""

from pathlib import Path
from typing import Annotated

import typer

from openarm_pipeline.cli.common import DescriptionOption, JsonOption, derived, say, show
from openarm_validation.text.json_output import to_json

_TRACKED_HELP = "A YAML file or its folder. By default the working directory's."
_Models = Annotated[
    Path | None, typer.Option(metavar="DIR", help="Where REV has mjcf/<name>/. By default, above the description.")
]
_Vendor = Annotated[Path | None, typer.Option(metavar="DIR", help="As for `build`, if the models were built with it.")]


def diff(
    revision: Annotated[str, typer.Argument(metavar="[REV]", help="A branch, tag or commit.")] = "HEAD",
    description: Annotated[Path | None, typer.Option("--description", "-d", metavar="PATH", help=_TRACKED_HELP)] = None,
    models: _Models = None,
    vendor_meshes: _Vendor = None,
    exit_code: Annotated[bool, typer.Option("--exit-code", help="Exit 1 if anything changed or is stale.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Say what changed since a git revision, from cause to effect, as Markdown for a pull request."""
    from openarm_pipeline.tools import diff as review
    from openarm_pipeline.tools.diff.markdown import as_markdown

    result = review.diff(revision, description, models=models, vendor_meshes=vendor_meshes, progress=say)
    show(result.as_json() if as_json else as_markdown(result))
    raise typer.Exit(1 if exit_code and (result.changed or result.stale) else 0)


def explain(
    body: Annotated[str, typer.Argument(help="A link of the description, a body of the models, or `gripper`.")],
    description: DescriptionOption = None,
    as_json: JsonOption = False,
) -> None:
    """Say where each gram of a body comes from, or show the gripper's arithmetic."""
    from openarm_pipeline.tools import explain as review
    from openarm_pipeline.tools.explain.text import as_text

    result = review.explain(derived(description), body)
    show(result.as_json() if as_json else as_text(result))


def report(
    revision: Annotated[
        str | None, typer.Argument(metavar="[REV]", help="Show the robot of this git revision beside today's.")
    ] = None,
    description: DescriptionOption = None,
    out: Annotated[str, typer.Option("--out", "-o", metavar="FILE", help="The page, or its folder/.")] = "report.html",
    models: _Models = None,
    vendor_meshes: _Vendor = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the page's path and the checks as JSON.")] = False,
) -> None:
    """Write one offline HTML page: the robot in 3D, where its masses come from, its gripper and its checks."""
    from openarm_pipeline.base.shown import shown
    from openarm_pipeline.tools import report as review

    result = review.report(description, out, revision, models, vendor_meshes, say)
    summary = {"path": str(result.path), "passed": result.passed, "validation": result.validation.as_dict()}
    verdict = "" if result.passed else " Validation failed; the page says why."
    show(to_json(summary) if as_json else f"Wrote {shown(result.path)}.{verdict}")
    raise typer.Exit(0 if result.passed else 1)
