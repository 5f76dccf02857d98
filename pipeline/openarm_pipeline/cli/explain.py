"""`openarm-models explain`."""

from typing import Annotated

import typer

from openarm_pipeline.cli.common import DescriptionOption, JsonOption, say, show


def explain(
    body: Annotated[str, typer.Argument(help="A link of the description, a body of the models, or `gripper`.")],
    description: DescriptionOption = None,
    as_json: JsonOption = False,
) -> None:
    """Say where each gram of a body comes from, or show the gripper's arithmetic."""
    from openarm_pipeline.tools import explain as review
    from openarm_pipeline.tools.explain.text import as_text

    result = review.explain(body, description, progress=say)
    show(result.as_json() if as_json else as_text(result))
