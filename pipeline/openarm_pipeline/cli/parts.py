"""`openarm-models parts`: list the parts of a CAD file."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from openarm_pipeline.base.errors import InputError, unknown
from openarm_pipeline.cli.common import JsonOption, say, show
from openarm_validation.text.json_output import to_json

if TYPE_CHECKING:
    from openarm_pipeline.base.spatial import Array
    from openarm_pipeline.geometry import Bore, Part


def parts(
    file: Annotated[Path, typer.Argument(help="A STEP file, gzipped or not, or a closed STL or OBJ.")],
    patterns: Annotated[
        list[str] | None, typer.Argument(help="Read only the parts that match, such as 'wrist/M3*'. '!x' leaves x out.")
    ] = None,
    unit: Annotated[str | None, typer.Option(help="The length unit of an STL or OBJ, such as mm.")] = None,
    depth: Annotated[int | None, typer.Option(min=1, help="Show this many levels of the tree.")] = None,
    paths: Annotated[bool, typer.Option("--paths", help="List full paths in place of the tree.")] = False,
    bores: Annotated[bool, typer.Option("--bores", help="Also list each part's round holes.")] = False,
    boxes: Annotated[bool, typer.Option("--boxes", help="Also give each part's bounding box.")] = False,
    closed_surfaces: Annotated[
        list[str] | None, typer.Option(metavar="PATTERN", help="Count these parts' closed surfaces as solids.")
    ] = None,
    fresh: Annotated[bool, typer.Option("--fresh", help="Read the file again, ignoring lock and cache.")] = False,
    as_json: JsonOption = False,
) -> None:
    """List a CAD file's parts, with their volumes and positions."""
    from openarm_pipeline.geometry import LockedCad, default_lock
    from openarm_pipeline.geometry.listing import render

    if not file.name:
        raise InputError("is not a file", file=file)
    metres = None if unit is None else _metres(unit)
    cad = LockedCad(
        file,
        default_lock(file),
        unit=metres,
        only=patterns or (),
        closed_surfaces=closed_surfaces or (),
        progress=say,
        fresh=fresh,
    )
    table = cad.table
    holes = {part: cad.bores(part) for part in table.parts} if bores else {}
    corners = cad.boxes() if boxes else {}
    if as_json:
        entries = [_entry(part, holes.get(part), corners.get(part)) for part in table.parts]
        print(to_json({"sha256": table.sha256, "notes": table.notes, "parts": entries}, indent=None))
    else:
        show(render(table.parts, holes, corners, depth=depth, flat=paths))
    for note in table.notes:
        say(f"warning: {note}")


def _metres(unit: str) -> float:
    from openarm_pipeline.description.units import UNITS

    if unit not in UNITS["length"]:
        raise InputError(unknown("unit", unit, UNITS["length"]))
    return UNITS["length"][unit]


def _entry(part: Part, bores: tuple[Bore, ...] | None, box: Array | None) -> dict[str, object]:
    inertia = part.unit_inertia
    return {
        "path": part.path,
        "volume_m3": inertia.mass,
        "centroid_m": inertia.com.tolist(),
        "inertia_m5": inertia.tensor.tolist(),
        **({} if box is None else {"box_m": {"min": box[0], "max": box[1]}}),
        **({} if bores is None else {"bores": [bore.as_json() for bore in bores]}),
    }
