"""`openarm-models swap`: point a description at another CAD file."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.cli.common import DescriptionArgument, JsonOption, say
from openarm_validation.text.json_output import to_json


def swap(
    file: Annotated[Path, typer.Argument(metavar="NEW", help="The new STEP file.")],
    description: DescriptionArgument = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save the override here, with paths relative to it.")
    ] = None,
    only: Annotated[
        list[str] | None, typer.Option(metavar="PATTERN", help="Look only in this sub-assembly. May be repeated.")
    ] = None,
    link: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Swap only this link's parts. May be repeated.")
    ] = None,
    cad: Annotated[str | None, typer.Option(metavar="NAME", help="Which CAD file to replace, of several.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Find a description's parts in a new STEP file, and print an override that uses it.

    Exits with 1 if a part that has mass was not found, or if the override does not build as it is.
    """
    from openarm_pipeline.base.replacing import replace_file
    from openarm_pipeline.description import load_description
    from openarm_pipeline.tools.swap import account
    from openarm_pipeline.tools.swap.override_text import as_yaml
    from openarm_pipeline.tools.swap.proposal import propose

    if out and out.exists():
        raise InputError("exists already; remove it or choose another name", file=out)
    if out and not out.parent.is_dir():
        raise InputError("cannot be written: there is no such folder", file=out)
    if not file.is_file():
        raise InputError("no such file", file=file)
    proposal = propose(load_description(description), file, cad=cad, only=only or (), links=link or (), progress=say)
    text = account.as_comment(proposal) + as_yaml(proposal.override, (out.parent if out else Path()).resolve())
    if out:
        try:
            replace_file(out, text.encode())
        except OSError as error:
            raise InputError(f"cannot be written: {error.strerror}", file=out) from error
    if as_json:
        print(to_json(account.as_dict(proposal) | {"override": text}))
    elif out:
        print(f"{account.summary(proposal)} Read {out}, then build it.")
    else:
        sys.stdout.buffer.write(text.encode())  # a description is UTF-8, whatever the terminal's encoding
    if not proposal.is_complete:
        say(f"The swap is not complete: {proposal.refusal or 'some parts with mass still come from the old file'}")
        raise typer.Exit(1)
