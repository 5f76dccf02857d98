"""`openarm-models init` and `openarm-models schema`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from openarm_pipeline.cli.common import JsonOption, say, show
from openarm_validation.text.json_output import to_json
from openarm_validation.text.options import PackagesOption, named_values, package_folders
from openarm_validation.text.wording import counted, printable


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The project's folder. It may exist.")],
    source: Annotated[
        Path | None,
        typer.Option(
            "--from", metavar="FILE", help="A URDF, xacro, MJCF or STEP file. By default, copy the packaged robot."
        ),
    ] = None,
    name: Annotated[str | None, typer.Option(help="The robot's name. By default the model's, or the file's.")] = None,
    motors: Annotated[
        list[str] | None,
        typer.Option(metavar="PATTERN", help="Find a STEP file's joints at these motors: 'XL430*'. Repeatable."),
    ] = None,
    base: Annotated[
        str | None, typer.Option(metavar="PATTERN", help="With --motors, a part of the base. By default it is guessed.")
    ] = None,
    up: Annotated[
        str | None, typer.Option(metavar="AXIS", help="With --motors, the file's axis that points up: z, y, -y.")
    ] = None,
    ignore: Annotated[
        list[str] | None,
        typer.Option(metavar="PATTERN", help="With --motors, parts that are not the arm. Repeatable."),
    ] = None,
    packages: PackagesOption = None,
    arguments: Annotated[
        list[str] | None, typer.Option("--arg", metavar="NAME=VALUE", help="An argument of a xacro file. Repeatable.")
    ] = None,
    mjcf: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Take a URDF's motors and gains from this MJCF, also where the two disagree."
        ),
    ] = None,
    no_mjcf: Annotated[bool, typer.Option("--no-mjcf", help="Take nothing from an MJCF beside the URDF.")] = False,
    floating: Annotated[
        bool, typer.Option("--floating", help="Let the base move freely, as a legged robot's.")
    ] = False,
    mend: Annotated[
        bool, typer.Option("--mend", help="Write the nearest physical value for each impossible one, and say so.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Start a description in DIR/measurements/<name>/. Exit 1 if it needs mending before it builds."""
    from openarm_pipeline.base.shown import shown
    from openarm_pipeline.tools.init import start

    starter = start(
        folder,
        source,
        name=name,
        packages=package_folders(packages),
        progress=say,
        motors=motors or (),
        base=base,
        up=up,
        ignore=ignore or (),
        arguments=named_values(
            "--arg", "NAME=VALUE", (each.replace(":=", "=", 1) for each in arguments or ()), empty=True
        ),
        mjcf=mjcf,
        mjcf_beside=not no_mjcf,
        floating=floating,
        mend=mend,
    )
    file = shown(folder / starter.description)
    if as_json:
        found = {"notes": starter.notes, "problems": starter.problems, "summary": starter.summary}
        typer.echo(to_json({"description": file, **found}))
    else:
        for kind, messages in (("warning", starter.notes), ("problem", starter.problems)):
            for message in messages:
                say(printable(f"{kind}: {message}"))
        for line in starter.summary:
            show(printable(line))
        first = f"Put the {counted(len(starter.problems), 'problem')} right there, then" if starter.problems else "Next"
        command = shlex.join(["openarm-models", "build", file, "--out", shown(folder)])
        show(printable(f"Wrote {file}. {first}:\n  {command}"))
    raise typer.Exit(1 if starter.problems else 0)


def schema() -> None:
    """Print the description's JSON Schema, for editors."""
    from openarm_pipeline.tools.init.json_schema import schema_text

    typer.echo(schema_text().encode(), nl=False)
