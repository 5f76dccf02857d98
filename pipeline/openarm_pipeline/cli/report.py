"""`openarm-models report`."""

from pathlib import Path
from typing import Annotated

import typer

from openarm_pipeline.cli.common import DescriptionOption, say, show


def report(
    revision: Annotated[
        str | None, typer.Argument(metavar="[REV]", help="Show the robot of this git revision beside today's.")
    ] = None,
    description: DescriptionOption = None,
    out: Annotated[Path, typer.Option("--out", "-o", metavar="FILE", help="The page, or its folder.")] = Path(
        "report.html"
    ),
    models: Annotated[
        Path | None, typer.Option(metavar="DIR", help="With REV: where mjcf/<name>/ is. By default, as for `diff`.")
    ] = None,
    vendor_meshes: Annotated[Path | None, typer.Option(metavar="DIR", help="As for `build`.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the page's path and the checks as JSON.")] = False,
) -> None:
    """Write one offline HTML page: the robot in 3D, where its masses come from, its gripper and its checks."""
    from openarm_pipeline.description.text import shown
    from openarm_pipeline.tools import report as reporting
    from openarm_validation.text.json_output import to_json

    result = reporting.report(
        description, out, revision=revision, models=models, vendor_meshes=vendor_meshes, progress=say
    )
    summary = {"path": str(result.path), "passed": result.passed, "validation": result.validation.as_dict()}
    verdict = "" if result.passed else " Validation failed; the page says why."
    show(to_json(summary) if as_json else f"Wrote {shown(result.path)}.{verdict}")
    raise typer.Exit(0 if result.passed else 1)
